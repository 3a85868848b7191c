//! One frame of the pool: which shots start, how old each tracer is, and where it is drawn.

use glam::DVec3;

use crate::base::error::Error;
use crate::base::id::ActorId;
use crate::base::limits;
use crate::base::time::{LONGEST_FRAME, SIMULTANEOUS};
use crate::client::effect::{Effect, ReleaseCause, Tracer, TracerHandle};
use crate::client::pool::TracerPool;
use crate::client::pool::known::MEMORY;
use crate::client::pool::pellet::{Ease, KnownShot, Place, PoolPellet, Progress, Route, Stage};
use crate::client::pool::poses::Corridor;
use crate::client::pool::review::{TOO_LATE, convergence, review};
use crate::flight::curve::Dynamics;
use crate::geometry::segment::nearest_on_segment;
use crate::model::shot::Source;
use crate::model::target::Target;
use crate::rewind::sweep::FriendFilter;

/// After a stall, what passed in it is dropped but for so many of its last seconds.
pub(crate) const AFTER_STALL: f64 = 0.35;
/// A muzzle further than this from the shot's origin belongs to a shooter that has since teleported.
const FURTHEST_MUZZLE: f64 = 10.0;

/// What is on screen in one frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Frame<'a> {
    /// The server time of the poses that are drawn.
    pub view_time: f64,
    /// The server time of this player's own predicted body, for weapons with a `lead`. Default `view_time`.
    pub body_time: f64,
    /// The poses as they are drawn, this player's too. Only its own shots are tested against them, and only the
    /// hitboxes near to those shots are read and checked in every frame.
    pub targets: &'a [Target<'a>],
    /// Where shooters' guns are drawn. The tracers of a shooter that is not listed start at its shots' origins.
    pub muzzles: &'a [(ActorId, [f64; 3])],
    /// Where near misses are heard from.
    pub listener: Option<[f64; 3]>,
    /// Tracers are given relative to this, such as the camera in a large world. Default zero.
    pub origin: [f64; 3],
}

impl<'a> Frame<'a> {
    /// A frame with every other field at its default.
    pub fn new(view_time: f64, targets: &'a [Target<'a>]) -> Self {
        Self { view_time, body_time: view_time, targets, muzzles: &[], listener: None, origin: [0.0; 3] }
    }

    fn check(&self, previous: Option<f64>) -> Result<(), Error> {
        limits::not_before("the view time", self.view_time, previous.unwrap_or(f64::NEG_INFINITY))?;
        limits::within("the body time's lead on the view time", self.body_time - self.view_time, -60.0, 60.0)?;
        limits::position("the frame's origin", self.origin)?;
        self.listener.iter().try_for_each(|&at| limits::position("the listener", at).map(drop))?;
        self.muzzles.iter().try_for_each(|&(_, at)| limits::position("a muzzle", at).map(drop))
    }
}

impl TracerPool {
    /// Draws a frame: replaces the tracers and the effects. It needs no level.
    ///
    /// The view time may stand still, but goes back only through [`Self::jump_to`].
    pub fn update(&mut self, frame: &Frame<'_>) -> Result<(), Error> {
        frame.check(self.view_time)?;
        self.take_poses(frame)?;
        let stalled = self.view_time.is_some_and(|previous| frame.view_time - previous > LONGEST_FRAME);
        if stalled {
            self.watermarks.quiet_before = self.watermarks.quiet_before.max(frame.view_time - AFTER_STALL);
        }
        (self.view_time, self.body_lead) = (Some(frame.view_time), (frame.body_time - frame.view_time).max(0.0));

        // Slots whose last frame has been drawn are freed first, so that none is evicted in their stead.
        for position in 0..self.landed.len() {
            if let Some((index, _)) = self.slots.get(self.landed[position])
                && let Some(cause) = self.known.pellets[index].landed
            {
                self.free_slot(index, cause);
            }
        }
        self.advance_all(frame, stalled);

        self.counts.peak = self.counts.peak.max(self.tracers.len());
        self.own.retain(|&index| self.known.pellets[index].active);
        self.known.tidy(frame.view_time, &self.watermarks);
        self.orphans.retain_mut(|(came, _)| *came.get_or_insert(frame.view_time) > frame.view_time - MEMORY);
        std::mem::swap(&mut self.effects, &mut self.coming);
        self.coming.clear();
        self.fetched = false;
        Ok(())
    }

