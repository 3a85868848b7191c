//! Events as arrays, with no object for each.

use godot::prelude::*;

use crate::convert::vector;
use crate::facts::Facts;
use crate::names::Names;

/// The events of one kind from one step or frame. Each array has an element for each, as `TracerlineEvent` has it.
///
/// The node fills the same object again at its next `batch`.
#[derive(GodotClass)]
#[class(init)]
pub struct TracerlineBatch {
    /// How many there are.
    #[var(no_set)]
    count: i64,
    /// Who fired each.
    #[var(no_set)]
    shooters: PackedInt64Array,
    /// Who has the credit for each.
    #[var(no_set)]
    owners: PackedInt64Array,
    /// What fired each.
    #[var(no_set)]
    weapons: Array<StringName>,
    /// The id of the target or the mover that was met, or -1.
    #[var(no_set)]
    targets: PackedInt64Array,
    /// Where, in the world.
    #[var(no_set)]
    positions: PackedVector3Array,
    /// Along which each shot left, or each bullet arrived.
    #[var(no_set)]
    directions: PackedVector3Array,
    /// The surfaces' unit normals.
    #[var(no_set)]
    normals: PackedVector3Array,
    /// With every multiplier applied.
    #[var(no_set)]
    damages: PackedFloat64Array,
    /// The hitboxes' zones.
    #[var(no_set)]
    zones: Array<StringName>,
    /// The impacts' effects.
    #[var(no_set)]
    cues: Array<StringName>,
}

/// A node's batch, and the list that it is filled from.
pub struct Batcher {
    batch: Gd<TracerlineBatch>,
    list: Vec<Facts>,
}

fn fill<T: godot::meta::PackedElement>(column: &mut PackedArray<T>, list: &[Facts], value: impl Fn(&Facts) -> T) {
    column.resize(list.len());
    column.as_mut_slice().iter_mut().zip(list).for_each(|(element, facts)| *element = value(facts));
}

fn fill_names<'a>(column: &mut Array<StringName>, list: &[Facts], name: impl Fn(&Facts) -> &'a StringName) {
    // A script may have made it read-only.
    if column.is_read_only() {
        *column = Array::new();
    }
    column.resize(list.len(), &StringName::default());
    list.iter().enumerate().for_each(|(index, facts)| column.set(index, name(facts)));
}

impl Batcher {
    pub fn new() -> Self {
        Self { batch: TracerlineBatch::new_gd(), list: Vec::new() }
    }

    pub fn gather(&mut self, facts: impl Iterator<Item = Facts>) {
        self.list.clear();
        self.list.extend(facts);
    }

    pub fn batch(&mut self, names: &Names) -> Gd<TracerlineBatch> {
        let (list, mut batch) = (&self.list, self.batch.bind_mut());
        // Most steps and frames have none, and then nor had the last.
        if list.is_empty() && batch.count == 0 {
            drop(batch);
            return self.batch.clone();
        }
        batch.count = list.len() as i64;
        fill(&mut batch.shooters, list, |facts| facts.shooter.into());
        fill(&mut batch.owners, list, |facts| facts.owner.into());
        fill(&mut batch.targets, list, |facts| facts.target.map_or(-1, |id| id.0.into()));
        fill(&mut batch.positions, list, |facts| vector(facts.position));
        fill(&mut batch.directions, list, |facts| vector(facts.direction));
        fill(&mut batch.normals, list, |facts| vector(facts.normal));
        fill(&mut batch.damages, list, |facts| facts.damage);
        fill_names(&mut batch.weapons, list, |facts| names.weapon(facts.weapon));
        fill_names(&mut batch.zones, list, |facts| names.text(facts.zone));
        fill_names(&mut batch.cues, list, |facts| names.text(facts.cue));
        drop(batch);
        self.batch.clone()
    }
}
