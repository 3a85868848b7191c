//! How a bot runs, strafes, jumps and crouches.

use std::f64::consts::{PI, TAU};

use glam::DVec3;

use super::figure::STANDING_EYE;
use super::grounds::STEEPEST;
use super::{Grounds, Pose, TICK_RATE, between, cast, sees};
use crate::network::seed_for;

const STEP: f64 = 1.0 / TICK_RATE;
const RUNNING_SPEED: f64 = 6.0;
const ACCELERATION: f64 = 30.0;
const TURN_RATE: f64 = 6.0;
const JUMP_SPEED: f64 = 4.2;
const GRAVITY: f64 = 9.81;
/// The highest step up, and the longest way down, in metres.
const KNEE: f64 = 0.5;
const LONGEST_DROP: f64 = 3.5;
const HEIGHT: f64 = 1.85;
/// How near it goes to a wall.
const ELBOW_ROOM: f64 = 0.5;

/// A bot's body. Its path follows from the level, the seed and its number alone, so its own machine can predict it.
///
/// ```
/// use tracerline_sim::{Grounds, Walker};
///
/// let grounds = Grounds::new(&tracerline_level::arena(), 64, 1)?;
/// let mut walker = Walker::new(&grounds, 0);
/// let start = walker.pose();
/// (0..60).for_each(|_| walker.step(&grounds));
/// assert_ne!(walker.pose().feet, start.feet);
/// # Ok::<(), tracerline_sim::SimError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Walker {
    random: fastrand::Rng,
    feet: DVec3,
    velocity: DVec3,
    grounded: bool,
    goal: DVec3,
    yaw: f64,
    /// The angle between where it faces and where it runs.
    strafe: f64,
    crouch: f64,
    crouching: bool,
    walked: f64,
    /// Seconds until it changes its step, and its goal.
    next_move: f64,
    next_goal: f64,
}

impl Walker {
    /// The bot with this number, at its starting place.
    pub fn new(grounds: &Grounds, number: u32) -> Self {
        let mut random = fastrand::Rng::with_seed(seed_for(grounds.seed, number, 2));
        let feet = grounds.spots[number as usize % grounds.spots.len()];
        Self {
            yaw: between(&mut random, -PI, PI),
            random,
            feet,
            velocity: DVec3::ZERO,
            grounded: true,
            goal: feet,
            strafe: 0.0,
            crouch: 0.0,
            crouching: false,
            walked: 0.0,
            next_move: 0.0,
            next_goal: 0.0,
        }
    }

    /// What is replicated of it now.
    pub fn pose(&self) -> Pose {
        let swing = 0.35 * self.velocity.with_y(0.0).length() / RUNNING_SPEED;
        Pose {
            feet: self.feet.as_vec3().into(),
            yaw: self.yaw as f32,
            crouch: self.crouch as f32,
            stride: (swing * libm::sin(2.2 * self.walked)) as f32,
        }
    }

    /// Metres a second.
    pub fn velocity(&self) -> [f64; 3] {
        self.velocity.into()
    }

    /// Moves on by a sixtieth of a second.
    pub fn step(&mut self, grounds: &Grounds) {
        self.decide(grounds);
        let to_goal = self.goal - self.feet;
        let course = libm::atan2(to_goal.x, to_goal.z);
        let turn = (course - self.yaw + PI).rem_euclid(TAU) - PI;
        self.yaw += turn.clamp(-TURN_RATE * STEP, TURN_RATE * STEP);
        self.crouch = (self.crouch + STEP * if self.crouching { 5.0 } else { -5.0 }).clamp(0.0, 1.0);

        let (sine, cosine) = libm::sincos(course + self.strafe);
        let wanted = DVec3::new(sine, 0.0, cosine) * RUNNING_SPEED * (1.0 - 0.5 * self.crouch);
        self.velocity += (wanted - self.velocity.with_y(0.0)).clamp_length_max(ACCELERATION * STEP);
        let run = self.velocity.with_y(0.0) * STEP;
        if self.can_run(run, grounds) {
            self.feet += run;
            self.walked += run.length();
        } else {
            self.velocity = DVec3::Y * self.velocity.y;
            self.strafe = between(&mut self.random, -PI, PI);
            self.next_goal -= 0.5;
        }
        self.rise_or_fall(grounds);
    }

    fn decide(&mut self, grounds: &Grounds) {
        self.next_move -= STEP;
        self.next_goal -= STEP;
        if self.next_goal <= 0.0 || self.goal.distance(self.feet) < 1.5 {
            self.next_goal = between(&mut self.random, 2.0, 5.0);
            for _ in 0..8 {
                self.goal = grounds.spots[self.random.usize(..grounds.spots.len())];
                if sees(grounds.level(), self.feet + DVec3::Y, self.goal + DVec3::Y) {
                    break;
                }
            }
        }
        if self.next_move <= 0.0 {
            self.next_move = between(&mut self.random, 0.4, 1.2);
            self.strafe = between(&mut self.random, -1.4, 1.4);
            self.crouching = self.random.f64() < 0.15;
            if self.grounded && !self.crouching && self.random.f64() < 0.2 {
                (self.velocity.y, self.grounded) = (JUMP_SPEED, false);
            }
        }
    }

    fn can_run(&self, run: DVec3, grounds: &Grounds) -> bool {
        let ahead = run.normalize_or_zero() * ELBOW_ROOM;
        let aside = ahead.cross(DVec3::Y) * 0.6;
        let (knee, eye) = (self.feet + DVec3::Y * KNEE, self.feet + DVec3::Y * STANDING_EYE);
        let [floor, obstacles @ ..] = cast(
            grounds.level(),
            [
                (knee + run, DVec3::NEG_Y * (KNEE + LONGEST_DROP)),
                (knee + run, DVec3::Y * (HEIGHT - KNEE - 0.05)),
                (knee, ahead),
                (self.feet + DVec3::Y * 1.15, ahead),
                (eye, ahead),
                (eye, ahead * 0.3 + aside),
                (eye, ahead * 0.3 - aside),
            ],
        );
        floor.is_some_and(|floor| floor.normal[1].abs() > STEEPEST) && obstacles.iter().all(Option::is_none)
    }

    fn rise_or_fall(&mut self, grounds: &Grounds) {
        let knee = self.feet + DVec3::Y * KNEE;
        let [floor, ceiling] = cast(grounds.level(), [(knee, DVec3::NEG_Y * 100.0), (knee, DVec3::Y * 3.0)]);
        let floor = floor.map_or(self.feet.y, |floor| knee.y - floor.distance);
        let highest = ceiling.map_or(f64::INFINITY, |ceiling| knee.y + ceiling.distance - HEIGHT).max(self.feet.y);
        self.velocity.y -= GRAVITY * STEP;
        let height = self.feet.y + self.velocity.y * STEP;
        // It keeps to the ground on the way down a ramp.
        self.grounded = height <= floor + if self.grounded { 0.15 } else { 0.0 };
        self.feet.y = if self.grounded { floor } else { height }.min(highest);
        if self.grounded || height > highest {
            self.velocity.y = 0.0;
        }
    }
}
