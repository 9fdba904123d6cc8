//! The findings of one platform or device.

use super::call::{DriverCall, Fault, Place};
use super::coverage::Coverage;
use super::key::FindingKey;
use super::object_kind::{ObjectKind, build_options};
use super::plan::AuditTarget;
use crate::event::{Rule, Severity};
use crate::rules::catalog;
use crate::spec::table::*;
use crate::spec::text::hex;
use crate::spec::{Answers, Query, Snapshot};
use std::path::{Path, PathBuf};

pub struct ReportEntry {
    pub key: FindingKey,
    pub rule: &'static Rule,
    pub fault: Fault,
    /// The call that showed it. In a dump, where none was made, the query's name.
    pub call: String,
    /// It is in the baseline.
    pub known: bool,
    pub repro: Option<PathBuf>,
}

/// Where a section stands in `clguard list`. Reports are in this order.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Number {
    /// The P and the D of `P:D`.
    Listed { platform: usize, device: Option<usize> },
    /// A driver that died before it named a platform.
    #[default]
    Unlisted,
}

/// One platform or one device.
#[derive(Default)]
pub struct Section {
    pub place: Place,
    pub number: Number,
    pub platform: String,
    /// The device's name; empty for a platform.
    pub device: String,
    pub version: String,
    pub driver_version: String,
    /// `None` for a dump.
    pub library: Option<PathBuf>,
    /// `None` if the library was named directly.
    pub icd_file: Option<PathBuf>,
    pub calls: usize,
    pub build_options: &'static str,
    /// The platform's or the device's own.
    pub answers: Snapshot,
    pub coverage: Coverage,
    pub entries: Vec<ReportEntry>,
}

impl ReportEntry {
    /// The start of the driver's answer, in hex.
    pub fn bytes(&self) -> Option<String> {
        let bytes = self.fault.evidence.first()?.bytes.as_deref().filter(|bytes| !bytes.is_empty())?;
        Some(hex(&bytes[..bytes.len().min(crate::report::RAW_BYTES)]))
    }

    pub fn is_new_error(&self) -> bool {
        self.key.severity == Severity::Error && !self.known
    }
}

impl Section {
    fn new(
        number: usize,
        index: usize,
        platform: &Snapshot,
        device: Option<(usize, &Snapshot)>,
        library: Option<&Path>,
    ) -> Self {
        let (position, answers) = device.unzip();
        let of_device = |query: u32| answers.map(|answers| answers.label(query));
        Self {
            place: Place { platform: index, device: position },
            number: Number::Listed { platform: number, device: position },
            platform: platform.label(CL_PLATFORM_NAME),
            device: of_device(CL_DEVICE_NAME).unwrap_or_default(),
            version: of_device(CL_DEVICE_VERSION).unwrap_or_else(|| platform.label(CL_PLATFORM_VERSION)),
            driver_version: of_device(CL_DRIVER_VERSION).unwrap_or_default(),
            library: library.map(Into::into),
            build_options: build_options(answers),
            answers: answers.unwrap_or(platform).clone(),
            ..Self::default()
        }
    }

    /// For a driver that died before it named a platform.
    pub fn of_broken_driver(library: &Path, fault: Fault) -> Self {
        let platform = library.file_name().unwrap_or_default().display().to_string();
        let mut section =
            Self { number: Number::Unlisted, platform, library: Some(library.into()), ..Self::default() };
        section.add(fault);
        section
    }

    pub fn is_broken_driver(&self) -> bool {
        self.number == Number::Unlisted
    }

    pub fn is_device(&self) -> bool {
        matches!(self.number, Number::Listed { device: Some(_), .. })
    }

    /// A platform or a device.
    pub fn kind(&self) -> ObjectKind {
        if self.is_device() { ObjectKind::Device } else { ObjectKind::Platform }
    }

    /// Whether the rules about values had the query's answer, or it was tried in a way that can break `rule`.
    pub fn has_tried(&self, query: &str, rule: &str) -> bool {
        self.answers.keys().any(|&own| Query::name_of(own) == query) || self.coverage.asked(query, rule)
    }

    pub fn count(&mut self, call: &DriverCall) {
        if let DriverCall::Make(subject) = call {
            self.coverage.attempted.insert(*subject);
        }
        if !matches!(call, DriverCall::Loader(_)) {
            self.calls += 1;
        }
    }

    /// One fault shows in many variants and objects. The most severe stands for all, with bytes if any has them.
    pub fn add(&mut self, mut fault: Fault) {
        let Some(rule) = catalog::by_id(&fault.rule) else { return };
        let key = FindingKey::of(&self.platform, &fault);
        self.coverage.note_finding(&fault.step.call, &key);
        let is_dump = self.library.is_none();
        let call = if is_dump { key.query.clone() } else { fault.step.call.to_string() };
        if is_dump {
            // A dump has values, not the driver's bytes.
            fault.evidence.clear();
        }
        if let Some(index) = self.entries.iter().position(|entry| entry.key.is_like(&key)) {
            if rank(&self.entries[index].fault) <= rank(&fault) {
                return;
            }
            self.entries.remove(index);
        }
        let position = self
            .entries
            .partition_point(|entry| (entry.key.severity, entry.rule.id) <= (key.severity, rule.id));
        self.entries.insert(position, ReportEntry { key, rule, fault, call, known: false, repro: None });
    }

    /// Its `P` or `P:D`.
    pub fn label(&self) -> String {
        match self.number {
            Number::Unlisted => String::new(),
            Number::Listed { platform, device: None } => platform.to_string(),
            Number::Listed { platform, device: Some(device) } => format!("{platform}:{device}"),
        }
    }

    pub fn heading(&self) -> String {
        if self.is_broken_driver() {
            return "driver".into();
        }
        format!("{} {}", self.kind().name(), self.label())
    }

    /// Its names, versions and library.
    pub fn identity(&self) -> String {
        let name = if self.is_device() { &self.device } else { &self.platform };
        let mut parts = vec![name.clone(), self.version.clone()];
        if !self.driver_version.is_empty() {
            parts.push(format!("driver {}", self.driver_version));
        }
        if !self.is_device()
            && let Some(library) = &self.library
        {
            parts.push(library.display().to_string());
        }
        parts.retain(|part| !part.is_empty());
        parts.join("; ")
    }
}

/// The lowest is the most severe, and has bytes.
fn rank(fault: &Fault) -> (Severity, bool) {
    let lacks_bytes = fault.evidence.first().is_none_or(|seen| seen.bytes.is_none());
    (fault.severity, lacks_bytes)
}

/// One for the platform, then one for each device.
pub fn sections_of(target: &AuditTarget, number: usize, library: Option<&Path>) -> Vec<Section> {
    let section = |device| Section::new(number, target.index, &target.answers, device, library);
    let mut sections = vec![section(None)];
    sections.extend(target.included_devices().map(|device| section(Some(device))));
    sections
}
