//! Files, lines and inlined functions, from an ELF file's DWARF.

use super::Frame;
use super::symbols::Elf;
use addr2line::Context;
use addr2line::gimli::{self, EndianSlice, NativeEndian, SectionId};
use miniz_oxide::inflate::decompress_slice_iter_to_slice;
use std::ops::Deref;

type Reader = EndianSlice<'static, NativeEndian>;
/// A mapping or a vector.
type Contents = Box<dyn Deref<Target = [u8]> + Send>;

pub struct Dwarf {
    /// Borrows from the other fields, so it is dropped first and nothing of it is handed out.
    context: Context<Reader>,
    _file: Contents,
    _inflated: Vec<Vec<u8>>,
}

impl Dwarf {
    pub fn read(file: Contents) -> Option<Self> {
        let elf = Elf::minimal_parse(&file).ok()?;
        elf.section_header_by_name(".debug_info").ok()??;
        let mut inflated = Vec::new();
        let sections = gimli::Dwarf::load(|id| {
            let bytes = section(&elf, id, &mut inflated).unwrap_or_default();
            // SAFETY: the bytes are in `file` or `inflated`, which are kept unchanged for as long as
            // the context. Moving either does not move its bytes.
            let bytes = unsafe { &*std::ptr::from_ref(bytes) };
            Ok::<Reader, ()>(EndianSlice::new(bytes, NativeEndian))
        });
        let context = Context::from_dwarf(sections.ok()?).ok()?;
        Some(Self { context, _file: file, _inflated: inflated })
    }

    /// Innermost first, with names still mangled.
    pub fn frames_at(&self, address: u64) -> Vec<Frame> {
        let mut frames = Vec::new();
        let Ok(mut found) = self.context.find_frames(address).skip_all_loads() else { return frames };
        while let Ok(Some(entry)) = found.next() {
            let mut frame = Frame::default();
            if let Some(function) = entry.function {
                frame.function = Some(function.name.to_string_lossy().into_owned());
            }
            if let Some(location) = entry.location {
                frame.file = location.file.map(str::to_owned);
                frame.line = location.line;
            }
            frames.push(frame);
        }
        frames
    }
}

fn section<'a>(elf: &Elf<'a>, id: SectionId, inflated: &'a mut Vec<Vec<u8>>) -> Option<&'a [u8]> {
    // These are large, and describe only variables and macros.
    if matches!(id, SectionId::DebugLoc | SectionId::DebugLocLists | SectionId::DebugMacro) {
        return None;
    }
    let header = elf.section_header_by_name(id.name()).ok()??;
    let (bytes, compression) = elf.section_data(&header).ok()?;
    let Some(compression) = compression else { return Some(bytes) };
    if compression.ch_type != elf::abi::ELFCOMPRESS_ZLIB {
        return None;
    }
    inflated.push(inflate(bytes, usize::try_from(compression.ch_size).ok()?)?);
    inflated.last().map(Vec::as_slice)
}

fn inflate(compressed: &[u8], size: usize) -> Option<Vec<u8>> {
    /// Deflate can do no better, so a larger size is a damaged header.
    const BEST_RATIO: usize = 1032;
    if size / BEST_RATIO > compressed.len() {
        return None;
    }
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(size).ok()?;
    bytes.resize(size, 0);
    decompress_slice_iter_to_slice(&mut bytes, std::iter::once(compressed), true, false).ok()?;
    Some(bytes)
}
