//! The `--repro` folder: it holds this audit's programs, each whole, and whatever the user put there.

use super::{HOW_TO_BUILD, program};
use crate::audit::report::Report;
use anyhow::{Context, Result};
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

const STAMP: &str = "/* The next audit removes this file, unless it was edited or renamed: ";
/// How the programs of releases without a stamp end.
const UNSTAMPED_END: &str = "\"The fault is gone.\");\n    return faulty;\n}\n";

pub fn write_all(report: &mut Report, folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder)
        .with_context(|| format!("cannot make the folder `{}`", folder.display()))?;
    remove_earlier(folder).with_context(|| format!("cannot clear the folder `{}`", folder.display()))?;
    let mut number = 0;
    for section in &mut report.sections {
        for index in 0..section.entries.len() {
            let entry = &section.entries[index];
            let about = if entry.key.query.is_empty() { &entry.key.function } else { &entry.key.query };
            // A file that is still there is the user's.
            let name = loop {
                number += 1;
                let name = format!("{number:03}-{}-{about}.c", entry.rule.id);
                if !folder.join(&name).is_symlink() && !folder.join(&name).exists() {
                    break name;
                }
            };
            let (path, code) = (folder.join(&name), program(section, entry));
            write_new(folder, &path, &format!("{code}{}", stamp(&name, &code)))
                .with_context(|| format!("cannot write `{}`", path.display()))?;
            section.entries[index].repro = Some(path);
        }
    }
    Ok(())
}

/// Writes all of `text` or nothing.
fn write_new(folder: &Path, path: &Path, text: &str) -> std::io::Result<()> {
    let mut file =
        tempfile::Builder::new().permissions(PermissionsExt::from_mode(0o666)).tempfile_in(folder)?;
    file.as_file_mut().write_all(text.as_bytes())?;
    file.persist_noclobber(path)?;
    Ok(())
}

fn remove_earlier(folder: &Path) -> std::io::Result<()> {
    for file in std::fs::read_dir(folder)? {
        let file = file?;
        let name = file.file_name().to_string_lossy().into_owned();
        if !name.contains("-driver-") || !name.ends_with(".c") || !file.file_type()?.is_file() {
            continue;
        }
        if std::fs::read_to_string(file.path()).is_ok_and(|text| is_ours(&name, &text)) {
            std::fs::remove_file(file.path())?;
        }
    }
    Ok(())
}

fn is_ours(name: &str, text: &str) -> bool {
    match text.rfind(STAMP) {
        Some(start) => text[start..] == stamp(name, &text[..start]),
        None => is_of_older_release(name, text),
    }
}

/// It has no stamp, so its name must be the one that its text implies.
fn is_of_older_release(name: &str, text: &str) -> bool {
    let Some((number, rest)) = name.trim_end_matches(".c").split_once('-') else { return false };
    let Some((rule, about)) = rest.rsplit_once('-') else { return false };
    let is_named = [format!("] {about}("), format!("({about})"), format!("({about}, ")];
    number.parse::<u32>().is_ok()
        && text.starts_with(&format!("/* {rule}: "))
        && text.contains(HOW_TO_BUILD)
        && is_named.iter().any(|part| text.contains(part))
        && text.ends_with(UNSTAMPED_END)
}

/// A program's last line. The hash is FNV-1a, as that of the standard library may change between releases.
fn stamp(name: &str, code: &str) -> String {
    let mix = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3);
    let hash = name.bytes().chain(code.bytes()).fold(0xCBF2_9CE4_8422_2325, mix);
    format!("{STAMP}{hash:016x} */\n")
}
