//! Enumeration and context creation, from both sides.

use super::call::{Levels, null_handle};
use super::catalog::*;
use crate::event::Finding;
use crate::spec::context_properties::*;
use crate::spec::{Level, Status};
use cl_sys::{CL_DEVICE_TYPE_ALL, CL_DEVICE_TYPE_DEFAULT};

pub const KNOWN_DEVICE_TYPES: u64 = 0x1F;

pub fn outputs(capacity: u32, has_list: bool, has_count: bool) -> Option<Finding> {
    // 4.1, 4.2: CL_INVALID_VALUE if both outputs are NULL,
    if !has_list && !has_count {
        return Some(NO_OUTPUT.found("both the list and the count are NULL"));
    }
    // or if num_entries is 0 and the list is not NULL.
    if has_list && capacity == 0 {
        return Some(NO_OUTPUT.found("num_entries is 0, but the list is not NULL"));
    }
    None
}

pub fn device_type(bits: u64) -> Option<Finding> {
    let has_known = bits & KNOWN_DEVICE_TYPES != 0;
    let has_unknown = bits & !KNOWN_DEVICE_TYPES != 0;
    // 4.2: the type is CL_DEVICE_TYPE_ALL, or a combination of the type bits.
    if bits == CL_DEVICE_TYPE_ALL || (has_known && !has_unknown) {
        return None;
    }
    let fault = if has_known { "has bits that name no type" } else { "names no type" };
    let finding = INVALID_DEVICE_TYPE.found(format!("device type 0x{bits:x} {fault}"));
    Some(finding.weakened_if(has_known).rejected_with(Status::INVALID_DEVICE_TYPE))
}

/// The driver's answer to a valid `clGetDeviceIDs`. `usable` counts its devices, except custom ones.
pub fn enumeration(bits: u64, status: Status, count: Option<u32>, usable: usize) -> Option<Finding> {
    let default_is_due = bits == CL_DEVICE_TYPE_DEFAULT && usable > 0;
    let finding = match (status, count) {
        // 4.2: num_devices returns the number of devices that match.
        (Status::SUCCESS, None) => SIZE_UNWRITTEN.found("reported success and left num_devices unwritten"),
        // 4.2: CL_DEVICE_NOT_FOUND if none does.
        (Status::SUCCESS, Some(0)) => EMPTY_DEVICE_LIST.found("reported success and a count of 0"),
        // 4.2: one of a platform's devices is its default.
        (Status::SUCCESS, Some(count @ 2..)) if default_is_due => {
            DEFAULT_DEVICE.found(format!("names {count} default devices")).weakened_if(true)
        }
        (Status::DEVICE_NOT_FOUND, _) if default_is_due => {
            DEFAULT_DEVICE.found(format!("returned {status} for the default device, of {usable} present"))
        }
        _ => return None,
    };
    Some(finding.rejected_with(Status::DEVICE_NOT_FOUND))
}

pub fn callback(has_callback: bool, has_user_data: bool) -> Option<Finding> {
    // 4.4: CL_INVALID_VALUE if pfn_notify is NULL but user_data is not.
    if has_callback || !has_user_data {
        return None;
    }
    Some(CONTEXT_USER_DATA.found("pfn_notify is NULL, but user_data is not"))
}

/// One entry of a context's device list.
pub enum Member<'a> {
    Null,
    /// Its name, and its platform's.
    Known(String, &'a str),
    Unknown,
}

