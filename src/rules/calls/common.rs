//! Conditions that many functions share.

use super::{Check, broken, require};
use crate::event::Finding;
use crate::objects::{Facts, Identity};
use crate::rules::catalog::{CONTEXT_MISMATCH, DEVICE_MISMATCH, INVALID_ARGUMENT, WAIT_LIST, WRONG_KIND};
use crate::spec::limits::Limits;
use crate::spec::{Object, Status};

#[inline(always)]
pub fn not_null(name: &str, is_null: bool) -> Check {
    require!(!is_null, INVALID_ARGUMENT, Status::INVALID_VALUE, "{name} is NULL");
    Ok(())
}

pub fn not_zero(name: &str, value: usize) -> Check {
    require!(value != 0, INVALID_ARGUMENT, Status::INVALID_VALUE, "{name} is 0");
    Ok(())
}

pub fn entry_not_null(name: &str, index: usize, is_null: bool) -> Check {
    require!(!is_null, INVALID_ARGUMENT, Status::INVALID_VALUE, "entry {index} of {name} is NULL");
    Ok(())
}

#[cold]
pub fn unreadable(name: &str, address: usize) -> Box<Finding> {
    if address == 0 {
        return broken(&INVALID_ARGUMENT, Status::INVALID_VALUE, format_args!("{name} is NULL"));
    }
    let message = format_args!("{name} leads to {address:#x}, which cannot be read");
    broken(&INVALID_ARGUMENT, Status::INVALID_VALUE, message)
}

/// A list is NULL exactly when its count is 0.
pub fn list(name: &str, count: usize, is_null: bool) -> Check {
    const STATUS: Status = Status::INVALID_VALUE;
    require!(!is_null || count == 0, INVALID_ARGUMENT, STATUS, "{name} is NULL, with a count of {count}");
    require!(is_null || count > 0, INVALID_ARGUMENT, STATUS, "{name} is not NULL, with a count of 0");
    Ok(())
}

pub fn filled_list(name: &str, count: usize, is_null: bool) -> Check {
    require!(count > 0, INVALID_ARGUMENT, Status::INVALID_VALUE, "{name} has a count of 0");
    list(name, count, is_null)
}

pub fn wait_list(count: u32, is_null: bool, holds_own_event: bool) -> Check {
    const STATUS: Status = Status::INVALID_EVENT_WAIT_LIST;
    require!(!is_null || count == 0, WAIT_LIST, STATUS, "the wait list is NULL, with a count of {count}");
    require!(is_null || count > 0, WAIT_LIST, STATUS, "the wait list is not NULL, with a count of 0");
    require!(!holds_own_event, WAIT_LIST, STATUS, "the new event would overwrite an entry of the wait list");
    Ok(())
}

pub fn unreadable_wait_list(index: usize) -> Box<Finding> {
    let message = format_args!("entry {index} of the wait list cannot be read");
    broken(&INVALID_ARGUMENT, Status::INVALID_EVENT_WAIT_LIST, message)
}

pub fn callback(has_function: bool, has_user_data: bool) -> Check {
    require!(
        has_function || !has_user_data,
        INVALID_ARGUMENT,
        Status::INVALID_VALUE,
        "user_data is given without a callback"
    );
    Ok(())
}

#[inline(always)]
pub fn same_context(first: &Facts, other: &Facts) -> Check {
    let (Some(firsts), Some(others)) = (first.context, other.context) else { return Ok(()) };
    if firsts == others {
        return Ok(());
    }
    Err(other_context(first, firsts, other, others))
}

#[cold]
fn other_context(first: &Facts, firsts: Identity, other: &Facts, others: Identity) -> Box<Finding> {
    let message = match first.kind() {
        Object::Context => format!("{other} belongs to {others}, not to {first}"),
        _ => format!("{other} belongs to {others}, and {first} to {firsts}"),
    };
    let finding = broken(&CONTEXT_MISMATCH, Status::INVALID_CONTEXT, format_args!("{message}"));
    Box::new(finding.related_to("created", other.created))
}

/// For the kinds that share `cl_mem`.
pub fn memory_kind(object: &Facts, wanted: Object) -> Check {
    let article = if wanted == Object::Image { "an" } else { "a" };
    require!(
        object.kind() == wanted,
        WRONG_KIND,
        Status::INVALID_MEM_OBJECT,
        "{object} is given where {article} {} belongs",
        wanted.name()
    );
    Ok(())
}

pub fn has_device(owner: &Facts, device: &Limits) -> Check {
    let names = || owner.devices.iter().map(|own| own.name.as_str()).collect::<Vec<_>>().join(", ");
    require!(
        device.may_be_among(owner.devices),
        DEVICE_MISMATCH,
        Status::INVALID_DEVICE,
        "{} is no device of {owner}, which has {}",
        device.name,
        names()
    );
    Ok(())
}

pub fn one_of_several_devices(kernel: &Facts, devices: usize) -> Check {
    require!(
        devices <= 1,
        DEVICE_MISMATCH,
        Status::INVALID_DEVICE,
        "the device is NULL, but {kernel} has {devices} devices"
    );
    Ok(())
}
