//! A shooter's aim, as a script gives it.

use godot::prelude::*;
use tracerline::{Ballistics, Environment, Fire, Lock, Terms, Weapons};

use crate::convert::{array, optional_actor, team};
use crate::failure::{Failure, Fallible};

use crate::names::Names;

/// A shooter's aim at one moment.
#[derive(GodotClass)]
#[class(init)]
pub struct TracerlineFire {
    /// Its name in the weapons file.
    #[var]
    weapon: StringName,
    /// The shooter's view time; for the server's own shooters, the time of the newest record.
    #[var]
    time: f64,
    /// Where the rays start: the eye, not the drawn muzzle.
    #[var]
    origin: Vector3,
    /// Of any length but zero.
    #[var]
    direction: Vector3,
    /// Chooses among the weapon's impact cues.
    #[var]
    style: StringName,
    /// Multiplies the spread: under 1 when aiming, over 1 when moving.
    #[var]
    #[init(val = 1.0)]
    spread_scale: f64,
    /// For a charged weapon; 0 is full speed.
    #[var]
    speed: f64,
    /// The shooter's velocity, for a weapon that inherits it.
    #[var]
    velocity: Vector3,
    /// The game's own value. It comes back on this machine's events for the shot.
    #[var]
    tag: i64,
    /// This shot's lifetime in seconds, as of a cooked grenade. It is held to the weapon's.
    #[var]
    #[init(val = f64::INFINITY)]
    fuse: f64,
    /// For a weapon with `homing`: the id of the target that it turns towards, or -1.
    #[var]
    #[init(val = -1)]
    lock: i64,
    /// For a weapon with `homing`: it turns towards the points that the client's `steer` gives, in place of a `lock`.
    #[var]
    steered: bool,
    /// For the server's own shooters, such as a turret: who has the credit, or -1.
    #[var]
    #[init(val = -1)]
    owner: i64,
    /// For the server's own shooters: the team that it passes by; 0 leaves that of the owner's target.
    #[var]
    team: i64,
}

#[godot_api]
impl TracerlineFire {
    /// An aim with every other property at its default.
    #[func]
    fn create(weapon: StringName, time: f64, origin: Vector3, direction: Vector3) -> Gd<Self> {
        let mut made = Self::new_gd();
        let mut fire = made.bind_mut();
        (fire.weapon, fire.time, fire.origin, fire.direction) = (weapon, time, origin, direction);
        drop(fire);
        made
    }
}

pub fn read_fire(given: Option<Gd<TracerlineFire>>, weapons: &Weapons, names: &mut Names) -> Fallible<Fire> {
    let given = given.ok_or_else(|| Failure::invalid("the TracerlineFire is null"))?;
    let given = given.bind();
    let mut fire =
        Fire::new(names.weapon_id(weapons, &given.weapon)?, given.time, array(given.origin), array(given.direction));
    fire.style = names.style_id(&given.style);
    fire.spread_scale = given.spread_scale;
    fire.speed = (given.speed != 0.0).then_some(given.speed);
    fire.velocity = array(given.velocity);
    fire.tag = given.tag as u64;
    fire.fuse = Some(given.fuse).filter(|&fuse| fuse != f64::INFINITY);
    fire.lock = if given.steered { Some(Lock::Steered) } else { optional_actor(given.lock)?.map(Lock::Target) };
    Ok(fire)
}

/// What only the server may say of a shot.
pub fn read_terms(given: Option<&Gd<TracerlineFire>>) -> Fallible<Terms> {
    let mut terms = Terms::default();
    if let Some(given) = given.map(Gd::bind) {
        terms.tag = given.tag as u64;
        terms.owner = optional_actor(given.owner)?;
        terms.team = team(given.team)?;
    }
    Ok(terms)
}

pub fn ballistics<'a>(fire: &Fire, weapons: &'a Weapons, environment: Environment) -> Fallible<Ballistics<'a>> {
    let ballistics = Ballistics::new(weapons, fire.weapon, environment)?.with_velocity(fire.velocity)?;
    Ok(fire.speed.map_or(Ok(ballistics), |speed| ballistics.with_speed(speed))?)
}
