//! The raw values that every part of the API shares.

use std::ffi::{c_char, c_void};

pub type Pointer = *mut c_void;
pub type Notify = unsafe extern "system-unwind" fn(*const c_char, *const c_void, usize, Pointer);

/// An OpenCL object as an application or a driver gave it to us. We pass it on and compare it.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Handle(Pointer);

// SAFETY: OpenCL objects may be used from any thread.
unsafe impl Send for Handle {}
// SAFETY: as above.
unsafe impl Sync for Handle {}

impl Handle {
    pub const NULL: Self = Self(std::ptr::null_mut());

    /// For a handle that came as an integer: in a property list, or in an answer.
    pub fn from_address(address: usize) -> Self {
        Self(std::ptr::with_exposed_provenance_mut(address))
    }

    pub fn address(self) -> usize {
        self.0.expose_provenance()
    }

    /// # Safety
    /// This is an ICD's object, which starts with its dispatch table's address.
    pub unsafe fn table(self) -> *mut Pointer {
        // SAFETY: the caller's contract.
        unsafe { self.0.cast::<*mut Pointer>().read() }
    }

    #[inline(always)]
    pub fn is_null(self) -> bool {
        self.0.is_null()
    }
}
