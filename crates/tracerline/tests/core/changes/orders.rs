//! The game's changes between steps, its queries, and their bounds.

use tracerline::*;

use super::{Range, blasts, changes, damages};
use crate::rig::{ANN, BOB, CAT, EAST, GUN, Rig, assert_near, distance, gun, hits, is_confirm, shot, strikes};

const ROCKET: &str = "speed = 10\ndamage = 50\nsplash = { radius = 2, damage = 10 }";

#[test]
fn a_flight_ends_once_whatever_is_asked() {
    let mut range = Range::new(ROCKET);
    let shot = range.fire(|_| {});
    range.run(30);
    for change in [Change::Burst, Change::End, Change::Burst, Change::Relaunch(Relaunch::new(EAST))] {
        range.resolver.change(shot, None, 0.75, change).unwrap();
    }
    range.run(200);
    assert_eq!((blasts(&range.events).len(), changes(&range.events).len(), range.endings.len()), (1, 1, 1));
    assert!(distance(blasts(&range.events)[0].at, [7.5, 0.0, 0.0]) < 1e-6);
    assert_eq!(range.resolver.change(shot, None, 0.75, Change::End), Err(Error::NotInFlight(shot)));
}

#[test]
fn a_change_names_one_pellet_or_all() {
    let mut range = Range::new("speed = 10\ndamage = 1\npellets = 3");
    let shot = range.fire(|_| {});
    assert_eq!(range.resolver.change(shot, Some(3), 0.5, Change::End), Err(Error::NotInFlight(shot)));
    range.resolver.change(shot, Some(1), 0.5, Change::End).unwrap();
    range.run(200);
    assert_eq!(hits(&range.events).iter().map(|hit| hit.source.pellet).collect::<Vec<_>>(), [0, 2]);
}

#[test]
fn a_past_time_is_rewound_to_but_not_past_a_hit() {
    for (pierce, drag, at) in
        [(0, "", 10.0), (1, "", 19.5), (0, "drag = { model = 'linear', per_second = 1e-9 }", 10.0)]
    {
        let mut range = Range::new(&format!("{ROCKET}\npierce = {pierce}\n{drag}"));
        let shot = range.fire(|_| {});
        range.run(if pierce == 0 { 90 } else { 130 });
        range.resolver.change(shot, None, 1.0, Change::Burst).unwrap();
        range.run(1);
        assert_near(blasts(&range.events)[0].at[0], at, 1e-3);
    }
}

#[test]
fn bad_changes_are_refused_and_do_nothing() {
    let mut range = Range::new(&format!("{ROCKET}\n[weapon.rail]\nspeed = 'instant'\ndamage = 1"));
    let shot = range.fire(|_| {});
    let as_weapon = |weapon: u16| {
        let mut relaunch = Relaunch::new(EAST);
        relaunch.weapon = Some(WeaponId(weapon));
        Change::Relaunch(relaunch)
    };
    let mut change = |time: f64, change: Change| range.resolver.change(shot, None, time, change);
    assert!(matches!(change(f64::NAN, Change::End), Err(Error::OutOfRange { .. })));
    assert!(matches!(change(1.0, Change::Relaunch(Relaunch::new([f64::NAN; 3]))), Err(Error::OutOfRange { .. })));
    assert!(matches!(change(1.0, Change::Steer([1e99; 3])), Err(Error::OutOfRange { .. })));
    assert!(matches!(change(1.0, as_weapon(1)), Err(Error::NotAllowed(_))));
    assert_eq!(change(1.0, as_weapon(9)), Err(Error::UnknownWeapon(WeaponId(9))));
    (0..16).for_each(|_| change(9.0, Change::End).unwrap());
    assert!(matches!(change(0.1, Change::End), Err(Error::Full { .. })));
    range.run(200);
    assert_eq!(damages(&range.events), [(BOB, 50.0)]);
}

#[test]
fn a_relaunch_just_off_a_floor_never_goes_through_it() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..40 {
        let mut range = Range::new("speed = 5\ndamage = 0\ngravity_scale = 1\non_cover = 'stick'");
        let floor = -1.0 - random.f64();
        range.add_floor(floor);
        let shot = range.fire(|_| {});
        range.run(60);
        range.resolver.change(shot, None, 1.0, Change::Relaunch(Relaunch::new([1.0, 3.0, 0.0]))).unwrap();
        range.run(15);
        assert!(range.only(shot).position[1] > floor + 0.4);
        range.run(60);
        assert_eq!(strikes(&range.events).len(), 2);
    }
}

