//! The shooter's prediction of its own hits, against the poses on its screen.

use std::ops::Range;

use glam::DVec3;

use crate::base::error::Error;
use crate::base::id::ActorId;
use crate::base::name::Zone;
use crate::base::prefetch::prefetch;
use crate::base::quantise::{self, TIME_UNITS_PER_SECOND};
use crate::base::time::SIMULTANEOUS;
use crate::client::effect::Struck;
use crate::client::pool::frame::Frame;
use crate::client::pool::inside::{find_inside_cover, last_age};
use crate::client::pool::outbox::ClaimOutbox;
use crate::client::pool::path::Path;
use crate::client::pool::path_event::{FoundBy, PathEvent, PathEventKind};
use crate::client::pool::pellet::{Place, Route};
use crate::client::pool::poses::{Corridor, ScreenPoses};
use crate::client::pool::shot::{ShotStage, StoredShot};
use crate::client::pool::steering::Pilot;
use crate::client::pool::store::ShotStore;
use crate::client::pool::watermarks::Watermarks;
use crate::flight::response::Approach;
use crate::model::claim::Claim;
use crate::model::contact::{Contact, Outcome};
use crate::model::shot::Shot;
use crate::model::weapon::abilities::OnTarget;
use crate::model::weapon::entry::WeaponEntry;
use crate::rewind::body::Body;
use crate::rewind::mover::is_met_inside_cover;
use crate::rewind::sweep::{FriendFilter, Sweep, Touch};

/// A predicted hit and the server's may be this far apart in time.
const HIT_MARGIN: f64 = 0.1;
/// The server's word on a mover may be lost and sent again, for up to a second.
const MOVER_MARGIN: f64 = 1.1;
/// A turn of homing is sent again a round trip after it was lost.
const STEERING_MARGIN: f64 = 0.3;
/// A detonation is asked for until it is a second old, and the server is ahead of the view time.
const DETONATION_MARGIN: f64 = 1.5;
/// A wide pellet waits so many seconds for a trace to give it a line of sight, and then takes that as clear.
const SIGHT_PATIENCE: f64 = 0.1;

/// Says whether the level leaves a line from one point to another clear.
type IsClear<'a> = &'a mut dyn FnMut(DVec3, DVec3) -> bool;

/// A wide pellet that has touched a target in a frame, which has no level to tell whether cover is between them.
#[derive(Clone, Copy, Debug)]
struct Unsighted {
    index: u32,
    /// The age that the frame would have drawn, when the pellet began to wait and by now.
    since: f64,
    until: f64,
}

#[derive(Debug)]
pub(crate) struct Predictor {
    poses: ScreenPoses,
    /// This player's own pellets, until they are first inactive.
    own: Vec<u32>,
    /// Those of them that wait for the next trace.
    unsighted: Vec<Unsighted>,
    pub outbox: ClaimOutbox,
    pub pilot: Pilot,
}

impl Predictor {
    pub fn new(max_pellets: usize) -> Result<Self, Error> {
        Ok(Self {
            poses: ScreenPoses::new()?,
            own: Vec::with_capacity(max_pellets),
            unsighted: Vec::with_capacity(max_pellets.min(1024)),
            outbox: ClaimOutbox::new(),
            pilot: Pilot::new(),
        })
    }

    pub fn prefetch(&self) {
        self.poses.prefetch();
        prefetch(&self.own);
    }

    pub fn add_pellet(&mut self, index: u32) {
        self.own.push(index);
    }

    /// Must come before the store forgets them, and gives their slots to others.
    pub fn drop_inactive_pellets(&mut self, store: &ShotStore) {
        self.own.retain(|&index| store.pellets[index].active);
        self.unsighted.retain(|waiting| store.pellets[waiting.index].active);
        self.pilot.homing.retain(|&index| store.pellets[index].active);
    }

    pub fn drop_all_pellets(&mut self) {
        self.own.clear();
        self.unsighted.clear();
        self.outbox.clear();
        self.pilot.clear();
    }

    /// The timestamp up to which every hit on this screen has been claimed, if its last frame was at `view_time`.
    pub fn vouched(&self, store: &ShotStore, view_time: f64, horizon: f64) -> i64 {
        let mut vouched = quantise::timestamp_of(view_time);
        for pellet in self.own.iter().map(|&index| &store.pellets[index]).filter(|pellet| pellet.is_flying()) {
            let shot = &store.shots[pellet.shot];
            let swept = match (shot.stage, pellet.route) {
                (ShotStage::Waiting(_), _) => 0.0,
                (ShotStage::Started, Route::Complex(path)) if shot.prediction.is_some() => {
                    let swept = store.paths[path].playhead.swept_until;
                    // A pellet lags if the level has not been traced far enough, or while it eases after a jump.
                    let lags = shot.instant || swept + SIMULTANEOUS < view_time - shot.time;
                    if !lags || swept > horizon {
                        continue;
                    }
                    swept
                }
                _ => continue,
            };
            vouched = vouched.min(timestamp_before(&shot.shot, swept));
        }
        vouched
    }

