//! Values as people read and type them. [`parse()`] reads whatever [`render()`] writes, and the
//! spellings of `clinfo --raw`.

mod escape;
mod parse;
mod phrases;
mod render;

pub use escape::{escaped, is_unsafe_to_print, push_escaped, unicode};
pub use parse::{parse, parse_int};
pub use phrases::{counted, did_you_mean};
pub use render::{flag_names, hex, render, render_int, render_named, type_name};
