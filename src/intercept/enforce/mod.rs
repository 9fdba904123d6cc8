//! Under `enforce`: what the view hides stops working.

mod limits;
mod programs;

use super::call::{Call, Outgoing};
use crate::api::{Group, Id, Row};
use crate::event::Finding;
use crate::rules;
use crate::spec::Status;
use crate::spec::version::V1_0;

/// The optional features whose functions are refused once they are hidden.
const REFUSED_FEATURES: [&str; 5] = ["pipes", "il", "device-enqueue", "subgroups", "svm"];

/// Whether [`check`] may have anything to do with this function.
pub fn covers(row: &Row) -> bool {
    needs_a_version(row)
        || matches!(
            row.id,
            Id::clCreateBuffer
                | Id::clCreateImage2D
                | Id::clCreateImage3D
                | Id::clCreateProgramWithSource
                | Id::clCreateProgramWithBinary
                | Id::clBuildProgram
                | Id::clEnqueueNDRangeKernel
                | Id::clEnqueueTask
        )
}

fn needs_a_version(row: &Row) -> bool {
    row.group == Group::Core && row.since > V1_0
}

/// Returns the status to refuse the call with.
#[inline(never)]
pub unsafe fn check(call: &Call<'_>, outgoing: &mut Outgoing) -> Option<Status> {
    // SAFETY: the module's contract.
    unsafe {
        if let Some(refusal) = call.judge(unavailable_function(call)) {
            return Some(refusal);
        }
        if let Some(refusal) = limits::check(call) {
            return Some(refusal);
        }
        programs::check(call, outgoing)
    }
}

unsafe fn unavailable_function(call: &Call<'_>) -> Option<Finding> {
    let (world, row) = (call.world, call.row);
    if !needs_a_version(row) {
        return None;
    }
    let feature = row.feature.filter(|feature| REFUSED_FEATURES.contains(feature));
    let lacks_version = |&index: &usize| world.platforms[index].scope.levels.shown.below(row.since);
    // Finding the object's platform may take a call of the driver.
    if feature.is_none() && !world.shown.iter().any(lacks_version) {
        return None;
    }
    let (kind, object) = call.decoded.subject?;
    // SAFETY: the module's contract.
    let platform = unsafe { world.platform_of(call.route.next, kind, object) }?;
    let is_hidden = |feature: &&str| {
        platform.shown.iter().all(|&index| world.devices[index].kernels.hides.contains(feature))
    };
    rules::enforce::entry_point(row.name, row.since, feature.filter(is_hidden), &platform.scope.levels)
}
