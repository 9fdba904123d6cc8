//! Damage that leaves a dump readable, and so could give wrong answers in silence.

use super::*;
use crate::spec::Answers;
use crate::spec::table::*;
use proptest::prelude::*;

const IN_COLUMNS: [&str; 5] =
    ["amd-sdk.txt", "oclgrind.txt", "oclgrind.raw.txt", "pocl-rusticl.txt", "pocl-rusticl.raw.txt"];

fn clipped(text: &str, width: usize) -> String {
    each_line(text, |line| line.chars().take(width).collect())
}

/// Every answer that is left is right, and a notice says so if any is lost.
#[track_caller]
fn assert_not_misread(damaged: &Source, whole: &Source, case: &str) {
    assert_eq!(damaged.positions, whole.positions, "{case}");
    for (device, whole) in damaged.devices.iter().zip(&whole.devices) {
        for (key, answer) in &device.answers {
            assert_eq!(Some(answer), whole.answers.get(key), "{case}: {key:#x}");
        }
    }
    let says_so = damaged.notices.iter().any(|notice| notice.contains("clipped"));
    assert!(damaged.devices == whole.devices || says_so, "{case}: {:?}", damaged.notices);
}

#[test]
fn lines_clipped_at_a_windows_width_give_no_wrong_answer() {
    for name in IN_COLUMNS {
        let text = fixture(name);
        let whole = parsed(&text);
        for width in [80, 100, 120, 132, 160, 200] {
            assert_not_misread(&parsed(&clipped(&text, width)), &whole, &format!("{name} at {width}"));
        }
    }
}

#[test]
fn a_clipped_dump_names_the_width_and_keeps_its_short_lines() {
    let source = parsed(&clipped(&fixture("oclgrind.txt"), 100));
    for part in ["clipped at 100 columns", "left out: CL_DEVICE_EXTENSIONS.", "`clinfo --raw"] {
        assert_has(&source.notices[0], part);
    }
    assert_eq!(source.devices[0].answers.int(CL_DEVICE_MAX_WORK_GROUP_SIZE), Some(1024));
}

#[test]
fn clipping_shows_through_a_pagers_marker_and_a_paste() {
    let text = fixture("oclgrind.txt");
    let marked = |line: &str| if line.len() > 86 { format!("{}>", &line[..85]) } else { line.into() };
    for (form, damaged) in [
        ("marked", each_line(&text, marked)),
        ("trimmed", each_line(&clipped(&text, 80), |line| line.trim().into())),
        ("quoted", each_line(&clipped(&text, 120), |line| format!("> {line}"))),
        ("followed by prose", clipped(&text, 120) + &"It fails. ".repeat(30) + "\n"),
    ] {
        assert_not_misread(&parsed(&damaged), &parsed(&text), form);
    }
}

#[test]
fn a_short_list_that_is_whole_is_not_taken_for_a_clipped_one() {
    let device = |list: &str| {
        format!(
            "{:50}X\n{:50}OpenCL 1.1 Y\n{:50}{list}\n",
            "Device Name", "Device Version", "Device Extensions"
        )
    };
    for text in [
        device("cl_khr_byte_addressable_store cl_khr_fp64"),
        device("cl_khr_byte_addressable_store cl_khr_spir"),
        device("cl_khr_byte_addressable_store cl_acme_unheard_of"),
        device("cl_khr_byte_addressable_store cl_khr_fp16")
            + &device("cl_khr_byte_addressable_store cl_khr_fp64"),
    ] {
        let source = parsed(&text);
        assert!(
            source.devices.iter().all(|device| device.answers.contains_key(&CL_DEVICE_EXTENSIONS)),
            "{text}"
        );
    }
}

#[test]
fn markdown_and_html_change_nothing() {
    let escape_all = |text: &str| -> String {
        text.chars().flat_map(|c| "_*[]#<>()|.-".contains(c).then_some('\\').into_iter().chain([c])).collect()
    };
    for name in DUMPS {
        let text = fixture(name);
        for (form, posted) in [
            ("underscores", text.replace('_', "\\_")),
            ("all punctuation", escape_all(&text)),
            ("line breaks", each_line(&escape_all(&text), |line| format!("{line}\\"))),
            ("bold", text.replace("cl_khr_fp64", "**cl_khr_fp64**")),
            ("HTML", text.replace('"', "&quot;").replace("  ", "&nbsp; ").replace('\n', "<br>\n")),
        ] {
            assert_eq!(parsed(&posted), parsed(&text), "{name}, {form}");
        }
    }
}

