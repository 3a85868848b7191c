//! Says why a line is not TOML, and how to write it. It only advises: no file is ever read by a guess.

use toml::de::DeTable;

use crate::base::text::excerpt_ends;
use crate::base::toml_reader::characters::PlainLine;
use crate::base::toml_reader::words::{self, Slip};

/// No person types a longer line.
const MAX_LINE_BYTES: usize = 4096;

/// The first slip of a line, with the spelling of the whole line. `open` are the brackets that earlier lines left open.
pub(crate) fn respell(typed: &str, open: &[char]) -> Option<Slip> {
    if typed.len() > MAX_LINE_BYTES {
        return None;
    }
    let plain = PlainLine::new(typed);
    let code = plain.code.trim();
    let mut line = Line { rest: code, open: open.into(), cause: plain.cause.map(Into::into), ..Line::default() };
    let finished = if open.is_empty() && code.starts_with('[') { line.header() } else { line.entries() };
    if let Err(cause) = finished {
        return Some(Slip { cause, spelling: None });
    }
    // Advice is given only if the parser takes it.
    let is_sound = DeTable::parse(&enclosed(&line.written, open, &line.open)).is_ok();
    let spelling = excerpt_ends(format!("{} {}", line.written.trim_end(), plain.comment).trim()).into_owned();
    line.cause.filter(|_| is_sound).map(|cause| Slip { cause, spelling: Some(spelling) })
}

/// A whole file, of a line that stands between the brackets that are open before it and after it.
fn enclosed(line: &str, before: &[char], after: &[char]) -> String {
    let parents = ['{'].iter().chain(before);
    let openings =
        parents.zip(before).map(|(&parent, own)| format!("{}{own}", if parent == '{' { "_ = " } else { "" }));
    let closings: String = after.iter().rev().map(|&bracket| closing(bracket)).collect();
    format!("{}\n{line}\n{closings}", openings.collect::<String>())
}

fn closing(bracket: char) -> char {
    if bracket == '{' { '}' } else { ']' }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Expecting {
    /// A key in a table, or a value in an array.
    #[default]
    Entry,
    Value,
    Comma,
}

/// A line while it is written again. An `Err` is the cause of a slip that has no spelling.
#[derive(Default)]
struct Line<'a> {
    rest: &'a str,
    written: String,
    open: Vec<char>,
    expecting: Expecting,
    /// The last part of the last key.
    key: &'a str,
    /// Where in `written` the value of the last key starts.
    value_start: usize,
    cause: Option<String>,
}

