//! Works out from a file's tokens what parsing it would take. The parser's tree can be 300 times as large as the text.

use std::collections::HashMap;

use toml_parser::Source;
use toml_parser::lexer::TokenKind;

use crate::base::text::excerpt;

/// The limit on weapons. Lower limits are checked after parsing, with closer messages.
const MAX_ENTRIES: u32 = 4096;
/// The one table that has no limit of its own.
const LONG_TABLE: &str = "material";
/// The parser's own limit.
const MAX_DEPTH: usize = 80;

/// What the parser takes, in bytes. A table starts with room for three keys, and a list for four entries.
const PER_TOKEN: usize = 52;
const PER_TABLE: usize = 512;
const PER_LATER_KEY: usize = 320;
const PER_LIST: usize = 400;
const PER_LATER_ENTRY: usize = 192;

/// A limit that a file passes.
pub(crate) struct Excess {
    /// The byte at which it does.
    pub offset: usize,
    pub cause: String,
}

/// The bytes that parsing takes, or `None` once they are over `room`. Only lists of tables under one of the keys
/// `long_lists` may be of any length. The text may be malformed: the parser says so afterwards.
pub(crate) fn memory_to_parse(text: &str, long_lists: &[&str], room: usize) -> Result<Option<usize>, Excess> {
    let mut survey = Survey { long_lists, containers: vec![Container::default()], ..Survey::default() };
    for token in Source::new(text).lex() {
        let (offset, end) = (token.span().start(), token.span().end());
        survey.token(token.kind(), &text[offset..end]).map_err(|cause| Excess { offset, cause })?;
        if survey.bytes > room {
            return Ok(None);
        }
    }
    Ok(Some(survey.bytes))
}

/// The brackets that are still open at the end of `text`, outermost first, each with its offset.
pub(crate) fn open_brackets(text: &str) -> Vec<(char, usize)> {
    let mut open = Vec::new();
    for token in Source::new(text).lex() {
        match token.kind() {
            TokenKind::LeftSquareBracket => open.push(('[', token.span().start())),
            TokenKind::LeftCurlyBracket => open.push(('{', token.span().start())),
            TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => drop(open.pop()),
            _ => {}
        }
    }
    open
}

/// A place in `Survey::containers`. The file's top table is the first.
type Id = usize;

/// A table or a list, or a value that may yet turn out to be one.
#[derive(Default)]
struct Container<'a> {
    name: &'a str,
    entries: u32,
    /// For a list of `[[tables]]`, the one that later headers add to.
    last_table: Option<u32>,
}

impl Container<'_> {
    fn is_among(&self, names: &[&str]) -> bool {
        names.contains(&self.name.trim_matches(['"', '\'']))
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Reading {
    #[default]
    Key,
    /// With the number of its opening brackets.
    Header(u8),
    Value,
    /// After a value's first dot, which is a decimal point.
    Decimals,
}

#[derive(Default)]
struct Survey<'a> {
    long_lists: &'a [&'a str],
    bytes: usize,
    containers: Vec<Container<'a>>,
    children: HashMap<(u32, &'a str), u32>,
    reading: Reading,
    /// The table of the last header.
    table: Id,
    /// What the key so far names.
    current: Id,
    /// The inline tables and lists that are open, and whether each is a list.
    open: Vec<(Id, bool)>,
    follows_dot: bool,
}

