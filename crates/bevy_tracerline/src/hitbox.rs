//! Hitboxes as components.

use bevy::math::Affine3A;
use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use tracerline::Zone;

use crate::space::scale_and_rotation;

/// A part of an [`Actor`](crate::Actor) that can be hit. Put it on the actor or on any descendant, such as a bone.
///
/// It follows its entity's place, turn and scale. A sphere or a capsule takes the largest scale across it.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[require(Transform)]
pub struct Hitbox {
    zone: Zone,
    form: Form,
}

impl Hitbox {
    /// A ball. `zone` chooses the weapon's damage multiplier.
    pub const fn sphere(zone: &str, radius: f32) -> Self {
        Self { zone: Zone::named(zone), form: Form::Capsule { a: Vec3::ZERO, b: Vec3::ZERO, radius } }
    }

    /// As [`Capsule3d::new`]: along Y, with `length` between the centres of its ends.
    pub const fn capsule(zone: &str, radius: f32, length: f32) -> Self {
        let (a, b) = (Vec3::new(0.0, -0.5 * length, 0.0), Vec3::new(0.0, 0.5 * length, 0.0));
        Self { zone: Zone::named(zone), form: Form::Capsule { a, b, radius } }
    }

    /// A box of this whole size.
    pub fn cuboid(zone: &str, size: Vec3) -> Self {
        let form = Form::Cuboid { center: Vec3::ZERO, half: 0.5 * size, rotation: Quat::IDENTITY };
        Self { zone: Zone::named(zone), form }
    }

    /// The same, moved off its entity's origin.
    #[must_use]
    pub fn at(self, offset: Vec3) -> Self {
        self.through(&Affine3A::from_translation(offset))
    }

    pub(crate) fn through(self, affine: &Affine3A) -> Self {
        Self { form: self.form.through(affine), ..self }
    }

    pub(crate) fn form(&self) -> Form {
        self.form
    }

    pub(crate) fn to_core(self) -> tracerline::Hitbox {
        match self.form {
            Form::Capsule { a, b, radius } if a == b => tracerline::Hitbox::sphere(self.zone, a.into(), radius),
            Form::Capsule { a, b, radius } => tracerline::Hitbox::capsule(self.zone, a.into(), b.into(), radius),
            Form::Cuboid { center, half, rotation } => {
                tracerline::Hitbox::cuboid(self.zone, center.into(), half.into(), rotation.into())
            }
        }
    }
}

/// A sphere is a capsule whose ends meet.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Form {
    Capsule { a: Vec3, b: Vec3, radius: f32 },
    Cuboid { center: Vec3, half: Vec3, rotation: Quat },
}

impl Form {
    pub fn through(self, affine: &Affine3A) -> Self {
        match self {
            Self::Capsule { a, b, radius } => {
                let axes = affine.matrix3;
                let along = if a == b { axes.y_axis.length() } else { 0.0 };
                let scale = axes.x_axis.length().max(axes.z_axis.length()).max(along);
                Self::Capsule { a: affine.transform_point3(a), b: affine.transform_point3(b), radius: radius * scale }
            }
            Self::Cuboid { center, half, rotation } => {
                let (scale, turn) = scale_and_rotation(&(*affine * Affine3A::from_quat(rotation)));
                Self::Cuboid { center: affine.transform_point3(center), half: half * scale.abs(), rotation: turn }
            }
        }
    }

    /// How far outside it a point is.
    pub fn distance(self, to: Vec3) -> f32 {
        match self {
            Self::Capsule { a, b, radius } => {
                let share = ((to - a).dot(b - a) / a.distance_squared(b).max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
                (to.distance(a.lerp(b, share)) - radius).max(0.0)
            }
            Self::Cuboid { center, half, rotation } => {
                ((rotation.inverse() * (to - center)).abs() - half).max(Vec3::ZERO).length()
            }
        }
    }

    pub fn lerp(self, next: Self, share: f32) -> Self {
        match (self, next) {
            (Self::Capsule { a, b, radius }, Self::Capsule { a: next_a, b: next_b, .. }) => {
                Self::Capsule { a: a.lerp(next_a, share), b: b.lerp(next_b, share), radius }
            }
            (Self::Cuboid { center, half, rotation }, Self::Cuboid { center: to, rotation: turn, .. }) => {
                Self::Cuboid { center: center.lerp(to, share), half, rotation: rotation.lerp(turn, share) }
            }
            _ => self,
        }
    }
}
