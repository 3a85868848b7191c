//! Recorded hitboxes, in a script's terms.

use glam::{DQuat, DVec3};
use godot::prelude::*;
use tracerline::{TargetPose, WorldShape};

use crate::convert::vector;
use crate::names::Names;

/// A sphere is a capsule that is as high as it is wide.
pub fn hitboxes(pose: TargetPose<'_>, names: &Names) -> Array<VarDictionary> {
    let described = pose.hitboxes().filter_map(|hitbox| {
        let (is_box, center, rotation, size) = match hitbox.shape {
            WorldShape::Sphere { center, radius } => (false, center, DQuat::IDENTITY, [2.0 * radius; 3]),
            WorldShape::Capsule { a, b, radius } => {
                let (a, b) = (DVec3::from(a), DVec3::from(b));
                let rotation = DQuat::from_rotation_arc(DVec3::Y, (b - a).normalize_or(DVec3::Y));
                (false, a.midpoint(b).into(), rotation, [2.0 * radius, a.distance(b) + 2.0 * radius, 2.0 * radius])
            }
            WorldShape::Cuboid { center, half, rotation } => {
                (true, center, DQuat::from_array(rotation), half.map(|half| 2.0 * half))
            }
            _ => return None,
        };
        let [x, y, z] = DVec3::AXES.map(|axis| vector((rotation * axis).into()));
        Some(vdict! {
            "zone" => names.text(Some(hitbox.zone.0)),
            "is_box" => is_box,
            "transform" => Transform3D::from_cols(x, y, z, vector(center)),
            "size" => vector(size),
        })
    });
    described.collect()
}
