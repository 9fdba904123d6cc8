//! The calling thread's Python frames, read without the GIL.
//!
//! Only this thread changes its frames, and it is here. The exception is an interpreter that is
//! finalising, which frees them under a daemon thread. So wherever that could happen, no pointer is
//! followed but through [`os::copy_if_readable`], and no Python function is given one.

mod fingerprint;
mod layout;
mod lines;

pub use fingerprint::fingerprint;

use super::{DEPTH, Frame, bindings};
use crate::os::{self, CPython, Forever};
use layout::{Layout, Position};

/// Ends the walk even if freed frames form a cycle.
const MAX_STEPS: usize = 64;
/// For a stored stack, whose fingerprint costs time for each. Bindings may take half.
const STORED_STEPS: usize = 16;
/// From 3.14, the low bits of a frame's reference to its code say how it is counted.
const TAG: usize = 0b11;
const MAX_TEXT: usize = 4096;
const MAX_LINE_TABLE: usize = 4 << 20;

/// From the programmer's first frame outwards. Empty if this thread runs no Python that we know.
/// It may take the dynamic linker's lock.
pub fn frames() -> Vec<Frame> {
    CPython::look_again();
    frames_within(MAX_STEPS)
}

/// Those of the frames that the [`fingerprint`] covers.
pub fn stored_frames() -> Vec<Frame> {
    frames_within(STORED_STEPS)
}

fn frames_within(steps: usize) -> Vec<Frame> {
    let Some(reader) = Reader::get() else { return Vec::new() };
    let mut frames = Vec::new();
    let mut next = reader.innermost_frame();
    for _ in 0..steps {
        let Some(address) = next.filter(|_| frames.len() < DEPTH) else { break };
        if let Some(frame) = reader.frame(address) {
            let is_binding = frame.file.as_deref().is_some_and(bindings::is_binding_script);
            if !(frames.is_empty() && is_binding) {
                frames.push(frame);
            }
        }
        next = pointer(address, reader.layout.frame_previous);
    }
    frames
}

static READER: Forever<Option<Reader>> = Forever::empty();

struct Reader {
    python: &'static CPython,
    layout: Layout,
}

impl Reader {
    #[inline(always)]
    fn get() -> Option<&'static Self> {
        match READER.get() {
            Some(reader) => reader.as_ref(),
            None => Self::get_first(CPython::known()?),
        }
    }

    #[cold]
    fn get_first(python: &'static CPython) -> Option<&'static Self> {
        if os::can_allocate(size_of::<Option<Self>>()) {
            let reader = Layout::of(python.minor_version).map(|layout| Self { python, layout });
            READER.replace(None, os::keep(Box::new(reader)));
        }
        READER.get()?.as_ref()
    }

    fn innermost_frame(&self) -> Option<usize> {
        let mut address = self.python.thread_state();
        for &offset in self.layout.path_to_frame {
            address = pointer(address, offset)?;
        }
        Some(address)
    }

    /// `None` also for the frames that the interpreter inserts for itself.
    fn frame(&self, frame: usize) -> Option<Frame> {
        let layout = &self.layout;
        if let Some(offset) = layout.frame_owner
            && field::<1>(frame, offset)?[0] >= layout::FIRST_INTERNAL_OWNER
        {
            return None;
        }
        let code = pointer(frame, layout.frame_code)? & !TAG;
        if pointer(code, layout::OBJECT_TYPE)? != self.python.code_type {
            return None;
        }
        Some(Frame {
            function: Some(self.text(pointer(code, layout.code_name)?)?),
            file: Some(self.text(pointer(code, layout.code_file)?)?),
            line: Some(self.line(frame, code)?),
            ..Frame::default()
        })
    }

    fn line(&self, frame: usize, code: usize) -> Option<u32> {
        let layout = &self.layout;
        let byte_offset = match layout.position {
            Position::Index { field, unit } => {
                usize::try_from(integer(frame, field)?).ok()?.checked_mul(unit)?
            }
            Position::Pointer { field, bytecode } => {
                pointer(frame, field)?.checked_sub(code)?.checked_sub(bytecode)?
            }
        };
        let table = pointer(code, layout.code_lines)?;
        let size = length(table, MAX_LINE_TABLE)?;
        let table = copy_memory(table.checked_add(layout::BYTES_DATA)?, size)?;
        let line =
            i64::from(integer(code, layout.code_first_line)?) + (layout.line_delta)(&table, byte_offset)?;
        u32::try_from(line).ok()
    }

    fn text(&self, object: usize) -> Option<String> {
        let [state] = field(object, layout::TEXT_STATE)?;
        let (header, width) = self.layout.characters(state)?;
        let bytes = copy_memory(object.checked_add(header)?, length(object, MAX_TEXT)? * width)?;
        let character = |unit: &[u8]| {
            let number = unit.iter().rev().fold(0, |number, &byte| number << 8 | u32::from(byte));
            char::from_u32(number).unwrap_or(char::REPLACEMENT_CHARACTER)
        };
        Some(bytes.chunks(width).map(character).collect())
    }
}

fn field<const N: usize>(object: usize, offset: usize) -> Option<[u8; N]> {
    if object == 0 {
        return None;
    }
    copy_memory(object.checked_add(offset)?, N)?.try_into().ok()
}

fn copy_memory(address: usize, length: usize) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(length).ok()?;
    bytes.resize(length, 0);
    os::copy_if_readable(address, &mut bytes).then_some(bytes)
}

/// `None` for NULL too.
fn pointer(object: usize, offset: usize) -> Option<usize> {
    field(object, offset).map(usize::from_ne_bytes).filter(|&address| address != 0)
}

fn integer(object: usize, offset: usize) -> Option<i32> {
    field(object, offset).map(i32::from_ne_bytes)
}

fn length(object: usize, limit: usize) -> Option<usize> {
    field(object, layout::OBJECT_LENGTH).map(usize::from_ne_bytes).filter(|&length| length <= limit)
}
