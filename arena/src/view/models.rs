//! Models made of coloured boxes. Each is two meshes, one lit and one glowing, however many boxes it has.

use bevy::light::NotShadowCaster;
use bevy::prelude::*;

/// The two materials that every model shares. Colours are in the vertices.
#[derive(Resource)]
pub struct Paints {
    lit: Handle<StandardMaterial>,
    pub glow: Handle<StandardMaterial>,
}

impl FromWorld for Paints {
    fn from_world(world: &mut World) -> Self {
        let mut materials = world.resource_mut::<Assets<StandardMaterial>>();
        Self {
            lit: materials.add(StandardMaterial { perceptual_roughness: 0.45, ..default() }),
            glow: materials.add(StandardMaterial { unlit: true, ..default() }),
        }
    }
}

#[derive(Default)]
pub struct Sketch {
    lit: Option<Mesh>,
    glow: Option<Mesh>,
}

impl Sketch {
    pub fn block(&mut self, at: impl Into<Vec3>, size: impl Into<Vec3>, color: LinearRgba) -> &mut Self {
        add(&mut self.lit, Mesh::from(Cuboid::from_size(size.into())).translated_by(at.into()), color);
        self
    }

    pub fn light(&mut self, at: impl Into<Vec3>, size: impl Into<Vec3>, color: LinearRgba) -> &mut Self {
        add(&mut self.glow, Mesh::from(Cuboid::from_size(size.into())).translated_by(at.into()), color);
        self
    }

    /// A block that keeps its colour in any light, so that a fighter's team shows in the shade too.
    pub fn plate(&mut self, at: impl Into<Vec3>, size: impl Into<Vec3>, color: LinearRgba) -> &mut Self {
        let (at, size) = (at.into(), size.into());
        for (axis, shade) in Vec3::AXES.into_iter().zip([0.5, 1.2, 0.8]) {
            self.light(at, size + axis * 0.004, color * shade);
        }
        // Only lit blocks cast shadows.
        self.block(at, size * 0.98, color)
    }

    /// A square bar between two points.
    pub fn limb(&mut self, from: impl Into<Vec3>, to: impl Into<Vec3>, width: f32, color: LinearRgba) -> &mut Self {
        let (from, to) = (from.into(), to.into());
        let place = Transform::from_translation(from.midpoint(to)).looking_at(to, Vec3::Y);
        add(&mut self.lit, Mesh::from(Cuboid::new(width, width, from.distance(to))).transformed_by(place), color);
        self
    }

    pub fn finish(&mut self, meshes: &mut Assets<Mesh>) -> Model {
        Model { lit: self.lit.take().map(|mesh| meshes.add(mesh)), glow: self.glow.take().map(|mesh| meshes.add(mesh)) }
    }
}

fn add(whole: &mut Option<Mesh>, part: Mesh, color: LinearRgba) {
    let colors = vec![color.with_alpha(1.0).to_f32_array(); part.count_vertices()];
    let part = part.with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colors);
    match whole {
        Some(whole) => whole.merge(&part).expect("boxes have the same attributes"),
        None => *whole = Some(part),
    }
}

#[derive(Clone)]
pub struct Model {
    pub lit: Option<Handle<Mesh>>,
    pub glow: Option<Handle<Mesh>>,
}

impl Model {
    /// Spawns the lit mesh and the glowing one, of those that it has, as children.
    pub fn spawn(&self, commands: &mut Commands, paints: &Paints, parent: Entity) -> Vec<Entity> {
        let lit = self.lit.clone().map(|mesh| commands.spawn((Mesh3d(mesh), MeshMaterial3d(paints.lit.clone()))).id());
        let glow = self.glow.clone().map(|mesh| (Mesh3d(mesh), MeshMaterial3d(paints.glow.clone()), NotShadowCaster));
        let parts: Vec<_> = lit.into_iter().chain(glow.map(|glow| commands.spawn(glow).id())).collect();
        commands.entity(parent).insert_if_new(Visibility::default()).add_children(&parts);
        parts
    }
}

pub const fn grey(level: f32) -> LinearRgba {
    LinearRgba::rgb(level, level, level * 1.15)
}
