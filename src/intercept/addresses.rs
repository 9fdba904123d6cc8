//! Extension functions by name: hidden ones are NULL, and info functions are wrapped.

use super::call::{Call, object_name};
use super::wrappers;
use crate::driver::{Dispatch, Handle, Pointer};
use crate::spec::extension_functions::providers;
use crate::spec::{Level, Object, Status, text};
use crate::state::{PROCESS, Platform, World};
use std::ffi::{CStr, c_char};

/// Asking a loader for this starts it. It is no call of the application's, in any copy of clguard.
pub const WAKE_UP: &CStr = c"clguard_wake_up";

pub unsafe fn function_address(next: &'static Dispatch, name: *const c_char) -> Pointer {
    // SAFETY: the module's contract.
    unsafe {
        look_up(next, "clGetExtensionFunctionAddress", None, name, || {
            next.clGetExtensionFunctionAddress(name)
        })
    }
}

pub unsafe fn function_address_for_platform(
    next: &'static Dispatch,
    platform: Handle,
    name: *const c_char,
) -> Pointer {
    let target = || {
        World::current()
            .filter(|world| world.redirects_null)
            .and_then(|world| world.platform(platform))
            .map_or(platform, |found| found.handle)
    };
    // SAFETY: the module's contract; a platform of ours may stand for NULL.
    unsafe {
        look_up(next, "clGetExtensionFunctionAddressForPlatform", Some(platform), name, || {
            next.clGetExtensionFunctionAddressForPlatform(target(), name)
        })
    }
}

unsafe fn look_up(
    next: &'static Dispatch,
    function: &'static str,
    handle: Option<Handle>,
    name: *const c_char,
    ask: impl FnOnce() -> Pointer,
) -> Pointer {
    // SAFETY: the module's contract.
    let name = (!name.is_null()).then(|| unsafe { CStr::from_ptr(name) }).filter(|&name| name != WAKE_UP);
    let Some((name, world)) =
        name.and_then(|name| Some((text::unicode(name.to_bytes()), World::through(next)?)))
    else {
        return ask();
    };
    let call = Call::begin(
        function,
        handle.map(|handle| object_name(world, Object::Platform, handle)).unwrap_or_default(),
    );
    let platform = handle.and_then(|handle| world.platform(handle));
    let candidates: Vec<&Platform> = match handle {
        Some(_) => platform.into_iter().collect(),
        None => world.shown.iter().map(|&p| &world.platforms[p]).collect(),
    };
    let hidden = is_hidden(&name, &candidates);
    let address = if hidden { std::ptr::null_mut() } else { wrappers::wrap(next, &name, ask(), platform) };
    call.end(Status::SUCCESS, || {
        let found = if address.is_null() { "NULL".into() } else { format!("{address:p}") };
        (name, Some(if hidden { "NULL (hidden by the clamp)".into() } else { found }))
    });
    address
}

fn is_hidden(function: &str, platforms: &[&Platform]) -> bool {
    let policy = &PROCESS.settings.view;
    let mut registered = providers(function).peekable();
    // An unregistered function can be told only by its vendor's suffix.
    let suffix = &function[function.trim_end_matches(|c: char| c.is_ascii_uppercase()).len()..];
    let vendor = (registered.peek().is_none() && suffix.len() > 1 && !["KHR", "EXT"].contains(&suffix))
        .then(|| format!("cl_{}_", suffix.to_lowercase()));
    let registered: Vec<&str> = registered.collect();
    let has = |level: &Level| {
        level.extensions.iter().any(|name| {
            registered.contains(&name.as_str())
                || vendor.as_ref().is_some_and(|prefix| name.starts_with(prefix))
        })
    };
    let levels = || platforms.iter().map(|platform| &platform.scope.levels);
    let forbidden =
        !registered.is_empty() && !platforms.is_empty() && registered.iter().all(|name| !policy.allows(name));
    !levels().any(|levels| has(&levels.shown)) && (forbidden || levels().any(|levels| has(&levels.real)))
}
