//! A humanoid of 16 hitboxes, posed from six numbers.

use glam::{DVec3, Quat, Vec3};
use tracerline::{ActorId, Hitbox, Shape, Target, Zone};

pub(crate) const HEAD: Zone = Zone::named("head");
const BODY: Zone = Zone::named("body");
const ARM: Zone = Zone::named("arm");
const LEG: Zone = Zone::named("leg");
pub(super) const ZONES: [Zone; 4] = [HEAD, BODY, ARM, LEG];

pub(super) const STANDING_EYE: f64 = 1.65;
/// How far a crouch lowers the upper body, in metres.
const CROUCH_DROP: f32 = 0.5;
const HIPS_TO_HEAD: f32 = 0.72;

/// All that is replicated of a bot, at the precision that it is sent with.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    /// The ground under it.
    pub feet: [f32; 3],
    /// Radians about +Y. At 0 it faces +Z.
    pub yaw: f32,
    /// From 0, standing, to 1.
    pub crouch: f32,
    /// How far the left foot is ahead of the hips, in metres.
    pub stride: f32,
}

impl Pose {
    /// Where its shots start.
    pub fn eye(&self) -> [f64; 3] {
        (Vec3::from(self.feet).as_dvec3() + DVec3::Y * (STANDING_EYE - f64::from(CROUCH_DROP * self.crouch))).into()
    }
}

/// Where an animation has put the limbs, in metres.
#[derive(Clone, Copy, Debug)]
pub(super) struct Gait {
    /// How far the left foot is ahead of the hips.
    stride: f32,
    /// How far the head is to one side. The trunk leans with it.
    sway: f32,
    /// How far all above the knees is raised.
    bob: f32,
}

impl Gait {
    /// A screen's own running cycle, at `phase` radians. It bobs at each step, so twice in a cycle.
    pub fn running(phase: f64) -> Self {
        let (swing, step) = (libm::sin(phase) as f32, libm::cos(2.0 * phase) as f32);
        Self { stride: 0.3 * swing, sway: 0.04 * swing, bob: 0.03 * step }
    }
}

/// A bot's hitboxes at one moment.
#[derive(Clone, Copy, Debug)]
pub struct Figure {
    feet: DVec3,
    eye: DVec3,
    rotation: Quat,
    crouch: f32,
    hitboxes: [Hitbox; 16],
}

impl Figure {
    /// The hitboxes of a pose: a sphere, 13 capsules and two boxes.
    pub fn new(pose: &Pose) -> Self {
        let (sine, cosine) = libm::sincosf(0.5 * pose.yaw);
        Self {
            feet: Vec3::from(pose.feet).as_dvec3(),
            eye: pose.eye().into(),
            rotation: Quat::from_xyzw(0.0, sine, 0.0, cosine),
            crouch: pose.crouch,
            hitboxes: hitboxes(pose.crouch, Gait { stride: pose.stride, sway: 0.0, bob: 0.0 }),
        }
    }

