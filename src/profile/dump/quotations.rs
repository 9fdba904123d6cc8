//! A report often quotes lines of its dump again, and a quoted `Device Name` reads as one more device.

use super::columns;
use super::model::{Dump, PlatformListing, Section};
use crate::profile::paste::Line;
use crate::profile::source::MAX_DEVICES;

/// A device has some 70 answers or more. One with fewer than this is a quotation or was cut short.
const FRAGMENT: usize = 10;

/// Each level of `>` is read again, so their number needs a limit.
const DEEPEST_REPLY: usize = 8;

/// A reply quotes a whole dump with `>`. Only that mark tells its devices from a machine's identical
/// ones. Removes such lines, and returns a notice for each level of them.
pub fn leave_out_replies(blocks: &mut [Vec<Line>]) -> Vec<String> {
    let mut notices = Vec::new();
    for depth in (1..=DEEPEST_REPLY).rev() {
        let level = |line: &Line| line.depth.min(DEEPEST_REPLY);
        let Some(quoted) = read_lines_where(blocks, |line| level(line) == depth) else { continue };
        let Some(own) = read_lines_where(blocks, |line| level(line) < depth) else { continue };
        if !repeats(&quoted, &own) {
            continue;
        }
        let first = quoted.understood.first().copied().unwrap_or(1);
        notices.push(format!("the dump from line {first} seems to be a quotation, so it is not read again"));
        for lines in blocks.iter_mut() {
            lines.retain(|line| level(line) != depth);
        }
    }
    notices
}

fn read_lines_where(blocks: &[Vec<Line>], is_wanted: impl Fn(&Line) -> bool) -> Option<Dump> {
    let wanted: Vec<Vec<Line>> =
        blocks.iter().map(|lines| lines.iter().copied().filter(&is_wanted).collect()).collect();
    columns::read(&wanted)
}

/// Whether each quoted device has an original of its own.
fn repeats(quoted: &Dump, own: &Dump) -> bool {
    let mut originals: Vec<&Section> = own.devices().take(MAX_DEVICES).collect();
    for device in quoted.devices() {
        let Some(index) = originals.iter().position(|original| agrees_with(device, original)) else {
            return false;
        };
        originals.remove(index);
    }
    quoted.devices().next().is_some()
}

/// Removes the devices that are quotations, and the platforms that held nothing else.
pub fn leave_out(dump: &mut Dump) {
    // Every pair is compared, so the work needs a limit. A dump beyond it is refused later.
    if dump.devices().count() > 2 * MAX_DEVICES {
        return;
    }
    let mut quoted = Vec::new();
    for (platform_index, platform) in dump.platforms.iter().enumerate() {
        for device_index in 0..platform.devices.len() {
            if is_quotation(dump, platform, device_index) {
                quoted.push((platform_index, device_index));
            }
        }
    }
    let mut notices = Vec::new();
    // From the end, so that the remaining indices stay valid.
    for (platform_index, device_index) in quoted.into_iter().rev() {
        let device = dump.platforms[platform_index].devices.remove(device_index);
        let line = device.lines.values().min().copied().unwrap_or(1);
        notices.push(format!("line {line} seems to be a quotation, so it is not read as another device"));
        if is_quoted_heading(dump, &dump.platforms[platform_index]) {
            dump.platforms.remove(platform_index);
        }
    }
    dump.notices.extend(notices.into_iter().rev());
}

fn is_quotation(dump: &Dump, platform: &PlatformListing, index: usize) -> bool {
    let device = &platform.devices[index];
    let is_fragment = device.answers.len() < FRAGMENT;
    let repeats_another = dump.devices().any(|other| is_part_of(device, other));
    match platform.announced_devices {
        // Identical devices are common, so one that the dump announces goes only if both signs show.
        Some(count) if index < count => is_fragment && repeats_another,
        Some(_) => is_fragment || repeats_another,
        None => {
            let has_whole_device = dump.devices().any(|other| other.answers.len() >= FRAGMENT);
            repeats_another || (is_fragment && has_whole_device)
        }
    }
}

/// Whether `whole` says all that `part` does, and more.
fn is_part_of(part: &Section, whole: &Section) -> bool {
    part.answers.len() < whole.answers.len() && agrees_with(part, whole)
}

fn agrees_with(part: &Section, whole: &Section) -> bool {
    part.answers.iter().all(|(key, answer)| whole.answers.get(key) == Some(answer))
}

fn is_quoted_heading(dump: &Dump, platform: &PlatformListing) -> bool {
    platform.devices.is_empty()
        && platform.own.answers.len() <= 1
        && dump.platforms.iter().any(|other| is_part_of(&platform.own, &other.own))
}
