//! Has pellets traced again where this machine's level has changed.

use crate::client::pool::path::NextPlay;
use crate::client::pool::pellet::Route;
use crate::client::pool::simple;
use crate::client::pool::store::ShotStore;
use crate::flight::chord::CHANGE_MARGIN;
use crate::geometry::extent::Extent;
use crate::geometry::level::Bounds;
use crate::geometry::segments::Segments;

/// The ways that have been traced and are yet to be drawn. They are listed once for all changes between two frames.
#[derive(Debug)]
pub(crate) struct WaysAhead {
    /// By the pellets' slots. One pellet's pieces follow each other.
    ways: Segments,
    pub are_listed: bool,
    /// The pellets that may cross a box. Empty between calls.
    crossing: Vec<u32>,
}

impl WaysAhead {
    pub fn with_capacity(pellets: usize) -> Self {
        Self { ways: Segments::with_capacity(pellets), are_listed: false, crossing: Vec::with_capacity(pellets) }
    }

    pub fn level_changed(&mut self, store: &mut ShotStore, bounds: &Bounds) {
        if !std::mem::replace(&mut self.are_listed, true) {
            self.ways.clear();
            for position in 0..store.active.len() {
                self.list(store, store.active[position]);
            }
        }
        self.ways.find(&Extent::of_bounds(bounds, CHANGE_MARGIN), &mut self.crossing);
        self.crossing.dedup();
        for index in self.crossing.drain(..) {
            let pellet = &store.pellets[index];
            if pellet.active && pellet.is_flying() {
                store.edit_path_from(index, pellet.age, |path| path.level_changed(bounds));
            }
        }
    }

    #[inline(always)]
    fn list(&mut self, store: &mut ShotStore, index: u32) {
        let pellet = &store.pellets[index];
        if !pellet.is_flying() || pellet.traced < pellet.age {
            return;
        }
        if let Route::Complex(path) = pellet.route {
            return self.list_path(store, index, path);
        }
        let shot = &store.shots[pellet.shot];
        self.ways.push(index, &simple::way_ahead(pellet, shot, &store.environment, &store.profiles));
    }

    #[inline(never)]
    fn list_path(&mut self, store: &mut ShotStore, index: u32, path: u32) {
        let (pellet, playhead) = (&store.pellets[index], &store.paths[path].playhead);
        let drawn = pellet.age;
        let stays_on_its_arc = (playhead.curve.start..=playhead.curve.end).contains(&pellet.traced);
        if playhead.next_play == NextPlay::NEVER && stays_on_its_arc {
            return self.ways.push(index, &playhead.curve.fat_segment(drawn, pellet.traced, 0.0));
        }
        store.edit_path_from(index, drawn, |path| {
            path.find_on_arcs(drawn, f64::INFINITY, |_, curve, start, end| {
                self.ways.push(index, &curve.fat_segment(start, end, 0.0));
                None::<()>
            })
        });
    }
}
