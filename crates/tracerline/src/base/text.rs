//! Text as editors save it. Shared by this project's file readers; not part of the public API.

use std::borrow::Cow;

/// Text that is neither UTF-8 nor UTF-16.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the text is not UTF-8 or UTF-16; save the file as UTF-8")]
pub struct EncodingError {
    /// The first line that cannot be read, counted from 1.
    pub line: usize,
}

/// Decodes UTF-8 or UTF-16 of either byte order, with or without a byte-order mark.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, EncodingError> {
    match bytes {
        [0xff, 0xfe, rest @ ..] => decode_utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => decode_utf16(rest, u16::from_be_bytes),
        // Every format that we read starts with an ASCII character.
        [1..=127, 0, ..] => decode_utf16(bytes, u16::from_le_bytes),
        [0, 1..=127, ..] => decode_utf16(bytes, u16::from_be_bytes),
        _ => {
            let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
            str::from_utf8(bytes)
                .map(Cow::Borrowed)
                .map_err(|error| EncodingError { line: line_at(bytes, error.valid_up_to()) })
        }
    }
}

/// The line, counted from 1, that holds the byte at `offset`.
pub fn line_at(bytes: &[u8], offset: usize) -> usize {
    1 + bytes.iter().take(offset).filter(|&&byte| byte == b'\n').count()
}

fn decode_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<Cow<'static, str>, EncodingError> {
    let (pairs, odd_byte) = bytes.as_chunks::<2>();
    let mut text = String::with_capacity(pairs.len());
    let error_after = |text: &str| EncodingError { line: line_at(text.as_bytes(), text.len()) };
    for character in char::decode_utf16(pairs.iter().copied().map(unit)) {
        text.push(character.map_err(|_| error_after(&text))?);
    }
    if odd_byte.is_empty() { Ok(Cow::Owned(text)) } else { Err(error_after(&text)) }
}
