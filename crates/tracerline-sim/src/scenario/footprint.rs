//! Refuses a scenario whose parts are each within their limits, but multiply to more memory than a run may take.

use std::path::Path;

use tracerline_level::Mesh;

use super::Scenario;
use crate::SimError;

const MAX_BYTES: f64 = 1.9e9;

/// What a run was measured to take, in bytes, rounded up. Each player has a client of its own.
const PER_CLIENT: f64 = 750_000.0;
const PER_POOL_SLOT: f64 = 40.0;
const PER_WEAPON_OF_A_CLIENT: f64 = 250.0;
const PER_DRAWN_TARGET: f64 = 200.0;
const PER_RECORDED_TARGET: f64 = 320.0;
const PER_RECORDED_HITBOX: f64 = 80.0;
const PER_TRIANGLE: f64 = 450.0;
const PER_RECORDED_TRIANGLE: f64 = 140.0;
const PER_TRIANGLE_OF_A_COPY: f64 = 260.0;
const PER_PACKET: f64 = 150.0;
/// An expectation keeps the event that came nearest, with up to this many names in it.
const PER_EXPECTATION: f64 = 1500.0;
const NAMES_IN_AN_EVENT: f64 = 6.0;
/// The server keeps this many seconds of records.
const HISTORY: f64 = 2.0;

/// Refuses a level from the file at `path` that can be read, but would take too much memory to play on.
#[doc(hidden)]
pub fn check_level_memory(mesh: &Mesh, path: &Path, is_recorded: bool) -> Result<(), SimError> {
    check_parts(&[level_part(mesh, is_recorded)], path)
}

pub(super) fn check(scenario: &Scenario) -> Result<(), SimError> {
    check_parts(&parts(scenario), &scenario.path)
}

fn check_parts(parts: &[(f64, &str)], path: &Path) -> Result<(), SimError> {
    let total: f64 = parts.iter().map(|(bytes, _)| bytes).sum();
    match parts.iter().max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((_, largest)) if total > MAX_BYTES => {
            let [total, limit] = [total, MAX_BYTES].map(|bytes| (bytes / 1e6).ceil());
            let cause =
                format!("would take about {total} MB to play, and the limit is {limit} MB; most is for {largest}");
            Err(SimError::file(path, cause))
        }
        _ => Ok(()),
    }
}

fn level_part(mesh: &Mesh, is_recorded: bool) -> (f64, &'static str) {
    let each = if is_recorded { PER_TRIANGLE + PER_RECORDED_TRIANGLE } else { PER_TRIANGLE };
    (mesh.triangle_count() as f64 * each, "the level's triangles")
}

fn parts(scenario: &Scenario) -> [(f64, &'static str); 8] {
    let (settings, players) = (&scenario.settings, scenario.players.len() as f64);
    let targets = players + scenario.movers.len() as f64;
    let hitboxes = scenario.players.iter().map(|player| player.hitboxes.len()).sum::<usize>() + scenario.movers.len();
    let record = targets * PER_RECORDED_TARGET + hitboxes as f64 * PER_RECORDED_HITBOX;
    let level_copies = if scenario.changes.is_empty() { 0.0 } else { players };
    let delays: f64 = scenario.players.iter().map(|player| player.link.ping + player.link.jitter).sum();
    let names = scenario.players.iter().map(|player| &player.name).chain(scenario.names.all());
    let longest_name = names.map(String::len).max().unwrap_or(0) as f64;
    [
        level_part(&scenario.mesh, scenario.recorder.is_some()),
        (players * (PER_CLIENT + scenario.weapons.len() as f64 * PER_WEAPON_OF_A_CLIENT), "the players' clients"),
        (players * settings.pool as f64 * PER_POOL_SLOT, "a `pool` for each player"),
        (players * targets * PER_DRAWN_TARGET, "the targets on each player's screen"),
        (HISTORY * settings.tick_rate * record, "the poses that are recorded at its `tick_rate`"),
        (
            level_copies * scenario.mesh.triangle_count() as f64 * PER_TRIANGLE_OF_A_COPY,
            "each player's copy of a level whose blocks appear or vanish",
        ),
        (delays * settings.tick_rate * PER_PACKET, "the packets that are on their way"),
        (scenario.expectations.len() as f64 * (PER_EXPECTATION + NAMES_IN_AN_EVENT * longest_name), "its expectations"),
    ]
}
