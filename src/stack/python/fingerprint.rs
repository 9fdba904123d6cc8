//! A hash of the calling thread's Python frames, quick enough for every call.
//!
//! It covers each frame's position and its code's name, file and lines, but no address. Python
//! reuses those at once, as for the cells of a notebook.

use super::layout::{self, Position};
use super::{Reader, STORED_STEPS, TAG};
use crate::os::{self, mix};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Of a longer name or line table, the length stands for the rest.
const MAX_BYTES: usize = 256;

/// Set once copies have shown that the interpreter is built as its layout says.
static LAYOUT_FITS: AtomicBool = AtomicBool::new(false);

/// `None` if this thread runs no Python that we know.
#[inline(always)]
pub fn fingerprint() -> Option<u64> {
    of_thread(Reader::get()?)
}

#[inline(never)]
fn of_thread(reader: &Reader) -> Option<u64> {
    let thread_state = reader.python.thread_state();
    if thread_state == 0 {
        return None;
    }
    if LAYOUT_FITS.load(Relaxed) && reader.python.keeps_own_frames() {
        return Walk::<true> { reader }.frames(thread_state);
    }
    let fingerprint = Walk::<false> { reader }.frames(thread_state)?;
    if !LAYOUT_FITS.load(Relaxed) {
        LAYOUT_FITS.store(true, Relaxed);
    }
    Some(fingerprint)
}

/// It is `DIRECT` only if the layout fits, and nothing can free this thread's frames meanwhile.
struct Walk<'a, const DIRECT: bool> {
    reader: &'a Reader,
}

impl<const DIRECT: bool> Walk<'_, DIRECT> {
    fn frames(&self, thread_state: usize) -> Option<u64> {
        let layout = &self.reader.layout;
        let mut frame = thread_state;
        for &offset in layout.path_to_frame {
            frame = self.word(frame, offset)?;
        }
        let mut hash = None;
        for _ in 0..STORED_STEPS {
            if let Some(own) = self.frame(frame) {
                hash = Some(mix(hash.unwrap_or(0), own));
            }
            let Some(previous) = self.word(frame, layout.frame_previous) else { break };
            frame = previous;
        }
        hash
    }

    /// `None` for the frames that the interpreter inserts for itself.
    fn frame(&self, frame: usize) -> Option<u64> {
        let layout = &self.reader.layout;
        if let Some(offset) = layout.frame_owner
            && self.field::<1>(frame, offset)?[0] >= layout::FIRST_INTERNAL_OWNER
        {
            return None;
        }
        let code = self.word(frame, layout.frame_code)? & !TAG;
        if self.word(code, layout::OBJECT_TYPE)? != self.reader.python.code_type {
            return None;
        }
        let position = match layout.position {
            Position::Index { field, .. } => u32::from_ne_bytes(self.field(frame, field)?).into(),
            Position::Pointer { field, .. } => self.word(frame, field)?.wrapping_sub(code) as u64,
        };
        let first_line = u32::from_ne_bytes(self.field(code, layout.code_first_line)?);
        let lines = self.word(code, layout.code_lines)?;
        let parts = [
            first_line.into(),
            self.text(self.word(code, layout.code_name)?)?,
            self.text(self.word(code, layout.code_file)?)?,
            self.bytes(lines.checked_add(layout::BYTES_DATA)?, self.word(lines, layout::OBJECT_LENGTH)?)?,
        ];
        Some(parts.into_iter().fold(mix(0, position), mix))
    }

    fn text(&self, object: usize) -> Option<u64> {
        let [state] = self.field(object, layout::TEXT_STATE)?;
        let (header, width) = self.reader.layout.characters(state)?;
        let size = self.word(object, layout::OBJECT_LENGTH)?.checked_mul(width)?;
        self.bytes(object.checked_add(header)?, size)
    }

    fn bytes(&self, address: usize, size: usize) -> Option<u64> {
        const WORD: usize = size_of::<u64>();
        let mut copy = [0; MAX_BYTES];
        let used = size.min(MAX_BYTES);
        self.copy(address, &mut copy[..used])?;
        let mut hash = mix(0, size as u64);
        for &word in &copy.as_chunks::<WORD>().0[..used.div_ceil(WORD)] {
            hash = mix(hash, u64::from_ne_bytes(word));
        }
        Some(hash)
    }

    #[inline(always)]
    fn word(&self, object: usize, offset: usize) -> Option<usize> {
        Some(usize::from_ne_bytes(self.field(object, offset)?))
    }

    #[inline(always)]
    fn field<const N: usize>(&self, object: usize, offset: usize) -> Option<[u8; N]> {
        if object == 0 {
            return None;
        }
        let mut bytes = [0; N];
        self.copy(object.checked_add(offset)?, &mut bytes)?;
        Some(bytes)
    }

    #[inline(always)]
    fn copy(&self, address: usize, copy: &mut [u8]) -> Option<()> {
        if !DIRECT {
            return os::copy_if_readable(address, copy).then_some(());
        }
        // SAFETY: the bytes belong to a running frame of this thread, or to an object that it keeps alive.
        unsafe { std::ptr::copy_nonoverlapping(address as *const u8, copy.as_mut_ptr(), copy.len()) };
        Some(())
    }
}
