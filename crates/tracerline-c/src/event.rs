//! What a server or a resolver reports after a step.

use crate::change::TlChangeOutcome;
use tracerline::{ActorId, Event, Material, Outcome, Reason, Shot, Source};

use crate::abi::plain;
use crate::actor::TL_NO_ACTOR;
use crate::shot::TlSource;
use crate::space::{Space, TlVec3};

/// What an event is, and which of its fields are set beside `source`, `owner` and `time`.
/// Skip a kind that you do not know.
#[repr(u32)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TlEventKind {
    /// A server accepted a shot, or a weapon's `children` fired one: `at`, `direction`, `clamped`.
    #[default]
    Shot = 0,
    /// A server refused a client's shot: `at`, `direction`, `reason`.
    Refused = 1,
    /// A pellet did damage: `target`, `life`, `zone`, `material`, `damage`, `at`, `direction`, `splash`, `claimed`.
    Hit = 2,
    /// A pellet met cover: `at`, `normal`, `material`, `surface`, `outcome`, `damage`, and `target` for a mover.
    Strike = 3,
    /// A pellet with splash ended its flight: `at`. Its hits are events of their own.
    Blast = 4,
    /// The link gave up on the client `target`, which has now left. It has no source and no time.
    Dropped = 5,
    /// A flight was changed: `changed`, `at`, `velocity`, and `target` for its carrier.
    Changed = 6,
}

/// Why the server refused a shot.
#[repr(u32)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TlReason {
    /// It was not refused.
    #[default]
    None = 0,
    /// It came sooner than the weapon's rate allows.
    Rate = 1,
    /// It started too far from the shooter's eye, or beyond cover.
    Origin = 2,
    /// Its time has not come yet.
    Future = 3,
    /// It is hopelessly old.
    Stale = 4,
    /// Its shooter was dead, or it arrived too long after the death.
    Dead = 5,
    /// The game's own rules refused it.
    Game = 6,
    /// The game has not given its shooter that weapon.
    Weapon = 7,
    /// The server has no room for more pellets in flight.
    Overload = 8,
    /// It has come before, or after a later one. Only `tl_checks_fire` gives this.
    Repeat = 9,
}

impl From<Reason> for TlReason {
    fn from(reason: Reason) -> Self {
        match reason {
            Reason::Rate => Self::Rate,
            Reason::Origin => Self::Origin,
            Reason::Future => Self::Future,
            Reason::Stale => Self::Stale,
            Reason::Dead => Self::Dead,
            Reason::Weapon => Self::Weapon,
            Reason::Overload => Self::Overload,
            Reason::Repeat => Self::Repeat,
            _ => Self::Game,
        }
    }
}

/// What became of a bullet that met something.
#[repr(u32)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TlOutcome {
    /// It met nothing.
    #[default]
    None = 0,
    /// It went no further.
    Stopped = 1,
    /// It passed through.
    Pierced = 2,
    /// It ricocheted.
    Bounced = 3,
}

impl From<Outcome> for TlOutcome {
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Stopped => Self::Stopped,
            Outcome::Pierced => Self::Pierced,
            Outcome::Bounced => Self::Bounced,
        }
    }
}

