//! Dumps and profiles as people post them.

use super::*;
use crate::profile::{diff, intersect};
use proptest::prelude::*;

fn fenced(text: &str) -> String {
    format!("It fails.\nDevice Type: GPU\n```c\nint f() {{}}\n```\n```text\n{text}\n```\nVersion: 2\nthanks")
}

#[test]
fn posting_changes_nothing() {
    for name in DUMPS.into_iter().chain(["format-1.toml"]) {
        let text = fixture(name);
        for (form, posted) in [
            ("CRLF", text.replace('\n', "\r\n")),
            ("CR", text.replace('\n', "\r")),
            ("indented", each_line(&text, |line| format!("    {line}"))),
            ("trimmed", each_line(&text, |line| line.trim().into())),
            ("quoted", each_line(&text, |line| format!("> > {line}"))),
            ("fenced", fenced(&text)),
            ("quoted and fenced", each_line(&fenced(&text), |line| format!(">{line}\r"))),
        ] {
            assert_eq!(parsed(&posted), parsed(&text), "{name}, {form}");
        }
    }
}

#[test]
fn warnings_between_any_two_lines_are_counted_and_change_nothing() {
    for name in DUMPS {
        let text = fixture(name);
        let noisy =
            parsed(&format!("$ clinfo\n{}", each_line(&text, |line| format!("{line}\nWARNING: low power"))));
        assert_eq!(noisy.devices, parsed(&text).devices, "{name}");
        assert_eq!(noisy.not_understood[..2], [(1, "$ clinfo".into()), (3, "WARNING: low power".into())]);
        assert_eq!(noisy.notices, [format!("{} lines were not understood", noisy.not_understood.len())]);
    }
}

#[test]
fn an_empty_first_platform_keeps_its_number() {
    let text = "Platform Name: mine\nNumber of platforms  2\n\
                Platform Name  A\nPlatform Vendor  a\nPlatform Name  B\nPlatform Vendor  b\n\
                Platform Name  A\nNumber of devices  0\nPlatform Name  B\nNumber of devices  1\nDevice Name  X\n";
    let expected = profile("CL_PLATFORM_NAME = 'B'\nCL_PLATFORM_VENDOR = 'b'\nCL_DEVICE_NAME = 'X'");
    assert_eq!(parsed(text).choose(Some("1:0"), "").unwrap().0, expected);
}

#[test]
fn a_cut_never_gives_a_wrong_value_or_a_silent_loss() {
    for name in DUMPS {
        let text = fixture(name);
        let whole = parsed(&text).devices;
        let step = if text.len() < 8000 { 7 } else { 61 };
        for end in (0..text.len()).step_by(step) {
            let Ok(cut) = load::parse(&text[..end]) else { continue };
            for (device, whole) in cut.devices.iter().zip(&whole) {
                for (key, answer) in &device.answers {
                    assert_eq!(Some(answer), whole.answers.get(key), "{name}, cut at {end}: {key:#x}");
                }
            }
            let says_so = cut.notices.iter().any(|notice| notice.contains("cut short"));
            assert!(cut.devices == whole || says_so, "{name}, cut at {end}");
        }
    }
}

#[test]
fn a_cut_dump_says_what_is_missing() {
    let text = fixture("pocl-rusticl.txt");
    let notices = parsed(&text[..text.find("Local memory type").unwrap()]).notices.join("\n");
    assert_has(&notices, "is missing CL_DEVICE_EXTENSIONS, CL_DEVICE_MAX_PARAMETER_SIZE");
    assert_has(&notices, "the devices of 1 of its 3 platforms");
    assert_has(&refusal(&text[..text.find("Device Name").unwrap()]), "holds 0 of the 1 devices");
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn no_damage_causes_a_panic(
        name in proptest::sample::select([&DUMPS[..4], &["format-1.toml"]].concat()),
        edits in proptest::collection::vec((any::<usize>(), 0..40usize, "[ -~\n\t\u{0}é]{0,6}"), 1..12),
    ) {
        let mut text = fixture(name);
        for (position, length, insertion) in edits {
            let start = text.floor_char_boundary(position % text.len());
            text.replace_range(start..text.floor_char_boundary(start + length), &insertion);
        }
        if let Ok(source) = load::parse(&text) {
            let (common, _) = intersect(&source.devices);
            let (device, _) = source.choose(None, "").unwrap();
            diff(&device, &common);
            prop_assert_eq!(parsed(&device.to_toml()).devices, [device]);
        }
    }
}
