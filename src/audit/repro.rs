//! A standalone C program for each finding. It repeats the calls that showed the fault.

use super::call::{Ask, Call, Creation, Enumeration, Members, Observed, or_null};
use super::report::{Entry, Report, Section};
use super::subject::{SOURCE, Subject};
use crate::driver::EntryPoint;
use crate::rules::catalog::*;
use crate::spec::text::type_name;
use crate::spec::types::{Element, Style};
use crate::spec::{Function, Query, read_int};
use anyhow::{Context, Result};
use std::collections::BTreeSet;
use std::path::Path;

pub fn write_all(report: &mut Report, folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder)
        .with_context(|| format!("cannot make the folder `{}`", folder.display()))?;
    let mut number = 0;
    for section in &mut report.sections {
        for index in 0..section.entries.len() {
            let entry = &section.entries[index];
            let about = if entry.key.query.is_empty() { &entry.key.function } else { &entry.key.query };
            number += 1;
            let path = folder.join(format!("{number:03}-{}-{about}.c", entry.rule.id));
            std::fs::write(&path, program(section, entry))
                .with_context(|| format!("cannot write `{}`", path.display()))?;
            section.entries[index].repro = Some(path);
        }
    }
    Ok(())
}

/// A C string that no text can end early, by a quote or by a trigraph.
fn literal(bytes: impl AsRef<[u8]>) -> String {
    let escape = |&byte: &u8| match byte {
        b' '..=b'~' if !b"\"\\?".contains(&byte) => char::from(byte).into(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", bytes.as_ref().iter().map(escape).collect::<String>())
}

fn program(section: &Section, entry: &Entry) -> String {
    let fault = &entry.fault;
    let calls: Vec<&Call> = match fault.evidence.is_empty() {
        true => vec![&fault.step.call],
        false => fault.evidence.iter().map(|seen| &seen.call).collect(),
    };
    let library =
        section.library.as_ref().map(|path| path.as_os_str().as_encoded_bytes()).unwrap_or_default();
    // Foreign text goes into strings, never into comments.
    let mut body = format!(
        "puts({});\nputs({});\nalarm(60);\nfind_platform({}, {});\n",
        literal(section.identity()),
        literal(format!("{}: {}", entry.key, fault.message)),
        literal(library),
        literal(&section.platform)
    );
    let subjects: BTreeSet<Subject> = calls.iter().flat_map(|call| call.subject().with_needs()).collect();
    if subjects.contains(&Subject::Device) {
        let device = section.place.device.unwrap_or(0);
        body += &format!(
            "require(device_count > {device}, \"the device\");\ncl_device_id device = devices[{device}];\n"
        );
    }
    let statements: String = subjects.iter().map(|subject| make(*subject, calls[0])).collect();
    if statements.contains("&source") {
        body += &format!("const char *source = {};\n", literal(SOURCE));
    }
    if statements.contains("options") {
        body += &format!("const char *options = {};\n", literal(section.build_options));
    }
    body += &statements;
    for (index, call) in calls.iter().enumerate() {
        let (offered, statements) = perform(call, &format!("r{index}"));
        body += &format!(
            "\nreply r{index} = prepare({}, {offered});\n{statements}\nshow(r{index});\n",
            literal(call.to_string())
        );
    }
    body += &format!(
        "\nint faulty = {};\nputs(faulty ? \"The fault is there.\" : \"The fault is gone.\");\nreturn faulty;",
        condition(entry)
    );
    let body: String =
        body.lines().map(|line| format!("    {}", line.trim()).trim_end().to_owned() + "\n").collect();
    format!(
        "/* {}: {}\n *\n * Build with `cc FILE.c -lOpenCL`. While the fault is there, the program exits with 1 or dies. */\n{}\nint main(void) {{\n{body}}}\n",
        entry.rule.id,
        entry.rule.explanation.trim_start_matches("Audit: "),
        include_str!("repro.h")
    )
}

fn make(subject: Subject, at_fault: &Call) -> String {
    match subject.c_statements() {
        "" => String::new(),
        statements if *at_fault == Call::Make(subject) => {
            format!("{statements}\n(void){};\n", subject.name())
        }
        statements => {
            format!("{statements}\nrequire({0} && status == CL_SUCCESS, \"the {0}\");\n", subject.name())
        }
    }
}

/// The size of the reply's buffer, and the statements that fill in the reply `r`.
fn perform(call: &Call, r: &str) -> (usize, String) {
    match call {
        Call::Load | Call::List | Call::Make(_) => (0, format!("{r}.status = status;")),
        Call::Query(ask) => (if ask.offer.buffer { ask.offer.size } else { 0 }, query(ask, r)),
        Call::Binaries { subject, null_entries } => {
            let program = subject.name();
            let room = if *null_entries {
                ""
            } else {
                "for (int i = 0; i < 64; i++) binaries[i] = prepare(\"\", sizes[i]).bytes;\n"
            };
            (
                0,
                format!(
                    "size_t sizes[64] = {{0}}, length = 0;\nunsigned char *binaries[64] = {{0}};\n\
                 clGetProgramInfo({program}, CL_PROGRAM_BINARY_SIZES, sizeof sizes, sizes, &length);\n{room}\
                 {r}.status = clGetProgramInfo({program}, CL_PROGRAM_BINARIES, length, binaries, &{r}.size);\n\
                 if (binaries[0]) {r}.bytes = binaries[0], {r}.offered = sizes[0];"
                ),
            )
        }
        Call::Devices(Enumeration { kind, capacity, list, count }) => {
            let (entries, count) = (format!("(cl_device_id *){r}.bytes"), or_null(*count, "&count"));
            (
                *capacity as usize * size_of::<usize>(),
                format!(
                    "cl_uint count = 0xF9F9F9F9;\n{r}.status = clGetDeviceIDs(platform, {}, {capacity}, {}, {count});\n\
                 if (count != 0xF9F9F9F9) {r}.size = count;",
                    type_name(*kind),
                    or_null(*list, &entries)
                ),
            )
        }
        Call::Context(Creation { properties, members, user_data, errcode }) => {
            let pair = |&(name, value): &(usize, Option<usize>)| {
                let value = value.map_or_else(
                    || "(cl_context_properties)platform".into(),
                    |value| (value as isize).to_string(),
                );
                format!("0x{name:X}, {value}, ")
            };
            let list =
                format!("(cl_context_properties[]){{{}0}}", properties.iter().map(pair).collect::<String>());
            let members = match members {
                Members::OfType(kind) => type_name(*kind),
                Members::Listed(devices) => {
                    let names: Vec<&str> = devices.iter().map(|&real| or_null(real, "device")).collect();
                    format!("{}, (cl_device_id[]){{{}}}", names.len(), names.join(", "))
                }
            };
            let (list, status) = (or_null(!properties.is_empty(), &list), format!("&{r}.status"));
            let rest = format!("NULL, {}, {}", or_null(*user_data, "&status"), or_null(*errcode, &status));
            (0, format!("{r}.size = {}({list}, {members}, {rest}) != NULL;", call.function()))
        }
        Call::EntryPoint(name) => (
            0,
            match EntryPoint::by_name(name) {
                Some(entry) => {
                    format!("{r}.status = 0;\nif ((*(void ***)platform)[{}]) {r}.size = 1;", entry.index)
                }
                None => format!(
                    "{r}.status = 0;\nif (clGetExtensionFunctionAddressForPlatform(platform, \"{name}\")) {r}.size = 1;"
                ),
            },
        ),
    }
}

fn query(ask: &Ask, r: &str) -> String {
    let (object, name) =
        (ask.subject.name(), format!("0x{:04X} /* {} */", ask.name, Query::name_of(ask.name)));
    let (types, leading) = match ask.function {
        Function::ProgramBuild | Function::KernelWorkGroup => ("", format!("{object}, device, {name}")),
        Function::KernelArg => ("", format!("{object}, {}, {name}", ask.index)),
        Function::KernelSubGroup | Function::KernelSubGroupKhr => (
            "void *, void *, cl_uint, size_t, void *",
            format!("{object}, device, {name}, sizeof(size_t), &(size_t){{1}}"),
        ),
        Function::MemAllocIntel => ("void *, void *, cl_uint", format!("context, {object}, {name}")),
        _ => ("void *, cl_uint", format!("{object}, {name}")),
    };
    let (lookup, function) = match ask.function.name() {
        name if ask.function.is_extension() => {
            let lookup = format!(
                "cl_int (CL_API_CALL *{r}_function)({types}, size_t, void *, size_t *);\n\
                 *(void **)&{r}_function = clGetExtensionFunctionAddressForPlatform(platform, \"{name}\");\n"
            );
            (lookup, format!("{r}_function"))
        }
        name => (String::new(), name.into()),
    };
    let (buffer, size_ret) = (format!("{r}.bytes"), format!("&{r}.size"));
    let (buffer, size_ret) = (or_null(ask.offer.buffer, &buffer), or_null(ask.offer.size_ret, &size_ret));
    format!("{lookup}{r}.status = {function}({leading}, {}, {buffer}, {size_ret});", ask.offer.size)
}

/// In C: whether the fault is still there.
fn condition(entry: &Entry) -> String {
    let is_any = |rules: &[&crate::event::Rule]| rules.contains(&entry.rule);
    let compares_values = !is_any(&[
        &WRONG_SIZE,
        &SIZE_MISMATCH,
        &SIZE_UNWRITTEN,
        &SHORT_BUFFER_ACCEPTED,
        &BUFFER_REFUSED,
        &BAD_CALL_ACCEPTED,
    ]);
    let is_as_seen = |(index, seen): (usize, &Observed)| {
        let row = seen.call.query().and_then(Query::by_value);
        let is_string = row.is_some_and(|row| row.ty.element == Element::Char);
        // Handles and padding differ from run to run.
        let is_plain = row.is_some_and(|row| {
            row.ty.element != Element::NameVersion && row.ty.style() != Some(Style::Address)
        });
        let mut parts = vec![format!("r{index}.status == {}", seen.status.0)];
        let bytes = seen.bytes.as_ref().filter(|_| compares_values && is_plain);
        if seen.status.is_ok() && (bytes.is_none() || !is_string) {
            parts.push(format!(
                "r{index}.size == {}",
                seen.size.map_or_else(|| "UNSET".into(), |size| format!("{size}u"))
            ));
        }
        parts.extend(
            bytes.map(|bytes| format!("!memcmp(r{index}.bytes, {}, {})", literal(bytes), bytes.len())),
        );
        parts.join(" && ")
    };
    let row = entry.fault.step.call.query().and_then(Query::by_value);
    let value = entry.fault.evidence.first().and_then(|seen| seen.bytes.as_deref()).map(read_int);
    let is_admitted =
        row.and_then(|row| row.ty.style()).zip(value).is_none_or(|(style, value)| style.admits(value));
    // Garbage differs from run to run.
    if let Some(Style::Closed(names)) =
        row.and_then(|row| row.ty.style()).filter(|_| is_any(&[&OUT_OF_RANGE]) && !is_admitted)
    {
        return names.iter().fold("r0.status == CL_SUCCESS".into(), |all, (value, _)| {
            format!("{all} && *(cl_uint *)r0.bytes != {value}u")
        });
    }
    match &entry.fault.condition {
        Some(condition) => format!("r0.status == CL_SUCCESS && {condition}"),
        // The program has survived the call.
        None if entry.fault.evidence.is_empty() => "0".into(),
        None if is_any(&[&OVERRUN]) => "poisoned(r0.bytes + r0.offered, 4096) < 4096".into(),
        None if is_any(&[&BYTES_UNWRITTEN]) => {
            "r0.status == CL_SUCCESS && poisoned(r0.bytes, r0.size < r0.offered ? r0.size : r0.offered)"
                .into()
        }
        None if is_any(&[&UNSTABLE]) => "r0.size != r1.size || memcmp(r0.bytes, r1.bytes, r0.size)".into(),
        None => entry.fault.evidence.iter().enumerate().map(is_as_seen).collect::<Vec<_>>().join("\n&& "),
    }
}
