//! Assembles one program: the helpers in C, the set-up, and the check.

use super::query::{self, unless_withdrawn};
use super::{calls, create};
use crate::audit::call::{DriverCall, InfoCall, LoaderStep, Offer};
use crate::audit::object_kind::{ObjectKind, SOURCE};
use crate::audit::section::{ReportEntry, Section};
use crate::rules::device::requirement::literal;
use crate::rules::device::requirements_of;
use crate::spec::table::ROWS;
use crate::spec::{Query, Snapshot};
use std::collections::BTreeSet;
use std::path::Path;

pub const HOW_TO_BUILD: &str =
    " * Build with `cc FILE.c -lOpenCL`. While the fault is there, the program exits with 1 or dies. */";

/// The part of a program that tests one finding.
#[derive(Default)]
struct Check {
    /// Functions that `statements` use.
    functions: String,
    /// For `main`.
    statements: String,
}

/// `platform` holds the answers of the section's platform.
pub fn program(platform: &Snapshot, section: &Section, entry: &ReportEntry) -> String {
    let check = match entry.fault.step.call {
        DriverCall::Loader(step) => check_loading(section, step),
        _ => check_through_loader(platform, section, entry),
    };
    // Foreign text goes into strings, never into comments.
    let body = format!(
        "/* What is printed must survive a crash. */
         setbuf(stdout, NULL);
         puts({});
         puts({});
         alarm(60);
         {}
         return gone();",
        literal(section.identity()),
        literal(format!("{}: {}", entry.key, entry.fault.message)),
        check.statements.trim_end()
    );
    let code = format!("{}\nint main(void) {{\n{}}}\n", check.functions, indented(&body));
    format!(
        "/* {}: {}\n *\n{HOW_TO_BUILD}\n{}\n{}{code}",
        entry.rule.id,
        entry.rule.explanation.trim_start_matches("Audit: "),
        include_str!("common.h"),
        define_queries(&code)
    )
}

fn indented(statements: &str) -> String {
    let mut text = String::new();
    let mut depth = 1;
    for line in statements.lines().map(str::trim) {
        if line.starts_with('}') {
            depth -= 1;
        }
        if !line.is_empty() {
            text += &"    ".repeat(depth);
        }
        text += line;
        text.push('\n');
        if line.ends_with('{') {
            depth += 1;
        }
    }
    text
}

/// The system's headers may lack an extension's queries, or those of a new version.
fn define_queries(code: &str) -> String {
    let words: BTreeSet<&str> = code.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').collect();
    let mut definitions = String::new();
    for row in ROWS.iter().filter(|row| words.contains(row.name)) {
        if row.since.is_none_or(|since| since >= crate::spec::version::V3_0) {
            definitions += &format!("#ifndef {0}\n#define {0} 0x{1:04X}\n#endif\n\n", row.name, row.value);
        }
    }
    definitions
}

/// As a C string that is valid from any working directory.
fn path_literal(path: Option<&Path>) -> String {
    let path = path.and_then(|path| std::path::absolute(path).ok()).unwrap_or_default();
    literal(path.as_os_str().as_encoded_bytes())
}

fn check_loading(section: &Section, step: LoaderStep) -> Check {
    let statements = match step {
        LoaderStep::ExactName => format!("expect_exact_name({});", path_literal(section.icd_file.as_deref())),
        _ => format!("expect_loadable({});", path_literal(section.library.as_deref())),
    };
    Check { functions: include_str!("loader.h").into(), statements }
}

fn check_through_loader(platform: &Snapshot, section: &Section, entry: &ReportEntry) -> Check {
    let call = &entry.fault.step.call;
    let check = match call {
        DriverCall::Query(ask) => check_query(platform, section, entry, *ask),
        _ => Check { statements: calls::check(section, call), ..Check::default() },
    };
    Check {
        functions: format!("{}\n{}", include_str!("platform.h"), check.functions),
        statements: format!("{}\n{}", set_up(section, call), check.statements),
    }
}

/// Finds the platform and the device, and makes the objects that `call` needs.
fn set_up(section: &Section, call: &DriverCall) -> String {
    let library = path_literal(section.library.as_deref());
    let mut text = format!("find_platform({library}, {});\n", literal(&section.platform));
    let kinds = call.subject().with_needs();
    let device = section.place.device.unwrap_or(0);
    if section.place.device.is_some() || kinds.contains(&ObjectKind::Device) {
        text += &format!("require(device_count > {device}, \"the device\");\n");
    }
    text += &format!("device = devices[{device}];\n");
    if kinds.iter().copied().any(create::uses_source) {
        text += &format!("const char *source = {};\n", literal(SOURCE));
    }
    if kinds.iter().copied().any(create::uses_options) {
        text += &format!("const char *options = {};\n", literal(section.build_options));
    }
    for kind in kinds {
        text += &make(kind, call);
    }
    text
}

fn make(kind: ObjectKind, at_fault: &DriverCall) -> String {
    let statements = create::statements(kind);
    let name = kind.name();
    if statements.is_empty() {
        return String::new();
    }
    let verb = if *at_fault == DriverCall::Make(kind) { "expect" } else { "require" };
    format!("{statements}\n{verb}({name} && status == CL_SUCCESS, \"the {name}\");\n")
}

/// The call must be right, whichever rule it broke, and so must the value.
fn check_query(platform: &Snapshot, section: &Section, entry: &ReportEntry, ask: InfoCall) -> Check {
    // A finding about a value has no call of its own to repeat.
    let ask = if entry.fault.requirement.is_some() { ask.offering(Offer::PROBE) } else { ask };
    let mut check =
        Check { functions: query::functions(ask), statements: query::statements(section, entry, ask) };
    let values = check_values(platform, section, entry, ask);
    if !values.is_empty() {
        check.functions = format!("{}\n{}", check.functions, include_str!("values.h"));
        check.statements += &values;
    }
    check
}

/// What the rules about values require of the query, then the rule that it broke.
fn check_values(platform: &Snapshot, section: &Section, entry: &ReportEntry, ask: InfoCall) -> String {
    let expect = |requirement: &String| format!("expect({requirement},\n{});\n", literal(requirement));
    let mut requirements = match ask.row() {
        // The rules have not seen a query that the driver does not claim, nor an object's.
        Some(row) if ask.subject == section.kind() && query::is_claimed(section, ask) => {
            requirements_of(row, platform, &section.answers)
        }
        _ => BTreeSet::new(),
    };
    let Some(broken) = &entry.fault.requirement else { return requirements.iter().map(expect).collect() };
    requirements.remove(broken);
    let mut text: String = requirements.iter().map(expect).collect();
    for row in entry.fault.related.iter().filter_map(|&query| Query::by_value(query)) {
        text += &unless_withdrawn(row);
    }
    text + &expect(broken)
}
