//! The short way for most pellets: another player's, on one parabola, that stop at the first thing they meet.
//!
//! Whatever else happens to one makes it eventful, with marks that say the same. So this shows nothing that
//! [`course`](super::course) and [`review`](super::review) would not; it only spares their memory and their time.

use glam::DVec3;

use crate::base::name::Material;
use crate::base::time::SIMULTANEOUS;
use crate::client::effect::{ReleaseCause, Struck};
use crate::client::pool::TracerPool;
use crate::client::pool::frame::{Frame, earlier, later, passes, picture};
use crate::client::pool::known::ShotStore;
use crate::client::pool::mark::{Finder, Happening, PathEvent, Showing};
use crate::client::pool::pellet::{KnownShot, Place, PoolPellet, Route, Shown, Stage};
use crate::client::pool::review::impact;
use crate::flight::curve::Curve;
use crate::flight::stretch::{CoverBounds, Stretch};
use crate::geometry::level::{Ray, RayHit};
use crate::model::contact::Outcome;
use crate::model::ending::{Ending, EndingKind};
use crate::model::leg::Leg;
use crate::model::weapon::entry::WeaponEntry;

/// Where a plain pellet meets the level.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Wall {
    at: DVec3,
    normal: DVec3,
    material: Material,
    surface: u64,
}

/// A plain pellet that is being traced up to the age `until`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Query {
    pellet: u32,
    until: f64,
    stretch: Stretch,
}

pub(crate) fn flies_plainly(entry: &WeaponEntry) -> bool {
    entry.weapon.drag.is_none() && entry.weapon.ricochet.is_none() && entry.weapon.penetration == 0.0
}

impl ShotStore {
    /// Traces until the age `until` is known, or a ray is needed.
    #[inline]
    pub fn trace_plain(&mut self, pellet: u32, until: f64, cover: &CoverBounds) -> Option<(Query, Ray)> {
        let curve = self.parabola(pellet);
        let mut query = Query { pellet, until, stretch: Stretch::new(&curve, self.pellets[pellet].traced) };
        self.next_ray(&mut query, &curve, cover).map(|ray| (query, ray))
    }

    /// Takes the answer to a query's ray, and gives its next ray if it has one.
    #[inline]
    pub fn answer_plain(&mut self, query: &mut Query, hit: Option<RayHit>, cover: &CoverBounds) -> Option<Ray> {
        let curve = self.parabola(query.pellet);
        let goes_on = match hit {
            None => self.pass(query, &curve),
            Some(hit) => query.stretch.meet(&hit, &curve, self.dynamics(query.pellet)).is_none_or(|met| {
                let wall = Wall { at: met.at, normal: met.normal, material: hit.material, surface: hit.surface };
                let pellet = &mut self.pellets[query.pellet];
                (pellet.route, pellet.end, pellet.traced) =
                    (Route::Wall(self.walls.insert(wall)), met.age, f64::INFINITY);
                false
            }),
        };
        if goes_on { self.next_ray(query, &curve, cover) } else { None }
    }

    /// Takes the server's word, if that leaves the pellet plain. A pellet that is known to hit needs no rays.
    #[inline]
    pub fn end_plain(&mut self, index: u32, ending: &Ending) -> bool {
        let EndingKind::Hit { target, stops: true, at: None } = ending.kind else { return false };
        let age = ending.age(self.dynamics(index).entry);
        let pellet = &mut self.pellets[index];
        match pellet.route {
            Route::Eventful(_) => return false,
            Route::Target(known) => return (known, pellet.end) == (target, age),
            _ if pellet.landed.is_some() || age >= pellet.end => return false,
            Route::Wall(wall) => self.walls.remove(wall),
            Route::Open => {}
        }
        (pellet.route, pellet.end, pellet.traced) = (Route::Target(target), age, f64::INFINITY);
        true
    }

    /// The mark that says how a plain pellet ends, if that is known.
    pub fn plain_mark(&self, index: u32) -> Option<PathEvent> {
        let pellet = &self.pellets[index];
        let stop = |struck: Struck| Happening::Impact(struck, Outcome::Stopped);
        let mut mark = match pellet.route {
            Route::Wall(wall) => {
                let Wall { at, normal, material, surface } = self.walls[wall];
                let what = stop(Struck::Level { material, surface });
                PathEvent { normal: Some(normal), ..PathEvent::new(pellet.end, what, Some(at), Finder::Level) }
            }
            Route::Target(target) => PathEvent::new(pellet.end, stop(Struck::Target(target)), None, Finder::Server),
            _ if pellet.traced < f64::INFINITY => return None,
            _ => PathEvent::new(pellet.end, Happening::Expiry, None, Finder::Level),
        };
        mark.showing = match pellet.shown {
            Shown::NotYet => Showing::Due,
            Shown::Yes => Showing::Shown(self.plain_place(pellet, &self.shots[pellet.shot]).position),
            Shown::Skipped => Showing::Skipped,
        };
        Some(mark)
    }

    #[inline(always)]
    pub fn plain_place(&self, pellet: &PoolPellet, shot: &KnownShot) -> Place {
        let mut place = self.in_flight(pellet, shot, if pellet.landed.is_some() { pellet.end } else { pellet.age });
        if let (Route::Wall(wall), Some(_)) = (pellet.route, pellet.landed) {
            place.position = self.walls[wall].at;
        }
        place
    }

    #[inline(always)]
    fn in_flight(&self, pellet: &PoolPellet, shot: &KnownShot, age: f64) -> Place {
        let gravity = DVec3::from(self.environment.gravity) * shot.gravity_scale;
        Place {
            position: shot.shot.origin.position() + (pellet.launch_velocity + gravity * 0.5 * age) * age,
            velocity: pellet.launch_velocity + gravity * age,
            streak_from: 0.0,
            first_mark: if pellet.traced == f64::INFINITY { pellet.end } else { f64::INFINITY },
        }
    }

