//! Counts and traces a query that the fast path has answered.

use super::buffer::Buffer;
use super::call::{AddressName, root_name};
use crate::driver::Handle;
use crate::event::{Outcome, Site};
use crate::spec::table::ROWS;
use crate::spec::text::render_int;
use crate::spec::types::{Element, Style};
use crate::state::{PROCESS, Stored, World};
use std::borrow::Cow;

#[derive(Clone, Copy)]
pub enum Clean<'a> {
    Scalar(u64),
    Stored(&'a Stored),
}

#[inline(never)]
pub fn observe(world: &World, object: Handle, row: usize, buffer: &Buffer, answer: Clean<'_>) {
    if let Some(tally) = world.tally {
        tally.count_query();
    }
    if world.traces {
        trace(world, object, row, buffer, answer);
    }
}

#[inline(never)]
fn trace(world: &World, object: Handle, row: usize, buffer: &Buffer, answer: Clean<'_>) {
    let (row, mut digits, mut address) = (&ROWS[row], itoa::Buffer::new(), AddressName::default());
    let (size, value, real): (usize, Option<Cow<'_, str>>, _) = match (answer, row.ty.style()) {
        (Clean::Scalar(value), None | Some(Style::Plain)) => {
            (buffer.stated_size(), Some(digits.format(value).into()), None)
        }
        (Clean::Scalar(value), Some(style)) => {
            (buffer.stated_size(), Some(render_int(style, value).into()), None)
        }
        (Clean::Stored(stored), _) => {
            let shown = stored.text.as_deref().filter(|_| buffer.capacity().is_some());
            let real = stored
                .driver
                .get()
                .map(|real| real.text.as_str())
                .filter(|&real| shown.is_some_and(|shown| shown != real));
            (stored.bytes.as_ref().map_or(0, Vec::len), shown.map(Cow::from), real)
        }
    };
    let outcome = Outcome {
        arguments: None,
        size: Some(buffer.capacity().unwrap_or(0)),
        size_ret: Some(size),
        status: "CL_SUCCESS".into(),
        value,
        driver_value: real,
        quoted: matches!(row.ty.element, Element::Char),
    };
    let kind = row.function.object();
    let name = root_name(world, kind, object).unwrap_or_else(|| address.spell(kind, object));
    PROCESS.reporter.call(&Site::new(row.function.name(), name, row.name), &outcome);
}
