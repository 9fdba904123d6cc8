//! What one handle is: a live object, a dead one, one that we do not know, or none at all.

use super::unseen;
use crate::api::Handle;
use crate::objects::{Afterlife, Entry, Facts, Identity, Registry, Tombstone};
use crate::os;
use crate::spec::Object;
use crate::state::World;

pub enum Standing {
    /// The application holds it. It may be of any kind.
    Held(Facts),
    /// A platform or a root device, with its name.
    Fixed(Object, &'static str),
    /// The application has released it, and `keeper` keeps it alive. `is_news` holds once.
    KeptAlive {
        facts: Facts,
        tombstone: Tombstone,
        keeper: Identity,
        is_news: bool,
    },
    /// The application has released it, but the driver may have handed it out again.
    MaybeBack(Tombstone),
    Released(Tombstone),
    Unknown,
    NoObject,
}

/// `kind` is what the call takes the handle for, which is not NULL.
pub fn standing(world: &'static World, kind: Object, handle: Handle) -> Standing {
    if let Some(platform) = world.platforms.iter().find(|platform| platform.handle == handle) {
        return Standing::Fixed(Object::Platform, &platform.scope.name);
    }
    if let Some(device) = world.root_device(handle) {
        return Standing::Fixed(Object::Device, &device.scope.name);
    }
    let (registry, address) = (Registry::of_process(), handle.address());
    let read = |entry: &mut Entry| {
        (entry.facts, entry.is_held(), entry.tombstone(address), entry.afterlife, entry.keeper)
    };
    let Some((facts, is_held, tombstone, afterlife, last_keeper)) = registry.with_entry(address, read) else {
        if kind.is_dispatchable() && !may_be_object(world, address) {
            return Standing::NoObject;
        }
        unseen::CHILDREN.allow_for();
        return Standing::Unknown;
    };
    if is_held {
        return Standing::Held(facts);
    }
    let keeper = find_keeper(facts.identity, last_keeper);
    if let Some(Keeper::Held(keepers_address, keeper)) = keeper {
        registry.with_entry(address, |entry| entry.keeper = Some(keepers_address));
        return Standing::KeptAlive { facts, tombstone, keeper, is_news: last_keeper.is_none() };
    }
    // Most drivers free an object's memory, which overwrites its table.
    let looks_alive = || !facts.kind().is_dispatchable() || may_be_object(world, address);
    if unseen::OBJECTS.are_possible() && looks_alive() {
        registry.forget(address);
        return Standing::Unknown;
    }
    if (afterlife == Afterlife::MayComeBack || keeper.is_some()) && looks_alive() {
        return Standing::MaybeBack(tombstone);
    }
    Standing::Released(tombstone)
}

enum Keeper {
    /// With its address.
    Held(usize, Identity),
    /// A released child whose callback may still use it, or a child that we do not know.
    Possible,
}

/// Objects do not count their children, since that would make threads share a counter. The search
/// runs only when a released object is used, and starts with the child that the last one found.
fn find_keeper(released: Identity, last_found: Option<usize>) -> Option<Keeper> {
    if matches!(released.kind, Object::Event | Object::Kernel | Object::Sampler) {
        return None;
    }
    let registry = Registry::of_process();
    if let Some(address) = last_found
        && let Some(child) = registry.held(address)
        && child.keeps_alive(released)
    {
        return Some(Keeper::Held(address, child.identity));
    }
    let is_container = matches!(released.kind, Object::Context | Object::Queue | Object::Program);
    let mut possible = (is_container && unseen::CHILDREN.are_possible()).then_some(Keeper::Possible);
    let held = registry.search(|address, entry| {
        if !entry.facts.keeps_alive(released) {
            return None;
        }
        if entry.afterlife != Afterlife::None {
            possible = Some(Keeper::Possible);
        }
        entry.is_held().then_some(Keeper::Held(address, entry.facts.identity))
    });
    held.or(possible)
}

/// Under a loader, every object starts with its platform's dispatch table. In doubt, yes.
fn may_be_object(world: &World, address: usize) -> bool {
    let first_word = os::word_at(address);
    for platform in &world.platforms {
        let Some(table) = os::word_at(platform.handle.address()) else { return true };
        if first_word == Some(table) {
            return true;
        }
        // A library that is no ICD has no table, so its handles start with anything.
        let device = world.devices[platform.devices.clone()].first();
        if device.is_some_and(|device| os::word_at(device.handle.address()) != Some(table)) {
            return true;
        }
    }
    world.platforms.is_empty()
}
