//! The properties of queues.

use super::{Check, as_warning, flags, require};
use crate::objects::Facts;
use crate::rules::catalog::{FEATURE_UNSUPPORTED, INVALID_ARGUMENT, PROPERTY};
use crate::spec::Status;
use crate::spec::limits::Limits;
use crate::spec::names::{PROPERTY_NAMES, QUEUE_FLAGS};
use crate::spec::text::render_int;
use crate::spec::types::Style;
use cl_sys::*;

const STATUS: Status = Status::INVALID_VALUE;
const ON_HOST: u64 = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE;
const ON_DEVICE: u64 = CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT;

fn spelt(bits: u64) -> String {
    flags::spelt_as(QUEUE_FLAGS, bits)
}

pub fn property_name(name: u64) -> String {
    render_int(Style::Enum(PROPERTY_NAMES), name)
}

/// The value of the property called `wanted`.
pub fn value_of(properties: &[(u64, u64)], wanted: u32) -> Option<u64> {
    properties.iter().find(|(name, _)| *name == u64::from(wanted)).map(|&(_, value)| value)
}

pub fn no_repeats(properties: &[(u64, u64)], status: Status) -> Check {
    for (index, &(name, _)) in properties.iter().enumerate() {
        let is_repeat = properties[..index].iter().any(|earlier| earlier.0 == name);
        require!(!is_repeat, PROPERTY, status, "{} is given twice", property_name(name));
    }
    Ok(())
}

/// For a call that the driver has failed with `status`. Only that tells a vendor's name from a wrong one.
pub fn all_known(properties: &[(u64, u64)], known: &[u32], status: Status) -> Check {
    for &(name, _) in properties {
        let is_known = known.iter().any(|&known| u64::from(known) == name);
        require!(
            is_known,
            PROPERTY,
            status,
            "the driver does not take the property {} here",
            property_name(name)
        );
    }
    Ok(())
}

/// The same, for the bits of `CL_QUEUE_PROPERTIES`.
pub fn all_bits_known(bits: u64, status: Status) -> Check {
    let others = bits & !(ON_HOST | ON_DEVICE);
    require!(others == 0, PROPERTY, status, "the driver does not know the queue properties {others:#x}");
    Ok(())
}

/// For the functions that take only bits.
pub fn host_bits(bits: u64, device: Option<&Limits>) -> Check {
    require!(
        bits & ON_DEVICE == 0,
        PROPERTY,
        STATUS,
        "{} needs clCreateCommandQueueWithProperties",
        spelt(bits & ON_DEVICE)
    );
    as_warning(supported_on_host(bits, device))
}

fn supported_on_host(bits: u64, device: Option<&Limits>) -> Check {
    let Some((device, Some(supported))) = device.map(|device| (device, device.queue_properties)) else {
        return Ok(());
    };
    let lacked = bits & ON_HOST & !supported;
    require!(
        lacked == 0,
        PROPERTY,
        Status::INVALID_QUEUE_PROPERTIES,
        "{} lacks {}",
        device.name,
        spelt(lacked)
    );
    Ok(())
}

pub fn properties(properties: &[(u64, u64)], device: Option<&Limits>) -> Check {
    // A bit where a name belongs is the old function's argument in the new one's list.
    if let Some(&(name, _)) = properties.first() {
        require!(
            name > ON_HOST | ON_DEVICE,
            PROPERTY,
            STATUS,
            "{} must follow CL_QUEUE_PROPERTIES",
            spelt(name)
        );
    }
    no_repeats(properties, STATUS)?;
    let bits = value_of(properties, CL_QUEUE_PROPERTIES).unwrap_or(0);
    let size = value_of(properties, CL_QUEUE_SIZE);
    for (bit, needed) in [
        (CL_QUEUE_ON_DEVICE, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE),
        (CL_QUEUE_ON_DEVICE_DEFAULT, CL_QUEUE_ON_DEVICE),
    ] {
        require!(
            bits & bit == 0 || bits & needed != 0,
            PROPERTY,
            STATUS,
            "{} needs {}",
            spelt(bit),
            spelt(needed)
        );
    }
    if bits & CL_QUEUE_ON_DEVICE == 0 {
        require!(size.is_none(), PROPERTY, STATUS, "CL_QUEUE_SIZE needs CL_QUEUE_ON_DEVICE");
        return as_warning(supported_on_host(bits, device));
    }
    let Some(device) = device else { return Ok(()) };
    require!(
        !device.absent_features.contains(&"device-enqueue"),
        FEATURE_UNSUPPORTED,
        Status::INVALID_QUEUE_PROPERTIES,
        "CL_QUEUE_ON_DEVICE needs the feature device-enqueue, which {} lacks",
        device.name
    );
    let (Some(size), Some(limit)) = (size, device.device_queue_size) else { return Ok(()) };
    require!(
        size <= limit,
        PROPERTY,
        STATUS,
        "CL_QUEUE_SIZE is {size}, and {}'s CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE is {limit}",
        device.name
    );
    Ok(())
}

pub fn is_on_device(queue: &Facts) -> Option<bool> {
    Some(queue.queue()?.properties & CL_QUEUE_ON_DEVICE != 0)
}

/// Commands go to a queue on the host, and a device's default queue is one on the device.
pub fn placed(queue: &Facts, must_be_on_device: bool) -> Check {
    let (actual, needed) = if must_be_on_device { ("host", "device") } else { ("device", "host") };
    require!(
        is_on_device(queue) != Some(!must_be_on_device),
        INVALID_ARGUMENT,
        Status::INVALID_COMMAND_QUEUE,
        "{queue} is on the {actual}, and this call needs one on the {needed}"
    );
    Ok(())
}
