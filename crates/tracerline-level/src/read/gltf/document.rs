//! The part of glTF's JSON that geometry needs. The rest is skipped, so a fault there cannot stop a level.

use std::fmt;

use serde::de::{self, IgnoredAny};
use serde::{Deserialize, Deserializer};
use tracerline::text;

use crate::read::excerpt;
use crate::{Cause, LevelError};

/// Beginnings of the names of extensions that may be required: we read them, or they leave the triangles alone.
const ACCEPTED_EXTENSIONS: &[&str] = &[
    "KHR_mesh_quantization",
    "EXT_mesh_gpu_instancing",
    "EXT_mesh_features",
    "EXT_instance_features",
    "EXT_structural_metadata",
    "KHR_techniques_webgl",
    "KHR_animation_",
    "KHR_node_",
    "KHR_interactivity",
    "KHR_xmp",
    "KHR_audio",
    "KHR_physics_",
    "KHR_implicit_shapes",
    "MSFT_packing_",
    "MSFT_lod",
    "OMI_",
    "GODOT_single_root",
];

/// Any vendor's extension with one of these in its name is about looks alone.
const ACCEPTED_TOPICS: &[&str] = &["_materials_", "_texture_", "_lights_"];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a glTF object")]
pub struct Document {
    #[serde(rename = "asset")]
    _asset: Asset,
    #[serde(default)]
    extensions_required: Vec<String>,
    pub scene: Option<Whole>,
    #[serde(default)]
    pub scenes: Vec<Scene>,
    #[serde(default)]
    pub nodes: Vec<Node>,
    #[serde(default)]
    pub meshes: Vec<Mesh>,
    #[serde(default)]
    pub materials: Vec<Material>,
    #[serde(default)]
    pub accessors: Vec<Accessor>,
    #[serde(default)]
    pub buffer_views: Vec<View>,
    #[serde(default)]
    pub buffers: Vec<Buffer>,
}

impl Document {
    pub fn parse(bytes: &[u8]) -> Result<Self, LevelError> {
        let text = text::decode(bytes).map_err(|error| Cause::malformed(error.to_string()).at_line(error.line))?;
        // Some writers pad a GLB's JSON with zeros in place of spaces.
        let text = text.trim_end_matches('\0');
        // glTF 1 has another layout, so its version says more than the first mismatch would.
        if let Ok(Header { asset }) = serde_json::from_str(text)
            && asset.version.split('.').next() != Some("2")
        {
            let why = format!("glTF {:?} is not supported; export the level as glTF 2", excerpt(&asset.version));
            return Err(Cause::malformed(why).at_key("asset.version"));
        }
        let document: Self = serde_json::from_str(text).map_err(|error| {
            let message = error.to_string();
            let why = message.rsplit_once(" at line ").map_or(&*message, |(why, _)| why);
            let kind = if error.is_data() { "" } else { "not valid JSON: " };
            Cause::malformed(format!("{kind}{why} (column {})", error.column())).at_line(error.line())
        })?;
        match document.extensions_required.iter().find(|name| !is_accepted(name)) {
            Some(name) => Err(Cause::UnsupportedExtension(excerpt(name)).at_key("extensionsRequired")),
            None => Ok(document),
        }
    }
}

fn is_accepted(extension: &str) -> bool {
    ACCEPTED_EXTENSIONS.iter().any(|start| extension.starts_with(start))
        || ACCEPTED_TOPICS.iter().any(|topic| extension.contains(topic))
}

/// The item at `index` of the list called `name`. `key` is where the index stands.
pub fn item<'a, T>(list: &'a [T], name: &str, index: Whole, key: impl fmt::Display) -> Result<&'a T, LevelError> {
    list.get(index.0).ok_or_else(|| {
        Cause::malformed(format!("there is no {name}[{index}]; the file has {}", list.len())).at_key(key)
    })
}

/// An index, a count or a code. glTF allows `3.0` for `3`.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Whole(pub usize);

impl<'de> Deserialize<'de> for Whole {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let number = serde_json::Number::deserialize(deserializer)?;
        let whole = number.as_f64().filter(|&value| f64::from(value as u32) == value);
        whole
            .map(|value| Self(value as usize))
            .ok_or_else(|| de::Error::custom(format!("{number} is not a whole number from 0 to {}", u32::MAX)))
    }
}

impl fmt::Display for Whole {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

#[derive(Deserialize)]
struct Header {
    asset: Asset,
}

#[derive(Deserialize)]
struct Asset {
    version: String,
}

#[derive(Deserialize)]
pub struct Scene {
    #[serde(default)]
    pub nodes: Vec<Whole>,
}

#[derive(Deserialize)]
pub struct Node {
    #[serde(default)]
    pub children: Vec<Whole>,
    pub mesh: Option<Whole>,
    pub matrix: Option<Box<[f64; 16]>>,
    pub translation: Option<[f64; 3]>,
    pub rotation: Option<[f64; 4]>,
    pub scale: Option<[f64; 3]>,
    #[serde(default)]
    pub extensions: NodeExtensions,
}

#[derive(Default, Deserialize)]
pub struct NodeExtensions {
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    pub instancing: Option<Instancing>,
}

#[derive(Deserialize)]
pub struct Instancing {
    pub attributes: InstanceAttributes,
}

#[derive(Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub struct InstanceAttributes {
    pub translation: Option<Whole>,
    pub rotation: Option<Whole>,
    pub scale: Option<Whole>,
}

#[derive(Deserialize)]
pub struct Mesh {
    #[serde(default)]
    pub primitives: Vec<Primitive>,
}

#[derive(Deserialize)]
pub struct Primitive {
    pub attributes: Attributes,
    pub indices: Option<Whole>,
    pub material: Option<Whole>,
    pub mode: Option<Whole>,
    #[serde(default)]
    pub extensions: PrimitiveExtensions,
}

#[derive(Default, Deserialize)]
pub struct PrimitiveExtensions {
    #[serde(rename = "KHR_draco_mesh_compression")]
    pub draco: Option<IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub struct Attributes {
    pub position: Option<Whole>,
}

#[derive(Deserialize)]
pub struct Material {
    pub name: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Accessor {
    pub buffer_view: Option<Whole>,
    #[serde(default)]
    pub byte_offset: Whole,
    pub component_type: Whole,
    #[serde(default)]
    pub normalized: bool,
    pub count: Whole,
    #[serde(rename = "type")]
    pub shape: String,
    pub sparse: Option<Sparse>,
}

#[derive(Deserialize)]
pub struct Sparse {
    pub count: Whole,
    pub indices: SparseIndices,
    pub values: SparseValues,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SparseIndices {
    pub buffer_view: Whole,
    #[serde(default)]
    pub byte_offset: Whole,
    pub component_type: Whole,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SparseValues {
    pub buffer_view: Whole,
    #[serde(default)]
    pub byte_offset: Whole,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct View {
    pub buffer: Whole,
    #[serde(default)]
    pub byte_offset: Whole,
    pub byte_length: Whole,
    pub byte_stride: Option<Whole>,
}

#[derive(Deserialize)]
pub struct Buffer {
    pub uri: Option<String>,
}
