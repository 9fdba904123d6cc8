//! Also the helpers of the other rules' tests. Each case states only the answers that its rule
//! reads, since an unknown answer breaks no rule.

use super::*;
use crate::rules::answer::tests::row;
pub use crate::rules::answer::tests::{CLEAN, lines};
use crate::rules::device::check_stored;
use crate::spec::table::*;
use crate::spec::{Level, Status};

/// From lines of the form `CL_NAME=VALUE`.
pub fn answers(assignments: &[&str]) -> Snapshot {
    assignments.iter().map(|line| crate::profile::parse_assignment(line).unwrap()).collect()
}

pub fn device(version: &str, assignments: &[&str]) -> Snapshot {
    let mut device = answers(assignments);
    device.insert(CL_DEVICE_VERSION, Ok(Value::text(format!("OpenCL {version} x"))));
    device
}

pub fn breach_lines(breaches: Vec<Breach>) -> Vec<String> {
    lines(breaches.into_iter().map(|breach| breach.finding))
}

/// The findings for a device of this version with these answers.
pub fn found(version: &str, assignments: &[&str]) -> Vec<String> {
    breach_lines(check_device(&Snapshot::new(), &device(version, assignments)))
}

/// The same for a device that lists the extensions that its version requires, and `others`.
pub fn found_with(version: &str, others: &str, assignments: &[&str]) -> Vec<String> {
    let required: Vec<&str> = crate::spec::extensions::required(version.parse().unwrap()).collect();
    let extensions = format!("CL_DEVICE_EXTENSIONS={} {others}", required.join(" "));
    found(version, &[assignments, &[&extensions]].concat())
}

fn requirements(name: u32, device: &Snapshot) -> Vec<String> {
    requirements_of(row(name), &Snapshot::new(), device).into_iter().collect()
}

#[test]
fn requirements_are_found_though_the_answer_meets_them() {
    assert_eq!(
        requirements(CL_DEVICE_LOCAL_MEM_SIZE, &device("1.2", &["CL_DEVICE_LOCAL_MEM_SIZE=65536"])),
        ["number(CL_DEVICE_LOCAL_MEM_SIZE) >= 32768"]
    );
    assert_eq!(requirements(CL_DEVICE_MAX_CLOCK_FREQUENCY, &device("1.2", &[])), CLEAN);
    // A vendor id of 0 is only a warning.
    assert_eq!(requirements(CL_DEVICE_VENDOR_ID, &device("1.2", &[])), CLEAN);
}

#[test]
fn a_disagreement_that_is_already_there_is_no_requirement() {
    let with_parts = |parts: u32| {
        let parts = format!("CL_DEVICE_PARTITION_MAX_SUB_DEVICES={parts}");
        let device = device("1.2", &["CL_DEVICE_MAX_COMPUTE_UNITS=4", &parts]);
        requirements(CL_DEVICE_PARTITION_MAX_SUB_DEVICES, &device)
    };
    assert_eq!(
        with_parts(4),
        ["number(CL_DEVICE_PARTITION_MAX_SUB_DEVICES) <= number(CL_DEVICE_MAX_COMPUTE_UNITS)"]
    );
    assert_eq!(with_parts(5), CLEAN);
}

#[test]
fn a_requirement_on_an_optional_query_holds_only_while_that_is_offered() {
    let device = device("3.1", &["CL_DEVICE_LUID_VALID=1"]);
    assert_eq!(
        requirements(CL_DEVICE_NODE_MASK, &device),
        [
            "!(lists(CL_DEVICE_EXTENSIONS, \"cl_khr_device_uuid\") || version(CL_DEVICE_VERSION) >= CL_MAKE_VERSION(3, 1, 0)) \
          || (!number(CL_DEVICE_LUID_VALID) || count_bits(number(CL_DEVICE_NODE_MASK)) == 1)"
        ]
    );
}

#[test]
fn the_built_in_profiles_break_no_rule() {
    for name in ["minimum-1.2", "minimum-3.0", "minimum-1.2-embedded", "minimum-3.0-embedded"] {
        let answers = &crate::profile::read(name.as_ref()).unwrap().devices[0].answers;
        assert_eq!(breach_lines(check_device(answers, answers)), CLEAN, "{name}");
        assert_eq!(
            lines(check_stored(answers, Function::Device, &Level::of_device(answers))),
            CLEAN,
            "{name}"
        );
    }
}

#[test]
fn a_stored_refusal_is_a_fault_if_the_version_requires_the_query() {
    let refusing = |version| {
        let mut device = device(version, &[]);
        device.insert(CL_DEVICE_SVM_CAPABILITIES, Err(Status::INVALID_VALUE));
        lines(check_stored(&device, Function::Device, &Level::of_device(&device)))
    };
    assert_eq!(
        refusing("2.0"),
        ["error[driver-refused-query] returned CL_INVALID_VALUE; OpenCL 2.0 and later require an answer"]
    );
    assert_eq!(refusing("1.2"), CLEAN);
}
