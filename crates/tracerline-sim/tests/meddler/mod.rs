//! A game that does at random all that can be done to a flight. The same seed does the same on every machine.

use fastrand::Rng;
use tracerline::*;

/// Weapons with every key for an ability.
pub const ABILITIES: &str = include_str!("../formats/0.2/weapons.toml");

/// A field around the origin, and a target there that keeps leaving, and coming back with a new life.
pub fn props(time: f64) -> impl Iterator<Item = Target<'static>> {
    const BALL: [Hitbox; 1] = [Hitbox::sphere(Zone::named("body"), [0.0; 3], 1.0)];
    const CLOUD: [Hitbox; 1] = [Hitbox::sphere(Zone::named("body"), [0.0; 3], 3.0)];
    let mut field = Target::new(ActorId(101), [0.0, 1.0, 0.0], &CLOUD);
    field.material = Some(Material::FIELD);
    let mut visitor = Target::new(ActorId(102), [0.0, 1.2, 0.0], &BALL);
    visitor.life = time.rem_euclid(1000.0) as u32;
    [field].into_iter().chain((time.rem_euclid(1.0) < 0.7).then_some(visitor))
}

pub struct Meddler {
    random: Rng,
    weapons: Weapons,
    /// Their ids count from 0.
    players: u32,
}

impl Meddler {
    pub fn new(seed: u64, weapons: &Weapons, players: u32) -> Self {
        Self { random: Rng::with_seed(seed), weapons: weapons.clone(), players }
    }

    /// Sometimes gives a shot a fuse, and mostly a lock.
    pub fn aim(&mut self, fire: &mut Fire) {
        fire.fuse = (self.random.u32(..8) == 0).then(|| self.random.f64());
        let locks = [None, Some(Lock::Steered), Some(Lock::Target(self.player()))];
        fire.lock = locks[self.random.u32(..3) as usize].filter(|_| self.weapon(fire.weapon).homing.is_some());
    }

    /// Picks one of a shooter's last shots, flying or not, and a point to steer it to. With none it is to be detonated.
    pub fn command(&mut self, fired: &[ShotId]) -> Option<(ShotId, Option<[f64; 3]>)> {
        let shot = fired.iter().rev().nth(self.random.u32(..4) as usize)?;
        Some((*shot, (self.random.u32(..16) != 0).then(|| self.point())))
    }

    /// Sometimes gives the arguments of a change, whose time may have passed.
    pub fn order(&mut self, flying: Projectiles<'_>, now: f64) -> Option<(ShotId, Option<u16>, f64, Change)> {
        let mut sources = Vec::from_iter(flying.all().map(|projectile| projectile.source));
        sources.sort_by_key(|source| (source.shot.shooter, source.shot.number, source.pellet));
        let source = *sources.get(self.random.u32(..4 * sources.len() as u32 + 8) as usize)?;
        let pellet = self.random.bool().then_some(source.pellet);
        Some((source.shot, pellet, now + 0.5 * self.random.f64() - 0.3, self.change(source)))
    }

    fn change(&mut self, source: Source) -> Change {
        let mut relaunch = Relaunch::new(self.point().map(|part| 2.0 * part));
        // Other pellets could then hit one target twice, which the checks take for a fault.
        let weapon = self.weapon(source.weapon);
        if weapon.pierce == 0 && weapon.on_target == OnTarget::Stop && weapon.speed != Speed::Instant {
            relaunch.owner = self.random.bool().then(|| self.player());
            relaunch.weapon = self.weapons.id("missile").filter(|_| self.random.bool());
        }
        match self.random.u32(..7) {
            0 => Change::End,
            1 => Change::Burst,
            2 => Change::Lock(self.player()),
            3 => Change::Steer(self.point()),
            _ => Change::Relaunch(relaunch),
        }
    }

    fn weapon(&self, id: WeaponId) -> &Weapon {
        self.weapons.get(id).unwrap()
    }

    fn player(&mut self) -> ActorId {
        ActorId(self.random.u32(..self.players))
    }

    fn point(&mut self) -> [f64; 3] {
        [20.0 * self.random.f64() - 10.0, 0.5 + 2.0 * self.random.f64(), 20.0 * self.random.f64() - 10.0]
    }
}

impl Rules for Meddler {
    fn meet(&mut self, encounter: &mut Encounter<'_>) {
        // The order in which a step's pellets come up is not promised, so each encounter has dice of its own.
        let dice = Rng::with_seed(self.random.get_seed() ^ encounter.time.to_bits() ^ u64::from(encounter.target.0));
        let usual = std::mem::replace(&mut self.random, dice);
        match self.random.u32(..12) {
            0 => encounter.pass(),
            1 => encounter.scale_damage(2.0 * self.random.f64()).unwrap(),
            2 | 3 if !encounter.splash => encounter.change(self.change(encounter.source)).unwrap(),
            _ => {}
        }
        self.random = usual;
    }
}

/// A command may name a shot that has ended, or that does not take it.
#[track_caller]
pub fn assert_taken_or_refused(result: Result<(), Error>) {
    assert!(matches!(result, Ok(()) | Err(Error::NotInFlight(_) | Error::NotAllowed(_))), "{result:?}");
}

/// How many ends, bursts, relaunches, turns, attachments, drops and children there are among the events.
pub fn count_changes(events: &[Event], counts: &mut [usize; 7]) {
    for event in events {
        match event {
            Event::Changed(changed) => counts[changed.kind as usize] += 1,
            Event::Shot { shot, .. } if shot.id().shooter == ActorId::CHILDREN => counts[6] += 1,
            _ => {}
        }
    }
}
