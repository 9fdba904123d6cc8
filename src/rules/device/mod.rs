//! The rules about what a platform and its devices answer, taken together. They need no driver,
//! so a dump and a view are judged by them too. An unknown answer breaks no rule.

mod bounds;
mod consistency;
mod features;
mod lists;
mod minimums;
pub mod requirement;

pub use bounds::requirements_of;

use super::answer::{self, Obligation};
use crate::event::{Finding, Reply, Rule};
use crate::spec::query::PRIVATE;
use crate::spec::table::*;
use crate::spec::{Answer, Answers, Function, Level, Query, Snapshot, Version, text};

/// A finding, and the [`requirement`] that it breaks.
pub struct Breach {
    pub finding: Finding,
    pub requirement: String,
}

/// A platform or device under judgement. Only the queries that its level has can be read.
struct Judged<'a> {
    answers: &'a dyn Answers,
    level: Level,
    breaches: Vec<Breach>,
}

impl Answers for Judged<'_> {
    fn answer(&self, query: u32) -> Option<Answer> {
        Query::by_value(query).filter(|row| self.level.requires(row)).and_then(|_| self.answers.answer(query))
    }
}

impl Judged<'_> {
    fn error(&mut self, rule: &'static Rule, queries: &[u32], message: String, requirement: String) {
        self.report(rule, queries, false, message, requirement);
    }

    /// `weak` where the specification is unclear, has changed, or only the CTS asks for it.
    fn report(
        &mut self,
        rule: &'static Rule,
        queries: &[u32],
        weak: bool,
        message: String,
        requirement: String,
    ) {
        let finding = rule.found(message).about(queries).weakened_if(weak);
        self.breaches.push(Breach { finding, requirement });
    }

    /// `CL_NAME is VALUE`, for a message.
    fn says(&self, query: u32) -> String {
        let value = Query::by_value(query).zip(self.value(query)).map(|(row, value)| match row.ty.style() {
            Some(_) => text::render(row.ty, &value),
            None => format!("\"{}\"", text::render(row.ty, &value)),
        });
        format!("{} is {}", Query::name_of(query), value.unwrap_or_default())
    }
}

/// Whether it has a compiler for OpenCL C. One for IL only names no OpenCL C version.
pub fn compiles_source(device: &dyn Answers) -> bool {
    let names_no_version = device.bytes(CL_DEVICE_OPENCL_C_VERSION).is_some_and(|text| text.is_empty())
        && device.named(CL_DEVICE_OPENCL_C_ALL_VERSIONS).is_none_or(|versions| versions.is_empty());
    let takes_il = device.words(CL_DEVICE_IL_VERSION).is_some_and(|languages| !languages.is_empty());
    device.has(CL_DEVICE_COMPILER_AVAILABLE) && !(names_no_version && takes_il)
}

pub fn check_platform(platform: &dyn Answers, devices: &[&dyn Answers]) -> Vec<Breach> {
    let mut judged = Judged { answers: platform, level: Level::of_platform(platform), breaches: Vec::new() };
    lists::check_platform(&mut judged);
    consistency::check_platform(&mut judged, devices);
    judged.breaches
}

pub fn check_device(platform: &dyn Answers, device: &dyn Answers) -> Vec<Breach> {
    let mut judged = Judged { answers: device, level: Level::of_device(device), breaches: Vec::new() };
    lists::check_device(&mut judged);
    let version: Option<Version> = judged.level.version;
    if let Some(version) = version {
        consistency::check_device(&mut judged, version, platform);
        if !device.is_custom_device() {
            minimums::check(&mut judged, version);
            features::check(&mut judged, version);
        }
    }
    judged.breaches
}

/// The rules of single answers, for those that were stored and cannot be asked again.
pub fn check_stored(answers: &Snapshot, function: Function, level: &Level) -> Vec<Finding> {
    let mut all = Vec::new();
    // Dumps mask identifiers.
    for row in Query::of(function).filter(|row| !row.is(PRIVATE)) {
        let Some(answer) = answers.get(&row.value) else { continue };
        let bytes = answer.as_ref().map(|value| value.encode(row.ty));
        let reply = match &bytes {
            Ok(bytes) => Reply {
                bytes: Some(bytes),
                ..Reply::new(crate::spec::Status::SUCCESS, Some(bytes.len()), Some(bytes.len()))
            },
            Err(status) => Reply::new(**status, None, None),
        };
        let mut findings = Vec::new();
        answer::check(
            Some(row),
            &reply,
            Obligation::of(level, row, answers.is_custom_device()),
            &mut findings,
        );
        all.extend(findings.into_iter().map(|finding| finding.about(&[row.value])));
    }
    all
}
