//! Moves every active pellet on to a frame's time.
//!
//! [`Advance::step`] states the rules, for simple and complex pellets alike. In most frames all that they come to is
//! that a tracer flies on, and the two `coast` functions are shortcuts for just that case.

use glam::DVec3;

use crate::base::id::ActorId;
use crate::base::time::SIMULTANEOUS;
use crate::client::effect::{Effect, TracerHandle};
use crate::client::pool::age::{Ease, earlier, later};
use crate::client::pool::draw;
use crate::client::pool::frame::Frame;
use crate::client::pool::near_miss;
use crate::client::pool::path_event::Visibility;
use crate::client::pool::pellet::{Place, PoolPellet, Route, TracerState};
use crate::client::pool::play_events::{play_events, play_simple_end};
use crate::client::pool::prediction::Predictor;
use crate::client::pool::screen::Screen;
use crate::client::pool::settings::PoolSettings;
use crate::client::pool::shot::{Lateness, ShotStage, StoredShot};
use crate::client::pool::simple;
use crate::client::pool::store::ShotStore;
use crate::client::pool::watermarks::{TOO_LATE, Watermarks};
use crate::model::shot::Source;

/// The shots of a shorter list have been fetched before the frame. A longer one's are fetched so many pellets ahead.
const LONG_LIST: usize = 512;
const LOOK_AHEAD: usize = 24;

/// What holds for every pellet in one frame.
pub(crate) struct Advance<'a> {
    pub frame: Frame<'a>,
    pub settings: PoolSettings,
    pub watermarks: Watermarks,
    /// How far this player's body is ahead of the view time. Never negative.
    pub body_lead: f64,
    /// The last frame was so long ago that what has passed the listener since is not heard.
    pub stalled: bool,
}

