//! Adds the prelude to a source, and takes it out again. The prelude lists the edits that were made to
//! the source, so restoring it needs no state.

use super::Limits;
use crate::spec::extensions::FP16;
use std::collections::BTreeSet;

const HEAD: &str = "// clguard view, edits:";
const TAIL: &str = "#line 1\n";
const BOM: &[u8] = b"\xEF\xBB\xBF";
/// As long as the real name, and known to no compiler: the pragma then acts as on a device without it.
const FP16_DISGUISED: &str = "cl_khr_FP16";
/// Defining this in the build options makes the prelude fail the build.
pub const REFUSE_STD: &str = "CLGUARD_REFUSE_STD";

/// `source` as the compiler gets it, for a context with these devices.
pub fn with_prelude(devices: &[&Limits], source: &[u8]) -> Vec<u8> {
    let mut edits = String::new();
    let mut body = source.to_vec();
    // A byte order mark is legal only at the very start.
    if body.starts_with(BOM) {
        body.drain(..BOM.len());
        edits += " bom";
    }
    if devices.iter().any(|device| device.hides_halves) {
        for offset in disguise_fp16_pragmas(&mut body) {
            edits += &format!(" {offset}");
        }
    }
    let preludes: BTreeSet<&str> = devices.iter().map(|device| device.prelude.as_str()).collect();
    let refusal = format!(
        "#ifdef {REFUSE_STD}\n#error clguard: the shown device lacks the OpenCL C version that -cl-std asks for\n#endif\n"
    );
    [format!("{HEAD}{edits}\n{refusal}{}{TAIL}", String::from_iter(preludes)).into_bytes(), body].concat()
}

/// Returns the offset of each name that it changed.
fn disguise_fp16_pragmas(body: &mut [u8]) -> Vec<usize> {
    let mut offsets = Vec::new();
    for offset in 0..body.len() {
        let (before, rest) = body.split_at_mut(offset);
        if rest.starts_with(FP16.as_bytes()) && before.trim_ascii_end().ends_with(b"EXTENSION") {
            rest[..FP16.len()].copy_from_slice(FP16_DISGUISED.as_bytes());
            offsets.push(offset);
        }
    }
    offsets
}

/// The inverse of [`with_prelude`]; `None` for a source that has none.
pub fn without_prelude(source: &[u8]) -> Option<Vec<u8>> {
    let rest = source.strip_prefix(HEAD.as_bytes())?;
    let end = rest.windows(TAIL.len()).position(|window| window == TAIL.as_bytes())?;
    let edits = str::from_utf8(&rest[..end]).ok()?.lines().next()?;
    let mut body = rest[end + TAIL.len()..].to_vec();
    for offset in edits.split(' ').filter_map(|edit| edit.parse::<usize>().ok()) {
        body.get_mut(offset..)?.get_mut(..FP16.len())?.copy_from_slice(FP16.as_bytes());
    }
    Some([if edits.starts_with(" bom") { BOM } else { b"" }, &body].concat())
}

/// NVIDIA's and Oclgrind's messages ignore `#line`. Such a `FILE:LINE:COLUMN:` is known by the
/// source line that is quoted under it, and gets the application's own number.
pub fn renumber_log(log: &[u8], source: &[u8]) -> Option<Vec<u8>> {
    let log = str::from_utf8(log).ok()?;
    let source = str::from_utf8(source.strip_prefix(HEAD.as_bytes())?).ok()?;
    let source: Vec<&str> = source.lines().collect();
    let prelude_lines = source.iter().position(|line| *line == TAIL.trim_end())? + 1;

    let mut out = String::new();
    let mut lines = log.split_inclusive('\n').peekable();
    while let Some(message) = lines.next() {
        let renumbered = lines.peek().and_then(|quoted| renumber(message, quoted, &source, prelude_lines));
        out += renumbered.as_deref().unwrap_or(message);
    }
    Some(out.into_bytes())
}

/// `None` unless `quoted` shows that the number in `message` counts the prelude's lines too.
fn renumber(message: &str, quoted: &str, source: &[&str], prelude_lines: usize) -> Option<String> {
    let (file, rest) = message.split_once(':')?;
    let (number, rest) = rest.split_once(':')?;
    let number: usize = number.parse().ok()?;
    // Compilers expand tabs.
    let quotes = |line: usize| {
        source.get(line - 1).is_some_and(|line| line.split_whitespace().eq(quoted.split_whitespace()))
    };
    if number <= prelude_lines || !quotes(number) || quotes(number + prelude_lines) {
        return None;
    }
    Some(format!("{file}:{}:{rest}", number - prelude_lines))
}
