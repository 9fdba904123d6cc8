//! Whether a platform and its devices have a function at all.

use super::{Check, as_warning, broken, require};
use crate::event::Finding;
use crate::rules::catalog::{ENTRY_POINT, FEATURE_UNSUPPORTED, MISSING_ENTRY_POINT};
use crate::spec::limits::Limits;
use crate::spec::version::V1_0;
use crate::spec::{Status, Version};

const STATUS: Status = Status::INVALID_OPERATION;

pub struct EntryPoint<'a> {
    pub name: &'a str,
    pub slot: usize,
    pub since: Version,
    pub feature: Option<&'a str>,
}

/// `devices` are those that the call's object has.
#[inline(always)]
pub fn check(function: &EntryPoint<'_>, devices: &[&Limits]) -> Check {
    let Some(first) = devices.first() else { return Ok(()) };
    let is_everywhere = function.since == V1_0 && function.feature.is_none();
    if is_everywhere && first.platform.is_slot_empty.get(function.slot) != Some(&true) {
        return Ok(());
    }
    check_fully(function, first, devices)
}

fn check_fully(function: &EntryPoint<'_>, first: &Limits, devices: &[&Limits]) -> Check {
    let &EntryPoint { name, since, .. } = function;
    let platform = &first.platform;

    // 3.4.1: a platform has the functions of its version. Its dispatch table ends after them.
    if let Some(shown) = platform.shown.filter(|&shown| shown < since) {
        let message = format!("{name} came with OpenCL {since}, and the platform has {shown}");
        if platform.real.is_some_and(|real| real < since) {
            let message = format!("{message}. The call was refused with {STATUS}");
            return Err(Box::new(ENTRY_POINT.found(message).refusing_with(STATUS)));
        }
        return Err(broken(&ENTRY_POINT, STATUS, format_args!("{message}")));
    }
    let lacked = function.feature.filter(|name| devices.iter().all(|it| it.absent_features.contains(name)));
    if platform.is_slot_empty.get(function.slot) == Some(&true) {
        let refusal = format!("its slot in the dispatch table is NULL. The call was refused with {STATUS}");
        let finding = match lacked {
            Some(feature) => {
                ENTRY_POINT.found(format!("{} lacks the feature {feature}, and {refusal}", first.name))
            }
            None => MISSING_ENTRY_POINT.found(refusal),
        };
        return Err(Box::new(Finding { shows_stack: true, ..finding }.refusing_with(STATUS)));
    }
    // Appendix H: the functions of an absent feature fail.
    if let Some(feature) = lacked {
        let message = format_args!("{name} needs the feature {feature}, which {} lacks", first.name);
        return Err(broken(&FEATURE_UNSUPPORTED, STATUS, message));
    }
    as_warning(device_version(function, devices))
}

/// A newer platform may still serve an older device.
fn device_version(function: &EntryPoint<'_>, devices: &[&Limits]) -> Check {
    let &EntryPoint { name, since, .. } = function;
    let Some((first, Some(version))) = devices.first().map(|first| (first, first.level.version)) else {
        return Ok(());
    };
    require!(
        !devices.iter().all(|device| device.level.below(since)),
        ENTRY_POINT,
        STATUS,
        "{name} came with OpenCL {since}. The platform has it, but {} has only {version}",
        first.name
    );
    Ok(())
}

/// For a feature that the driver has answered with `CL_INVALID_OPERATION`, and that we do not ask for.
pub fn declined(what: &str, feature: &str) -> Check {
    let message = format_args!("{what} needs the feature {feature}, which the driver lacks");
    Err(broken(&FEATURE_UNSUPPORTED, STATUS, message))
}
