//! Runs the plan on each driver, and sorts what comes back into sections.

use super::call::{Fault, Place, Step};
use super::plan::{self, AuditTarget};
use super::protocol::{SurveyedPlatform, Task, ViewSettings, WorkerEvent};
use super::registration::check_registration;
use super::section::{Section, sections_of};
use super::supervisor::Isolation;
use super::survey::{Driver, Machine};
use super::values::judge_values;
use crate::view::{PlatformView, Policy};
use indicatif::ProgressBar;

pub struct Sweep<'a> {
    pub isolation: Isolation,
    /// Chooses the devices, and gives the view where it clamps.
    pub policy: &'a Policy,
    /// The variables that give a library the same clamp, except for its profile.
    pub clamp_variables: Vec<(String, String)>,
    pub only: Vec<u32>,
    pub progress: ProgressBar,
}

#[derive(Default)]
pub struct SweepResults {
    pub sections: Vec<Section>,
    /// For each driver whose sweep stopped early, why.
    pub failures: Vec<String>,
}

/// The platforms of one driver that the settings do not hide.
type ShownPlatforms<'a> = [(&'a SurveyedPlatform, &'a PlatformView)];

impl Sweep<'_> {
    /// `views` are those of [`Machine::arrange`].
    pub fn run(&self, machine: &Machine, views: &[PlatformView]) -> SweepResults {
        let mut views = views.iter();
        let mut work = Vec::new();
        for driver in &machine.drivers {
            let mut shown: Vec<_> = driver.platforms.iter().zip(&mut views).collect();
            shown.retain(|(_, view)| view.hidden.is_none());
            work.push((driver, shown));
        }
        let mut all = SweepResults::default();
        for results in self.isolation.map(work, |(driver, shown)| self.audit_driver(driver, &shown)) {
            all.sections.extend(results.sections);
            all.failures.extend(results.failures);
        }
        self.progress.finish_and_clear();
        all.sections.sort_by_key(|section| section.number);
        all
    }

    fn audit_driver(&self, driver: &Driver, platforms: &ShownPlatforms<'_>) -> SweepResults {
        let mut results = SweepResults::default();
        let mut targets = Vec::new();
        let mut faults = driver.faults.clone();
        for (platform, view) in platforms {
            let target = target(platform, view);
            results.sections.extend(self.plan(driver, &target, view.number));
            faults.extend(judge_values(&target));
            if self.only.is_empty() {
                faults.extend(check_registration(&driver.entry, platform));
            }
            targets.push(target);
        }
        if !targets.is_empty() {
            let task = Task::Sweep { targets, only: self.only.clone(), view: self.view_settings(platforms) };
            if let Err(cause) = self.run_task(driver, task, &mut results.sections, &mut faults) {
                results.failures.push(format!("{}: {cause}", driver.path().display()));
                for section in &mut results.sections {
                    section.coverage.cut_short = true;
                }
            }
        }
        for fault in faults {
            if let Some(section) = section_at(&mut results.sections, fault.step.place) {
                section.add(fault);
            } else if fault.step.call.is_start_up() {
                results.sections.push(Section::of_broken_driver(driver.path(), fault));
            }
        }
        results
    }

    /// The platform's sections, each with its tests.
    fn plan(&self, driver: &Driver, target: &AuditTarget, number: usize) -> Vec<Section> {
        let mut sections = sections_of(target, number, Some(driver.path()));
        for section in &mut sections {
            section.icd_file = driver.entry.icd_file().map(Into::into);
            section.coverage.possible = target.possible_objects(section.place.device);
        }
        for planned in plan::tests(target, &self.only) {
            self.progress.inc_length(1);
            let place = Place { platform: target.index, device: planned.device };
            if let Some(section) = section_at(&mut sections, place) {
                section.coverage.tests.push(planned.test);
            }
        }
        sections
    }

    fn view_settings(&self, platforms: &ShownPlatforms<'_>) -> Option<ViewSettings> {
        if !self.policy.clamps() {
            return None;
        }
        let mut variables = self.clamp_variables.clone();
        let device_with_profile =
            |view: &PlatformView| view.devices.iter().position(|device| device.carries_profile);
        if let Some(device) = platforms.iter().find_map(|(_, view)| device_with_profile(view)) {
            // The worker sees one platform, so its number there is 0.
            variables.push(("CLGUARD_DEVICES".into(), format!("0:{device}")));
        }
        let profile = self.policy.profile.as_ref().map(|profile| profile.answers.clone());
        Some(ViewSettings { variables, profile })
    }

    /// The error says why it stopped early.
    fn run_task(
        &self,
        driver: &Driver,
        task: Task,
        sections: &mut [Section],
        faults: &mut Vec<Fault>,
    ) -> Result<(), String> {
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
        result.map_err(|error| format!("{error:#}"))?;
        unusable.map_or(Ok(()), Err)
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