    /// Adds a claim to those that the server is to get. `zone` is `None` for a mover.
    pub fn claim(
        &mut self,
        shot: &Shot,
        pellet: u16,
        entry: &WeaponEntry,
        age: f64,
        target: (ActorId, u32),
        zone: Option<Zone>,
    ) {
        let (target, life) = target;
        let claim =
            Claim { shot: shot.id, pellet, progress: (age * entry.steps_per_second()) as u64, target, life, zone };
        self.outbox.push(claim, timestamp_before(shot, age));
    }

    /// Nothing is swept across a jump of the view time.
    pub fn forget_poses(&mut self) {
        self.poses.clear();
    }

    /// Checks a frame's poses, and keeps those that this player's pellets may meet.
    pub fn take_poses(&mut self, store: &mut ShotStore, frame: &Frame<'_>, frame_time: f64) -> Result<(), Error> {
        self.pilot.sight_locks(store, frame, frame_time, &self.poses);
        let corridors = self.own.iter().map(|&index| corridor(store, index, frame.view_time, frame_time));
        self.poses.take(frame.view_time, frame.targets, corridors)
    }

    /// Starts to predict a shot's hits. Its shooter's team and vehicle are those on screen now.
    pub fn start(&self, shot: &mut StoredShot) {
        debug_assert!(shot.is_own());
        let shooter = shot.shot.id.shooter;
        shot.prediction = Some(FriendFilter::of(shooter, shot.time, &self.poses.history));
    }

    /// Sweeps a pellet on to the age that is drawn, but for the stretch that the server has already confirmed.
    #[inline(never)]
    pub fn sweep(&mut self, store: &mut ShotStore, index: u32, path: u32, watermarks: &Watermarks) {
        let pellet = &store.pellets[index];
        let shot = &store.shots[pellet.shot];
        let Some(friends) = shot.prediction else { return };
        let from = store.paths[path].playhead.swept_until.max(watermarks.confirmed_until(shot));
        let to = pellet.age;
        if from > to {
            return;
        }
        let waited = self.unsighted.iter().position(|waiting| waiting.index == index);
        let since = waited.map_or(to, |place| self.unsighted.swap_remove(place).since);
        store.edit_path_from(index, from, |path| {
            if !path.pellet.is_flying() && from >= last_age(path) {
                return;
            }
            let is_clear: Option<IsClear<'_>> = if to - since > SIGHT_PATIENCE { Some(&mut |_, _| true) } else { None };
            let waits_at = self.predict_hits(path, from..to, &friends, watermarks.claim_horizon, is_clear);
            self.unsighted.extend(waits_at.map(|_| Unsighted { index, since, until: to }));
            // After a bounce off a mover the pellet waits there, until its new leg has been traced.
            path.pellet.age = waits_at.unwrap_or(to).min(path.pellet.traced);
            path.playhead.swept_until = path.pellet.age;
        });
    }

    /// Finishes the last frame's sweeps of the pellets that wait for a line of sight.
    pub fn look(&mut self, store: &mut ShotStore, watermarks: &Watermarks, is_clear: IsClear<'_>) {
        while let Some(Unsighted { index, until, .. }) = self.unsighted.pop() {
            let pellet = &store.pellets[index];
            let shot = &store.shots[pellet.shot];
            let is_predicted = pellet.active && shot.stage == ShotStage::Started;
            let Some(friends) = shot.prediction.filter(|_| is_predicted) else { continue };
            store.edit_path(index, |path| {
                let from = path.playhead.swept_until.max(watermarks.confirmed_until(path.shot));
                if from <= until {
                    self.predict_hits(path, from..until, &friends, watermarks.claim_horizon, Some(&mut *is_clear));
                    path.playhead.swept_until = until.min(path.pellet.traced);
                }
            });
        }
    }

