//! Under `enforce`: refuses entry points that the shown platform would not have.

use super::call::enforce;
use crate::driver::{Dispatch, Handle};
use crate::rules::catalog::{ENTRY_POINT, NOT_REPRODUCIBLE};
use crate::spec::{Object, Status, Version};
use crate::state::World;

/// The optional feature that an entry point serves.
fn feature_of(function: &str) -> Option<&'static str> {
    match function {
        "clCreatePipe" => Some("pipes"),
        "clCreateProgramWithIL" | "clSetProgramSpecializationConstant" => Some("il"),
        "clSetDefaultDeviceCommandQueue" => Some("device-enqueue"),
        "clGetKernelSubGroupInfo" => Some("subgroups"),
        _ => function.contains("SVM").then_some("svm"),
    }
}

/// The status to fail the call with, if it is refused.
#[inline(never)]
pub unsafe fn gate(
    next: &'static Dispatch,
    function: &'static str,
    since: Version,
    kind: Object,
    object: Handle,
) -> Option<Status> {
    let world = World::through(next)?;
    let feature = feature_of(function);
    if feature.is_none() && world.shown.iter().all(|&p| !world.platforms[p].scope.levels.shown.below(since)) {
        return None;
    }
    // SAFETY: the module's contract.
    let platform = unsafe { world.platform_of(next, kind, object) }?;
    let levels = &platform.scope.levels;
    let shown = levels.shown.version?;
    // Only what the view has taken away: asking a 3.0 device for a feature that it lacks is legal.
    let is_hidden =
        |feature: &&str| platform.shown.iter().all(|&d| world.devices[d].kernels.hides.contains(feature));
    let finding = if levels.wanted.below(since) {
        ENTRY_POINT.found(format!("{function} came with OpenCL {since}; the application was shown {shown}"))
    } else if shown < since {
        NOT_REPRODUCIBLE.found(format!(
            "the profile has OpenCL {since}, and this device only {shown}: not reproducible here"
        ))
    } else {
        ENTRY_POINT
            .found(format!("{function} needs the feature {}, which is hidden", feature.filter(is_hidden)?))
    };
    enforce(world, function, kind, object, finding.rejected_with(Status::INVALID_OPERATION))
}
