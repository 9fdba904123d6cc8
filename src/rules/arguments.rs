//! Enumeration and context creation, from both sides.

use super::call::{Levels, null_handle};
use super::catalog::*;
use crate::event::Finding;
use crate::spec::Status;
use crate::spec::context_properties::*;
use cl_sys::{CL_DEVICE_TYPE_ALL, CL_DEVICE_TYPE_DEFAULT};

pub const KNOWN_DEVICE_TYPES: u64 = 0x1F;

pub fn outputs(capacity: u32, has_list: bool, has_count: bool) -> Option<Finding> {
    match (has_list, has_count) {
        (false, false) => Some(NO_OUTPUT.found("both the list and the count are NULL")),
        (true, _) if capacity == 0 => Some(NO_OUTPUT.found("num_entries is 0, but the list is not NULL")),
        _ => None,
    }
}

pub fn device_type(bits: u64) -> Option<Finding> {
    let stray = bits != CL_DEVICE_TYPE_ALL && bits & !KNOWN_DEVICE_TYPES != 0;
    let names_one = bits & KNOWN_DEVICE_TYPES != 0;
    (stray || !names_one).then(|| {
        let fault = if names_one { "has bits that name no type" } else { "names no type" };
        INVALID_DEVICE_TYPE
            .found(format!("device type 0x{bits:x} {fault}"))
            .weakened_if(names_one)
            .rejected_with(Status::INVALID_DEVICE_TYPE)
    })
}

/// The driver's answer to a valid `clGetDeviceIDs`. `usable` counts its devices but the custom ones.
pub fn enumeration(bits: u64, status: Status, count: Option<u32>, usable: usize) -> Option<Finding> {
    let default = bits == CL_DEVICE_TYPE_DEFAULT && usable > 0;
    let finding = match (status, count) {
        (Status::SUCCESS, None) => SIZE_UNWRITTEN.found("reported success and left num_devices unwritten"),
        (Status::SUCCESS, Some(0)) => EMPTY_DEVICE_LIST.found("reported success and a count of 0"),
        (Status::SUCCESS, Some(count @ 2..)) if default => {
            DEFAULT_DEVICE.found(format!("names {count} default devices")).weakened_if(true)
        }
        (Status::DEVICE_NOT_FOUND, _) if default => {
            DEFAULT_DEVICE.found(format!("returned {status} for the default device, of {usable} present"))
        }
        _ => return None,
    };
    Some(finding.rejected_with(Status::DEVICE_NOT_FOUND))
}

pub fn callback(has_callback: bool, has_user_data: bool) -> Option<Finding> {
    (has_user_data && !has_callback)
        .then(|| CONTEXT_USER_DATA.found("pfn_notify is NULL, but user_data is not"))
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
    if members.is_empty() {
        return Some(CONTEXT_NO_DEVICES.found("the device list is NULL or num_devices is 0"));
    }
    let mut expected = platform;
    members.iter().enumerate().find_map(|(index, member)| match member {
        Member::Null => Some(null_handle(&format!("device at index {index}"), Status::INVALID_DEVICE)),
        Member::Known(name, own) => {
            let expected = *expected.get_or_insert(own);
            let message = || format!("{name} belongs to {own}, but the context is for {expected}");
            (*own != expected).then(|| MIXED_PLATFORMS.found(message()).rejected_with(Status::INVALID_DEVICE))
        }
        Member::Unknown => None,
    })
}

pub fn invalid_platform(value: usize) -> Finding {
    CONTEXT_PLATFORM
        .found(format!("CL_CONTEXT_PLATFORM is 0x{value:x}, which is no platform"))
        .rejected_with(Status::INVALID_PLATFORM)
}

fn bad_property(message: String, status: Status) -> Finding {
    CONTEXT_PROPERTY.found(message).rejected_with(status)
}

/// The faults that a property list has on any driver.
pub fn properties(list: &[(usize, usize)]) -> Option<Finding> {
    let has = |wanted: usize| list.iter().any(|&(name, value)| name == wanted && value != 0);
    for (index, &(name, value)) in list.iter().enumerate() {
        let fault = if list[..index].iter().any(|earlier| earlier.0 == name) {
            "is given twice"
        } else if name == INTEROP_USER_SYNC && value > 1 {
            "is neither CL_TRUE nor CL_FALSE"
        } else if name == INTEROP_USER_SYNC && (has(GL_CONTEXT) || has(CGL_SHAREGROUP)) {
            "cannot be combined with OpenGL sharing"
        } else {
            continue;
        };
        return Some(bad_property(format!("{} {fault}", Property::name_of(name)), Status::INVALID_PROPERTY));
    }
    let systems = WINDOW_SYSTEMS.iter().filter(|&&system| has(system)).count();
    (systems > 1 || (has(CGL_SHAREGROUP) && has(GL_CONTEXT))).then(|| {
        bad_property(
            "the properties name more than one of CGL, EGL, GLX and WGL".into(),
            Status::INVALID_OPERATION,
        )
    })
}

/// A property that only the clamp has taken away.
pub fn hidden_property(list: &[(usize, usize)], levels: &Levels) -> Option<Finding> {
    let hidden = list
        .iter()
        .filter_map(|&(name, _)| Property::find(name))
        .find(|property| property.exists_at(&levels.real) && !property.exists_at(&levels.wanted))?;
    Some(PROPERTY_HIDDEN.found(format!("the clamp hides {}, so the call fails", hidden.name)))
}

/// After the driver has refused the list. Before, an unknown name may be a vendor's own.
pub fn unsupported_property(list: &[(usize, usize)], levels: &Levels) -> Option<Finding> {
    let &(name, _) = list
        .iter()
        .find(|&&(name, _)| !Property::find(name).is_some_and(|property| property.exists_at(&levels.real)))?;
    let name_text = Property::name_of(name);
    Some(match Property::find(name).is_some_and(|property| property.exists_at(&levels.wanted)) {
        true => NOT_REPRODUCIBLE
            .found(format!("the profile has {name_text} and this device lacks it: not reproducible here")),
        false => bad_property(
            format!("{name_text} is not a property that this platform has"),
            Status::INVALID_PROPERTY,
        ),
    })
}

pub fn context_result(made: bool, status: Option<Status>) -> Option<Finding> {
    let result = if made { "a context" } else { "NULL" };
    let message = match status {
        Some(status) if status.is_ok() == made => return None,
        Some(status) => format!("returned {result} with {status}"),
        None => format!("returned {result} and left errcode_ret unwritten"),
    };
    Some(CONTEXT_RESULT.found(message))
}

#[cfg(test)]
mod tests;
