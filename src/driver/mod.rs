//! Talking to a real driver. Raw pointers stop here: what goes up is a [`crate::event::Reply`],
//! or [`crate::spec::Answers`].

mod area;
mod guarded;
mod live;
#[cfg(unix)]
pub mod loader;
mod question;
mod quiet;
#[cfg(unix)]
pub mod vendors;

pub use crate::api::{Dispatch, ENTRY_POINTS, EntryPoint, Handle, Pointer, SLOTS};
#[cfg(feature = "cli")]
pub use area::SPARE;
pub use guarded::{ANSWER_LIMIT, Fetched, POISON, ScalarAttempt, UNWRITTEN_COUNT, can_copy};
pub use live::{Live, LivePlatform};
pub use question::{QueryInputs, Question};
pub use quiet::{is_probing, quietly};
