//! The geometry of one hitbox at one moment. These tests decide hits, so they are plain 64-bit arithmetic.

use glam::{DQuat, DVec3, Vec3};

use crate::geometry::rotation::{angle_bound, slerp, unit_rotation};
use crate::geometry::segment::{NO_LENGTH, enter_box, nearest_fraction, pass_sphere};
use crate::geometry::shape::Shape;

/// A hitbox about its own centre. A sphere is a capsule with no length.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Solid {
    Capsule { half_axis: DVec3, radius: f64 },
    Cuboid { half: DVec3, rotation: DQuat },
}

impl Solid {
    /// The shape's centre, and the rest of it.
    #[inline]
    pub fn of(shape: &Shape) -> (DVec3, Self) {
        let wide = |vector: [f32; 3]| Vec3::from(vector).as_dvec3();
        match *shape {
            Shape::Sphere { center, radius } => {
                (wide(center), Self::Capsule { half_axis: DVec3::ZERO, radius: radius.into() })
            }
            Shape::Capsule { a, b, radius } => {
                let half_axis = (wide(b) - wide(a)) * 0.5;
                (wide(a) + half_axis, Self::Capsule { half_axis, radius: radius.into() })
            }
            Shape::Cuboid { center, half, rotation } => {
                (wide(center), Self::Cuboid { half: wide(half), rotation: unit_rotation(rotation) })
            }
        }
    }

    /// No point of it is further than this from its centre.
    #[inline]
    pub fn reach(&self) -> f64 {
        match *self {
            Self::Capsule { half_axis, radius } => half_axis.length() + radius,
            Self::Cuboid { half, .. } => half.length(),
        }
    }

    /// Its form a fraction of the way to `next`. It holds still if that is of another kind.
    pub fn blend(&self, next: &Self, fraction: f64) -> Self {
        match (*self, *next) {
            (Self::Capsule { half_axis, radius }, Self::Capsule { half_axis: next_axis, radius: next_radius }) => {
                Self::Capsule {
                    half_axis: half_axis + (next_axis - half_axis) * fraction,
                    radius: radius + (next_radius - radius) * fraction,
                }
            }
            (Self::Cuboid { half, rotation }, Self::Cuboid { half: next_half, rotation: next_rotation }) => {
                Self::Cuboid {
                    half: half + (next_half - half) * fraction,
                    rotation: slerp(rotation, next_rotation, fraction),
                }
            }
            _ => *self,
        }
    }

    /// The furthest that its surface moves about its centre on the way to `next`.
    pub fn change(&self, next: &Self) -> f64 {
        match (*self, *next) {
            (Self::Capsule { half_axis, radius }, Self::Capsule { half_axis: next_axis, radius: next_radius }) => {
                half_axis.distance(next_axis) + (radius - next_radius).abs()
            }
            (Self::Cuboid { half, rotation }, Self::Cuboid { half: next_half, rotation: next_rotation }) => {
                half.distance(next_half) + half.max(next_half).length() * angle_bound(rotation, next_rotation)
            }
            _ => 0.0,
        }
    }

    /// The fraction of `span` after which a ball of radius `margin` first touches it; 0 if it starts in touch.
    pub fn enter(&self, from: DVec3, span: DVec3, margin: f64) -> Option<f64> {
        match *self {
            Self::Capsule { half_axis, radius } => enter_capsule(from, span, half_axis, radius + margin),
            Self::Cuboid { half, rotation } => {
                enter_rounded_box(rotation.conjugate() * from, rotation.conjugate() * span, half, margin)
            }
        }
    }

    /// The point of it that is nearest to `point`, which is `point` itself if that is inside.
    pub fn nearest(&self, point: DVec3) -> DVec3 {
        match *self {
            Self::Capsule { half_axis, radius } => {
                let on_axis = nearest_on_axis(point, half_axis);
                on_axis + (point - on_axis).clamp_length_max(radius)
            }
            Self::Cuboid { half, rotation } => rotation * (rotation.conjugate() * point).clamp(-half, half),
        }
    }

    /// From its surface to `point`; negative if that is inside.
    pub fn distance(&self, point: DVec3) -> f64 {
        match *self {
            Self::Capsule { half_axis, radius } => point.distance(nearest_on_axis(point, half_axis)) - radius,
            Self::Cuboid { half, rotation } => {
                let beyond_faces = (rotation.conjugate() * point).abs() - half;
                beyond_faces.max(DVec3::ZERO).length() + beyond_faces.max_element().min(0.0)
            }
        }
    }

    /// The fraction of `span` at which a segment that misses it is nearest. It may be a little off, but the gap that is
    /// measured there is never too small.
    pub fn nearest_along(&self, from: DVec3, span: DVec3) -> f64 {
        // Both are convex, so going to the nearest point of each in turn closes in on the answer.
        let mut along = nearest_fraction(-from, span);
        for _ in 0..3 {
            along = nearest_fraction(self.nearest(from + span * along) - from, span);
        }
        along
    }

    /// The outward normal at a point on or near its surface.
    pub fn normal(&self, point: DVec3) -> DVec3 {
        match *self {
            Self::Capsule { half_axis, .. } => (point - nearest_on_axis(point, half_axis)).normalize_or(DVec3::Y),
            Self::Cuboid { half, rotation } => {
                let local = rotation.conjugate() * point;
                let axis = (local.abs() - half).max_position();
                rotation * DVec3::AXES[axis] * local[axis].signum()
            }
        }
    }
}

/// A capsule's axis runs both ways from its centre, and only the half on the point's side can be nearest.
fn nearest_on_axis(point: DVec3, half_axis: DVec3) -> DVec3 {
    let near_half = if point.dot(half_axis) < 0.0 { -half_axis } else { half_axis };
    near_half * nearest_fraction(point, near_half)
}

fn enter_capsule(from: DVec3, span: DVec3, half_axis: DVec3, radius: f64) -> Option<f64> {
    let squared = half_axis.length_squared();
    if squared < NO_LENGTH {
        return Some(pass_sphere(from, span, radius)?.0);
    }
    // Heights along the axis, whose ends are at -1 and 1. Without that part, the cylinder is a circle.
    let start = from.dot(half_axis) / squared;
    let climb = span.dot(half_axis) / squared;
    let (enter, _) = pass_sphere(from - half_axis * start, span - half_axis * climb, radius)?;
    let height = start + climb * enter;
    if height.abs() <= 1.0 {
        return Some(enter);
    }
    // It met the endless cylinder beyond one end, so only that end's ball can be first.
    Some(pass_sphere(from - half_axis * height.signum(), span, radius)?.0)
}

/// A box grown by a ball is three longer boxes and a capsule on each edge.
fn enter_rounded_box(from: DVec3, span: DVec3, half: DVec3, margin: f64) -> Option<f64> {
    let loose = enter_box(from, span, half + margin)?;
    if margin == 0.0 {
        return Some(loose);
    }
    let parts = (0..3).flat_map(|axis| {
        let along = DVec3::AXES[axis] * half;
        let across = DVec3::AXES[(axis + 1) % 3] * half;
        let up = DVec3::AXES[(axis + 2) % 3] * half;
        let edge_middles = [across + up, across - up, up - across, -across - up];
        let edges = edge_middles.map(|middle| enter_capsule(from - middle, span, along, margin));
        let faces = enter_box(from, span, half + DVec3::AXES[axis] * margin);
        edges.into_iter().chain([faces])
    });
    parts.flatten().reduce(f64::min)
}
