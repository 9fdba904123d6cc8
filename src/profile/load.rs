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
    let text = file::read_text(name).map_err(|error| match error.kind() {
        ErrorKind::NotFound => {
            let (names, hint) =
                (built_in::BUILT_IN_NAMES, text::did_you_mean(&file, built_in::BUILT_IN_NAMES));
            format!("no such file, and not a built-in profile ({}){hint}", names.join(", "))
        }
        _ => error.to_string(),
    });
    text.and_then(|text| parse(&text)).map_err(|cause| Error::Unreadable { file, cause })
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
    match blocks.iter().find(|lines| format::resembles_profile(lines)) {
        Some(lines) => profile(lines),
        None if blocks.is_empty() => Err("it is empty, so it holds no device".into()),
        None if text.contains('\0') => Err("it is binary, or in an encoding that clguard does not read; \
             save it as UTF-8, or as UTF-16 with a byte-order mark"
            .into()),
        None if text.contains("Device Name ") || text.contains("CL_DEVICE_NAME ") => {
            Err("it holds no device that can be read: the gaps between clinfo's columns are lost, or each line has a \
                 prefix. Ask for the output in a code fence, or as a file".into())
        }
        None => Err("it holds no device: it is not a clguard profile, and not `clinfo` output. \
             Ask for the whole output of `clinfo --raw`"
            .into()),
    }
}
