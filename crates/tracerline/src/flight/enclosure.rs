//! Finds whether a pellet starts inside a solid, whatever an engine makes of rays that do.
//!
//! It looks for a face ahead that the pellet would leave by. A sheet has such a face too, so there must also be
//! something behind. A start in the open costs one ray, or two if the first chord is short.

use glam::DVec3;

use crate::base::name::Material;
use crate::flight::response::CLEARANCE;
use crate::geometry::level::{Ray, RayHit};

/// How far from the start a face is looked for, in metres.
const MAX_DEPTH: f64 = 100.0;
/// A clear first chord of this many metres is taken to reach out of any solid that it starts in.
const LONG_CHORD: f64 = 30.0;

/// The face by which the pellet would leave.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Exit {
    distance: f64,
    pub material: Material,
    pub surface: u64,
}

/// The ray that is needed next.
#[derive(Clone, Copy, Debug)]
enum Stage {
    /// On from the start, further than the first chord.
    Ahead,
    /// Back to the start from so far ahead, for engines that do not see out of a solid.
    Return(f64),
    /// Back from the start.
    Behind(Exit),
    /// On to the start from so far behind.
    Entry(Exit, f64),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Enclosure(Stage);

/// What is known of a pellet's start.
pub(crate) enum Start {
    Undecided(Enclosure),
    InTheOpen,
    Inside(Exit),
}

impl Enclosure {
    /// Begins with the first chord's ray and its answer. `reach` gives how much of a solid the pellet can cross.
    pub fn begin(ray: &Ray, hit: Option<RayHit>, reach: impl Fn(Material) -> Option<f64>) -> Start {
        if hit.is_none() && ray.length < LONG_CHORD {
            return Start::Undecided(Self(Stage::Ahead));
        }
        Self(Stage::Ahead).answer(hit, ray.direction.into(), ray.length, reach)
    }

    pub fn ray(&self, start: DVec3, heading: DVec3) -> Ray {
        let (offset, direction, length) = match self.0 {
            Stage::Ahead => (0.0, heading, LONG_CHORD),
            Stage::Return(from) => (from, -heading, from - CLEARANCE),
            Stage::Behind(_) => (0.0, -heading, MAX_DEPTH),
            Stage::Entry(_, from) => (-from, heading, from),
        };
        Ray::new((start + heading * offset).into(), direction.into(), length)
    }

    /// Takes the answer to a ray of this `length`.
    pub fn answer(
        self,
        hit: Option<RayHit>,
        heading: DVec3,
        length: f64,
        reach: impl Fn(Material) -> Option<f64>,
    ) -> Start {
        let next = |stage: Stage| Start::Undecided(Self(stage));
        let look_behind = |exit: Exit| reach(exit.material).map_or(Start::InTheOpen, |_| next(Stage::Behind(exit)));
        let clear = hit.map_or(length, |hit| hit.distance - CLEARANCE).min(MAX_DEPTH);
        let has_room = clear > 2.0 * CLEARANCE;
        let is_in_reach = |exit: Exit| reach(exit.material).is_some_and(|reach| exit.distance <= reach);
        match (self.0, hit) {
            (Stage::Ahead, Some(face)) if face.distance > 0.0 && DVec3::from(face.normal).dot(heading) > 0.0 => {
                look_behind(Exit { distance: face.distance, material: face.material, surface: face.surface })
            }
            (Stage::Ahead, _) if has_room => next(Stage::Return(clear)),
            (Stage::Return(from), Some(face)) if face.distance > 0.0 => {
                look_behind(Exit { distance: from - face.distance, material: face.material, surface: face.surface })
            }
            // A pool's floor may hide the water's own far side. To take a near sheet for a solid costs little.
            (Stage::Behind(exit) | Stage::Entry(exit, _), Some(_)) if is_in_reach(exit) => Start::Inside(exit),
            (Stage::Behind(exit) | Stage::Entry(exit, _), Some(face))
                if face.material == exit.material && is_entry(&face, heading) =>
            {
                Start::Inside(exit)
            }
            (Stage::Behind(exit), _) if has_room => next(Stage::Entry(exit, clear)),
            _ => Start::InTheOpen,
        }
    }
}

/// Whether a pellet that came along `heading` would have gone into a solid by this face.
fn is_entry(face: &RayHit, heading: DVec3) -> bool {
    face.distance > 0.0 && DVec3::from(face.normal).dot(heading) < 0.0
}