/// `platform` is the name of the one in the properties.
pub fn members(members: &[Member<'_>], platform: Option<&str>) -> Option<Finding> {
    // 4.4: CL_INVALID_VALUE if devices is NULL or num_devices is 0.
    if members.is_empty() {
        return Some(CONTEXT_NO_DEVICES.found("the device list is NULL or num_devices is 0"));
    }
    let mut context_platform = platform;
    // 4.4: each device is valid, and belongs to the context's platform.
    for (index, member) in members.iter().enumerate() {
        match member {
            Member::Null => {
                return Some(null_handle(&format!("device at index {index}"), Status::INVALID_DEVICE));
            }
            Member::Known(name, own) => {
                let expected = *context_platform.get_or_insert(own);
                if *own != expected {
                    let message = format!("{name} belongs to {own}, but the context is for {expected}");
                    return Some(MIXED_PLATFORMS.found(message).rejected_with(Status::INVALID_DEVICE));
                }
            }
            Member::Unknown => {}
        }
    }
    None
}

pub fn invalid_platform(value: usize) -> Finding {
    CONTEXT_PLATFORM
        .found(format!("CL_CONTEXT_PLATFORM is 0x{value:x}, which is no platform"))
        .rejected_with(Status::INVALID_PLATFORM)
}

fn bad_property(name: usize, fault: &str) -> Finding {
    let message = format!("{} {fault}", Property::name_of(name));
    CONTEXT_PROPERTY.found(message).rejected_with(Status::INVALID_PROPERTY)
}

/// The faults that a property list has on any driver.
pub fn properties(list: &[(usize, usize)]) -> Option<Finding> {
    let has = |wanted: usize| list.iter().any(|&(name, value)| name == wanted && value != 0);
    for (index, &(name, value)) in list.iter().enumerate() {
        // 4.4: CL_INVALID_PROPERTY if a name is given more than once,
        if list[..index].iter().any(|&(earlier, _)| earlier == name) {
            return Some(bad_property(name, "is given twice"));
        }
        // or if its value is not valid.
        if name == INTEROP_USER_SYNC && value > 1 {
            return Some(bad_property(name, "is neither CL_TRUE nor CL_FALSE"));
        }
        // cl_khr_gl_sharing: a shared context does not take this property.
        if name == INTEROP_USER_SYNC && (has(GL_CONTEXT) || has(CGL_SHAREGROUP)) {
            return Some(bad_property(name, "cannot be combined with OpenGL sharing"));
        }
    }
    // cl_khr_gl_sharing: CL_INVALID_OPERATION for two window systems, or CGL with a GL context.
    let systems = WINDOW_SYSTEMS.iter().filter(|&&system| has(system)).count();
    if systems > 1 || (has(CGL_SHAREGROUP) && has(GL_CONTEXT)) {
        let message = "the properties name more than one of CGL, EGL, GLX and WGL";
        return Some(CONTEXT_PROPERTY.found(message).rejected_with(Status::INVALID_OPERATION));
    }
    None
}

fn has_property(level: &Level, name: usize) -> bool {
    Property::find(name).is_some_and(|property| property.exists_at(level))
}

/// A property that only the clamp has taken away.
pub fn hidden_property(list: &[(usize, usize)], levels: &Levels) -> Option<Finding> {
    let mut names = list.iter().map(|&(name, _)| name);
    let name = names.find(|&name| has_property(&levels.real, name) && !has_property(&levels.wanted, name))?;
    Some(PROPERTY_HIDDEN.found(format!("the clamp hides {}, so the call fails", Property::name_of(name))))
}

/// After the driver has refused the list. Before, an unknown name may be a vendor's own.
pub fn unsupported_property(list: &[(usize, usize)], levels: &Levels) -> Option<Finding> {
    // 4.4: CL_INVALID_PROPERTY if a name is not supported.
    let name = list.iter().map(|&(name, _)| name).find(|&name| !has_property(&levels.real, name))?;
    if has_property(&levels.wanted, name) {
        let name = Property::name_of(name);
        let message = format!("the profile has {name} and this device lacks it: not reproducible here");
        return Some(NOT_REPRODUCIBLE.found(message));
    }
    Some(bad_property(name, "is not a property that this platform has"))
}

pub fn context_result(made: bool, status: Option<Status>) -> Option<Finding> {
    let result = if made { "a context" } else { "NULL" };
    // 4.4: the result is a context with CL_SUCCESS, or NULL with an error.
    let message = match status {
        Some(status) if status.is_ok() == made => return None,
        Some(status) => format!("returned {result} with {status}"),
        None => format!("returned {result} and left errcode_ret unwritten"),
    };
    Some(CONTEXT_RESULT.found(message))
}

#[cfg(test)]
mod tests;