    /// Adds an event for each target between two ages, until the pellet stops or is turned by a mover. With no
    /// `is_clear` it goes no further than the first touch that needs a line of sight, and gives that age.
    fn predict_hits(
        &mut self,
        path: &mut Path<'_>,
        ages: Range<f64>,
        friends: &FriendFilter,
        claim_horizon: Option<f64>,
        mut is_clear: Option<IsClear<'_>>,
    ) -> Option<f64> {
        let mut from = ages.start;
        loop {
            let mut is_unsure = false;
            let mut ask = |from, to| {
                is_unsure |= is_clear.is_none();
                is_clear.as_mut().is_none_or(|is_clear| is_clear(from, to))
            };
            let (touch, contact) = self.first_touch(path, from, ages.end, friends, &mut ask)?;
            if is_unsure {
                return Some(touch.age);
            }
            let is_claimed = claim_horizon.is_some_and(|horizon| touch.age <= horizon) && path.shot.takes_claims;
            if is_claimed && !path.events.iter().any(|event| event.is_change() && event.age <= touch.age) {
                self.claim_touch(path, &touch);
            }
            match contact {
                Some(contact) => {
                    let is_new = add_mover_strike(path, PathEvent::of_contact(&contact, FoundBy::Prediction));
                    if let Some(rest) = contact.next.filter(|leg| is_new && leg.wear.resting) {
                        self.attach(path, touch.target, rest.age, rest.position);
                    }
                    let gets_in = contact.outcome == Outcome::Pierced || contact.sinks_for > 0.0;
                    if !is_new || !gets_in {
                        return None;
                    }
                }
                None if !is_spent(path, touch.age) => add_hit(path, &touch, Outcome::Pierced),
                None if path.dynamics_at(touch.age).entry.weapon.on_target == OnTarget::Stick => {
                    add_hit(path, &touch, Outcome::Pierced);
                    self.attach(path, touch.target, touch.age, touch.point);
                    return None;
                }
                None => {
                    add_hit(path, &touch, Outcome::Stopped);
                    return None;
                }
            }
            from = touch.age;
        }
    }

    /// A zone that wins by priority is claimed where the path meets it.
    fn claim_touch(&mut self, path: &Path<'_>, touch: &Touch) {
        let (entry, time) = (path.dynamics.entry, path.shot.time + touch.age);
        let (mut age, mut zone) = (touch.age, touch.cover.is_none().then_some(touch.zone));
        if zone.is_some()
            && !entry.priority.is_empty()
            && let Some(velocity) = path.find_on_arcs(age, age, |_, curve, age, _| Some(curve.velocity(age)))
            && let Some(heading) = velocity.try_normalize()
            && let Some((better, metres)) =
                self.poses.history.better_zone(touch, time, heading, entry.weapon.radius_at(age), &entry.priority)
        {
            (age, zone) = (age + metres / velocity.length(), Some(better));
        }
        self.claim(&path.shot.shot, path.pellet.index, entry, age, (touch.target, touch.life), zone);
    }

    /// Has the pellet stick to what it has just met.
    fn attach(&self, path: &mut Path<'_>, carrier: ActorId, age: f64, at: DVec3) {
        let Some(anchor) = self.poses.history.anchor_at(carrier, path.shot.time + age, at) else { return };
        path.altered_mut();
        // Just after, so that the trace takes it for a leg of its own.
        let attach = PathEvent::attach(age.next_up(), at, anchor, FoundBy::Prediction);
        path.insert(attach);
        path.trace_again(age);
    }

    /// The first target on the way, with what the pellet does there if that is a mover.
    fn first_touch(
        &self,
        path: &Path<'_>,
        from: f64,
        to: f64,
        friends: &FriendFilter,
        is_clear: IsClear<'_>,
    ) -> Option<(Touch, Option<Contact>)> {
        let (history, dynamics) = (&self.poses.history, path.dynamics_at(from));
        // A pellet that has gone to another owner is the server's alone.
        if path.altered().is_some() && path.course_at(to).owner != path.shot.owner {
            return None;
        }
        let friends = friends.for_weapon(dynamics);
        let meets =
            |body: &Body, _: f64| body.id != friends.shooter && !friends.spares(body) && !has_hit(path, body.id);
        let inside = find_inside_cover(path, from, to.min(path.pellet.traced), |curve, start, end| {
            let sweep = Sweep { launch: path.shot.time, curve, start, end, radius: 0.0, grid: None };
            history.sweep(&sweep, |body, time| meets(body, time) && is_met_inside_cover(body, dynamics))
        });
        let weapon = &dynamics.entry.weapon;
        let in_the_open = path.find_on_arcs(from, inside.map_or(to, |touch| touch.age), |leg, curve, start, end| {
            // The stretch that ends on the cover that stopped the pellet has been swept.
            if leg.wear.resting || has_sunk(path, start) {
                return None;
            }
            let hits_shooter = weapon.hits_shooter && leg.wear.bounces > 0;
            let meets = |body: &Body, time: f64| {
                meets(body, time) || (hits_shooter && body.id == friends.shooter && !has_hit(path, body.id))
            };
            let mut touch = dynamics.find_by_radius(start, end, |start, end, radius| {
                let sweep = Sweep { launch: path.shot.time, curve, start, end, radius, grid: None };
                history.sweep_in_sight(&sweep, &path.launch(), meets, is_clear)
            })?;
            if touch.cover.is_none() && weapon.on_target == OnTarget::Bounce {
                touch = history.as_cover(
                    &touch,
                    path.shot.time + touch.age,
                    curve.velocity(touch.age).normalize_or(DVec3::X),
                );
            }
            Some((touch, Approach::on(curve, touch.age, leg.wear, leg.path).meet_mover(&touch, dynamics)))
        });
        in_the_open.or(inside.map(|touch| (touch, touch.stop())))
    }
}