    /// The figure as the library takes it.
    pub fn target(&self, id: ActorId) -> Target<'_> {
        let mut target = Target::new(id, self.feet.into(), &self.hitboxes);
        (target.rotation, target.eye) = (self.rotation.into(), self.eye.into());
        target
    }

    /// The same, with one zone's hitboxes alone. They lie side by side.
    pub(super) fn zone_target(&self, id: ActorId, zone: Zone) -> Target<'_> {
        let mut target = self.target(id);
        let mut zones = self.hitboxes.chunk_by(|a, b| a.zone == b.zone);
        target.hitboxes = zones.find(|hitboxes| hitboxes[0].zone == zone).unwrap_or_default();
        target
    }

    /// The middle of its trunk, which bots aim at.
    pub fn chest(&self) -> [f64; 3] {
        (self.eye - DVec3::Y * 0.45).into()
    }

    /// Replaces its limbs, and keeps its place, facing and crouch.
    pub(super) fn animate(&mut self, gait: Gait) {
        self.hitboxes = hitboxes(self.crouch, gait);
    }

    pub(super) fn moved(&self, by: DVec3) -> Self {
        Self { feet: self.feet + by, eye: self.eye + by, ..*self }
    }

    /// The figure a share of the way to `next`.
    pub fn blend(&self, next: &Self, share: f64) -> Self {
        let mix = |from: [f32; 3], to: [f32; 3]| Vec3::from(from).lerp(to.into(), share as f32).to_array();
        let mut hitboxes = self.hitboxes;
        for (hitbox, next) in hitboxes.iter_mut().zip(&next.hitboxes) {
            match (&mut hitbox.shape, next.shape) {
                (Shape::Capsule { a, b, .. }, Shape::Capsule { a: next_a, b: next_b, .. }) => {
                    (*a, *b) = (mix(*a, next_a), mix(*b, next_b));
                }
                (Shape::Sphere { center, .. }, Shape::Sphere { center: next_center, .. })
                | (Shape::Cuboid { center, .. }, Shape::Cuboid { center: next_center, .. }) => {
                    *center = mix(*center, next_center);
                }
                _ => {}
            }
        }
        Self {
            feet: self.feet.lerp(next.feet, share),
            eye: self.eye.lerp(next.eye, share),
            rotation: self.rotation.as_dquat().lerp(next.rotation.as_dquat(), share).as_quat(),
            crouch: self.crouch + (next.crouch - self.crouch) * share as f32,
            hitboxes,
        }
    }
}

pub(super) fn targets(figures: &[(ActorId, Figure)]) -> Vec<Target<'_>> {
    figures.iter().map(|(id, figure)| figure.target(*id)).collect()
}

fn hitboxes(crouch: f32, gait: Gait) -> [Hitbox; 16] {
    let (drop, lean) = (CROUCH_DROP * crouch, 0.15 * crouch);
    let upper = |x: f32, y: f32, z: f32| {
        let above_hips = y - 0.95;
        [x + gait.sway * above_hips / HIPS_TO_HEAD, y - drop + gait.bob, z + lean * above_hips]
    };
    let arm = |side: f32| {
        let joints = [upper(0.23 * side, 1.43, 0.0), upper(0.27 * side, 1.18, 0.1), upper(0.08 * side, 1.3, 0.35)];
        [Hitbox::capsule(ARM, joints[0], joints[1], 0.06), Hitbox::capsule(ARM, joints[1], joints[2], 0.05)]
    };
    let leg = |side: f32| {
        let (x, ahead) = (0.11 * side, gait.stride * side);
        let (knee, ankle) = ([x, 0.5 - 0.2 * drop, 0.6 * ahead + 0.7 * drop], [x, 0.09, ahead]);
        [
            Hitbox::capsule(LEG, upper(x, 0.88, 0.0), knee, 0.09),
            Hitbox::capsule(LEG, knee, ankle, 0.07),
            Hitbox::capsule(LEG, [x, 0.05, ahead], [x, 0.05, ahead + 0.17], 0.05),
        ]
    };
    let ([left_arm, right_arm], [left_leg, right_leg]) = ([arm(1.0), arm(-1.0)], [leg(1.0), leg(-1.0)]);
    let upright = Quat::IDENTITY.into();
    let trunk = [
        Hitbox::sphere(HEAD, upper(0.0, 1.67, 0.02), 0.12),
        Hitbox::capsule(BODY, upper(0.0, 1.48, 0.0), upper(0.0, 1.56, 0.01), 0.06),
        Hitbox::capsule(BODY, upper(-0.07, 1.34, 0.0), upper(0.07, 1.34, 0.0), 0.16),
        Hitbox::capsule(BODY, upper(-0.04, 1.13, 0.0), upper(0.04, 1.13, 0.0), 0.14),
        Hitbox::cuboid(BODY, upper(0.0, 0.95, 0.0), [0.17, 0.1, 0.11], upright),
        Hitbox::cuboid(BODY, upper(0.0, 1.28, -0.21), [0.14, 0.18, 0.07], upright),
    ];
    let mut parts = trunk.into_iter().chain(left_arm).chain(right_arm).chain(left_leg).chain(right_leg);
    std::array::from_fn(|_| parts.next().unwrap_or(trunk[0]))
}