    fn take_poses(&mut self, frame: &Frame<'_>) -> Result<(), Error> {
        let (known, frame_time) = (&self.known, frame.view_time - self.view_time.unwrap_or(frame.view_time));
        let corridor = |&index: &u32| {
            let pellet = &known.pellets[index];
            let shot = &known.shots[pellet.shot];
            let weapon = &known.weapons.known(shot.shot.weapon).weapon;
            let seconds = (frame.view_time - shot.time - pellet.age).max(0.0) + frame_time + SIMULTANEOUS;
            let (shooter, Place { position: from, velocity, .. }) = (shot.shot.id.shooter, known.place(pellet));
            let bend =
                if let Route::Eventful(path) = pellet.route { known.paths[path].progress.curve.bend } else { 0.0 };
            let (span, width) = (velocity * seconds, weapon.radius + 0.5 * bend * seconds * seconds);
            match (span.clamp_length_max(weapon.range), weapon.ricochet) {
                (span, None) => Corridor::new(shooter, from, span, width),
                (span, Some(_)) => Corridor::new(shooter, from, DVec3::ZERO, width + span.length()),
            }
        };
        self.poses.take(frame.view_time, frame.targets, self.own.iter().map(corridor))
    }

    fn advance_all(&mut self, frame: &Frame<'_>, stalled: bool) {
        let (evicted, mut kept) = (self.counts.evicted, 0);
        self.tracers.clear();
        self.landed.clear();
        for position in 0..self.known.active.len() {
            let index = self.known.active[position];
            self.known.active[kept] = index;
            if self.cruise(index, frame) {
                kept += 1;
                continue;
            }
            let moved = match self.known.pellets[index].route {
                Route::Eventful(path) => self.glide(index, path, frame),
                _ => self.advance_plain(index, frame, stalled),
            };
            if !moved {
                self.advance(index, frame, stalled);
                self.draw(index, frame);
            }
            kept += usize::from(self.known.stays_active(index, frame.view_time));
        }
        self.known.active.truncate(kept);
        // An eviction may have taken the slot of a tracer that was already drawn.
        if self.counts.evicted > evicted {
            self.tracers.clear();
            self.landed.clear();
            (0..kept).for_each(|position| self.draw(self.known.active[position], frame));
        }
    }

    /// Moves and draws an eventful pellet's tracer, if that is all that happens to it in this frame.
    #[inline(never)]
    fn glide(&mut self, index: u32, path: u32, frame: &Frame<'_>) -> bool {
        let (pellet, progress) = (&mut self.known.pellets[index], &mut self.known.paths[path].progress);
        let (Some(handle), None) = (pellet.tracer, pellet.landed) else { return false };
        let shot = &self.known.shots[pellet.shot];
        let age = shot.eased_age(frame.view_time, self.body_lead);
        let clear = pellet.age <= age && age < progress.review_at && age < pellet.traced && age < progress.curve.end;
        if !clear || shot.instant || shot.friends.is_some() {
            return false;
        }
        let (place, position) = (&mut progress.place, progress.curve.position(age));
        if frame.listener.is_some_and(|listener| passes(place.position, position, listener.into())) {
            return false;
        }
        (pellet.age, place.position, place.velocity) = (age, position, progress.curve.velocity(age));
        let tracer = picture(pellet, place, shot, handle, self.settings.streak, frame);
        self.put_on_screen(tracer, false);
        true
    }

