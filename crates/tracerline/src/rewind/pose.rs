//! One recorded target, and its motion up to the next record.

use std::ops::Range;

use glam::{DQuat, DVec3, Vec3, Vec3A, Vec4, vec4};

use crate::base::error::Error;
use crate::base::id::{ActorId, Team};
use crate::base::limits::{self, MAX_HITBOXES};
use crate::base::name::Material;
use crate::geometry::extent::{Extent, skeleton};
use crate::geometry::shape::{Hitbox, Shape};
use crate::geometry::solid::{Solid, angle_bound, slerp, unit_rotation};
use crate::model::target::Target;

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
    position: DVec3,
    /// As it was given, since platforms round a vector's length differently. `scale` makes it about a unit.
    rotation: Vec4,
    scale: f32,
    /// No point of it is further than this from its position.
    arm: f32,
    pub(crate) hitboxes: Range<u32>,
    /// A hash of its hitboxes' kinds, in order.
    layout: u32,
    /// A box round its hitboxes, in its own frame.
    local: Extent,
    /// A box round that one, in the world.
    pub(crate) extent: Extent,
    /// Its place in the next record, if it moved there smoothly.
    pub(crate) next: Option<u32>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct SweptSphere {
    pub from: DVec3,
    pub span: DVec3,
    pub radius: f64,
}

impl Body {
    #[inline]
    pub(crate) fn new(target: &Target<'_>, first_hitbox: usize) -> Result<Self, Error> {
        if target.hitboxes.len() > MAX_HITBOXES {
            limits::count("a target's number of hitboxes", target.hitboxes.len(), 0, MAX_HITBOXES)?;
        }
        check_rotation("a target's rotation", target.rotation)?;
        let (local, layout, valid) = enclose(target.hitboxes);
        if !valid {
            target.hitboxes.iter().try_for_each(check_hitbox)?;
        }
        let (position, rotation) =
            (limits::position("a target's position", target.position)?, Vec4::from(target.rotation));
        let scale = rotation.length_recip();
        let extent =
            if target.hitboxes.is_empty() { Extent::NOTHING } else { local.placed(position, rotation * scale) };
        Ok(Self {
            id: target.id,
            life: target.life,
            team: target.team,
            rides: target.rides,
            material: target.material,
            teleported: target.teleported,
            position,
            eye: limits::position("a target's eye", target.eye)?,
            rotation,
            scale,
            arm: (local.center.abs() + local.half).length(),
            hitboxes: first_hitbox as u32..(first_hitbox + target.hitboxes.len()) as u32,
            layout,
            local,
            extent,
            next: None,
        })
    }

    /// Joins it to its pose in the next record, which stands at `index` there. Gives a box that holds it on the way.
    #[inline]
    pub(crate) fn link(&mut self, next: &Self, index: usize) -> Option<Extent> {
        if next.teleported || next.life != self.life || self.hitboxes.is_empty() {
            return None;
        }
        self.next = Some(index as u32);
        let (from, arm) = (self.extent, if self.arm > next.arm { self.arm } else { next.arm });
        let any_way_round = || Extent { center: next.position.as_vec3a(), half: Vec3A::splat(self.arm) }.padded(0.0);
        let to = if self.morphs_into(next) { next.extent } else { any_way_round() };
        // A turn swings a point off the straight line, and by more if it also moves within the body.
        let cosine = (self.rotation.dot(next.rotation) * self.scale * next.scale).abs();
        let angle = if self.rotation == next.rotation { 0.0 } else { (10.0 * (1.000_001 - cosine).abs()).sqrt() };
        let swing = arm * angle * (0.5 + 0.125 * angle);
        let (min, max) =
            ((from.center - from.half).min(to.center - to.half), (from.center + from.half).max(to.center + to.half));
        Some(Extent::between(min - swing, max + swing))
    }

    #[inline]
    pub(crate) fn morphs_into(&self, next: &Self) -> bool {
        self.layout == next.layout && self.hitboxes.len() == next.hitboxes.len()
    }
}

impl Target<'_> {
    /// Checks it, and gives at least how far its hitboxes reach from its position.
    pub(crate) fn reach(&self) -> Result<f32, Error> {
        Body::new(self, 0).map(|body| body.arm)
    }
}

/// A target between two records. A fraction of 0 is the first record, and 1 the second.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Motion<'a> {
    pub body: &'a Body,
    pub from: Transform,
    pub to: Transform,
    pub hitboxes: &'a [Hitbox],
    pub next_hitboxes: &'a [Hitbox],
    next_local: &'a Extent,
}

impl<'a> Motion<'a> {
    /// Each body comes with its record's hitboxes.
    #[inline]
    pub fn new((body, all): (&'a Body, &'a [Hitbox]), (next, all_next): (&'a Body, &'a [Hitbox])) -> Self {
        let frame = |body: &Body| Transform { position: body.position, rotation: unit_rotation(body.rotation.into()) };
        let of = |body: &Body, all: &'a [Hitbox]| &all[body.hitboxes.start as usize..body.hitboxes.end as usize];
        let (shape, shapes) = if body.morphs_into(next) { (next, all_next) } else { (body, all) };
        let (hitboxes, next_hitboxes) = (of(body, all), of(shape, shapes));
        Self { body, from: frame(body), to: frame(next), hitboxes, next_hitboxes, next_local: &shape.local }
    }

