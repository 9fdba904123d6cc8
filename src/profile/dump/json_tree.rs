//! A JSON tree that keeps repeated keys, and every member that was parsed before an error.

use serde::de::{DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

#[derive(Default)]
pub enum Json {
    #[default]
    Null,
    /// A number or a bool, as text.
    Scalar(String),
    String(String),
    Array(Vec<Json>),
    /// The last member of an object that is not closed may be cut.
    Object {
        members: Vec<(String, Json)>,
        closed: bool,
    },
}

impl Json {
    /// The first value in `text` as far as it is valid, and the error that ended it early.
    pub fn parse(text: &str) -> (Self, Option<serde_json::Error>) {
        let mut root = Self::Null;
        let outcome = (&mut root).deserialize(&mut serde_json::Deserializer::from_str(text));
        (root, outcome.err())
    }

    /// The items of the array under `key`; none if there is no such array.
    pub fn array(&self, key: &str) -> &[Self] {
        match self.get(key) {
            Some(Self::Array(items)) => items,
            _ => &[],
        }
    }

    /// `clinfo` spells one key `" raw "`.
    pub fn get(&self, key: &str) -> Option<&Self> {
        let Self::Object { members, .. } = self else { return None };
        members.iter().find(|(name, _)| name.trim() == key).map(|(_, value)| value)
    }

    pub fn whole_members(&self) -> &[(String, Self)] {
        match self {
            Self::Object { members, closed: true } => members,
            Self::Object { members, closed: false } => members.split_last().map_or(&[], |(_, whole)| whole),
            _ => &[],
        }
    }

    pub fn word(&self) -> Option<&str> {
        if let Self::Scalar(word) | Self::String(word) = self { Some(word) } else { None }
    }

    fn set<E>(&mut self, value: Self) -> Result<(), E> {
        *self = value;
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for &mut Json {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &mut Json {
    type Value = ();

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("any JSON value")
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_bool<E>(self, value: bool) -> Result<(), E> {
        self.set(Json::Scalar(value.to_string()))
    }

    fn visit_u64<E>(self, value: u64) -> Result<(), E> {
        self.set(Json::Scalar(value.to_string()))
    }

    fn visit_i64<E>(self, value: i64) -> Result<(), E> {
        self.set(Json::Scalar(value.to_string()))
    }

    /// No answer is a fraction, and a large number written as one is rounded.
    fn visit_f64<E>(self, _: f64) -> Result<(), E> {
        Ok(())
    }

    fn visit_str<E>(self, value: &str) -> Result<(), E> {
        self.set(Json::String(value.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut sequence: A) -> Result<(), A::Error> {
        let mut items = Vec::new();
        let outcome = loop {
            let mut item = Json::Null;
            match sequence.next_element_seed(&mut item) {
                Ok(Some(())) => items.push(item),
                Ok(None) => break Ok(()),
                Err(error) => {
                    // Only an object records that it was cut.
                    if matches!(item, Json::Object { .. }) {
                        items.push(item);
                    }
                    break Err(error);
                }
            }
        };
        *self = Json::Array(items);
        outcome
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let mut members = Vec::new();
        let outcome = read_members(&mut map, &mut members);
        *self = Json::Object { members, closed: outcome.is_ok() };
        outcome
    }
}

/// A member whose value is cut is added too.
fn read_members<'de, A: MapAccess<'de>>(
    map: &mut A,
    members: &mut Vec<(String, Json)>,
) -> Result<(), A::Error> {
    while let Some(key) = map.next_key()? {
        let mut value = Json::Null;
        let outcome = map.next_value_seed(&mut value);
        members.push((key, value));
        outcome?;
    }
    Ok(())
}
