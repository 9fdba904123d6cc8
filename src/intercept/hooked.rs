//! Which functions the settings need. The others run none of our code.

use super::enforce;
use crate::api::{Id, Row};
use crate::settings::Checks;
use crate::state::PROCESS;

pub fn is_hooked(row: &Row) -> bool {
    let view = &PROCESS.settings.view;
    is_reported(row, PROCESS.settings.checks)
        || (view.is_tailored() && row.id == Id::clGetSupportedImageFormats)
        || (view.enforce && enforce::covers(row))
}

/// Whether its calls are counted and traced.
#[inline]
pub fn is_reported(row: &Row, checks: Checks) -> bool {
    checks.hooks_every_call() || is_in_queries_group(row)
}

fn is_in_queries_group(row: &Row) -> bool {
    row.is_query()
        || matches!(
            row.id,
            Id::clGetPlatformIDs
                | Id::clGetDeviceIDs
                | Id::clCreateSubDevices
                | Id::clCreateContext
                | Id::clCreateContextFromType
                | Id::clGetExtensionFunctionAddress
                | Id::clGetExtensionFunctionAddressForPlatform
        )
}
