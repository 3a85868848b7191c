//! One target in one record.

use std::ops::Range;

use glam::{DVec3, Vec3A, Vec4};

use crate::base::error::Error;
use crate::base::id::{ActorId, Team};
use crate::base::limits::{self, MAX_HITBOXES};
use crate::base::name::Material;
use crate::geometry::enclosure::Enclosure;
use crate::geometry::extent::Extent;
use crate::geometry::rotation::{check_rotation, unit_rotation};
use crate::geometry::transform::Transform;
use crate::model::target::Target;

/// A [`Target`] that has been checked and stored.
#[derive(Clone, Debug)]
pub(crate) struct Body {
    pub id: ActorId,
    pub life: u32,
    pub team: Option<Team>,
    pub rides: Option<ActorId>,
    /// Given if it is a mover.
    pub material: Option<Material>,
    pub teleported: bool,
    pub eye: DVec3,
    position: DVec3,
    /// As it was given, since platforms round a vector's length differently.
    rotation: Vec4,
    /// About one over the length of `rotation`. Only loose tests use it.
    rotation_scale: f32,
    /// No point of it is further than this from its position.
    reach: f32,
    /// Its part of its record's hitboxes.
    pub hitboxes: Range<u32>,
    /// A hash of its hitboxes' kinds, in order.
    layout: u32,
    /// A box round its hitboxes, in its own frame.
    pub local_extent: Extent,
    /// A box round that one, in the world; [`Extent::NOTHING`] if it has no hitboxes.
    pub extent: Extent,
    /// Its index in the next record, if it moved there smoothly: in the same life, and with no teleport.
    pub next: Option<u32>,
}

impl Body {
    /// `first_hitbox` is where its record will keep its hitboxes.
    #[inline]
    pub fn new(target: &Target<'_>, first_hitbox: usize) -> Result<Self, Error> {
        // Compared as integers first, since this runs for every target.
        if target.hitboxes.len() > MAX_HITBOXES {
            limits::count("a target's number of hitboxes", target.hitboxes.len(), 0, MAX_HITBOXES)?;
        }
        check_rotation("a target's rotation", target.rotation)?;
        let Enclosure { extent: local_extent, layout, .. } = Enclosure::of(target.hitboxes)?;
        let position = limits::position("a target's position", target.position)?;
        let rotation = Vec4::from(target.rotation);
        let rotation_scale = rotation.length_recip();
        let extent = if target.hitboxes.is_empty() {
            Extent::NOTHING
        } else {
            local_extent.placed(position, rotation * rotation_scale)
        };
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
            rotation_scale,
            reach: (local_extent.center.abs() + local_extent.half).length(),
            hitboxes: first_hitbox as u32..(first_hitbox + target.hitboxes.len()) as u32,
            layout,
            local_extent,
            extent,
            next: None,
        })
    }

    #[inline]
    pub fn transform(&self) -> Transform {
        Transform { position: self.position, rotation: unit_rotation(self.rotation.into()) }
    }

    /// Joins it to its pose in the next record, which stands at `index` there. Gives a box that holds it on the way,
    /// unless `extent` still does.
    #[inline]
    pub fn link(&mut self, next: &Self, index: usize) -> Option<Extent> {
        debug_assert_eq!(self.id, next.id);
        if next.teleported || next.life != self.life {
            return None;
        }
        self.next = Some(index as u32);
        if self.hitboxes.is_empty() {
            return None;
        }
        let from = self.extent;
        let to = if self.morphs_into(next) {
            next.extent
        } else {
            // It arrives with the hitboxes that it has now, so this box holds those in any rotation.
            Extent { center: next.position.as_vec3a(), half: Vec3A::splat(self.reach) }.padded(0.0)
        };
        let swing = self.swing(next);
        Some(Extent::between(from.min().min(to.min()) - swing, from.max().max(to.max()) + swing))
    }

    /// Whether each of its hitboxes can blend into the one at the same index of `next`.
    #[inline]
    pub fn morphs_into(&self, next: &Self) -> bool {
        self.layout == next.layout && self.hitboxes.len() == next.hitboxes.len()
    }

    /// At least how far the turn to `next` takes any point of it off a straight line, even one that moves within it.
    #[inline]
    fn swing(&self, next: &Self) -> f32 {
        // Neither is NaN, and a comparison is cheaper than `max`.
        let reach = if self.reach > next.reach { self.reach } else { next.reach };
        let cosine = (self.rotation.dot(next.rotation) * self.rotation_scale * next.rotation_scale).abs();
        // The angle's square is under 10 (1 - cosine), up to half a turn. The extra millionth covers rounding.
        let angle = if self.rotation == next.rotation { 0.0 } else { (10.0 * (1.000_001 - cosine).abs()).sqrt() };
        reach * angle * (0.5 + 0.125 * angle)
    }
}

impl Target<'_> {
    /// Checks it, and gives at least how far its hitboxes reach from its position.
    pub(crate) fn reach(&self) -> Result<f32, Error> {
        Body::new(self, 0).map(|body| body.reach)
    }
}
