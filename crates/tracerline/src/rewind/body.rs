//! One target in one record.

use glam::{DVec3, Vec3, Vec3A, Vec4};

use crate::base::error::Error;
use crate::base::id::{ActorId, Team};
use crate::base::limits::{self, MAX_HITBOXES};
use crate::base::name::Material;
use crate::geometry::enclosure::Enclosure;
use crate::geometry::extent::Extent;
use crate::geometry::rotation::{check_rotation, unit_rotation};
use crate::geometry::transform::Transform;
use crate::model::target::Target;
use crate::rewind::rigs::Posture;

/// How a body gets to the next record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Onward {
    /// It is not there, or has teleported or has a new life. It holds still until then.
    Stays,
    /// It arrives with the hitboxes that it has now, since those there are of other kinds.
    Moves,
    /// Its hitboxes blend too.
    Morphs,
}

/// A [`Target`] that has been checked and stored. What the origin's check reads lies in its first cache line.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub(crate) struct Body {
    pub id: ActorId,
    pub life: u32,
    pub eye: DVec3,
    pub rides: Option<ActorId>,
    /// Given if it is a mover.
    pub material: Option<Material>,
    pub team: Option<Team>,
    pub teleported: bool,
    pub onward: Onward,
    /// Its index in the next record, unless it stays.
    pub next: u16,
    pub posture: Posture,
    position: DVec3,
    /// As it was given, since platforms round a vector's length differently.
    rotation: [f32; 4],
    /// A box round its hitboxes, in its own frame.
    local_center: Vec3,
    local_half: Vec3,
}

// It is most of a history's memory.
const _: () = assert!(size_of::<Body>() == 128);

impl Body {
    /// The target has passed [`Target::check_but_hitboxes`].
    #[inline]
    pub fn new(target: &Target<'_>, posture: Posture, local_extent: Extent) -> Self {
        Self {
            id: target.id,
            life: target.life,
            eye: target.eye.into(),
            rides: target.rides,
            material: target.material,
            team: target.team,
            teleported: target.teleported,
            onward: Onward::Stays,
            next: 0,
            posture,
            position: target.position.into(),
            rotation: target.rotation,
            local_center: local_extent.center.into(),
            local_half: local_extent.half.into(),
        }
    }

    #[inline]
    pub fn transform(&self) -> Transform {
        Transform { position: self.position, rotation: unit_rotation(self.rotation) }
    }

    #[inline]
    pub fn local_extent(&self) -> Extent {
        Extent { center: self.local_center.into(), half: self.local_half.into() }
    }

    /// A box round its hitboxes, in the world.
    #[inline]
    pub fn extent(&self) -> Extent {
        let rotation = Vec4::from(self.rotation);
        self.local_extent().placed(self.position, rotation * rotation.length_recip())
    }

    /// A box that holds it on its way to `next`. `from` and `to` are the extents of the two.
    #[inline]
    pub fn swept_extent(&self, next: &Self, from: Extent, to: Extent) -> Extent {
        let reach = self.local_extent().reach();
        let to = match self.onward {
            Onward::Morphs => to,
            // This box holds its present hitboxes in any rotation.
            _ => Extent { center: next.position.as_vec3a(), half: Vec3A::splat(reach) }.padded(0.0),
        };
        let swing = if self.rotation == next.rotation { 0.0 } else { self.swing(next, reach) };
        Extent::between(from.min().min(to.min()) - swing, from.max().max(to.max()) + swing)
    }

    /// At least how far the turn to `next` takes any point of it off a straight line, even one that moves within it.
    #[inline]
    fn swing(&self, next: &Self, reach: f32) -> f32 {
        let reach = reach.max(next.local_extent().reach());
        let (from, to) = (Vec4::from(self.rotation), Vec4::from(next.rotation));
        let cosine = (from.dot(to) * from.length_recip() * to.length_recip()).abs();
        // The angle's square is under 10 (1 - cosine), up to half a turn. The extra millionth covers rounding.
        let angle = (10.0 * (1.000_001 - cosine).abs()).sqrt();
        reach * angle * (0.5 + 0.125 * angle)
    }
}

impl Target<'_> {
    #[inline]
    pub(crate) fn check_but_hitboxes(&self) -> Result<(), Error> {
        // Compared as integers first, since this runs for every target.
        if self.hitboxes.len() > MAX_HITBOXES {
            limits::count("a target's number of hitboxes", self.hitboxes.len(), 0, MAX_HITBOXES)?;
        }
        check_rotation("a target's rotation", self.rotation)?;
        limits::position("a target's position", self.position)?;
        limits::position("a target's eye", self.eye).map(drop)
    }

    /// Checks it, and gives at least how far its hitboxes reach from its position.
    pub(crate) fn reach(&self) -> Result<f32, Error> {
        self.check_but_hitboxes()?;
        Ok(Enclosure::of(self.hitboxes)?.reach())
    }
}
