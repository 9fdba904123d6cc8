//! The shape of an answer: a count of elements, each with a width and a meaning.

use super::names::Names;

pub const POINTER: usize = size_of::<usize>();
pub const NAME_BYTES: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    Plain,
    Signed,
    Address,
    /// A packed `cl_version`.
    Version,
    /// Extensions may add values.
    Enum(Names),
    /// Any other value below the vendors' range is a fault.
    Closed(Names),
    Flags(Names),
    /// One of four states, or any negative error code.
    ExecutionStatus,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Element {
    Int {
        width: usize,
        style: Style,
    },
    Char,
    NameVersion,
    /// Bytes or a structure that we show in hex.
    Opaque(usize),
}

pub const fn int(width: usize, style: Style) -> Element {
    Element::Int { width, style }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Type {
    pub c_name: &'static str,
    pub element: Element,
    /// `None` for a list of any length.
    pub count: Option<usize>,
}

impl Type {
    pub const fn one(c_name: &'static str, element: Element) -> Self {
        Self::fixed(c_name, element, 1)
    }

    pub const fn fixed(c_name: &'static str, element: Element, count: usize) -> Self {
        Self { c_name, element, count: Some(count) }
    }

    pub const fn list(c_name: &'static str, element: Element) -> Self {
        Self { c_name, element, count: None }
    }

    pub const fn element_size(&self) -> usize {
        match self.element {
            Element::Int { width, .. } | Element::Opaque(width) => width,
            Element::Char => 1,
            Element::NameVersion => 4 + NAME_BYTES,
        }
    }

    pub fn fixed_size(&self) -> Option<usize> {
        self.count.map(|count| count * self.element_size())
    }

    /// The width of a single integer, handle, enum or bit field.
    pub fn scalar_width(&self) -> Option<usize> {
        match (self.element, self.count) {
            (Element::Int { width, .. }, Some(1)) => Some(width),
            _ => None,
        }
    }

    pub fn style(&self) -> Option<Style> {
        match self.element {
            Element::Int { style, .. } => Some(style),
            _ => None,
        }
    }
}

impl Style {
    pub fn admits(self, value: u64) -> bool {
        const VENDOR_ENUMS: std::ops::Range<u64> = 0x4000..0x10000;
        match self {
            Self::Closed(names) => {
                names.iter().any(|&(known, _)| known == value)
                    || (names != super::names::BOOLS && VENDOR_ENUMS.contains(&value))
            }
            Self::ExecutionStatus => value as i32 <= 3,
            _ => true,
        }
    }

    /// A run `first..=first + span` (wrapping) of 32-bit values that [`Style::admits`] accepts.
    pub fn admitted_run(self) -> (u32, u32) {
        match self {
            Self::Closed(names) => {
                let admits = |value: u32| self.admits(value.into());
                let lowest = names.iter().map(|&(value, _)| value as i32).min();
                let first = lowest.unwrap_or(0) as u32;
                let span = (1..).take_while(|&step| admits(first.wrapping_add(step))).count();
                (first, span as u32)
            }
            Self::ExecutionStatus => (i32::MIN as u32, i32::MIN as u32 + 3),
            _ => (0, u32::MAX),
        }
    }
}
