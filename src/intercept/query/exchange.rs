//! One query on the full path, and the ways in which it can end.

use crate::driver::Question;
use crate::event::{Finding, Outcome, Reply};
use crate::intercept::buffer::Buffer;
use crate::intercept::call::{Call, Explained};
use crate::intercept::trace::shortened;
use crate::rules;
use crate::spec::types::Element;
use crate::spec::{Function, Status, Value, text, until_nul};
use crate::state::{PROCESS, Plan};

pub struct Exchange<'a> {
    pub call: &'a Call<'a>,
    pub question: &'a Question,
    pub buffer: Buffer<'a>,
    pub plan: &'a Plan,
}

impl Exchange<'_> {
    /// Of all info functions, only this one must be given an output.
    pub fn lacks_a_required_output(&self) -> bool {
        self.question.function() == Function::GlTexture && self.buffer.wants_nothing()
    }

    /// Reports findings that know how the query ended. Returns the status to refuse it with.
    pub fn judge(&self, findings: Vec<Finding>, answer: Option<&[u8]>) -> Option<Status> {
        if !findings.is_empty() {
            self.call.explain(Explained::Fully);
        }
        self.call.judge_answer(findings, answer)
    }

    /// The status that serving `answer` will give.
    pub fn status_for(&self, answer: &[u8]) -> Status {
        let is_too_small = self.buffer.capacity().is_some_and(|capacity| capacity < answer.len());
        if is_too_small { Status::INVALID_VALUE } else { Status::SUCCESS }
    }

    /// Ends the query with an answer of ours. `original` gives the driver's own, for a trace.
    pub fn serve(&self, answer: &[u8], original: impl FnOnce() -> Option<String>) -> Status {
        let status = self.buffer.serve(answer);
        if !status.is_ok() {
            return self.fail(status, None);
        }
        self.widen(answer.len());
        self.call.describe(|| {
            let mut outcome = Outcome { size_ret: Some(answer.len()), ..self.outcome() };
            if self.buffer.capacity().is_some() {
                let shown = self.text_of(answer);
                outcome.driver_value = original().filter(|original| *original != shown).map(Into::into);
                outcome.value = Some(shown.into());
            }
            outcome
        });
        status
    }

    /// Ends the query with an error of ours. `original` is the driver's own answer.
    pub fn fail(&self, status: Status, original: Option<&str>) -> Status {
        self.call.describe(|| Outcome {
            driver_value: original.map(|text| text.to_owned().into()),
            ..self.outcome()
        });
        status
    }

    /// Ends the query with the driver's reply, which the application has by now.
    pub fn passed(&self, reply: &Reply<'_>) -> Status {
        if let (Status::SUCCESS, Some(size)) = (reply.status, reply.size) {
            self.widen(size);
        }
        self.call.describe(|| Outcome {
            size_ret: reply.size,
            value: reply.bytes.map(|bytes| self.text_of(bytes).into()),
            ..self.outcome()
        });
        reply.status
    }

    /// Under `repair`, makes all of a too-wide variable hold the value.
    fn widen(&self, size: usize) {
        let Some(offered) = self.buffer.capacity() else { return };
        if PROCESS.settings.repair && rules::call::is_too_wide(self.question.query(), offered, size) {
            self.buffer.write_at(4, &[0; 4]);
        }
    }

    fn outcome(&self) -> Outcome<'static> {
        Outcome {
            size: Some(self.buffer.capacity().unwrap_or(0)),
            quoted: self.question.query().is_some_and(|row| row.ty.element == Element::Char),
            ..Outcome::default()
        }
    }

    /// The answer, or else the status.
    pub fn text_of_reply(&self, reply: &Reply<'_>) -> String {
        match reply.bytes {
            Some(bytes) => self.text_of(bytes),
            None => reply.status.to_string(),
        }
    }

    pub fn text_of(&self, bytes: &[u8]) -> String {
        shortened(bytes, |shown| match self.question.query() {
            Some(row) if row.ty.element == Element::Char => text::unicode(until_nul(shown)),
            Some(row) => text::render(row.ty, &Value::decode(row.ty, shown)),
            None => text::hex(shown),
        })
    }
}
