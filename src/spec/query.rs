//! Queries, and the ways to find their rows in the table.

pub use super::row::*;

use super::Function;
use super::table::ROWS;

impl Query {
    /// The row's position in [`ROWS`].
    pub fn index(&self) -> usize {
        (std::ptr::from_ref(self).addr() - ROWS.as_ptr().addr()) / size_of::<Self>()
    }

    pub fn find(function: Function, value: u32) -> Option<&'static Self> {
        ROWS.get(first_row(value)..)?
            .iter()
            .find(|row| row.value == value && row.function == function.filed_under())
    }

    /// The first row of any function with this value. Platform, device and kernel work-group
    /// values never collide, so this is exact for the keys of a [`super::Snapshot`].
    pub fn by_value(value: u32) -> Option<&'static Self> {
        ROWS.get(first_row(value))
    }

    /// By name or alias, in any letter case.
    pub fn by_name(name: &str) -> Option<&'static Self> {
        let matches = |known: &&str| known.eq_ignore_ascii_case(name);
        ROWS.iter().find(|row| matches(&row.name) || row.aliases.iter().any(matches))
    }

    pub fn of(function: Function) -> impl Iterator<Item = &'static Self> {
        ROWS.iter().filter(move |row| row.function == function.filed_under())
    }

    /// The table's name for `value`, or the value in hex.
    pub fn name_of(value: u32) -> String {
        Self::by_value(value).map_or_else(|| format!("0x{value:04X}"), |row| row.name.into())
    }
}

pub const ROW_COUNT: usize = ROWS.len();
const VALUE_LIMIT: usize = 0x5100;

static FIRST_ROW: [u16; VALUE_LIMIT] = {
    let mut first = [u16::MAX; VALUE_LIMIT];
    let mut index = ROW_COUNT;
    while index > 0 {
        index -= 1;
        first[ROWS[index].value as usize] = index as u16;
    }
    first
};

/// The index of the first row with this value; past the table's end if there is none.
#[inline(always)]
pub fn first_row(value: u32) -> usize {
    FIRST_ROW.get(value as usize).map_or(usize::from(u16::MAX), |&index| index.into())
}
