use super::*;
use crate::rules::answer::tests::lines;
use crate::spec::version::V1_2;
use cl_sys::{CL_DEVICE_TYPE_CPU, CL_DEVICE_TYPE_GPU};

const EGL_DISPLAY: usize = WINDOW_SYSTEMS[0];
const GLX_DISPLAY: usize = WINDOW_SYSTEMS[1];

#[track_caller]
fn assert_found(finding: Option<Finding>, rejection: Status, line: &str) {
    assert_eq!(lines(finding.clone()), [line]);
    assert_eq!(finding.unwrap().rejection, rejection);
}

fn gl_sharing(in_driver: bool, in_profile: bool) -> Levels {
    let level = |listed: bool| Level {
        version: Some(V1_2),
        extensions: listed.then(|| "cl_khr_gl_sharing".into()).into_iter().collect(),
    };
    Levels {
        real: level(in_driver),
        shown: level(in_driver && in_profile),
        wanted: level(in_profile),
        platform: Some(V1_2),
        cap: None,
    }
}

#[test]
fn an_enumeration_has_an_output() {
    assert_eq!(
        lines(outputs(1, false, false)),
        ["error[app-no-output] both the list and the count are NULL"]
    );
    assert_eq!(
        lines(outputs(0, true, true)),
        ["error[app-no-output] num_entries is 0, but the list is not NULL"]
    );
    assert_eq!(outputs(0, false, true), None);
    assert_eq!(outputs(1, true, false), None);
}

#[test]
fn a_device_type_names_a_type() {
    let rejection = Status::INVALID_DEVICE_TYPE;
    assert_found(device_type(0), rejection, "error[app-invalid-device-type] device type 0x0 names no type");
    assert_found(
        device_type(0x40),
        rejection,
        "error[app-invalid-device-type] device type 0x40 names no type",
    );
    assert_found(
        device_type(0x40 | CL_DEVICE_TYPE_GPU),
        rejection,
        "warning[app-invalid-device-type] device type 0x44 has bits that name no type",
    );
    assert_eq!(device_type(CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU), None);
    assert_eq!(device_type(CL_DEVICE_TYPE_ALL), None);
}

#[test]
fn a_successful_enumeration_counts_a_device() {
    assert_found(
        enumeration(CL_DEVICE_TYPE_GPU, Status::SUCCESS, None, 2),
        Status::DEVICE_NOT_FOUND,
        "error[driver-size-unwritten] reported success and left num_devices unwritten",
    );
    assert_found(
        enumeration(CL_DEVICE_TYPE_GPU, Status::SUCCESS, Some(0), 2),
        Status::DEVICE_NOT_FOUND,
        "error[driver-empty-device-list] reported success and a count of 0",
    );
    assert_eq!(enumeration(CL_DEVICE_TYPE_GPU, Status::SUCCESS, Some(2), 2), None);
    assert_eq!(enumeration(CL_DEVICE_TYPE_GPU, Status::DEVICE_NOT_FOUND, None, 2), None);
}

#[test]
fn one_device_is_the_default() {
    assert_eq!(
        lines(enumeration(CL_DEVICE_TYPE_DEFAULT, Status::SUCCESS, Some(2), 3)),
        ["warning[driver-default-device] names 2 default devices"]
    );
    assert_eq!(
        lines(enumeration(CL_DEVICE_TYPE_DEFAULT, Status::DEVICE_NOT_FOUND, None, 3)),
        ["error[driver-default-device] returned CL_DEVICE_NOT_FOUND for the default device, of 3 present"]
    );
    assert_eq!(enumeration(CL_DEVICE_TYPE_DEFAULT, Status::SUCCESS, Some(1), 3), None);
    assert_eq!(enumeration(CL_DEVICE_TYPE_DEFAULT, Status::DEVICE_NOT_FOUND, None, 0), None);
}

#[test]
fn user_data_needs_a_callback() {
    assert_eq!(
        lines(callback(false, true)),
        ["error[app-context-user-data] pfn_notify is NULL, but user_data is not"]
    );
    assert_eq!(callback(true, true), None);
    assert_eq!(callback(false, false), None);
}

#[test]
fn a_context_has_devices() {
    assert_eq!(
        lines(members(&[], None)),
        ["error[app-context-no-devices] the device list is NULL or num_devices is 0"]
    );
    assert_found(
        members(&[Member::Unknown, Member::Null], None),
        Status::INVALID_DEVICE,
        "error[app-null-handle] the device at index 1 is NULL",
    );
    assert_eq!(members(&[Member::Unknown], None), None);
}

