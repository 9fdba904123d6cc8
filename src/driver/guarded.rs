//! Asks a driver through a buffer of ours: filled with poison, so that unwritten bytes show, and
//! followed by spare room, so that an overrun harms nothing.
//!
//! The guard starts at the offered size and not at the answer's end, since a driver may write
//! the unused part of a buffer.

use super::area::{Area, POOLED, SPARE};
use super::{Handle, Pointer, QueryInputs, Question, quietly};
use crate::event::Reply;
use crate::spec::Status;
use crate::spec::query::SIZED_BY_CALLER;
use std::mem::MaybeUninit;

/// Neither poison occurs in UTF-8 or as the low byte of a pointer, so a second call is rarely needed.
pub const POISON: u8 = 0xF9;
const SECOND_POISON: u8 = 0xC1;
const UNWRITTEN_SIZE: usize = usize::from_ne_bytes([POISON; size_of::<usize>()]);
pub const UNWRITTEN_COUNT: u32 = u32::from_ne_bytes([POISON; 4]);
/// An overrun is seen in these bytes.
const GUARD: usize = 16;
/// A larger answer is not examined.
pub const ANSWER_LIMIT: usize = 256 << 20;

/// Whether `copies` of an answer would fit in memory. An allocation that fails aborts the host.
pub fn can_copy(answer: &[u8], copies: usize) -> bool {
    answer.len() <= POOLED || crate::os::can_allocate(answer.len().saturating_mul(copies))
}

/// A reply, with all of the buffer that the driver was given.
pub struct Fetched<'a> {
    pub reply: Reply<'a>,
    /// The buffer past the answer.
    rest: &'a [u8],
}

impl Fetched<'_> {
    /// Calls `copy` with the offset and bytes of each run that the driver wrote. Poison is never among them.
    pub fn for_each_written(&self, mut copy: impl FnMut(usize, &[u8])) {
        let bytes = self.reply.bytes.unwrap_or_default();
        let mut start = 0;
        for &gap in self.reply.unwritten.iter().chain([&bytes.len()]) {
            copy(start, &bytes[start..gap]);
            start = (gap + 1).min(bytes.len());
        }
        let mut offset = bytes.len();
        for run in self.rest[..written_extent(self.rest)].split(|&byte| byte == POISON) {
            copy(offset, run);
            offset += run.len() + 1;
        }
    }
}

/// The length up to the last byte that is not poison.
fn written_extent(bytes: &[u8]) -> usize {
    // Without an early exit the common, untouched case is vectorised.
    match bytes.iter().fold(0, |differs, byte| differs | (byte ^ POISON)) {
        0 => 0,
        _ => bytes.iter().rposition(|&byte| byte != POISON).map_or(0, |last| last + 1),
    }
}

/// What a size probe gave; `None` if none was made, or it stored no size.
type Probe = Option<Result<usize, Status>>;

/// One call with a buffer of ours, not yet examined.
struct Attempt<'a> {
    status: Status,
    size: Option<usize>,
    buffer: &'a mut [u8],
    overrun: usize,
}

impl Attempt<'_> {
    /// Whether only a size probe can tell if the buffer was too small.
    fn is_ambiguous(&self, fixed_size: Option<usize>) -> bool {
        let offered = self.buffer.len();
        match self.status {
            Status::INVALID_VALUE => true,
            // The driver may have cut the answer to fit.
            Status::SUCCESS => {
                fixed_size.is_none_or(|fixed| offered < fixed) && self.size.is_none_or(|size| size == offered)
            }
            _ => false,
        }
    }

    /// The size to offer next, if this buffer was too small.
    fn larger_size(&self, probe: Probe) -> Option<usize> {
        let offered = self.buffer.len();
        let reported = if self.status.is_ok() { self.size } else { None };
        let needed = reported.max(probe.and_then(Result::ok))?;
        if needed > offered {
            return Some(needed);
        }
        // The probe can lie, so a refusal with a successful probe means "more".
        if self.status == Status::INVALID_VALUE {
            return Some(offered * 8);
        }
        None
    }
}