#[test]
fn a_drivers_own_punctuation_and_a_profiles_strings_stay() {
    let name = r"Anvil [780m] C:\#1 & co";
    assert_eq!(parsed(&format!("Device Name  {name}\n")).devices[0].answers.label(CL_DEVICE_NAME), name);
    let coloured = parsed("[01;31m[KDevice[m[K Name  Anvil [mesa] [Kepler]\n");
    assert_eq!(coloured.devices[0].answers.label(CL_DEVICE_NAME), "Anvil [mesa] [Kepler]");
    let name = r"a\_b **c** &amp; ^[[0m";
    assert_eq!(profile(&format!("CL_DEVICE_NAME = '{name}'")).answers.label(CL_DEVICE_NAME), name);
}

#[test]
fn colour_codes_without_their_escape_character_change_nothing() {
    for name in IN_COLUMNS {
        let text = fixture(name);
        for escape in ["", "^[", "\u{241B}", "\u{FFFD}", r"\u001b", r"\033"] {
            let coloured = each_line(&text, |line| format!("{escape}[1;32m{line}{escape}[0m"));
            assert_eq!(parsed(&coloured), parsed(&text), "{name}, `{escape}`");
            let found = text.replace("khr", &format!("{escape}[01;31m{escape}[Kkhr{escape}[m{escape}[K"));
            assert_eq!(parsed(&found), parsed(&text), "{name}, grep's `{escape}`");
            let short = each_line(&text, |line| format!("{escape}[32m{line}{escape}[m"));
            assert_eq!(parsed(&short), parsed(&text), "{name}, the short reset `{escape}`");
        }
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn terminal_codes_anywhere_change_nothing(
        name in proptest::sample::select(&DUMPS[..]),
        codes in proptest::collection::vec(
            (any::<usize>(), r"\x1b(\[[0-9;]{0,8}m|\[K|\[\?2004[hl]|\(B|\]0;[a-z ~]{0,8}\x07)"),
            1..200,
        ),
    ) {
        let text = fixture(name);
        let mut codes: Vec<_> = codes.iter().map(|(at, code)| (text.floor_char_boundary(at % text.len()), code)).collect();
        codes.sort();
        let mut coloured = text.clone();
        for (position, code) in codes.into_iter().rev() {
            coloured.insert_str(position, code);
        }
        prop_assert_eq!(parsed(&coloured), parsed(&text));
    }

    #[test]
    fn no_markup_causes_a_panic_or_moves_a_line(noise in r"[\x1b\[\]\\_^0m;é\x07 ]{0,24}") {
        let source = parsed(&format!("Device Name  X\n{noise}\n\nunknown\n"));
        prop_assert_eq!(source.not_understood.last(), Some(&(4, "unknown".into())));
    }
}

#[test]
fn a_line_that_is_quoted_again_is_no_device() {
    // The last platform of this dump has no device.
    let text = fixture("pocl-rusticl.txt");
    let whole = parsed(&text);
    let without_trailer = &text[..text.find("NULL platform behavior").unwrap()];
    let from_name: Vec<&str> = text.lines().skip_while(|line| !line.contains("Device Name")).collect();
    let heading = "Platform Name  Portable Computing Language\nNumber of devices  1";
    for quotation in [
        from_name[0].to_owned(),
        from_name[..30].join("\n"),
        "Device Name  My other card".into(),
        format!("{heading}\n{}", from_name[0]),
        format!("Number of devices  1\n{}", from_name[0]),
    ] {
        for (form, report) in [
            ("after", format!("{without_trailer}\nThis one fails:\n{quotation}\n")),
            ("fenced", format!("```\n{text}```\nThis one fails:\n```\n{quotation}\n```\n")),
            ("before", format!("This one fails:\n```\n{quotation}\n```\n{text}")),
        ] {
            let source = parsed(&report);
            assert_eq!(source.positions, whole.positions, "{form}: {quotation}");
            assert!(source.devices == whole.devices, "{form}: {quotation}");
            assert_has(&source.notices[0], "seems to be a quotation");
            assert!(!source.notices.concat().contains("cut short"), "{form}: {:?}", source.notices);
        }
    }
    let no_device =
        "Number of platforms  1\nPlatform Name  A\nNumber of devices  0\nI expected\nDevice Name  X\n";
    assert_has(&refusal(no_device), "holds no device");
}

fn quoted(text: &str) -> String {
    each_line(text, |line| format!("> {line}"))
}

#[test]
fn a_dump_that_a_reply_quotes_is_read_once() {
    for name in IN_COLUMNS {
        let text = fixture(name);
        let whole = parsed(&text);
        for (form, mail) in [
            ("below", format!("{text}\nYou wrote:\n{}", quoted(&text))),
            ("above", format!("{}\nAgain:\n{text}", quoted(&text))),
            ("twice", format!("{text}\n{}\n{}", quoted(&text), quoted(&quoted(&text)))),
        ] {
            let source = parsed(&mail);
            assert_eq!(source.positions, whole.positions, "{name}, {form}");
            assert!(source.devices == whole.devices, "{name}, {form}");
            assert_has(&source.notices.concat(), "seems to be a quotation");
        }
    }
    let (own, other) = (fixture("oclgrind.txt"), fixture("pocl-rusticl.txt"));
    let both = parsed(&format!("{own}\n{}", quoted(&other)));
    assert_eq!(both.devices.len(), 1 + parsed(&other).devices.len());
}

#[test]
fn identical_devices_and_a_second_dump_are_not_quotations() {
    let text = fixture("oclgrind.txt");
    let (start, end) = (text.find("  Device Name").unwrap(), text.find("NULL platform").unwrap());
    let device = &text[start..end];
    let twins = text[..end].replace("devices                                 1", "devices  2") + device;
    assert_eq!(parsed(&format!("{twins}\n{}", quoted(&twins))).devices.len(), 2);
    for report in [quoted(&twins), twins, format!("{text}{text}"), format!("{device}{device}")] {
        let source = parsed(&report);
        assert_eq!(source.devices.len(), 2);
        assert!(!source.notices.concat().contains("quotation"));
    }
}

#[test]
fn other_tools_listings_are_named() {
    for (listing, named) in [
        (
            "OpenCL Platform ID #1\n  Vendor..: Acme\n\n  Backend Device ID #1\n    Name...........: Anvil\n",
            "hashcat -I",
        ),
        (
            "Platform ID #1\n  Vendor  : Acme\n\n  Device ID #1\n    Type    : GPU\n    Name    : Anvil\n",
            "hashcat -I",
        ),
        (
            "0.0312 [opencl_init] found 1 platform\n   DEVICE:   0: 'Anvil'\n   DEVICE_TYPE:  GPU\n",
            "darktable-cltest",
        ),
        ("  CL_DEVICE_NAME: \t\tAnvil\n  CL_DEVICE_VENDOR: \t\tAcme\n", "CL_DEVICE_NAME: value"),
        ("CL_DEVICE_NAME    : Anvil\nCL_DEVICE_VENDOR  : Acme\n", "CL_DEVICE_NAME: value"),
        ("Number of platforms: 1\nNumber of devices: 1\nCL_DEVICE_NAME: Anvil\n", "CL_DEVICE_NAME: value"),
        ("GPU 0 is an Anvil\n", "not a clguard profile"),
    ] {
        for part in ["not `clinfo` output", named, "`clinfo --raw`"] {
            assert_has(&refusal(listing), part);
        }
    }
    assert_has(&refusal("Platform #0: Acme\n `-- Device #0: Anvil\n"), "`clinfo -l`");
    let both = format!("hashcat (v6.2.6) starting\nCL_DEVICE_NAME : Anvil\n{}", fixture("oclgrind.txt"));
    assert_eq!(parsed(&both).devices, parsed(&fixture("oclgrind.txt")).devices);
}
