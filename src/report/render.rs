//! One record, as text or as a line of JSON.

use crate::event::{Blame, Outcome, Severity, Site};
use crate::spec::text::{is_unsafe_to_print, push_escaped};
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
    Repeats {
        pid: u32,
        rule: &'a str,
        #[serde(flatten)]
        site: &'a Site<'a>,
        count: u64,
    },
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

#[derive(Serialize)]
pub struct FindingRecord<'a> {
    pub pid: u32,
    pub thread: u32,
    pub rule: &'a str,
    pub severity: Severity,
    pub blame: Blame,
    #[serde(flatten)]
    pub site: &'a Site<'a>,
    pub message: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub caller: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bytes: Option<String>,
    pub help: &'a str,
    /// The repeat limit is reached.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub last_shown: bool,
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

/// Built by appending, since the formatting machinery would be most of a trace's cost.
struct Line(String);

impl Line {
    #[inline(always)]
    fn put(&mut self, text: &str) -> &mut Self {
        self.0.push_str(text);
        self
    }

    /// For text from a driver or a user.
    fn foreign(&mut self, text: &str) -> &mut Self {
        push_escaped(&mut self.0, text);
        self
    }

    fn number(&mut self, number: impl itoa::Integer) -> &mut Self {
        self.put(itoa::Buffer::new().format(number))
    }

    fn origin(&mut self, kind: &str, pid: u32, thread: u32) -> &mut Self {
        self.put(kind).put("[").number(pid).put(":").number(thread).put("] ")
    }

    fn site(&mut self, site: &Site<'_>, arguments: Option<&str>) -> &mut Self {
        self.put(&site.function).put("(");
        let mut separator = "";
        for own in [&site.object, &site.query].into_iter().filter(|part| !part.is_empty()) {
            self.put(std::mem::replace(&mut separator, ", ")).put(own);
        }
        if let Some(arguments) = arguments {
            self.put(separator).foreign(arguments);
        }
        self.put(")")
    }

    fn outcome(&mut self, outcome: &Outcome<'_>) -> &mut Self {
        let quote = if outcome.quoted { "\"" } else { "" };
        self.put(" = ").put(&outcome.status);
        if let Some(size) = outcome.size {
            self.put(" size=").number(size);
        }
        if let Some(size) = outcome.size_ret {
            self.put(" size_ret=").number(size);
        }
        if let Some(value) = &outcome.value {
            self.put(": ").put(quote).foreign(value).put(quote);
        }
        if let Some(value) = &outcome.driver_value {
            self.put(" (driver: ").put(quote).foreign(value).put(quote).put(")");
        }
        self
    }

    fn finding(&mut self, finding: &FindingRecord<'_>) -> &mut Self {
        self.put(finding.severity.name()).put("[").put(finding.rule).put("] ").site(finding.site, None);
        self.put("\n  ").foreign(finding.message);
        if let Some(bytes) = finding.bytes.as_ref().filter(|bytes| !bytes.is_empty()) {
            self.put("\n  bytes: ").put(bytes);
        }
        if let Some(caller) = &finding.caller {
            self.put("\n  called from ").foreign(caller);
        }
        self.put("\n  help: ").put(finding.help).put(". `clguard explain ").put(finding.rule).put("`");
        self.put(if finding.last_shown {
            "\n  repeat limit reached: further repeats are counted, not shown"
        } else {
            ""
        })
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
            Self::Repeats { rule, site, count, .. } => line
                .put("repeats: ")
                .put(rule)
                .put(" in ")
                .site(site, None)
                .put(" occurred ")
                .number(*count)
                .put(" times"),
            Self::Callback { pid, thread, message } => {
                line.origin("callback", *pid, *thread).foreign(message)
            }
            Self::Message { severity, message, .. } => line.put(severity.name()).put(": ").foreign(message),
        }
        .put("\n");
        line.0.into_bytes()
    }
}
