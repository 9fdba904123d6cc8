//! What the readers of all layouts produce.

use crate::profile::excerpt;
use crate::profile::paste::Line;
use crate::spec::Snapshot;
use std::collections::BTreeMap;

/// What a dump says of one platform or device.
#[derive(Default)]
pub struct Section {
    pub answers: Snapshot,
    /// For each answer, the number of the line on which it ends. JSON has none.
    pub lines: BTreeMap<u32, usize>,
}

impl From<Snapshot> for Section {
    fn from(answers: Snapshot) -> Self {
        Self { answers, lines: BTreeMap::new() }
    }
}

/// A platform's own section, and those of its devices.
#[derive(Default)]
pub struct PlatformListing {
    pub own: Section,
    pub announced_devices: Option<usize>,
    pub devices: Vec<Section>,
}

impl PlatformListing {
    /// Whether the dump gets as far as this platform's devices.
    pub fn is_reached(&self) -> bool {
        self.announced_devices.is_some() || !self.devices.is_empty()
    }
}

#[derive(Default)]
pub struct Dump {
    pub announced_platforms: Option<usize>,
    pub platforms: Vec<PlatformListing>,
    pub notices: Vec<String>,
    pub not_understood: Vec<(usize, String)>,
    /// The numbers of the lines that are certainly `clinfo`'s.
    pub understood: Vec<usize>,
}

impl Dump {
    /// Records a line that was not understood.
    pub fn skip(&mut self, line: &Line) {
        self.not_understood.push((line.number, excerpt(line.text)));
    }

    pub fn devices(&self) -> impl Iterator<Item = &Section> {
        self.platforms.iter().flat_map(|platform| &platform.devices)
    }
}
