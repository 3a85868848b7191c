//! The shots that a pool knows of. Each is remembered for longer than it flies, so that nothing is shown twice.

use std::collections::VecDeque;

use glam::DVec3;

use super::course::{Course, Scout, Survey};
use super::mark::Mark;
use super::review::{Hearing, convergence};
use crate::flight::{CoverBounds, Curve, Dynamics, Leg};
use crate::store::{Chain, Chains, Index, Slab};
use crate::world::Viewpoint;
use crate::{Environment, Ray, RayHit, ReleaseCause, Shot, ShotId, Source, TracerHandle, Weapons};

/// How long a finished shot is remembered, in seconds.
pub(super) const MEMORY: f64 = 2.5;
/// Behind a link that delivers nothing twice, a shot is forgotten once all is heard up to this long after its end.
const SETTLING: f64 = 0.1;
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
    /// Its weapon's, unless it is this player's own.
    pub lead: f64,
    pub instant: bool,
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
    /// Names the last time that it finished, since an ending can revive it.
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
    /// A copy of its survey's.
    pub traced: f64,
    pub predicted: f64,
    /// The ages at which its streak starts, and by which it has converged on the ray.
    pub streak_from: f64,
    pub converged: f64,
    pub position: DVec3,
    pub velocity: DVec3,
    pub curve: Curve,
    /// Its curve is not that of its launch.
    pub turned: bool,
    pub active: bool,
    next: u32,
}

/// Beside each pellet, and apart from it because most frames never look at it.
#[derive(Clone, Copy, Debug)]
struct Path {
    survey: Survey,
    marks: Chain,
}

/// A shot with no active pellet, as it was when it became so.
#[derive(Clone, Copy, Debug)]
struct Finished {
    view_time: f64,
    slot: u32,
    finishes: u32,
}

#[derive(Debug)]
pub(super) struct Known {
    pub weapons: Weapons,
    pub environment: Environment,
    pub shots: Slab<KnownShot>,
    pub pellets: Slab<Pellet>,
    /// The pellets that have anything left to do, oldest first.
    pub active: Vec<u32>,
    /// Shots that finish after this view time need not be remembered for long.
    pub forgetful_from: f64,
    paths: Slab<Path>,
    scouts: Slab<Scout>,
    marks: Chains<Mark>,
    scratch: Vec<Mark>,
    slot_of: Index<ShotId>,
    settling: VecDeque<Finished>,
    remembered: VecDeque<Finished>,
    finishes: u32,
    capacity: usize,
}

impl Known {
    pub fn new(weapons: Weapons, environment: Environment, capacity: usize) -> Self {
        Self {
            weapons,
            environment,
            shots: Slab::with_capacity(capacity),
            pellets: Slab::with_capacity(capacity),
            active: Vec::with_capacity(capacity),
            forgetful_from: f64::INFINITY,
            paths: Slab::with_capacity(capacity),
            scouts: Slab::with_capacity(capacity),
            marks: Chains::with_capacity(4 * capacity),
            scratch: Vec::with_capacity(64),
            slot_of: Index::with_capacity(capacity),
            settling: VecDeque::with_capacity(2 * capacity),
            remembered: VecDeque::with_capacity(2 * capacity),
            finishes: 0,
            capacity,
        }
    }

    /// A frame uses most of what is known.
    pub fn prefetch(&self) {
        self.slot_of.prefetch();
        self.shots.prefetch();
        self.pellets.prefetch();
        self.paths.prefetch();
        self.marks.prefetch();
        self.scouts.prefetch();
    }

    #[inline]
    pub fn slot(&self, id: ShotId) -> Option<u32> {
        self.slot_of.get(id)
    }

    #[inline]
    pub fn source(&self, pellet: u32) -> Source {
        let pellet = &self.pellets[pellet];
        Source::of(&self.shots[pellet.shot].shot, pellet.index, self.shots[pellet.shot].tag)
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
        let count = dynamics.entry.weapon.pellets;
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
                review_at: f64::INFINITY,
                traced: 0.0,
                predicted: 0.0,
                streak_from: 0.0,
                converged: convergence(dynamics.entry),
                position: launch.position,
                velocity: launch.velocity,
                curve: Curve::new(&launch, dynamics),
                turned: false,
                active: true,
                next: self.shots[slot].first_pellet,
            });
            self.paths.insert(Path { survey: Survey::new(&launch), marks: Chain::EMPTY });
            self.shots[slot].first_pellet = pellet;
            self.active.push(pellet);
        }
        self.slot_of.insert(shot.id, slot);
        slot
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
    pub fn edit<T>(&mut self, index: u32, work: impl FnOnce(&mut Course<'_>, &mut Pellet, &KnownShot) -> T) -> T {
        let (pellet, path) = (&mut self.pellets[index], &mut self.paths[index]);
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
        let result = work(&mut course, pellet, shot);
        if course.edited {
            pellet.review_at = f64::NEG_INFINITY;
        }
        (pellet.traced, path.marks) = (path.survey.traced, self.marks.put(&self.scratch));
        result
    }

    /// Traces a pellet until the age `until` is known, or a ray is needed.
    #[inline(never)]
    pub fn trace(&mut self, index: u32, until: f64, cover: &CoverBounds) -> Option<Ray> {
        self.edit(index, |course, pellet, _| course.trace(until, cover, &pellet.curve))
    }

    /// Gives a pellet the answer to the ray that it asked for.
    #[inline]
    pub fn answer(&mut self, index: u32, hit: Option<RayHit>) {
        let entry = self.weapons.known(self.shots[self.pellets[index].shot].shot.weapon);
        if let Some(scout) = self.paths[index].survey.scout {
            self.scouts[scout].flight.answer(hit, Dynamics { entry, environment: &self.environment });
        }
    }

    /// Returns whether an active pellet has anything left to do. If not, the caller takes it off the list.
    #[inline]
    pub fn stays_active(&mut self, index: u32, view_time: f64) -> bool {
        let pellet = &mut self.pellets[index];
        let shot = &mut self.shots[pellet.shot];
        let done = pellet.tracer.is_none() && pellet.landed.is_some() && pellet.review_at == f64::INFINITY;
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
    pub fn tidy(&mut self, view_time: f64, hearing: &Hearing) {
        let settled = hearing.endings.map_or(f64::NEG_INFINITY, |heard| heard - SETTLING).max(view_time - MEMORY);
        while let Some(finished) = self.settling.pop_front_if(|finished| finished.view_time <= settled) {
            self.forget(finished);
        }
        while let Some(finished) = self.remembered.pop_front_if(|finished| finished.view_time < view_time - MEMORY) {
            // The server's word on a shooter's own shot is sure to come, and needs the shot's tag.
            let shot = &self.shots[finished.slot];
            let unheard = hearing.endings.is_some() && (!shot.accepted || hearing.verdicts < finished.view_time);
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
            let path = &mut known.paths[pellet];
            known.marks.clear(&mut path.marks);
            path.survey.scout.into_iter().for_each(|scout| known.scouts.remove(scout));
            known.pellets.remove(pellet);
            known.paths.remove(pellet);
        });
        self.shots.remove(finished.slot);
    }
}
