//! Hooks for the functions that applications find by name. Each platform has a table of them, so
//! a call finds its driver without looking at any handle.

use super::call::Route;
use super::pipeline;
use crate::api::rows::named_hook;
use crate::api::{Dispatch, Group, Handle, Handler, Id, Parameters, Pointer, ROWS, Returned, Row, per_route};
use crate::driver::Live;
use crate::os::{self, Forever};
use crate::spec::table::CL_DEVICE_EXTENSIONS_WITH_VERSION;
use crate::spec::{Answers, Function, Status, Value};
use crate::state::{Device, World};
use std::ffi::c_void;
use std::sync::atomic::{AtomicPtr, Ordering};

/// The hooks of each table.
const HOOKS: [fn(Id) -> Pointer; 16] = per_route!(hook_of; 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);

static TABLES: [Forever<Table>; HOOKS.len()] = [const { Forever::empty() }; HOOKS.len()];

struct Table {
    /// NULL where the application asked without a platform.
    platform: Handle,
    next: &'static Dispatch,
    /// The driver's, by row.
    functions: Box<[AtomicPtr<c_void>]>,
}

struct ByName;

impl Handler for ByName {
    #[inline(always)]
    unsafe fn handle<P: Parameters>(arguments: P, table: usize) -> Returned {
        // SAFETY: the module's contract; `hook` has stored the driver's function of this row.
        unsafe {
            match route(P::ROW.id, table) {
                Some(route) => pipeline::handle(arguments, route),
                None => arguments.into().fail(Status::INVALID_OPERATION),
            }
        }
    }
}

#[inline(never)]
fn route(id: Id, table: usize) -> Option<Route> {
    let table = TABLES.get(table)?.get()?;
    let function = table.functions.get(id as usize)?.load(Ordering::Acquire);
    Some(Route { next: table.next, function, platform: table.platform })
}

fn hook_of<const TABLE: usize>(id: Id) -> Pointer {
    named_hook::<ByName, TABLE>(id)
}

/// The hook to hand out in place of `function`. `None` if there are more platforms than tables.
///
/// # Safety
/// `function` is the platform's own for this row.
pub unsafe fn hook(
    row: &Row,
    function: Pointer,
    platform: Handle,
    next: &'static Dispatch,
) -> Option<Pointer> {
    for (place, hook_of) in TABLES.iter().zip(HOOKS) {
        if place.get().is_none() {
            let functions = ROWS.iter().map(|_| AtomicPtr::default()).collect();
            place.replace(None, os::keep(Box::new(Table { platform, next, functions })));
        }
        let table = place.get()?;
        if table.platform == platform && std::ptr::eq(table.next, next) {
            table.functions[row.id as usize].store(function, Ordering::Release);
            return Some(hook_of(row.id));
        }
    }
    None
}

/// The row that has the signature of the platform's function called `name`.
pub fn row_for(name: &str, platform: Handle, next: &'static Dispatch) -> Option<&'static Row> {
    let mut named = ROWS.iter().filter(|row| row.name == name);
    named.find(|row| match row.group {
        Group::CommandsWithProperties => commands_have_properties(platform, next) == Some(true),
        Group::CommandsWithoutProperties => commands_have_properties(platform, next) == Some(false),
        _ => true,
    })
}

/// `None` unless the platform's devices tell, and agree.
fn commands_have_properties(platform: Handle, next: &'static Dispatch) -> Option<bool> {
    /// 0.9.5, packed as a `cl_version`.
    const FIRST_WITH_PROPERTIES: u32 = 9 << 12 | 5;
    let world = World::through(next)?;
    let is_asked =
        |device: &&Device| platform.is_null() || world.platforms[device.platform].handle == platform;
    let devices = world.devices.iter().filter(is_asked);
    let revisions = devices.filter_map(|device| command_buffer_revision(world, device));
    let mut verdicts = revisions.map(|revision| revision >= FIRST_WITH_PROPERTIES);
    let first = verdicts.next()?;
    verdicts.all(|verdict| verdict == first).then_some(first)
}

fn command_buffer_revision(world: &World, device: &Device) -> Option<u32> {
    const EXTENSION: &str = "cl_khr_command_buffer";
    if !device.scope.levels.real.lists(EXTENSION) {
        return None;
    }
    // SAFETY: it is a root device of that driver.
    let live = unsafe { Live::new(world.platforms[device.platform].driver, Function::Device, device.handle) };
    let Ok(Value::Named(extensions)) = live.answer(CL_DEVICE_EXTENSIONS_WITH_VERSION)? else { return None };
    extensions.iter().find(|extension| extension.name == EXTENSION).map(|extension| extension.version)
}

/// Loaders hand out their own export for a function that is in the dispatch table. That leads to
/// our hook already, unless we sit above the loader.
#[cfg(unix)]
pub fn reaches_a_hook(row: &Row, function: Pointer, next: &Dispatch) -> bool {
    let Some(module) = os::Module::containing(function) else { return false };
    if Some(&module) == os::Module::own().as_ref() {
        return true;
    }
    let Some(loaders_first) = module.symbol(c"clGetPlatformIDs") else { return false };
    let is_below_us =
        loaders_first == next.function(Id::clGetPlatformIDs) || function == next.function(row.id);
    !is_below_us
}

/// A layer always lies below the loader's exports.
#[cfg(not(unix))]
pub fn reaches_a_hook(_: &Row, _: Pointer, _: &Dispatch) -> bool {
    true
}
