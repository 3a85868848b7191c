//! The shots of a workload, in our form and in the rivals'.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Context;
use parry3d::math::Vector;
use tracerline::{Event, Level, Material, Ray, RayHit, Resolver, ResolverSettings, Shot, ShotId, Terms, Weapons};

use super::Hits;
use crate::rivals::{Cue, narrow};

/// For each pellet, what its spread adds to the unit aim. The rivals look it up, and so pay for no random numbers.
pub type Spreads = Arc<[Vector]>;

pub struct ShotList {
    /// By the tick at which they are fired.
    pub shots: Vec<Vec<Shot>>,
    /// The same shots.
    pub cues: Vec<Vec<Cue>>,
    pub spreads: Spreads,
    first_pellets: HashMap<ShotId, u32>,
}

impl ShotList {
    pub fn new(weapons: &Weapons, shots: Vec<Vec<Shot>>) -> anyhow::Result<Self> {
        let mut settings = ResolverSettings::default();
        settings.environment.gravity = [0.0; 3];
        let mut resolver = Resolver::new(weapons.clone(), settings)?;
        resolver.record(super::time_of(shots.len()) + 1.0, &[])?;

        let (mut cues, mut spreads, mut first_pellets) = (Vec::new(), Vec::new(), HashMap::new());
        for shots in &shots {
            let mut tick = Vec::new();
            for shot in shots {
                let first_pellet = spreads.len() as u32;
                first_pellets.insert(shot.id(), first_pellet);
                spreads.extend(spread_of(shot, &mut resolver)?);
                tick.push(Cue {
                    first_pellet,
                    shooter: shot.id().shooter.0 as u16,
                    weapon: shot.weapon().0 as u8,
                    origin: narrow(shot.origin()).into(),
                    aim: narrow(shot.direction()).into(),
                });
            }
            cues.push(tick);
        }
        Ok(Self { shots, cues, spreads: spreads.into(), first_pellets })
    }

    /// Adds the direct hits among a step's events.
    pub fn note_hits(&self, events: &[Event], hits: &mut Hits) -> anyhow::Result<()> {
        for event in events {
            if let Event::Hit(hit) = event
                && !hit.splash
            {
                let first = self.first_pellets.get(&hit.source.shot).context("a hit by a shot that is not listed")?;
                hits.push((first + u32::from(hit.source.pellet), hit.target.0 as u16));
            }
        }
        Ok(())
    }
}

/// Reads the pellets' directions off their strikes on a screen.
fn spread_of(shot: &Shot, resolver: &mut Resolver) -> anyhow::Result<Vec<Vector>> {
    resolver.fire(shot, &Terms::default())?;
    resolver.step(&mut Screen);
    let mut spread = vec![None; resolver.weapons().get(shot.weapon()).context("no such weapon")?.pellets as usize];
    for event in resolver.events() {
        if let Event::Strike(strike) = event {
            let flown = narrow([0, 1, 2].map(|axis| strike.at[axis] - shot.origin()[axis]));
            // A pellet that bounces strikes again, and so may one of an earlier shot.
            if strike.source.shot == shot.id() {
                spread[usize::from(strike.source.pellet)].get_or_insert(flown.normalize() - narrow(shot.direction()));
            }
        }
    }
    spread.into_iter().collect::<Option<_>>().context("a pellet missed the screen")
}

/// Stops every ray within a metre.
struct Screen;

impl Level for Screen {
    fn cast(&mut self, rays: &[Ray], hits: &mut [Option<RayHit>]) {
        for (ray, hit) in rays.iter().zip(hits) {
            let (distance, normal) = (ray.length.min(1.0), ray.direction);
            *hit = Some(RayHit::new(distance, normal, Material::DEFAULT, 0));
        }
    }
}
