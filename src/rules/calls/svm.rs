//! Shared virtual memory. A pointer that is in no allocation may be the system's, and passes.

use super::{Check, as_warning, broken, buffer, flags, require};
use crate::objects::{Allocation, Devices, Facts};
use crate::rules::catalog::{
    CONTEXT_MISMATCH, COPY_OVERLAP, FEATURE_UNSUPPORTED, INVALID_ARGUMENT, MEM_FLAGS, OUT_OF_BOUNDS,
    SVM_POINTER,
};
use crate::spec::Status;
use cl_sys::*;

/// `clSVMAlloc` and `clSVMFree` have none.
const NO_STATUS: Status = Status::SUCCESS;

pub fn allocate(flags: u64, size: usize, alignment: u32, devices: Devices) -> Check {
    let forbidden = flags & (flags::HOST_ACCESS_FLAGS | flags::PLACEMENT);
    require!(forbidden == 0, MEM_FLAGS, NO_STATUS, "shared memory may not have {}", flags::spelt(forbidden));
    flags::exclusive(flags, NO_STATUS)?;
    require!(
        flags & flags::SVM_ONLY != CL_MEM_SVM_ATOMICS,
        MEM_FLAGS,
        NO_STATUS,
        "CL_MEM_SVM_ATOMICS needs CL_MEM_SVM_FINE_GRAIN_BUFFER"
    );
    require!(
        alignment == 0 || alignment.is_power_of_two(),
        INVALID_ARGUMENT,
        NO_STATUS,
        "the alignment {alignment} is no power of two"
    );
    buffer::allocation_size(size, devices, NO_STATUS)?;
    for (flag, capability) in [
        (CL_MEM_SVM_FINE_GRAIN_BUFFER, CL_DEVICE_SVM_FINE_GRAIN_BUFFER),
        (CL_MEM_SVM_ATOMICS, CL_DEVICE_SVM_ATOMICS),
    ] {
        require!(
            flags & flag == 0 || may_have(capability, devices),
            FEATURE_UNSUPPORTED,
            NO_STATUS,
            "no device of the context supports {}",
            flags::spelt(flag)
        );
    }
    Ok(())
}

pub fn may_have(capability: u64, devices: Devices) -> bool {
    devices.is_empty() || devices.iter().any(|device| device.svm.is_none_or(|bits| bits & capability != 0))
}

/// `user` is the context or queue that the call goes to.
pub fn free(pointer: usize, allocation: &Allocation, user: Option<&Facts>) -> Check {
    let (name, offset) = (allocation.identity, pointer - allocation.address);
    require!(offset == 0, SVM_POINTER, NO_STATUS, "the pointer is {offset} bytes into {name}");
    let (Some(own), Some(given)) = (allocation.context, user.and_then(|user| user.context)) else {
        return Ok(());
    };
    require!(own == given, SVM_POINTER, NO_STATUS, "{name} belongs to {own}, not to {given}");
    Ok(())
}

pub fn same_context(allocation: &Allocation, user: &Facts) -> Check {
    let (Some(own), Some(users)) = (allocation.context, user.context) else { return Ok(()) };
    // To a device with system SVM, any memory of the process will do.
    require!(
        own == users || may_have(CL_DEVICE_SVM_FINE_GRAIN_SYSTEM, user.devices),
        CONTEXT_MISMATCH,
        Status::INVALID_CONTEXT,
        "{} belongs to {own}, and {user} to {users}",
        allocation.identity
    );
    Ok(())
}

pub fn within(allocation: &Allocation, pointer: usize, size: usize, status: Status) -> Check {
    let offset = pointer - allocation.address;
    if size <= allocation.size - offset {
        return Ok(());
    }
    let message = format_args!(
        "{size} bytes at offset {offset} reach past {}, which has {} bytes",
        allocation.identity, allocation.size
    );
    Err(Box::new(broken(&OUT_OF_BOUNDS, status, message).related_to("created", allocation.created)))
}

pub fn no_overlap(source: usize, destination: usize, size: usize) -> Check {
    let distance = source.abs_diff(destination);
    require!(
        distance >= size,
        COPY_OVERLAP,
        Status::MEM_COPY_OVERLAP,
        "the copy has {size} bytes, and its source and destination are {distance} apart"
    );
    Ok(())
}

/// `first_word` is the value as a `cl_bool`, if it is as large.
pub fn exec_info(name: u32, size: usize, is_null: bool, first_word: Option<u32>, devices: Devices) -> Check {
    const STATUS: Status = Status::INVALID_VALUE;
    require!(!is_null || size == 0, INVALID_ARGUMENT, STATUS, "the value is NULL, with a size of {size}");
    match name {
        CL_KERNEL_EXEC_INFO_SVM_PTRS => {
            let is_whole = size.is_multiple_of(size_of::<usize>());
            require!(is_whole, INVALID_ARGUMENT, STATUS, "{size} bytes are no whole number of pointers");
            Ok(())
        }
        CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM => {
            require!(size == size_of::<cl_bool>(), INVALID_ARGUMENT, STATUS, "{size} bytes are no cl_bool");
            if first_word == Some(CL_FALSE) || may_have(CL_DEVICE_SVM_FINE_GRAIN_SYSTEM, devices) {
                return Ok(());
            }
            let message = format_args!("no device of the context has fine-grained system SVM");
            as_warning(Err(broken(&FEATURE_UNSUPPORTED, Status::INVALID_OPERATION, message)))
        }
        _ => Ok(()),
    }
}
