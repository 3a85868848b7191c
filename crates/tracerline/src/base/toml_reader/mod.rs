//! Reads TOML with errors that name the line and the key. Shared with the scenario reader; not part of the public API.

mod characters;
mod respell;
mod survey;
mod words;

use std::borrow::Cow;
use std::cell::Cell;
use std::fmt;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::base::text::{self, excerpt, excerpt_ends};
pub(crate) use crate::base::toml_reader::words::as_key;

/// The largest weapons or scenario file, in bytes.
pub const MAX_FILE_BYTES: usize = 16 << 20;
/// The most memory for a file, with its weapons file if it is a scenario.
const MAX_MEMORY_BYTES: usize = 1_900_000_000;

/// A mistake in a file, or a likely one.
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

/// The memory that reading has taken.
#[derive(Debug, Default)]
pub struct Memory(Cell<usize>);

impl Memory {
    fn room(&self) -> usize {
        MAX_MEMORY_BYTES - self.0.get()
    }

    /// The cause, if there is no room.
    fn spend(&self, bytes: usize) -> Result<(), String> {
        if bytes > self.room() {
            return Err(format!("would take more than the limit of {} MB of memory", MAX_MEMORY_BYTES / 1_000_000));
        }
        self.0.set(self.0.get() + bytes);
        Ok(())
    }
}

#[derive(Debug)]
struct File<'a> {
    text: &'a str,
    /// The offset of each line's end.
    line_ends: Vec<u32>,
    memory: &'a Memory,
}

impl File<'_> {
    fn line_at(&self, offset: usize) -> usize {
        1 + self.line_ends.partition_point(|&end| (end as usize) < offset)
    }

    fn syntax_error(&self, error: &toml::de::Error) -> FileError {
        let line = self.line_at(error.span().map_or(0, |span| span.start));
        let start = line.checked_sub(2).map_or(0, |previous| self.line_ends[previous] as usize + 1);
        let typed = self.text[start..].lines().next().unwrap_or_default().trim_matches([' ', '\t']);
        let open = survey::open_brackets(&self.text[..start]);
        let slip = respell::respell(typed, &open.iter().map(|&(bracket, _)| bracket).collect::<Vec<_>>());
        let (typed, parsers_words) = (excerpt(typed), excerpt_ends(error.message().trim_end()));
        // A line that is sound by itself is not at fault: the bracket that it stands in was left open.
        let is_sound = typed.is_empty() || DeTable::parse(&typed).is_ok();
        let cause = match (slip, open.last()) {
            (_, Some(&(bracket, offset))) if is_sound && !parsers_words.contains("duplicate") => {
                format!("the `{bracket}` of line {} is not closed, or a comma is missing", self.line_at(offset))
            }
            (Some(words::Slip { cause, spelling: Some(spelling) }), _) => format!("{cause}; write `{spelling}`"),
            (Some(words::Slip { cause, .. }), _) => format!("{}, in `{typed}`", excerpt_ends(&cause)),
            (None, _) => format!("{parsers_words}, in {typed:?}"),
        };
        FileError { line, key: String::new(), cause }
    }
}

