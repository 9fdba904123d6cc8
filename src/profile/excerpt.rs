//! Quotes input in messages.

use crate::spec::text;

/// Input as a message may quote it: short, and safe to print.
pub fn excerpt(input: &str) -> String {
    const LONGEST: usize = 400;
    let end = input.floor_char_boundary(LONGEST);
    let ellipsis = if end < input.len() { "..." } else { "" };
    text::escaped(input.get(..end).unwrap_or_default()) + ellipsis
}
