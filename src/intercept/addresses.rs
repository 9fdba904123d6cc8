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
    let Some(name) = name.map(|name| text::unicode(name.to_bytes())) else { return ask() };
    let origin = Origin::of(&name);
    let world =
        if origin.depends_on_devices() { World::through(next) } else { World::platforms_through(next) };
    let Some(world) = world else { return ask() };
    let call = Call::begin(
        function,
        handle.map(|handle| object_name(world, Object::Platform, handle)).unwrap_or_default(),
    );
    let platform = handle.and_then(|handle| world.platform(handle));
    let candidates: Vec<&Platform> = match handle {
        Some(_) => platform.into_iter().collect(),
        None => world.shown.iter().map(|&p| &world.platforms[p]).collect(),
    };
    let hidden = origin.is_hidden(&candidates);
    let address = if hidden { std::ptr::null_mut() } else { wrappers::wrap(next, &name, ask(), platform) };
    call.end(Status::SUCCESS, || {
        let found = if address.is_null() { "NULL".into() } else { format!("{address:p}") };
        (name, Some(if hidden { "NULL (hidden by the clamp)".into() } else { found }))
    });
    address
}

/// The extensions that a function may belong to.
enum Origin {
    Registered(Vec<&'static str>),
    /// An unregistered function can be told only by its vendor's suffix. This is their prefix.
    Vendor(String),
    Unknown,
}

impl Origin {
    fn of(function: &str) -> Self {
        let registered: Vec<&str> = providers(function).collect();
        if !registered.is_empty() {
            return Self::Registered(registered);
        }
        let suffix = &function[function.trim_end_matches(|c: char| c.is_ascii_uppercase()).len()..];
        if suffix.len() < 2 || ["KHR", "EXT"].contains(&suffix) {
            return Self::Unknown;
        }
        Self::Vendor(format!("cl_{}_", suffix.to_lowercase()))
    }

    fn is_listed_by(&self, level: &Level) -> bool {
        match self {
            Self::Registered(extensions) => extensions.iter().any(|name| level.lists(name)),
            Self::Vendor(prefix) => level.extensions.iter().any(|name| name.starts_with(prefix)),
            Self::Unknown => false,
        }
    }

    /// Whether the settings allow none of them, whatever the driver has.
    fn is_forbidden(&self) -> bool {
        let Self::Registered(extensions) = self else { return false };
        !extensions.iter().any(|name| PROCESS.settings.view.allows(name))
    }

    fn depends_on_devices(&self) -> bool {
        let policy = &PROCESS.settings.view;
        match self {
            Self::Unknown => false,
            // A version may require an extension that these settings forbid.
            _ if policy.is_tailored() => true,
            _ => policy.is_angle() && !self.is_forbidden(),
        }
    }

    fn is_hidden(&self, platforms: &[&Platform]) -> bool {
        let levels = || platforms.iter().map(|platform| &platform.scope.levels);
        if platforms.is_empty() || levels().any(|levels| self.is_listed_by(&levels.shown)) {
            return false;
        }
        self.is_forbidden() || levels().any(|levels| self.is_listed_by(&levels.real))
    }
}
