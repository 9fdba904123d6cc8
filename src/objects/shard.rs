//! One lock's share of the registry.

use super::{Facts, Identity, Kernel, Stamp, Tombstone};
use crate::os::mix;
use crate::stack::StackId;
use std::collections::{HashMap, VecDeque};
use std::hash::{BuildHasherDefault, Hasher};

/// How many of its latest releases a shard remembers.
pub const TOMBSTONES: usize = 64;

/// What an object may still do after the application's last release.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Afterlife {
    None,
    /// Its destructor's callback may use its context.
    KeepsItsParents,
    /// The driver may hand it out again too, as to an event's callback.
    MayComeBack,
}

#[derive(Debug)]
pub struct Entry {
    pub facts: Facts,
    /// The application's own. At 0 it is released, though a child may keep the object alive.
    pub references: u64,
    /// Where the last reference went.
    pub released: Option<StackId>,
    pub afterlife: Afterlife,
    /// The child that was last found to keep it alive after its release, by address.
    pub keeper: Option<usize>,
    pub kernel: Option<Box<Kernel>>,
    /// A command's event has its place in the order.
    pub stamp: Option<Stamp>,
    /// How many launches of this kernel, or with this buffer, could have written to a read-only buffer.
    pub risky_launches: u64,
}

impl Entry {
    #[inline(always)]
    pub fn is_held(&self) -> bool {
        self.references > 0
    }

    #[inline(always)]
    pub fn tombstone(&self, address: usize) -> Tombstone {
        let Facts { identity, created, .. } = self.facts;
        let size = self.facts.memory().map_or(0, |memory| memory.size);
        Tombstone { address, identity, size, created, released: self.released }
    }
}

#[derive(Default)]
pub struct Shard {
    entries: HashMap<usize, Entry, BuildHasherDefault<AddressHasher>>,
    /// Oldest first. One stays when its address goes to another object.
    released: VecDeque<Tombstone>,
}

impl Shard {
    /// Replaces whatever had this address before. Without memory for it, the object stays unknown.
    #[inline(always)]
    pub fn insert(&mut self, address: usize, entry: Entry) {
        if let Some(earlier) = self.get(address) {
            *earlier = entry;
        } else if self.entries.try_reserve(1).is_ok() {
            self.entries.insert(address, entry);
        }
    }

    pub fn remove(&mut self, address: usize) {
        self.entries.remove(&address);
    }

    #[inline(always)]
    pub fn get(&mut self, address: usize) -> Option<&mut Entry> {
        self.entries.get_mut(&address)
    }

    pub fn entries(&self) -> impl Iterator<Item = (usize, &Entry)> {
        self.entries.iter().map(|(&address, entry)| (address, entry))
    }

    pub fn tombstone(&self, identity: Identity) -> Option<Tombstone> {
        self.released.iter().rev().copied().find(|tombstone| tombstone.identity == identity)
    }

    /// Notes that the application has given up its last reference, and forgets the oldest such object.
    #[inline(always)]
    pub fn bury(&mut self, tombstone: Tombstone) {
        if self.released.len() == TOMBSTONES
            && let Some(oldest) = self.released.pop_front()
            && oldest.address != tombstone.address
        {
            self.forget_if_released(oldest);
        }
        if self.released.try_reserve(1).is_err() {
            return self.remove(tombstone.address);
        }
        self.released.push_back(tombstone);
    }

    /// Its address may have gone to another object since, or it may have been retained again.
    fn forget_if_released(&mut self, old: Tombstone) {
        let is_still_released = |entry: &mut Entry| entry.facts.identity == old.identity && !entry.is_held();
        if self.get(old.address).is_some_and(is_still_released) {
            self.remove(old.address);
        }
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }
}

/// Spreads an address over all bits. Addresses are no attacker's, so the default hash would only cost time.
#[inline(always)]
pub fn scatter(address: usize) -> u64 {
    let product = mix(0, address as u64);
    product ^ (product >> 32)
}

#[derive(Default)]
struct AddressHasher(u64);

impl Hasher for AddressHasher {
    fn write(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.write_usize(self.0 as usize ^ usize::from(byte));
        }
    }

    #[inline(always)]
    fn write_usize(&mut self, address: usize) {
        self.0 = scatter(address);
    }

    #[inline(always)]
    fn finish(&self) -> u64 {
        self.0
    }
}
