//! What a shot is studied against, and who in it the shot may hit.

use std::collections::VecDeque;

use tracerline::{ClaimSettings, Environment, TargetPose, Tolerance, Weapon, Weapons};

use super::case::Case;
use super::timeline::Timeline;
use crate::patch::Patch;

/// A pellet waits for its shooter's word on up to this much of its flight beyond a target, in seconds.
const WORD_BEYOND: f64 = 0.1;

/// The part of the match that a shot is studied against.
#[derive(Clone, Copy)]
pub(crate) struct Scene<'a> {
    pub weapons: &'a Weapons,
    pub environment: &'a Environment,
    pub claims: Option<ClaimSettings>,
    pub server: &'a Timeline,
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
    pub weapon: &'a Weapon,
}

impl<'a> Subject<'a> {
    /// What its shooter drew, if that was being recorded when it was fired.
    pub fn screen(&self) -> Option<&'a Timeline> {
        self.scene.screen.filter(|_| self.case.seen)
    }

    /// `None` if the shot took no claims.
    pub fn tolerance(&self) -> Option<Tolerance> {
        let is_unclamped = self.case.flown()?.time() <= self.case.requested.time();
        self.case.terms.claims.filter(|_| self.scene.claims.is_some() && is_unclamped)
    }

    /// The age up to which the recording has all that came of the shot. Beyond it a pellet may wait for a claim.
    pub(super) fn resolved_age(&self) -> f64 {
        let Self { case, scene, .. } = self;
        let flown = scene.server.known_until - case.shot().time() + 1e-6;
        let Some(claims) = scene.claims.filter(|_| self.tolerance().is_some()) else { return flown };
        let overdue = scene.server.known_until - case.arrived - claims.deadline - WORD_BEYOND;
        if overdue > claims.horizon { flown } else { overdue.min(flown) }
    }

    pub(super) fn may_hit(&self, pose: &TargetPose<'_>) -> bool {
        self.is_other_target(pose) && !self.is_teammate(pose) && !self.case.terms.ignore.contains(&Some(pose.id()))
    }

    /// Whether it is neither cover nor the shooter.
    pub(super) fn is_other_target(&self, pose: &TargetPose<'_>) -> bool {
        pose.material().is_none() && pose.id() != self.case.requested.id().shooter
    }

    /// Nobody is, under friendly fire.
    pub(super) fn is_teammate(&self, pose: &TargetPose<'_>) -> bool {
        if self.scene.environment.friendly_fire || pose.team().is_none() {
            return false;
        }
        let shot = self.case.shot();
        let team = self.case.terms.team.or_else(|| self.scene.server.last_pose(shot.id().shooter, shot.time())?.team());
        pose.team() == team
    }
}
