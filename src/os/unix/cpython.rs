//! The way into a host's Python interpreter. Nothing here needs the GIL.

use super::modules::global_symbol;
use std::ffi::{CStr, c_char, c_void};

type ThreadState = unsafe extern "C" fn() -> *mut c_void;
type Version = unsafe extern "C" fn() -> *const c_char;

pub struct CPython {
    /// The 12 of 3.12.
    pub minor_version: u32,
    /// The address of `PyCode_Type`.
    pub code_type: usize,
    thread_state: ThreadState,
}

impl CPython {
    /// The process's CPython 3. Takes the dynamic linker's lock.
    pub fn find() -> Option<Self> {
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
        Some(Self { minor_version: minor.parse().ok()?, code_type, thread_state })
    }

    /// The address of the calling thread's `PyThreadState`, or 0. A finalising interpreter frees it.
    pub fn thread_state(&self) -> usize {
        // SAFETY: this only reads a thread-local value, and works before and after the interpreter runs.
        unsafe { (self.thread_state)() }.addr()
    }
}
