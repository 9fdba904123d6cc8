//! Built-in profiles, `diff` and `intersect`.

use super::*;
use crate::profile::built_in::{BUILT_IN_NAMES, by_name};
use crate::profile::{diff, facts, intersect, read};
use crate::spec::features::FEATURES;
use crate::spec::table::*;
use crate::spec::version::*;
use crate::spec::{Answers, Snapshot};

fn built_in(name: &str) -> Profile {
    read(name.as_ref()).unwrap().devices.remove(0)
}

/// Also checks that the order does not matter.
fn common(profiles: &[Profile]) -> (Snapshot, Vec<String>) {
    let (result, notices) = intersect(profiles);
    let mut reordered = profiles.to_vec();
    for _ in profiles {
        reordered.rotate_left(1);
        assert_eq!(intersect(&reordered).0, result);
        assert_eq!(intersect(&reordered.iter().rev().cloned().collect::<Vec<_>>()).0, result);
    }
    (result.answers, notices)
}

#[test]
fn built_in_profiles_are_the_least_allowed() {
    assert!(by_name("Minimum-3.0-EMBEDDED").is_some() && by_name("minimum-2.0").is_none());
    let expected =
        [(V1_2, 32768, 128, 1024), (V3_0, 32768, 32, 1024), (V1_2, 1024, 1, 512), (V3_0, 1024, 32, 512)];
    for (name, (version, local, allocation_mib, alignment)) in BUILT_IN_NAMES.iter().zip(expected) {
        let answers = built_in(name).answers;
        assert_eq!(answers.version(CL_DEVICE_VERSION), Some(version));
        assert_eq!(answers.is_embedded_device(), name.ends_with("embedded"));
        assert_eq!(answers.int(CL_DEVICE_LOCAL_MEM_SIZE), Some(local));
        assert_eq!(answers.int(CL_DEVICE_MAX_MEM_ALLOC_SIZE), Some(allocation_mib << 20));
        assert_eq!(answers.int(CL_DEVICE_MEM_BASE_ADDR_ALIGN), Some(alignment));
        assert_eq!(answers.int(CL_DEVICE_MAX_WORK_GROUP_SIZE), Some(1));
        assert_eq!(answers.words(CL_DEVICE_EXTENSIONS).unwrap().len(), 5);
        assert_eq!(answers.int(CL_DEVICE_SVM_CAPABILITIES), (version == V3_0).then_some(0));
        assert_eq!(answers.answer(CL_DEVICE_TYPE), None);
        assert!(FEATURES.iter().all(|feature| facts::has_feature(&answers, feature) == Some(false)));
    }
}

#[test]
fn diff_puts_limits_and_extensions_first() {
    let a = profile(
        "CL_DEVICE_NAME = 'a'\nCL_DEVICE_LOCAL_MEM_SIZE = 2\nCL_DEVICE_EXTENSIONS = 'cl_x cl_khr_fp64'\n\
         CL_DEVICE_SINGLE_FP_CONFIG = 6\nCL_DEVICE_VENDOR = 'v'",
    );
    let b = profile(
        "CL_DEVICE_NAME = \"b\\u001b\"\nCL_DEVICE_LOCAL_MEM_SIZE = 1\nCL_DEVICE_EXTENSIONS = 'cl_y  cl_x'\n\
         CL_DEVICE_SINGLE_FP_CONFIG = 7",
    );
    let expected = r#"A: a
B: b\x1b

Limits and versions (A -> B)
  CL_DEVICE_LOCAL_MEM_SIZE  2 bytes -> 1 bytes

Extensions
  only in A  cl_khr_fp64
  only in B  cl_y

Features (A -> B)
  fp64                        yes -> no
  CL_DEVICE_SINGLE_FP_CONFIG  only in B: CL_FP_DENORM

Other answers (A -> B)
  CL_DEVICE_NAME  "a" -> "b\x1b"

Stated only in A
  CL_DEVICE_VENDOR  "v"
"#;
    assert_eq!(diff(&a, &b), expected);
    assert_eq!(diff(&a, &a), "");
}

#[test]
fn a_fleet_of_real_devices() {
    let fleet: Vec<_> = ["pocl-rusticl.json", "oclgrind.txt", "amd-sdk.txt"]
        .into_iter()
        .flat_map(|name| parsed(&fixture(name)).devices)
        .collect();
    let (answers, notices) = common(&fleet);
    assert_eq!(answers.text(CL_DEVICE_NAME).unwrap(), "Intersection of 4 devices");
    assert_eq!(answers.text(CL_DEVICE_PROFILE).unwrap(), "FULL_PROFILE");
    assert_eq!(answers.text(CL_DEVICE_VERSION).unwrap(), "OpenCL 1.2 ");
    assert_eq!(answers.text(CL_DEVICE_EXTENSIONS).unwrap(), "cl_khr_byte_addressable_store");
    assert_eq!(answers.ints(CL_DEVICE_MAX_WORK_ITEM_SIZES).unwrap(), [512, 256, 64]);
    assert_eq!(answers.int(CL_DEVICE_MEM_BASE_ADDR_ALIGN), Some(4096));
    for lacked_by_one in [CL_DEVICE_IMAGE_SUPPORT, CL_DEVICE_IMAGE2D_MAX_WIDTH, CL_DEVICE_DOUBLE_FP_CONFIG] {
        assert_eq!(answers.int(lacked_by_one), Some(0));
    }
    for key in [CL_DEVICE_SVM_CAPABILITIES, CL_DEVICE_NUMERIC_VERSION, CL_DEVICE_VENDOR] {
        assert_eq!(answers.answer(key), None);
    }
    assert_has(&notices[0], "differ in CL_DEVICE_ADDRESS_BITS");
    for device in fleet {
        assert_eq!(intersect(&[device.clone(), device.clone()]), (device, vec![]));
    }
}

#[test]
fn a_limit_that_only_some_state_holds() {
    let (answers, _) = common(&[
        profile("CL_DEVICE_MAX_SAMPLERS = 8\nCL_DEVICE_EXTENSIONS_WITH_VERSION = ['cl_a:2.0', 'cl_b:1.0']"),
        profile("CL_DEVICE_MAX_SAMPLERS = { error = -30 }\nCL_DEVICE_EXTENSIONS = 'cl_c cl_a'"),
        profile("CL_DEVICE_MAX_SAMPLERS = 16\nCL_DEVICE_EXTENSIONS_WITH_VERSION = ['cl_b:1.0', 'cl_a:1.1']"),
    ]);
    let expected = profile(
        "CL_DEVICE_MAX_SAMPLERS = 8\nCL_DEVICE_EXTENSIONS = 'cl_a'\nCL_DEVICE_EXTENSIONS_WITH_VERSION = ['cl_a:1.1']",
    );
    assert_eq!(answers, expected.answers);
}

#[test]
fn a_3_0_device_need_not_be_a_2_0_one() {
    let (answers, notices) = common(&[profile("CL_DEVICE_VERSION = 2.0"), built_in("minimum-3.0")]);
    assert_eq!(answers.version(CL_DEVICE_VERSION), Some(V1_2));
    assert_has(&notices.concat(), "the result is OpenCL 1.2");
    let (answers, _) = common(&[profile("CL_DEVICE_VERSION = 2.0"), profile("CL_DEVICE_VERSION = 2.1")]);
    assert_eq!(answers.version(CL_DEVICE_VERSION), Some(V2_0));
}
