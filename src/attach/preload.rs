//! Preload mode: our exports come before the loader's, and forward to it.

use super::hooks::{self, NEXT, PRELOAD};
use super::mode::{Mode, clguard_attached};
use crate::api::rows::clGetExtensionFunctionAddress as Lookup;
use crate::api::types::Text;
use crate::api::{Dispatch, ENTRY_POINTS, EntryPoint, Handle, Handler, Id, Parameters, Pointer, Returned};
use crate::driver::loader::SONAME;
use crate::driver::quietly;
use crate::intercept::WAKE_UP;
use crate::os::{self, Module};
use crate::spec::Status;
use crate::state::{Turn, shield};
use libloading::os::unix::Library;
use std::cell::Cell;
use std::ffi::{CStr, CString, c_char};
use std::mem::ManuallyDrop;
use std::sync::atomic::{AtomicBool, Ordering};

/// For each export, our hook or the loader's function.
static TARGETS: Dispatch = Dispatch::empty();
static READY: AtomicBool = AtomicBool::new(false);

mod exports {
    use crate::api::results::*;
    use crate::api::types::*;
    use crate::api::{Handle, Id, Notify, Pointer};
    use crate::spec::Status;
    use std::ffi::c_char;

    crate::api::rows::define_exports!(super::target_if_ready, super::Unready);
}

#[inline(always)]
fn target_if_ready(id: Id) -> Pointer {
    if READY.load(Ordering::Acquire) { TARGETS.function(id) } else { std::ptr::null_mut() }
}

/// Takes the calls that come before the loader is found, and those that it has no function for.
struct Unready;

impl Handler for Unready {
    #[inline(always)]
    unsafe fn handle<P: Parameters>(arguments: P, _: usize) -> Returned {
        // SAFETY: the arguments are the application's.
        unsafe { start_and_call(&arguments.into()) }
    }
}

/// # Safety
/// The arguments are an application's.
#[cold]
#[inline(never)]
unsafe fn start_and_call(arguments: &crate::api::Arguments) -> Returned {
    // SAFETY: the caller's contract, and the table has the function of their row.
    unsafe {
        match targets() {
            Some(targets) => arguments.call(targets.function(arguments.id())),
            None => arguments.fail(Status::PLATFORM_NOT_FOUND_KHR),
        }
    }
}

/// The table to call. `None` if there is no loader.
fn targets() -> Option<&'static Dispatch> {
    if READY.load(Ordering::Acquire) {
        return Some(&TARGETS);
    }
    os::uncancellable(|| shield(start))?
}

/// The loader, held for good. Under Python it comes in with local scope, where `RTLD_NEXT` does
/// not see it, and a wheel may have renamed it.
fn find_loader() -> Option<ManuallyDrop<Library>> {
    // SAFETY: RTLD_NEXT is valid for lookups and is never closed.
    unsafe {
        let following = ManuallyDrop::new(Library::from_raw(libc::RTLD_NEXT));
        if let Ok(function) = following.get::<Pointer>(c"clGetPlatformIDs") {
            std::mem::forget(Module::containing(function.into_raw()).and_then(|module| module.reopen()));
            return Some(following);
        }
    }
    let is_loader = |module: &Module| module.is_named_as_loader() && !module.is_clguard();
    if let Some(loaded) = Module::all().into_iter().find(is_loader).and_then(|module| module.reopen()) {
        return Some(ManuallyDrop::new(loaded));
    }
    // SAFETY: opening the system's loader runs only what linking to it would have.
    unsafe { Library::new(SONAME) }.ok().map(ManuallyDrop::new)
}

