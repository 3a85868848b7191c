//! Buffer views that gltfpack has compressed.

use meshoptimizer_rs::codec;
use meshoptimizer_rs::{Error, Workspace};
use serde::Deserialize;
use tracerline::text::excerpt;

use super::json::Whole;
use crate::Cause;
use crate::read::budget::Budget;

/// A view's `extensions`. The two are alike, but for a newer coding of vertices and a filter for colours.
#[derive(Deserialize)]
pub struct ViewExtensions {
    #[serde(rename = "EXT_meshopt_compression", alias = "KHR_meshopt_compression")]
    pub meshopt: Option<Compressed>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Compressed {
    pub buffer: Whole,
    #[serde(default)]
    pub byte_offset: Whole,
    pub byte_length: Whole,
    byte_stride: Whole,
    count: Whole,
    mode: String,
    filter: Option<String>,
}

impl Compressed {
    pub fn decode(&self, source: &[u8], budget: &Budget) -> Result<Vec<u8>, Cause> {
        let (count, stride, workspace) = (self.count.0, self.byte_stride.0, &mut Workspace::default());
        let unknown = |what: &str, word: &str| Cause::malformed(format!("{:?} is not a meshopt {what}", excerpt(word)));
        let damaged = |error: Error| Cause::malformed(format!("the meshopt data cannot be decoded: {error}"));
        budget.spend(count.saturating_mul(stride))?;
        let decoded = match self.mode.as_str() {
            "ATTRIBUTES" => codec::decode_vertex_buffer(count, stride, source, workspace),
            "TRIANGLES" => codec::decode_index_buffer(count, stride, source, workspace),
            "INDICES" => codec::decode_index_sequence(count, stride, source, workspace),
            other => return Err(unknown("mode", other)),
        };
        let mut bytes = decoded.map_err(damaged)?;
        let filtered = match self.filter.as_deref() {
            None | Some("NONE") => Ok(()),
            Some("EXPONENTIAL") => codec::decode_filter_exp(&mut bytes, count, stride, workspace),
            Some("QUATERNION") => codec::decode_filter_quat(&mut bytes, count, stride, workspace),
            Some("OCTAHEDRAL") => codec::decode_filter_oct(&mut bytes, count, stride, workspace),
            Some(other) => return Err(unknown("filter for geometry", other)),
        };
        filtered.map(|()| bytes).map_err(damaged)
    }
}
