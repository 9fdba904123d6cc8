//! The devices that a name or a file holds, and the choice of one of them.

use super::{Profile, excerpt};
use crate::spec::table::{CL_DEVICE_NAME, CL_DEVICE_TYPE, CL_PLATFORM_NAME};
use crate::spec::{Answers, names};

/// Each device gets a copy of its platform's answers, so their number needs a limit.
pub const MAX_DEVICES: usize = 128;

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

impl Source {
    pub(super) fn of(profile: Profile) -> Self {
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
        // A number past any index, such as 1650, is part of a name.
        if let Ok(number) = wanted.parse::<usize>()
            && number < MAX_DEVICES
        {
            return number == index;
        }
        if let Some((platform, device)) = wanted.split_once(':')
            && let (Ok(platform), Ok(device)) = (platform.parse(), device.parse())
        {
            return self.positions.get(index) == Some(&(platform, device));
        }
        let type_name = format!("CL_DEVICE_TYPE_{}", wanted.to_uppercase());
        if let Some((bit, _)) = names::DEVICE_TYPES.iter().find(|(_, name)| *name == type_name) {
            let bits = self.devices.get(index).and_then(|device| device.answers.int(CL_DEVICE_TYPE));
            return bits.is_some_and(|bits| bits & bit != 0);
        }
        self.name(index, CL_DEVICE_NAME).contains(wanted)
            || self.name(index, CL_PLATFORM_NAME).contains(wanted)
    }

    fn name(&self, index: usize, key: u32) -> String {
        self.devices.get(index).map(|device| device.answers.label(key).to_lowercase()).unwrap_or_default()
    }

    fn list(&self, indices: impl IntoIterator<Item = usize>) -> String {
        let entry = |index: usize| Some(format!("{index} = {}", excerpt(&self.devices.get(index)?.label())));
        indices.into_iter().filter_map(entry).collect::<Vec<_>>().join(", ")
    }
}
