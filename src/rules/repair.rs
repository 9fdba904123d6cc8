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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::answer::tests::row;
    use crate::spec::table::*;

    #[test]
    fn a_string_gets_its_missing_nul() {
        assert_eq!(repaired(row(CL_DEVICE_NAME), b"abc").unwrap(), b"abc\0");
        assert_eq!(repaired(row(CL_DEVICE_NAME), b"").unwrap(), b"\0");
        assert_eq!(repaired(row(CL_DEVICE_NAME), b"abc\0"), None);
        assert_eq!(repaired(row(CL_PROGRAM_SOURCE), b""), None);
    }

    #[test]
    fn a_scalar_gets_the_width_of_its_type() {
        let wide = row(CL_DEVICE_GLOBAL_MEM_SIZE);
        let narrow = row(CL_DEVICE_MAX_COMPUTE_UNITS);
        assert_eq!(repaired(wide, &7u32.to_ne_bytes()).unwrap(), 7u64.to_ne_bytes());
        assert_eq!(repaired(narrow, &7u64.to_ne_bytes()).unwrap(), 7u32.to_ne_bytes());
        assert_eq!(repaired(narrow, &[1]).unwrap(), 1u32.to_ne_bytes());
        assert_eq!(repaired(narrow, &7u32.to_ne_bytes()), None);
    }

    #[test]
    fn nothing_is_guessed() {
        let narrow = row(CL_DEVICE_MAX_COMPUTE_UNITS);
        assert_eq!(repaired(narrow, &(1u64 << 32).to_ne_bytes()), None);
        assert_eq!(repaired(narrow, &[1, 0, 0]), None);
        assert_eq!(repaired(narrow, &[]), None);
        assert_eq!(repaired(row(CL_KERNEL_GLOBAL_WORK_SIZE), &7u32.to_ne_bytes()), None);
        assert_eq!(repaired(row(CL_DEVICE_MAX_WORK_ITEM_SIZES), &[1; 14]), None);
        assert_eq!(repaired(row(CL_DEVICE_UUID), &[1; 8]), None);
    }
}
