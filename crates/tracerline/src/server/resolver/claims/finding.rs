//! What came of a claim that was heard. Only a recording keeps it.
#![allow(missing_docs, reason = "it is hidden, and shared only with this project's report")]
#![cfg_attr(not(feature = "record"), allow(dead_code, reason = "only a recording reads it"))]

use crate::base::id::{ActorId, ShotId};
use crate::base::name::Zone;

/// Why a claim was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Denial {
    /// It came after the deadline.
    Late,
    /// The record does not have that target, in that life and with that zone.
    Absent,
    /// The pellet may not hit that target.
    Spared,
    /// The pellet was not in open flight there.
    Stopped,
    /// It lay beyond the slack throughout the window.
    TooFar,
    /// The hitbox was behind cover, or behind the pellet's start.
    Hidden,
}

#[derive(Clone, Copy, Debug)]
pub struct Finding {
    pub shot: ShotId,
    pub pellet: u16,
    pub target: ActorId,
    pub zone: Zone,
    /// `None` if it was granted.
    pub denial: Option<Denial>,
    /// From the pellet to the hitbox, in metres, in the pose of `offset` seconds after the hit. Both are 0 if the claim
    /// was refused before it was measured.
    pub gap: f64,
    pub offset: f64,
    /// Its shooter's, after this claim.
    pub lag: f64,
    pub suspicion: f64,
}
