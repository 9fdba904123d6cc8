//! Preload mode: our exports come before the loader's, and forward to it.

use super::Mode;
use super::hooks::{self, NEXT, PRELOAD};
use crate::driver::entry_points::with_entry_points;
use crate::driver::loader::SONAME;
use crate::driver::{Dispatch, ENTRY_POINTS, EntryPoint, Failure, Handle, Notify, Pointer, quietly};
use crate::intercept::WAKE_UP;
use crate::os::{self, Module};
use crate::spec::Status;
use crate::state::{Turn, shield};
use cl_sys::cl_image_desc;
use libloading::os::unix::Library;
use std::cell::Cell;
use std::ffi::{CStr, CString, c_char};
use std::mem::ManuallyDrop;
use std::sync::atomic::{AtomicBool, Ordering};

/// For each export, our hook or the loader's function.
static TARGETS: Dispatch = Dispatch::empty();
static READY: AtomicBool = AtomicBool::new(false);

/// The loader, held for good. Under Python it comes in with local scope, where `RTLD_NEXT` does
/// not see it, and a wheel may have renamed it.
fn find_loader() -> Option<ManuallyDrop<Library>> {
    let is_loader = |module: &Module| module.is_named_as_loader() && !module.is_clguard();
    // SAFETY: RTLD_NEXT is valid for lookups and is never closed. Opening the system's loader runs
    // only what linking to it would have.
    unsafe {
        let following = ManuallyDrop::new(Library::from_raw(libc::RTLD_NEXT));
        if let Ok(function) = following.get::<Pointer>(c"clGetPlatformIDs") {
            std::mem::forget(Module::containing(function.into_raw()).and_then(|module| module.reopen()));
            return Some(following);
        }
        let loaded = Module::all().into_iter().find(is_loader).and_then(|module| module.reopen());
        loaded.or_else(|| Library::new(SONAME).ok()).map(ManuallyDrop::new)
    }
}

/// The table to call. Racing threads all find the loader, and store the same entries.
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
            next.set(
                entry.index,
                loader.get::<Pointer>(entry.name).map_or(std::ptr::null_mut(), |symbol| symbol.into_raw()),
            )
        };
    }
    // Starting the loader attaches any layer or ICD of ours, which then owns the calls.
    STARTING.set(true);
    // SAFETY: the name ends in NUL.
    os::sanitizer::unobserved(|| unsafe { next.clGetExtensionFunctionAddress(WAKE_UP.as_ptr()) });
    // Only now: inside the loader's start, another thread may need the turn.
    let _turn = Turn::take();
    if READY.load(Ordering::Acquire) {
        STARTING.set(false);
        return Some(&TARGETS);
    }
    let hooks = shield(|| Mode::Preload.claim().then(|| hooks::table(PRELOAD))).flatten();
    // Where another copy owns the calls, it would log this one as the application's.
    if super::clguard_attached() != 0 {
        shield(|| quietly(|| unbind_drivers(next)));
    }
    STARTING.set(false);
    for index in ENTRY_POINTS.iter().map(|entry| entry.index) {
        let hook = hooks.as_ref().map(|hooks| hooks.get(index)).filter(|hook| !hook.is_null());
        // SAFETY: both are functions of that slot.
        unsafe { TARGETS.set(index, hook.unwrap_or(next.get(index))) };
    }
    READY.store(true, Ordering::Release);
    Some(&TARGETS)
}

