use super::*;

pub const CLEAN: [&str; 0] = [];

/// Each finding as `severity[id] message`.
pub fn lines(findings: impl IntoIterator<Item = Finding>) -> Vec<String> {
    let line = |found: Finding| format!("{}[{}] {}", found.severity.name(), found.rule.id, found.message);
    findings.into_iter().map(line).collect()
}

pub fn row(name: u32) -> &'static Query {
    Query::by_value(name).unwrap()
}

const CORE: Obligation =
    Obligation { must_answer: true, in_core: true, object_is_sound: true, custom_device: false };
const BY_EXTENSION: Obligation = Obligation { in_core: false, ..CORE };
const EIGHT: [u8; 4] = 8u32.to_ne_bytes();

/// A correct reply to a buffer of exactly the answer's size.
fn answered(bytes: &[u8]) -> Reply<'_> {
    Reply { bytes: Some(bytes), ..Reply::new(Status::SUCCESS, Some(bytes.len()), Some(bytes.len())) }
}

fn refused(offered: Option<usize>, probe: Option<Result<usize, Status>>) -> Reply<'static> {
    Reply { probe, ..Reply::new(Status::INVALID_VALUE, offered, None) }
}

fn found_under(obligation: Obligation, name: u32, reply: &Reply<'_>) -> Vec<String> {
    let mut findings = Vec::new();
    check(Query::by_value(name), reply, obligation, &mut findings);
    lines(findings)
}

fn found(name: u32, reply: Reply<'_>) -> Vec<String> {
    found_under(CORE, name, &reply)
}

#[test]
fn an_overrun_is_the_only_fault_of_an_unknown_query() {
    const UNKNOWN_NAME: u32 = 0x7777;
    let overrun = ["error[driver-buffer-overrun] wrote at least 3 bytes past a buffer of 4"];
    assert_eq!(found(CL_DEVICE_MAX_COMPUTE_UNITS, Reply { overrun: 3, ..answered(&EIGHT) }), overrun);
    assert_eq!(found(CL_DEVICE_MAX_COMPUTE_UNITS, answered(&EIGHT)), CLEAN);
    assert_eq!(found(UNKNOWN_NAME, Reply { overrun: 3, size: None, ..answered(&EIGHT) }), overrun);
    assert_eq!(found(UNKNOWN_NAME, Reply { size: None, ..answered(&EIGHT) }), CLEAN);
}

#[test]
fn a_size_that_was_asked_for_is_written() {
    let unwritten = Reply { size: None, ..answered(&EIGHT) };
    assert_eq!(
        found(CL_DEVICE_MAX_COMPUTE_UNITS, unwritten.clone()),
        ["error[driver-size-unwritten] reported success and left param_value_size_ret unwritten"]
    );
    assert_eq!(found(CL_DEVICE_MAX_COMPUTE_UNITS, Reply { size_asked: false, ..unwritten }), CLEAN);
}

#[test]
fn a_buffer_that_is_large_enough_is_accepted() {
    assert_eq!(
        found(CL_DEVICE_NAME, refused(Some(10), Some(Ok(10)))),
        [
            "error[driver-buffer-refused] returned CL_INVALID_VALUE for a buffer of 10 bytes; its size probe says 10"
        ]
    );
    assert_eq!(found(CL_DEVICE_NAME, refused(Some(9), Some(Ok(10)))), CLEAN);
    // The log may have been longer at the time of the read.
    assert_eq!(found(CL_PROGRAM_BUILD_LOG, refused(Some(10), Some(Ok(10)))), CLEAN);
}

#[test]
fn a_required_query_is_answered() {
    let error =
        ["error[driver-refused-query] returned CL_INVALID_VALUE; OpenCL 1.0 and later require an answer"];
    let probe = refused(None, None);
    assert_eq!(found(CL_DEVICE_NAME, probe.clone()), error);
    assert_eq!(found(CL_DEVICE_NAME, refused(Some(64), Some(Err(Status::INVALID_VALUE)))), error);
    assert_eq!(found(CL_DEVICE_NAME, refused(Some(64), None)), CLEAN);
    assert_eq!(found(CL_QUEUE_SIZE, probe.clone()), CLEAN);
    assert_eq!(found_under(Obligation { must_answer: false, ..CORE }, CL_DEVICE_NAME, &probe), CLEAN);
    assert_eq!(found_under(Obligation { custom_device: true, ..CORE }, CL_DEVICE_NAME, &probe), CLEAN);
}

#[test]
fn a_refusal_is_an_error_for_a_khronos_extension_and_a_warning_for_a_vendors() {
    assert_eq!(
        found_under(BY_EXTENSION, CL_DEVICE_HALF_FP_CONFIG, &refused(None, None)),
        [
            "error[driver-refused-query] returned CL_INVALID_VALUE; it lists cl_khr_fp16, which requires an answer"
        ]
    );
    assert_eq!(
        found_under(BY_EXTENSION, CL_DEVICE_WARP_SIZE_NV, &refused(None, None)),
        ["warning[driver-refused-query] returned CL_INVALID_VALUE; \
          it lists cl_nv_device_attribute_query, which requires an answer"]
    );
}

