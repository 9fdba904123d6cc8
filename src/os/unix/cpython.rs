//! The way into a host's Python interpreter. Nothing here needs the GIL.

use super::modules::global_symbol;
use crate::os::{Forever, can_allocate, keep};
use std::cell::Cell;
use std::ffi::{CStr, c_char, c_int, c_void};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

type ThreadState = unsafe extern "C" fn() -> *mut c_void;
type Question = unsafe extern "C" fn() -> c_int;
type Version = unsafe extern "C" fn() -> *const c_char;

pub struct CPython {
    /// The 12 of 3.12.
    pub minor_version: u32,
    /// The address of `PyCode_Type`.
    pub code_type: usize,
    thread_state: ThreadState,
    is_initialised: Question,
    holds_gil: Question,
}

static KNOWN: Forever<CPython> = Forever::empty();

#[used]
#[unsafe(link_section = ".init_array")]
static AT_LOAD: extern "C" fn() = look;

extern "C" fn look() {
    if KNOWN.get().is_none()
        && let Some(python) = CPython::find()
        && can_allocate(size_of::<CPython>())
    {
        KNOWN.replace(None, keep(Box::new(python)));
    }
}

impl CPython {
    /// The process's CPython 3, if it was there when we were loaded, or at [`Self::look_again`].
    #[inline(always)]
    pub fn known() -> Option<&'static Self> {
        KNOWN.get()
    }

    /// The first call may take the dynamic linker's lock, and the others do nothing.
    pub fn look_again() {
        static HAS_LOOKED: AtomicBool = AtomicBool::new(false);
        if !HAS_LOOKED.swap(true, Relaxed) {
            look();
        }
    }

    fn find() -> Option<Self> {
        let thread_state = global_symbol(c"PyGILState_GetThisThreadState")?;
        let code_type = global_symbol(c"PyCode_Type")?;
        let version = global_symbol(c"Py_GetVersion")?;
        // SAFETY: both have these signatures in every version. `Py_GetVersion` may be called at any
        // time, and returns a static string.
        let (thread_state, version) = unsafe {
            let version = std::mem::transmute::<usize, Version>(version);
            (std::mem::transmute::<usize, ThreadState>(thread_state), CStr::from_ptr(version()))
        };
        let minor = version.to_str().ok()?.strip_prefix("3.")?.split('.').next()?;
        // SAFETY: both functions below have this signature since 3.4.
        let question = |name| Some(unsafe { std::mem::transmute::<usize, Question>(global_symbol(name)?) });
        Some(Self {
            minor_version: minor.parse().ok()?,
            code_type,
            thread_state,
            is_initialised: question(c"Py_IsInitialized")?,
            holds_gil: question(c"PyGILState_Check")?,
        })
    }

    /// Whether the calling thread's frames stay until it returns to Python. Finalising frees them.
    /// That is the main thread's job and needs the GIL, so any other thread may be overtaken by it.
    pub fn keeps_own_frames(&self) -> bool {
        // SAFETY: both may be called at any time, and only read.
        unsafe { (self.is_initialised)() != 0 && (is_main_thread() || (self.holds_gil)() != 0) }
    }

    /// The address of the calling thread's `PyThreadState`, or 0. A finalising interpreter frees it.
    pub fn thread_state(&self) -> usize {
        // SAFETY: this only reads a thread-local value, and works before and after the interpreter runs.
        unsafe { (self.thread_state)() }.addr()
    }
}

/// After a fork, it may be wrongly `false`.
fn is_main_thread() -> bool {
    thread_local!(static IS_MAIN: Cell<Option<bool>> = const { Cell::new(None) });
    // SAFETY: neither call has preconditions.
    let ask = || unsafe { libc::syscall(libc::SYS_gettid) == libc::c_long::from(libc::getpid()) };
    let is_main = IS_MAIN.get().unwrap_or_else(ask);
    IS_MAIN.set(Some(is_main));
    is_main
}
