//! The claim that a `[[fire]]` makes whatever its screen shows.

use glam::DVec3;
use tracerline::{ActorId, Client, Error, History, Shot, Target, Zone};
use tracerline_level::TriangleLevel;

use super::Scenario;
use crate::course::{Stretch, course};

/// Wider than the world, in metres.
const ANY_DISTANCE: f64 = 4e6;

#[derive(Clone, Copy, Debug)]
pub(super) struct Forgery {
    pub target: ActorId,
    pub zone: Zone,
}

impl Forgery {
    /// Claims it for each pellet of a shot, at the age at which that is nearest to the zone.
    pub fn claim(
        self,
        shot: &Shot,
        scenario: &Scenario,
        level: &TriangleLevel,
        client: &mut Client,
    ) -> Result<(), Error> {
        let weapon = scenario.weapons.get(shot.weapon()).ok_or(Error::UnknownWeapon(shot.weapon()))?;
        for pellet in 0..weapon.pellets as u16 {
            let course =
                course(shot, pellet, weapon.lifetime, &scenario.weapons, scenario.settings.environment, level)?;
            let age = self.nearest_age(&course, shot.time() - scenario.settings.start, scenario)?;
            // A scenario's players have one life.
            client.forge_claim(shot, pellet, age.min(weapon.lifetime), (self.target, 0), self.zone)?;
        }
        Ok(())
    }

    fn nearest_age(self, course: &[Stretch], launch: f64, scenario: &Scenario) -> Result<f64, Error> {
        let victim = &scenario.players[self.target.0 as usize];
        let (mut least, mut nearest_age) = (f64::INFINITY, 0.0);
        for hitbox in victim.hitboxes.iter().filter(|hitbox| hitbox.zone == self.zone) {
            // Players do not turn, so the hitbox can stand still while the course moves.
            let mut alone = History::new(0.0)?;
            alone.record(0.0, &[Target::new(self.target, [0.0; 3], &[*hitbox])])?;
            let gap = |(age, at): (f64, DVec3)| {
                let near = alone.targets_near((at - victim.eye(launch + age)).into(), ANY_DISTANCE, 0.0, |_| true);
                near.ok().and_then(|mut near| near.next()).map_or(f64::INFINITY, |near| near.distance.max(0.0))
            };
            for stretch in course {
                let point = stretch.point(first_minimum(|fraction| gap(stretch.point(fraction))));
                if (gap(point), point.0) < (least, nearest_age) {
                    (least, nearest_age) = (gap(point), point.0);
                }
            }
        }
        Ok(nearest_age)
    }
}

/// Where a convex function is first at its least, from 0 to 1, by ternary search.
fn first_minimum(function: impl Fn(f64) -> f64) -> f64 {
    let (mut low, mut high) = (0.0, 1.0);
    while high - low > 1e-7 {
        let third = (high - low) / 3.0;
        if function(low + third) <= function(high - third) {
            high -= third;
        } else {
            low += third;
        }
    }
    high
}
