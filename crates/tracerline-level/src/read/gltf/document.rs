//! The part of glTF's JSON that geometry needs. The rest is skipped, so a fault there cannot stop a level.

use std::borrow::Cow;

use serde::Deserialize;
use tracerline::text::excerpt;

use super::json::{List, Unparsed, Whole, describe};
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
    #[cfg(feature = "draco")]
    "KHR_draco_mesh_compression",
    #[cfg(feature = "meshopt")]
    "EXT_meshopt_compression",
    #[cfg(feature = "meshopt")]
    "KHR_meshopt_compression",
];

/// Any vendor's extension with one of these in its name is about looks alone.
const ACCEPTED_TOPICS: &[&str] = &["_materials_", "_texture_", "_lights_"];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a glTF object")]
pub struct Document<'a> {
    #[serde(rename = "asset")]
    _asset: Asset,
    #[serde(default)]
    pub extensions_required: List<String>,
    pub scene: Option<Whole>,
    #[serde(default)]
    pub scenes: List<Scene>,
    #[serde(default, borrow)]
    pub nodes: List<Node<'a>>,
    #[serde(default, borrow)]
    pub meshes: List<Mesh<'a>>,
    #[serde(default)]
    pub materials: List<Material>,
    #[serde(default)]
    pub accessors: List<Accessor>,
    #[serde(default, borrow)]
    pub buffer_views: List<View<'a>>,
    #[serde(default, borrow)]
    pub buffers: List<Buffer<'a>>,
    #[serde(borrow)]
    pub skins: Option<Unparsed<'a>>,
}

impl<'a> Document<'a> {
    pub fn parse(text: &'a str) -> Result<Self, LevelError> {
        // glTF 1 has another layout, so its version says more than the first mismatch would.
        if let Ok(Header { asset }) = serde_json::from_str(text)
            && asset.version.split('.').next() != Some("2")
        {
            let why = format!("glTF {:?} is not supported; export the level as glTF 2", excerpt(&asset.version));
            return Err(Cause::malformed(why).at_key("asset.version"));
        }
        let document: Self = serde_json::from_str(text).map_err(|error| {
            let kind = if error.is_data() { "" } else { "not valid JSON: " };
            Cause::malformed(format!("{kind}{} (column {})", describe(&error), error.column())).at_line(error.line())
        })?;
        match document.extensions_required.iter().find(|name| !is_accepted(name)) {
            Some(name) => Err(Cause::UnsupportedExtension(excerpt(name).into()).at_key("extensionsRequired")),
            None => Ok(document),
        }
    }
}

fn is_accepted(extension: &str) -> bool {
    ACCEPTED_EXTENSIONS.iter().any(|start| extension.starts_with(start))
        || ACCEPTED_TOPICS.iter().any(|topic| extension.contains(topic))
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
    pub nodes: List<Whole>,
}

/// What most nodes lack is boxed, since there may be millions.
#[derive(Deserialize)]
pub struct Node<'a> {
    #[serde(default)]
    pub children: List<Whole>,
    pub mesh: Option<Whole>,
    pub matrix: Option<Box<[f64; 16]>>,
    pub translation: Option<Box<[f64; 3]>>,
    pub rotation: Option<Box<[f64; 4]>>,
    pub scale: Option<Box<[f64; 3]>>,
    #[serde(default)]
    pub extensions: NodeExtensions,
    #[serde(default, borrow)]
    pub skin: Option<Unparsed<'a>>,
    #[serde(default, borrow)]
    pub weights: Option<Unparsed<'a>>,
}

#[derive(Default, Deserialize)]
pub struct NodeExtensions {
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    pub instancing: Option<Box<Instancing>>,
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
pub struct Mesh<'a> {
    #[serde(default, borrow)]
    pub primitives: List<Primitive<'a>>,
    #[serde(default, borrow)]
    pub weights: Option<Unparsed<'a>>,
}

#[derive(Deserialize)]
pub struct Primitive<'a> {
    #[serde(borrow)]
    pub attributes: Unparsed<'a>,
    pub indices: Option<Whole>,
    pub material: Option<Whole>,
    pub mode: Option<Whole>,
    #[serde(default, borrow)]
    pub extensions: PrimitiveExtensions<'a>,
    #[serde(default, borrow)]
    pub targets: Option<Unparsed<'a>>,
}

#[derive(Default, Deserialize)]
pub struct PrimitiveExtensions<'a> {
    #[serde(rename = "KHR_draco_mesh_compression", borrow)]
    pub draco: Option<Unparsed<'a>>,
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
pub struct View<'a> {
    pub buffer: Whole,
    #[serde(default)]
    pub byte_offset: Whole,
    pub byte_length: Whole,
    pub byte_stride: Option<Whole>,
    #[serde(default, borrow)]
    pub extensions: Option<Unparsed<'a>>,
}

#[derive(Deserialize)]
pub struct Buffer<'a> {
    #[serde(borrow)]
    pub uri: Option<Uri<'a>>,
}

/// Borrowed where it can be, since it may hold the whole level.
#[derive(Deserialize)]
pub struct Uri<'a>(#[serde(borrow)] pub Cow<'a, str>);