impl Area {
    /// Calls the driver with `offered` bytes of `poison`. `None` if there is no memory for them.
    fn offer(
        &mut self,
        question: &Question,
        offered: usize,
        poison: u8,
        size_asked: bool,
    ) -> Option<Attempt<'_>> {
        let start = self.room_for(offered)?;
        let mut size = UNWRITTEN_SIZE;
        // SAFETY: `start` has room for `offered + SPARE` bytes, and the slice covers only those
        // that are filled here. The question's own contract covers the call.
        let (status, all) = unsafe {
            start.write_bytes(poison, offered + GUARD);
            let status = match question.replay.take() {
                Some(replay) if replay.width == offered => {
                    start.copy_from_nonoverlapping(replay.bytes.as_ptr(), offered + GUARD);
                    size = replay.size;
                    replay.status
                }
                _ if size_asked => question.ask(offered, start.cast(), &raw mut size),
                _ => question.ask(offered, start.cast(), std::ptr::null_mut()),
            };
            (status, std::slice::from_raw_parts_mut(start, offered + GUARD))
        };
        let (buffer, guard) = all.split_at_mut(offered);
        let overrun = guard.iter().rposition(|&byte| byte != poison).map_or(0, |last| last + 1);
        Some(Attempt { status, size: (size != UNWRITTEN_SIZE).then_some(size), buffer, overrun })
    }
}

