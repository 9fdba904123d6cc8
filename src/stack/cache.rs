//! Remembers the modules and addresses that have been looked up, since a mistake in a loop is made
//! thousands of times.

use super::module::{KnownModule, Place};
use crate::os::{self, Image, ImageId, Lock, PerProcess};
use std::cell::Cell;

/// Beyond this many, the oldest is read again when it is next needed.
const MAX_MODULES: usize = 128;

/// Reading symbols can take this much, and an allocation that fails aborts the host.
const MEMORY_NEEDED: usize = 64 << 20;

/// Files are read under this lock, but neither the dynamic linker nor a driver is called.
static MODULES: PerProcess<Lock<Vec<KnownModule>>> = PerProcess::new();

/// `None` for an address in no module, such as a JIT compiler's, or if memory is short.
///
/// # Safety
/// A module at `address` stays loaded during the call.
pub unsafe fn place_of(address: usize) -> Option<Place> {
    // SAFETY: the same contract.
    let id = unsafe { ImageId::at(address) }?;
    let known = with_modules(|modules| Some(find(modules, &id)?.known_place(address)));
    if let Some(Some(place)) = known {
        return Some(place);
    }
    if !os::can_allocate(MEMORY_NEEDED) {
        return None;
    }
    let mut place = None;
    // The parsers recurse, and reading a file is a cancellation point.
    os::uncancellable(|| os::with_ample_stack(|| place = look_up(&id, address)));
    place
}

fn look_up(id: &ImageId, address: usize) -> Option<Place> {
    let needs_no_file = |module: &&mut KnownModule| !module.has_files();
    let without_file =
        with_modules(|modules| Some(find(modules, id).filter(needs_no_file)?.look_up(address)));
    if without_file.is_some() {
        return without_file;
    }
    let image = Image::identify(id.clone())?;
    with_modules(|modules| {
        // A copy may have taken an unloaded module's place, and that one's file may be cut short by now.
        if find(modules, id).is_none_or(|known| known.inode() != image.inode) {
            add(modules, KnownModule::new(image));
        }
        Some(find(modules, id)?.look_up(address))
    })
}

fn find<'a>(modules: &'a mut [KnownModule], id: &ImageId) -> Option<&'a mut KnownModule> {
    modules.iter_mut().find(|module| module.id() == id)
}

fn add(modules: &mut Vec<KnownModule>, new: KnownModule) {
    // One that had the same address has been unloaded.
    modules.retain(|old| old.id().base() != new.id().base());
    if modules.len() == MAX_MODULES {
        modules.remove(0);
    }
    modules.push(new);
}

fn with_modules<R>(work: impl FnOnce(&mut Vec<KnownModule>) -> Option<R>) -> Option<R> {
    thread_local!(static HOLDS_LOCK: Cell<bool> = const { Cell::new(false) });
    os::unless_inside(&HOLDS_LOCK, || work(&mut MODULES.get_or_make(Lock::default).lock()))?
}
