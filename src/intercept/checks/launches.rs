//! Launching kernels.

use super::Checker;
use super::arguments::with_kernel;
use crate::api::Handle;
use crate::api::rows::*;
use crate::api::types::{self, Sizes};
use crate::intercept::reading;
use crate::intercept::standing::{Standing, standing};
use crate::intercept::unseen;
use crate::objects::{Allocations, Binding, Facts, Identity, Kernel, Registry, Tombstone};
use crate::rules::calls::kernel_argument::Parameter;
use crate::rules::calls::launch::{self, Range, Target};
use crate::rules::calls::{Check, common, graver, queue};
use crate::rules::lifetimes::Operand;
use crate::spec::{Object, Status};
use crate::stack::StackId;

/// No device has more, and the sizes of a launch with more are not read.
const MAX_DIMENSIONS: usize = 3;

/// The entries in use. `None` for NULL.
unsafe fn read_sizes<'a>(name: &str, sizes: Sizes, room: &'a mut [usize]) -> Check<Option<&'a [usize]>> {
    if sizes.0.is_null() {
        return Ok(None);
    }
    for (axis, size) in room.iter_mut().enumerate() {
        // SAFETY: the module's contract.
        *size = unsafe { reading::entry(name, sizes.0, axis) }?;
    }
    Ok(Some(room))
}

unsafe fn read_range(
    dimensions: usize,
    [offset, global, local]: [Sizes; 3],
    rooms: &mut [[usize; MAX_DIMENSIONS]; 3],
) -> Check<Option<Range<'_>>> {
    if dimensions > MAX_DIMENSIONS {
        return Ok(None);
    }
    let [offset_room, global_room, local_room] = rooms;
    // SAFETY: the module's contract.
    unsafe {
        Ok(Some(Range {
            offset: read_sizes("offset", offset, &mut offset_room[..dimensions])?,
            global: read_sizes("global", global, &mut global_room[..dimensions])?,
            local: read_sizes("local", local, &mut local_room[..dimensions])?,
        }))
    }
}

