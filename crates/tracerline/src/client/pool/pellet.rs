//! What a pool keeps of a shot, and of each of its pellets.

use glam::{DVec3, Vec3};

use crate::base::chains::Chain;
use crate::base::id::ActorId;
use crate::client::effect::{ReleaseCause, TracerHandle};
use crate::client::pool::course::Survey;
use crate::flight::curve::Curve;
use crate::model::shot::{Shot, Source};
use crate::rewind::sweep::FriendFilter;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    /// Its time has not come yet on this screen.
    Waiting,
    Started,
    Cancelled,
}

/// How far a tracer is drawn behind its true age. The lag shrinks evenly to nothing.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ease {
    until: f64,
    /// The lag that is lost in a second.
    rate: f64,
}

impl Ease {
    pub const NONE: Self = Self { until: 0.0, rate: 0.0 };

    pub fn new(lag: f64, from: f64, catch_up: f64) -> Self {
        // A tracer that is ahead of its true place slows down, and never flies backwards.
        let until = from + catch_up.max(-1.25 * lag);
        if catch_up > 0.0 && until > from { Self { until, rate: lag / (until - from) } } else { Self::NONE }
    }

    #[inline]
    pub fn lag(&self, view_time: f64) -> f64 {
        if self.until > view_time { self.rate * (self.until - view_time) } else { 0.0 }
    }
}

/// What every frame reads comes first, so that it takes fewer cache lines.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
pub(crate) struct KnownShot {
    pub time: f64,
    /// Its weapon's, unless it is this player's own.
    pub lead: f64,
    pub gravity_scale: f64,
    pub ease: Ease,
    pub tag: u64,
    /// The age by which its tracers have left the muzzle's line for the ray, if they meet nothing sooner.
    pub converged: f32,
    pub instant: bool,
    pub own: bool,
    pub shot: Shot,
    pub stage: Stage,
    /// The server has accepted it; always true of others' shots.
    pub accepted: bool,
    /// Its time had already passed on this screen when it came.
    pub late: bool,
    pub first_pellet: u32,
    pub active_pellets: u16,
    /// Names the last time that it finished, since an ending can revive it.
    pub finishes: u32,
    /// From the ray to the drawn muzzle.
    pub muzzle_offset: Vec3,
    /// Given while its pellets are tested against the poses on screen.
    pub friends: Option<FriendFilter>,
    /// Before this age nothing is shown. A shot that has one gets no flash and no easing.
    pub quiet_until: Option<f64>,
}

impl KnownShot {
    /// Its true age on this screen.
    #[inline]
    pub fn age(&self, view_time: f64, body_lead: f64) -> f64 {
        view_time + self.lead * body_lead - self.time
    }

    /// The age at which it is to be drawn, which lags its true age while it catches up.
    #[inline]
    pub fn eased_age(&self, view_time: f64, body_lead: f64) -> f64 {
        self.age(view_time, body_lead) - self.ease.lag(view_time)
    }

    #[inline]
    pub fn source(&self, pellet: &PoolPellet) -> Source {
        Source::of(&self.shot, pellet.index, self.tag)
    }
}

/// What is known of a pellet's way. All but the last are plain: one parabola that stops at the first thing it meets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Route {
    /// It has met nothing as far as it has been traced.
    Open,
    /// With the slot of its [`Wall`](super::plain::Wall).
    Wall(u32),
    Target(ActorId),
    /// With the slot of its [`Path`].
    Eventful(u32),
}

/// What has become of a plain pellet's impact.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shown {
    NotYet,
    Yes,
    /// It came too late, or the flight just ran out.
    Skipped,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct PoolPellet {
    pub shot: u32,
    pub index: u16,
    pub route: Route,
    pub launch_velocity: DVec3,
    /// The age that has been drawn.
    pub age: f64,
    /// The age up to which the level has been traced; infinite once the flight's end is known.
    pub traced: f64,
    /// The age at which it has landed. For a plain one that has not, the age at which it will if nothing new is found.
    pub end: f64,
    /// How its flight ended, once that has been drawn.
    pub landed: Option<ReleaseCause>,
    pub shown: Shown,
    pub tracer: Option<TracerHandle>,
    /// It was evicted or released, and gets no tracer again.
    pub hidden: bool,
    /// It has been moved in some frame.
    pub moved: bool,
    pub has_missed: bool,
    pub active: bool,
    /// The next of its shot.
    pub next: u32,
}

/// Where a pellet is drawn.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    pub position: DVec3,
    pub velocity: DVec3,
    /// The age at which its streak starts, and that of the first thing that is known to happen to it.
    pub streak_from: f64,
    pub first_mark: f64,
}

/// How far an eventful pellet's marks have been played.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Progress {
    pub place: Place,
    /// The age at which its marks must next be looked at, and the one up to which its hits have been predicted.
    pub review_at: f64,
    pub predicted: f64,
    pub curve: Curve,
    /// Its curve is not that of its launch.
    pub turned: bool,
}

/// What only an eventful pellet has.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Path {
    pub progress: Progress,
    pub survey: Survey,
    pub marks: Chain,
}
