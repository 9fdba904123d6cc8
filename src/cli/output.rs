//! Results go to stdout or a file, and everything else to stderr.

use super::write::write_whole;
use crate::event::Severity;
use crate::spec::text::escaped;
use anyhow::{Context, Result};
use std::io::{ErrorKind, Write};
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

/// `-` as a file's name.
pub fn is_stdout(path: &Path) -> bool {
    path == Path::new("-")
}

pub fn print_or_write(path: Option<&Path>, text: &str) -> Result<()> {
    match path.filter(|path| !is_stdout(path)) {
        Some(path) => write_whole(path, anstream::adapter::strip_str(text).to_string().as_bytes()),
        None => print(text),
    }
}
