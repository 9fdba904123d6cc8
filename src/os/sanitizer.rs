//! Keeps a host's sanitizers from reporting us. ThreadSanitizer sees our calls of `memcpy` and
//! `malloc`, but not our atomics, and would take what they protect for races.

use std::ffi::{c_char, c_int, c_void};
use std::sync::OnceLock;

type Annotation = unsafe extern "C" fn(*const c_void);
/// Takes a source file and line, which are not used.
type Switch = unsafe extern "C" fn(*const c_char, c_int);

#[cfg_attr(not(unix), allow(dead_code, reason = "Windows has no ThreadSanitizer"))]
struct Runtime {
    acquire: Annotation,
    release: Annotation,
    ignore: Switch,
    stop_ignoring: Switch,
}

static RUNTIME: OnceLock<Runtime> = OnceLock::new();
/// LeakSanitizer's, which AddressSanitizer includes.
static IGNORE_OBJECT: OnceLock<Annotation> = OnceLock::new();

/// AddressSanitizer refuses to start after a preloaded library, which might replace `malloc`. We do not.
#[cfg(unix)]
pub const ASAN_OPTIONS: &std::ffi::CStr = c"verify_asan_link_order=0";

#[cfg(unix)]
#[used]
#[unsafe(link_section = ".init_array")]
static AT_LOAD: extern "C" fn() = look_for_runtime;

#[cfg(unix)]
extern "C" fn look_for_runtime() {
    let process = libloading::os::unix::Library::this();
    // SAFETY: the runtime declares them with these signatures, and is never unloaded.
    let find = || unsafe {
        Some(Runtime {
            acquire: *process.get(c"__tsan_acquire").ok()?,
            release: *process.get(c"__tsan_release").ok()?,
            ignore: *process.get(c"AnnotateIgnoreReadsBegin").ok()?,
            stop_ignoring: *process.get(c"AnnotateIgnoreReadsEnd").ok()?,
        })
    };
    if let Some(runtime) = find() {
        RUNTIME.get_or_init(|| runtime);
    }
    // SAFETY: as above.
    if let Ok(ignore_object) = unsafe { process.get::<Annotation>(c"__lsan_ignore_object") } {
        IGNORE_OBJECT.get_or_init(|| *ignore_object);
    }
}

pub fn watches_threads() -> bool {
    RUNTIME.get().is_some()
}

#[cfg(unix)]
pub fn watches_memory() -> bool {
    IGNORE_OBJECT.get().is_some()
}

/// Never frees `value`, which another thread may still read when it has been replaced.
pub fn keep<T>(value: Box<T>) -> &'static T {
    let kept = &*Box::leak(value);
    if let Some(ignore_object) = IGNORE_OBJECT.get() {
        // SAFETY: the address only names the allocation.
        unsafe { ignore_object(std::ptr::from_ref(kept).cast()) };
    }
    kept
}

/// What came before [`releasing`] the same object comes before what follows this.
#[inline(always)]
pub fn acquired<T>(object: &T) {
    if let Some(runtime) = RUNTIME.get() {
        // SAFETY: the address only names the object.
        unsafe { (runtime.acquire)(std::ptr::from_ref(object).cast()) };
    }
}

#[inline]
pub fn releasing<T>(object: &T) {
    if let Some(runtime) = RUNTIME.get() {
        // SAFETY: the address only names the object.
        unsafe { (runtime.release)(std::ptr::from_ref(object).cast()) };
    }
}

/// For reading what the dynamic linker or a loader has written, and guards in a way that the
/// sanitizer cannot see.
#[cfg(unix)]
pub fn unobserved<R>(read: impl FnOnce() -> R) -> R {
    let Some(runtime) = RUNTIME.get() else { return read() };
    // SAFETY: this only switches the calling thread's checks off, and on again below.
    unsafe { (runtime.ignore)(c"".as_ptr(), 0) };
    let result = read();
    // SAFETY: as above.
    unsafe { (runtime.stop_ignoring)(c"".as_ptr(), 0) };
    result
}
