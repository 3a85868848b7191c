//! Loose boxes and segments in 32 bits. They only rule things out, and allow for their own rounding.

use glam::{DVec3, Mat3A, Quat, Vec3, Vec3A, Vec3Swizzles, Vec4};

use crate::geometry::level::Bounds;
use crate::geometry::shape::Shape;

/// An axis-aligned box, in 32 bits.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extent {
    pub center: Vec3A,
    /// Half its size; negative only in [`Self::NOTHING`].
    pub half: Vec3A,
}

impl Extent {
    /// A box that nothing touches.
    pub const NOTHING: Self = Self { center: Vec3A::ZERO, half: Vec3A::splat(-1e20) };

    #[inline]
    pub fn between(min: Vec3A, max: Vec3A) -> Self {
        Self { center: (min + max) * 0.5, half: (max - min) * 0.5 }
    }

    #[inline]
    pub fn is_nothing(&self) -> bool {
        self.half.x < 0.0
    }

    #[inline]
    pub fn min(&self) -> Vec3A {
        self.center - self.half
    }

    #[inline]
    pub fn max(&self) -> Vec3A {
        self.center + self.half
    }

    /// One that holds a game's box, grown by `margin`.
    pub fn of_bounds(bounds: &Bounds, margin: f64) -> Self {
        Self::between(DVec3::from(bounds.min).as_vec3a(), DVec3::from(bounds.max).as_vec3a()).padded(margin as f32)
    }

    #[inline]
    pub fn hull(&self) -> Hull {
        Hull { min: self.min(), max: self.max() }
    }

    /// No point of it is further than this from the origin.
    #[inline]
    pub fn reach(&self) -> f32 {
        (self.center.abs() + self.half).length()
    }

    /// A box that holds a hitbox on its way from one shape to the next.
    #[inline(always)]
    pub fn of_hitbox(from: &Shape, to: &Shape) -> Self {
        let (a, b, radius) = bounding_capsule(from);
        let (c, d, next_radius) = bounding_capsule(to);
        let radius = Vec3A::splat(radius).max(Vec3A::splat(next_radius));
        Self::between(a.min(b).min(c.min(d)) - radius, a.max(b).max(c.max(d)) + radius)
    }

    /// A box round this one, once that has been turned and moved.
    #[inline]
    pub fn placed(&self, position: DVec3, rotation: Vec4) -> Self {
        let axes = Mat3A::from_quat(Quat::from_vec4(rotation));
        let half = axes.x_axis.abs() * self.half.x + axes.y_axis.abs() * self.half.y + axes.z_axis.abs() * self.half.z;
        Self { center: axes * self.center + position.as_vec3a(), half }.padded(0.0)
    }

    /// Grown by more than the rounding of any test against it.
    #[inline]
    pub fn padded(&self, margin: f32) -> Self {
        let rounding = rounding_at((self.center.abs() + self.half).element_sum());
        Self { center: self.center, half: self.half + (margin + rounding) }
    }
}

/// A box by its corners, which suits one that grows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Hull {
    pub min: Vec3A,
    pub max: Vec3A,
}

impl Hull {
    pub const EMPTY: Self = Self { min: Vec3A::INFINITY, max: Vec3A::NEG_INFINITY };

    #[inline]
    pub fn is_empty(self) -> bool {
        self.min.x > self.max.x
    }

    #[inline]
    pub fn size(self) -> Vec3A {
        self.max - self.min
    }

    #[inline]
    pub fn join(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }

    #[inline]
    pub fn contains(self, other: Self) -> bool {
        (self.min.cmple(other.min) & other.max.cmple(self.max)).all()
    }

    /// How far apart they are along the axis on which that is furthest. Negative if they overlap.
    #[inline]
    pub fn gap(self, other: Self) -> f32 {
        (self.min - other.max).max(other.min - self.max).max_element()
    }
}

/// More than the error of a few 32-bit operations on coordinates of this size, in metres.
#[inline(always)]
fn rounding_at(size: f32) -> f32 {
    1e-3 + 2e-6 * size
}

/// The two ends and the radius of a capsule that holds a hitbox.
#[inline(always)]
pub(crate) fn bounding_capsule(shape: &Shape) -> (Vec3A, Vec3A, f32) {
    match *shape {
        Shape::Sphere { center, radius } => (center.into(), center.into(), radius),
        Shape::Capsule { a, b, radius } => (a.into(), b.into(), radius),
        Shape::Cuboid { center, half, .. } => (center.into(), center.into(), Vec3::from(half).length()),
    }
}

/// A straight piece of a pellet's path, with room for its radius and for rounding.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FatSegment {
    pub middle: Vec3A,
    pub half_span: Vec3A,
    pub margin: f32,
}

impl FatSegment {
    #[inline]
    pub fn new(from: DVec3, to: DVec3, radius: f64) -> Self {
        let middle = ((from + to) * 0.5).as_vec3a();
        let half_span = ((to - from) * 0.5).as_vec3a();
        let rounding = rounding_at((middle.abs() + half_span.abs()).max_element());
        Self { middle, half_span, margin: radius as f32 + rounding }
    }

    #[inline]
    pub fn hull(&self) -> Hull {
        Extent { center: self.middle, half: self.half_span.abs() + self.margin }.hull()
    }

    /// The separating-axis test against one box.
    #[inline]
    pub fn touches(&self, extent: &Extent) -> bool {
        let offset = extent.center - self.middle;
        let half = extent.half + self.margin;
        let reach = self.half_span.abs();
        let across = offset.cross(self.half_span).abs().cmple(half.yzx() * reach.zxy() + half.zxy() * reach.yzx());
        (offset.abs().cmple(half + reach) & across).all()
    }
}
