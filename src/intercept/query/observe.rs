//! Counts and traces a query that the fast path has answered.

use crate::api::Handle;
use crate::event::{Outcome, Site};
use crate::intercept::names::object_name;
use crate::spec::Query;
use crate::spec::table::ROWS;
use crate::spec::text::render_int;
use crate::spec::types::{Element, Style};
use crate::state::{PROCESS, Stored, World, shield};

#[inline(never)]
pub fn scalar(world: &World, object: Handle, row: usize, value: u64) {
    count(world);
    if world.traces {
        trace_scalar(world, object, &ROWS[row], value);
    }
}

/// `offered` is `None` for a size probe.
#[inline(never)]
pub fn stored(world: &World, object: Handle, row: usize, stored: &Stored, offered: Option<usize>) {
    count(world);
    if world.traces {
        trace_stored(world, object, &ROWS[row], stored, offered);
    }
}

#[inline(always)]
fn count(world: &World) {
    if let Some(tally) = world.tally {
        tally.count_query();
    }
}

#[inline(never)]
fn trace_scalar(world: &World, object: Handle, row: &Query, value: u64) {
    shield(|| {
        let mut digits = itoa::Buffer::new();
        let text = match row.ty.style() {
            None | Some(Style::Plain) => digits.format(value).into(),
            Some(style) => render_int(style, value).into(),
        };
        let size = row.ty.scalar_width();
        log(
            world,
            object,
            row,
            &mut Outcome { size, size_ret: size, value: Some(text), ..Outcome::default() },
        );
    });
}

#[inline(never)]
fn trace_stored(world: &World, object: Handle, row: &Query, stored: &Stored, offered: Option<usize>) {
    shield(|| {
        let mut outcome = Outcome {
            size: Some(offered.unwrap_or(0)),
            size_ret: Some(stored.bytes.as_ref().map_or(0, Vec::len)),
            ..Outcome::default()
        };
        if let (Some(shown), Some(_)) = (&stored.text, offered) {
            let real = stored.driver.get().filter(|real| real.text != *shown);
            outcome.value = Some(shown.into());
            outcome.driver_value = real.map(|real| real.text.as_str().into());
        }
        log(world, object, row, &mut outcome);
    });
}

fn log(world: &World, object: Handle, row: &Query, outcome: &mut Outcome<'_>) {
    outcome.status = "CL_SUCCESS".into();
    outcome.quoted = matches!(row.ty.element, Element::Char);
    let name = object_name(world, row.function.object(), object);
    PROCESS.reporter.call(&Site::new(row.function.name(), name, row.name), outcome);
}
