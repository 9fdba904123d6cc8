//! Shared virtual and unified memory with guard zones. The application gets a pointer into it.

use super::guard::{self, Guard, Whole, Zones};
use super::own::State;
use super::{Guarded, tools};
use crate::api::rows::{clMemFreeINTEL, clSVMFree};
use crate::api::types::Context;
use crate::api::{Arguments, Dispatch, Handle, Id, Pointer, Returned};
use crate::driver::quietly;
use crate::intercept::call::{Call, Outgoing, Verdict};
use crate::intercept::handles::Known;
use crate::intercept::reading;
use crate::os;
use crate::report::tally::Coverage;
use crate::rules::memory::ZONE;
use crate::spec::Status;
use crate::state::shield;
use std::ptr::{null_mut, with_exposed_provenance_mut};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Our kernels need it.
const LEAST_ALIGNMENT: u32 = 16;

/// Freed when it is dropped, which is after the application's free and our last inspection.
pub struct Shared {
    base: usize,
    context: Handle,
    /// The addresses of the driver's functions for this kind of memory.
    set_argument: usize,
    free: usize,
    is_unified: bool,
    /// The application's own call has freed it.
    is_gone: AtomicBool,
}

impl Shared {
    pub fn base(&self) -> Pointer {
        with_exposed_provenance_mut(self.base)
    }

    pub fn set_argument(&self) -> Pointer {
        with_exposed_provenance_mut(self.set_argument)
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        if self.is_gone.load(Relaxed) {
            return;
        }
        let (context, ptr) = (Context(self.context), self.base());
        let free: Arguments = if self.is_unified {
            clMemFreeINTEL { context, ptr }.into()
        } else {
            clSVMFree { context, ptr }.into()
        };
        // SAFETY: the function is this row's, and nothing uses the memory any more.
        quietly(|| unsafe { free.call(with_exposed_provenance_mut(self.free)) });
    }
}

/// The functions that set a kernel's argument to such memory, and that free it.
unsafe fn functions_for(call: &Call<'_>) -> Option<[Pointer; 2]> {
    let (driver, platform) = (call.route.next, call.route.platform);
    let functions = if call.row.id == Id::clSVMAlloc {
        [Id::clSetKernelArgSVMPointer, Id::clSVMFree].map(|id| driver.function(id))
    } else if platform.is_null() {
        return None;
    } else {
        let names = [c"clSetKernelArgMemPointerINTEL", c"clMemFreeINTEL"];
        // SAFETY: the application has found its function on this platform.
        names.map(|name| unsafe { driver.clGetExtensionFunctionAddressForPlatform(platform, name.as_ptr()) })
    };
    (!functions.contains(&null_mut())).then_some(functions)
}

pub unsafe fn allocate(call: &Call<'_>, outgoing: &Outgoing, known: &Known) -> Guarded {
    let mut arguments = outgoing.arguments;
    let (size, alignment) = match &mut arguments {
        Arguments::clSVMAlloc(it) => (&mut it.size, &mut it.alignment),
        Arguments::clHostMemAllocINTEL(it) => (&mut it.size, &mut it.alignment),
        Arguments::clDeviceMemAllocINTEL(it) => (&mut it.size, &mut it.alignment),
        Arguments::clSharedMemAllocINTEL(it) => (&mut it.size, &mut it.alignment),
        _ => return Err(Coverage::Imported),
    };
    let own_size = *size;
    if own_size == 0 || *alignment as usize > ZONE {
        return Err(Coverage::Unsupported);
    }
    let tools = tools::for_allocation(call, known)?;
    *size = Zones::room_for(own_size, &tools)?;
    if alignment.is_power_of_two() {
        *alignment = LEAST_ALIGNMENT.max(*alignment);
    }
    let kit = if tools.works_in_host_memory() { None } else { Some(tools.kit_for_arming()?) };
    // SAFETY: the module's contract, which a larger size keeps.
    let ([set_argument, free], base) = unsafe {
        (functions_for(call).ok_or(Coverage::Unsupported)?, arguments.call(outgoing.function).address())
    };
    if base.is_null() {
        return Err(Coverage::AtLimit);
    }
    let shared = Shared {
        base: base.expose_provenance(),
        context: tools.context,
        set_argument: set_argument.expose_provenance(),
        free: free.expose_provenance(),
        is_unified: call.row.id != Id::clSVMAlloc,
        is_gone: AtomicBool::new(false),
    };
    let zones = Zones::new(Whole::Shared(shared), own_size, 0);
    match kit.map(|kit| kit.arm(&tools, &zones)) {
        // SAFETY: it is new, and the host can write it.
        None => unsafe { zones.paint(base.cast()) },
        Some(State::Complete) => {}
        Some(State::Failed) => return Err(Coverage::AtLimit),
        Some(State::Pending | State::Stalled) => {
            // The kernel may yet run.
            os::keep(Box::new(zones));
            return Err(Coverage::Unsupported);
        }
    }
    let pointer = base.wrapping_byte_add(ZONE);
    if !guard::keep(pointer.addr(), Arc::new(Guard::Owner(Arc::new(zones)))) {
        return Err(Coverage::Unsupported);
    }
    call.process.reporter.count(Coverage::Guarded);
    Ok(Returned::of_address(pointer))
}

