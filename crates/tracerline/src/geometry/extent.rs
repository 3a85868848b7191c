//! Loose boxes and segments in 32 bits. They only rule things out, and allow for their own rounding.

use glam::{DVec3, Mat3A, Quat, Vec3, Vec3A, Vec3Swizzles, Vec4};

use crate::geometry::shape::Shape;

/// An axis-aligned box, in 32 bits.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extent {
    pub center: Vec3A,
    pub half: Vec3A,
}

impl Extent {
    /// A box that nothing touches.
    pub const NOTHING: Self = Self { center: Vec3A::ZERO, half: Vec3A::splat(-1e20) };

    #[inline]
    pub fn between(min: Vec3A, max: Vec3A) -> Self {
        Self { center: (min + max) * 0.5, half: (max - min) * 0.5 }
    }

    /// A box that holds a hitbox on its way from one shape to the next.
    #[inline]
    pub fn of_hitbox(from: &Shape, to: &Shape) -> Self {
        let ((a, b, reach), (c, d, next_reach)) = (skeleton(from), skeleton(to));
        let reach = Vec3A::splat(reach).max(Vec3A::splat(next_reach));
        Self::between(a.min(b).min(c.min(d)) - reach, a.max(b).max(c.max(d)) + reach)
    }

    /// A box round this one, once that has been turned and moved.
    #[inline]
    pub fn placed(&self, position: DVec3, rotation: Vec4) -> Self {
        let turn = Mat3A::from_quat(Quat::from_vec4(rotation));
        let half = turn.x_axis.abs() * self.half.x + turn.y_axis.abs() * self.half.y + turn.z_axis.abs() * self.half.z;
        Self { center: turn * self.center + position.as_vec3a(), half }.padded(0.0)
    }

    /// Grown by more than the rounding of any test against it.
    #[inline]
    pub fn padded(&self, margin: f32) -> Self {
        let rounding = 1e-3 + 2e-6 * (self.center.abs() + self.half).element_sum();
        Self { center: self.center, half: self.half + (margin + rounding) }
    }
}

/// The two ends of a hitbox's middle line, and how far it reaches from that.
#[inline(always)]
pub(crate) fn skeleton(shape: &Shape) -> (Vec3A, Vec3A, f32) {
    match *shape {
        Shape::Sphere { center, radius } => (center.into(), center.into(), radius),
        Shape::Capsule { a, b, radius } => (a.into(), b.into(), radius),
        Shape::Cuboid { center, half, .. } => (center.into(), center.into(), Vec3::from(half).length()),
    }
}

/// A straight stretch of a bullet's path, with room for its radius and for rounding.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FatSegment {
    pub middle: Vec3A,
    pub half_span: Vec3A,
    pub margin: f32,
}

impl FatSegment {
    #[inline]
    pub fn new(from: DVec3, to: DVec3, radius: f64) -> Self {
        let (middle, half_span) = (((from + to) * 0.5).as_vec3a(), ((to - from) * 0.5).as_vec3a());
        let rounding = 1e-3 + 2e-6 * (middle.abs() + half_span.abs()).max_element();
        Self { middle, half_span, margin: radius as f32 + rounding }
    }

    /// The separating-axis test against one box.
    #[inline]
    pub fn touches(&self, extent: &Extent) -> bool {
        let (offset, half, reach) = (extent.center - self.middle, extent.half + self.margin, self.half_span.abs());
        let across = offset.cross(self.half_span).abs().cmple(half.yzx() * reach.zxy() + half.zxy() * reach.yzx());
        (offset.abs().cmple(half + reach) & across).all()
    }
}
