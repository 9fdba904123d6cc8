//! The conforming form of a faulty answer, where only one is possible.

use super::answer::size_fits;
use crate::spec::query::MAY_BE_EMPTY;
use crate::spec::types::Element;
use crate::spec::{Query, Value, read_int};

/// `None` if `bytes` need no repair, or none is certain.
pub fn repaired(query: &Query, bytes: &[u8]) -> Option<Vec<u8>> {
    let ty = query.ty;
    match ty.element {
        Element::Char if bytes.contains(&0) || (bytes.is_empty() && query.is(MAY_BE_EMPTY)) => None,
        Element::Char => Some([bytes, &[0]].concat()),
        Element::Int { .. } if size_fits(query, bytes.len()) => None,
        // One element of the wrong width. Of a longer list, the true element size is a guess.
        Element::Int { width, .. }
            if matches!(bytes.len(), 1 | 2 | 4 | 8) && ty.count.is_none_or(|count| count == 1) =>
        {
            let value = read_int(bytes);
            (width == 8 || value <= u32::MAX.into()).then(|| Value::Int(value).encode(ty))
        }
        _ => None,
    }
}
