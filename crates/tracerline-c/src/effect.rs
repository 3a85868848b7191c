//! What a client or a pool gives the game to draw.

use tracerline::{Effect, ReleaseCause, Source, Speed, Struck, Tracer, TracerHandle, Weapons};

use crate::abi::plain;
use crate::actor::TL_NO_ACTOR;
use crate::event::{TlOutcome, TlReason};
use crate::shot::TlSource;
use crate::space::{Space, TlVec3, TlVec3f};

/// One bullet in one frame. Its positions are relative to the frame's `origin`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TlTracer {
    /// The bullet.
    pub head: TlVec3f,
    /// The end of its streak, which never reaches behind the muzzle or the last bounce.
    pub tail: TlVec3f,
    /// For an instant shot it is the unit direction.
    pub velocity: TlVec3f,
    /// Seconds of flight, as drawn.
    pub age: f32,
    /// Under the pool's capacity, so it can index the game's own pool of models or trails.
    pub slot: u32,
    /// Counts the slot's uses.
    pub generation: u32,
    /// Its shot, pellet, weapon and style.
    pub source: TlSource,
    /// 1 if this machine's player fired it.
    pub own: u32,
    /// Always 0.
    pub reserved: u32,
    /// Who has the credit, which a relaunch can change.
    pub owner: u32,
    /// Always 0.
    pub padding: u32,
}
plain!(TlTracer, reserved: u32);

impl TlTracer {
    pub(crate) fn of(tracer: &Tracer, space: &Space, weapons: &Weapons) -> Self {
        let [head, tail, velocity] = [tracer.head, tracer.tail, tracer.velocity].map(|vector| vector.map(f64::from));
        let instant = weapons.get(tracer.source.weapon).is_some_and(|weapon| weapon.speed == Speed::Instant);
        Self {
            head: space.vector_out(head).into(),
            tail: space.vector_out(tail).into(),
            velocity: if instant { space.direction_out(velocity) } else { space.vector_out(velocity) }.into(),
            age: tracer.age,
            slot: tracer.handle.slot,
            generation: tracer.handle.generation,
            source: tracer.source.into(),
            own: tracer.own.into(),
            reserved: 0,
            owner: tracer.source.owner.0,
            padding: 0,
        }
    }
}

/// What an effect is, and which of its fields are set beside `source`. Skip a kind that you do not know.
#[repr(u32)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TlEffectKind {
    /// A shot leaves its gun: `at`, `direction`.
    #[default]
    Muzzle = 0,
    /// A slot starts to show a pellet: `slot`, `generation`. Reset whatever the game keeps for it.
    Activate = 1,
    /// A slot is free again: `slot`, `generation`, `cause`.
    Release = 2,
    /// A pellet meets something: `cue`, `at`, `direction`, `normal`, `material`, `outcome`, `predicted`, and `target`
    /// or `surface`.
    Impact = 3,
    /// An impact or a blast that was shown did not happen: `at`. Remove its decal.
    Retract = 4,
    /// A pellet with splash bursts: `at`.
    Blast = 5,
    /// Another player's pellet passes the listener: `at`.
    NearMiss = 6,
    /// The server found that a pellet which this player owns did damage: `target`, `zone`, `damage`, `splash`.
    /// Its source has no weapon and no style.
    Confirm = 7,
    /// The server refused this player's shot: `reason`. Its source has no weapon and no style.
    Refuse = 8,
    /// A shot cannot be drawn, because this machine lacks its weapon: `fingerprint`.
    MissingWeapon = 9,
}

/// Why a tracer's slot was freed.
#[repr(u32)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TlReleaseCause {
    /// The effect is not a release.
    #[default]
    None = 0,
    /// It met something that stopped it.
    Impact = 1,
    /// Its range or its lifetime ran out.
    Expired = 2,
    /// The pool needed its slot.
    Evicted = 3,
    /// The server refused its shot, or the game released it.
    Cancelled = 4,
    /// The server's game, its shooter or its proximity fuse ended it.
    Ended = 5,
}

