//! A shot that came on time never pays for earlier ones.

use tracerline::*;

use crate::game::*;
use crate::rig::*;

const WEAPONS: &str = "
    weapon.rifle = { speed = 900, damage = 1, range = 30, heat = { per_shot = 0.3, max = 9, cooling = 2.9 } }
    weapon.minigun = { speed = 900, damage = 1, range = 30, rate = 2300 }
    weapon.pistol = { speed = 900, damage = 1, range = 30, rate = 200, heat = { per_shot = 1, max = 9, cooling = 4 } }
    weapon.shotgun = { speed = 400, damage = 1, range = 30, rate = 70, pellets = 2, spread = 1 }";
const ALL: [WeaponId; 4] = [WeaponId(0), WeaponId(1), WeaponId(2), WeaponId(3)];

fn start(route: Route) -> Game {
    Setup::new(Weapons::from_toml(WEAPONS).unwrap()).start(route)
}

fn hold_triggers(game: &mut Game, weapons: &[WeaponId], ticks: u32) -> Vec<Shot> {
    let mut fired = Vec::new();
    for _ in 0..ticks {
        for &weapon in weapons {
            let mut fire = game.aim();
            fire.weapon = weapon;
            fired.extend(game.netcode.hold_trigger(&fire));
        }
        game.run(1);
    }
    fired
}

/// Each shot was judged once, and those that were no later than jitter explains fly as they were fired.
#[track_caller]
fn assert_timely_shots_stand(game: &Game, fired: &[Shot], case: &str) {
    let mut verdicts = game.verdicts.clone();
    verdicts.sort_by_key(|verdict| verdict.shot.id());
    assert_eq!(verdicts.len(), fired.len(), "{case}");
    let timely = verdicts.iter().zip(fired).filter(|(verdict, shot)| verdict.at - shot.time() < SHOT_LAG + 0.07);
    assert!(timely.clone().count() > 8, "{case}");
    for (verdict, shot) in timely {
        assert_eq!((verdict.refusal, verdict.shot), (None, *shot), "{case}");
    }
}

#[test]
fn held_triggers_lose_nothing_after_an_outage_of_any_length() {
    for (route, uplink) in
        [(Route::Linked, Uplink::Losing), (Route::Linked, Uplink::Holding), (Route::Unlinked, Uplink::Holding)]
    {
        for (ticks, jitter) in [5, 11, 17, 23, 31, 44, 60, 97, 125, 300].into_iter().flat_map(|t| [(t, 0), (t, 3)]) {
            let mut game = start(route);
            game.netcode.give(&ALL);
            game.jitter = jitter;
            let mut fired = hold_triggers(&mut game, &ALL, 30);
            // The second comes before the first is forgotten.
            for _ in 0..2 {
                game.uplink = uplink;
                fired.extend(hold_triggers(&mut game, &ALL, ticks));
                game.uplink = Uplink::Open;
                fired.extend(hold_triggers(&mut game, &ALL, 70));
            }
            game.run(20);
            assert_timely_shots_stand(&game, &fired, &format!("{route:?}, {uplink:?} for {ticks}, jitter {jitter}"));
        }
    }
}

#[test]
fn a_backlog_of_one_weapon_does_not_lock_another() {
    for (route, ticks) in ROUTES.into_iter().flat_map(|route| [(route, 40), (route, 400)]) {
        let mut game = start(route);
        game.netcode.give(&ALL);
        game.uplink = Uplink::Losing;
        let mut fired = hold_triggers(&mut game, &[ALL[1]], ticks);
        game.uplink = Uplink::Open;
        fired.extend(hold_triggers(&mut game, &[ALL[0], ALL[3]], 120));
        game.run(20);
        assert_timely_shots_stand(&game, &fired, &format!("{route:?}, {ticks} ticks"));
    }
}

#[test]
fn a_short_outage_loses_no_shot_at_all() {
    for route in ROUTES {
        let mut game = start(route);
        game.netcode.give(&ALL);
        game.uplink = Uplink::Losing;
        let mut fired = hold_triggers(&mut game, &ALL, 12);
        game.uplink = Uplink::Open;
        fired.extend(hold_triggers(&mut game, &ALL, 60));
        game.run(20);
        assert_eq!(game.accepted().len(), fired.len(), "{route:?}");
    }
}

#[test]
fn a_weapon_that_is_fired_without_being_given_soon_stops_costing_the_others() {
    for route in ROUTES {
        let mut game = start(route);
        game.netcode.give(&[ALL[2], ALL[3]]);
        // Her machine has predicted a pick-up that the server does not grant.
        hold_triggers(&mut game, &[ALL[1]], 6);
        hold_triggers(&mut game, &[ALL[2]], 240);
        game.run(20);
        game.verdicts.clear();
        let fired = hold_triggers(&mut game, &[ALL[2], ALL[3]], 150);
        game.run(20);
        assert_eq!((game.accepted().len(), game.refusals()), (fired.len(), vec![]), "{route:?}");
    }
}

#[test]
fn a_trigger_that_is_held_after_its_weapon_was_taken_does_not_lock_the_next_weapon() {
    for route in ROUTES {
        let mut game = start(route);
        hold_triggers(&mut game, &[GUN], 30);
        game.netcode.give(&[ALL[1], ALL[3]]);
        hold_triggers(&mut game, &[GUN], 120);
        game.run(20);
        game.verdicts.clear();
        let fired = hold_triggers(&mut game, &[ALL[1], ALL[3]], 60);
        game.run(20);
        assert_timely_shots_stand(&game, &fired, &format!("{route:?}"));
    }
}
