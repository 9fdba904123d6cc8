//! A finding's way into the log: muting, counting, the repeat limit, and its record.

use super::line::Line;
use super::render::Record;
use super::repeats::Repeats;
use super::{RAW_BYTES, Reporter, TARGETS, enabled, level, thread_number};
use crate::event::{Blame, Finding, Related, Severity, Site};
use crate::spec::text;
use crate::stack::{self, Frame, Trace};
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
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub stack: Vec<Frame>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub related: Vec<RelatedRecord<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bytes: Option<String>,
    pub help: &'a str,
    /// The repeat limit is reached.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub last_shown: bool,
}

#[derive(Serialize)]
pub struct RelatedRecord<'a> {
    what: &'a str,
    stack: Vec<Frame>,
}

impl<'a> RelatedRecord<'a> {
    fn new(related: &'a Related) -> Self {
        Self { what: &related.what, stack: related.stack.trace().frames }
    }
}

#[derive(Serialize)]
pub struct RepeatsRecord<'a> {
    pid: u32,
    rule: &'a str,
    #[serde(flatten)]
    site: &'a Site<'a>,
    count: u64,
    /// The one frame that the count is for, if the findings had a stack.
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    stack: &'a [Frame],
}

impl Reporter {
    pub fn is_muted(&self, site: &Site<'_>, finding: &Finding) -> bool {
        self.options.mute.iter().any(|mute| mute.matches(finding.rule.id, &site.query))
    }

    /// Counts the finding, and logs it unless it is past the repeat limit.
    #[inline(never)]
    pub fn finding(&self, site: &Site<'_>, finding: &Finding, answer: Option<&[u8]>) {
        if let Some(tally) = &self.tally {
            tally.count_finding(finding);
        }
        if !enabled(&self.filter, TARGETS[1], level(finding.severity)) {
            return;
        }
        let trace = match finding.place {
            Some(earlier) => earlier.trace(),
            None if finding.shows_stack => stack::current(),
            None => Trace::default(),
        };
        let limit = self.options.repeat_limit;
        let count =
            self.repeats.get_or_make(Repeats::default).count(finding.rule.id, site, trace.frames.first());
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
            caller: trace.caller,
            stack: trace.frames,
            related: finding.related.iter().map(RelatedRecord::new).collect(),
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
        for entry in self.repeats.get().into_iter().flat_map(Repeats::entries) {
            let count = entry.count();
            if limit == 0 || count <= limit {
                continue;
            }
            let record = RepeatsRecord {
                pid: self.output.pid(),
                rule: entry.rule,
                site: &entry.site,
                count,
                stack: entry.place.as_slice(),
            };
            self.write(&Record::Repeats(record), false);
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
        self.stack("", &finding.stack);
        for related in &finding.related {
            self.stack(&format!("{} ", related.what), &related.stack);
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
        self.put(" occurred ").number(repeats.count).put(" times");
        if let Some(frame) = repeats.stack.first() {
            self.put(" at ").frame(frame);
        }
        self
    }

    fn stack(&mut self, prefix: &str, frames: &[Frame]) {
        let Some((first, rest)) = frames.split_first() else { return };
        self.put("\n  ").put(prefix).put("at ").frame(first);
        for frame in rest {
            self.put("\n     ").frame(frame);
        }
    }

    fn frame(&mut self, frame: &Frame) -> &mut Self {
        match &frame.function {
            Some(function) => self.foreign(function).put(" (").location(frame).put(")"),
            None => self.location(frame),
        }
    }

    /// `blur.cpp:88`, or else `libblur.so+0x11a8`.
    fn location(&mut self, frame: &Frame) -> &mut Self {
        if let (Some(file), Some(line)) = (frame.file_name(), frame.line) {
            return self.foreign(file).put(":").number(line);
        }
        self.foreign(frame.module.as_deref().unwrap_or("?"));
        if let Some(offset) = &frame.offset {
            self.put("+").put(offset);
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use super::super::Format;
    use super::*;

    fn with_line(function: &str, file: &str, line: u32) -> Frame {
        Frame {
            function: Some(function.into()),
            file: Some(file.into()),
            line: Some(line),
            ..Frame::default()
        }
    }

    fn stripped() -> Frame {
        Frame { module: Some("app".into()), offset: Some("0x11a8".into()), ..Frame::default() }
    }

    fn render(stack: Vec<Frame>, format: Format) -> String {
        let record = FindingRecord {
            pid: 1,
            thread: 1,
            rule: "app-rule",
            severity: Severity::Error,
            blame: Blame::Application,
            site: &Site::new("clFinish", "", ""),
            arguments: None,
            message: "wrong",
            build_log: None,
            caller: None,
            stack,
            related: Vec::new(),
            bytes: None,
            help: "fix it",
            last_shown: false,
        };
        String::from_utf8(Record::Finding(record).render(format)).unwrap()
    }

    #[test]
    fn each_frame_is_a_line_with_what_is_known_of_it() {
        let named = Frame { function: Some("run".into()), ..stripped() };
        let text =
            render(vec![with_line("Blur::apply", "/src/blur.cpp", 88), named, stripped()], Format::Text);
        let expected = ["  at Blur::apply (blur.cpp:88)", "     run (app+0x11a8)", "     app+0x11a8"];
        assert_eq!(text.lines().collect::<Vec<_>>()[2..5], expected);
    }

    #[test]
    fn names_and_paths_are_escaped() {
        let text = render(vec![with_line("a\x1b[2J", "/src/b\n.c", 1)], Format::Text);
        assert_eq!(text.lines().nth(2), Some(r"  at a\x1b[2J (b\n.c:1)"));
    }

    #[test]
    fn json_leaves_out_what_is_unknown() {
        let json = render(vec![with_line("f", "/src/f.c", 2), stripped()], Format::Jsonl);
        let stack =
            r#""stack":[{"function":"f","file":"/src/f.c","line":2},{"module":"app","offset":"0x11a8"}]"#;
        assert!(json.contains(stack), "{json}");
        assert!(!render(Vec::new(), Format::Jsonl).contains("stack"));
    }

    #[test]
    fn a_total_names_its_place() {
        let (site, stack) = (Site::new("clFinish", "", ""), [with_line("tune", "/src/tune.c", 7)]);
        let record = RepeatsRecord { pid: 1, rule: "app-rule", site: &site, count: 12, stack: &stack };
        let mut line = Line(String::new());
        line.repeats(&record);
        assert_eq!(line.0, "repeats: app-rule in clFinish() occurred 12 times at tune (tune.c:7)");
    }
}
