//! The driver's side of one info call.

use super::catalog::*;
use crate::event::{Finding, Reply};
use crate::spec::query::*;
use crate::spec::table::*;
use crate::spec::type_table::UNKNOWN;
use crate::spec::types::{Element, POINTER, Style};
use crate::spec::version::{OPENCL, OPENCL_C};
use crate::spec::{Level, Query, Status, Type, Version, read_int, text, until_nul};

/// A message quotes this many bytes or numbers of an answer at most.
const QUOTE_LIMIT: usize = 4096;
/// Where the name starts in a `cl_name_version`.
const NAME_OFFSET: usize = 4;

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
        Self {
            must_answer: level.requires(query),
            in_core: level.has_in_core(query),
            object_is_sound: true,
            custom_device,
        }
    }
}

/// Adds what is wrong with `reply`. Allocates only when something is.
pub fn check(query: Option<&Query>, reply: &Reply<'_>, obligation: Obligation, findings: &mut Vec<Finding>) {
    if let Some(finding) = overrun(reply) {
        findings.push(finding);
    }
    // What the table does not know may have rules of its own.
    let Some(query) = query else { return };
    let mut report = |finding: Finding| findings.push(finding.weakened_if(query.is(WEAK)));
    if reply.status.is_ok() {
        check_success(query, reply, obligation, &mut report);
    } else if let Some(finding) = check_failure(query, reply, obligation) {
        report(finding);
    }
}

/// An answer of the wrong size, or with unwritten bytes, has no value to check.
fn check_success(query: &Query, reply: &Reply<'_>, obligation: Obligation, report: &mut dyn FnMut(Finding)) {
    // 4.1: param_value_size_ret returns the answer's size.
    if reply.size_asked && reply.size.is_none() {
        report(SIZE_UNWRITTEN.found("reported success and left param_value_size_ret unwritten"));
    }
    if let Some(finding) = check_sizes(query, reply) {
        return report(finding);
    }
    let Some(bytes) = reply.bytes else { return };
    if let Some(finding) = bytes_unwritten(query, bytes, reply.unwritten) {
        return report(finding);
    }
    check_value(query, bytes, obligation, report);
}

fn overrun(reply: &Reply<'_>) -> Option<Finding> {
    // 4.1: param_value_size is the size of the memory that param_value points to.
    if reply.overrun == 0 {
        return None;
    }
    let offered = reply.offered?;
    Some(OVERRUN.found(format!("wrote at least {} bytes past a buffer of {offered}", reply.overrun)))
}

fn check_failure(query: &Query, reply: &Reply<'_>, obligation: Obligation) -> Option<Finding> {
    // Any call may run out of memory.
    if reply.status.is_exhaustion() {
        return None;
    }
    // Any error but CL_INVALID_VALUE may be about the caller's object.
    if reply.status != Status::INVALID_VALUE && !obligation.object_is_sound {
        return None;
    }
    match (reply.offered, reply.probe) {
        (Some(offered), Some(Ok(needed))) => buffer_refused(query, reply.status, offered, needed),
        // With no probe to compare, the buffer may only have been too small.
        (Some(_), None) => None,
        _ => query_refused(query, reply.status, obligation),
    }
}

fn buffer_refused(query: &Query, status: Status, offered: usize, needed: usize) -> Option<Finding> {
    // 4.1: a buffer is refused only if it is smaller than the answer.
    if offered < needed || offered < query.ty.fixed_size().unwrap_or(1) {
        return None;
    }
    // For these, the probe says nothing about the read.
    if query.is(GROWS | SIZED_BY_CALLER | TAKES_INPUT) || query.value == CL_PROGRAM_BINARIES {
        return None;
    }
    let message = format!("returned {status} for a buffer of {offered} bytes; its size probe says {needed}");
    Some(BUFFER_REFUSED.found(message))
}

fn query_refused(query: &Query, status: Status, obligation: Obligation) -> Option<Finding> {
    // 4.1, 4.2, 5: a driver answers each query of its version and extensions.
    if !obligation.must_answer || obligation.custom_device {
        return None;
    }
    // The refusal may be due to the kind of object, the buffer or the input value.
    if query.is(CONDITIONAL | SIZED_BY_CALLER) || (query.is(TAKES_INPUT) && !obligation.object_is_sound) {
        return None;
    }
    if obligation.in_core
        && let Some(since) = query.since
    {
        let message = format!("returned {status}; OpenCL {since} and later require an answer");
        return Some(REFUSED_QUERY.found(message));
    }
    let extensions = query.extensions.join(" or ");
    let is_khronos = query.extensions.iter().any(|name| name.starts_with("cl_khr_"));
    let message = format!("returned {status}; it lists {extensions}, which requires an answer");
    Some(REFUSED_QUERY.found(message).weakened_if(query.is(REVISED) || !is_khronos))
}

