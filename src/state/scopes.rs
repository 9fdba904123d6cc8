//! Turns the view of a platform or device into a plan for each query.

use super::plan::{Plan, Rewrite, Scope, Treatment};
use crate::rules::answer::Obligation;
use crate::rules::call::{Legality, Levels};
use crate::spec::query::Combine;
use crate::spec::table::*;
use crate::spec::{Answers, Function, Query, Status, Value, Version};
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
    match view.changes.get(&row.value).filter(|_| row.combine != Combine::Never) {
        Some(answer) => Treatment::stored(row, answer),
        None if view.refuses && legality != Legality::Legal => Treatment::Refuse(Status::INVALID_VALUE),
        None => Treatment::Pass,
    }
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
    Scope::new(
        format!("device#{number}"),
        levels(policy, view, platform.view.real.version),
        |row, legality| {
            let obligation = Obligation {
                object_is_sound: row.function == Function::Device,
                ..Obligation::of(&view.real, row, is_custom)
            };
            Plan {
                legality,
                obligation,
                treatment: treatment(view, row, legality),
                is_unstated: is_unstated(view, row),
            }
        },
    )
}

/// A platform's scope also covers its contexts, queues and other objects: they follow its version.
pub fn platform_scope(policy: &Policy, name: String, view: &PlatformView) -> Scope {
    let real = &view.view.real;
    let carrier = view.devices.iter().find(|device| device.carries_profile);
    let profile = policy.profile_answers().filter(|_| carrier.is_some()).unwrap_or_default();
    let largest_group = [CL_DEVICE_MAX_WORK_GROUP_SIZE, CL_KERNEL_WORK_GROUP_SIZE]
        .iter()
        .filter_map(|&query| profile.int(query))
        .min();
    let is_zeroed = |query: u32| {
        carrier.is_some_and(|device| device.view.changes.get(&query) == Some(&Ok(Value::Int(0))))
    };
    let rewrite = |row: &Query| match row.value {
        CL_KERNEL_WORK_GROUP_SIZE => largest_group.map(Rewrite::AtMost),
        CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE => match profile.int(row.value) {
            Some(multiple) => Some(Rewrite::Become(multiple.min(largest_group.unwrap_or(multiple)))),
            None => largest_group.map(Rewrite::AtMost),
        },
        CL_PROGRAM_SOURCE => policy.enforce.then_some(Rewrite::StripPrelude),
        CL_PROGRAM_BUILD_LOG => policy.enforce.then_some(Rewrite::RenumberLog),
        CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR | CL_DEVICES_FOR_GL_CONTEXT_KHR => {
            view.overrides_device_list.then_some(Rewrite::ShownDevices)
        }
        _ => None,
    };
    Scope::new(name, levels(policy, &view.view, real.version), |row, legality| {
        let own = row.function == Function::Platform;
        // We do not know which device an object is for, so all of them must owe the answer.
        let all_owe = |owes: fn(&crate::spec::Level, &Query) -> bool| {
            owes(real, row) && (own || view.devices.iter().all(|device| owes(&device.view.real, row)))
        };
        let obligation = Obligation {
            must_answer: all_owe(crate::spec::Level::requires),
            in_core: all_owe(crate::spec::Level::has_in_core),
            object_is_sound: own,
            custom_device: false,
        };
        let treatment = match (row.function, treatment(&view.view, row, legality)) {
            // The loader's own answers are not the platform's to hide.
            (Function::IcdLoader, _) => return Plan::UNKNOWN,
            (Function::KernelSubGroup, Treatment::Pass) if is_zeroed(CL_DEVICE_MAX_NUM_SUB_GROUPS) => {
                Treatment::Refuse(Status::INVALID_OPERATION)
            }
            (Function::Pipe, Treatment::Pass) if is_zeroed(CL_DEVICE_PIPE_SUPPORT) => {
                Treatment::Refuse(Status::INVALID_MEM_OBJECT)
            }
            (_, Treatment::Pass) => rewrite(row).map_or(Treatment::Pass, Treatment::Rewrite),
            (_, other) => other,
        };
        Plan { legality, obligation, treatment, is_unstated: is_unstated(&view.view, row) }
    })
}

#[cfg(test)]
mod tests;
