//! The shots that a pool knows of. Each is remembered for longer than it flies, so that nothing is shown twice.

use std::collections::VecDeque;

use glam::Vec3;

use crate::base::chains::Chains;
use crate::base::id::ShotId;
use crate::base::prefetch::prefetch;
use crate::base::slab::Slab;
use crate::base::slot_index::SlotIndex;
use crate::client::pool::course::{Course, PathTrace, Survey};
use crate::client::pool::mark::PathEvent;
use crate::client::pool::pellet::{Ease, KnownShot, Path, Place, PoolPellet, Progress, Route, Shown, Stage};
use crate::client::pool::plain::{Wall, flies_plainly};
use crate::client::pool::review::Watermarks;
use crate::flight::curve::{Curve, Dynamics};
use crate::flight::stretch::CoverBounds;
use crate::geometry::level::{Ray, RayHit};
use crate::model::environment::Environment;
use crate::model::leg::Leg;
use crate::model::shot::{Shot, Source};
use crate::model::weapon::table::Weapons;

/// How long a finished shot is remembered, in seconds.
pub(crate) const MEMORY: f64 = 2.5;
/// Behind a link that delivers nothing twice, a shot is forgotten once all is heard up to this long after its end.
const SETTLING: f64 = 0.1;
/// More pellets than this would push out what had been fetched first.
const MOST_FETCHED: usize = 512;
const LAST: u32 = u32::MAX;

/// A shot with no active pellet, as it was when it became so.
#[derive(Clone, Copy, Debug)]
struct Finished {
    view_time: f64,
    slot: u32,
    finishes: u32,
}

#[derive(Debug)]
pub(crate) struct ShotStore {
    pub weapons: Weapons,
    pub environment: Environment,
    pub shots: Slab<KnownShot>,
    pub pellets: Slab<PoolPellet>,
    /// The pellets that have anything left to do, oldest first.
    pub active: Vec<u32>,
    /// Shots that finish after this view time need not be remembered for long.
    pub forgetful_from: f64,
    pub walls: Slab<Wall>,
    pub paths: Slab<Path>,
    scouts: Slab<PathTrace>,
    marks: Chains<PathEvent>,
    scratch: Vec<PathEvent>,
    slot_of: SlotIndex<ShotId>,
    settling: VecDeque<Finished>,
    remembered: VecDeque<Finished>,
    finishes: u32,
    capacity: usize,
}

impl ShotStore {
    pub fn new(weapons: Weapons, environment: Environment, capacity: usize) -> Self {
        Self {
            weapons,
            environment,
            shots: Slab::with_capacity(capacity),
            pellets: Slab::with_capacity(capacity),
            active: Vec::with_capacity(capacity),
            forgetful_from: f64::INFINITY,
            walls: Slab::with_capacity(capacity),
            paths: Slab::with_capacity(capacity),
            scouts: Slab::with_capacity(capacity),
            marks: Chains::with_capacity(4 * capacity),
            scratch: Vec::with_capacity(64),
            slot_of: SlotIndex::with_capacity(capacity),
            settling: VecDeque::with_capacity(2 * capacity),
            remembered: VecDeque::with_capacity(2 * capacity),
            finishes: 0,
            capacity,
        }
    }

    /// Starts to fetch what every frame uses.
    pub fn prefetch(&self) {
        self.slot_of.prefetch();
        prefetch(&self.active);
        self.shots.prefetch_free();
        self.pellets.prefetch_free();
        self.walls.prefetch_free();
        self.active.iter().take(MOST_FETCHED).for_each(|&pellet| self.pellets.prefetch_slot(pellet));
    }

    /// And what those lead to.
    pub fn prefetch_shots(&self) {
        self.active.iter().take(MOST_FETCHED).for_each(|&pellet| self.shots.prefetch_slot(self.pellets[pellet].shot));
    }

    #[inline]
    pub fn slot(&self, id: ShotId) -> Option<u32> {
        self.slot_of.get(id)
    }

    #[inline]
    pub fn source(&self, pellet: u32) -> Source {
        let pellet = &self.pellets[pellet];
        self.shots[pellet.shot].source(pellet)
    }

