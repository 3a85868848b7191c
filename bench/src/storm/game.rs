//! One storm, flown by our resolver and by hand, through the same poses.

use std::hint::black_box;

use tracerline::{Resolver, ResolverSettings, Terms};
use tracerline_sim::Figure;

use super::{Size, script};
use crate::heap;
use crate::rivals::by_hand::Bullets;
use crate::rivals::{Hitboxes, Scheme};
use crate::timing::Meter;
use crate::workload::{Agreement, Crowd, Hits, ShotList, Stage, targets, time_of};

/// `max_pellets` over the projectiles that are meant to be in the air.
const HEADROOM: f64 = 1.05;

/// The targets' poses, tick after tick. Each side has its own, so that it finds them fresh in the caches.
struct Walk {
    crowd: Crowd,
    tick: usize,
    before: Vec<Figure>,
    now: Vec<Figure>,
}

impl Walk {
    fn new(stage: &Stage, targets: usize) -> anyhow::Result<Self> {
        let crowd = Crowd::new(stage, targets)?;
        Ok(Self { tick: 0, before: Vec::new(), now: crowd.poses(), crowd })
    }

    fn next(&mut self) {
        self.crowd.advance(1);
        self.before = std::mem::replace(&mut self.now, self.crowd.poses());
        self.tick += 1;
    }
}

/// What one side did in some ticks, as means for a tick.
#[derive(Clone, Copy, Debug, Default)]
pub struct Round {
    pub seconds: f64,
    pub live: f64,
    pub rays: f64,
    pub allocations: f64,
}

impl Round {
    fn new(ticks: usize, meter: &Meter, live: usize, rays: u64) -> Self {
        let totals = [meter.server.seconds, live as f64, rays as f64, meter.server.allocations as f64];
        let [seconds, live, rays, allocations] = totals.map(|total| total / ticks as f64);
        Self { seconds, live, rays, allocations }
    }
}

/// Bytes of heap, reserved or used.
#[derive(Clone, Copy, Debug)]
pub struct Memory {
    pub all: usize,
    /// The part that a resolver with the same poses and no room for shots does not hold.
    pub projectiles: usize,
}

pub struct Storm<'a> {
    stage: &'a Stage,
    shots: ShotList,
    resolver: Resolver,
    our_walk: Walk,
    our_hits: Hits,
    bullets: Bullets,
    their_walk: Walk,
}

impl<'a> Storm<'a> {
    pub fn new(stage: &'a Stage, size: Size, ticks: usize) -> anyhow::Result<Self> {
        let our_walk = Walk::new(stage, size.targets)?;
        let mut resolver = resolver(stage, (size.projectiles as f64 * HEADROOM) as usize)?;
        resolver.record(0.0, &targets(&our_walk.now))?;
        Ok(Self {
            stage,
            shots: script::shots(stage, size, ticks)?,
            resolver,
            our_walk,
            our_hits: Hits::new(),
            bullets: Bullets::default(),
            their_walk: Walk::new(stage, size.targets)?,
        })
    }

    pub fn play(&mut self, side: Scheme, ticks: usize, meter: Meter) -> anyhow::Result<Round> {
        if side == Scheme::Ours { self.play_ours(ticks, meter) } else { self.play_by_hand(ticks, meter) }
    }

    fn play_ours(&mut self, ticks: usize, mut meter: Meter) -> anyhow::Result<Round> {
        let (mut live, rays, terms) = (0, self.resolver.rays_cast(), Terms::default());
        for _ in 0..ticks {
            let shots = &self.shots.shots[self.our_walk.tick];
            self.our_walk.next();
            let (now, targets) = (time_of(self.our_walk.tick), targets(&self.our_walk.now));
            meter.server(|| {
                self.resolver.record(now, &targets)?;
                shots.iter().try_for_each(|shot| self.resolver.fire(shot, &terms))?;
                self.resolver.step(&mut &self.stage.level);
                black_box(self.resolver.events());
                anyhow::Ok(())
            })?;
            self.shots.note_hits(self.resolver.events(), &mut self.our_hits)?;
            live += self.resolver.in_flight();
        }
        Ok(Round::new(ticks, &meter, live, self.resolver.rays_cast() - rays))
    }

    fn play_by_hand(&mut self, ticks: usize, mut meter: Meter) -> anyhow::Result<Round> {
        let (mut live, rays, rules) = (0, self.bullets.findings.level_rays, &self.stage.rules);
        for _ in 0..ticks {
            let cues = &self.shots.cues[self.their_walk.tick];
            self.their_walk.next();
            let hitboxes = Hitboxes::new(&self.their_walk.before, &self.their_walk.now, rules);
            self.bullets.findings.hits.reserve(self.bullets.live.len());
            meter.server(|| {
                cues.iter().for_each(|cue| self.bullets.fire(cue, rules, &self.shots.spreads));
                self.bullets.fly(rules, &hitboxes);
            });
            live += self.bullets.live.len();
        }
        Ok(Round::new(ticks, &meter, live, self.bullets.findings.level_rays - rays))
    }

    /// Both sides must have played equally long.
    pub fn same_hits(&self) -> anyhow::Result<Agreement> {
        Agreement::check("by_hand", &self.our_hits, &self.bullets.findings.hits)
    }

    /// Ours, and by hand.
    pub fn memory(self) -> anyhow::Result<[Memory; 2]> {
        let (mut without_shots, targets) = (resolver(self.stage, 1)?, targets(&self.our_walk.now));
        for tick in 0..=self.our_walk.tick {
            without_shots.record(time_of(tick), &targets)?;
            without_shots.step(&mut &self.stage.level);
        }
        let (ours, by_hand) = (heap::freed_by(self.resolver), heap::freed_by(self.bullets.live));
        let projectiles = ours.saturating_sub(heap::freed_by(without_shots));
        Ok([Memory { all: ours, projectiles }, Memory { all: by_hand, projectiles: by_hand }])
    }
}

fn resolver(stage: &Stage, max_pellets: usize) -> anyhow::Result<Resolver> {
    let mut settings = ResolverSettings::default();
    settings.max_pellets = max_pellets;
    Ok(Resolver::new(stage.weapons.clone(), settings)?)
}

#[cfg(test)]
mod tests {
    use tracerline_level::VectorWidth;

    use super::*;

    #[test]
    fn a_small_storm_keeps_its_size_and_both_sides_find_the_same_hits() {
        let stage = Stage::new(VectorWidth::available()[0]).unwrap();
        let mut storm = Storm::new(&stage, Size { name: "small", projectiles: 10_000, targets: 256 }, 190).unwrap();
        for side in crate::storm::SIDES {
            storm.play(side, 180, Meter::stopped()).unwrap();
            let live = storm.play(side, 10, Meter::stopped()).unwrap().live;
            assert!((9700.0..10_300.0).contains(&live), "{live} in the air");
        }
        storm.same_hits().unwrap();
    }
}
