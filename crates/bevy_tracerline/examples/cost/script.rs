//! Where every player aims in every tick, and the shots that its held trigger then fires.

use std::fmt;
use std::str::FromStr;

use bevy::math::DVec3;
use bevy::prelude::*;
use bevy_tracerline::tracerline::{ActorId, Fire, Shooter, WeaponId, Weapons};

use crate::battle::{Battle, EYE, PLAYERS, seconds};

pub const DAMAGE: f32 = 10.0;
const RIFLE_SHOTS_A_SECOND: f32 = 640.0;
/// How long a slow bullet flies here, on average. It turns a number of bullets into a rate of fire.
const MEAN_FLIGHT: f32 = 1.2;
const TICKS_A_VICTIM: usize = 32;
/// The plugin works its bots' guns when it records poses, which by default is in every other tick.
const TICKS_A_RECORD: usize = 2;

#[derive(Clone, Copy, PartialEq)]
pub enum Load {
    /// So many in the air.
    Slow(u16),
    Rifle,
}

impl FromStr for Load {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.parse() {
            Ok(count @ 100..=12_000) => Ok(Self::Slow(count)),
            _ if text == "rifle" => Ok(Self::Rifle),
            _ => Err("a load is `rifle`, or a number of slow bullets from 100 to 12000"),
        }
    }
}

impl fmt::Display for Load {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Slow(count) => write!(out, "{count}"),
            Self::Rifle => write!(out, "rifle"),
        }
    }
}

impl Load {
    pub fn title(self) -> String {
        match self {
            Self::Slow(count) => format!("{count} slow bullets"),
            Self::Rifle => format!("{RIFLE_SHOTS_A_SECOND} rifle shots a second"),
        }
    }
}

/// A player, and how many shots it had fired before.
pub type ShotKey = (usize, u32);

#[derive(Clone, Copy)]
pub struct ScriptedShot {
    pub key: ShotKey,
    pub time: f64,
    pub origin: Vec3,
    pub direction: Dir3,
}

#[derive(Resource)]
pub struct Script {
    pub speed: f32,
    pub lifetime: f32,
    /// A weapons file, whose one weapon is `gun`.
    pub weapons: String,
    /// By tick and player; `None` until the trigger is held.
    pub aims: Vec<[Option<Vec3>; PLAYERS]>,
    /// By rising time.
    pub shots: Vec<ScriptedShot>,
}

impl Script {
    pub fn new(battle: &Battle, load: Load, ticks: usize) -> Result<Self> {
        let (speed, lifetime, shots_a_second) = match load {
            Load::Slow(count) => (30.0, 2.0, f32::from(count) / MEAN_FLIGHT),
            Load::Rifle => (900.0, 0.2, RIFLE_SHOTS_A_SECOND),
        };
        let rate = 60.0 * shots_a_second / PLAYERS as f32;
        let weapons =
            format!("weapon.gun = {{ speed = {speed}, lifetime = {lifetime}, damage = {DAMAGE}, rate = {rate} }}");
        let mut script = Self { speed, lifetime, weapons, aims: vec![[None; PLAYERS]; ticks], shots: Vec::new() };
        for player in 0..PLAYERS {
            script.aim(battle, player);
            script.fire(battle, player)?;
        }
        script.shots.sort_by(|one, other| one.time.total_cmp(&other.time));
        Ok(script)
    }

    /// A player aims, with some error, at where another will be.
    fn aim(&mut self, battle: &Battle, player: usize) {
        let mut random = fastrand::Rng::with_seed(player as u64);
        // The triggers are pulled at different times, so that the shots are spread over the ticks.
        let first = 4 + player % 24;
        let mut victim = player;
        for (tick, aims) in self.aims.iter_mut().enumerate().skip(first) {
            if (tick - first).is_multiple_of(TICKS_A_VICTIM) {
                victim = (player + random.usize(1..PLAYERS)) % PLAYERS;
            }
            let eye = battle.place(player, tick) * EYE;
            let flight = eye.distance(battle.place(victim, tick).translation) / self.speed;
            let arrival = tick + (f64::from(flight) / seconds(1)).round() as usize;
            let error = Vec3::from([0.75, 1.0, 0.75].map(|most| most * (random.f32() - random.f32())));
            let point = battle.place(victim, arrival).translation + Vec3::Y * 1.1 + error;
            aims[player] = Some((point - eye).normalize());
        }
    }

    /// Works the trigger just as the plugin will, so that the rivals get the same shots.
    fn fire(&mut self, battle: &Battle, player: usize) -> Result {
        let weapons = Weapons::from_toml(&self.weapons)?;
        let (mut shooter, mut fired) = (Shooter::new(ActorId(player as u32)), Vec::new());
        for (tick, aims) in self.aims.iter().enumerate().skip(1).step_by(TICKS_A_RECORD) {
            let Some(direction) = aims[player] else { continue };
            let eye = battle.place(player, tick) * EYE;
            let fire = Fire::new(WeaponId(0), seconds(tick), eye.as_dvec3().into(), direction.as_dvec3().into());
            shooter.trigger(&weapons, true, &fire, |shot| fired.push(shot))?;
        }
        for shot in fired {
            let [origin, direction] = [shot.origin(), shot.direction()].map(|vector| DVec3::from(vector).as_vec3());
            let key = (player, shot.id().number);
            self.shots.push(ScriptedShot { key, time: shot.time(), origin, direction: Dir3::new(direction)? });
        }
        Ok(())
    }
}
