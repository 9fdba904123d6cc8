//! `clinfo --json`. It repeats keys within an object, and may be cut short, so it is read into a
//! tree of our own that keeps every member parsed so far.

use super::model::{Dump, PlatformListing, Section};
use super::values;
use crate::profile::paste::{self, Line};
use crate::profile::{excerpt, keys};
use crate::spec::table::{CL_DEVICE_ILS_WITH_VERSION, CL_DEVICE_OPENCL_C_ALL_VERSIONS};
use crate::spec::types::{Element, NAME_BYTES};
use crate::spec::{Answer, Answers, NameVersion, Query, Snapshot, Value};
use serde::de::{DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

const TOP_KEYS: [&str; 3] = ["\"platforms\"", "\"devices\"", "\"icd_loader\""];

#[derive(Default)]
enum Json {
    #[default]
    Null,
    /// A number or a bool, as text.
    Scalar(String),
    String(String),
    Array(Vec<Json>),
    /// The last member of an object that is not closed may be cut.
    Object {
        members: Vec<(String, Json)>,
        closed: bool,
    },
}

/// `None` if the lines hold no JSON dump.
pub fn read(lines: &[Line]) -> Option<Result<Dump, String>> {
    let has_top_key = |line: &Line| TOP_KEYS.iter().any(|key| line.text.contains(key));
    let is_json = |line: &Line| {
        line.text.starts_with(|c: char| "{}[]\",:-".contains(c) || c.is_ascii_digit())
            || matches!(line.text.trim_end_matches(','), "true" | "false" | "null")
            || has_top_key(line)
    };
    lines.iter().find(|line| has_top_key(line))?;
    let (lines, noise): (Vec<Line>, Vec<Line>) = lines.iter().partition(|line| is_json(line));
    let text = paste::joined(&lines);
    let first_key = TOP_KEYS.iter().filter_map(|key| text.find(key)).min()?;
    let start = text.get(..first_key)?.rfind('{')?;

    let mut root = Json::Null;
    let outcome = (&mut root).deserialize(&mut serde_json::Deserializer::from_str(text.get(start..)?));
    let mut dump = Dump::default();
    let first_line = paste::line_at(&lines, start);
    match outcome {
        Ok(()) => _ = root.get("platforms")?,
        Err(error) if error.is_eof() => {
            dump.notices.push("the dump is cut short: its JSON does not end".into())
        }
        Err(error) => {
            let line =
                lines.iter().filter(|line| line.number >= first_line).nth(error.line().saturating_sub(1));
            return text.contains("\"CL_").then(|| Err(invalid(line, error.column())));
        }
    }
    noise.iter().for_each(|line| dump.skip(line));
    dump.add_platforms(&root, &lines);
    Some(Ok(dump))
}

fn invalid(line: Option<&Line>, column: usize) -> String {
    let (number, text) = line.map_or((1, ""), |line| (line.number, line.text));
    let near = text.floor_char_boundary(column.saturating_sub(60))..text.floor_char_boundary(column + 20);
    format!(
        "line {number}: not valid JSON near `{}`. Some versions of clinfo write bare hex numbers, \
         which JSON does not allow: use the output of `clinfo --raw`",
        excerpt(text.get(near).unwrap_or_default())
    )
}

impl Dump {
    fn add_platforms(&mut self, root: &Json, lines: &[Line]) {
        let platforms = root.get("platforms").map_or(&[][..], Json::items);
        let mut device_lists = root.get("devices").map_or(&[][..], Json::items).iter();
        let mut unread = Vec::new();
        self.announced_platforms = Some(platforms.len());
        for platform in platforms {
            let list = device_lists.next();
            let online = list.and_then(|list| list.get("online")).map_or(&[][..], Json::items);
            let mut devices: Vec<_> = online.iter().map(|device| answers(device, &mut unread)).collect();
            devices.retain(|device| !device.is_empty());
            devices.iter_mut().for_each(|device| self.drop_merged_lists(device));
            let announced_devices = list.map(|_| devices.len());
            self.platforms.push(PlatformListing {
                own: answers(platform, &mut unread).into(),
                announced_devices,
                devices: devices.into_iter().map(Section::from).collect(),
            });
        }
        // The parser gives no positions, so a member is reported at the first line that has its key.
        let mut first_lines = std::collections::HashMap::new();
        for line in lines.iter().rev().filter(|_| !unread.is_empty()) {
            first_lines.extend(line.text.split('"').map(|word| (word, line.number)));
        }
        let report = |key: &&str| (first_lines.get(key).copied().unwrap_or(1), excerpt(key));
        self.not_understood.extend(unread.iter().map(report));
    }

    /// A formatter such as `jq` keeps only the last of repeated keys. No device has just one OpenCL C.
    fn drop_merged_lists(&mut self, device: &mut Snapshot) {
        if device.named(CL_DEVICE_OPENCL_C_ALL_VERSIONS).is_some_and(|versions| versions.len() == 1) {
            device.remove(&CL_DEVICE_OPENCL_C_ALL_VERSIONS);
            device.remove(&CL_DEVICE_ILS_WITH_VERSION);
            self.notices.push(
                "a JSON formatter seems to have merged repeated keys, so CL_DEVICE_OPENCL_C_ALL_VERSIONS \
                 and CL_DEVICE_ILS_WITH_VERSION are left out"
                    .into(),
            );
        }
    }
}

fn answers<'a>(object: &'a Json, unread: &mut Vec<&'a str>) -> Snapshot {
    let mut answers = Snapshot::new();
    for (key, json) in object.whole_members() {
        match Query::by_name(key).and_then(|row| answer(row, json)) {
            Some(answer) => answers.extend(answer),
            None => unread.push(key),
        }
    }
    answers
}

