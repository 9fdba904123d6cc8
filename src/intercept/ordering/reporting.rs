//! Reports the ledger's mistakes, each under its group and at the call that it is about.

use crate::event::{Finding, Site};
use crate::intercept::call::Call;
use crate::intercept::unseen;
use crate::order::{Issuer, Mistake};
use crate::rules::ordering::{finding, kernel_name};
use crate::spec::Status;
use crate::state::PROCESS;

fn is_wanted(mistake: &Mistake) -> bool {
    let checks = PROCESS.settings.checks;
    match mistake {
        Mistake::UnwrittenRead(_) => checks.memory,
        // A function that we do not know may have mapped or unmapped.
        Mistake::NotMapped { .. } | Mistake::ReleasedWhileMapped { .. }
            if unseen::COMMANDS.are_possible() =>
        {
            false
        }
        _ => checks.ordering,
    }
}

/// For mistakes that are no reason for the call to fail.
pub fn report(call: &Call<'_>, mistakes: impl IntoIterator<Item = Mistake>) {
    for mistake in mistakes.into_iter().filter(is_wanted) {
        report_one(call, &mistake);
    }
}

#[cold]
fn report_one(call: &Call<'_>, mistake: &Mistake) {
    // A single poll is judged at a later call.
    if let Mistake::UnflushedPoll { event, .. } = mistake {
        call.process.judge(&Site::new("clGetEventInfo", event.to_string(), ""), [finding(mistake)], None);
        return;
    }
    report_finding(call, finding(mistake));
}

#[cold]
pub fn report_finding(call: &Call<'_>, finding: Finding) {
    call.process.judge(&call.site(), [Finding { arguments: call.heading(), ..finding }], None);
}

/// Returns the status to refuse the call with.
pub fn report_before_driver(call: &Call<'_>, mistakes: Vec<Mistake>) -> Option<Status> {
    let mut refusal = None;
    for mistake in mistakes.into_iter().filter(is_wanted) {
        match mistake {
            Mistake::NotMapped { .. } | Mistake::MapOverlap(_) => refusal = call.judge([finding(&mistake)]),
            _ => report_one(call, &mistake),
        }
    }
    refusal
}

/// For mistakes that show only after the call that made them.
pub fn report_deferred(mistakes: impl IntoIterator<Item = Mistake>) {
    for mistake in mistakes.into_iter().filter(is_wanted) {
        let issuer = match &mistake {
            Mistake::Race(race) => &race.later.issuer,
            Mistake::ReadNotAwaited(read) => read,
            _ => continue,
        };
        report_of_earlier_call(issuer, finding(&mistake));
    }
}

#[cold]
pub fn report_of_earlier_call(issuer: &Issuer, finding: Finding) {
    let arguments = issuer.kernel.as_ref().map(|(kernel, signature)| kernel_name(*kernel, signature));
    let site = Site::new(issuer.function, issuer.queue.to_string(), "");
    // The present stack would be another call's.
    let finding = Finding { place: issuer.place, shows_stack: false, arguments, ..finding };
    PROCESS.judge(&site, [finding], None);
}
