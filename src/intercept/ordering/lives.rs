//! What the making and the last release of an object mean to the ledger.

use super::reporting::{report, report_deferred};
use super::touches::store_of;
use crate::api::{Arguments, Handle, Id};
use crate::intercept::call::Call;
use crate::intercept::handles::Known;
use crate::intercept::{exit, reading};
use crate::objects::{Allocations, Event, Facts, Registry, Released};
use crate::order::{Ledger, Store};
use crate::os;
use crate::spec::Object;
use cl_sys::{CL_COMPLETE, CL_MEM_COPY_HOST_PTR, CL_MEM_USE_HOST_PTR};

/// `handle` is the object that the call has made.
pub unsafe fn create(call: &Call<'_>, handle: Handle) {
    let Some(object) = Registry::of_process().held(handle.address()) else { return };
    if !os::can_allocate(super::MEMORY_NEEDED) {
        return super::lose_track();
    }
    if object.kind() == Object::Queue {
        exit::report_at_exit();
    }
    if matches!(object.event(), Some(Event::User { .. })) {
        Ledger::with(|ledger| ledger.add_user_event(object.identity));
    }
    // SAFETY: the module's contract.
    if call.process.settings.checks.memory && unsafe { starts_unwritten(call, &object) } {
        Ledger::with(|ledger| ledger.add_unwritten(object.identity, object.own_bytes()));
    }
}

/// A vendor's flag or property may import memory that has contents.
unsafe fn starts_unwritten(call: &Call<'_>, object: &Facts) -> bool {
    const VENDOR_FLAGS: u64 = !0xFFFF;
    let has_properties = match call.arguments {
        // SAFETY: the module's contract.
        Arguments::clCreateBufferWithProperties(it) => unsafe {
            reading::properties(it.properties.0) != Ok(Vec::new())
        },
        Arguments::clCreateBufferWithPropertiesINTEL(_) => true,
        _ => false,
    };
    let flags = object.memory().map_or(0, |memory| memory.flags);
    let has_contents = flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR | VENDOR_FLAGS) != 0;
    object.own_bytes() > 0 && !has_contents && !has_properties
}

/// Before the driver sees it, which may hang.
pub fn release(call: &Call<'_>, released: Released) {
    if released != Released::TheLast && call.row.id != Id::clReleaseCommandQueue {
        return;
    }
    let address = call.decoded.handle().address();
    let Some(object) = Registry::of_process().with_entry(address, |entry| entry.facts) else { return };
    let mistake = match object.kind() {
        Object::Event => Ledger::with(|ledger| ledger.release_event(object.identity)),
        Object::Queue if released != Released::TheLast => {
            Ledger::with(|ledger| ledger.flush(object.identity));
            None
        }
        Object::Queue => Ledger::with(|ledger| ledger.release_queue(object.identity)),
        Object::Buffer | Object::Image => {
            Ledger::with(|ledger| ledger.release_memory(store_of(&object), object.identity))
        }
        _ => None,
    };
    report(call, mistake.flatten());
}

pub fn free_allocation(call: &Call<'_>) {
    match call.arguments {
        Arguments::clSVMFree(it) => forget_allocation(it.ptr.addr()),
        Arguments::clMemFreeINTEL(it) => forget_allocation(it.ptr.addr()),
        Arguments::clMemBlockingFreeINTEL(it) => forget_allocation(it.ptr.addr()),
        _ => {}
    }
}

/// Unlike a buffer, it may be freed while it is mapped.
pub fn forget_allocation(address: usize) {
    if let Some(allocation) = Allocations::at(address).filter(|allocation| allocation.address == address) {
        Ledger::with(|ledger| ledger.release_memory(Store::Owner(allocation.identity), allocation.identity));
    }
}

/// Before the driver, which may run the waiting commands and their callbacks at once.
pub fn set_user_event(known: &Known, status: i32) {
    let Some(event) = known.first().filter(|_| status <= CL_COMPLETE) else { return };
    let races = Ledger::with(|ledger| ledger.set_user_event(event.identity, status < CL_COMPLETE));
    if status < CL_COMPLETE {
        super::sources::verify_returned();
    }
    report_deferred(races.unwrap_or_default());
}
