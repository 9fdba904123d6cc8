//! The log's side of a call that is not an info query.

use crate::driver::Handle;
use crate::event::{Finding, Outcome, Site};
use crate::spec::{Object, Status};
use crate::state::{PROCESS, World, shield};
use std::borrow::Cow;

/// Platforms and root devices are numbered. Other objects go by address, as a debugger shows them.
pub fn object_name(world: &World, kind: Object, handle: Handle) -> Cow<'_, str> {
    let scope = match kind {
        Object::None => return "".into(),
        _ if handle.is_null() => return "NULL".into(),
        Object::Platform => world.platform(handle).map(|platform| &platform.scope),
        Object::Device => world.root_device(handle).map(|device| &device.scope),
        _ => None,
    };
    scope.map_or_else(|| by_address(kind.name(), handle.address()).into(), |scope| scope.name.as_str().into())
}

/// By hand, since `format!` would be a third of a traced call's cost.
fn by_address(kind: &str, address: usize) -> String {
    let mut name = String::with_capacity(40);
    name.push_str(kind);
    name.push_str("#0x");
    let digits = (usize::BITS - address.leading_zeros()).div_ceil(4);
    name.extend(
        (0..digits).rev().filter_map(|digit| char::from_digit((address >> (digit * 4)) as u32 & 0xF, 16)),
    );
    name
}

pub fn names(world: &World, kind: Object, handles: &[Handle]) -> String {
    format!(
        "[{}]",
        handles.iter().map(|&handle| object_name(world, kind, handle)).collect::<Vec<_>>().join(", ")
    )
}

pub struct Call<'a> {
    site: Site<'a>,
}

impl<'a> Call<'a> {
    pub fn begin(function: &'static str, object: impl Into<Cow<'a, str>>) -> Self {
        let (site, reporter) = (Site::new(function, object, ""), &PROCESS.reporter);
        reporter.tally.as_ref().inspect(|tally| tally.count_other_call());
        if reporter.announces {
            reporter.announce(&site);
        }
        Self { site }
    }

    /// Returns the status to reject the call with.
    pub fn judge(&self, findings: impl IntoIterator<Item = Finding>) -> Option<Status> {
        PROCESS.judge(&self.site, findings, None)
    }

    /// `describe` gives the arguments and the result. The driver has been called by now, and a
    /// panic must not make us call it again.
    pub fn end(self, status: Status, describe: impl FnOnce() -> (String, Option<String>)) -> Status {
        if PROCESS.reporter.traces {
            shield(|| {
                let (arguments, value) = describe();
                let arguments = (!arguments.is_empty()).then_some(arguments);
                PROCESS.reporter.call(
                    &self.site,
                    &Outcome { arguments, status: status.name(), value, ..Outcome::default() },
                );
            });
        }
        status
    }
}

/// Reports what `enforce` found. Returns the status to fail the call with, if it is an error.
pub fn enforce(
    world: &World,
    function: &'static str,
    kind: Object,
    object: Handle,
    finding: Finding,
) -> Option<Status> {
    let refusal = (finding.severity == crate::event::Severity::Error).then_some(finding.rejection);
    PROCESS.judge(&Site::new(function, object_name(world, kind, object), ""), [finding], None);
    refusal
}
