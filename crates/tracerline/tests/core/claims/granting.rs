//! A claim chooses among hits that the record nearly allows. The flight and the damage are the server's.

use tracerline::*;

use crate::claims::duel::*;
use crate::game::*;
use crate::mock_level::{Blocks, Habit};
use crate::rig::*;

#[test]
fn a_hit_within_the_slack_is_granted_to_every_kind_of_pellet() {
    let wide = "speed = 40\ndamage = 25\nrange = 60\nradius = 0.3";
    let slow = "speed = 16\ndamage = 25\nrange = 30";
    let falling = "speed = 300\ndamage = 25\nrange = 60\ngravity_scale = 0.1\ndrag = { model = 'G1', bc = 0.02 }";
    for keys in [RAIL, BULLET, BOLT, ARROW, wide, slow, falling] {
        let edge = 0.5 + gun(keys).get(GUN).unwrap().radius;
        let screen = [bob(edge - 0.02)];
        let near = still_duel(keys, &[bob(edge + SLACK - 0.02)], &screen);
        for game in play(&near) {
            game.assert_victims(&[(BOB, true)]);
            assert_eq!((game.hits()[0].damage, game.made_and_refused()), (25.0, (1, 0)));
            assert_near(game.hits()[0].at[2], 0.0, 0.001);
        }
        play(&without_claims(&near)).iter().for_each(|game| game.assert_victims(&[]));
        for game in play(&still_duel(keys, &[bob(edge + SLACK + 0.02)], &screen)) {
            game.assert_victims(&[]);
            assert_eq!(game.made_and_refused(), (1, 1));
        }
    }
}

#[test]
fn a_screen_that_draws_its_target_a_little_nearer_or_further_keeps_its_hit() {
    for (keys, x) in GUNS.into_iter().flat_map(|keys| [(keys, 19.9), (keys, 20.1)]) {
        for game in play(&still_duel(keys, &[bob(0.0)], &[ball(BOB, [x, 0.0, 0.0])])) {
            game.assert_victims(&[(BOB, true)]);
        }
    }
}

#[test]
fn the_screens_zone_stands_on_a_server_that_animates_nothing() {
    // On the screen he has ducked or stretched by 10 cm.
    const DUCKED: [Hitbox; 2] = [Hitbox::sphere(HEAD, [0.0, -0.1, 0.0], 0.12), MAN[1]];
    const STRETCHED: [Hitbox; 2] = [MAN[0], Hitbox::capsule(BODY, [0.0, -0.3, 0.0], [0.0, -1.3, 0.0], 0.25)];
    const RAISED: [Hitbox; 2] = [Hitbox::sphere(HEAD, [0.0, 0.1, 0.0], 0.12), STRETCHED[1]];
    for keys in GUNS {
        for (height, drawn, own_finding, zone, damage) in
            [(0.16, &DUCKED, BODY, HEAD, 50.0), (0.1, &RAISED, HEAD, BODY, 25.0)]
        {
            let man = |hitboxes: &'static [Hitbox]| [Target::new(BOB, [20.0, height, 0.0], hitboxes)];
            let setup = still_duel(keys, &man(&MAN), &man(drawn));
            assert_eq!(play(&without_claims(&setup))[0].hits()[0].zone, own_finding);
            for game in play(&setup) {
                game.assert_victims(&[(BOB, true)]);
                assert_eq!((game.hits()[0].zone, game.hits()[0].damage), (zone, damage));
            }
        }
    }
}

#[test]
fn each_pellet_of_a_shotgun_hits_or_misses_as_on_the_screen() {
    let keys = "speed = 400\ndamage = 9\nrange = 60\npellets = 64\nspread = 2";
    let pellets = |game: &Game| {
        let mut pellets = Vec::from_iter(game.hits().iter().map(|hit| hit.source.pellet));
        pellets.sort_unstable();
        pellets
    };
    let alone = |aside| pellets(&play(&without_claims(&still_duel(keys, &[bob(aside)], &[])))[0]);
    let (recorded, drawn) = (alone(0.2), alone(0.32));
    assert!(recorded.iter().any(|one| !drawn.contains(one)) && drawn.iter().any(|one| !recorded.contains(one)));
    for game in play(&still_duel(keys, &[bob(0.2)], &[bob(0.32)])) {
        assert_eq!(pellets(&game), drawn);
    }
}

#[test]
fn a_piercing_pellet_hits_those_on_the_screen_and_no_more_than_it_can_pierce() {
    let row = |asides: [f64; 4]| {
        Vec::from_iter(
            (0..4).map(|index| ball(ActorId(5 + index), [12.0 + 3.0 * f64::from(index), 0.0, asides[index as usize]])),
        )
    };
    for keys in GUNS {
        let keys = format!("{keys}\npierce = 1");
        for game in play(&still_duel(&keys, &row([0.58, 0.46, 0.58, 0.0]), &row([0.46, 0.58, 0.46, 0.0]))) {
            game.assert_victims(&[(ActorId(5), true), (ActorId(7), true)]);
        }
    }
}

