//! In C: what the specification requires of one info call.

use crate::audit::call::{InfoCall, Offer};
use crate::audit::expected::{Expected, ExpectedAnswer, ExpectedElement, is_stable};
use crate::audit::plan::Test;
use crate::audit::section::{ReportEntry, Section};
use crate::driver::ANSWER_LIMIT;
use crate::rules::answer::Obligation;
use crate::rules::catalog::*;
use crate::rules::device::requirement::{any, is_offered, literal};
use crate::spec::query::*;
use crate::spec::table::*;
use crate::spec::types::{Element, Style};
use crate::spec::{Function, Status, names};

fn planned(section: &Section, ask: InfoCall) -> Option<&Test> {
    section.coverage.tests.iter().find(|test| match test {
        Test::Query(own, ..) | Test::Unlisted(own) => own.offering(ask.offer) == ask,
        _ => false,
    })
}

/// Whether the driver's version or extensions have the query.
pub fn is_claimed(section: &Section, ask: InfoCall) -> bool {
    !matches!(planned(section, ask), Some(Test::Unlisted(_)))
}

/// The C functions that [`statements`] uses.
pub fn functions(ask: InfoCall) -> String {
    format!("{}\n{}", include_str!("query.h"), get_info(ask))
}

pub fn statements(section: &Section, entry: &ReportEntry, ask: InfoCall) -> String {
    let mut statements = format!("object = {};\n", ask.subject.name());
    if ask.function == Function::MemAllocIntel {
        statements += "owner = context;\n";
    }
    statements + &check_call(section, entry, ask)
}

fn check_call(section: &Section, entry: &ReportEntry, ask: InfoCall) -> String {
    let test = planned(section, ask);
    if let Some(Test::Query(_, _, Some(expected))) = test {
        match expected.wanted {
            ExpectedAnswer::Fails(status) => return must_fail(ask.offer, status),
            ExpectedAnswer::FailsOrFalse(status) => return must_fail_or_be_false(ask.offer, status),
            _ => {}
        }
    }
    let Some(row) = ask.row() else { return must_fail(ask.offer, Status::INVALID_VALUE) };
    match test {
        Some(Test::Unlisted(_)) => {
            let unless_listed = format!("if ({}) return gone();\n", is_offered(row));
            unless_listed + &must_fail(ask.offer, Status::INVALID_VALUE)
        }
        Some(Test::Query(_, obligation, expected)) => {
            must_answer(entry, row, ask.offer, *obligation, expected.as_ref())
        }
        _ => {
            let obligation = Obligation { must_answer: true, ..Obligation::default() };
            must_answer(entry, row, ask.offer, obligation, None)
        }
    }
}

fn get_info(ask: InfoCall) -> String {
    let name = ask.row().map_or_else(|| format!("0x{:04X}", ask.name), |row| row.name.into());
    let (types, leading) = match ask.function {
        Function::ProgramBuild | Function::KernelWorkGroup => ("", format!("object, device, {name}")),
        Function::KernelArg => ("", format!("object, {}, {name}", ask.index)),
        Function::KernelSubGroup | Function::KernelSubGroupKhr => (
            "void *, void *, cl_uint, size_t, void *",
            format!("object, device, {name}, sizeof(size_t), &(size_t){{1}}"),
        ),
        Function::MemAllocIntel => ("void *, void *, cl_uint", format!("owner, object, {name}")),
        _ => ("void *, cl_uint", format!("object, {name}")),
    };
    let function = ask.function.name();
    let mut text = "cl_int get_info(size_t size, void *value, size_t *size_ret) {\n".to_owned();
    if ask.function.is_extension() {
        text += &format!(
            "    cl_int (CL_API_CALL *{function})({types}, size_t, void *, size_t *);\n    \
             *(void **)&{function} = clGetExtensionFunctionAddressForPlatform(platform, \"{function}\");\n"
        );
    }
    text + &format!("    return {function}({leading}, size, value, size_ret);\n}}\n")
}

fn omitted(offer: Offer) -> &'static str {
    match (offer.buffer, offer.size_ret) {
        (true, true) => "0",
        (true, false) => "NO_SIZE_RET",
        (false, true) => "NO_BUFFER",
        (false, false) => "NO_BUFFER | NO_SIZE_RET",
    }
}

fn call(offer: Offer) -> String {
    format!("ask({}, {}, POISON)", offer.size, omitted(offer))
}

fn expect(condition: &str, what: &str) -> String {
    format!("expect({condition}, {});\n", literal(what))
}

fn expect_status(reply: &str, status: Status) -> String {
    format!("expect_status({reply}.status, {status});\n")
}

