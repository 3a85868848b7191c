//! Targets that move in every way at once, and a plain calculation of the distance to them.

use fastrand::Rng;
use glam::{DQuat, DVec3, Vec3};
use tracerline::*;

/// Records a second.
pub const RATE: f64 = 20.0;

#[derive(Clone)]
pub struct Pose {
    pub position: DVec3,
    pub rotation: DQuat,
    pub hitboxes: Vec<Hitbox>,
}

pub fn vector(random: &mut Rng, size: f64) -> DVec3 {
    DVec3::from([(); 3].map(|()| size * (2.0 * random.f64() - 1.0)))
}

pub fn quaternion(rotation: DQuat) -> [f32; 4] {
    rotation.as_quat().into()
}

/// A target's poses, one for each record: it runs, turns and moves its limbs.
pub fn dance(random: &mut Rng, records: usize) -> Vec<Pose> {
    let (mut position, mut rotation) =
        (DVec3::X * 6.0 + vector(random, 2.0), DQuat::from_scaled_axis(vector(random, 3.0)));
    let (radius, half) = (0.05 + 0.3 * random.f32(), vector(random, 0.5).abs().as_vec3().into());
    let (mut joints, mut turn) = ([(); 4].map(|()| vector(random, 0.8)), DQuat::from_scaled_axis(vector(random, 3.0)));
    let pose = |_| {
        position += vector(random, 0.4);
        rotation *= DQuat::from_scaled_axis(vector(random, 0.2));
        turn *= DQuat::from_scaled_axis(vector(random, 0.1));
        joints.iter_mut().for_each(|joint| *joint += vector(random, 0.1));
        let [a, b, c, d] = joints.map(|joint| joint.as_vec3().into());
        let hitboxes = vec![
            Hitbox::sphere(Zone(0), a, radius),
            Hitbox::capsule(Zone(1), b, c, radius),
            Hitbox::cuboid(Zone(2), d, half, quaternion(turn)),
        ];
        // Either sign is the same rotation, and the turn must still take the short way.
        Pose { position, rotation: if random.bool() { rotation } else { -rotation }, hitboxes }
    };
    (0..records).map(pose).collect()
}

/// How far outside one hitbox a point is.
pub fn gap(poses: &[Pose], hitbox: usize, time: f64, point: DVec3) -> f64 {
    let (index, share) = ((time * RATE) as usize, (time * RATE).fract());
    let (from, to) = (&poses[index], &poses[index + 1]);
    let local = from.rotation.slerp(to.rotation, share).inverse() * (point - from.position.lerp(to.position, share));
    let mix = |a: [f32; 3], b: [f32; 3]| Vec3::from(a).as_dvec3().lerp(Vec3::from(b).as_dvec3(), share);
    match (from.hitboxes[hitbox].shape, to.hitboxes[hitbox].shape) {
        (Shape::Sphere { center, radius }, Shape::Sphere { center: next, .. }) => {
            local.distance(mix(center, next)) - f64::from(radius)
        }
        (Shape::Capsule { a, b, radius }, Shape::Capsule { a: next_a, b: next_b, .. }) => {
            let (a, b) = (mix(a, next_a), mix(b, next_b));
            local.distance(a.lerp(b, ((local - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0)))
                - f64::from(radius)
        }
        (Shape::Cuboid { center, half, rotation }, Shape::Cuboid { center: next, rotation: next_rotation, .. }) => {
            let [from, to] = [rotation, next_rotation].map(|turn| glam::Quat::from_array(turn).as_dquat());
            let beyond = (from.slerp(to, share).inverse() * (local - mix(center, next))).abs() - mix(half, half);
            beyond.max(DVec3::ZERO).length() + beyond.max_element().min(0.0)
        }
        _ => unreachable!(),
    }
}
