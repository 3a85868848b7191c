//! What is kept of a pellet that has an ability or has been changed. Other pellets pay nothing for it.

use glam::DVec3;

use crate::base::chains::Chain;
use crate::base::id::ActorId;
use crate::base::quantise::Heading;
use crate::flight::guidance::Guidance;
use crate::model::anchor::Anchor;
use crate::model::change::Change;
use crate::model::leg::Leg;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Controls {
    /// As in its course. The pellet and its extras have the rest of that.
    pub lifetime: f64,
    pub heading: Option<Heading>,
    /// Of its shot's weapon, in which its endings count their ages whatever it becomes.
    pub steps_per_second: f64,
    /// The least progress of its next relaunch, so that viewers can tell their order.
    pub next_progress: u64,
    /// How often the game has relaunched it.
    pub relaunches: u16,
    /// The changes that it has yet to reach, by rising age.
    pub orders: Chain,
    /// Its last legs, the newest first, if its shooter can ask for a change that lies back on them.
    pub trail: Chain,
    pub quarry: Option<Quarry>,
    pub guidance: Guidance,
    pub pilot: Pilot,
    /// Given while it is stuck to a target or a mover, with that one's life.
    pub anchor: Option<(Anchor, u32)>,
}

impl Controls {
    pub fn new(lifetime: f64, steps_per_second: f64) -> Self {
        Self {
            lifetime,
            heading: None,
            steps_per_second,
            next_progress: 0,
            relaunches: 0,
            orders: Chain::EMPTY,
            trail: Chain::EMPTY,
            quarry: None,
            guidance: Guidance::default(),
            pilot: Pilot::Nobody,
            anchor: None,
        }
    }
}

/// What a pellet homes on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Quarry {
    /// `life` is that at the first look.
    Target { id: ActorId, life: Option<u32> },
    /// `None` until the first is given.
    Point(Option<DVec3>),
}

/// Whether its shooter has a say in it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Pilot {
    /// The shooter has left, or the pellet has another owner, or its weapon never allowed a command.
    Nobody,
    /// It may detonate it, if its weapon is `remote`.
    Watching,
    /// It steers too, and has been heard up to the age `heard`. While it is `awaited`, no later look is taken.
    Steering { heard: f64, awaited: bool },
}

/// A change that waits for its age.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Order {
    pub age: f64,
    pub kind: OrderKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum OrderKind {
    Change(Change),
    /// This actor has died, so it carries nothing and nothing homes on it.
    Died(ActorId),
}

/// A leg that has been flown, with the heading that it was flown to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PastLeg {
    pub leg: Leg,
    pub heading: Option<Heading>,
}
