//! Tells the well-known bindings and the languages' own libraries from the programmer's code.

use super::Frame;
use std::path::Path;

const KHRONOS_HEADERS: [&str; 3] = ["opencl.hpp", "cl2.hpp", "cl.hpp"];
/// The last are for symbols that cannot be demangled, and for the wrappers that cffi compiles.
const NAME_PREFIXES: [&str; 11] = [
    "boost::compute::",
    "ocl::",
    "ocl_core::",
    "opencl3::",
    "cl3::",
    "opencl_sys::",
    "pyopencl::",
    "_ZN2cl",
    "_ZNK2cl",
    "_ZN5boost7compute",
    "_cffi_f_",
];
const RUST_CRATES: [&str; 4] = ["ocl", "ocl-core", "opencl3", "cl3"];
const MODULE_PREFIXES: [&str; 4] = ["libffi.", "libffi-", "_ctypes.", "_cffi_backend."];
const PYTHON_PACKAGES: [&str; 3] = ["-packages/pyopencl/", "-packages/pytools/", "-packages/cffi/"];

pub fn is_binding(frame: &Frame) -> bool {
    let (name, file) = (qualified_name(frame), frame.file.as_deref().unwrap_or_default());
    is_khronos_binding(frame)
        || starts_with_any(name, &NAME_PREFIXES)
        || file.contains("/boost/compute/")
        || file.split('/').any(is_crate_folder)
}

/// Programs have their own `opencl.hpp` and their own `namespace cl`, so one sign is not enough
/// where there could be two.
fn is_khronos_binding(frame: &Frame) -> bool {
    let in_namespace = qualified_name(frame).starts_with("cl::");
    let Some((folder, file_name)) = frame.file.as_deref().and_then(|file| file.rsplit_once('/')) else {
        return in_namespace;
    };
    KHRONOS_HEADERS.contains(&file_name) && (in_namespace || folder.ends_with("/CL"))
}

/// Such as `ocl-core-0.11.5`. With line tables alone, an inlined function has no path in its name.
fn is_crate_folder(folder: &str) -> bool {
    folder.rsplit_once('-').is_some_and(|(name, version)| {
        RUST_CRATES.contains(&name) && version.starts_with(|first: char| first.is_ascii_digit())
    })
}

/// It lies between a binding and the programmer when, say, a vector destroys its buffers.
pub fn is_standard_library(frame: &Frame) -> bool {
    let file = frame.file.as_deref().unwrap_or_default();
    starts_with_any(qualified_name(frame), &["std::", "__gnu_cxx::", "boost::", "core::", "alloc::"])
        || starts_with_any(frame.module.as_deref().unwrap_or_default(), &["libstdc++.", "libc++."])
        || file.contains("/include/c++/")
        || file.contains("/include/boost/")
        || file.starts_with("/rustc/")
}

pub fn is_binding_module(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_pyopencl =
        name.starts_with("_cl.") && path.parent().is_some_and(|folder| folder.ends_with("pyopencl"));
    is_pyopencl || starts_with_any(&name, &MODULE_PREFIXES)
}

pub fn is_binding_script(file: &str) -> bool {
    let is_ctypes = file.contains("/lib/python3") && file.ends_with("/ctypes/__init__.py");
    // pyopencl generates the code that sets a kernel's arguments.
    let is_generated = starts_with_any(file, &["<pyopencl ", "<generated"]);
    is_ctypes || is_generated || PYTHON_PACKAGES.iter().any(|package| file.contains(package))
}

/// A Rust method may be spelt `<ocl::Kernel as Drop>::drop`.
fn qualified_name(frame: &Frame) -> &str {
    frame.function.as_deref().unwrap_or_default().trim_start_matches(['<', '&'])
}

fn starts_with_any(text: &str, prefixes: &[&str]) -> bool {
    prefixes.iter().any(|prefix| text.starts_with(prefix))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn binding(function: &str, file: Option<&str>) -> bool {
        is_binding(&Frame { function: Some(function.into()), file: file.map(Into::into), ..Frame::default() })
    }

    #[test]
    fn bindings_are_known_by_name_or_by_file() {
        assert!(binding("cl::Device::getInfo<int>", None));
        assert!(binding("cl::Device::getInfo<int>", Some("/app/vendor/cl2.hpp")));
        assert!(binding("getInfo", Some("/usr/include/CL/opencl.hpp")));
        assert!(binding("<ocl::standard::Kernel as core::ops::Drop>::drop", None));
        assert!(binding("cl3::device::get_device_info", None));
        assert!(binding("info", Some("/home/a/.cargo/registry/src/index/ocl-core-0.11.5/src/functions.rs")));
        assert!(is_binding_script("/usr/lib/python3/dist-packages/pyopencl/__init__.py"));
    }

    #[test]
    fn a_programs_own_code_of_a_similar_name_is_not_a_binding() {
        assert!(!binding("Device::run", Some("/app/src/opencl.hpp")));
        assert!(!binding("cl::my_helper", Some("/app/src/helpers.cpp")));
        assert!(!binding("clamp::apply", None));
        assert!(!binding("demo::main", Some("/home/a/ocl-demo/src/main.rs")));
        assert!(!is_binding_script("/home/a/learning/pyopencl/demo.py"));
    }
}
