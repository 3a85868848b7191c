//! One hitbox, and the distance to it. Its form and its blending are the server's own.

use glam::DVec3;
use tracerline::playback::Solid as Form;
use tracerline::{Hitbox, Zone};

/// A hitbox in its target's frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Solid {
    pub zone: Zone,
    pub center: DVec3,
    pub form: Form,
}

impl Solid {
    pub fn of(hitbox: &Hitbox) -> Self {
        let (center, form) = Form::of(&hitbox.shape);
        Self { zone: hitbox.zone, center, form }
    }

    pub fn blend(&self, next: &Self, share: f64) -> Self {
        Self { zone: self.zone, center: self.center.lerp(next.center, share), form: self.form.blend(&next.form, share) }
    }

    /// The distance from a point to its surface, which is negative inside, and its nearest point to one outside.
    pub fn gap(&self, point: DVec3) -> (f64, DVec3) {
        let point = point - self.center;
        let nearest = self.form.nearest(point);
        let gap = match self.form {
            Form::Capsule { half_axis, radius } => {
                point.distance(Form::Capsule { half_axis, radius: 0.0 }.nearest(point)) - radius
            }
            Form::Cuboid { half, rotation } => {
                point.distance(nearest) + ((rotation.conjugate() * point).abs() - half).max_element().min(0.0)
            }
        };
        (gap, self.center + nearest)
    }
}