fn must_fail(offer: Offer, status: Status) -> String {
    expect_status(&call(offer), status)
}

fn must_fail_or_be_false(offer: Offer, status: Status) -> String {
    let mut text = format!("reply r = {};\n", call(offer));
    text += "if (r.status == CL_SUCCESS && holds(r, 4, 1, (cl_ulong[]){CL_FALSE})) return gone();\n";
    text + &expect_status("r", status)
}

/// For a query whose buffer's size says how many elements to give.
fn must_give_whole_elements(row: &Query, offer: Offer) -> String {
    let mut text = format!("reply r = {};\n", call(offer));
    text += "if (r.status != CL_SUCCESS) return gone();\n";
    text += &expect(
        &format!("r.size != UNSET_SIZE && r.size % {} == 0", row.ty.element_size()),
        "whole elements",
    );
    if offer.buffer {
        text += &expect(&format!("!is_untouched(r.bytes, {}, POISON)", offer.size), "an answer");
    }
    text
}

/// Learns the answer's size afresh, as a fix may change it. Then reads the answer, and repeats the call at fault.
fn must_answer(
    entry: &ReportEntry,
    row: &Query,
    offer: Offer,
    obligation: Obligation,
    expected: Option<&Expected>,
) -> String {
    let mut text = unless_withdrawn(row);
    let may_refuse = !obligation.must_answer || obligation.custom_device || row.is(CONDITIONAL);
    if row.is(SIZED_BY_CALLER) {
        return text + &must_give_whole_elements(row, offer);
    }
    text += "reply probe = ask(0, NO_BUFFER, POISON);\n";
    if may_refuse && row.value != CL_PROGRAM_BINARIES {
        text += &format!("if (probe.status != CL_SUCCESS) {{\n{};\n", call(offer));
        text +=
            &expect("ask(4096, 0, POISON).status != CL_SUCCESS", "a size probe for an answer that it gives");
        text += "return gone();\n}\n";
    }
    text += &expect_status("probe", Status::SUCCESS);
    text += &check_size(row);
    // A doubtful expectation must not keep another fault's program failing.
    let expected = expected.filter(|expected| !expected.weak || *entry.rule == WRONG_VALUE);
    // The driver reads this query's buffer, so only its size can be asked here.
    if row.value == CL_PROGRAM_BINARIES {
        return text + &check_expected(row, expected, "probe");
    }
    let is_one_short = offer.size > 0 && [&SHORT_BUFFER_ACCEPTED, &WRONG_ERROR].contains(&entry.rule);
    let size = if is_one_short { "probe.size ? probe.size - 1 : 0".into() } else { offer.size.to_string() };
    text += "reply whole = ask_correctly(probe.size, probe.size, 0, POISON);\n";
    text += "reply again = ask_correctly(probe.size, probe.size, 0, OTHER_POISON);\n";
    text +=
        &format!("reply variant = ask_correctly(probe.size, {size}, {}, OTHER_POISON);\n", omitted(offer));
    text + &check_bytes(row) + &check_form(entry, row, obligation) + &check_expected(row, expected, "whole")
}

fn check_size(row: &Query) -> String {
    let fits = match (row.ty.fixed_size(), row.ty.element) {
        (Some(size), _) => format!("probe.size == {size}"),
        (None, Element::Char) => "probe.size > 0".into(),
        (None, _) => format!("probe.size % {} == 0", row.ty.element_size()),
    };
    let fits = if row.is(MAY_BE_EMPTY) { format!("probe.size == 0 || {fits}") } else { fits };
    expect(&format!("probe.size <= {ANSWER_LIMIT}"), "a stored size of at most 256 MiB")
        + &expect(&fits, &format!("a size that fits {}", row.ty.c_name))
}

/// That every read wrote the whole answer, and the same one.
fn check_bytes(row: &Query) -> String {
    let mut text = String::new();
    if row.ty.element == Element::NameVersion {
        text += "clear_padding(whole);\nclear_padding(again);\nclear_padding(variant);\n";
    }
    let has_padding = matches!(row.ty.element, Element::Opaque(2..)) || row.ty.c_name == "unknown";
    for other in ["again", "variant"] {
        let unwritten = format!("unwritten(whole, {other})");
        if row.is(MAY_BE_UNDEFINED) {
            text += &format!("(void)whole;\n(void){other};\n");
        } else if has_padding {
            text +=
                &expect(&format!("!{other}.size || {unwritten} < {other}.size"), "the answer to be written");
        } else {
            text += &expect(&format!("{unwritten} == 0"), "every byte to be written");
        }
        if is_stable(row) {
            text += &expect(
                &format!("!memcmp(whole.bytes, {other}.bytes, {other}.size)"),
                "the same answer each time",
            );
        }
    }
    text
}

