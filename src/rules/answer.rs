//! The driver's side of one info call.

use super::catalog::*;
use crate::event::{Finding, Reply};
use crate::spec::query::*;
use crate::spec::table::*;
use crate::spec::types::{Element, POINTER};
use crate::spec::version::{OPENCL, OPENCL_C};
use crate::spec::{Function, Level, Query, Status, Type, Version, read_int, text, until_nul};

/// A message quotes this many bytes or numbers of an answer at most.
const QUOTED: usize = 4096;

/// What the driver's real version and extensions oblige it to.
#[derive(Clone, Copy, Debug, Default)]
pub struct Obligation {
    pub must_answer: bool,
    /// By its core version, and not only by an extension.
    pub in_core: bool,
    /// The object is known to be valid and ready, so no error can be the caller's.
    pub object_is_sound: bool,
    /// Custom devices are exempt from minimums.
    pub custom_device: bool,
}

impl Obligation {
    /// For a sound object of a driver at `level`.
    pub fn of(level: &Level, query: &Query, custom_device: bool) -> Self {
        let (must_answer, in_core) = (level.requires(query), level.has_in_core(query));
        Self { must_answer, in_core, object_is_sound: true, custom_device }
    }
}

/// Adds what is wrong with `reply`. Allocates only when something is.
pub fn check(query: Option<&Query>, reply: &Reply<'_>, obligation: Obligation, findings: &mut Vec<Finding>) {
    if let Some(offered) = reply.offered.filter(|_| reply.overrun > 0) {
        let message = format!("wrote at least {} bytes past a buffer of {offered}", reply.overrun);
        findings.push(OVERRUN.found(message));
    }
    // What the table does not know may have rules of its own.
    let Some(query) = query else { return };
    let mut report = |finding: Finding| findings.push(finding.weakened_if(query.is(WEAK)));
    if !reply.status.is_ok() {
        return check_failure(query, reply, obligation).into_iter().for_each(report);
    }
    if reply.size_asked && reply.size.is_none() {
        report(SIZE_UNWRITTEN.found("reported success and left param_value_size_ret unwritten"));
    }
    if let Some(finding) = check_sizes(query, reply) {
        return report(finding);
    }
    let Some(bytes) = reply.bytes else { return };
    if let Some(finding) = check_written(query, bytes, reply.unwritten) {
        return report(finding);
    }
    check_value(query, bytes, obligation, &mut report);
}

fn check_failure(query: &Query, reply: &Reply<'_>, obligation: Obligation) -> Option<Finding> {
    let status = reply.status;
    if status.is_exhaustion() || (status != Status::INVALID_VALUE && !obligation.object_is_sound) {
        return None;
    }
    if let (Some(offered), Some(needed)) = (reply.offered, reply.needed()) {
        let adequate = offered >= needed.max(query.ty.fixed_size().unwrap_or(1));
        let excused = query.is(GROWS | SIZED_BY_CALLER | TAKES_INPUT) || query.value == CL_PROGRAM_BINARIES;
        return (adequate && !excused).then(|| {
            BUFFER_REFUSED.found(format!(
                "returned {status} for a buffer of {offered} bytes; its size probe says {needed}"
            ))
        });
    }
    // A read with no probe to compare may only have been too small.
    let refused = reply.offered.is_none() || reply.probe.is_some();
    let excused = query.is(CONDITIONAL | SIZED_BY_CALLER)
        || (query.is(TAKES_INPUT) && !obligation.object_is_sound)
        || obligation.custom_device;
    (refused && obligation.must_answer && !excused).then(|| {
        let khronos = query.extensions.iter().any(|name| name.starts_with("cl_khr_"));
        let (source, weak) = match query.since.filter(|_| obligation.in_core) {
            Some(since) => (format!("OpenCL {since} and later require"), false),
            None => (
                format!("it lists {}, which requires", query.extensions.join(" or ")),
                query.is(REVISED) || !khronos,
            ),
        };
        REFUSED_QUERY.found(format!("returned {status}; {source} an answer")).weakened_if(weak)
    })
}

/// Whether an answer of type `ty` can be `size` bytes long.
pub fn size_fits(query: &Query, size: usize) -> bool {
    let ty = query.ty;
    match ty.fixed_size() {
        _ if size == 0 && query.is(MAY_BE_EMPTY) => true,
        Some(fixed) => size == fixed,
        None => size.is_multiple_of(ty.element_size()),
    }
}

fn check_sizes(query: &Query, reply: &Reply<'_>) -> Option<Finding> {
    let ty = query.ty;
    let needed = reply.needed().or(ty.fixed_size().filter(|_| !query.is(MAY_BE_EMPTY)))?;
    if let Some(offered) = reply.offered.filter(|&offered| offered < needed && !query.is(SIZED_BY_CALLER)) {
        // An answer that grows may have done so between the read and our probe.
        let grew = query.is(GROWS)
            && reply.size.is_some_and(|size| size <= offered)
            && reply.bytes.is_none_or(|bytes| ty.element != Element::Char || bytes.contains(&0));
        if !grew {
            return Some(SHORT_BUFFER_ACCEPTED.found(format!(
                "reported success for a buffer of {offered} bytes; the answer needs {needed}"
            )));
        }
    }
    let probed = reply.probe.and_then(Result::ok);
    if let Some(size) = [reply.size, probed].into_iter().flatten().find(|&size| !size_fits(query, size)) {
        let verb = if reply.offered.is_some() && reply.size == Some(size) {
            "answered"
        } else {
            "the size probe says"
        };
        return Some(WRONG_SIZE.found(format!("{verb} {size} bytes; {}", describe_size(ty))));
    }
    if ty.element == Element::Char && reply.size == Some(0) && !query.is(MAY_BE_EMPTY) {
        return Some(MISSING_NUL.found("answered 0 bytes; an empty string is 1, its NUL"));
    }
    let (size, probed) = reply.size.zip(probed).filter(|_| !query.is(GROWS | SIZED_BY_CALLER))?;
    (size != probed)
        .then(|| SIZE_MISMATCH.found(format!("answered {size} bytes; its size probe says {probed}")))
}

