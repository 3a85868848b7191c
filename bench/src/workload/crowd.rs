//! The test kit's bots, which run, strafe, jump and crouch on the arena with 16 hitboxes each.

use tracerline::{ActorId, Target};
use tracerline_sim::{Figure, Grounds, Walker};

use super::Stage;

/// Ticks of walking before anything starts. In a large crowd, several start on one spot.
const SCATTER: usize = 120;

pub struct Crowd {
    grounds: Grounds,
    walkers: Vec<Walker>,
}

impl Crowd {
    pub fn new(stage: &Stage, count: usize) -> anyhow::Result<Self> {
        let grounds = Grounds::new(&stage.mesh, count, 1)?;
        let walkers = (0..count as u32).map(|number| Walker::new(&grounds, number)).collect();
        let mut crowd = Self { walkers, grounds };
        crowd.advance(SCATTER);
        Ok(crowd)
    }

    pub fn advance(&mut self, ticks: usize) {
        for walker in &mut self.walkers {
            (0..ticks).for_each(|_| walker.step(&self.grounds));
        }
    }

    pub fn poses(&self) -> Vec<Figure> {
        self.walkers.iter().map(|walker| Figure::new(&walker.pose())).collect()
    }

    pub fn velocity(&self, index: usize) -> [f64; 3] {
        self.walkers[index].velocity()
    }
}

/// Each one's id is its index.
pub fn targets(poses: &[Figure]) -> Vec<Target<'_>> {
    (0..).zip(poses).map(|(id, pose)| pose.target(ActorId(id))).collect()
}

pub fn eye(pose: &Figure) -> [f64; 3] {
    pose.target(ActorId(0)).eye
}
