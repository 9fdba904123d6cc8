use super::*;
use crate::profile::diff;
use crate::spec::table::*;
use crate::spec::{Answers, Status};

#[test]
fn the_default_layout() {
    let source = parsed(&fixture("pocl-rusticl.txt"));
    assert_eq!((source.devices.len(), &source.notices[..]), (2, &[][..]));
    let rusticl = &source.devices[1].answers;
    assert_eq!(rusticl.text(CL_PLATFORM_NAME).unwrap(), "rusticl");
    assert_eq!(rusticl.text(CL_PLATFORM_VENDOR).unwrap(), "Mesa/X.org");
    assert_eq!(rusticl.text(CL_DEVICE_VERSION).unwrap(), "OpenCL 3.0 ");
    assert_eq!(rusticl.text(CL_DEVICE_IL_VERSION).unwrap(), "");
    assert_eq!(rusticl.int(CL_DEVICE_GLOBAL_MEM_SIZE), Some(1 << 31));
    assert_eq!(rusticl.int(CL_DEVICE_MEM_BASE_ADDR_ALIGN), Some(4096));
    assert_eq!(rusticl.int(CL_DEVICE_SINGLE_FP_CONFIG), Some(6));
    assert_eq!(rusticl.int(CL_DEVICE_ATOMIC_FENCE_CAPABILITIES), Some(19));
    assert_eq!(rusticl.ints(CL_DEVICE_MAX_WORK_ITEM_SIZES).unwrap(), [1024; 3]);
    assert_eq!(rusticl.named(CL_DEVICE_OPENCL_C_ALL_VERSIONS).unwrap().len(), 4);
    assert_eq!(rusticl.answer(CL_DEVICE_DOUBLE_FP_CONFIG), None);
}

#[test]
fn the_amd_sdk_layout() {
    let source = parsed(&fixture("amd-sdk.txt"));
    assert_eq!((source.devices[0].label(), source.notices), ("sample-gpu (Sample Platform)".into(), vec![]));
    let answers = &source.devices[0].answers;
    for (key, number) in [
        (CL_DEVICE_TYPE, 4),
        (CL_DEVICE_VENDOR_ID, 0x10AB),
        (CL_DEVICE_MAX_CLOCK_FREQUENCY, 900),
        (CL_DEVICE_SINGLE_FP_CONFIG, 0x16),
        (CL_DEVICE_LOCAL_MEM_TYPE, 1),
        (CL_DEVICE_ENDIAN_LITTLE, 1),
        (CL_DEVICE_QUEUE_PROPERTIES, 2),
        (CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, 32),
    ] {
        assert_eq!(answers.int(key), Some(number), "{key:#x}");
    }
    assert_eq!(answers.ints(CL_DEVICE_MAX_WORK_ITEM_SIZES).unwrap(), [512, 256, 64]);
    assert_eq!(answers.text(CL_DRIVER_VERSION).unwrap(), "7.0  (beta)");
    assert_eq!(answers.text(CL_DEVICE_EXTENSIONS).unwrap(), "cl_khr_byte_addressable_store cl_khr_fp16");
}

#[test]
fn the_three_layouts_of_clinfo_agree() {
    for driver in ["oclgrind", "pocl-rusticl"] {
        let devices = |layout| parsed(&fixture(&format!("{driver}.{layout}"))).devices;
        assert_eq!(devices("txt"), devices("raw.txt"));
        for (text, json) in devices("txt").into_iter().zip(devices("json")) {
            assert_eq!(diff(&text, &json), "");
        }
    }
}

#[test]
fn bus_addresses_become_the_vendors_own_answers() {
    let answers = |line: &str| {
        let first = if line.contains("PCI[") { "Device Type:  CL_DEVICE_TYPE_GPU" } else { "Device Name  X" };
        parsed(&format!("{first}\n{line}\n")).devices.remove(0).answers
    };
    let nvidia = answers("Device Topology (NV)  PCI-E, 0002:0d:01.1");
    let ids = [CL_DEVICE_PCI_DOMAIN_ID_NV, CL_DEVICE_PCI_BUS_ID_NV, CL_DEVICE_PCI_SLOT_ID_NV];
    assert_eq!(ids.map(|id| nvidia.int(id)), [Some(2), Some(13), Some(9)]);
    for line in ["Device Topology (AMD)  PCI-E, 0d:01.2", "Device Topology:  PCI[ B#13, D#1, F#2 ]"] {
        let expected = [&1_u32.to_ne_bytes()[..], &[0; 17], &[13, 1, 2]].concat();
        assert_eq!(answers(line).value(CL_DEVICE_TOPOLOGY_AMD), Some(crate::spec::Value::Bytes(expected)));
    }
}

