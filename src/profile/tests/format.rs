use super::*;
use crate::profile::{keys, parse_assignment};
use crate::spec::table::*;
use crate::spec::{NameVersion, Snapshot, Status, Value};
use proptest::collection::vec;
use proptest::prelude::*;

#[test]
fn format_1_keeps_its_meaning() {
    let c = |version| NameVersion { name: "OpenCL C".into(), version };
    let values = [
        (CL_DEVICE_NAME, Value::text("Sample \"GPU\" é\x1B")),
        (CL_DEVICE_VENDOR, Value::text(b"A\xFFB")),
        (CL_DEVICE_TYPE, Value::Int(4)),
        (CL_DEVICE_VENDOR_ID, Value::Int(0x1002)),
        (CL_DEVICE_VERSION, Value::text("OpenCL 1.2 ")),
        (CL_DEVICE_OPENCL_C_VERSION, Value::text("OpenCL C 1.1 ")),
        (CL_DEVICE_NUMERIC_VERSION, Value::Int(0x402003)),
        (CL_DEVICE_MAX_WORK_GROUP_SIZE, Value::Int(1024)),
        (CL_DEVICE_MAX_WORK_ITEM_SIZES, Value::Ints(vec![256, 128, 64])),
        (CL_DEVICE_GLOBAL_MEM_SIZE, Value::Int(u64::MAX)),
        (CL_DEVICE_IMAGE_SUPPORT, Value::Int(1)),
        (CL_DEVICE_LOCAL_MEM_TYPE, Value::Int(1)),
        (CL_DEVICE_SINGLE_FP_CONFIG, Value::Int(0x106)),
        (CL_DEVICE_DOUBLE_FP_CONFIG, Value::Int(0)),
        (CL_DEVICE_QUEUE_PROPERTIES, Value::Int(2)),
        (CL_DEVICE_PARTITION_PROPERTIES, Value::Ints(vec![0x1086, 0])),
        (CL_DEVICE_SUPPORTED_REGISTER_ALLOCATIONS_ARM, Value::Ints(vec![0xFFFF_FFFF, 32])),
        (CL_DEVICE_EXTENSIONS, Value::text("cl_khr_icd  cl_khr_fp16 ")),
        (CL_DEVICE_BUILT_IN_KERNELS, Value::text("blur;sharpen")),
        (CL_DEVICE_OPENCL_C_ALL_VERSIONS, Value::Named(vec![c(0x400000), c(0x402000)])),
        (CL_DEVICE_LUID, Value::Bytes((0..8).collect())),
        (CL_DEVICE_MAX_SAMPLERS, Value::Bytes((0..9).collect())),
        (CL_DEVICE_AVAILABLE, Value::Int(2)),
        (CL_DEVICE_PCI_BUS_INFO_KHR, Value::Ints(vec![1, 2])),
        (CL_PLATFORM_VERSION, Value::text("OpenCL 3.0 Sample")),
        (CL_PLATFORM_EXTENSIONS, Value::text("cl_khr_icd cl_khr_il_program")),
        (CL_DEVICE_MAX_COMPUTE_UNITS, Value::Int(4)),
        (CL_KERNEL_WORK_GROUP_SIZE, Value::Int(64)),
    ];
    let mut answers: Snapshot = values.into_iter().map(|(key, value)| (key, Ok(value))).collect();
    answers.insert(CL_DEVICE_HALF_FP_CONFIG, Err(Status::INVALID_VALUE));
    answers.insert(CL_DEVICE_PIPE_SUPPORT, Err(Status(-9999)));
    let expected = Profile { answers };
    assert_eq!(parsed(&expected.to_toml()).devices, parsed(&fixture("format-1.toml")).devices);
    assert_eq!(parsed(&fixture("format-1.toml")).devices, [expected]);
}

#[test]
fn real_answers_are_written_symbolically() {
    let toml = parsed(&fixture("pocl-rusticl.json")).devices[0].to_toml();
    assert_has(&toml, "\nCL_DEVICE_TYPE = [\"CL_DEVICE_TYPE_CPU\"]\n");
    assert_has(&toml, "\nCL_DEVICE_IMAGE_SUPPORT = true\n");
    assert_has(&toml, "\nCL_DEVICE_MAX_WORK_ITEM_SIZES = [4096, 4096, 4096]\n");
    assert_has(&toml, "\nCL_DEVICE_EXTENSIONS = [\n    \"cl_khr_byte_addressable_store\",\n");
    assert!(!toml.contains("= {"), "{toml}");
}

