//! Hitboxes and their shapes, as the game passes them in.

use crate::base::name::Zone;

/// A part of a target that can be hit.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hitbox {
    /// Chooses the weapon's damage multiplier.
    pub zone: Zone,
    /// Relative to the target's position and rotation.
    pub shape: Shape,
}

impl Hitbox {
    /// A hitbox of any shape.
    pub const fn new(zone: Zone, shape: Shape) -> Self {
        Self { zone, shape }
    }

    /// A [`Shape::Sphere`].
    pub const fn sphere(zone: Zone, center: [f32; 3], radius: f32) -> Self {
        Self { zone, shape: Shape::Sphere { center, radius } }
    }

    /// A [`Shape::Capsule`].
    pub const fn capsule(zone: Zone, a: [f32; 3], b: [f32; 3], radius: f32) -> Self {
        Self { zone, shape: Shape::Capsule { a, b, radius } }
    }

    /// A [`Shape::Cuboid`].
    pub const fn cuboid(zone: Zone, center: [f32; 3], half: [f32; 3], rotation: [f32; 4]) -> Self {
        Self { zone, shape: Shape::Cuboid { center, half, rotation } }
    }
}

/// The form of a [`Hitbox`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// A ball.
    Sphere {
        /// Its middle.
        center: [f32; 3],
        /// Its size.
        radius: f32,
    },
    /// Everything within `radius` of a line segment.
    Capsule {
        /// One end of the segment.
        a: [f32; 3],
        /// The other end.
        b: [f32; 3],
        /// Its thickness.
        radius: f32,
    },
    /// A turned box.
    Cuboid {
        /// Its middle.
        center: [f32; 3],
        /// Half its size along each of its own axes.
        half: [f32; 3],
        /// A quaternion, `[x, y, z, w]`.
        rotation: [f32; 4],
    },
}