#[test]
fn a_contexts_devices_are_of_its_platform() {
    let mixed =
        [Member::Known("device#0".into(), "platform#0"), Member::Known("device#1".into(), "platform#1")];
    assert_found(
        members(&mixed, None),
        Status::INVALID_DEVICE,
        "error[app-context-mixed-platforms] device#1 belongs to platform#1, but the context is for platform#0",
    );
    assert_eq!(
        lines(members(&mixed[..1], Some("platform#1"))),
        [
            "error[app-context-mixed-platforms] device#0 belongs to platform#0, but the context is for platform#1"
        ]
    );
    assert_eq!(members(&mixed[..1], Some("platform#0")), None);
}

#[test]
fn an_invalid_platform_is_quoted() {
    assert_found(
        Some(invalid_platform(0xBAD)),
        Status::INVALID_PLATFORM,
        "error[app-context-invalid-platform] CL_CONTEXT_PLATFORM is 0xbad, which is no platform",
    );
}

#[test]
fn a_property_is_given_once_with_a_valid_value() {
    assert_found(
        properties(&[(PLATFORM, 1), (INTEROP_USER_SYNC, 1), (PLATFORM, 1)]),
        Status::INVALID_PROPERTY,
        "error[app-context-property] CL_CONTEXT_PLATFORM is given twice",
    );
    assert_found(
        properties(&[(INTEROP_USER_SYNC, 2)]),
        Status::INVALID_PROPERTY,
        "error[app-context-property] CL_CONTEXT_INTEROP_USER_SYNC is neither CL_TRUE nor CL_FALSE",
    );
    assert_eq!(properties(&[(PLATFORM, 1), (INTEROP_USER_SYNC, 1)]), None);
}

#[test]
fn sharing_properties_exclude_each_other_unless_they_are_0() {
    assert_found(
        properties(&[(INTEROP_USER_SYNC, 1), (GL_CONTEXT, 7)]),
        Status::INVALID_PROPERTY,
        "error[app-context-property] CL_CONTEXT_INTEROP_USER_SYNC cannot be combined with OpenGL sharing",
    );
    assert_eq!(properties(&[(INTEROP_USER_SYNC, 1), (GL_CONTEXT, 0)]), None);
    for list in [[(EGL_DISPLAY, 7), (GLX_DISPLAY, 7)], [(GL_CONTEXT, 7), (CGL_SHAREGROUP, 7)]] {
        assert_found(
            properties(&list),
            Status::INVALID_OPERATION,
            "error[app-context-property] the properties name more than one of CGL, EGL, GLX and WGL",
        );
    }
    assert_eq!(properties(&[(GL_CONTEXT, 7), (EGL_DISPLAY, 7), (GLX_DISPLAY, 0)]), None);
}

#[test]
fn a_property_is_hidden_only_if_the_driver_has_it() {
    let list = [(PLATFORM, 1), (GL_CONTEXT, 7)];
    assert_eq!(
        lines(hidden_property(&list, &gl_sharing(true, false))),
        ["warning[app-context-property-hidden] the clamp hides CL_GL_CONTEXT_KHR, so the call fails"]
    );
    assert_eq!(hidden_property(&list, &gl_sharing(true, true)), None);
    assert_eq!(hidden_property(&list, &gl_sharing(false, false)), None);
}

#[test]
fn a_refused_property_is_the_applications_fault_unless_the_profile_has_it() {
    let list = [(PLATFORM, 1), (GL_CONTEXT, 7)];
    assert_found(
        unsupported_property(&list, &gl_sharing(false, false)),
        Status::INVALID_PROPERTY,
        "error[app-context-property] CL_GL_CONTEXT_KHR is not a property that this platform has",
    );
    assert_eq!(
        lines(unsupported_property(&[(0x7777, 1)], &gl_sharing(true, true))),
        ["error[app-context-property] 0x7777 is not a property that this platform has"]
    );
    assert_eq!(
        lines(unsupported_property(&list, &gl_sharing(false, true))),
        ["note[driver-below-profile] the profile has CL_GL_CONTEXT_KHR and this device lacks it: \
          not reproducible here"]
    );
    assert_eq!(unsupported_property(&list, &gl_sharing(true, true)), None);
}

#[test]
fn a_context_comes_exactly_with_success() {
    assert_eq!(
        lines(context_result(true, Some(Status::INVALID_VALUE))),
        ["error[driver-context-result] returned a context with CL_INVALID_VALUE"]
    );
    assert_eq!(
        lines(context_result(false, Some(Status::SUCCESS))),
        ["error[driver-context-result] returned NULL with CL_SUCCESS"]
    );
    assert_eq!(
        lines(context_result(true, None)),
        ["error[driver-context-result] returned a context and left errcode_ret unwritten"]
    );
    assert_eq!(context_result(true, Some(Status::SUCCESS)), None);
    assert_eq!(context_result(false, Some(Status::INVALID_VALUE)), None);
}
