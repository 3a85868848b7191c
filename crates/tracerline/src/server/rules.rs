//! The game's say in a step.

use crate::base::id::ActorId;
use crate::model::shot::Shot;
use crate::server::checks::request::Request;
use crate::server::encounter::Encounter;

/// The game's say in a step. A closure that takes `&mut Request` is a set of rules too.
pub trait Rules {
    /// Called for each request that has passed the link's checks, in time order. This is the place to spend ammunition.
    fn judge(&mut self, _request: &mut Request) {}

    /// Whether a viewer may be told of a shot.
    fn shows(&mut self, _shot: &Shot, _viewer: ActorId) -> bool {
        true
    }

    /// Called when a pellet touches a target, a mover or a field, and when splash reaches a target or a mover, before
    /// any damage, blast or confirmation is made. One pellet's calls are in time order, but a step's are not.
    fn meet(&mut self, _encounter: &mut Encounter<'_>) {}
}

/// Leaves everything to the checks and the weapons.
pub(crate) struct NoRules;

impl Rules for NoRules {}

impl<F: FnMut(&mut Request)> Rules for F {
    fn judge(&mut self, request: &mut Request) {
        self(request);
    }
}
