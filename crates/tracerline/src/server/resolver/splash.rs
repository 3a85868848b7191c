//! Splash damage: who is in reach of a blast, and who has cover from it.

use glam::DVec3;

use crate::base::id::ActorId;
use crate::base::name::Material;
use crate::flight::response::CLEARANCE;
use crate::model::weapon::table::Weapons;
use crate::rewind::query::near::NearHitbox;
use crate::server::encounter::{Decision, Encounter};
use crate::server::resolver::outline::{MAX_POINTS, visit_outline};
use crate::server::rules::Rules;

use crate::base::time::SIMULTANEOUS;
use crate::geometry::level::Level;
use crate::geometry::ray_batch::RayBatch;
use crate::model::weapon::definition::Splash;
use crate::rewind::body::Body;
use crate::rewind::history::History;
use crate::server::event::{Blast, Event, Hit};
use crate::server::resolver::pellet::TargetFilter;
use crate::server::resolver::step_output::{EXPECTED, StepOutput};

/// With more than this many waiting, a blast meets its shooter's newest pose.
const MAX_WAITING: usize = 4096;
/// The edge of cover's shadow on a hitbox is found by so many halvings.
const HALVINGS: u32 = 6;

/// The hit that ended a flight.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DirectHit {
    pub target: ActorId,
    pub damage: f64,
}

/// A blast, with what its splash depends on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Burst {
    pub blast: Blast,
    /// Where its lines of sight start: off the surface that it struck.
    pub open_air: DVec3,
    pub splash: Splash,
    pub filter: TargetFilter,
    /// That target takes only what the splash would do beyond this.
    pub direct: Option<DirectHit>,
    pub damage_scale: f64,
    pub body_lead: f64,
    /// The movers that the rules have said shield nobody from it.
    pub let_through: [Option<ActorId>; 4],
}

impl Burst {
    fn body_time(&self) -> f64 {
        self.blast.time + self.body_lead
    }

    /// Movers stand where the blast found them, also for the shooter's later body.
    fn is_behind_a_mover(&self, point: DVec3, history: &History) -> bool {
        let meets =
            |body: &Body, time: f64| self.filter.meets(body, time) && !self.let_through.contains(&Some(body.id));
        history.mover_between(self.open_air, point, self.blast.time, meets).is_some()
    }

    /// What it does to a hitbox, beyond any direct hit on the same target. `None` if that has done as much.
    fn damage(&self, exposure: &Exposure) -> Option<f64> {
        let whole = self.splash.damage * (1.0 - exposure.distance / self.splash.radius) * self.damage_scale;
        let dealt = self.direct.filter(|direct| direct.target == exposure.target).map(|direct| direct.damage);
        // The margin is for rounding, where the two are meant to be equal.
        dealt.is_none_or(|dealt| whole > dealt * (1.0 + 1e-9)).then(|| whole - dealt.unwrap_or(0.0))
    }

    fn ask_rules(&self, exposure: &Exposure, damage: f64, weapons: &Weapons, rules: &mut dyn Rules) -> Decision {
        let mut encounter = Encounter {
            source: self.blast.source,
            team: self.filter.friends.team,
            time: self.blast.time,
            target: exposure.target,
            life: exposure.life,
            zone: exposure.hitbox.zone,
            material: exposure.material,
            at: exposure.hitbox.point.into(),
            velocity: [0.0; 3],
            damage,
            splash: true,
            weapons,
            decision: Decision::NONE,
        };
        rules.meet(&mut encounter);
        encounter.decision
    }

