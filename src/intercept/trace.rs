//! A call's record in a trace.

use super::call::{Call, Ended};
use super::names::{list_of_names, object_name};
use super::record;
use crate::api::{Detail, Memory, Returns, push_hex};
use crate::event::Outcome;
use crate::spec::Object;

/// `bytes` as `render` shows them, cut to the length that a log takes.
pub fn shortened(bytes: &[u8], render: impl FnOnce(&[u8]) -> String) -> String {
    const LOGGED_BYTES: usize = 16 * 1024;
    let mut text = render(&bytes[..bytes.len().min(LOGGED_BYTES)]);
    if bytes.len() > LOGGED_BYTES {
        text += &format!("… ({} bytes in all)", bytes.len());
    }
    text
}

/// Logs the call before it is made, if that is wanted.
pub fn announce(call: &Call<'_>) {
    if call.process.reporter.announces {
        call.process.reporter.announce(&call.site());
    }
}

/// `read_before` has the arguments of a call that may have changed them.
pub unsafe fn log(call: &Call<'_>, ended: &Ended, read_before: Option<String>) {
    let described = call.take_description();
    // A query describes its answer, and leaves inputs such as a device to their types.
    let wants_inputs = call.row.is_query() && call.process.settings.checks.hooks_every_call();
    let shows_arguments = described.is_none() || wants_inputs;
    let mut outcome = described.unwrap_or_else(|| {
        // SAFETY: the module's contract.
        let value = unsafe { result(call, ended) };
        Outcome { value: value.map(Into::into), ..Outcome::default() }
    });
    if shows_arguments {
        // SAFETY: as above.
        outcome.arguments = Some(read_before.unwrap_or_else(|| unsafe { arguments(call, ended) }));
    }
    outcome.arguments.take_if(|arguments| arguments.is_empty());
    outcome.status = ended.status.map_or("unknown".into(), |status| status.name());
    outcome.timing = ended.timing;
    call.process.reporter.call(&call.site(), &outcome);
}

/// They are read after the call, when it is known whether the driver could read them.
unsafe fn arguments(call: &Call<'_>, ended: &Ended) -> String {
    if !ended.succeeded() {
        return call.show_doubtful(Detail::All);
    }
    // SAFETY: the driver has accepted them, and the call has not changed them.
    unsafe { call.show(Memory::Readable, Detail::All) }
}

/// What the call has made.
unsafe fn result(call: &Call<'_>, ended: &Ended) -> Option<String> {
    let world = call.world;
    // SAFETY: the module's contract.
    let (event, count) = unsafe { (record::new_event(call, ended), record::new_count(call, ended)) };
    let event = event.map(|event| object_name(world, Object::Event, event).into_owned());
    match call.row.returns {
        Returns::Object(kind) => Some(object_name(world, kind, ended.returned.handle()).into_owned()),
        Returns::Address if ended.returned.address().is_null() => Some("NULL".into()),
        Returns::Address => {
            let mut text = String::new();
            push_hex(&mut text, ended.returned.address().addr() as u64);
            if let Some(event) = event {
                text += ", ";
                text += &event;
            }
            Some(text)
        }
        _ if event.is_some() => event,
        _ if call.decoded.new_objects.list.is_null() => Some(format!("{} found", count?)),
        _ if count.is_none() => None,
        _ => {
            // SAFETY: as above.
            let objects = unsafe { record::new_objects(call, ended) };
            Some(list_of_names(world, call.decoded.new_objects.kind.handle_type(), &objects))
        }
    }
}
