//! Turns a dump into one profile for each device, with notices of what the dump lacks.

use super::model::Dump;
use crate::profile::source::MAX_DEVICES;
use crate::profile::{Profile, Source, excerpt, keys};
use crate::spec::features::Feature;
use crate::spec::table::*;
use crate::spec::version::V1_0;
use crate::spec::{Answers, Function, Query, Snapshot};

pub fn into_source(dump: Dump) -> Result<Source, String> {
    let cut_short = cut_short_notices(&dump);
    check_device_count(&dump, &cut_short)?;

    let Dump { platforms, mut notices, mut not_understood, .. } = dump;
    let mut devices = Vec::new();
    let mut positions = Vec::new();
    for (platform_index, platform) in platforms.into_iter().enumerate() {
        for (device_index, section) in platform.devices.into_iter().enumerate() {
            let mut answers = section.answers;
            answers.extend(platform.own.answers.clone());
            let device = Profile::of(answers);
            notices.extend(missing_answers_notice(devices.len(), &device));
            devices.push(device);
            positions.push((platform_index, device_index));
        }
    }
    notices.extend(cut_short);
    match not_understood.len() {
        0 => {}
        1 => notices.push("1 line was not understood".into()),
        count => notices.push(format!("{count} lines were not understood")),
    }
    notices.dedup();
    not_understood.sort_by_cached_key(|(line, _)| *line);
    Ok(Source { devices, notices, not_understood, positions })
}

fn check_device_count(dump: &Dump, cut_short: &[String]) -> Result<(), String> {
    match dump.devices().count() {
        0 if !cut_short.is_empty() => Err(format!("it holds no device: {}", cut_short.join("; "))),
        0 if dump.platforms.is_empty() => Err("it holds no device: clinfo found no platform".into()),
        0 => Err("it holds no device, only platforms".into()),
        1..=MAX_DEVICES => Ok(()),
        _ => Err(format!("it holds more than the limit of {MAX_DEVICES} devices")),
    }
}

/// The devices and platforms that the dump announces but does not reach.
fn cut_short_notices(dump: &Dump) -> Vec<String> {
    let mut notices = Vec::new();
    for platform in &dump.platforms {
        let found = platform.devices.len();
        if let Some(announced) = platform.announced_devices
            && announced > found
            && notices.len() < MAX_DEVICES
        {
            let name = excerpt(&platform.own.answers.label(CL_PLATFORM_NAME));
            notices.push(format!(
                "the dump is cut short: it holds {found} of the {announced} devices of `{name}`"
            ));
        }
    }
    let reached = dump.platforms.iter().filter(|platform| platform.is_reached()).count();
    if let Some(announced) = dump.announced_platforms
        && announced > reached
    {
        notices.push(format!(
            "the dump is cut short: it lists the devices of {reached} of its {announced} platforms"
        ));
    }
    notices
}

/// Names the answers that every layout prints and this device lacks.
fn missing_answers_notice(index: usize, device: &Profile) -> Option<String> {
    const MAX_NAMED: usize = 8;
    let is_missing =
        |row: &&Query| is_always_printed(row, &device.answers) && !device.answers.contains_key(&row.value);
    let mut missing: Vec<&Query> = keys::all().filter(is_missing).collect();
    if missing.is_empty() {
        return None;
    }
    // The extensions matter most, so they come first.
    missing.sort_by_cached_key(|row| usize::from(row.value != CL_DEVICE_EXTENSIONS));
    let names: Vec<_> = missing.iter().take(MAX_NAMED).map(|row| row.name).collect();
    let more = match missing.len() - names.len() {
        0 => String::new(),
        count => format!(" and {count} more"),
    };
    let label = excerpt(&device.label());
    let names = names.join(", ");
    Some(format!("the dump is cut short or incomplete: device {index}, {label}, is missing {names}{more}"))
}

/// Whether every layout prints `row` for a device with these answers.
fn is_always_printed(row: &Query, answers: &Snapshot) -> bool {
    let is_zero = |key| answers.int(key) == Some(0);
    let is_image_limit = |key| Feature::by_name("images").is_some_and(|images| images.zeroed.contains(&key));
    match row.value {
        CL_DEVICE_EXTENSIONS_WITH_VERSION => answers.contains_key(&CL_DEVICE_NUMERIC_VERSION),
        CL_DEVICE_GLOBAL_MEM_CACHE_SIZE | CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE => {
            !is_zero(CL_DEVICE_GLOBAL_MEM_CACHE_TYPE)
        }
        CL_DEVICE_LOCAL_MEM_SIZE => !is_zero(CL_DEVICE_LOCAL_MEM_TYPE),
        key if is_image_limit(key) && is_zero(CL_DEVICE_IMAGE_SUPPORT) => false,
        _ => row.since == Some(V1_0) && matches!(row.function, Function::Platform | Function::Device),
    }
}
