//! What a turn does to the flights in the air: as the game, as its rules, and as their shooter.

use tracerline::*;

use crate::turn::Turn;

/// The only weapon that is handed over or replaced. It stops at its first hit, so it still hits nobody twice.
const MISSILE: WeaponId = WeaponId(0);

impl Turn<'_> {
    /// Gives a shot a lock or a fuse.
    pub fn aim(&self, fire: &mut Fire) {
        match self.choice(0) % 4 {
            0 if fire.weapon == MISSILE => fire.lock = Some(Lock::Steered),
            1 if fire.weapon == MISSILE => fire.lock = Some(Lock::Target(self.player())),
            2 => fire.fuse = Some(f64::from(self.choice(1)) / 256.0),
            _ => {}
        }
    }

    /// Where its shooter steers its last shot to. With `None` it detonates it.
    pub fn command(&self) -> Option<[f64; 3]> {
        (self.choice(1) % 8 != 7).then(|| self.point())
    }

    /// The arguments of the game's change to one of the pellets, if it makes one.
    pub fn game_change(&self, flying: Projectiles<'_>, now: f64) -> Option<(ShotId, Option<u16>, f64, Change)> {
        let source = flying.all().nth(usize::from(self.choice(2) % 16))?.source;
        let time = now + f64::from(self.choice(3)) / 256.0 - 0.6;
        Some((source.shot, Some(source.pellet), time, self.change(self.choice(4), source)?))
    }

    fn change(&self, choice: u8, source: Source) -> Option<Change> {
        let mut relaunch = Relaunch::new(self.point());
        if source.weapon == MISSILE {
            relaunch.owner = (choice & 8 != 0).then(|| self.player());
            relaunch.weapon = (choice & 16 != 0).then_some(MISSILE);
        }
        match choice % 8 {
            1 => Some(Change::End),
            2 => Some(Change::Burst),
            3 => Some(Change::Lock(self.player())),
            4 => Some(Change::Steer(self.point())),
            5 | 6 => Some(Change::Relaunch(relaunch)),
            _ => None,
        }
    }

    fn player(&self) -> ActorId {
        ActorId(u32::from(self.choice(5) % 3))
    }

    fn point(&self) -> [f64; 3] {
        [6, 7, 8].map(|index| f64::from(self.choice(index).cast_signed()))
    }
}

impl Rules for Turn<'_> {
    fn meet(&mut self, encounter: &mut Encounter<'_>) {
        let choice = self.choice(9);
        match (choice >> 6, self.change(choice, encounter.source)) {
            (1, _) => encounter.pass(),
            (2, _) => encounter.scale_damage(0.5).unwrap(),
            (3, Some(change)) if !encounter.splash => encounter.change(change).unwrap(),
            _ => {}
        }
    }
}
