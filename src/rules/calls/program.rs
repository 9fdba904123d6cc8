//! The states of a program, and the names of its kernels.

use super::options::Options;
use super::{Check, broken, require};
use crate::event::Finding;
use crate::objects::{Facts, Origin, Step};
use crate::rules::catalog::{INVALID_ARGUMENT, KERNEL_NAME, PROGRAM_STATE};
use crate::spec::Status;
use crate::spec::text::{counted, did_you_mean};

/// A message lists this many kernels.
const NAMES_SHOWN: usize = 20;

fn made_from(origin: Origin) -> &'static str {
    match origin {
        Origin::Source => "from source",
        Origin::Il => "from IL",
        Origin::Binary => "from a binary",
        Origin::BuiltIn => "from built-in kernels",
        Origin::Link => "by linking",
    }
}

/// `kernel` is one of the program's that the application holds.
pub fn can_take(program: &Facts, step: Step, options: &Options<'_>, kernel: Option<&Facts>) -> Check {
    const STATUS: Status = Status::INVALID_OPERATION;
    if let Some(kernel) = kernel {
        let message = format_args!("{program} still has kernels, such as {kernel}");
        return Err(Box::new(broken(&PROGRAM_STATE, STATUS, message).related_to("created", kernel.created)));
    }
    let Some(origin) = program.program().map(|program| program.origin) else { return Ok(()) };
    let (verb, is_allowed) = match step {
        // With `-x spir`, cl_khr_spir compiles binaries.
        Step::Compiled if options.has("spir") => {
            ("compiled", matches!(origin, Origin::Source | Origin::Il | Origin::Binary))
        }
        Step::Compiled => ("compiled", matches!(origin, Origin::Source | Origin::Il)),
        _ => ("built", matches!(origin, Origin::Source | Origin::Il | Origin::Binary)),
    };
    require!(
        is_allowed,
        PROGRAM_STATE,
        STATUS,
        "{program} was made {}, so it cannot be {verb}",
        made_from(origin)
    );
    Ok(())
}

pub fn can_be_linked(program: &Facts) -> Check {
    let Some(state) = program.program() else { return Ok(()) };
    require!(
        !matches!(state.origin, Origin::Source | Origin::Il) || state.last_step == Step::Compiled,
        PROGRAM_STATE,
        Status::INVALID_OPERATION,
        "{program} is no compiled object: it needs clCompileProgram"
    );
    Ok(())
}

pub fn has_executable(program: &Facts) -> Check {
    const STATUS: Status = Status::INVALID_PROGRAM_EXECUTABLE;
    let Some(state) = program.program() else { return Ok(()) };
    let needs_a_build = matches!(state.origin, Origin::Source | Origin::Il | Origin::Binary);
    require!(
        !needs_a_build || state.last_step != Step::Created,
        PROGRAM_STATE,
        STATUS,
        "{program} was made {}, and has not been built",
        made_from(state.origin)
    );
    require!(
        state.last_step != Step::Compiled,
        PROGRAM_STATE,
        STATUS,
        "{program} was compiled, but not linked"
    );
    Ok(())
}

/// For a call that the driver has failed, although there was an attempt to build.
pub fn not_built(program: &Facts, is_in_progress: bool) -> Box<Finding> {
    let cause = if is_in_progress {
        "is still being built"
    } else {
        "has no executable, as its build failed or made none"
    };
    broken(&PROGRAM_STATE, Status::INVALID_PROGRAM_EXECUTABLE, format_args!("{program} {cause}"))
}

pub fn takes_constants(program: &Facts) -> Check {
    let Some(origin) = program.program().map(|program| program.origin) else { return Ok(()) };
    require!(
        origin == Origin::Il,
        PROGRAM_STATE,
        Status::INVALID_PROGRAM,
        "{program} was made {}, and only IL has specialization constants",
        made_from(origin)
    );
    Ok(())
}

/// `names` is the program's `CL_PROGRAM_KERNEL_NAMES`.
pub fn kernel_name(program: &Facts, wanted: &str, names: &str) -> Check {
    let names: Vec<&str> = names.split(';').map(str::trim).filter(|name| !name.is_empty()).collect();
    let mut listed = names[..names.len().min(NAMES_SHOWN)].join(", ");
    match names.len() {
        0 => listed += "none",
        1..=NAMES_SHOWN => {}
        count => listed += &format!(" and {} more", count - NAMES_SHOWN),
    }
    require!(
        names.contains(&wanted),
        KERNEL_NAME,
        Status::INVALID_KERNEL_NAME,
        "{program} has no kernel \"{wanted}\". It has {listed}{}",
        did_you_mean(wanted, &names)
    );
    Ok(())
}

pub fn room_for_kernels(program: &Facts, capacity: u32, kernels: u64) -> Check {
    require!(
        u64::from(capacity) >= kernels,
        INVALID_ARGUMENT,
        Status::INVALID_VALUE,
        "the list has room for {capacity}, and {program} has {}",
        counted(kernels, "kernel")
    );
    Ok(())
}
