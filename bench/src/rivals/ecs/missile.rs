//! A replicated homing missile: the server steers it in every tick, and clients only get its position.

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use parry3d::math::Vector;
use tracerline_sim::Figure;

use super::Game;
use super::flight::{Flight, Phase, fly};
use super::replicated::{Position, copy_positions, despawn_landed};
use super::sending;
use crate::rivals::bullet::Launch;
use crate::rivals::narrow;
use crate::workload::{TICK_RATE, eye};

/// A missile flies to this far under its target's eye, in metres.
const TO_THE_CHEST: f32 = 0.45;

/// The player that a missile is after.
#[derive(Component)]
pub struct Lock(usize);

/// Each player's chest and velocity. Working them out is not timed.
#[derive(Resource, Default)]
pub struct Quarries(Vec<(Vector, Vector)>);

impl Quarries {
    pub fn new(before: &[Figure], now: &[Figure]) -> Self {
        let quarry = |(before, now)| {
            let (from, to) = (narrow(eye(before)), narrow(eye(now)));
            (to - Vector::Y * TO_THE_CHEST, (to - from) * TICK_RATE as f32)
        };
        Self(before.iter().zip(now).map(quarry).collect())
    }
}

pub fn add(app: &mut App, server: bool) {
    app.replicate::<Position>();
    if server {
        app.init_resource::<Quarries>();
        app.add_systems(Update, (steer, fly, (despawn_landed, copy_positions).run_if(sending)).chain());
    }
}

/// A missile of the first weapon, which is nobody's.
pub fn bundle(world: &World, origin: Vector, direction: Vector, target: usize) -> impl Bundle + use<> {
    let velocity = direction.normalize() * world.resource::<Game>().rules.speed(0);
    let launch = Launch { shooter: u16::MAX, origin: origin.into(), velocity: velocity.into(), ..default() };
    (launch, Flight::default(), Position::default(), Lock(target), Replicated)
}

pub fn count(world: &mut World) -> usize {
    world.query::<&Flight>().iter(world).filter(|flight| flight.phase != Phase::Landed).count()
}

fn steer(game: Res<Game>, quarries: Res<Quarries>, mut missiles: Query<(&Lock, &mut Flight)>) {
    for (lock, mut flight) in &mut missiles {
        if flight.phase == Phase::Flying {
            let (point, velocity) = quarries.0[lock.0];
            flight.bypass_change_detection().bullet.steer(&game.rules, point, velocity);
        }
    }
}
