//! A query that the driver answers itself. Its reply is judged from both sides.

use super::exchange::Exchange;
use crate::driver::{ANSWER_LIMIT, Fetched, can_copy, quietly};
use crate::event::{Blame, Finding, Reply};
use crate::rules::{self, answer, repair, unexamined};
use crate::spec::query::SIZED_BY_CALLER;
use crate::spec::{Query, Status};
use crate::state::{Moment, PROCESS, panic_if_planted, shield};

/// What the application gets.
enum Decision {
    Reply,
    Repaired { answer: Vec<u8>, was_faulty: bool },
    Refusal(Status),
}

impl Exchange<'_> {
    #[inline(never)]
    pub fn pass(&self) -> Status {
        let (question, buffer) = (self.question, self.buffer);
        if !PROCESS.settings.guard {
            return buffer.forward(question, false, |reply| self.conclude(&reply, || {}));
        }
        if question.reads_buffer() || self.lacks_a_required_output() {
            return buffer.forward(question, !buffer.wants_nothing(), |reply| self.conclude(&reply, || {}));
        }
        let Some(capacity) = buffer.capacity() else {
            let reply = question.probe(buffer.stated_size());
            return self.conclude(&reply, || {
                if let Some(size) = reply.size {
                    buffer.write_size(size);
                }
            });
        };
        let conclude = |fetched: Fetched<'_>| self.conclude(&fetched.reply, || buffer.relay(&fetched));
        question.read(capacity, conclude).unwrap_or_else(|| self.pass_unchecked())
    }

    pub fn pass_unchecked(&self) -> Status {
        self.call.judge([unexamined::passed_unchecked()]);
        self.buffer.forward(self.question, true, |reply| self.passed(&Reply { bytes: None, ..reply }))
    }

    /// `deliver` gives the application the reply. After a panic it gets just that, and the driver
    /// is not asked again.
    fn conclude(&self, reply: &Reply<'_>, deliver: impl FnOnce()) -> Status {
        match shield(|| self.decide(reply)).unwrap_or(Decision::Reply) {
            Decision::Refusal(status) => self.fail(status, None),
            Decision::Repaired { answer, was_faulty } => {
                self.serve(&answer, || was_faulty.then(|| self.text_of_reply(reply)))
            }
            Decision::Reply => {
                deliver();
                self.passed(reply)
            }
        }
    }

    #[inline(never)]
    fn decide(&self, reply: &Reply<'_>) -> Decision {
        panic_if_planted(Moment::AfterDriver, || self.call.site().query.into());
        let mut findings = self.driver_findings(reply);
        let was_faulty = !findings.is_empty();
        // A missing NUL changes the size too, and shows only in the whole answer.
        let is_size_probe = reply.offered.is_none() && reply.status.is_ok();
        let wants_repair = PROCESS.settings.repair && (was_faulty || is_size_probe);
        let repaired = if wants_repair { self.repaired_answer() } else { None };
        let (status, needed) = match &repaired {
            Some(answer) => (self.status_for(answer), Some(answer.len())),
            None => (reply.status, reply.needed()),
        };
        findings.extend(self.buffer_finding(reply, needed, status));
        findings.extend(self.name_finding(reply));
        if self.plan.is_unstated && !status.is_ok() {
            findings.push(unexamined::unstated_by_profile());
        }

        let repair_covers_all =
            repaired.is_some() && findings.iter().all(|finding| finding.rule.blame == Blame::Driver);
        match (self.judge(findings, reply.bytes), repaired) {
            (Some(refusal), _) if status.is_ok() && !repair_covers_all => Decision::Refusal(refusal),
            (_, Some(answer)) => Decision::Repaired { answer, was_faulty },
            (_, None) => Decision::Reply,
        }
    }

    fn driver_findings(&self, reply: &Reply<'_>) -> Vec<Finding> {
        let mut findings = Vec::new();
        answer::check(self.question.query(), reply, self.plan.obligation, &mut findings);
        if let (Status::SUCCESS, Some(size)) = (reply.status, reply.size)
            && size > ANSWER_LIMIT
            && findings.is_empty()
        {
            findings.push(unexamined::oversized(size));
        }
        findings
    }

    fn buffer_finding(&self, reply: &Reply<'_>, needed: Option<usize>, status: Status) -> Option<Finding> {
        let needed = needed.filter(|&needed| needed <= ANSWER_LIMIT)?;
        rules::call::buffer(self.question.query(), reply.offered?, needed, status)
    }

    /// Another function's name, where only the driver's refusal shows that it is no vendor's own.
    fn name_finding(&self, reply: &Reply<'_>) -> Option<Finding> {
        let (function, name) = (self.question.function(), self.question.name());
        if self.question.query().is_some() || reply.status != Status::INVALID_VALUE {
            return None;
        }
        let was_reported = rules::call::wrong_function(function, name, false).is_some();
        if was_reported { None } else { rules::call::wrong_function(function, name, true) }
    }

    /// The whole answer in its conforming form, if that is certain.
    fn repaired_answer(&self) -> Option<Vec<u8>> {
        let row = self.question.query().filter(|row| !row.is(SIZED_BY_CALLER))?;
        quietly(|| self.question.whole(|fetched| conforming(row, &fetched.reply)))?
    }
}

fn conforming(row: &Query, reply: &Reply<'_>) -> Option<Vec<u8>> {
    let bytes = reply.bytes?;
    if !reply.unwritten.is_empty() || !can_copy(bytes, 1) {
        return None;
    }
    if let Some(repaired) = repair::repaired(row, bytes) {
        return Some(repaired);
    }
    answer::size_fits(row, bytes.len()).then(|| bytes.to_vec())
}
