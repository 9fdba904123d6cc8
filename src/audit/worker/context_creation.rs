//! Tests `clCreateContext` and `clCreateContextFromType`.

use super::objects::Objects;
use crate::audit::call::{ContextCreation, ContextDevices, DriverCall, Observed};
use crate::audit::expected::ExpectedStatus;
use crate::audit::object_kind::ObjectKind;
use crate::driver::{Handle, UNWRITTEN_COUNT};
use crate::event::Finding;
use crate::rules::arguments;
use crate::rules::audit as rules;
use crate::spec::Status;
use std::ptr::{null, null_mut};

const UNWRITTEN_STATUS: Status = Status(UNWRITTEN_COUNT as i32);

struct Created {
    has_context: bool,
    status: Status,
}

pub fn test(objects: &Objects<'_>, case: &ContextCreation, expected: ExpectedStatus) {
    let call = DriverCall::Context(case.clone());
    let Some(created) = objects.attempt(call.clone(), || create_and_release(objects, case)) else { return };
    objects.note_if_out_of_resources(call.clone(), created.status);
    if let Some(finding) = check(case, &created, expected) {
        objects.report(finding, vec![Observed::new(call, created.status, Some(created.has_context.into()))]);
    }
}

fn create_and_release(objects: &Objects<'_>, case: &ContextCreation) -> Created {
    let cl = &objects.platform.dispatch;
    let mut list = Vec::new();
    for &(name, value) in &case.properties {
        list.extend([name, value.unwrap_or(objects.platform.handle.address())]);
    }
    list.push(0);
    let properties = if case.properties.is_empty() { null() } else { list.as_ptr() };
    let mut status = UNWRITTEN_STATUS;
    let errcode = if case.errcode { &raw mut status } else { null_mut() };
    let mut data = 0_u8;
    let user_data = if case.user_data { (&raw mut data).cast() } else { null_mut() };
    // SAFETY: every pointer is NULL or ours. The bad arguments are those that a driver must detect.
    let context = unsafe {
        match &case.members {
            ContextDevices::OfType(bits) => {
                cl.clCreateContextFromType(properties, *bits, None, user_data, errcode)
            }
            ContextDevices::Listed(entries) => {
                let devices = device_list(objects, entries);
                let count = devices.len() as u32;
                cl.clCreateContext(properties, count, devices.as_ptr(), None, user_data, errcode)
            }
        }
    };
    // Each context of a GPU holds much memory.
    if !context.is_null() {
        // SAFETY: the driver has just made it, and it is not used again.
        unsafe { cl.clReleaseContext(context) };
    }
    Created { has_context: !context.is_null(), status }
}

fn device_list(objects: &Objects<'_>, entries: &[bool]) -> Vec<Handle> {
    let device = objects.get(ObjectKind::Device).unwrap_or(Handle::NULL);
    entries.iter().map(|&is_device| if is_device { device } else { Handle::NULL }).collect()
}

fn check(case: &ContextCreation, created: &Created, expected: ExpectedStatus) -> Option<Finding> {
    if case.errcode {
        let written = (created.status != UNWRITTEN_STATUS).then_some(created.status);
        return arguments::context_result(created.has_context, written)
            .or_else(|| expected.check(created.status));
    }
    if created.has_context {
        return None;
    }
    Some(rules::needs_errcode())
}