    /// The nearest point in sight, of a hitbox whose nearest of all is hidden.
    fn find_in_sight(
        &self,
        hitbox: &NearHitbox,
        history: &History,
        batch: &mut RayBatch,
        level: &mut dyn Level,
    ) -> Option<DVec3> {
        let NearHitbox { frame, solid, .. } = hitbox;
        let eye = frame.to_local(self.open_air);
        // Where the line to a point inside the hitbox enters it.
        let surface =
            |inside: DVec3| frame.to_world(eye.lerp(inside, solid.enter(eye, inside - eye, 0.0).unwrap_or(1.0)));
        let distance = |inside: DVec3| surface(inside).distance(self.open_air);

        let (mut outline, mut count) = ([DVec3::ZERO; MAX_POINTS], 0);
        let mut in_sight = [false; MAX_POINTS];
        visit_outline(solid, eye, |inside| {
            let point = surface(inside);
            if !self.is_behind_a_mover(point, history) {
                (outline[count], in_sight[count]) = (inside, true);
                batch.push_between(count as u32, self.open_air, point);
                count += 1;
            }
        });
        batch.cast(level, |index, hit| in_sight[index as usize] = hit.is_none());
        let candidates = (0..count).filter(|&index| in_sight[index]).map(|index| outline[index]);
        let mut seen = candidates.min_by(|&a, &b| distance(a).total_cmp(&distance(b)))?;

        let mut hidden = frame.to_local(hitbox.point);
        for _ in 0..HALVINGS {
            let middle = seen.midpoint(hidden);
            let point = surface(middle);
            if !self.is_behind_a_mover(point, history) && batch.sees(level, self.open_air, point) {
                seen = middle;
            } else {
                hidden = middle;
            }
        }
        Some(surface(seen))
    }
}

/// One hitbox in reach of a burst.
#[derive(Clone, Copy, Debug)]
struct Exposure {
    burst: usize,
    target: ActorId,
    life: u32,
    /// Given for a mover.
    material: Option<Material>,
    hitbox: NearHitbox,
    /// To the hitbox's point.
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
    /// Those of movers, which take no damage but of which the rules hear.
    shields: Vec<Exposure>,
    /// Bursts that have not met their shooter's body, because it has not been recorded that far yet.
    waiting: Vec<Burst>,
}

impl Splashes {
    pub fn new() -> Self {
        let list = || Vec::with_capacity(EXPECTED / 8);
        Self {
            bursts: list(),
            exposures: Vec::with_capacity(EXPECTED),
            shields: Vec::with_capacity(EXPECTED / 32),
            waiting: list(),
        }
    }

    pub fn waiting(&self) -> usize {
        self.waiting.len()
    }

    pub fn shooter_left(&mut self, shooter: ActorId) {
        self.waiting.retain(|burst| burst.blast.source.owner != shooter);
    }

    pub fn add(&mut self, burst: Burst, history: &History) {
        let Burst { filter, blast, .. } = burst;
        self.expose(burst, blast.time, history, |body| filter.meets(body, blast.time));
        if filter.shooter_left == f64::INFINITY && !filter.ignore.contains(&Some(filter.friends.shooter)) {
            self.waiting.push(burst);
        }
    }

    /// A target takes the damage of its nearest part that the blast can see.
    pub fn resolve(
        &mut self,
        newest: f64,
        history: &History,
        batch: &mut RayBatch,
        level: &mut dyn Level,
        (weapons, rules): (&Weapons, &mut dyn Rules),
        output: &mut StepOutput,
    ) {
        if self.bursts.is_empty() && self.waiting.is_empty() {
            return;
        }
        self.ask_about_movers(history, batch, level, weapons, rules);
        for index in (0..self.waiting.len()).rev() {
            if self.waiting[index].body_time() <= newest + SIMULTANEOUS || index >= MAX_WAITING {
                let burst = self.waiting.swap_remove(index);
                self.expose(burst, burst.body_time(), history, |body| body.id == burst.filter.friends.shooter);
            }
        }
        self.exposures.sort_unstable_by(|a, b| {
            let by_target = (a.burst, a.target).cmp(&(b.burst, b.target));
            by_target.then(a.distance.total_cmp(&b.distance)).then(a.hitbox.zone.cmp(&b.hitbox.zone))
        });
        // Most targets are in the open, so one ray each goes first, and the other hitboxes only if that is blocked.
        self.find_cover(history, batch, level, |_| 0..1);
        self.find_cover(history, batch, level, |hitboxes| if hitboxes[0].covered { 1..hitboxes.len() } else { 0..0 });
        for hitboxes in self.exposures.chunk_by(Exposure::same_target) {
            let nearest = self.nearest_in_sight(hitboxes, history, batch, level);
            if let Some(hit) = nearest.and_then(|exposure| self.hit(&exposure, weapons, rules)) {
                output.report(hit.source, hit.time, Event::Hit(hit));
            }
        }
        self.exposures.clear();
        self.shields.clear();
        self.bursts.clear();
    }