#[test]
fn a_bad_object_or_a_lack_of_memory_is_not_the_drivers_fault() {
    let bad_object = Reply::new(Status::INVALID_MEM_OBJECT, None, None);
    assert_eq!(
        found(CL_MEM_SIZE, bad_object.clone()),
        [
            "error[driver-refused-query] returned CL_INVALID_MEM_OBJECT; OpenCL 1.0 and later require an answer"
        ]
    );
    assert_eq!(found_under(Obligation { object_is_sound: false, ..CORE }, CL_MEM_SIZE, &bad_object), CLEAN);
    assert_eq!(found(CL_MEM_SIZE, Reply::new(Status::OUT_OF_HOST_MEMORY, None, None)), CLEAN);
}

#[test]
fn a_short_buffer_is_refused() {
    let error =
        ["error[driver-short-buffer-accepted] reported success for a buffer of 4 bytes; the answer needs 9"];
    let whole = Reply { probe: Some(Ok(9)), ..answered(b"abc\0") };
    let cut = Reply { probe: Some(Ok(9)), ..answered(b"abcd") };
    assert_eq!(found(CL_DEVICE_NAME, whole.clone()), error);
    assert_eq!(found(CL_PROGRAM_BUILD_LOG, cut), error);
    // The log may have grown between the read and the probe.
    assert_eq!(found(CL_PROGRAM_BUILD_LOG, whole), CLEAN);
}

#[test]
fn the_size_fits_the_type() {
    assert_eq!(
        found(CL_DEVICE_GLOBAL_MEM_SIZE, answered(&EIGHT)),
        ["error[driver-wrong-size] answered 4 bytes; cl_ulong is 8"]
    );
    assert_eq!(
        found(CL_DEVICE_GLOBAL_MEM_SIZE, Reply::new(Status::SUCCESS, None, Some(4))),
        ["error[driver-wrong-size] the size probe says 4 bytes; cl_ulong is 8"]
    );
    assert_eq!(found(CL_DEVICE_GLOBAL_MEM_SIZE, answered(&8u64.to_ne_bytes())), CLEAN);
    assert_eq!(
        found(CL_DEVICE_SPIRV_CAPABILITIES, answered(&[1; 6])),
        ["error[driver-wrong-size] answered 6 bytes; each element of cl_uint[] is 4"]
    );
    assert_eq!(found(CL_DEVICE_SPIRV_CAPABILITIES, answered(&[1; 8])), CLEAN);
    assert_eq!(found(CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR, answered(&[])), CLEAN);
}

#[test]
fn a_fault_in_a_weakly_documented_query_is_a_warning() {
    assert_eq!(
        found(CL_DEVICE_PCI_BUS_ID_NV, answered(&[0; 8])),
        ["warning[driver-wrong-size] answered 8 bytes; cl_uint is 4"]
    );
}

#[test]
fn the_probe_and_the_read_agree() {
    let probed = |size| Reply { offered: Some(64), probe: Some(Ok(size)), ..answered(b"abc\0") };
    assert_eq!(
        found(CL_DEVICE_NAME, probed(3)),
        ["error[driver-size-mismatch] answered 4 bytes; its size probe says 3"]
    );
    assert_eq!(found(CL_DEVICE_NAME, probed(4)), CLEAN);
    assert_eq!(found(CL_PROGRAM_BUILD_LOG, probed(3)), CLEAN);
}

#[test]
fn every_byte_of_a_value_is_written() {
    let half_written = Reply { unwritten: &[2, 3], ..answered(&[1, 1, 0, 0]) };
    assert_eq!(
        found(CL_DEVICE_MAX_COMPUTE_UNITS, half_written.clone()),
        ["error[driver-bytes-unwritten] reported 4 bytes and left 2 unwritten, from offset 2"]
    );
    assert_eq!(found(CL_DEVICE_NODE_MASK, half_written), CLEAN);
}

#[test]
fn padding_may_stay_unwritten() {
    let mut entry = [0; 68];
    entry[4..7].copy_from_slice(b"abc");
    let from = |first: usize| (first..entry.len()).collect::<Vec<_>>();
    let names = CL_DEVICE_EXTENSIONS_WITH_VERSION;
    assert_eq!(found(names, Reply { unwritten: &from(8), ..answered(&entry) }), CLEAN);
    assert_eq!(
        found(names, Reply { unwritten: &from(7), ..answered(&entry) }),
        ["error[driver-bytes-unwritten] reported 68 bytes and left 61 unwritten, from offset 7"]
    );
    let all: Vec<usize> = (0..24).collect();
    assert_eq!(found(CL_DEVICE_TOPOLOGY_AMD, Reply { unwritten: &all[1..], ..answered(&[0; 24]) }), CLEAN);
    assert_eq!(
        found(CL_DEVICE_TOPOLOGY_AMD, Reply { unwritten: &all, ..answered(&[0; 24]) }),
        ["warning[driver-bytes-unwritten] reported 24 bytes and left 24 unwritten, from offset 0"]
    );
}

