//! A mutex that a host's ThreadSanitizer can see, and that a panic does not poison.

use super::sanitizer;
use std::ops::{Deref, DerefMut};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

#[derive(Default)]
pub struct Lock<T>(Mutex<T>);

pub struct Locked<'a, T>(MutexGuard<'a, T>);

impl<T> Lock<T> {
    pub fn lock(&self) -> Locked<'_, T> {
        Locked::new(self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Locks once `is_ready` holds, or else when `patience` has run out.
    pub fn lock_when(
        &self,
        changed: &Condvar,
        patience: Duration,
        is_ready: impl Fn(&T) -> bool,
    ) -> Locked<'_, T> {
        let guard = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let waited = changed.wait_timeout_while(guard, patience, |value| !is_ready(value));
        Locked::new(waited.unwrap_or_else(PoisonError::into_inner).0)
    }
}

impl<'a, T> Locked<'a, T> {
    fn new(guard: MutexGuard<'a, T>) -> Self {
        sanitizer::acquired(&*guard);
        Self(guard)
    }
}

impl<T> Drop for Locked<'_, T> {
    fn drop(&mut self) {
        sanitizer::releasing(&*self.0);
    }
}

impl<T> Deref for Locked<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for Locked<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}
