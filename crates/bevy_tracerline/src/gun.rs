//! The trigger that a game pulls.

use std::borrow::Cow;

use bevy::prelude::*;
use tracerline::{Fire, Style, WeaponId};

use crate::pose::{Pose, Poses};

/// What an [`Actor`](crate::Actor) fires, and the state of its trigger. Set it in any schedule.
///
/// The [`LocalPlayer`](crate::LocalPlayer)'s is predicted, and checked by the server. The server fires its own bots'.
#[derive(Component, Clone, Debug)]
#[require(crate::Actor)]
pub struct Gun {
    /// A name in the [`WeaponTable`](crate::WeaponTable). It always means the newest definition.
    pub weapon: Cow<'static, str>,
    /// While this is set, the gun fires at exactly its weapon's rate.
    pub held: bool,
    /// In the world. By default, the way that the actor's [`Eye`](crate::Eye) faces.
    pub direction: Option<Vec3>,
    /// Chooses among the weapon's impact cues, and among looks.
    pub style: Option<Style>,
    /// Multiplies the spread: under 1 when aiming, over 1 when moving.
    pub spread_scale: f32,
    /// For a weapon with a `min_speed`; by default its full speed.
    pub speed: Option<f32>,
    /// The shooter's velocity, for a weapon with `inherit_velocity`.
    pub velocity: Vec3,
    /// The game's own value. It comes back on this machine's effects for the shot.
    pub tag: u64,
    /// Shortens a shot's lifetime to so many seconds, as of a cooked grenade.
    pub fuse: Option<f32>,
    /// For a weapon with `homing`. With none, its shots fly straight.
    pub lock: Option<Lock>,
    pulled: bool,
    detonating: bool,
}

/// What the shots of a [`Gun`] with a `homing` weapon turn towards.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Lock {
    /// An actor. Each shot keeps the one that it was fired with.
    Actor(Entity),
    /// A point in the world. Move it to steer every shot in flight that was fired with a point.
    Point(Vec3),
}

impl Gun {
    /// A gun whose trigger is up.
    pub fn new(weapon: impl Into<Cow<'static, str>>) -> Self {
        Self {
            weapon: weapon.into(),
            held: false,
            direction: None,
            style: None,
            spread_scale: 1.0,
            speed: None,
            velocity: Vec3::ZERO,
            tag: 0,
            fuse: None,
            lock: None,
            pulled: false,
            detonating: false,
        }
    }

    /// Pulls the trigger once. The pull waits for the plugin's next turn, and fires if the weapon is then ready.
    pub fn pull(&mut self) {
        self.pulled = true;
    }

    /// Bursts every shot of a `remote` weapon that this actor has in flight, in the plugin's next turn, if it is alive.
    pub fn detonate(&mut self) {
        self.detonating = true;
    }

    pub(crate) fn take_detonator(&mut self, pose: &Pose) -> bool {
        std::mem::take(&mut self.detonating) && pose.life.is_alive()
    }

    pub(crate) fn steers_to(&self, pose: &Pose) -> Option<[f64; 3]> {
        match self.lock {
            Some(Lock::Point(point)) if pose.life.is_alive() => Some(point.as_dvec3().into()),
            _ => None,
        }
    }

    /// Whether the trigger is down for this turn, and whether it stays down.
    pub(crate) fn take_trigger(&mut self, pose: &Pose) -> Trigger {
        match (std::mem::take(&mut self.pulled), self.held) {
            _ if !pose.life.is_alive() => Trigger::Up,
            (_, true) => Trigger::Held,
            (true, false) => Trigger::Pulled,
            (false, false) => Trigger::Up,
        }
    }

    pub(crate) fn aim(&self, weapon: WeaponId, pose: &Pose, poses: &Poses) -> Fire {
        let direction = self.direction.unwrap_or(pose.forward);
        let mut fire = Fire::new(weapon, poses.time, pose.eye.as_dvec3().into(), direction.as_dvec3().into());
        fire.style = self.style;
        fire.spread_scale = self.spread_scale.into();
        fire.speed = self.speed.map(f64::from);
        fire.velocity = self.velocity.as_dvec3().into();
        fire.tag = self.tag;
        fire.fuse = self.fuse.map(f64::from);
        fire.lock = self.lock.and_then(|lock| match lock {
            Lock::Actor(target) => {
                poses.actors.iter().find(|other| other.entity == target).map(|other| tracerline::Lock::Target(other.id))
            }
            Lock::Point(_) => Some(tracerline::Lock::Steered),
        });
        fire
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Trigger {
    Up,
    Pulled,
    Held,
}
