//! A log file in the temporary folder, for a process that has closed stderr and has no other log.

use crate::os::{self, Forever, LogFile, PerProcess};
use std::io;
use std::time::UNIX_EPOCH;

static FILE: PerProcess<Forever<LogFile>> = PerProcess::new();

pub fn write(bytes: &[u8]) -> io::Result<()> {
    // In a setuid program, someone less privileged has chosen TMPDIR.
    if os::is_privileged() {
        return Ok(());
    }
    let current = FILE.get_or_make(Forever::empty);
    if let Some(file) = current.get().filter(|file| file.is_open()) {
        return file.write(bytes);
    }
    let file = os::keep(Box::new(create()?));
    current.set(Some(file));
    file.write(bytes)
}

fn create() -> io::Result<LogFile> {
    let time = UNIX_EPOCH.elapsed().unwrap_or_default().as_micros();
    let path = std::env::temp_dir().join(format!("clguard-{}-{time}.log", std::process::id()));
    let file = LogFile::create(&path)?;
    let notice =
        format!("clguard: warning: the application has closed stderr; logging to {}\n", path.display());
    // This fails in a daemon, which has no terminal.
    let _ = LogFile::append_once("/dev/tty".as_ref(), notice.as_bytes());
    Ok(file)
}
