//! How a bot chooses a victim and aims, from its own screen alone.

use glam::DVec3;
use tracerline::{ActorId, Ballistics, Environment, Error, Fire, Trajectory, WeaponId, Weapons};
use tracerline_level::TriangleLevel;

use super::screen::Screen;
use super::{between, sees};

/// The share of its pellets that a bot tries to hit with. Its hand gets less steady when it does better.
const WANTED_HITS: f64 = 0.3;
const LEARNING_RATE: f64 = 0.2;
/// With nobody in sight it keeps up at least this many shots a second, or its weapon's rate.
const LEAST_RATE: f64 = 6.0;

#[derive(Debug)]
pub(super) struct Gunner {
    id: ActorId,
    pub weapon: WeaponId,
    pellets: f64,
    random: fastrand::Rng,
    victim: Option<ActorId>,
    next_look: f64,
    direction: DVec3,
    charge: f64,
    /// How far its aim wanders round the victim, in metres, and each axis's phase.
    unsteadiness: f64,
    phases: DVec3,
    /// When it first could fire, and its shots since.
    started: Option<f64>,
    shots: f64,
}

/// What a gunner knows in one frame.
pub(super) struct Sight<'a> {
    pub screen: &'a Screen,
    pub level: &'a TriangleLevel,
    pub weapons: &'a Weapons,
    pub environment: Environment,
    pub view_time: f64,
    /// Of its own predicted body.
    pub eye: DVec3,
    pub velocity: [f64; 3],
}

impl Gunner {
    pub fn new(id: ActorId, weapon: WeaponId, pellets: u32, seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        Self {
            id,
            weapon,
            pellets: pellets.into(),
            phases: DVec3::from_array(std::array::from_fn(|_| between(&mut random, 0.0, 100.0))),
            random,
            victim: None,
            next_look: f64::NEG_INFINITY,
            direction: DVec3::X,
            charge: 1.0,
            unsteadiness: if pellets > 1 { 0.25 } else { 0.5 },
            started: None,
            shots: 0.0,
        }
    }

    /// Its aim, and whether it wants to fire.
    pub fn aim(&mut self, sight: &Sight<'_>) -> Result<(Fire, bool), Error> {
        let in_sight = |id: ActorId| sight.screen.track(id).filter(|(chest, _)| sees(sight.level, sight.eye, *chest));
        let mut track = self.victim.and_then(in_sight);
        if sight.view_time >= self.next_look || (track.is_none() && self.victim.is_some()) {
            self.victim = self.look_round(sight).into_iter().find(|&id| in_sight(id).is_some());
            self.next_look =
                sight.view_time + if self.victim.is_some() { between(&mut self.random, 0.8, 2.0) } else { 0.2 };
            track = self.victim.and_then(in_sight);
        }
        let weapon = sight.weapons.get(self.weapon).ok_or(Error::UnknownWeapon(self.weapon))?;
        let mut ballistics =
            Ballistics::new(sight.weapons, self.weapon, sight.environment)?.with_velocity(sight.velocity)?;
        let mut speed = None;
        if let (Some(least), tracerline::Speed::Finite(most)) = (weapon.min_speed, weapon.speed) {
            speed = Some((least + (most - least) * self.charge).min(most));
            ballistics = ballistics.with_speed(speed.unwrap_or(most))?;
        }
        if let Some((chest, velocity)) = track {
            let wander = (self.phases + DVec3::new(5.1, 6.7, 8.3) * sight.view_time).map(libm::sin);
            let point = chest + wander * self.unsteadiness;
            let lead = ballistics.aim(sight.eye.into(), point.into(), velocity.with_y(0.0).into(), Trajectory::Flat);
            let straight = (point - sight.eye).normalize_or(self.direction);
            self.direction = lead.ok().flatten().map_or(straight, |solution| solution.direction.into());
        }
        let mut fire = Fire::new(self.weapon, sight.view_time, sight.eye.into(), self.direction.into());
        (fire.speed, fire.velocity) = (speed, sight.velocity);
        let behind = self.shots < LEAST_RATE * (sight.view_time - *self.started.get_or_insert(sight.view_time));
        Ok((fire, track.is_some() || behind))
    }

    /// Takes what its own screen showed in a frame.
    pub fn learn(&mut self, shots: usize, hits: usize) {
        self.shots += shots as f64;
        let surprise = hits as f64 / self.pellets - WANTED_HITS * shots as f64;
        self.unsteadiness = (self.unsteadiness * libm::exp(LEARNING_RATE * surprise)).clamp(0.05, 10.0);
        if shots > 0 {
            self.charge = between(&mut self.random, 0.5, 1.0);
        }
    }

    /// The others that it would shoot at, roughly nearest first.
    fn look_round(&mut self, sight: &Sight<'_>) -> Vec<ActorId> {
        const MOST: usize = 16;
        let others = sight.screen.drawn().iter().filter(|(id, _)| *id != self.id);
        let mut ranked: Vec<(f64, ActorId)> = others
            .map(|(id, figure)| (sight.eye.distance(figure.chest().into()) * between(&mut self.random, 1.0, 2.0), *id))
            .collect();
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        ranked.into_iter().take(MOST).map(|(_, id)| id).collect()
    }
}
