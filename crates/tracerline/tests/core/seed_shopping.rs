//! A cheat knows the spread of every shot number, and tries to use up the bad ones with requests that are refused.

use tracerline::*;

use crate::game::*;
use crate::rig::*;

const WEAPONS: &str = "
    weapon.shotgun = { speed = 400, damage = 9, pellets = 8, spread = 2.5, rate = 60, range = 30 }
    weapon.rifle = { speed = 900, damage = 0, range = 30 }";
const FAST_GUN: WeaponId = WeaponId(1);
const SECONDS: u32 = 40;
/// The game's rules refuse a shot of this style.
const BANNED: Style = Style::named("banned");

/// Changes an aim into that of the so-manyth request that is thrown away since the last shot.
type Trick = fn(&mut Fire, f64);

/// What the shotgun would do to `BOB` with each shot number.
fn damage_by_number(setup: &Setup, count: u32) -> Vec<f64> {
    let mut resolver = Resolver::new(setup.weapons.clone(), ResolverSettings::default()).unwrap();
    resolver.record(0.0, &setup.record.at(0.0)).and_then(|()| resolver.record(1.0, &setup.record.at(1.0))).unwrap();
    let damage = |number| {
        let mut shooter = Shooter::starting_at(ShotId { shooter: ANN, number });
        let shot = shooter.fire(&setup.weapons, &Fire::new(GUN, 0.0, [0.0; 3], EAST)).unwrap().unwrap();
        resolver.fire(&shot, &Terms::default()).unwrap();
        resolver.step(&mut NoLevel);
        hits(resolver.events()).iter().map(|hit| hit.damage).sum()
    };
    (0..count).map(damage).collect()
}

/// The damage of a shotgun that fires, once a second, the best of the next `choice` numbers.
fn shop(route: Route, choice: usize, prepare: fn(&mut Game), trick: Trick) -> f64 {
    let setup = Setup::new(Weapons::from_toml(WEAPONS).unwrap());
    let damage = damage_by_number(&setup, SECONDS * choice as u32);
    let mut game = setup.start(route);
    game.rules = Box::new(|request| {
        if request.style == Some(BANNED) {
            request.refuse();
        }
    });
    prepare(&mut game);
    let mut next = 0;
    for _ in 0..SECONDS {
        let best = (0..choice).rev().max_by(|a, b| damage[next + a].total_cmp(&damage[next + b])).unwrap();
        for index in 0..best {
            game.fire(|fire| {
                fire.ignore_rate = true;
                trick(fire, index as f64);
            });
        }
        next = game.fire(|fire| fire.ignore_rate = true).id().number as usize + 1;
        game.run(60);
    }
    game.hits().iter().map(|hit| hit.damage).sum()
}

#[test]
fn no_refusal_makes_a_shotgun_do_more_damage_than_honest_fire() {
    let tricks: [(&str, Trick); 8] = [
        ("stale", |fire, _| fire.time -= 5.0),
        ("stale, and paced", |fire, index| fire.time = 100.0 * fire.time - 5000.0 + index),
        ("future", |fire, _| fire.time += 5.0),
        ("future, and paced", |fire, index| fire.time = 100.0 * fire.time + 5.0 + index),
        ("weapon", |fire, index| (fire.weapon, fire.time) = (FAST_GUN, fire.time - 0.95 + 0.1 * index)),
        ("origin", |fire, _| fire.origin[1] = 9.0),
        ("game", |fire, _| fire.style = Some(BANNED)),
        ("rate", |fire, _| fire.time -= 0.5),
    ];
    for route in ROUTES {
        let honest = shop(route, 1, |_| {}, |_, _| {});
        assert!(honest > 600.0);
        for (name, trick) in tricks {
            for choice in [2, 30] {
                let cheat = shop(route, choice, |_| {}, trick);
                assert!(cheat <= honest, "{route:?}, {name}, best of {choice}: {cheat} against {honest}");
            }
        }
    }
}

#[test]
fn a_faster_weapon_uses_up_numbers_no_faster_than_it_fires() {
    for route in ROUTES {
        let honest = shop(route, 1, |_| {}, |_, _| {});
        let both = |game: &mut Game| game.netcode.give(&[GUN, FAST_GUN]);
        let at_once = shop(route, 30, both, |fire, _| (fire.weapon, fire.time) = (FAST_GUN, fire.time - 5.0));
        assert!(at_once <= honest, "{route:?}: {at_once} against {honest}");
    }
}

#[test]
fn a_faster_weapon_that_was_taken_away_uses_up_no_numbers() {
    for route in ROUTES {
        let honest = shop(route, 1, |_| {}, |_, _| {});
        let switched = |game: &mut Game| {
            game.netcode.give(&[FAST_GUN]);
            game.netcode.give(&[GUN]);
        };
        let cheat = shop(route, 10, switched, |fire, index| {
            (fire.weapon, fire.time) = (FAST_GUN, fire.time - 0.95 + 0.1 * index);
        });
        assert!(cheat <= honest, "{route:?}: {cheat} against {honest}");
    }
}
