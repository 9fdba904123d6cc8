//! What a launch is given, and what its declarations and the objects' flags let it do with that.

use super::kernel_threads;
use super::touches::{Toucher, whole_span};
use crate::api::{Arguments, Handle};
use crate::intercept::call::Call;
use crate::intercept::checks::arguments::with_kernel;
use crate::intercept::handles::Known;
use crate::intercept::{reading, unseen};
use crate::objects::{Allocation, Allocations, Binding, Facts, Identity, Registry, Sharing, Signature};
use crate::order::{Effect, Span};
use crate::spec::Object;
use crate::spec::declaration::Takes;
use cl_sys::{CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY};
use std::sync::Arc;

pub struct Launch {
    pub handle: Handle,
    pub kernel: Identity,
    pub signature: Arc<Signature>,
    /// 1 where it has fewer dimensions.
    pub global: [usize; 3],
    /// The memory among its arguments, by index.
    pub arguments: Vec<(u32, Bound)>,
}

pub enum Bound {
    Object(Handle, Facts),
    Pointer { allocation: Allocation, offset: usize },
    UnknownObject,
    UnknownPointer,
}

/// `None` for another command, and for a kernel that we do not know.
pub unsafe fn read(call: &Call<'_>, known: &Known) -> Option<Launch> {
    let mut global = [1; 3];
    let handle = match call.arguments {
        Arguments::clEnqueueTask(task) => task.kernel.0,
        Arguments::clEnqueueNDRangeKernel(launch) => {
            // SAFETY: the module's contract.
            let sizes = unsafe { reading::list("global", launch.global.0, launch.work_dim.0.min(3)) };
            for (size, given) in global.iter_mut().zip(sizes) {
                *size = given.unwrap_or(0);
            }
            launch.kernel.0
        }
        _ => return None,
    };
    let identity = known.get(handle)?.identity;
    if unseen::ARGUMENTS.are_possible() {
        return None;
    }
    let kernel = with_kernel(handle, |kernel| kernel.try_clone())??;
    kernel.signature.parameters.as_ref()?;
    kernel_threads::enter_launch(call, handle, identity);
    let look_up = |(index, &binding)| Some((index, bound(binding, kernel.signature.takes(index))?));
    // An empty launch is a marker.
    let bindings = if global.contains(&0) { &[] } else { kernel.bindings.as_slice() };
    let arguments = (0..).zip(bindings).filter_map(look_up).collect();
    Some(Launch { handle, kernel: identity, signature: kernel.signature, global, arguments })
}

/// `None` for what is no memory.
fn bound(binding: Binding, takes: Takes) -> Option<Bound> {
    match binding {
        Binding::Object { address, identity, .. }
            if matches!(identity.kind, Object::Buffer | Object::Image) =>
        {
            let facts = Registry::of_process().held(address).filter(|facts| facts.identity == identity);
            Some(
                facts.map_or(Bound::UnknownObject, |facts| {
                    Bound::Object(Handle::from_address(address), facts)
                }),
            )
        }
        Binding::Pointer { address, identity, offset } => {
            let allocation = Allocations::at(address).filter(|allocation| allocation.identity == identity)?;
            Some(Bound::Pointer { allocation, offset })
        }
        Binding::UnknownPointer => Some(Bound::UnknownPointer),
        Binding::Other if unseen::OBJECTS.are_possible() && !matches!(takes, Takes::Value { .. }) => {
            Some(Bound::UnknownObject)
        }
        _ => None,
    }
}

impl Launch {
    /// Those that the kernel has not promised to leave alone.
    pub fn writable_arguments(&self) -> impl Iterator<Item = &(u32, Bound)> {
        self.arguments.iter().filter(|(index, _)| !self.is_declared_read_only(*index))
    }

    fn is_declared_read_only(&self, index: u32) -> bool {
        self.signature.parameter(index).is_some_and(|declared| declared.is_read_only)
    }

    fn effect(&self, index: u32, flags: u64) -> Effect {
        if self.is_declared_read_only(index) {
            return Effect::Reads;
        }
        let is_undeclared = self.signature.takes(index) == Takes::Unknown && flags & CL_MEM_WRITE_ONLY == 0;
        if is_undeclared || flags & CL_MEM_READ_ONLY != 0 { Effect::MayWrite } else { Effect::Writes }
    }

    pub fn touch(&self, on: &mut Toucher<'_>) {
        for &(index, ref bound) in &self.arguments {
            match bound {
                Bound::Object(_, object) => {
                    let effect = self.effect(index, object.memory().map_or(0, |memory| memory.flags));
                    on.object(Some(object), effect, Some(index), whole_span);
                }
                Bound::Pointer { allocation, .. } if allocation.sharing == Sharing::Atomic => {
                    on.command.is_opaque = true;
                }
                // Programs cut one allocation into many arrays, so only the first byte is surely this one's.
                &Bound::Pointer { allocation, offset } => {
                    let (pointer, effect) = (allocation.address + offset, self.effect(index, 0));
                    on.pointer(Some(allocation), pointer, effect, Some(index), |start| {
                        Span::linear(start, 1)
                    });
                }
                Bound::UnknownObject => on.object(None, self.effect(index, 0), Some(index), whole_span),
                Bound::UnknownPointer => {
                    on.command.may_write_any_host_memory();
                    on.command.has_unknown_writes = true;
                }
            }
        }
    }
}
