//! How records name objects.

use crate::api::{Handle, Namer, push_hex};
use crate::append::append;
use crate::objects::{Entry, Registry};
use crate::spec::Object;
use crate::state::{PROCESS, World};
use std::borrow::Cow;

/// Platforms and root devices are numbered as `clguard list` has them, and an object that we saw
/// made by its kind and serial number. Any other goes by address, as a debugger shows it.
pub fn object_name(world: &World, kind: Object, handle: Handle) -> Cow<'_, str> {
    if let Some(name) = fixed_name(world, kind, handle) {
        return name.into();
    }
    let mut name = String::with_capacity(48);
    Names(world).push_name(&mut name, kind, handle);
    name.into()
}

/// `[device#0, device#1]`.
pub fn list_of_names(world: &World, kind: Object, handles: &[Handle]) -> String {
    let names: Vec<_> = handles.iter().map(|&handle| object_name(world, kind, handle)).collect();
    format!("[{}]", names.join(", "))
}

fn fixed_name(world: &World, kind: Object, handle: Handle) -> Option<&str> {
    match kind {
        Object::None => Some(""),
        _ if handle.is_null() => Some("NULL"),
        Object::Platform => Some(&world.platform(handle)?.scope.name),
        Object::Device => Some(&world.root_device(handle)?.scope.name),
        _ => None,
    }
}

pub struct Names<'a>(pub &'a World);

impl Namer for Names<'_> {
    fn push_name(&self, out: &mut String, kind: Object, handle: Handle) {
        if let Some(name) = fixed_name(self.0, kind, handle) {
            return append(out, name);
        }
        // An entry of another type is a mistake of the application's only while it is live.
        let is_it =
            |entry: &Entry| entry.facts.identity.kind.handle_type() == kind.handle_type() || entry.is_held();
        if !push_registered(out, handle, is_it) {
            append(out, kind.name());
            append(out, "#");
            push_hex(out, handle.address() as u64);
        }
    }

    fn push_name_if_known(&self, out: &mut String, handle: Handle) -> bool {
        push_registered(out, handle, |entry| entry.is_held())
    }
}

/// Returns whether the registry has an entry that `is_it`.
fn push_registered(out: &mut String, handle: Handle, is_it: impl FnOnce(&Entry) -> bool) -> bool {
    if !PROCESS.settings.checks.hooks_every_call() {
        return false;
    }
    let pushed = Registry::of_process().with_entry(handle.address(), |entry| {
        if !is_it(entry) {
            return false;
        }
        append(out, entry.facts.identity.kind.name());
        append(out, "#");
        append(out, itoa::Buffer::new().format(entry.facts.identity.serial));
        if let Some(kernel) = entry.kernel.as_ref().filter(|kernel| !kernel.signature.name.is_empty()) {
            append(out, " \"");
            append(out, &kernel.signature.name);
            append(out, "\"");
        }
        true
    });
    pushed == Some(true)
}
