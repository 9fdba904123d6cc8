use super::*;
use crate::rules::answer::tests::row;
use crate::spec::Level;
use crate::spec::version::*;
use crate::view::DeviceView;

/// What a driver of version `real` shows as `shown`.
fn view(real: Version, shown: Version) -> View {
    let level = |version| Level { version: Some(version), ..Level::default() };
    View {
        real: level(real),
        shown: level(shown),
        wanted: level(shown),
        refuses: real != shown,
        ..View::default()
    }
}

fn numbers(answers: &[(u32, u64)]) -> Snapshot {
    answers.iter().map(|&(query, number)| (query, Ok(Value::Int(number)))).collect()
}

fn device(view: &View) -> Scope {
    device_scope(&Policy::default(), 0, view, &PlatformView::default(), false)
}

/// An unclamped 3.0 platform with one device.
fn platform_of(device: View, carries_profile: bool) -> PlatformView {
    let devices = vec![DeviceView { view: device, carries_profile, ..DeviceView::default() }];
    PlatformView { view: view(V3_0, V3_0), devices, ..PlatformView::default() }
}

fn platform(policy: &Policy, view: &PlatformView) -> Scope {
    platform_scope(policy, "platform#0".into(), view)
}

fn plan(scope: &Scope, name: u32) -> &Plan {
    &scope.plans[row(name).index()]
}

fn action(scope: &Scope, name: u32) -> String {
    match &plan(scope, name).treatment {
        Treatment::Pass => "pass".into(),
        Treatment::Refuse(status) => format!("refuse with {status}"),
        Treatment::Stored(stored) => format!("answer {}", stored.text.as_deref().unwrap()),
        Treatment::Rewrite(rewrite) => format!("{rewrite:?}"),
    }
}

#[test]
fn a_clamp_refuses_what_it_does_not_show_and_stores_what_it_changes() {
    let changes = numbers(&[(CL_DEVICE_MAX_COMPUTE_UNITS, 2), (CL_DEVICE_REFERENCE_COUNT, 9)]);
    let scope = device(&View { changes, ..view(V3_0, V1_2) });
    assert_eq!(action(&scope, CL_DEVICE_NAME), "pass");
    assert_eq!(action(&scope, CL_DEVICE_MAX_COMPUTE_UNITS), "answer 2");
    assert_eq!(action(&scope, CL_DEVICE_SVM_CAPABILITIES), "refuse with CL_INVALID_VALUE");
    assert_eq!(plan(&scope, CL_DEVICE_SVM_CAPABILITIES).legality, Legality::Hidden);
    // Live state is never stored.
    assert_eq!(action(&scope, CL_DEVICE_REFERENCE_COUNT), "pass");
}

#[test]
fn without_a_clamp_an_illegal_query_reaches_the_driver() {
    let scope = device(&view(V1_2, V1_2));
    assert_eq!(plan(&scope, CL_DEVICE_SVM_CAPABILITIES).legality, Legality::Illegal);
    assert_eq!(action(&scope, CL_DEVICE_SVM_CAPABILITIES), "pass");
}

#[test]
fn a_driver_is_held_to_its_real_version_and_only_for_its_device() {
    let scope = device(&view(V2_0, V1_2));
    assert!(plan(&scope, CL_DEVICE_SVM_CAPABILITIES).obligation.must_answer);
    assert!(!plan(&scope, CL_DEVICE_IL_VERSION).obligation.must_answer);
    assert!(plan(&scope, CL_DEVICE_NAME).obligation.object_is_sound);
    assert!(!plan(&scope, CL_KERNEL_WORK_GROUP_SIZE).obligation.object_is_sound);
}

#[test]
fn a_query_that_neither_the_profile_nor_the_driver_answers_is_unstated() {
    let scope = device(&View { changes: numbers(&[(CL_DEVICE_MAX_PIPE_ARGS, 16)]), ..view(V1_2, V2_0) });
    assert!(plan(&scope, CL_DEVICE_SVM_CAPABILITIES).is_unstated);
    assert!(!plan(&scope, CL_DEVICE_MAX_PIPE_ARGS).is_unstated);
    assert!(!plan(&scope, CL_DEVICE_NAME).is_unstated);
}

