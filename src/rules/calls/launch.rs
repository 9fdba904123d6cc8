//! Launching a kernel.

use super::{Check, as_trial, as_warning, broken, require};
use crate::objects::{Binding, Facts, Kernel, OnDevice};
use crate::rules::catalog::{
    ARG_UNSET, CONSTANT_MEMORY, GLOBAL_SIZE, LOCAL_MEMORY, PROGRAM_STATE, WORK_GROUP_LIMIT, WORK_GROUP_SIZE,
};
use crate::spec::Status;
use crate::spec::declaration::Takes;
use crate::spec::limits::Limits;
use crate::spec::version::{V1_1, V2_1};

/// A kernel on the device of a queue.
pub struct Target<'a> {
    pub kernel: &'a Kernel,
    pub device: &'a Limits,
    /// Empty if the driver did not tell.
    pub built: OnDevice,
}

/// Each has one entry per dimension.
#[derive(Clone, Copy, Default)]
pub struct Range<'a> {
    pub offset: Option<&'a [usize]>,
    pub global: Option<&'a [usize]>,
    pub local: Option<&'a [usize]>,
}

pub fn dimensions(count: u32, device: Option<&Limits>) -> Check {
    const STATUS: Status = Status::INVALID_WORK_DIMENSION;
    require!(count > 0, GLOBAL_SIZE, STATUS, "work_dim is 0");
    let Some((device, Some(limit))) = device.map(|device| (device, device.max_dimensions)) else {
        return Ok(());
    };
    require!(
        u64::from(count) <= limit,
        GLOBAL_SIZE,
        STATUS,
        "work_dim is {count}, and {} has {limit} dimensions",
        device.name
    );
    Ok(())
}

pub fn arguments_are_set(kernel: &Kernel) -> Check {
    let Some(index) = kernel.bindings.iter().position(|binding| !binding.is_set()) else { return Ok(()) };
    let mut message = format!("{} is not set", kernel.signature.argument(index as u32));
    if kernel.bindings[index] == Binding::Rejected {
        message += ", since its clSetKernelArg failed";
    }
    let later = kernel.bindings.iter().enumerate().skip(index + 1);
    let others: Vec<String> =
        later.filter(|(_, it)| !it.is_set()).map(|(index, _)| index.to_string()).collect();
    if !others.is_empty() {
        message += &format!(". Also unset: {}", others.join(", "));
    }
    Err(broken(&ARG_UNSET, Status::INVALID_KERNEL_ARGS, format_args!("{message}")))
}

