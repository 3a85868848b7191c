//! Splash damage: who is in reach of a blast, and who has cover from it.

use glam::DVec3;

use crate::base::id::ActorId;
use crate::base::name::Zone;
use crate::base::time::SIMULTANEOUS;
use crate::geometry::level::Level;
use crate::geometry::ray_batch::RayBatch;
use crate::model::weapon::definition::Splash;
use crate::rewind::body::Body;
use crate::rewind::history::History;
use crate::server::event::{Blast, Event, Hit};
use crate::server::resolver::pellet::{Pellets, TargetFilter};
use crate::server::resolver::step_output::{EXPECTED, StepOutput};
use crate::server::terms::Terms;

/// With more than this many waiting, a blast meets its shooter's newest pose.
const MAX_WAITING: usize = 4096;

/// A blast, with what its splash depends on.
#[derive(Clone, Copy, Debug)]
struct Burst {
    blast: Blast,
    /// Where its lines of sight start: off the surface that it struck.
    open_air: DVec3,
    splash: Splash,
    filter: TargetFilter,
    damage_scale: f64,
    body_lead: f64,
}

impl Burst {
    fn body_time(&self) -> f64 {
        self.blast.time + self.body_lead
    }
}

/// One hitbox in reach of a burst.
#[derive(Clone, Copy, Debug)]
struct Exposure {
    burst: usize,
    target: ActorId,
    life: u32,
    zone: Zone,
    point: DVec3,
    distance: f64,
    covered: bool,
}

impl Exposure {
    fn same_target(&self, other: &Self) -> bool {
        (self.burst, self.target) == (other.burst, other.target)
    }
}

#[derive(Debug)]
pub(crate) struct Splashes {
    bursts: Vec<Burst>,
    exposures: Vec<Exposure>,
    /// Bursts that have not met their shooter's body, because it has not been recorded that far yet.
    waiting: Vec<Burst>,
}

impl Splashes {
    pub fn new() -> Self {
        let list = || Vec::with_capacity(EXPECTED / 8);
        Self { bursts: list(), exposures: Vec::with_capacity(EXPECTED), waiting: list() }
    }

    pub fn waiting(&self) -> usize {
        self.waiting.len()
    }

    pub fn shooter_left(&mut self, shooter: ActorId) {
        self.waiting.retain(|burst| burst.blast.source.shot.shooter != shooter);
    }

    pub fn add(
        &mut self,
        blast: &Blast,
        open_air: DVec3,
        splash: Splash,
        slot: u32,
        pellets: &Pellets,
        history: &History,
    ) {
        let extras = pellets.extras(slot);
        let filter = pellets.all[slot].target_filter(extras);
        let Terms { damage_scale, body_lead, .. } = extras.terms;
        let burst = Burst { blast: *blast, open_air, splash, filter, damage_scale, body_lead };
        self.expose(burst, blast.time, history, |body| {
            filter.meets(body, blast.time) && !pellets.has_struck(extras, body.id)
        });
        if filter.shooter_left == f64::INFINITY && !filter.ignore.contains(&Some(filter.friends.shooter)) {
            self.waiting.push(burst);
        }
    }

    /// A target takes the damage of its nearest hitbox that the blast can see.
    pub fn resolve(
        &mut self,
        newest: f64,
        history: &History,
        batch: &mut RayBatch,
        level: &mut dyn Level,
        output: &mut StepOutput,
    ) {
        if self.bursts.is_empty() && self.waiting.is_empty() {
            return;
        }
        for index in (0..self.waiting.len()).rev() {
            if self.waiting[index].body_time() <= newest + SIMULTANEOUS || index >= MAX_WAITING {
                let burst = self.waiting.swap_remove(index);
                self.expose(burst, burst.body_time(), history, |body| body.id == burst.filter.friends.shooter);
            }
        }
        self.exposures.sort_unstable_by(|a, b| {
            let by_target = (a.burst, a.target).cmp(&(b.burst, b.target));
            by_target.then(a.distance.total_cmp(&b.distance)).then(a.zone.cmp(&b.zone))
        });
        // Most targets are in the open, so one ray each goes first, and the other hitboxes only if that is blocked.
        self.find_cover(history, batch, level, |_| 0..1);
        self.find_cover(history, batch, level, |hitboxes| if hitboxes[0].covered { 1..hitboxes.len() } else { 0..0 });
        for hitboxes in self.exposures.chunk_by(Exposure::same_target) {
            if let Some(exposure) = hitboxes.iter().find(|exposure| !exposure.covered) {
                let hit = self.hit(exposure);
                output.report(hit.source, hit.time, Event::Hit(hit));
            }
        }
        self.exposures.clear();
        self.bursts.clear();
    }

    /// Lists the hitboxes in reach of a burst at `time`.
    fn expose(&mut self, burst: Burst, time: f64, history: &History, reaches: impl Fn(&Body) -> bool) {
        let center = DVec3::from(burst.blast.at);
        history.visit_hitboxes_near(center, burst.splash.radius, time, |body, zone, point| {
            if body.material.is_none() && reaches(body) {
                self.exposures.push(Exposure {
                    burst: self.bursts.len(),
                    target: body.id,
                    life: body.life,
                    zone,
                    point,
                    distance: point.distance(center),
                    covered: false,
                });
            }
        });
        self.bursts.push(burst);
    }

    /// Tests the lines of sight to those of each target's hitboxes that `choose` picks.
    fn find_cover(
        &mut self,
        history: &History,
        batch: &mut RayBatch,
        level: &mut dyn Level,
        choose: impl Fn(&[Exposure]) -> std::ops::Range<usize>,
    ) {
        let mut first = 0;
        for hitboxes in self.exposures.chunk_by_mut(Exposure::same_target) {
            for index in choose(hitboxes) {
                let exposure = &mut hitboxes[index];
                let burst = &self.bursts[exposure.burst];
                let (from, to) = (burst.open_air, exposure.point);
                let meets = |body: &Body, time: f64| burst.filter.meets(body, time);
                // Movers stand where the blast found them, also for the shooter's later body.
                exposure.covered = history.mover_between(from, to, burst.blast.time, meets).is_some();
                if !exposure.covered {
                    batch.push_between((first + index) as u32, from, to);
                }
            }
            first += hitboxes.len();
        }
        batch.cast(level, |index, hit| self.exposures[index as usize].covered = hit.is_some());
    }

    fn hit(&self, exposure: &Exposure) -> Hit {
        let Burst { blast, splash, damage_scale, .. } = &self.bursts[exposure.burst];
        Hit {
            source: blast.source,
            time: blast.time,
            target: exposure.target,
            life: exposure.life,
            zone: exposure.zone,
            damage: splash.damage * (1.0 - exposure.distance / splash.radius) * damage_scale,
            at: exposure.point.into(),
            direction: (exposure.point - DVec3::from(blast.at)).normalize_or_zero().into(),
            splash: true,
            claimed: false,
            ending: (0, false),
        }
    }
}
