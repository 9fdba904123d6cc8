//! One call of the application's, on its way through the pipeline.

use super::names::{Names, object_name};
use crate::api::types::Text;
use crate::api::{Arguments, Decoded, Detail, Dispatch, Handle, Memory, Pointer, Returned, Role, Row, Show};
use crate::event::{Blame, Finding, Outcome, Severity, Site, Timing};
use crate::rules;
use crate::spec::{Query, Status};
use crate::state::{PROCESS, Process, World, shield};
use std::any::Any;
use std::borrow::Cow;
use std::cell::{Cell, OnceCell};

/// Where a call goes after us.
#[derive(Clone, Copy)]
pub struct Route {
    /// For calls of our own too.
    pub next: &'static Dispatch,
    /// The function that the application meant.
    pub function: Pointer,
    /// For a function that was found by name, the platform that it was asked of. Otherwise NULL.
    pub platform: Handle,
}

/// How far findings have explained a failure of the call, so that one mistake is one error.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Explained {
    /// The failure gets a finding of its own.
    No,
    /// An error or warning gave a cause before the call. The status follows as a note.
    Foreseen,
    /// Nothing follows. A finding has the status already or is muted, or the failure is the clamp's
    /// or the loader's.
    Fully,
}

pub struct Call<'a> {
    pub process: &'static Process,
    pub route: Route,
    pub world: &'static World,
    pub row: &'static Row,
    /// As the application gave them.
    pub arguments: &'a Arguments,
    pub decoded: Decoded,
    object: OnceCell<Cow<'static, str>>,
    explained: Cell<Explained>,
    /// The status that a finding has said the call must get.
    foreseen_status: Cell<Option<Status>>,
    description: Cell<Option<Box<Outcome<'static>>>>,
}

/// What the driver is to get. The steps before the call may edit it.
pub struct Outgoing {
    pub arguments: Arguments,
    pub function: Pointer,
    /// For a build that an option of ours may make fail: the options to build with again.
    pub options_for_retry: Option<Text>,
    kept: Vec<Box<dyn Any>>,
}

/// What to do with a call that has been checked.
pub enum Verdict {
    Forward,
    Refuse(Status),
    /// The call only asks something, and the view decides what it is told.
    Answer,
    /// Calls of our own have done its work, as for a buffer with guard zones.
    Done(Returned),
}

/// How a call ended.
#[derive(Clone, Copy)]
pub struct Ended {
    pub returned: Returned,
    /// `None` if it returned NULL and gave no status.
    pub status: Option<Status>,
    /// What the driver wrote to `errcode_ret`.
    pub written: Option<Status>,
    /// The driver has not seen the call.
    pub was_refused: bool,
    pub timing: Option<Timing>,
}

impl Ended {
    pub fn succeeded(&self) -> bool {
        self.status == Some(Status::SUCCESS)
    }
}

impl Outgoing {
    pub fn new(arguments: Arguments, function: Pointer) -> Self {
        Self { arguments, function, options_for_retry: None, kept: Vec::new() }
    }

    /// Of a build or a compilation.
    pub fn set_options(&mut self, options: Text) {
        match &mut self.arguments {
            Arguments::clBuildProgram(build) => build.options = options,
            Arguments::clCompileProgram(compile) => compile.options = options,
            _ => {}
        }
    }

    /// Keeps `values` until the call has ended, for an edited argument to point to.
    pub fn keep<T: 'static>(&mut self, values: Vec<T>) -> *const T {
        let start = values.as_ptr();
        self.kept.push(Box::new(values));
        start
    }
}

impl<'a> Call<'a> {
    pub fn new(route: Route, world: &'static World, arguments: &'a Arguments, decoded: Decoded) -> Self {
        Self {
            process: &PROCESS,
            route,
            world,
            row: arguments.id().row(),
            arguments,
            decoded,
            object: OnceCell::new(),
            explained: Cell::new(Explained::No),
            foreseen_status: Cell::new(None),
            description: Cell::new(None),
        }
    }

