//! A file's buffers, each fetched when geometry first needs it.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell, RefCell};
use std::io;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use percent_encoding::{percent_decode, percent_decode_str};
use tracerline::text::excerpt;

use super::document::{Document, Uri};
use super::json::{Unparsed, Whole, item};
use crate::limits::{MAX_FILE_BYTES, MAX_SPARSE_ENTRIES};
use crate::read::budget::Budget;
use crate::{Cause, LevelError};

/// No system has longer paths, even with every byte written as `%XX`.
const MAX_URI_BYTES: usize = 1 << 20;

/// Takes a relative path, and the memory that is left for the file.
pub type ReadBuffer<'a> = &'a mut dyn FnMut(&str, usize) -> io::Result<Vec<u8>>;

pub struct Buffers<'a> {
    pub document: &'a Document<'a>,
    pub budget: &'a Budget,
    requires_meshopt: bool,
    glb_binary: Option<&'a [u8]>,
    read_external: RefCell<ReadBuffer<'a>>,
    external_bytes: Cell<usize>,
    sparse_entries: Cell<usize>,
    /// By buffer.
    fetched: Vec<OnceCell<Vec<u8>>>,
    /// By view, for those that are compressed.
    decoded: Vec<OnceCell<Vec<u8>>>,
}

impl<'a> Buffers<'a> {
    pub fn new(
        document: &'a Document<'a>,
        glb_binary: Option<&'a [u8]>,
        read_external: ReadBuffer<'a>,
        budget: &'a Budget,
    ) -> Result<Self, Cause> {
        Ok(Self {
            document,
            budget,
            requires_meshopt: document.extensions_required.iter().any(|name| name.ends_with("_meshopt_compression")),
            glb_binary,
            read_external: read_external.into(),
            external_bytes: 0.into(),
            sparse_entries: 0.into(),
            fetched: budget.defaults(document.buffers.len())?,
            decoded: budget.defaults(document.buffer_views.len())?,
        })
    }

    /// Bounds the work of checking sparse indices, which any number of accessors may share.
    pub fn count_sparse_entries(&self, count: usize) -> Result<(), Cause> {
        self.sparse_entries.set(self.sparse_entries.get().saturating_add(count));
        Cause::check_limit(self.sparse_entries.get(), MAX_SPARSE_ENTRIES, "sparse entries")
    }

    /// A buffer view's bytes and stride. `owner` is the key of the object that names it.
    pub fn view(&self, index: Whole, owner: &str) -> Result<(&[u8], Option<usize>), LevelError> {
        let view = item(&self.document.buffer_views, "bufferViews", index, format_args!("{owner}.bufferView"))?;
        let stride = view.byte_stride.map(|stride| stride.0).filter(|&stride| stride != 0);
        if let Some(bytes) = self.decoded[index.0].get() {
            return Ok((bytes, stride));
        }
        // Where meshopt is not required, the view's own buffer holds the plain data too.
        let plain = || self.slice(view.buffer, view.byte_offset, view.byte_length, index);
        let Some(extensions) = view.extensions.filter(|_| self.requires_meshopt || plain().is_err()) else {
            return Ok((plain()?, stride));
        };
        match self.decode(extensions, index)? {
            Some(bytes) => Ok((self.decoded[index.0].get_or_init(|| bytes), stride)),
            None => Ok((plain()?, stride)),
        }
    }

    /// `None` if the view is not compressed.
    #[cfg(feature = "meshopt")]
    fn decode(&self, extensions: Unparsed, view: Whole) -> Result<Option<Vec<u8>>, LevelError> {
        let key = format!("bufferViews[{view}].extensions");
        let extensions: super::meshopt::ViewExtensions = extensions.parse(self.budget, &key)?;
        let Some(compressed) = extensions.meshopt else { return Ok(None) };
        let source = self.slice(compressed.buffer, compressed.byte_offset, compressed.byte_length, view)?;
        compressed.decode(source, self.budget).map(Some).map_err(|cause| cause.at_key(key))
    }

    #[cfg(not(feature = "meshopt"))]
    fn decode(&self, _: Unparsed, _: Whole) -> Result<Option<Vec<u8>>, LevelError> {
        Ok(None)
    }

    fn slice(&self, index: Whole, offset: Whole, length: Whole, view: Whole) -> Result<&[u8], LevelError> {
        let buffer = self.buffer(index, view)?;
        buffer.get(offset.0..).and_then(|rest| rest.get(..length.0)).ok_or_else(|| {
            let why = format!("it ends beyond buffers[{index}], which has {} bytes", buffer.len());
            Cause::malformed(why).at_key(format_args!("bufferViews[{view}]"))
        })
    }

    fn buffer(&self, index: Whole, view: Whole) -> Result<&[u8], LevelError> {
        let buffer = item(&self.document.buffers, "buffers", index, format_args!("bufferViews[{view}].buffer"))?;
        let Some(Uri(uri)) = &buffer.uri else {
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
            return decode_data(uri, self.budget);
        }
        let path = relative_path(uri).ok_or_else(|| Cause::ForbiddenUri(excerpt(uri).into()))?;
        let bytes = self.read_external.borrow_mut()(&path, self.budget.room());
        let bytes = bytes.map_err(|error| Cause::Buffer { path, error })?;
        self.external_bytes.set(self.external_bytes.get().saturating_add(bytes.len()));
        Cause::check_limit(self.external_bytes.get(), MAX_FILE_BYTES, "bytes of external buffers")?;
        self.budget.spend(bytes.len()).map(|()| bytes)
    }
}

fn decode_data(uri: &str, budget: &Budget) -> Result<Vec<u8>, Cause> {
    let (media_type, data) = uri.split_once(',').ok_or_else(|| Cause::malformed("the data URI has no comma"))?;
    let is_base64 = media_type.rsplit_once(';').is_some_and(|(_, last)| last.eq_ignore_ascii_case("base64"));
    let mut data = Cow::Borrowed(data.as_bytes());
    if !is_base64 || data.iter().any(|&byte| byte == b'%' || byte.is_ascii_whitespace()) {
        let mut plain = Vec::new();
        budget.reserve(&mut plain, data.len())?;
        plain.extend(percent_decode(&data).filter(|byte| !(is_base64 && byte.is_ascii_whitespace())));
        data = plain.into();
    }
    if !is_base64 {
        return Ok(data.into_owned());
    }
    let padding = data.iter().rev().take_while(|&&byte| byte == b'=').count();
    budget.spend(base64::decoded_len_estimate(data.len()))?;
    let decoded = STANDARD_NO_PAD.decode(&data[..data.len() - padding]);
    decoded.map_err(|error| Cause::malformed(format!("the data URI is not base64: {error}")))
}

/// The decoded path, unless it is a URL, absolute or a device on some platform.
fn relative_path(uri: &str) -> Option<String> {
    if uri.len() > MAX_URI_BYTES {
        return None;
    }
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
