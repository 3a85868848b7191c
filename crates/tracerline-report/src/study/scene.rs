//! What a shot is studied against, and who in it the shot may hit.

use std::collections::VecDeque;

use tracerline::{Environment, TargetPose, Weapon, Weapons};

use super::case::Case;
use super::timeline::Timeline;
use crate::patch::Patch;

/// The part of the match that a shot is studied against.
#[derive(Clone, Copy)]
pub(crate) struct Scene<'a> {
    pub weapons: &'a Weapons,
    pub environment: &'a Environment,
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
