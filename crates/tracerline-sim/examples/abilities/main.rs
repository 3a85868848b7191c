//! Plays every recipe of docs/cookbook.md on a bad link, and checks it. `cargo test` runs it too.
//!
//! What a game would write is in `weapons.toml` and `recipes.rs`. The other files set the scenes and check the results.

mod bombs;
mod checks;
mod defences;
mod guns;
mod missiles;
mod recipes;
mod screen;
mod stage;

use std::panic::catch_unwind;

const SEEDS: u64 = 8;

/// It takes the seed of the network, and panics if a check fails.
type Play = fn(u64) -> Result<(), tracerline::Error>;

const PLAYS: &[(&str, Play)] = &[
    ("accelerating rocket", missiles::accelerating),
    ("homing missile", missiles::homing),
    ("guided missile", missiles::guided),
    ("boomerang", missiles::boomerang),
    ("cooked grenade", bombs::cooked),
    ("grenade on a lift", bombs::on_a_lift),
    ("bomb on a wall and a door", bombs::on_cover),
    ("bomb on a limb", bombs::on_a_limb),
    ("bomb whose carrier dies or leaves", bombs::dropped),
    ("remote detonation", bombs::remote),
    ("proximity mine", bombs::mine),
    ("cluster bomb", bombs::cluster),
    ("fixed-pattern shotgun", guns::pattern),
    ("burst rifle", guns::burst),
    ("one cooldown", guns::cooldown),
    ("wave that grows", guns::wave),
    ("continuous beam", guns::beam),
    ("chain lightning", guns::lightning),
    ("kill cam", guns::kill_cam),
    ("healing orb", defences::healing),
    ("barrier that breaks", defences::barrier),
    ("barrier in a blast", defences::barrier_in_a_blast),
    ("deflect", defences::deflect),
    ("fields", defences::fields),
    ("rocket that is shot down", defences::shot_down),
    ("turret", defences::turret),
];

fn main() {
    let mut failures = 0;
    for &(name, play) in PLAYS {
        match (0..SEEDS).find(|&seed| catch_unwind(|| play(seed).expect(name)).is_err()) {
            None => println!("{name}: holds"),
            Some(seed) => {
                println!("{name}: FAILS with seed {seed}");
                failures += 1;
            }
        }
    }
    assert_eq!(failures, 0, "some recipes fail");
}

#[test]
fn every_recipe_holds() {
    main();
}
