//! Finds the places in a level where bots can stand and see each other.

use glam::DVec3;
use tracerline_level::{Mesh, TriangleLevel};

use super::figure::STANDING_EYE;
use super::{cast, sees};
use crate::SimError;

const SAMPLES: usize = 1500;
/// Bots count as near each other within this many metres.
const NEAR: f64 = 25.0;
/// The upward share of the normal of the steepest floor.
pub(super) const STEEPEST: f64 = 0.7;

/// A level, with the places in it that bots walk between.
#[derive(Debug)]
pub struct Grounds {
    level: TriangleLevel,
    /// Never empty.
    pub(super) spots: Vec<DVec3>,
    pub(super) seed: u64,
}

impl Grounds {
    /// Finds floors for this many bots. Fewer bots keep to a smaller part of the level, so that they meet.
    pub fn new(mesh: &Mesh, bots: usize, seed: u64) -> Result<Self, SimError> {
        let (level, mut random) = (TriangleLevel::new(mesh), fastrand::Rng::with_seed(seed));
        // Floors face up, unless the whole level is wound the other way.
        let mut spots = [1.0, -1.0]
            .into_iter()
            .map(|up| sample_floors(mesh, &level, up, &mut random))
            .find(|spots| !spots.is_empty())
            .ok_or_else(|| {
                SimError::Setting("the level has no floor with room for a bot to stand; +Y must be up".into())
            })?;

        let hub = keep_sociable(&mut spots, &level, &mut random);
        let radius = 9.0 * (bots as f64).sqrt();
        spots.sort_by(|a, b| a.distance_squared(hub).total_cmp(&b.distance_squared(hub)));
        spots.truncate(spots.partition_point(|spot| spot.distance(hub) <= radius).max(8));
        random.shuffle(&mut spots);
        Ok(Self { level, spots, seed })
    }

    /// The level.
    pub fn level(&self) -> &TriangleLevel {
        &self.level
    }
}

/// Random points on the level's flat triangles, evenly by area, that have room above them.
fn sample_floors(mesh: &Mesh, level: &TriangleLevel, up: f64, random: &mut fastrand::Rng) -> Vec<DVec3> {
    let (mut floors, mut area): (Vec<(f64, [DVec3; 3])>, f64) = (Vec::new(), 0.0);
    for [a, b, c] in mesh.triangles().map(|triangle| triangle.corners.map(DVec3::from)) {
        let normal = (b - a).cross(c - a) * up;
        if normal.y > STEEPEST * normal.length() {
            area += normal.y;
            floors.push((area, [a, b, c]));
        }
    }
    let sample = |_| {
        let share = area * random.f64();
        let &(_, [a, b, c]) = floors.get(floors.partition_point(|&(sum, _)| sum < share))?;
        let (along, across) = (random.f64().sqrt(), random.f64());
        Some(a.lerp(b.lerp(c, across), along)).filter(|&spot| has_room(level, spot))
    };
    (0..4 * SAMPLES).filter_map(sample).take(SAMPLES).collect()
}

fn has_room(level: &TriangleLevel, spot: DVec3) -> bool {
    let eye = spot + DVec3::Y * STANDING_EYE;
    let [a, b, c, d] = [DVec3::X, DVec3::Z, DVec3::NEG_X, DVec3::NEG_Z].map(|side| (eye, side * 0.5));
    spot.abs().max_element() < 5e5
        && cast(level, [(spot + DVec3::Y * 0.02, DVec3::Y * 2.0), a, b, c, d]).iter().all(Option::is_none)
}

/// Drops the spots that see few others, such as those inside a solid. Gives the one that sees the most.
fn keep_sociable(spots: &mut Vec<DVec3>, level: &TriangleLevel, random: &mut fastrand::Rng) -> DVec3 {
    const TRIES: usize = 12;
    let eye = DVec3::Y * STANDING_EYE;
    let company = |&spot: &DVec3| {
        let near: Vec<DVec3> = spots.iter().copied().filter(|other| other.distance(spot) < NEAR).collect();
        let seen = (0..TRIES).filter(|_| sees(level, spot + eye, near[random.usize(..near.len())] + eye));
        (seen.count() * near.len(), spot)
    };
    let mut ranked: Vec<(usize, DVec3)> = spots.iter().map(company).collect();
    ranked.sort_by_key(|&(company, _)| std::cmp::Reverse(company));
    *spots = ranked[..(2 * ranked.len()).div_ceil(3)].iter().map(|&(_, spot)| spot).collect();
    spots[0]
}