/// Whether an answer to `query` can be `size` bytes long.
pub fn size_fits(query: &Query, size: usize) -> bool {
    let ty = query.ty;
    match ty.fixed_size() {
        _ if size == 0 && query.is(MAY_BE_EMPTY) => true,
        Some(fixed) => size == fixed,
        None => size.is_multiple_of(ty.element_size()),
    }
}

/// The first fault only, since one wrong size breaks several of these rules.
fn check_sizes(query: &Query, reply: &Reply<'_>) -> Option<Finding> {
    short_buffer_accepted(query, reply)
        .or_else(|| wrong_size(query, reply))
        .or_else(|| string_of_no_bytes(query, reply))
        .or_else(|| size_mismatch(query, reply))
}

fn short_buffer_accepted(query: &Query, reply: &Reply<'_>) -> Option<Finding> {
    let offered = reply.offered?;
    let needed = match reply.needed() {
        Some(needed) => needed,
        None if query.is(MAY_BE_EMPTY) => return None,
        None => query.ty.fixed_size()?,
    };
    // 4.1: a buffer that is smaller than the answer gives CL_INVALID_VALUE.
    if offered >= needed || query.is(SIZED_BY_CALLER) {
        return None;
    }
    // An answer that grows may have done so between the read and our probe.
    let size_fitted = reply.size.is_some_and(|size| size <= offered);
    let is_cut = query.ty.element == Element::Char && reply.bytes.is_some_and(|bytes| !bytes.contains(&0));
    if query.is(GROWS) && size_fitted && !is_cut {
        return None;
    }
    let message = format!("reported success for a buffer of {offered} bytes; the answer needs {needed}");
    Some(SHORT_BUFFER_ACCEPTED.found(message))
}

fn wrong_size(query: &Query, reply: &Reply<'_>) -> Option<Finding> {
    // 4.1, 4.2, 5: each query has one return type.
    let sizes = [reply.size, reply.probe.and_then(Result::ok)];
    let size = sizes.into_iter().flatten().find(|&size| !size_fits(query, size))?;
    let is_from_read = reply.offered.is_some() && reply.size == Some(size);
    let verb = if is_from_read { "answered" } else { "the size probe says" };
    Some(WRONG_SIZE.found(format!("{verb} {size} bytes; {}", describe_size(query.ty))))
}

fn describe_size(ty: &Type) -> String {
    match ty.fixed_size() {
        Some(size) => format!("{} is {size}", ty.c_name),
        None => format!("each element of {} is {}", ty.c_name, ty.element_size()),
    }
}

fn string_of_no_bytes(query: &Query, reply: &Reply<'_>) -> Option<Finding> {
    // 4.1: a string's size counts its NUL.
    if query.ty.element != Element::Char || reply.size != Some(0) || query.is(MAY_BE_EMPTY) {
        return None;
    }
    Some(MISSING_NUL.found("answered 0 bytes; an empty string is 1, its NUL"))
}

fn size_mismatch(query: &Query, reply: &Reply<'_>) -> Option<Finding> {
    let size = reply.size?;
    let probed = reply.probe?.ok()?;
    // 4.1: param_value_size_ret is the answer's own size, with or without a buffer.
    if size == probed || query.is(GROWS | SIZED_BY_CALLER) {
        return None;
    }
    Some(SIZE_MISMATCH.found(format!("answered {size} bytes; its size probe says {probed}")))
}

fn bytes_unwritten(query: &Query, bytes: &[u8], unwritten: &[usize]) -> Option<Finding> {
    if query.is(MAY_BE_UNDEFINED) {
        return None;
    }
    // 4.1: a call that succeeds returns the value in param_value.
    let mut missing = unwritten.iter().filter(|&&offset| !is_padding(query.ty, bytes, unwritten, offset));
    let first = missing.next()?;
    let count = 1 + missing.count();
    let message = format!("reported {} bytes and left {count} unwritten, from offset {first}", bytes.len());
    Some(BYTES_UNWRITTEN.found(message))
}

/// Whether the unwritten byte at `offset` may be no part of the value.
fn is_padding(ty: &Type, bytes: &[u8], unwritten: &[usize], offset: usize) -> bool {
    match ty.element {
        // What follows a name's NUL.
        Element::NameVersion => {
            let name_start = offset - offset % ty.element_size() + NAME_OFFSET;
            let is_written_nul = |at: usize| bytes[at] == 0 && unwritten.binary_search(&at).is_err();
            (name_start..offset).any(is_written_nul)
        }
        // Any part of a structure, but not all of it.
        Element::Opaque(width) if width > 1 || *ty == UNKNOWN => unwritten.len() != bytes.len(),
        _ => false,
    }
}

