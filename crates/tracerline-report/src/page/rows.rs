//! Poses for the page: each is a row of whole numbers, given as its changes from an earlier row.

use std::collections::HashMap;

use glam::{Quat, Vec3};
use tracerline::Shape;
use tracerline::playback::Pose;

use super::numbers::{point, steps};

const TARGET_COLUMNS: usize = 10;
const HITBOX_COLUMNS: usize = 11;
/// The first column of a hitbox. A sphere is a capsule with no length.
const CAPSULE: i64 = 0;
const CUBOID: i64 = 1;

/// The last row under each key.
#[derive(Default)]
pub(super) struct Rows(HashMap<u32, Vec<i64>>);

impl Rows {
    /// The actor's id and the row's length, then pairs of a stride and a change from the last row under `key`.
    pub fn changes(&mut self, key: u32, pose: &Pose) -> Vec<i64> {
        let row = row_of(pose);
        let last_row = self.0.entry(key).or_default();
        last_row.resize(row.len(), 0);
        let mut changes = vec![pose.bare.id.0.into(), row.len() as i64];
        let mut last_changed = 0;
        for (column, (new, old)) in (0..).zip(row.iter().zip(&*last_row)) {
            if new != old {
                changes.extend([column - last_changed, new - old]);
                last_changed = column;
            }
        }
        *last_row = row;
        changes
    }
}

fn row_of(Pose { bare: target, hitboxes }: &Pose) -> Vec<i64> {
    let mut row = Vec::with_capacity(TARGET_COLUMNS + HITBOX_COLUMNS * hitboxes.len());
    row.extend(point(target.position));
    row.extend(rotation_columns(target.rotation));
    row.extend([i64::from(target.life), target.teleported.into(), target.material.is_some().into()]);
    for hitbox in hitboxes {
        let (kind, first, second, last) = match hitbox.shape {
            Shape::Sphere { center, radius } => (CAPSULE, center, center, [steps(radius.into()), 0, 0, 0]),
            Shape::Capsule { a, b, radius } => (CAPSULE, a, b, [steps(radius.into()), 0, 0, 0]),
            Shape::Cuboid { center, half, rotation } => (CUBOID, center, half, rotation_columns(rotation)),
            // A kind that the page cannot draw keeps its place, since a pass names its hitbox by index.
            _ => (CAPSULE, [0.0; 3], [0.0; 3], [0; 4]),
        };
        row.push(kind);
        row.extend(point(Vec3::from(first)));
        row.extend(point(Vec3::from(second)));
        row.extend(last);
    }
    row
}

fn rotation_columns(rotation: [f32; 4]) -> [i64; 4] {
    Quat::from_array(rotation).as_dquat().normalize().to_array().map(steps)
}
