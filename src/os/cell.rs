//! Shared state without locks. A lock could be inherited, held, by a forked child, or be taken
//! again by a driver that calls back into us.

use super::sanitizer;
use std::marker::PhantomData;
use std::ptr;
use std::sync::atomic::{AtomicPtr, Ordering};

/// ThreadSanitizer knows all cells by this one address, so reading any of them follows every store
/// so far. That covers a value that is stored in a cell but reached another way, as the settings are
/// through a lazy static. Stores are rare, so this hides few of the host's own races.
static PUBLISHED: u8 = 0;

/// A replaceable reference to a value that is never freed, so readers need no protection.
pub struct Forever<T: 'static>(AtomicPtr<T>, PhantomData<&'static T>);

impl<T> Forever<T> {
    pub const fn empty() -> Self {
        Self(AtomicPtr::new(ptr::null_mut()), PhantomData)
    }

    #[inline]
    pub fn get(&self) -> Option<&'static T> {
        let value = self.get_unannotated();
        sanitizer::acquired(&PUBLISHED);
        value
    }

    /// For the fast path, which is off under ThreadSanitizer.
    #[inline(always)]
    pub fn get_unannotated(&self) -> Option<&'static T> {
        // SAFETY: only `&'static T` and NULL are ever stored.
        unsafe { self.0.load(Ordering::Acquire).as_ref() }
    }

    pub fn set(&self, value: Option<&'static T>) {
        sanitizer::releasing(&PUBLISHED);
        self.0.store(address(value), Ordering::Release);
    }

    /// Stores `value` if the cell still holds `seen`. Of racing threads, one gets `true`.
    pub fn replace(&self, seen: Option<&'static T>, value: &'static T) -> bool {
        sanitizer::releasing(&PUBLISHED);
        self.0
            .compare_exchange(address(seen), address(Some(value)), Ordering::AcqRel, Ordering::Acquire)
            .is_ok()
    }
}

fn address<T>(value: Option<&T>) -> *mut T {
    value.map_or(ptr::null(), ptr::from_ref).cast_mut()
}

/// A value that a forked child makes anew, leaving the parent's locks and buffers untouched.
pub struct PerProcess<T: 'static>(Forever<Stamped<T>>);

struct Stamped<T> {
    /// The [`super::fork_count`] of the process that made the value.
    forks: u32,
    value: T,
}

impl<T> PerProcess<T> {
    pub const fn new() -> Self {
        Self(Forever::empty())
    }

    pub fn get(&self) -> Option<&'static T> {
        let stamped = self.0.get()?;
        (stamped.forks == super::fork_count()).then_some(&stamped.value)
    }

    /// Racing threads may each call `make`, and all get the same value.
    #[inline(always)]
    pub fn get_or_make(&self, make: impl Fn() -> T) -> &'static T {
        match self.get() {
            Some(value) => value,
            None => self.make(make),
        }
    }

    #[cold]
    #[inline(never)]
    fn make(&self, make: impl Fn() -> T) -> &'static T {
        loop {
            let seen = self.0.get();
            if let Some(stamped) = seen
                && stamped.forks == super::fork_count()
            {
                return &stamped.value;
            }
            let fresh = Stamped { forks: super::fork_count(), value: make() };
            self.0.replace(seen, super::keep(Box::new(fresh)));
        }
    }
}
