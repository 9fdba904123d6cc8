//! A hash table that only grows. It has no lock, so it is whole in a forked child and in a signal's
//! handler, and a search writes nothing.

use super::sanitizer;
use std::alloc::{self, Layout};
use std::num::NonZeroU32;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicPtr, AtomicU32, Ordering};

/// Holds up to four entries a bucket. `BUCKETS` is a power of two. Entries are never freed, so a
/// table belongs in a static, where its unused pages take no memory.
pub struct Table<T: 'static, const BUCKETS: usize> {
    buckets: [AtomicPtr<Entry<T>>; BUCKETS],
    count: AtomicU32,
}

pub struct Entry<T: 'static> {
    /// Names the entry for [`Table::numbered`]. Later entries have higher numbers.
    pub number: NonZeroU32,
    next: Option<&'static Entry<T>>,
    pub value: T,
}

/// Adds a word to a hash for a [`Table`].
#[inline(always)]
pub fn mix(hash: u64, word: u64) -> u64 {
    const GOLDEN_RATIO: u64 = 0x9E37_79B9_7F4A_7C15;
    (hash.rotate_left(29) ^ word).wrapping_mul(GOLDEN_RATIO)
}

impl<T: Send + Sync, const BUCKETS: usize> Table<T, BUCKETS> {
    const CAPACITY: u32 = 4 * BUCKETS as u32;

    pub const fn new() -> Self {
        Self { buckets: [const { AtomicPtr::new(null_mut()) }; BUCKETS], count: AtomicU32::new(0) }
    }

    #[inline(always)]
    pub fn find(&self, hash: u64, is_wanted: impl Fn(&T) -> bool) -> Option<&'static Entry<T>> {
        search(self.first(Self::bucket(hash)), |entry| is_wanted(&entry.value))
    }

    pub fn numbered(&self, number: NonZeroU32) -> Option<&'static Entry<T>> {
        search(self.first(number.get() as usize % BUCKETS), |entry| entry.number == number)
    }

    pub fn is_full(&self) -> bool {
        self.count.load(Ordering::Relaxed) >= Self::CAPACITY
    }

    /// The entry that is the same as `value`, which is added if there is none. `None` if the table
    /// or the memory is full.
    pub fn intern(&self, hash: u64, value: T, is_same: impl Fn(&T, &T) -> bool) -> Option<&'static Entry<T>> {
        let bucket = Self::bucket(hash);
        if let Some(known) = self.find(hash, |known| is_same(known, &value)) {
            return Some(known);
        }
        let mut new = try_box(Entry { number: self.next_number(bucket)?, next: None, value })?;
        loop {
            new.next = self.first(bucket);
            // Another thread may have added the same meanwhile.
            if let Some(known) = search(new.next, |known| is_same(&known.value, &new.value)) {
                return Some(known);
            }
            let seen = new.next.map_or(null_mut(), |first| std::ptr::from_ref(first).cast_mut());
            let address = Box::into_raw(new);
            sanitizer::releasing(&self.buckets[bucket]);
            match self.buckets[bucket].compare_exchange(seen, address, Ordering::AcqRel, Ordering::Relaxed) {
                // SAFETY: the entry is never changed or freed from now on.
                Ok(_) => return Some(unsafe { &*address }),
                // SAFETY: this is the box from above, which no other thread has seen.
                Err(_) => new = unsafe { Box::from_raw(address) },
            }
        }
    }

    /// A product's high bits are its best.
    #[inline(always)]
    fn bucket(hash: u64) -> usize {
        (hash >> (u64::BITS - BUCKETS.ilog2())) as usize
    }

    #[inline(always)]
    fn first(&self, bucket: usize) -> Option<&'static Entry<T>> {
        // SAFETY: only NULL and entries that are never changed or freed are stored.
        let first = unsafe { self.buckets[bucket].load(Ordering::Acquire).as_ref() };
        sanitizer::acquired(&self.buckets[bucket]);
        first
    }

    /// The low bits are the bucket.
    fn next_number(&self, bucket: usize) -> Option<NonZeroU32> {
        let one_more = |count| (count < Self::CAPACITY).then_some(count + 1);
        let before = self.count.fetch_update(Ordering::Relaxed, Ordering::Relaxed, one_more).ok()?;
        NonZeroU32::new((before + 1) * BUCKETS as u32 + bucket as u32)
    }
}

#[inline(always)]
fn search<T>(
    mut next: Option<&'static Entry<T>>,
    is_wanted: impl Fn(&Entry<T>) -> bool,
) -> Option<&'static Entry<T>> {
    loop {
        let entry = next?;
        if is_wanted(entry) {
            return Some(entry);
        }
        next = entry.next;
    }
}

fn try_box<T>(entry: Entry<T>) -> Option<Box<Entry<T>>> {
    // SAFETY: an entry is never empty, and a box may own what was allocated with its type's layout.
    unsafe {
        let address = std::ptr::NonNull::new(alloc::alloc(Layout::new::<Entry<T>>()))?.cast();
        address.write(entry);
        Some(Box::from_raw(address.as_ptr()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn racing_threads_get_the_same_entries() {
        static TABLE: Table<u64, 256> = Table::new();
        let number = |value| TABLE.intern(mix(0, value % 7), value, u64::eq).unwrap().number;
        let fill = || (0..200).map(number).collect::<Vec<_>>();
        let lists =
            std::thread::scope(|scope| [(); 4].map(|()| scope.spawn(fill)).map(|it| it.join().unwrap()));
        assert!(lists.iter().all(|list| *list == lists[0]));
        assert!(lists[0].iter().map(|&number| TABLE.numbered(number).unwrap().value).eq(0..200));
    }

    #[test]
    fn a_full_table_keeps_what_it_has() {
        static TABLE: Table<u64, 2> = Table::new();
        let fits = |value| TABLE.intern(mix(0, value), value, u64::eq).is_some();
        assert!((0..8).all(fits) && TABLE.is_full());
        assert!(!fits(8) && fits(7));
    }
}