impl<'a> Survey<'a> {
    fn token(&mut self, kind: TokenKind, text: &'a str) -> Result<(), String> {
        use Reading::{Decimals, Header, Key, Value};
        self.bytes += PER_TOKEN;
        let follows_dot = std::mem::replace(&mut self.follows_dot, kind == TokenKind::Dot);
        match (kind, self.reading) {
            (TokenKind::Newline, _) if self.open.is_empty() => (self.reading, self.current) = (Key, self.table),
            (TokenKind::Whitespace | TokenKind::Comment | TokenKind::Newline | TokenKind::Eof, _) => {}
            (TokenKind::LeftSquareBracket, Key) if self.open.is_empty() => {
                (self.reading, self.current) = (Header(1), 0)
            }
            (TokenKind::LeftSquareBracket, Header(1)) => self.reading = Header(2),
            (TokenKind::RightSquareBracket, Header(brackets)) => self.end_header(brackets)?,
            (TokenKind::LeftSquareBracket, _) => self.open(true)?,
            (TokenKind::LeftCurlyBracket, _) => self.open(false)?,
            (TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket, _) => {
                self.open.pop();
                self.reading = Value;
            }
            (TokenKind::Comma, _) => match self.open.last() {
                Some(&(table, false)) => (self.reading, self.current) = (Key, table),
                _ => self.reading = Value,
            },
            (TokenKind::Equals, Key) => self.reading = Value,
            (TokenKind::Dot, Key | Header(_)) => {}
            (TokenKind::Dot, Value) => self.reading = Decimals,
            // A mistake, from which the parser may go on with another key.
            (TokenKind::Equals | TokenKind::Dot, _) => self.bytes += 2 * PER_TABLE,
            (_, Key | Header(_)) => self.descend(text)?,
            (_, Value | Decimals) if follows_dot => {}
            (_, Value | Decimals) => self.add_to_open_list(false)?,
        }
        Ok(())
    }

    fn descend(&mut self, name: &'a str) -> Result<(), String> {
        let parent = self.containers[self.current].last_table.map_or(self.current, |table| table as Id);
        let next = self.containers.len();
        self.current = *self.children.entry((parent as u32, name)).or_insert(next as u32) as Id;
        if self.current != next {
            return Ok(());
        }
        self.add_container(name);
        self.containers[parent].entries += 1;
        self.bytes += match self.containers[parent].entries {
            1 => PER_TABLE,
            2 | 3 => 0,
            _ => PER_LATER_KEY,
        };
        if self.containers[parent].is_among(&[LONG_TABLE]) { Ok(()) } else { self.check_entries(parent) }
    }

    fn end_header(&mut self, brackets: u8) -> Result<(), String> {
        (self.reading, self.table) = (Reading::Value, self.current);
        if brackets == 2 {
            self.table = self.add_container(self.containers[self.current].name);
            self.containers[self.current].last_table = Some(self.table as u32);
            self.add_to_list(self.current, true)?;
        }
        Ok(())
    }

    fn open(&mut self, is_list: bool) -> Result<(), String> {
        if self.open.len() == MAX_DEPTH {
            return Err(format!("brackets are nested over {MAX_DEPTH} deep"));
        }
        self.add_to_open_list(!is_list)?;
        let owner = self.open.last().filter(|&&(_, is_list)| is_list).map_or(self.current, |&(list, _)| list);
        self.current = self.add_container(self.containers[owner].name);
        self.open.push((self.current, is_list));
        self.reading = if is_list { Reading::Value } else { Reading::Key };
        Ok(())
    }

    fn add_to_open_list(&mut self, is_table: bool) -> Result<(), String> {
        match self.open.last() {
            Some(&(list, true)) => self.add_to_list(list, is_table),
            _ => Ok(()),
        }
    }

    fn add_to_list(&mut self, list: Id, is_table: bool) -> Result<(), String> {
        let entries = &mut self.containers[list].entries;
        *entries += 1;
        self.bytes += match entries {
            1 => PER_LIST,
            2..=4 => 0,
            _ => PER_LATER_ENTRY,
        };
        let may_be_long = is_table && self.containers[list].is_among(self.long_lists);
        if may_be_long { Ok(()) } else { self.check_entries(list) }
    }

    fn add_container(&mut self, name: &'a str) -> Id {
        self.containers.push(Container { name, ..Container::default() });
        self.containers.len() - 1
    }

    fn check_entries(&self, id: Id) -> Result<(), String> {
        let Container { name, entries, .. } = self.containers[id];
        if entries <= MAX_ENTRIES {
            return Ok(());
        }
        let what = if id == 0 { "the file".into() } else { format!("`{}`", excerpt(name)) };
        Err(format!("{what} has over {MAX_ENTRIES} entries, which is more than its limit"))
    }
}
