//! The modes of samplers.

use super::{Check, queue, require};
use crate::rules::catalog::PROPERTY;
use crate::spec::Status;
use crate::spec::names::{ADDRESSING_MODES, BOOLS, FILTER_MODES, Names};
use crate::spec::text::render_int;
use crate::spec::types::Style;
use cl_sys::*;

const STATUS: Status = Status::INVALID_VALUE;

pub const PROPERTIES: [u32; 3] =
    [CL_SAMPLER_NORMALIZED_COORDS, CL_SAMPLER_ADDRESSING_MODE, CL_SAMPLER_FILTER_MODE];

pub fn modes(normalized: u64, addressing: u64, filter: u64) -> Check {
    one_of(BOOLS, normalized, "cl_bool")?;
    one_of(ADDRESSING_MODES, addressing, "addressing mode")?;
    one_of(FILTER_MODES, filter, "filter mode")
}

fn one_of(names: Names, value: u64, what: &str) -> Check {
    let is_listed = names.iter().any(|&(listed, _)| listed == value);
    let spelt = || {
        let all = [BOOLS, ADDRESSING_MODES, FILTER_MODES];
        let owner = all.into_iter().find(|names| names.iter().any(|&(listed, _)| listed == value));
        render_int(Style::Enum(owner.unwrap_or_default()), value)
    };
    require!(is_listed, PROPERTY, STATUS, "{} is no {what}", spelt());
    Ok(())
}

pub fn properties(properties: &[(u64, u64)]) -> Check {
    queue::no_repeats(properties, STATUS)?;
    let value = |name: u32, default: u32| queue::value_of(properties, name).unwrap_or(default.into());
    modes(
        value(CL_SAMPLER_NORMALIZED_COORDS, CL_TRUE),
        value(CL_SAMPLER_ADDRESSING_MODE, CL_ADDRESS_CLAMP),
        value(CL_SAMPLER_FILTER_MODE, CL_FILTER_NEAREST),
    )
}
