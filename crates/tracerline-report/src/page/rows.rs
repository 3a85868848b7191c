//! Poses for the page: each is a row of whole numbers, given as its changes from an earlier row.

use std::collections::HashMap;

use tracerline::playback::Solid;

use super::{point, steps};
use crate::study::Body;

#[derive(Default)]
pub(super) struct Rows(HashMap<u32, Vec<i64>>);

impl Rows {
    /// The actor's id and the row's length, then pairs of a stride and a change from the last row under `key`.
    pub fn changes(&mut self, key: u32, body: &Body) -> Vec<i64> {
        let (row, last) = (spell(body), self.0.entry(key).or_default());
        last.resize(row.len(), 0);
        let (mut changes, mut previous) = (vec![body.id.0.into(), row.len() as i64], 0);
        for (index, (word, last)) in (0..).zip(row.iter().zip(&*last)).filter(|(_, (word, last))| word != last) {
            changes.extend([index - std::mem::replace(&mut previous, index), word - last]);
        }
        *last = row;
        changes
    }
}

fn spell(body: &Body) -> Vec<i64> {
    let mut row = Vec::with_capacity(10 + 11 * body.solids.len());
    row.extend(point(body.position));
    row.extend(body.rotation.to_array().map(steps));
    row.extend([i64::from(body.life), body.teleported.into(), body.material.is_some().into()]);
    for solid in &body.solids {
        let (kind, first, second, last) = match solid.form {
            Solid::Capsule { half_axis, radius } => {
                (0, solid.center - half_axis, solid.center + half_axis, [radius, 0.0, 0.0, 0.0])
            }
            Solid::Cuboid { half, rotation } => (1, solid.center, half, rotation.to_array()),
        };
        row.push(kind);
        row.extend([first, second].map(point).as_flattened());
        row.extend(last.map(steps));
    }
    row
}
