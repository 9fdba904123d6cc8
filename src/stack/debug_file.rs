//! Finds debug information that was moved to a file of its own, where `gdb` looks for it.

use super::symbols::Elf;
use crate::spec::text::hex;
use elf::note::Note;
use std::ffi::CStr;
use std::path::{Path, PathBuf};

const SYSTEM_FOLDER: &str = "/usr/lib/debug";

/// The contents of the debug file of the module at `path`, unless the module has its own lines.
/// It is read and not mapped, as nothing keeps a build from overwriting it.
pub fn find(module: &[u8], path: &Path) -> Option<Vec<u8>> {
    let elf = Elf::minimal_parse(module).ok()?;
    if elf.section_header_by_name(".debug_info").ok()?.is_some() {
        return None;
    }
    // Only the build id shows that a file is not left over from another build.
    let id = build_id(&elf)?;
    for candidate in candidates(&elf, id, path).iter().filter(|candidate| candidate.is_file()) {
        let Ok(contents) = std::fs::read(candidate) else { continue };
        if Elf::minimal_parse(&contents).is_ok_and(|debug| build_id(&debug) == Some(id)) {
            return Some(contents);
        }
    }
    None
}

fn candidates(elf: &Elf<'_>, id: &[u8], path: &Path) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    if let Some((first, rest)) = id.split_at_checked(1) {
        paths.push(format!("{SYSTEM_FOLDER}/.build-id/{}/{}.debug", hex(first), hex(rest)).into());
    }
    if let (Some(name), Some(folder)) = (debug_link(elf), path.parent()) {
        paths.push(folder.join(name));
        paths.push(folder.join(".debug").join(name));
        paths.push(format!("{SYSTEM_FOLDER}{}/{name}", folder.display()).into());
    }
    paths
}

fn build_id<'a>(elf: &Elf<'a>) -> Option<&'a [u8]> {
    let header = elf.section_header_by_name(".note.gnu.build-id").ok()??;
    match elf.section_data_as_notes(&header).ok()?.next()? {
        Note::GnuBuildId(id) => Some(id.0),
        _ => None,
    }
}

fn debug_link<'a>(elf: &Elf<'a>) -> Option<&'a str> {
    let header = elf.section_header_by_name(".gnu_debuglink").ok()??;
    let (bytes, _) = elf.section_data(&header).ok()?;
    CStr::from_bytes_until_nul(bytes).ok()?.to_str().ok()
}
