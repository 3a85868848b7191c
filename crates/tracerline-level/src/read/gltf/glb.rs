//! The GLB container.

use crate::{Cause, LevelError};

pub struct Chunks<'a> {
    pub json: &'a [u8],
    pub binary: Option<&'a [u8]>,
}

/// Unpacks a GLB. Anything else is taken to be JSON.
pub fn unpack(bytes: &[u8]) -> Result<Chunks<'_>, LevelError> {
    let Some(mut rest) = bytes.strip_prefix(b"glTF") else {
        return Ok(Chunks { json: bytes, binary: None });
    };
    let refuse = |why: String| Cause::Malformed(why).at_key("GLB header");
    let (Some(version), Some(length)) = (take_word(&mut rest), take_word(&mut rest)) else {
        return Err(refuse("the file is cut short".into()));
    };
    if version != 2 {
        return Err(refuse(format!("GLB {version} is not supported; export the level as glTF 2")));
    }
    if length > bytes.len() {
        return Err(refuse(format!("the file is cut short: it has {} of {length} bytes", bytes.len())));
    }
    let json = take_chunk(&mut rest, b"JSON").ok_or_else(|| refuse("no whole JSON chunk follows it".into()))?;
    Ok(Chunks { json, binary: take_chunk(&mut rest, b"BIN\0") })
}

fn take_word(bytes: &mut &[u8]) -> Option<usize> {
    let (word, rest) = bytes.split_first_chunk()?;
    *bytes = rest;
    Some(u32::from_le_bytes(*word) as usize)
}

fn take_chunk<'a>(bytes: &mut &'a [u8], kind: &[u8; 4]) -> Option<&'a [u8]> {
    let length = take_word(bytes)?;
    *bytes = bytes.strip_prefix(kind)?;
    bytes.split_off(..length)
}