/// Racing threads all find the loader, and store the same entries.
#[cold]
fn start() -> Option<&'static Dispatch> {
    thread_local!(static STARTING: Cell<bool> = const { Cell::new(false) });
    let next = &NEXT[PRELOAD];
    // A driver may call an export while the loader loads it.
    if STARTING.get() {
        return Some(next);
    }
    let loader = find_loader()?;
    for entry in &ENTRY_POINTS {
        // SAFETY: a loader's export has the signature of the slot with its name.
        unsafe {
            let symbol = loader.get::<Pointer>(entry.name);
            next.set(entry.index, symbol.map_or(std::ptr::null_mut(), |symbol| symbol.into_raw()));
        }
    }
    // Starting the loader attaches any layer or ICD of ours, which then owns the calls.
    STARTING.set(true);
    // SAFETY: the name ends in NUL.
    os::sanitizer::unobserved(|| unsafe { next.clGetExtensionFunctionAddress(WAKE_UP.as_ptr()) });
    // Only now: inside the loader's start, another thread may need the turn.
    let _turn = Turn::take();
    if !READY.load(Ordering::Acquire) {
        choose_targets(next);
        READY.store(true, Ordering::Release);
    }
    STARTING.set(false);
    Some(&TARGETS)
}

fn choose_targets(loader: &Dispatch) {
    let hooks = shield(|| Mode::Preload.claim().then(|| hooks::table(PRELOAD))).flatten();
    // Where another copy owns the calls, it would log this one as the application's.
    if clguard_attached() != 0 {
        shield(|| quietly(|| unbind_drivers(loader)));
    }
    for entry in &ENTRY_POINTS {
        let target = match &hooks {
            Some(hooks) if !hooks.get(entry.index).is_null() => hooks,
            _ => loader,
        };
        // SAFETY: both have functions of that slot.
        unsafe { TARGETS.set(entry.index, target.get(entry.index)) };
    }
}

/// A driver that fills its table by public names, as Oclgrind does from 2.0 on, gets our exports
/// there. They would lead back to the table without end, so it gets its own functions back.
fn unbind_drivers(loader: &Dispatch) -> Option<()> {
    let own = Module::own()?;
    let witness = EntryPoint::by_name("clCreateCommandQueueWithProperties")?;
    // An application may link a driver in a loader's place.
    if Module::containing(loader.function(Id::clGetPlatformIDs))?.symbol(c"clIcdGetPlatformIDsKHR").is_some()
    {
        return None;
    }
    // SAFETY: a loader gets valid outputs, and lists ICDs' objects.
    unsafe {
        for platform in Handle::list(|capacity, list, count| loader.clGetPlatformIDs(capacity, list, count)) {
            if unbind(platform.table(), witness, &own).is_none() {
                continue;
            }
            for entry in &ENTRY_POINTS {
                unbind(platform.table(), entry, &own);
            }
        }
    }
    Some(())
}

/// Replaces our export in one slot by the driver's function of the same name. `None` if it is not there.
///
/// # Safety
/// `table` is a driver's dispatch table, though it may end before the slot.
unsafe fn unbind(table: *mut Pointer, entry: &EntryPoint, own: &Module) -> Option<()> {
    let slot = table.wrapping_add(entry.index);
    let driver = Module::containing(table.cast())?;
    if Module::containing(slot.cast())? != driver {
        return None;
    }
    let name = CString::new(entry.name).ok()?;
    let function = driver.symbol(&name)?;
    // SAFETY: the slot lies inside the driver's module, and is written only while it holds our export.
    unsafe {
        if slot.read() != own.symbol(&name)? {
            return None;
        }
        os::with_write_access(slot.addr()..slot.add(1).addr(), || slot.write(function)).ok()
    }
}

/// AddressSanitizer takes this in place of its own, empty defaults.
#[unsafe(no_mangle)]
extern "C" fn __asan_default_options() -> *const c_char {
    os::sanitizer::ASAN_OPTIONS.as_ptr()
}

#[unsafe(no_mangle)]
unsafe extern "system-unwind" fn clGetExtensionFunctionAddress(name: *const c_char) -> Pointer {
    // SAFETY: the name is NULL or ends in NUL.
    unsafe {
        // The loader must not be called back for what it asks of us as an ICD.
        if !name.is_null()
            && let Some(Some(address)) = shield(|| super::icd::function_address(CStr::from_ptr(name)))
        {
            return address;
        }
        start_and_call(&Lookup { name: Text(name) }.into()).address()
    }
}