    /// The name of the first handle. It is looked up once.
    pub fn object(&self) -> &str {
        self.object.get_or_init(|| match self.decoded.subject {
            Some((kind, handle)) => object_name(self.world, kind, handle),
            None => "".into(),
        })
    }

    pub fn site(&self) -> Site<'_> {
        Site::new(self.row.name, self.object(), self.query_name())
    }

    fn query_name(&self) -> Cow<'static, str> {
        let Role::Query(function) = self.row.role else { return "".into() };
        let name = self.decoded.query.name;
        if let Some(row) = Query::find(function, name) {
            return row.name.into();
        }
        match rules::call::wrong_function(function, name, false).and(Query::by_value(name)) {
            Some(another_functions) => another_functions.name.into(),
            None => format!("0x{name:04X}").into(),
        }
    }

    /// Reports `findings`. Returns the status to refuse the call with.
    pub fn judge(&self, findings: impl IntoIterator<Item = Finding>) -> Option<Status> {
        self.judge_answer(findings, None)
    }

    /// The same, for findings about the bytes of `answer`.
    pub fn judge_answer(
        &self,
        findings: impl IntoIterator<Item = Finding>,
        answer: Option<&[u8]>,
    ) -> Option<Status> {
        let findings: Vec<Finding> = findings.into_iter().collect();
        if findings.is_empty() {
            return None;
        }
        self.judge_at(&self.site(), findings, answer)
    }

    #[cold]
    pub fn judge_at(
        &self,
        site: &Site<'_>,
        mut findings: Vec<Finding>,
        answer: Option<&[u8]>,
    ) -> Option<Status> {
        let heading = self.heading();
        for finding in &mut findings {
            finding.arguments = heading.clone();
            if (finding.rule.blame == Blame::Driver && !finding.refuses) || finding.severity == Severity::Note
            {
                continue;
            }
            self.foreseen_status.set(Some(finding.rejection));
            let needs_no_other = finding.refuses || self.process.reporter.is_muted(site, finding);
            self.explain(if needs_no_other { Explained::Fully } else { Explained::Foreseen });
        }
        self.process.judge(site, findings, answer)
    }

    /// The other objects of the call, and an argument's index.
    pub fn heading(&self) -> Option<String> {
        if !self.process.settings.checks.hooks_every_call() {
            return None;
        }
        Some(self.show_doubtful(Detail::Heading)).filter(|heading| !heading.is_empty())
    }

    /// The inputs but the first handle, of a call that the driver has not accepted.
    pub fn show_doubtful(&self, detail: Detail) -> String {
        // SAFETY: doubtful memory is tested before it is read.
        unsafe { self.show(Memory::Doubtful, detail) }
    }

    /// # Safety
    /// `memory` is true of the arguments.
    pub unsafe fn show(&self, memory: Memory, detail: Detail) -> String {
        let names = Names(self.world);
        let mut show = Show::new(&names, memory, detail);
        // SAFETY: the caller's contract.
        unsafe { self.arguments.show(&mut show) };
        show.into_text()
    }

    pub fn explain(&self, how_far: Explained) {
        self.explained.set(self.explained.get().max(how_far));
    }

    /// The status that goes with the cause that was given before the call, if one was.
    pub fn foreseen_status(&self) -> Option<Status> {
        self.foreseen_status.get().filter(|_| self.explained() == Explained::Foreseen)
    }

    pub fn explained(&self) -> Explained {
        self.explained.get()
    }

    /// Gives a trace the call's arguments and result in other words than their types would. The
    /// driver may have been called by now, so a panic stops here.
    pub fn describe(&self, description: impl FnOnce() -> Outcome<'static>) {
        if self.process.reporter.traces {
            self.description.set(shield(description).map(Box::new));
        }
    }

    pub fn take_description(&self) -> Option<Outcome<'static>> {
        self.description.take().map(|description| *description)
    }
}
