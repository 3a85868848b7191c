//! One hitbox, and the distance to it.

use glam::{DVec3, Quat, Vec3};
use tracerline::{Hitbox, Shape, Zone};

/// A hitbox in its target's frame. A sphere is a capsule of no length.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Solid {
    Capsule { zone: Zone, a: Vec3, b: Vec3, radius: f32 },
    Cuboid { zone: Zone, center: Vec3, half: Vec3, rotation: [f32; 4] },
}

impl Solid {
    pub fn of(&Hitbox { zone, shape, .. }: &Hitbox) -> Option<Self> {
        Some(match shape {
            Shape::Sphere { center, radius } => Self::Capsule { zone, a: center.into(), b: center.into(), radius },
            Shape::Capsule { a, b, radius } => Self::Capsule { zone, a: a.into(), b: b.into(), radius },
            Shape::Cuboid { center, half, rotation } => {
                let rotation = Quat::from_array(rotation).normalize().into();
                Self::Cuboid { zone, center: center.into(), half: half.into(), rotation }
            }
            _ => return None,
        })
    }

    pub fn zone(&self) -> Zone {
        let (Self::Capsule { zone, .. } | Self::Cuboid { zone, .. }) = *self;
        zone
    }

    pub fn center(&self) -> DVec3 {
        match *self {
            Self::Capsule { a, b, .. } => a.midpoint(b).as_dvec3(),
            Self::Cuboid { center, .. } => center.as_dvec3(),
        }
    }

    /// How far it reaches from its centre.
    pub fn reach(&self) -> f64 {
        f64::from(match *self {
            Self::Capsule { a, b, radius, .. } => 0.5 * a.distance(b) + radius,
            Self::Cuboid { half, .. } => half.length(),
        })
    }

    pub fn is_like(&self, other: &Self) -> bool {
        std::mem::discriminant(self) == std::mem::discriminant(other)
    }

    pub fn blend(&self, next: &Self, share: f32) -> Self {
        match (*self, *next) {
            (Self::Capsule { zone, a, b, radius }, Self::Capsule { a: to_a, b: to_b, radius: to_radius, .. }) => {
                let radius = radius + (to_radius - radius) * share;
                Self::Capsule { zone, a: a.lerp(to_a, share), b: b.lerp(to_b, share), radius }
            }
            (
                Self::Cuboid { zone, center, half, rotation },
                Self::Cuboid { center: to_center, half: to_half, rotation: to_rotation, .. },
            ) => {
                let rotation = Quat::from_array(rotation).slerp(Quat::from_array(to_rotation), share).into();
                Self::Cuboid { zone, center: center.lerp(to_center, share), half: half.lerp(to_half, share), rotation }
            }
            _ => *self,
        }
    }

    /// The distance from a point to its surface, which is negative inside, and its nearest point to one outside.
    pub fn gap(&self, point: DVec3) -> (f64, DVec3) {
        match *self {
            Self::Capsule { a, b, radius, .. } => {
                let (a, b, radius) = (a.as_dvec3(), b.as_dvec3(), f64::from(radius));
                let middle = a.lerp(b, nearest_share(a - point, b - point));
                (point.distance(middle) - radius, middle + (point - middle).clamp_length_max(radius.abs()))
            }
            Self::Cuboid { center, half, rotation, .. } => {
                let (center, half, rotation) =
                    (center.as_dvec3(), half.as_dvec3(), Quat::from_array(rotation).as_dquat());
                let local = rotation.conjugate() * (point - center);
                let (outside, nearest) = (local.abs() - half, local.max(-half).min(half));
                (local.distance(nearest) + outside.max_element().min(0.0), center + rotation * nearest)
            }
        }
    }
}

/// The share of the way from one point to another at which the line between them is nearest to zero.
pub(super) fn nearest_share(from: DVec3, to: DVec3) -> f64 {
    let span = to - from;
    (-from.dot(span) / span.length_squared().max(1e-24)).clamp(0.0, 1.0)
}
