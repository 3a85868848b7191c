//! What a bot draws, from the snapshots that have reached it.

use std::collections::VecDeque;
use std::rc::Rc;

use tracerline::{ActorId, Target};

use super::{Figure, INTERPOLATION, Pose};

/// How a client draws other players.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Smoothing {
    /// Between the two snapshots on either side of its view time.
    #[default]
    Interpolated,
    /// Eased towards the newest snapshot, as Unreal does. The view time is that snapshot's, eased the same way.
    Exponential,
}

/// Every bot's pose at one tick, by rising id.
#[derive(Debug)]
pub(crate) struct Snapshot {
    pub time: f64,
    #[cfg_attr(not(feature = "udp"), expect(dead_code, reason = "only a real transport sends them"))]
    pub poses: Vec<(ActorId, Pose)>,
    figures: Vec<(ActorId, Figure)>,
}

impl Snapshot {
    pub fn new(time: f64, poses: Vec<(ActorId, Pose)>) -> Self {
        Self { time, figures: poses.iter().map(|(id, pose)| (*id, Figure::new(pose))).collect(), poses }
    }

    pub fn targets(&self) -> Vec<Target<'_>> {
        targets(&self.figures)
    }
}

#[derive(Debug, Default)]
pub(super) struct Screen {
    /// By time.
    snapshots: VecDeque<Rc<Snapshot>>,
    pub drawn: Vec<(ActorId, Figure)>,
    before: Vec<(ActorId, Figure)>,
    view_time: Option<f64>,
    /// The view time's step from the frame before.
    elapsed: f64,
}

impl Screen {
    pub fn receive(&mut self, snapshot: Rc<Snapshot>) {
        const MOST_KEPT: usize = 256;
        if let Err(index) = self.snapshots.binary_search_by(|kept| kept.time.total_cmp(&snapshot.time)) {
            self.snapshots.insert(index, snapshot);
        }
        self.snapshots.drain(..self.snapshots.len().saturating_sub(MOST_KEPT));
    }

    /// Draws the poses at `view_time`, or holds the newest if that has not come. `None` if there is no snapshot yet.
    pub fn interpolate(&mut self, view_time: f64) -> Option<f64> {
        while self.snapshots.get(1).is_some_and(|next| next.time <= view_time) {
            self.snapshots.pop_front();
        }
        let from = Rc::clone(self.snapshots.front()?);
        let to = Rc::clone(self.snapshots.get(1).unwrap_or(&from));
        let share = if to.time > from.time { ((view_time - from.time) / (to.time - from.time)).max(0.0) } else { 0.0 };
        self.begin_frame(view_time);
        let blend = |(id, figure): &(ActorId, Figure)| {
            (*id, find(&to.figures, *id).map_or(*figure, |to| figure.blend(to, share)))
        };
        self.drawn.extend(from.figures.iter().map(blend));
        Some(view_time)
    }

    /// Eases every figure for `seconds` towards the newest snapshot, and gives the view time that this amounts to.
    pub fn ease(&mut self, seconds: f64) -> Option<f64> {
        let newest = Rc::clone(self.snapshots.back()?);
        self.snapshots.drain(..self.snapshots.len() - 1);
        let share = 1.0 - libm::exp(-seconds / INTERPOLATION);
        self.begin_frame(self.view_time.map_or(newest.time, |shown| shown + (newest.time - shown) * share));
        let blend =
            |(id, to): &(ActorId, Figure)| (*id, find(&self.before, *id).map_or(*to, |figure| figure.blend(to, share)));
        self.drawn.extend(newest.figures.iter().map(blend));
        self.view_time
    }

    pub fn targets(&self) -> Vec<Target<'_>> {
        targets(&self.drawn)
    }

    /// Where a bot's chest is drawn, and how fast it seems to move.
    pub fn track(&self, id: ActorId) -> Option<(glam::DVec3, glam::DVec3)> {
        let chest = glam::DVec3::from(find(&self.drawn, id)?.chest());
        let before = find(&self.before, id).map_or(chest, |figure| figure.chest().into());
        Some((chest, ((chest - before) / self.elapsed.max(1e-3)).clamp_length_max(10.0)))
    }

    fn begin_frame(&mut self, view_time: f64) {
        self.elapsed = view_time - self.view_time.replace(view_time).unwrap_or(view_time);
        std::mem::swap(&mut self.drawn, &mut self.before);
        self.drawn.clear();
    }
}

fn targets(figures: &[(ActorId, Figure)]) -> Vec<Target<'_>> {
    figures.iter().map(|(id, figure)| figure.target(*id)).collect()
}

fn find(figures: &[(ActorId, Figure)], id: ActorId) -> Option<&Figure> {
    figures.binary_search_by_key(&id, |(id, _)| *id).ok().map(|index| &figures[index].1)
}
