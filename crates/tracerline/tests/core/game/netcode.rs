//! What a game does with the library, on its server and on its players' machines.

use std::any::Any;

use tracerline::*;

/// What one frame gave.
pub struct Drawn {
    pub effects: Vec<Effect>,
    pub tracers: Vec<Tracer>,
    /// For the server.
    pub messages: Vec<Vec<u8>>,
}

/// What the checks made of a shot, and at what time.
#[derive(Clone, Copy, Debug)]
pub struct Verdict {
    pub shot: Shot,
    pub refusal: Option<Reason>,
    pub at: f64,
}

/// A call that names no player is about `ANN`.
pub trait Netcode: Any {
    fn give(&mut self, weapons: &[WeaponId]);
    fn limit_rewind(&mut self, seconds: f64);
    fn level_changed(&mut self, bounds: Bounds);
    fn leave(&mut self);
    fn in_flight(&self) -> usize;
    fn claim_counts(&self) -> ClaimCounts;
    fn server_receives(&mut self, player: ActorId, bytes: &[u8]);
    /// In a pause there are no poses.
    fn step(
        &mut self,
        now: f64,
        poses: Option<&[Target]>,
        level: &mut dyn Level,
        rules: &mut dyn FnMut(&mut Request),
    ) -> (Vec<Verdict>, Vec<Event>);
    fn server_sends(&mut self) -> Vec<(ActorId, Vec<u8>)>;

    fn fire(&mut self, fire: &Fire) -> Option<Shot>;
    fn hold_trigger(&mut self, fire: &Fire) -> Vec<Shot>;
    fn jump_to(&mut self, view_time: f64);
    fn player_receives(&mut self, player: ActorId, bytes: &[u8]);
    fn draw(&mut self, player: ActorId, frame: &Frame, level: &mut dyn Level) -> Drawn;
}
