//! What ICD loaders need of a driver. clguard's own loading is more lenient, so that a driver which
//! they refuse can still be audited.

use super::call::{DriverCall, Fault, Place, Step};
use super::objects::OpenPlatform;
use super::survey::SurveyedPlatform;
use crate::driver::vendors::{Entry, Vendor};
use crate::rules::catalog::REFUSED_BY_LOADER;
use crate::spec::extensions::ICD;
use crate::spec::table::*;
use crate::spec::{Answers, Level, text};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum LoaderStep {
    ExactName,
    ListByLookup,
    ListWithoutCount,
    InfoByName,
    BothTags,
    Icd2Functions,
    Extension,
    Suffix,
    Unloadable,
}

impl LoaderStep {
    /// The loader's call that shows it: the function, and the arguments.
    pub fn call(self) -> (&'static str, &'static str) {
        match self {
            Self::ExactName => ("dlopen", "the text of the .icd file"),
            Self::ListByLookup => ("clGetExtensionFunctionAddress", "clIcdGetPlatformIDsKHR"),
            Self::ListWithoutCount => ("clIcdGetPlatformIDsKHR", "count, list, NULL"),
            Self::InfoByName => ("clGetExtensionFunctionAddress", "clGetPlatformInfo"),
            Self::BothTags => ("clIcdGetPlatformIDsKHR", "the platform's dispatch table"),
            Self::Icd2Functions => ("clGetExtensionFunctionAddress", "the functions of cl_khr_icd 2.0"),
            Self::Extension => ("clGetPlatformInfo", "platform, CL_PLATFORM_EXTENSIONS"),
            Self::Suffix => ("clGetPlatformInfo", "platform, CL_PLATFORM_ICD_SUFFIX_KHR"),
            Self::Unloadable => ("clGetPlatformInfo", "platform, CL_PLATFORM_UNLOADABLE_KHR"),
        }
    }

    fn fault(self, platform: usize, message: impl Into<String>) -> Fault {
        let step = Step { place: Place { platform, device: None }, call: DriverCall::Loader(self) };
        Fault::new(step, REFUSED_BY_LOADER.found(message), Vec::new())
    }
}

/// What the vendor file and the raw answers show.
pub fn check_registration(entry: &Entry, platform: &SurveyedPlatform) -> Vec<Fault> {
    let mut unmet = Vec::new();
    if let Some(message) = check_icd_file(entry) {
        unmet.push((LoaderStep::ExactName, message));
    }
    let answers = &platform.answers;
    // An answer is unknown after a crash, which is a finding of its own.
    if answers.answer(CL_PLATFORM_EXTENSIONS).is_some() && !Level::of_platform(answers).lists(ICD) {
        unmet.push((LoaderStep::Extension, format!("{ICD} is not listed, so ocl-icd skips the platform")));
    }
    if let Some(Err(status)) = answers.answer(CL_PLATFORM_ICD_SUFFIX_KHR) {
        unmet.push((LoaderStep::Suffix, format!("returned {status}, so loaders skip the platform")));
    }
    if let Some(Err(status)) = answers.answer(CL_PLATFORM_UNLOADABLE_KHR) {
        unmet.push((
            LoaderStep::Unloadable,
            format!("returned {status}, so Khronos's loader skips the platform"),
        ));
    }
    unmet.into_iter().map(|(need, message)| need.fault(platform.index, message)).collect()
}

/// Khronos's loader opens the whole text, and ocl-icd its first line. Each drops one line feed.
fn check_icd_file(entry: &Entry) -> Option<String> {
    let content = entry.padded_content()?;
    let library = entry.library.as_os_str().as_encoded_bytes();
    let is_first_line = content.split(|&byte| byte == b'\n').next() == Some(library);
    Some(format!(
        "{} holds \"{}\"; {} all but one final line feed as the library's name",
        entry.file.display(),
        text::unicode(&content[..content.len().min(400)]).escape_debug(),
        if is_first_line { "Khronos's loader takes" } else { "loaders take" }
    ))
}

/// The worker's side: what the library itself shows.
pub fn test_library(platform: &OpenPlatform<'_>, vendor: &Vendor) {
    let test = |need: LoaderStep, is_met: &dyn Fn() -> bool, message: &str| {
        let place = Place { platform: platform.index, device: None };
        if platform.announcer.attempt(place, DriverCall::Loader(need), is_met) == Some(false) {
            platform.announcer.send_fault(need.fault(platform.index, message));
        }
    };
    let finds = |name| !vendor.address(name).is_null();
    test(
        LoaderStep::ListByLookup,
        &|| finds(c"clIcdGetPlatformIDsKHR"),
        "returned NULL. The function is exported, but Khronos's loader looks only here, and skips the driver",
    );
    test(
        LoaderStep::ListWithoutCount,
        &|| vendor.lists_without_count(),
        "failed with a NULL num_platforms, as loaders call it, so they skip the driver",
    );
    test(
        LoaderStep::InfoByName,
        &|| vendor.exports(c"clGetPlatformInfo") || finds(c"clGetPlatformInfo"),
        "returned NULL, and the function is not exported either, so ocl-icd skips the driver",
    );
    let is_icd2 = vendor.is_icd2(platform.handle);
    let message = match is_icd2 {
        true => {
            "the cl_khr_icd 2.0 tag is in clGetPlatformIDs but not in clUnloadCompiler, so Khronos's loader skips the platform"
        }
        false => {
            "the cl_khr_icd 2.0 tag is in clUnloadCompiler but not in clGetPlatformIDs, so loaders never give the platform its dispatch data"
        }
    };
    test(LoaderStep::BothTags, &|| is_icd2 == vendor.has_second_tag(platform.handle), message);
    test(
        LoaderStep::Icd2Functions,
        &|| {
            !is_icd2
                || (finds(c"clIcdGetFunctionAddressForPlatformKHR")
                    && finds(c"clIcdSetPlatformDispatchDataKHR"))
        },
        "the platform has the 2.0 tag, but clIcdGetFunctionAddressForPlatformKHR or clIcdSetPlatformDispatchDataKHR \
         is NULL, so Khronos's loader skips it",
    );
}