/// `Some(None)` for a member that is understood but has no place in a profile.
fn answer(row: &Query, json: &Json) -> Option<Option<(u32, Answer)>> {
    if let Json::String(string) = json
        && let Some(failure) = values::failure(string)
    {
        return Some(failure.map(|(key, status)| (key, Err(status))));
    }
    if !keys::is_kept(row) || values::is_lossy(row.value) {
        return Some(None);
    }
    let value = match (row.ty.element, json) {
        (Element::Char, Json::String(string)) if !string.contains('\0') => Value::text(string),
        (Element::NameVersion, Json::Object { members, .. })
            if members.iter().all(|(name, _)| name.len() <= NAME_BYTES) =>
        {
            let entry = |(name, version): &(String, Json)| {
                Some(NameVersion { name: name.clone(), version: version.get("raw")?.word()?.parse().ok()? })
            };
            Value::Named(members.iter().map(entry).collect::<Option<_>>()?)
        }
        (Element::Char | Element::NameVersion, _) => return None,
        (_, Json::Array(items)) => {
            values::parse(row, &items.iter().map(Json::word).collect::<Option<Vec<_>>>()?.join("|"))?
        }
        _ => values::parse(row, json.get("raw").unwrap_or(json).word()?)?,
    };
    Some(Some((row.value, Ok(value))))
}

impl Json {
    /// `clinfo` spells one key `" raw "`.
    fn get(&self, key: &str) -> Option<&Self> {
        let Self::Object { members, .. } = self else { return None };
        members.iter().find(|(name, _)| name.trim() == key).map(|(_, value)| value)
    }

    fn whole_members(&self) -> &[(String, Self)] {
        match self {
            Self::Object { members, closed: true } => members,
            Self::Object { members, closed: false } => members.split_last().map_or(&[], |(_, whole)| whole),
            _ => &[],
        }
    }

    fn items(&self) -> &[Self] {
        if let Self::Array(items) = self { items } else { &[] }
    }

    fn word(&self) -> Option<&str> {
        if let Self::Scalar(word) | Self::String(word) = self { Some(word) } else { None }
    }

    fn set<E>(&mut self, value: Self) -> Result<(), E> {
        *self = value;
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for &mut Json {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &mut Json {
    type Value = ();

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("any JSON value")
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_bool<E>(self, value: bool) -> Result<(), E> {
        self.set(Json::Scalar(value.to_string()))
    }

    fn visit_u64<E>(self, value: u64) -> Result<(), E> {
        self.set(Json::Scalar(value.to_string()))
    }

    fn visit_i64<E>(self, value: i64) -> Result<(), E> {
        self.set(Json::Scalar(value.to_string()))
    }

    /// No answer is a fraction, and a large number written as one is rounded.
    fn visit_f64<E>(self, _: f64) -> Result<(), E> {
        Ok(())
    }

    fn visit_str<E>(self, value: &str) -> Result<(), E> {
        self.set(Json::String(value.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut sequence: A) -> Result<(), A::Error> {
        let mut items = Vec::new();
        let outcome = loop {
            let mut item = Json::Null;
            let step = sequence.next_element_seed(&mut item);
            if matches!((&step, &item), (Ok(Some(())), _) | (Err(_), Json::Object { .. })) {
                items.push(item);
            }
            if !matches!(step, Ok(Some(()))) {
                break step.map(drop);
            }
        };
        *self = Json::Array(items);
        outcome
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let mut members = Vec::new();
        let mut read_members = || {
            while let Some(key) = map.next_key()? {
                let mut value = Json::Null;
                let step = map.next_value_seed(&mut value);
                members.push((key, value));
                step?;
            }
            Ok(())
        };
        let outcome = read_members();
        *self = Json::Object { members, closed: outcome.is_ok() };
        outcome
    }
}
