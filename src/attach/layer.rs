//! Layer mode: the loader gives us the next table and takes ours.

use super::hooks::{self, LAYER, NEXT};
use super::mode::Mode;
use crate::api::{Dispatch, Pointer, QueryArguments, SLOTS};
use crate::intercept::Buffer;
use crate::spec::Status;
use crate::spec::table::{CL_LAYER_API_VERSION, CL_LAYER_NAME};
use crate::state::{World, shield};
use std::ffi::c_void;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

static HOOKS: Dispatch = Dispatch::empty();
/// The loader bypasses a layer whose table is empty.
static NO_HOOKS: Dispatch = Dispatch::empty();
/// Whether the world was learnt through a loader, and so goes when that loader does.
static OWN_WORLD: AtomicBool = AtomicBool::new(false);

#[unsafe(no_mangle)]
unsafe extern "system" fn clGetLayerInfo(
    name: u32,
    size: usize,
    value: Pointer,
    size_ret: *mut usize,
) -> Status {
    const API_VERSION: u32 = 100;
    let arguments = QueryArguments { name, size, value, size_ret };
    // SAFETY: the loader passes a buffer as for any info query.
    let buffer = unsafe { Buffer::new(&arguments) };
    match name {
        CL_LAYER_API_VERSION => buffer.serve(&API_VERSION.to_ne_bytes()),
        CL_LAYER_NAME => buffer.serve(concat!("clguard ", env!("CARGO_PKG_VERSION"), "\0").as_bytes()),
        _ => Status::INVALID_VALUE,
    }
}

#[unsafe(no_mangle)]
unsafe extern "system" fn clInitLayer(
    count: u32,
    target: *const Pointer,
    count_ret: *mut u32,
    table_ret: *mut *const Dispatch,
) -> Status {
    if target.is_null() || count_ret.is_null() || table_ret.is_null() {
        return Status::INVALID_VALUE;
    }
    // SAFETY: the loader's table has `count` entries, and both outputs are writable.
    unsafe {
        let length = SLOTS.min(count as usize);
        let target = std::slice::from_raw_parts(target, length);
        count_ret.write(length as u32);
        table_ret.write(crate::os::uncancellable(|| shield(|| attach(target))).unwrap_or(&NO_HOOKS));
    }
    Status::SUCCESS
}

#[unsafe(no_mangle)]
unsafe extern "system" fn clInitLayerWithProperties(
    count: u32,
    target: *const Pointer,
    count_ret: *mut u32,
    table_ret: *mut *const Dispatch,
    _properties: *const c_void,
) -> Status {
    // SAFETY: the same contract. No layer property is defined yet.
    unsafe { clInitLayer(count, target, count_ret, table_ret) }
}

#[unsafe(no_mangle)]
extern "system" fn clDeinitLayer() -> Status {
    // The tables stay: at exit, other threads may still be inside a call.
    if Mode::Layer.owns() {
        shield(|| crate::state::PROCESS.reporter.flush());
    }
    Status::SUCCESS
}

/// Puts the hooks in front of `target`, and returns them.
///
/// # Safety
/// `target` is a dispatch table whose functions stay loaded while the hooks are in use.
pub unsafe fn attach(target: &[Pointer]) -> &'static Dispatch {
    let next = &NEXT[LAYER];
    #[cfg(unix)]
    if is_second_loader(next.get(0), target.first().copied()) {
        let message =
            "this process has a second OpenCL loader, whose calls are not checked; icd mode reaches both";
        crate::state::PROCESS.reporter.blind_spot(message);
        return &NO_HOOKS;
    }
    // A world learnt in icd mode holds the vendors' own handles, which outlive any loader.
    if OWN_WORLD.load(Relaxed) || World::current().is_none() {
        OWN_WORLD.store(true, Relaxed);
        World::forget();
    }

    let hooks = if Mode::Layer.claim() { hooks::table(LAYER) } else { Box::new(Dispatch::empty()) };
    for index in 0..SLOTS {
        let function = target.get(index).copied().unwrap_or_default();
        let hook = if function.is_null() { function } else { hooks.get(index) };
        // SAFETY: the caller's contract, and hooks of the same slots.
        unsafe {
            next.set(index, function);
            HOOKS.set(index, hook);
        }
    }
    &HOOKS
}

/// Whether `old` is the function of a loader that is still there, and `new` another's.
#[cfg(unix)]
fn is_second_loader(old: Pointer, new: Option<Pointer>) -> bool {
    use crate::os::Module;
    let Some(old) = Module::containing(old) else { return false };
    let new = Module::containing(new.unwrap_or_default());
    Some(&old) != new.as_ref() && old.symbol(c"clGetPlatformIDs").is_some()
}