    #[inline(always)]
    fn next_ray(&mut self, query: &mut Query, curve: &Curve, cover: &CoverBounds) -> Option<Ray> {
        while !query.stretch.has_length() || query.stretch.passes_outside(curve, cover) {
            if !self.pass(query, curve) {
                return None;
            }
        }
        Some(query.stretch.ray(curve))
    }

    /// Takes the chord as clear. Returns whether the next is wanted.
    #[inline(always)]
    fn pass(&mut self, Query { pellet, until, stretch }: &mut Query, curve: &Curve) -> bool {
        let traced = if stretch.chord.end >= curve.end { f64::INFINITY } else { stretch.chord.end };
        self.pellets[*pellet].traced = traced;
        if traced < *until {
            stretch.go_on(curve);
        }
        traced < *until
    }

    /// That of an open pellet.
    #[inline(always)]
    fn parabola(&self, index: u32) -> Curve {
        let pellet = &self.pellets[index];
        let launch = Leg::new(self.shots[pellet.shot].shot.origin.position(), pellet.launch_velocity);
        Curve::parabola(&launch, pellet.end, self.dynamics(index))
    }
}

impl TracerPool {
    /// Moves and draws a plain pellet's tracer, if that is all that happens to it in this frame.
    #[inline(always)]
    pub(crate) fn cruise(&mut self, index: u32, frame: &Frame<'_>) -> bool {
        let mut pellet = self.known.pellets[index];
        let (Some(handle), None) = (pellet.tracer, pellet.landed) else { return false };
        let shot = &self.known.shots[pellet.shot];
        let age = shot.eased_age(frame.view_time, self.body_lead);
        let clear = pellet.age <= age && age < pellet.end && age < pellet.traced;
        if !clear || shot.instant || matches!(pellet.route, Route::Eventful(_)) {
            return false;
        }
        let place = self.known.in_flight(&pellet, shot, age);
        let before = || self.known.in_flight(&pellet, shot, pellet.age).position;
        if frame.listener.is_some_and(|listener| passes(before(), place.position, listener.into())) {
            return false;
        }
        (pellet.age, self.known.pellets[index].age) = (age, age);
        self.put_on_screen(picture(&pellet, &place, shot, handle, self.settings.streak, frame), false);
        true
    }

    /// Moves and draws a plain pellet. Returns false, and does nothing, if it has to be made eventful.
    #[inline(never)]
    pub(crate) fn advance_plain(&mut self, index: u32, frame: &Frame<'_>, stalled: bool) -> bool {
        let PoolPellet { shot: slot, moved, landed, .. } = self.known.pellets[index];
        if !moved {
            if self.known.shots[slot].stage == Stage::Waiting && !self.start(slot, frame) {
                return true;
            } else if self.known.shots[slot].quiet_until.is_some() {
                return false;
            }
        }
        let (shot, pellet) = (&self.known.shots[slot], &self.known.pellets[index]);
        let listener = frame.listener.filter(|_| landed.is_none() && !stalled && !pellet.has_missed);
        let before = listener.map(|listener| (listener, self.known.plain_place(pellet, shot).position));
        let wanted = shot.eased_age(frame.view_time, self.body_lead);
        let wanted = later(wanted, if shot.instant { SIMULTANEOUS } else { 0.0 });

        let pellet = &mut self.known.pellets[index];
        (pellet.age, pellet.moved) = (earlier(later(wanted, pellet.age), pellet.traced), true);
        if pellet.age >= pellet.end && pellet.traced == f64::INFINITY && pellet.shown == Shown::NotYet {
            self.land(index);
        }
        if landed.is_some() {
            return true;
        }
        let pellet = &self.known.pellets[index];
        let place = self.known.plain_place(pellet, &self.known.shots[slot]);
        if let Some((listener, from)) = before {
            self.listen(index, from, place.position, listener.into());
        }
        self.take_slot(index);
        let pellet = &self.known.pellets[index];
        if let Some(handle) = pellet.tracer {
            let tracer = picture(pellet, &place, &self.known.shots[slot], handle, self.settings.streak, frame);
            self.put_on_screen(tracer, pellet.landed.is_some());
        }
        true
    }

    #[inline(never)]
    fn land(&mut self, index: u32) {
        let pellet = &mut self.known.pellets[index];
        let (struck, normal) = match pellet.route {
            Route::Wall(wall) => {
                let Wall { normal, material, surface, .. } = self.known.walls[wall];
                (Struck::Level { material, surface }, Some(normal))
            }
            Route::Target(target) => (Struck::Target(target), None),
            _ => return (pellet.landed, pellet.shown) = (Some(ReleaseCause::Expired), Shown::Skipped),
        };
        let shot = &self.known.shots[pellet.shot];
        pellet.landed = Some(ReleaseCause::Impact);
        if self.watermarks.is_too_late(shot, pellet.end, pellet.age) {
            pellet.shown = Shown::Skipped;
        } else if normal.is_none() || self.watermarks.has_heard(shot, pellet.end) {
            pellet.shown = Shown::Yes;
            let (pellet, entry) = (&self.known.pellets[index], self.known.weapons.known(shot.shot.weapon));
            let Place { position, velocity, .. } = self.known.plain_place(pellet, shot);
            let what = (struck, Outcome::Stopped);
            self.coming.push(impact(what, position, (normal, velocity), entry, shot.source(pellet), false));
        }
    }
}