impl Checker<'_> {
    /// A copy, since its arguments are looked up under other locks.
    pub(super) fn kernel(self, handle: types::Kernel) -> Option<Kernel> {
        self.known.get(handle.0)?;
        with_kernel(handle.0, |kernel| kernel.try_clone())?
    }

    pub(super) unsafe fn launch(self, launch: &clEnqueueNDRangeKernel) -> Check {
        let sizes = [launch.offset, launch.global, launch.local];
        // SAFETY: the module's contract.
        unsafe { self.with_range(launch.kernel, launch.work_dim.0, sizes) }
    }

    pub(super) unsafe fn suggest_local_size(self, ask: &clGetKernelSuggestedLocalWorkSize) -> Check {
        common::not_null("global", ask.global.0.is_null())?;
        common::not_null("suggested", ask.suggested.is_null())?;
        // SAFETY: the module's contract.
        unsafe {
            self.with_range(ask.kernel, ask.work_dim.0, [ask.offset, ask.global, Sizes(std::ptr::null())])
        }
    }

    unsafe fn with_range(self, kernel: types::Kernel, dimensions: u32, sizes: [Sizes; 3]) -> Check {
        let mut rooms = [[0; MAX_DIMENSIONS]; 3];
        let range = match launch::dimensions(dimensions, self.devices().first().copied()) {
            // SAFETY: the module's contract.
            Ok(()) => unsafe { read_range(dimensions as usize, sizes, &mut rooms) },
            Err(finding) => Err(finding),
        };
        self.on_range(kernel, range)
    }

    pub(super) fn launch_task(self, task: &clEnqueueTask) -> Check {
        self.on_range(task.kernel, Ok(Some(Range { offset: None, global: Some(&[1]), local: Some(&[1]) })))
    }

    /// A released argument comes before any fault of the range, since it has the call refused.
    fn on_range(self, handle: types::Kernel, range: Check<Option<Range<'_>>>) -> Check {
        let (Some(kernel), Some(facts)) = (self.kernel(handle), self.known.get(handle.0)) else {
            return range.map(drop);
        };
        let target = self.subject().and_then(|queue| target(queue, &kernel));
        let mut first_fault = Ok(());
        self.each_bound_object(&kernel, |index, object| {
            let (Ok(()), Some(queue), Some(target)) = (&first_fault, self.subject(), &target) else { return };
            let parameter = Parameter { kernel: facts, signature: &kernel.signature, index };
            first_fault =
                parameter.usable(object, queue).and_then(|()| target.constant_buffer(index, object));
        })?;
        if !unseen::ARGUMENTS.are_possible() {
            launch::arguments_are_set(&kernel)?;
        }
        let range = range?;
        let (Some(queue), Some(target)) = (self.subject(), target) else { return Ok(()) };
        queue::placed(queue, false)?;
        target.has_executable()?;
        let limits = graver(target.local_memory(), graver(first_fault, target.constant_arguments()));
        graver(range.map_or(Ok(()), |range| target.range(&range)), limits)
    }

    /// For `lifetimes` alone.
    pub(super) fn bound_objects_live(self, handle: types::Kernel) -> Check {
        self.kernel(handle).map_or(Ok(()), |kernel| self.each_bound_object(&kernel, |_, _| {}))
    }

    /// Shows `visit` the arguments that are live objects. The error is one that was released.
    fn each_bound_object(self, kernel: &Kernel, mut visit: impl FnMut(u32, &Facts)) -> Check {
        let reports = self.call.process.settings.checks.lifetimes && !unseen::ARGUMENTS.are_possible();
        for (index, &binding) in (0..).zip(&kernel.bindings) {
            let released = match binding {
                Binding::Object { address, identity, created } => {
                    match Registry::of_process().held(address) {
                        Some(object) if object.identity == identity => {
                            visit(index, &object);
                            None
                        }
                        _ => self.released_object(address, identity, created),
                    }
                }
                Binding::Pointer { address, identity, .. } => freed_allocation(address, identity),
                _ => None,
            };
            if let Some(object) = released.filter(|_| reports) {
                let name = kernel.signature.argument(index);
                let operand = Operand { name, kind: Object::Mem, status: Some(Status::INVALID_KERNEL_ARGS) };
                return Err(Box::new(operand.is_released(&object)));
            }
        }
        Ok(())
    }

    /// `None` if it may still be alive.
    #[cold]
    fn released_object(
        self,
        address: usize,
        identity: Identity,
        created: Option<StackId>,
    ) -> Option<Tombstone> {
        let forgotten = Tombstone { address, identity, size: 0, created, released: None };
        match standing(self.call.world, Object::Mem, Handle::from_address(address)) {
            Standing::Held(facts) | Standing::KeptAlive { facts, .. } if facts.identity == identity => None,
            Standing::MaybeBack(tombstone) if tombstone.identity == identity => None,
            // A child may be keeping it, after we have forgotten it.
            Standing::Unknown => None,
            _ => Some(Registry::of_process().tombstone(address, identity).unwrap_or(forgotten)),
        }
    }

    pub(super) unsafe fn launch_native(self, launch: &clEnqueueNativeKernel) -> Check {
        let count = launch.num_objects.0;
        common::not_null("function", launch.function.0.is_null())?;
        common::list("args", launch.args_size, launch.args.is_null())?;
        common::list("objects", count as usize, launch.objects.0.is_null())?;
        common::list("locations", count as usize, launch.locations.0.is_null())?;
        common::not_null("args", launch.args.is_null() && count > 0)?;
        // SAFETY: the module's contract.
        for handle in unsafe { reading::list("objects", launch.objects.0, count) } {
            if let Some(object) = Registry::of_process().held(handle?.address()) {
                common::memory_kind(&object, Object::Buffer)?;
            }
        }
        Ok(())
    }
}

pub fn target<'a>(queue: &Facts, kernel: &'a Kernel) -> Option<Target<'a>> {
    let device = queue.devices.first()?;
    Some(Target { kernel, device, built: kernel.signature.on_device(queue.queue()?.device, device) })
}

/// `None` too if its free may still be in a queue.
fn freed_allocation(address: usize, identity: Identity) -> Option<Tombstone> {
    Allocations::with(|all| {
        if all.containing(address).is_some_and(|allocation| allocation.identity == identity) {
            return None;
        }
        match all.freed(|tombstone| tombstone.identity == identity) {
            Some(freed) => (!freed.is_enqueued).then_some(freed.tombstone),
            None if all.has_enqueued_a_free => None,
            None => Some(Tombstone { address, identity, size: 0, created: None, released: None }),
        }
    })
}
