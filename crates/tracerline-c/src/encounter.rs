//! The rules' say when a pellet or its splash touches something.

use tracerline::Encounter;

use crate::change::TlChange;
use crate::poses::team_out;
use crate::shot::TlSource;
use crate::space::{Space, TlVec3};
use crate::status::Fallible;

/// A pellet or its splash at a target, a mover or a field, before anything has come of it.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TlEncounter {
    /// The library's `sizeof(TlEncounter)`.
    pub size: u32,
    /// Who has the credit.
    pub owner: u32,
    /// The shot and the pellet.
    pub source: TlSource,
    /// When.
    pub time: f64,
    /// The pellet's centre; for splash, the hitbox's nearest point.
    pub at: TlVec3,
    /// The pellet's; zero for splash.
    pub velocity: TlVec3,
    /// What it would do there, before the decision's `extra_damage`.
    pub damage: f64,
    /// Its owner's team, or 0.
    pub team: u32,
    /// What it has met.
    pub target: u32,
    /// The life that that was in.
    pub life: u32,
    /// The hitbox's zone.
    pub zone: u32,
    /// A mover's material, `TL_MATERIAL_FIELD` for a field, or 0 for a target.
    pub material: u32,
    /// 1 if it is the pellet's splash, and not the pellet.
    pub splash: u32,
}

impl TlEncounter {
    pub(crate) fn of(encounter: &Encounter<'_>, space: &Space) -> Self {
        Self {
            size: size_of::<Self>() as u32,
            owner: encounter.source.owner.0,
            source: encounter.source.into(),
            time: encounter.time,
            at: space.vector_out(encounter.at),
            velocity: space.vector_out(encounter.velocity),
            damage: encounter.damage,
            team: team_out(encounter.team),
            target: encounter.target.0,
            life: encounter.life,
            zone: encounter.zone.0,
            material: encounter.material.map_or(0, |material| material.0),
            splash: encounter.splash.into(),
        }
    }
}

/// The game's word on an encounter. As it starts, the weapon decides, and a field lets the pellet through.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TlDecision {
    /// The library's `sizeof(TlDecision)`.
    pub size: u32,
    /// Set it to let the pellet through for good, with no damage and no impact. A mover that lets splash through
    /// shields nobody from it.
    pub pass: u32,
    /// The share by which the damage grows from here on, splash included; for splash, that of this one hit.
    pub extra_damage: f64,
}

impl TlDecision {
    /// A part that is out of range is left out, and the others hold.
    pub(crate) fn carry_out(self, change: TlChange, encounter: &mut Encounter<'_>, space: &Space) -> Fallible {
        if self.pass != 0 {
            encounter.pass();
        }
        let scaled = encounter.scale_damage(1.0 + self.extra_damage);
        if let Some(change) = change.to_core(space)? {
            encounter.change(change)?;
        }
        Ok(scaled?)
    }
}
