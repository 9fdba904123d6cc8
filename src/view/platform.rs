//! A platform's view follows those of its devices.

use super::dependents::drop_orphans;
use super::draft::{Draft, PLATFORM_LEVEL};
use super::overlay::Overlay;
use super::{Policy, View};
use crate::spec::extensions::ICD;
use crate::spec::table::*;
use crate::spec::version::V1_2;
use crate::spec::{Answers, Function, Level, Snapshot, Version};

/// `below_loader`: a loader reads these answers, and must still recognise an ICD.
pub fn clamp(
    driver: &dyn Answers,
    devices: &[&View],
    policy: &Policy,
    profile: Option<&Snapshot>,
    below_loader: bool,
) -> View {
    let own = Level::of_platform(driver);
    let real = own.joined(devices.iter().map(|view| &view.real));
    if !policy.clamps() {
        return View::unchanged(real);
    }
    let mut overlay =
        Overlay::new(policy, profile, Function::Platform, CL_PLATFORM_VERSION, CL_PLATFORM_EXTENSIONS);
    let is_verbatim = |query: u32| policy.is_verbatim() && overlay.answers.contains_key(&query);
    let mut shown = overlay.start(&own);
    if !is_verbatim(CL_PLATFORM_VERSION)
        && let Some(version) = shown.version
    {
        let capped = capped_version(version, policy, profile);
        shown.version = Some(follow_device_versions(capped, &own, devices, overlay.is_exact()));
    }
    if !is_verbatim(CL_PLATFORM_EXTENSIONS) {
        shown.extensions.retain(|name| shows_extension(name, devices, policy));
        drop_orphans(&mut shown, &own);
    }
    if below_loader {
        keep_icd_answers(&mut shown, &own, &mut overlay.answers);
    }

    let mut draft = Draft::new(driver, &own);
    overlay.apply(&mut draft);
    // Which queries exist depends on the devices' extensions too; the lists do not.
    draft.write_level(&PLATFORM_LEVEL, &shown);
    let wanted = wanted_level(&shown, devices, policy, &overlay.answers);
    let shown = shown.joined(devices.iter().map(|view| &view.shown));
    View { real, ..draft.finish(shown, wanted, overlay.verbatim()) }
}

fn capped_version(version: Version, policy: &Policy, profile: Option<&Snapshot>) -> Version {
    let capped = policy.capped(version);
    // A profile that gives only the device's version lowers both.
    if let Some(profile) = profile
        && !profile.contains_key(&CL_PLATFORM_VERSION)
        && let Some(device_version) = profile.version(CL_DEVICE_VERSION)
    {
        return capped.min(device_version);
    }
    capped
}

fn follow_device_versions(mut version: Version, own: &Level, devices: &[&View], is_exact: bool) -> Version {
    let highest_device = devices.iter().filter_map(|view| view.shown.version).max();
    // A platform is 2.x only as far as one of its devices honestly is.
    if version.major == 2 && Some(version) < own.version {
        version = version.min(highest_device.unwrap_or(V1_2));
    }
    // It is not below its devices, unless the driver has it so.
    if let Some(highest) = highest_device
        && (is_exact || own.at_least(highest))
    {
        version = version.max(highest);
    }
    version
}

/// An extension that devices have too stays as long as one of them shows it.
fn shows_extension(name: &str, devices: &[&View], policy: &Policy) -> bool {
    if devices.iter().any(|view| view.real.lists(name)) {
        return devices.iter().any(|view| view.shown.lists(name));
    }
    policy.allows(name)
}

/// Keeps the driver's `cl_khr_icd` and suffix, and adds no ICD extension that it lacks.
fn keep_icd_answers(shown: &mut Level, own: &Level, profile: &mut Snapshot) {
    let before = shown.clone();
    shown.extensions.retain(|name| !name.starts_with(ICD) || own.lists(name));
    if own.lists(ICD) {
        shown.extensions.insert(ICD.into());
    }
    profile.remove(&CL_PLATFORM_ICD_SUFFIX_KHR);
    if *shown != before {
        profile.remove(&CL_PLATFORM_EXTENSIONS);
        profile.remove(&CL_PLATFORM_EXTENSIONS_WITH_VERSION);
    }
}

fn wanted_level(shown: &Level, devices: &[&View], policy: &Policy, profile: &Snapshot) -> Level {
    let mut wanted = shown.joined(devices.iter().map(|view| &view.wanted));
    for device in devices {
        wanted.version = wanted.version.max(device.wanted.version);
    }
    if let Some(asked) = profile.version(CL_PLATFORM_VERSION) {
        wanted.version = wanted.version.max(Some(policy.capped(asked)));
    }
    wanted
}