/// What the type, or the query's grammar, allows.
fn check_form(entry: &ReportEntry, row: &Query, obligation: Obligation) -> String {
    match row.ty.element {
        Element::Char => check_string(entry, row),
        Element::Int { width, .. }
            if row.value == CL_DEVICE_MAX_WORK_ITEM_SIZES && !obligation.custom_device =>
        {
            expect(&format!("whole.size >= 3 * {width}"), "three sizes or more")
                + &for_each_value(width, "value > 0", "sizes of 1 or more")
        }
        Element::Int { width, style: Style::ExecutionStatus } => {
            for_each_value(width, "(cl_int)value <= CL_QUEUED", "an execution status")
        }
        Element::Int { width, style: Style::Closed(known) } => {
            let mut conditions: Vec<String> =
                known.iter().map(|(value, _)| format!("value == 0x{value:X}")).collect();
            // The range of vendors' values.
            if known != names::BOOLS {
                conditions.push("(value >= 0x4000 && value < 0x10000)".into());
            }
            let is_known = any(conditions);
            for_each_value(width, &is_known, &format!("a value of {}", row.ty.c_name))
        }
        _ => String::new(),
    }
}

fn for_each_value(width: usize, condition: &str, what: &str) -> String {
    format!(
        "for (size_t i = 0; i < whole.size / {width}; i++) {{\ncl_ulong value = element(whole, {width}, i);\n{}}}\n",
        expect(condition, what)
    )
}

fn check_string(entry: &ReportEntry, row: &Query) -> String {
    let mut text = expect("!whole.size || memchr(whole.bytes, 0, whole.size)", "a NUL");
    if *entry.rule == EXTRA_NUL {
        text +=
            &expect("!whole.size || strlen((char *)whole.bytes) + 1 == whole.size", "nothing after the NUL");
    }
    let (condition, what) = match row.value {
        CL_PLATFORM_PROFILE | CL_DEVICE_PROFILE => (
            "!strcmp((char *)whole.bytes, \"FULL_PROFILE\") || !strcmp((char *)whole.bytes, \"EMBEDDED_PROFILE\")",
            "FULL_PROFILE or EMBEDDED_PROFILE",
        ),
        CL_PLATFORM_VERSION | CL_DEVICE_VERSION => {
            ("holds_version(whole, \"OpenCL \")", "the form `OpenCL X.Y text`")
        }
        CL_DEVICE_OPENCL_C_VERSION => (
            "holds_version(whole, \"OpenCL C \") || (!whole.bytes[0] && !compiles_opencl_c())",
            "the form `OpenCL C X.Y text`",
        ),
        _ => return text,
    };
    text + &expect(condition, what)
}

/// What follows from how the object was made.
fn check_expected(row: &Query, expected: Option<&Expected>, reply: &str) -> String {
    let width = row.ty.element_size();
    let condition = match expected.map(|expected| &expected.wanted) {
        None
        | Some(ExpectedAnswer::Fails(_) | ExpectedAnswer::FailsOrFalse(_) | ExpectedAnswer::Unspecified) => {
            return String::new();
        }
        Some(ExpectedAnswer::EmptyOrZero) => {
            format!("!{reply}.size || holds({reply}, {width}, 1, (cl_ulong[]){{0}})")
        }
        Some(ExpectedAnswer::Length(count)) => format!("{reply}.size == {count} * {width}"),
        Some(ExpectedAnswer::AtMost(_)) => {
            format!("element({reply}, {width}, 0) <= number(CL_DEVICE_MAX_WORK_GROUP_SIZE)")
        }
        Some(ExpectedAnswer::Text(text)) => format!("holds_text({reply}, {})", literal(text)),
        Some(ExpectedAnswer::Exactly(words)) if words.is_empty() => format!("{reply}.size == 0"),
        Some(ExpectedAnswer::Exactly(words)) => {
            let spell = |word: &ExpectedElement| match word {
                ExpectedElement::Number(number) => number.to_string(),
                ExpectedElement::Object(subject) => format!("(size_t){}", subject.name()),
            };
            let values: Vec<String> = words.iter().map(spell).collect();
            format!("holds({reply}, {width}, {}, (cl_ulong[]){{{}}})", values.len(), values.join(", "))
        }
    };
    expect(&condition, "the answer that the specification prescribes for this object")
}

/// No longer listing an extension is a legal fix for the faults of its queries.
pub fn unless_withdrawn(row: &Query) -> String {
    // A platform also answers for its devices' extensions.
    if row.extensions.is_empty() || row.function == Function::Platform {
        return String::new();
    }
    format!("if (!({})) return gone();\n", is_offered(row))
}
