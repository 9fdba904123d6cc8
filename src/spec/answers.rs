//! Something that answers platform or device queries: a live driver, a profile or a view.
//! Rules and views are written against this, so that each serves all three.

use super::version::{OPENCL, OPENCL_C};
use super::{NameVersion, Status, Value, Version, table};
use std::collections::BTreeMap;

pub type Answer = Result<Value, Status>;

/// Stored answers, by query value.
pub type Snapshot = BTreeMap<u32, Answer>;

pub trait Answers {
    /// `None` if the answer is not known, as when a dump leaves it out.
    fn answer(&self, query: u32) -> Option<Answer>;

    fn value(&self, query: u32) -> Option<Value> {
        self.answer(query)?.ok()
    }

    fn int(&self, query: u32) -> Option<u64> {
        match self.value(query)? {
            Value::Int(value) => Some(value),
            _ => None,
        }
    }

    /// Whether the answer is known and not zero.
    fn has(&self, query: u32) -> bool {
        self.int(query).is_some_and(|value| value != 0)
    }

    fn ints(&self, query: u32) -> Option<Vec<u64>> {
        match self.value(query)? {
            Value::Ints(values) => Some(values),
            _ => None,
        }
    }

    fn named(&self, query: u32) -> Option<Vec<NameVersion>> {
        match self.value(query)? {
            Value::Named(entries) => Some(entries),
            _ => None,
        }
    }

    fn bytes(&self, query: u32) -> Option<Vec<u8>> {
        match self.value(query)? {
            Value::Text(text) => Some(text),
            _ => None,
        }
    }

    fn text(&self, query: u32) -> Option<String> {
        self.bytes(query).map(|text| super::text::unicode(&text))
    }

    /// A name or vendor, without the padding that some drivers add.
    fn label(&self, query: u32) -> String {
        self.text(query).unwrap_or_default().trim().into()
    }

    /// The entries of a string that lists names.
    fn words(&self, query: u32) -> Option<Vec<String>> {
        let text = self.text(query)?;
        let words = text.split(|c: char| c.is_whitespace() || c == ';');
        Some(words.filter(|word| !word.is_empty()).map(String::from).collect())
    }

    /// The number in a version string.
    fn version(&self, query: u32) -> Option<Version> {
        let prefix = if query == table::CL_DEVICE_OPENCL_C_VERSION { OPENCL_C } else { OPENCL };
        Version::split(&self.bytes(query)?, prefix).map(|(version, _)| version)
    }

    fn is_custom_device(&self) -> bool {
        self.int(table::CL_DEVICE_TYPE).is_some_and(|bits| bits & cl_sys::CL_DEVICE_TYPE_CUSTOM != 0)
    }

    fn is_embedded_device(&self) -> bool {
        self.label(table::CL_DEVICE_PROFILE) == "EMBEDDED_PROFILE"
    }
}

impl Answers for Snapshot {
    fn answer(&self, query: u32) -> Option<Answer> {
        self.get(&query).cloned()
    }
}
