//! The log's side of a call that is not an info query.

use crate::driver::Handle;
use crate::event::{Finding, Outcome, Site};
use crate::spec::{Object, Status};
use crate::state::{PROCESS, World, shield};
use std::borrow::Cow;

/// Platforms and root devices are numbered. Other objects go by address, as a debugger shows them.
pub fn object_name(world: &World, kind: Object, handle: Handle) -> Cow<'_, str> {
    root_name(world, kind, handle)
        .map_or_else(|| AddressName::default().spell(kind, handle).to_owned().into(), Cow::from)
}

pub fn root_name(world: &World, kind: Object, handle: Handle) -> Option<&str> {
    match kind {
        Object::None => Some(""),
        _ if handle.is_null() => Some("NULL"),
        Object::Platform => world.platform(handle).map(|platform| platform.scope.name.as_str()),
        Object::Device => world.root_device(handle).map(|device| device.scope.name.as_str()),
        _ => None,
    }
}

/// Room for `kind#0xADDRESS`. `format!` would double a traced call's cost.
#[derive(Default)]
pub struct AddressName([[u8; 20]; 2]);

impl AddressName {
    pub fn spell(&mut self, kind: Object, handle: Handle) -> &str {
        let (bytes, mut rest) = (self.0.as_flattened_mut(), handle.address());
        let mut start = bytes.len();
        while rest != 0 {
            start -= 1;
            bytes[start] = b"0123456789abcdef"[rest & 0xF];
            rest >>= 4;
        }
        for part in ["#0x", kind.name()] {
            start -= part.len();
            bytes[start..start + part.len()].copy_from_slice(part.as_bytes());
        }
        str::from_utf8(&bytes[start..]).unwrap_or_default()
    }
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
                    &Outcome {
                        arguments,
                        status: status.name(),
                        value: value.map(Cow::from),
                        ..Outcome::default()
                    },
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
