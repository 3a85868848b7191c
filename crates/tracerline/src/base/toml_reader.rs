//! Reads TOML with errors that name the line and the key. Shared with the scenario reader; not part of the public API.

use std::fmt;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::base::text;

/// The largest weapons or scenario file, in bytes.
pub const MAX_FILE_BYTES: usize = 16 << 20;

/// A mistake in a file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FileError {
    /// Counted from 1.
    pub line: usize,
    /// The dotted path of the key at fault. Empty if the mistake is not in a key.
    pub key: String,
    /// What is wrong.
    pub cause: String,
}

impl fmt::Display for FileError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.key.as_str() {
            "" => write!(formatter, "line {}: {}", self.line, self.cause),
            key => write!(formatter, "line {}: `{key}` {}", self.line, self.cause),
        }
    }
}

impl std::error::Error for FileError {}

/// Parses a file, and gives its top table to `read`.
pub fn read<T>(bytes: &[u8], read: impl FnOnce(&Node<'_>) -> Result<T, FileError>) -> Result<T, FileError> {
    let whole_file = |line: usize, cause: String| FileError { line, key: String::new(), cause };
    if bytes.len() > MAX_FILE_BYTES {
        return Err(whole_file(1, format!("the file is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20)));
    }
    let text = text::decode(bytes).map_err(|error| whole_file(error.line, error.to_string()))?;
    let table = DeTable::parse(&text).map_err(|error| {
        let line = text::line_at(text.as_bytes(), error.span().map_or(0, |span| span.start));
        let source: String = text.lines().nth(line - 1).unwrap_or_default().trim().chars().take(80).collect();
        whole_file(line, format!("{}, in {source:?}", error.message().trim_end()))
    })?;
    let root = Spanned::new(0..0, DeValue::Table(table.into_inner()));
    read(&Node { text: &text, value: &root, key: String::new() })
}

/// The hint for a misspelt `name`: the nearest of `known`, or else all of them.
pub fn hint<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const LEAST_LIKENESS: f64 = 0.8;
    const MOST_LISTED: usize = 40;
    let known: Vec<&str> = known.into_iter().collect();
    // Cut short, since comparing takes time in the square of the length.
    let typed = name.chars().take(256).collect::<String>().to_lowercase();
    let scored = known.iter().map(|&candidate| (strsim::jaro_winkler(&typed, &candidate.to_lowercase()), candidate));
    match scored.max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((score, nearest)) if score > LEAST_LIKENESS => format!("did you mean `{nearest}`?"),
        Some(_) => format!("expected one of: {}", known[..known.len().min(MOST_LISTED)].join(", ")),
        None => "there are none".into(),
    }
}

/// A value, with where it stands in the file.
#[derive(Clone, Debug)]
pub struct Node<'a> {
    /// The whole file, into which the value's span points.
    text: &'a str,
    value: &'a Spanned<DeValue<'a>>,
    /// Its dotted path. Empty for the top table.
    key: String,
}

impl<'a> Node<'a> {
    /// An error at this value.
    pub fn error(&self, cause: impl Into<String>) -> FileError {
        let line = text::line_at(self.text.as_bytes(), self.value.span().start);
        FileError { line, key: self.key.clone(), cause: cause.into() }
    }

    /// An error at the deepest value along `path` that the file has.
    pub fn error_at(&self, path: &[String], cause: String) -> FileError {
        let deepest = path.iter().fold(self.clone(), |node, key| node.get(key).unwrap_or(node));
        FileError { key: self.child_key(&path.join(".")), ..deepest.error(cause) }
    }

    /// Checks that this is a table with no keys but `known`.
    pub fn allow(&self, known: &[&str]) -> Result<(), FileError> {
        match self.entries()?.into_iter().find(|(key, _)| !known.contains(key)) {
            Some((key, node)) => Err(node.error(format!("is not a known key; {}", hint(key, known.iter().copied())))),
            None => Ok(()),
        }
    }

    /// A table's keys and values, in the file's order.
    pub fn entries(&self) -> Result<Vec<(&'a str, Self)>, FileError> {
        let table = self.value.get_ref().as_table().ok_or_else(|| self.expected("a table"))?;
        Ok(table.iter().map(|(key, value)| (key.get_ref().as_ref(), self.child(key.get_ref(), value))).collect())
    }

    /// An array's values.
    pub fn items(&self) -> Result<Vec<Self>, FileError> {
        let array = self.value.get_ref().as_array().ok_or_else(|| self.expected("an array"))?;
        let item = |(index, value)| Self { text: self.text, value, key: format!("{}[{index}]", self.key) };
        Ok(array.iter().enumerate().map(item).collect())
    }

    /// A table's value for `key`.
    pub fn get(&self, key: &str) -> Option<Self> {
        self.value.get_ref().get(key).map(|value| self.child(key, value))
    }

    /// A table's value for `key`, which must be there.
    pub fn require(&self, key: &str) -> Result<Self, FileError> {
        self.get(key).ok_or_else(|| FileError { key: self.child_key(key), ..self.error("is required") })
    }

    /// Reads a table's value for `key`, if it is there.
    pub fn optional<T>(
        &self,
        key: &str,
        read: impl FnOnce(&Self) -> Result<T, FileError>,
    ) -> Result<Option<T>, FileError> {
        self.get(key).as_ref().map(read).transpose()
    }

    /// A finite number, written with or without a decimal point.
    pub fn number(&self) -> Result<f64, FileError> {
        let number = match self.value.get_ref() {
            DeValue::Integer(_) => self.integer().map(|integer| integer as f64),
            DeValue::Float(float) => float.as_str().parse::<f64>().ok(),
            _ => return Err(self.expected("a number")),
        };
        number.filter(|number| number.is_finite()).ok_or_else(|| self.expected("a finite number"))
    }

    /// A number from `min` to `max`.
    pub fn number_in(&self, min: f64, max: f64) -> Result<f64, FileError> {
        let value = self.number()?;
        if (min..=max).contains(&value) {
            return Ok(value);
        }
        Err(self.error(format!("is {value}, but must be from {min} to {max}")))
    }

    /// A whole number that is not negative, written with or without a decimal point.
    pub fn whole(&self) -> Result<u64, FileError> {
        let number = self.number()?;
        let integer = self.integer().or((number.fract() == 0.0).then_some(number as i128));
        integer.and_then(|integer| integer.try_into().ok()).ok_or_else(|| self.expected("a whole number, 0 or more"))
    }

    /// An array of exactly `N` numbers.
    pub fn numbers<const N: usize>(&self) -> Result<[f64; N], FileError> {
        let numbers: Vec<f64> = self.items()?.iter().map(Self::number).collect::<Result<_, _>>()?;
        numbers.try_into().map_err(|_| self.expected(&format!("an array of {N} numbers")))
    }

    /// A string.
    pub fn text(&self) -> Result<&'a str, FileError> {
        self.value.get_ref().as_str().ok_or_else(|| self.expected("a string in quotes"))
    }

    /// A boolean.
    pub fn flag(&self) -> Result<bool, FileError> {
        self.value.get_ref().as_bool().ok_or_else(|| self.expected("true or false"))
    }

    /// Whether this is a table.
    pub fn is_table(&self) -> bool {
        self.value.get_ref().is_table()
    }

    /// Whether this is a string.
    pub fn is_text(&self) -> bool {
        self.value.get_ref().is_str()
    }

    /// An error that says what should have been here.
    pub fn expected(&self, what: &str) -> FileError {
        let source = self.text.get(self.value.span()).and_then(|source| source.lines().next()).unwrap_or_default();
        self.error(format!("must be {what}, but is {}", source.chars().take(60).collect::<String>()))
    }

    fn integer(&self) -> Option<i128> {
        let integer = self.value.get_ref().as_integer()?;
        i128::from_str_radix(integer.as_str(), integer.radix()).ok()
    }

    fn child(&self, key: &str, value: &'a Spanned<DeValue<'a>>) -> Self {
        Self { text: self.text, value, key: self.child_key(key) }
    }

    fn child_key(&self, key: &str) -> String {
        if self.key.is_empty() { key.into() } else { format!("{}.{key}", self.key) }
    }
}