/// Parses a file, and gives its top table to `read`. Only lists under the keys `long_lists` may be of any length.
pub fn read<T>(
    bytes: &[u8],
    long_lists: &[&str],
    memory: &Memory,
    read: impl FnOnce(&Node<'_>) -> Result<T, FileError>,
) -> Result<T, FileError> {
    let whole_file = |line: usize, cause: String| FileError { line, key: String::new(), cause };
    if bytes.len() > MAX_FILE_BYTES {
        return Err(whole_file(1, format!("the file is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20)));
    }
    let text = text::decode(bytes).map_err(|error| whole_file(error.line, error.to_string()))?;
    let text = if text.contains('\n') { text } else { Cow::Owned(text.replace('\r', "\n")) };
    let needed = survey::memory_to_parse(&text, long_lists, memory.room())
        .map_err(|excess| whole_file(text::line_at(text.as_bytes(), excess.offset), excess.cause))?;
    memory.spend(needed.unwrap_or(usize::MAX)).map_err(|cause| whole_file(1, format!("reading the file {cause}")))?;

    let line_ends = text.match_indices('\n').map(|(offset, _)| offset as u32).collect();
    let file = File { text: &text, line_ends, memory };
    let table = DeTable::parse(&text).map_err(|error| file.syntax_error(&error))?;
    let root = Spanned::new(0..0, DeValue::Table(table.into_inner()));
    read(&Node { file: &file, value: &root, key: String::new() })
}

/// The hint for a misspelt `name`: the nearest of `known`, or else all of them.
pub fn hint<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const LEAST_LIKENESS: f64 = 0.8;
    const MOST_LISTED: usize = 40;
    // Cut short, since comparing takes time in the square of the length.
    let known: Vec<Cow<'_, str>> = known.into_iter().map(excerpt).collect();
    let typed = excerpt(name).to_lowercase();
    let scored = known.iter().map(|candidate| (strsim::jaro_winkler(&typed, &candidate.to_lowercase()), candidate));
    match scored.max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((score, nearest)) if score > LEAST_LIKENESS => format!("did you mean `{nearest}`?"),
        Some(_) => format!("expected one of: {}", known[..known.len().min(MOST_LISTED)].join(", ")),
        None => "there are none".into(),
    }
}

/// A value, with where it stands in the file.
#[derive(Clone, Debug)]
pub struct Node<'a> {
    /// The value's span points into its text.
    file: &'a File<'a>,
    value: &'a Spanned<DeValue<'a>>,
    /// Its dotted path. Empty for the top table.
    key: String,
}

impl<'a> Node<'a> {
    /// An error at this value.
    pub fn error(&self, cause: impl Into<String>) -> FileError {
        FileError { line: self.file.line_at(self.value.span().start), key: self.key.clone(), cause: cause.into() }
    }

    /// An error at the deepest value along `path` that the file has.
    pub fn error_at(&self, path: &[String], cause: String) -> FileError {
        let deepest = path.iter().fold(self.clone(), |node, key| node.get(key).unwrap_or(node));
        FileError { key: self.child_key(&path.join(".")), ..deepest.error(cause) }
    }

    /// Enters memory that this value is about to take beyond its text. `doing` goes before "would take".
    pub fn spend(&self, bytes: usize, doing: &str) -> Result<(), FileError> {
        self.file.memory.spend(bytes).map_err(|cause| self.error(format!("{doing} {cause}")))
    }

    /// The name that a dotted key spells from this table, called `name`, down to the first value that is `wanted`.
    pub fn dotted_name(&self, name: &str, wanted: impl Fn(&Self) -> bool) -> Option<String> {
        let (mut node, mut whole) = (self.clone(), excerpt(name).into_owned());
        while !node.source().starts_with('{') {
            let (key, value) = node.value.get_ref().as_table()?.iter().next()?;
            (node, whole) = (node.child(key.get_ref(), value), format!("{whole}.{}", excerpt(key.get_ref())));
            if wanted(&node) {
                return Some(whole);
            }
        }
        None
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
        let table = self.value.get_ref().as_table().ok_or_else(|| {
            let header = self.source().starts_with("[[").then(|| format!("[{}]", self.key));
            self.expected_as("a table", header.filter(|_| !self.source().contains(',')))
        })?;
        Ok(table.iter().map(|(key, value)| (key.get_ref().as_ref(), self.child(key.get_ref(), value))).collect())
    }

    /// An array's values.
    pub fn items(&self) -> Result<Vec<Self>, FileError> {
        let array = self.value.get_ref().as_array().ok_or_else(|| {
            let is_one_entry = self.is_text() || self.is_table();
            let list = (is_one_entry && self.source().len() < 80).then(|| format!("[{}]", self.source()));
            self.expected_as("an array", list)
        })?;
        let item = |(index, value)| Self { file: self.file, value, key: format!("{}[{index}]", self.key) };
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
            DeValue::String(text) => {
                let unquoted = words::number(&excerpt(text.trim())).and_then(|slip| slip.spelling);
                return Err(self.expected_as("a number without quotes", unquoted));
            }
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
        Err(self.error(format!("is {}, but must be from {min} to {max}", text::number(value))))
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
        let has_decimal_comma = numbers.len() > N && self.source().contains(", ");
        let advice = if has_decimal_comma { " (decimals follow a point, and not a comma)" } else { "" };
        numbers.try_into().map_err(|_| self.expected(&format!("an array of {N} numbers{advice}")))
    }

    /// A string.
    pub fn text(&self) -> Result<&'a str, FileError> {
        self.value.get_ref().as_str().ok_or_else(|| {
            self.expected_as("a string in quotes", self.is_number().then(|| format!("\"{}\"", excerpt(self.source()))))
        })
    }

    /// A boolean.
    pub fn flag(&self) -> Result<bool, FileError> {
        self.value.get_ref().as_bool().ok_or_else(|| {
            let digit = self.integer().filter(|digit| (0..=1).contains(digit)).map(|digit| digit == 1);
            let meant = digit.or_else(|| words::flag(&excerpt(self.value.get_ref().as_str()?)));
            self.expected_as("true or false", meant.map(|flag| flag.to_string()))
        })
    }

    /// Whether this is a table.
    pub fn is_table(&self) -> bool {
        self.value.get_ref().is_table()
    }

    /// Whether this is a number.
    pub fn is_number(&self) -> bool {
        self.value.get_ref().is_integer() || self.value.get_ref().is_float()
    }

    /// Whether this is a string.
    pub fn is_text(&self) -> bool {
        self.value.get_ref().is_str()
    }

    /// An error that says what should have been here.
    pub fn expected(&self, what: &str) -> FileError {
        self.expected_as(what, None)
    }

    fn expected_as(&self, what: &str, spelling: Option<String>) -> FileError {
        let typed = excerpt(self.source());
        let advice = spelling.map(|spelling| format!("; write `{spelling}`")).unwrap_or_default();
        self.error(format!("must be {what}, but is {}{advice}", typed.lines().next().unwrap_or_default()))
    }

    /// The value as it stands in the file; of a table with a header, that header.
    fn source(&self) -> &'a str {
        self.file.text.get(self.value.span()).unwrap_or_default()
    }

    fn integer(&self) -> Option<i128> {
        let integer = self.value.get_ref().as_integer()?;
        i128::from_str_radix(integer.as_str(), integer.radix()).ok()
    }

    fn child(&self, key: &str, value: &'a Spanned<DeValue<'a>>) -> Self {
        Self { file: self.file, value, key: self.child_key(key) }
    }

    fn child_key(&self, key: &str) -> String {
        if self.key.is_empty() { excerpt(key).into() } else { format!("{}.{}", self.key, excerpt(key)) }
    }
}
