//! What the server replicates of the bots.

use glam::DVec3;
use tracerline::{ActorId, Target};

use super::figure::targets;
use super::{Figure, Pose};

/// Every bot's pose at one tick, by rising id.
#[derive(Debug)]
pub(crate) struct Snapshot {
    pub time: f64,
    #[cfg_attr(not(any(test, feature = "udp")), expect(dead_code, reason = "only a real transport sends them"))]
    pub poses: Vec<(ActorId, Pose)>,
    pub figures: Vec<(ActorId, Figure)>,
    /// One for each figure, or none in a game that does not send them.
    pub velocities: Vec<DVec3>,
}

impl Snapshot {
    pub fn new(time: f64, poses: Vec<(ActorId, Pose)>, velocities: Vec<DVec3>) -> Self {
        Self { time, figures: poses.iter().map(|(id, pose)| (*id, Figure::new(pose))).collect(), poses, velocities }
    }

    pub fn targets(&self) -> Vec<Target<'_>> {
        targets(&self.figures)
    }
}
