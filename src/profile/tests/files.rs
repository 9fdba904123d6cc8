use super::*;
use crate::profile::read;

fn from_bytes(bytes: &[u8]) -> Result<Source, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    read(file.path()).map_err(|error| error.to_string())
}

#[test]
fn a_byte_order_mark_names_the_encoding() {
    for name in ["oclgrind.txt", "oclgrind.json", "format-1.toml"] {
        let (expected, marked) = (Ok(parsed(&fixture(name))), format!("\u{FEFF}{}", fixture(name)));
        assert_eq!(from_bytes(marked.as_bytes()), expected);
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            assert_eq!(from_bytes(&marked.encode_utf16().flat_map(order).collect::<Vec<_>>()), expected);
        }
    }
}

#[test]
fn a_refusal_names_its_cause() {
    let unmarked: Vec<u8> = fixture("oclgrind.txt").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (bytes, cause) in [
        (&b"Device Name  caf\xE9\n"[..], "encoding is not valid UTF-8"),
        (&unmarked, "an encoding that clguard does not read"),
        (b"", "empty"),
        (b"hello\n", "holds no device"),
        (b"Number of platforms    0\n", "found no platform"),
        ("Device Name  X\n".repeat(129).as_bytes(), "limit of 128 devices"),
        (&vec![b' '; (4 << 20) + 1], "limit of 4 MiB"),
    ] {
        assert_has(&from_bytes(bytes).unwrap_err(), cause);
    }
    let misspelt = read("minimun-1.2".as_ref()).unwrap_err().to_string();
    assert_has(&misspelt, "minimun-1.2: no such file");
    assert_has(&misspelt, "did you mean minimum-1.2?");
}

#[cfg(unix)]
#[test]
fn an_endless_file_or_a_pipe_without_a_writer_does_not_hang() {
    assert_has(&read("/dev/zero".as_ref()).unwrap_err().to_string(), "limit of 4 MiB");
    let folder = tempfile::tempdir().unwrap();
    let fifo = folder.path().join("fifo");
    assert!(std::process::Command::new("mkfifo").arg(&fifo).status().unwrap().success());
    assert_has(&read(&fifo).unwrap_err().to_string(), "empty");
}
