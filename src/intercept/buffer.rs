//! The outputs of an info query. This one writer owns the size, NULL and too-small protocol.

use crate::api::QueryArguments;
use crate::driver::{ANSWER_LIMIT, Fetched, Pointer, Question};
use crate::event::Reply;
use crate::spec::Status;
use std::marker::PhantomData;

/// The lifetime is that of the application's call.
#[derive(Clone, Copy)]
pub struct Buffer<'call> {
    size: usize,
    value: Pointer,
    size_ret: *mut usize,
    call: PhantomData<&'call ()>,
}

impl<'call> Buffer<'call> {
    /// # Safety
    /// While `arguments` are borrowed, `size_ret` is NULL or writable, and `value` is NULL or writable for as
    /// much of `size` as an answer takes. Neither need be aligned.
    #[inline(always)]
    pub unsafe fn new(arguments: &'call QueryArguments) -> Self {
        let QueryArguments { size, value, size_ret, .. } = *arguments;
        Self { size, value, size_ret, call: PhantomData }
    }

    /// `None` for a size probe.
    #[inline(always)]
    pub fn capacity(self) -> Option<usize> {
        (!self.value.is_null()).then_some(self.size)
    }

    pub fn stated_size(self) -> usize {
        self.size
    }

    pub fn wants_nothing(self) -> bool {
        self.value.is_null() && self.size_ret.is_null()
    }

    #[inline(always)]
    pub fn write_size(self, size: usize) {
        if !self.size_ret.is_null() {
            // SAFETY: `new`'s contract.
            unsafe { self.size_ret.write_unaligned(size) };
        }
    }

    /// Does nothing unless all of `bytes` fit.
    #[inline(always)]
    pub fn write_at(self, offset: usize, bytes: &[u8]) {
        if self.capacity().is_some_and(|capacity| offset + bytes.len() <= capacity) {
            // SAFETY: `new`'s contract and the check above. Our bytes are never the application's.
            unsafe {
                self.value.cast::<u8>().add(offset).copy_from_nonoverlapping(bytes.as_ptr(), bytes.len())
            };
        }
    }

    /// Answers as a conforming driver would.
    #[inline(always)]
    pub fn serve(self, answer: &[u8]) -> Status {
        if self.capacity().is_some_and(|capacity| capacity < answer.len()) {
            return Status::INVALID_VALUE;
        }
        self.write_at(0, answer);
        self.write_size(answer.len());
        Status::SUCCESS
    }

    /// Gives the application just what the driver wrote.
    pub fn relay(self, fetched: &Fetched<'_>) {
        fetched.for_each_written(|offset, bytes| self.write_at(offset, bytes));
        if let Some(size) = fetched.reply.size {
            self.write_size(size);
        }
    }

    /// Passes the application's own buffer to the driver. `own_size_ret` keeps a NULL `size_ret` from it.
    pub fn forward<R>(self, question: &Question, own_size_ret: bool, then: impl FnOnce(Reply<'_>) -> R) -> R {
        const UNWRITTEN: usize = usize::MAX;
        let mut spare = UNWRITTEN;
        let size_ret = if self.size_ret.is_null() && own_size_ret { &raw mut spare } else { self.size_ret };
        // SAFETY: `new`'s contract.
        let status = unsafe { question.ask(self.size, self.value, size_ret) };
        let mut reply = Reply::new(status, self.capacity(), None);
        if status.is_ok() && !size_ret.is_null() {
            // SAFETY: as above.
            reply.size = Some(unsafe { size_ret.read_unaligned() }).filter(|&size| size != UNWRITTEN);
        }
        // The application's variable held something before, so an unwritten size cannot be told.
        reply.size_asked = reply.size.is_some();
        if let (Some(size), Some(capacity)) = (reply.size, self.capacity())
            && size <= capacity.min(ANSWER_LIMIT)
        {
            // SAFETY: the driver has written that many bytes, within the stated capacity.
            reply.bytes = Some(unsafe { std::slice::from_raw_parts(self.value.cast::<u8>(), size) });
        }
        // This status may mean a short buffer or an unknown name.
        if status == Status::INVALID_VALUE && self.capacity().is_some() && question.query().is_some() {
            reply.probe = question.probed_size();
        }
        then(reply)
    }
}