#[test]
fn a_ci_logs_timestamps_are_ignored_and_lost_columns_are_named() {
    let text = fixture("oclgrind.txt");
    let stamped: String = text.lines().map(|line| format!("2026-03-04T05:06:07.1234567Z {line}\n")).collect();
    assert_eq!(parsed(&stamped).devices, parsed(&text).devices);
    let collapsed: String =
        text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ") + "\n").collect();
    assert_has(&refusal(&collapsed), "columns");
}

#[test]
fn a_refused_query_is_an_answer_but_a_failed_build_is_not() {
    let source = parsed(
        "Device Name  X\n\
         Max 2D image size  <printDeviceInfo:9: get CL_DEVICE_IMAGE2D_MAX_HEIGHT : error -30>\n\
         Semaphore types  <printDeviceInfo:10: get number of CL_DEVICE_SEMAPHORE_TYPES_KHR : error -5>\n\
         Preferred work group size multiple  <getWGsizes:1: create kernel : error -46>\n",
    );
    let answers = &source.devices[0].answers;
    assert_eq!(answers[&CL_DEVICE_IMAGE2D_MAX_HEIGHT], Err(Status::INVALID_VALUE));
    assert_eq!(answers[&CL_DEVICE_SEMAPHORE_TYPES_KHR], Err(Status(-5)));
    assert_eq!((answers.len(), source.not_understood.len()), (3, 0));
}

#[test]
fn vendors_lines() {
    let source = parsed(
        "Device Name  X\n\
         Compute Capability (NV)  7.5\n\
         Available core IDs (ARM)  0-2, 8\n\
         Device PCI bus info (KHR)  PCI-E, 0000:0d:00.1\n\
         Device queue families  ccs      (1)\n  Queue properties  Profiling\n  Capabilities  kernel\n\
         Max 3D image size  4x2x1 pixels\n",
    );
    let answers = &source.devices[0].answers;
    assert_eq!(answers.int(CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV), Some(5));
    assert_eq!(answers.int(CL_DEVICE_COMPUTE_UNITS_BITFIELD_ARM), Some(0x107));
    assert_eq!(answers.ints(CL_DEVICE_PCI_BUS_INFO_KHR).unwrap(), [0, 13, 0, 1]);
    assert_eq!(answers.int(CL_DEVICE_IMAGE3D_MAX_HEIGHT), Some(2));
    assert_eq!(source.not_understood, []);
}

#[test]
fn a_rounded_or_shortened_value_is_not_a_value() {
    for line in [
        "Global memory size  15.81GiB",
        "Global memory size  16 GiB",
        "Max work group size  1,024",
        "Max work group size  (n/a)",
        "Device Extensions  cl_khr_icd ...",
        "Device Extensions  cl_khr_icd cl_khr_by\nte_addressable_store",
        "Queue properties\nProfiling  Yes",
        "ILs with version  SPIR-V  0x400000 (1.0.0)\nSPIR-V  0x40warning\n1000 (1.1.0)",
    ] {
        let source = parsed(&format!("Device Name  X\n{line}\nDevice Vendor  Y\n"));
        assert_eq!(source.devices[0].answers.len(), 2, "{line}");
    }
    let wrapped = parsed("Device Name  X\nDevice Extensions  cl_a\ncl_b cl_c\n\nthanks\n");
    assert_eq!(wrapped.devices[0].answers.text(CL_DEVICE_EXTENSIONS).unwrap(), "cl_a cl_b cl_c");
}

#[test]
fn json_with_bare_hex_names_its_line() {
    let broken = fixture("oclgrind.json")
        .replace("\"CL_DEVICE_VENDOR_ID\" : 66", "\n\n\"CL_DEVICE_VENDOR_ID\" : 0x42");
    let message = refusal(&format!("My output:\n{broken}"));
    for part in ["line 4: ", "0x42", "`clinfo --raw`"] {
        assert_has(&message, part);
    }
}

#[test]
fn json_whose_repeated_keys_were_merged_gives_no_short_list() {
    let reformatted: serde_json::Value = fixture("pocl-rusticl.json").parse().unwrap();
    let source = parsed(&format!("{reformatted:#}"));
    assert_eq!(source.devices[0].answers.answer(CL_DEVICE_OPENCL_C_ALL_VERSIONS), None);
    assert_eq!(source.devices[0].answers.int(CL_DEVICE_MAX_WORK_GROUP_SIZE), Some(4096));
    assert_has(&source.notices[0], "merged repeated keys");
}

