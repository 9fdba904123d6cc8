//! How often each rule has fired for each query. Bounded, and without a lock.

use crate::event::{Rule, Site};
use crate::os::Forever;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::atomic::{AtomicU64, Ordering};

const CAPACITY: usize = 1024;

struct Entry {
    rule: &'static str,
    site: Site<'static>,
    count: AtomicU64,
}

pub struct Repeats {
    entries: Box<[Forever<Entry>]>,
    /// Shared by whatever does not fit.
    overflow: AtomicU64,
}

impl Default for Repeats {
    fn default() -> Self {
        Self { entries: (0..CAPACITY).map(|_| Forever::empty()).collect(), overflow: AtomicU64::new(0) }
    }
}

impl Repeats {
    /// Counts one more, and returns the total.
    pub fn count(&self, rule: &'static Rule, site: &Site<'_>) -> u64 {
        let mut hasher = DefaultHasher::new();
        (rule.id, &site.query).hash(&mut hasher);
        let (before, from) = self.entries.split_at(hasher.finish() as usize % CAPACITY);
        let entry = from.iter().chain(before).find_map(|slot| {
            if slot.get().is_none() {
                let site = Site {
                    function: site.function.to_string().into(),
                    query: site.query.to_string().into(),
                    ..Site::default()
                };
                slot.replace(
                    None,
                    crate::os::keep(Box::new(Entry { rule: rule.id, site, count: AtomicU64::new(0) })),
                );
            }
            slot.get().filter(|entry| {
                entry.rule == rule.id
                    && entry.site.function == site.function
                    && entry.site.query == site.query
            })
        });
        entry.map_or(&self.overflow, |entry| &entry.count).fetch_add(1, Ordering::Relaxed) + 1
    }

    pub fn totals(&self) -> impl Iterator<Item = (&'static str, &'static Site<'static>, u64)> {
        self.entries
            .iter()
            .filter_map(Forever::get)
            .map(|entry| (entry.rule, &entry.site, entry.count.load(Ordering::Relaxed)))
    }
}
