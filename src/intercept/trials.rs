//! Calls past a device's limit. A correct program tries one and falls back, so each is a warning
//! until it is clear that the program did not.

use super::call::{Call, Ended};
use super::exit;
use crate::api::Role;
use crate::event::{Finding, Site};
use crate::os::{BriefLock, PerProcess};
use crate::rules::calls::trial_ended;
use crate::stack::{self, StackId};
use crate::state::PROCESS;
use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Further places stay warnings.
const MAX_TRIALS: usize = 64;

#[derive(Clone, Copy, PartialEq)]
pub enum Attempt {
    Allocation,
    Launch,
}

struct Trial {
    attempt: Attempt,
    site: Site<'static>,
    warning: Finding,
    has_fallen_back: bool,
}

/// By [`Attempt`]: whether a success would settle a trial.
static IS_OPEN: [AtomicBool; 2] = [const { AtomicBool::new(false) }; 2];

thread_local! {
    /// By [`Attempt`]. A loop that grows a size until it fails has its success first.
    static LAST_SUCCESS: [Cell<Option<StackId>>; 2] = const { [const { Cell::new(None) }; 2] };
}

fn with_trials<R>(work: impl FnOnce(&mut Vec<Trial>) -> R) -> Option<R> {
    static TRIALS: PerProcess<BriefLock<Vec<Trial>>> = PerProcess::new();
    Some(work(&mut *TRIALS.get_or_make(BriefLock::default).lock()?))
}

#[inline(always)]
pub fn succeeded(attempt: Attempt, place: Option<StackId>) {
    LAST_SUCCESS.with(|last| last[attempt as usize].set(place));
    if IS_OPEN[attempt as usize].load(Relaxed) {
        settle(attempt);
    }
}

#[cold]
fn settle(attempt: Attempt) {
    with_trials(|trials| {
        IS_OPEN[attempt as usize].store(false, Relaxed);
        for trial in trials.iter_mut().filter(|trial| trial.attempt == attempt) {
            trial.has_fallen_back = true;
        }
    });
}

/// After the call that `warning` was about.
#[cold]
pub fn follow_up(call: &Call<'_>, ended: &Ended, warning: Finding) {
    if ended.succeeded() {
        call.judge([trial_ended(warning, true)]);
        return;
    }
    let attempt = if call.row.role == Role::Launch { Attempt::Launch } else { Attempt::Allocation };
    let place = stack::remember();
    if place.is_none() || LAST_SUCCESS.with(|last| last[attempt as usize].get()) == place {
        return;
    }
    let site = Site::new(call.row.name, call.object().to_owned(), "");
    let warning = Finding { place, arguments: call.heading(), ..warning };
    exit::report_at_exit();
    with_trials(|trials| {
        if trials.len() < MAX_TRIALS && trials.iter().all(|trial| trial.warning.place != place) {
            trials.push(Trial { attempt, site, warning, has_fallen_back: false });
            IS_OPEN[attempt as usize].store(true, Relaxed);
        }
    });
}

pub fn report_unsettled() {
    for trial in with_trials(std::mem::take).unwrap_or_default() {
        if !trial.has_fallen_back {
            PROCESS.judge(&trial.site, [trial_ended(trial.warning, false)], None);
        }
    }
}
