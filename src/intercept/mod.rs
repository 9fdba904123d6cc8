//! The one path of every hooked call, whatever the mode. [`pipeline`] has its steps.
//!
//! The steps are kept from being inlined, so that their frames do not add up on a host's small stack.
//!
//! # Safety
//! Every `unsafe fn` here has one contract: its arguments, or those of its [`call::Call`], are what
//! an application passed to an OpenCL function, and so are as valid as the driver needs them to be.
//! The call is still in progress.

mod addresses;
mod argument_info;
mod asking;
mod buffer;
mod call;
mod callbacks;
mod checking;
mod checks;
mod context;
mod enforce;
mod enumerate;
mod exit;
mod extensions;
mod failure;
mod formats;
mod handles;
mod hooked;
mod leaks;
mod lists;
mod names;
mod ordering;
mod pipeline;
mod query;
mod reading;
mod record;
mod standing;
mod trace;
mod trials;
mod unseen;
mod zones;

#[cfg(unix)]
pub use addresses::WAKE_UP;
pub use buffer::Buffer;
pub use call::Route;
#[cfg(unix)]
pub use enumerate::serve_platforms;
pub use hooked::is_hooked;
pub use pipeline::handle;
