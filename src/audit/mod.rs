//! `clguard audit`: every query of every object, tried in every way, in a child process.
//!
//! A survey first fetches each platform's and device's answers. The rules about values read
//! those, and the plan of the sweep follows from them.

pub mod baseline;
pub mod call;
mod cases;
mod coverage;
mod expected;
pub mod filter;
mod loading;
pub mod object_kind;
mod objects;
mod plan;
mod queries;
pub mod report;
pub mod repro;
pub mod supervisor;
pub mod survey;
pub mod worker;

use crate::event::Finding;
use crate::profile::Profile;
use crate::rules::device::{self, Breach};
use crate::spec::{Answers, Function, Level, Query, Snapshot, Status};
use crate::view::{PlatformView, Policy};
use call::{DriverCall, Fault, InfoCall, Observed, Offer, Place, Step};
use indicatif::ProgressBar;
use object_kind::ObjectKind;
use plan::AuditTarget;
use report::Section;
use std::path::Path;
use supervisor::Isolation;
use survey::{Driver, Machine, SurveyedPlatform};
use worker::{Task, ViewSettings, WorkerEvent};

pub struct Sweep<'a> {
    pub isolation: Isolation,
    /// Chooses the devices, and gives the view where it clamps.
    pub policy: &'a Policy,
    /// The variables that give a library the same clamp, except for its profile.
    pub clamp_variables: Vec<(String, String)>,
    pub only: Vec<u32>,
    pub progress: ProgressBar,
}

impl Sweep<'_> {
    /// `views` are those of [`Machine::arrange`]. Also returns why a driver's sweep stopped early.
    pub fn run(&self, machine: &Machine, views: &[PlatformView]) -> (Vec<Section>, Vec<String>) {
        let mut views = views.iter();
        let work = machine.drivers.iter().map(|driver| {
            let shown = driver.platforms.iter().zip(&mut views).filter(|(_, view)| view.hidden.is_none());
            (driver, shown.collect::<Vec<_>>())
        });
        let results =
            self.isolation.each(work.collect(), |(driver, platforms)| self.audit_driver(driver, &platforms));
        self.progress.finish_and_clear();
        let (sections, failures): (Vec<_>, Vec<_>) = results.into_iter().unzip();
        let mut sections: Vec<Section> = sections.into_iter().flatten().collect();
        sections.sort_by_key(|section| section.order);
        (sections, failures.into_iter().flatten().collect())
    }

    fn audit_driver(
        &self,
        driver: &Driver,
        platforms: &[(&SurveyedPlatform, &PlatformView)],
    ) -> (Vec<Section>, Option<String>) {
        let library = driver.library.as_ref().unwrap_or(&driver.entry.library);
        let (mut targets, mut sections, mut faults) = (Vec::new(), Vec::new(), driver.faults.clone());
        for (platform, view) in platforms {
            let target = target(platform, view);
            sections.extend(self.plan(driver, &target, view.number, library));
            faults.extend(judge_values(&target));
            if self.only.is_empty() {
                faults.extend(loading::check_registration(&driver.entry, platform));
            }
            targets.push(target);
        }
        let task = Task::Sweep { targets, only: self.only.clone(), view: self.view_settings(platforms) };
        let stopped =
            if platforms.is_empty() { None } else { self.sweep(driver, task, &mut sections, &mut faults) };
        for fault in faults {
            match section_at(&mut sections, fault.step.place) {
                Some(section) => section.add(fault),
                None if matches!(fault.step.call, DriverCall::Load | DriverCall::List) => {
                    sections.push(Section::of_broken_driver(library, fault))
                }
                None => {}
            }
        }
        (sections, stopped.map(|cause| format!("{}: {cause}", library.display())))
    }

    /// The platform's sections, each with its tests.
    fn plan(&self, driver: &Driver, target: &AuditTarget, number: usize, library: &Path) -> Vec<Section> {
        let mut sections = sections(target, number, Some(library));
        for section in &mut sections {
            section.icd_file = driver.entry.icd_file().map(Into::into);
            section.coverage.possible = target.possible_objects(section.place.device);
        }
        for unit in plan::units(target, &self.only) {
            self.progress.inc_length(1);
            if let Some(section) =
                section_at(&mut sections, Place { platform: target.index, device: unit.device })
            {
                section.coverage.tests.push(unit.test);
            }
        }
        sections
    }

    fn view_settings(&self, platforms: &[(&SurveyedPlatform, &PlatformView)]) -> Option<ViewSettings> {
        // The worker sees one platform, so its number there is 0.
        let carrier = platforms
            .iter()
            .find_map(|(_, view)| view.devices.iter().position(|device| device.carries_profile));
        let selection = carrier.map(|device| ("CLGUARD_DEVICES".to_owned(), format!("0:{device}")));
        self.policy.clamps().then(|| ViewSettings {
            variables: self.clamp_variables.iter().cloned().chain(selection).collect(),
            profile: self.policy.profile.as_ref().map(|profile| profile.answers.clone()),
        })
    }

    /// Returns why it stopped early, if it did.
    fn sweep(
        &self,
        driver: &Driver,
        task: Task,
        sections: &mut [Section],
        faults: &mut Vec<Fault>,
    ) -> Option<String> {
        let mut unusable = None;
        let result = self.isolation.run(&driver.entry, task, &driver.faults, &mut |event| match event {
            WorkerEvent::Begin(step) => {
                if let Some(section) = section_at(sections, step.place) {
                    section.count(&step.call);
                }
            }
            WorkerEvent::Starved(Step { place, call }) => {
                if let Some(section) = section_at(sections, place) {
                    section.coverage.out_of_resources.push(call);
                }
            }
            WorkerEvent::Fault(fault) => faults.push(fault),
            WorkerEvent::Unusable(cause) => unusable = Some(cause),
            WorkerEvent::UnitDone => self.progress.inc(1),
            _ => {}
        });
        let cause = result.err().map(|error| format!("{error:#}")).or(unusable)?;
        sections.iter_mut().for_each(|section| section.coverage.cut_short = true);
        Some(cause)
    }
}

