//! Which platforms and devices the application sees, and in what order.

use super::arrangement::{Arrangement, DeviceView, Messages, PlatformInput, PlatformView};
use super::aspects::aspects;
use super::candidate::{self, Candidate};
use super::{Pattern, Policy, View, angle, device, kernels, platform, rank, unmatched};
use crate::event::Severity;
use crate::spec::table::*;
use crate::spec::version::V1_2;
use crate::spec::{Answers, Level, Snapshot, Value};
use cl_sys::CL_DEVICE_TYPE_DEFAULT;

/// `below_loader` is for icd mode, where the loader reads the view too.
pub fn arrange(policy: &Policy, inputs: &[PlatformInput<'_>], below_loader: bool) -> Arrangement {
    let numbers = candidate::platform_numbers(inputs);
    let by_label = candidate::all(inputs, &numbers);
    let mut by_rank = by_label.clone();
    by_rank.sort_by_cached_key(|candidate| rank::key(candidate.platform, candidate.device));

    let mut messages = Messages::new();
    unmatched::warn_of_selectors(policy, &by_label, &mut messages);
    unmatched::warn_of_patterns(policy, inputs, &mut messages);

    let mut platforms = start_platforms(policy, inputs, &numbers);
    for (index, candidate) in by_rank.iter().enumerate() {
        let platform = &mut platforms[candidate.platform_index];
        let device = start_device(policy, candidate, platform, index + 1);
        platform.devices[candidate.device_index] = device;
    }
    let order = show_devices(policy, if policy.best_first { by_rank } else { by_label }, &mut platforms);
    for (platform, input) in platforms.iter_mut().zip(inputs) {
        finish_platform(policy, platform, input, below_loader, &mut messages);
    }
    let shown = shown_platforms(policy, &platforms, &order);
    Arrangement { platforms, shown, messages }
}

/// Each has a blank entry for each of its devices.
fn start_platforms(policy: &Policy, inputs: &[PlatformInput<'_>], numbers: &[usize]) -> Vec<PlatformView> {
    let mut platforms = Vec::new();
    for (input, &number) in inputs.iter().zip(numbers) {
        let mut platform = PlatformView { number, ..PlatformView::default() };
        platform.devices.resize_with(input.devices.len(), DeviceView::default);
        if policy.is_angle()
            && let Some(why) = angle::drops_platform(input.answers)
        {
            platform.hidden = Some(format!("clamp=angle: {why}"));
        }
        platforms.push(platform);
    }
    platforms
}

fn start_device(
    policy: &Policy,
    candidate: &Candidate<'_>,
    platform: &PlatformView,
    rank: usize,
) -> DeviceView {
    let mut device = DeviceView { label: candidate.label.clone(), rank, ..DeviceView::default() };
    // So far, only the angle clamp can have hidden the platform.
    if platform.hidden.is_some() {
        device.hidden = platform.hidden.clone();
        device.dropped_by_angle = true;
    } else if policy.is_angle()
        && let Some(why) = angle::drops_device(candidate.device)
    {
        device.hidden = Some(format!("clamp=angle: {why}"));
        device.dropped_by_angle = true;
    } else {
        device.hidden = setting_that_hides(policy, candidate);
    }
    device
}

fn setting_that_hides(policy: &Policy, candidate: &Candidate<'_>) -> Option<String> {
    let device = candidate.device;
    if policy.cap().is_some_and(|cap| cap < V1_2) && device.is_custom_device() {
        return Some("max-version: custom devices came with OpenCL 1.2".into());
    }
    if let Some(selector) = policy.hide_devices.iter().find(|selector| candidate.matches(selector)) {
        return Some(format!("hide-devices: it matches `{}`", selector.0));
    }
    if !policy.devices.is_empty() && !policy.devices.iter().any(|selector| candidate.matches(selector)) {
        return Some("devices: no selector matches it".into());
    }
    if let Some(minimum) = policy.min_version
        && device.version(CL_DEVICE_VERSION) < Some(minimum)
    {
        return Some(format!("min-version: it is below {minimum}"));
    }
    let lacking = policy.require.iter().find(|name| !has_aspect_or_extension(device, name))?;
    Some(format!("require: it lacks {lacking}"))
}

fn has_aspect_or_extension(device: &dyn Answers, name: &str) -> bool {
    if aspects(device).contains(&name) {
        return true;
    }
    let pattern = Pattern::new_case_insensitive(name);
    Level::of_device(device).extensions.iter().any(|extension| pattern.matches(extension))
}

/// Fills each platform's `shown`, and returns those devices in one order for all platforms.
fn show_devices<'a>(
    policy: &Policy,
    mut order: Vec<Candidate<'a>>,
    platforms: &mut [PlatformView],
) -> Vec<Candidate<'a>> {
    order.retain(|candidate| candidate.view_in(platforms).hidden.is_none());
    order.sort_by_cached_key(|candidate| {
        policy.devices.iter().position(|selector| candidate.matches(selector))
    });
    if policy.has_profile()
        && let Some((carrier, others)) = order.split_first()
    {
        carrier.view_in(platforms).carries_profile = true;
        for other in others {
            other.view_in(platforms).hidden = Some(format!("profile: {} carries it", carrier.label));
        }
        order.truncate(1);
    }
    for candidate in &order {
        platforms[candidate.platform_index].shown.push(candidate.device_index);
    }
    order
}

