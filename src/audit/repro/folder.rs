//! The `--repro` folder: it holds this audit's programs, each whole, and whatever the user put there.

use super::program::{HOW_TO_BUILD, program};
use crate::audit::object_kind::ObjectKind;
use crate::audit::results::AuditResults;
use crate::audit::section::ReportEntry;
use crate::spec::Snapshot;
use anyhow::{Context, Result};
use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

const STAMP: &str = "/* The next audit removes this file, unless it was edited or renamed: ";

/// Makes the folder, and clears it of earlier audits' programs. Those that may hold the user's work
/// move to a new subfolder, which is returned.
pub fn prepare_folder(folder: &Path) -> Result<Option<PathBuf>> {
    std::fs::create_dir_all(folder)
        .with_context(|| format!("cannot make the folder `{}`", folder.display()))?;
    remove_unchanged(folder)
        .and_then(|others| set_aside(folder, &others))
        .with_context(|| format!("cannot clear the folder `{}`", folder.display()))
}

/// `create` writes a whole new file or none.
pub fn write_all(
    results: &mut AuditResults,
    folder: &Path,
    create: fn(&Path, &[u8]) -> Result<()>,
) -> Result<()> {
    let mut number = 0;
    let mut platform = Snapshot::new();
    for section in &mut results.sections {
        // A platform's section comes before those of its devices.
        if section.kind() == ObjectKind::Platform {
            platform = section.answers.clone();
        }
        for index in 0..section.entries.len() {
            let entry = &section.entries[index];
            let name = unused_name(folder, entry, &mut number);
            let path = folder.join(&name);
            let code = program(&platform, section, entry);
            create(&path, format!("{code}{}", stamp(&name, &code)).as_bytes())?;
            section.entries[index].repro = Some(path);
        }
    }
    Ok(())
}

/// `number` counts on until the name is free: a file that is still there is the user's.
fn unused_name(folder: &Path, entry: &ReportEntry, number: &mut usize) -> String {
    let about = if entry.key.query.is_empty() { &entry.key.function } else { &entry.key.query };
    loop {
        *number += 1;
        let name = format!("{number:03}-{}-{about}.c", entry.rule.id);
        let path = folder.join(&name);
        if !path.is_symlink() && !path.exists() {
            return name;
        }
    }
}

/// Returns the names of the other programs.
fn remove_unchanged(folder: &Path) -> io::Result<Vec<OsString>> {
    let mut others = Vec::new();
    for file in std::fs::read_dir(folder)? {
        let file = file?;
        let name = file.file_name().to_string_lossy().into_owned();
        if !is_named_like_a_program(&name) || !file.file_type()?.is_file() {
            continue;
        }
        let Ok(bytes) = std::fs::read(file.path()) else { continue };
        let text = String::from_utf8_lossy(&bytes);
        if is_unchanged(&name, &text) {
            std::fs::remove_file(file.path())?;
        } else if is_from_an_audit(&text) {
            others.push(file.file_name());
        }
    }
    Ok(others)
}

fn is_named_like_a_program(name: &str) -> bool {
    name.split_once("-driver-")
        .is_some_and(|(number, rest)| number.parse::<u32>().is_ok() && rest.ends_with(".c"))
}

/// Older releases wrote no stamp, so their programs may always have been edited.
fn is_unchanged(name: &str, text: &str) -> bool {
    text.rfind(STAMP).is_some_and(|start| text[start..] == stamp(name, &text[..start]))
}

fn is_from_an_audit(text: &str) -> bool {
    [STAMP, HOW_TO_BUILD, "The fault is gone."].iter().any(|mark| text.contains(mark))
}

fn set_aside(folder: &Path, names: &[OsString]) -> io::Result<Option<PathBuf>> {
    if names.is_empty() {
        return Ok(None);
    }
    let subfolder = new_subfolder(folder)?;
    for name in names {
        std::fs::rename(folder.join(name), subfolder.join(name))?;
    }
    Ok(Some(subfolder))
}

/// A new one each time, so that no move replaces a file.
fn new_subfolder(folder: &Path) -> io::Result<PathBuf> {
    let mut number = 1;
    loop {
        let subfolder = folder.join(format!("earlier-{number}"));
        match std::fs::create_dir(&subfolder) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
            result => return result.map(|()| subfolder),
        }
    }
}

/// A program's last line. The hash is FNV-1a, as that of the standard library may change between releases.
fn stamp(name: &str, code: &str) -> String {
    let mix = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3);
    let hash = name.bytes().chain(code.bytes()).fold(0xCBF2_9CE4_8422_2325, mix);
    format!("{STAMP}{hash:016x} */\n")
}
