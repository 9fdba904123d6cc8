//! Host memory that a buffer of ours uses, and that goes with that buffer.

use super::own::Own;
use super::tools::Tools;
use crate::api::{Handle, Pointer};
use crate::os::{SMALLEST_PAGE, sanitizer};
use cl_sys::{CL_MEM_READ_WRITE, CL_MEM_USE_HOST_PTR};
use std::alloc::{self, Layout};
use std::ptr::NonNull;
use std::sync::Arc;

/// Its bytes start out undefined.
pub struct HostBlock {
    start: NonNull<u8>,
    layout: Layout,
}

// SAFETY: it owns its memory, and gives out only a raw pointer to it.
unsafe impl Send for HostBlock {}
// SAFETY: as above.
unsafe impl Sync for HostBlock {}

/// Orders the making of a block before its freeing, for ThreadSanitizer.
static HANDED_OVER: u8 = 0;

impl HostBlock {
    /// `None` if there is no memory. Drivers use host memory in place only if it is well aligned.
    pub fn new(size: usize) -> Option<Self> {
        let layout = Layout::from_size_align(size.max(1), SMALLEST_PAGE).ok()?;
        // SAFETY: the size is not 0.
        Some(Self { start: NonNull::new(unsafe { alloc::alloc(layout) })?, layout })
    }

    pub fn start(&self) -> *mut u8 {
        self.start.as_ptr()
    }

    /// The memory stays for at least as long as the buffer, whose commands may outlive our reference.
    pub fn into_buffer(self: Arc<Self>, tools: &Tools) -> Option<Own> {
        let flags = CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR;
        // SAFETY: the memory has that size, and is freed only after the buffer.
        unsafe {
            let buffer = tools.hidden_buffer(flags, self.layout.size(), self.start().cast())?;
            let block = Arc::into_raw(self).cast_mut();
            sanitizer::releasing(&HANDED_OVER);
            let status =
                tools.driver.clSetMemObjectDestructorCallback(buffer.handle, free as Pointer, block.cast());
            if !status.is_ok() {
                drop(buffer);
                drop(Arc::from_raw(block));
                return None;
            }
            Some(buffer)
        }
    }
}

unsafe extern "system" fn free(_: Handle, block: Pointer) {
    sanitizer::acquired(&HANDED_OVER);
    // SAFETY: the driver passes, once, what `into_buffer` gave it.
    drop(unsafe { Arc::from_raw(block.cast::<HostBlock>()) });
}

impl Drop for HostBlock {
    fn drop(&mut self) {
        // SAFETY: it was allocated so.
        unsafe { alloc::dealloc(self.start(), self.layout) };
    }
}