#[test]
fn a_string_ends_in_one_nul() {
    assert_eq!(found(CL_DEVICE_NAME, answered(b"abc\0")), CLEAN);
    assert_eq!(
        found(CL_DEVICE_NAME, answered(b"abc")),
        ["error[driver-missing-nul] answered 3 bytes with no NUL among them"]
    );
    assert_eq!(
        found(CL_DEVICE_NAME, answered(b"")),
        ["error[driver-missing-nul] answered 0 bytes; an empty string is 1, its NUL"]
    );
    assert_eq!(
        found(CL_DEVICE_NAME, answered(b"abc\0\0\0")),
        ["note[driver-extra-nul] answered 6 bytes for a string of 3 and its NUL"]
    );
    assert_eq!(found(CL_PROGRAM_SOURCE, answered(b"")), CLEAN);
    assert_eq!(found(CL_PROGRAM_SOURCE, answered(b"abc\0\0\0")), CLEAN);
}

#[test]
fn each_versioned_name_ends_in_nul() {
    let mut entries = [b'a'; 2 * 68];
    entries[67] = 0;
    assert_eq!(
        found(CL_DEVICE_EXTENSIONS_WITH_VERSION, answered(&entries)),
        ["error[driver-missing-nul] the name of entry 1 has no NUL in its 64 bytes"]
    );
    assert_eq!(found(CL_DEVICE_EXTENSIONS_WITH_VERSION, answered(&entries[..68])), CLEAN);
}

#[test]
fn a_bool_is_0_or_1() {
    assert_eq!(
        found(CL_DEVICE_AVAILABLE, answered(&255u32.to_ne_bytes())),
        ["error[driver-value-out-of-range] answered 255 (0xff), which is no value of cl_bool"]
    );
    assert_eq!(found(CL_DEVICE_AVAILABLE, answered(&1u32.to_ne_bytes())), CLEAN);
}

#[test]
fn there_are_three_work_item_sizes_of_at_least_1() {
    let judge = |obligation, sizes: &[usize]| {
        let bytes: Vec<u8> = sizes.iter().flat_map(|size| size.to_ne_bytes()).collect();
        found_under(obligation, CL_DEVICE_MAX_WORK_ITEM_SIZES, &answered(&bytes))
    };
    assert_eq!(
        judge(CORE, &[64, 64]),
        [
            "error[driver-invalid-work-item-sizes] answered [64, 64]; at least three sizes of 1 or more are required"
        ]
    );
    assert_eq!(
        judge(CORE, &[64, 0, 1]),
        [
            "error[driver-invalid-work-item-sizes] answered [64, 0, 1]; at least three sizes of 1 or more are required"
        ]
    );
    assert_eq!(judge(CORE, &[64, 1, 1]), CLEAN);
    assert_eq!(judge(Obligation { custom_device: true, ..CORE }, &[64]), CLEAN);
}

#[test]
fn a_profile_is_one_of_two_strings() {
    assert_eq!(
        found(CL_DEVICE_PROFILE, answered(b"FULL\0")),
        [r#"error[driver-malformed-profile] answered "FULL"; it must be FULL_PROFILE or EMBEDDED_PROFILE"#]
    );
    assert_eq!(found(CL_DEVICE_PROFILE, answered(b"FULL_PROFILE\0")), CLEAN);
    assert_eq!(found(CL_PLATFORM_PROFILE, answered(b"EMBEDDED_PROFILE\0")), CLEAN);
}

#[test]
fn a_version_follows_the_grammar() {
    assert_eq!(found(CL_PLATFORM_VERSION, answered(b"OpenCL 3.0 \0")), CLEAN);
    assert_eq!(
        found(CL_PLATFORM_VERSION, answered(b"OpenCL 3.0\0")),
        [r#"warning[driver-version-missing-space] answered "OpenCL 3.0", with no space after the number"#]
    );
    assert_eq!(
        found(CL_DEVICE_VERSION, answered(b"OpenCL 3.0.1 x\0")),
        [r#"error[driver-malformed-version] answered "OpenCL 3.0.1 x"; the form is "OpenCL X.Y text""#]
    );
    assert_eq!(
        found(CL_DEVICE_OPENCL_C_VERSION, answered(b"OpenCL 1.2 x\0")),
        [r#"error[driver-malformed-version] answered "OpenCL 1.2 x"; the form is "OpenCL C X.Y text""#]
    );
    assert_eq!(found(CL_DEVICE_OPENCL_C_VERSION, answered(b"OpenCL C 1.2 x\0")), CLEAN);
    assert_eq!(found(CL_DEVICE_OPENCL_C_VERSION, answered(b"\0")), CLEAN);
}
