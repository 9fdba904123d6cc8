//! Recognises the device listings that people send in place of a dump.

use super::markup;

/// Each tool, and texts that only it prints.
const TOOLS: [(&str, &[&str]); 4] = [
    ("the output of `hashcat -I`", &["hashcat (v", "Backend Device ID #", "Platform ID #"]),
    ("the output of `darktable-cltest`", &["[opencl_init]", "[dt_opencl_device_init]"]),
    ("the output of CUDA's `deviceQuery`", &["CUDA Capability Major"]),
    ("the output of `vulkaninfo`", &["VkPhysicalDeviceProperties", "VULKANINFO"]),
];

/// Why a text in which no device was found is refused, if it is another listing.
pub fn not_clinfo(text: &str) -> Option<String> {
    let text = markup::plain(text);
    let kind = match TOOLS.iter().find(|(_, marks)| marks.iter().any(|mark| text.contains(mark))) {
        Some((tool, _)) => format!("not `clinfo` output: it looks like {tool}"),
        None if text.lines().any(names_a_device_before_a_colon) => {
            "not `clinfo` output: it looks like another tool's listing, with `CL_DEVICE_NAME: value` lines"
                .into()
        }
        None if text.contains("Platform #0: ") && text.contains("-- Device #0: ") => {
            "the output of `clinfo -l`, which has only names".into()
        }
        None => return None,
    };
    Some(format!("it is {kind}. Ask for the output of `clinfo --raw`"))
}

fn names_a_device_before_a_colon(line: &str) -> bool {
    line.split_once("CL_DEVICE_NAME").is_some_and(|(_, rest)| rest.trim_start().starts_with(':'))
}
