//! The coherent clamp of one device: choose its level, then make every answer follow.

use super::arrangement::Messages;
use super::dependents::{drop_orphans, follow_c_versions, follow_features};
use super::draft::{DEVICE_LEVEL, Draft};
use super::overlay::Overlay;
use super::{Policy, View, angle, honest};
use crate::event::Severity;
use crate::spec::extensions::{self, FP64, IMAGE2D_FROM_BUFFER};
use crate::spec::table::*;
use crate::spec::version::*;
use crate::spec::{Answers, Function, Level, Snapshot, Value, Version, minimums};

/// `profile` is given for the one device that carries it.
pub fn clamp(
    driver: &dyn Answers,
    platform: &dyn Answers,
    policy: &Policy,
    profile: Option<&Snapshot>,
    messages: &mut Messages,
) -> View {
    let real = Level::of_device(driver);
    if !policy.clamps() {
        return View::unchanged(real);
    }
    let mut draft = Draft::new(driver, &real);
    let overlay = Overlay::new(policy, profile, Function::Device, CL_DEVICE_VERSION, CL_DEVICE_EXTENSIONS);
    let excess = overlay.apply(&mut draft);
    let mut start = overlay.start(&real);
    if policy.is_angle() && profile.is_none() {
        add_angle_extensions(driver, policy, &mut draft, &mut start, messages);
    }

    let mut version = start.version.map(|version| policy.capped(version));
    // An exact profile's own version stands, whatever the device lacks.
    let is_exact_version = overlay.is_exact() && version == start.version;
    if !is_exact_version && let Some(target) = version {
        version = Some(honest_version(&draft, platform, &start, target, messages));
    }
    let extensions = start.extensions.iter().filter(|name| policy.allows(name)).cloned().collect();
    let mut shown = Level { version, extensions };
    if !policy.is_verbatim() {
        keep_required(&mut shown, &real, &start, messages);
        draft.align_lists();
        meet_minimums(&mut draft, &mut shown, &overlay.answers, messages);
        drop_orphans(&mut shown, &real.joined([&start]));
    }
    let absent = follow_features(&mut draft, &mut shown, policy.is_verbatim());
    follow_c_versions(&mut draft, &shown, &absent);
    draft.write_level(&DEVICE_LEVEL, &shown);

    let mut wanted = shown.clone();
    if profile.is_some() && !overlay.is_exact() {
        raise_to_profile(&mut wanted, overlay.level(&shown), &real, policy);
        report_excess(excess, &wanted, &shown, messages);
    }
    draft.finish(shown, wanted, overlay.verbatim())
}

fn add_angle_extensions(
    driver: &dyn Answers,
    policy: &Policy,
    draft: &mut Draft<'_>,
    start: &mut Level,
    messages: &mut Messages,
) {
    let mut added = Vec::new();
    for &name in angle::additions(driver) {
        if policy.allows(name) && !start.lists(name) {
            start.extensions.insert(name.into());
            added.push(name);
        }
    }
    if added.contains(&IMAGE2D_FROM_BUFFER) {
        angle::give_image_alignments(draft);
    }
    if !added.is_empty() {
        let message = format!("the angle clamp adds {}, as ANGLE does for CUDA devices", added.join(" and "));
        messages.push((Severity::Note, message));
    }
}

/// `target`, or with a warning the highest version below it whose requirements the device meets.
fn honest_version(
    draft: &Draft<'_>,
    platform: &dyn Answers,
    start: &Level,
    target: Version,
    messages: &mut Messages,
) -> Version {
    let has_host_timer = target < V2_1 || platform.has(CL_PLATFORM_HOST_TIMER_RESOLUTION);
    let (version, missing) = honest::highest(draft, start, target, has_host_timer);
    if version != target {
        let missing = missing.join(", ");
        let message =
            format!("cannot honestly be OpenCL {target}, as it lacks {missing}; shown as {version}");
        messages.push((Severity::Warning, message));
    }
    version
}

/// Adds what the profile asks for, the settings allow and the hardware lacks.
fn raise_to_profile(wanted: &mut Level, profile: Level, real: &Level, policy: &Policy) {
    let version = profile.version.map(|version| policy.capped(version));
    wanted.version = wanted.version.max(version);
    for name in profile.extensions {
        if !real.lists(&name) && policy.allows(&name) {
            wanted.extensions.insert(name);
        }
    }
}

