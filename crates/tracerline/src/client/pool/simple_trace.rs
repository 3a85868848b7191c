//! Traces a simple pellet, with nothing kept between frames but an age. With no drag, its rays are just a path's.

use crate::client::pool::pellet::Route;
use crate::client::pool::simple;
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
        let mut curve = arc_at(store, pellet, store.pellets[pellet].traced)?;
        let mut trace = Self { pellet, until, walker: ChordWalker::new(&curve, store.pellets[pellet].traced) };
        let ray = trace.next_ray(store, &mut curve, cover)?;
        Some((trace, ray))
    }

    /// Takes the answer to its ray, and gives its next ray if it has one.
    #[inline]
    pub fn answer(&mut self, store: &mut ShotStore, hit: Option<RayHit>, cover: &CoverBounds) -> Option<Ray> {
        let mut curve = arc_at(store, self.pellet, self.walker.chord.start)?;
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
        } else if !self.pass_chord(store, &mut curve) {
            return None;
        }
        self.next_ray(store, &mut curve, cover)
    }

    #[inline(always)]
    fn next_ray(&mut self, store: &mut ShotStore, curve: &mut Curve, cover: &CoverBounds) -> Option<Ray> {
        while !self.walker.has_length() || self.walker.passes_outside(curve, cover) {
            if !self.pass_chord(store, curve) {
                return None;
            }
        }
        Some(self.walker.ray(curve))
    }

    /// Takes the chord as clear. Goes on to the next if that is wanted, and returns whether it is.
    #[inline(always)]
    fn pass_chord(&mut self, store: &mut ShotStore, curve: &mut Curve) -> bool {
        let pellet = &mut store.pellets[self.pellet];
        let leaves_arc = self.walker.chord.end >= curve.end;
        if leaves_arc && curve.last {
            pellet.finish_tracing();
            return false;
        }
        pellet.traced = self.walker.chord.end;
        if pellet.traced >= self.until {
            return false;
        }
        if leaves_arc {
            let Some(next) = drag_arc_at(store, self.pellet, curve.end) else { return false };
            (self.walker, *curve) = (ChordWalker::new(&next, curve.end), next);
        } else {
            self.walker.advance(curve);
        }
        true
    }
}

/// `None` if that has made the pellet complex.
#[inline(always)]
fn arc_at(store: &mut ShotStore, index: u32, age: f64) -> Option<Curve> {
    let pellet = &store.pellets[index];
    debug_assert!(pellet.route == Route::Open, "only then is `end` where the flight runs out");
    if pellet.profile.get().is_some() {
        return drag_arc_at(store, index, age);
    }
    let launch = Leg::new(store.shots[pellet.shot].shot.origin.position(), pellet.launch_velocity);
    Some(Curve::parabola(&launch, pellet.end, store.dynamics(index)))
}

/// A flight with drag is cut into arcs of one chord each, at even ages.
#[inline(never)]
fn drag_arc_at(store: &mut ShotStore, index: u32, age: f64) -> Option<Curve> {
    let profile = &store.profiles[store.pellets[index].profile.get()?];
    let (seconds, sideways) = (profile.chord_seconds, profile.sideways);
    let cut = (f64::from((age / seconds + 1e-6) as u32) + 1.0) * seconds;
    if !store.extend_profile(index, cut) {
        return None;
    }
    let pellet = &store.pellets[index];
    let ages = [age, cut.min(pellet.end).max(age)];
    let [from, to] = ages.map(|age| {
        let place = simple::in_flight(pellet, &store.shots[pellet.shot], &store.environment, &store.profiles, age);
        [place.position, place.velocity]
    });
    let mut curve = Curve::joining(ages, from, to, sideways);
    curve.last = cut >= pellet.end;
    Some(curve)
}
