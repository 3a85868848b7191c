//! A changed client that claims the best hit which the server would grant, whatever its screen shows.

use std::collections::VecDeque;
use std::rc::Rc;

use glam::DVec3;
use tracerline::{ActorId, ClaimSettings, Client, Environment, Error, History, Shot, Weapon, Zone};

use super::figure::ZONES;
use super::known_poses::KnownPoses;
use super::{Grounds, Snapshot, sees};
use crate::course::{Stretch, course};

/// The poses that it tries are this many seconds apart, in which a runner moves about 2 cm.
const POSE_STEP: f64 = 0.004;
/// No hitbox moves faster, in metres a second.
const TOP_SPEED: f64 = 15.0;
/// It keeps this far inside the slack, in metres, since its copy of a flight is not the server's to the bit.
const MARGIN: f64 = 0.001;
/// Once a pellet comes within reach of a target, it looks for a better zone over so many more metres.
const TARGET_DEPTH: f64 = 2.0;
/// It keeps snapshots for this many seconds beyond the window, as its view time is behind the newest.
const VIEW_LAG: f64 = 0.5;

/// One of its pellets that can still hit somebody.
struct Prospect {
    shot: Shot,
    pellet: u16,
    /// What is left of its course.
    ahead: VecDeque<Stretch>,
    /// Those that it has claimed, and the age of the last claim.
    victims: Vec<ActorId>,
    claimed_until: f64,
}

/// A hit that the server would grant.
#[derive(Clone, Copy)]
struct Chance {
    age: f64,
    at: DVec3,
    target: ActorId,
    life: u32,
    zone: Zone,
}

pub(super) struct Cheat {
    settings: ClaimSettings,
    weapon: Weapon,
    environment: Environment,
    grounds: Rc<Grounds>,
    /// Its zones are in order, the best first.
    poses: KnownPoses,
    prospects: Vec<Prospect>,
}

impl Cheat {
    pub fn new(
        settings: ClaimSettings,
        weapon: &Weapon,
        environment: Environment,
        grounds: Rc<Grounds>,
    ) -> Result<Self, Error> {
        let poses = KnownPoses::new(&best_first(weapon), settings.tolerance.window + VIEW_LAG)?;
        Ok(Self { settings, weapon: weapon.clone(), environment, grounds, poses, prospects: Vec::new() })
    }

    pub fn see(&mut self, snapshot: Rc<Snapshot>) -> Result<(), Error> {
        self.poses.receive(snapshot)
    }

    /// Takes a shot that `client` has fired.
    pub fn follow(&mut self, shot: &Shot, client: &Client) -> Result<(), Error> {
        for pellet in 0..self.weapon.pellets as u16 {
            let ahead =
                course(shot, pellet, self.settings.horizon, client.weapons(), self.environment, self.grounds.level())?;
            self.prospects.push(Prospect {
                shot: *shot,
                pellet,
                ahead: ahead.into(),
                victims: Vec::new(),
                claimed_until: 0.0,
            });
        }
        Ok(())
    }

    /// Claims for each stretch that has begun by `view_time`, since the next packet vouches up to there.
    pub fn claim(&mut self, view_time: f64, client: &mut Client) -> Result<(), Error> {
        let mut prospects = std::mem::take(&mut self.prospects);
        for prospect in &mut prospects {
            // An instant shot's whole course lies a moment after its time.
            let age = view_time - prospect.shot.time() + POSE_STEP;
            while prospect.ahead.front().is_some_and(|stretch| stretch.start <= age) {
                let Some(Chance { age, target, life, zone, .. }) = self.best_chance(prospect)? else {
                    prospect.ahead.pop_front();
                    continue;
                };
                client.forge_claim(&prospect.shot, prospect.pellet, age, (target, life), zone)?;
                prospect.victims.push(target);
                prospect.claimed_until = age;
                if prospect.victims.len() > self.weapon.pierce as usize {
                    prospect.ahead.clear();
                }
            }
        }
        prospects.retain(|prospect| !prospect.ahead.is_empty());
        self.prospects = prospects;
        Ok(())
    }

