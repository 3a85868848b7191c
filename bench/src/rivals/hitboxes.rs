//! One tick's hitboxes under parry3d's BVH. Building it is the game's physics at work, and is never timed.

use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::math::{Pose, Rotation, Vector};
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use parry3d::query::{PointQuery, Ray, RayCast};
use parry3d::shape::{Ball, Capsule, Cuboid, RoundCuboid};
use tracerline::{Shape, Target};
use tracerline_sim::Figure;

use super::{Rules, narrow};
use crate::workload::targets;

/// A hitbox in the world, or in its target's frame.
#[derive(Clone, Copy)]
pub struct Placed {
    pub center: Vector,
    form: Form,
}

#[derive(Clone, Copy)]
enum Form {
    Ball { radius: f32 },
    Capsule { half: Vector, radius: f32 },
    Cuboid { half: Vector, rotation: Rotation },
}

impl Placed {
    /// In its target's frame.
    #[inline]
    pub fn local(shape: Shape) -> Self {
        let (center, form) = match shape {
            Shape::Sphere { center, radius } => (center.into(), Form::Ball { radius }),
            Shape::Capsule { a, b, radius } => {
                let [a, b] = [a, b].map(Vector::from);
                ((a + b) * 0.5, Form::Capsule { half: (b - a) * 0.5, radius })
            }
            Shape::Cuboid { center, half, rotation } => {
                (center.into(), Form::Cuboid { half: half.into(), rotation: Rotation::from_array(rotation) })
            }
            _ => unreachable!("the figures have no other shapes"),
        };
        Self { center, form }
    }

    fn new(target: &Target, shape: Shape) -> Self {
        let (turn, Self { center, form }) = (Rotation::from_array(target.rotation), Self::local(shape));
        let form = match form {
            Form::Ball { .. } => form,
            Form::Capsule { half, radius } => Form::Capsule { half: turn * half, radius },
            Form::Cuboid { half, rotation } => Form::Cuboid { half, rotation: turn * rotation },
        };
        Self { center: narrow(target.position) + turn * center, form }
    }

    /// A fraction of the way to `next`. Only a capsule changes its form.
    #[inline]
    pub fn blend(&self, next: &Self, fraction: f32) -> Self {
        let form = match (self.form, next.form) {
            (Form::Capsule { half, radius }, Form::Capsule { half: next, .. }) => {
                Form::Capsule { half: half.lerp(next, fraction), radius }
            }
            (form, _) => form,
        };
        Self { center: self.center.lerp(next.center, fraction), form }
    }

    /// No point of it is further than this from its centre.
    #[inline]
    pub fn reach(&self) -> f32 {
        match self.form {
            Form::Ball { radius } => radius,
            Form::Capsule { half, radius } => half.length() + radius,
            Form::Cuboid { half, .. } => half.length(),
        }
    }

    fn lies_behind(&self, ray: &Ray) -> bool {
        let origin = ray.origin - self.center;
        let nearest = match self.form {
            Form::Ball { radius } => Ball::new(radius).project_local_point(origin, true).point,
            Form::Capsule { half, radius } => Capsule::new(-half, half, radius).project_local_point(origin, true).point,
            Form::Cuboid { half, rotation } => {
                rotation * Cuboid::new(half).project_local_point(rotation.conjugate() * origin, true).point
            }
        };
        (nearest - origin).dot(ray.dir) < 0.0
    }

    pub fn bounds(&self) -> Aabb {
        match self.form {
            Form::Ball { radius } => Aabb::from_half_extents(self.center, Vector::splat(radius)),
            Form::Capsule { half, radius } => Aabb::from_half_extents(self.center, half.abs() + radius),
            Form::Cuboid { half, rotation } => Cuboid::new(half).aabb(&Pose::from_parts(self.center, rotation)),
        }
    }
}

pub struct Moving {
    pub from: Placed,
    pub to: Placed,
    pub owner: u16,
}

