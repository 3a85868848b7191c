//! Gives pellets their paths, and takes those out of the store to be worked on.

use crate::client::pool::maybe_index::MaybeIndex;
use crate::client::pool::past_events::PastEvents;
use crate::client::pool::path::{NextPlay, Path, PathTracing, Playhead, StoredPath};
use crate::client::pool::path_event::Showing;
use crate::client::pool::pellet::Route;
use crate::client::pool::simple;
use crate::client::pool::store::ShotStore;
use crate::flight::curve::{Curve, Dynamics};
use crate::geometry::level::RayHit;
use crate::model::leg::Leg;

impl ShotStore {
    /// Gives a pellet a path unless it has one, and returns the path's slot.
    #[inline]
    pub fn make_complex(&mut self, index: u32) -> u32 {
        match self.pellets[index].route {
            Route::Complex(path) => path,
            _ => self.add_path(index),
        }
    }

    /// Works on a pellet's path, which makes it complex and active.
    #[inline]
    pub fn edit_path<T>(&mut self, index: u32, work: impl FnOnce(&mut Path<'_>) -> T) -> T {
        self.edit_path_from(index, f64::NEG_INFINITY, work)
    }

    /// The same, for work that reads and changes nothing of the flight before an age.
    #[inline]
    pub fn edit_path_from<T>(&mut self, index: u32, age: f64, work: impl FnOnce(&mut Path<'_>) -> T) -> T {
        let slot = self.make_complex(index);
        let result = self.open_path(index, slot, age, work);
        self.paths[slot].events = self.events.put(&self.open_events);
        result
    }

    /// Has `play` play a path's events, and puts aside those that it is done with.
    #[inline]
    pub fn play_path(&mut self, index: u32, play: impl FnOnce(&mut Path<'_>)) {
        let (slot, drawn) = (self.make_complex(index), self.pellets[index].age);
        self.open_path(index, slot, drawn, play);
        let stored = &mut self.paths[slot];
        stored.past.put_aside(&mut self.open_events, drawn, &mut self.events);
        stored.events = self.events.put(&self.open_events);
    }

    /// Leaves the path's events in `open_events`, for the caller to put back.
    #[inline]
    fn open_path<T>(&mut self, index: u32, slot: u32, age: f64, work: impl FnOnce(&mut Path<'_>) -> T) -> T {
        let stored = &mut self.paths[slot];
        let pellet = &mut self.pellets[index];
        let shot = &mut self.shots[pellet.shot];
        if !pellet.active {
            pellet.active = true;
            shot.active_pellets += 1;
            self.active.push(index);
        }
        self.events.take(&mut stored.events, &mut self.open_events);
        stored.past.restore_for(age, &mut self.open_events, &mut self.events);
        let mut path = Path {
            shot,
            pellet,
            dynamics: Dynamics::of(&shot.shot, &self.weapons, &self.environment),
            weapons: &self.weapons,
            altered: &mut stored.altered,
            all_altered: &mut self.altered,
            events: &mut self.open_events,
            past: &stored.past,
            playhead: &mut stored.playhead,
            tracing: &mut stored.tracing,
            traces: &mut self.traces,
            edited: false,
        };
        let result = work(&mut path);
        if path.edited {
            stored.playhead.next_play = NextPlay::NEXT_FRAME;
        }
        debug_assert!(self.open_events.is_sorted_by(|a, b| a.age <= b.age));
        result
    }

    /// Gives a complex pellet the answer to the ray that it asked for.
    #[inline]
    pub fn answer_path(&mut self, index: u32, path: u32, hit: Option<RayHit>) {
        let StoredPath { tracing, altered, .. } = &self.paths[path];
        let Some(trace) = tracing.trace else { return };
        self.traces[trace].flight.answer(hit, || match altered.get() {
            Some(slot) => Dynamics::on(&self.altered[slot].traced_course, &self.weapons, &self.environment),
            None => Dynamics::of(&self.shots[self.pellets[index].shot].shot, &self.weapons, &self.environment),
        });
    }

    /// Gives a simple pellet a path that says all that is known of it.
    #[inline(never)]
    fn add_path(&mut self, index: u32) -> u32 {
        let pellet = &self.pellets[index];
        let place = self.place(pellet);
        let mut end = simple::end_event(pellet, &self.walls);
        if let Some(end) = &mut end {
            end.showing = Showing::new(pellet.end_visibility, place.position);
        }
        let launch = Leg::new(self.shots[pellet.shot].shot.origin.position(), pellet.launch_velocity);
        let playhead = Playhead {
            place,
            next_play: if end.is_some() { NextPlay::NEXT_FRAME } else { NextPlay::NEVER },
            drawn_age: pellet.age,
            held_at: f64::INFINITY,
            swept_until: 0.0,
            curve: Curve::new(&launch, self.dynamics(index)),
            turned: false,
            first_normal: self.first_normal(pellet),
            blast: None,
        };
        if let Route::Wall(wall) = pellet.route {
            self.walls.remove(wall);
        }
        let events = self.events.put(end.as_slice());
        let path = self.paths.insert(StoredPath {
            playhead,
            tracing: PathTracing::NEW,
            events,
            past: PastEvents::NONE,
            altered: MaybeIndex::NONE,
        });
        self.pellets[index].route = Route::Complex(path);
        path
    }
}