    /// Whether the shot has started.
    #[inline(never)]
    pub(crate) fn start(&mut self, slot: u32, frame: &Frame<'_>) -> bool {
        let shot = &mut self.known.shots[slot];
        let age = shot.age(frame.view_time, self.body_lead);
        // Rounding may put the shooter's own shot just after the frame that fired it.
        if age < -SIMULTANEOUS && !shot.own {
            return false;
        }
        shot.stage = Stage::Started;
        if shot.quiet_until.is_some()
            || shot.time < self.watermarks.quiet_before
            || frame.view_time - shot.time > TOO_LATE
        {
            shot.quiet_until = Some(age);
            return true;
        }
        if shot.late {
            shot.ease = Ease::new(age, frame.view_time, self.settings.catch_up);
        }
        let (shooter, origin) = (shot.shot.id.shooter, shot.shot.origin.position());
        let muzzle = frame.muzzles.iter().find(|&&(id, _)| id == shooter).map(|&(_, at)| DVec3::from(at));
        let at = muzzle.filter(|at| at.distance(origin) < FURTHEST_MUZZLE).unwrap_or(origin);
        if at != origin {
            shot.converged = convergence(self.known.weapons.known(shot.shot.weapon)) as f32;
            shot.muzzle_offset = (at - origin).as_vec3();
        }
        if shot.own {
            shot.friends =
                Some(FriendFilter::of(shooter, shot.time, &self.poses.history, self.known.environment.friendly_fire));
        }
        let source = Source::of(&shot.shot, 0, shot.tag);
        self.coming.push(Effect::Muzzle { source, at: at.into(), direction: shot.shot.direction() });
        true
    }

    #[inline(never)]
    fn advance(&mut self, index: u32, frame: &Frame<'_>, stalled: bool) {
        let slot = self.known.pellets[index].shot;
        let stage = self.known.shots[slot].stage;
        if stage == Stage::Cancelled || (stage == Stage::Waiting && !self.start(slot, frame)) {
            return;
        }
        let path = self.known.path(index);
        let (shot, pellet) = (&self.known.shots[slot], &mut self.known.pellets[index]);
        let wanted = shot.eased_age(frame.view_time, self.body_lead).max(if shot.instant { SIMULTANEOUS } else { 0.0 });
        // A quiet shot may long be over, which only tracing can tell.
        let appears_quietly = shot.quiet_until.is_some() && !pellet.moved;
        if appears_quietly && pellet.traced < wanted {
            return;
        }
        (pellet.age, pellet.moved) = (wanted.max(pellet.age).min(pellet.traced), true);
        let (before, was_flying) = (self.known.paths[path].progress.place.position, pellet.landed.is_none());
        if was_flying && shot.friends.is_some() {
            self.predict_hits(index, path);
        }
        if self.known.pellets[index].age >= self.known.paths[path].progress.review_at {
            self.review(index);
        }

        let (shot, pellet) = (&self.known.shots[slot], &mut self.known.pellets[index]);
        let Progress { curve, place, .. } = &mut self.known.paths[path].progress;
        if pellet.landed.is_none() {
            let entry = self.known.weapons.known(shot.shot.weapon);
            curve.reach(pellet.age, Dynamics { entry, environment: &self.known.environment });
            (place.position, place.velocity) = (curve.position(pellet.age), curve.velocity(pellet.age));
        }
        // A flight whose end was wrongly predicted gets a slot again.
        let to_be_seen = pellet.landed.is_none() || (was_flying && !appears_quietly);
        let audible = was_flying && !stalled && !appears_quietly && !shot.own && !pellet.has_missed;
        if let Some(listener) = frame.listener.filter(|_| audible) {
            let after = place.position;
            self.listen(index, before, after, listener.into());
        }
        if to_be_seen {
            self.take_slot(index);
        }
    }

    #[inline(never)]
    fn review(&mut self, index: u32) {
        self.known.edit(index, |course, pellet, progress, shot| {
            review(course, pellet, progress, shot, &self.watermarks, &mut self.coming);
        });
    }

    /// Only the stretch that the server has not confirmed_until for yet is tested.
    #[inline(never)]
    fn predict_hits(&mut self, index: u32, path: u32) {
        let pellet = &self.known.pellets[index];
        let shot = &self.known.shots[pellet.shot];
        let Some(friends) = shot.friends else { return };
        let (from, to) =
            (self.known.paths[path].progress.predicted.max(self.watermarks.confirmed_until(shot)), pellet.age);
        if from <= to {
            self.known.edit(index, |course, pellet, progress, _| {
                course.predict(from, to, &friends, &self.poses.history);
                pellet.age = pellet.age.min(course.survey.traced);
                progress.predicted = pellet.age;
            });
        }
    }

