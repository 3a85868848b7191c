//! The engine's shapes as hitboxes.

use glam::{Affine3A, Quat, Vec3, Vec3A};
use godot::prelude::*;
use tracerline::{Hitbox, Shape, Zone};

pub const NO_FORM: &str = "its shape must be a SphereShape3D, a CapsuleShape3D or a BoxShape3D";

/// A shape's sizes, kept so that a frame need not ask for them by name.
#[derive(Clone, Copy)]
pub enum Form {
    Sphere { radius: f32 },
    Capsule { radius: f32, height: f32 },
    Box { size: Vec3 },
}

impl Form {
    pub fn of(shape: &Gd<Resource>) -> Option<Self> {
        let number = |property: &str| shape.get(property).try_to::<f32>().ok();
        match shape.get_class().to_string().as_str() {
            "SphereShape3D" => Some(Self::Sphere { radius: number("radius")? }),
            "CapsuleShape3D" => Some(Self::Capsule { radius: number("radius")?, height: number("height")? }),
            "BoxShape3D" => Some(Self::Box { size: shape.get("size").try_to::<Vector3>().ok()?.to_array().into() }),
            _ => None,
        }
    }

    /// `None` if it is scaled to nothing. A round shape under an uneven scale takes the largest.
    #[inline]
    pub fn placed(self, zone: Zone, place: Affine3A) -> Option<Hitbox> {
        let (axes, center) = (place.matrix3, place.translation);
        if axes.determinant() == 0.0 {
            return None;
        }
        let across_squared = axes.x_axis.length_squared().max(axes.z_axis.length_squared());
        Some(match self {
            Self::Sphere { radius } => {
                Hitbox::sphere(zone, center.into(), radius * across_squared.max(axes.y_axis.length_squared()).sqrt())
            }
            Self::Capsule { radius, height } => {
                let half = axes.y_axis * (height / 2.0 - radius).max(0.0);
                Hitbox::capsule(zone, (center - half).into(), (center + half).into(), radius * across_squared.sqrt())
            }
            Self::Box { size } => {
                let (scale, rotation, _) = place.to_scale_rotation_translation();
                Hitbox::cuboid(zone, center.into(), (size * scale.abs() / 2.0).into(), rotation.normalize().into())
            }
        })
    }
}

/// How far a point lies outside a hitbox; negative inside.
pub fn distance(hitbox: &Hitbox, point: Vec3A) -> f32 {
    match hitbox.shape {
        Shape::Sphere { center, radius } => point.distance(center.into()) - radius,
        Shape::Capsule { a, b, radius } => segment_distance(point, a.into(), Vec3A::from(b) - Vec3A::from(a)) - radius,
        Shape::Cuboid { center, half, rotation } => {
            let local = Quat::from_array(rotation).conjugate() * (point - Vec3A::from(center));
            let beyond = local.abs() - Vec3A::from(half);
            beyond.max(Vec3A::ZERO).length() + beyond.max_element().min(0.0)
        }
        _ => f32::INFINITY,
    }
}

pub fn segment_distance(point: Vec3A, from: Vec3A, span: Vec3A) -> f32 {
    let along = ((point - from).dot(span) / (span.length_squared() + 1e-12)).clamp(0.0, 1.0);
    point.distance(from + span * along)
}

/// The middle of a hitbox, and the radius of a ball there that holds it.
pub fn ball(hitbox: &Hitbox) -> (Vec3A, f32) {
    match hitbox.shape {
        Shape::Sphere { center, radius } => (center.into(), radius),
        Shape::Capsule { a, b, radius } => {
            let (a, b) = (Vec3A::from(a), Vec3A::from(b));
            (a.midpoint(b), a.distance(b) / 2.0 + radius)
        }
        Shape::Cuboid { center, half, .. } => (center.into(), Vec3A::from(half).length()),
        _ => (Vec3A::ZERO, 0.0),
    }
}