fn shared_of(guard: &Guard) -> Option<&Shared> {
    match &guard.zones()?.whole {
        Whole::Shared(shared) => Some(shared),
        _ => None,
    }
}

pub unsafe fn free(call: &Call<'_>, outgoing: &mut Outgoing) -> Verdict {
    let (context, pointer) = match &mut outgoing.arguments {
        Arguments::clSVMFree(it) => (it.context.0, &mut it.ptr),
        Arguments::clMemFreeINTEL(it) => (it.context.0, &mut it.ptr),
        Arguments::clMemBlockingFreeINTEL(it) => (it.context.0, &mut it.ptr),
        _ => {
            // SAFETY: the module's contract.
            unsafe { enqueue_free(call, outgoing) };
            return Verdict::Forward;
        }
    };
    let is_its_own = |guard: &Guard| shared_of(guard).is_some_and(|shared| shared.context == context);
    let done = Verdict::Done(Returned::of_status(Status::SUCCESS));
    // A leak is safer than a pointer that the driver may never have given out.
    let Some(taken) = Guard::take_if(pointer.addr(), is_its_own) else { return done };
    let Some(shared) = taken.as_deref().and_then(shared_of) else { return Verdict::Forward };
    // The driver waits for our kernels as for the application's.
    if call.row.id == Id::clMemBlockingFreeINTEL {
        shared.is_gone.store(true, Relaxed);
        *pointer = shared.base();
        return Verdict::Forward;
    }
    done
}

/// A callback of the application's frees each pointer with a call that we see. Otherwise ours does.
unsafe fn enqueue_free(call: &Call<'_>, outgoing: &mut Outgoing) {
    let Arguments::clEnqueueSVMFree(free) = &mut outgoing.arguments else { return };
    if call.decoded.has_callback {
        return;
    }
    // SAFETY: the module's contract.
    let mut pointers = unsafe { reading::list("ptrs", free.ptrs.0, free.num_ptrs.0) }.map_while(Result::ok);
    if pointers.any(|pointer| Guard::shared_at(pointer).is_some()) {
        free.notify.0 = free_all as Pointer;
        free.user_data = std::ptr::from_ref(call.route.next).cast_mut().cast();
    }
}

unsafe extern "system" fn free_all(_queue: Handle, count: u32, pointers: *const Pointer, driver: Pointer) {
    // SAFETY: the driver passes its copy of the list, and the table that `enqueue_free` gave it.
    let (pointers, driver) =
        unsafe { (std::slice::from_raw_parts(pointers, count as usize), &*driver.cast::<Dispatch>()) };
    shield(|| {
        // All are of one context, which a guarded one tells.
        let context_of = |pointer: &Pointer| Some(shared_of(&*Guard::at(pointer.addr())?)?.context);
        let Some(context) = pointers.iter().find_map(context_of) else { return };
        for &pointer in pointers {
            if let Some(None) = Guard::take_if(pointer.addr(), |guard| shared_of(guard).is_some()) {
                // SAFETY: the application has asked for this.
                unsafe { driver.clSVMFree(context, pointer) };
            }
        }
    });
}
