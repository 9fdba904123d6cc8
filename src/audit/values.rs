//! Applies the rules about values to stored answers.

use super::call::{DriverCall, Fault, InfoCall, Observed, Offer, Place, Step};
use super::object_kind::ObjectKind;
use super::plan::AuditTarget;
use crate::event::Finding;
use crate::rules::device::{self, Breach};
use crate::spec::{Answers, Function, Level, Query, Status};

pub fn judge_values(target: &AuditTarget) -> Vec<Fault> {
    // What all devices have in common cannot be told from some of them.
    let mut devices: Vec<&dyn Answers> = Vec::new();
    if target.has_all_devices() {
        devices.extend(target.included_devices().map(|(_, answers)| answers as &dyn Answers));
    }
    let mut faults = Vec::new();
    for breach in device::check_platform(&target.answers, &devices) {
        faults.extend(fault_of_breach(target, None, breach));
    }
    for (index, answers) in target.included_devices() {
        for breach in device::check_device(&target.answers, answers) {
            faults.extend(fault_of_breach(target, Some(index), breach));
        }
    }
    faults
}

/// The rules about single answers. On a live driver, the sweep applies them to each call.
pub fn judge_stored_answers(target: &AuditTarget) -> Vec<Fault> {
    let mut faults = Vec::new();
    let level = Level::of_platform(&target.answers);
    for finding in device::check_stored(&target.answers, Function::Platform, &level) {
        faults.extend(fault(target, None, finding));
    }
    for (index, answers) in target.included_devices() {
        for finding in device::check_stored(answers, Function::Device, &Level::of_device(answers)) {
            faults.extend(fault(target, Some(index), finding));
        }
    }
    faults
}

fn fault_of_breach(target: &AuditTarget, device: Option<usize>, breach: Breach) -> Option<Fault> {
    Some(Fault { requirement: Some(breach.requirement), ..fault(target, device, breach.finding)? })
}

/// A finding about stored answers, with the reads that fetched them.
fn fault(target: &AuditTarget, device: Option<usize>, finding: Finding) -> Option<Fault> {
    let evidence: Vec<Observed> =
        finding.queries.iter().filter_map(|&query| stored_read(target, device, query)).collect();
    let step = Step { place: Place { platform: target.index, device }, call: evidence.first()?.call.clone() };
    Some(Fault::new(step, finding, evidence))
}

/// The call that would give the stored answer.
fn stored_read(target: &AuditTarget, device: Option<usize>, query: u32) -> Option<Observed> {
    let row = Query::by_value(query)?;
    let (kind, answers) = match row.function {
        Function::Platform => (ObjectKind::Platform, &target.answers),
        _ => (ObjectKind::Device, target.devices.get(device.unwrap_or(0))?.as_ref()?),
    };
    let call = |size| DriverCall::Query(InfoCall::new(kind, row.function, query).offering(Offer::of(size)));
    match answers.get(&query)? {
        Err(status) => Some(Observed::new(call(0), *status, None)),
        Ok(value) => {
            let bytes = value.encode(row.ty);
            let seen = Observed::new(call(bytes.len()), Status::SUCCESS, Some(bytes.len()));
            Some(Observed { bytes: Some(bytes), ..seen })
        }
    }
}
