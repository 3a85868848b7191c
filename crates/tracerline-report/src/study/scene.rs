//! What a shot is studied against.

use std::collections::{HashMap, VecDeque};

use tracerline::playback::{PASS_SECONDS, takes_claims};
use tracerline::{ClaimSettings, Environment, Lock, Tolerance, Weapon, WeaponId, Weapons};

use super::case::Case;
use super::timeline::Timeline;
use crate::patch::Patch;

/// The part of the match that a shot is studied against.
#[derive(Clone, Copy)]
pub(crate) struct Scene<'a> {
    pub weapons: &'a Weapons,
    pub environment: &'a Environment,
    pub claims: Option<ClaimSettings>,
    /// How many steps of a claim's age make a second.
    pub claim_steps: &'a HashMap<WeaponId, f64>,
    pub server: &'a Timeline,
    /// The time up to which the stored steps have flown the pellets.
    pub resolved: f64,
    /// What the shot's own shooter drew.
    pub screen: Option<&'a Timeline>,
    /// Where the server's rays met the level, by rising time.
    pub patches: &'a VecDeque<Patch>,
}

/// The shot under study, in its scene.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'a> {
    pub case: &'a Case,
    pub scene: Scene<'a>,
    /// The one that it was fired with.
    pub weapon: &'a Weapon,
}

impl<'a> Subject<'a> {
    /// What its shooter drew, if that was being recorded when it was fired.
    pub fn screen(&self) -> Option<&'a Timeline> {
        self.scene.screen.filter(|_| self.case.is_seen())
    }

    /// How much later than its shooter said the server flew it.
    pub fn clamp(&self) -> f64 {
        self.case.shot().time() - self.case.requested.time()
    }

    /// `None` if the shot took no claims.
    pub fn tolerance(&self) -> Option<Tolerance> {
        let takes_claims = takes_claims(self.scene.weapons, self.case.flown()?.weapon());
        self.case.terms.claims.filter(|_| self.scene.claims.is_some() && takes_claims && self.clamp() <= 0.0)
    }

    /// The age up to which the recording has all that came of the shot. Beyond it a pellet may wait for its shooter.
    pub(super) fn resolved_age(&self) -> f64 {
        let Self { case, scene, weapon } = self;
        let kept_back = if case.shot().lock() == Some(Lock::Steered) { weapon.max_rewind } else { 0.0 };
        let flown = scene.resolved - case.shot().time() - kept_back + 1e-6;
        let Some(claims) = scene.claims.filter(|_| self.tolerance().is_some()) else { return flown };
        let overdue = scene.resolved - case.arrived - claims.deadline - PASS_SECONDS;
        if overdue > claims.horizon { flown } else { overdue.min(flown) }
    }
}
