//! Which platforms and devices the application sees, and in what order.

use super::arrangement::{Arrangement, DeviceView, Messages, PlatformInput, PlatformView};
use super::aspects::aspects;
use super::{Pattern, Policy, Selector, View, angle, device, kernels, platform, rank};
use crate::event::Severity;
use crate::spec::table::*;
use crate::spec::text::did_you_mean;
use crate::spec::{Answers, Level, Value};
use cl_sys::{CL_DEVICE_TYPE_CPU, CL_DEVICE_TYPE_DEFAULT, CL_DEVICE_TYPE_GPU};
use std::cmp::Reverse;

/// `below_loader` is for icd mode, where the loader reads the view too.
pub fn arrange(policy: &Policy, inputs: &[PlatformInput<'_>], below_loader: bool) -> Arrangement {
    let mut messages = Messages::new();
    let mut platforms = numbered(inputs);
    // Every device as (platform, device), by `P:D`.
    let mut all: Vec<(usize, usize)> = inputs
        .iter()
        .enumerate()
        .flat_map(|(p, input)| (0..input.devices.len()).map(move |d| (p, d)))
        .collect();
    all.sort_by_cached_key(|&(p, _)| platforms[p].number);
    let mut ranked = all.clone();
    ranked.sort_by_cached_key(|&(p, d)| rank::key(inputs[p].answers, inputs[p].devices[d]));
    for (rank, &(p, d)) in ranked.iter().enumerate() {
        platforms[p].devices[d].rank = rank + 1;
    }
    warn_of_idle_selectors(policy, inputs, &platforms, &all, &mut messages);

    warn_of_idle_patterns(policy, inputs, &mut messages);

    for (platform, input) in platforms.iter_mut().zip(inputs) {
        platform.hidden = policy
            .is_angle()
            .then(|| angle::drops_platform(input.answers))
            .flatten()
            .map(|why| format!("clamp=angle: {why}"));
        for (device, answers) in platform.devices.iter_mut().zip(&input.devices) {
            device.hidden = platform
                .hidden
                .clone()
                .or_else(|| reason_to_hide(policy, &device.label, input.answers, *answers));
        }
    }
    let mut order = if policy.best_first { ranked } else { all };
    order.retain(|&(p, d)| platforms[p].devices[d].hidden.is_none());
    order.sort_by_cached_key(|&(p, d)| {
        policy.devices.iter().position(|selector| {
            selector.matches(&platforms[p].devices[d].label, inputs[p].answers, inputs[p].devices[d])
        })
    });
    if let Some(&(p, d)) = order.first().filter(|_| policy.has_profile()) {
        platforms[p].devices[d].carries_profile = true;
        let why = format!("profile: {} carries it", platforms[p].devices[d].label);
        order.drain(1..).for_each(|(p, d)| platforms[p].devices[d].hidden = Some(why.clone()));
    }
    for &(p, d) in &order {
        platforms[p].shown.push(d);
    }
    for (platform, input) in platforms.iter_mut().zip(inputs) {
        finish_platform(policy, platform, input, below_loader, &mut messages);
    }

    let mut shown: Vec<usize> = (0..inputs.len()).filter(|&p| platforms[p].hidden.is_none()).collect();
    if policy.orders() {
        shown.sort_by_cached_key(|&p| order.iter().take_while(|entry| entry.0 != p).count());
    }
    Arrangement { platforms, shown, messages }
}

/// Numbers that depend on neither the loader nor the mode: ocl-icd's order, with ties by name.
fn numbered(inputs: &[PlatformInput<'_>]) -> Vec<PlatformView> {
    let mut sorted: Vec<usize> = (0..inputs.len()).collect();
    sorted.sort_by_cached_key(|&p| {
        let PlatformInput { answers, devices, .. } = &inputs[p];
        let count = |kind: u64| {
            devices
                .iter()
                .filter(|device| device.int(CL_DEVICE_TYPE).is_some_and(|bits| bits & kind != 0))
                .count()
        };
        (
            Reverse((count(CL_DEVICE_TYPE_GPU), count(CL_DEVICE_TYPE_CPU), devices.len())),
            answers.label(CL_PLATFORM_NAME),
            answers.label(CL_PLATFORM_VERSION),
        )
    });
    let view = |(p, input): (usize, &PlatformInput<'_>)| {
        let number = sorted.iter().take_while(|&&other| other != p).count();
        let devices = (0..input.devices.len())
            .map(|d| DeviceView { label: format!("{number}:{d}"), ..DeviceView::default() });
        PlatformView { number, devices: devices.collect(), ..PlatformView::default() }
    };
    inputs.iter().enumerate().map(view).collect()
}

fn warn_of_idle_selectors(
    policy: &Policy,
    inputs: &[PlatformInput<'_>],
    platforms: &[PlatformView],
    all: &[(usize, usize)],
    messages: &mut Messages,
) {
    let label = |p: usize, d: usize| &platforms[p].devices[d].label;
    for (setting, selectors) in [("devices", &policy.devices), ("hide-devices", &policy.hide_devices)] {
        for selector in selectors.iter().filter(|selector| {
            !all.iter().any(|&(p, d)| selector.matches(label(p, d), inputs[p].answers, inputs[p].devices[d]))
        }) {
            let describe = |&(p, d): &(usize, usize)| {
                format!(
                    "{} {} ({})",
                    label(p, d),
                    inputs[p].devices[d].label(CL_DEVICE_NAME),
                    inputs[p].answers.label(CL_PLATFORM_NAME)
                )
            };
            let devices: Vec<String> = all.iter().map(describe).collect();
            messages.push((
                Severity::Warning,
                format!(
                    "{setting}: `{}` matches no device. The devices are: {}",
                    selector.0,
                    devices.join("; ")
                ),
            ));
        }
    }
}

/// A misspelt name would hide nothing, and replace the default clamp as well.
fn warn_of_idle_patterns(policy: &Policy, inputs: &[PlatformInput<'_>], messages: &mut Messages) {
    if policy.hide_extensions.is_empty() {
        return;
    }
    let of_devices =
        inputs.iter().flat_map(|input| &input.devices).flat_map(|device| device.words(CL_DEVICE_EXTENSIONS));
    let of_platforms = inputs.iter().flat_map(|input| input.answers.words(CL_PLATFORM_EXTENSIONS));
    let listed: Vec<String> = of_devices.chain(of_platforms).flatten().collect();
    for pattern in &policy.hide_extensions {
        if !listed.iter().any(|name| pattern.matches(name)) {
            let hint = did_you_mean(&pattern.to_string(), &listed);
            messages.push((
                Severity::Warning,
                format!("hide-extensions: `{pattern}` matches no extension here{hint}"),
            ));
        }
    }
}

fn reason_to_hide(
    policy: &Policy,
    label: &str,
    platform: &dyn Answers,
    device: &dyn Answers,
) -> Option<String> {
    let matches = |selector: &&Selector| selector.matches(label, platform, device);
    if let Some(why) = policy.is_angle().then(|| angle::drops_device(device)).flatten() {
        return Some(format!("clamp=angle: {why}"));
    }
    if policy.cap().is_some_and(|cap| cap < crate::spec::version::V1_2) && device.is_custom_device() {
        return Some("max-version: custom devices came with OpenCL 1.2".into());
    }
    if let Some(selector) = policy.hide_devices.iter().find(matches) {
        return Some(format!("hide-devices: it matches `{}`", selector.0));
    }
    if !policy.devices.is_empty() && policy.devices.iter().find(matches).is_none() {
        return Some("devices: no selector matches it".into());
    }
    if let Some(minimum) =
        policy.min_version.filter(|&minimum| device.version(CL_DEVICE_VERSION) < Some(minimum))
    {
        return Some(format!("min-version: it is below {minimum}"));
    }
    let has = |name: &str| {
        aspects(device).contains(&name)
            || Level::of_device(device)
                .extensions
                .iter()
                .any(|own| Pattern::new_case_insensitive(name).matches(own))
    };
    policy.require.iter().find(|name| !has(name)).map(|name| format!("require: it lacks {name}"))
}

fn finish_platform(
    policy: &Policy,
    platform: &mut PlatformView,
    input: &PlatformInput<'_>,
    below_loader: bool,
    messages: &mut Messages,
) {
    platform.overrides_device_list = policy.is_angle()
        || policy.orders()
        || policy.has_profile()
        || platform.shown.len() < platform.devices.len();
    let drivers_default =
        input.default.filter(|_| !policy.orders() && platform.shown.len() == platform.devices.len());
    platform.default =
        drivers_default.or(platform.shown.first().copied()).filter(|_| platform.overrides_device_list);

    let profile = policy.profile_answers();
    for (d, (device, answers)) in platform.devices.iter_mut().zip(&input.devices).enumerate() {
        let mut own = Messages::new();
        let profile = profile.as_ref().filter(|_| device.carries_profile);
        device.view = device::clamp(*answers, input.answers, policy, profile, &mut own);
        let stray_default = device.view.over(*answers).int(CL_DEVICE_TYPE).filter(|bits| {
            bits & CL_DEVICE_TYPE_DEFAULT != 0 && platform.default.is_some_and(|default| default != d)
        });
        device.view.changes.extend(
            stray_default.map(|bits| (CL_DEVICE_TYPE, Ok(Value::Int(bits & !CL_DEVICE_TYPE_DEFAULT)))),
        );
        if policy.enforce {
            device.kernels = kernels::Limits::new(*answers, &device.view, profile);
            device.kernels.tag_driver_version(*answers, &mut device.view);
        }
        match &device.hidden {
            None => {}
            // The user asked for the others.
            Some(why) if why.starts_with("clamp") && platform.hidden.is_none() => {
                own = vec![(Severity::Warning, format!("dropped by {why}"))]
            }
            Some(_) => own.clear(),
        }
        let name = || format!("device {} ({})", device.label, answers.label(CL_DEVICE_NAME));
        messages
            .extend(own.into_iter().map(|(severity, message)| (severity, format!("{}: {message}", name()))));
    }

    let carried = profile.as_ref().filter(|_| platform.devices.iter().any(|device| device.carries_profile));
    let views: Vec<&View> = platform
        .devices
        .iter()
        .filter(|device| carried.is_none() || device.carries_profile)
        .map(|device| &device.view)
        .collect();
    platform.view = platform::clamp(input.answers, &views, policy, carried, below_loader);
    if let Some(why) = &platform.hidden {
        messages.push((
            Severity::Warning,
            format!(
                "platform {} ({}): dropped by {why}",
                platform.number,
                input.answers.label(CL_PLATFORM_NAME)
            ),
        ));
    } else if platform.shown.is_empty() {
        platform.hidden = match platform.devices.last().and_then(|device| device.hidden.as_ref()) {
            Some(why) => Some(format!("its last device is hidden by {why}")),
            None if policy.hide_empty_platforms => Some("hide-empty-platforms: it has no device".into()),
            None => policy.has_profile().then(|| "profile: it has no device to carry it".into()),
        };
    }
}
