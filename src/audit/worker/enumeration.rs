//! Tests `clGetDeviceIDs`.

use super::objects::Objects;
use crate::audit::call::{DriverCall, Enumeration, Observed};
use crate::audit::plan::EnumerationTest;
use crate::driver::{Handle, UNWRITTEN_COUNT};
use crate::event::Finding;
use crate::rules::arguments;
use crate::rules::audit as rules;
use crate::spec::Status;
use std::ptr::null_mut;

/// Far more than any test states, to catch an overrun.
const LIST_LENGTH: usize = 4096;

struct Enumerated {
    status: Status,
    /// `None` if the driver did not write it.
    count: Option<u32>,
    /// How many entries it wrote past the stated capacity.
    overrun: usize,
}

pub fn test(objects: &Objects<'_>, test: &EnumerationTest) {
    let Some(result) = enumerate(objects, test.call) else { return };
    if let Some(finding) = check(test, &result) {
        let count = result.count.map(|count| count as usize);
        objects.report(finding, vec![Observed::new(DriverCall::Devices(test.call), result.status, count)]);
    }
}

fn enumerate(objects: &Objects<'_>, call: Enumeration) -> Option<Enumerated> {
    let platform = objects.platform;
    let mut list = vec![Handle::NULL; LIST_LENGTH];
    let mut count = UNWRITTEN_COUNT;
    let entries = if call.list { list.as_mut_ptr() } else { null_mut() };
    let count_ret = if call.count { &raw mut count } else { null_mut() };
    // SAFETY: the outputs are NULL or ours, and the list has more room than is stated.
    let status = objects.attempt(DriverCall::Devices(call), || unsafe {
        platform.dispatch.clGetDeviceIDs(platform.handle, call.kind, call.capacity, entries, count_ret)
    })?;
    objects.note_if_out_of_resources(DriverCall::Devices(call), status);
    Some(Enumerated {
        status,
        count: (count != UNWRITTEN_COUNT).then_some(count),
        overrun: list[call.capacity as usize..].iter().filter(|entry| !entry.is_null()).count(),
    })
}

/// The first thing that is wrong.
fn check(test: &EnumerationTest, result: &Enumerated) -> Option<Finding> {
    let is_valid_call = test.expected.status.is_ok() || test.expected.status == Status::DEVICE_NOT_FOUND;
    if is_valid_call
        && test.call.count
        && let Some(finding) =
            arguments::enumeration(test.call.kind, result.status, result.count, test.usable)
    {
        return Some(finding);
    }
    if let Some(finding) = test.expected.check(result.status) {
        return Some(finding);
    }
    if result.overrun > 0 {
        return Some(rules::list_overrun(result.overrun));
    }
    let count = result.count?;
    let wanted = test.count?;
    if result.status.is_ok() && count != wanted {
        return Some(rules::wrong_device_count(count, wanted));
    }
    None
}
