//! A baseline as JSON Lines. The audit's own JSONL output is one too.

use super::known::Baseline;
use super::record::{Comment, Record};
use super::tested::Tested;
use crate::audit::key::FindingKey;
use crate::audit::object_kind::ObjectKind;
use crate::audit::selection::{AuditScope, Audited};
use crate::profile::{paste, read_text};
use crate::report::render::json_line;
use crate::rules::catalog::{DEFAULT_DEVICE, MISSING_ENTRY_POINT, REFUSED_BY_LOADER};
use anyhow::{Context, Result, bail};
use std::collections::BTreeMap;
use std::path::Path;

/// Readers skip the kinds that they do not know, so a new kind needs no new format.
const FORMAT: u32 = 1;

impl Baseline {
    pub fn read(path: &Path) -> Result<Self> {
        let text = read_text(path).map_err(anyhow::Error::from);
        text.and_then(|text| Self::parse(&text)).with_context(|| format!("bad baseline `{}`", path.display()))
    }

    fn parse(text: &str) -> Result<Self> {
        let mut baseline = Self::default();
        let mut comments = Vec::new();
        let mut records = Vec::new();
        for line in paste::blocks(text).concat() {
            if line.text.starts_with('#') {
                comments.push(line.text.to_owned());
                continue;
            }
            let parsed: Record = serde_json::from_str(line.text)
                .with_context(|| format!("line {} is not a record of `--write-baseline`", line.number))?;
            baseline.comments.extend(comments.drain(..).map(|text| Comment { text, about: parsed.clone() }));
            match parsed.clone() {
                Record::Baseline { format } if format > FORMAT => {
                    bail!("format {format} is from a newer clguard")
                }
                Record::Tested(tested) => baseline.add(tested),
                Record::Finding(key) => {
                    baseline.findings.insert(key);
                }
                _ => {}
            }
            records.push(parsed);
        }
        baseline.comments.extend(comments.into_iter().map(|text| Comment { text, about: Record::Other }));
        let mut deduced = deduce_tested(&records);
        deduced.retain(|deduced| baseline.tested.iter().all(|tested| tested.platform != deduced.platform));
        baseline.tested.extend(deduced);
        Ok(baseline)
    }

    /// A comment stays above its record. If that is gone, it moves to the end.
    pub fn render(mut self) -> String {
        self.tested.sort_by_key(|tested| (tested.platform.clone(), tested.scope.clone()));
        let mut records = vec![Record::Baseline { format: FORMAT }];
        records.extend(self.tested.into_iter().map(Record::Tested));
        records.extend(self.findings.into_iter().map(Record::Finding));
        let mut out = String::new();
        for record in records {
            let above = self.comments.extract_if(.., |comment| comment.about.is_like(&record));
            out.extend(above.map(|comment| comment.text + "\n"));
            out += &json_line(&record);
        }
        out.extend(self.comments.into_iter().map(|comment| comment.text + "\n"));
        out
    }
}

/// The platforms and devices that a file without `tested` records shows to have been there.
fn deduce_tested(records: &[Record]) -> Vec<Tested> {
    let mut counts: BTreeMap<&str, BTreeMap<String, usize>> = BTreeMap::new();
    let mut scope = AuditScope::default();
    for record in records {
        match record {
            Record::Totals { platform, label } if !label.is_empty() => {
                let kind = if label.contains(':') { ObjectKind::Device } else { ObjectKind::Platform };
                *counts.entry(platform).or_default().entry(kind.name().into()).or_default() += 1;
            }
            Record::Summary { subject } => scope.view = Audited::parse(subject).view(),
            _ => {}
        }
    }
    for record in records {
        let Record::Finding(key) = record else { continue };
        if key.is_about_starting() {
            continue;
        }
        let objects = counts.entry(&key.platform).or_default();
        objects.entry(ObjectKind::Platform.name().into()).or_insert(1);
        if needs_a_device(key) {
            objects.entry(ObjectKind::Device.name().into()).or_insert(1);
        }
    }
    let tested = |(platform, objects): (&str, _)| Tested {
        platform: platform.into(),
        scope: scope.clone(),
        objects,
        devices_left_out: 0,
        deduced: true,
    };
    counts.into_iter().map(tested).collect()
}

fn needs_a_device(key: &FindingKey) -> bool {
    match &*key.function {
        _ if [MISSING_ENTRY_POINT.id, REFUSED_BY_LOADER.id].contains(&&*key.rule) => false,
        "clGetPlatformInfo" => key.queries().any(|name| name.starts_with("CL_DEVICE_")),
        "clGetDeviceIDs" => key.rule == DEFAULT_DEVICE.id || key.case.contains("CL_DEVICE_TYPE_ALL"),
        "clCreateContextFromType" => key.case.contains("CL_DEVICE_TYPE_ALL"),
        _ => true,
    }
}
