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
        // A cap refuses newer queries on every device, and frameworks probe for just that refusal.
        // A query that the platform has and its device lacks is another matter: the application
        // has gone by the wrong version.
        let capped = query.since.is_some_and(|since| {
            self.cap.is_some_and(|cap| cap < since) && self.platform.is_some_and(|platform| platform < since)
        });
        if self.real.permits(query) || capped { Legality::Hidden } else { Legality::Illegal }
    }

    pub fn finding(&self, query: &Query, legality: Legality) -> Option<Finding> {
        let version = |level: &Level| {
            level.version.map_or_else(|| "an unknown version".into(), |version| format!("OpenCL {version}"))
        };
        let needs = || {
            let core = query.since.map(|since| format!("OpenCL {since}"));
            core.into_iter()
                .chain(query.extensions.iter().map(|&name| name.into()))
                .collect::<Vec<_>>()
                .join(" or ")
        };
        Some(match legality {
            Legality::Legal => return None,
            Legality::Hidden => QUERY_HIDDEN.found(format!(
                "needs {}, which the clamp does not show; other such queries here are listed at exit",
                needs()
            )),
            Legality::BeyondHardware => NOT_REPRODUCIBLE.found(format!(
                "needs {}, which the profile has and this device lacks: not reproducible here",
                needs()
            )),
            Legality::Illegal if query.since.is_some() => QUERY_TOO_NEW.found(format!(
                "needs {}; the application was shown {}",
                needs(),
                version(&self.shown)
            )),
            Legality::Illegal => {
                QUERY_NEEDS_EXTENSION.found(format!("needs {}, which is not listed", needs()))
            }
        })
    }
}

pub fn null_handle(kind: &str, status: Status) -> Finding {
    NULL_HANDLE.found(format!("the {kind} is NULL")).rejected_with(status)
}

/// For a `name` that `function` does not have. A vendor may use a value from the extensions'
/// range for something of its own, so there only a refusal shows a mistake.
pub fn wrong_function(function: Function, name: u32, refused: bool) -> Option<Finding> {
    const CORE_NAMES: std::ops::Range<u32> = 0x900..0x2000;
    let owner = Query::by_value(name).filter(|owner| {
        CORE_NAMES.contains(&name) || (refused && !owner.extensions.is_empty() && name >= CORE_NAMES.end)
    })?;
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
    let weak = query.is_none_or(|query| query.is(WEAK));
    let scalar = query.and_then(|query| Some((query.ty.c_name, query.ty.scalar_width()?)));
    // An application that follows the type, or the driver's own size, has done nothing wrong.
    let fixed = query.and_then(|query| query.ty.fixed_size());
    let too_small = offered < needed && fixed.is_none_or(|fixed| offered < fixed);
    match scalar {
        Some((c_name, width)) if too_small && offered > 0 => Some(
            SCALAR_TOO_NARROW
                .found(format!(
                    "the buffer holds {offered} bytes; {c_name} needs {width}. Returned {status}."
                ))
                .weakened_if(weak),
        ),
        _ if too_small => Some(
            BUFFER_TOO_SMALL
                .found(format!(
                    "the buffer holds {offered} bytes; the answer needs {needed}. Returned {status}."
                ))
                .weakened_if(query.is_none()),
        ),
        Some((c_name, 4)) if is_too_wide(query, offered, needed) && status.is_ok() => {
            Some(SCALAR_TOO_WIDE.found(format!(
                "the buffer holds 8 bytes; {c_name} is 4, so the other 4 keep whatever they held"
            )))
        }
        _ => None,
    }
}

/// Only 8 bytes look like a variable of the wrong type: larger buffers are scratch space.
pub fn is_too_wide(query: Option<&Query>, offered: usize, needed: usize) -> bool {
    offered == 8 && needed == 4 && query.is_some_and(|query| query.ty.scalar_width() == Some(4))
}

pub fn fits_only_clamped(offered: usize, shown: usize, real: usize) -> Option<Finding> {
    (shown < offered && offered < real).then(|| {
        FITS_ONLY_CLAMPED.found(format!("the buffer holds {offered} bytes; the clamped answer needs {shown}, but the driver's own needs {real}"))
    })
}

#[cfg(test)]
mod tests;
