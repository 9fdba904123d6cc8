//! `clinfo --json`. It repeats keys within an object, and may be cut short.

use super::json_tree::Json;
use super::model::{Dump, PlatformListing, Section};
use super::values::{self, Failure};
use crate::profile::paste::{self, Line};
use crate::profile::{excerpt, keys};
use crate::spec::table::{CL_DEVICE_ILS_WITH_VERSION, CL_DEVICE_OPENCL_C_ALL_VERSIONS};
use crate::spec::types::{Element, NAME_BYTES};
use crate::spec::{Answers, NameVersion, Query, Snapshot, Value};
use std::collections::HashMap;

const TOP_KEYS: [&str; 3] = ["\"platforms\"", "\"devices\"", "\"icd_loader\""];

/// `None` if the lines hold no JSON dump.
pub fn read(lines: &[Line]) -> Option<Result<Dump, String>> {
    if !lines.iter().any(has_top_key) {
        return None;
    }
    let (lines, noise): (Vec<Line>, Vec<Line>) = lines.iter().partition(|line| resembles_json(line));
    let text = paste::joined(&lines);
    let first_key = TOP_KEYS.iter().filter_map(|key| text.find(key)).min()?;
    let start = text.get(..first_key)?.rfind('{')?;

    let (root, error) = Json::parse(text.get(start..)?);
    let mut dump = Dump::default();
    match error {
        None if root.get("platforms").is_none() => return None,
        None => {}
        Some(error) if error.is_eof() => {
            dump.notices.push("the dump is cut short: its JSON does not end".into())
        }
        Some(_) if !text.contains("\"CL_") => return None,
        Some(error) => return Some(Err(describe_error(&error, &lines, start))),
    }
    for line in &noise {
        dump.skip(line);
    }
    let unread = add_platforms(&mut dump, &root);
    report_unread(&mut dump, &unread, &lines);
    Some(Ok(dump))
}

fn has_top_key(line: &Line) -> bool {
    TOP_KEYS.iter().any(|key| line.text.contains(key))
}

fn resembles_json(line: &Line) -> bool {
    line.text.starts_with(|c: char| "{}[]\",:-".contains(c) || c.is_ascii_digit())
        || matches!(line.text.trim_end_matches(','), "true" | "false" | "null")
        || has_top_key(line)
}

/// `start` is the offset in the joined lines at which parsing began.
fn describe_error(error: &serde_json::Error, lines: &[Line], start: usize) -> String {
    let first_line = paste::line_at(lines, start);
    let line = lines.iter().filter(|line| line.number >= first_line).nth(error.line().saturating_sub(1));
    let column = error.column();
    let (number, text) = line.map_or((1, ""), |line| (line.number, line.text));
    let near = text.floor_char_boundary(column.saturating_sub(60))..text.floor_char_boundary(column + 20);
    format!(
        "line {number}: not valid JSON near `{}`. Some versions of clinfo write bare hex numbers, \
         which JSON does not allow: use the output of `clinfo --raw`",
        excerpt(text.get(near).unwrap_or_default())
    )
}

/// Returns the keys of the members that were not understood.
fn add_platforms<'a>(dump: &mut Dump, root: &'a Json) -> Vec<&'a str> {
    let platforms = root.array("platforms");
    dump.announced_platforms = Some(platforms.len());
    let mut unread = Vec::new();
    for (index, platform) in platforms.iter().enumerate() {
        let mut listing = PlatformListing::default();
        if let Some(list) = root.array("devices").get(index) {
            for device in list.array("online") {
                let mut answers = read_answers(device, &mut unread);
                if !answers.is_empty() {
                    drop_merged_lists(&mut answers, &mut dump.notices);
                    listing.devices.push(Section::from(answers));
                }
            }
            listing.announced_devices = Some(listing.devices.len());
        }
        listing.own = Section::from(read_answers(platform, &mut unread));
        dump.platforms.push(listing);
    }
    unread
}

/// The parser gives no positions, so a member is reported at the first line that has its key.
fn report_unread(dump: &mut Dump, keys: &[&str], lines: &[Line]) {
    if keys.is_empty() {
        return;
    }
    let mut first_lines = HashMap::new();
    for line in lines {
        for word in line.text.split('"') {
            first_lines.entry(word).or_insert(line.number);
        }
    }
    for key in keys {
        let line = first_lines.get(key).copied().unwrap_or(1);
        dump.not_understood.push((line, excerpt(key)));
    }
}

/// A formatter such as `jq` keeps only the last of repeated keys. No device has just one OpenCL C.
fn drop_merged_lists(device: &mut Snapshot, notices: &mut Vec<String>) {
    if device.named(CL_DEVICE_OPENCL_C_ALL_VERSIONS).is_some_and(|versions| versions.len() == 1) {
        device.remove(&CL_DEVICE_OPENCL_C_ALL_VERSIONS);
        device.remove(&CL_DEVICE_ILS_WITH_VERSION);
        notices.push(
            "a JSON formatter seems to have merged repeated keys, so CL_DEVICE_OPENCL_C_ALL_VERSIONS \
             and CL_DEVICE_ILS_WITH_VERSION are left out"
                .into(),
        );
    }
}

fn read_answers<'a>(object: &'a Json, unread: &mut Vec<&'a str>) -> Snapshot {
    let mut answers = Snapshot::new();
    for (key, json) in object.whole_members() {
        let Some(row) = Query::by_name(key) else {
            unread.push(key);
            continue;
        };
        if let Json::String(string) = json
            && let Some(failure) = values::failure(string)
        {
            if let Failure::Refused(query, status) = failure {
                answers.insert(query, Err(status));
            }
            continue;
        }
        if !keys::is_kept(row) || values::is_lossy(row.value) {
            continue;
        }
        if let Some(value) = read_value(row, json) {
            answers.insert(row.value, Ok(value));
        } else {
            unread.push(key);
        }
    }
    answers
}

fn read_value(row: &Query, json: &Json) -> Option<Value> {
    match (row.ty.element, json) {
        (Element::Char, Json::String(string)) if !string.contains('\0') => Some(Value::text(string)),
        (Element::NameVersion, Json::Object { members, .. }) => versioned_names(members),
        (Element::Char | Element::NameVersion, _) => None,
        (_, Json::Array(items)) => {
            let words: Vec<&str> = items.iter().map(Json::word).collect::<Option<_>>()?;
            values::parse(row, &words.join("|"))
        }
        _ => values::parse(row, json.get("raw").unwrap_or(json).word()?),
    }
}

fn versioned_names(members: &[(String, Json)]) -> Option<Value> {
    let mut entries = Vec::new();
    for (name, version) in members {
        if name.len() > NAME_BYTES {
            return None;
        }
        let version = version.get("raw")?.word()?.parse().ok()?;
        entries.push(NameVersion { name: name.clone(), version });
    }
    Some(Value::Named(entries))
}
