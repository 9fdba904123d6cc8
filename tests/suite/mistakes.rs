//! Plays the scenes of `tests/clients/mistakes`, and compares their findings with a table.

use crate::harness::*;
use cl_sys::cl_int;
use serde_json::Value;

/// One client, with a row for each of its scenes.
pub struct Subject {
    pub client: &'static str,
    /// The groups that it is played under.
    pub checks: &'static str,
    pub scenes: &'static [Scene],
}

#[derive(Clone, Copy)]
pub struct Scene {
    pub name: &'static str,
    pub rule: &'static str,
    /// Of each finding of the rule, in order.
    severities: &'static [&'static str],
    /// What the first one's message must have, besides the numbers that the scene prints.
    parts: &'static [&'static str],
    /// The status that the scene must get in place of the driver's.
    refusal: Option<cl_int>,
    machine: fn() -> Setup,
    mode: Mode,
}

type Parts = &'static [&'static str];

pub const fn error(name: &'static str, rule: &'static str, parts: Parts) -> Scene {
    Scene { name, rule, severities: &["error"], parts, refusal: None, machine: pocl, mode: Layer }
}

pub const fn warning(name: &'static str, rule: &'static str, parts: Parts) -> Scene {
    error(name, rule, parts).raised_as(&["warning"])
}

pub const fn note(name: &'static str, rule: &'static str, parts: Parts) -> Scene {
    error(name, rule, parts).raised_as(&["note"])
}

/// A call over a limit, from which the program does not fall back.
pub const fn warning_then_error(name: &'static str, rule: &'static str, parts: Parts) -> Scene {
    error(name, rule, parts).raised_as(&["warning", "error"])
}

pub fn pocl() -> Setup {
    on(&[Pocl])
}

pub fn rusticl() -> Setup {
    on(&[Rusticl])
}

pub fn oclgrind() -> Setup {
    on(&[Oclgrind])
}

pub fn checking(machine: Setup, mode: Mode) -> Setup {
    machine.attach(mode).set("checks", "all").set("clamp", "off")
}

pub fn client(name: &str) -> String {
    compile(&format!("mistakes/{name}"), &format!("mistakes-{name}"), &["-lOpenCL", "-pthread"])
}

pub fn message(finding: &Value) -> &str {
    finding["message"].as_str().unwrap()
}

pub fn functions(stack: &Value) -> Vec<&str> {
    let frames = stack.as_array().into_iter().flatten();
    frames.filter_map(|frame| frame["function"].as_str()).collect()
}

/// Whether `part` is in `text`, and not as a piece of a longer number or name.
pub fn mentions(text: &str, part: &str) -> bool {
    let continues = |next: Option<char>| next.is_some_and(|c| c.is_alphanumeric() || c == '_' || c == '#');
    text.match_indices(part).any(|(at, _)| {
        !continues(text[..at].chars().next_back()) && !continues(text[at + part.len()..].chars().next())
    })
}

fn reached_its_end(outcome: &Outcome) -> bool {
    outcome.status.success() && outcome.lines().contains(&"done")
}

fn describe(outcome: &Outcome) -> String {
    let findings = outcome.of_kind("finding").into_iter().map(|finding| {
        format!(
            "    {} {} {}: {}\n",
            finding["severity"],
            finding["rule"],
            finding["function"],
            message(finding)
        )
    });
    format!("    {}; {}\n{}", outcome.status, outcome.lines().join("; "), findings.collect::<String>())
}

/// What is wrong with the run of a correct program, if anything.
pub fn fault_in_correct_run(outcome: &Outcome) -> Option<String> {
    let is_clean = reached_its_end(outcome) && outcome.rules().is_empty();
    (!is_clean).then(|| format!("it must end without a finding\n{}", describe(outcome)))
}

