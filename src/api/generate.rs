//! The macro that reads the rows. For a row `clFoo` it makes:
//!
//! - the struct `clFoo`, with a typed field per parameter, and its [`Parameters`];
//! - the variants `Id::clFoo` and `Arguments::clFoo`, and an entry of `ROWS`;
//! - `clFoo::hook`, a C function that hands the call to a [`Handler`];
//! - the method `Dispatch::clFoo`, for calls of our own.
//!
//! Hooks and the driver's functions may unwind, so that a cancelled thread or an exception from an
//! application's callback passes through us as it would through a loader.

use super::decoded::{Decoded, Redirects};
use super::handle::Pointer;
use super::results::Returned;
use super::row::Row;
use super::rows::Arguments;
use super::show::Show;
use super::visitor::Visitor;
use crate::spec::Status;

/// The arguments of one call of one function.
pub trait Parameters: Copy + Into<Arguments> {
    const ROW: Row;

    /// Lets each parameter fill in its part, and take its redirect.
    fn decode(&mut self, redirects: Redirects) -> Decoded;

    fn visit(&self, visitor: &mut dyn Visitor);

    /// # Safety
    /// The pointers among the arguments are as readable as `show` was told.
    unsafe fn show(&self, show: &mut Show<'_>);

    /// # Safety
    /// `function` has this row's signature, and the arguments are valid for it.
    unsafe fn pass_to(&self, function: Pointer) -> Returned;
}

impl Arguments {
    /// A NULL `function` fails with `CL_INVALID_OPERATION`.
    ///
    /// # Safety
    /// Any other has this row's signature, and the arguments are valid for it.
    #[inline(always)]
    pub unsafe fn call(&self, function: Pointer) -> Returned {
        // SAFETY: the caller's contract.
        unsafe {
            if function.is_null() {
                return self.fail(Status::INVALID_OPERATION);
            }
            self.pass_to(function)
        }
    }

