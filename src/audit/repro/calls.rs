//! In C: what the specification requires of each call that is not a plain query.

use crate::audit::call::{ContextCreation, ContextDevices, DriverCall, Enumeration, or_null};
use crate::audit::object_kind::ObjectKind;
use crate::audit::plan::Test;
use crate::audit::section::Section;
use crate::driver::EntryPoint;
use crate::rules::device::requirement::literal;
use crate::spec::Status;
use crate::spec::text::type_name;

pub fn check(section: &Section, call: &DriverCall) -> String {
    let statements = match call {
        // Setting up has made these calls.
        DriverCall::Load | DriverCall::Make(_) => return String::new(),
        // These have checks of their own.
        DriverCall::Query(_) | DriverCall::Loader(_) => return String::new(),
        DriverCall::List => LISTING.into(),
        DriverCall::Binaries { subject, null_entries } => binaries(*subject, *null_entries),
        DriverCall::Devices(case) => enumeration(section, case),
        DriverCall::Context(case) => creation(section, call.function(), case),
        DriverCall::EntryPoint(name) => entry_point(name),
    };
    format!("puts({});\n{statements}", literal(call.to_string()))
}

const LISTING: &str = "\
    if (listing_status != CL_DEVICE_NOT_FOUND) expect_status(listing_status, CL_SUCCESS);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_CUSTOM, 0, NULL, &device_count);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_DEFAULT, 0, NULL, &device_count);";

fn binaries(subject: ObjectKind, null_entries: bool) -> String {
    let program = subject.name();
    let each = "for (size_t i = 0; i < length / sizeof(size_t); i++)";
    let mut text = format!(
        "size_t sizes[MAX_DEVICES] = {{0}}, length = 0;
         unsigned char *binaries[MAX_DEVICES] = {{0}};
         expect_status(clGetProgramInfo({program}, CL_PROGRAM_BINARY_SIZES, sizeof sizes, sizes, &length), CL_SUCCESS);\n"
    );
    if !null_entries {
        text += &format!("{each} binaries[i] = poisoned_buffer(sizes[i], POISON);\n");
    }
    text += &format!(
        "expect_status(clGetProgramInfo({program}, CL_PROGRAM_BINARIES, length, binaries, &(size_t){{0}}), CL_SUCCESS);\n"
    );
    if !null_entries {
        text += &format!(
            "{each} {{
             expect(is_untouched(binaries[i] + sizes[i], SPARE, POISON), \"no write past a binary's size\");
             expect(!sizes[i] || !is_untouched(binaries[i], sizes[i], POISON), \"each binary to be written\");
             }}"
        );
    }
    text
}

fn enumeration(section: &Section, case: &Enumeration) -> String {
    let planned = section.coverage.tests.iter().find_map(|test| match test {
        Test::Devices(test) if test.call == *case => Some(test),
        _ => None,
    });
    let wanted = planned.map_or(Status::SUCCESS, |test| test.expected.status);
    let wanted_count = planned.and_then(|test| test.count);
    let Enumeration { kind, capacity, list, count } = *case;
    let mut text =
        format!("unsigned char *list = poisoned_buffer({capacity} * sizeof(cl_device_id), POISON);\n");
    if count {
        text += "cl_uint count = 0;\n";
    }
    text += &format!(
        "expect_status(clGetDeviceIDs(platform, {}, {capacity}, {}, {}), {wanted});
         expect(is_untouched(list + {capacity} * sizeof(cl_device_id), SPARE, POISON), \"no write past the list\");\n",
        type_name(kind),
        or_null(list, "(cl_device_id *)list"),
        or_null(count, "&count")
    );
    if !count || !wanted.is_ok() {
        return text;
    }
    text + &match wanted_count.or((kind == cl_sys::CL_DEVICE_TYPE_DEFAULT).then_some(1)) {
        Some(count) => format!("expect(count == {count}, \"a count of {count}\");"),
        None => "expect(count > 0, \"a count above 0\");".into(),
    }
}

fn creation(section: &Section, function: &str, case: &ContextCreation) -> String {
    let planned = section.coverage.tests.iter().find_map(|test| match test {
        Test::Context(own, expected) if own == case => Some(expected.status),
        _ => None,
    });
    let wanted = planned.unwrap_or(Status::SUCCESS);
    let pair = |&(name, value): &(usize, Option<usize>)| match value {
        Some(value) => format!("0x{name:X}, {}, ", value as isize),
        None => format!("0x{name:X}, (cl_context_properties)platform, "),
    };
    let list =
        format!("(cl_context_properties[]){{{}0}}", case.properties.iter().map(pair).collect::<String>());
    let members = match &case.members {
        ContextDevices::OfType(kind) => type_name(*kind),
        ContextDevices::Listed(devices) => {
            let names: Vec<&str> = devices.iter().map(|&real| or_null(real, "device")).collect();
            format!("{}, (cl_device_id[]){{{}}}", names.len(), names.join(", "))
        }
    };
    let mut text = format!(
        "status = UNSET_STATUS;\ncl_context made = {function}({}, {members}, NULL, {}, {});\n",
        or_null(!case.properties.is_empty(), &list),
        or_null(case.user_data, "&(int){0}"),
        or_null(case.errcode, "&status")
    );
    if case.errcode {
        text += &format!("expect_status(status, {wanted});\n");
    }
    text + if wanted.is_ok() {
        "expect(made != NULL, \"a context\");"
    } else {
        "expect(made == NULL, \"no context\");"
    }
}

fn entry_point(name: &str) -> String {
    let address = match EntryPoint::by_name(name) {
        Some(entry) => format!("(*(void ***)platform)[{}]", entry.index),
        None => format!("clGetExtensionFunctionAddressForPlatform(platform, \"{name}\")"),
    };
    format!("expect({address} != NULL, \"a function\");")
}