#[track_caller]
pub fn assert_no_faults(faults: impl IntoIterator<Item = String>) {
    let faults: Vec<String> = faults.into_iter().collect();
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

impl Scene {
    pub const fn raised_as(self, severities: &'static [&'static str]) -> Self {
        Self { severities, ..self }
    }

    pub const fn refused(self, status: cl_int) -> Self {
        Self { refusal: Some(status), ..self }
    }

    pub const fn on(self, machine: fn() -> Setup) -> Self {
        Self { machine, ..self }
    }

    pub const fn in_mode(self, mode: Mode) -> Self {
        Self { mode, ..self }
    }

    /// The driver may crash once the finding is out, so only a refused call must let the scene end.
    fn judge_bad_twin(&self, outcome: &Outcome) -> Result<(), String> {
        let (expected, others): (Vec<&Value>, Vec<&Value>) =
            outcome.of_kind("finding").into_iter().partition(|finding| finding["rule"] == self.rule);
        if !expected.iter().map(|finding| &finding["severity"]).eq(self.severities) {
            return Err(format!("{} must be raised as {:?}", self.rule, self.severities));
        }
        // A driver may answer any mistake in a build with a failure that has its own log.
        if others.iter().any(|finding| finding["severity"] != "note" && finding["rule"] != "app-build-failed")
        {
            return Err(format!("any finding besides {} must be a note", self.rule));
        }
        let lines = outcome.lines();
        let printed = lines.iter().filter_map(|line| line.strip_prefix("mention "));
        let parts = self.parts.iter().copied().chain(printed);
        let missing: Vec<&str> = parts.filter(|part| !mentions(message(expected[0]), part)).collect();
        if !missing.is_empty() {
            return Err(format!("the message lacks {missing:?}"));
        }
        // The note on small leaks has several places, and no stack of its own.
        let stack = expected[0].get("stack").unwrap_or(&expected[0]["related"][0]["stack"]);
        if !functions(stack).contains(&self.name) {
            return Err(format!("the stack lacks the scene: {stack}"));
        }
        let Some(status) = self.refusal else { return Ok(()) };
        if !reached_its_end(outcome) || !lines.contains(&format!("status {status}").as_str()) {
            return Err(format!("the call must be refused with {status}, and the run go on"));
        }
        Ok(())
    }
}

impl Subject {
    pub fn scene(&self, name: &str) -> Scene {
        *self.scenes.iter().find(|scene| scene.name == name).unwrap()
    }

    pub fn run(&self, scene: &Scene, twin: &str) -> Outcome {
        checking((scene.machine)(), scene.mode)
            .set("checks", self.checks)
            .run(&client(self.client), &[scene.name, twin])
    }

    /// Plays both twins, and says what is wrong with each.
    pub fn faults(&self, scene: &Scene) -> Vec<String> {
        let bad = self.run(scene, "bad");
        let in_bad = scene.judge_bad_twin(&bad).err().map(|why| format!("bad: {why}\n{}", describe(&bad)));
        let in_good = fault_in_correct_run(&self.run(scene, "good")).map(|why| format!("good: {why}"));
        let label = |fault| format!("{} {} ({:?}) {fault}", self.client, scene.name, scene.mode);
        in_bad.into_iter().chain(in_good).map(label).collect()
    }

    #[track_caller]
    pub fn play(&self) {
        for name in on(&[]).run(&client(self.client), &[]).succeeded().lines() {
            assert!(self.scenes.iter().any(|scene| scene.name == name), "{name} has no row");
        }
        assert_no_faults(self.scenes.iter().flat_map(|scene| self.faults(scene)));
    }
}

/// Plays each scene on the drivers other than PoCL, and in the modes other than layer.
#[track_caller]
pub fn play_elsewhere(scenes: &[(&Subject, &str)]) {
    let mut faults = Vec::new();
    for (subject, name) in scenes {
        let scene = subject.scene(name);
        for (place, moved) in [
            ("rusticl", scene.on(rusticl)),
            ("Oclgrind", scene.on(oclgrind)),
            ("PoCL", scene.in_mode(Preload)),
            ("PoCL", scene.in_mode(Icd)),
        ] {
            faults.extend(subject.faults(&moved).iter().map(|fault| format!("on {place}: {fault}")));
        }
    }
    assert_no_faults(faults);
}
