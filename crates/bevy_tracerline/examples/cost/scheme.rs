//! What is measured, and what each scheme says of its work.

use bevy::prelude::*;
use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use crate::script::ShotKey;

/// A way of doing bullets.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Scheme {
    /// The scene alone, which the others are measured against.
    Nothing,
    NothingWithCrates,
    Ours,
    OursWithCrates,
    /// Its crates have no `ActorNumber`, and so stay in the level.
    OursWithTracedCrates,
    /// An entity for each bullet, and a collider for each hitbox.
    Entities,
    /// An entity for each bullet, and one collider for each figure.
    EntitiesTuned,
}

impl Scheme {
    pub const RIVALS: [Self; 2] = [Self::Entities, Self::EntitiesTuned];

    pub fn is_ours(self) -> bool {
        matches!(self, Self::Ours | Self::OursWithCrates | Self::OursWithTracedCrates)
    }

    pub fn has_crates(self) -> bool {
        matches!(self, Self::NothingWithCrates | Self::OursWithCrates | Self::OursWithTracedCrates)
    }

    /// The same scene with no shots.
    pub fn baseline(self) -> Self {
        if self.has_crates() { Self::NothingWithCrates } else { Self::Nothing }
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Side {
    Server,
    Client,
}

/// As it is written on the command line.
pub fn name_of(value: &impl ValueEnum) -> String {
    value.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}

#[derive(Resource, Default, Debug, Serialize, Deserialize)]
pub struct Counts {
    pub in_flight: usize,
    /// For our client, those of its own shots that the server confirmed.
    pub hits: usize,
    /// If it is given, each hit is noted in it: the shot, the player that was hit, and the zone.
    pub found: Option<Vec<(ShotKey, usize, u32)>>,
}
