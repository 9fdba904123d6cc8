use super::*;
use crate::report::Options;
use crate::rules::answer::tests::row;
use crate::settings::Settings;
use crate::spec::Level;
use crate::spec::table::*;
use crate::spec::version::V1_2;

/// An OpenCL 1.2 device whose number of compute units is stored.
fn scope() -> Scope {
    let level = || Level { version: Some(V1_2), ..Level::default() };
    let levels = Levels { real: level(), shown: level(), wanted: level(), platform: Some(V1_2), cap: None };
    Scope::new("device#0".into(), levels, |row, legality| {
        let treatment = match row.value {
            CL_DEVICE_MAX_COMPUTE_UNITS => Treatment::stored(row, &Ok(Value::Int(2))),
            _ => Treatment::Pass,
        };
        Plan { legality, treatment, ..Plan::UNKNOWN }
    })
}

fn stored_units(scope: &Scope) -> &Stored {
    match &scope.plans[row(CL_DEVICE_MAX_COMPUTE_UNITS).index()].treatment {
        Treatment::Stored(stored) => stored,
        _ => panic!("the answer is not stored"),
    }
}

fn exit_report(scope: &Scope) -> String {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("log");
    let options = Options { filter: "info".into(), file: Some(file.clone()), ..Settings::default().log };
    scope.report_hidden_queries(&Reporter::new(options, None));
    std::fs::read_to_string(file).unwrap_or_default()
}

#[test]
fn only_a_legal_and_unchanged_scalar_takes_the_fast_path() {
    let scope = scope();
    let width = |name| scope.scalar_checks[row(name).index()].width;
    assert_eq!(width(CL_DEVICE_VENDOR_ID), 4);
    assert_eq!(width(CL_DEVICE_GLOBAL_MEM_SIZE), 8);
    assert_eq!(width(CL_DEVICE_NAME), 0);
    assert_eq!(width(CL_DEVICE_MAX_COMPUTE_UNITS), 0);
    assert_eq!(width(CL_DEVICE_SVM_CAPABILITIES), 0);
}

#[test]
fn the_fast_path_admits_nothing_that_the_rules_would_report() {
    let checks = ScalarCheck::table(|_| true);
    let values =
        (0..8).chain(0x10F0..0x1300).chain([0x4000, 0x10000, 0x7FFF_FFFF]).chain(0xFFFF_FFF8..=0xFFFF_FFFF);
    for (row, check) in ROWS.iter().zip(&checks).filter(|(_, check)| check.width != 0) {
        for value in values.clone().filter(|&value| check.admits(value)) {
            assert!(row.ty.style().unwrap().admits(value), "{} = {value}", row.name);
        }
    }
    let available = checks[row(CL_DEVICE_AVAILABLE).index()];
    assert_eq!([0, 1, 2].map(|value| available.admits(value)), [true, true, false]);
}

#[test]
fn a_stored_answer_is_encoded_and_rendered_in_advance() {
    let scope = scope();
    assert_eq!(stored_units(&scope).bytes, Ok(2u32.to_ne_bytes().into()));
    assert_eq!(stored_units(&scope).text.as_deref(), Some("2"));
}

#[test]
fn the_first_hidden_query_is_reported_at_once_and_several_are_listed_at_exit() {
    let scope = scope();
    assert!(scope.note_hidden(row(CL_DEVICE_IL_VERSION)));
    assert!(!scope.note_hidden(row(CL_DEVICE_IL_VERSION)));
    assert_eq!(exit_report(&scope), "");
    assert!(!scope.note_hidden(row(CL_DEVICE_SVM_CAPABILITIES)));
    let report = exit_report(&scope);
    let expected =
        "device#0: the clamp refused 2 queries: CL_DEVICE_SVM_CAPABILITIES, CL_DEVICE_IL_VERSION\n";
    assert!(report.ends_with(expected), "{report}");
}

#[test]
fn a_new_scope_inherits_what_was_asked_of_the_old_one() {
    static DRIVER_ANSWER: DriverAnswer = DriverAnswer { size: 4, text: String::new() };
    let old = scope();
    old.note_hidden(row(CL_DEVICE_IL_VERSION));
    stored_units(&old).probed.store(true, Relaxed);
    stored_units(&old).driver.set(Some(&DRIVER_ANSWER));
    let new = scope();
    new.inherit(&old);
    assert!(stored_units(&new).probed.load(Relaxed));
    assert_eq!(stored_units(&new).driver.get().unwrap().size, 4);
    assert_eq!(new.hidden_queries().map(|row| row.name).collect::<Vec<_>>(), ["CL_DEVICE_IL_VERSION"]);
    assert!(!new.note_hidden(row(CL_DEVICE_SVM_CAPABILITIES)));
}
