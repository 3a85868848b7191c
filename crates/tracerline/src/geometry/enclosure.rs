//! Checks a target's hitboxes and puts a box round them, in one pass. It runs for every target of every record.

use glam::{Vec3, Vec3A, Vec4, vec4};

use crate::base::error::Error;
use crate::base::limits;
use crate::geometry::extent::{Extent, bounding_capsule};
use crate::geometry::rotation::{check_rotation, is_rotation};
use crate::geometry::shape::{Hitbox, Shape};

/// How far a hitbox may reach from its target's position, in metres.
const MAX_REACH: f32 = 10_000.0;

/// A box that grows to hold hitboxes. One look at it stands for a check of each.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Enclosure {
    min: Vec4,
    max: Vec4,
    /// Of all ends. It keeps a NaN, which `min` and `max` would drop.
    sum: Vec4,
    /// The bits of all radii, joined by or. The sign bit shows a negative one.
    radius_bits: u32,
    cuboids_valid: bool,
}

impl Enclosure {
    pub const EMPTY: Self =
        Self { min: Vec4::INFINITY, max: Vec4::NEG_INFINITY, sum: Vec4::ZERO, radius_bits: 0, cuboids_valid: true };

    /// Checks the hitboxes, and gives a box round them in their target's frame.
    #[inline(never)]
    pub fn of(hitboxes: &[Hitbox]) -> Result<Extent, Error> {
        let mut enclosure = Self::EMPTY;
        hitboxes.iter().for_each(|hitbox| enclosure.add(&hitbox.shape));
        if !enclosure.is_surely_valid() {
            hitboxes.iter().try_for_each(check_hitbox)?;
        }
        Ok(enclosure.extent())
    }

    #[inline(always)]
    pub fn add(&mut self, shape: &Shape) {
        // The fourth lanes hold whatever lies next in memory, so that each end is one load.
        match *shape {
            Shape::Capsule { a: [x, y, z], b: [u, v, w], radius } => {
                self.add_capsule(vec4(x, y, z, u), vec4(u, v, w, radius), radius);
            }
            Shape::Sphere { center: [x, y, z], radius } => {
                self.add_capsule(vec4(x, y, z, radius), vec4(x, y, z, radius), radius);
            }
            Shape::Cuboid { center: [x, y, z], half, rotation } => {
                self.cuboids_valid &= is_rotation(rotation) & half.iter().all(|&half| half >= 0.0);
                self.add_capsule(vec4(x, y, z, half[0]), vec4(x, y, z, half[0]), Vec3::from(half).length());
            }
        }
    }

    /// If not, each hitbox needs a check of its own.
    #[inline]
    pub fn is_surely_valid(&self) -> bool {
        let (min, max) = (Vec3A::from_vec4(self.min), Vec3A::from_vec4(self.max));
        let in_reach = min.cmpge(Vec3A::splat(-MAX_REACH)) & max.cmple(Vec3A::splat(MAX_REACH));
        self.cuboids_valid && in_reach.all() && self.sum.is_finite() && self.radius_bits >> 31 == 0
    }

    /// With no hitboxes, it is the point at the origin.
    #[inline]
    pub fn extent(&self) -> Extent {
        if self.min.x > self.max.x {
            return Extent { center: Vec3A::ZERO, half: Vec3A::ZERO };
        }
        Extent::between(Vec3A::from_vec4(self.min), Vec3A::from_vec4(self.max))
    }

    #[inline(always)]
    fn add_capsule(&mut self, a: Vec4, b: Vec4, radius: f32) {
        self.min = self.min.min(a.min(b) - radius);
        self.max = self.max.max(a.max(b) + radius);
        self.sum += a + b;
        self.radius_bits |= radius.to_bits();
    }
}

#[cold]
fn check_hitbox(hitbox: &Hitbox) -> Result<(), Error> {
    let (a, b, radius) = bounding_capsule(&hitbox.shape);
    let mut sizes = [radius; 3];
    if let Shape::Cuboid { half, rotation, .. } = hitbox.shape {
        check_rotation("a hitbox's rotation", rotation)?;
        sizes = half;
    }
    for size in sizes {
        limits::within("a hitbox's size", size.into(), 0.0, MAX_REACH.into())?;
    }
    for end in [a, b] {
        limits::vector("a hitbox's place", end.as_dvec3().into(), MAX_REACH.into())?;
    }
    Ok(())
}