impl Advance<'_> {
    /// Moves and draws the active pellets, and takes those that are done off the list.
    pub fn run(&self, store: &mut ShotStore, screen: &mut Screen, predictor: &mut Predictor) {
        let evicted_before = screen.evicted;
        let mut kept = 0;
        let looks_ahead = store.active.len() > LONG_LIST;
        for position in 0..store.active.len() {
            if looks_ahead && let Some(&later) = store.active.get(position + LOOK_AHEAD) {
                store.shots.prefetch_slot(store.pellets[later].shot);
                // A pellet names its shot, so it is needed earlier still.
                if let Some(&later_still) = store.active.get(position + 2 * LOOK_AHEAD) {
                    store.pellets.prefetch_slot(later_still);
                }
            }
            let index = store.active[position];
            let coasted = match store.pellets[index].route {
                Route::Complex(path) => self.coast_complex(store, screen, index, path),
                _ => self.coast_simple(store, screen, index),
            };
            if !coasted {
                self.step(store, screen, predictor, index);
                if store.is_done(index) {
                    store.deactivate(index, self.frame.view_time);
                    continue;
                }
            }
            store.active[kept] = index;
            kept += 1;
        }
        store.active.truncate(kept);

        // An eviction may have taken the slot of a tracer that was already drawn.
        if screen.evicted > evicted_before {
            screen.clear_tracers();
            for &index in &store.active {
                let pellet = &store.pellets[index];
                self.draw(store, screen, pellet, &store.place(pellet));
            }
        }
    }

    /// All that can happen to a pellet in a frame: it starts, moves, meets things, passes the listener, and is drawn.
    #[inline(never)]
    fn step(&self, store: &mut ShotStore, screen: &mut Screen, predictor: &mut Predictor, index: u32) {
        let slot = store.pellets[index].shot;
        if let ShotStage::Waiting(lateness) = store.shots[slot].stage {
            self.start_if_due(store, screen, predictor, slot, lateness);
        }
        if store.shots[slot].stage != ShotStage::Started {
            return;
        }
        let appears_quietly = store.shots[slot].quiet_until.is_some() && !store.pellets[index].moved;
        if appears_quietly {
            store.make_complex(index);
        }

        let shot = &store.shots[slot];
        let pellet = &store.pellets[index];
        // An instant shot flies its whole way in its first frame.
        let least_age = if shot.instant { SIMULTANEOUS } else { 0.0 };
        let wanted_age = later(shot.eased_age(self.frame.view_time, self.body_lead), least_age);
        // A quiet shot may long be over, which only tracing can tell.
        if appears_quietly && pellet.traced < wanted_age {
            return;
        }
        let was_seen_flying = pellet.is_flying() && !appears_quietly;
        let audible =
            self.frame.listener.is_some() && was_seen_flying && !self.stalled && !shot.is_own() && !pellet.near_missed;
        let heard_from = if audible { Some(store.place(pellet).position) } else { None };

        let pellet = &mut store.pellets[index];
        pellet.age = earlier(later(wanted_age, pellet.age), pellet.traced);
        pellet.moved = true;
        self.play(store, screen, predictor, index);

        // A pellet is drawn once more where it lands. One whose end was wrongly predicted is flying again by now.
        let pellet = &store.pellets[index];
        if !pellet.is_flying() && !was_seen_flying {
            debug_assert!(pellet.handle().is_none());
            return;
        }
        let place = store.place(pellet);
        if let Some(before) = heard_from {
            self.listen(store, screen, index, before, place.position);
        }
        if store.pellets[index].tracer == TracerState::Absent {
            screen.activate(store, index);
        }
        self.draw(store, screen, &store.pellets[index], &place);
    }

    /// Starts a shot whose time has come, with a flash unless it is too late for one.
    #[inline(never)]
    fn start_if_due(
        &self,
        store: &mut ShotStore,
        screen: &mut Screen,
        predictor: &Predictor,
        slot: u32,
        lateness: Lateness,
    ) {
        let view_time = self.frame.view_time;
        let shot = &mut store.shots[slot];
        let age = shot.age(view_time, self.body_lead);
        // Rounding may put the shooter's own shot just after the frame that fired it.
        if age < -SIMULTANEOUS && !shot.is_own() {
            return;
        }
        shot.stage = ShotStage::Started;
        if lateness == Lateness::InAir || shot.time < self.watermarks.quiet_before || view_time - shot.time > TOO_LATE {
            shot.quiet_until = Some(age);
            return;
        }
        if lateness == Lateness::Late {
            shot.ease = Ease::new(age, view_time, self.settings.catch_up);
        }
        if shot.is_own() {
            predictor.start(shot);
        }
        // Children come from no gun. A game that has none may use their id for a shooter.
        if shot.shot.id.shooter == ActorId::CHILDREN && store.weapons.is_a_child(shot.shot.weapon) {
            return;
        }
        let at = draw::start_at_muzzle(shot, store.weapons.known(shot.shot.weapon), &self.frame);
        let source = Source { owner: shot.owner, ..Source::of(&shot.shot, 0, shot.tag) };
        screen.next_effects.push(Effect::Muzzle { source, at: at.into(), direction: shot.shot.direction() });
    }

    /// Plays what a pellet has met by its new age.
    #[inline(always)]
    fn play(&self, store: &mut ShotStore, screen: &mut Screen, predictor: &mut Predictor, index: u32) {
        let pellet = &store.pellets[index];
        if let Route::Complex(path) = pellet.route {
            self.play_complex(store, screen, predictor, index, path);
        } else if pellet.age >= pellet.end && pellet.end_visibility == Visibility::Pending {
            if store.dynamics(index).entry.weapon.splash.is_some() {
                // Only a path keeps track of a blast.
                let path = store.make_complex(index);
                self.play_complex(store, screen, predictor, index, path);
            } else {
                play_simple_end(store, index, &self.watermarks, &mut screen.next_effects);
            }
        }
    }

    #[inline(never)]
    fn play_complex(
        &self,
        store: &mut ShotStore,
        screen: &mut Screen,
        predictor: &mut Predictor,
        index: u32,
        path: u32,
    ) {
        let pellet = &store.pellets[index];
        if store.shots[pellet.shot].prediction.is_some() {
            predictor.sweep(store, index, path, &self.watermarks);
        }
        if let Some(altered) = store.paths[path].altered.get().filter(|_| store.pellets[index].is_flying()) {
            store.altered[altered].follow_carrier(&self.frame);
        }
        if store.paths[path].playhead.next_play.is_due(store.pellets[index].age) {
            store.play_path(index, |path| play_events(path, &self.watermarks, &mut screen.next_effects));
        }
        if store.pellets[index].is_flying() {
            store.move_playhead(index, path, &self.frame);
        }
    }

    #[inline]
    fn listen(&self, store: &mut ShotStore, screen: &mut Screen, index: u32, before: DVec3, after: DVec3) {
        if let Some(listener) = self.frame.listener
            && let Some(at) = near_miss::find(before, after, listener.into(), self.settings.near_miss)
        {
            store.pellets[index].near_missed = true;
            screen.next_effects.push(Effect::NearMiss { source: store.source(index), at: at.into() });
        }
    }

    /// Draws a pellet's tracer, if it has one.
    #[inline(always)]
    fn draw(&self, store: &ShotStore, screen: &mut Screen, pellet: &PoolPellet, place: &Place) {
        if let Some(handle) = pellet.handle() {
            let shot = &store.shots[pellet.shot];
            let normal = || store.first_normal(pellet);
            let mut tracer = draw::tracer(pellet, place, shot, handle, self.settings.streak, &self.frame, normal);
            if let Some(altered) = store.altered(pellet) {
                tracer.source = altered.course.stamp(tracer.source);
            }
            screen.push_tracer(tracer, !pellet.is_flying());
        }
    }

    /// The tracer and the new age of a pellet that is on screen and in flight, and whose age nothing holds back.
    #[inline(always)]
    fn coasting(&self, pellet: &PoolPellet, shot: &StoredShot) -> Option<(TracerHandle, f64)> {
        let handle = pellet.handle()?;
        let age = shot.eased_age(self.frame.view_time, self.body_lead);
        let is_free = pellet.is_flying() && pellet.age <= age && age < pellet.traced && !shot.instant;
        is_free.then_some((handle, age))
    }

    /// Moves and draws a simple pellet, if that is all that [`Self::step`] would do. Otherwise it changes nothing.
    #[inline(always)]
    fn coast_simple(&self, store: &mut ShotStore, screen: &mut Screen, index: u32) -> bool {
        // A copy, which the compiler can keep in registers.
        let mut pellet = store.pellets[index];
        let shot = &store.shots[pellet.shot];
        let Some((handle, age)) = self.coasting(&pellet, shot) else { return false };
        if age >= pellet.end {
            return false;
        }
        let place = simple::in_flight(&pellet, shot, &store.environment, &store.profiles, age);
        if let Some(listener) = self.frame.listener {
            let before = simple::in_flight(&pellet, shot, &store.environment, &store.profiles, pellet.age);
            if near_miss::passes(before.position, place.position, listener.into()) {
                return false;
            }
        }
        pellet.age = age;
        store.pellets[index].age = age;
        let normal = || store.first_normal(&store.pellets[index]);
        let tracer = draw::tracer(&pellet, &place, shot, handle, self.settings.streak, &self.frame, normal);
        screen.push_tracer(tracer, false);
        true
    }

    /// The same for a complex pellet, which must also stay on its arc and have no hits to predict.
    #[inline(never)]
    fn coast_complex(&self, store: &mut ShotStore, screen: &mut Screen, index: u32, path: u32) -> bool {
        let pellet = &mut store.pellets[index];
        let shot = &store.shots[pellet.shot];
        let Some((handle, age)) = self.coasting(pellet, shot) else { return false };
        let altered = store.paths[path].altered.get().map(|slot| &store.altered[slot]);
        if altered.is_some_and(|altered| !altered.is_on_its_arc()) {
            return false;
        }
        let playhead = &mut store.paths[path].playhead;
        if playhead.next_play.is_due(age) || age >= playhead.curve.end || shot.prediction.is_some() {
            return false;
        }
        let position = playhead.curve.position(age);
        if let Some(listener) = self.frame.listener
            && near_miss::passes(playhead.place.position, position, listener.into())
        {
            return false;
        }
        pellet.age = age;
        playhead.drawn_age = age;
        playhead.place.position = position;
        playhead.place.velocity = playhead.curve.velocity(age);
        let normal = || playhead.first_normal;
        let mut tracer = draw::tracer(pellet, &playhead.place, shot, handle, self.settings.streak, &self.frame, normal);
        if let Some(altered) = altered {
            tracer.source = altered.course.stamp(tracer.source);
        }
        screen.push_tracer(tracer, false);
        true
    }
}
