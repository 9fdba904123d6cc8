//! The hooks of the dispatch table. There is one set per next table, called a route, so a hook
//! knows its driver without looking at any handle.

use super::mode::Mode;
use crate::api::rows::table_hooks;
use crate::api::{Arguments, Dispatch, Handle, Handler, Id, Parameters, Pointer, Returned, per_route};
use crate::intercept::{self, Route};

pub const LAYER: usize = 0;
pub const PRELOAD: usize = 1;
/// In icd mode each platform has a route of its own, from this one on.
pub const FIRST_PLATFORM: usize = 2;
pub const ROUTES: usize = 18;

/// Where each route's hooks forward to.
pub static NEXT: [Dispatch; ROUTES] = [const { Dispatch::empty() }; ROUTES];

struct ByTable;

impl Handler for ByTable {
    #[inline(always)]
    unsafe fn handle<P: Parameters>(arguments: P, route: usize) -> Returned {
        // SAFETY: hooks exist only for these routes. The entry is that of the arguments' row.
        unsafe {
            let next = NEXT.get_unchecked(route);
            let function = next.function(P::ROW.id);
            if !owns_calls(route) {
                return pass_on(&arguments.into(), function);
            }
            intercept::handle(arguments, Route { next, function, platform: Handle::NULL })
        }
    }
}

/// # Safety
/// As for [`Arguments::call`].
#[cold]
#[inline(never)]
unsafe fn pass_on(arguments: &Arguments, function: Pointer) -> Returned {
    // SAFETY: the same contract.
    unsafe { arguments.call(function) }
}

#[inline(always)]
fn owns_calls(route: usize) -> bool {
    let mode = if route == PRELOAD { Mode::Preload } else { Mode::Icd };
    // Nothing takes over from a layer that has handed out its hooks.
    route == LAYER || mode.owns()
}

/// The hooks of `route` that the settings need, and NULL for the rest.
pub fn table(route: usize) -> Box<Dispatch> {
    type Install<'a> = &'a mut dyn FnMut(Id, Pointer);
    fn hooks_of<const ROUTE: usize>(install: Install<'_>) {
        table_hooks::<ByTable, ROUTE>(install);
    }
    let routes: [fn(Install<'_>); ROUTES] = per_route!(hooks_of; 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17);

    let hooks = Box::new(Dispatch::empty());
    routes[route](&mut |id, hook| {
        if let Some(slot) = id.row().slot
            && intercept::is_hooked(id.row())
        {
            // SAFETY: a row's hook has its slot's signature, and we are never unloaded.
            unsafe { hooks.set(slot, hook) };
        }
    });
    hooks
}
