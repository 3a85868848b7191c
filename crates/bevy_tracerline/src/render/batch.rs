//! Meshes of quads that are filled anew in each frame.

use bevy::asset::RenderAssetUsages;
use bevy::camera::visibility::NoFrustumCulling;
use bevy::light::{NotShadowCaster, NotShadowReceiver};
use bevy::math::Affine3A;
use bevy::mesh::{Indices, PrimitiveTopology, VertexAttributeValues};
use bevy::prelude::*;

use super::atlas::{self, Cell};

/// A streak is at least this wide for each metre of its distance, or it would fall between pixels.
const LEAST_WIDTH: f32 = 0.005;
/// And at most this wide, so that one which passes the camera does not fill the screen.
const MOST_WIDTH: f32 = 0.025;

/// The camera that quads face.
pub(super) struct Lens {
    at: Vec3,
    right: Vec3,
    up: Vec3,
}

impl Lens {
    pub fn new(place: Affine3A) -> Self {
        let axis = |axis: Vec3| place.transform_vector3(axis).normalize_or(axis);
        Self { at: place.translation.into(), right: axis(Vec3::X), up: axis(Vec3::Y) }
    }

    pub fn distance(&self, to: Vec3) -> f32 {
        self.at.distance(to)
    }
}

/// In the order that they are drawn.
#[derive(Clone, Copy)]
pub(super) enum Layer {
    Decals,
    Puffs,
    Glow,
}

#[derive(Resource)]
pub(super) struct Batches([Batch; 3]);

impl Batches {
    pub fn layer(&mut self, layer: Layer) -> &mut Batch {
        &mut self.0[layer as usize]
    }

    pub fn upload(&mut self, meshes: &mut Assets<Mesh>) {
        self.0.iter_mut().for_each(|batch| batch.upload(meshes));
    }
}

impl FromWorld for Batches {
    fn from_world(world: &mut World) -> Self {
        let texture = world.resource_mut::<Assets<Image>>().add(atlas::image());
        let layers =
            [("Decals", AlphaMode::Blend, 1.0), ("Puffs", AlphaMode::Blend, 2.0), ("Glow", AlphaMode::Add, 3.0)];
        Self(layers.map(|(name, alpha_mode, order)| {
            let material = world.resource_mut::<Assets<StandardMaterial>>().add(StandardMaterial {
                base_color_texture: Some(texture.clone()),
                unlit: true,
                cull_mode: None,
                fog_enabled: alpha_mode != AlphaMode::Add,
                alpha_mode,
                // Sorts the batches after the level's own transparent meshes, in this order.
                depth_bias: 500.0 * order,
                ..default()
            });
            let mut meshes = world.resource_mut::<Assets<Mesh>>();
            let mesh = meshes.add(Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default()));
            let mut batch =
                Batch { mesh: mesh.clone(), shown: true, corners: Vec::new(), uvs: Vec::new(), colors: Vec::new() };
            batch.upload(&mut meshes);
            let name = Name::new(format!("Tracerline {name}"));
            world.spawn((
                name,
                Mesh3d(mesh),
                MeshMaterial3d(material),
                NoFrustumCulling,
                NotShadowCaster,
                NotShadowReceiver,
            ));
            batch
        }))
    }
}

pub(super) struct Batch {
    mesh: Handle<Mesh>,
    /// Whether the mesh has anything in it.
    shown: bool,
    corners: Vec<[f32; 3]>,
    uvs: Vec<[f32; 2]>,
    colors: Vec<[f32; 4]>,
}

impl Batch {
    /// `across` and `up` reach from its middle to its edges.
    pub fn quad(&mut self, at: Vec3, across: Vec3, up: Vec3, cell: Cell, color: LinearRgba) {
        self.push([at - across - up, at + across - up, at + across + up, at - across + up], cell, color);
    }

    /// A square that faces the camera.
    pub fn sprite(&mut self, lens: &Lens, at: Vec3, size: f32, turn: Vec2, cell: Cell, color: LinearRgba) {
        let half = 0.5 * size * turn;
        self.quad(at, lens.right * half.x + lens.up * half.y, lens.up * half.x - lens.right * half.y, cell, color);
    }

    /// A ribbon that faces the camera, with a dot at its head so that it is seen end on too.
    pub fn streak(&mut self, lens: &Lens, tail: Vec3, head: Vec3, width: f32, color: LinearRgba) {
        if width > 0.0 {
            self.ribbon(lens, tail, head, width, color);
            self.sprite(lens, head, 2.5 * seen_width(lens, head, width), Vec2::X, Cell::Dot, color);
        }
    }

    pub fn ribbon(&mut self, lens: &Lens, tail: Vec3, head: Vec3, width: f32, color: LinearRgba) {
        // The picture's bright core is about half of the quad.
        let side = (head - tail).cross(lens.at - head).normalize_or(lens.up);
        let (at_tail, at_head) = (side * seen_width(lens, tail, width), side * seen_width(lens, head, width));
        self.push([tail - at_tail, head - at_head, head + at_head, tail + at_tail], Cell::Streak, color);
    }

    fn push(&mut self, corners: [Vec3; 4], cell: Cell, color: LinearRgba) {
        let (left, right) = cell.span();
        self.corners.extend(corners.map(<[f32; 3]>::from));
        self.uvs.extend([[left, 1.0], [right, 1.0], [right, 0.0], [left, 0.0]]);
        self.colors.extend([color.to_f32_array(); 4]);
    }

    /// Swaps its buffers with the mesh's, so both keep their room.
    fn upload(&mut self, meshes: &mut Assets<Mesh>) {
        let shown = !self.corners.is_empty();
        if !std::mem::replace(&mut self.shown, shown) && !shown {
            return;
        }
        if !shown {
            // The renderer cannot allocate a mesh of no vertices.
            self.push([Vec3::ZERO; 4], Cell::Dot, LinearRgba::NONE);
        }
        if let Some(mut mesh) = meshes.get_mut(&self.mesh) {
            let quads = self.corners.len() / 4;
            let mut indices =
                if let Some(Indices::U32(indices)) = mesh.remove_indices() { indices } else { Vec::new() };
            indices.truncate(6 * quads);
            let fresh = indices.len() as u32 / 6..quads as u32;
            indices.extend(fresh.flat_map(|quad| [0, 1, 2, 0, 2, 3].map(|corner| 4 * quad + corner)));
            mesh.insert_indices(Indices::U32(indices));

            let old = [Mesh::ATTRIBUTE_POSITION, Mesh::ATTRIBUTE_UV_0, Mesh::ATTRIBUTE_COLOR]
                .map(|it| mesh.remove_attribute(it));
            mesh.insert_attribute(Mesh::ATTRIBUTE_POSITION, std::mem::take(&mut self.corners));
            mesh.insert_attribute(Mesh::ATTRIBUTE_UV_0, std::mem::take(&mut self.uvs));
            mesh.insert_attribute(Mesh::ATTRIBUTE_COLOR, std::mem::take(&mut self.colors));
            use VertexAttributeValues::{Float32x2, Float32x3, Float32x4};
            if let [Some(Float32x3(corners)), Some(Float32x2(uvs)), Some(Float32x4(colors))] = old {
                (self.corners, self.uvs, self.colors) = (corners, uvs, colors);
            }
        }
        self.corners.clear();
        self.uvs.clear();
        self.colors.clear();
    }
}

fn seen_width(lens: &Lens, at: Vec3, width: f32) -> f32 {
    let distance = lens.distance(at);
    width.max(LEAST_WIDTH * distance).min(MOST_WIDTH * distance)
}
