//! The game's own decisions about one shot.

use crate::base::id::{ActorId, Team};
use crate::model::claim::Tolerance;

pub(crate) const MAX_DAMAGE_SCALE: f64 = 1e6;

/// What the game decides about one shot. Only the owner goes over the network.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Terms {
    /// Multiplies its damage, splash included. Default 1.
    pub damage_scale: f64,
    /// The game's own value, such as a damage effect. It comes back on the server's events for the shot.
    pub tag: u64,
    /// Targets and movers that it passes through.
    pub ignore: [Option<ActorId>; 4],
    /// The team that it spares, not the one that it hurts; by default, that of the shooter's recorded pose.
    pub team: Option<Team>,
    /// How far the shooter's own body is ahead of the shot's time. Its splash meets the body there.
    pub body_lead: f64,
    /// How far its shooter's claims are believed; `None` leaves it to the server alone. A client's request starts with
    /// the match's tolerance. It has no effect in a match without claims, nor on a clamped shot.
    pub claims: Option<Tolerance>,
    /// Who has the credit, if not the shooter, such as a turret's builder. The shot then passes both, and goes by the
    /// owner's team.
    pub owner: Option<ActorId>,
    /// How much older its time might have been and still not clamped, which a claim's window may not exceed. It is
    /// negative for a clamped shot.
    pub(crate) rewind_left: f64,
}

impl Terms {
    pub(crate) const DEFAULT: Self = Self {
        damage_scale: 1.0,
        tag: 0,
        ignore: [None; 4],
        team: None,
        body_lead: 0.0,
        claims: None,
        owner: None,
        rewind_left: f64::INFINITY,
    };

    /// Whether they come from a request that has been checked, and not from the game.
    pub(crate) fn is_a_players(&self) -> bool {
        self.rewind_left < f64::INFINITY
    }

    pub(crate) fn takes_claims(&self) -> bool {
        self.claims.is_some() && self.rewind_left >= 0.0
    }
}

impl Default for Terms {
    fn default() -> Self {
        Self::DEFAULT
    }
}
