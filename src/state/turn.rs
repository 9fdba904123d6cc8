//! Lets one thread at a time start the library. Drivers are not all safe to start from two.
//!
//! This is the only lock that is held while a driver runs, and it is taken before the log's.

use super::process;
use crate::event::Severity;
use crate::os::{Lock, PerProcess};
use std::cell::Cell;
use std::sync::Condvar;
use std::time::Duration;

/// The thread whose turn it is may be waiting for ours, inside a driver or the dynamic linker.
const PATIENCE: Duration = Duration::from_secs(30);

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    #[default]
    Free,
    Taken,
    /// Someone has given up on this turn, so nobody else waits for it.
    Overdue,
}

#[derive(Default)]
struct Queue {
    state: Lock<State>,
    ended: Condvar,
}

static QUEUE: PerProcess<Queue> = PerProcess::new();

thread_local!(static IS_OURS: Cell<bool> = const { Cell::new(false) });

/// Ends when it is dropped.
pub struct Turn(&'static Queue);

impl Turn {
    /// Whether this thread is starting the library, so that a call comes from a driver.
    pub fn is_ours() -> bool {
        IS_OURS.get()
    }

    /// `None` if this thread has the turn already, or another keeps it too long.
    pub fn take() -> Option<Self> {
        Self::take_within(PATIENCE)
    }

    fn take_within(patience: Duration) -> Option<Self> {
        if Self::is_ours() {
            return None;
        }
        let queue = QUEUE.get_or_make(Queue::default);
        let mut state = queue.state.lock_when(&queue.ended, patience, |state| *state != State::Taken);
        match *state {
            State::Free => {
                *state = State::Taken;
                IS_OURS.set(true);
                Some(Self(queue))
            }
            State::Taken => {
                *state = State::Overdue;
                drop(state);
                report_overdue(patience);
                None
            }
            State::Overdue => None,
        }
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        IS_OURS.set(false);
        *self.0.state.lock() = State::Free;
        self.0.ended.notify_all();
    }
}

fn report_overdue(patience: Duration) {
    let Some(process) = process::if_ready() else { return };
    let message = format!(
        "a driver has taken over {} s to start; until it has, other threads' calls are neither checked nor clamped",
        patience.as_secs()
    );
    process.reporter.message(Severity::Warning, &message);
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The turn is the process's, so these tests cannot overlap.
    static ONE_AT_A_TIME: std::sync::Mutex<()> = std::sync::Mutex::new(());

    fn other_thread_gets_it(patience: Duration) -> bool {
        std::thread::spawn(move || Turn::take_within(patience).is_some()).join().unwrap()
    }

    #[test]
    fn a_thread_that_the_holder_waits_for_gives_up_once() {
        let _alone = ONE_AT_A_TIME.lock();
        let turn = Turn::take().unwrap();
        assert!(Turn::take().is_none());
        assert!(!other_thread_gets_it(Duration::from_millis(1)));
        assert!(!other_thread_gets_it(Duration::MAX));
        drop(turn);
        assert!(other_thread_gets_it(Duration::ZERO));
    }

    #[test]
    fn a_panic_ends_the_turn() {
        let _alone = ONE_AT_A_TIME.lock();
        let outcome = std::panic::catch_unwind(|| {
            let _turn = Turn::take().unwrap();
            std::panic::panic_any(Turn::is_ours());
        });
        assert_eq!(outcome.unwrap_err().downcast_ref(), Some(&true));
        assert!(!Turn::is_ours());
        assert!(other_thread_gets_it(Duration::ZERO));
    }

    #[test]
    fn racing_threads_each_get_the_turn_and_have_it_alone() {
        let _alone = ONE_AT_A_TIME.lock();
        let holder = std::sync::Mutex::new(());
        let take_turns = || {
            for _ in 0..20 {
                let _turn = Turn::take().unwrap();
                let _only_holder = holder.try_lock().unwrap();
                std::thread::yield_now();
            }
        };
        std::thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(take_turns);
            }
        });
    }
}