    /// # Safety
    /// `errcode_ret` is NULL or writable.
    #[cold]
    #[inline(never)]
    pub unsafe fn fail(mut self, status: Status) -> Returned {
        // SAFETY: the caller's contract.
        unsafe { self.decode(Redirects::NONE).write_error(status) };
        Returned::failure(self.id().row().returns, status)
    }
}

/// `[f::<0>, f::<1>, …]`. A C function carries no data, so each route needs one of its own.
macro_rules! per_route {
    ($function:ident; $($route:literal)*) => {
        [$($function::<$route>),*]
    };
}
pub(crate) use per_route;

/// Where hooks send their calls. There is one hook per row and `route`, a number that tells the
/// handler which driver is meant.
pub trait Handler {
    /// # Safety
    /// The arguments are an application's, and so as valid as the driver needs them to be.
    unsafe fn handle<P: Parameters>(arguments: P, route: usize) -> Returned;
}

macro_rules! rows {
    ($($group:ident {$(
        $name:ident $(@$slot:literal since $since:ident)? $(needs $feature:literal)? $(named $c_name:literal)?
        ($($parameter:ident: $ty:ty),* $(,)?) -> $result:ty $(, $role:expr)?;
    )*})*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Id { $($($name,)*)* }

        pub static ROWS: [Row; [$($(Id::$name,)*)*].len()] = [$($($name::ROW,)*)*];

        /// The arguments of a call of any function.
        #[derive(Clone, Copy)]
        pub enum Arguments { $($($name($name),)*)* }

        /// [`Parameters`] says what these do.
        impl Arguments {
            pub fn id(&self) -> Id {
                match self { $($(Self::$name(_) => Id::$name,)*)* }
            }

            pub fn decode(&mut self, redirects: Redirects) -> Decoded {
                match self { $($(Self::$name(arguments) => arguments.decode(redirects),)*)* }
            }

            pub fn visit(&self, visitor: &mut dyn Visitor) {
                match self { $($(Self::$name(arguments) => arguments.visit(visitor),)*)* }
            }

            pub unsafe fn show(&self, show: &mut Show<'_>) {
                // SAFETY: the same contract.
                unsafe { match self { $($(Self::$name(arguments) => arguments.show(show),)*)* } }
            }

            pub unsafe fn pass_to(&self, function: Pointer) -> Returned {
                // SAFETY: the same contract.
                unsafe { match self { $($(Self::$name(arguments) => arguments.pass_to(function),)*)* } }
            }
        }

        /// Gives `install` the hook of each row that has a slot.
        pub fn table_hooks<H: Handler, const ROUTE: usize>(install: &mut dyn FnMut(Id, Pointer)) {
            $($(if const { $name::ROW.slot.is_some() } {
                install(Id::$name, $name::hook::<H, ROUTE> as Pointer);
            })*)*
        }

        /// The hook of a row that is found by name; NULL for any other.
        pub fn named_hook<H: Handler, const ROUTE: usize>(id: Id) -> Pointer {
            $($(if const { $name::ROW.is_found_by_name() } {
                if id == Id::$name {
                    return $name::hook::<H, ROUTE> as Pointer;
                }
            })*)*
            std::ptr::null_mut()
        }

        /// Defines the exported symbols. Each jumps to `$target(id)`, or if that is NULL, goes to `$handler`.
        #[cfg(unix)]
        macro_rules! define_exports {
            ($target:path, $handler:ty) => {
                $($($crate::api::rows::export!($group $name($($parameter: $ty),*) -> $result, $target, $handler);)*)*
            };
        }
        #[cfg(unix)]
        pub(crate) use define_exports;

        /// The name and raw type of each row's parameters, and its raw result.
        #[cfg(test)]
        pub fn signatures() -> Vec<super::tests::Signature> {
            use super::tests::{RustType, Signature};
            vec![$($(Signature {
                id: Id::$name,
                parameters: vec![$(RustType::of::<Raw<$ty>>(stringify!($ty))),*],
                result: RustType::of::<RawResult<$result>>(stringify!($result)),
            },)*)*]
        }

        $($(
            #[derive(Clone, Copy)]
            pub struct $name { $(pub $parameter: $ty,)* }

            impl From<$name> for Arguments {
                #[inline(always)]
                fn from(arguments: $name) -> Self {
                    Self::$name(arguments)
                }
            }

            #[allow(unused_mut, unused_variables, unused_unsafe, reason = "one function has no parameters")]
            impl Parameters for $name {
                const ROW: Row = Row::new(Id::$name, stringify!($name), Group::$group, <$result>::RETURNS)
                    $(.in_slot($slot, $since))?
                    $(.needing($feature))?
                    $(.named($c_name))?
                    $(.with_role($role))?;

                // Unoptimised, every row's copy would take room in the frame of `Arguments::decode`.
                #[cfg_attr(not(debug_assertions), inline(always))]
                fn decode(&mut self, redirects: Redirects) -> Decoded {
                    let mut decoded = Decoded::new(redirects);
                    $(self.$parameter.decode(&mut decoded);)*
                    decoded
                }

                fn visit(&self, visitor: &mut dyn Visitor) {
                    $(self.$parameter.visit(stringify!($parameter), visitor);)*
                }

                unsafe fn show(&self, show: &mut Show<'_>) {
                    // SAFETY: the same contract.
                    unsafe { $(show.parameter(stringify!($parameter), self.$parameter);)* }
                }

                unsafe fn pass_to(&self, function: Pointer) -> Returned {
                    type Function = unsafe extern "system-unwind" fn($(Raw<$ty>),*) -> RawResult<$result>;
                    // SAFETY: the caller's contract.
                    unsafe {
                        let function = std::mem::transmute::<Pointer, Function>(function);
                        <$result>::wrap(function($(self.$parameter.raw()),*))
                    }
                }
            }

            impl $name {
                pub unsafe extern "system-unwind" fn hook<H: Handler, const ROUTE: usize>(
                    $($parameter: Raw<$ty>),*
                ) -> RawResult<$result> {
                    // SAFETY: these are the application's arguments.
                    unsafe { Self::enter::<H>($($parameter,)* ROUTE) }
                }

                /// Shared by all routes. The route comes last, so that most hooks are one jump.
                #[inline(never)]
                unsafe extern "system-unwind" fn enter<H: Handler>(
                    $($parameter: Raw<$ty>,)*
                    route: usize,
                ) -> RawResult<$result> {
                    let arguments = Self { $($parameter: Parameter::from_raw($parameter)),* };
                    // SAFETY: as in the hook.
                    <$result as ResultType>::unwrap(unsafe { H::handle(arguments, route) })
                }
            }

            impl Dispatch {
                /// An empty slot gives `CL_INVALID_OPERATION`.
                ///
                /// # Safety
                /// The arguments are valid for the OpenCL function of this name.
                #[allow(dead_code, reason = "we call only some functions ourselves")]
                pub unsafe fn $name(&self, $($parameter: Raw<$ty>),*) -> RawResult<$result> {
                    let arguments = $name { $($parameter: Parameter::from_raw($parameter)),* };
                    // SAFETY: `set` admits only NULL or this signature; the rest is the caller's contract.
                    <$result as ResultType>::unwrap(unsafe { Arguments::from(arguments).call(self.function(Id::$name)) })
                }
            }
        )*)*
    };
}
pub(super) use rows;

/// One exported symbol, if the row's group has them.
#[cfg(unix)]
macro_rules! export {
    (TableExtension $($row:tt)*) => {
        $crate::api::rows::export!(Core $($row)*);
    };
    (Core $name:ident($($parameter:ident: $ty:ty),*) -> $result:ty, $target:path, $handler:ty) => {
        #[unsafe(no_mangle)]
        unsafe extern "system-unwind" fn $name($($parameter: Raw<$ty>),*) -> RawResult<$result> {
            type Function = unsafe extern "system-unwind" fn($(Raw<$ty>),*) -> RawResult<$result>;
            // SAFETY: the target is NULL or has this signature, and the arguments are the application's.
            unsafe {
                let target = std::mem::transmute::<Pointer, Option<Function>>($target(Id::$name));
                target.unwrap_or($crate::api::rows::$name::hook::<$handler, 0>)($($parameter),*)
            }
        }
    };
    ($other_group:ident $($row:tt)*) => {};
}
#[cfg(unix)]
pub(crate) use export;
