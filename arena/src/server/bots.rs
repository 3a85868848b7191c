//! Bots. They make the same inputs as players, and the plugin fires their guns on the server.

use std::f32::consts::{PI, TAU};

use bevy::prelude::*;
use bevy_tracerline::tracerline::Speed;
use bevy_tracerline::{Gun, LevelRays, Life, Lock, WeaponTable};

use super::Tick;
use super::combat::{Hands, fighter};
use crate::game::body::{CHEST, EYE, angles};
use crate::game::map::{GLASS, REACH};
use crate::game::movement::{Body, Input, Obstacles};
use crate::game::protocol::{Fighter, Loadout};
use crate::game::weapons::{GUNS, OVERCHARGE};
use crate::options::Options;

const FIREFIGHT_BOTS: usize = 64;
const NAMES: [&str; 8] = ["Anvil", "Bolt", "Cinder", "Drift", "Echo", "Flint", "Gale", "Halo"];
/// The guns that bots take in turn.
const FAVOURITES: [u8; 9] = [0, 0, 1, 0, 3, 4, 2, 0, 0];
/// Radians a second.
const TURN_RATE: f32 = 4.0;
/// The most that a bot's aim is off, in radians.
const SHAKE: f32 = 0.09;

#[derive(Resource)]
pub struct Roster {
    pub firefight: bool,
}

#[derive(Component, Default)]
struct Bot {
    number: usize,
    goal: Vec3,
    target: Option<Entity>,
    error: Vec2,
    /// Seconds until it looks round again.
    patience: f32,
}

pub fn plugin(app: &mut App) {
    let firefight = app.world().resource::<Options>().firefight;
    app.insert_resource(Roster { firefight })
        .add_systems(FixedUpdate, muster.run_if(resource_changed::<Roster>).in_set(Tick::Rules))
        .add_systems(FixedUpdate, (think, act).chain().in_set(Tick::Move));
}

fn muster(mut commands: Commands, roster: Res<Roster>, options: Res<Options>, bots: Query<(Entity, &Bot)>) {
    let wanted = if roster.firefight { FIREFIGHT_BOTS } else { options.bots.into() };
    bots.iter().filter(|(_, bot)| bot.number >= wanted).for_each(|(entity, _)| commands.entity(entity).despawn());
    for number in bots.count()..wanted {
        let name = format!("{}-{}", NAMES[number % NAMES.len()], number + 1);
        commands.spawn((fighter(name, (number + 1) % 2), Bot { number, ..default() }));
    }
}

fn think(
    mut bots: Query<(&mut Bot, &Body, &Fighter)>,
    all: Query<(Entity, &Body, &Fighter, &Life)>,
    level: LevelRays,
    time: Res<Time>,
) {
    let spread = || Vec2::new(fastrand::f32(), fastrand::f32()) * 2.0 - 1.0;
    for (mut bot, body, own) in &mut bots {
        bot.patience -= time.delta_secs();
        if bot.patience > 0.0 {
            continue;
        }
        (bot.patience, bot.error) = (0.3 + 0.4 * fastrand::f32(), spread() * SHAKE);
        let stuck = body.velocity.xz().length() < 2.0;
        if stuck || body.feet.xz().distance(bot.goal.xz()) < 3.0 || fastrand::f32() < 0.1 {
            bot.goal = (spread() * REACH * Vec2::new(0.85, 0.6)).extend(0.0).xzy();
        }
        let eye = body.feet + EYE;
        let sees = |other: &Body| {
            Dir3::new_and_length(other.feet + CHEST - eye).is_ok_and(|(direction, length)| {
                level.ray(eye, direction, length).is_none_or(|hit| hit.material == GLASS.material())
            })
        };
        let mut enemies: Vec<_> =
            all.iter().filter(|(.., other, life)| other.team != own.team && life.is_alive()).collect();
        enemies.sort_by_cached_key(|(_, other, ..)| other.feet.distance_squared(eye) as u32);
        bot.target = enemies.iter().take(6).find(|(_, other, ..)| sees(other)).map(|&(entity, ..)| entity);
    }
}

fn act(
    mut bots: Query<(Entity, &Bot, &mut Hands, &mut Gun, &Loadout, &Life)>,
    mut bodies: Query<&mut Body>,
    obstacles: Res<Obstacles>,
    table: Res<WeaponTable>,
    time: Res<Time>,
) {
    for (entity, bot, mut hands, mut gun, loadout, _) in bots.iter_mut().filter(|(.., life)| life.is_alive()) {
        let target = bot.target.and_then(|target| bodies.get(target).ok()).copied();
        let Ok(mut body) = bodies.get_mut(entity) else { continue };
        let weapon = table.id(&gun.weapon).and_then(|id| table.get(id));
        let wanted = target.zip(weapon).map_or(angles((bot.goal - body.feet).with_y(0.0)), |(target, weapon)| {
            let offset = target.feet + CHEST - (body.feet + EYE);
            let flight = if let Speed::Finite(speed) = weapon.speed { offset.length() / speed as f32 } else { 0.0 };
            let drop = 0.5 * 9.81 * weapon.gravity_scale as f32 * flight * flight;
            angles(offset + target.velocity.with_y(0.0) * flight * 0.7 + Vec3::Y * drop) + bot.error
        });
        let off = Vec2::new((wanted.x - body.yaw + PI).rem_euclid(TAU) - PI, wanted.y - body.pitch);
        let turn = off.clamp_length_max(TURN_RATE * time.delta_secs());
        let way = Quat::from_rotation_y(-body.yaw) * (bot.goal - body.feet).with_y(0.0).normalize_or_zero();
        let input = Input {
            walk: [(way.x * 100.0) as i8, (way.z * -100.0) as i8],
            yaw: body.yaw + turn.x,
            pitch: body.pitch + turn.y,
            jump: fastrand::f32() < 0.004,
            gun: FAVOURITES[bot.number % FAVOURITES.len()],
            reload: target.is_none(),
        };
        body.step(&input, &obstacles);
        hands.obey(&input);
        gun.weapon = GUNS[loadout.in_hand].name.into();
        gun.style = loadout.overcharged.then_some(OVERCHARGE);
        gun.lock = bot.target.map(Lock::Actor);
        gun.held = target.is_some() && off.length() < 0.25 && loadout.can_fire(loadout.in_hand);
    }
}
