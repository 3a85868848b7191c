//! Checks a target's hitboxes and puts a box round them, in one pass. It runs for every target of every record.

use glam::{Vec3, Vec3A, Vec4, vec4};

use crate::base::error::Error;
use crate::base::limits;
use crate::geometry::extent::{Extent, bounding_capsule};
use crate::geometry::rotation::{check_rotation, is_rotation};
use crate::geometry::shape::{Hitbox, Shape};

/// How far a hitbox may reach from its target's position, in metres.
const MAX_REACH: f32 = 10_000.0;
const FNV_PRIME: u32 = 0x0100_0193;

pub(crate) struct Enclosure {
    /// A box round the hitboxes, in their target's frame.
    pub extent: Extent,
    /// A hash of which hitboxes are cuboids. Spheres and capsules blend into each other, so they count as one kind.
    pub layout: u32,
    /// If not, each hitbox needs a check of its own.
    surely_valid: bool,
}

impl Enclosure {
    #[inline]
    pub fn of(hitboxes: &[Hitbox]) -> Result<Self, Error> {
        let enclosure = Self::unchecked(hitboxes);
        if !enclosure.surely_valid {
            hitboxes.iter().try_for_each(check_hitbox)?;
        }
        Ok(enclosure)
    }

    #[inline(never)]
    fn unchecked(hitboxes: &[Hitbox]) -> Self {
        if hitboxes.is_empty() {
            return Self { extent: Extent { center: Vec3A::ZERO, half: Vec3A::ZERO }, layout: 0, surely_valid: true };
        }
        let mut totals = Totals::EMPTY;
        let mut layout = 0_u32;
        let mut cuboids_valid = true;
        for (index, hitbox) in (1..).zip(hitboxes) {
            // The fourth lanes hold whatever lies next in memory, so that each end is one load.
            match hitbox.shape {
                Shape::Capsule { a: [x, y, z], b: [u, v, w], radius } => {
                    totals.add(vec4(x, y, z, u), vec4(u, v, w, radius), radius);
                }
                Shape::Sphere { center: [x, y, z], radius } => {
                    totals.add(vec4(x, y, z, radius), vec4(x, y, z, radius), radius);
                }
                Shape::Cuboid { center: [x, y, z], half, rotation } => {
                    cuboids_valid &= is_rotation(rotation) & half.iter().all(|&half| half >= 0.0);
                    layout = layout.wrapping_mul(FNV_PRIME) ^ index;
                    totals.add(vec4(x, y, z, half[0]), vec4(x, y, z, half[0]), Vec3::from(half).length());
                }
            }
        }
        let min = Vec3A::from_vec4(totals.min);
        let max = Vec3A::from_vec4(totals.max);
        let in_reach = min.cmpge(Vec3A::splat(-MAX_REACH)) & max.cmple(Vec3A::splat(MAX_REACH));
        let surely_valid = cuboids_valid && in_reach.all() && totals.sum.is_finite() && totals.radius_bits >> 31 == 0;
        Self { extent: Extent::between(min, max), layout, surely_valid }
    }
}

/// One look at these stands for a look at each hitbox.
struct Totals {
    min: Vec4,
    max: Vec4,
    /// Of all ends. It keeps a NaN, which `min` and `max` would drop.
    sum: Vec4,
    /// The bits of all radii, joined by or. The sign bit shows a negative one.
    radius_bits: u32,
}

impl Totals {
    const EMPTY: Self = Self { min: Vec4::INFINITY, max: Vec4::NEG_INFINITY, sum: Vec4::ZERO, radius_bits: 0 };

    /// Takes in a capsule.
    #[inline(always)]
    fn add(&mut self, a: Vec4, b: Vec4, radius: f32) {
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
