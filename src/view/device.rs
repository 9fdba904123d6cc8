//! The coherent clamp of one device: choose its level, then make every answer follow.

use super::arrangement::Messages;
use super::draft::{DEVICE_LEVEL, Draft};
use super::overlay::Overlay;
use super::{Policy, View, angle, honest};
use crate::event::Severity;
use crate::spec::extensions::{self, FP64, IMAGE2D_FROM_BUFFER};
use crate::spec::features::{EXTENSION_MACROS, FEATURES, Feature};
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
        let added: Vec<&str> = angle::additions(driver)
            .iter()
            .copied()
            .filter(|name| policy.allows(name) && start.extensions.insert((*name).into()))
            .collect();
        if added.contains(&IMAGE2D_FROM_BUFFER) {
            angle::give_image_alignments(&mut draft);
        }
        if !added.is_empty() {
            messages.push((
                Severity::Note,
                format!("the angle clamp adds {}, as ANGLE does for CUDA devices", added.join(" and ")),
            ));
        }
    }

    let version = start.version.map(|start_version| {
        let target = policy.cap().map_or(start_version, |cap| cap.min(start_version));
        if overlay.is_exact() && target == start_version {
            return target;
        }
        let has_host_timer = target < V2_1 || platform.has(CL_PLATFORM_HOST_TIMER_RESOLUTION);
        let (version, missing) = honest::highest(&draft, &start, target, has_host_timer);
        if version != target {
            messages.push((
                Severity::Warning,
                format!(
                    "cannot honestly be OpenCL {target}, as it lacks {}; shown as {version}",
                    missing.join(", ")
                ),
            ));
        }
        version
    });
    let mut shown = Level {
        version,
        extensions: start.extensions.iter().filter(|name| policy.allows(name)).cloned().collect(),
    };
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
        let asked = overlay.level(&shown);
        wanted.version = asked
            .version
            .map(|version| policy.cap().map_or(version, |cap| cap.min(version)))
            .max(shown.version);
        wanted
            .extensions
            .extend(asked.extensions.into_iter().filter(|name| !real.lists(name) && policy.allows(name)));
        report_excess(excess, &wanted, &shown, messages);
    }
    draft.finish(shown, wanted, overlay.verbatim())
}

fn report_excess(mut excess: Vec<String>, wanted: &Level, shown: &Level, messages: &mut Messages) {
    if let Some((wanted, shown)) = wanted.version.zip(shown.version).filter(|(wanted, shown)| wanted > shown)
    {
        excess.insert(0, format!("OpenCL {wanted} (here {shown})"));
    }
    let missing: Vec<&str> = wanted.extensions.difference(&shown.extensions).map(String::as_str).collect();
    if !missing.is_empty() {
        excess.push(format!("the extensions {}", missing.join(" ")));
    }
    if !excess.is_empty() {
        messages.push((
            Severity::Warning,
            format!(
                "the profile exceeds the hardware, which is shown instead (profile-mode=exact would not): {}",
                excess.join("; ")
            ),
        ));
    }
}

fn keep_required(shown: &mut Level, real: &Level, start: &Level, messages: &mut Messages) {
    let Some(version) = shown.version else { return };
    let kept: Vec<&str> = extensions::required(version)
        .filter(|name| (real.lists(name) || start.lists(name)) && shown.extensions.insert((*name).into()))
        .collect();
    if !kept.is_empty() {
        messages.push((
            Severity::Warning,
            format!("OpenCL {version} requires {}, so that stays", kept.join(", ")),
        ));
    }
}

/// 1.x asks more than later versions in two places.
fn meet_minimums(draft: &mut Draft<'_>, shown: &mut Level, profile: &Snapshot, messages: &mut Messages) {
    let memory = draft.int(CL_DEVICE_GLOBAL_MEM_SIZE).zip(draft.int(CL_DEVICE_MAX_MEM_ALLOC_SIZE));
    if let Some((global, allocation)) = memory.filter(|_| profile.contains_key(&CL_DEVICE_GLOBAL_MEM_SIZE)) {
        draft.put(CL_DEVICE_MAX_MEM_ALLOC_SIZE, Value::Int(allocation.min(global)));
    }
    let Some(version) = shown.version.filter(|version| version.major == 1 && draft.real.at_least(V2_0))
    else {
        return;
    };
    if let Some((global, allocation)) = memory {
        let embedded = draft.is_embedded_device();
        let only_allocation_set = profile.contains_key(&CL_DEVICE_MAX_MEM_ALLOC_SIZE)
            && !profile.contains_key(&CL_DEVICE_GLOBAL_MEM_SIZE);
        if allocation < minimums::allocation(version, embedded, 0) {
            messages.push((
                Severity::Warning,
                format!(
                    "its largest allocation, {allocation} bytes, is below the minimum of OpenCL {version}"
                ),
            ));
        } else if allocation < global / 4 && !only_allocation_set {
            draft.put(CL_DEVICE_GLOBAL_MEM_SIZE, Value::Int(allocation * 4));
            messages.push((Severity::Note, format!("global memory is shown as {} bytes: OpenCL {version} allows only four times the largest allocation", allocation * 4)));
        }
    }
    let needed = minimums::double_config(version);
    let falls_short = draft
        .untouched()
        .int(CL_DEVICE_DOUBLE_FP_CONFIG)
        .is_some_and(|config| config != 0 && config & needed != needed);
    if falls_short && shown.extensions.remove(FP64) {
        messages.push((
            Severity::Warning,
            format!("{FP64} is hidden: its doubles lack rounding modes that OpenCL {version} requires"),
        ));
    }
}

