//! A lock for a few instructions' work on every call. Unlocking is a plain store, which makes it half
//! as dear as a mutex, and a thread that holds it already is told so.

use super::sanitizer;
use std::cell::UnsafeCell;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

const FREE: usize = 0;
const SPINS: u32 = 200;
/// About two seconds of them.
const NAPS: u32 = 20_000;
const NAP: Duration = Duration::from_micros(50);

static WAS_ONE_SKIPPED: AtomicBool = AtomicBool::new(false);

/// Whether a thread has gone on without one of these locks, and so without doing its work.
pub fn was_a_lock_skipped() -> bool {
    WAS_ONE_SKIPPED.load(Ordering::Relaxed)
}

#[derive(Default)]
pub struct BriefLock<T> {
    holder: AtomicUsize,
    /// A thread that has held it for too long, and is not waited for again.
    stuck: AtomicUsize,
    value: UnsafeCell<T>,
}

// SAFETY: only the holder reaches the value.
unsafe impl<T: Send> Sync for BriefLock<T> {}

pub struct Held<'a, T>(&'a BriefLock<T>, PhantomData<&'a mut T>);

#[inline(always)]
fn this_thread() -> usize {
    thread_local!(static MARK: u8 = const { 0 });
    MARK.with(|mark| std::ptr::from_ref(mark).addr())
}

impl<T> BriefLock<T> {
    pub const fn new(value: T) -> Self {
        Self { holder: AtomicUsize::new(FREE), stuck: AtomicUsize::new(FREE), value: UnsafeCell::new(value) }
    }

    /// `None` if this thread holds it, or another that does not let go. Both happen when a signal's
    /// handler calls `exit`, and an exit handler calls OpenCL or joins a thread that does.
    #[inline(always)]
    pub fn lock(&self) -> Option<Held<'_, T>> {
        let thread = this_thread();
        if !self.try_take(thread) && !self.wait(thread) {
            return None;
        }
        sanitizer::acquired(self);
        Some(Held(self, PhantomData))
    }

    #[inline(always)]
    fn try_take(&self, thread: usize) -> bool {
        self.holder.compare_exchange(FREE, thread, Ordering::Acquire, Ordering::Relaxed).is_ok()
    }

    /// Returns whether it has taken the lock.
    #[cold]
    #[inline(never)]
    fn wait(&self, thread: usize) -> bool {
        for _ in 0..NAPS {
            for _ in 0..SPINS {
                if self.holder.load(Ordering::Relaxed) == FREE && self.try_take(thread) {
                    return true;
                }
                std::hint::spin_loop();
            }
            let holder = self.holder.load(Ordering::Relaxed);
            if holder == FREE {
                continue;
            }
            if holder == thread || holder == self.stuck.load(Ordering::Relaxed) {
                break;
            }
            // The holder may have lost its core, and yielding would not give that to a lower priority.
            super::uncancellable(|| std::thread::sleep(NAP));
        }
        self.stuck.store(self.holder.load(Ordering::Relaxed), Ordering::Relaxed);
        WAS_ONE_SKIPPED.store(true, Ordering::Relaxed);
        false
    }
}

impl<T> Drop for Held<'_, T> {
    #[inline(always)]
    fn drop(&mut self) {
        sanitizer::releasing(self.0);
        self.0.holder.store(FREE, Ordering::Release);
    }
}

impl<T> Deref for Held<'_, T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: this is the only holder.
        unsafe { &*self.0.value.get() }
    }
}

impl<T> DerefMut for Held<'_, T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: as above.
        unsafe { &mut *self.0.value.get() }
    }
}

#[test]
fn threads_take_turns_and_a_holder_is_turned_away() {
    let lock = BriefLock::<u64>::default();
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| (0..20_000).for_each(|_| *lock.lock().unwrap() += 1));
        }
    });
    let held = lock.lock().unwrap();
    assert_eq!(*held, 80_000);
    assert!(lock.lock().is_none());
    assert!(was_a_lock_skipped());
}

#[test]
fn a_holder_that_never_lets_go_is_not_waited_for_for_good() {
    let lock = BriefLock::<()>::default();
    let _held = lock.lock().unwrap();
    assert!(std::thread::scope(|scope| scope.spawn(|| lock.lock().is_none()).join().unwrap()));
}
