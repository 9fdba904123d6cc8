//! One row of the query table, and the macro that builds the table.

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

        const ROW_VALUES: &[u32] = &[$($($name,)*)*];

        pub static ROWS: [Query; ROW_VALUES.len()] = [$($(
            Query::new($function, stringify!($name), $name, &$ty)$(.$method($argument))*,
        )*)*];
    };
}
pub(super) use queries;
