//! The findings of one platform or device.

use super::call::{DriverCall, Fault, InfoCall, Offer, Place, or_null};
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

/// One platform or one device.
#[derive(Default)]
pub struct Section {
    pub place: Place,
    /// The P and the D of `P:D`.
    pub order: (usize, Option<usize>),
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
    pub fn new(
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
            order: (number, position),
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
            Self { order: (usize::MAX, None), platform, library: Some(library.into()), ..Self::default() };
        section.add(fault);
        section
    }

    pub fn is_broken_driver(&self) -> bool {
        self.order.0 == usize::MAX
    }

    /// A platform or a device.
    pub fn subject(&self) -> ObjectKind {
        if self.order.1.is_some() { ObjectKind::Device } else { ObjectKind::Platform }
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
        let call = &fault.step.call;
        // Refusing an odd size probe is a habit of the function, whatever the query.
        let habit = match call {
            DriverCall::Query(InfoCall { offer, .. })
                if *rule == catalog::BUFFER_REFUSED && !offer.buffer && *offer != Offer::PROBE =>
            {
                Some(format!("{}, NULL, {}", offer.size, or_null(offer.size_ret, "&size")))
            }
            _ => None,
        };
        let case = match call {
            DriverCall::Query(_) => {
                fault.related.iter().map(|&query| Query::name_of(query)).collect::<Vec<_>>().join(", ")
            }
            DriverCall::Binaries { null_entries, .. } => {
                if *null_entries { "NULL entries" } else { "" }.into()
            }
            _ => call.arguments(),
        };
        let key = FindingKey {
            platform: self.platform.clone(),
            rule: fault.rule.clone(),
            severity: fault.severity,
            function: call.function().into(),
            query: call.query().filter(|_| habit.is_none()).map(Query::name_of).unwrap_or_default(),
            case: habit.unwrap_or(case),
        };
        self.coverage.note_finding(call, &key);
        let is_dump = self.library.is_none();
        let call = if is_dump { key.query.clone() } else { call.to_string() };
        if is_dump {
            // A dump has values, not the driver's bytes.
            fault.evidence.clear();
        }
        let is_same = |other: &FindingKey| other.is_like(&key);
        let rank =
            |fault: &Fault| (fault.severity, fault.evidence.first().is_none_or(|seen| seen.bytes.is_none()));
        if self.entries.iter().all(|entry| !is_same(&entry.key) || rank(&entry.fault) > rank(&fault)) {
            self.entries.retain(|entry| !is_same(&entry.key));
            let position = self
                .entries
                .partition_point(|entry| (entry.key.severity, entry.rule.id) <= (key.severity, rule.id));
            self.entries.insert(position, ReportEntry { key, rule, fault, call, known: false, repro: None });
        }
    }

    /// Its `P` or `P:D`.
    pub fn label(&self) -> String {
        match self.order {
            (usize::MAX, _) => String::new(),
            (platform, None) => platform.to_string(),
            (platform, Some(device)) => format!("{platform}:{device}"),
        }
    }

    pub fn heading(&self) -> String {
        match self.order {
            (usize::MAX, _) => "driver".into(),
            (_, None) => format!("platform {}", self.label()),
            _ => format!("device {}", self.label()),
        }
    }

    /// Its names, versions and library.
    pub fn identity(&self) -> String {
        let name = if self.order.1.is_some() { &self.device } else { &self.platform };
        let driver = (!self.driver_version.is_empty()).then(|| format!("driver {}", self.driver_version));
        let library =
            self.library.as_ref().filter(|_| self.order.1.is_none()).map(|path| path.display().to_string());
        let parts = [Some(name.clone()), Some(self.version.clone()), driver, library].into_iter().flatten();
        parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("; ")
    }
}

/// One for the platform, then one for each device.
pub fn sections_of(target: &AuditTarget, number: usize, library: Option<&Path>) -> Vec<Section> {
    let devices =
        target.devices.iter().enumerate().filter_map(|(index, answers)| Some((index, answers.as_ref()?)));
    let section = |device| Section::new(number, target.index, &target.answers, device, library);
    [None].into_iter().chain(devices.map(Some)).map(section).collect()
}
