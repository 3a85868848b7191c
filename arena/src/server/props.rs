//! The doors, the glass and the power-up.

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use bevy_tracerline::{Actor, Blast, Cover, Life, Strike};

use super::Tick;
use super::combat::Hands;
use crate::game::body::CHEST;
use crate::game::map::{DOOR_SIZE, DOORS, GLASS, PANES, POWER_UP_AT};
use crate::game::movement::Body;
use crate::game::protocol::{Door, Pane, PowerUp};

/// The damage that breaks a pane.
const PANE_STRENGTH: f32 = 55.0;
const BLAST_BREAKS_WITHIN: f32 = 4.0;
const REGLAZE_SECONDS: f32 = 15.0;
const DOOR_CYCLE_SECONDS: f64 = 6.0;
const OVERCHARGE_SECONDS: f32 = 12.0;
const POWER_UP_RETURNS_AFTER: f32 = 18.0;

#[derive(Component, Default)]
struct Wear {
    damage: f32,
    broken_for: f32,
}

/// Where a door is when it is shut.
#[derive(Component)]
struct Shut(Vec3);

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn)
        .add_systems(FixedUpdate, (slide_doors, (wear_glass, break_glass).chain(), offer_power_up).in_set(Tick::Rules));
}

fn spawn(mut commands: Commands) {
    commands.spawn_batch((0..PANES).map(|index| (Replicated, Pane(index), GLASS, Wear::default())));
    // An actor that is cover stops bullets where each shooter saw it.
    commands.spawn_batch(DOORS.map(|at| (Replicated, Door, Actor::default(), Cover::new("metal"), Shut(at))));
    commands.spawn((Replicated, PowerUp { ready: true }));
}

fn slide_doors(mut doors: Query<(&mut Transform, &Shut)>, time: Res<Time>) {
    let swing = ops::sin((time.elapsed_secs_f64() / DOOR_CYCLE_SECONDS).fract() as f32 * std::f32::consts::TAU);
    let open = SmoothStepCurve.sample_clamped(0.5 + swing);
    for (mut transform, &Shut(at)) in &mut doors {
        transform.translation = at + Vec3::X * at.x.signum() * DOOR_SIZE.x * open;
    }
}

fn wear_glass(
    mut strikes: MessageReader<Strike>,
    mut blasts: MessageReader<Blast>,
    mut panes: Query<(&mut Wear, &Transform)>,
) {
    for strike in strikes.read() {
        if let Some((mut wear, _)) = strike.cover.and_then(|cover| panes.get_mut(cover).ok()) {
            wear.damage += strike.damage;
        }
    }
    for blast in blasts.read() {
        let near = panes.iter_mut().filter(|(_, pane)| pane.translation.distance(blast.at) < BLAST_BREAKS_WITHIN);
        near.for_each(|(mut wear, _)| wear.damage = PANE_STRENGTH);
    }
}

/// Taking `Cover` away is all that it needs: the plugin replicates that, and each side changes its level.
fn break_glass(mut commands: Commands, mut panes: Query<(Entity, &mut Wear, Has<Cover>)>, time: Res<Time>) {
    for (pane, mut wear, whole) in &mut panes {
        if !whole {
            wear.broken_for += time.delta_secs();
        }
        if whole && wear.damage >= PANE_STRENGTH {
            commands.entity(pane).remove::<Cover>();
        } else if wear.broken_for > REGLAZE_SECONDS {
            commands.entity(pane).insert((GLASS, Wear::default()));
        }
    }
}

fn offer_power_up(
    mut power_up: Single<&mut PowerUp>,
    mut fighters: Query<(&Body, &Life, &mut Hands)>,
    time: Res<Time>,
    mut away: Local<f32>,
) {
    *away = (*away - time.delta_secs()).max(0.0);
    let touches = |body: &Body| (body.feet + CHEST).distance(POWER_UP_AT) < 1.3;
    if *away == 0.0
        && let Some((.., mut hands)) = fighters.iter_mut().find(|(body, life, _)| life.is_alive() && touches(body))
    {
        (hands.overcharge, *away) = (OVERCHARGE_SECONDS, POWER_UP_RETURNS_AFTER);
    }
    power_up.set_if_neq(PowerUp { ready: *away == 0.0 });
}