impl Target<'_> {
    pub fn has_executable(&self) -> Check {
        require!(
            !self.built.lacks_executable,
            PROGRAM_STATE,
            Status::INVALID_PROGRAM_EXECUTABLE,
            "the program of \"{}\" was not built for {}",
            self.kernel.signature.name,
            self.device.name
        );
        Ok(())
    }

    pub fn range(&self, range: &Range<'_>) -> Check {
        self.global_size(range)?;
        // Since 2.1 an empty range is a marker, whatever its local size.
        let Some(global) = range.global else { return Ok(()) };
        let required = self.built.required_work_group;
        let Some(local) = range.local.or(required.as_ref().and_then(|sides| sides.get(..global.len())))
        else {
            return Ok(());
        };
        if global.contains(&0) {
            return Ok(());
        }
        self.local_size(global, local)?;
        as_trial(self.work_group_limits(local))
    }

    fn global_size(&self, range: &Range<'_>) -> Check {
        const STATUS: Status = Status::INVALID_GLOBAL_WORK_SIZE;
        let (name, level) = (&self.device.name, &self.device.level);
        require!(
            range.offset.is_none() || !level.below(V1_1),
            GLOBAL_SIZE,
            Status::INVALID_GLOBAL_OFFSET,
            "an offset needs OpenCL 1.1, which {name} lacks"
        );
        let allows_empty = !level.below(V2_1);
        let Some(global) = range.global else {
            require!(allows_empty, GLOBAL_SIZE, STATUS, "the global size is NULL, which needs OpenCL 2.1");
            return Ok(());
        };
        require!(
            allows_empty || !global.contains(&0),
            GLOBAL_SIZE,
            STATUS,
            "the global size {global:?} is empty, which needs OpenCL 2.1"
        );
        let bits = self.device.address_bits.unwrap_or(64).min(64);
        let largest = (1_u128 << bits) - 1;
        for (axis, &size) in global.iter().enumerate() {
            require!(
                size as u128 <= largest,
                GLOBAL_SIZE,
                STATUS,
                "the global size {size} does not fit {name}'s {bits} bits"
            );
            let offset = range.offset.map_or(0, |offset| offset[axis]);
            require!(
                offset as u128 + size as u128 <= largest,
                GLOBAL_SIZE,
                Status::INVALID_GLOBAL_OFFSET,
                "the offset {offset} plus the global size {size} does not fit {name}'s {bits} bits"
            );
        }
        Ok(())
    }

    fn local_size(&self, global: &[usize], local: &[usize]) -> Check {
        const STATUS: Status = Status::INVALID_WORK_GROUP_SIZE;
        require!(!local.contains(&0), WORK_GROUP_SIZE, STATUS, "the local size {local:?} has a side of 0");
        if let Some(required) = self.built.required_work_group {
            require!(
                (0..3).all(|axis| *local.get(axis).unwrap_or(&1) == required[axis]),
                WORK_GROUP_SIZE,
                STATUS,
                "the local size is {local:?}, and the kernel's reqd_work_group_size is {required:?}"
            );
        }
        if !self.device.needs_uniform_groups && !self.kernel.signature.needs_uniform_groups {
            return Ok(());
        }
        for (axis, (&global, &local)) in global.iter().zip(local).enumerate() {
            require!(
                global.is_multiple_of(local),
                WORK_GROUP_SIZE,
                STATUS,
                "the global size {global} is no multiple of the local size {local}, in dimension {axis}"
            );
        }
        Ok(())
    }

    fn work_group_limits(&self, local: &[usize]) -> Check {
        let name = &self.device.name;
        let items = local.iter().fold(1, |items: u64, &side| items.saturating_mul(side as u64));
        // NVIDIA's limit is 256 even for a kernel that requires more, and runs it.
        let kernels_own = self.built.max_work_group.filter(|_| self.built.required_work_group.is_none());
        for (limit, query) in [
            (self.device.max_work_group, "CL_DEVICE_MAX_WORK_GROUP_SIZE"),
            (kernels_own, "the kernel's CL_KERNEL_WORK_GROUP_SIZE"),
        ] {
            let Some(limit) = limit else { continue };
            require!(
                items <= limit,
                WORK_GROUP_LIMIT,
                Status::INVALID_WORK_GROUP_SIZE,
                "the local size {local:?} has {items} work-items, and {query} on {name} is {limit}"
            );
        }
        for (axis, (&side, &limit)) in local.iter().zip(&self.device.max_work_items).enumerate() {
            require!(
                side as u64 <= limit,
                WORK_GROUP_LIMIT,
                Status::INVALID_WORK_ITEM_SIZE,
                "the local size is {side} in dimension {axis}, and CL_DEVICE_MAX_WORK_ITEM_SIZES on {name} has {limit}"
            );
        }
        Ok(())
    }

    /// For a launch without a local size that the driver has failed. Only recent versions allow it.
    pub fn requires_no_size(&self) -> Check {
        let Some(required) = self.built.required_work_group else { return Ok(()) };
        let message =
            format_args!("the local size is NULL, and the kernel's reqd_work_group_size is {required:?}");
        as_warning(Err(broken(&WORK_GROUP_SIZE, Status::INVALID_WORK_GROUP_SIZE, message)))
    }

    pub fn local_memory(&self) -> Check {
        let Some(limit) = self.device.local_memory else { return Ok(()) };
        let own = self.built.local_memory;
        let total = self.local_arguments().fold(own, |total, (_, bytes)| total.saturating_add(bytes));
        if total <= limit {
            return Ok(());
        }
        let mut message = format!(
            "the launch needs {total} bytes of local memory, and {}'s CL_DEVICE_LOCAL_MEM_SIZE is {limit}. The kernel itself takes {own}",
            self.device.name
        );
        for (index, bytes) in self.local_arguments() {
            message += &format!("; {} takes {bytes}", self.kernel.signature.argument(index));
        }
        let broken = Err(broken(&LOCAL_MEMORY, Status::OUT_OF_RESOURCES, format_args!("{message}")));
        if self.device.platform.aborts_past_local_memory { broken } else { as_trial(broken) }
    }

    fn local_arguments(&self) -> impl Iterator<Item = (u32, u64)> {
        (0..).zip(&self.kernel.bindings).filter_map(|(index, binding)| match binding {
            Binding::Local { bytes } => Some((index, *bytes as u64)),
            _ => None,
        })
    }

    pub fn constant_arguments(&self) -> Check {
        as_trial(self.constant_count())
    }

    fn constant_count(&self) -> Check {
        let Some(limit) = self.device.constant_arguments else { return Ok(()) };
        let parameters = self.kernel.signature.parameters.iter().flatten();
        let count =
            parameters.filter(|declared| declared.takes == Takes::Buffer { is_constant: true }).count();
        require!(
            count as u64 <= limit,
            CONSTANT_MEMORY,
            Status::OUT_OF_RESOURCES,
            "the kernel has {count} constant arguments, and {}'s CL_DEVICE_MAX_CONSTANT_ARGS is {limit}",
            self.device.name
        );
        Ok(())
    }

    /// For the object of argument `index`.
    pub fn constant_buffer(&self, index: u32, buffer: &Facts) -> Check {
        as_trial(self.constant_size(index, buffer))
    }

    fn constant_size(&self, index: u32, buffer: &Facts) -> Check {
        let signature = &self.kernel.signature;
        let is_constant = signature.takes(index) == Takes::Buffer { is_constant: true };
        let (true, Some(memory), Some(limit)) = (is_constant, buffer.memory(), self.device.constant_buffer)
        else {
            return Ok(());
        };
        require!(
            memory.size as u64 <= limit,
            CONSTANT_MEMORY,
            Status::OUT_OF_RESOURCES,
            "{} is {buffer} of {} bytes, and {}'s CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE is {limit}",
            signature.argument(index),
            memory.size,
            self.device.name
        );
        Ok(())
    }
}
