//! What a recording holds.

use crate::base::id::{ActorId, ShotId, WeaponId};
use crate::base::limits::MAX_TARGETS;
use crate::base::name::Style;
use crate::geometry::level::{Bounds, Ray, RayHit};
use crate::geometry::shape::Hitbox;
use crate::model::shot::Shot;
use crate::model::target::Target;
use crate::model::weapon::definition::Weapon;
use crate::record::chunk::Tag;
use crate::record::field::Get;
use crate::record::poses::{Grain, PoseCoder};
use crate::server::event::{Event, Hit};
use crate::server::settings::ServerSettings;
use crate::server::terms::Terms;

/// One entry. Those from `Server` to `Send` are the server's calls, and `Step` to `Events` are one step.
#[derive(Clone, Debug)]
pub enum Entry {
    Name(String),
    ActorName(ActorId, String),
    LevelPart(u32, Vec<[[f64; 3]; 3]>),
    Server {
        release: String,
        protocol: u8,
        mid_match: bool,
        settings: Box<ServerSettings>,
    },
    Weapon(Box<Weapon>),
    Join(ActorId),
    Leave(ActorId),
    Give(ActorId, Vec<WeaponId>),
    Died(ActorId, f64),
    Respawned(ActorId, f64),
    LimitRewind(ActorId, Option<f64>),
    Receive(ActorId, Vec<u8>),
    Poses(f64, Vec<Pose>),
    Fire(Shot, Terms),
    LevelChanged(Bounds),
    Send,
    Step(f64, Option<Bounds>),
    Rays(Vec<(Ray, Option<RayHit>)>),
    Ruling(Ruling),
    Hidden(ShotId, ActorId),
    Events(Vec<Event>),
    /// A client's shot, with its weapon's fingerprint.
    Fired(Shot, u32),
    /// Some of the targets of a client's frame. A frame may come in two entries.
    Drawn {
        viewer: ActorId,
        frame: u64,
        time: f64,
        poses: Vec<Pose>,
    },
    PredictedHit {
        shot: ShotId,
        pellet: u16,
        target: ActorId,
    },
}

/// A target that owns its hitboxes.
#[derive(Clone, Debug)]
pub struct Pose {
    /// It has no hitboxes.
    pub bare: Target<'static>,
    pub hitboxes: Vec<Hitbox>,
}

impl Pose {
    pub fn target(&self) -> Target<'_> {
        Target { hitboxes: &self.hitboxes, ..self.bare }
    }
}

/// The game's word on a request.
#[derive(Clone, Copy, Debug)]
pub struct Ruling {
    pub claimed: Shot,
    pub terms: Terms,
    pub style: Option<Style>,
    pub least_spread_scale: f64,
    pub refused: bool,
}

/// Whether two events are the same in all that a recording keeps.
pub fn same_event(first: &Event, second: &Event) -> bool {
    match (first, second) {
        (Event::Hit(first), Event::Hit(second)) => Hit { ending: second.ending, ..*first } == *second,
        _ => first == second,
    }
}

/// A client's shot, with its weapon's id in the server's table.
pub fn with_weapon(shot: Shot, weapon: WeaponId) -> Shot {
    Shot { weapon, ..shot }
}

impl Entry {
    /// Bytes that are left over are the fields of a later release.
    pub(crate) fn read(tag: Tag, input: &mut &[u8], coder: &mut PoseCoder) -> Option<Self> {
        fn get<T: Get>(input: &mut &[u8]) -> Option<T> {
            T::get(input)
        }
        let mut poses = |grain: Grain, input: &mut &[u8]| -> Option<Vec<Pose>> {
            let count = usize::get(input).filter(|&count| count <= MAX_TARGETS)?;
            (0..count).map(|_| coder.get(grain, input).map(|(bare, hitboxes)| Pose { bare, hitboxes })).collect()
        };
        Some(match tag {
            Tag::End => return None,
            Tag::Name => Self::Name(get(input)?),
            Tag::ActorName => Self::ActorName(get(input)?, get(input)?),
            Tag::LevelPart => Self::LevelPart(get(input)?, get(input)?),
            Tag::Server => {
                let (release, protocol, mid_match, settings) = get(input)?;
                Self::Server { release, protocol, mid_match, settings: Box::new(settings) }
            }
            Tag::Weapon => Self::Weapon(Box::new(get(input)?)),
            Tag::Join => Self::Join(get(input)?),
            Tag::Leave => Self::Leave(get(input)?),
            Tag::Give => Self::Give(get(input)?, get(input)?),
            Tag::Died => Self::Died(get(input)?, get(input)?),
            Tag::Respawned => Self::Respawned(get(input)?, get(input)?),
            Tag::LimitRewind => Self::LimitRewind(get(input)?, get(input)?),
            Tag::Receive => Self::Receive(get(input)?, get(input)?),
            Tag::Poses => Self::Poses(get(input)?, poses(Grain::Exact, input)?),
            Tag::Fire => Self::Fire(get(input)?, get(input)?),
            Tag::LevelChanged => Self::LevelChanged(get(input)?),
            Tag::Send => Self::Send,
            Tag::Step => Self::Step(get(input)?, get(input)?),
            Tag::Rays => Self::Rays(get(input)?),
            Tag::Ruling => {
                let (claimed, terms, style, least_spread_scale, refused) = get(input)?;
                Self::Ruling(Ruling { claimed, terms, style, least_spread_scale, refused })
            }
            Tag::Hidden => Self::Hidden(get(input)?, get(input)?),
            Tag::Events => Self::Events(get(input)?),
            Tag::Fired => Self::Fired(get(input)?, get(input)?),
            Tag::Drawn => {
                let (viewer, frame, time) = get(input)?;
                Self::Drawn { viewer, frame, time, poses: poses(Grain::Drawn, input)? }
            }
            Tag::PredictedHit => Self::PredictedHit { shot: get(input)?, pellet: get(input)?, target: get(input)? },
        })
    }
}
