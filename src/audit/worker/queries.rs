//! Tries one query in every way that an application may.

use super::objects::Objects;
use super::{binaries, expectation};
use crate::audit::call::{DriverCall, InfoCall, Observed, Offer};
use crate::audit::expected::{Expected, ExpectedAnswer, ExpectedStatus, is_stable};
use crate::driver::ANSWER_LIMIT;
use crate::event::{Finding, Reply};
use crate::rules::answer::{self, Obligation};
use crate::rules::audit as rules;
use crate::rules::catalog::{BUFFER_REFUSED, SIZE_MISMATCH};
use crate::spec::Status;
use crate::spec::query::*;
use crate::spec::table::*;

/// Buffer sizes for when neither the type nor the driver gives one.
const SIZE_FOR_A_FAILURE: usize = 1024;
const SIZE_FOR_AN_ANSWER: usize = 4096;
/// How much a larger buffer has beyond the answer.
const EXTRA_BYTES: usize = 64;

pub fn test(objects: &Objects<'_>, ask: InfoCall, obligation: Obligation, expected: Option<&Expected>) {
    if let Some(expected) = expected
        && let ExpectedAnswer::Fails(status) | ExpectedAnswer::FailsOrFalse(status) = expected.wanted
    {
        let may_be_false = matches!(expected.wanted, ExpectedAnswer::FailsOrFalse(_));
        test_failure(objects, ask, ExpectedStatus { status, weak: expected.weak }, may_be_false);
    } else if let Some(row) = ask.row() {
        QueryTest { objects, ask, row, obligation, expected }.run();
    }
}

fn test_failure(objects: &Objects<'_>, ask: InfoCall, expected: ExpectedStatus, may_be_false: bool) {
    let size = ask.row().and_then(|row| row.ty.fixed_size()).unwrap_or(SIZE_FOR_A_FAILURE);
    let Some(seen) = objects.ask(ask.offering(Offer::of(size))) else { return };
    let is_false = seen.status.is_ok() && seen.bytes.as_deref() == Some(&[0; 4]);
    if is_false && may_be_false {
        return;
    }
    if let Some(finding) = expected.check(seen.status) {
        objects.report(finding, vec![seen]);
    }
}

pub fn test_unlisted(objects: &Objects<'_>, ask: InfoCall) {
    if let Some(seen) = objects.ask(ask)
        && seen.status.is_ok()
    {
        objects.report(rules::unlisted_answer(), vec![seen]);
    }
}

/// A query that is not expected to fail. A call gives `None` if it cannot be made, or has crashed before.
struct QueryTest<'a> {
    objects: &'a Objects<'a>,
    ask: InfoCall,
    row: &'static Query,
    obligation: Obligation,
    expected: Option<&'a Expected>,
}

