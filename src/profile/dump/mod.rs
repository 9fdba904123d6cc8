//! The output of `clinfo`, in any layout. Each reader fills a [`Dump`]; what a dump lacks is
//! worked out here, once.

mod clipping;
mod columns;
mod extension_names;
mod json;
mod label_table;
mod labels;
mod markup;
mod open_value;
mod other_tools;
mod quotations;
mod values;
mod vocabulary;

pub use other_tools::not_clinfo;

use super::paste::{self, Line};
use super::{Profile, Source, excerpt, keys};
use crate::spec::features::Feature;
use crate::spec::table::*;
use crate::spec::version::V1_0;
use crate::spec::{Answers, Function, Query, Snapshot};
use std::collections::BTreeMap;

/// Each device gets a copy of its platform's answers, so their number needs a limit.
pub const MOST_DEVICES: usize = 128;

/// What a dump says of one platform or device.
#[derive(Default)]
struct Section {
    answers: Snapshot,
    /// For each answer, the number of the line on which it ends. JSON has none.
    lines: BTreeMap<u32, usize>,
}

impl From<Snapshot> for Section {
    fn from(answers: Snapshot) -> Self {
        Self { answers, lines: BTreeMap::new() }
    }
}

#[derive(Default)]
struct Platform {
    own: Section,
    announced_devices: Option<usize>,
    devices: Vec<Section>,
}

impl Platform {
    /// Whether the dump gets as far as this platform's devices.
    fn is_reached(&self) -> bool {
        self.announced_devices.is_some() || !self.devices.is_empty()
    }
}

#[derive(Default)]
struct Dump {
    announced_platforms: Option<usize>,
    platforms: Vec<Platform>,
    notices: Vec<String>,
    not_understood: Vec<(usize, String)>,
    /// The numbers of the lines that are certainly `clinfo`'s.
    understood: Vec<usize>,
}

/// `None` if the text holds no dump.
pub fn read(text: &str) -> Option<Result<Source, String>> {
    let text = markup::plain(text);
    let mut blocks = paste::blocks(&text);
    if let Some(dump) = blocks.iter().find_map(|lines| json::read(lines)) {
        return Some(dump.and_then(Dump::into_source));
    }
    let repeats = quotations::leave_out_replies(&mut blocks);
    let mut dump = columns::read(&blocks)?;
    dump.notices.extend(repeats);
    quotations::leave_out(&mut dump);
    clipping::leave_out(&mut dump, &text);
    Some(dump.into_source())
}

impl Dump {
    fn skip(&mut self, line: &Line) {
        self.not_understood.push((line.number, excerpt(line.text)));
    }

    fn into_source(mut self) -> Result<Source, String> {
        let shortfalls = self.shortfalls();
        match self.platforms.iter().map(|platform| platform.devices.len()).sum() {
            0 if !shortfalls.is_empty() => {
                return Err(format!("it holds no device: {}", shortfalls.join("; ")));
            }
            0 if self.platforms.is_empty() => {
                return Err("it holds no device: clinfo found no platform".into());
            }
            0 => return Err("it holds no device, only platforms".into()),
            1..=MOST_DEVICES => {}
            _ => return Err(format!("it holds more than the limit of {MOST_DEVICES} devices")),
        }
        let (mut devices, mut positions) = (Vec::new(), Vec::new());
        for (platform_index, platform) in self.platforms.into_iter().enumerate() {
            for (device_index, Section { mut answers, .. }) in platform.devices.into_iter().enumerate() {
                answers.extend(platform.own.answers.clone());
                let device = Profile::of(answers);
                self.notices.extend(incompleteness(devices.len(), &device));
                devices.push(device);
                positions.push((platform_index, device_index));
            }
        }
        self.notices.extend(shortfalls);
        match self.not_understood.len() {
            0 => {}
            1 => self.notices.push("1 line was not understood".into()),
            count => self.notices.push(format!("{count} lines were not understood")),
        }
        self.notices.dedup();
        self.not_understood.sort_by_cached_key(|(line, _)| *line);
        Ok(Source { devices, notices: self.notices, not_understood: self.not_understood, positions })
    }

    /// The devices and platforms that the dump announces but does not reach.
    fn shortfalls(&self) -> Vec<String> {
        let reached = self.platforms.iter().filter(|platform| platform.is_reached()).count();
        let platforms = self.announced_platforms.filter(|&announced| announced > reached).map(|announced| {
            format!("the dump is cut short: it lists the devices of {reached} of its {announced} platforms")
        });
        let devices = self.platforms.iter().filter_map(|platform| {
            let (found, name) =
                (platform.devices.len(), excerpt(&platform.own.answers.label(CL_PLATFORM_NAME)));
            let announced = platform.announced_devices.filter(|&announced| announced > found)?;
            Some(format!("the dump is cut short: it holds {found} of the {announced} devices of `{name}`"))
        });
        devices.take(MOST_DEVICES).chain(platforms).collect()
    }
}

/// Names the answers that every layout prints and this device lacks.
fn incompleteness(index: usize, device: &Profile) -> Option<String> {
    const MOST_NAMED: usize = 8;
    let answers = &device.answers;
    let is_zero = |key| answers.int(key) == Some(0);
    let image_limits = Feature::by_name("images").map_or(&[][..], |images| images.zeroed);
    let is_printed = |row: &&Query| match row.value {
        CL_DEVICE_EXTENSIONS_WITH_VERSION => answers.contains_key(&CL_DEVICE_NUMERIC_VERSION),
        CL_DEVICE_GLOBAL_MEM_CACHE_SIZE | CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE => {
            !is_zero(CL_DEVICE_GLOBAL_MEM_CACHE_TYPE)
        }
        CL_DEVICE_LOCAL_MEM_SIZE => !is_zero(CL_DEVICE_LOCAL_MEM_TYPE),
        key if image_limits.contains(&key) && is_zero(CL_DEVICE_IMAGE_SUPPORT) => false,
        _ => row.since == Some(V1_0) && matches!(row.function, Function::Platform | Function::Device),
    };
    let mut missing: Vec<_> =
        keys::all().filter(is_printed).filter(|row| !answers.contains_key(&row.value)).collect();
    missing.sort_by_cached_key(|row| usize::from(row.value != CL_DEVICE_EXTENSIONS));
    let names: Vec<_> = missing.iter().take(MOST_NAMED).map(|row| row.name).collect();
    let more = match missing.len() - names.len() {
        0 => String::new(),
        count => format!(" and {count} more"),
    };
    (!names.is_empty()).then(|| {
        let label = excerpt(&device.label());
        format!(
            "the dump is cut short or incomplete: device {index}, {label}, is missing {}{more}",
            names.join(", ")
        )
    })
}
