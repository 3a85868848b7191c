//! The words that OBJ statements begin with, and what becomes of a line that begins with none.

use tracerline::text::excerpt;

use crate::{Cause, LevelError};

/// The most unknown words that a warning lists.
const MOST_LISTED: usize = 8;

#[derive(Clone, Copy)]
pub enum Keyword {
    Vertex,
    Face,
    Object,
    Group,
    Material,
    FreeFormSurface,
    /// It adds no surface.
    Ignored,
}

#[rustfmt::skip]
const KEYWORDS: &[(Keyword, &[&str])] = &[
    (Keyword::Vertex, &["v"]),
    (Keyword::Face, &["f", "fo"]),
    (Keyword::Object, &["o"]),
    (Keyword::Group, &["g"]),
    (Keyword::Material, &["usemtl"]),
    (Keyword::Ignored, &[
        "vt", "vn", "vp", "vc", "vw", "s", "l", "p", "mtllib", "maplib", "usemap", "mg", "lod", "bevel", "c_interp",
        "d_interp", "shadow_obj", "trace_obj", "ctech", "stech", "cstype", "deg", "bmat", "step", "curv", "curv2",
        "parm", "end",
    ]),
    (Keyword::FreeFormSurface, &["surf", "bsp", "bzp", "cdp"]),
];

impl Keyword {
    pub fn of(word: &str) -> Option<Self> {
        let entry = KEYWORDS.iter().find(|(_, words)| words.iter().any(|known| known.eq_ignore_ascii_case(word)));
        entry.map(|&(keyword, _)| keyword)
    }
}

/// The statements that other tools add, such as the `rd_` settings of Unreal's navigation export.
#[derive(Default)]
pub struct Unknown {
    lines: usize,
    first_line: usize,
    /// The first few different words.
    words: Vec<String>,
}

impl Unknown {
    /// Refuses what looks like a damaged vertex or face: to skip a vertex would shift every later index.
    pub fn skip(&mut self, word: &str, line: usize) -> Result<(), Cause> {
        let is_numeric =
            |text: &str| text.starts_with(|letter: char| letter.is_ascii_digit() || "+-.,".contains(letter));
        let lacks_a_space = word.strip_prefix(['v', 'V', 'f', 'F']).is_some_and(is_numeric);
        let is_merge_conflict = word.starts_with("<<<<<<<");
        if is_numeric(word) || lacks_a_space || is_merge_conflict || !word.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(not_a_statement(word));
        }
        if self.lines == 0 {
            self.first_line = line;
        }
        self.lines += 1;
        let word = excerpt(word);
        if self.words.len() <= MOST_LISTED && !self.words.iter().any(|earlier| *earlier == word) {
            self.words.push(word.into_owned());
        }
        Ok(())
    }

    /// The refusal of a file that has turned out to be no OBJ.
    pub fn refusal(&self) -> Option<LevelError> {
        self.words.first().map(|word| not_a_statement(word).at_line(self.first_line))
    }

    pub fn warning(&self) -> Option<String> {
        let Self { lines, first_line, words } = self;
        let listed = words[..words.len().min(MOST_LISTED)].join(", ");
        let rest = if words.len() > MOST_LISTED { " and others" } else { "" };
        match lines {
            0 => None,
            1 => Some(format!("line {first_line}: skipped a statement that OBJ does not have: {listed}")),
            _ => Some(format!("line {first_line}: skipped {lines} statements that OBJ does not have: {listed}{rest}")),
        }
    }
}

fn not_a_statement(word: &str) -> Cause {
    Cause::malformed(format!("{:?} is not an OBJ statement", excerpt(word)))
}