fn describe_size(ty: &Type) -> String {
    match ty.fixed_size() {
        Some(size) => format!("{} is {size}", ty.c_name),
        None => format!("each element of {} is {}", ty.c_name, ty.element_size()),
    }
}

fn check_written(query: &Query, bytes: &[u8], unwritten: &[usize]) -> Option<Finding> {
    let stride = query.ty.element_size();
    let matters = |&&offset: &&usize| match query.ty.element {
        // What follows a name's NUL is padding.
        Element::NameVersion => {
            let name = offset - offset % stride + 4;
            !(name..offset).any(|before| bytes[before] == 0 && unwritten.binary_search(&before).is_err())
        }
        // So may be any part of a structure.
        Element::Opaque(_) if stride > 1 || query.ty.c_name == "unknown" => unwritten.len() == bytes.len(),
        _ => true,
    };
    let first = unwritten.iter().find(matters).filter(|_| !query.is(MAY_BE_UNDEFINED))?;
    let count = unwritten.iter().filter(matters).count();
    Some(
        BYTES_UNWRITTEN
            .found(format!("reported {} bytes and left {count} unwritten, from offset {first}", bytes.len())),
    )
}

/// The rules that need only the answer's bytes.
pub fn check_value(query: &Query, bytes: &[u8], obligation: Obligation, report: &mut dyn FnMut(Finding)) {
    match query.ty.element {
        Element::Char if bytes.is_empty() => {}
        Element::Char => check_string(query, bytes, report),
        Element::Int { width, style } => {
            let mut values = bytes.chunks_exact(width).map(read_int);
            if let Some(value) = values.find(|&value| !style.admits(value)) {
                report(OUT_OF_RANGE.found(format!(
                    "answered {value} (0x{value:x}), which is no value of {}",
                    query.ty.c_name
                )));
            }
        }
        Element::NameVersion => {
            if let Some(index) =
                bytes.chunks_exact(query.ty.element_size()).position(|entry| !entry[4..].contains(&0))
            {
                report(MISSING_NUL.found(format!("the name of entry {index} has no NUL in its 64 bytes")));
            }
        }
        Element::Opaque(_) => {}
    }
    if query.value == CL_DEVICE_MAX_WORK_ITEM_SIZES && !obligation.custom_device {
        let sizes = || bytes.chunks_exact(POINTER).map(read_int);
        if sizes().len() < 3 || sizes().any(|size| size == 0) {
            let sizes: Vec<u64> = sizes().take(QUOTED).collect();
            report(
                WORK_ITEM_SIZES
                    .found(format!("answered {sizes:?}; at least three sizes of 1 or more are required")),
            );
        }
    }
}

fn check_string(query: &Query, bytes: &[u8], report: &mut dyn FnMut(Finding)) {
    let string = until_nul(bytes);
    match bytes.len() - string.len() {
        0 => report(MISSING_NUL.found(format!("answered {} bytes with no NUL among them", bytes.len()))),
        1 => {}
        // A source holds whatever the application put in it.
        _ if query.value == CL_PROGRAM_SOURCE => {}
        _ => report(EXTRA_NUL.found(format!(
            "answered {} bytes for a string of {} and its NUL",
            bytes.len(),
            string.len()
        ))),
    }
    if !matches!(query.function, Function::Platform | Function::Device) {
        return;
    }
    let answered = || format!("answered \"{}\"", text::unicode(&string[..string.len().min(QUOTED)]));
    let prefix = match query.value {
        CL_PLATFORM_PROFILE | CL_DEVICE_PROFILE
            if !matches!(string, b"FULL_PROFILE" | b"EMBEDDED_PROFILE") =>
        {
            return report(
                MALFORMED_PROFILE
                    .found(format!("{}; it must be FULL_PROFILE or EMBEDDED_PROFILE", answered())),
            );
        }
        CL_PLATFORM_VERSION | CL_DEVICE_VERSION => OPENCL,
        // Empty is legal on a device without a compiler.
        CL_DEVICE_OPENCL_C_VERSION if !string.is_empty() => OPENCL_C,
        _ => return,
    };
    match Version::split(string, prefix) {
        Some((_, [b' ', ..])) => {}
        Some((_, [])) => {
            report(VERSION_SPACE.found(format!("{}, with no space after the number", answered())))
        }
        _ => report(MALFORMED_VERSION.found(format!("{}; the form is \"{prefix}X.Y text\"", answered()))),
    }
}

#[cfg(test)]
pub(crate) mod tests;
