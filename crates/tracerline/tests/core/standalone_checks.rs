//! What only a game without the link meets: repeats, a wrong order, gaps, and shots given to the server twice.

use tracerline::*;

use crate::game::ball;
use crate::rig::*;

struct Desk {
    checks: Checks,
    history: History,
    /// `ANN`'s, one every 0.1 s from time 0.
    shots: Vec<Shot>,
}

impl Desk {
    fn new(first: u32) -> Self {
        let weapons = gun(RIFLE);
        let mut checks = Checks::new(weapons.clone(), ServerSettings::default()).unwrap();
        for id in [ANN, BOB] {
            checks.join(id, -5.0).and_then(|()| checks.give(id, &[GUN])).unwrap();
        }
        let mut history = History::new(2.0).unwrap();
        history.record(-1.0, &[ball(ANN, [0.0; 3]), ball(BOB, [0.0; 3])]).unwrap();
        let mut shooter = Shooter::starting_at(ShotId { shooter: ANN, number: first });
        let fire = |index| shooter.fire(&weapons, &Fire::new(GUN, 0.1 * f64::from(index), [0.0; 3], EAST));
        Self { checks, history, shots: (0..100).map(fire).map(|shot| shot.unwrap().unwrap()).collect() }
    }

    fn check(&mut self, client: ActorId, index: usize, now: f64) -> Result<Option<Reason>, Error> {
        let request = self.checks.check(client, &self.shots[index], now, &self.history, &mut NoLevel)?;
        Ok(request.refusal())
    }

    /// The verdict on a shot that comes 0.1 s after it was fired.
    fn on_time(&mut self, index: usize) -> Option<Reason> {
        self.check(ANN, index, self.shots[index].time() + 0.1).unwrap()
    }
}

#[test]
fn a_repeat_is_refused_however_late_and_costs_nothing() {
    for first in [0, u32::MAX - 3] {
        let mut desk = Desk::new(first);
        for index in 0..60 {
            assert_eq!(desk.on_time(index), None);
            for again in [index, index / 2, 0] {
                assert_eq!(desk.check(ANN, again, desk.shots[index].time() + 0.1), Ok(Some(Reason::Repeat)));
            }
        }
    }
}

#[test]
fn a_shot_that_was_overtaken_is_refused_and_those_after_it_are_not() {
    let mut desk = Desk::new(0);
    assert_eq!(desk.on_time(0), None);
    desk.on_time(2);
    assert_eq!(desk.check(ANN, 1, 0.31), Ok(Some(Reason::Repeat)));
    assert!((3..20).all(|index| desk.on_time(index).is_none()));
}

#[test]
fn skipped_numbers_lock_the_weapon_and_a_held_trigger_pays_that_off() {
    for skipped in [1, 2, 5] {
        let mut desk = Desk::new(0);
        assert_eq!(desk.on_time(0), None);
        // Her numbers leap, and her times do not.
        desk.shots = Desk::new(skipped as u32).shots;
        let verdicts = Vec::from_iter((1..100).map(|index| desk.on_time(index)));
        let locked = verdicts.iter().take_while(|&&verdict| verdict == Some(Reason::Rate)).count();
        assert!((skipped..=4 * skipped).contains(&locked), "{skipped} numbers cost {locked} shots");
        assert!(verdicts[locked..].iter().all(Option::is_none));
    }
}

#[test]
fn bad_input_is_named_and_changes_nothing() {
    let mut desk = Desk::new(0);
    assert_eq!(desk.on_time(0), None);
    assert!(desk.check(BOB, 1, 0.2).unwrap_err().to_string().contains("another shooter"));
    assert_eq!(desk.check(CAT, 1, 0.2), Err(Error::UnknownClient(CAT)));
    for now in [f64::NAN, f64::INFINITY, 1e300, 0.0] {
        assert!(desk.check(ANN, 1, now).unwrap_err().to_string().contains("time"), "{now}");
    }
    let checks = &mut desk.checks;
    assert_eq!(checks.join(ANN, 0.0), Err(Error::IdInUse(ANN)));
    assert_eq!(checks.give(ANN, &[WeaponId(9)]), Err(Error::UnknownWeapon(WeaponId(9))));
    for bad in [f64::NAN, -1e300] {
        assert!(checks.join(CAT, bad).is_err() && checks.died(ANN, bad).is_err());
        assert!(checks.set_round_trip(ANN, bad).is_err() && checks.limit_rewind(ANN, Some(bad)).is_err());
    }
    assert_eq!(checks.leave(CAT), Err(Error::UnknownClient(CAT)));
    assert_eq!(desk.on_time(1), None);

    let others =
        Weapons::from_toml("weapon = { a = { speed = 1, damage = 1 }, b = { speed = 2, damage = 1 } }").unwrap();
    let mut stranger = Shooter::starting_at(ShotId { shooter: ANN, number: 2 });
    desk.shots[2] = stranger.fire(&others, &Fire::new(WeaponId(1), 0.2, [0.0; 3], EAST)).unwrap().unwrap();
    assert_eq!(desk.on_time(2), Some(Reason::Weapon));
}

#[test]
fn the_dead_cannot_fire_and_whoever_takes_an_id_starts_afresh() {
    let mut desk = Desk::new(0);
    desk.checks.died(ANN, 0.05).unwrap();
    assert_eq!([0, 1].map(|index| desk.on_time(index)), [None, Some(Reason::Dead)]);
    desk.checks.respawned(ANN, 0.2).unwrap();
    assert_eq!(desk.on_time(2), None);
    desk.checks.leave(ANN).and_then(|()| desk.checks.join(ANN, 0.35)).unwrap();
    assert_eq!(desk.check(ANN, 0, 0.35), Ok(Some(Reason::Weapon)));
}

#[test]
fn a_shot_that_is_given_to_the_server_twice_does_its_damage_once() {
    // In the same step, in flight, and after its hit.
    for ticks in [0, 3, 40] {
        let mut rig = Rig::new("speed = 100\ndamage = 25");
        let turret = shot(rig.server.weapons(), ActorId(9), &Fire::new(GUN, rig.now, [1.0, 0.0, 0.0], EAST));
        rig.server.fire(&turret, &Terms::default()).unwrap();
        rig.run(ticks);
        let again = rig.server.fire(&turret, &Terms::default());
        rig.run(60);
        assert_eq!((again, hits(&rig.events).len()), (Err(Error::FiredAlready(turret.id())), 1));
    }
}
