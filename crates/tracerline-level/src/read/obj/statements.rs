//! Turns an OBJ file's bytes into statements: decoded, without comments, and with continued lines joined.

use std::borrow::Cow;

use tracerline::text;

use super::keyword::Keyword;
use crate::read::budget::Budget;
use crate::{Cause, LevelError};

/// Calls `visit` with each statement and the number of its first line.
pub fn each(
    bytes: &[u8],
    budget: &Budget,
    mut visit: impl FnMut(&str, usize) -> Result<(), LevelError>,
) -> Result<(), LevelError> {
    // A statement so far that ended in a backslash, and its first line.
    let mut unfinished: Option<(String, usize)> = None;
    each_line(bytes, budget, |line, number| {
        let line = without_comment(line);
        // A path such as `C:\maps\` ends in a backslash too, and must not swallow the statement after it.
        if let Some((statement, first)) = unfinished.take_if(|_| starts_statement(line)) {
            visit(&statement, first)?;
            budget.refund(2 * statement.len());
        }
        let continued = line.strip_suffix('\\');
        if unfinished.is_none() && continued.is_none() {
            return visit(line, number);
        }
        let (statement, first) = unfinished.get_or_insert((String::new(), number));
        let piece = continued.unwrap_or(line);
        budget.spend(2 * (piece.len() + 1)).map_err(|cause| cause.at_line(*first))?;
        statement.reserve(piece.len() + 1);
        statement.extend([piece, " "]);
        if let Some((statement, first)) = unfinished.take_if(|_| continued.is_none()) {
            visit(&statement, first)?;
            budget.refund(2 * statement.len());
        }
        Ok(())
    })?;
    unfinished.map_or(Ok(()), |(statement, first)| visit(&statement, first))
}

/// A keyword alone may be the last of a group's names, as in `g left \` and `end`.
fn starts_statement(line: &str) -> bool {
    line.split_once(char::is_whitespace).is_some_and(|(word, _)| Keyword::of(word).is_some())
}

/// Older exporters write comments and names in a code page. Release 0.1 reads a line that is not UTF-8 as Latin-1, and
/// stored files must keep opening with the same names, so that is kept. Nothing else is guessed.
fn each_line(
    bytes: &[u8],
    budget: &Budget,
    mut visit: impl FnMut(&str, usize) -> Result<(), LevelError>,
) -> Result<(), LevelError> {
    let mut number = 0;
    let mut visit_all = |text: Cow<'_, str>| {
        let held = if let Cow::Owned(copy) = &text { copy.len() } else { 0 };
        budget.spend(held)?;
        for line in text.lines().flat_map(|line| line.split('\r')) {
            number += 1;
            visit(line, number)?;
        }
        budget.refund(held);
        Ok(())
    };
    budget.check(text::memory_to_decode(bytes))?;
    match text::decode(bytes) {
        Ok(text) => visit_all(text),
        // Broken UTF-16, or no text at all.
        Err(error) if bytes.contains(&0) => Err(Cause::malformed(error.to_string()).at_line(error.line)),
        Err(_) => bytes.split_inclusive(|&byte| byte == b'\n').try_for_each(|line| {
            let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
            visit_all(str::from_utf8(line).map(Cow::Borrowed).or_else(|_| latin_1(line, budget))?)
        }),
    }
}

fn latin_1(line: &[u8], budget: &Budget) -> Result<Cow<'static, str>, Cause> {
    let length = line.iter().map(|&byte| char::from(byte).len_utf8()).sum();
    budget.check(length)?;
    let mut text = String::with_capacity(length);
    text.extend(line.iter().copied().map(char::from));
    Ok(text.into())
}

fn without_comment(line: &str) -> &str {
    // Joined files carry byte-order marks in the middle, and old ones end in a control character.
    let line =
        line.trim_matches(|letter: char| letter.is_whitespace() || matches!(letter, '\u{feff}' | '\u{1a}' | '\0'));
    let Some(first_hash) = line.find('#') else { return line };
    // Names such as `Material #25` are common, so in a name only a `#` that stands alone starts a comment.
    let comment = match line.split_whitespace().next().and_then(Keyword::of) {
        Some(Keyword::Material | Keyword::Object | Keyword::Group) => line.find(" # ").unwrap_or(line.len()),
        _ => first_hash,
    };
    line[..comment].trim_end()
}
