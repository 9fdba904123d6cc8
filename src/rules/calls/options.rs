//! Build options. Vendors have their own, so one that we do not know passes.

use super::{Check, as_warning, broken, require};
use crate::objects::Devices;
use crate::rules::catalog::{BUILD_OPTIONS, CL_STD};
use crate::spec::version::V2_0;
use crate::spec::{Status, Version};

pub const ARGUMENT_INFO: &str = "-cl-kernel-arg-info";
const UNIFORM: &str = "-cl-uniform-work-group-size";
const CREATE_LIBRARY: &str = "-create-library";
const ENABLE_LINK_OPTIONS: &str = "-enable-link-options";

const FOR_BOTH_STEPS: [&str; 7] = [
    "-cl-denorms-are-zero",
    "-cl-no-signed-zeros",
    "-cl-no-signed-zeroes",
    "-cl-unsafe-math-optimizations",
    "-cl-finite-math-only",
    "-cl-fast-relaxed-math",
    "-cl-no-subgroup-ifp",
];

const FOR_COMPILING: [&str; 7] = [
    "-cl-single-precision-constant",
    "-cl-fp32-correctly-rounded-divide-sqrt",
    "-cl-opt-disable",
    "-cl-strict-aliasing",
    "-cl-mad-enable",
    UNIFORM,
    ARGUMENT_INFO,
];

/// An option string, split into words.
pub struct Options<'a>(Vec<&'a str>);

impl<'a> Options<'a> {
    pub fn new(text: &'a str) -> Self {
        Self(text.split_whitespace().collect())
    }

    pub fn has(&self, option: &str) -> bool {
        self.0.contains(&option)
    }

    /// The value of the last `-cl-std`.
    fn language(&self) -> Option<&'a str> {
        self.0.iter().rev().find_map(|option| option.strip_prefix("-cl-std="))
    }

    /// `None` for C++ too.
    fn c_version(&self) -> Option<Version> {
        self.language()?.to_uppercase().strip_prefix("CL")?.parse().ok()
    }

    /// 5.10: non-uniform work-groups need OpenCL C 2.0, and a source is 1.x unless an option says so.
    pub fn need_uniform_groups(&self, is_source: bool) -> bool {
        let is_1_x = self.language().is_none() || self.c_version().is_some_and(|version| version < V2_0);
        self.has(UNIFORM) || (is_source && is_1_x && !self.has("-cl-arm-non-uniform-work-group-size"))
    }

    /// For building and compiling. `status` is that step's error for its options.
    pub fn check_for_compiling(&self, devices: Devices, status: Status) -> Check {
        for option in [CREATE_LIBRARY, ENABLE_LINK_OPTIONS] {
            require!(!self.has(option), BUILD_OPTIONS, status, "{option} is only for clLinkProgram");
        }
        if let Some(last) = self.0.last() {
            require!(!["-D", "-I"].contains(last), BUILD_OPTIONS, status, "{last} lacks its value");
        }
        self.spelling(status)?;
        as_warning(self.language_is_supported(devices, status))
    }

    pub fn check_for_linking(&self) -> Check {
        const STATUS: Status = Status::INVALID_LINKER_OPTIONS;
        require!(
            !self.has(ENABLE_LINK_OPTIONS) || self.has(CREATE_LIBRARY),
            BUILD_OPTIONS,
            STATUS,
            "{ENABLE_LINK_OPTIONS} needs {CREATE_LIBRARY}"
        );
        for option in &self.0 {
            let is_for_compiling = ["-D", "-I", "-cl-std="].iter().any(|start| option.starts_with(start));
            require!(!is_for_compiling, BUILD_OPTIONS, STATUS, "{option} is only for compiling");
        }
        self.spelling(STATUS)
    }

    fn spelling(&self, status: Status) -> Check {
        const SLIPS: usize = 2;
        let known = || FOR_BOTH_STEPS.iter().chain(&FOR_COMPILING);
        for option in self.0.iter().filter(|option| option.starts_with("-cl") || option.starts_with("--cl")) {
            let is_near = |known: &&&str| {
                option.len().abs_diff(known.len()) <= SLIPS && strsim::levenshtein(option, known) <= SLIPS
            };
            if !known().any(|known| known == option)
                && let Some(meant) = known().find(is_near)
            {
                return Err(broken(
                    &BUILD_OPTIONS,
                    status,
                    format_args!("{option} looks like a slip for {meant}"),
                ));
            }
        }
        Ok(())
    }

    fn language_is_supported(&self, devices: Devices, status: Status) -> Check {
        let Some(language) = self.language() else { return Ok(()) };
        if language.to_uppercase().starts_with("CLC++") {
            return Ok(());
        }
        let Some(version) = self.c_version() else {
            let message =
                format_args!("-cl-std={language} names no language; it is written as -cl-std=CL1.2");
            return Err(broken(&BUILD_OPTIONS, status, message));
        };
        // The build may be for only some of the devices.
        let Some(first) = devices.first() else { return Ok(()) };
        let versions = || first.c_versions.iter().map(Version::to_string).collect::<Vec<_>>().join(", ");
        require!(
            devices.iter().any(|device| device.c_versions.contains(&version)),
            CL_STD,
            status,
            "-cl-std={language}, but {} has only OpenCL C {}",
            first.name,
            versions()
        );
        Ok(())
    }
}