/// Something that one step found. Fields that its kind does not set are 0, and `target` is then `TL_NO_ACTOR`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TlEvent {
    /// What it is.
    pub kind: TlEventKind,
    /// Who was hit, the mover that was struck, what carries the pellet, or the client that was dropped.
    pub target: u32,
    /// The shot and the pellet.
    pub source: TlSource,
    /// When. A late shot can hit earlier than the last step's time.
    pub time: f64,
    /// Where.
    pub at: TlVec3,
    /// The unit vector along which the shot left, or the bullet or the blast arrived.
    pub direction: TlVec3,
    /// The surface's unit normal, facing the pellet.
    pub normal: TlVec3,
    /// With every multiplier applied. For a strike, what it would have done to a target.
    pub damage: f64,
    /// The level's id for what was struck.
    pub surface: u64,
    /// The life that was hit. Ignore the hit if the target has respawned since.
    pub life: u32,
    /// The hitbox's zone.
    pub zone: u32,
    /// What the cover is made of; "target" for a hit.
    pub material: u32,
    /// What became of the pellet.
    pub outcome: TlOutcome,
    /// Why the shot was refused.
    pub reason: TlReason,
    /// 1 if it was splash, and not a direct hit.
    pub splash: u16,
    /// 1 if the shot's time was moved up, because it lay too far in the past.
    pub clamped: u16,
    /// 1 if the hit is what the shooter claimed, and not the server's own finding.
    pub claimed: u32,
    /// Always 0.
    pub reserved: u32,
    /// Who has the credit: the shooter, unless the shot's terms, its parent or a relaunch say otherwise.
    pub owner: u32,
    /// What became of the flight.
    pub changed: TlChangeOutcome,
    /// How it flies on; zero if it does not.
    pub velocity: TlVec3,
}
plain!(TlEvent, clamped: u16);

impl TlEvent {
    pub(crate) fn of(event: &Event, space: &Space) -> Option<Self> {
        let base = |kind: TlEventKind, source: Source, time: f64, at: [f64; 3]| Self {
            kind,
            target: TL_NO_ACTOR,
            source: source.into(),
            owner: source.owner.0,
            time,
            at: space.vector_out(at),
            ..Self::default()
        };
        let of_shot = |kind: TlEventKind, shot: &Shot, tag: u64, owner: ActorId| Self {
            kind,
            target: TL_NO_ACTOR,
            source: TlSource::of_shot(shot, tag),
            owner: owner.0,
            time: shot.time(),
            at: space.vector_out(shot.origin()),
            direction: space.direction_out(shot.direction()),
            ..Self::default()
        };
        Some(match *event {
            Event::Shot { shot, clamped, tag, owner, .. } => {
                Self { clamped: clamped.into(), ..of_shot(TlEventKind::Shot, &shot, tag, owner) }
            }
            Event::Refused { shot, reason, .. } => {
                Self { reason: reason.into(), ..of_shot(TlEventKind::Refused, &shot, 0, shot.id().shooter) }
            }
            Event::Hit(hit) => Self {
                target: hit.target.0,
                life: hit.life,
                zone: hit.zone.0,
                material: Material::TARGET.0,
                damage: hit.damage,
                direction: space.direction_out(hit.direction),
                splash: hit.splash.into(),
                claimed: hit.claimed.into(),
                ..base(TlEventKind::Hit, hit.source, hit.time, hit.at)
            },
            Event::Strike(strike) => Self {
                target: strike.mover.map_or(TL_NO_ACTOR, |mover| mover.0),
                normal: space.direction_out(strike.normal),
                material: strike.material.0,
                surface: strike.surface,
                outcome: strike.outcome.into(),
                damage: strike.damage,
                ..base(TlEventKind::Strike, strike.source, strike.time, strike.at)
            },
            Event::Blast(blast) => base(TlEventKind::Blast, blast.source, blast.time, blast.at),
            Event::Dropped { client, .. } => {
                Self { kind: TlEventKind::Dropped, target: client.0, owner: TL_NO_ACTOR, ..Self::default() }
            }
            Event::Changed(change) => Self {
                changed: TlChangeOutcome::of(change.kind)?,
                target: change.carrier.map_or(TL_NO_ACTOR, |carrier| carrier.0),
                velocity: space.vector_out(change.velocity),
                ..base(TlEventKind::Changed, change.source, change.time, change.at)
            },
            _ => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The match on reasons needs a last arm, which would hide a new one.
    #[test]
    fn every_reason_has_a_value_of_its_own_name() {
        for &reason in Reason::ALL {
            assert_eq!(format!("{:?}", TlReason::from(reason)), format!("{reason:?}"));
        }
    }
}