impl<'a> Line<'a> {
    fn note(&mut self, cause: &str) {
        self.cause.get_or_insert_with(|| cause.into());
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    fn write(&mut self, typed: &str, slip: Option<Slip>) -> Result<(), String> {
        match slip {
            None => self.written += typed,
            Some(Slip { cause, spelling: None }) => return Err(cause),
            Some(Slip { cause, spelling: Some(spelling) }) => {
                self.note(&cause);
                self.written += &spelling;
            }
        }
        Ok(())
    }

    fn is_in_array(&self) -> bool {
        self.open.last().is_some_and(|&bracket| bracket != '{')
    }

    fn header(&mut self) -> Result<(), String> {
        let (opening, closing) = if self.rest.starts_with("[[") { ("[[", "]]") } else { ("[", "]") };
        let inside = &self.rest[opening.len()..];
        let (name, after) = inside.split_at(position_outside_quotes(inside, &[']']).unwrap_or(inside.len()));
        if !after.trim_start_matches(']').is_empty() {
            return Err("a [table] has a line to itself, and its keys follow on the next lines".into());
        }
        if after != closing {
            self.note("the brackets do not match");
        }
        let mut name = name.trim().to_owned();
        if let Some((kind, own)) = name.split_once([' ', ':', '/']).filter(|(kind, _)| !kind.contains(['.', '"']))
            && words::key(&name).is_some()
        {
            self.note("a dot joins the kind of a table to its name");
            name = format!("{kind}.{}", own.trim());
        }
        self.written += opening;
        self.write(&name, words::key(&name))?;
        self.written += closing;
        Ok(())
    }

    fn entries(&mut self) -> Result<(), String> {
        while let Some(next) = self.rest.chars().next() {
            match next {
                ' ' => {
                    self.take(1);
                    self.written.push(' ');
                }
                ',' | ']' | '}' if self.expecting == Expecting::Value => break,
                ',' => self.comma(),
                ']' | '}' | ')' => self.close(next)?,
                _ if self.expecting == Expecting::Comma && self.open.is_empty() => {
                    return Err("a line holds one key and its value".into());
                }
                _ if self.expecting == Expecting::Comma => {
                    self.note("a comma is missing between two entries");
                    self.written = format!("{}, ", self.written.trim_end());
                    self.expecting = Expecting::Entry;
                }
                _ if self.expecting == Expecting::Entry && !self.is_in_array() => self.key()?,
                '[' | '{' | '(' => self.open(next),
                _ => self.scalar()?,
            }
        }
        if self.expecting == Expecting::Value {
            return Err(format!("`{}` has no value; give it one, or leave the key out", self.key));
        }
        Ok(())
    }

    fn comma(&mut self) {
        self.take(1);
        self.expecting = Expecting::Entry;
        if !self.open.is_empty() {
            return self.written.push(',');
        }
        if self.rest.trim().is_empty() {
            return self.note("a line does not end in a comma");
        }
        self.expecting = Expecting::Comma;
        if !self.rest.contains('=') {
            self.note("several values go between square brackets");
            self.written.insert(self.value_start, '[');
            let rest = self.take(self.rest.len());
            self.written += &format!(",{rest}]");
        }
    }

    fn open(&mut self, bracket: char) {
        self.take(1);
        let has_keys = |rest: &str| position_outside_quotes(rest, &['=', ':']) < rest.find([']', '}', ')', '[', '{']);
        let is_table = position_outside_quotes(self.rest, &['=', ':']).is_some() && has_keys(self.rest);
        // One that goes on in the next line is taken as it is.
        let meant = match self.rest.trim() {
            rest if rest.is_empty() || rest.starts_with('}') => bracket,
            _ if is_table => '{',
            rest if bracket == '{' && position_outside_quotes(rest, &['=', ':']).is_some() => '{',
            _ => '[',
        };
        if meant != bracket {
            self.note("keys go between curly brackets, and a list between square ones");
        }
        self.written.push(meant);
        self.open.push(meant);
        self.expecting = Expecting::Entry;
    }

    fn close(&mut self, bracket: char) -> Result<(), String> {
        self.take(1);
        let meant = closing(self.open.pop().ok_or_else(|| format!("this `{bracket}` closes nothing"))?);
        if meant != bracket {
            self.note("the brackets do not match");
        }
        self.written.push(meant);
        self.expecting = Expecting::Comma;
        Ok(())
    }

    fn key(&mut self) -> Result<(), String> {
        let sign = position_outside_quotes(self.rest, &['=', ':', ',', '{', '[']);
        let sign = sign.filter(|&at| self.rest[at..].starts_with(['=', ':']));
        let is_value = |text: &str| words::number(text).is_some() || text.starts_with(['"', '\'', '[', '{']);
        let gap = self.rest.split_once(' ').filter(|(_, value)| is_value(value.trim_start())).map(|(key, _)| key.len());
        let Some(length) = sign.or(gap) else {
            return Err("expected `key = value`; a comment starts with #".into());
        };
        let typed = self.take(length).trim_end();
        let sign = self.take(self.rest.len() - self.rest.trim_start_matches(['=', ':', '>', ' ']).len());
        if sign.trim() != "=" {
            self.note("one = stands between a key and its value");
        }
        let is_spaced_key = typed.contains(' ') && typed.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b' ');
        if is_spaced_key && self.open.is_empty() {
            self.note("a key has _ between its words, and a name with spaces needs quotes");
            self.written += &typed.replace(' ', "_");
        } else {
            self.write(typed, words::key(typed))?;
        }
        self.written += " = ";
        self.key = typed.rsplit('.').next().unwrap_or(typed);
        (self.value_start, self.expecting) = (self.written.len(), Expecting::Value);
        Ok(())
    }

    fn scalar(&mut self) -> Result<(), String> {
        // At least one character, or the line would never end.
        let first = self.rest.chars().next().map_or(0, char::len_utf8);
        let typed = self.take(self.scalar_length().max(first));
        self.expecting = Expecting::Comma;
        self.write(typed, words::value(typed, self.key))
    }

    fn scalar_length(&self) -> usize {
        let rest = self.rest;
        if rest.starts_with(['"', '\'']) {
            return position_outside_quotes(rest, &[' ', ',', ']', '}', ')']).unwrap_or(rest.len());
        }
        let is_digit = |character: char| character.is_ascii_digit();
        let is_end = |&(at, next): &(usize, char)| match next {
            // In an array, `1,5` is two numbers.
            ',' if !self.is_in_array() => {
                let following = rest[at + 1..].split([',', '}']).next().unwrap_or_default();
                !(rest[..at].ends_with(is_digit) && following.starts_with(is_digit) && !following.contains('='))
            }
            ' ' if self.is_in_array() => rest[at..].trim_start().starts_with(|next| is_digit(next) || next == '-'),
            ')' => self.is_in_array(),
            _ => matches!(next, ',' | ']' | '}'),
        };
        let run = &rest[..rest.char_indices().skip(1).find(is_end).map_or(rest.len(), |(at, _)| at)];
        // With a comma missing, the run ends in the next key.
        let before_key = run.split_once('=').and_then(|(before, _)| before.trim_end().rsplit_once(' '));
        before_key.map_or(run, |(value, _)| value).trim_end().len()
    }
}

fn position_outside_quotes(text: &str, marks: &[char]) -> Option<usize> {
    let (mut quote, mut previous) = (None, '.');
    for (at, next) in text.char_indices() {
        let is_escaped = next == '"' && previous == '\\' && text[at + 1..].contains('"');
        match quote {
            Some(opening) if next == opening && !is_escaped => quote = None,
            Some(_) => {}
            None if marks.contains(&next) => return Some(at),
            None if next == '"' || (next == '\'' && !previous.is_alphanumeric()) => quote = Some(next),
            None => {}
        }
        previous = next;
    }
    None
}
