mod combining;
mod dumps;
mod files;
mod format;
mod messy;
mod misreadings;

use super::{Profile, Source, load};
use proptest::test_runner::{Config, RngSeed};

const DATA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/profiles");
const DUMPS: [&str; 7] = [
    "amd-sdk.txt",
    "oclgrind.txt",
    "oclgrind.raw.txt",
    "oclgrind.json",
    "pocl-rusticl.txt",
    "pocl-rusticl.raw.txt",
    "pocl-rusticl.json",
];

fn fixture(name: &str) -> String {
    std::fs::read_to_string(format!("{DATA}/{name}")).unwrap()
}

fn parsed(text: &str) -> Source {
    load::parse(text).unwrap()
}

fn refusal(text: &str) -> String {
    load::parse(text).unwrap_err()
}

/// A profile from the lines that follow `format = 1`.
fn profile(lines: &str) -> Profile {
    parsed(&format!("format = 1\n{lines}")).devices.remove(0)
}

fn each_line(text: &str, change: impl Fn(&str) -> String) -> String {
    text.lines().map(|line| change(line) + "\n").collect()
}

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "`{part}` is not in: {text}");
}
