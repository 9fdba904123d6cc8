//! Turns the view of a platform or device into a plan for each query.

use super::plan::{Plan, Rewrite, Scope, Treatment};
use crate::rules::answer::Obligation;
use crate::rules::call::{Legality, Levels};
use crate::spec::query::Combine;
use crate::spec::table::*;
use crate::spec::{Answers, Function, Query, Snapshot, Status, Value, Version};
use crate::view::{PlatformView, Policy, View};

fn levels(policy: &Policy, view: &View, platform: Option<Version>) -> Levels {
    Levels {
        real: view.real.clone(),
        shown: view.shown.clone(),
        wanted: view.wanted.clone(),
        platform,
        cap: policy.cap(),
    }
}

fn treatment(view: &View, row: &Query, legality: Legality) -> Treatment {
    if let Some(answer) = view.changes.get(&row.value)
        && row.combine != Combine::Never
    {
        return Treatment::stored(row, answer);
    }
    if view.refuses && legality != Legality::Legal {
        return Treatment::Refuse(Status::INVALID_VALUE);
    }
    Treatment::Pass
}

fn is_unstated(view: &View, row: &Query) -> bool {
    view.shown.permits(row) && !view.real.permits(row) && !view.changes.contains_key(&row.value)
}

pub fn device_scope(
    policy: &Policy,
    number: usize,
    view: &View,
    platform: &PlatformView,
    is_custom: bool,
) -> Scope {
    let levels = levels(policy, view, platform.view.real.version);
    Scope::new(format!("device#{number}"), levels, |row, legality| Plan {
        legality,
        obligation: Obligation {
            object_is_sound: row.function == Function::Device,
            ..Obligation::of(&view.real, row, is_custom)
        },
        treatment: treatment(view, row, legality),
        is_unstated: is_unstated(view, row),
    })
}

/// A platform's scope also covers its contexts, queues and other objects: they follow its version.
pub fn platform_scope(policy: &Policy, name: String, platform: &PlatformView) -> Scope {
    let view = &platform.view;
    let carrier = platform.devices.iter().find(|device| device.carries_profile).map(|device| &device.view);
    let profile =
        if carrier.is_some() { policy.profile_answers().unwrap_or_default() } else { Snapshot::new() };
    Scope::new(name, levels(policy, view, view.real.version), |row, legality| {
        // The loader's own answers are not the platform's to hide.
        if row.function == Function::IcdLoader {
            return Plan::UNKNOWN;
        }
        let mut treatment = treatment(view, row, legality);
        if matches!(treatment, Treatment::Pass) {
            if let Some(status) = removed_feature_error(carrier, row) {
                treatment = Treatment::Refuse(status);
            } else if let Some(rewrite) = rewrite(policy, platform, &profile, row) {
                treatment = Treatment::Rewrite(rewrite);
            }
        }
        let obligation = platform_obligation(platform, row);
        Plan { legality, obligation, treatment, is_unstated: is_unstated(view, row) }
    })
}

fn platform_obligation(platform: &PlatformView, row: &Query) -> Obligation {
    let real = &platform.view.real;
    if row.function == Function::Platform {
        return Obligation::of(real, row, false);
    }
    // We do not know which device an object is for, so all of them must owe the answer.
    let levels = || platform.devices.iter().map(|device| &device.view.real).chain([real]);
    Obligation {
        must_answer: levels().all(|level| level.requires(row)),
        in_core: levels().all(|level| level.has_in_core(row)),
        object_is_sound: false,
        custom_device: false,
    }
}

/// What a driver without the feature returns, if the profile has removed it from its `carrier`.
fn removed_feature_error(carrier: Option<&View>, row: &Query) -> Option<Status> {
    let changes = &carrier?.changes;
    let is_zeroed = |query: u32| changes.get(&query) == Some(&Ok(Value::Int(0)));
    match row.function {
        Function::KernelSubGroup if is_zeroed(CL_DEVICE_MAX_NUM_SUB_GROUPS) => {
            Some(Status::INVALID_OPERATION)
        }
        Function::Pipe if is_zeroed(CL_DEVICE_PIPE_SUPPORT) => Some(Status::INVALID_MEM_OBJECT),
        _ => None,
    }
}

fn rewrite(policy: &Policy, platform: &PlatformView, profile: &Snapshot, row: &Query) -> Option<Rewrite> {
    match row.value {
        CL_KERNEL_WORK_GROUP_SIZE => largest_work_group(profile).map(Rewrite::AtMost),
        CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE => {
            let largest = largest_work_group(profile);
            match profile.int(row.value) {
                Some(multiple) => Some(Rewrite::Become(multiple.min(largest.unwrap_or(multiple)))),
                None => largest.map(Rewrite::AtMost),
            }
        }
        CL_PROGRAM_SOURCE if policy.enforce => Some(Rewrite::StripPrelude),
        CL_PROGRAM_BUILD_LOG if policy.enforce => Some(Rewrite::RenumberLog),
        CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR | CL_DEVICES_FOR_GL_CONTEXT_KHR
            if platform.overrides_device_list =>
        {
            Some(Rewrite::ShownDevices)
        }
        _ => None,
    }
}

fn largest_work_group(profile: &Snapshot) -> Option<u64> {
    let limits = [profile.int(CL_DEVICE_MAX_WORK_GROUP_SIZE), profile.int(CL_KERNEL_WORK_GROUP_SIZE)];
    limits.into_iter().flatten().min()
}

#[cfg(test)]
mod tests;
