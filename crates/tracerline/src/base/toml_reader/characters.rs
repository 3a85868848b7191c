//! Characters from word processors, and comments from other languages.

const DOUBLE_QUOTES: &[char] = &['"', '“', '”', '„', '‟', '«', '»', '＂'];
const SINGLE_QUOTES: &[char] = &['\'', '‘', '’', '‚', '`', '´'];
const CURLY_QUOTES: &str = "quotes must be straight, and not a word processor's curly ones";

/// A line with TOML's own characters.
#[derive(Default)]
pub(crate) struct PlainLine {
    pub code: String,
    /// From its `#`.
    pub comment: String,
    /// Why the first character was replaced.
    pub cause: Option<&'static str>,
}

impl PlainLine {
    pub fn new(typed: &str) -> Self {
        let (mut line, mut rest) = (Self::default(), typed);
        while let Some(next) = rest.chars().next() {
            let after = &rest[next.len_utf8()..];
            // Anywhere else, a single quote is an apostrophe.
            let starts_a_word = line.code.trim_end().chars().next_back().is_none_or(|last| "=:[{(,.".contains(last));
            if DOUBLE_QUOTES.contains(&next) {
                rest = line.string(next, after, DOUBLE_QUOTES);
            } else if SINGLE_QUOTES.contains(&next) && starts_a_word {
                rest = line.string(next, after, SINGLE_QUOTES);
            } else if line.comment(rest) {
                break;
            } else {
                line.character(next);
                rest = after;
            }
        }
        line
    }

    fn note(&mut self, cause: &'static str) {
        self.cause.get_or_insert(cause);
    }

    /// Returns what follows the string.
    fn string<'a>(&mut self, opening: char, rest: &'a str, quotes: &[char]) -> &'a str {
        let is_straight = opening == quotes[0];
        let is_escaped =
            |at: usize| opening == '"' && rest[..at].ends_with('\\') && rest[at..].matches('"').count() > 1;
        let straight_end = rest.char_indices().find(|&(at, next)| is_straight && next == opening && !is_escaped(at));
        let end = straight_end.or(rest.char_indices().find(|(_, next)| quotes.contains(next)));
        let (inside, after) = match end {
            Some((at, closing)) => {
                if !is_straight || closing != opening {
                    self.note(CURLY_QUOTES);
                }
                (&rest[..at], &rest[at + closing.len_utf8()..])
            }
            None => {
                self.note("the closing quote is missing");
                rest.split_at(rest.trim_end_matches([' ', ',', ']', '}']).len())
            }
        };
        let quote = if is_straight { opening } else { '"' };
        self.code += &format!("{quote}{inside}{quote}");
        after
    }

    /// Takes `rest` if it is a comment.
    fn comment(&mut self, rest: &str) -> bool {
        let is_in_brackets = self.code.matches(['[', '{']).count() > self.code.matches([']', '}']).count();
        let marks = ["#", "//", "/*", "-- ", ";"].into_iter().filter(|&mark| mark != ";" || !is_in_brackets);
        let Some((mark, text)) = marks.into_iter().find_map(|mark| Some((mark, rest.strip_prefix(mark)?))) else {
            return false;
        };
        let text = text.trim_end_matches("*/").trim_start_matches([' ', '/', '#']).trim_end();
        match mark {
            "#" => {}
            ";" if text.is_empty() => self.note("a line does not end in a semicolon"),
            _ => self.note("a comment starts with #"),
        }
        if !text.is_empty() {
            self.comment = format!("# {text}");
        }
        true
    }

    fn character(&mut self, typed: char) {
        let (plain, cause) = match typed {
            '−' | '–' | '—' | '‐' | '‑' => ("-", "a minus is a plain hyphen, and not a dash"),
            ';' => (",", "entries have commas between them, and not semicolons"),
            '，' => (",", "punctuation must be plain, and not full-width"),
            '＝' => ("=", "punctuation must be plain, and not full-width"),
            '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' | '\u{ad}' => ("", "the line has an invisible character"),
            ' ' | '\t' => return self.code.push(' '),
            _ if typed.is_control() => ("", "the line has an invisible character"),
            _ if typed.is_whitespace() => (" ", "the line has a special space, such as a non-breaking one"),
            _ => return self.code.push(typed),
        };
        self.note(cause);
        self.code += plain;
    }
}
