//! Tries what is not an info query: enumeration, context creation and the table of entry points.

use super::objects::Objects;
use crate::audit::call::{ContextCreation, ContextDevices, DriverCall, Enumeration, Observed};
use crate::audit::object_kind::ObjectKind;
use crate::audit::plan::ExpectedStatus;
use crate::driver::{ENTRY_POINTS, EntryPoint, Handle, UNWRITTEN_COUNT};
use crate::event::Finding;
use crate::rules::arguments;
use crate::rules::catalog::*;
use crate::spec::extension_functions::{first_function, providers};
use crate::spec::version::V1_2;
use crate::spec::{Level, Status};
use std::ptr::{null, null_mut};

const UNWRITTEN_STATUS: Status = Status(UNWRITTEN_COUNT as i32);

pub fn check_status(status: Status, (wanted, weak): ExpectedStatus) -> Option<Finding> {
    let finding = match (status.is_ok(), wanted.is_ok()) {
        _ if status == wanted || status.is_exhaustion() => return None,
        (true, _) => BAD_CALL_ACCEPTED.found(format!("reported success; it must fail with {wanted}")),
        (_, true) => GOOD_CALL_REFUSED.found(format!("returned {status} for a valid call")),
        _ => WRONG_ERROR.found(format!("returned {status}; the specification says {wanted}")),
    };
    Some(finding.weakened_if(weak))
}

pub fn test_enumeration(
    objects: &Objects<'_>,
    case: Enumeration,
    expected: ExpectedStatus,
    wanted: Option<u32>,
    usable: usize,
) -> Option<()> {
    let (platform, mut list, mut count) = (objects.platform, vec![Handle::NULL; 4096], UNWRITTEN_COUNT);
    let (entries, count_ret) = (
        if case.list { list.as_mut_ptr() } else { null_mut() },
        if case.count { &raw mut count } else { null_mut() },
    );
    // SAFETY: the outputs are NULL or ours, and the list has more room than is stated.
    let enumerate = || unsafe {
        platform.dispatch.clGetDeviceIDs(platform.handle, case.kind, case.capacity, entries, count_ret)
    };
    let status = objects.attempt(DriverCall::Devices(case), enumerate)?;
    objects.note_if_out_of_resources(DriverCall::Devices(case), status);
    let count = (count != UNWRITTEN_COUNT).then_some(count);
    let overrun = list[case.capacity as usize..].iter().filter(|entry| !entry.is_null()).count();
    let is_valid = expected.0.is_ok() || expected.0 == Status::DEVICE_NOT_FOUND;
    let miscounted = count.zip(wanted).filter(|(count, wanted)| status.is_ok() && count != wanted);
    let finding = (is_valid && case.count)
        .then(|| arguments::enumeration(case.kind, status, count, usable))
        .flatten()
        .or_else(|| check_status(status, expected))
        .or_else(|| (overrun > 0).then(|| OVERRUN.found(format!("wrote {overrun} entries past num_entries"))))
        .or_else(|| {
            miscounted.map(|(count, wanted)| {
                WRONG_VALUE.found(format!("counted {count} devices; by CL_DEVICE_TYPE there are {wanted}"))
            })
        })?;
    let seen = Observed::new(DriverCall::Devices(case), status, count.map(|count| count as usize));
    platform.announcer.report(objects.place, finding, vec![seen]);
    Some(())
}

pub fn test_creation(objects: &Objects<'_>, case: &ContextCreation, expected: ExpectedStatus) -> Option<()> {
    let (platform, device) = (objects.platform, objects.get(ObjectKind::Device).unwrap_or(Handle::NULL));
    let pairs =
        case.properties.iter().flat_map(|&(name, value)| [name, value.unwrap_or(platform.handle.address())]);
    let list: Vec<usize> = pairs.chain([0]).collect();
    let properties = if case.properties.is_empty() { null() } else { list.as_ptr() };
    let (mut status, mut data) = (UNWRITTEN_STATUS, 0_u8);
    let (error, user_data) = (
        if case.errcode { &raw mut status } else { null_mut() },
        if case.user_data { (&raw mut data).cast() } else { null_mut() },
    );
    // SAFETY: every pointer is NULL or ours. The bad arguments are those that a driver must detect.
    let made = objects.attempt(DriverCall::Context(case.clone()), || unsafe {
        let context = match &case.members {
            ContextDevices::OfType(kind) => {
                platform.dispatch.clCreateContextFromType(properties, *kind, None, user_data, error)
            }
            ContextDevices::Listed(members) => {
                let devices: Vec<Handle> =
                    members.iter().map(|&real| if real { device } else { Handle::NULL }).collect();
                platform.dispatch.clCreateContext(
                    properties,
                    devices.len() as u32,
                    devices.as_ptr(),
                    None,
                    user_data,
                    error,
                )
            }
        };
        // Each context of a GPU holds much memory.
        (!context.is_null()).then(|| platform.dispatch.clReleaseContext(context)).is_some()
    })?;
    objects.note_if_out_of_resources(DriverCall::Context(case.clone()), status);
    let finding = match case.errcode {
        true => arguments::context_result(made, (status != UNWRITTEN_STATUS).then_some(status))
            .or_else(|| check_status(status, expected))?,
        false => (!made)
            .then(|| GOOD_CALL_REFUSED.found("returned NULL for a valid call with a NULL errcode_ret"))?,
    };
    platform.announcer.report(
        objects.place,
        finding,
        vec![Observed::new(DriverCall::Context(case.clone()), status, Some(made.into()))],
    );
    Some(())
}

pub fn test_entry_points(objects: &Objects<'_>, level: &Level) {
    // The loader's own, and one that 1.1 removed.
    const NOT_A_DRIVERS: [&str; 4] = [
        "clGetPlatformIDs",
        "clGetExtensionFunctionAddress",
        "clUnloadCompiler",
        "clSetCommandQueueProperty",
    ];
    let report = |name: &str, finding: Finding| {
        let seen = Observed::new(DriverCall::EntryPoint(name.into()), Status::SUCCESS, None);
        objects.platform.announcer.report(objects.place, finding, vec![seen]);
    };
    let is_core =
        |entry: &&EntryPoint| providers(entry.name).next().is_none() && !NOT_A_DRIVERS.contains(&entry.name);
    for entry in ENTRY_POINTS.iter().filter(is_core).filter(|entry| level.at_least(entry.since)) {
        if objects.platform.dispatch.get(entry.index).is_null() {
            report(
                entry.name,
                MISSING_ENTRY_POINT
                    .found(format!("its slot in the dispatch table is NULL; OpenCL {} has it", entry.since)),
            );
        }
    }
    for extension in level.extensions.iter().filter(|_| level.at_least(V1_2)) {
        // Loaders supply the functions that have a slot.
        let Some(name) = first_function(extension).filter(|name| EntryPoint::by_name(name).is_none()) else {
            continue;
        };
        if objects.attempt(DriverCall::EntryPoint(name.into()), || objects.platform.address(name).is_null())
            == Some(true)
        {
            let finding =
                MISSING_ENTRY_POINT.found(format!("its address is NULL, but {extension} is listed"));
            report(name, finding.weakened_if(!extension.starts_with("cl_khr_")));
        }
    }
}