#[test]
fn queries_find_flights_where_they_are() {
    let mut range = Range::new(ROCKET);
    let first = range.fire(|_| {});
    range.run(30);
    let second = range.fire(|fire| fire.direction = [0.0, 0.0, 1.0]);
    range.run(30);
    let ids = |found: &mut dyn Iterator<Item = Projectile>| found.map(|found| found.source.shot).collect::<Vec<_>>();
    let now = range.resolver.projectiles_at(1.0).unwrap();
    assert_eq!(ids(&mut now.near([10.0, 0.0, 0.0], 0.01).unwrap()), [first]);
    assert_eq!(ids(&mut now.within(Bounds { min: [-1.0, -1.0, 4.9], max: [1.0, 1.0, 5.1] }).unwrap()), [second]);
    for (time, count) in [(0.25, 1), (1.5, 2)] {
        let then = range.resolver.projectiles_at(time).unwrap();
        assert_eq!(then.all().count(), count);
        assert_near(then.of(first).next().unwrap().position[0], 10.0 * time, 1e-6);
    }
    range.run(120);
    assert_eq!(ids(&mut range.resolver.projectiles_at(3.0).unwrap().all()), [second]);
}

#[test]
fn an_end_takes_8_bytes_and_a_relaunch_24() {
    let mut deflect = Relaunch::new([-31.0, 7.0, 12.0]);
    deflect.owner = Some(BOB);
    for (change, most) in [(Change::End, 8), (Change::Burst, 8), (Change::Relaunch(deflect), 24)] {
        let bytes = [false, true].map(|changes| {
            let mut rig = Rig::new("speed = 35\ndamage = 1");
            let shot = rig.fire(|fire| fire.direction = [1.0, 2.0, 3.0]);
            rig.run(90);
            if changes {
                rig.server.change(shot.id(), None, rig.now, change).unwrap();
            }
            rig.run(1);
            rig.packets.iter().rfind(|(to, up, _)| *to == CAT && !up).unwrap().2.len()
        });
        assert!((1..=most).contains(&(bytes[1] - bytes[0])), "{change:?}: {bytes:?}");
    }
}

#[test]
fn a_turret_fires_for_its_owner() {
    let mut rig = Rig::new("speed = 100\ndamage = 7");
    let turret = ActorId(9);
    let mut terms = Terms::default();
    terms.owner = Some(ANN);
    // It fires through its owner.
    let shot = shot(rig.server.weapons(), turret, &Fire::new(GUN, rig.now, [-5.0, 0.0, 0.0], EAST));
    rig.server.fire(&shot, &terms).unwrap();
    rig.run(60);
    assert_eq!(hits(&rig.events).iter().map(|hit| (hit.target, hit.source.owner)).collect::<Vec<_>>(), [(BOB, ANN)]);
    assert_eq!([ANN, BOB].map(|viewer| rig.seen(viewer, is_confirm)), [1, 0]);
    for viewer in [ANN, CAT] {
        assert_eq!(
            rig.seen(viewer, |effect| matches!(effect, Effect::Impact(impact) if impact.source.owner == ANN)),
            1
        );
    }
}

#[test]
fn children_that_lead_back_to_their_parent_are_refused_or_end() {
    let file =
        "weapon.a = { speed = 9, damage = 1, children = 'b' }\nweapon.b = { speed = 9, damage = 1, children = 'a' }";
    assert!(Weapons::from_toml(file).unwrap_err().cause.contains("circle"));
    assert!(Weapons::from_toml(file.replace("'b'", "'a'")).unwrap_err().cause.contains("same weapon"));
    assert!(Weapons::from_toml(file.replace("'a'", "'c'")).unwrap_err().cause.contains("not a weapon"));

    // Adding them one by one cannot tell.
    for (pellets, shots) in [(1, 4..5), (1024, 1..17)] {
        let mut weapons = gun("speed = 1\ndamage = 1");
        for (name, child) in [("a", "b"), ("b", "a")] {
            let mut weapon = Weapon::new(name, Speed::Instant, 1.0);
            (weapon.children, weapon.pellets, weapon.range) = (Some(child.into()), pellets, 1.0);
            weapons.add(weapon).unwrap();
        }
        let mut resolver = Resolver::new(weapons.clone(), ResolverSettings::default()).unwrap();
        resolver.record(1.0, &[]).unwrap();
        resolver.fire(&shot(&weapons, ANN, &Fire::new(WeaponId(1), 0.0, [0.0; 3], EAST)), &Terms::default()).unwrap();
        resolver.step(&mut NoLevel);
        assert!(shots.contains(&resolver.events().len()) && resolver.in_flight() == 0, "{}", resolver.events().len());
    }
}

#[test]
fn a_game_with_no_children_may_fire_under_their_id() {
    let mut rig = Rig::new("speed = 100\ndamage = 7");
    let shot = shot(rig.server.weapons(), ActorId::CHILDREN, &Fire::new(GUN, rig.now, [0.0, 9.0, 0.0], EAST));
    rig.server.fire(&shot, &Terms::default()).unwrap();
    rig.run(30);
    assert_eq!(rig.seen(CAT, crate::rig::is_muzzle), 1);
}
