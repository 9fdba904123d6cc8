//! Audits devices that are only a dump, by the rules about values.

use super::plan::AuditTarget;
use super::section::{Section, sections_of};
use super::values::{judge_stored_answers, judge_values};
use crate::profile::Profile;

/// `positions` has the `P:D` of each device.
pub fn audit_dump(devices: &[Profile], positions: &[(usize, usize)]) -> Vec<Section> {
    let mut all = Vec::new();
    for target in group_by_platform(devices, positions) {
        let mut sections = sections_of(&target, target.index, None);
        for fault in judge_stored_answers(&target).into_iter().chain(judge_values(&target)) {
            sections[fault.step.place.device.map_or(0, |device| device + 1)].add(fault);
        }
        all.extend(sections);
    }
    all
}

fn group_by_platform(devices: &[Profile], positions: &[(usize, usize)]) -> Vec<AuditTarget> {
    let mut targets: Vec<AuditTarget> = Vec::new();
    for (device, &(platform, _)) in devices.iter().zip(positions) {
        let answers = Some(device.answers.clone());
        match targets.last_mut() {
            Some(target) if target.index == platform => target.devices.push(answers),
            // A device's profile has its platform's answers too.
            _ => targets.push(AuditTarget {
                index: platform,
                answers: device.answers.clone(),
                devices: vec![answers],
                has_default: false,
            }),
        }
    }
    targets
}
