//! Targets and their hitboxes, as the game passes them in.

use glam::{DQuat, DVec3};
use tracerline::{ActorId, Hitbox, Material, Target, Team, Zone};

use crate::abi::{self, plain};
use crate::actor::actor_id;
use crate::space::{Space, TlQuat, TlVec3};
use crate::status::{Fallible, TlStatus};

/// `tl_name("<field>")`. As a target's `material` it makes a field, which stops and shields nothing. The rules' `meet`
/// hears of each pellet that enters it.
pub const TL_MATERIAL_FIELD: u32 = 0xD328_82C1;
const _: () = assert!(TL_MATERIAL_FIELD == Material::FIELD.0);

/// The form of a hitbox.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TlShape {
    /// Everything within `radius` of `center`.
    Sphere = 0,
    /// Everything within `radius` of the segment from `center - half` to `center + half`, turned by `rotation`.
    Capsule = 1,
    /// A box that reaches `half` each way from `center`, turned by `rotation`.
    Cuboid = 2,
}

/// A part of a target that can be hit, relative to the target's position and rotation.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TlHitbox {
    /// A `TlShape`.
    pub shape: u32,
    /// `tl_name` of the zone, which chooses the weapon's damage multiplier.
    pub zone: u32,
    /// Its middle.
    pub center: TlVec3,
    /// For a capsule or a box.
    pub half: TlVec3,
    /// Turns a capsule or a box about its middle.
    pub rotation: TlQuat,
    /// For a sphere or a capsule.
    pub radius: f64,
}
plain!(TlHitbox, radius: f64);

/// The bits of a target's `flags`.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TlTargetFlag {
    /// It jumped here since the last record, and was nowhere in between.
    Teleported = 1,
    /// It rides or stands on the actor that `rides` names. Its own shots pass through that.
    Riding = 2,
}

/// One actor's pose at one moment.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TlTarget {
    /// Who it is. Small numbers cost fewer bits on the wire.
    pub id: u32,
    /// Change it at each respawn. A hit names the life that it struck.
    pub life: u32,
    /// 1 to 65,535, or 0 for no team.
    pub team: u32,
    /// Not 0 makes it a mover: cover of this material that is rewound, such as a door or a shield.
    pub material: u32,
    /// `TlTargetFlag` bits.
    pub flags: u32,
    /// Read only with `TL_TARGET_FLAG_RIDING`.
    pub rides: u32,
    /// Where its hitboxes start among those of the poses. Targets may share them.
    pub first_hitbox: u32,
    /// Up to 256. They move smoothly between two records that list the same shapes in the same order.
    pub hitbox_count: u32,
    /// Where its hitboxes are measured from.
    pub position: TlVec3,
    /// Turns its hitboxes about `position`.
    pub rotation: TlQuat,
    /// From `position` to where its shots start, along the world's axes.
    pub eye_offset: TlVec3,
    /// From `position` to where its gun is drawn, along the world's axes. With 0, tracers start at the shot's origin.
    pub muzzle_offset: TlVec3,
}
plain!(TlTarget, muzzle_offset: TlVec3);

/// Every target at one moment. Where a call takes one, null is an empty world.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TlPoses {
    /// `sizeof(TlPoses)`.
    pub size: u32,
    /// `sizeof(TlTarget)`.
    pub target_stride: u16,
    /// `sizeof(TlHitbox)`.
    pub hitbox_stride: u16,
    /// The length of `targets`.
    pub target_count: u32,
    /// The length of `hitboxes`.
    pub hitbox_count: u32,
    /// In any order.
    pub targets: *const TlTarget,
    /// Those of all targets.
    pub hitboxes: *const TlHitbox,
}
plain!(TlPoses, hitboxes: usize);

pub(crate) fn team_of(team: u32) -> Fallible<Option<Team>> {
    let too_great = |_| TlStatus::Invalid.because(format!("the team is {team}, but must be from 0 to 65535"));
    Ok(Some(Team(u16::try_from(team).map_err(too_great)?)).filter(|_| team != 0))
}

pub(crate) fn team_out(team: Option<Team>) -> u32 {
    team.map_or(0, |team| team.0.into())
}

fn narrow<const N: usize>(numbers: [f64; N]) -> [f32; N] {
    numbers.map(|number| number as f32)
}

