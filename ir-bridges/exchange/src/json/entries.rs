//! The shape of a document.

use std::borrow::Cow;
use std::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, MapAccess, Unexpected, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// What documents of all versions have.
#[derive(Deserialize)]
#[serde(expecting = "the object that `rwc export` prints")]
pub struct Heading {
    pub format: String,
    pub version: u64,
}

#[derive(Deserialize)]
#[serde(expecting = "the object that `rwc export` prints")]
pub struct Table<'d> {
    pub format: String,
    pub version: u64,
    pub language: String,
    pub fingerprint: String,
    pub root: u32,
    #[serde(borrow)]
    pub nodes: Vec<Entry<'d>>,
}

/// A misspelled key would be a change that is lost in silence, so none but these is allowed.
#[derive(Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields, expecting = "a node")]
pub struct Entry<'d> {
    pub id: Option<u32>,
    #[serde(borrow)]
    pub kind: Cow<'d, str>,
    #[serde(borrow, skip_serializing_if = "Option::is_none")]
    pub text: Option<Word<'d>>,
    /// In place of a `text` that is not UTF-8.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bytes: Option<Vec<u8>>,
    #[serde(borrow, default, skip_serializing_if = "Vec::is_empty")]
    pub children: Vec<Child<'d>>,
    /// This and the next two are for the reader only.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub symbol: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scope: Option<u32>,
}

/// Serde borrows a string only where it is a field of its own.
#[derive(Deserialize, Serialize)]
#[serde(transparent)]
pub struct Word<'d>(#[serde(borrow)] pub Cow<'d, str>);

pub enum Child<'d> {
    Id(u32),
    Inline(Box<Entry<'d>>),
}

impl Entry<'_> {
    pub fn token(&self) -> Option<&[u8]> {
        self.text.as_ref().map(|Word(text)| text.as_bytes()).or(self.bytes.as_deref())
    }
}

impl Serialize for Child<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Child::Id(id) => id.serialize(serializer),
            Child::Inline(entry) => entry.serialize(serializer),
        }
    }
}

/// A derived, untagged one would buffer each child, and lose the place and the cause of an error.
impl<'de: 'd, 'd> Deserialize<'de> for Child<'d> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ChildVisitor)
    }
}

struct ChildVisitor;

impl<'de> Visitor<'de> for ChildVisitor {
    type Value = Child<'de>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an id or a node")
    }

    fn visit_u64<E: Error>(self, id: u64) -> Result<Child<'de>, E> {
        u32::try_from(id).map(Child::Id).map_err(|_| E::invalid_value(Unexpected::Unsigned(id), &self))
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Child<'de>, A::Error> {
        Box::deserialize(MapAccessDeserializer::new(map)).map(Child::Inline)
    }
}
