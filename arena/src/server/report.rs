//! The players' figures, as the server counts them.

use std::io::Write;
use std::time::Duration;

use bevy::prelude::*;
use bevy::time::common_conditions::on_real_timer;
use bevy_tracerline::{RemotePlayer, ShotFired, ShotRefused};
use serde_json::json;

use crate::game::movement::Body;
use crate::game::protocol::{Fighter, Health, Loadout, Score};
use crate::game::weapons::GUNS;
use crate::options::Options;

#[derive(Component, Default)]
pub struct Tally {
    pub shots: u32,
    pub refused: u32,
    /// The health that others lost to it.
    pub damage: u32,
    pub kills: u32,
}

pub fn plugin(app: &mut App) {
    app.add_systems(Update, count);
    if app.world().resource::<Options>().json {
        app.add_systems(Update, print.after(count).run_if(on_real_timer(Duration::from_secs(1))));
    }
}

fn count(mut fired: MessageReader<ShotFired>, mut refused: MessageReader<ShotRefused>, mut tallies: Query<&mut Tally>) {
    fired.read().for_each(|shot| _ = tallies.get_mut(shot.shooter).map(|mut tally| tally.shots += 1));
    refused.read().for_each(|shot| _ = tallies.get_mut(shot.shooter).map(|mut tally| tally.refused += 1));
}

fn print(
    fighters: Query<(&Fighter, &Tally, &Body, &Health, &Loadout, Has<RemotePlayer>)>,
    score: Single<&Score>,
    time: Res<Time>,
) {
    let players: Vec<_> = fighters
        .iter()
        .filter(|&(.., player)| player)
        .map(|(fighter, Tally { shots, refused, damage, kills }, body, health, loadout, _)| {
            json!({
                "name": fighter.name, "at": body.feet, "yaw": body.yaw,
                "health": health.0, "gun": GUNS[loadout.in_hand].name,
                "shots": shots, "refused": refused, "damage": damage, "kills": kills,
            })
        })
        .collect();
    let bots = fighters.count() - players.len();
    let line = json!({ "seconds": time.elapsed().as_secs(), "score": score.0, "bots": bots, "players": players });
    // The match goes on if nobody reads.
    _ = writeln!(std::io::stdout(), "{line}");
}
