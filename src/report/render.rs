//! One record, as text or as a line of JSON.

use super::finding::{FindingRecord, RepeatsRecord};
use super::line::Line;
use crate::event::{Outcome, Severity, Site};
use crate::spec::text::is_unsafe_to_print;
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Text,
    Jsonl,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Record<'a> {
    Enter {
        pid: u32,
        thread: u32,
        #[serde(flatten)]
        site: &'a Site<'a>,
    },
    Call {
        pid: u32,
        thread: u32,
        #[serde(flatten)]
        site: &'a Site<'a>,
        #[serde(flatten)]
        outcome: &'a Outcome<'a>,
    },
    Finding(FindingRecord<'a>),
    Repeats(RepeatsRecord<'a>),
    Callback {
        pid: u32,
        thread: u32,
        message: &'a str,
    },
    Message {
        pid: u32,
        severity: Severity,
        message: &'a str,
    },
}

/// One line of JSON that is also safe to show on a terminal.
pub fn json_line(value: &impl Serialize) -> String {
    safe_json(serde_json::to_string(value).unwrap_or_default())
}

/// Escapes what JSON allows and a terminal would obey, and ends the line.
pub fn safe_json(mut line: String) -> String {
    if !line.is_ascii() || line.contains('\x7F') {
        let escape = |c: char| {
            if is_unsafe_to_print(c) && c != '\n' { format!("\\u{:04x}", u32::from(c)) } else { c.into() }
        };
        line = line.chars().map(escape).collect();
    }
    line.push('\n');
    line
}

impl Line {
    fn outcome(&mut self, outcome: &Outcome<'_>) -> &mut Self {
        let quote = if outcome.quoted { "\"" } else { "" };
        self.put(" = ").put(&outcome.status);
        if let Some(size) = outcome.size {
            self.put(" size=").number(size);
        }
        if let Some(size) = outcome.size_ret {
            self.put(" size_ret=").number(size);
        }
        if let Some(timing) = outcome.timing {
            self.put(" start_ns=").number(timing.start_ns).put(" duration_ns=").number(timing.duration_ns);
        }
        if let Some(value) = &outcome.value {
            self.put(": ").put(quote).foreign(value).put(quote);
        }
        if let Some(value) = &outcome.driver_value {
            self.put(" (driver: ").put(quote).foreign(value).put(quote).put(")");
        }
        self
    }
}

impl Record<'_> {
    pub fn render(&self, format: Format) -> Vec<u8> {
        if format == Format::Jsonl {
            return json_line(self).into_bytes();
        }
        let mut line = Line(String::with_capacity(1024));
        line.put("clguard: ");
        match self {
            Self::Enter { pid, thread, site } => line.origin("enter", *pid, *thread).site(site, None),
            Self::Call { pid, thread, site, outcome } => {
                line.origin("call", *pid, *thread).site(site, outcome.arguments.as_deref()).outcome(outcome)
            }
            Self::Finding(finding) => line.finding(finding),
            Self::Repeats(repeats) => line.repeats(repeats),
            Self::Callback { pid, thread, message } => {
                line.origin("callback", *pid, *thread).foreign(message)
            }
            Self::Message { severity, message, .. } => line.put(severity.name()).put(": ").foreign(message),
        }
        .put("\n");
        line.0.into_bytes()
    }
}
