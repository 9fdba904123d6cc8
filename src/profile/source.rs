//! Finds out what a name or a file holds, and picks one of its devices.

use super::{Profile, built_in, dump, excerpt, file, format, paste};
use crate::spec::table::{CL_DEVICE_NAME, CL_DEVICE_TYPE, CL_PLATFORM_NAME};
use crate::spec::{Answers, names, text};
use std::io::ErrorKind;
use std::path::Path;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{file}: {cause}")]
    Unreadable { file: String, cause: String },
    #[error("no device in the profile matches `{wanted}`; it holds {devices}")]
    NoSuchDevice { wanted: String, devices: String },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    /// Never empty. Each includes its platform's answers.
    pub devices: Vec<Profile>,
    pub notices: Vec<String>,
    /// The line's number in the file, from 1, and its text, safe to print.
    pub not_understood: Vec<(usize, String)>,
    /// For each device, its platform's index and its own within that platform.
    pub positions: Vec<(usize, usize)>,
}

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

impl Source {
    fn of(profile: Profile) -> Self {
        Self {
            devices: vec![profile],
            notices: Vec::new(),
            not_understood: Vec::new(),
            positions: vec![(0, 0)],
        }
    }

    /// The first device that `device` selects: an index, `P:D`, a type, or part of a name.
    /// `chooser` is what the user gives it with.
    pub fn choose(mut self, device: Option<&str>, chooser: &str) -> Result<(Profile, Vec<String>), Error> {
        let chosen = self.chosen_index(device, chooser)?;
        Ok((self.devices.swap_remove(chosen), self.notices))
    }

    pub fn chosen_index(&mut self, device: Option<&str>, chooser: &str) -> Result<usize, Error> {
        let wanted = device.unwrap_or_default().trim().to_lowercase();
        let all = 0..self.devices.len();
        let mut matching: Vec<usize> = all.clone().filter(|&index| self.selects(&wanted, index)).collect();
        // A whole name must be able to pick its device, even if it is part of an earlier one's.
        let has_whole_name = |index: &usize| self.name(*index, CL_DEVICE_NAME) == wanted;
        if !wanted.is_empty() && matching.iter().any(has_whole_name) {
            matching.retain(has_whole_name);
        }
        let Some((&chosen, others)) = matching.split_first() else {
            return Err(Error::NoSuchDevice { wanted: excerpt(&wanted), devices: self.list(all) });
        };
        if !others.is_empty() {
            self.notices.push(format!(
                "using device {}; `{chooser}` chooses another: {}",
                self.list([chosen]),
                self.list(others.iter().copied())
            ));
        }
        Ok(chosen)
    }

    fn selects(&self, wanted: &str, index: usize) -> bool {
        let position = wanted.split_once(':').and_then(|(p, d)| Some((p.parse().ok()?, d.parse().ok()?)));
        let type_name = format!("CL_DEVICE_TYPE_{}", wanted.to_uppercase());
        let device_type = names::DEVICE_TYPES.iter().find(|(_, name)| *name == type_name);
        match (wanted.parse::<usize>(), position, device_type) {
            // A number past any index, such as 1650, is part of a name.
            (Ok(number), ..) if number < dump::MOST_DEVICES => number == index,
            (_, Some(position), _) => self.positions.get(index) == Some(&position),
            (.., Some((bit, _))) => {
                let bits = self.devices.get(index).and_then(|device| device.answers.int(CL_DEVICE_TYPE));
                bits.is_some_and(|bits| bits & bit != 0)
            }
            _ => [CL_DEVICE_NAME, CL_PLATFORM_NAME].iter().any(|&key| self.name(index, key).contains(wanted)),
        }
    }

    fn name(&self, index: usize, key: u32) -> String {
        self.devices.get(index).map(|device| device.answers.label(key).to_lowercase()).unwrap_or_default()
    }

    fn list(&self, indices: impl IntoIterator<Item = usize>) -> String {
        let entry = |index: usize| Some(format!("{index} = {}", excerpt(&self.devices.get(index)?.label())));
        indices.into_iter().filter_map(entry).collect::<Vec<_>>().join(", ")
    }
}