#[test]
fn a_hit_after_a_bounce_or_a_wall_is_granted_with_the_damage_that_is_left() {
    for keys in [RAIL, BULLET, BOLT] {
        let bouncing = format!("{keys}\nricochet = {{ angle = 90, count = 1, restitution = 0.8 }}");
        let penetrating = format!("{keys}\npenetration = 1\n[material.wood]\nresistance = 2");
        for (keys, x, material, damage) in [(bouncing, -8.0, "steel", 16.0), (penetrating, 20.0, "wood", 20.0)] {
            let level = Blocks::walls(Habit::BackFaces, &[(10.0, 10.1, material)]);
            let setup = still_duel(&keys, &[ball(BOB, [x, 0.0, 0.58])], &[ball(BOB, [x, 0.0, 0.46])]);
            for game in play(&Setup { level, ..setup }) {
                game.assert_victims(&[(BOB, true)]);
                assert_near(game.hits()[0].damage, damage, 0.1);
                assert_eq!(strikes(&game.events).len(), 1);
            }
        }
    }
}

#[test]
fn a_rocket_bursts_once_at_its_claimed_hit_and_splashes_by_the_record() {
    let keys = format!("{BOLT}\nsplash = {{ radius = 4, damage = 40 }}");
    let dan = |aside: f64| ball(DAN, [20.0, 0.0, aside]);
    for game in
        play(&Setup { level: wall_at(24.0), ..still_duel(&keys, &[bob(0.58), dan(-2.5)], &[bob(0.46), dan(-1.0)]) })
    {
        let [Event::Hit(direct), Event::Blast(blast), Event::Hit(beyond), Event::Hit(splash)] = game.events[..] else {
            panic!("{:#?}", game.events);
        };
        assert_eq!((direct.target, direct.claimed, direct.at), (BOB, true, blast.at));
        assert_eq!((splash.target, splash.splash, splash.claimed), (DAN, true, false));
        assert_near(splash.damage, 20.0, 0.2);
        assert_eq!((beyond.target, beyond.splash), (BOB, true));
        assert_near(direct.damage + beyond.damage, 39.2, 0.2);
    }
}

#[test]
fn the_rules_change_the_tolerance_of_one_shot() {
    let tolerances = [Some(Tolerance::new(0.05, WINDOW)), Some(Tolerance::new(0.4, WINDOW)), None];
    for (tolerance, aside, is_hit) in [(0, 0.58, false), (1, 0.85, true), (2, 0.58, false)] {
        let setup = still_duel(BULLET, &[bob(aside)], &[bob(0.48)]);
        let games = play_with(&setup, |game, _| {
            game.rules = Box::new(move |request| {
                assert_eq!(request.terms.claims, Some(Tolerance::new(SLACK, WINDOW)));
                if request.shot().id().number == 0 {
                    request.terms.claims = tolerances[tolerance];
                }
            });
            game.run(30);
            game.fire(|_| {});
        });
        for game in games {
            // The second shot has the match's tolerance again.
            let numbers = Vec::from_iter(game.hits().iter().map(|hit| hit.source.shot.number));
            assert_eq!(numbers, [u32::from(!is_hit)], "{}", game.case());
        }
    }
}

#[test]
fn a_bad_tolerance_or_setting_is_named() {
    type Change = fn(&mut ClaimSettings, f64);
    let changes: [(&str, Change); 4] = [
        ("slack", |claims, value| claims.tolerance.slack = value),
        ("window", |claims, value| claims.tolerance.window = value),
        ("deadline", |claims, value| claims.deadline = value),
        ("horizon", |claims, value| claims.horizon = value),
    ];
    for ((name, change), value) in changes.into_iter().flat_map(|one| [f64::NAN, -0.1, 99.0].map(|value| (one, value)))
    {
        let (mut settings, mut pool, mut claims) =
            (ServerSettings::default(), PoolSettings::default(), claim_settings());
        change(&mut claims, value);
        (settings.resolver.claims, pool.claims) = (Some(claims), Some(claims));
        let errors = [
            Server::new(gun(RAIL), settings).err(),
            Checks::new(gun(RAIL), settings).err(),
            TracerPool::new(gun(RAIL), Environment::default(), pool).err(),
        ];
        assert!(errors.iter().all(|error| error.as_ref().is_some_and(|error| error.to_string().contains(name))));
    }
}