#[test]
fn a_bad_profile_is_refused_with_its_line_and_cause() {
    assert_has(&refusal("CL_DEVICE_NAME = \"x\"\n"), "`format = 1`, which is missing");
    assert_has(&refusal("format = 2\nnew_key = 1\n"), "line 1: format 2 is newer");
    assert_has(&refusal("format = \"1\"\n"), "must be the number 1");
    for (line, cause) in [
        ("CL_DEVICE_NAEM = \"x\"", "did you mean CL_DEVICE_NAME?"),
        ("CL_DEVICE_PLATFORM = 1", "a profile cannot hold it"),
        ("CL_DEVICE_NAME = 3", "expected a string, found a TOML integer"),
        ("CL_DEVICE_MAX_SAMPLERS = true", "expected a whole number"),
        ("CL_DEVICE_MAX_SAMPLERS = 1.5", "expected a whole number"),
        ("CL_DEVICE_MAX_SAMPLERS = -1", "`-1` is not a whole number"),
        ("CL_DEVICE_MAX_SAMPLERS = 4294967296", "does not fit in 32 bits"),
        ("CL_DEVICE_IMAGE_SUPPORT = 2", "2 is not a value of cl_bool"),
        ("CL_DEVICE_TYPE = [\"TPU\"]", "CL_DEVICE_TYPE_GPU"),
        ("CL_DEVICE_PCI_BUS_INFO_KHR = [1]", "takes 4 entries"),
        ("CL_DEVICE_NAME = { error = \"CL_SUCCESS\" }", "is not an error"),
        ("CL_DEVICE_NAME = \"x", "not valid TOML"),
        ("CL_DEVICE_MAX_SAMPLERS =\u{A0}1", "no-break space"),
        ("device = { CL_DEVICE_NAME = \"x\", cl_device_name = \"y\" }", "given twice"),
    ] {
        let message = refusal(&format!("format = 1\n\n{line}\n"));
        assert_has(&message, "line 3: ");
        assert_has(&message, cause);
    }
}

#[test]
fn assignments() {
    let value = |key, value| Ok((key, Ok(value)));
    let sizes = value(CL_DEVICE_MAX_WORK_ITEM_SIZES, Value::Ints(vec![4, 2, 1]));
    assert_eq!(parse_assignment(" cl_device_max_work_group_sizes = '4,2,1' "), sizes);
    for typed in ["1.2", "\"1.2\"", "OpenCL 1.2 "] {
        let version = value(CL_DEVICE_VERSION, Value::text("OpenCL 1.2 "));
        assert_eq!(parse_assignment(&format!("CL_DEVICE_VERSION={typed}")), version);
    }
    assert_eq!(parse_assignment("CL_DEVICE_NAME=a=b"), value(CL_DEVICE_NAME, Value::text("a=b")));
    assert_eq!(parse_assignment("CL_DEVICE_TYPE=gpu"), value(CL_DEVICE_TYPE, Value::Int(4)));
    let refused = Ok((CL_DEVICE_NAME, Err(Status::INVALID_VALUE)));
    assert_eq!(parse_assignment("CL_DEVICE_NAME=error:CL_INVALID_VALUE"), refused);
    assert_has(&parse_assignment("CL_DEVICE_NAME").unwrap_err(), "CL_NAME=VALUE");
    assert_has(&parse_assignment("CL_DEVICE_TYP=gpu").unwrap_err(), "did you mean CL_DEVICE_TYPE?");
    assert_has(&parse_assignment("CL_DEVICE_MAX_SAMPLERS=").unwrap_err(), "not a whole number");
}

#[test]
fn labels_and_private_answers() {
    let named = profile("CL_DEVICE_NAME = ' A '\nCL_PLATFORM_NAME = 'B'\nCL_DEVICE_NODE_MASK = 1");
    assert_eq!(named.label(), "A (B)");
    assert_eq!(Profile::default().label(), "unnamed device");
    assert_eq!(
        named.without_private().answers.into_keys().collect::<Vec<_>>(),
        [CL_PLATFORM_NAME, CL_DEVICE_NAME]
    );
}

/// Whatever a driver could write for any row, and values that do not even suit the row.
fn any_answer() -> impl Strategy<Value = (u32, crate::spec::Answer)> {
    let number = || prop_oneof![0..3u64, any::<u32>().prop_map(u64::from), any::<u64>(), Just(u64::MAX)];
    let bytes = prop_oneof![
        vec(any::<u8>(), 0..20),
        vec(any::<u8>(), 136),
        "[ -~é\n\r;` ]{0,20}".prop_map(Vec::from)
    ];
    let row = proptest::sample::select(keys::all().collect::<Vec<_>>());
    (row, 0..8, bytes, number(), vec(number(), 0..5), -1200..0).prop_map(
        |(row, kind, bytes, int, ints, code)| {
            let answer = match kind {
                0 => Err(Status(code)),
                1 => Ok(Value::Int(int)),
                2 => Ok(Value::Ints(ints)),
                3 => Ok(Value::Text(bytes)),
                4 => Ok(Value::Bytes(bytes)),
                _ => Ok(Value::decode(row.ty, &bytes)),
            };
            (row.value, answer)
        },
    )
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_profile_reads_back_equal(answers in vec(any_answer(), 0..40)) {
        let written = Profile { answers: answers.into_iter().collect() };
        prop_assert!(written.to_toml().parse::<toml::Table>().is_ok());
        prop_assert_eq!(parsed(&written.to_toml()).devices, [written]);
    }
}
