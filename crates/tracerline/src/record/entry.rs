//! What a recording holds.

use crate::base::id::{ActorId, ShotId, WeaponId};
use crate::base::limits::MAX_TARGETS;
use crate::base::name::{Material, Style};
use crate::base::quantise::Point;
use crate::geometry::level::Bounds;
use crate::geometry::shape::Hitbox;
use crate::model::change::Change;
use crate::model::shot::Shot;
use crate::model::target::Target;
use crate::model::weapon::definition::Weapon;
use crate::record::cast::Cast;
use crate::record::changes::{Commands, Meeting};
use crate::record::chunk::Tag;
use crate::record::field::Input;
use crate::record::layout::{IfKnown, record};
use crate::record::poses::{PoseCoder, Precision};
use crate::record::word::Word;
use crate::server::event::{Event, Hit};
use crate::server::resolver::claims::finding::Finding;
use crate::server::settings::ServerSettings;
use crate::server::terms::Terms;

/// One entry. Those from `Server` to `Send` are the server's calls, and `Step` to `Events` are one step.
#[derive(Clone, Debug)]
pub enum Entry {
    /// The name of a zone or a material.
    Name(String),
    ActorName(ActorId, String),
    /// Triangles to draw, which replace those of the same part.
    LevelPart(u32, Vec<[[f64; 3]; 3]>),
    /// Comes before all else that the server writes.
    Server {
        release: String,
        /// The version of the packets in `Receive`. Nothing else in a recording depends on it.
        protocol: u8,
        /// The server had calls before the recording began.
        mid_match: bool,
        settings: Box<ServerSettings>,
    },
    Weapon(Box<Weapon>),
    /// Follows its weapon in a match with claims: how many steps of a claim's age made a second.
    ClaimSteps(WeaponId, f64),
    Join(ActorId),
    Leave(ActorId),
    Give(ActorId, Vec<WeaponId>),
    Died(ActorId, f64),
    Respawned(ActorId, f64),
    LimitRewind(ActorId, Option<f64>),
    Receive(ActorId, Vec<u8>),
    /// Follows its packet, for those who cannot read that.
    Word(Word),
    Poses(f64, Vec<Pose>),
    Fire(Shot, Terms),
    LevelChanged(Bounds),
    Change(ShotId, Option<u16>, f64, Change),
    /// Follows its packet, for those who cannot read that.
    Commands(Commands),
    Send,
    /// Begins a step, with its time and the level's bounds.
    Step(f64, Option<Bounds>),
    /// One batch, with the level's answers.
    Rays(Vec<Cast>),
    Ruling(Ruling),
    Meeting(Meeting),
    /// What came of the claims that were heard in this step.
    Findings(Vec<Finding>),
    /// The game's rules kept a shot from a viewer.
    Hidden(ShotId, ActorId),
    /// Ends a step. A step that was refused has none.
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
    /// A hit that a client showed before the server's word.
    PredictedHit {
        shot: ShotId,
        pellet: u16,
        target: ActorId,
    },
    PredictedStop(PredictedStop),
}

/// Cover that stopped or turned a pellet on its shooter's screen, before the server's word.
#[derive(Clone, Copy, Debug)]
pub struct PredictedStop {
    pub shot: ShotId,
    pub pellet: u16,
    pub at: [f64; 3],
    pub material: Material,
    pub mover: Option<ActorId>,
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
    /// The shot as the client fired it.
    pub requested: Shot,
    pub terms: Terms,
    pub style: Option<Style>,
    pub least_spread_scale: f64,
    pub refused: bool,
}

record!(Ruling { requested, terms, style, least_spread_scale, refused });

/// Whether two events are the same in all that a recording keeps.
pub fn same_event(first: &Event, second: &Event) -> bool {
    match (first, second) {
        (Event::Hit(first), Event::Hit(second)) => {
            Hit { ending: second.ending, owner_has_left: second.owner_has_left, ..*first } == *second
        }
        _ => first == second,
    }
}

/// A client's shot, with its weapon's id in the server's table.
pub fn with_weapon(shot: Shot, weapon: WeaponId) -> Shot {
    Shot { weapon, ..shot }
}

impl Entry {
    /// Bytes that are left over are the fields of a later release. A new last field is read with `Input::get_or`.
    pub(crate) fn read(tag: Tag, input: &mut Input<'_>, coder: &mut PoseCoder) -> Option<Self> {
        Some(match tag {
            Tag::End => return None,
            Tag::Name => Self::Name(input.get()?),
            Tag::ActorName => Self::ActorName(input.get()?, input.get()?),
            Tag::LevelPart => Self::LevelPart(input.get()?, input.get()?),
            Tag::Server => {
                let (release, protocol, mid_match, settings) = input.get()?;
                Self::Server { release, protocol, mid_match, settings: Box::new(settings) }
            }
            Tag::Weapon => Self::Weapon(Box::new(input.get()?)),
            Tag::ClaimSteps => Self::ClaimSteps(input.get()?, input.get()?),
            Tag::Join => Self::Join(input.get()?),
            Tag::Leave => Self::Leave(input.get()?),
            Tag::Give => Self::Give(input.get()?, input.get()?),
            Tag::Died => Self::Died(input.get()?, input.get()?),
            Tag::Respawned => Self::Respawned(input.get()?, input.get()?),
            Tag::LimitRewind => Self::LimitRewind(input.get()?, input.get()?),
            Tag::Receive => Self::Receive(input.get()?, input.get()?),
            Tag::Word => Self::Word(input.get()?),
            Tag::Poses => Self::Poses(input.get()?, get_poses(input, coder, Precision::Exact)?),
            Tag::Fire => Self::Fire(input.get()?, input.get()?),
            Tag::LevelChanged => Self::LevelChanged(input.get()?),
            Tag::Change => Self::Change(input.get()?, input.get()?, input.get()?, input.get()?),
            Tag::Commands => Self::Commands(input.get()?),
            Tag::Meeting => Self::Meeting(input.get()?),
            Tag::Findings => Self::Findings(input.get()?),
            Tag::Send => Self::Send,
            Tag::Step => Self::Step(input.get()?, input.get()?),
            Tag::Rays => Self::Rays(input.get()?),
            Tag::Ruling => Self::Ruling(input.get()?),
            Tag::Hidden => Self::Hidden(input.get()?, input.get()?),
            Tag::Events => {
                let events: Vec<IfKnown<Event>> = input.get()?;
                Self::Events(events.into_iter().filter_map(|IfKnown(event)| event).collect())
            }
            Tag::Fired => Self::Fired(input.get()?, input.get()?),
            Tag::Drawn => {
                let (viewer, frame, time) = input.get()?;
                Self::Drawn { viewer, frame, time, poses: get_poses(input, coder, Precision::Drawn)? }
            }
            Tag::PredictedHit => Self::PredictedHit { shot: input.get()?, pellet: input.get()?, target: input.get()? },
            Tag::PredictedStop => {
                let (shot, pellet, point): (_, _, Point) = input.get()?;
                let (material, mover) = input.get()?;
                Self::PredictedStop(PredictedStop { shot, pellet, at: point.position().into(), material, mover })
            }
        })
    }
}

fn get_poses(input: &mut Input<'_>, coder: &mut PoseCoder, precision: Precision) -> Option<Vec<Pose>> {
    let count = input.get::<usize>().filter(|&count| count <= MAX_TARGETS)?;
    let mut poses = Vec::new();
    for _ in 0..count {
        let (bare, hitboxes) = coder.get(precision, input)?;
        poses.push(Pose { bare, hitboxes });
    }
    Some(poses)
}
