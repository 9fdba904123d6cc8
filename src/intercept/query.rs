//! The full path of an info query. It flows once, forwards: check the call, ask the driver, check
//! the answer, apply the view, check the application's buffer, write, log.

use super::buffer::Buffer;
use super::call::object_name;

use crate::driver::{ANSWER_LIMIT, Arguments, Dispatch, Fetched, Handle, Question, can_copy, quietly};
use crate::event::{Blame, Finding, Outcome, Reply, Site};
use crate::rules::call::{self, Legality};
use crate::rules::{answer, catalog, repair};
use crate::spec::combine::stricter;
use crate::spec::query::{PER_SUB_DEVICE, SIZED_BY_CALLER};
use crate::spec::table::CL_PROGRAM_SOURCE;
use crate::spec::types::Element;
use crate::spec::{Function, Query, Status, Value, text, until_nul};
use crate::state::{DriverAnswer, PROCESS, Plan, Rewrite, Scope, Stored, Treatment, World};
use crate::view::kernels;
use std::borrow::Cow;
use std::sync::atomic::Ordering::Relaxed;

/// A longer value is cut in the log.
const LOGGED_BYTES: usize = 16 * 1024;
const COPIES_IN_A_REWRITE: usize = 8;

#[derive(Clone, Copy)]
pub struct Subject {
    /// `None` for an object whose platform we do not know: only the type's rules apply.
    pub scope: Option<&'static Scope>,
    pub is_sub_device: bool,
    /// The table that the call came through, unless it came by address.
    pub driver: Option<&'static Dispatch>,
}

impl Subject {
    pub fn of(scope: Option<&'static Scope>) -> Self {
        Self { scope, is_sub_device: false, driver: None }
    }
}

struct Run<'a> {
    world: &'static World,
    driver: Option<&'static Dispatch>,
    question: &'a Question,
    buffer: Buffer,
    plan: &'a Plan,
}

/// Without a `world`, the call is a driver's own while we learn about it, and is only passed on.
pub fn run(world: Option<&'static World>, question: &Question, buffer: Buffer, subject: Subject) -> Status {
    let Some(world) = world else { return buffer.forward(question, false, |reply| reply.status) };
    world.tally.inspect(|tally| tally.count_query());
    let known = subject.scope.zip(question.query());
    let run = Run {
        world,
        driver: subject.driver,
        question,
        buffer,
        plan: known.map_or(&Plan::UNKNOWN, |(scope, row)| &scope.plans[row.index()]),
    };
    if PROCESS.reporter.announces {
        PROCESS.reporter.announce(&run.site());
    }
    if cfg!(debug_assertions) && std::env::var("CLGUARD_PANIC_ON").is_ok_and(|name| name == run.site().query)
    {
        panic!("asked for by CLGUARD_PANIC_ON");
    }
    if let Some(rejection) = run.judge(run.check_call(subject.scope), None) {
        return run.log(rejection, None, None, None);
    }
    match (&run.plan.treatment, question.query()) {
        (Treatment::Refuse(status), _) => run.log(*status, None, None, None),
        (Treatment::Stored(stored), Some(row)) if subject.is_sub_device && row.is(PER_SUB_DEVICE) => {
            match &stored.answer {
                Ok(parents) => run.rewrite(row, &Rewrite::StricterThan(parents.clone())),
                Err(_) => run.serve_stored(row, stored),
            }
        }
        (Treatment::Stored(stored), Some(row)) => run.serve_stored(row, stored),
        (Treatment::Rewrite(rewrite), Some(row)) => run.rewrite(row, rewrite),
        _ => run.pass(),
    }
}

