//! One row of the query table, and the ways to find it.

use super::table::ROWS;
use super::{Function, Type, Version};

/// The row's type or existence rests on weak sources: faults are only warnings.
pub const WEAK: u16 = 1;
/// Added or changed by a later revision of its extension: a refusal is only a warning.
pub const REVISED: u16 = 1 << 1;
/// The value may change between calls.
pub const VOLATILE: u16 = 1 << 2;
/// The size may change between calls.
pub const GROWS: u16 = 1 << 3;
/// A size of 0 is legal, whatever the type.
pub const MAY_BE_EMPTY: u16 = 1 << 4;
/// The answer's size depends on the buffer offered.
pub const SIZED_BY_CALLER: u16 = 1 << 5;
/// The driver need not write the value.
pub const MAY_BE_UNDEFINED: u16 = 1 << 6;
/// Applies to some objects only, so a refusal proves nothing.
pub const CONDITIONAL: u16 = 1 << 7;
/// Refused when the call's input value is bad.
pub const TAKES_INPUT: u16 = 1 << 8;
/// Identifies one machine: left out of profiles unless asked for.
pub const PRIVATE: u16 = 1 << 9;
/// A sub-device may answer less than its parent.
pub const PER_SUB_DEVICE: u16 = 1 << 10;

/// How a profile's answer meets the hardware's, or another profile's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Combine {
    /// Handles and live state: never in a profile.
    Never,
    /// Describes the device: the profile's answer stands.
    Identity,
    /// Programs would break if it were untrue: the hardware's answer stands.
    Physical,
    /// A limit: the lower is stricter.
    Minimum,
    /// An alignment or resolution: the higher is stricter, and 0 means absent.
    Maximum,
    /// Flags or a bool: what both have.
    Mask,
    /// A list: the entries that both have.
    Common,
    /// A version or extension list: goes through the coherent clamp.
    Clamp,
}

#[derive(Debug)]
pub struct Query {
    pub function: Function,
    pub name: &'static str,
    pub value: u32,
    pub ty: &'static Type,
    /// The first core version that has it.
    pub since: Option<Version>,
    /// Any one of these provides it too.
    pub extensions: &'static [&'static str],
    pub aliases: &'static [&'static str],
    pub combine: Combine,
    pub unit: &'static str,
    marks: u16,
}

impl Query {
    pub(super) const fn new(function: Function, name: &'static str, value: u32, ty: &'static Type) -> Self {
        Self {
            function,
            name,
            value,
            ty,
            since: None,
            extensions: &[],
            aliases: &[],
            combine: Combine::Never,
            unit: "",
            marks: 0,
        }
    }

    pub(super) const fn since(self, version: Version) -> Self {
        Self { since: Some(version), ..self }
    }

    pub(super) const fn with(self, extensions: &'static [&'static str]) -> Self {
        Self { extensions, ..self }
    }

    pub(super) const fn aliases(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }

    pub(super) const fn marked(self, marks: u16) -> Self {
        Self { marks, ..self }
    }

    pub(super) const fn combine(self, combine: Combine) -> Self {
        Self { combine, ..self }
    }

    pub(super) const fn unit(self, unit: &'static str) -> Self {
        Self { unit, ..self }
    }

    /// Whether the row has any of `marks`.
    pub fn is(&self, marks: u16) -> bool {
        self.marks & marks != 0
    }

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

/// Makes a constant for each name, and the table itself.
macro_rules! queries {
    ($($function:ident {
        $($name:ident = $value:literal: $ty:ident, $(.$method:ident($argument:expr))*;)*
    })*) => {
        $($(
            #[allow(dead_code, non_upper_case_globals)]
            pub const $name: u32 = $value;
        )*)*

        pub static ROWS: [Query; [$($($name),*),*].len()] = [$($(
            Query::new($function, stringify!($name), $name, &$ty)$(.$method($argument))*,
        )*)*];
    };
}
pub(super) use queries;
