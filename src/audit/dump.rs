//! Audits devices that are only a dump.

use super::plan::AuditTarget;
use super::section::{Section, sections_of};
use super::values::{fault, judge_values};
use crate::profile::Profile;
use crate::rules::device;
use crate::spec::{Function, Level, Snapshot};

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
        let mut sections = sections_of(&target, target.index, None);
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
