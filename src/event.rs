//! What passes between the layers: a driver's reply, a finding about it, a record of the call.
#![forbid(unsafe_code)]

use crate::spec::Status;
use crate::stack::StackId;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Blame {
    Application,
    Driver,
}

impl Blame {
    pub fn name(self) -> &'static str {
        if self == Self::Driver { "driver" } else { "application" }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    Note,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
        }
    }
}

#[derive(Debug, PartialEq)]
pub struct Rule {
    pub id: &'static str,
    pub blame: Blame,
    /// The highest that its findings have.
    pub severity: Severity,
    pub section: &'static str,
    pub explanation: &'static str,
    pub fix: &'static str,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub rule: &'static Rule,
    pub severity: Severity,
    pub message: String,
    /// What `on-error=reject` returns.
    pub rejection: Status,
    /// The call fails with that status whatever `on-error` and `mute` say, as under `enforce`.
    pub refuses: bool,
    /// For a rule about several answers: the queries, the one at fault first.
    pub queries: Vec<u32>,
    /// The arguments that tell the call from its neighbours, after those that its [`Site`] names.
    pub arguments: Option<String>,
    pub build_log: Option<String>,
    /// Whether the log shows the application's call stack.
    pub shows_stack: bool,
    /// The stack to show in place of the present one, for a finding about an earlier call.
    pub place: Option<StackId>,
    pub related: Vec<Related>,
    /// The call is past a limit, and the program may be trying it in order to fall back.
    pub is_trial: bool,
}

/// Another place that a finding is about.
#[derive(Clone, Debug, PartialEq)]
pub struct Related {
    /// What happened there, such as `released`.
    pub what: Cow<'static, str>,
    pub stack: StackId,
}

impl Finding {
    /// No more than a warning, where the rule's source is weak for this case.
    pub fn weakened_if(self, weak: bool) -> Self {
        let severity = if weak { self.severity.max(Severity::Warning) } else { self.severity };
        Self { severity, ..self }
    }

    pub fn related_to(mut self, what: impl Into<Cow<'static, str>>, stack: Option<StackId>) -> Self {
        if let Some(stack) = stack {
            self.related.push(Related { what: what.into(), stack });
        }
        self
    }

    pub fn about(self, queries: &[u32]) -> Self {
        Self { queries: queries.into(), ..self }
    }

    pub fn rejected_with(self, rejection: Status) -> Self {
        Self { rejection, ..self }
    }

    pub fn refusing_with(self, rejection: Status) -> Self {
        Self { rejection, refuses: true, ..self }
    }
}

/// What a driver did with one info call.
#[derive(Clone, Debug)]
pub struct Reply<'a> {
    pub status: Status,
    /// The size of the buffer that it was given; `None` for a size probe.
    pub offered: Option<usize>,
    /// What it stored in `param_value_size_ret`.
    pub size: Option<usize>,
    /// Whether it was given a `param_value_size_ret` at all.
    pub size_asked: bool,
    /// The part of the answer that lies in the buffer; `None` if we did not see it.
    pub bytes: Option<&'a [u8]>,
    /// The offsets in `bytes` that it never wrote. They read as 0.
    pub unwritten: &'a [usize],
    /// How many bytes it wrote past the buffer, as far as the guard shows.
    pub overrun: usize,
    /// A size probe of our own, made when the reply alone is ambiguous.
    pub probe: Option<Result<usize, Status>>,
}

impl Reply<'_> {
    pub fn new(status: Status, offered: Option<usize>, size: Option<usize>) -> Self {
        Self { status, offered, size, size_asked: true, bytes: None, unwritten: &[], overrun: 0, probe: None }
    }

    /// The size that the whole answer has, by the driver's own word.
    pub fn needed(&self) -> Option<usize> {
        let probed = self.probe.and_then(Result::ok);
        if self.status.is_ok() { probed.max(self.size) } else { probed }
    }
}

/// Where a call or finding happened.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Site<'a> {
    pub function: Cow<'a, str>,
    #[serde(default, skip_serializing_if = "str::is_empty")]
    pub object: Cow<'a, str>,
    #[serde(default, skip_serializing_if = "str::is_empty")]
    pub query: Cow<'a, str>,
}

impl<'a> Site<'a> {
    pub fn new(function: &'a str, object: impl Into<Cow<'a, str>>, query: impl Into<Cow<'a, str>>) -> Self {
        Self { function: function.into(), object: object.into(), query: query.into() }
    }
}

/// How one of the application's calls ended.
#[derive(Debug, Default, Serialize)]
pub struct Outcome<'a> {
    /// Arguments that the site does not name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arguments: Option<String>,
    /// The buffer's size; 0 for a size probe.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size_ret: Option<usize>,
    pub status: Cow<'static, str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<Cow<'a, str>>,
    /// What the driver said, where the application was shown something else.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub driver_value: Option<Cow<'a, str>>,
    #[serde(flatten)]
    pub timing: Option<Timing>,
    /// Whether the values are strings, which the text format quotes.
    #[serde(skip)]
    pub quoted: bool,
}

/// When a call was passed on, by the system's monotonic clock, and how long it took.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Timing {
    pub start_ns: u64,
    pub duration_ns: u64,
}
