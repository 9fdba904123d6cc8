//! The query table against the installed Khronos headers. The table also has rows that are newer.

use crate::spec::{Query, Version};

fn header(name: &str) -> String {
    let path = format!("/usr/include/CL/{name}");
    std::fs::read_to_string(&path)
        .unwrap_or_else(|error| panic!("{path}: {error}; run `scripts/install-deps test` to get it"))
}

/// Reads `#define CL_NAME 0x1234`.
fn constant(line: &str) -> Option<(&str, u32)> {
    let mut words = line.strip_prefix("#define ")?.split_whitespace();
    let name = words.next()?;
    let value = u32::from_str_radix(words.next()?.strip_prefix("0x")?, 16).ok()?;
    Some((name, value))
}

/// Whether the row's function takes a `param_name` of this C type, such as `cl_device_info`.
fn takes(row: &Query, info_type: &str) -> bool {
    let function = match info_type {
        "cl_mem_info" => "clgetmemobjectinfo".into(),
        "cl_profiling_info" => "clgeteventprofilinginfo".into(),
        _ => info_type.replacen("cl", "clget", 1).replace('_', ""),
    };
    row.function.name().eq_ignore_ascii_case(&function)
}

#[test]
fn every_value_is_that_of_the_headers() {
    let mut checked = 0;
    for file in [
        "cl.h",
        "cl_ext.h",
        "cl_gl.h",
        "cl_d3d10.h",
        "cl_d3d11.h",
        "cl_dx9_media_sharing.h",
        "cl_va_api_media_sharing_intel.h",
        "cl_layer.h",
    ] {
        for (name, value) in header(file).lines().filter_map(constant) {
            if let Some(row) = Query::by_name(name) {
                assert_eq!(row.value, value, "{name}");
                checked += 1;
            }
        }
    }
    assert!(checked > 350, "only {checked} were checked");
}

#[test]
fn every_core_query_has_a_row_with_its_function_and_version() {
    let mut checked = 0;
    let mut heading = "";
    let mut guard = None;
    let text = header("cl.h");
    for line in text.lines() {
        if let Some(comment) = line.strip_prefix("/* cl_") {
            heading = comment.trim_end_matches([' ', '*', '/']);
        } else if let Some(version) = line.strip_prefix("#ifdef CL_VERSION_") {
            guard = version.replace('_', ".").parse::<Version>().ok();
        } else if line.starts_with("#endif") {
            guard = None;
        }
        // `cl_kernel_exec_info` is set, not queried.
        if !heading.ends_with("_info") || heading == "kernel_exec_info" {
            continue;
        }
        let Some((name, _)) = constant(line) else { continue };
        // These belong to cl_khr_mipmap_image, and are set, not queried.
        if name.starts_with("CL_SAMPLER_MIP_") || name.starts_with("CL_SAMPLER_LOD_") {
            continue;
        }
        let row = Query::by_name(name).expect(name);
        assert!(takes(row, &format!("cl_{heading}")), "{name}");
        let since = row.since.expect(name);
        if let Some(guard) = guard {
            assert!(since <= guard, "{name}");
        }
        checked += 1;
    }
    assert!(checked > 190, "only {checked} were checked");
}

/// The extension whose part of `cl_ext.h` this line starts, as in `* cl_khr_icd extension *`.
fn banner(line: &str) -> Option<&str> {
    let name = line.trim_start().strip_prefix("* ")?.split_whitespace().next()?;
    name.starts_with("cl_").then_some(name)
}

#[test]
fn every_extensions_query_names_that_extension() {
    /// The header titles these in another way, or by another name.
    const WITHOUT_BANNER: [&str; 7] = [
        "cl_khr_fp64",
        "cl_khr_fp16",
        "cl_khr_image2d_from_buffer",
        "cl_khr_spir",
        "cl_ext_atomic_counters_32",
        "cl_arm_core_id",
        "cl_intel_accelerator",
    ];
    let mut checked = 0;
    let mut extension = "";
    let text = header("cl_ext.h");
    for line in text.lines() {
        extension = banner(line).unwrap_or(extension);
        let Some((name, _)) = constant(line) else { continue };
        let Some(row) = Query::by_name(name) else { continue };
        if row.extensions.iter().any(|own| WITHOUT_BANNER.contains(own)) {
            continue;
        }
        assert!(row.extensions.contains(&extension), "{name} is under {extension}");
        checked += 1;
    }
    assert!(checked > 130, "only {checked} were checked");
}

/// Reads `F(cl_device_info, CL_DEVICE_TYPE, cl_device_type)`, by which the C++ bindings type a query.
fn binding(line: &str) -> Option<[&str; 3]> {
    let line = line.trim_start();
    let arguments = line.strip_prefix("F(").or(line.strip_prefix("CL_HPP_DECLARE_PARAM_TRAITS_("))?;
    let (arguments, _) = arguments.rsplit_once(')')?;
    Vec::from_iter(arguments.split(',').map(str::trim)).try_into().ok()
}

fn c_type(cpp_type: &str) -> String {
    let cpp_type = cpp_type.trim_start_matches("cl::");
    if let Some(element) = cpp_type.strip_prefix("vector<").and_then(|rest| rest.strip_suffix('>')) {
        return c_type(element) + "[]";
    }
    match cpp_type {
        "uuid_array" => "cl_uchar[16]",
        "luid_array" => "cl_uchar[8]",
        "string" => "char[]",
        "size_type" => "size_t",
        "detail::size_t_array" => "size_t[3]",
        "Device" => "cl_device_id",
        "Context" => "cl_context",
        "Program" => "cl_program",
        "Memory" | "Buffer" => "cl_mem",
        "CommandQueue" | "DeviceCommandQueue" => "cl_command_queue",
        other => other,
    }
    .into()
}

#[test]
fn every_query_of_the_cpp_bindings_has_a_row_with_its_function_and_type() {
    /// The bindings' type is not that of the specification, or no specification gives one.
    const TYPED_DIFFERENTLY: [&str; 6] = [
        "CL_PROGRAM_BINARIES",
        "CL_PROGRAM_IL",
        "CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT",
        "CL_DEVICE_LOCAL_MEM_SIZE_PER_COMPUTE_UNIT_AMD",
        "CL_DEVICE_SCHEDULING_CONTROLS_CAPABILITIES_ARM",
        "CL_DEVICE_SUPPORTED_REGISTER_ALLOCATIONS_ARM",
    ];
    let mut checked = 0;
    let text = header("opencl.hpp");
    for [info_type, name, cpp_type] in text.lines().filter_map(binding) {
        if name.starts_with("CL_KERNEL_EXEC_INFO_") {
            continue;
        }
        let row = Query::by_name(name).expect(name);
        assert!(takes(row, info_type), "{name}");
        if !TYPED_DIFFERENTLY.contains(&row.name) {
            assert_eq!(row.ty.c_name.replace("_khr", ""), c_type(cpp_type).replace("_khr", ""), "{name}");
        }
        checked += 1;
    }
    assert!(checked > 240, "only {checked} were checked");
}
