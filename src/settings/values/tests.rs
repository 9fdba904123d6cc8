use super::*;
use crate::spec::Value;
use crate::spec::table::*;

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(parsed: Result<T, String>, cause: &str) {
    let error = parsed.unwrap_err();
    assert!(error.contains(cause), "`{cause}` is not in: {error}");
}

#[test]
fn a_switch_has_three_spellings_in_any_letter_case() {
    assert_eq!(["ON", "1", "True"].map(switch), [Ok(true), Ok(true), Ok(true)]);
    assert_eq!(["Off", "0", "FALSE"].map(switch), [Ok(false), Ok(false), Ok(false)]);
    assert_refused(switch("yes"), "it takes one of on, off, 1, 0, true, false");
}

#[test]
fn a_version_is_a_released_one() {
    assert_eq!(version("2.1"), Ok(Version::new(2, 1)));
    for bad in ["1.3", "2", "1.2.0", "OpenCL 1.2"] {
        assert_refused(version(bad), "it takes a version X.Y, one of 1.0, 1.1, 1.2, 2.0");
    }
}

#[test]
fn a_filter_has_only_known_levels_and_targets() {
    assert_eq!(filter("WARN, clguard::call = Info").unwrap(), "warn,clguard::call=info");
    assert_eq!(filter("clguard").unwrap(), "clguard");
    for bad in ["inof", "clguard::calls=info", "warn,clguard=loud"] {
        assert_refused(filter(bad), "it takes off, error, warn, info, debug or trace");
    }
}

#[test]
fn a_vendors_path_is_made_absolute_and_a_library_name_is_kept() {
    let relative = std::env::current_dir().unwrap().join("drivers/a.icd");
    assert_eq!(vendors("drivers/a.icd:: libpocl.so.2 :").unwrap(), [relative, "libpocl.so.2".into()]);
}

#[test]
fn extensions_are_separated_by_commas_or_spaces() {
    let patterns = extensions("CL_KHR_FP64, cl_intel_*  *image*,").unwrap();
    assert_eq!(patterns.len(), 3);
    for (pattern, name) in patterns.iter().zip(["cl_khr_fp64", "cl_intel_subgroups", "cl_khr_depth_images"]) {
        assert!(pattern.matches(name), "{name}");
    }
    assert_refused(extensions("cl_khr_fp16,fp64"), "`fp64` is no extension name");
    assert_refused(extensions("cl_a;cl_b"), "`cl_a;cl_b` is no extension name");
}

#[test]
fn a_requirement_is_an_aspect_or_an_extension() {
    assert_eq!(
        requirements("FP64, device_enqueue,CL_KHR_SPIR").unwrap(),
        ["fp64", "device-enqueue", "cl_khr_spir"]
    );
    assert_refused(requirements("imgaes"), "; did you mean images?");
}

#[test]
fn an_assigned_value_may_hold_commas() {
    let set =
        assignments("CL_DEVICE_VENDOR=Acme, Inc.,CL_DEVICE_MAX_WORK_ITEM_SIZES=8,4,2, cl_device_name=x");
    let expected = [
        (CL_DEVICE_VENDOR, Ok(Value::text("Acme, Inc."))),
        (CL_DEVICE_MAX_WORK_ITEM_SIZES, Ok(Value::Ints(vec![8, 4, 2]))),
        (CL_DEVICE_NAME, Ok(Value::text("x"))),
    ];
    assert_eq!(set.unwrap(), Snapshot::from(expected));
    assert_refused(assignments("CL_DEVICE_NAME"), "`CL_DEVICE_NAME` is not of the form CL_NAME=VALUE");
}

#[test]
fn a_mute_names_a_query_by_alias_pattern_or_number_or_not_at_all() {
    let is_muted = |entry: &str, query: &str| mutes(entry).unwrap()[0].matches("driver-wrong-size", query);
    assert!(is_muted("driver-wrong-size", "CL_DEVICE_NAME"));
    assert!(is_muted("driver-* : cl_device_uuid_khr", "CL_DEVICE_UUID"));
    assert!(!is_muted("driver-* : cl_device_uuid_khr", "CL_DEVICE_NAME"));
    assert!(is_muted("*:*_AMD", "CL_DEVICE_TOPOLOGY_AMD"));
    assert!(is_muted("*:0X7A7A", "0x7a7a"));
}

#[test]
fn a_mute_that_could_match_nothing_is_refused() {
    assert_refused(
        mutes("driver-wrong-sise"),
        "`driver-wrong-sise` matches no rule id; `clguard explain` lists them; did you mean driver-wrong-size?",
    );
    assert_refused(
        mutes("*:CL_DEVICE_NAEM"),
        "`CL_DEVICE_NAEM` is no query's name; did you mean CL_DEVICE_NAME?",
    );
}