/// Invalidates the predictions that the server has passed without a word.
pub(crate) fn withdraw_unconfirmed(path: &mut Path<'_>, confirmed_until: f64) {
    let mut first_turn = None;
    // An attachment falls with the hit or the strike before it.
    let mut cause_is_withdrawn = false;
    for event in path.events.iter_mut() {
        if event.found_by == FoundBy::Prediction && !event.invalidated {
            let margin = match event.kind {
                PathEventKind::Attach(_) if cause_is_withdrawn => f64::NEG_INFINITY,
                PathEventKind::Relaunch(_) => STEERING_MARGIN,
                PathEventKind::Ended { .. } => DETONATION_MARGIN,
                _ if event.target().is_some() => HIT_MARGIN,
                _ => MOVER_MARGIN,
            };
            event.invalidated = event.age + margin <= confirmed_until;
            if event.invalidated && event.next.is_some() {
                first_turn.get_or_insert(event.age);
            }
        }
        cause_is_withdrawn = event.invalidated && event.found_by == FoundBy::Prediction;
    }
    if let Some(age) = first_turn {
        if path.altered().is_some() {
            path.ease_from(age);
        }
        path.trace_again(age);
    }
}

fn timestamp_before(shot: &Shot, age: f64) -> i64 {
    shot.timestamp + (age * TIME_UNITS_PER_SECOND) as i64 - 1
}

/// A pellet hits each target once, even if that prediction has been withdrawn.
fn has_hit(path: &Path<'_>, target: ActorId) -> bool {
    path.events.iter().any(|event| event.target() == Some(target))
}

fn has_sunk(path: &Path<'_>, age: f64) -> bool {
    path.events.iter().any(|event| !event.invalidated && event.sinks_for > 0.0 && event.age <= age)
}

/// Whether it has pierced as many targets as it can.
fn is_spent(path: &Path<'_>, age: f64) -> bool {
    let earlier_hits = path.events.iter().filter(|event| event.target().is_some() && !event.invalidated).count();
    earlier_hits >= path.dynamics_at(age).entry.weapon.pierce as usize
}

fn add_hit(path: &mut Path<'_>, touch: &Touch, outcome: Outcome) {
    let kind = PathEventKind::Impact(Struck::Target(touch.target), outcome);
    path.insert(PathEvent::new(touch.age, kind, Some(touch.at), FoundBy::Prediction));
}

/// Each mover is predicted once, and not at all if the server's word came first. Returns whether it was.
fn add_mover_strike(path: &mut Path<'_>, strike: PathEvent) -> bool {
    if path.events.iter().any(|known| known.matches(&strike)) {
        return false;
    }
    path.insert(strike);
    if strike.next.is_some() {
        path.trace_again(strike.age);
    }
    true
}

/// Where a pellet may be, from where it was last drawn until the end of the next frame.
#[inline]
fn corridor(store: &ShotStore, index: u32, view_time: f64, frame_time: f64) -> Corridor {
    let pellet = &store.pellets[index];
    let shot = &store.shots[pellet.shot];
    let weapon = &store.weapons.known(shot.shot.weapon).weapon;
    // A tracer that has landed stays where its pellet went into cover.
    let may_be_inside = !pellet.is_flying() && weapon.penetration > 0.0;
    let drawn = if may_be_inside { pellet.end } else { pellet.age };
    let seconds = (view_time - shot.time - drawn).max(0.0) + frame_time + SIMULTANEOUS;
    let Place { position, velocity, .. } = store.place(pellet);
    let acceleration =
        if let Route::Complex(path) = pellet.route { store.paths[path].playhead.curve.max_acceleration } else { 0.0 };
    let span = (velocity * seconds).clamp_length_max(weapon.range);
    let width = weapon.radius_at(pellet.age + seconds) + 0.5 * acceleration * seconds * seconds;
    if weapon.ricochet.is_some() {
        // It may bounce any way, so its corridor is a ball.
        Corridor::new(shot.shot.id.shooter, position, DVec3::ZERO, width + span.length())
    } else {
        Corridor::new(shot.shot.id.shooter, position, span, width)
    }
}