impl Run<'_> {
    fn site(&self) -> Site<'static> {
        let function = self.question.function();
        let object = self.question.object();
        let name = self.question.name();
        let query = self.question.query();
        let named = query.or_else(|| call::wrong_function(function, name, false).and(Query::by_value(name)));
        let query: Cow<'_, str> = named.map_or_else(|| format!("0x{name:04X}").into(), |row| row.name.into());
        Site::new(function.name(), object_name(self.world, function.object(), object), query)
    }

    fn judge(&self, findings: impl IntoIterator<Item = Finding>, answer: Option<&[u8]>) -> Option<Status> {
        let mut findings = findings.into_iter().peekable();
        findings.peek()?;
        PROCESS.judge(&self.site(), findings, answer)
    }

    fn check_call(&self, scope: Option<&Scope>) -> Option<Finding> {
        let function = self.question.function();
        let object = self.question.object();
        let name = self.question.name();
        let query = self.question.query();
        if let Some(status) = function.object().null_error().filter(|_| object.is_null()) {
            return Some(call::null_handle(function.object().name(), status));
        }
        if function == Function::GlTexture && self.buffer.wants_nothing() {
            return Some(catalog::NO_OUTPUT.found("both param_value and param_value_size_ret are NULL"));
        }
        let Some(row) = query else { return call::wrong_function(function, name, false) };
        let scope = scope.filter(|scope| self.plan.legality != Legality::Hidden || scope.note_hidden(row))?;
        scope.levels.finding(row, self.plan.legality)
    }

    /// The driver's own answer.
    fn pass(&self) -> Status {
        let (question, buffer) = (self.question, self.buffer);
        let forward =
            |own_size_ret: bool| buffer.forward(question, own_size_ret, |reply| self.conclude(&reply, || {}));
        match buffer.capacity() {
            _ if !PROCESS.settings.guard => forward(false),
            _ if question.reads_buffer()
                || (question.function() == Function::GlTexture && buffer.wants_nothing()) =>
            {
                forward(!buffer.wants_nothing())
            }
            None => {
                let reply = question.probe(buffer.stated_size());
                self.conclude(&reply, || _ = reply.size.inspect(|&size| buffer.write_size(size)))
            }
            Some(capacity) => {
                let guarded = question
                    .read(capacity, |fetched| self.conclude(&fetched.reply, || buffer.relay(&fetched)));
                guarded.unwrap_or_else(|| self.pass_unchecked())
            }
        }
    }

    fn pass_unchecked(&self) -> Status {
        self.judge(
            [catalog::TOO_LARGE.found("the answer is too large to examine, and is passed through unchecked")],
            None,
        );
        self.buffer.forward(self.question, true, |reply| self.log(reply.status, reply.size, None, None))
    }

    /// Judges a reply from both sides, and has it delivered unless it is repaired or rejected.
    fn conclude(&self, reply: &Reply<'_>, deliver: impl FnOnce()) -> Status {
        let function = self.question.function();
        let name = self.question.name();
        let query = self.question.query();
        let mut findings = Vec::new();
        answer::check(query, reply, self.plan.obligation, &mut findings);
        if let Some(size) =
            reply.size.filter(|&size| size > ANSWER_LIMIT && reply.status.is_ok() && findings.is_empty())
        {
            findings.push(catalog::TOO_LARGE.found(format!("the driver gives a size of {size} bytes")));
        }
        let faulty = !findings.is_empty();
        // A missing NUL changes the size too, and shows only in the whole answer.
        let repaired = (PROCESS.settings.repair
            && (faulty || (reply.offered.is_none() && reply.status.is_ok())))
        .then(|| self.repaired())
        .flatten();
        let status = repaired.as_ref().map_or(reply.status, |answer| self.fit(answer));
        if let Some((offered, needed)) = reply.offered.zip(repaired.as_ref().map(Vec::len).or(reply.needed()))
        {
            findings.extend(call::buffer(query, offered, needed, status).filter(|_| needed <= ANSWER_LIMIT));
        }
        if query.is_none()
            && reply.status == Status::INVALID_VALUE
            && call::wrong_function(function, name, false).is_none()
        {
            findings.extend(call::wrong_function(function, name, true));
        }
        if self.plan.is_unstated && !status.is_ok() {
            findings.push(catalog::NOT_REPRODUCIBLE.found(
                "the profile does not state this answer, and this device has none: not reproducible here",
            ));
        }
        let only_driver = findings.iter().all(|finding| finding.rule.blame == Blame::Driver);
        let rejection = self
            .judge(findings, reply.bytes)
            .filter(|_| status.is_ok() && !(repaired.is_some() && only_driver));
        if let Some(rejection) = rejection {
            return self.log(rejection, None, None, None);
        }
        if let Some(answer) = &repaired {
            let original =
                || reply.bytes.map_or_else(|| reply.status.to_string(), |bytes| self.describe(bytes));
            return self.serve(answer, None, (faulty && PROCESS.reporter.traces).then(original).as_deref());
        }
        deliver();
        self.widen(reply.size.filter(|_| status.is_ok()));
        let value = reply.bytes.filter(|_| PROCESS.reporter.traces).map(|bytes| self.describe(bytes));
        self.log(status, reply.size, value, None)
    }

    /// The whole answer in its conforming form, if that is certain.
    fn repaired(&self) -> Option<Vec<u8>> {
        let row = self.question.query().filter(|row| !row.is(SIZED_BY_CALLER))?;
        let conforming = |fetched: Fetched<'_>| {
            let bytes = fetched.reply.bytes.filter(|_| fetched.reply.unwritten.is_empty())?;
            if !can_copy(bytes, 1) {
                return None;
            }
            repair::repaired(row, bytes)
                .or_else(|| answer::size_fits(row, bytes.len()).then(|| bytes.to_vec()))
        };
        quietly(|| self.question.whole(conforming))?
    }

    /// Fetches the driver's whole answer and judges the driver on it.
    fn fetch_checked<R>(&self, row: &Query, then: impl FnOnce(&Reply<'_>) -> R) -> Option<R> {
        self.question.whole(|fetched| {
            let mut findings = Vec::new();
            answer::check(Some(row), &fetched.reply, self.plan.obligation, &mut findings);
            self.judge(findings, fetched.reply.bytes);
            then(&fetched.reply)
        })
    }

    fn serve_stored(&self, row: &Query, stored: &Stored) -> Status {
        let real = stored.driver.get().unwrap_or_else(|| {
            let summarise = |reply: &Reply<'_>| DriverAnswer {
                size: reply.bytes.map_or(0, <[u8]>::len),
                text: reply.bytes.map_or_else(|| reply.status.to_string(), |bytes| self.describe(bytes)),
            };
            // What only the profile has is never asked of the driver.
            let real = self.plan.obligation.must_answer.then(|| self.fetch_checked(row, summarise)).flatten();
            let real = crate::os::keep(Box::new(
                real.unwrap_or(DriverAnswer { size: 0, text: "(not asked)".into() }),
            ));
            stored.driver.set(Some(real));
            real
        });
        let answer = match &stored.bytes {
            Ok(answer) => answer,
            Err(status) => return self.log(*status, None, None, Some(&real.text)),
        };
        match self.buffer.capacity() {
            None => stored.probed.store(true, Relaxed),
            Some(offered) => {
                let guessed = || {
                    call::fits_only_clamped(offered, answer.len(), real.size)
                        .filter(|_| !stored.probed.load(Relaxed))
                };
                self.judge(
                    call::buffer(Some(row), offered, answer.len(), self.fit(answer)).or_else(guessed),
                    None,
                );
            }
        }
        self.serve(answer, stored.text.as_deref(), Some(&real.text))
    }

    fn rewrite(&self, row: &Query, rewrite: &Rewrite) -> Status {
        let copy = |reply: &Reply<'_>| match reply.bytes {
            Some(bytes) => can_copy(bytes, COPIES_IN_A_REWRITE).then(|| Ok(bytes.to_vec())),
            None => Some(Err(reply.status)),
        };
        let Some(fetched) = self.fetch_checked(row, copy).flatten() else { return self.pass_unchecked() };
        let real = match fetched {
            Ok(real) => real,
            Err(status) => return self.log(status, None, None, None),
        };
        let is_shown = |address: u64| {
            self.world
                .root_device(Handle::from_address(address as usize))
                .is_none_or(|device| device.hidden.is_none())
        };
        let place = |&address: &u64| {
            self.world
                .platforms
                .iter()
                .flat_map(|platform| &platform.shown)
                .position(|&d| self.world.devices[d].handle.address() as u64 == address)
        };
        let answer = match (rewrite, Value::decode(row.ty, &real)) {
            (Rewrite::AtMost(limit), Value::Int(value)) => Value::Int(value.min(*limit)).encode(row.ty),
            (Rewrite::Become(value), _) => Value::Int(*value).encode(row.ty),
            (Rewrite::StricterThan(parents), own) => stricter(row, &own, parents).encode(row.ty),
            (Rewrite::StripPrelude, _) => kernels::without_prelude(&real).unwrap_or_else(|| real.clone()),
            (Rewrite::RenumberLog, _) => self
                .source()
                .and_then(|source| kernels::renumber_log(&real, &source))
                .unwrap_or_else(|| real.clone()),
            (Rewrite::ShownDevices, Value::Int(device)) if !is_shown(device) => Vec::new(),
            (Rewrite::ShownDevices, Value::Ints(mut devices)) => {
                devices.retain(|&device| is_shown(device));
                devices.sort_by_cached_key(place);
                Value::Ints(devices).encode(row.ty)
            }
            _ => real.clone(),
        };
        let status = self.fit(&answer);
        self.judge(
            self.buffer.capacity().and_then(|offered| call::buffer(Some(row), offered, answer.len(), status)),
            None,
        );
        self.serve(
            &answer,
            None,
            (answer != real && PROCESS.reporter.traces).then(|| self.describe(&real)).as_deref(),
        )
    }

    /// The source of the program that is asked about, as its compiler got it.
    fn source(&self) -> Option<Vec<u8>> {
        // SAFETY: the driver has just answered a query about this program.
        let question = unsafe {
            self.driver?.question(
                Function::Program,
                self.question.object(),
                Arguments::None,
                CL_PROGRAM_SOURCE,
            )
        };
        let copy = |fetched: Fetched<'_>| {
            let source = until_nul(fetched.reply.bytes?);
            can_copy(source, COPIES_IN_A_REWRITE).then(|| source.to_vec())
        };
        quietly(|| question.whole(copy))?
    }

    /// The status that serving `answer` will give.
    fn fit(&self, answer: &[u8]) -> Status {
        if self.buffer.capacity().is_some_and(|capacity| capacity < answer.len()) {
            Status::INVALID_VALUE
        } else {
            Status::SUCCESS
        }
    }

    fn serve(&self, answer: &[u8], text: Option<&str>, driver_value: Option<&str>) -> Status {
        let status = self.buffer.serve(answer);
        let size = status.is_ok().then_some(answer.len());
        self.widen(size);
        let was_read = size.is_some() && self.buffer.capacity().is_some() && PROCESS.reporter.traces;
        let value = was_read.then(|| text.map_or_else(|| self.describe(answer), String::from));
        let driver_value = driver_value.filter(|&real| value.as_ref().is_some_and(|shown| shown != real));
        self.log(status, size, value, driver_value)
    }

    /// Under `repair`, makes all of a too-wide variable hold the value.
    fn widen(&self, size: Option<usize>) {
        let too_wide = self
            .buffer
            .capacity()
            .zip(size)
            .is_some_and(|(offered, size)| call::is_too_wide(self.question.query(), offered, size));
        if PROCESS.settings.repair && too_wide {
            self.buffer.write_at(4, &[0; 4]);
        }
    }

    fn describe(&self, bytes: &[u8]) -> String {
        let shown = &bytes[..bytes.len().min(LOGGED_BYTES)];
        let mut description = match self.question.query() {
            Some(row) if row.ty.element == Element::Char => text::unicode(until_nul(shown)),
            Some(row) => text::render(row.ty, &Value::decode(row.ty, shown)),
            None => text::hex(shown),
        };
        if shown.len() < bytes.len() {
            description += &format!("… ({} bytes in all)", bytes.len());
        }
        description
    }

    fn log(
        &self,
        status: Status,
        size_ret: Option<usize>,
        value: Option<String>,
        driver_value: Option<&str>,
    ) -> Status {
        if PROCESS.reporter.traces {
            let outcome = Outcome {
                size: Some(self.buffer.capacity().unwrap_or(0)),
                size_ret,
                status: status.name(),
                value: value.map(Cow::from),
                driver_value,
                quoted: self.question.query().is_some_and(|row| row.ty.element == Element::Char),
                arguments: None,
            };
            PROCESS.reporter.call(&self.site(), &outcome);
        }
        status
    }
}
