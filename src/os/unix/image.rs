//! The loaded file that a code address lies in, and how to read that very file again.

use super::linker;
use super::mapped_file::MappedFile;
use super::modules::Module;
use crate::os::sanitizer::unobserved;
use std::ffi::{OsStr, c_void};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

/// A file's start holds its sizes and its build id, so it tells one build from another.
const HEAD_BYTES: usize = 1024;

/// Tells a module from another that was loaded at the same address before or after it.
#[derive(Clone, PartialEq)]
pub struct ImageId {
    base: usize,
    head: Vec<u8>,
}

impl ImageId {
    /// Cheap enough for every frame, and does not take the dynamic linker's lock.
    ///
    /// # Safety
    /// A module at `address` stays loaded during the call.
    pub unsafe fn at(address: usize) -> Option<Self> {
        // SAFETY: the caller's contract, and this is that module's first page.
        unsafe { Self::read(linker::module_at(address, |base, _| base)?) }
    }

    /// # Safety
    /// `base` starts a readable page.
    unsafe fn read(base: usize) -> Option<Self> {
        // SAFETY: the caller's contract.
        let head =
            unobserved(|| unsafe { std::slice::from_raw_parts(base as *const u8, HEAD_BYTES) }.to_vec());
        head.starts_with(&elf::abi::ELFMAGIC).then_some(Self { base, head })
    }

    pub fn base(&self) -> usize {
        self.base
    }

    /// The address as the file's symbols and `addr2line` know it.
    pub fn file_address(&self, address: usize) -> u64 {
        let bias = if self.is_position_independent() { self.base } else { 0 };
        address.wrapping_sub(bias) as u64
    }

    /// The offset of the build id. Without one, that of `e_shoff`, which follows the file's size.
    pub(super) fn distinctive_word(&self) -> u16 {
        const SECTION_HEADERS: usize = 40;
        let note = [(elf::abi::NT_GNU_BUILD_ID as u32).to_ne_bytes(), *b"GNU\0"];
        let note = note.as_flattened();
        let found =
            self.head[..HEAD_BYTES - size_of::<usize>()].windows(note.len()).position(|at| at == note);
        found.map_or(SECTION_HEADERS, |start| start + note.len()) as u16
    }

    fn is_position_independent(&self) -> bool {
        const TYPE: usize = elf::abi::EI_NIDENT;
        self.head[TYPE..].starts_with(&elf::abi::ET_DYN.to_ne_bytes())
    }
}

pub struct Image {
    pub id: ImageId,
    /// The file name that it was loaded by, such as `libffi.so.8`.
    pub name: Option<String>,
    /// Where the file is now, or was when it was deleted.
    pub path: PathBuf,
    pub is_ours: bool,
    pub is_loader_or_layer: bool,
    /// It defines OpenCL's functions, as a program with stubs or a loader linked in does too.
    pub defines_opencl: bool,
    /// Tells the file from a copy of it.
    pub inode: Option<u64>,
    /// A link in `/proc` that reaches the file even if it is deleted.
    link: Option<PathBuf>,
}

impl Image {
    /// Takes the dynamic linker's lock.
    pub fn identify(id: ImageId) -> Option<Self> {
        let module = Module::containing(id.base as *const c_void)?;
        // The linker's own path may be relative to a folder that the host has left.
        let mapping = mapping_at(id.base);
        let path = mapping.as_ref().map_or(&module.path, |mapping| &mapping.path).clone();
        let mut link = mapping.as_ref().map(|mapping| Path::new("/proc/self/map_files").join(&mapping.range));
        // Only a privileged process may open `map_files`.
        if module.is_program() {
            link = Some("/proc/self/exe".into());
        }
        Some(Self {
            id,
            name: module.path.file_name().map(|name| name.to_string_lossy().into_owned()),
            path,
            is_ours: Module::own().as_ref() == Some(&module),
            is_loader_or_layer: module.is_named_as_loader() || module.symbol(c"clGetLayerInfo").is_some(),
            defines_opencl: module.symbol(c"clGetPlatformIDs").is_some(),
            inode: mapping.map(|mapping| mapping.inode),
            link,
        })
    }

    /// Whether the address is in the program's `_start`, which has no name once stripped.
    pub fn is_entry_point(&self, address: usize) -> bool {
        const LONGEST_START: usize = 64;
        // SAFETY: `getauxval` only reads the auxiliary vector.
        let entry = unsafe { libc::getauxval(libc::AT_ENTRY) } as usize;
        entry >= self.id.base && (entry..entry + LONGEST_START).contains(&address)
    }

    /// The file that was loaded, and never another that has taken its name.
    pub fn contents(&self) -> Option<MappedFile> {
        for path in [&self.path].into_iter().chain(&self.link) {
            // SAFETY: writing to a loaded file already breaks the host, which runs from a mapping
            // of it. Callers read the mapping only while a module of the same inode is loaded.
            let file = unsafe { MappedFile::open(path) };
            if file.as_ref().is_some_and(|file| file.starts_with(&self.id.head)) {
                return file;
            }
        }
        None
    }
}

struct Mapping {
    /// As `map_files` spells it.
    range: String,
    inode: u64,
    path: PathBuf,
}

fn mapping_at(base: usize) -> Option<Mapping> {
    const INODE_FIELD: usize = 4;
    let maps = std::fs::read("/proc/self/maps").ok()?;
    let start = format!("{base:08x}-");
    let line = maps.split(|&byte| byte == b'\n').find(|line| line.starts_with(start.as_bytes()))?;
    let range = line.split(|&byte| byte == b' ').next()?;
    let end = usize::from_str_radix(str::from_utf8(&range[start.len()..]).ok()?, 16).ok()?;
    let path = &line[line.iter().position(|&byte| byte == b'/')?..];
    let path = path.strip_suffix(b" (deleted)").unwrap_or(path);
    let inode = str::from_utf8(line.split(|&byte| byte == b' ').nth(INODE_FIELD)?).ok()?.parse().ok()?;
    Some(Mapping { range: format!("{base:x}-{end:x}"), inode, path: OsStr::from_bytes(path).into() })
}
