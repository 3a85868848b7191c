//! Where a bot draws the others, from the snapshots that it has.

use std::collections::VecDeque;
use std::rc::Rc;

use glam::DVec3;
use tracerline::ActorId;

use super::drawing::{CORRECTED, FRAME, eased};
use super::{Figure, Snapshot};

/// Each way of smoothing is a method that draws one frame, and gives `None` if there is no snapshot yet.
#[derive(Debug, Default)]
pub(super) struct Smoother {
    /// By time.
    snapshots: VecDeque<Rc<Snapshot>>,
    pub figures: Vec<(ActorId, Figure)>,
    /// Those of the picture before this one.
    chests: Vec<(ActorId, DVec3)>,
    /// The time that the picture stands for, and its step from the one before.
    time: Option<f64>,
    elapsed: f64,
    /// The time of the snapshot that is being carried forward, and for how long it has been.
    carried: Option<(f64, f64)>,
}

impl Smoother {
    pub fn receive(&mut self, snapshot: Rc<Snapshot>) {
        const MOST_KEPT: usize = 256;
        if let Err(index) = self.snapshots.binary_search_by(|kept| kept.time.total_cmp(&snapshot.time)) {
            self.snapshots.insert(index, snapshot);
        }
        self.snapshots.drain(..self.snapshots.len().saturating_sub(MOST_KEPT));
    }

    /// Draws the poses at `time`, or holds the newest if that has not come.
    pub fn interpolate(&mut self, time: f64) -> Option<()> {
        while self.snapshots.get(1).is_some_and(|next| next.time <= time) {
            self.snapshots.pop_front();
        }
        let from = Rc::clone(self.snapshots.front()?);
        let to = Rc::clone(self.snapshots.get(1).unwrap_or(&from));
        let fraction = if to.time > from.time { ((time - from.time) / (to.time - from.time)).max(0.0) } else { 0.0 };
        self.begin_picture(time);
        self.figures.clear();
        let blend = |(id, figure): &(ActorId, Figure)| {
            (*id, find(&to.figures, *id).map_or(*figure, |to| figure.blend(to, fraction)))
        };
        self.figures.extend(from.figures.iter().map(blend));
        Some(())
    }

    /// Eases every figure towards the newest snapshot.
    pub fn ease(&mut self) -> Option<()> {
        let (newest, fraction) = (self.newest()?, eased());
        self.begin_picture(self.time.map_or(newest.time, |shown| shown + (newest.time - shown) * fraction));
        let before = std::mem::take(&mut self.figures);
        let blend =
            |(id, to): &(ActorId, Figure)| (*id, find(&before, *id).map_or(*to, |figure| figure.blend(to, fraction)));
        self.figures.extend(newest.figures.iter().map(blend));
        Some(())
    }

    /// Draws the newest snapshot. The picture stands until the next, so a runner's speed is judged over a whole step.
    pub fn snap(&mut self) -> Option<()> {
        let newest = self.newest()?;
        if self.time != Some(newest.time) {
            self.begin_picture(newest.time);
            self.figures.clone_from(&newest.figures);
        }
        Some(())
    }

    /// A capsule jumps to each snapshot and runs on at its velocity. The mesh, which is what is drawn, runs with it and
    /// gives up a part of its offset in each frame. Facing and limbs have no velocity, so they are only eased.
    pub fn extrapolate(&mut self) -> Option<()> {
        let newest = self.newest()?;
        let carried = FRAME + self.carried.filter(|(stamp, _)| *stamp == newest.time).map_or(0.0, |(_, so_far)| so_far);
        self.carried = Some((newest.time, carried));
        self.begin_picture(self.time.map_or(newest.time, |shown| shown + FRAME));
        let before = std::mem::replace(&mut self.figures, Vec::with_capacity(newest.figures.len()));
        for (index, (id, figure)) in newest.figures.iter().enumerate() {
            let velocity = newest.velocities.get(index).copied().unwrap_or_default();
            let capsule = figure.moved(velocity * carried);
            let mesh = find(&before, *id).map(|mesh| mesh.moved(velocity * FRAME).blend(&capsule, CORRECTED));
            self.figures.push((*id, mesh.unwrap_or(capsule)));
        }
        Some(())
    }

    /// Where a bot's chest is drawn, and how fast it seems to move.
    pub fn track(&self, id: ActorId) -> Option<(DVec3, DVec3)> {
        let chest = DVec3::from(find(&self.figures, id)?.chest());
        let before = find(&self.chests, id).copied().unwrap_or(chest);
        Some((chest, ((chest - before) / self.elapsed.max(1e-3)).clamp_length_max(10.0)))
    }

    /// Forgets all the others.
    fn newest(&mut self) -> Option<Rc<Snapshot>> {
        self.snapshots.drain(..self.snapshots.len().saturating_sub(1));
        self.snapshots.back().cloned()
    }

    fn begin_picture(&mut self, time: f64) {
        self.elapsed = time - self.time.replace(time).unwrap_or(time);
        self.chests.clear();
        self.chests.extend(self.figures.iter().map(|(id, figure)| (*id, DVec3::from(figure.chest()))));
    }
}

fn find<T>(by_id: &[(ActorId, T)], id: ActorId) -> Option<&T> {
    by_id.binary_search_by_key(&id, |(id, _)| *id).ok().map(|index| &by_id[index].1)
}
