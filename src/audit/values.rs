//! Applies the rules about values to stored answers.

use super::call::{DriverCall, Fault, InfoCall, Observed, Offer, Place, Step};
use super::object_kind::ObjectKind;
use super::plan::AuditTarget;
use crate::event::Finding;
use crate::rules::device::{self, Breach};
use crate::spec::{Answers, Function, Query, Status};

pub fn judge_values(target: &AuditTarget) -> Vec<Fault> {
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
pub fn fault(target: &AuditTarget, device: Option<usize>, finding: Finding) -> Option<Fault> {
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
