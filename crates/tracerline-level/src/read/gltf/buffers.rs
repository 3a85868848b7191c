//! A file's buffers, each fetched when geometry first needs it.

use std::cell::{Cell, OnceCell, RefCell};
use std::io;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use percent_encoding::percent_decode_str;

use super::document::{Document, Whole, item};
use crate::limits::{MAX_FILE_BYTES, MAX_SPARSE_ENTRIES};
use crate::read::excerpt;
use crate::{Cause, LevelError};

pub type ReadBuffer<'a> = &'a mut dyn FnMut(&str) -> io::Result<Vec<u8>>;

pub struct Buffers<'a> {
    pub document: &'a Document,
    glb_binary: Option<&'a [u8]>,
    read_external: RefCell<ReadBuffer<'a>>,
    external_bytes: Cell<usize>,
    sparse_entries: Cell<usize>,
    fetched: Vec<OnceCell<Vec<u8>>>,
}

impl<'a> Buffers<'a> {
    pub fn new(document: &'a Document, glb_binary: Option<&'a [u8]>, read_external: ReadBuffer<'a>) -> Self {
        let fetched = vec![OnceCell::new(); document.buffers.len()];
        Self {
            document,
            glb_binary,
            read_external: read_external.into(),
            external_bytes: 0.into(),
            sparse_entries: 0.into(),
            fetched,
        }
    }

    /// Bounds the work of checking sparse indices, which any number of accessors may share.
    pub fn count_sparse_entries(&self, count: usize) -> Result<(), Cause> {
        self.sparse_entries.set(self.sparse_entries.get().saturating_add(count));
        Cause::check_limit(self.sparse_entries.get(), MAX_SPARSE_ENTRIES, "sparse entries")
    }

    /// A buffer view's bytes and stride. `owner` is the key of the object that names it.
    pub fn view(&self, index: Whole, owner: &str) -> Result<(&[u8], Option<usize>), LevelError> {
        let view = item(&self.document.buffer_views, "bufferViews", index, format_args!("{owner}.bufferView"))?;
        let buffer = self.buffer(view.buffer, index)?;
        let bytes =
            buffer.get(view.byte_offset.0..).and_then(|rest| rest.get(..view.byte_length.0)).ok_or_else(|| {
                let why = format!("it ends beyond buffers[{}], which has {} bytes", view.buffer, buffer.len());
                Cause::malformed(why).at_key(format_args!("bufferViews[{index}]"))
            })?;
        Ok((bytes, view.byte_stride.map(|stride| stride.0).filter(|&stride| stride != 0)))
    }

    fn buffer(&self, index: Whole, view: Whole) -> Result<&[u8], LevelError> {
        let buffer = item(&self.document.buffers, "buffers", index, format_args!("bufferViews[{view}].buffer"))?;
        let Some(uri) = &buffer.uri else {
            return self.glb_binary.filter(|_| index.0 == 0).ok_or_else(|| {
                Cause::malformed("it has no uri, and no whole GLB chunk holds it")
                    .at_key(format_args!("buffers[{index}]"))
            });
        };
        let slot = &self.fetched[index.0];
        if let Some(bytes) = slot.get() {
            return Ok(bytes);
        }
        let bytes = self.fetch(uri).map_err(|cause| cause.at_key(format_args!("buffers[{index}].uri")))?;
        Ok(slot.get_or_init(|| bytes))
    }

    fn fetch(&self, uri: &str) -> Result<Vec<u8>, Cause> {
        if uri.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("data:")) {
            return decode_data(uri);
        }
        let path = relative_path(uri).ok_or_else(|| Cause::ForbiddenUri(excerpt(uri)))?;
        let bytes = self.read_external.borrow_mut()(&path).map_err(|error| Cause::Buffer { path, error })?;
        self.external_bytes.set(self.external_bytes.get().saturating_add(bytes.len()));
        Cause::check_limit(self.external_bytes.get(), MAX_FILE_BYTES, "bytes of external buffers")?;
        Ok(bytes)
    }
}

fn decode_data(uri: &str) -> Result<Vec<u8>, Cause> {
    let (media_type, data) = uri.split_once(',').ok_or_else(|| Cause::malformed("the data URI has no comma"))?;
    let mut data: Vec<u8> = percent_decode_str(data).collect();
    if !media_type.to_ascii_lowercase().ends_with(";base64") {
        return Ok(data);
    }
    data.retain(|byte| !byte.is_ascii_whitespace());
    data.truncate(data.len() - data.iter().rev().take_while(|&&byte| byte == b'=').count());
    STANDARD_NO_PAD.decode(data).map_err(|error| Cause::malformed(format!("the data URI is not base64: {error}")))
}

/// The decoded path, unless it is a URL, absolute or a device on some platform.
fn relative_path(uri: &str) -> Option<String> {
    let path = percent_decode_str(uri).decode_utf8().ok()?.replace('\\', "/");
    let is_plain = !path.is_empty() && !path.starts_with('/') && !path.contains([':', '\0']);
    (is_plain && !path.split('/').any(is_windows_device)).then_some(path)
}

fn is_windows_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name).trim_end().to_ascii_uppercase();
    matches!(
        stem.as_bytes(),
        b"CON"
            | b"PRN"
            | b"AUX"
            | b"NUL"
            | b"CONIN$"
            | b"CONOUT$"
            | [b'C', b'O', b'M', b'0'..=b'9']
            | [b'L', b'P', b'T', b'0'..=b'9']
    )
}
