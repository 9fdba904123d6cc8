//! A dump that is copied from a pager or a narrow window has each long line cut at one width.
//! Some line of a whole dump is the widest too, so it takes more than that to show clipping.

use super::model::{Dump, Section};
use super::{extension_names, values};
use crate::profile::paste;
use crate::spec::table::*;
use crate::spec::{Answers, Query, extensions};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

/// A dump that is narrower or wider than any window was not clipped by one.
const WINDOW_WIDTHS: RangeInclusive<usize> = 60..=400;
const USUAL_WIDTHS: [usize; 6] = [80, 100, 120, 132, 160, 200];
/// What pagers and editors put at the end of a line that goes on.
const MARKERS: [char; 4] = ['>', '$', '…', '→'];
const EXTENSION_LISTS: [(u32, u32); 2] = [
    (CL_PLATFORM_EXTENSIONS, CL_PLATFORM_EXTENSIONS_WITH_VERSION),
    (CL_DEVICE_EXTENSIONS, CL_DEVICE_EXTENSIONS_WITH_VERSION),
];

/// The lines that reach a dump's right edge and do not visibly end there.
struct Edge<'a> {
    width: usize,
    /// By their numbers.
    lines: BTreeMap<usize, &'a str>,
}

/// If `text`, from which `dump` was read, is clipped, removes each answer that may be cut.
pub fn leave_out(dump: &mut Dump, text: &str) {
    let lines: Vec<&str> = paste::raw_lines(text).map(str::trim_end).collect();
    // A terminal counts columns, and `cut` counts characters. They differ where there are tabs.
    let mut edges = [columns, characters].into_iter().map(|measure| Edge::find(dump, &lines, measure));
    let edge = edges.find(|edge| edge.shows_clipping(dump));
    let mut lost = BTreeSet::new();
    for section in sections_mut(dump) {
        // A paste that lost its indentation has no straight edge, but a list may still show its cut.
        let mut cut_lists = Vec::new();
        for (list, _) in EXTENSION_LISTS {
            if is_wide(section, list, &lines) && ends_within_a_name(section, list) {
                cut_lists.push(list);
            }
        }
        for (key, line) in &section.lines {
            if cut_lists.contains(key) || edge.as_ref().is_some_and(|edge| edge.lines.contains_key(line)) {
                section.answers.remove(key);
                lost.insert(Query::name_of(*key));
            }
        }
    }
    if lost.is_empty() {
        return;
    }
    let width = edge.map_or_else(String::new, |edge| format!(" at {} columns", edge.width));
    dump.notices.push(format!(
        "the dump's lines are clipped{width}, so what may be cut short is left out: {}. \
         Ask for the file that `clinfo --raw > clinfo.txt` writes",
        Vec::from_iter(lost).join(", ")
    ));
}

fn characters(line: &str) -> usize {
    line.chars().count()
}

fn columns(line: &str) -> usize {
    line.chars().fold(0, |column, c| if c == '\t' { column / 8 * 8 + 8 } else { column + 1 })
}

fn sections(dump: &Dump) -> impl Iterator<Item = &Section> {
    dump.platforms.iter().flat_map(|platform| platform.devices.iter().chain([&platform.own]))
}

fn sections_mut(dump: &mut Dump) -> impl Iterator<Item = &mut Section> {
    dump.platforms.iter_mut().flat_map(|platform| platform.devices.iter_mut().chain([&mut platform.own]))
}

