//! The one path of each hooked call, whatever the mode. Each handler takes the next table and
//! the OpenCL function's own arguments.
//!
//! # Safety
//! Every `unsafe fn` here has one contract: its arguments are those that an application passed to
//! the OpenCL function that it handles, and so are as valid as the driver needs them to be.
#![allow(clippy::too_many_arguments)]

mod addresses;
mod buffer;
mod call;
mod callbacks;
mod context;
mod enumerate;
mod formats;
mod gate;
mod info;
mod limits;
mod observe;
mod programs;
mod query;
mod wrappers;

#[cfg(unix)]
pub use addresses::WAKE_UP;
pub use addresses::{function_address, function_address_for_platform};
pub use buffer::Buffer;
pub use context::{create_context, create_context_from_type};
#[cfg(unix)]
pub use enumerate::serve_platforms;
pub use enumerate::{create_sub_devices, device_ids, platform_ids};
pub use formats::image_formats;
pub use gate::gate;
pub use info::*;
pub use limits::*;
pub use programs::*;

/// `[f::<0>, f::<1>, …]`. A C function pointer carries no data, so we make one function per slot.
macro_rules! slots {
    ($function:ident as $ty:ty) => {
        $crate::intercept::slots!($function as $ty; 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31)
    };
    ($function:ident as $ty:ty; $($slot:literal)*) => {
        [$($function::<$slot> as $ty),*]
    };
}
pub(crate) use slots;

/// How many [`slots!`] makes.
const SLOT_COUNT: usize = 32;
