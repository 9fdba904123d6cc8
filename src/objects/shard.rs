//! One lock's share of the registry.

use crate::spec::Object;
use std::collections::{HashMap, VecDeque};
use std::hash::{BuildHasherDefault, Hasher};

/// How many of its latest releases a shard remembers.
pub const TOMBSTONES: usize = 64;

/// Unlike its address, this is never another object's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Identity {
    pub kind: Object,
    /// Counts from 1 within the kind.
    pub serial: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub identity: Identity,
    /// The application's own. At 0 the entry is a tombstone, though a child may keep the object alive.
    pub references: u64,
    /// A kernel's function, escaped for printing.
    pub name: Option<Box<str>>,
}

#[derive(Default)]
pub struct Shard {
    entries: HashMap<usize, Entry, BuildHasherDefault<AddressHasher>>,
    /// Oldest first.
    released: VecDeque<(usize, Identity)>,
}

impl Shard {
    /// Replaces whatever had this address before. Without memory for it, the object stays unknown.
    pub fn insert(&mut self, address: usize, entry: Entry) {
        if self.entries.try_reserve(1).is_ok() {
            self.entries.insert(address, entry);
        } else {
            self.entries.remove(&address);
        }
    }

    pub fn get(&mut self, address: usize) -> Option<&mut Entry> {
        self.entries.get_mut(&address)
    }

    /// Notes that the application has given up its last reference, and forgets the oldest such object.
    pub fn bury(&mut self, address: usize, identity: Identity) {
        if self.released.try_reserve(1).is_err() {
            self.entries.remove(&address);
            return;
        }
        self.released.push_back((address, identity));
        if self.released.len() <= TOMBSTONES {
            return;
        }
        let Some((address, identity)) = self.released.pop_front() else { return };
        // Since then, its address may have gone to another object, or it may have been retained again.
        if self.get(address).is_some_and(|entry| entry.identity == identity && entry.references == 0) {
            self.entries.remove(&address);
        }
    }

    #[cfg(test)]
    pub fn len(&self) -> usize {
        self.entries.len()
    }
}

/// Spreads an address over all bits. Addresses are no attacker's, so the default hash would only cost time.
pub fn scatter(address: usize) -> u64 {
    const GOLDEN_RATIO: u64 = 0x9E37_79B9_7F4A_7C15;
    let product = (address as u64).wrapping_mul(GOLDEN_RATIO);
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

    fn write_usize(&mut self, address: usize) {
        self.0 = scatter(address);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
