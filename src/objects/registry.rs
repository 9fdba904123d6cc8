//! The map from address to object, split so that threads seldom meet.

use super::shard::{Afterlife, Entry, Shard, scatter};
use super::{Detail, Facts, Identity, Kernel, Tombstone};
use crate::os::{BriefLock, PerProcess};
use crate::spec::Object;
use crate::stack::StackId;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

pub const SHARDS: usize = 64;

/// On cache lines of its own.
#[derive(Default)]
#[repr(align(128))]
struct Padded<T>(T);

/// Which of the application's references a release has taken off.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Released {
    #[default]
    Nothing,
    OneOfSeveral,
    TheLast,
}

pub struct Registry {
    shards: Box<[Padded<BriefLock<Shard>>]>,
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
    #[inline(always)]
    pub fn of_process() -> &'static Self {
        static REGISTRY: PerProcess<Registry> = PerProcess::new();
        REGISTRY.get_or_make(Self::default)
    }

    /// A new object, of which the application holds one reference. Returns its serial number.
    #[inline(always)]
    pub fn add(&self, address: usize, mut facts: Facts, kernel: Option<Box<Kernel>>) -> u64 {
        let serial = self.serials[facts.kind() as usize].0.fetch_add(1, Relaxed) + 1;
        facts.identity.serial = serial;
        if facts.kind() == Object::Context {
            facts.context = Some(facts.identity);
        }
        self.in_shard(address, |shard| {
            let entry = Entry {
                facts,
                references: 1,
                released: None,
                afterlife: Afterlife::None,
                keeper: None,
                kernel,
                stamp: None,
                risky_launches: 0,
            };
            shard.insert(address, entry);
        });
        serial
    }

    /// This revives a released object: a query may hand out one that only its children kept alive.
    pub fn retain(&self, address: usize, handle_type: Object) {
        self.in_shard(address, |shard| {
            if let Some(entry) = find(shard, address, handle_type) {
                entry.references += 1;
            }
        });
    }

    #[inline(always)]
    pub fn release(&self, address: usize, handle_type: Object, place: Option<StackId>) -> Released {
        let released = self.in_shard(address, |shard| {
            let Some(entry) = find(shard, address, handle_type) else { return Released::Nothing };
            if !entry.is_held() {
                return Released::Nothing;
            }
            entry.references -= 1;
            if entry.is_held() {
                return Released::OneOfSeveral;
            }
            entry.released = place;
            let tombstone = entry.tombstone(address);
            shard.bury(tombstone);
            Released::TheLast
        });
        released.unwrap_or(Released::Nothing)
    }

    /// Does nothing if a callback has released `object`, and its address is another's by now.
    pub fn set_detail(&self, address: usize, object: Identity, detail: Detail) {
        self.with_entry(address, |entry| {
            if entry.facts.identity == object {
                entry.facts.detail = detail;
            }
        });
    }

    /// For an address that may have gone to an object that we did not see made.
    pub fn forget(&self, address: usize) {
        self.in_shard(address, |shard| shard.remove(address));
    }

    /// Gives `work` the held or released object at `address`, under its lock. `None` if it is unknown.
    #[inline(always)]
    pub fn with_entry<R>(&self, address: usize, work: impl FnOnce(&mut Entry) -> R) -> Option<R> {
        self.in_shard(address, |shard| shard.get(address).map(work))?
    }

    /// The object at `address`, if the application holds it.
    #[inline(always)]
    pub fn held(&self, address: usize) -> Option<Facts> {
        self.with_entry(address, |entry| entry.is_held().then_some(entry.facts))?
    }

    /// `None` once it has made room for later ones.
    pub fn tombstone(&self, address: usize, identity: Identity) -> Option<Tombstone> {
        self.in_shard(address, |shard| shard.tombstone(identity))?
    }

    /// Shows `visit` each entry with its address, until it gives something. One shard is locked at a time.
    pub fn search<R>(&self, mut visit: impl FnMut(usize, &Entry) -> Option<R>) -> Option<R> {
        for shard in &self.shards {
            let Some(shard) = shard.0.lock() else { continue };
            if let Some(found) = shard.entries().find_map(|(address, entry)| visit(address, entry)) {
                return Some(found);
            }
        }
        None
    }

    /// Released objects count too, until they are forgotten.
    pub fn len(&self) -> usize {
        self.shards.iter().filter_map(|shard| Some(shard.0.lock()?.len())).sum()
    }

    /// `None` if this thread is in that shard already.
    #[inline(always)]
    fn in_shard<R>(&self, address: usize, work: impl FnOnce(&mut Shard) -> R) -> Option<R> {
        // The map uses the hash's lowest and highest bits.
        let index = (scatter(address) >> 40) as usize % SHARDS;
        Some(work(&mut *self.shards[index].0.lock()?))
    }
}

/// An entry of another type is not this object.
#[inline(always)]
fn find(shard: &mut Shard, address: usize, handle_type: Object) -> Option<&mut Entry> {
    shard.get(address).filter(|entry| entry.facts.kind().handle_type() == handle_type)
}
