//! The game's say in a step.

use crate::base::id::ActorId;
use crate::model::shot::Shot;
use crate::server::checks::request::Request;

/// The game's say in a step. A closure that takes `&mut Request` is a set of rules too.
pub trait Rules {
    /// Called for each request that has passed the link's checks, in time order. This is the place to spend ammunition.
    fn judge(&mut self, _request: &mut Request) {}

    /// Whether a viewer may be told of a shot.
    fn shows(&mut self, _shot: &Shot, _viewer: ActorId) -> bool {
        true
    }
}

impl<F: FnMut(&mut Request)> Rules for F {
    fn judge(&mut self, request: &mut Request) {
        self(request);
    }
}
