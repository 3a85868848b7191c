//! Works out what parsing glTF's JSON would allocate, without allocating. `{},` is three bytes, and a node over 100.

use super::document::{Accessor, Buffer, Material, Mesh, Node, Primitive, Scene, View};
use crate::Cause;
use crate::limits::MAX_NODES;
use crate::read::budget::Budget;

/// What an allocator adds to a small allocation.
const OVERHEAD: usize = 24;
/// The parser's message about a misplaced string holds all of it, escaped, in buffers that have doubled.
const COPIES_IN_A_MESSAGE: usize = 24;
/// A string with escapes is gathered in a buffer that has doubled, and then copied.
const COPIES_TO_UNESCAPE: usize = 3;

/// Pays for the document that `json` would give. It may be malformed: the parser says so afterwards.
pub fn pay_for(json: &[u8], budget: &Budget) -> Result<(), Cause> {
    let mut census = Census { section: Section::ANY, ..Census::default() };
    let mut rest = json;
    while let [first, ..] = rest {
        let (token, after) = rest.split_at(token_length(rest));
        rest = after.trim_ascii_start();
        match first {
            b'{' | b'[' => census.open(*first),
            b'}' | b']' => census.close(),
            b',' => census.end_value(),
            b':' => {}
            _ if rest.starts_with(b":") => census.key(token),
            _ => census.scalar(token),
        }
        Cause::check_limit(census.nodes, MAX_NODES, "nodes")?;
    }
    budget.check(census.kept.saturating_add(census.passing))?;
    budget.spend(census.kept)
}

fn token_length(json: &[u8]) -> usize {
    let is_punctuation = |byte: &u8| b"{}[],:\"".contains(byte);
    match json {
        [b'"', ..] => {
            let mut at = 1;
            while let Some(&byte) = json.get(at).filter(|&&byte| byte != b'"') {
                at += if byte == b'\\' { 2 } else { 1 };
            }
            json.len().min(at + 1)
        }
        [first, ..] if is_punctuation(first) => 1,
        _ => json.iter().position(is_punctuation).unwrap_or(json.len()),
    }
}

/// What the contents of one of the file's top lists take, in bytes.
#[derive(Clone, Copy, Default)]
struct Section {
    item: usize,
    /// An entry of a list in an item, if that is an object or an array.
    inner_item: usize,
    keeps_strings: bool,
    is_nodes: bool,
}

impl Section {
    /// For what cannot be told, such as a key with escapes.
    const ANY: Self = Self { item: 256, inner_item: size_of::<Primitive>(), keeps_strings: true, is_nodes: false };

    /// `None` for one that the parser skips or leaves as text.
    fn named(quoted: &[u8]) -> Option<Self> {
        let of = |item| Self { item, ..Self::default() };
        Some(match quoted {
            br#""nodes""# => Self { is_nodes: true, ..of(size_of::<Node>()) },
            br#""scenes""# => of(size_of::<Scene>()),
            br#""meshes""# => Self { inner_item: size_of::<Primitive>(), ..of(size_of::<Mesh>()) },
            br#""bufferViews""# => of(size_of::<View>()),
            br#""accessors""# => Self { keeps_strings: true, ..of(size_of::<Accessor>()) },
            br#""materials""# => Self { keeps_strings: true, ..of(size_of::<Material>()) },
            br#""buffers""# => Self { keeps_strings: true, ..of(size_of::<Buffer>()) },
            br#""asset""# | br#""scene""# | br#""extensionsRequired""# => Self::ANY,
            _ if quoted.contains(&b'\\') => Self::ANY,
            _ => return None,
        })
    }
}

#[derive(Default)]
struct Census<'a> {
    /// 1 among the file's top keys, 2 in one of its lists, 3 in an item of that.
    depth: usize,
    section: Section,
    /// The key whose value comes next. Empty in an array.
    key: &'a [u8],
    /// The depth of the key whose value is being passed over.
    skipping: Option<usize>,
    nodes: usize,
    /// The bytes that the document holds.
    kept: usize,
    /// The most that the parser needs beside those, for a moment.
    passing: usize,
}

impl<'a> Census<'a> {
    fn open(&mut self, bracket: u8) {
        self.depth += 1;
        // The parser keeps a byte for each open bracket.
        self.passing = self.passing.max(self.depth.saturating_mul(2));
        let is_in_array = std::mem::take(&mut self.key).is_empty();
        if self.skipping.is_some() {
            return;
        }
        match self.depth {
            3 => {
                self.nodes += usize::from(self.section.is_nodes);
                self.keep_in_list(self.section.item);
            }
            5 if is_in_array || bracket == b'[' => self.keep_in_list(self.section.inner_item + OVERHEAD),
            // A node's extensions are boxed.
            4 if bracket == b'{' && self.section.is_nodes => self.keep_in_list(4 * OVERHEAD),
            4 => self.keep_in_list(OVERHEAD),
            _ => {}
        }
    }

    fn close(&mut self) {
        self.end_value();
        self.depth = self.depth.saturating_sub(1);
    }

    fn end_value(&mut self) {
        self.key = &[];
        self.skipping.take_if(|depth| *depth == self.depth);
    }

    fn key(&mut self, quoted: &'a [u8]) {
        if self.skipping.is_some() {
            return;
        }
        self.key = quoted;
        self.passing = self.passing.max(quoted.len().saturating_mul(COPIES_TO_UNESCAPE));
        match (self.depth, Section::named(quoted)) {
            (1, Some(section)) => self.section = section,
            (1, None) => self.skipping = Some(1),
            _ if quoted == br#""extras""# => self.skipping = Some(self.depth),
            _ => {}
        }
    }

    fn scalar(&mut self, token: &[u8]) {
        if self.skipping.is_some() {
            return;
        }
        let is_string = token.starts_with(b"\"");
        // A buffer's data is the one long string of an ordinary file. It is borrowed, unless it has escapes.
        if is_string && self.key == br#""uri""# {
            let copies = if token.contains(&b'\\') { COPIES_TO_UNESCAPE } else { 0 };
            self.kept = self.kept.saturating_add(token.len().saturating_mul(copies));
            return;
        }
        self.passing = self.passing.max(token.trim_ascii().len().saturating_mul(COPIES_IN_A_MESSAGE));
        if is_string && self.section.keeps_strings {
            self.keep_in_list(token.len() + size_of::<String>() + OVERHEAD);
        } else if self.key.is_empty() {
            self.keep_in_list(size_of::<f64>());
        }
    }

    /// With the spare room of a list that has just grown.
    fn keep_in_list(&mut self, bytes: usize) {
        self.kept = self.kept.saturating_add(bytes + bytes / 8);
    }
}
