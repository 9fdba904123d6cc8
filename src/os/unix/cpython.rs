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

/// Has the kernel copy our own memory, so that a stale address gives `None` and no crash.
pub fn copy_memory(address: usize, length: usize) -> Option<Vec<u8>> {
    let mut bytes = vec![0_u8; length];
    let to = libc::iovec { iov_base: bytes.as_mut_ptr().cast(), iov_len: length };
    let from = libc::iovec { iov_base: address as *mut c_void, iov_len: length };
    // SAFETY: only `bytes` is written. The process's own id would not do once its main thread has ended.
    let copied = unsafe {
        let thread = libc::syscall(libc::SYS_gettid) as libc::pid_t;
        libc::process_vm_readv(thread, &to, 1, &from, 1, 0)
    };
    (usize::try_from(copied) == Ok(length)).then_some(bytes)
}
