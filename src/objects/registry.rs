//! The map from address to object, split so that threads seldom meet.

use super::shard::{Entry, Identity, Shard, scatter};
use crate::os::{Lock, PerProcess, unless_inside};
use crate::spec::Object;
use std::cell::Cell;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

pub const SHARDS: usize = 64;

/// On cache lines of its own.
#[derive(Default)]
#[repr(align(128))]
struct Padded<T>(T);

pub struct Registry {
    shards: Box<[Padded<Lock<Shard>>]>,
    /// The last serial number of each kind.
    serials: Box<[Padded<AtomicU64>]>,
}

impl Default for Registry {
    fn default() -> Self {
        Self {
            shards: (0..SHARDS).map(|_| Padded::default()).collect(),
            serials: (0..Object::COUNT).map(|_| Padded::default()).collect(),
        }
    }
}

impl Registry {
    /// A forked child starts with an empty one, since its parent's locks may be held for good.
    pub fn of_process() -> &'static Self {
        static REGISTRY: PerProcess<Registry> = PerProcess::new();
        REGISTRY.get_or_make(Self::default)
    }

    /// A new object, of which the application holds one reference.
    pub fn add(&self, address: usize, kind: Object, name: Option<Box<str>>) {
        let serial = self.serials[kind as usize].0.fetch_add(1, Relaxed) + 1;
        let entry = Entry { identity: Identity { kind, serial }, references: 1, name };
        self.in_shard(address, |shard| shard.insert(address, entry));
    }

    /// This revives a tombstone: a query may hand out an object that only its children kept alive.
    pub fn retain(&self, address: usize, handle_type: Object) {
        self.in_shard(address, |shard| {
            if let Some(entry) = find(shard, address, handle_type) {
                entry.references += 1;
            }
        });
    }

    /// Returns whether a reference was taken off.
    pub fn release(&self, address: usize, handle_type: Object) -> bool {
        let released = self.in_shard(address, |shard| {
            let Some(entry) = find(shard, address, handle_type) else { return false };
            if entry.references == 0 {
                return false;
            }
            entry.references -= 1;
            if entry.references == 0 {
                let identity = entry.identity;
                shard.bury(address, identity);
            }
            true
        });
        released == Some(true)
    }

    /// Shows `read` the object or tombstone at `address`, under its lock. `None` if it is unknown.
    pub fn inspect<R>(&self, address: usize, read: impl FnOnce(&Entry) -> R) -> Option<R> {
        self.in_shard(address, |shard| shard.get(address).map(|entry| read(entry)))?
    }

    /// `None` if this thread is in here already.
    fn in_shard<R>(&self, address: usize, work: impl FnOnce(&mut Shard) -> R) -> Option<R> {
        thread_local!(static IS_INSIDE: Cell<bool> = const { Cell::new(false) });
        // The map uses the hash's lowest and highest bits.
        let index = (scatter(address) >> 40) as usize % SHARDS;
        unless_inside(&IS_INSIDE, || work(&mut self.shards[index].0.lock()))
    }

    #[cfg(test)]
    pub fn len(&self) -> usize {
        self.shards.iter().map(|shard| shard.0.lock().len()).sum()
    }
}

/// An entry of another type is not this object: it has left its address to one that we did not see made.
fn find(shard: &mut Shard, address: usize, handle_type: Object) -> Option<&mut Entry> {
    shard.get(address).filter(|entry| entry.identity.kind.handle_type() == handle_type)
}
