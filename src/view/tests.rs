//! Properties of every view, for random settings over captured and generated devices.

mod devices;

use super::*;
use crate::profile::Profile;
use crate::rules::device;
use crate::spec::combine::stricter;
use crate::spec::query::Combine;
use crate::spec::table::*;
use crate::spec::version::RELEASED;
use crate::spec::{Answers, Function, Level, Query, Snapshot, Value};
use devices::DEVICES;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::RngSeed;
use std::collections::BTreeSet;

fn policies() -> impl Strategy<Value = Policy> {
    const NAMES: &[&str] = &[
        "cl_khr_fp64",
        "cl_khr_fp16",
        "*atomics",
        "cl_khr_3d_image_writes",
        "*image*",
        "cl_khr_il_program",
        "cl_khr_subgroups",
        "cl_khr_extended_versioning",
        "cl_khr_gl_sharing",
        "cl_khr_semaphore",
        "cl_khr_integer_dot_product",
        "cl_intel_*",
        "cl_khr_*",
        "*",
    ];
    let patterns =
        || subsequence(NAMES, 0..4).prop_map(|names| names.into_iter().map(Pattern::new).collect::<Vec<_>>());
    let settings = (
        proptest::option::of(select(&RELEASED[..])),
        patterns(),
        proptest::option::weighted(0.3, patterns()),
        any::<bool>(),
    );
    settings.prop_map(|(max_version, hide_extensions, allow_extensions, angle)| Policy {
        clamp: Some(if angle { Clamp::Angle } else { Clamp::Off }),
        max_version,
        hide_extensions,
        allow_extensions,
        ..Policy::default()
    })
}

/// The platform's and the device's shown answers; `None` if the device is dropped.
fn shown(policy: &Policy, real: &Snapshot) -> Option<Snapshot> {
    let input = PlatformInput { answers: real, devices: vec![real], default: None };
    let platform = arrange(policy, &[input], false).platforms.remove(0);
    let part = |view: &View, function: Function| {
        view.apply(real).into_iter().filter(move |(query, _)| Query::find(function, *query).is_some())
    };
    let device = platform.devices.first().filter(|device| device.hidden.is_none())?;
    Some(part(&platform.view, Function::Platform).chain(part(&device.view, Function::Device)).collect())
}

fn faults(answers: &Snapshot) -> BTreeSet<(&'static str, Vec<u32>)> {
    let findings =
        device::check_device(answers, answers).into_iter().chain(device::check_platform(answers, &[]));
    findings.map(|breach| (breach.finding.rule.id, breach.finding.queries)).collect()
}

fn assert_adds_nothing(real: &Snapshot, view: &Snapshot, added: &[&str]) {
    let (before, after) = (Level::of_device(real), Level::of_device(view));
    assert!(after.version <= before.version);
    assert!(after.extensions.iter().all(|name| before.lists(name) || added.contains(&name.as_str())));
    assert!(Level::of_platform(view).extensions.is_subset(&Level::of_platform(real).extensions));
    for (&query, answer) in view {
        let row = Query::by_value(query).unwrap();
        if let (Ok(value), Some(own), Combine::Minimum | Combine::Mask | Combine::Common) =
            (answer, real.value(query), row.combine)
        {
            assert_eq!(&stricter(row, value, &own), value, "{}", row.name);
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_view_adds_nothing_is_its_own_view_and_has_no_new_fault(index in 0..DEVICES.len(), policy in policies()) {
        let real = &DEVICES[index];
        let Some(view) = shown(&policy, real) else { return Ok(()) };
        let added = if policy.is_angle() { angle::additions(real) } else { &[] };
        assert_adds_nothing(real, &view, added);
        // ANGLE drops a platform that hides cl_khr_icd.
        if let Some(again) = shown(&policy, &view) {
            let changed: Vec<_> = view.keys().chain(again.keys()).filter(|query| view.get(query) != again.get(query)).map(|&query| Query::name_of(query)).collect();
            prop_assert!(changed.is_empty(), "{}: {changed:?}", real.label(CL_DEVICE_NAME));
        }
        let new: Vec<_> = faults(&view).difference(&faults(real)).cloned().collect();
        prop_assert!(new.is_empty(), "{}: {new:x?}", real.label(CL_DEVICE_NAME));
    }

    #[test]
    fn a_restricted_view_has_no_more_than_the_hardware_or_the_profile(hardware in 0..DEVICES.len(), other in 0..DEVICES.len()) {
        let (real, wanted) = (&DEVICES[hardware], &DEVICES[other]);
        let policy = Policy { profile: Some(Profile { answers: wanted.clone() }), ..Policy::default() };
        let view = shown(&policy, real).unwrap();
        assert_adds_nothing(real, &view, &[]);
        prop_assert!(Level::of_device(&view).version <= Level::of_device(wanted).version);
        for query in [CL_DEVICE_MAX_WORK_GROUP_SIZE, CL_DEVICE_LOCAL_MEM_SIZE, CL_DEVICE_MAX_COMPUTE_UNITS] {
            prop_assert_eq!(view.value(query), real.int(query).min(wanted.int(query)).map(Value::Int));
        }
    }

    #[test]
    fn a_source_comes_back_from_its_prelude_unchanged(source in "(\u{feff})?([ -~\n]|#line 1\n|#pragma OPENCL EXTENSION cl_khr_fp16 : enable){0,12}") {
        let policy = Policy { enforce: true, ..Policy::default() };
        let input = PlatformInput { answers: &DEVICES[0], devices: vec![&DEVICES[0]], default: None };
        let limits = &arrange(&policy, &[input], false).platforms[0].devices[0].kernels;
        prop_assert_eq!(kernels::without_prelude(&kernels::with_prelude(&[limits], source.as_bytes())), Some(source.into_bytes()));
    }
}
