//! Finds out what a name or a file holds, and reads it.

use super::{Error, Profile, Source, built_in, dump, excerpt, file, format, paste};
use crate::spec::text;
use std::io::ErrorKind;
use std::path::Path;

/// Reads a built-in profile, or else a file: a profile or a dump in any layout.
pub fn read(name: &Path) -> Result<Source, Error> {
    if let Some(profile) = name.to_str().and_then(built_in::by_name) {
        return Ok(Source::of(profile));
    }
    let file = excerpt(&name.to_string_lossy());
    let source = match file::read_text(name) {
        Ok(text) => parse(&text),
        Err(error) if error.kind() == ErrorKind::NotFound => Err(not_found(&file)),
        Err(error) => Err(error.to_string()),
    };
    source.map_err(|cause| Error::Unreadable { file, cause })
}

fn not_found(file: &str) -> String {
    let hint = text::did_you_mean(file, built_in::BUILT_IN_NAMES);
    format!("no such file, and not a built-in profile ({}){hint}", built_in::BUILT_IN_NAMES.join(", "))
}

pub(super) fn parse(text: &str) -> Result<Source, String> {
    let blocks = paste::blocks(text);
    let profile = |lines: &Vec<_>| format::read(lines).map(|answers| Source::of(Profile { answers }));
    if let Some(lines) = blocks.iter().find(|lines| format::declares_format(lines)) {
        return profile(lines);
    }
    // A report may quote a line of code that looks like a profile's, so a dump comes first.
    if let Some(source) = dump::read(text) {
        // Other tools also start with a line such as `Number of platforms: 1`.
        return source.map_err(|cause| dump::not_clinfo(text).unwrap_or(cause));
    }
    if let Some(refusal) = dump::not_clinfo(text) {
        return Err(refusal);
    }
    if let Some(lines) = blocks.iter().find(|lines| format::resembles_profile(lines)) {
        return profile(lines);
    }
    if blocks.is_empty() {
        return Err("it is empty, so it holds no device".into());
    }
    Err(why_unrecognised(text).into())
}

fn why_unrecognised(text: &str) -> &'static str {
    if text.contains('\0') {
        "it is binary, or in an encoding that clguard does not read; \
         save it as UTF-8, or as UTF-16 with a byte-order mark"
    } else if text.contains("Device Name ") || text.contains("CL_DEVICE_NAME ") {
        "it holds no device that can be read: the gaps between clinfo's columns are lost, or each line has a \
         prefix. Ask for the output in a code fence, or as a file"
    } else {
        "it holds no device: it is not a clguard profile, and not `clinfo` output. \
         Ask for the whole output of `clinfo --raw`"
    }
}