/// Something to show or play, once. Fields that its kind does not set are 0, and `target` is then `TL_NO_ACTOR`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TlEffect {
    /// What it is.
    pub kind: TlEffectKind,
    /// The target or the mover that was met.
    pub target: u32,
    /// The shot and the pellet.
    pub source: TlSource,
    /// Where, in the world.
    pub at: TlVec3,
    /// The unit vector that the shot is fired along, or that the pellet came in along.
    pub direction: TlVec3,
    /// The surface's unit normal; on a target, the way that the pellet came from.
    pub normal: TlVec3,
    /// What the server found.
    pub damage: f64,
    /// The level's own id for what was met.
    pub surface: u64,
    /// The tracer's slot.
    pub slot: u32,
    /// Counts the slot's uses.
    pub generation: u32,
    /// `tl_name` of the cue that the weapon names for this material and style.
    pub cue: u32,
    /// What was met; "target" for a target that takes damage.
    pub material: u32,
    /// Where on the target.
    pub zone: u32,
    /// That of the server's definition.
    pub fingerprint: u32,
    /// Why the slot was freed.
    pub cause: TlReleaseCause,
    /// What became of the pellet.
    pub outcome: TlOutcome,
    /// Why the shot was refused.
    pub reason: TlReason,
    /// 1 if it was splash, and not a direct hit.
    pub splash: u16,
    /// 1 if it is this player's own and the server has not vouched for it yet. It may be retracted.
    pub predicted: u16,
    /// Who has the credit; `TL_NO_ACTOR` for a confirmation, a refusal and a missing weapon.
    pub owner: u32,
    /// Always 0.
    pub padding: u32,
}
plain!(TlEffect, predicted: u16);

impl TlEffect {
    pub(crate) fn of(effect: &Effect, space: &Space) -> Option<Self> {
        use TlEffectKind as Kind;
        let base = |kind: Kind, source: TlSource| Self {
            kind,
            target: TL_NO_ACTOR,
            source,
            owner: TL_NO_ACTOR,
            ..Self::default()
        };
        let owned = |kind: Kind, source: Source| Self { owner: source.owner.0, ..base(kind, source.into()) };
        let placed =
            |kind: Kind, source: Source, at: [f64; 3]| Self { at: space.vector_out(at), ..owned(kind, source) };
        let slotted = |kind: Kind, source: Source, TracerHandle { slot, generation }: TracerHandle| Self {
            slot,
            generation,
            ..owned(kind, source)
        };
        Some(match *effect {
            Effect::Muzzle { source, at, direction, .. } => {
                Self { direction: space.direction_out(direction), ..placed(Kind::Muzzle, source, at) }
            }
            Effect::Activate { source, handle, .. } => slotted(Kind::Activate, source, handle),
            Effect::Release { source, handle, cause, .. } => {
                let cause = match cause {
                    ReleaseCause::Impact => TlReleaseCause::Impact,
                    ReleaseCause::Expired => TlReleaseCause::Expired,
                    ReleaseCause::Evicted => TlReleaseCause::Evicted,
                    ReleaseCause::Ended => TlReleaseCause::Ended,
                    _ => TlReleaseCause::Cancelled,
                };
                Self { cause, ..slotted(Kind::Release, source, handle) }
            }
            Effect::Impact(impact) => {
                let (target, surface) = match impact.struck {
                    Struck::Target(id) | Struck::Mover { id, .. } => (id.0, 0),
                    Struck::Level { surface, .. } => (TL_NO_ACTOR, surface),
                };
                Self {
                    target,
                    surface,
                    cue: impact.cue.0,
                    direction: space.direction_out(impact.direction),
                    normal: space.direction_out(impact.normal),
                    material: impact.struck.material().0,
                    outcome: impact.outcome.into(),
                    predicted: impact.predicted.into(),
                    ..placed(Kind::Impact, impact.source, impact.at)
                }
            }
            Effect::Retract { source, at, .. } => placed(Kind::Retract, source, at),
            Effect::Blast { source, at, .. } => placed(Kind::Blast, source, at),
            Effect::NearMiss { source, at, .. } => placed(Kind::NearMiss, source, at),
            Effect::Confirm { hit, tag, .. } => Self {
                target: hit.target.0,
                zone: hit.zone.0,
                damage: hit.damage.into(),
                splash: hit.splash.into(),
                ..base(Kind::Confirm, TlSource { pellet: hit.pellet, ..TlSource::of_id(hit.shot, tag) })
            },
            Effect::Refuse { shot, reason, tag, .. } => {
                Self { reason: reason.into(), ..base(Kind::Refuse, TlSource::of_id(shot, tag)) }
            }
            Effect::MissingWeapon { shot, fingerprint, .. } => {
                Self { fingerprint, ..base(Kind::MissingWeapon, TlSource::of_id(shot, 0)) }
            }
            _ => return None,
        })
    }
}