impl QueryTest<'_> {
    fn run(&self) {
        let probe = self.call(Offer::PROBE, None);
        let probe = probe.as_ref();
        if self.ask.name == CL_PROGRAM_BINARIES {
            self.test_binaries(probe);
        } else if let Some(probe) = probe
            && let Some(size) = probed_size(probe)
            && size > ANSWER_LIMIT
        {
            self.report(rules::oversized_probe(size), &[probe]);
        } else if self.row.is(SIZED_BY_CALLER) {
            self.test_one_element(probe);
        } else {
            self.test_answer(probe);
        }
    }

    fn test_binaries(&self, probe: Option<&Observed>) {
        let Some(probe) = probe else { return };
        self.check_expected(probe);
        binaries::test(self.objects, self.ask, probe.status);
    }

    fn test_one_element(&self, probe: Option<&Observed>) {
        if let Some(seen) = self.call(Offer::of(self.row.ty.element_size()), probe) {
            self.check_expected(&seen);
        }
    }

    fn test_answer(&self, probe: Option<&Observed>) {
        let size = self.exact_size(probe);
        let Some(exact) = self.call(Offer::of(size), probe) else { return };
        if let Some(probe) = probe
            && !probe.status.is_ok()
        {
            if exact.status.is_ok() {
                let what = "the size probe of an answer that it gives";
                self.report(rules::legal_buffer_refused(probe.status, what), &[probe, &exact]);
            }
            return;
        }
        let larger = self.call(Offer::of(size + EXTRA_BYTES), probe);
        let answer = match &larger {
            _ if exact.status.is_ok() => &exact,
            Some(larger) if larger.status.is_ok() => larger,
            _ => return,
        };
        let DriverCall::Query(InfoCall { offer, .. }) = answer.call else { return };
        self.check_expected(answer);
        if let Some(again) = self.call_checking_overrun(offer) {
            self.check_stable(answer, &again);
        }
        if let Some(larger) = &larger {
            self.check_stable(answer, larger);
        }
        self.test_short_buffers(answer, offer);
        self.test_null_size_ret(offer);
        if probe.is_some() {
            self.test_unusual_probes();
        }
    }

    /// The driver's own size, so that a wrong one is one finding and not several.
    fn exact_size(&self, probe: Option<&Observed>) -> usize {
        match probe.and_then(probed_size) {
            Some(size) if size > 0 || self.row.is(MAY_BE_EMPTY) => size,
            probed => self.row.ty.fixed_size().or(probed).unwrap_or(SIZE_FOR_AN_ANSWER),
        }
    }

    /// One byte too few, and no byte at all.
    fn test_short_buffers(&self, answer: &Observed, offer: Offer) {
        let size = answer.size.or(self.row.ty.fixed_size()).unwrap_or(0).min(offer.size);
        let short_sizes = match size {
            0 => vec![],
            1 => vec![0],
            _ => vec![size - 1, 0],
        };
        for short in short_sizes {
            let Some(seen) = self.call_checking_overrun(Offer::of(short)) else { continue };
            if seen.status.is_ok() {
                self.report(rules::short_buffer_accepted(short, size), &[&seen, answer]);
            } else if let Some(finding) = ExpectedStatus::strict(Status::INVALID_VALUE).check(seen.status) {
                self.report(finding, &[&seen]);
            }
        }
    }

    fn test_null_size_ret(&self, offer: Offer) {
        self.test_legal_call(Offer { size_ret: false, ..offer }, "a NULL param_value_size_ret");
    }

    fn test_unusual_probes(&self) {
        self.test_legal_call(
            Offer { size: 1, ..Offer::PROBE },
            "a size probe whose param_value_size is not 0",
        );
        self.test_legal_call(Offer { size_ret: false, ..Offer::PROBE }, "a call with both outputs NULL");
    }

    fn test_legal_call(&self, offer: Offer, what: &str) {
        let Some(seen) = self.call_checking_overrun(offer) else { return };
        if seen.status.is_ok() || seen.status.is_exhaustion() {
            return;
        }
        let remark = if offer.buffer { "" } else { "; other queries of this function are not listed" };
        let finding = rules::legal_buffer_refused(seen.status, &format!("{what}{remark}"));
        // No error is listed for two NULLs, but nothing says that such a call is useful.
        self.report(finding.weakened_if(!offer.buffer && !offer.size_ret), &[&seen]);
    }

    fn check_stable(&self, first: &Observed, again: &Observed) {
        if !is_stable(self.row) || first.size.is_none() || first.size != again.size {
            return;
        }
        let (Some(first_bytes), Some(again_bytes)) = (&first.bytes, &again.bytes) else { return };
        if let Some(finding) = rules::unstable(self.row.ty, first_bytes, again_bytes) {
            self.report(finding, &[again, first]);
        }
    }

    fn check_expected(&self, seen: &Observed) {
        if seen.status.is_ok()
            && let Some(expected) = self.expected
            && let Some(finding) = expectation::check(self.objects, self.row, seen, expected)
        {
            self.objects.report(finding, vec![seen.clone()]);
        }
    }

    /// One call, judged by the rules of the live library.
    fn call(&self, offer: Offer, probe: Option<&Observed>) -> Option<Observed> {
        let probed = match probe {
            Some(_) if self.row.is(SIZED_BY_CALLER) => None,
            Some(probe) if probe.status.is_ok() => probe.size.map(Ok),
            Some(probe) => Some(Err(probe.status)),
            None => None,
        };
        let mut findings = Vec::new();
        let seen = self.objects.ask_with_reply(self.ask.offering(offer), |reply, seen| {
            let reply = Reply { probe: probed, ..reply.clone() };
            answer::check(Some(self.row), &reply, self.obligation, &mut findings);
            seen
        })?;
        for finding in findings {
            let compares_with_probe = [&SIZE_MISMATCH, &BUFFER_REFUSED].contains(&finding.rule);
            match probe {
                Some(probe) if compares_with_probe => self.report(finding, &[&seen, probe]),
                _ => self.report(finding, &[&seen]),
            }
        }
        Some(seen)
    }

    /// One call, judged only for an overrun.
    fn call_checking_overrun(&self, offer: Offer) -> Option<Observed> {
        let mut findings = Vec::new();
        let seen = self.objects.ask_with_reply(self.ask.offering(offer), |reply, seen| {
            answer::check(None, reply, self.obligation, &mut findings);
            seen
        })?;
        for finding in findings {
            self.report(finding, &[&seen]);
        }
        Some(seen)
    }

    fn report(&self, finding: Finding, evidence: &[&Observed]) {
        let evidence = evidence.iter().copied().cloned().collect();
        self.objects.report(finding.weakened_if(self.row.is(WEAK)), evidence);
    }
}

fn probed_size(probe: &Observed) -> Option<usize> {
    if probe.status.is_ok() { probe.size } else { None }
}
