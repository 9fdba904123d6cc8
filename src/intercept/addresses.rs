//! Extension functions by name: hidden ones are NULL, and those that we check get a hook.

use super::call::Call;
use super::hooked::is_hooked;
use super::{extensions, unseen};
use crate::api::types::{PlatformId, Text};
use crate::api::{Arguments, Dispatch, Handle, Pointer, ROWS, Returned};
use crate::event::Outcome;
use crate::spec::extension_functions::providers;
use crate::spec::{Level, text};
use crate::state::{PROCESS, Platform, World};
use std::ffi::CStr;

/// Asking a loader for this starts it. It is no call of the application's, in any copy of clguard.
pub const WAKE_UP: &CStr = c"clguard_wake_up";

/// `None` for a lookup that is only to be passed on.
unsafe fn read_name(name: Text) -> Option<String> {
    if name.0.is_null() {
        return None;
    }
    // SAFETY: the module's contract.
    let name = unsafe { CStr::from_ptr(name.0) };
    (name != WAKE_UP).then(|| text::unicode(name.to_bytes()))
}

pub unsafe fn world_for(next: &'static Dispatch, name: Text) -> Option<&'static World> {
    // SAFETY: the module's contract.
    let name = unsafe { read_name(name) }?;
    if Origin::of(&name).depends_on_devices() { World::through(next) } else { World::platforms_through(next) }
}

#[inline(never)]
pub unsafe fn look_up(call: &Call<'_>, name: Text) -> Returned {
    let world = call.world;
    // SAFETY: the module's contract.
    let name = unsafe { read_name(name) }.unwrap_or_default();
    let mut arguments = *call.arguments;
    let mut platform = Handle::NULL;
    let mut candidates: Vec<&Platform> = world.shown.iter().map(|&index| &world.platforms[index]).collect();
    if let Arguments::clGetExtensionFunctionAddressForPlatform(lookup) = &mut arguments {
        let given = lookup.platform.0;
        candidates = world.platform(given).into_iter().collect();
        platform = candidates.first().map_or(Handle::NULL, |platform| platform.handle);
        lookup.platform = PlatformId(world.resolve_platform(given).unwrap_or(given));
    }
    let is_hidden = Origin::of(&name).is_hidden(&candidates);
    let mut address = std::ptr::null_mut();
    if !is_hidden {
        // SAFETY: the module's contract; a platform of ours may stand for NULL.
        address =
            unsafe { hook_or_own(call, &name, arguments.call(call.route.function).address(), platform) };
    }
    call.describe(|| {
        let found = match address.is_null() {
            true if is_hidden => "NULL (hidden by the clamp)".into(),
            true => "NULL".into(),
            false => format!("{address:p}").into(),
        };
        Outcome { arguments: Some(name), value: Some(found), ..Outcome::default() }
    });
    Returned::of_address(address)
}

/// What to hand out for the driver's `function`.
unsafe fn hook_or_own(call: &Call<'_>, name: &str, function: Pointer, platform: Handle) -> Pointer {
    let next = call.route.next;
    let is_unneeded = ROWS
        .iter()
        .find(|row| row.name == name)
        .is_some_and(|row| !is_hooked(row) || !row.is_found_by_name());
    if function.is_null() || is_unneeded {
        return function;
    }
    if let Some(row) = extensions::row_for(name, platform, next) {
        if row.slot.is_some() && extensions::reaches_a_hook(row, function, next) {
            return function;
        }
        // SAFETY: the platform gave this function for the row's name.
        if let Some(hook) = unsafe { extensions::hook(row, function, platform, next) } {
            return hook;
        }
    }
    unseen::allow_for_function(name);
    if let Some(tally) = call.world.tally.filter(|_| PROCESS.settings.checks.hooks_every_call()) {
        tally.add_unchecked_function(name);
    }
    function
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
