//! Runs the plan on each driver, and sorts what comes back into sections.

use super::call::{DriverCall, Fault, Place, Step};
use super::plan::{self, AuditTarget};
use super::protocol::{SurveyedPlatform, Task, ViewSettings, WorkerEvent};
use super::registration::check_registration;
use super::section::{Section, sections_of};
use super::supervisor::Isolation;
use super::survey::{Driver, Machine};
use super::values::judge_values;
use crate::view::{PlatformView, Policy};
use indicatif::ProgressBar;
use std::path::Path;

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
                faults.extend(check_registration(&driver.entry, platform));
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
        let mut sections = sections_of(target, number, Some(library));
        for section in &mut sections {
            section.icd_file = driver.entry.icd_file().map(Into::into);
            section.coverage.possible = target.possible_objects(section.place.device);
        }
        for planned in plan::tests(target, &self.only) {
            self.progress.inc_length(1);
            if let Some(section) =
                section_at(&mut sections, Place { platform: target.index, device: planned.device })
            {
                section.coverage.tests.push(planned.test);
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
