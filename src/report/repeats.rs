//! How often each rule has fired for each function, query and place. Bounded, and without a lock.

use crate::event::Site;
use crate::os::{self, Forever};
use crate::stack::Frame;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

const CAPACITY: usize = 2048;
const SPARE_COUNTERS: usize = 1024;

pub struct Entry {
    hash: u64,
    pub rule: &'static str,
    pub site: Site<'static>,
    /// The programmer's first frame, if the findings have a stack.
    pub place: Option<Frame>,
    count: AtomicU64,
}

pub struct Repeats {
    entries: Box<[Forever<Entry>]>,
    /// For what does not fit: half of a key's hash in the upper 32 bits, and its count in the lower.
    spare: Box<[AtomicU64]>,
}

#[derive(Hash, PartialEq)]
struct Key<'a> {
    rule: &'static str,
    function: &'a str,
    query: &'a str,
    place: Option<&'a Frame>,
}

impl Entry {
    fn new(key: &Key<'_>, hash: u64) -> Self {
        let site = Site {
            function: key.function.to_owned().into(),
            query: key.query.to_owned().into(),
            ..Site::default()
        };
        Self { hash, rule: key.rule, site, place: key.place.cloned(), count: AtomicU64::new(0) }
    }

    fn key(&self) -> Key<'_> {
        Key {
            rule: self.rule,
            function: &self.site.function,
            query: &self.site.query,
            place: self.place.as_ref(),
        }
    }

    pub fn count(&self) -> u64 {
        self.count.load(Relaxed)
    }
}

impl Default for Repeats {
    fn default() -> Self {
        Self {
            entries: (0..CAPACITY).map(|_| Forever::empty()).collect(),
            spare: (0..SPARE_COUNTERS).map(|_| AtomicU64::new(0)).collect(),
        }
    }
}

impl Repeats {
    /// Counts one more, and returns the total.
    pub fn count(&self, rule: &'static str, site: &Site<'_>, place: Option<&Frame>) -> u64 {
        let key = Key { rule, function: &site.function, query: &site.query, place };
        let mut hasher = DefaultHasher::new();
        key.hash(&mut hasher);
        let hash = hasher.finish();
        match self.find_or_add(&key, hash) {
            Some(entry) => entry.count.fetch_add(1, Relaxed) + 1,
            None => self.count_in_spare(hash),
        }
    }

    pub fn entries(&self) -> impl Iterator<Item = &'static Entry> {
        self.entries.iter().filter_map(Forever::get)
    }

    fn find_or_add(&self, key: &Key<'_>, hash: u64) -> Option<&'static Entry> {
        let (before, from) = self.entries.split_at(hash as usize % CAPACITY);
        for slot in from.iter().chain(before) {
            if slot.get().is_none() {
                slot.replace(None, os::keep(Box::new(Entry::new(key, hash))));
            }
            // Another thread may have filled the slot first.
            let entry = slot.get()?;
            if entry.hash == hash && entry.key() == *key {
                return Some(entry);
            }
        }
        None
    }

    /// A key takes over its counter and starts again at 1, so it may be shown too often but is not hidden.
    fn count_in_spare(&self, hash: u64) -> u64 {
        const COUNT: u64 = u32::MAX as u64;
        let tag = hash & !COUNT;
        let next_count =
            |stored: u64| if stored & !COUNT == tag { COUNT.min((stored & COUNT) + 1) } else { 1 };
        let counter = &self.spare[hash as usize % SPARE_COUNTERS];
        next_count(counter.update(Relaxed, Relaxed, |stored| tag | next_count(stored)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line(line: usize) -> Frame {
        Frame { file: Some("app.c".into()), line: Some(line as u32), ..Frame::default() }
    }

    #[test]
    fn rule_function_query_and_place_are_counted_apart_but_not_objects() {
        let (repeats, site) = (Repeats::default(), Site::new("f", "device#0", "A"));
        assert_eq!(repeats.count("rule", &site, Some(&line(1))), 1);
        assert_eq!(repeats.count("other", &site, Some(&line(1))), 1);
        assert_eq!(repeats.count("rule", &Site::new("g", "device#0", "A"), Some(&line(1))), 1);
        assert_eq!(repeats.count("rule", &Site::new("f", "device#0", "B"), Some(&line(1))), 1);
        assert_eq!(repeats.count("rule", &site, Some(&line(2))), 1);
        assert_eq!(repeats.count("rule", &site, None), 1);
        assert_eq!(repeats.count("rule", &site, None), 2);
        assert_eq!(repeats.count("rule", &Site::new("f", "device#1", "A"), Some(&line(1))), 2);
    }

    #[test]
    fn a_full_table_hides_no_new_place_and_still_limits_a_noisy_one() {
        let (repeats, site) = (Repeats::default(), Site::new("f", "", ""));
        for number in 0..CAPACITY + 2 * SPARE_COUNTERS {
            assert_eq!(repeats.count("rule", &site, Some(&line(number))), 1);
        }
        assert_eq!(repeats.entries().count(), CAPACITY);
        assert_eq!(repeats.count("rule", &site, Some(&line(0))), 2);
        assert_eq!([(); 3].map(|()| repeats.count("noisy", &site, None)), [1, 2, 3]);
    }
}