impl Question {
    /// The size probe. The specification says that `stated_size` is ignored.
    pub fn probe(&self, stated_size: usize) -> Reply<'static> {
        let mut size = UNWRITTEN_SIZE;
        // SAFETY: there is no buffer, and `size` is ours.
        let status = unsafe { self.ask(stated_size, std::ptr::null_mut(), &raw mut size) };
        Reply::new(status, None, (size != UNWRITTEN_SIZE).then_some(size))
    }

    pub fn probed_size(&self) -> Option<Result<usize, Status>> {
        let Reply { status, size, .. } = quietly(|| self.probe(0));
        if status.is_ok() { size.map(Ok) } else { Some(Err(status)) }
    }

    /// One call with a buffer of exactly `offered` bytes, and no probe. `None` past the limit.
    pub fn attempt<R>(
        &self,
        offered: usize,
        size_asked: bool,
        then: impl FnOnce(Fetched<'_>) -> R,
    ) -> Option<R> {
        if offered > ANSWER_LIMIT || (self.query().is_some() && self.reads_buffer()) {
            return None;
        }
        let mut area = Area::default();
        let attempt = area.offer(self, offered, POISON, size_asked)?;
        Some(self.examine(attempt, size_asked, None, then))
    }

    /// The reply that a buffer of `capacity` bytes would get. `None` past the limit.
    pub fn read<R>(&self, capacity: usize, then: impl FnOnce(Fetched<'_>) -> R) -> Option<R> {
        if self.reads_buffer() {
            return None;
        }
        let fixed = self.fixed_size();
        // A driver that ignores the size must not overrun our buffer where the application's would hold.
        let mut probe = if capacity > POOLED && fixed.is_none() { self.probed_size() } else { None };
        let expected = probe.and_then(Result::ok).unwrap_or(0);
        let mut offered = expected.saturating_add(GUARD).max(POOLED).min(capacity);
        let mut area = Area::default();
        while offered <= ANSWER_LIMIT + GUARD {
            let attempt = area.offer(self, offered, POISON, true)?;
            if attempt.is_ambiguous(fixed) && self.query().is_some_and(|query| !query.is(SIZED_BY_CALLER)) {
                probe = self.probed_size();
            }
            match attempt.larger_size(probe) {
                Some(larger) if offered < capacity => offered = larger.min(capacity),
                _ => return Some(self.examine(attempt, true, probe, then)),
            }
        }
        None
    }

    /// The whole answer, whatever its size. `None` past the limit.
    pub fn whole<R>(&self, then: impl FnOnce(Fetched<'_>) -> R) -> Option<R> {
        let fixed = self.fixed_size();
        let probe = if fixed.is_none() { self.probed_size() } else { None };
        // The exact size first: some drivers take no other.
        if let Some(offered) = fixed.or(probe.and_then(Result::ok))
            && offered <= ANSWER_LIMIT
            && !self.reads_buffer()
        {
            let mut area = Area::default();
            let attempt = area.offer(self, offered, POISON, true)?;
            if attempt.status.is_ok() && attempt.size.is_none_or(|size| size <= offered) {
                return Some(self.examine(attempt, true, probe, then));
            }
        }
        self.read(usize::MAX, then)
    }

    fn fixed_size(&self) -> Option<usize> {
        self.query()?.ty.fixed_size()
    }

    /// How much of the buffer is the answer.
    fn answer_length(&self, attempt: &Attempt<'_>, size_asked: bool) -> usize {
        if !attempt.status.is_ok() {
            return 0;
        }
        let by_type = if size_asked { self.fixed_size() } else { None };
        match attempt.size.or(by_type) {
            Some(size) => size.min(attempt.buffer.len()),
            None => written_extent(attempt.buffer),
        }
    }

    fn examine<R>(
        &self,
        attempt: Attempt<'_>,
        size_asked: bool,
        probe: Probe,
        then: impl FnOnce(Fetched<'_>) -> R,
    ) -> R {
        let length = self.answer_length(&attempt, size_asked);
        let Attempt { status, size, buffer, overrun } = attempt;
        let offered = buffer.len();
        let (answer, rest) = buffer.split_at_mut(length);
        let unwritten =
            if answer.contains(&POISON) { self.confirm_unwritten(offered, answer) } else { Vec::new() };
        let bytes = status.is_ok().then_some(&*answer);
        then(Fetched {
            reply: Reply {
                status,
                offered: Some(offered),
                size,
                size_asked,
                bytes,
                unwritten: &unwritten,
                overrun,
                probe,
            },
            rest,
        })
    }

    /// A byte may equal the poison by chance: it is unwritten only if another poison stays too.
    #[cold]
    #[inline(never)]
    fn confirm_unwritten(&self, offered: usize, answer: &mut [u8]) -> Vec<usize> {
        let mut area = Area::default();
        let again = match area.offer(self, offered, SECOND_POISON, true) {
            Some(again) if again.status.is_ok() => again,
            _ => return Vec::new(),
        };
        let mut unwritten = Vec::new();
        for (at, byte) in answer.iter_mut().enumerate() {
            if *byte != POISON || again.buffer[at] != SECOND_POISON {
                continue;
            }
            *byte = 0;
            // Without memory for the list, the rest reach the application as zeros.
            if unwritten.try_reserve(1).is_ok() {
                unwritten.push(at);
            }
        }
        unwritten
    }
}

/// `u32` or `u64`.
pub trait Word: Copy + Into<u64> {
    const POISONED: Self;
}

impl Word for u32 {
    const POISONED: Self = Self::from_ne_bytes([POISON; 4]);
}

impl Word for u64 {
    const POISONED: Self = Self::from_ne_bytes([POISON; 8]);
}

/// A scalar call that was not plainly clean, kept so that the full path need not repeat it.
#[derive(Clone, Copy)]
pub struct ScalarAttempt {
    status: Status,
    size: usize,
    width: usize,
    bytes: [u8; 8 + GUARD],
}

/// The same guard as [`Area`]'s, laid out at compile time.
#[repr(C)]
struct ScalarArea<T> {
    size: usize,
    value: T,
    guard: [u8; GUARD],
    spare: MaybeUninit<[u8; SPARE - GUARD]>,
}

impl ScalarAttempt {
    /// Asks for a scalar of the width of `T`, and gives it if the reply is clean and `admits` it.
    ///
    /// # Safety
    /// As for [`Question::new`].
    // Unoptimised, each copy of the area would stay in the caller's frame.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn make<T: Word>(
        entry: Pointer,
        object: Handle,
        arguments: QueryInputs,
        name: u32,
        admits: impl FnOnce(u64) -> bool,
    ) -> Result<T, Self> {
        const ONES: u64 = u64::MAX / 0xFF;
        let width = size_of::<T>();
        let mut area = MaybeUninit::<ScalarArea<T>>::uninit();
        let area = area.as_mut_ptr();
        // SAFETY: each field that is read is written first, and the driver's pointer covers the
        // rest of the area. The caller vouches for the call.
        unsafe {
            ((*area).size, (*area).value, (*area).guard) = (UNWRITTEN_SIZE, T::POISONED, [POISON; GUARD]);
            let buffer = area.byte_add(std::mem::offset_of!(ScalarArea<T>, value)).cast::<u8>();
            let status = arguments.call(entry, object, name, width, buffer.cast(), &raw mut (*area).size);
            let value = (*area).value;
            // Zero in each byte that still holds the poison.
            let marked = value.into() ^ u64::POISONED;
            let poisoned_bytes = marked.wrapping_sub(ONES) & !marked & (ONES << 7);
            let guard_changes = u128::from_ne_bytes((*area).guard) ^ u128::from_ne_bytes([POISON; GUARD]);
            // Each of these is 0 for a clean reply, so one branch tests them all.
            let faults = u64::from(status.0 as u32)
                | ((*area).size ^ width) as u64
                | guard_changes as u64
                | (guard_changes >> 64) as u64
                | poisoned_bytes;
            if faults == 0 && admits(value.into()) {
                return Ok(value);
            }
            let mut bytes = [POISON; 8 + GUARD];
            buffer.copy_to_nonoverlapping(bytes.as_mut_ptr(), width + GUARD);
            Err(Self { status, size: (*area).size, width, bytes })
        }
    }
}

#[cfg(test)]
mod tests;