/// The rules that need only the answer's bytes.
pub fn check_value(query: &Query, bytes: &[u8], obligation: Obligation, report: &mut dyn FnMut(Finding)) {
    let by_type = match query.ty.element {
        Element::Char if bytes.is_empty() => return,
        Element::Char => misplaced_nul(query, bytes),
        Element::Int { width, style } => out_of_range(query, bytes, width, style),
        Element::NameVersion => unterminated_name(query, bytes),
        Element::Opaque(_) => None,
    };
    if let Some(finding) = by_type {
        report(finding);
    }
    let by_query = match query.value {
        CL_DEVICE_MAX_WORK_ITEM_SIZES if !obligation.custom_device => invalid_work_item_sizes(bytes),
        CL_PLATFORM_PROFILE | CL_DEVICE_PROFILE => malformed_profile(until_nul(bytes)),
        CL_PLATFORM_VERSION | CL_DEVICE_VERSION => malformed_version(until_nul(bytes), OPENCL),
        // Empty is legal on a device without a compiler.
        CL_DEVICE_OPENCL_C_VERSION if until_nul(bytes).is_empty() => None,
        CL_DEVICE_OPENCL_C_VERSION => malformed_version(until_nul(bytes), OPENCL_C),
        _ => None,
    };
    if let Some(finding) = by_query {
        report(finding);
    }
}

fn misplaced_nul(query: &Query, bytes: &[u8]) -> Option<Finding> {
    let size = bytes.len();
    let length = until_nul(bytes).len();
    // 4.1: a string ends in NUL.
    if size == length {
        return Some(MISSING_NUL.found(format!("answered {size} bytes with no NUL among them")));
    }
    // Its size ends there too, except that a source holds whatever the application put in it.
    if size == length + 1 || query.value == CL_PROGRAM_SOURCE {
        return None;
    }
    Some(EXTRA_NUL.found(format!("answered {size} bytes for a string of {length} and its NUL")))
}

fn out_of_range(query: &Query, bytes: &[u8], width: usize, style: Style) -> Option<Finding> {
    // 4.2, 5: a bool or a core enum has one of the values that are listed for it.
    let value = bytes.chunks_exact(width).map(read_int).find(|&value| !style.admits(value))?;
    let message = format!("answered {value} (0x{value:x}), which is no value of {}", query.ty.c_name);
    Some(OUT_OF_RANGE.found(message))
}

fn unterminated_name(query: &Query, bytes: &[u8]) -> Option<Finding> {
    // The name in a cl_name_version is a string, and so ends in NUL.
    let mut entries = bytes.chunks_exact(query.ty.element_size());
    let index = entries.position(|entry| !entry[NAME_OFFSET..].contains(&0))?;
    Some(MISSING_NUL.found(format!("the name of entry {index} has no NUL in its 64 bytes")))
}

fn invalid_work_item_sizes(bytes: &[u8]) -> Option<Finding> {
    let sizes = || bytes.chunks_exact(POINTER).map(read_int);
    // 4.2: the minimum is (1, 1, 1).
    if sizes().len() >= 3 && sizes().all(|size| size != 0) {
        return None;
    }
    let sizes: Vec<u64> = sizes().take(QUOTE_LIMIT).collect();
    Some(WORK_ITEM_SIZES.found(format!("answered {sizes:?}; at least three sizes of 1 or more are required")))
}

fn malformed_profile(string: &[u8]) -> Option<Finding> {
    // 4.1, 4.2: a profile is one of these two strings.
    if matches!(string, b"FULL_PROFILE" | b"EMBEDDED_PROFILE") {
        return None;
    }
    let message = format!("answered {}; it must be FULL_PROFILE or EMBEDDED_PROFILE", quoted(string));
    Some(MALFORMED_PROFILE.found(message))
}

fn malformed_version(string: &[u8], prefix: &str) -> Option<Finding> {
    // 4.1, 4.2: the prefix, major.minor, a space, and the vendor's own text.
    match Version::split(string, prefix) {
        Some((_, [b' ', ..])) => None,
        Some((_, [])) => {
            Some(VERSION_SPACE.found(format!("answered {}, with no space after the number", quoted(string))))
        }
        _ => {
            let message = format!("answered {}; the form is \"{prefix}X.Y text\"", quoted(string));
            Some(MALFORMED_VERSION.found(message))
        }
    }
}

fn quoted(string: &[u8]) -> String {
    format!("\"{}\"", text::unicode(&string[..string.len().min(QUOTE_LIMIT)]))
}

#[cfg(test)]
pub(crate) mod tests;
