//! One recorded target, and its motion up to the next record.

use std::ops::Range;

use glam::{DQuat, DVec3, Vec3A, Vec4};

use super::solid::{self, Solid};
use super::{Hitbox, Shape, Target};
use crate::{ActorId, Error, Material, Team, limits};

const MAX_HITBOXES: usize = 256;
/// How far a hitbox may reach from its target's position, in metres.
const MAX_REACH: f32 = 10_000.0;

/// A [`Target`] that has been checked and stored.
#[derive(Clone, Debug)]
pub(crate) struct Body {
    pub id: ActorId,
    pub life: u32,
    pub team: Option<Team>,
    pub rides: Option<ActorId>,
    pub material: Option<Material>,
    pub teleported: bool,
    pub eye: DVec3,
    pub(super) position: DVec3,
    pub(super) rotation: DQuat,
    pub(super) hitboxes: Range<usize>,
    /// A hash of its hitboxes' kinds, in order.
    layout: u64,
    /// A sphere round its hitboxes, in its own frame.
    center: DVec3,
    radius: f64,
    /// Its place in the next record, if it moved there smoothly.
    pub(super) next: Option<u32>,
    /// A moving sphere that holds it until the next record.
    pub(super) swept: SweptSphere,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct SweptSphere {
    pub from: DVec3,
    pub span: DVec3,
    pub radius: f64,
}

impl Body {
    pub(super) fn new(target: &Target<'_>, first_hitbox: usize) -> Result<Self, Error> {
        limits::count("a target's number of hitboxes", target.hitboxes.len(), 0, MAX_HITBOXES)?;
        let position = limits::position("a target's position", target.position)?;
        check_rotation("a target's rotation", target.rotation)?;
        let rotation = solid::unit_rotation(target.rotation);
        let (center, radius, layout) = enclose(target.hitboxes)?;
        Ok(Self {
            id: target.id,
            life: target.life,
            team: target.team,
            rides: target.rides,
            material: target.material,
            teleported: target.teleported,
            eye: limits::position("a target's eye", target.eye)?,
            position,
            rotation,
            hitboxes: first_hitbox..first_hitbox + target.hitboxes.len(),
            layout,
            center,
            radius,
            next: None,
            swept: SweptSphere { from: position + rotation * center, span: DVec3::ZERO, radius },
        })
    }

    /// Joins it to its pose in the next record, which stands at `index` there.
    pub(super) fn link(&mut self, next: &Self, index: usize) {
        if next.teleported || next.life != self.life {
            return;
        }
        self.next = Some(index as u32);
        let shape = if self.morphs_into(next) { next } else { &*self };
        // A turn swings the sphere's centre off the straight line.
        let half_angle = 0.5 * solid::angle_bound(self.rotation, next.rotation);
        let arm = self.center.length_squared().max(shape.center.length_squared()).sqrt();
        let swing = half_angle * (arm * half_angle + self.center.distance(shape.center));
        let (to, radius) = (next.position + next.rotation * shape.center, self.radius.max(shape.radius) + swing);
        self.swept = SweptSphere { from: self.swept.from, span: to - self.swept.from, radius };
    }

    pub(super) fn morphs_into(&self, next: &Self) -> bool {
        self.layout == next.layout && self.hitboxes.len() == next.hitboxes.len()
    }
}

/// A target between two records. A share of 0 is the first record, and 1 the second.
#[derive(Clone, Copy, Debug)]
pub(super) struct Motion<'a> {
    pub body: &'a Body,
    pub next: &'a Body,
    pub hitboxes: &'a [Hitbox],
    pub next_hitboxes: &'a [Hitbox],
}

impl Motion<'_> {
    pub fn frame(&self, share: f64) -> Frame {
        let (from, to) = (self.body, self.next);
        let still = from.rotation == to.rotation;
        Frame {
            position: from.position + (to.position - from.position) * share,
            rotation: if still { from.rotation } else { solid::turn(from.rotation, to.rotation, share) },
        }
    }

    pub fn hitbox(&self, index: usize, share: f64) -> (DVec3, Solid) {
        let (center, solid) = Solid::of(&self.hitboxes[index].shape);
        let (next_center, next_solid) = Solid::of(&self.next_hitboxes[index].shape);
        (center + (next_center - center) * share, solid.blend(&next_solid, share))
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Frame {
    pub position: DVec3,
    pub rotation: DQuat,
}

impl Frame {
    pub fn to_local(self, point: DVec3) -> DVec3 {
        self.rotation.conjugate() * (point - self.position)
    }

    pub fn to_world(self, point: DVec3) -> DVec3 {
        self.position + self.rotation * point
    }
}

/// Checks the hitboxes, and gives a sphere round them and a hash of their kinds.
fn enclose(hitboxes: &[Hitbox]) -> Result<(DVec3, f64, u64), Error> {
    if hitboxes.is_empty() {
        return Ok((DVec3::ZERO, 0.0, 0));
    }
    let (mut min, mut max, mut layout) = (Vec3A::INFINITY, Vec3A::NEG_INFINITY, 0_u64);
    for hitbox in hitboxes {
        let (a, b, size, reach, kind) = match hitbox.shape {
            Shape::Sphere { center, radius } => (center, center, [radius; 3], radius, 1),
            Shape::Capsule { a, b, radius } => (a, b, [radius; 3], radius, 1),
            Shape::Cuboid { center, half, rotation } => {
                check_rotation("a hitbox's rotation", rotation)?;
                (center, center, half, glam::Vec3::from(half).length(), 2)
            }
        };
        let [a, b, size] = [a, b, size].map(Vec3A::from);
        let small = |vector: Vec3A| vector.abs().cmple(Vec3A::splat(MAX_REACH));
        if !(small(a) & small(b) & small(size) & size.cmpge(Vec3A::ZERO)).all() {
            name_the_fault(a, b, size)?;
        }
        (min, max) = (min.min(a.min(b) - reach), max.max(a.max(b) + reach));
        layout = layout.wrapping_mul(0x0000_0100_0000_01b3) ^ kind;
    }
    let (min, max) = (min.as_dvec3(), max.as_dvec3());
    Ok(((min + max) * 0.5, 0.5 * min.distance(max) + 0.002, layout))
}

#[cold]
fn name_the_fault(a: Vec3A, b: Vec3A, size: Vec3A) -> Result<(), Error> {
    for axis in 0..3 {
        limits::within("a hitbox's size", size[axis].into(), 0.0, MAX_REACH.into())?;
    }
    [a, b]
        .iter()
        .try_for_each(|end| limits::vector("a hitbox's place", end.as_dvec3().into(), MAX_REACH.into()).map(drop))
}

#[inline]
fn check_rotation(what: &'static str, rotation: [f32; 4]) -> Result<(), Error> {
    if (1e-12..=1e12).contains(&Vec4::from(rotation).length_squared()) {
        return Ok(());
    }
    rotation.iter().try_for_each(|&component| limits::within(what, component.into(), -1e5, 1e5).map(drop))?;
    Err(Error::ZeroLength(what))
}
