//! A target's own frame, placed in the world.

use glam::{DQuat, DVec3};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Transform {
    pub position: DVec3,
    /// Of unit length.
    pub rotation: DQuat,
}

impl Transform {
    pub fn to_local(self, point: DVec3) -> DVec3 {
        self.rotation.conjugate() * (point - self.position)
    }

    pub fn to_world(self, point: DVec3) -> DVec3 {
        self.position + self.rotation * point
    }
}