fn report_excess(mut excess: Vec<String>, wanted: &Level, shown: &Level, messages: &mut Messages) {
    if let (Some(wanted), Some(shown)) = (wanted.version, shown.version)
        && wanted > shown
    {
        excess.insert(0, format!("OpenCL {wanted} (here {shown})"));
    }
    let missing: Vec<&str> = wanted.extensions.difference(&shown.extensions).map(String::as_str).collect();
    if !missing.is_empty() {
        excess.push(format!("the extensions {}", missing.join(" ")));
    }
    if !excess.is_empty() {
        let message = format!(
            "the profile exceeds the hardware, which is shown instead (profile-mode=exact would not): {}",
            excess.join("; ")
        );
        messages.push((Severity::Warning, message));
    }
}

/// Puts back the hidden extensions that the shown version requires.
fn keep_required(shown: &mut Level, real: &Level, start: &Level, messages: &mut Messages) {
    let Some(version) = shown.version else { return };
    let mut kept = Vec::new();
    for name in extensions::required(version) {
        if (real.lists(name) || start.lists(name)) && !shown.lists(name) {
            shown.extensions.insert(name.into());
            kept.push(name);
        }
    }
    if !kept.is_empty() {
        let message = format!("OpenCL {version} requires {}, so that stays", kept.join(", "));
        messages.push((Severity::Warning, message));
    }
}

fn meet_minimums(draft: &mut Draft<'_>, shown: &mut Level, profile: &Snapshot, messages: &mut Messages) {
    let memory = Memory::of(draft);
    if let Some(Memory { global, allocation }) = memory
        && profile.contains_key(&CL_DEVICE_GLOBAL_MEM_SIZE)
    {
        draft.put(CL_DEVICE_MAX_MEM_ALLOC_SIZE, Value::Int(allocation.min(global)));
    }
    // 1.x asks more than later versions in two places.
    if let Some(version) = shown.version
        && version.major == 1
        && draft.real.at_least(V2_0)
    {
        if let Some(memory) = memory {
            meet_allocation_minimum(draft, version, memory, profile, messages);
        }
        hide_weak_doubles(draft, version, shown, messages);
    }
}

/// In bytes.
#[derive(Clone, Copy)]
struct Memory {
    global: u64,
    allocation: u64,
}

impl Memory {
    fn of(device: &dyn Answers) -> Option<Self> {
        let global = device.int(CL_DEVICE_GLOBAL_MEM_SIZE);
        let allocation = device.int(CL_DEVICE_MAX_MEM_ALLOC_SIZE);
        Some(Self { global: global?, allocation: allocation? })
    }
}

fn meet_allocation_minimum(
    draft: &mut Draft<'_>,
    version: Version,
    Memory { global, allocation }: Memory,
    profile: &Snapshot,
    messages: &mut Messages,
) {
    if allocation < minimums::allocation(version, draft.is_embedded_device(), 0) {
        let message =
            format!("its largest allocation, {allocation} bytes, is below the minimum of OpenCL {version}");
        messages.push((Severity::Warning, message));
        return;
    }
    let only_allocation_set = profile.contains_key(&CL_DEVICE_MAX_MEM_ALLOC_SIZE)
        && !profile.contains_key(&CL_DEVICE_GLOBAL_MEM_SIZE);
    if allocation < global / 4 && !only_allocation_set {
        let lowered = allocation * 4;
        draft.put(CL_DEVICE_GLOBAL_MEM_SIZE, Value::Int(lowered));
        let message = format!(
            "global memory is shown as {lowered} bytes: OpenCL {version} allows only four times the largest \
             allocation"
        );
        messages.push((Severity::Note, message));
    }
}

fn hide_weak_doubles(draft: &Draft<'_>, version: Version, shown: &mut Level, messages: &mut Messages) {
    let needed = minimums::double_config(version);
    let config = draft.untouched().int(CL_DEVICE_DOUBLE_FP_CONFIG).unwrap_or(0);
    if config != 0 && config & needed != needed && shown.lists(FP64) {
        shown.extensions.remove(FP64);
        let message =
            format!("{FP64} is hidden: its doubles lack rounding modes that OpenCL {version} requires");
        messages.push((Severity::Warning, message));
    }
}
