//! The parts of a call that the pipeline treats alike in every function. Each parameter's type
//! fills in its own part.

use super::handle::{Handle, Pointer};
use crate::spec::{Object, Status};
use std::ptr::null_mut;

/// Variables of ours for the driver to write, in place of the application's. NULL leaves the
/// application's pointer as it is.
#[derive(Clone, Copy)]
pub struct Redirects {
    pub status: *mut Status,
    /// Whether `status` is used only where the application passes NULL.
    pub keeps_own_status: bool,
    /// Used only where the application wants new objects and not their count.
    pub count: *mut u32,
}

impl Redirects {
    pub const NONE: Self = Self { status: null_mut(), keeps_own_status: true, count: null_mut() };
}

#[derive(Clone, Copy)]
pub struct Decoded {
    pub redirects: Redirects,
    /// The first handle, which records name the call by.
    pub subject: Option<(Object, Handle)>,
    /// The application's `errcode_ret`, if the function has one.
    pub error: Option<*mut Status>,
    /// Whether the function has a parameter for a command's event, and where the driver puts that.
    pub can_give_event: bool,
    pub event: *mut Handle,
    /// The last `Count` and the last list of handles. In a command, they are its wait list.
    pub list_length: u32,
    pub list: *const Handle,
    pub has_callback: bool,
    pub new_objects: NewObjects,
    pub query: QueryArguments,
}

/// Where the driver puts a list of objects that it has made.
#[derive(Clone, Copy)]
pub struct NewObjects {
    pub kind: Object,
    pub capacity: u32,
    pub list: *mut Handle,
    pub count: *mut u32,
}

#[derive(Clone, Copy)]
pub struct QueryArguments {
    pub name: u32,
    pub size: usize,
    pub value: Pointer,
    pub size_ret: *mut usize,
}

impl Decoded {
    #[inline(always)]
    pub fn new(redirects: Redirects) -> Self {
        Self {
            redirects,
            subject: None,
            error: None,
            can_give_event: false,
            event: null_mut(),
            has_callback: false,
            list_length: 0,
            list: std::ptr::null(),
            new_objects: NewObjects { kind: Object::None, capacity: 0, list: null_mut(), count: null_mut() },
            query: QueryArguments { name: 0, size: 0, value: null_mut(), size_ret: null_mut() },
        }
    }

    /// NULL for a function that takes no handle.
    #[inline(always)]
    pub fn handle(&self) -> Handle {
        match self.subject {
            Some((_, handle)) => handle,
            None => Handle::NULL,
        }
    }

    /// Whether what the arguments point to may be different after the call. A callback may free it,
    /// and `clEnqueue…(…, 1, &event, &event)` overwrites its own wait list.
    pub fn may_change_its_inputs(&self) -> bool {
        self.has_callback || self.overwrites_its_wait_list()
    }

    pub fn overwrites_its_wait_list(&self) -> bool {
        let wait_list = self.list..self.list.wrapping_add(self.list_length as usize);
        !self.event.is_null() && wait_list.contains(&self.event.cast_const())
    }

    /// # Safety
    /// The call's `errcode_ret` is NULL or writable.
    pub unsafe fn write_error(&self, status: Status) {
        if let Some(error) = self.error.filter(|error| !error.is_null()) {
            // SAFETY: the caller's contract.
            unsafe { error.write_unaligned(status) };
        }
    }
}
