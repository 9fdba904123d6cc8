//! Tests that a driver has the functions of its version and extensions.

use super::objects::Objects;
use crate::audit::call::{DriverCall, Observed};
use crate::driver::{ENTRY_POINTS, EntryPoint};
use crate::event::Finding;
use crate::rules::audit as rules;
use crate::spec::extension_functions::{first_function, providers};
use crate::spec::version::V1_2;
use crate::spec::{Level, Status};

/// The loader's own, and one that 1.1 removed.
const NOT_REQUIRED: [&str; 4] =
    ["clGetPlatformIDs", "clGetExtensionFunctionAddress", "clUnloadCompiler", "clSetCommandQueueProperty"];

pub fn test(objects: &Objects<'_>, level: &Level) {
    test_dispatch_table(objects, level);
    // Only 1.2 and later can look a function up by platform.
    if level.at_least(V1_2) {
        test_extension_functions(objects, level);
    }
}

fn test_dispatch_table(objects: &Objects<'_>, level: &Level) {
    for entry in ENTRY_POINTS.iter() {
        let is_core = providers(entry.name).next().is_none() && !NOT_REQUIRED.contains(&entry.name);
        if is_core && level.at_least(entry.since) && objects.platform.dispatch.get(entry.index).is_null() {
            report(objects, entry.name, rules::empty_slot(entry.since));
        }
    }
}

fn test_extension_functions(objects: &Objects<'_>, level: &Level) {
    for extension in &level.extensions {
        let Some(name) = first_function(extension) else { continue };
        // Loaders supply the functions that have a slot.
        if EntryPoint::by_name(name).is_some() {
            continue;
        }
        let address = objects.attempt(DriverCall::EntryPoint(name.into()), || objects.platform.address(name));
        if address.is_some_and(|address| address.is_null()) {
            report(objects, name, rules::missing_function(extension));
        }
    }
}

fn report(objects: &Objects<'_>, name: &str, finding: Finding) {
    objects.report(finding, vec![Observed::new(DriverCall::EntryPoint(name.into()), Status::SUCCESS, None)]);
}
