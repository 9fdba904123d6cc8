//! The pipeline's `check` step: the order of the checks, and which finding a call gets.

use super::call::{Call, Explained, Outgoing};
use super::checks::Checker;
use super::record::Recorded;
use super::{context, enforce, enumerate, handles};
use crate::api::Arguments;
use crate::rules::calls::{Check, graver};
use crate::spec::Status;

/// Every check before the driver. Returns the status to refuse the call with.
#[inline(always)]
pub unsafe fn check(call: &Call<'_>, outgoing: &mut Outgoing, recorded: &mut Recorded) -> Option<Status> {
    let settings = &call.process.settings;
    let needs_checks = settings.checks.hooks_every_call() && !recorded.took_reference();
    // SAFETY: the module's contract.
    unsafe {
        // The handles come first, since the other checks ask the driver about them.
        let mut mistake = if needs_checks { handles::check(call, &mut recorded.known) } else { Ok(()) };
        if mistake.as_ref().is_err_and(|finding| finding.refuses) {
            return report(call, mistake, recorded);
        }
        if settings.view.enforce
            && let Some(refusal) = enforce::check(call, outgoing)
        {
            return Some(refusal);
        }
        if needs_checks && call.explained() == Explained::No {
            mistake = first_mistake(Checker { call, known: &recorded.known }, mistake);
        }
        if mistake.is_err()
            && let Some(refusal) = report(call, mistake, recorded)
        {
            return Some(refusal);
        }
        match call.arguments {
            Arguments::clCreateContext(_) | Arguments::clCreateContextFromType(_) => {
                context::check(call, outgoing)
            }
            Arguments::clCreateSubDevices(split) => enumerate::check_parent(call, split.device),
            _ => None,
        }
    }
}

#[inline(always)]
unsafe fn first_mistake(checker: Checker<'_>, so_far: Check) -> Check {
    let checks = checker.call.process.settings.checks;
    // SAFETY: the module's contract.
    unsafe {
        if checks.calls {
            return graver(graver(checker.availability(), so_far), checker.calls());
        }
        if checks.lifetimes {
            return checker
                .lifetimes()
                .or_else(|finding| if finding.refuses { Err(finding) } else { Ok(()) });
        }
    }
    Ok(())
}

#[cold]
#[inline(never)]
pub fn report(call: &Call<'_>, check: Check, recorded: &mut Recorded) -> Option<Status> {
    let finding = check.err()?;
    if finding.is_trial {
        recorded.trial = Some(finding.clone());
    }
    call.judge([*finding])
}
