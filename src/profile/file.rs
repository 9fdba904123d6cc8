//! A file's text, within limits of size and time.

use std::fs::{File, OpenOptions};
use std::io::{self, ErrorKind, Read};
use std::path::Path;
use std::time::{Duration, Instant};

const LARGEST_MIB: u64 = 4;
/// How long the writer of a pipe may take. `clinfo` compiles a kernel for each device.
const PIPE_TIMEOUT: Duration = Duration::from_secs(10);

pub fn read_text(path: &Path) -> io::Result<String> {
    let bytes = read_bytes(open(path)?)?;
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) => Ok(text.into_owned()),
        (_, encoding, true) => Err(io::Error::other(format!(
            "its encoding is not valid {}; save it as UTF-8, or as UTF-16 with a byte-order mark",
            encoding.name()
        ))),
    }
}

fn open(path: &Path) -> io::Result<File> {
    let mut options = OpenOptions::new();
    // Otherwise a FIFO that nobody writes to would hang the host.
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options, libc::O_NONBLOCK);
    options.read(true).open(path)
}

fn read_bytes(file: File) -> io::Result<Vec<u8>> {
    let start = Instant::now();
    let mut limited = file.take((LARGEST_MIB << 20) + 1);
    let mut bytes = Vec::new();
    while let Err(error) = limited.read_to_end(&mut bytes) {
        if error.kind() != ErrorKind::WouldBlock {
            return Err(error);
        }
        if start.elapsed() > PIPE_TIMEOUT {
            let seconds = PIPE_TIMEOUT.as_secs();
            return Err(io::Error::other(format!(
                "it did not end within {seconds} s; save it to a file first"
            )));
        }
        std::thread::sleep(Duration::from_millis(1));
    }
    match limited.limit() {
        0 => Err(io::Error::other(format!("it is larger than the limit of {LARGEST_MIB} MiB"))),
        _ => Ok(bytes),
    }
}
