//! Recognises a stack without unwinding it, by the words that decided how it was unwound.
//!
//! A return address names a function, which fixes the size of its frame, and so where the next return
//! address lies. What else can move that place is checked before it is read. So while the earlier
//! checks hold, each one reads the live stack, on whichever thread or coroutine it is made.

use super::stored::Return;
use crate::os::{self, BuildMark, Caller};

const WORD: usize = size_of::<usize>();
/// A function's first instructions push up to six registers, just below its return address.
const MAX_PUSHES: usize = 6;
const MAX_REALIGNMENT: usize = 256;
/// A frame beyond this size may really be a jump to another stack.
const LARGE_FRAME: usize = 16 << 10;

/// The address of a variable in the innermost frame, which holds the frame pointer's register.
/// Offsets count from it.
#[derive(Clone, Copy)]
pub struct Anchor(pub usize);

#[derive(Clone, Copy, PartialEq)]
enum Subject {
    ReturnAddress,
    /// The module of a return address, if another could be loaded in its place.
    Module(BuildMark),
    /// A saved frame pointer. It moves with `alloca`, an array of variable length, or realignment.
    FramePointer,
    /// The anchor's own address.
    Position,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Check {
    subject: Subject,
    offset: u32,
    pub expected: usize,
}

impl Check {
    /// # Safety
    /// The anchor is live, and the checks before this one hold for it.
    #[inline(always)]
    pub unsafe fn observe(&self, anchor: Anchor) -> usize {
        // SAFETY: by the caller's contract, the word is in a live frame.
        let word = unsafe { word_at(anchor.0 + self.offset as usize) };
        if matches!(self.subject, Subject::ReturnAddress) {
            return word;
        }
        // A jump table would slow the usual case down.
        std::hint::cold_path();
        match self.subject {
            // SAFETY: this thread will return to the address, so its module stays loaded.
            Subject::Module(mark) => unsafe { mark.read(word) },
            Subject::FramePointer => word.wrapping_sub(anchor.0),
            _ => anchor.0,
        }
    }
}

/// # Safety
/// `address` is on a live stack.
#[inline(always)]
unsafe fn word_at(address: usize) -> usize {
    // SAFETY: the caller's contract.
    unsafe { (address as *const usize).read_unaligned() }
}

/// A stack that has just been unwound.
pub struct LiveStack<'a> {
    pub anchor: Anchor,
    /// The frames beyond the anchor's, and what is stored of each.
    pub callers: &'a [Caller],
    pub returns: &'a [Return],
}

impl LiveStack<'_> {
    /// `None` for a stack that only the unwinder can follow, such as a signal handler's.
    ///
    /// # Safety
    /// The frames are this thread's, and still live.
    pub unsafe fn checks(&self) -> Option<Vec<Check>> {
        let is_ascending =
            self.callers.is_sorted_by(|inner, outer| inner.stack_pointer < outer.stack_pointer);
        if !is_ascending || !os::can_inspect_frames() {
            return None;
        }
        let mut checks = Vec::new();
        for (index, caller) in self.callers.iter().enumerate() {
            let return_address = self.check(Subject::ReturnAddress, return_slot(caller))?;
            if return_address.expected != caller.return_address {
                return None;
            }
            checks.push(return_address);
            if let Some(mark) = self.new_build_mark(index) {
                checks.push(self.check(Subject::Module(mark), return_slot(caller))?);
            }
            let Some(outer) = self.callers.get(index + 1) else { break };
            if self.has_frame_pointer(caller, outer) {
                checks.push(self.check(Subject::FramePointer, self.saved_frame_pointer(index)?)?);
            } else if outer.stack_pointer - caller.stack_pointer > LARGE_FRAME {
                checks.push(self.check(Subject::Position, self.anchor.0)?);
            }
        }
        checks.shrink_to_fit();
        Some(checks)
    }

    /// Expects what is there now.
    fn check(&self, subject: Subject, address: usize) -> Option<Check> {
        let offset = address.checked_sub(self.anchor.0)?.try_into().ok()?;
        let mut check = Check { subject, offset, expected: 0 };
        // SAFETY: the address is in a frame that the unwinder has just read.
        check.expected = unsafe { check.observe(self.anchor) };
        Some(check)
    }

    /// A module is checked at its first frame only.
    fn new_build_mark(&self, index: usize) -> Option<BuildMark> {
        let module = self.returns[index].module?;
        if self.returns[..index].iter().any(|inner| inner.is_in(module)) {
            return None;
        }
        module.build_mark()
    }

    /// A frame pointer points just below its function's return address, or a realigned copy of that.
    fn has_frame_pointer(&self, caller: &Caller, outer: &Caller) -> bool {
        let (pointer, end) = (caller.frame_pointer, return_slot(outer));
        if pointer == end - WORD {
            return true;
        }
        let realigned = caller.stack_pointer.max(end.saturating_sub(MAX_REALIGNMENT))..end - WORD;
        // SAFETY: the word lies in the caller's frame.
        realigned.contains(&pointer) && unsafe { word_at(pointer + WORD) } == outer.return_address
    }

    /// Where a caller's frame pointer is now. The first function to change the register has pushed it.
    fn saved_frame_pointer(&self, index: usize) -> Option<usize> {
        let wanted = self.callers[index].frame_pointer;
        let changer = self.callers[..index].iter().rposition(|inner| inner.frame_pointer != wanted);
        // SAFETY: the anchor is live.
        if changer.is_none() && unsafe { word_at(self.anchor.0) } == wanted {
            return Some(self.anchor.0);
        }
        let top = return_slot(&self.callers[changer.map_or(0, |changer| changer + 1)]);
        let mut pushes = (1..=MAX_PUSHES).map(|count| top - count * WORD);
        // SAFETY: the words lie in that function's frame, or in those that it has called.
        pushes.find(|&address| unsafe { word_at(address) } == wanted)
    }
}

/// Where the call has pushed its return address.
fn return_slot(caller: &Caller) -> usize {
    caller.stack_pointer - WORD
}
