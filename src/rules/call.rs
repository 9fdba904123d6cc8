//! The application's side of one info call.

use super::catalog::*;
use crate::event::Finding;
use crate::spec::query::{SIZED_BY_CALLER, WEAK};
use crate::spec::{Function, Level, Query, Status, Version};

/// Whether the application may ask a query, and if not, why.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Legality {
    Legal,
    /// Refused by the clamp.
    Hidden,
    /// The profile has it and the local device does not.
    BeyondHardware,
    Illegal,
}

/// The levels that decide a query's legality on one device or platform.
pub struct Levels {
    pub real: Level,
    pub shown: Level,
    /// What would be shown if the hardware covered the profile.
    pub wanted: Level,
    /// The platform's real version.
    pub platform: Option<Version>,
    /// The version that the settings cap every device at.
    pub cap: Option<Version>,
}

impl Levels {
    pub fn legality(&self, query: &Query) -> Legality {
        if self.shown.permits(query) {
            return Legality::Legal;
        }
        if self.wanted.permits(query) {
            return Legality::BeyondHardware;
        }
        if self.real.permits(query) || self.is_past_cap(query) {
            return Legality::Hidden;
        }
        Legality::Illegal
    }

    /// A cap refuses newer queries on every device, and frameworks probe for just that refusal.
    /// That does not excuse a query that the platform has and its device lacks: there, the
    /// application has checked the wrong version.
    fn is_past_cap(&self, query: &Query) -> bool {
        let Some(since) = query.since else { return false };
        self.cap.is_some_and(|cap| cap < since) && self.platform.is_some_and(|platform| platform < since)
    }

    pub fn finding(&self, query: &Query, legality: Legality) -> Option<Finding> {
        // 3.4.1, 4.2: a query exists from its core version on, or with one of its extensions.
        let finding = match legality {
            Legality::Legal => return None,
            Legality::Hidden => QUERY_HIDDEN.found(format!(
                "needs {}, which the clamp does not show; other such queries here are listed at exit",
                providers(query)
            )),
            Legality::BeyondHardware => NOT_REPRODUCIBLE.found(format!(
                "needs {}, which the profile has and this device lacks: not reproducible here",
                providers(query)
            )),
            Legality::Illegal if query.since.is_some() => {
                let shown = match self.shown.version {
                    Some(version) => format!("OpenCL {version}"),
                    None => "an unknown version".into(),
                };
                QUERY_TOO_NEW.found(format!("needs {}; the application was shown {shown}", providers(query)))
            }
            Legality::Illegal => {
                QUERY_NEEDS_EXTENSION.found(format!("needs {}, which is not listed", providers(query)))
            }
        };
        Some(finding)
    }
}

/// As in "OpenCL 2.1 or cl_khr_il_program".
fn providers(query: &Query) -> String {
    let mut names: Vec<String> = query.extensions.iter().map(|&name| name.into()).collect();
    if let Some(since) = query.since {
        names.insert(0, format!("OpenCL {since}"));
    }
    names.join(" or ")
}

pub fn null_handle(kind: &str, status: Status) -> Finding {
    NULL_HANDLE.found(format!("the {kind} is NULL")).rejected_with(status)
}

/// For a `name` that `function` does not have. A vendor may use a value from the extensions'
/// range for something of its own, so there only a refusal shows a mistake.
pub fn wrong_function(function: Function, name: u32, refused: bool) -> Option<Finding> {
    const CORE_NAMES: std::ops::Range<u32> = 0x900..0x2000;
    let owner = Query::by_value(name)?;
    let is_extension_name = name >= CORE_NAMES.end && !owner.extensions.is_empty();
    // 4.1, 4.2: CL_INVALID_VALUE if param_name is not one of the function's own.
    let is_mistake = CORE_NAMES.contains(&name) || (is_extension_name && refused);
    if !is_mistake {
        return None;
    }
    Some(WRONG_FUNCTION.found(format!(
        "{} belongs to {}, not {}",
        owner.name,
        owner.function.name(),
        function.name()
    )))
}

/// Judges a buffer of `offered` bytes against the `needed` size of the answer that the
/// application is shown.
pub fn buffer(query: Option<&Query>, offered: usize, needed: usize, status: Status) -> Option<Finding> {
    if query.is_some_and(|query| query.is(SIZED_BY_CALLER)) {
        return None;
    }
    if offered < needed {
        return too_small(query, offered, needed, status);
    }
    if !status.is_ok() || !is_too_wide(query, offered, needed) {
        return None;
    }
    let c_name = query?.ty.c_name;
    let message = format!("the buffer holds 8 bytes; {c_name} is 4, so the other 4 keep whatever they held");
    Some(SCALAR_TOO_WIDE.found(message))
}

/// 4.1, 4.2: param_value_size is at least the size of the answer.
fn too_small(query: Option<&Query>, offered: usize, needed: usize, status: Status) -> Option<Finding> {
    // An application that follows the type has done nothing wrong, whatever size the driver gives.
    if query.and_then(|query| query.ty.fixed_size()).is_some_and(|fixed| offered >= fixed) {
        return None;
    }
    if let Some(query) = query
        && let Some(width) = query.ty.scalar_width()
        && offered > 0
    {
        let c_name = query.ty.c_name;
        let message = format!("the buffer holds {offered} bytes; {c_name} needs {width}. Returned {status}.");
        return Some(SCALAR_TOO_NARROW.found(message).weakened_if(query.is(WEAK)));
    }
    let message = format!("the buffer holds {offered} bytes; the answer needs {needed}. Returned {status}.");
    Some(BUFFER_TOO_SMALL.found(message).weakened_if(query.is_none()))
}

/// Only 8 bytes look like a variable of the wrong type: larger buffers are scratch space.
pub fn is_too_wide(query: Option<&Query>, offered: usize, needed: usize) -> bool {
    offered == 8 && needed == 4 && query.is_some_and(|query| query.ty.scalar_width() == Some(4))
}

pub fn fits_only_clamped(offered: usize, shown: usize, real: usize) -> Option<Finding> {
    // A buffer of exactly the shown size is no fixed guess.
    if offered <= shown || offered >= real {
        return None;
    }
    Some(FITS_ONLY_CLAMPED.found(format!(
        "the buffer holds {offered} bytes; the clamped answer needs {shown}, but the driver's own needs {real}"
    )))
}

#[cfg(test)]
mod tests;
