//! Results go to stdout or a file, and everything else to stderr.

use crate::event::Severity;
use crate::spec::text::escaped;
use anyhow::{Context, Result};
use std::io::{ErrorKind, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

/// Colours are kept only for a terminal. A reader that has left, as `head` does, is no error.
pub fn print(text: &str) -> Result<()> {
    match anstream::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error).context("cannot write the output"),
        _ => Ok(()),
    }
}

pub fn print_json(value: &serde_json::Value) -> Result<()> {
    print(&crate::report::render::safe_json(serde_json::to_string_pretty(value)?))
}

pub fn to_stderr(text: &str) {
    let _ = std::io::stderr().write_all(text.as_bytes());
}

pub fn tell(severity: Severity, message: &str) {
    to_stderr(&format!("clguard: {}: {}\n", severity.name(), escaped(message)));
}

/// Writes all of `bytes` or nothing. A process that has the old file mapped keeps it.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || {
        let existing = std::fs::metadata(path).ok();
        // A device or a pipe cannot be replaced.
        if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            return std::fs::write(path, bytes);
        }
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let permissions =
            existing.map_or(PermissionsExt::from_mode(0o644), |existing| existing.permissions());
        let mut file =
            tempfile::Builder::new().permissions(permissions).tempfile_in(path.parent().unwrap_or(&path))?;
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        file.persist(&path).map(drop).map_err(|failure| failure.error)
    };
    write().with_context(|| format!("cannot write `{}`", path.display()))
}

pub fn print_or_write(path: Option<&Path>, text: &str) -> Result<()> {
    match path.filter(|path| *path != Path::new("-")) {
        Some(path) => write_whole(path, anstream::adapter::strip_str(text).to_string().as_bytes()),
        None => print(text),
    }
}