#[test]
fn choosing_a_device() {
    let choose = |wanted| parsed(&fixture("pocl-rusticl.raw.txt")).choose(wanted, "profile-device");
    let platform = |wanted| choose(wanted).unwrap().0.answers.label(CL_PLATFORM_NAME);
    for wanted in ["1", "1:0", " LLVMpipe ", "RUSTICL", "256"] {
        assert_eq!((platform(Some(wanted)), choose(Some(wanted)).unwrap().1), ("rusticl".into(), vec![]));
    }
    for wanted in [None, Some("CPU")] {
        assert_eq!(platform(wanted), "Portable Computing Language");
        assert_has(&choose(wanted).unwrap().1[0], "`profile-device` chooses another: 1 = llvmpipe");
    }
    for wanted in ["2", "0:1", "gpu", "radeon"] {
        assert_has(&choose(Some(wanted)).unwrap_err().to_string(), "1 = llvmpipe");
    }
}

#[test]
fn json_without_platforms_says_so() {
    let text = r#"{ "platforms": [], "icd_loader": { "CL_ICDL_NAME": "A loader" } }"#;
    assert_has(&refusal(text), "found no platform");
}

#[test]
fn every_line_of_a_whole_dump_is_understood() {
    for name in DUMPS {
        let source = parsed(&fixture(name));
        assert!(source.notices.is_empty(), "{name}: {:?} {:?}", source.notices, source.not_understood);
    }
}

/// With `-A`, clinfo prints the lines of every vendor's queries, even those that PoCL refuses.
fn installed_clinfo(layout: &str) -> Source {
    const HINT: &str = "this test needs clinfo and PoCL: run `scripts/install-deps test`";
    let cache = tempfile::tempdir().unwrap();
    let output = std::process::Command::new("clinfo")
        .args(["-A", layout])
        .env("OCL_ICD_VENDORS", "/etc/OpenCL/vendors/pocl.icd")
        .env("POCL_CACHE_DIR", cache.path())
        .env_remove("OPENCL_LAYERS")
        .output()
        .expect(HINT);
    let text = String::from_utf8_lossy(&output.stdout);
    assert!(text.contains("Portable Computing Language"), "{HINT}\n{text}");
    parsed(&text)
}

#[test]
fn every_vendors_lines_of_the_installed_clinfo_are_understood() {
    let sources = ["--human", "--raw", "--json"].map(installed_clinfo);
    for source in &sources {
        // clinfo has a name of its own for one query, CL_DEVICE_TERMINATE_CAPABILITY_KHR_1x.
        assert!(source.not_understood.len() <= 1, "{:?}", source.not_understood);
        assert!(
            source.notices.iter().all(|notice| notice.ends_with("not understood")),
            "{:?}",
            source.notices
        );
        for key in
            [CL_DEVICE_WARP_SIZE_NV, CL_DEVICE_WAVEFRONT_WIDTH_AMD, CL_DEVICE_COMPUTE_UNITS_BITFIELD_ARM]
        {
            assert_eq!(source.devices[0].answers[&key], Err(Status::INVALID_VALUE), "{key:#x}");
        }
    }
    let [_, raw, json] = sources.map(|source| Vec::from_iter(source.devices[0].answers.keys().copied()));
    assert_eq!(raw, json);
}

#[test]
fn vendors_values_are_the_same_in_raw_and_json() {
    let raw = parsed(
        "[X/0]  CL_DEVICE_NAME  X\n\
         [X/0]  CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV  9\n\
         [X/0]  CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV  CL_FALSE\n\
         [X/0]  CL_DEVICE_UUID_KHR  00010203-0405-0607-0809-0a0b0c0d0e0f\n\
         [X/0]  CL_DEVICE_PCI_BUS_INFO_KHR  PCI-E, 0000:0d:00.1\n\
         [X/0]  CL_DEVICE_SUB_GROUP_SIZES_INTEL  16 32\n",
    );
    let json = parsed(
        r#"{ "platforms": [{}], "devices": [{ "online": [{
            "CL_DEVICE_NAME": "X",
            "CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV": 9,
            "CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV": false,
            "CL_DEVICE_UUID_KHR": "00010203-0405-0607-0809-0a0b0c0d0e0f",
            "CL_DEVICE_PCI_BUS_INFO_KHR": "PCI-E, 0000:0d:00.1",
            "CL_DEVICE_SUB_GROUP_SIZES_INTEL": [16, 32]
        }] }] }"#,
    );
    assert_eq!(raw.devices[0].answers.len(), 6);
    assert_eq!(raw.devices, json.devices);
}