/// Hides each extension whose version or prerequisite was there `before` and has been taken away.
pub(super) fn drop_orphans(shown: &mut Level, before: &Level) {
    loop {
        let now = shown.clone();
        shown.extensions.retain(|name| {
            let too_new = now.version < before.version && now.below(extensions::lowest_version(name));
            !too_new
                && extensions::prerequisites(name, now.version)
                    .all(|needed| now.lists(needed) || !before.lists(needed))
        });
        if *shown == now {
            return;
        }
    }
}

/// Switches off all that goes with each feature that the view takes away, and returns those.
fn follow_features(draft: &mut Draft<'_>, shown: &mut Level, keep_level: bool) -> Vec<&'static Feature> {
    let (before, hardware) = (shown.clone(), draft.untouched());
    let mut absent: Vec<&Feature> = Vec::new();
    for feature in FEATURES {
        let queries = || [feature.query].into_iter().chain(feature.zeroed.iter().copied());
        let changed = queries().any(|query| draft.changes.contains_key(&query));
        let zeroed_by_profile =
            changed && feature.reported(draft) == Some(false) && feature.reported(&hardware) == Some(true);
        let needs_met = feature.needs.iter().all(|needed| absent.iter().all(|gone| gone.name != *needed));
        let asked_away = before.version != draft.real.version
            || before.extensions != draft.real.extensions
            || !draft.changes.is_empty();
        // Below its version a feature has no query left to rewrite, unless an extension keeps one.
        let visible = || {
            queries().filter_map(crate::spec::Query::by_value).any(|row| shown.permits(row))
                || !feature.extensions.is_empty()
        };
        if !asked_away || !visible() || (feature.present(draft, shown) && needs_met && !zeroed_by_profile) {
            continue;
        }
        if !changed && !feature.present(&hardware, draft.real) {
            continue;
        }
        for query in queries() {
            let bits = if query == feature.query { feature.bits } else { u64::MAX };
            draft.edit(query, |value| match value {
                Value::Int(value) => Value::Int(value & !bits),
                Value::Named(_) => Value::Named(Vec::new()),
                Value::Text(_) => Value::text(""),
                other => other,
            });
        }
        if !keep_level {
            shown.extensions.retain(|name| !feature.owns(name));
        }
        absent.push(feature);
    }
    drop_orphans(shown, &before);
    if shown.at_least(V3_0) {
        let lost = |extension: &str| draft.real.lists(extension) && !shown.lists(extension);
        let hidden: Vec<&str> =
            EXTENSION_MACROS.iter().filter(|(_, extension)| lost(extension)).map(|entry| entry.0).collect();
        draft.retain_named(CL_DEVICE_OPENCL_C_FEATURES, |entry| {
            absent.iter().all(|gone| gone.c_macro != Some(&entry.name))
                && !hidden.iter().any(|prefix| entry.name.starts_with(prefix))
        });
    }
    absent
}

fn follow_c_versions(draft: &mut Draft<'_>, shown: &Level, absent: &[&Feature]) {
    let Some(version) = shown.version else { return };
    let real_c = draft.untouched().version(CL_DEVICE_OPENCL_C_VERSION);
    let asked_c = draft.version(CL_DEVICE_OPENCL_C_VERSION);
    let lost_2_0 =
        version >= V3_0 && absent.iter().any(|gone| gone.mandatory.contains(&V2_0) && gone.c_macro.is_some());
    if shown.version == draft.real.version
        && asked_c == real_c
        && !lost_2_0
        && !draft.changes.contains_key(&CL_DEVICE_OPENCL_C_ALL_VERSIONS)
    {
        return;
    }
    let possible = |c: Version| c <= version && !(c == V2_0 && lost_2_0);
    draft.retain_named(CL_DEVICE_OPENCL_C_ALL_VERSIONS, |entry| possible(Version::unpack(entry.version)));
    let Some(asked_c) = asked_c else { return };
    let highest = match draft.named(CL_DEVICE_OPENCL_C_ALL_VERSIONS) {
        // A 3.x driver says 1.2 where 2.0 is optional; a 2.x device must say 2.0.
        _ if version.major == 2 => Some(V2_0),
        Some(all) => all.iter().map(|entry| Version::unpack(entry.version)).filter(|&c| c <= asked_c).max(),
        None => None,
    };
    let c_version = highest.unwrap_or(asked_c.min(version));
    draft.write_version(CL_DEVICE_OPENCL_C_VERSION, OPENCL_C, c_version);
    draft.write_numeric(CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR, c_version, shown);
}
