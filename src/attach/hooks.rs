//! The hooks, made from the list of entry points. There is one set per next table, so a hook
//! knows its driver without looking at any handle.

use super::Mode;
use crate::driver::entry_points::with_entry_points;
use crate::driver::{Dispatch, Failure, Handle, Notify, Pointer};
use crate::intercept::{self, slots};
use crate::spec::version::*;
use crate::spec::{Object, Status};
use crate::state::{self, PROCESS, shield};
use cl_sys::cl_image_desc;
use std::ffi::c_char;

pub const LAYER: usize = 0;
pub const PRELOAD: usize = 1;
/// In icd mode each platform has a route of its own, from this one on.
pub const FIRST_PLATFORM: usize = 2;
pub const ROUTES: usize = 18;

/// Where each route's hooks forward to.
pub static NEXT: [Dispatch; ROUTES] = [const { Dispatch::empty() }; ROUTES];

/// Which settings need a hook. Without them, the call runs none of our code.
#[derive(Clone, Copy)]
enum When {
    Always,
    Tailored,
    Enforced,
}

impl When {
    fn applies(self) -> bool {
        let policy = &PROCESS.settings.view;
        match self {
            Self::Always => true,
            Self::Tailored => policy.is_tailored(),
            Self::Enforced => policy.enforce,
        }
    }
}

/// The hooks of `route` that the settings need, and NULL for the rest.
pub fn table(route: usize) -> Box<Dispatch> {
    let hooks = Box::new(Dispatch::empty());
    slots!(fill as fn(&Dispatch); 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17)[route](&hooks);
    hooks
}

macro_rules! hook {
    ($since:ident $name:ident($($argument:ident: $ty:ty),* $(; $error:ident)?) -> $result:ty, $handler:path $(, $kind:ident $subject:ident)?) => {
        pub mod $name {
            use super::*;

            pub unsafe extern "system" fn hook<const ROUTE: usize>($($argument: $ty,)* $($error: *mut Status)?) -> $result {
                let mode = const { [Mode::Layer, Mode::Preload, Mode::Icd][if ROUTE < FIRST_PLATFORM { ROUTE } else { FIRST_PLATFORM }] };
                // SAFETY: these are the application's arguments for this function.
                unsafe {
                    // A layer that has handed out its hooks is always the owner.
                    match ROUTE == LAYER || mode.owns() {
                        true => shielded($($argument,)* $($error,)? &NEXT[ROUTE]),
                        false => NEXT[ROUTE].$name($($argument,)* $($error)?),
                    }
                }
            }

            /// The table comes last, so that a hook reaches this with one jump.
            #[inline(never)]
            unsafe extern "system" fn shielded($($argument: $ty,)* $($error: *mut Status,)? next: &'static Dispatch) -> $result {
                // SAFETY: as above. A handler panics only before it has made anything.
                unsafe {
                    #[allow(unused_variables)]
                    let error_slot = [$($error,)? std::ptr::null_mut::<Status>()][0];
                    let handled = shield(|| {
                        $(if state::is_enforced() && let Some(status) = intercept::gate(next, stringify!($name), $since, Object::$kind, $subject) {
                            return Failure::failure(status, error_slot);
                        })?
                        $handler(next, $($argument,)* $($error)?)
                    });
                    handled.unwrap_or_else(|| next.$name($($argument,)* $($error)?))
                }
            }
        }
    };
}

macro_rules! hooks {
    (
        handled { $($h_index:literal $h_since:ident $h_name:ident $h_arguments:tt -> $h_result:ty, $when:ident => $handler:ident $(on $h_kind:ident $h_subject:ident)?;)* }
        gated { $($g_index:literal $g_since:ident $g_name:ident $g_arguments:tt -> $g_result:ty, on $g_kind:ident $g_subject:ident;)* }
        called $called:tt
        others $others:tt
    ) => {
        #[allow(non_snake_case, clippy::too_many_arguments)]
        mod each {
            use super::*;

            $(hook!($h_since $h_name $h_arguments -> $h_result, intercept::$handler $(, $h_kind $h_subject)?);)*
            $(hook!($g_since $g_name $g_arguments -> $g_result, Dispatch::$g_name, $g_kind $g_subject);)*
        }

        fn fill<const ROUTE: usize>(hooks: &Dispatch) {
            $(install(hooks, $h_index, When::$when, each::$h_name::hook::<ROUTE> as Pointer);)*
            $(install(hooks, $g_index, When::Enforced, each::$g_name::hook::<ROUTE> as Pointer);)*
        }
    };
}

#[inline(never)]
fn install(hooks: &Dispatch, index: usize, when: When, hook: Pointer) {
    if when.applies() {
        // SAFETY: the list gives each hook its own slot's signature, and we are never unloaded.
        unsafe { hooks.set(index, hook) };
    }
}

with_entry_points!(hooks);
