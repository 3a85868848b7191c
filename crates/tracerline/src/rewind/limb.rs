//! A hitbox as a rig keeps it: the numbers that hold still, and which of them each record has for itself.

use glam::{Vec4, vec4};

use crate::base::name::Zone;
use crate::geometry::shape::{Hitbox, Shape};

/// A cuboid has the most.
pub(crate) const MAX_NUMBERS: usize = 10;
/// Both ends of a capsule. They move together in most animations, and are then copied as one.
const BOTH_ENDS: NumberMask = 0b11_1111;
/// In a [`NumberMask`] of differences: it is another hitbox altogether.
const REPLACED: NumberMask = 1 << 15;

/// A bit for each of a shape's numbers.
pub(crate) type NumberMask = u16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Sphere,
    Capsule,
    Cuboid,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Limb {
    /// Those that move mean nothing here.
    numbers: [f32; MAX_NUMBERS],
    zone: Zone,
    kind: Kind,
    pub moving: NumberMask,
    /// Where its moving numbers start, among those of its target.
    first: u16,
}

impl Limb {
    pub const UNUSED: Self =
        Self { numbers: [0.0; MAX_NUMBERS], zone: Zone::named(""), kind: Kind::Sphere, moving: 0, first: 0 };

    pub fn new(hitbox: &Hitbox, moving: NumberMask, first: u16) -> Self {
        let (kind, numbers) = take_apart(&hitbox.shape);
        Self { numbers, zone: hitbox.zone, kind, moving, first }
    }

    /// The numbers in which a hitbox differs. None do if it is of another kind or zone, since nothing then moves.
    pub fn moved_in(&self, hitbox: &Hitbox) -> NumberMask {
        let differences = self.differences(hitbox);
        if differences & REPLACED == 0 { differences } else { 0 }
    }

    /// Whether the hitbox differs only in the numbers that move.
    #[inline(always)]
    pub fn fits(&self, hitbox: &Hitbox) -> bool {
        self.differences(hitbox) & !self.moving == 0
    }

    pub fn is_of_the_kind(&self, shape: &Shape) -> bool {
        self.kind == take_apart(shape).0
    }

    /// Writes the numbers of a shape that move, to their places among its target's.
    #[inline(always)]
    pub fn write_moving(&self, shape: &Shape, moving: &mut [f32]) {
        let (_, numbers) = take_apart(shape);
        let (mut left, mut next) = (self.moving, usize::from(self.first));
        if left == BOTH_ENDS {
            return moving[next..next + 6].copy_from_slice(&numbers[..6]);
        }
        while left != 0 {
            moving[next] = numbers[left.trailing_zeros() as usize];
            left &= left - 1;
            next += 1;
        }
    }

    /// `moving` holds its target's moving numbers, as one record has them.
    #[inline(always)]
    fn shape(&self, moving: &[f32]) -> Shape {
        let mut numbers = self.numbers;
        let (mut left, mut next) = (self.moving, usize::from(self.first));
        if left == BOTH_ENDS {
            numbers[..6].copy_from_slice(&moving[next..next + 6]);
            left = 0;
        }
        while left != 0 {
            numbers[left.trailing_zeros() as usize] = moving[next];
            left &= left - 1;
            next += 1;
        }
        let [x, y, z, a, b, c, d, e, f, g] = numbers;
        match self.kind {
            Kind::Sphere => Shape::Sphere { center: [x, y, z], radius: a },
            Kind::Capsule => Shape::Capsule { a: [x, y, z], b: [a, b, c], radius: d },
            Kind::Cuboid => Shape::Cuboid { center: [x, y, z], half: [a, b, c], rotation: [d, e, f, g] },
        }
    }

    #[inline(always)]
    fn differences(&self, hitbox: &Hitbox) -> NumberMask {
        let differ = |four: Vec4, at: usize| four.cmpne(Vec4::from_slice(&self.numbers[at..])).bitmask() << at;
        let (kind, numbers) = match hitbox.shape {
            Shape::Sphere { center: [x, y, z], radius } => (Kind::Sphere, differ(vec4(x, y, z, radius), 0)),
            Shape::Capsule { a: [x, y, z], b: [u, v, w], radius } => {
                (Kind::Capsule, differ(vec4(x, y, z, u), 0) | differ(vec4(u, v, w, radius), 3))
            }
            Shape::Cuboid { center: [x, y, z], half: [u, v, w], rotation } => {
                (Kind::Cuboid, differ(vec4(x, y, z, u), 0) | differ(vec4(z, u, v, w), 2) | differ(rotation.into(), 6))
            }
        };
        if kind == self.kind && hitbox.zone == self.zone { numbers as NumberMask } else { REPLACED }
    }
}

#[inline(always)]
fn take_apart(shape: &Shape) -> (Kind, [f32; MAX_NUMBERS]) {
    match *shape {
        Shape::Sphere { center: [x, y, z], radius } => (Kind::Sphere, [x, y, z, radius, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]),
        Shape::Capsule { a: [x, y, z], b: [u, v, w], radius } => {
            (Kind::Capsule, [x, y, z, u, v, w, radius, 0.0, 0.0, 0.0])
        }
        Shape::Cuboid { center: [x, y, z], half: [u, v, w], rotation: [i, j, k, real] } => {
            (Kind::Cuboid, [x, y, z, u, v, w, i, j, k, real])
        }
    }
}

/// One target's hitboxes in one record, just as they were given.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hitboxes<'a> {
    pub limbs: &'a [Limb],
    pub moving: &'a [f32],
}

impl<'a> Hitboxes<'a> {
    #[inline]
    pub fn len(self) -> usize {
        self.limbs.len()
    }

    #[inline]
    pub fn zone(self, index: usize) -> Zone {
        self.limbs[index].zone
    }

    #[inline(always)]
    pub fn shape(self, index: usize) -> Shape {
        self.limbs[index].shape(self.moving)
    }

    pub fn zones(self) -> impl ExactSizeIterator<Item = Zone> + use<'a> {
        self.limbs.iter().map(|limb| limb.zone)
    }

    pub fn shapes(self) -> impl ExactSizeIterator<Item = Shape> + Clone + use<'a> {
        self.limbs.iter().map(move |limb| limb.shape(self.moving))
    }

    /// Whether each can blend into the one at the same index of `next`. Spheres and capsules blend into each other.
    pub fn morph_into(self, next: Self) -> bool {
        let is_cuboid = |limb: &Limb| limb.kind == Kind::Cuboid;
        self.limbs.iter().map(is_cuboid).eq(next.limbs.iter().map(is_cuboid))
    }
}
