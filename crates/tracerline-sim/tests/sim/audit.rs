//! Follows one viewer's effects, and checks what must hold on any network.

use std::collections::{HashMap, HashSet};

use glam::DVec3;
use tracerline::*;

pub type Damage = (ShotId, u16, ActorId, bool);

#[derive(Default)]
pub struct Audit {
    muzzles: HashSet<ShotId>,
    blasts: HashMap<(ShotId, u16), [f64; 3]>,
    live: HashSet<TracerHandle>,
    /// Those that have not been retracted.
    pub impacts: HashMap<(ShotId, u16), Vec<Impact>>,
    pub confirmed: HashSet<Damage>,
    pub refused: HashSet<ShotId>,
}

impl Audit {
    pub fn frame(&mut self, client: &Client) {
        for effect in client.effects() {
            assert!(self.take(effect), "{effect:?} is repeated or out of turn");
        }
        let counts = client.pool_counts();
        assert_eq!(self.live.len() + counts.free, counts.capacity, "live plus free slots");
        assert_eq!(client.tracers().len(), self.live.len());
        for tracer in client.tracers() {
            assert!(self.live.contains(&tracer.handle) && client.tracer(tracer.handle) == Some(tracer));
            assert!(tracer.head.iter().chain(&tracer.tail).chain(&tracer.velocity).all(|number| number.is_finite()));
        }
    }

    fn take(&mut self, effect: &Effect) -> bool {
        match *effect {
            Effect::Muzzle { source, .. } => self.muzzles.insert(source.shot),
            Effect::Blast { source, at, .. } => self.blasts.insert((source.shot, source.pellet), at).is_none(),
            Effect::Activate { handle, .. } => {
                self.live.iter().all(|live| live.slot != handle.slot) && self.live.insert(handle)
            }
            Effect::Release { handle, .. } => self.live.remove(&handle),
            Effect::Confirm { hit, .. } => self.confirmed.insert((hit.shot, hit.pellet, hit.target, hit.splash)),
            Effect::Refuse { shot, .. } => self.refused.insert(shot),
            Effect::Impact(impact) => {
                let shown = self.impacts.entry((impact.source.shot, impact.source.pellet)).or_default();
                // A pellet can bounce off one target several times.
                let on_target = matches!(impact.struck, Struck::Target(_)) && impact.outcome != Outcome::Bounced;
                // A relaunch, in another direction or as another weapon, can strike the place that it lay on.
                let is_same_strike = |old: &Impact| {
                    let is_same_way = DVec3::from(old.direction).dot(impact.direction.into()) > 0.99;
                    old.at == impact.at && old.source.weapon == impact.source.weapon && is_same_way
                };
                let new = shown.iter().all(|old| old.struck != impact.struck || !(on_target || is_same_strike(old)));
                shown.push(impact);
                new
            }
            Effect::Retract { source, at, .. } => {
                let pellet = (source.shot, source.pellet);
                let of_blast = self.blasts.get(&pellet) == Some(&at) && self.blasts.remove(&pellet).is_some();
                let shown = self.impacts.entry(pellet).or_default();
                shown.iter().position(|impact| impact.at == at).map(|index| shown.remove(index)).is_some() || of_blast
            }
            _ => true,
        }
    }
}
