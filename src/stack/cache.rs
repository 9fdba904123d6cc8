//! Remembers the modules and addresses that have been looked up, since a mistake in a loop is made
//! thousands of times.

use super::module::{Module, Place};
use crate::os::{self, Image, ImageId, Lock, PerProcess};
use std::cell::Cell;

/// Beyond this many, the oldest is read again when it is next needed.
const MAX_MODULES: usize = 128;

/// Files are read under this lock, but neither the dynamic linker nor a driver is called.
static MODULES: PerProcess<Lock<Vec<Module>>> = PerProcess::new();

/// `None` for an address in no module, such as a JIT compiler's.
pub fn place_of(address: usize) -> Option<Place> {
    let id = ImageId::at(address)?;
    let known = with_modules(|modules| Some(find(modules, &id)?.known_place(address)));
    if let Some(Some(place)) = known {
        return Some(place);
    }
    let mut place = None;
    // The parsers recurse, and reading a file is a cancellation point.
    os::uncancellable(|| os::with_ample_stack(|| place = look_up(&id, address)));
    place
}

fn look_up(id: &ImageId, address: usize) -> Option<Place> {
    let in_known_module = with_modules(|modules| Some(find(modules, id)?.look_up(address)));
    if in_known_module.is_some() {
        return in_known_module;
    }
    let image = Image::identify(id.clone())?;
    with_modules(|modules| {
        // Another thread may have added it meanwhile.
        if find(modules, id).is_none() {
            add(modules, Module::new(image));
        }
        Some(find(modules, id)?.look_up(address))
    })
}

fn find<'a>(modules: &'a mut [Module], id: &ImageId) -> Option<&'a mut Module> {
    modules.iter_mut().find(|module| module.id() == id)
}

fn add(modules: &mut Vec<Module>, new: Module) {
    // One that had the same address has been unloaded.
    modules.retain(|old| old.id().base() != new.id().base());
    if modules.len() == MAX_MODULES {
        modules.remove(0);
    }
    modules.push(new);
}

fn with_modules<R>(work: impl FnOnce(&mut Vec<Module>) -> Option<R>) -> Option<R> {
    // A signal handler that calls `exit` runs the host's exit handlers on top of this function.
    thread_local!(static HOLDS_LOCK: Cell<bool> = const { Cell::new(false) });
    struct Reset;
    impl Drop for Reset {
        fn drop(&mut self) {
            HOLDS_LOCK.set(false);
        }
    }
    if HOLDS_LOCK.replace(true) {
        return None;
    }
    let _reset = Reset;
    work(&mut MODULES.get_or_make(Lock::default).lock())
}