#[test]
fn an_objects_answer_is_owed_only_if_every_device_owes_it() {
    let is_owed = |device_version, name| {
        let view = platform_of(view(device_version, device_version), false);
        plan(&platform(&Policy::default(), &view), name).obligation.must_answer
    };
    assert!(is_owed(V3_0, CL_MEM_USES_SVM_POINTER));
    assert!(!is_owed(V1_2, CL_MEM_USES_SVM_POINTER));
    assert!(is_owed(V1_2, CL_PLATFORM_NUMERIC_VERSION));
}

#[test]
fn a_clamp_leaves_the_loaders_queries_alone() {
    let scope =
        platform(&Policy::default(), &PlatformView { view: view(V3_0, V1_2), ..PlatformView::default() });
    assert_eq!(action(&scope, CL_PLATFORM_NUMERIC_VERSION), "refuse with CL_INVALID_VALUE");
    assert!(plan(&scope, CL_ICDL_NAME).is_plain());
}

#[test]
fn a_profile_limits_the_kernels_of_the_platform_that_carries_it() {
    const MULTIPLE: u32 = CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE;
    let actions = |set: &[(u32, u64)], carries_profile| {
        let policy = Policy { set: numbers(set), ..Policy::default() };
        let scope = platform(&policy, &platform_of(view(V3_0, V3_0), carries_profile));
        [action(&scope, CL_KERNEL_WORK_GROUP_SIZE), action(&scope, MULTIPLE)]
    };
    let limits = [(CL_DEVICE_MAX_WORK_GROUP_SIZE, 256), (CL_KERNEL_WORK_GROUP_SIZE, 128)];
    assert_eq!(actions(&limits, true), ["AtMost(128)", "AtMost(128)"]);
    assert_eq!(actions(&limits, false), ["pass", "pass"]);
    assert_eq!(actions(&[(MULTIPLE, 64)], true), ["pass", "Become(64)"]);
    assert_eq!(
        actions(&[(MULTIPLE, 64), (CL_DEVICE_MAX_WORK_GROUP_SIZE, 32)], true),
        ["AtMost(32)", "Become(32)"]
    );
}

#[test]
fn the_queries_of_a_feature_that_the_profile_removes_are_refused() {
    let actions = |changes: &[(u32, u64)]| {
        let carrier = View { changes: numbers(changes), ..view(V3_0, V3_0) };
        let scope = platform(&Policy::default(), &platform_of(carrier, true));
        [action(&scope, CL_KERNEL_MAX_NUM_SUB_GROUPS), action(&scope, CL_PIPE_PACKET_SIZE)]
    };
    assert_eq!(actions(&[(CL_DEVICE_MAX_NUM_SUB_GROUPS, 0)]), ["refuse with CL_INVALID_OPERATION", "pass"]);
    assert_eq!(actions(&[(CL_DEVICE_PIPE_SUPPORT, 0)]), ["pass", "refuse with CL_INVALID_MEM_OBJECT"]);
    assert_eq!(actions(&[(CL_DEVICE_MAX_NUM_SUB_GROUPS, 4)]), ["pass", "pass"]);
}

#[test]
fn programs_and_device_lists_are_rewritten_only_when_a_setting_changes_them() {
    let actions = |enforce, overrides_device_list| {
        let view = PlatformView { overrides_device_list, ..platform_of(view(V3_0, V3_0), false) };
        let scope = platform(&Policy { enforce, ..Policy::default() }, &view);
        [CL_PROGRAM_SOURCE, CL_PROGRAM_BUILD_LOG, CL_DEVICES_FOR_GL_CONTEXT_KHR]
            .map(|name| action(&scope, name))
    };
    assert_eq!(actions(true, false), ["StripPrelude", "RenumberLog", "pass"]);
    assert_eq!(actions(false, true), ["pass", "pass", "ShownDevices"]);
}
