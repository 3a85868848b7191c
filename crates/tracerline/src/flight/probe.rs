//! Finds the far side of a solid with a bounded number of rays, whatever an engine makes of back faces.

use glam::DVec3;

use crate::base::name::Material;
use crate::geometry::level::{Ray, RayHit};

/// How far inside a face a probing ray starts. A thinner wall needs a material with a `thickness`.
const SKIN: f64 = 0.0005;
/// The most reverse rays for one wall.
const SAMPLES: u8 = 16;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Probe {
    /// The path inside beyond which the pellet has no energy left.
    max_depth: f64,
    stage: ProbeStage,
}

#[derive(Clone, Copy, Debug)]
enum ProbeStage {
    /// A ray back out through the entry shows whether this engine reports back faces.
    BackFaceTest,
    /// A ray on through the solid, to its far side or else to the next wall.
    Forward { sees_back_faces: bool },
    /// Rays back towards the entry from ever deeper, until one starts in the open. They start before `next_wall`,
    /// so that its far side is not taken for this one's.
    Reverse {
        /// From 1 to [`SAMPLES`].
        sample: u8,
        next_wall: Option<f64>,
    },
}

/// What a probe has learnt from its last ray.
pub(crate) enum Finding {
    /// It needs another ray.
    Undecided,
    /// The solid goes on beyond where the pellet's energy ends.
    TooThick,
    /// The solid ends after `depth`, and the flight goes on from `resume`.
    Exit { depth: f64, resume: f64, material: Material },
}

impl Probe {
    /// `gap` is the open air between the solid and one that the pellet has just left.
    pub fn new(max_depth: f64, gap: f64) -> Self {
        // The far side of a wall that touches this one would pass for a back face. Reverse rays suit every engine.
        let touches_last = gap < 4.0 * SKIN;
        let stage =
            if touches_last { ProbeStage::Forward { sees_back_faces: false } } else { ProbeStage::BackFaceTest };
        Self { max_depth, stage }
    }

    /// The ray that it needs next.
    pub fn ray(&self, entry: DVec3, direction: DVec3) -> Ray {
        let (depth, heading, length) = match self.stage {
            ProbeStage::BackFaceTest => (SKIN, -direction, 4.0 * SKIN),
            ProbeStage::Forward { .. } => (SKIN, direction, self.max_depth),
            ProbeStage::Reverse { sample, next_wall } => {
                let depth = self.sample_depth(sample, next_wall);
                (depth, -direction, depth - 0.5 * SKIN)
            }
        };
        Ray { origin: (entry + direction * depth).into(), direction: heading.into(), length }
    }

    /// Takes that ray's hit. `material` is the one that the pellet entered.
    pub fn answer(&mut self, hit: Option<RayHit>, direction: DVec3, material: Material) -> Finding {
        // A distance of 0 says only that the ray started inside a collider.
        let face = hit.filter(|hit| hit.distance > 0.0);
        let faces_away = |face: RayHit| DVec3::from(face.normal).dot(direction) > 0.0;
        match (self.stage, face) {
            (ProbeStage::BackFaceTest, _) => self.stage = ProbeStage::Forward { sees_back_faces: face.is_some() },
            (ProbeStage::Forward { sees_back_faces: true }, None) => return Finding::TooThick,
            (ProbeStage::Forward { sees_back_faces }, Some(face)) if sees_back_faces || faces_away(face) => {
                let depth = SKIN + face.distance;
                // A flight resumes just before another wall, so that it meets that one, and otherwise in the open.
                let meets_another = face.material != material && !faces_away(face);
                let resume = if meets_another { depth - 0.5 * SKIN } else { depth + 2.0 * SKIN };
                return Finding::Exit { depth, resume, material };
            }
            (ProbeStage::Forward { .. }, _) => {
                self.stage = ProbeStage::Reverse { sample: 1, next_wall: face.map(|face| SKIN + face.distance) };
            }
            (ProbeStage::Reverse { sample, next_wall }, Some(face)) => {
                let start = self.sample_depth(sample, next_wall);
                let depth = start - face.distance;
                return Finding::Exit { depth, resume: start.min(depth + 2.0 * SKIN), material: face.material };
            }
            (ProbeStage::Reverse { sample: SAMPLES, next_wall }, None) => {
                // With no gap before it, the next wall is where this one ends.
                let Some(depth) = next_wall else { return Finding::TooThick };
                return Finding::Exit { depth, resume: depth - 0.5 * SKIN, material };
            }
            (ProbeStage::Reverse { sample, next_wall }, None) => {
                self.stage = ProbeStage::Reverse { sample: sample + 1, next_wall }
            }
        }
        Finding::Undecided
    }

    /// The samples crowd towards the entry, where a gap between two walls matters most.
    fn sample_depth(&self, sample: u8, next_wall: Option<f64>) -> f64 {
        debug_assert!((1..=SAMPLES).contains(&sample));
        let fraction = f64::from(sample) / f64::from(SAMPLES);
        SKIN + next_wall.map_or(self.max_depth, |depth| (depth - 1.5 * SKIN).max(0.0)) * fraction * fraction
    }
}
