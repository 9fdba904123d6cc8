//! What ICD loaders need of a driver's vendor file and of its platforms' answers.

use super::call::{Fault, LoaderStep};
use super::protocol::SurveyedPlatform;
use crate::driver::vendors::Entry;
use crate::spec::extensions::ICD;
use crate::spec::table::*;
use crate::spec::{Answers, Level, text};

/// What the vendor file and the raw answers show.
pub fn check_registration(entry: &Entry, platform: &SurveyedPlatform) -> Vec<Fault> {
    let mut faults = Vec::new();
    let mut fail = |step: LoaderStep, message: String| faults.push(step.fault(platform.index, message));
    if let Some(message) = check_icd_file(entry) {
        fail(LoaderStep::ExactName, message);
    }
    let answers = &platform.answers;
    // An answer is unknown after a crash, which is a finding of its own.
    if answers.answer(CL_PLATFORM_EXTENSIONS).is_some() && !Level::of_platform(answers).lists(ICD) {
        fail(LoaderStep::Extension, format!("{ICD} is not listed, so ocl-icd skips the platform"));
    }
    if let Some(Err(status)) = answers.answer(CL_PLATFORM_ICD_SUFFIX_KHR) {
        fail(LoaderStep::Suffix, format!("returned {status}, so loaders skip the platform"));
    }
    if let Some(Err(status)) = answers.answer(CL_PLATFORM_UNLOADABLE_KHR) {
        fail(LoaderStep::Unloadable, format!("returned {status}, so Khronos's loader skips the platform"));
    }
    faults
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
