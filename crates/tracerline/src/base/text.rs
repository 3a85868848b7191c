//! Text as editors save it. Shared by this project's file readers; not part of the public API.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// Text that is neither UTF-8 nor UTF-16.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the text is not UTF-8 or UTF-16; save the file as UTF-8")]
pub struct EncodingError {
    /// The first line that cannot be read, counted from 1.
    pub line: usize,
}

/// Decodes UTF-8 or UTF-16 of either byte order, with or without a byte-order mark.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, EncodingError> {
    let (encoding, bytes) = encoding_of(bytes);
    if encoding == UTF_8 {
        let text =
            str::from_utf8(bytes).map_err(|error| EncodingError { line: line_at(bytes, error.valid_up_to()) })?;
        return Ok(text.into());
    }
    let (text, had_errors) = encoding.decode_without_bom_handling(bytes);
    if had_errors {
        let first_error = text.find(char::REPLACEMENT_CHARACTER).unwrap_or_default();
        return Err(EncodingError { line: line_at(text.as_bytes(), first_error) });
    }
    Ok(text)
}

/// The bytes that [`decode`] allocates: none for UTF-8, and up to three for each unit of UTF-16.
pub fn memory_to_decode(bytes: &[u8]) -> usize {
    if encoding_of(bytes).0 == UTF_8 { 0 } else { bytes.len() / 2 * 3 }
}

/// With the bytes that follow the mark.
fn encoding_of(bytes: &[u8]) -> (&'static Encoding, &[u8]) {
    // Release 0.1 reads UTF-16 with no mark, and stored files must keep opening. Every format that we read starts
    // with an ASCII character, so its zero byte tells the order. Nothing else is guessed.
    let unless_marked = match bytes {
        [1..=127, 0, ..] => UTF_16LE,
        [0, 1..=127, ..] => UTF_16BE,
        _ => UTF_8,
    };
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or((unless_marked, 0));
    (encoding, &bytes[mark..])
}

/// A name or a value from a file, short enough to quote in a message.
pub fn excerpt(text: &str) -> Cow<'_, str> {
    match text.char_indices().nth(80) {
        Some((end, _)) => format!("{}...", &text[..end]).into(),
        None => text.into(),
    }
}

/// The same for a path, a line or another library's message, of which both ends matter.
pub fn excerpt_ends(text: &str) -> Cow<'_, str> {
    const KEPT: usize = 120;
    match (text.char_indices().nth(KEPT), text.char_indices().nth_back(KEPT - 1)) {
        (Some((head, _)), Some((tail, _))) if head < tail => format!("{}...{}", &text[..head], &text[tail..]).into(),
        _ => text.into(),
    }
}

/// A number to quote in a message. Printed plainly, 1e300 would have 301 digits.
pub fn number(value: f64) -> String {
    if value == 0.0 || (1e-9..1e16).contains(&value.abs()) { value.to_string() } else { format!("{value:e}") }
}

/// The line, counted from 1, that holds the byte at `offset`.
pub fn line_at(bytes: &[u8], offset: usize) -> usize {
    1 + bytes.iter().take(offset).filter(|&&byte| byte == b'\n').count()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
        text.encode_utf16().flat_map(unit).collect()
    }

    #[test]
    fn every_encoding_gives_the_same_text_with_or_without_its_mark() {
        let text = "a = 'é狙🎯'\n";
        for saved in [text.to_owned(), format!("\u{feff}{text}")] {
            for bytes in [utf16(&saved, u16::to_le_bytes), utf16(&saved, u16::to_be_bytes), saved.into_bytes()] {
                assert_eq!(decode(&bytes).unwrap(), text);
            }
        }
    }

    #[test]
    fn what_cannot_be_read_is_refused_with_its_line() {
        let two_lines = utf16("a\nb\n", u16::to_le_bytes);
        let latin_1 = b"a\nb\n\xe9\n".to_vec();
        let half_a_unit = [&two_lines[..], b"c"].concat();
        let lone_surrogate = [&two_lines[..], &[0x00, 0xd8, b'\n', 0]].concat();
        for bytes in [latin_1, half_a_unit, lone_surrogate] {
            assert_eq!(decode(&bytes), Err(EncodingError { line: 3 }));
        }
    }
}
