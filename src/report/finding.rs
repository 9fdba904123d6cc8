//! A finding's way into the log: muting, counting, the repeat limit, and its record.

use super::line::Line;
use super::render::Record;
use super::repeats::Repeats;
use super::{RAW_BYTES, Reporter, TARGETS, enabled, level, thread_number};
use crate::event::{Blame, Finding, Severity, Site};
use crate::os;
use crate::spec::text;
use serde::Serialize;

#[derive(Serialize)]
pub struct FindingRecord<'a> {
    pub pid: u32,
    pub thread: u32,
    pub rule: &'a str,
    pub severity: Severity,
    pub blame: Blame,
    #[serde(flatten)]
    pub site: &'a Site<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arguments: Option<&'a str>,
    pub message: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub build_log: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub caller: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bytes: Option<String>,
    pub help: &'a str,
    /// The repeat limit is reached.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub last_shown: bool,
}

#[derive(Serialize)]
pub struct RepeatsRecord<'a> {
    pid: u32,
    rule: &'a str,
    #[serde(flatten)]
    site: &'a Site<'a>,
    count: u64,
}

impl Reporter {
    pub fn is_muted(&self, site: &Site<'_>, finding: &Finding) -> bool {
        self.options.mute.iter().any(|mute| mute.matches(finding.rule.id, &site.query))
    }

    /// Counts the finding, and logs it unless it is past the repeat limit.
    pub fn finding(&self, site: &Site<'_>, finding: &Finding, answer: Option<&[u8]>) {
        if let Some(tally) = &self.tally {
            tally.count_finding(finding);
        }
        if !enabled(&self.filter, TARGETS[1], level(finding.severity)) {
            return;
        }
        let limit = self.options.repeat_limit;
        let count = self.repeats.get_or_make(Repeats::default).count(finding.rule, site);
        if limit != 0 && count > limit {
            return;
        }
        let by_application = finding.rule.blame == Blame::Application;
        let record = FindingRecord {
            pid: self.output.pid(),
            thread: thread_number(),
            rule: finding.rule.id,
            severity: finding.severity,
            blame: finding.rule.blame,
            site,
            arguments: finding.arguments.as_deref(),
            message: &finding.message,
            build_log: finding.build_log.as_deref(),
            caller: finding.shows_stack.then(os::caller).flatten(),
            bytes: answer
                .filter(|_| !by_application)
                .map(|bytes| text::hex(&bytes[..bytes.len().min(RAW_BYTES)])),
            help: finding.rule.fix,
            last_shown: count == limit,
        };
        self.write(&Record::Finding(record), true);
    }

    /// The totals of the findings that went past the repeat limit.
    pub(super) fn log_repeats(&self) {
        let limit = self.options.repeat_limit;
        for (rule, site, count) in self.repeats.get().into_iter().flat_map(Repeats::totals) {
            if limit != 0 && count > limit {
                self.write(
                    &Record::Repeats(RepeatsRecord { pid: self.output.pid(), rule, site, count }),
                    false,
                );
            }
        }
    }
}

impl Line {
    pub fn finding(&mut self, finding: &FindingRecord<'_>) -> &mut Self {
        self.put(finding.severity.name())
            .put("[")
            .put(finding.rule)
            .put("] ")
            .site(finding.site, finding.arguments);
        self.put("\n  ").foreign(finding.message);
        for line in finding.build_log.unwrap_or_default().lines() {
            self.put("\n  | ").foreign(line);
        }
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

    pub fn repeats(&mut self, repeats: &RepeatsRecord<'_>) -> &mut Self {
        self.put("repeats: ").put(repeats.rule).put(" in ").site(repeats.site, None);
        self.put(" occurred ").number(repeats.count).put(" times")
    }
}