    /// A box in its own frame that holds it all the way.
    #[inline]
    pub fn local_extent(&self) -> Extent {
        let (now, next) = (&self.body.local, self.next_local);
        Extent::between(
            (now.center - now.half).min(next.center - next.half),
            (now.center + now.half).max(next.center + next.half),
        )
    }

    /// A moving sphere that holds it.
    #[inline]
    pub fn sphere(&self) -> SweptSphere {
        let [center, next_center] = [&self.body.local, self.next_local].map(|local| local.center.as_dvec3());
        let [half, next_half] = [&self.body.local, self.next_local].map(|local| local.half.as_dvec3().length_squared());
        // A turn swings the sphere's centre off the straight line.
        let half_angle = 0.5 * angle_bound(self.from.rotation, self.to.rotation);
        let arm = center.length_squared().max(next_center.length_squared()).sqrt();
        let swing = half_angle * (arm * half_angle + center.distance(next_center));
        let (from, to) = (self.from.to_world(center), self.to.to_world(next_center));
        SweptSphere { from, span: to - from, radius: half.max(next_half).sqrt() + 0.002 + swing }
    }

    #[inline]
    pub fn frame(&self, fraction: f64) -> Transform {
        let (from, to) = (self.from, self.to);
        let still = from.rotation == to.rotation;
        Transform {
            position: from.position + (to.position - from.position) * fraction,
            rotation: if still { from.rotation } else { slerp(from.rotation, to.rotation, fraction) },
        }
    }

    pub fn hitbox(&self, index: usize, fraction: f64) -> (DVec3, Solid) {
        let (center, solid) = Solid::of(&self.hitboxes[index].shape);
        let (next_center, next_solid) = Solid::of(&self.next_hitboxes[index].shape);
        (center + (next_center - center) * fraction, solid.blend(&next_solid, fraction))
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Transform {
    pub position: DVec3,
    pub rotation: DQuat,
}

impl Transform {
    pub fn to_local(self, point: DVec3) -> DVec3 {
        self.rotation.conjugate() * (point - self.position)
    }

    pub fn to_world(self, point: DVec3) -> DVec3 {
        self.position + self.rotation * point
    }
}

/// A box round the hitboxes, a hash of their kinds, and whether they are surely valid.
#[inline(never)]
fn enclose(hitboxes: &[Hitbox]) -> (Extent, u32, bool) {
    if hitboxes.is_empty() {
        return (Extent { center: Vec3A::ZERO, half: Vec3A::ZERO }, 0, true);
    }
    let (mut min, mut max, mut layout) = (Vec4::INFINITY, Vec4::NEG_INFINITY, 0_u32);
    // One look at the totals stands for a look at each: a sum keeps a NaN, and a sign bit a negative size.
    let (mut sum, mut signs) = (Vec4::ZERO, 0);
    // The fourth lanes hold whatever lies next in memory, so that each end is one load.
    let mut add = |a: Vec4, b: Vec4, reach: f32| {
        (min, max) = (min.min(a.min(b) - reach), max.max(a.max(b) + reach));
        (sum, signs) = (sum + (a + b), signs | reach.to_bits());
    };
    let mut sound = true;
    for (index, hitbox) in (1..).zip(hitboxes) {
        match hitbox.shape {
            Shape::Capsule { a: [x, y, z], b: [u, v, w], radius } => {
                add(vec4(x, y, z, u), vec4(u, v, w, radius), radius)
            }
            Shape::Sphere { center: [x, y, z], radius } => add(vec4(x, y, z, radius), vec4(x, y, z, radius), radius),
            Shape::Cuboid { center: [x, y, z], half, rotation } => {
                sound &= is_rotation(rotation) & half.iter().all(|&half| half >= 0.0);
                layout = layout.wrapping_mul(0x0100_0193) ^ index;
                add(vec4(x, y, z, half[0]), vec4(x, y, z, half[0]), Vec3::from(half).length());
            }
        }
    }
    let (min, max) = (Vec3A::from_vec4(min), Vec3A::from_vec4(max));
    let near = min.cmpge(Vec3A::splat(-MAX_REACH)) & max.cmple(Vec3A::splat(MAX_REACH));
    (Extent::between(min, max), layout, sound && near.all() && sum.is_finite() && signs >> 31 == 0)
}

#[cold]
fn check_hitbox(hitbox: &Hitbox) -> Result<(), Error> {
    let (a, b, reach) = skeleton(&hitbox.shape);
    let size = match hitbox.shape {
        Shape::Cuboid { half, rotation, .. } => check_rotation("a hitbox's rotation", rotation).map(|()| half)?,
        _ => [reach; 3],
    };
    size.iter()
        .try_for_each(|&size| limits::within("a hitbox's size", size.into(), 0.0, MAX_REACH.into()).map(drop))?;
    [a, b]
        .iter()
        .try_for_each(|end| limits::vector("a hitbox's place", end.as_dvec3().into(), MAX_REACH.into()).map(drop))
}

#[inline]
fn check_rotation(what: &'static str, rotation: [f32; 4]) -> Result<(), Error> {
    if is_rotation(rotation) { Ok(()) } else { name_the_fault(what, rotation) }
}

#[inline]
fn is_rotation(rotation: [f32; 4]) -> bool {
    (1e-12..=1e12).contains(&Vec4::from(rotation).length_squared())
}

#[cold]
fn name_the_fault(what: &'static str, rotation: [f32; 4]) -> Result<(), Error> {
    rotation.iter().try_for_each(|&component| limits::within(what, component.into(), -1e5, 1e5).map(drop))?;
    Err(Error::ZeroLength(what))
}
