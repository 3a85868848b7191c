//! The level, as the page draws it.

use std::collections::{HashMap, HashSet};

use glam::DVec3;
use serde::Serialize;

use super::numbers::{deltas, point};
use crate::patch::Patch;

/// With no triangles, one tile of this size is drawn in each cube of this size where a ray met the level, in metres.
const TILE: f64 = 0.4;
const MAX_TILES: usize = 200_000;

/// Triangles that stood from one time until another, or to the end.
#[derive(Default, Serialize)]
struct Part {
    from: f64,
    until: Option<f64>,
    /// Each coordinate as its change from the corner before.
    corners: Vec<i64>,
}

#[derive(Default)]
pub(crate) struct Scenery {
    parts: Vec<Part>,
    /// By the game's number for a part, the index of its newest version.
    standing: HashMap<u32, usize>,
    tiles: Vec<[[f64; 3]; 3]>,
    /// The cubes that have a tile.
    tiled: HashSet<[i32; 3]>,
}

#[derive(Serialize)]
pub(super) struct Packed {
    parts: Vec<Part>,
    tiles: bool,
}

impl Scenery {
    pub fn set_part(&mut self, part: u32, triangles: &[[[f64; 3]; 3]], now: f64) {
        if let Some(old) = self.standing.insert(part, self.parts.len()) {
            self.parts[old].until = Some(now);
        }
        self.parts.push(Part { from: now, until: None, corners: corners(triangles) });
    }

    pub fn add_patch(&mut self, patch: &Patch) {
        let wanted = self.parts.is_empty() && self.tiled.len() < MAX_TILES;
        if wanted && self.tiled.insert((patch.at / TILE).floor().as_ivec3().into()) {
            let normal = patch.normal();
            let along = normal.cross(if normal.y.abs() < 0.9 { DVec3::Y } else { DVec3::X }).normalize() * (0.5 * TILE);
            let across = normal.cross(along);
            let [a, b, c, d] = [along + across, along - across, -along - across, across - along]
                .map(|corner| (patch.at + corner).into());
            self.tiles.extend([[a, b, c], [a, c, d]]);
        }
    }

    pub(super) fn finish(self) -> Packed {
        if !self.parts.is_empty() || self.tiles.is_empty() {
            return Packed { parts: self.parts, tiles: false };
        }
        Packed { parts: vec![Part { from: f64::MIN, until: None, corners: corners(&self.tiles) }], tiles: true }
    }
}

fn corners(triangles: &[[[f64; 3]; 3]]) -> Vec<i64> {
    let finite = triangles.iter().filter(|corners| corners.as_flattened().iter().all(|number| number.is_finite()));
    deltas(finite.flatten().map(|&corner| point(corner)))
}
