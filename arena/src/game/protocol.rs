//! What the arena itself sends. Shots and poses are the plugin's business.

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use serde::{Deserialize, Serialize};

use super::movement::{Body, Input};
use super::weapons::GUNS;

pub const FULL_HEALTH: u8 = 100;
/// The most inputs in one message.
pub const MOST_INPUTS: usize = 64;

/// A player or a bot.
#[derive(Component, Clone, Debug, Serialize, Deserialize)]
#[require(Health, Loadout)]
pub struct Fighter {
    pub name: String,
    pub team: usize,
}

#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Health(pub u8);

impl Default for Health {
    fn default() -> Self {
        Self(FULL_HEALTH)
    }
}

#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Loadout {
    /// An index into `GUNS`.
    pub in_hand: usize,
    pub rounds: [u8; GUNS.len()],
    pub reloading: bool,
    /// It has the power-up.
    pub overcharged: bool,
}

impl Default for Loadout {
    fn default() -> Self {
        Self { in_hand: 0, rounds: GUNS.map(|gun| gun.magazine), reloading: false, overcharged: false }
    }
}

impl Loadout {
    pub fn can_fire(&self, gun: usize) -> bool {
        !self.reloading && self.rounds[gun] > 0
    }
}

/// Kills by team.
#[derive(Component, Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Score(pub [u32; 2]);

/// How many times slower than real time the match runs.
#[derive(Component, Clone, Copy, Debug, Serialize, Deserialize)]
pub struct SlowMotion(pub u8);

/// A window, by its place in the map. It is whole while it has `Cover`.
#[derive(Component, Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Pane(pub usize);

#[derive(Component, Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Door;

/// A wall that stops only the other team's shots.
#[derive(Component, Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Barrier {
    pub team: usize,
    pub center: Vec3,
    pub yaw: f32,
    pub health: f32,
}

impl Barrier {
    pub const SIZE: Vec3 = Vec3::new(4.0, 2.4, 0.1);
    pub const FULL_HEALTH: f32 = 250.0;
}

#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PowerUp {
    pub ready: bool,
}

/// A player's newest inputs, repeated until the server has used them.
#[derive(Message, Debug, Serialize, Deserialize)]
pub struct Inputs {
    /// The number of the last.
    pub newest: u32,
    pub inputs: Vec<Input>,
}

/// A player's body after the server used its input of this number.
#[derive(Message, Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Correction {
    /// Counts the server's corrections, which may arrive in any order.
    pub serial: u32,
    pub used: u32,
    pub life: u32,
    pub body: Body,
}

/// A player's name, its barrier, and its switches that the server must know of.
#[derive(Message, Clone, Debug, Serialize, Deserialize)]
pub enum Wish {
    Name(String),
    Rewind(bool),
    Overlay(bool),
    Claims(bool),
    RaiseBarrier,
    ToggleFirefight,
}

#[derive(Message, Clone, Debug, Serialize, Deserialize)]
pub struct Kill {
    pub killer: Option<Fighter>,
    pub victim: Fighter,
    pub weapon: String,
    pub headshot: bool,
}

pub fn plugin(app: &mut App) {
    app.replicate::<Fighter>()
        .replicate::<Health>()
        .replicate::<Loadout>()
        .replicate::<Score>()
        .replicate::<SlowMotion>()
        .replicate::<Pane>()
        .replicate::<Door>()
        .replicate::<Barrier>()
        .replicate::<PowerUp>()
        .add_client_message::<Inputs>(Channel::Unreliable)
        .add_client_message::<Wish>(Channel::Ordered)
        .add_server_message::<Kill>(Channel::Ordered)
        .add_server_message::<Correction>(Channel::Unreliable)
        .make_message_independent::<Correction>();
}
