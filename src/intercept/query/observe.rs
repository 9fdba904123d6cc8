//! Counts and traces a query that the fast path has answered.

use crate::api::Handle;
use crate::event::{Outcome, Site};
use crate::intercept::names::object_name;
use crate::spec::table::ROWS;
use crate::spec::text::render_int;
use crate::spec::types::{Element, Style};
use crate::state::{PROCESS, Stored, World, shield};

#[derive(Clone, Copy)]
pub enum Clean<'a> {
    Scalar(u64),
    Stored(&'a Stored),
}

/// `offered` is `None` for a size probe.
#[inline(never)]
pub fn observe(world: &World, object: Handle, row: usize, offered: Option<usize>, answer: Clean<'_>) {
    if let Some(tally) = world.tally {
        tally.count_query();
    }
    if world.traces {
        trace(world, object, row, offered, answer);
    }
}

#[inline(never)]
fn trace(world: &World, object: Handle, row: usize, offered: Option<usize>, answer: Clean<'_>) {
    shield(|| {
        let row = &ROWS[row];
        let mut digits = itoa::Buffer::new();
        let mut outcome = Outcome {
            size: Some(offered.unwrap_or(0)),
            size_ret: offered,
            status: "CL_SUCCESS".into(),
            quoted: matches!(row.ty.element, Element::Char),
            ..Outcome::default()
        };
        match (answer, row.ty.style()) {
            (Clean::Scalar(value), None | Some(Style::Plain)) => {
                outcome.value = Some(digits.format(value).into())
            }
            (Clean::Scalar(value), Some(style)) => outcome.value = Some(render_int(style, value).into()),
            (Clean::Stored(stored), _) => describe_stored(stored, offered.is_some(), &mut outcome),
        }
        let name = object_name(world, row.function.object(), object);
        PROCESS.reporter.call(&Site::new(row.function.name(), name, row.name), &outcome);
    });
}

fn describe_stored<'a>(stored: &'a Stored, was_read: bool, outcome: &mut Outcome<'a>) {
    outcome.size_ret = Some(stored.bytes.as_ref().map_or(0, Vec::len));
    let Some(shown) = stored.text.as_deref().filter(|_| was_read) else { return };
    outcome.value = Some(shown.into());
    if let Some(real) = stored.driver.get().filter(|real| real.text != shown) {
        outcome.driver_value = Some(real.text.as_str().into());
    }
}
