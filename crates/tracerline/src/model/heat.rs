//! Spread that heats and cools. The shooter and the server's check both use it.

use crate::model::weapon::definition::Weapon;

/// One shooter's heat on one weapon.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Barrel {
    /// Degrees of spread, as they were just after `last_shot`. At most the weapon's `heat.max`.
    heat: f64,
    last_shot: f64,
}

impl Barrel {
    pub const COLD: Self = Self { heat: 0.0, last_shot: 0.0 };

    /// The spread of a shot at `time`, in degrees.
    pub fn spread(&self, weapon: &Weapon, time: f64) -> f64 {
        weapon.spread + self.heat_at(weapon, time)
    }

    /// Heats it by one shot.
    pub fn fire(&mut self, weapon: &Weapon, time: f64) {
        if let Some(heat) = weapon.heat {
            self.heat = (self.heat_at(weapon, time) + heat.per_shot).min(heat.max);
            self.last_shot = time;
        }
    }

    /// Says that its last shot cannot have been later than `time`.
    pub fn fired_by(&mut self, time: f64) {
        self.last_shot = self.last_shot.min(time);
    }

    fn heat_at(&self, weapon: &Weapon, time: f64) -> f64 {
        let Some(heat) = weapon.heat else { return 0.0 };
        let cooled_for = (time - self.last_shot - heat.delay).max(0.0);
        (self.heat - heat.cooling * cooled_for).max(0.0)
    }
}