    /// The best zone of the first target that comes within reach on the pellet's next stretch.
    fn best_chance(&self, prospect: &Prospect) -> Result<Option<Chance>, Error> {
        let shooter = prospect.shot.id().shooter;
        let is_new = |id: ActorId| id != shooter && !prospect.victims.contains(&id);
        let mut chances = Vec::new();
        for zone in &self.poses.zones {
            chances.extend(self.chance(prospect, &prospect.ahead[0], zone, &is_new)?);
        }
        let Some(first) = chances.into_iter().min_by(|a, b| a.age.total_cmp(&b.age)) else { return Ok(None) };
        for zone in &self.poses.zones {
            let further = prospect.ahead.iter().skip(1).take_while(|next| next.from.distance(first.at) < TARGET_DEPTH);
            for stretch in prospect.ahead.front().into_iter().chain(further) {
                if let Some(chance) = self.chance(prospect, stretch, zone, &|id| id == first.target)? {
                    return Ok(Some(chance));
                }
            }
        }
        Ok(Some(first))
    }

    /// The first place on a stretch that is within the slack of a zone, in any known pose of the window.
    fn chance(
        &self,
        prospect: &Prospect,
        stretch: &Stretch,
        (zone, history): &(Zone, History),
        is_wanted: &dyn Fn(ActorId) -> bool,
    ) -> Result<Option<Chance>, Error> {
        let (tolerance, launch, ray) = (self.settings.tolerance, prospect.shot.time(), stretch.ray());
        let reach = self.weapon.radius + (tolerance.slack - MARGIN).max(0.0);
        let cast = |radius: f64, time: f64| history.cast_ray(ray, radius, time, |pose| is_wanted(pose.id()));
        let earliest = launch + stretch.start - tolerance.window;
        let latest = (launch + stretch.end + tolerance.window).min(self.poses.newest_time().unwrap_or(earliest));
        let seconds = latest - earliest;
        if seconds < 0.0 || cast(reach + 0.5 * seconds * TOP_SPEED, earliest + 0.5 * seconds)?.is_none() {
            return Ok(None);
        }
        let steps = (seconds / POSE_STEP).ceil().max(1.0);
        let mut first: Option<Chance> = None;
        for step in 0..=steps as u32 {
            let time = earliest + seconds * f64::from(step) / steps;
            let Some(hit) = cast(reach, time)? else { continue };
            let (age, at) = stretch.point(hit.distance / ray.length);
            let is_in_window = (time - launch - age).abs() <= tolerance.window.max(POSE_STEP);
            let is_first = age >= prospect.claimed_until && first.is_none_or(|first| age < first.age);
            if is_in_window && is_first && sees(self.grounds.level(), at, hit.at.into()) {
                first = Some(Chance { age, at, target: hit.target, life: hit.life, zone: *zone });
            }
        }
        Ok(first)
    }
}

/// By falling multiplier. The head wins a tie.
fn best_first(weapon: &Weapon) -> [Zone; 4] {
    let multiplier = |zone: &Zone| {
        weapon.zones.iter().find(|(name, _)| Zone::named(name) == *zone).map_or(1.0, |(_, multiplier)| *multiplier)
    };
    let mut zones = ZONES;
    zones.sort_by(|a, b| multiplier(b).total_cmp(&multiplier(a)));
    zones
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_prefers_the_highest_multiplier_and_then_the_head() {
        let mut weapon = Weapon::new("sweeper", tracerline::Speed::Instant, 10.0);
        weapon.zones = [("leg".into(), 3.0), ("body".into(), 0.5)].into();
        assert_eq!(best_first(&weapon), ["leg", "head", "arm", "body"].map(Zone::named));
    }
}