impl Moving {
    /// A wide bullet spares what lies behind its start, so what it overlaps there counts only once it has left that behind.
    pub fn cast_ahead(&self, ray: &Ray, width: f32, limit: f32) -> Option<f32> {
        let share = self.cast(ray, width, limit)?;
        if share > 0.0 || !self.from.lies_behind(ray) {
            return Some(share);
        }
        let skipped = width / ray.dir.length();
        self.cast(&Ray::new(ray.point_at(skipped), ray.dir), width, limit - skipped).map(|share| skipped + share)
    }

    /// Casts in the hitbox's own moving frame. Against a pose held still for the tick, the hits would not be ours.
    fn cast(&self, ray: &Ray, width: f32, limit: f32) -> Option<f32> {
        let ray = Ray::new(ray.origin - self.from.center, ray.dir - (self.to.center - self.from.center));
        let nearest = || (-ray.origin.dot(ray.dir) / ray.dir.length_squared()).clamp(0.0, 1.0);
        match (self.from.form, self.to.form) {
            (Form::Ball { radius }, _) => Ball::new(radius + width).cast_local_ray(&ray, limit, true),
            (Form::Capsule { half, radius }, Form::Capsule { half: next, .. }) => {
                let half = half.lerp(next, nearest());
                Capsule::new(-half, half, radius + width).cast_local_ray(&ray, limit, true)
            }
            (Form::Cuboid { half, rotation }, Form::Cuboid { rotation: next, .. }) => {
                let back = rotation.lerp(next, nearest()).conjugate();
                let ray = Ray::new(back * ray.origin, back * ray.dir);
                let sharp = Cuboid::new(half + width).cast_local_ray(&ray, limit, true)?;
                let round = RoundCuboid { inner_shape: Cuboid::new(half), border_radius: width };
                if width == 0.0 { Some(sharp) } else { round.cast_local_ray(&ray, limit, true) }
            }
            _ => unreachable!("a figure's hitboxes keep their kinds"),
        }
    }
}

/// The hitboxes as a bullet of one size meets them. Widening them lets it cast a ray, and not a dearer shape.
struct Tree {
    bvh: Bvh,
    bounds: Aabb,
    radius: f32,
}

#[derive(Default)]
pub struct Hitboxes {
    hitboxes: Vec<Moving>,
    trees: Vec<Tree>,
}

impl Hitboxes {
    pub fn new(before: &[Figure], after: &[Figure], rules: &Rules) -> Self {
        let mut hitboxes = Vec::new();
        for (owner, (before, after)) in (0..).zip(targets(before).iter().zip(&targets(after))) {
            for (from, to) in before.hitboxes.iter().zip(after.hitboxes) {
                let (from, to) = (Placed::new(before, from.shape), Placed::new(after, to.shape));
                hitboxes.push(Moving { from, to, owner });
            }
        }
        let tree = |&radius: &f32| {
            let leaves =
                hitboxes.iter().map(|hitbox| hitbox.from.bounds().merged(&hitbox.to.bounds()).loosened(radius));
            let bvh = Bvh::from_iter(BvhBuildStrategy::Binned, leaves.enumerate());
            Tree { bounds: bvh.root_aabb(), bvh, radius }
        };
        Self { trees: rules.radii.iter().map(tree).collect(), hitboxes }
    }

    /// The first target on a ray that lies within `bounds`, and how far along the ray it is.
    #[inline]
    pub fn cast(&self, size: usize, ray: &Ray, bounds: &Aabb, limit: f32, shooter: u16) -> Option<(u16, f32)> {
        let tree = self.trees.get(size).filter(|tree| tree.bounds.intersects(bounds))?;
        let (index, share) = tree.bvh.cast_ray(ray, limit, |index, best| {
            let hitbox = &self.hitboxes[index as usize];
            if hitbox.owner == shooter { None } else { hitbox.cast_ahead(ray, tree.radius, best) }
        })?;
        (share < limit).then(|| (self.hitboxes[index as usize].owner, share))
    }
}
