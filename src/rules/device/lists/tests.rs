use crate::rules::device::bounds::tests::*;
use crate::rules::device::check_platform;
use crate::spec::table::*;
use crate::spec::{NameVersion, Value};

/// The findings for a platform with this string and these versioned names.
fn extensions(plain: &str, versioned: Option<&[&str]>) -> Vec<String> {
    let mut platform = answers(&["CL_PLATFORM_VERSION=OpenCL 3.0 x"]);
    platform.insert(CL_PLATFORM_EXTENSIONS, Ok(Value::text(plain)));
    if let Some(names) = versioned {
        let entries = names.iter().map(|&name| NameVersion { name: name.into(), version: 0 });
        platform.insert(CL_PLATFORM_EXTENSIONS_WITH_VERSION, Ok(Value::Named(entries.collect())));
    }
    breach_lines(check_platform(&platform, &[]))
}

#[test]
fn only_spaces_separate_extensions() {
    assert_eq!(
        extensions("cl_a,cl_b", None),
        ["error[driver-malformed-list] CL_PLATFORM_EXTENSIONS holds ','; only spaces separate names"]
    );
    assert_eq!(
        extensions("cl_a\tcl_b", None),
        [r"error[driver-malformed-list] CL_PLATFORM_EXTENSIONS holds '\t'; only spaces separate names"]
    );
    assert_eq!(extensions("cl_a  cl_b ", None), CLEAN);
}

#[test]
fn a_name_is_listed_once() {
    assert_eq!(
        extensions("cl_a cl_b cl_a", None),
        ["warning[driver-malformed-list] CL_PLATFORM_EXTENSIONS holds cl_a twice"]
    );
    assert_eq!(
        extensions("cl_a", Some(&["cl_a", "cl_a"])),
        ["error[driver-malformed-list] CL_PLATFORM_EXTENSIONS_WITH_VERSION holds cl_a twice"]
    );
    assert_eq!(extensions("cl_a", Some(&["cl_a"])), CLEAN);
}

#[test]
fn the_plain_and_the_versioned_list_agree() {
    assert_eq!(
        extensions("cl_a cl_b", Some(&["cl_b", "cl_c"])),
        ["error[driver-inconsistent-answers] only one of CL_PLATFORM_EXTENSIONS_WITH_VERSION and \
          CL_PLATFORM_EXTENSIONS has cl_a, cl_c"]
    );
    assert_eq!(extensions("cl_a cl_b", Some(&["cl_b", "cl_a"])), CLEAN);
    let long_name = "x".repeat(70);
    assert_eq!(extensions(&long_name, Some(&[&long_name[..63]])), CLEAN);
}

#[test]
fn an_il_has_a_name_and_a_version() {
    assert_eq!(
        found("3.0", &["CL_DEVICE_IL_VERSION=SPIR-V_1.0 SPIR-V"]),
        [r#"error[driver-malformed-list] CL_DEVICE_IL_VERSION holds "SPIR-V"; the form is NAME_X.Y"#]
    );
    assert_eq!(
        found("3.0", &["CL_DEVICE_IL_VERSION=SPIR-V_1.0", "CL_DEVICE_ILS_WITH_VERSION=SPIR-V:1.0.0"]),
        CLEAN
    );
}

#[test]
fn cl_khr_spir_has_a_version() {
    assert_eq!(
        found_with("1.2", "cl_khr_spir", &["CL_DEVICE_SPIR_VERSIONS=1.2 two"]),
        [r#"error[driver-malformed-list] CL_DEVICE_SPIR_VERSIONS holds "two"; the form is X.Y"#]
    );
    assert_eq!(
        found_with("1.2", "cl_khr_spir", &["CL_DEVICE_SPIR_VERSIONS="]),
        ["warning[driver-inconsistent-answers] CL_DEVICE_SPIR_VERSIONS is empty, \
          but CL_DEVICE_EXTENSIONS lists cl_khr_spir"]
    );
    assert_eq!(found_with("1.2", "cl_khr_spir", &["CL_DEVICE_SPIR_VERSIONS=1.2 2.0"]), CLEAN);
    assert_eq!(found_with("1.2", "", &["CL_DEVICE_SPIR_VERSIONS="]), CLEAN);
}

#[test]
fn a_conformance_version_is_a_date_and_a_number() {
    let passed = |text: &str| found("3.0", &[&format!("CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED={text}")]);
    assert_eq!(passed("v2022-04-19-01"), CLEAN);
    for text in [
        "",
        "2022-04-19-01",
        "v2022-4-19-01",
        "v2022-13-19-01",
        "v2022-04-00-01",
        "v2022-04-19",
        "v2022-04-19-01-02",
    ] {
        let message = format!(
            "CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED is \"{text}\"; the CTS wants vYYYY-MM-DD-NN"
        );
        assert_eq!(passed(text), [format!("warning[driver-malformed-list] {message}")]);
    }
}
