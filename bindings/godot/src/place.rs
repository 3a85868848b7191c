//! Where a node is, and where it is drawn.

use glam::{Affine3A, Mat3A, Quat, Vec3A};
use godot::classes::Engine;
use godot::prelude::*;

use crate::convert::affine;
use crate::engine::{Interpolation, minor_version};

/// A transform without its scale.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Place {
    pub position: Vec3A,
    pub rotation: Quat,
}

impl Place {
    pub fn of(transform: Transform3D) -> Self {
        let (_, rotation, position) = affine(transform).to_scale_rotation_translation();
        // One that is scaled to nothing has no rotation.
        let rotation = if rotation.is_finite() { rotation.normalize() } else { Quat::IDENTITY };
        Self { position: position.into(), rotation }
    }

    pub fn to_local(self, point: Vec3A) -> Vec3A {
        self.rotation.conjugate() * (point - self.position)
    }

    pub fn to_world(self, point: Vec3A) -> Vec3A {
        self.position + self.rotation * point
    }

    /// A world transform as seen from here.
    pub fn relative(self, transform: Transform3D) -> Affine3A {
        let (back, transform) = (Mat3A::from_quat(self.rotation.conjugate()), affine(transform));
        Affine3A { matrix3: back * transform.matrix3, translation: back * (transform.translation - self.position) }
    }
}

/// A frame that is drawn between two physics ticks.
#[derive(Clone, Copy)]
pub struct Between {
    interpolation: Interpolation,
    frame: u64,
    fraction: f32,
    /// From Godot 4.5 on, the engine's answer dates from the start of the frame.
    answers_early: bool,
}

impl Between {
    /// `None` if nodes are drawn where they are.
    pub fn now(tree: &Gd<SceneTree>, interpolation: Option<Interpolation>) -> Option<Self> {
        let engine = Engine::singleton();
        let interpolation = interpolation.filter(|_| tree.is_physics_interpolation_enabled())?;
        (!engine.is_in_physics_frame()).then(|| Self {
            interpolation,
            frame: engine.get_process_frames(),
            fraction: engine.get_physics_interpolation_fraction() as f32,
            answers_early: minor_version() >= 5,
        })
    }
}

/// Follows a node under physics interpolation.
///
/// The engine works out the interpolated transform as a frame starts, and again after the last script has run.
/// A `MultiplayerSynchronizer` or a `lerp` moves the node in between, so that move is added here as the engine will.
#[derive(Default)]
pub struct Trail {
    /// As this frame started.
    settled: Option<Transform3D>,
    /// As it was last seen, in a frame or after a tick.
    latest: Option<Transform3D>,
    frame: u64,
}

impl Trail {
    pub fn end_tick(&mut self, global: Transform3D) {
        self.latest = Some(global);
    }

    pub fn drawn(&mut self, node: &Gd<Node3D>, global: Transform3D, between: Between) -> Place {
        if self.frame != between.frame {
            self.frame = between.frame;
            self.settled = self.latest;
        }
        self.latest = Some(global);
        let answer = between.interpolation.transform(node);
        let Some(settled) = self.settled.filter(|&settled| settled != global && between.answers_early) else {
            return Place::of(answer);
        };
        // For a node that stood still as the frame started, the answer is its present transform.
        let start = Place::of(if answer == global { settled } else { answer });
        let (from, to) = (Place::of(settled), Place::of(global));
        let share = if node.is_physics_interpolated() { between.fraction } else { 1.0 };
        let turn = Quat::IDENTITY.slerp(to.rotation * from.rotation.conjugate(), share);
        Place {
            position: start.position + (to.position - from.position) * share,
            rotation: (turn * start.rotation).normalize(),
        }
    }
}
