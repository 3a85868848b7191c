//! Running and jumping. The server and a predicting client run the same steps.

use bevy::prelude::*;
use bevy_tracerline::Cover;
use serde::{Deserialize, Serialize};

use super::TICK_RATE;
use super::map::REACH;

const TICK: f32 = 1.0 / TICK_RATE as f32;
const RUN_SPEED: f32 = 6.5;
const JUMP_SPEED: f32 = 7.2;
const GRAVITY: f32 = 20.0;
/// Metres a second squared, on the ground and in the air.
const GRIP: [f32; 2] = [55.0, 14.0];
const STEP_HEIGHT: f32 = 0.45;
const RADIUS: f32 = 0.4;
const HEIGHT: f32 = 1.8;
pub const STEEPEST_PITCH: f32 = 1.5;

/// A box of this size that blocks the way, for as long as it is `Cover`.
#[derive(Component, Clone, Copy, Debug)]
pub struct Solid(pub Vec3);

/// What a fighter does in one tick.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Input {
    /// Right and forward, each from -1 to 1.
    pub walk: [i8; 2],
    pub yaw: f32,
    pub pitch: f32,
    pub jump: bool,
    pub gun: u8,
    pub reload: bool,
}

#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Body {
    pub feet: Vec3,
    pub velocity: Vec3,
    pub yaw: f32,
    pub pitch: f32,
    pub grounded: bool,
    /// Metres walked, which swing the legs.
    pub stride: f32,
}

/// The lowest and highest corners of where feet cannot be.
#[derive(Resource, Default)]
pub struct Obstacles(Vec<(Vec3, Vec3)>);

pub fn plugin(app: &mut App) {
    app.init_resource::<Obstacles>().add_systems(FixedFirst, gather);
}

fn gather(mut obstacles: ResMut<Obstacles>, solids: Query<(&Transform, &Solid), With<Cover>>) {
    obstacles.0.clear();
    obstacles.0.extend(solids.iter().map(|(transform, &Solid(size))| {
        let (min, max) = (transform.translation - 0.5 * size, transform.translation + 0.5 * size);
        (min - Vec3::new(RADIUS, HEIGHT, RADIUS), max + Vec3::new(RADIUS, 0.0, RADIUS))
    }));
}

impl Obstacles {
    /// The box that a move runs into. One that it starts in, such as a door that has shut on it, lets it out.
    fn met(&self, from: Vec3, to: Vec3) -> Option<(Vec3, Vec3)> {
        let inside = |at: Vec3, (min, max): &(Vec3, Vec3)| {
            at.x > min.x && at.x < max.x && at.z > min.z && at.z < max.z && at.y > min.y && at.y < max.y
        };
        self.0.iter().filter(|it| inside(to, it) && !inside(from, it)).max_by(|a, b| a.1.y.total_cmp(&b.1.y)).copied()
    }
}

impl Body {
    /// One tick. Any input is safe, since a client chose it.
    pub fn step(&mut self, input: &Input, obstacles: &Obstacles) {
        if input.yaw.is_finite() && input.pitch.is_finite() {
            self.yaw = input.yaw % std::f32::consts::TAU;
            self.pitch = input.pitch.clamp(-STEEPEST_PITCH, STEEPEST_PITCH);
        }
        let walk = Vec3::new(input.walk[0].into(), 0.0, -f32::from(input.walk[1])).normalize_or_zero();
        let wanted = Quat::from_rotation_y(self.yaw) * walk * RUN_SPEED;
        let level = self.velocity.with_y(0.0).move_towards(wanted, GRIP[usize::from(!self.grounded)] * TICK);
        let rise = if input.jump && self.grounded { JUMP_SPEED } else { self.velocity.y - GRAVITY * TICK };
        self.velocity = level.with_y(rise.max(-30.0));

        for axis in [Vec3::X, Vec3::Z] {
            let to = self.feet + self.velocity * axis * TICK;
            match obstacles.met(self.feet, to).map(|(_, max)| to.with_y(max.y)) {
                None => self.feet = to,
                Some(up) if up.y - to.y <= STEP_HEIGHT && obstacles.met(self.feet, up).is_none() => self.feet = up,
                Some(_) => self.velocity -= self.velocity * axis,
            }
        }
        let to = self.feet + self.velocity * Vec3::Y * TICK;
        let stop = obstacles.met(self.feet, to);
        self.grounded = stop.is_some() && self.velocity.y < 0.0;
        self.feet.y = stop.map_or(to.y, |(min, max)| if self.grounded { max.y } else { min.y });
        if stop.is_some() {
            self.velocity.y = 0.0;
        }
        self.feet = self.feet.clamp(Vec3::new(-REACH.x, 0.0, -REACH.y), Vec3::new(REACH.x, 50.0, REACH.y));
        self.stride = (self.stride + self.velocity.xz().length() * TICK) % super::body::STRIDE;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn walk_north(height: f32, input: Input) -> Body {
        let floor = (Vec3::new(-50.0, -3.0, -50.0), Vec3::new(50.0, 0.0, 50.0));
        let obstacles = Obstacles(vec![floor, (Vec3::new(-5.0, -HEIGHT, -20.0), Vec3::new(5.0, height, -2.0))]);
        let mut body = Body::default();
        (0..60).for_each(|_| body.step(&input, &obstacles));
        body
    }

    #[test]
    fn a_step_is_climbed_and_a_wall_is_not() {
        let forward = Input { walk: [0, 1], ..default() };
        let (on_step, at_wall) = (walk_north(0.4, forward), walk_north(3.0, forward));
        assert!(on_step.feet.y == 0.4 && on_step.feet.z < -5.0, "{on_step:?}");
        assert!(at_wall.feet.y == 0.0 && (-2.0..-1.8).contains(&at_wall.feet.z), "{at_wall:?}");
    }

    #[test]
    fn a_wild_input_gains_nothing() {
        let wild = Input { walk: [0, 127], yaw: f32::NAN, pitch: f32::INFINITY, ..default() };
        assert_eq!(walk_north(0.4, wild), walk_north(0.4, Input { walk: [0, 1], ..default() }));
    }
}
