//! The error conditions of the specification's chapter 5, one file per subject.
//!
//! A check is a list of requirements, and stops at the first that is broken. What we do not know
//! of an object or a device is `None`, and passes.

pub mod availability;
pub mod buffer;
pub mod common;
pub mod event;
pub mod flags;
pub mod image;
pub mod image_transfer;
pub mod kernel_argument;
pub mod launch;
pub mod options;
pub mod program;
pub mod queue;
pub mod rectangle;
pub mod sampler;
pub mod svm;

use crate::event::{Finding, Rule, Severity};
use crate::spec::Status;
use std::fmt::Arguments;

pub type Check<T = ()> = Result<T, Box<Finding>>;

/// Returns a finding of `$rule` unless `$holds`. `$status` is the specification's error.
macro_rules! require {
    ($holds:expr, $rule:ident, $status:expr, $($message:tt)+) => {
        let holds: bool = $holds;
        if !holds {
            return Err($crate::rules::calls::broken(&$rule, $status, format_args!($($message)+)));
        }
    };
}
use require;

#[cold]
#[inline(never)]
fn broken(rule: &'static Rule, status: Status, message: Arguments<'_>) -> Box<Finding> {
    // Some functions have no status to give.
    let message = if status.is_ok() { message.to_string() } else { format!("{message} ({status})") };
    let rejection = if status.is_ok() { Status::INVALID_VALUE } else { status };
    Box::new(rule.found(message).rejected_with(rejection))
}

/// One call gets one finding: the first, unless the second has the call refused or is more severe.
#[inline(always)]
pub fn graver(first: Check, second: Check) -> Check {
    match (&first, &second) {
        (Ok(()), _) => second,
        (Err(one), Err(other)) if (!other.refuses, other.severity) < (!one.refuses, one.severity) => second,
        _ => first,
    }
}

/// For what another device may accept.
fn as_warning(check: Check) -> Check {
    check.map_err(|finding| Box::new(finding.weakened_if(true)))
}

/// For a limit that a program may try, in order to fall back.
#[inline(always)]
fn as_trial(check: Check) -> Check {
    check.map_err(|mut finding| {
        finding.severity = Severity::Warning;
        finding.is_trial = true;
        finding
    })
}

/// The error that follows a trial, once it is clear that it was none.
pub fn trial_ended(warning: Finding, was_accepted: bool) -> Finding {
    let outcome = match was_accepted {
        true => "This driver accepted it, and others will not",
        false => "The program ended without falling back",
    };
    let message = format!("{}. {outcome}", warning.message);
    Finding { severity: Severity::Error, message, is_trial: false, ..warning }
}

#[cfg(test)]
mod tests;