    #[inline]
    pub fn dynamics(&self, pellet: u32) -> Dynamics<'_> {
        let weapon = self.shots[self.pellets[pellet].shot].shot.weapon;
        Dynamics { entry: self.weapons.known(weapon), environment: &self.environment }
    }

    /// Where a pellet was last drawn.
    #[inline]
    pub fn place(&self, pellet: &PoolPellet) -> Place {
        match pellet.route {
            Route::Eventful(path) => self.paths[path].progress.place,
            _ => self.plain_place(pellet, &self.shots[pellet.shot]),
        }
    }

    /// Forgets finished shots early, if that is the only way to fit more pellets.
    pub fn make_room(&mut self, wanted: usize) {
        while self.pellets.len() + wanted > self.capacity
            && let Some(finished) = self.remembered.pop_front().or_else(|| self.settling.pop_front())
        {
            self.forget(finished);
        }
    }

    /// The caller has made room, and has checked the weapon.
    pub fn add(&mut self, shot: &Shot, own: bool) -> u32 {
        let dynamics = Dynamics { entry: self.weapons.known(shot.weapon), environment: &self.environment };
        let count = dynamics.entry.weapon.pellets as u16;
        let slot = self.shots.insert(KnownShot {
            shot: *shot,
            time: shot.time(),
            lead: if own { 0.0 } else { dynamics.entry.weapon.lead },
            instant: dynamics.entry.is_instant(),
            tag: 0,
            stage: Stage::Waiting,
            own,
            accepted: !own,
            late: false,
            quiet_until: None,
            friends: None,
            ease: Ease::NONE,
            muzzle_offset: Vec3::ZERO,
            converged: f32::NEG_INFINITY,
            gravity_scale: dynamics.entry.weapon.gravity_scale,
            first_pellet: LAST,
            active_pellets: count,
            finishes: 0,
        });
        let plain = !own && flies_plainly(dynamics.entry);
        for index in 0..count {
            let launch = Leg::launch(shot, index, dynamics);
            let pellet = self.pellets.insert(PoolPellet {
                shot: slot,
                index,
                route: Route::Open,
                launch_velocity: launch.velocity,
                age: 0.0,
                traced: 0.0,
                end: Curve::new(&launch, dynamics).end,
                landed: None,
                shown: Shown::NotYet,
                tracer: None,
                hidden: false,
                moved: false,
                has_missed: false,
                active: true,
                next: self.shots[slot].first_pellet,
            });
            self.shots[slot].first_pellet = pellet;
            self.active.push(pellet);
        }
        if !plain {
            self.each_pellet(slot, |known, pellet| _ = known.path(pellet));
        }
        self.slot_of.insert(shot.id, slot);
        slot
    }

    /// The slot of a pellet's path. A plain pellet becomes eventful.
    #[inline]
    pub fn path(&mut self, index: u32) -> u32 {
        if let Route::Eventful(path) = self.pellets[index].route { path } else { self.make_eventful(index) }
    }

    #[inline(never)]
    fn make_eventful(&mut self, index: u32) -> u32 {
        let (pellet, mark) = (&self.pellets[index], self.plain_mark(index));
        let launch = Leg::new(self.shots[pellet.shot].shot.origin.position(), pellet.launch_velocity);
        let progress = Progress {
            place: self.place(pellet),
            review_at: mark.map_or(f64::INFINITY, |_| f64::NEG_INFINITY),
            predicted: 0.0,
            curve: Curve::new(&launch, self.dynamics(index)),
            turned: false,
        };
        let (survey, marks) = (Survey::new(&launch, pellet.traced), self.marks.put(mark.as_slice()));
        let path = self.paths.insert(Path { progress, survey, marks });
        if let Route::Wall(wall) = std::mem::replace(&mut self.pellets[index].route, Route::Eventful(path)) {
            self.walls.remove(wall);
        }
        path
    }

    /// Calls `visit` for each of a shot's pellets.
    #[inline]
    pub fn each_pellet(&mut self, shot: u32, mut visit: impl FnMut(&mut Self, u32)) {
        let mut pellet = self.shots[shot].first_pellet;
        while pellet != LAST {
            visit(self, pellet);
            pellet = self.pellets[pellet].next;
        }
    }

    /// Works on a pellet's path. If that changes its marks, the next frame looks at them again.
    #[inline]
    pub fn edit<T>(
        &mut self,
        index: u32,
        work: impl FnOnce(&mut Course<'_>, &mut PoolPellet, &mut Progress, &KnownShot) -> T,
    ) -> T {
        let path = self.path(index);
        let (pellet, path) = (&mut self.pellets[index], &mut self.paths[path]);
        let shot = &mut self.shots[pellet.shot];
        if !std::mem::replace(&mut pellet.active, true) {
            shot.active_pellets += 1;
            self.active.push(index);
        }
        self.marks.take(&mut path.marks, &mut self.scratch);
        let mut course = Course {
            shot: &shot.shot,
            pellet: pellet.index,
            dynamics: Dynamics { entry: self.weapons.known(shot.shot.weapon), environment: &self.environment },
            marks: &mut self.scratch,
            scouts: &mut self.scouts,
            survey: &mut path.survey,
            edited: false,
        };
        let result = work(&mut course, pellet, &mut path.progress, shot);
        if course.edited {
            path.progress.review_at = f64::NEG_INFINITY;
        }
        (pellet.traced, path.marks) = (path.survey.traced, self.marks.put(&self.scratch));
        result
    }

    /// Traces an eventful pellet until the age `until` is known, or a ray is needed.
    #[inline(never)]
    pub fn trace(&mut self, index: u32, until: f64, cover: &CoverBounds) -> Option<Ray> {
        self.edit(index, |course, _, progress, _| course.trace(until, cover, &progress.curve))
    }

    /// Gives an eventful pellet the answer to the ray that it asked for.
    #[inline]
    pub fn answer(&mut self, index: u32, path: u32, hit: Option<RayHit>) {
        let entry = self.weapons.known(self.shots[self.pellets[index].shot].shot.weapon);
        if let Some(scout) = self.paths[path].survey.scout {
            self.scouts[scout].flight.answer(hit, || Dynamics { entry, environment: &self.environment });
        }
    }

    /// Returns whether an active pellet has anything left to do. If not, the caller takes it off the list.
    #[inline]
    pub fn stays_active(&mut self, index: u32, view_time: f64) -> bool {
        let pellet = &mut self.pellets[index];
        let shot = &mut self.shots[pellet.shot];
        let has_shown_all = || match pellet.route {
            Route::Eventful(path) => self.paths[path].progress.review_at == f64::INFINITY,
            _ => pellet.shown != Shown::NotYet,
        };
        let done = pellet.tracer.is_none() && pellet.landed.is_some() && has_shown_all();
        if !done && shot.stage != Stage::Cancelled {
            return true;
        }
        (pellet.active, shot.active_pellets) = (false, shot.active_pellets - 1);
        if shot.active_pellets == 0 {
            self.finishes = self.finishes.wrapping_add(1);
            shot.finishes = self.finishes;
            let soon = view_time > self.forgetful_from && !shot.own && shot.lead == 0.0;
            let queue = if soon { &mut self.settling } else { &mut self.remembered };
            queue.push_back(Finished { view_time, slot: pellet.shot, finishes: shot.finishes });
        }
        false
    }

    /// Forgets the shots that nothing more can come for.
    pub fn tidy(&mut self, view_time: f64, watermarks: &Watermarks) {
        let settled = watermarks.endings.map_or(f64::NEG_INFINITY, |heard| heard - SETTLING).max(view_time - MEMORY);
        while let Some(finished) = self.settling.pop_front_if(|finished| finished.view_time <= settled) {
            self.forget(finished);
        }
        while let Some(finished) = self.remembered.pop_front_if(|finished| finished.view_time < view_time - MEMORY) {
            // The server's word on a shooter's own shot is sure to come, and needs the shot's tag.
            let shot = &self.shots[finished.slot];
            let unheard = watermarks.endings.is_some() && (!shot.accepted || watermarks.verdicts < finished.view_time);
            if self.is_current(finished) && shot.own && shot.stage != Stage::Cancelled && unheard {
                self.remembered.push_back(Finished { view_time, ..finished });
            } else {
                self.forget(finished);
            }
        }
    }

    /// Moves the times at which shots finished, along with the view time.
    pub fn shift_time(&mut self, seconds: f64) {
        self.remembered.iter_mut().for_each(|finished| finished.view_time += seconds);
        self.forgetful_from += seconds;
    }

    /// False if an ending has revived the shot since.
    #[inline]
    fn is_current(&self, Finished { slot, finishes, .. }: Finished) -> bool {
        self.shots[slot].active_pellets == 0 && self.shots[slot].finishes == finishes
    }

    #[inline]
    fn forget(&mut self, finished: Finished) {
        if !self.is_current(finished) {
            return;
        }
        self.slot_of.remove(finished.slot);
        self.each_pellet(finished.slot, |known, pellet| {
            match known.pellets[pellet].route {
                Route::Open | Route::Target(_) => {}
                Route::Wall(wall) => known.walls.remove(wall),
                Route::Eventful(slot) => {
                    let path = &mut known.paths[slot];
                    known.marks.clear(&mut path.marks);
                    path.survey.scout.into_iter().for_each(|scout| known.scouts.remove(scout));
                    known.paths.remove(slot);
                }
            }
            known.pellets.remove(pellet);
        });
        self.shots.remove(finished.slot);
    }
}
