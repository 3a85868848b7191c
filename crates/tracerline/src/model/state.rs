//! What a viewer is told in place of the history that it has missed.

use crate::model::course::CourseChange;
use crate::model::leg::Leg;

/// How a pellet flies on. It has met nothing more up to the age of its ending.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct FlightState {
    /// The start of its arc, to the bit, so that it bounces as on other screens. `None` if its launch leads there.
    pub arc: Option<Leg>,
    /// It stands for every turn before this age.
    pub turned_at: f32,
    /// What differs from its shot's course.
    pub course: CourseChange,
    /// The age from which the lifetime of a new weapon counts.
    pub rearmed_at: f32,
    pub server_traced: bool,
}

impl FlightState {
    pub const AS_LAUNCHED: Self = Self {
        arc: None,
        turned_at: 0.0,
        course: CourseChange { heading: None, owner: None, weapon: None },
        rearmed_at: 0.0,
        server_traced: false,
    };
}

/// Why a viewer is told of a shot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Telling {
    /// It has just been fired. Its endings follow.
    Fired,
    /// It was flying before the viewer came, or was near. The state of each pellet follows.
    InAir,
    /// The viewer has lost news, and may or may not have the shot. The state of each pellet follows.
    Again,
}

/// Says that a client's gap is being repaired. It is in every packet until the client is known to have the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct RepairNotice {
    /// Counts the client's repairs, and wraps.
    pub round: u8,
    /// The number of the client's first shot that had not been judged when it began.
    pub first_later: u32,
    /// The client has acknowledged every state.
    pub is_done: bool,
}
