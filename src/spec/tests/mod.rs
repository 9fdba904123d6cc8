mod headers;

use super::query::Combine;
use super::table::ROWS;
use super::*;
use proptest::prelude::*;

#[test]
fn every_row_is_found_by_name_and_by_value() {
    for (index, row) in ROWS.iter().enumerate() {
        assert_eq!(row.index(), index);
        assert_eq!(Query::find(row.function, row.value).unwrap().index(), index);
        for name in row.aliases.iter().chain([&row.name]) {
            assert_eq!(Query::by_name(&name.to_lowercase()).unwrap().index(), index, "{name}");
        }
        if row.combine != Combine::Never {
            assert_eq!(Query::by_value(row.value).unwrap().index(), index, "{}", row.name);
        }
    }
}

#[test]
fn version_strings_keep_the_vendors_text() {
    let split = |text: &'static str| Version::split(text.as_bytes(), version::OPENCL);
    assert_eq!(split("OpenCL 3.0 CUDA"), Some((version::V3_0, &b" CUDA"[..])));
    assert_eq!(split("OpenCL 1.0"), Some((version::V1_0, &b""[..])));
    assert_eq!(split("sdk-1.5.0-RC1"), None);
    assert_eq!(split("OpenCL 99999.0 "), None);
}

#[test]
fn hostile_text_is_escaped() {
    assert_eq!(text::escaped(&text::unicode(b"a\x1b[2J\n\xff\xc3\xa9")), "a\\x1b[2J\\n\\xffé");
}

#[test]
fn every_unprintable_character_is_escaped_wherever_it_stands() {
    for (character, before) in
        ('\0'..='\u{9F}').flat_map(|character| (0..18).map(move |before| (character, before)))
    {
        let text = format!("{}{character}{}", " ".repeat(before), "~".repeat(17 - before));
        assert_eq!(text::escaped(&text) == text, !character.is_control(), "{text:?}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), cases: 2000, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn integers_survive_text_and_bytes(index in 0..ROWS.len(), bytes in prop::collection::vec(any::<u8>(), 24)) {
        let ty = ROWS[index].ty;
        prop_assume!(ty.style().is_some_and(|style| !matches!(style, types::Style::Address | types::Style::ExecutionStatus)));
        let bytes = &bytes[..ty.fixed_size().unwrap_or(24)];
        let value = Value::decode(ty, bytes);
        prop_assert_eq!(value.encode(ty), bytes);
        prop_assert_eq!(text::parse(ty, &text::render(ty, &value)), Ok(value));
    }

    #[test]
    fn the_admitted_run_holds_nothing_that_the_rule_refuses(index in 0..ROWS.len(), offset in -9i32..9) {
        let style = ROWS[index].ty.style().unwrap_or(types::Style::Plain);
        let (first, span) = style.admitted_run();
        for value in [first, first.wrapping_add(span)].map(|edge| edge.wrapping_add_signed(offset)) {
            prop_assert!(value.wrapping_sub(first) > span || style.admits(value.into()));
        }
    }
}
