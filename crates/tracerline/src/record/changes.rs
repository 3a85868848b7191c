//! Changes to flights as a recording keeps them: the game's, its rules' and the shooters'.

use crate::base::error::Error;
use crate::base::id::{ActorId, ShotId};
use crate::base::quantise::{MAX_TIMESTAMP, Point};
use crate::model::change::{Change, Relaunch};
use crate::model::command::{Command, CommandKind};
use crate::record::field::{Get, Input, Put};
use crate::record::layout::record;
use crate::server::encounter::{Decision, Encounter};
use crate::server::resolver::Resolver;

record!(Relaunch { velocity, owner, weapon });
record!(Decision { damage_scale, passes, change });
record!(Meeting { shot, pellet, target, splash, time, decision });

/// An encounter in which the rules had a say.
#[derive(Clone, Copy, Debug)]
pub struct Meeting {
    shot: ShotId,
    pellet: u16,
    target: ActorId,
    splash: bool,
    time: f64,
    decision: Decision,
}

impl Meeting {
    /// `None` if the rules left it alone. `asked` is the encounter as they were given it.
    pub(crate) fn decided(asked: Self, encounter: &Encounter<'_>) -> Option<Self> {
        (encounter.decision != Decision::NONE).then_some(Self { decision: encounter.decision, ..asked })
    }

    pub(crate) fn asked(encounter: &Encounter<'_>) -> Self {
        let Encounter { source, target, splash, time, decision, .. } = *encounter;
        Self { shot: source.shot, pellet: source.pellet, target, splash, time, decision }
    }

    /// The pellet that it is about.
    pub fn pellet(&self) -> (ShotId, u16) {
        (self.shot, self.pellet)
    }

    /// The change that the rules made, and when.
    pub fn change(&self) -> Option<(f64, Change)> {
        self.decision.change.map(|change| (self.time, change))
    }

    /// The target, if the rules kept it from being hit.
    pub fn spared(&self) -> Option<ActorId> {
        (self.decision.passes || self.decision.change.is_some()).then_some(self.target)
    }

    pub fn is_of_splash(&self) -> bool {
        self.splash
    }

    /// Decides an encounter of that pellet in the same way, if it is this one. Returns whether it is.
    pub fn repeat(&self, encounter: &mut Encounter<'_>) -> bool {
        /// A later release may find the same touch a little sooner or later, in seconds.
        const SAME_TIME: f64 = 0.002;
        let is_same = (self.target, self.splash) == (encounter.target, encounter.splash)
            && (self.time - encounter.time).abs() < SAME_TIME;
        is_same && encounter.repeat(self.decision).is_ok()
    }
}

/// The commands of one packet that passed the link's checks.
#[derive(Clone, Debug)]
pub struct Commands(Vec<Command>);

impl Commands {
    /// The shots that their shooter asks to burst.
    pub fn detonations(&self) -> impl Iterator<Item = ShotId> {
        self.0.iter().filter(|command| matches!(command.kind, CommandKind::Detonate)).map(|command| command.shot)
    }

    pub fn give_to(&self, resolver: &mut Resolver) -> Result<(), Error> {
        resolver.take_commands(&self.0)
    }
}

impl Get for Commands {
    fn get(input: &mut Input<'_>) -> Option<Self> {
        input.get().map(Self)
    }
}

impl Put for Command {
    fn put(&self, out: &mut Vec<u8>) {
        (self.shot, self.timestamp).put(out);
        match self.kind {
            CommandKind::Detonate => 0_u8.put(out),
            CommandKind::Steer(point) => (1_u8, point).put(out),
        }
    }
}

impl Get for Command {
    fn get(input: &mut Input<'_>) -> Option<Self> {
        let (shot, timestamp, code) = input.get()?;
        let is_in_range = |point: &Option<Point>| {
            point.iter().flat_map(|point| point.0).all(|step| (-Point::MAX..=Point::MAX).contains(&step))
        };
        let kind = match code {
            0_u8 => CommandKind::Detonate,
            1 => CommandKind::Steer(input.get().filter(is_in_range)?),
            _ => return None,
        };
        (-MAX_TIMESTAMP..=MAX_TIMESTAMP).contains(&timestamp).then_some(Self { shot, timestamp, kind })
    }
}

impl Put for Change {
    fn put(&self, out: &mut Vec<u8>) {
        match self {
            Self::End => 0_u8.put(out),
            Self::Burst => 1_u8.put(out),
            Self::Relaunch(relaunch) => (2_u8, relaunch).put(out),
            Self::Lock(target) => (3_u8, target).put(out),
            Self::Steer(point) => (4_u8, point).put(out),
        }
    }
}

impl Get for Change {
    fn get(input: &mut Input<'_>) -> Option<Self> {
        match input.get()? {
            0_u8 => Some(Self::End),
            1 => Some(Self::Burst),
            2 => input.get().map(Self::Relaunch),
            3 => input.get().map(Self::Lock),
            4 => input.get().map(Self::Steer),
            _ => None,
        }
    }
}
