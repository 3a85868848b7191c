//! A fixed pool of flashes, sparks, puffs and afterglows.

use std::collections::VecDeque;
use std::f32::consts::TAU;

use bevy::prelude::*;
use tracerline::Source;

use super::atlas::Cell;
use super::batch::{Batches, Layer, Lens};
use super::{Burst, WeaponLook};

const MUZZLE_FLASH_SECONDS: f32 = 0.05;
const MOST_FLASHES_COMPARED: usize = 64;
/// A spark is drawn as far as it flies in this long, and starts this old.
const SPARK_SECONDS: f32 = 0.04;
const SPARK_WIDTH: f32 = 0.015;
/// A burst this near to the camera is not drawn, in metres: a hit on the player would otherwise blind it.
const CLEAR_WITHIN: f32 = 0.8;
const GRAVITY: Vec3 = Vec3::new(0.0, -9.81, 0.0);

#[derive(Clone, Copy, Debug)]
enum Kind {
    Flash(Cell),
    Spark,
    Puff,
    /// Its `velocity` reaches from its tail to its head.
    Afterglow,
}

/// Its place is a function of its age.
#[derive(Clone, Copy, Debug)]
struct Particle {
    kind: Kind,
    start: Vec3,
    velocity: Vec3,
    color: LinearRgba,
    size: f32,
    turn: Vec2,
    age: f32,
    life: f32,
    source: Option<Source>,
}

#[derive(Debug)]
pub(super) struct Particles {
    live: VecDeque<Particle>,
    capacity: usize,
    /// The muzzles that have flashed in this frame.
    flashed: Vec<Vec3>,
    random: fastrand::Rng,
}

impl Particles {
    pub fn new(capacity: usize) -> Self {
        let capacity = capacity.min(1 << 20);
        Self {
            live: VecDeque::with_capacity(capacity),
            capacity,
            flashed: Vec::with_capacity(MOST_FLASHES_COMPARED),
            random: fastrand::Rng::with_seed(1),
        }
    }

    pub fn usage(&self) -> (usize, usize) {
        (self.live.len(), self.capacity)
    }

    pub fn age(&mut self, seconds: f32) {
        self.flashed.clear();
        self.live.retain_mut(|particle| {
            particle.age += seconds;
            particle.age < particle.life
        });
    }

    pub fn flash(&mut self, look: &WeaponLook, at: Vec3, direction: Vec3) {
        // A long frame can hold several shots of one gun, whose flashes would add up to a blot.
        if self.flashed.contains(&at) {
            return;
        }
        if self.flashed.len() < MOST_FLASHES_COMPARED {
            self.flashed.push(at);
        }
        for (ahead, size, cell) in [(0.1, 1.0, Cell::Star), (0.5, 0.7, Cell::Dot), (0.9, 0.45, Cell::Dot)] {
            let start = at + direction * ahead * look.flash;
            self.add(Kind::Flash(cell), start, look.color, size * look.flash, MUZZLE_FLASH_SECONDS);
        }
    }

    pub fn afterglow(&mut self, look: &WeaponLook, tail: Vec3, head: Vec3) {
        if let Some(glow) = self.add(Kind::Afterglow, tail, look.color, look.width, look.linger) {
            glow.velocity = head - tail;
        }
    }

    /// With no normal, it bursts every way.
    pub fn burst(&mut self, burst: &Burst, at: Vec3, normal: Vec3, source: Option<Source>) {
        let flash = [(Kind::Flash(Cell::Star), burst.color, burst.flash, 0.35, 0.0, 1)];
        let sparks = (Kind::Spark, burst.color, SPARK_WIDTH, 1.0, burst.speed, burst.sparks);
        let puffs = (Kind::Puff, burst.puff_color, burst.puff_size, 2.0, 1.5 * burst.puff_size, burst.puffs);
        for (kind, color, size, life, speed, count) in flash.into_iter().chain([sparks, puffs]) {
            for _ in 0..count {
                let scatter = Vec3::new(self.random.f32(), self.random.f32(), self.random.f32()) * 2.0 - 1.0;
                let velocity = (normal + scatter).normalize_or_zero() * speed * (0.3 + 0.7 * self.random.f32());
                let life = life * burst.life * (0.6 + 0.6 * self.random.f32());
                if let Some(particle) = self.add(kind, at, color, size, life) {
                    // A flash stands off its surface, which would otherwise cut it in half.
                    particle.velocity = if speed == 0.0 { 0.3 * size * normal } else { velocity };
                    particle.source = source;
                }
            }
        }
    }

    pub fn retract(&mut self, source: &Source, at: Vec3) {
        let of_it = |other: Source| (other.shot, other.pellet) == (source.shot, source.pellet);
        self.live.retain(|particle| !(particle.start == at && particle.source.is_some_and(of_it)));
    }

    pub fn draw(&self, lens: &Lens, batches: &mut Batches) {
        for &Particle { kind, start, velocity, color, size, turn, age, life, source } in &self.live {
            let left = 1.0 - age / life;
            let clear =
                if source.is_some() { (lens.distance(start) / CLEAR_WITHIN - 1.0).clamp(0.0, 1.0) } else { 1.0 };
            if clear == 0.0 {
                continue;
            }
            let color = color.with_alpha(color.alpha * left * clear);
            match kind {
                Kind::Flash(cell) => batches.layer(Layer::Glow).sprite(lens, start + velocity, size, turn, cell, color),
                Kind::Spark => {
                    let at = |age: f32| start + velocity * age + 0.5 * GRAVITY * age * age;
                    batches.layer(Layer::Glow).ribbon(lens, at(age), at(age + SPARK_SECONDS), size, color);
                }
                Kind::Puff => {
                    let spread = 1.0 - 0.8 * left * left;
                    let at = start + velocity * spread * 0.6 + Vec3::Y * 0.3 * age;
                    batches.layer(Layer::Puffs).sprite(lens, at, size * (0.6 + 1.4 * spread), turn, Cell::Puff, color);
                }
                Kind::Afterglow => batches.layer(Layer::Glow).ribbon(lens, start, start + velocity, size * left, color),
            }
        }
    }

    fn add(&mut self, kind: Kind, start: Vec3, color: LinearRgba, size: f32, life: f32) -> Option<&mut Particle> {
        if !(size > 0.0 && life > 0.0 && self.capacity > 0) {
            return None;
        }
        if self.live.len() == self.capacity {
            self.live.pop_front();
        }
        let turn = Vec2::from_angle(self.random.f32() * TAU);
        self.live.push_back(Particle {
            kind,
            start,
            velocity: Vec3::ZERO,
            color,
            size,
            turn,
            age: 0.0,
            life,
            source: None,
        });
        self.live.back_mut()
    }
}
