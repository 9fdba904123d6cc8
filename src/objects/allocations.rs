//! Shared virtual and unified memory, which is found by any address inside it.

use super::{Identity, Tombstone};
use crate::os::{self, BriefLock, PerProcess};
use crate::spec::Object;
use crate::stack::StackId;
use std::collections::{BTreeMap, VecDeque};

/// How many of the latest frees are remembered.
const TOMBSTONES: usize = 256;
/// More than one insertion takes.
const MEMORY_NEEDED: usize = 32 * 1024;

/// How the host and the devices share an allocation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sharing {
    /// Coarse-grained SVM, which the host must map.
    ByMapping,
    Direct,
    /// A running kernel and the host may even signal to each other through it.
    Atomic,
}

#[derive(Clone, Copy, Debug)]
pub struct Allocation {
    pub identity: Identity,
    pub address: usize,
    pub size: usize,
    pub sharing: Sharing,
    pub context: Option<Identity>,
    pub created: Option<StackId>,
}

#[derive(Clone, Copy, Debug)]
pub struct Freed {
    pub tombstone: Tombstone,
    /// By a command. Until that has run, which we do not see, the memory may be used.
    pub is_enqueued: bool,
}

#[derive(Default)]
pub struct Allocations {
    live: BTreeMap<usize, Allocation>,
    /// Oldest first.
    freed: VecDeque<Freed>,
    serial: u64,
    pub has_enqueued_a_free: bool,
}

impl Allocations {
    /// Runs `work` on the process's own. `None` if this thread is in here already.
    pub fn with<R>(work: impl FnOnce(&mut Self) -> Option<R>) -> Option<R> {
        static ALLOCATIONS: PerProcess<BriefLock<Allocations>> = PerProcess::new();
        work(&mut *ALLOCATIONS.get_or_make(BriefLock::default).lock()?)
    }

    /// The process's live allocation that has `pointer` in it.
    pub fn at(pointer: usize) -> Option<Allocation> {
        Self::with(|all| all.containing(pointer))
    }

    /// Returns its serial number. Without memory for it, the allocation stays unknown.
    pub fn add(
        &mut self,
        address: usize,
        size: usize,
        sharing: Sharing,
        context: Option<Identity>,
        created: Option<StackId>,
    ) -> Option<u64> {
        // Whatever we still have in its range was freed where we did not see it.
        while let Some(stale) = self.last_before(address.saturating_add(size))
            && stale.address.saturating_add(stale.size) > address
        {
            self.live.remove(&stale.address);
        }
        self.serial += 1;
        if !os::can_allocate(MEMORY_NEEDED) {
            self.freed.clear();
            return None;
        }
        let identity = Identity { kind: Object::Allocation, serial: self.serial };
        self.live.insert(address, Allocation { identity, address, size, sharing, context, created });
        Some(self.serial)
    }

    pub fn free(
        &mut self,
        address: usize,
        released: Option<StackId>,
        is_enqueued: bool,
    ) -> Option<Allocation> {
        let allocation = self.live.remove(&address)?;
        self.has_enqueued_a_free |= is_enqueued;
        if self.freed.len() == TOMBSTONES {
            self.freed.pop_front();
        }
        if self.freed.try_reserve(1).is_ok() {
            let Allocation { identity, size, created, .. } = allocation;
            let tombstone = Tombstone { address, identity, size, created, released };
            self.freed.push_back(Freed { tombstone, is_enqueued });
        }
        Some(allocation)
    }

    /// Undoes a free that the driver has refused.
    pub fn restore(&mut self, allocation: Allocation) {
        self.freed.retain(|freed| freed.tombstone.identity != allocation.identity);
        self.live.insert(allocation.address, allocation);
    }

    pub fn containing(&self, pointer: usize) -> Option<Allocation> {
        self.last_before(pointer.saturating_add(1)).filter(|found| pointer - found.address < found.size)
    }

    fn last_before(&self, end: usize) -> Option<Allocation> {
        self.live.range(..end).next_back().map(|(_, allocation)| *allocation)
    }

    /// The latest of which `is_it` holds.
    pub fn freed(&self, is_it: impl Fn(&Tombstone) -> bool) -> Option<Freed> {
        self.freed.iter().rev().copied().find(|freed| is_it(&freed.tombstone))
    }

    pub fn live(&self) -> impl ExactSizeIterator<Item = &Allocation> {
        self.live.values()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn serial_at(allocations: &Allocations, pointer: usize) -> Option<u64> {
        allocations.containing(pointer).map(|allocation| allocation.identity.serial)
    }

    #[test]
    fn any_byte_finds_its_allocation_until_it_is_freed() {
        let mut allocations = Allocations::default();
        allocations.add(1000, 100, Sharing::Direct, None, None);
        let found = [999, 1000, 1099, 1100].map(|pointer| serial_at(&allocations, pointer));
        assert_eq!(found, [None, Some(1), Some(1), None]);
        assert!(allocations.free(1001, None, false).is_none());
        assert!(allocations.free(1000, None, false).is_some());
        assert_eq!(serial_at(&allocations, 1000), None);
        assert_eq!(allocations.freed(|tombstone| tombstone.address == 1000).unwrap().tombstone.size, 100);
    }

    #[test]
    fn a_new_allocation_replaces_those_that_it_overlaps() {
        let mut allocations = Allocations::default();
        for address in [900, 1000, 1100, 1200] {
            allocations.add(address, 100, Sharing::Direct, None, None);
        }
        allocations.add(1050, 150, Sharing::Direct, None, None);
        let found = [999, 1000, 1100, 1200].map(|pointer| serial_at(&allocations, pointer));
        assert_eq!(found, [Some(1), None, Some(5), Some(4)]);
    }
}