    #[inline]
    pub(crate) fn listen(&mut self, index: u32, before: DVec3, after: DVec3, listener: DVec3) {
        let nearest = passes(before, after, listener).then(|| nearest_on_segment(listener, before, after));
        if let Some(at) = nearest.filter(|at| at.distance(listener) <= self.settings.near_miss) {
            self.known.pellets[index].has_missed = true;
            self.coming.push(Effect::NearMiss { source: self.known.source(index), at: at.into() });
        }
    }

    /// Gives a pellet a tracer, unless it has one or is hidden.
    #[inline]
    pub(crate) fn take_slot(&mut self, index: u32) {
        if self.known.pellets[index].tracer.is_none() && !self.known.pellets[index].hidden {
            self.activate(index);
        }
    }

    #[inline(never)]
    fn activate(&mut self, index: u32) {
        let own = self.known.shots[self.known.pellets[index].shot].own;
        if self.slots.free() == 0 {
            self.counts.evicted += 1;
            let victim = self.slots.victim(own).unwrap_or(index);
            self.known.pellets[victim].hidden = true;
            self.free_slot(victim, ReleaseCause::Evicted);
        }
        self.known.pellets[index].tracer = self.slots.take(index, own);
        if let Some(handle) = self.known.pellets[index].tracer {
            self.coming.push(Effect::Activate { source: self.known.source(index), handle });
        }
    }

    pub(crate) fn free_slot(&mut self, index: u32, cause: ReleaseCause) {
        if let Some(handle) = self.known.pellets[index].tracer.take() {
            self.slots.release(handle);
            self.coming.push(Effect::Release { source: self.known.source(index), handle, cause });
        }
    }

    fn draw(&mut self, index: u32, frame: &Frame<'_>) {
        let pellet = &self.known.pellets[index];
        let Some(handle) = pellet.tracer else { return };
        let (place, shot) = (self.known.place(pellet), &self.known.shots[pellet.shot]);
        self.put_on_screen(picture(pellet, &place, shot, handle, self.settings.streak, frame), pellet.landed.is_some());
    }

    #[inline(always)]
    pub(crate) fn put_on_screen(&mut self, tracer: Tracer, for_the_last_time: bool) {
        if for_the_last_time {
            self.landed.push(tracer.handle);
        }
        self.slots.set_drawn_at(tracer.handle, self.tracers.len());
        self.tracers.push(tracer);
    }
}

#[inline]
pub(crate) fn passes(before: DVec3, after: DVec3, listener: DVec3) -> bool {
    (listener - before).dot(after - before) > 0.0 && (listener - after).dot(after - before) <= 0.0
}

#[inline(always)]
pub(crate) fn picture(
    pellet: &PoolPellet,
    place: &Place,
    shot: &KnownShot,
    handle: TracerHandle,
    streak: f64,
    frame: &Frame<'_>,
) -> Tracer {
    let age = if pellet.landed.is_some() { pellet.end } else { pellet.age };
    let since_turn = age - place.streak_from;
    let streak = if since_turn > streak { streak } else { later(since_turn, 0.0) };
    let mut head = place.position - DVec3::from(frame.origin);
    let mut tail = head - place.velocity * streak;
    let converged = earlier(place.first_mark, shot.converged.into());
    if age - streak < converged {
        head += shot.muzzle_offset.as_dvec3() * (1.0 - age / converged).max(0.0);
        tail += shot.muzzle_offset.as_dvec3() * (1.0 - (age - streak) / converged);
    }
    Tracer {
        head: head.as_vec3().into(),
        tail: tail.as_vec3().into(),
        velocity: if shot.instant { place.velocity.normalize_or_zero() } else { place.velocity }.as_vec3().into(),
        age: age as f32,
        handle,
        source: shot.source(pellet),
        own: shot.own,
    }
}

/// `f64::max` and `f64::min` take several instructions more, for the sake of NaNs.
#[inline(always)]
pub(crate) fn later(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

#[inline(always)]
pub(crate) fn earlier(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}