impl TlHitbox {
    fn to_core(self, space: &Space) -> Fallible<Hitbox> {
        let (zone, center, radius) =
            (Zone(self.zone), space.vector_in(self.center), space.length_in(self.radius) as f32);
        let rotation = space.rotation_in(self.rotation);
        match self.shape {
            shape if shape == TlShape::Sphere as u32 => Ok(Hitbox::sphere(zone, narrow(center), radius)),
            shape if shape == TlShape::Capsule as u32 => {
                let half = DQuat::from_array(rotation).normalize() * DVec3::from(space.vector_in(self.half));
                let [a, b] = [-half, half].map(|end| narrow((DVec3::from(center) + end).into()));
                Ok(Hitbox::capsule(zone, a, b, radius))
            }
            shape if shape == TlShape::Cuboid as u32 => {
                Ok(Hitbox::cuboid(zone, narrow(center), narrow(space.size_in(self.half)), narrow(rotation)))
            }
            shape => Err(TlStatus::Invalid.because(format!("a hitbox's shape is {shape}, which is not a TlShape"))),
        }
    }
}

impl TlTarget {
    fn has(&self, flag: TlTargetFlag) -> bool {
        self.flags & flag as u32 != 0
    }

    fn point(&self, offset: TlVec3, space: &Space) -> [f64; 3] {
        let TlVec3 { x, y, z } = self.position;
        space.vector_in(TlVec3 { x: x + offset.x, y: y + offset.y, z: z + offset.z })
    }

    fn to_core<'a>(self, hitboxes: &'a [Hitbox], space: &Space) -> Fallible<Target<'a>> {
        let Self { id, flags, first_hitbox: first, hitbox_count: count, .. } = self;
        if flags & !(TlTargetFlag::Teleported as u32 | TlTargetFlag::Riding as u32) != 0 {
            return Err(TlStatus::Invalid.because(format!("target {id} has the flags {flags}, not all of them known")));
        }
        let own = hitboxes.get(first as usize..).and_then(|rest| rest.get(..count as usize)).ok_or_else(|| {
            let all = hitboxes.len();
            TlStatus::Invalid
                .because(format!("target {id} takes {count} hitboxes from index {first}, but there are {all}"))
        })?;
        let mut target = Target::new(actor_id(id)?, space.vector_in(self.position), own);
        target.rotation = narrow(space.rotation_in(self.rotation));
        target.eye = self.point(self.eye_offset, space);
        target.life = self.life;
        target.team = team_of(self.team)?;
        target.teleported = self.has(TlTargetFlag::Teleported);
        target.material = (self.material != 0).then_some(Material(self.material));
        target.rides = self.has(TlTargetFlag::Riding).then_some(ActorId(self.rides));
        Ok(target)
    }
}

type Muzzle = (ActorId, [f64; 3]);

#[derive(Default)]
pub(crate) struct PoseBuffers {
    hitboxes: Vec<Hitbox>,
    /// Empty between calls; only its memory is kept.
    targets: Vec<Target<'static>>,
    muzzles: Vec<Muzzle>,
}

impl PoseBuffers {
    /// Lends the poses to `work` in the core's form.
    pub unsafe fn lend(
        &mut self,
        poses: *const TlPoses,
        space: &Space,
        work: impl FnOnce(&[Target<'_>], &[Muzzle]) -> Fallible,
    ) -> Fallible {
        self.hitboxes.clear();
        self.muzzles.clear();
        let mut targets: Vec<Target<'_>> = std::mem::take(&mut self.targets);
        // SAFETY: the header's terms.
        unsafe {
            let poses = abi::read_or(poses, TlPoses::default())?;
            abi::read_each(poses.hitboxes, poses.hitbox_count, poses.hitbox_stride.into(), |hitbox| {
                hitbox.to_core(space).map(|hitbox| self.hitboxes.push(hitbox))
            })?;
            abi::read_each(poses.targets, poses.target_count, poses.target_stride.into(), |target| {
                if target.muzzle_offset != TlVec3::default() {
                    self.muzzles.push((ActorId(target.id), target.point(target.muzzle_offset, space)));
                }
                target.to_core(&self.hitboxes, space).map(|target| targets.push(target))
            })?;
        }
        let result = work(&targets, &self.muzzles);
        // Collecting in place keeps the memory, and ends the borrow of the hitboxes.
        targets.clear();
        self.targets = targets.into_iter().map(|target| Target::new(target.id, target.position, &[])).collect();
        result
    }
}
