//! Warnings of selectors and patterns that match nothing.

use super::arrangement::Messages;
use super::candidate::Candidate;
use super::{PlatformInput, Policy};
use crate::event::Severity;
use crate::spec::table::*;
use crate::spec::text::did_you_mean;

pub fn warn_of_selectors(policy: &Policy, candidates: &[Candidate<'_>], messages: &mut Messages) {
    for (setting, selectors) in [("devices", &policy.devices), ("hide-devices", &policy.hide_devices)] {
        for selector in selectors {
            if candidates.iter().any(|candidate| candidate.matches(selector)) {
                continue;
            }
            let devices = candidates.iter().map(describe).collect::<Vec<_>>().join("; ");
            let message =
                format!("{setting}: `{}` matches no device. The devices are: {devices}", selector.0);
            messages.push((Severity::Warning, message));
        }
    }
}

fn describe(candidate: &Candidate<'_>) -> String {
    let device = candidate.device.label(CL_DEVICE_NAME);
    let platform = candidate.platform.label(CL_PLATFORM_NAME);
    format!("{} {device} ({platform})", candidate.label)
}

/// A misspelt name would hide nothing, and replace the default clamp as well.
pub fn warn_of_patterns(policy: &Policy, inputs: &[PlatformInput<'_>], messages: &mut Messages) {
    if policy.hide_extensions.is_empty() {
        return;
    }
    let mut listed = Vec::new();
    for device in inputs.iter().flat_map(|input| &input.devices) {
        listed.extend(device.words(CL_DEVICE_EXTENSIONS).unwrap_or_default());
    }
    for input in inputs {
        listed.extend(input.answers.words(CL_PLATFORM_EXTENSIONS).unwrap_or_default());
    }
    for pattern in &policy.hide_extensions {
        if !listed.iter().any(|name| pattern.matches(name)) {
            let hint = did_you_mean(&pattern.to_string(), &listed);
            let message = format!("hide-extensions: `{pattern}` matches no extension here{hint}");
            messages.push((Severity::Warning, message));
        }
    }
}
