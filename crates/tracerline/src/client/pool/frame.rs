//! What the game tells the pool of one frame.

use glam::DVec3;

use crate::base::error::Error;
use crate::base::id::ActorId;
use crate::base::limits;
use crate::model::target::Target;

/// What is on screen in one frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Frame<'a> {
    /// The server time of the poses that are drawn.
    pub view_time: f64,
    /// The server time of this player's own predicted body, for weapons with a `lead`. Default `view_time`.
    pub body_time: f64,
    /// The poses as they are drawn, this player's too. Only its own shots are tested against them, and only the
    /// hitboxes near to those shots are read and checked in every frame.
    pub targets: &'a [Target<'a>],
    /// Where shooters' guns are drawn. The tracers of a shooter that is not listed start at its shots' origins.
    pub muzzles: &'a [(ActorId, [f64; 3])],
    /// Where near misses are heard from.
    pub listener: Option<[f64; 3]>,
    /// Tracers are given relative to this, such as the camera in a large world. Default zero.
    pub origin: [f64; 3],
}

impl<'a> Frame<'a> {
    /// A frame with every other field at its default.
    pub fn new(view_time: f64, targets: &'a [Target<'a>]) -> Self {
        Self { view_time, body_time: view_time, targets, muzzles: &[], listener: None, origin: [0.0; 3] }
    }

    /// Checks all but the targets, which are checked as they are read.
    pub(crate) fn check(&self, previous_view_time: Option<f64>) -> Result<(), Error> {
        limits::not_before("the view time", self.view_time, previous_view_time.unwrap_or(f64::NEG_INFINITY))?;
        limits::within("the body time's lead on the view time", self.body_time - self.view_time, -60.0, 60.0)?;
        limits::position("the frame's origin", self.origin)?;
        if let Some(listener) = self.listener {
            limits::position("the listener", listener)?;
        }
        for &(_, muzzle) in self.muzzles {
            limits::position("a muzzle", muzzle)?;
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn muzzle(&self, shooter: ActorId) -> Option<DVec3> {
        self.muzzles.iter().find(|&&(id, _)| id == shooter).map(|&(_, at)| DVec3::from(at))
    }
}
