//! Where a node and its instances stand.

use glam::{DAffine3, DMat4, DQuat, DVec4};

use super::accessor::Accessor;
use super::buffers::Buffers;
use super::document::Node;
use super::json::Whole;
use crate::{Cause, LevelError};

pub fn of_node(node: &Node) -> DAffine3 {
    match &node.matrix {
        Some(matrix) => DAffine3::from_mat4(DMat4::from_cols_array(matrix)),
        None => compose(
            node.translation.as_deref().copied(),
            node.rotation.as_deref().copied(),
            node.scale.as_deref().copied(),
        ),
    }
}

fn compose(translation: Option<[f64; 3]>, rotation: Option<[f64; 4]>, scale: Option<[f64; 3]>) -> DAffine3 {
    // Files round their quaternions, and one that is not of unit length would scale the mesh.
    let rotation = rotation.map_or(DQuat::IDENTITY, |xyzw| DQuat::from_vec4(DVec4::from(xyzw).normalize_or(DVec4::W)));
    DAffine3::from_scale_rotation_translation(
        scale.unwrap_or([1.0; 3]).into(),
        rotation,
        translation.unwrap_or_default().into(),
    )
}

/// The copies of a node's mesh that `EXT_mesh_gpu_instancing` asks for.
pub struct Instances<'a> {
    pub count: usize,
    translations: Option<Accessor<'a, 3>>,
    rotations: Option<Accessor<'a, 4>>,
    scales: Option<Accessor<'a, 3>>,
}

impl<'a> Instances<'a> {
    pub fn of_node(buffers: &'a Buffers, node: &Node, index: Whole) -> Result<Option<Box<Self>>, LevelError> {
        let Some(instancing) = &node.extensions.instancing else { return Ok(None) };
        let key = format!("nodes[{index}].extensions.EXT_mesh_gpu_instancing.attributes");
        let translations = attribute(buffers, instancing.attributes.translation, &key, "TRANSLATION")?;
        let rotations = attribute(buffers, instancing.attributes.rotation, &key, "ROTATION")?;
        let scales = attribute(buffers, instancing.attributes.scale, &key, "SCALE")?;

        let counts = [
            translations.as_ref().map(|all| all.count),
            rotations.as_ref().map(|all| all.count),
            scales.as_ref().map(|all| all.count),
        ];
        let mut counts = counts.into_iter().flatten();
        let count = counts.next().unwrap_or(1);
        if counts.any(|other| other != count) {
            return Err(Cause::malformed("their accessors differ in count").at_key(key));
        }
        buffers.budget.spend(size_of::<Self>())?;
        Ok(Some(Box::new(Self { count, translations, rotations, scales })))
    }

    pub fn transform(&self, index: usize) -> DAffine3 {
        compose(
            self.translations.as_ref().and_then(|all| all.get(index)),
            self.rotations.as_ref().and_then(|all| all.get(index)),
            self.scales.as_ref().and_then(|all| all.get(index)),
        )
    }
}

fn attribute<'a, const N: usize>(
    buffers: &'a Buffers,
    accessor: Option<Whole>,
    owner: &str,
    name: &str,
) -> Result<Option<Accessor<'a, N>>, LevelError> {
    accessor.map(|index| Accessor::new(buffers, index, &format!("{owner}.{name}"))).transpose()
}
