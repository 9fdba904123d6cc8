//! Tells a host's ThreadSanitizer how our threads are ordered. It sees our calls of `memcpy` and
//! `malloc`, but not our atomics, and would take what they protect for races.

use std::ffi::c_void;
use std::sync::OnceLock;

type Annotation = unsafe extern "C" fn(*const c_void);

struct Runtime {
    acquire: Annotation,
    release: Annotation,
}

static RUNTIME: OnceLock<Runtime> = OnceLock::new();

/// Call before anything is shared between threads.
#[cfg(unix)]
pub fn look_for_runtime() {
    let process = libloading::os::unix::Library::this();
    // SAFETY: the runtime declares both with this signature, and is never unloaded.
    let find = |name: &std::ffi::CStr| unsafe { process.get::<Annotation>(name) }.map(|symbol| *symbol);
    if let (Ok(acquire), Ok(release)) = (find(c"__tsan_acquire"), find(c"__tsan_release")) {
        RUNTIME.get_or_init(|| Runtime { acquire, release });
    }
}

/// Windows has no ThreadSanitizer.
#[cfg(not(unix))]
pub fn look_for_runtime() {}

pub fn is_present() -> bool {
    RUNTIME.get().is_some()
}

/// What came before [`releasing`] the same object comes before what follows this.
#[inline]
pub fn acquired<T>(object: &T) {
    if let Some(runtime) = RUNTIME.get() {
        // SAFETY: the address only names the object.
        unsafe { (runtime.acquire)(std::ptr::from_ref(object).cast()) };
    }
}

pub fn releasing<T>(object: &T) {
    if let Some(runtime) = RUNTIME.get() {
        // SAFETY: the address only names the object.
        unsafe { (runtime.release)(std::ptr::from_ref(object).cast()) };
    }
}
