//! Where a pellet is stuck to a target or a mover.

use glam::DVec3;

use crate::base::id::ActorId;
use crate::geometry::solid::Solid;

const STEPS_PER_METRE: f64 = 1000.0;
const STEPS_ALONG: f64 = i8::MAX as f64;
/// How far off its hitbox a pellet sits, so that a blast there starts in the open. It is more than the rounding.
const LIFT: f64 = 0.002;

/// A place on the surface of a hitbox, which moves and turns with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Anchor {
    pub carrier: ActorId,
    pub hitbox: u8,
    /// How far along a capsule's axis, from its centre to either end.
    pub along: i8,
    /// Millimetres from there: in a box's own frame, or else in the carrier's.
    pub offset: [i32; 3],
}

impl Anchor {
    /// More than any hitbox measures.
    pub const MAX_OFFSET: i32 = 1 << 28;

    /// `point` is in the carrier's frame, from the hitbox's centre.
    pub fn new(carrier: ActorId, hitbox: u8, solid: &Solid, point: DVec3) -> Self {
        let (along, offset) = match *solid {
            Solid::Capsule { half_axis, .. } => {
                let fraction = point.dot(half_axis) / half_axis.length_squared().max(f64::MIN_POSITIVE);
                let along = (fraction.clamp(-1.0, 1.0) * STEPS_ALONG).round();
                (along as i8, point - half_axis * (along / STEPS_ALONG))
            }
            Solid::Cuboid { rotation, .. } => (0, rotation.conjugate() * point),
        };
        let steps =
            |metres: f64| ((metres * STEPS_PER_METRE).round() as i32).clamp(-Self::MAX_OFFSET, Self::MAX_OFFSET);
        Self { carrier, hitbox, along, offset: offset.to_array().map(steps) }
    }

    /// Its place on the hitbox as that now is, and the outward normal there. Both are as `point` in [`Self::new`].
    pub fn on(&self, solid: &Solid) -> (DVec3, DVec3) {
        let offset = DVec3::from(self.offset.map(f64::from)) / STEPS_PER_METRE;
        let point = match *solid {
            Solid::Capsule { half_axis, .. } => half_axis * (f64::from(self.along) / STEPS_ALONG) + offset,
            Solid::Cuboid { rotation, .. } => rotation * offset,
        };
        // A capsule has no roll to go by, so a limb that has swung may have taken the point inside itself.
        let normal = solid.normal(point);
        (point + normal * (LIFT - solid.distance(point)), normal)
    }
}
