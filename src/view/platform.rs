//! A platform's view follows those of its devices.

use super::device::drop_orphans;
use super::draft::{Draft, PLATFORM_LEVEL};
use super::overlay::Overlay;
use super::{Policy, View};
use crate::spec::extensions::ICD;
use crate::spec::table::*;
use crate::spec::version::V1_2;
use crate::spec::{Answers, Function, Level, Snapshot};

/// `below_loader`: a loader reads these answers, and must still recognise an ICD.
pub fn clamp(
    driver: &dyn Answers,
    devices: &[&View],
    policy: &Policy,
    profile: Option<&Snapshot>,
    below_loader: bool,
) -> View {
    let own = Level::of_platform(driver);
    let with_devices =
        |level: &Level, pick: fn(&View) -> &Level| level.joined(devices.iter().map(|view| pick(view)));
    let real = with_devices(&own, |view| &view.real);
    if !policy.clamps() {
        return View::unchanged(real);
    }
    let mut overlay =
        Overlay::new(policy, profile, Function::Platform, CL_PLATFORM_VERSION, CL_PLATFORM_EXTENSIONS);
    let start = overlay.start(&own);
    let mut shown = start.clone();
    let highest_device = devices.iter().filter_map(|view| view.shown.version).max();
    let verbatim = policy.is_verbatim() && overlay.answers.contains_key(&CL_PLATFORM_VERSION);
    shown.version = start.version.map(|version| {
        // A profile that gives only the device's version lowers both.
        let only_device = profile
            .filter(|profile| !profile.contains_key(&CL_PLATFORM_VERSION))
            .and_then(|profile| profile.version(CL_DEVICE_VERSION));
        let capped = [policy.cap(), only_device].into_iter().flatten().fold(version, Ord::min);
        // A platform is 2.x only as far as one of its devices honestly is.
        let honest = if capped.major == 2 && Some(capped) < own.version {
            highest_device.unwrap_or(V1_2).min(capped)
        } else {
            capped
        };
        if verbatim {
            version
        } else {
            honest.max(
                highest_device
                    .filter(|_| overlay.is_exact() || highest_device <= own.version)
                    .unwrap_or(honest),
            )
        }
    });
    if !(policy.is_verbatim() && overlay.answers.contains_key(&CL_PLATFORM_EXTENSIONS)) {
        shown.extensions.retain(|name| match devices.iter().any(|view| view.real.lists(name)) {
            true => devices.iter().any(|view| view.shown.lists(name)),
            false => policy.allows(name),
        });
        drop_orphans(&mut shown, &own);
    }
    if below_loader {
        let listed = shown.clone();
        shown.extensions.retain(|name| !name.starts_with(ICD) || own.lists(name));
        shown.extensions.extend(own.extensions.get(ICD).cloned());
        overlay.answers.remove(&CL_PLATFORM_ICD_SUFFIX_KHR);
        if shown != listed {
            overlay.answers.retain(|query, _| {
                ![CL_PLATFORM_EXTENSIONS, CL_PLATFORM_EXTENSIONS_WITH_VERSION].contains(query)
            });
        }
    }

    let mut draft = Draft::new(driver, &own);
    overlay.apply(&mut draft);
    // Which queries exist depends on the devices' extensions too; the lists do not.
    draft.write_level(&PLATFORM_LEVEL, &shown);
    let mut wanted = with_devices(&shown, |view| &view.wanted);
    wanted.version = devices.iter().map(|view| view.wanted.version).fold(shown.version, Ord::max);
    if let Some(asked) = overlay.answers.version(CL_PLATFORM_VERSION) {
        wanted.version = wanted.version.max(Some(policy.cap().map_or(asked, |cap| cap.min(asked))));
    }
    let view = draft.finish(with_devices(&shown, |view| &view.shown), wanted, overlay.verbatim());
    View { real, ..view }
}
