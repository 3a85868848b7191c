//! The kinds of value that glTF's JSON is parsed into.

use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;
use tracerline::text::excerpt_ends;

use crate::read::budget::{Budget, growth};
use crate::{Cause, LevelError};

/// The most memory that a byte of [`Unparsed`] text takes while it is parsed, or quoted in the parser's message.
const BYTES_PER_BYTE: usize = 48;

/// An index, a count or a code. glTF allows `3.0` for `3`.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Whole(pub usize);

impl<'de> Deserialize<'de> for Whole {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let number = serde_json::Number::deserialize(deserializer)?;
        let whole = number.as_f64().filter(|&value| f64::from(value as u32) == value);
        whole
            .map(|value| Self(value as usize))
            .ok_or_else(|| de::Error::custom(format!("{number} is not a whole number from 0 to {}", u32::MAX)))
    }
}

impl fmt::Display for Whole {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

/// An array. Unlike a `Vec`, it never has much spare room, so the census can tell its size.
pub struct List<T>(Box<[T]>);

impl<T> Default for List<T> {
    fn default() -> Self {
        Self(Box::default())
    }
}

impl<T> Deref for List<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for List<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(ListVisitor(PhantomData))
    }
}

struct ListVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for ListVisitor<T> {
    type Value = List<T>;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("an array")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut array: A) -> Result<List<T>, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = array.next_element()? {
            if items.len() == items.capacity() {
                items.try_reserve_exact(growth(items.len())).map_err(de::Error::custom)?;
            }
            items.push(item);
        }
        Ok(List(items.into()))
    }
}

/// A value that is parsed only if the geometry needs it, so that a fault in one that it does not need stops nothing.
#[derive(Clone, Copy, Deserialize)]
pub struct Unparsed<'a>(#[serde(borrow)] &'a RawValue);

impl<'a> Unparsed<'a> {
    /// `key` is where it stands.
    pub fn parse<T: Deserialize<'a>>(self, budget: &Budget, key: impl fmt::Display) -> Result<T, LevelError> {
        let parsed = budget
            .check(self.text_length().saturating_mul(BYTES_PER_BYTE))
            .and_then(|()| serde_json::from_str(self.0.get()).map_err(|error| Cause::malformed(describe(&error))));
        parsed.map_err(|cause| cause.at_key(key))
    }

    pub fn text_length(self) -> usize {
        self.0.get().len()
    }
}

/// The parser's words, without their place.
pub fn describe(error: &serde_json::Error) -> String {
    let message = error.to_string();
    excerpt_ends(message.rsplit_once(" at line ").map_or(&*message, |(why, _)| why)).into_owned()
}

/// The item at `index` of the list called `name`. `key` is where the index stands.
pub fn item<'a, T>(list: &'a [T], name: &str, index: Whole, key: impl fmt::Display) -> Result<&'a T, LevelError> {
    list.get(index.0).ok_or_else(|| {
        Cause::malformed(format!("there is no {name}[{index}]; the file has {}", list.len())).at_key(key)
    })
}
