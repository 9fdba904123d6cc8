use super::*;
use crate::spec::version::{V1_2, V2_0, V3_0};
use crate::spec::{Level, Value};

fn levels(shown: Version, wanted: Version) -> Levels {
    let level = |version| Level { version: Some(version), ..Level::default() };
    Levels { real: level(V3_0), shown: level(shown), wanted: level(wanted), platform: Some(V3_0), cap: None }
}

fn answers(limits: &[(u32, u64)]) -> Snapshot {
    limits.iter().map(|&(query, limit)| (query, Ok(Value::Int(limit)))).collect()
}

/// The rule, and the status if the call is refused.
fn verdict(finding: Option<Finding>) -> Option<(&'static str, Option<Status>)> {
    finding.map(|finding| (finding.rule.id, finding.refuses.then_some(finding.rejection)))
}

#[test]
fn a_function_needs_its_version_and_feature() {
    let refused = Some(("app-entry-point-unavailable", Some(Status::INVALID_OPERATION)));
    let check = |feature, levels| verdict(entry_point("clCreatePipe", V2_0, feature, &levels));
    assert_eq!(check(None, levels(V1_2, V1_2)), refused);
    assert_eq!(check(Some("pipes"), levels(V3_0, V3_0)), refused);
    assert_eq!(check(None, levels(V1_2, V2_0)), Some(("driver-below-profile", None)));
    assert_eq!(check(None, levels(V2_0, V2_0)), None);
}

#[test]
fn the_last_language_option_must_be_shown() {
    let levels = levels(V1_2, V3_0);
    let device = Languages { device: "device#0", levels: &levels, shown: &[V1_2], wanted: &[V1_2, V3_0] };
    let check = |options| verdict(language(options, &device, Status::BUILD_PROGRAM_FAILURE));
    let refused = Some(("app-cl-std-unsupported", Some(Status::BUILD_PROGRAM_FAILURE)));
    assert_eq!(check("-cl-std=CL1.2 -cl-std=cl2.0"), refused);
    assert_eq!(check("-cl-std=CLC++"), refused);
    assert_eq!(check("-cl-std=CL3.0"), Some(("driver-below-profile", None)));
    assert_eq!(check("-cl-std=CL2.0 -cl-std=CL1.2"), None);
    assert_eq!(check("-w"), None);
}

#[test]
fn a_buffer_is_held_to_the_profile_first() {
    let profile = answers(&[(CL_DEVICE_MAX_MEM_ALLOC_SIZE, 1000)]);
    let hardware = answers(&[(CL_DEVICE_MAX_MEM_ALLOC_SIZE, 500)]);
    let limits = Limits { profile: &profile, hardware: &hardware };
    assert_eq!(verdict(limits.buffer(1001)), Some(("app-limit-exceeded", Some(Status::INVALID_BUFFER_SIZE))));
    assert_eq!(verdict(limits.buffer(1000)), Some(("driver-below-profile", None)));
    assert_eq!(verdict(limits.buffer(500)), None);
}

#[test]
fn an_image_is_held_to_the_sides_that_its_type_has() {
    let profile = answers(&[(CL_DEVICE_IMAGE2D_MAX_WIDTH, 64), (CL_DEVICE_IMAGE2D_MAX_HEIGHT, 32)]);
    let limits = Limits { profile: &profile, hardware: &profile };
    let image = |kind| Image { kind, width: 64, height: 33, ..Image::default() };
    let message = limits.image(image(CL_MEM_OBJECT_IMAGE2D)).unwrap().message;
    assert!(message.starts_with("the height is 33; the profile's CL_DEVICE_IMAGE2D_MAX_HEIGHT is 32"));
    assert_eq!(limits.image(image(CL_MEM_OBJECT_IMAGE1D)), None);
}

#[test]
fn a_launch_is_held_to_its_total_sides_and_local_memory() {
    let mut profile = answers(&[(CL_DEVICE_MAX_WORK_GROUP_SIZE, 64), (CL_DEVICE_LOCAL_MEM_SIZE, 1024)]);
    profile.insert(CL_DEVICE_MAX_WORK_ITEM_SIZES, Ok(Value::Ints(vec![64, 8, 1])));
    let limits = Limits { profile: &profile, hardware: &profile };
    let status = |work_group: &[u64], bytes| {
        let launch = Launch { work_group: work_group.into(), local_memory: Some(bytes) };
        limits.launch(&launch).map(|finding| finding.rejection)
    };
    assert_eq!(status(&[16, 8], 0), Some(Status::INVALID_WORK_GROUP_SIZE));
    assert_eq!(status(&[1, 9], 0), Some(Status::INVALID_WORK_ITEM_SIZE));
    assert_eq!(status(&[], 1025), Some(Status::OUT_OF_RESOURCES));
    assert_eq!(status(&[8, 8], 1024), None);
}