fn section_at(sections: &mut [Section], place: Place) -> Option<&mut Section> {
    sections.iter_mut().find(|section| section.place == place && !section.is_broken_driver())
}

/// The value rules, for devices that are only a dump.
pub fn audit_dump(devices: &[Profile], positions: &[(usize, usize)]) -> Vec<Section> {
    let numbered: Vec<_> = positions.iter().zip(devices).collect();
    let mut all = Vec::new();
    for group in numbered.chunk_by(|a, b| a.0.0 == b.0.0) {
        let devices: Vec<Option<Snapshot>> =
            group.iter().map(|(_, device)| Some(device.answers.clone())).collect();
        let target = AuditTarget {
            index: group[0].0.0,
            answers: group[0].1.answers.clone(),
            devices,
            has_default: false,
        };
        let mut sections = sections(&target, target.index, None);
        let stored = |device: Option<usize>, answers: &Snapshot, function: Function, level: Level| {
            let findings = device::check_stored(answers, function, &level);
            findings.into_iter().filter_map(|finding| fault(&target, device, finding)).collect::<Vec<_>>()
        };
        let mut faults =
            stored(None, &target.answers, Function::Platform, Level::of_platform(&target.answers));
        for (index, (_, device)) in group.iter().enumerate() {
            faults.extend(stored(
                Some(index),
                &device.answers,
                Function::Device,
                Level::of_device(&device.answers),
            ));
        }
        for fault in faults.into_iter().chain(judge_values(&target)) {
            sections[fault.step.place.device.map_or(0, |device| device + 1)].add(fault);
        }
        all.extend(sections);
    }
    all
}

fn target(platform: &SurveyedPlatform, view: &PlatformView) -> AuditTarget {
    let devices = platform.devices.iter().zip(&view.devices);
    AuditTarget {
        index: platform.index,
        has_default: view.default.or(platform.default).is_some(),
        answers: view.view.apply(&platform.answers),
        devices: devices
            .map(|(answers, device)| device.hidden.is_none().then(|| device.view.apply(answers)))
            .collect(),
    }
}

/// One for the platform, then one for each device.
fn sections(target: &AuditTarget, number: usize, library: Option<&Path>) -> Vec<Section> {
    let devices =
        target.devices.iter().enumerate().filter_map(|(index, answers)| Some((index, answers.as_ref()?)));
    let section = |device| Section::new(number, target.index, &target.answers, device, library);
    [None].into_iter().chain(devices.map(Some)).map(section).collect()
}

fn judge_values(target: &AuditTarget) -> Vec<Fault> {
    let devices: Vec<&dyn Answers> =
        target.devices.iter().flatten().map(|device| device as &dyn Answers).collect();
    // What all devices have in common cannot be told from some of them.
    let all = if devices.len() == target.devices.len() { &devices[..] } else { &[] };
    let mut breaches: Vec<_> =
        device::check_platform(&target.answers, all).into_iter().map(|breach| (None, breach)).collect();
    for (index, answers) in target.devices.iter().enumerate() {
        let own = answers.iter().flat_map(|answers| device::check_device(&target.answers, answers));
        breaches.extend(own.map(|breach| (Some(index), breach)));
    }
    let with_requirement = |(device, Breach { finding, requirement })| {
        Some(Fault { requirement: Some(requirement), ..fault(target, device, finding)? })
    };
    breaches.into_iter().filter_map(with_requirement).collect()
}

/// A finding about stored answers, with the reads that fetched them.
fn fault(target: &AuditTarget, device: Option<usize>, finding: Finding) -> Option<Fault> {
    let observed = |&query: &u32| {
        let row = Query::by_value(query)?;
        let (subject, answers) = match row.function {
            Function::Platform => (ObjectKind::Platform, &target.answers),
            _ => (ObjectKind::Device, target.devices.get(device.unwrap_or(0))?.as_ref()?),
        };
        let bytes = answers.get(&query)?.as_ref().map(|value| value.encode(row.ty)).map_err(|status| *status);
        let size = bytes.as_ref().ok().map(Vec::len);
        let call = DriverCall::Query(
            InfoCall::new(subject, row.function, query).offering(Offer::of(size.unwrap_or(0))),
        );
        Some(Observed {
            bytes: bytes.clone().ok(),
            ..Observed::new(call, bytes.err().unwrap_or(Status::SUCCESS), size)
        })
    };
    let evidence: Vec<Observed> = finding.queries.iter().filter_map(observed).collect();
    let step = Step { place: Place { platform: target.index, device }, call: evidence.first()?.call.clone() };
    Some(Fault::new(step, finding, evidence))
}
