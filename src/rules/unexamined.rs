//! Queries whose answer cannot be examined or reproduced, or has nowhere to go.

use super::catalog::{NO_OUTPUT, NOT_REPRODUCIBLE, TOO_LARGE};
use crate::event::Finding;

pub fn no_output() -> Finding {
    NO_OUTPUT.found("both param_value and param_value_size_ret are NULL")
}

pub fn passed_unchecked() -> Finding {
    TOO_LARGE.found("the answer is too large to examine, and is passed through unchecked")
}

pub fn oversized(size: usize) -> Finding {
    TOO_LARGE.found(format!("the driver gives a size of {size} bytes"))
}

pub fn unstated_by_profile() -> Finding {
    NOT_REPRODUCIBLE
        .found("the profile does not state this answer, and this device has none: not reproducible here")
}
