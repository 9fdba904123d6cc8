//! The calls that change an object or a shared allocation, other than by retaining and releasing.

use crate::api::{Arguments, Handle, Id, Pointer};
use crate::intercept::call::{Call, Ended};
use crate::intercept::checks::arguments::{self, with_kernel};
use crate::intercept::handles::Known;
use crate::intercept::trials::{self, Attempt};
use crate::intercept::{leaks, reading, unseen};
use crate::objects::{Afterlife, Allocation, Allocations, Binding, Detail, Event, Registry, Sharing};
use crate::stack;
use cl_sys::{CL_MEM_SVM_ATOMICS, CL_MEM_SVM_FINE_GRAIN_BUFFER};

/// For what a callback or another thread may see before the driver returns. Gives what it has freed.
#[inline(always)]
pub unsafe fn before(call: &Call<'_>) -> Vec<Allocation> {
    match call.arguments {
        Arguments::clSVMFree(it) => return free(call, &[it.ptr.addr()]),
        Arguments::clMemFreeINTEL(it) => return free(call, &[it.ptr.addr()]),
        Arguments::clMemBlockingFreeINTEL(it) => return free(call, &[it.ptr.addr()]),
        // With a function of its own, the application frees them itself.
        Arguments::clEnqueueSVMFree(it) if it.notify.0.is_null() => {
            // SAFETY: the module's contract.
            let pointers = unsafe { reading::list("ptrs", it.ptrs.0, it.num_ptrs.0) };
            return free(call, &pointers.map_while(Result::ok).collect::<Vec<_>>());
        }
        // The callback gets the program before we know its address.
        Arguments::clLinkProgram(_) if call.decoded.has_callback => unseen::OBJECTS.allow_for(),
        Arguments::clSetEventCallback(_)
        | Arguments::clBuildProgram(_)
        | Arguments::clCompileProgram(_)
        | Arguments::clEnqueueSVMFree(_)
            if call.decoded.has_callback =>
        {
            set_afterlife(call.decoded.handle(), Afterlife::MayComeBack);
        }
        Arguments::clSetMemObjectDestructorCallback(_) | Arguments::clSetProgramReleaseCallback(_) => {
            set_afterlife(call.decoded.handle(), Afterlife::KeepsItsParents);
        }
        _ => {}
    }
    Vec::new()
}

pub fn set_afterlife(handle: Handle, afterlife: Afterlife) {
    Registry::of_process()
        .with_entry(handle.address(), |entry| entry.afterlife = entry.afterlife.max(afterlife));
}

fn free(call: &Call<'_>, pointers: &[usize]) -> Vec<Allocation> {
    let (place, is_enqueued) = (stack::remember(), call.row.id == Id::clEnqueueSVMFree);
    let freed = Allocations::with(|all| {
        Some(pointers.iter().filter_map(|&it| all.free(it, place, is_enqueued)).collect())
    });
    freed.unwrap_or_default()
}

#[inline(always)]
pub unsafe fn after_success(call: &Call<'_>, ended: &Ended, known: &Known) {
    use Arguments::*;
    match call.arguments {
        // SAFETY: the module's contract.
        clSetKernelArg(it) => unsafe { arguments::record(it) },
        clSetKernelArgSVMPointer(it) => bind_pointer(it.kernel.0, it.index.0, it.ptr.addr()),
        clSetKernelArgMemPointerINTEL(it) => bind_pointer(it.kernel.0, it.index.0, it.ptr.addr()),
        clSetKernelArgDevicePointerEXT(it) => bind_pointer(it.kernel.0, it.index.0, it.address as usize),
        clSVMAlloc(it) => allocate(call, known, ended.returned.address(), it.size, sharing(it.flags.0)),
        clHostMemAllocINTEL(it) => allocate(call, known, ended.returned.address(), it.size, Sharing::Direct),
        clDeviceMemAllocINTEL(it) => {
            allocate(call, known, ended.returned.address(), it.size, Sharing::Direct)
        }
        clSharedMemAllocINTEL(it) => {
            allocate(call, known, ended.returned.address(), it.size, Sharing::Direct)
        }
        clSetUserEventStatus(it) => set_user_event(it.event.0, known),
        clSetCommandQueueProperty(it) => set_queue_bits(it.queue.0, it.properties.0, it.enable.0 != 0),
        _ => {}
    }
}

/// `was_set` is about a kernel argument that the fast path has overwritten.
#[cold]
pub fn after_failure(call: &Call<'_>, freed: &[Allocation], was_set: Option<bool>) {
    for &allocation in freed {
        Allocations::with(|all| {
            all.restore(allocation);
            Some(())
        });
    }
    let (handle, index) = match call.arguments {
        Arguments::clSetKernelArg(it) => (it.kernel.0, it.index.0),
        Arguments::clSetKernelArgSVMPointer(it) => (it.kernel.0, it.index.0),
        Arguments::clSetKernelArgMemPointerINTEL(it) => (it.kernel.0, it.index.0),
        _ => return,
    };
    with_kernel(handle, |kernel| {
        let was_set = was_set.unwrap_or(kernel.bindings.get(index as usize)?.is_set());
        // Drivers differ over whether an earlier value stays.
        kernel.bind(index, if was_set { Binding::Other } else { Binding::Rejected })
    });
}

fn bind_pointer(kernel: Handle, index: u32, pointer: usize) {
    let binding = match Allocations::at(pointer) {
        Some(Allocation { address, identity, .. }) => {
            Binding::Pointer { address, identity, offset: pointer - address }
        }
        None if pointer == 0 => Binding::Other,
        None => Binding::UnknownPointer,
    };
    with_kernel(kernel, |kernel| kernel.bind(index, binding));
}

fn sharing(svm_flags: u64) -> Sharing {
    if svm_flags & CL_MEM_SVM_ATOMICS != 0 {
        return Sharing::Atomic;
    }
    if svm_flags & CL_MEM_SVM_FINE_GRAIN_BUFFER != 0 { Sharing::Direct } else { Sharing::ByMapping }
}

fn allocate(call: &Call<'_>, known: &Known, pointer: Pointer, size: usize, sharing: Sharing) {
    if pointer.is_null() {
        return;
    }
    let (context, place) = (known.first().and_then(|context| context.context), stack::remember());
    trials::succeeded(Attempt::Allocation, place);
    if let Some(serial) = Allocations::with(|all| all.add(pointer.addr(), size, sharing, context, place)) {
        leaks::note_creation(call, serial);
    }
}

fn set_user_event(handle: Handle, known: &Known) {
    let Some(event) = known.get(handle).filter(|event| matches!(event.event(), Some(Event::User { .. })))
    else {
        return;
    };
    let detail = Detail::Event(Event::User { is_set: true });
    Registry::of_process().set_detail(handle.address(), event.identity, detail);
}

fn set_queue_bits(handle: Handle, bits: u64, enables: bool) {
    Registry::of_process().with_entry(handle.address(), |entry| {
        if let Detail::Queue(queue) = &mut entry.facts.detail {
            queue.properties = if enables { queue.properties | bits } else { queue.properties & !bits };
        }
    });
}