impl<'a> Edge<'a> {
    fn find(dump: &Dump, lines: &[&'a str], measure: fn(&str) -> usize) -> Self {
        let mut at_edge = BTreeMap::new();
        for &number in &dump.understood {
            if let Some(&line) = lines.get(number - 1) {
                at_edge.insert(number, line);
            }
        }
        let width = at_edge.values().map(|line| measure(line)).max().unwrap_or(0);
        // A line that is cut after a space loses that too.
        at_edge.retain(|_, line| measure(line) + 1 >= width && !values::is_visibly_whole(line));
        Self { width, lines: at_edge }
    }

    fn shows_clipping(&self, dump: &Dump) -> bool {
        WINDOW_WIDTHS.contains(&self.width)
            && (self.is_reached_by_unrelated_answers(dump)
                || sections(dump).any(|section| self.cuts_extensions(section)))
    }

    fn reaches(&self, section: &Section, key: u32) -> bool {
        section.lines.get(&key).is_some_and(|line| self.lines.contains_key(line))
    }

    fn has_usual_width(&self) -> bool {
        USUAL_WIDTHS.contains(&self.width) || USUAL_WIDTHS.contains(&(self.width + 1))
    }

    /// Similar devices have lines of one length by nature. Different queries seldom do.
    fn is_reached_by_unrelated_answers(&self, dump: &Dump) -> bool {
        let mut keys = BTreeSet::new();
        let mut endings = BTreeSet::new();
        for section in sections(dump) {
            for (key, number) in &section.lines {
                let Some(line) = self.lines.get(number) else { continue };
                keys.insert(key);
                endings.insert(line.split_whitespace().next_back());
            }
        }
        // Two can be chance, so one of them must be an extension list that gives a second sign.
        let has_doubtful_list = sections(dump).any(|section| {
            self.reaches(section, CL_DEVICE_EXTENSIONS)
                && (self.has_usual_width()
                    || !extension_names::is_common(&last_name(section, CL_DEVICE_EXTENSIONS)))
        });
        let needed = if has_doubtful_list { 2 } else { 3 };
        keys.len().min(endings.len()) >= needed
    }

    fn cuts_extensions(&self, section: &Section) -> bool {
        let is_cut = |&(list, versioned): &(u32, u32)| {
            self.reaches(section, list)
                && (ends_within_a_name(section, list)
                    || stops_before_versioned_list(section, list, versioned))
        };
        if EXTENSION_LISTS.iter().any(is_cut) {
            return true;
        }
        // Some drivers do lack required extensions, so that needs a second sign: a window's width,
        // or a list that stops among the 32-bit atomics, which come as a set.
        let has_second_sign =
            self.has_usual_width() || last_name(section, CL_DEVICE_EXTENSIONS).contains("_int32_");
        self.reaches(section, CL_DEVICE_EXTENSIONS) && lacks_required_extensions(section) && has_second_sign
    }
}

fn is_wide(section: &Section, key: u32, lines: &[&str]) -> bool {
    let line = section.lines.get(&key).and_then(|number| lines.get(number - 1));
    line.is_some_and(|line| columns(line) >= *WINDOW_WIDTHS.start())
}

/// Empty if there is none.
fn last_name(section: &Section, list: u32) -> String {
    section.answers.words(list).and_then(|mut names| names.pop()).unwrap_or_default()
}

fn ends_within_a_name(section: &Section, list: u32) -> bool {
    let last = last_name(section, list);
    !last.is_empty() && (last.ends_with(MARKERS) || extension_names::is_only_a_start(&last))
}

/// Whether the list with versions, which has a line for each name, goes on where this one stops.
fn stops_before_versioned_list(section: &Section, list: u32, versioned: u32) -> bool {
    let (Some(names), Some(entries)) = (section.answers.words(list), section.answers.named(versioned)) else {
        return false;
    };
    let Some((last, whole)) = names.split_last() else { return false };
    let Some(next) = entries.get(whole.len()) else { return false };
    let has_same_start = whole.iter().zip(&entries).all(|(name, entry)| *name == entry.name);
    // One name that only the list with versions has is more likely the driver's fault.
    has_same_start && next.name.starts_with(last) && (next.name != *last || entries.len() > names.len() + 1)
}

fn lacks_required_extensions(device: &Section) -> bool {
    let names = device.answers.words(CL_DEVICE_EXTENSIONS).unwrap_or_default();
    let Some(version) = device.answers.version(CL_DEVICE_VERSION) else { return false };
    extensions::required(version).any(|required| !names.iter().any(|name| name == required))
}