/// A driver that fills its table by public names, as Oclgrind does from 2.0 on, gets our exports
/// there. They would lead back to the table without end, so it gets its own functions back.
fn unbind_drivers(loader: &Dispatch) -> Option<()> {
    let (own, witness) = (Module::own()?, EntryPoint::by_name("clCreateCommandQueueWithProperties")?);
    // SAFETY: a loader gets valid outputs and lists ICDs' objects. A slot is read only inside the
    // driver's module, and written only while it holds our export, with that export's namesake.
    unsafe {
        let is_loader = Module::containing(loader.get(0))?.symbol(c"clIcdGetPlatformIDsKHR").is_none();
        let platforms = is_loader
            .then(|| Handle::list(|capacity, list, count| loader.clGetPlatformIDs(capacity, list, count)))?;
        for table in platforms.into_iter().map(|platform| platform.table()) {
            let unbind = |entry: &EntryPoint| {
                let (slot, name) = (table.wrapping_add(entry.index), CString::new(entry.name).ok()?);
                let driver = Module::containing(table.cast())
                    .filter(|driver| Module::containing(slot.cast()).as_ref() == Some(driver))?;
                let function = driver.symbol(&name).filter(|_| Some(slot.read()) == own.symbol(&name))?;
                os::with_write_access(slot.addr()..slot.add(1).addr(), || slot.write(function)).ok()
            };
            if unbind(witness).is_some() {
                ENTRY_POINTS.iter().for_each(|entry| _ = unbind(entry));
            }
        }
    }
    Some(())
}

fn targets() -> Option<&'static Dispatch> {
    if READY.load(Ordering::Acquire) { Some(&TARGETS) } else { os::uncancellable(|| shield(start)).flatten() }
}

/// AddressSanitizer takes this in place of its own, empty defaults.
#[unsafe(no_mangle)]
extern "C" fn __asan_default_options() -> *const c_char {
    os::sanitizer::ASAN_OPTIONS.as_ptr()
}

macro_rules! export {
    // This one is also how a loader reaches us as an ICD.
    (clGetExtensionFunctionAddress $($rest:tt)*) => {};
    ($name:ident($($argument:ident: $ty:ty),* $(; $error:ident)?) -> $result:ty) => {
        #[unsafe(no_mangle)]
        unsafe extern "system" fn $name($($argument: $ty,)* $($error: *mut Status)?) -> $result {
            /// Apart, so that the export itself is one test and one jump.
            #[cold]
            #[inline(never)]
            unsafe extern "system" fn first($($argument: $ty,)* $($error: *mut Status)?) -> $result {
                // SAFETY: these are the application's arguments for this function.
                unsafe {
                    match targets() {
                        Some(targets) => targets.$name($($argument,)* $($error)?),
                        None => Failure::failure(Status::PLATFORM_NOT_FOUND_KHR, [$($error,)? std::ptr::null_mut()][0]),
                    }
                }
            }
            // SAFETY: as above.
            unsafe { if READY.load(Ordering::Acquire) { TARGETS.$name($($argument,)* $($error)?) } else { first($($argument,)* $($error)?) } }
        }
    };
}

macro_rules! exports {
    (
        handled { $($h_index:literal $h_since:ident $h_name:ident $h_arguments:tt -> $h_result:ty, $when:ident => $handler:ident $(on $h_kind:ident $h_subject:ident)?;)* }
        gated { $($g_index:literal $g_since:ident $g_name:ident $g_arguments:tt -> $g_result:ty, on $g_kind:ident $g_subject:ident;)* }
        called $called:tt
        others $others:tt
    ) => {
        $(export!($h_name $h_arguments -> $h_result);)*
        $(export!($g_name $g_arguments -> $g_result);)*
    };
}

with_entry_points!(exports);

#[unsafe(no_mangle)]
unsafe extern "system" fn clGetExtensionFunctionAddress(name: *const c_char) -> Pointer {
    // SAFETY: the name is NULL or ends in NUL.
    unsafe {
        // The loader must not be called back for what it asks of us as an ICD.
        let as_icd = (!name.is_null())
            .then(|| shield(|| super::icd::function_address(CStr::from_ptr(name))))
            .flatten()
            .flatten();
        as_icd.or_else(|| Some(targets()?.clGetExtensionFunctionAddress(name))).unwrap_or_default()
    }
}