    /// Tells the rules of each mover in sight of a blast, the nearest first, so that a barrier can take damage and break.
    fn ask_about_movers(
        &mut self,
        history: &History,
        batch: &mut RayBatch,
        level: &mut dyn Level,
        weapons: &Weapons,
        rules: &mut dyn Rules,
    ) {
        self.shields.sort_unstable_by(|a, b| {
            (a.burst, a.target).cmp(&(b.burst, b.target)).then(a.distance.total_cmp(&b.distance))
        });
        self.shields.dedup_by(|later, nearest| later.same_target(nearest));
        self.shields.sort_unstable_by(|a, b| {
            a.burst.cmp(&b.burst).then(a.distance.total_cmp(&b.distance)).then(a.target.cmp(&b.target))
        });
        for shield in self.shields.drain(..) {
            let burst = &mut self.bursts[shield.burst];
            let before_it = shield.hitbox.point.move_towards(burst.open_air, 2.0 * CLEARANCE);
            let is_hidden = before_it != burst.open_air
                && (burst.is_behind_a_mover(before_it, history) || !batch.sees(level, burst.open_air, before_it));
            if is_hidden || !burst.ask_rules(&shield, burst.damage(&shield).unwrap_or(0.0), weapons, rules).passes {
                continue;
            }
            if let Some(place) = burst.let_through.iter_mut().find(|place| place.is_none()) {
                *place = Some(shield.target);
            }
        }
    }

    /// Lists the hitboxes in reach of a burst at `time`.
    fn expose(&mut self, burst: Burst, time: f64, history: &History, reaches: impl Fn(&Body) -> bool) {
        let center = DVec3::from(burst.blast.at);
        history.visit_hitboxes_near(center, burst.splash.radius, time, |body, hitbox| {
            if reaches(body) {
                let list = if body.material.is_none() { &mut self.exposures } else { &mut self.shields };
                list.push(Exposure {
                    burst: self.bursts.len(),
                    target: body.id,
                    life: body.life,
                    material: body.material,
                    hitbox,
                    distance: hitbox.point.distance(center),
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
                exposure.covered = burst.is_behind_a_mover(exposure.hitbox.point, history);
                if !exposure.covered {
                    batch.push_between((first + index) as u32, burst.open_air, exposure.hitbox.point);
                }
            }
            first += hitboxes.len();
        }
        batch.cast(level, |index, hit| self.exposures[index as usize].covered = hit.is_some());
    }

    /// Of one target's hitboxes, nearest first. Those whose nearest point is hidden may still show another part.
    fn nearest_in_sight(
        &self,
        hitboxes: &[Exposure],
        history: &History,
        batch: &mut RayBatch,
        level: &mut dyn Level,
    ) -> Option<Exposure> {
        let burst = &self.bursts[hitboxes[0].burst];
        let mut nearest = hitboxes.iter().find(|exposure| !exposure.covered).copied();
        for exposure in hitboxes.iter().take_while(|exposure| exposure.covered) {
            let limit = nearest.map_or(burst.splash.radius, |nearest| nearest.distance);
            if exposure.distance >= limit {
                break;
            }
            let Some(point) = burst.find_in_sight(&exposure.hitbox, history, batch, level) else { continue };
            let distance = point.distance(burst.blast.at.into());
            if distance < limit {
                let hitbox = NearHitbox { point, ..exposure.hitbox };
                nearest = Some(Exposure { hitbox, distance, covered: false, ..*exposure });
            }
        }
        nearest
    }

    /// `None` if the direct hit has done as much, or the rules let the splash pass.
    fn hit(&self, exposure: &Exposure, weapons: &Weapons, rules: &mut dyn Rules) -> Option<Hit> {
        let burst @ Burst { blast, .. } = &self.bursts[exposure.burst];
        let NearHitbox { zone, point, .. } = exposure.hitbox;
        let damage = burst.damage(exposure)?;
        let decision = burst.ask_rules(exposure, damage, weapons, rules);
        (!decision.passes).then(|| Hit {
            source: blast.source,
            time: blast.time,
            target: exposure.target,
            life: exposure.life,
            zone,
            damage: damage * decision.damage_scale,
            at: point.into(),
            direction: (point - DVec3::from(blast.at)).normalize_or_zero().into(),
            splash: true,
            claimed: false,
            ending: (0, false),
            owner_has_left: burst.filter.shooter_left < f64::INFINITY,
        })
    }
}
