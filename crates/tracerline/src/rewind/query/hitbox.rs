//! A hitbox as it stands in the world.

use glam::DVec3;

use crate::base::name::Zone;
use crate::geometry::solid::Solid;
use crate::geometry::transform::Transform;

/// A [`Hitbox`](crate::Hitbox) at one moment, placed in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WorldHitbox {
    /// The zone that it was recorded with.
    pub zone: Zone,
    /// Where it is.
    pub shape: WorldShape,
}

/// A [`Shape`](crate::Shape) in the world's coordinates, which need 64 bits.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum WorldShape {
    /// A ball, which a capsule with no length is too.
    Sphere {
        /// Its middle.
        center: [f64; 3],
        /// Its size.
        radius: f64,
    },
    /// Everything within `radius` of a line segment.
    Capsule {
        /// One end of the segment.
        a: [f64; 3],
        /// The other end.
        b: [f64; 3],
        /// Its thickness.
        radius: f64,
    },
    /// A turned box.
    Cuboid {
        /// Its middle.
        center: [f64; 3],
        /// Half its size along each of its own axes.
        half: [f64; 3],
        /// A unit quaternion, `[x, y, z, w]`.
        rotation: [f64; 4],
    },
}

impl WorldShape {
    /// `center` and `solid` are in the frame of a target that stands at `transform`.
    pub(crate) fn new(transform: Transform, center: DVec3, solid: Solid) -> Self {
        let center = transform.to_world(center);
        match solid {
            Solid::Capsule { half_axis: DVec3::ZERO, radius } => Self::Sphere { center: center.into(), radius },
            Solid::Capsule { half_axis, radius } => {
                let half_axis = transform.rotation * half_axis;
                Self::Capsule { a: (center - half_axis).into(), b: (center + half_axis).into(), radius }
            }
            Solid::Cuboid { half, rotation } => {
                let rotation = transform.rotation * rotation;
                Self::Cuboid { center: center.into(), half: half.into(), rotation: rotation.into() }
            }
        }
    }
}
