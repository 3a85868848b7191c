//! The shots that a pool knows of. Each is remembered for longer than it flies, so that nothing is shown twice.

use std::collections::VecDeque;

use glam::DVec3;

use super::course::{Course, Scout};
use super::mark::Mark;
use crate::flight::{Curve, Dynamics, Leg};
use crate::store::{Chain, Chains, Map, Slab, reserved_map};
use crate::world::Viewpoint;
use crate::{Environment, ReleaseCause, Shot, ShotId, Source, TracerHandle, Weapons};

/// How long a finished shot is remembered, in seconds.
pub(super) const MEMORY: f64 = 2.5;
const LAST: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stage {
    /// Its time has not come yet on this screen.
    Waiting,
    Started,
    Cancelled,
}

/// How far a tracer is drawn behind its true age. The lag shrinks evenly to nothing.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Ease {
    lag: f64,
    from: f64,
    seconds: f64,
}

impl Ease {
    pub fn new(lag: f64, from: f64, catch_up: f64) -> Self {
        // A tracer that is ahead of its true place slows down, and never flies backwards.
        let seconds = if catch_up > 0.0 { catch_up.max(-1.25 * lag) } else { 0.0 };
        Self { lag, from, seconds }
    }

    #[inline]
    pub fn lag(&self, view_time: f64) -> f64 {
        let left = self.from + self.seconds - view_time;
        if left > 0.0 && self.seconds > 0.0 { self.lag * left / self.seconds } else { 0.0 }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct KnownShot {
    pub shot: Shot,
    pub time: f64,
    pub tag: u64,
    pub stage: Stage,
    pub own: bool,
    /// The server has accepted it; always true of others' shots.
    pub accepted: bool,
    /// Its time had already passed on this screen when it came.
    pub late: bool,
    /// It gets no flash and no easing, and nothing before this age is shown.
    pub quiet_until: Option<f64>,
    /// Given while its pellets are tested against the poses on screen.
    pub viewpoint: Option<Viewpoint>,
    pub ease: Ease,
    /// From the ray to the drawn muzzle.
    pub muzzle_offset: DVec3,
    first_pellet: u32,
    active_pellets: u32,
    /// Counts the times that it has finished, since an ending can revive it.
    finishes: u32,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Pellet {
    pub shot: u32,
    pub index: u16,
    pub tracer: Option<TracerHandle>,
    /// It was evicted or released, and gets no tracer again.
    pub hidden: bool,
    /// How its flight ended and at what age, once that has been drawn.
    pub landed: Option<(ReleaseCause, f64)>,
    /// It has been moved in some frame.
    pub moved: bool,
    pub has_missed: bool,
    /// The age that has been drawn, and the one at which its marks must next be looked at.
    pub age: f64,
    pub review_at: f64,
    pub traced: f64,
    pub predicted: f64,
    /// The ages at which its streak starts, and by which it has converged on the ray.
    pub streak_from: f64,
    pub converged: f64,
    pub position: DVec3,
    pub velocity: DVec3,
    pub curve: Curve,
    marks: Chain,
    active: bool,
    next: u32,
}

#[derive(Debug)]
pub(super) struct Known {
    pub weapons: Weapons,
    pub environment: Environment,
    pub shots: Slab<KnownShot>,
    pub pellets: Slab<Pellet>,
    /// Beside `pellets`, and apart from them because most frames never look at it.
    pub scouts: Slab<Scout>,
    /// The pellets that have anything left to do, oldest first.
    pub active: Vec<u32>,
    marks: Chains<Mark>,
    scratch: Vec<Mark>,
    slot_of: Map<ShotId, u32>,
    finished: VecDeque<(f64, u32, u32)>,
    capacity: usize,
}

impl Known {
    pub fn new(weapons: Weapons, environment: Environment, capacity: usize) -> Self {
        Self {
            weapons,
            environment,
            shots: Slab::with_capacity(capacity),
            pellets: Slab::with_capacity(capacity),
            scouts: Slab::with_capacity(capacity),
            active: Vec::with_capacity(capacity),
            marks: Chains::with_capacity(4 * capacity),
            scratch: Vec::with_capacity(64),
            slot_of: reserved_map(capacity),
            finished: VecDeque::with_capacity(2 * capacity),
            capacity,
        }
    }

    pub fn slot(&self, id: ShotId) -> Option<u32> {
        self.slot_of.get(&id).copied()
    }

    pub fn source(&self, pellet: u32) -> Source {
        let pellet = &self.pellets[pellet];
        Source::of(&self.shots[pellet.shot].shot, pellet.index, self.shots[pellet.shot].tag)
    }

    /// Forgets finished shots early, if that is the only way to fit more pellets.
    pub fn make_room(&mut self, wanted: usize) {
        while self.pellets.len() + wanted > self.capacity && self.forget_oldest(|_| true) {}
    }

    /// The caller has made room, and has checked the weapon.
    pub fn add(&mut self, shot: &Shot, own: bool) -> u32 {
        let dynamics = Dynamics { entry: self.weapons.known(shot.weapon), environment: &self.environment };
        let count = dynamics.entry.weapon.pellets;
        let slot = self.shots.insert(KnownShot {
            shot: *shot,
            time: shot.time(),
            tag: 0,
            stage: Stage::Waiting,
            own,
            accepted: !own,
            late: false,
            quiet_until: None,
            viewpoint: None,
            ease: Ease::default(),
            muzzle_offset: DVec3::ZERO,
            first_pellet: LAST,
            active_pellets: count,
            finishes: 0,
        });
        for index in 0..count as u16 {
            let launch = Leg::launch(shot, index, dynamics);
            let pellet = self.pellets.insert(Pellet {
                shot: slot,
                index,
                tracer: None,
                hidden: false,
                landed: None,
                moved: false,
                has_missed: false,
                age: 0.0,
                review_at: 0.0,
                traced: 0.0,
                predicted: 0.0,
                streak_from: 0.0,
                converged: 0.0,
                position: launch.position,
                velocity: launch.velocity,
                curve: Curve::new(&launch, dynamics),
                marks: Chain::EMPTY,
                active: true,
                next: self.shots[slot].first_pellet,
            });
            self.scouts.insert(Scout::new(&launch, dynamics));
            self.shots[slot].first_pellet = pellet;
            self.active.push(pellet);
        }
        self.slot_of.insert(shot.id, slot);
        slot
    }

    /// Calls `visit` for each of a shot's pellets.
    pub fn each_pellet(&mut self, shot: u32, mut visit: impl FnMut(&mut Self, u32)) {
        let mut pellet = self.shots[shot].first_pellet;
        while pellet != LAST {
            visit(self, pellet);
            pellet = self.pellets[pellet].next;
        }
    }

    /// Works on a pellet's path. If that changes its marks, the next frame looks at them again.
    pub fn edit<T>(&mut self, index: u32, work: impl FnOnce(&mut Course<'_>, &mut Pellet, &KnownShot) -> T) -> T {
        let pellet = &mut self.pellets[index];
        let shot = &mut self.shots[pellet.shot];
        if !std::mem::replace(&mut pellet.active, true) {
            shot.active_pellets += 1;
            self.active.push(index);
        }
        self.marks.take(&mut pellet.marks, &mut self.scratch);
        let mut course = Course {
            shot: &shot.shot,
            pellet: pellet.index,
            dynamics: Dynamics { entry: self.weapons.known(shot.shot.weapon), environment: &self.environment },
            marks: &mut self.scratch,
            scout: &mut self.scouts[index],
            traced: pellet.traced,
            edited: false,
        };
        let result = work(&mut course, pellet, shot);
        if course.edited {
            pellet.review_at = f64::NEG_INFINITY;
        }
        (pellet.traced, pellet.marks) = (course.traced, self.marks.put(&self.scratch));
        result
    }

    /// Sets aside the pellets that have nothing left to do, and forgets shots that finished long ago.
    /// `settled` is `None` if the game never says how much it has heard.
    pub fn tidy(&mut self, view_time: f64, settled: Option<f64>) {
        self.active.retain(|&index| {
            let pellet = &mut self.pellets[index];
            let shot = &mut self.shots[pellet.shot];
            let done = pellet.landed.is_some() && pellet.tracer.is_none() && pellet.review_at == f64::INFINITY;
            pellet.active = !done && shot.stage != Stage::Cancelled;
            shot.active_pellets -= u32::from(!pellet.active);
            if shot.active_pellets == 0 {
                shot.finishes = shot.finishes.wrapping_add(1);
                self.finished.push_back((view_time, pellet.shot, shot.finishes));
            }
            pellet.active
        });
        while let Some(&(at, slot, finishes)) = self.finished.front().filter(|&&(at, ..)| at < view_time - MEMORY) {
            // The server's word on a shooter's own shot is sure to come, and needs the shot's tag.
            let awaited = |shot: &KnownShot| settled.is_some_and(|settled| !shot.accepted || settled < at);
            if !self.forget_oldest(|shot| !shot.own || shot.stage == Stage::Cancelled || !awaited(shot)) {
                self.finished.push_back((view_time, slot, finishes));
            }
        }
    }

    /// Moves the times at which shots finished, along with the view time.
    pub fn shift_time(&mut self, seconds: f64) {
        self.finished.iter_mut().for_each(|(at, ..)| *at += seconds);
    }

    /// Takes the oldest off the list of finished shots. Returns false if there is none, or `may` keeps it.
    fn forget_oldest(&mut self, may: impl Fn(&KnownShot) -> bool) -> bool {
        let Some((_, slot, finishes)) = self.finished.pop_front() else { return false };
        let shot = &self.shots[slot];
        if shot.active_pellets > 0 || shot.finishes != finishes {
            return true;
        }
        if !may(shot) {
            return false;
        }
        self.slot_of.remove(&shot.shot.id);
        self.each_pellet(slot, |known, pellet| {
            known.marks.clear(&mut known.pellets[pellet].marks);
            known.pellets.remove(pellet);
            known.scouts.remove(pellet);
        });
        self.shots.remove(slot);
        true
    }
}
