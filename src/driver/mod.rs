//! Talking to a real driver. Raw pointers stop here: what goes up is a [`crate::event::Reply`],
//! or [`crate::spec::Answers`].

mod area;
mod dispatch;
pub mod entry_points;
mod guarded;
mod live;
#[cfg(unix)]
pub mod loader;
mod question;
mod quiet;
#[cfg(unix)]
pub mod vendors;

#[cfg(feature = "cli")]
pub use area::SPARE;
pub use dispatch::{Dispatch, ENTRY_POINTS, EntryPoint, Failure, SLOTS};
pub use guarded::{ANSWER_LIMIT, Fetched, POISON, ScalarAttempt, UNWRITTEN_COUNT, Word, can_copy};
pub use live::{Live, LivePlatform};
pub use question::{Arguments, Question};
pub use quiet::{is_probing, quietly};

use std::ffi::{c_char, c_void};

pub type Pointer = *mut c_void;
pub type Notify = unsafe extern "system" fn(*const c_char, *const c_void, usize, Pointer);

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
