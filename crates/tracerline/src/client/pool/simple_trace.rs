//! Traces a simple pellet: the same chords and rays as a path's, with nothing kept between frames but an age.

use crate::client::pool::pellet::Route;
use crate::client::pool::simple::Wall;
use crate::client::pool::store::ShotStore;
use crate::flight::chord_walker::ChordWalker;
use crate::flight::cover_bounds::CoverBounds;
use crate::flight::curve::Curve;
use crate::geometry::level::{Ray, RayHit};
use crate::model::leg::Leg;

/// A simple pellet that waits for the answer to a ray. Its route is [`Route::Open`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct SimpleTrace {
    pellet: u32,
    /// The age up to which it is to be traced.
    until: f64,
    walker: ChordWalker,
}

impl SimpleTrace {
    /// Traces until the age `until` is known, or a ray is needed.
    #[inline]
    pub fn start(store: &mut ShotStore, pellet: u32, until: f64, cover: &CoverBounds) -> Option<(Self, Ray)> {
        let curve = parabola(store, pellet);
        let mut trace = Self { pellet, until, walker: ChordWalker::new(&curve, store.pellets[pellet].traced) };
        let ray = trace.next_ray(store, &curve, cover)?;
        Some((trace, ray))
    }

    /// Takes the answer to its ray, and gives its next ray if it has one.
    #[inline]
    pub fn answer(&mut self, store: &mut ShotStore, hit: Option<RayHit>, cover: &CoverBounds) -> Option<Ray> {
        let curve = parabola(store, self.pellet);
        if let Some(hit) = hit {
            // With no surface point, the chord has been aimed again and needs another ray.
            if let Some(point) = self.walker.meet(&hit, &curve, store.dynamics(self.pellet)) {
                let wall = Wall { at: point.at, normal: point.normal, material: hit.material, surface: hit.surface };
                let pellet = &mut store.pellets[self.pellet];
                pellet.route = Route::Wall(store.walls.insert(wall));
                pellet.end = point.age;
                pellet.finish_tracing();
                return None;
            }
        } else if !self.pass_chord(store, &curve) {
            return None;
        }
        self.next_ray(store, &curve, cover)
    }

    #[inline(always)]
    fn next_ray(&mut self, store: &mut ShotStore, curve: &Curve, cover: &CoverBounds) -> Option<Ray> {
        while !self.walker.has_length() || self.walker.passes_outside(curve, cover) {
            if !self.pass_chord(store, curve) {
                return None;
            }
        }
        Some(self.walker.ray(curve))
    }

    /// Takes the chord as clear. Goes on to the next if that is wanted, and returns whether it is.
    #[inline(always)]
    fn pass_chord(&mut self, store: &mut ShotStore, curve: &Curve) -> bool {
        let pellet = &mut store.pellets[self.pellet];
        if self.walker.chord.end >= curve.end {
            pellet.finish_tracing();
            return false;
        }
        pellet.traced = self.walker.chord.end;
        let wants_more = pellet.traced < self.until;
        if wants_more {
            self.walker.advance(curve);
        }
        wants_more
    }
}

#[inline(always)]
fn parabola(store: &ShotStore, index: u32) -> Curve {
    let pellet = &store.pellets[index];
    debug_assert!(pellet.route == Route::Open, "only then is `end` where the flight runs out");
    let launch = Leg::new(store.shots[pellet.shot].shot.origin.position(), pellet.launch_velocity);
    Curve::parabola(&launch, pellet.end, store.dynamics(index))
}