/// Where a setting orders the devices, each platform takes the place of its first one.
fn shown_platforms(policy: &Policy, platforms: &[PlatformView], order: &[Candidate<'_>]) -> Vec<usize> {
    let mut shown: Vec<usize> =
        (0..platforms.len()).filter(|&index| platforms[index].hidden.is_none()).collect();
    if policy.orders() {
        shown.sort_by_cached_key(|&index| {
            order.iter().position(|candidate| candidate.platform_index == index).unwrap_or(order.len())
        });
    }
    shown
}

fn finish_platform(
    policy: &Policy,
    platform: &mut PlatformView,
    input: &PlatformInput<'_>,
    below_loader: bool,
    messages: &mut Messages,
) {
    choose_default_device(policy, platform, input);
    let profile = policy.profile_answers();
    clamp_devices(policy, platform, input, profile.as_ref(), messages);

    // A platform with the profile's device follows that device alone.
    let carrier = platform.devices.iter().find(|device| device.carries_profile);
    let (views, profile): (Vec<&View>, _) = match carrier {
        Some(carrier) => (vec![&carrier.view], profile.as_ref()),
        None => (platform.devices.iter().map(|device| &device.view).collect(), None),
    };
    platform.view = platform::clamp(input.answers, &views, policy, profile, below_loader);

    if let Some(why) = &platform.hidden {
        let name = input.answers.label(CL_PLATFORM_NAME);
        messages
            .push((Severity::Warning, format!("platform {} ({name}): dropped by {why}", platform.number)));
    } else if platform.shown.is_empty() {
        platform.hidden = reason_to_hide_empty(policy, platform);
    }
}

fn choose_default_device(policy: &Policy, platform: &mut PlatformView, input: &PlatformInput<'_>) {
    let changes_list = policy.orders() || platform.shown.len() < platform.devices.len();
    platform.overrides_device_list = changes_list || policy.is_angle() || policy.has_profile();
    let first_shown = platform.shown.first().copied();
    if changes_list {
        platform.default = first_shown;
    } else if platform.overrides_device_list {
        platform.default = input.default.or(first_shown);
    }
}

fn clamp_devices(
    policy: &Policy,
    platform: &mut PlatformView,
    input: &PlatformInput<'_>,
    profile: Option<&Snapshot>,
    messages: &mut Messages,
) {
    for (index, (device, &driver)) in platform.devices.iter_mut().zip(&input.devices).enumerate() {
        let profile = if device.carries_profile { profile } else { None };
        let mut clamp_messages = Messages::new();
        device.view = device::clamp(driver, input.answers, policy, profile, &mut clamp_messages);
        let another_is_default = platform.default.is_some_and(|default| default != index);
        let types = device.view.over(driver).int(CL_DEVICE_TYPE).unwrap_or(0);
        if another_is_default && types & CL_DEVICE_TYPE_DEFAULT != 0 {
            device.view.changes.insert(CL_DEVICE_TYPE, Ok(Value::Int(types & !CL_DEVICE_TYPE_DEFAULT)));
        }
        if policy.enforce {
            device.kernels = kernels::Limits::new(driver, &device.view, profile);
            device.kernels.tag_driver_version(driver, &mut device.view);
        }

        let reported = match &device.hidden {
            None => clamp_messages,
            Some(why) if device.dropped_by_angle && platform.hidden.is_none() => {
                vec![(Severity::Warning, format!("dropped by {why}"))]
            }
            // The user asked for it to be hidden, or its platform gets the warning.
            Some(_) => continue,
        };
        for (severity, message) in reported {
            let name = driver.label(CL_DEVICE_NAME);
            messages.push((severity, format!("device {} ({name}): {message}", device.label)));
        }
    }
}

/// For a platform that shows no device.
fn reason_to_hide_empty(policy: &Policy, platform: &PlatformView) -> Option<String> {
    match platform.devices.last().and_then(|device| device.hidden.as_ref()) {
        Some(why) => Some(format!("its last device is hidden by {why}")),
        None if policy.hide_empty_platforms => Some("hide-empty-platforms: it has no device".into()),
        None if policy.has_profile() => Some("profile: it has no device to carry it".into()),
        None => None,
    }
}
