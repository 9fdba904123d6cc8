//! A suite for each platform and device, and a case for each finding. What fails the audit fails here.

use super::totals::Totals;
use crate::audit::baseline::{Comparison, Untested};
use crate::audit::results::AuditResults;
use crate::audit::section::{ReportEntry, Section};
use crate::spec::text::escaped;
use quick_junit::{NonSuccessKind, SerializeError, TestCase, TestCaseStatus, TestSuite};

pub fn render(results: &AuditResults, comparison: &Comparison) -> Result<String, SerializeError> {
    let mut junit = quick_junit::Report::new("clguard audit");
    junit.add_test_suites(results.sections.iter().map(suite));
    if !comparison.untested.is_empty() {
        let mut suite = TestSuite::new("baseline");
        suite.add_test_cases(comparison.untested.iter().map(untested_case));
        junit.add_test_suite(suite);
    }
    let failures = results.failures.iter().map(|cause| format!("not audited: {cause}"));
    let remarks: Vec<String> =
        failures.chain(comparison.gone.iter().map(|key| format!("no longer occurs: {key}"))).collect();
    if !remarks.is_empty() {
        let mut suite = TestSuite::new("remarks");
        suite.add_test_cases(
            remarks.iter().map(|remark| TestCase::new(escaped(remark), TestCaseStatus::skipped())),
        );
        junit.add_test_suite(suite);
    }
    junit.to_string()
}

fn suite(section: &Section) -> TestSuite {
    let mut suite = TestSuite::new(escaped(&format!("{}: {}", section.heading(), section.identity())));
    let mut sweep = TestCase::new("audited", TestCaseStatus::success());
    sweep.set_system_out(Totals::of([section]).to_string());
    for mut case in section.entries.iter().map(case).chain([sweep]) {
        case.set_classname(section.heading());
        suite.add_test_case(case);
    }
    suite
}

fn untested_case(untested: &Untested) -> TestCase {
    let mut status = match untested.fails {
        true => TestCaseStatus::non_success(NonSuccessKind::Failure),
        false => TestCaseStatus::skipped(),
    };
    status.set_message(escaped(&untested.reason));
    if untested.fails {
        status.set_description(Comparison::ALLOW_UNTESTED_HINT);
    }
    TestCase::new(escaped(&format!("not tested: {} on {}", untested.what, untested.platform)), status)
}

fn case(entry: &ReportEntry) -> TestCase {
    let mut status = match entry.is_new_error() {
        true => TestCaseStatus::non_success(NonSuccessKind::Failure),
        false => TestCaseStatus::skipped(),
    };
    let bytes = entry.bytes().map_or_else(String::new, |hex| format!("bytes: {hex}\n"));
    status.set_type(entry.rule.id).set_message(escaped(&entry.fault.message));
    status.set_description(format!("{}\n{bytes}help: {}", entry.call, entry.rule.fix));
    TestCase::new(entry.key.to_string(), status)
}
