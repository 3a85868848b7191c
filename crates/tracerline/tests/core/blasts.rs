//! A blast is shown with its impact, once, and is retracted if it was wrong.

use tracerline::*;

use crate::game::{Game, ROUTES, Scene, Setup, ball};
use crate::mock_level::{Blocks, HABITS, Habit};
use crate::rig::*;

const ROCKET: &str = "speed = 40\ndamage = 1\nsplash = { radius = 2, damage = 5 }";

/// An effect, with how many metres east it is.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Seen {
    Impact(i32),
    Blast(i32),
    Retract(i32),
}
use Seen::{Blast, Impact, Retract};

fn seen(effects: &[Effect]) -> Vec<Seen> {
    let seen = |effect: &Effect| match *effect {
        Effect::Impact(impact) => Some(Impact(impact.at[0].round() as i32)),
        Effect::Blast { at, .. } => Some(Blast(at[0].round() as i32)),
        Effect::Retract { at, .. } => Some(Retract(at[0].round() as i32)),
        _ => None,
    };
    effects.iter().filter_map(seen).collect()
}

/// The frames in which the shooter and the watcher saw anything, each with what that was.
fn frames(game: &mut Game) -> [Vec<(u32, Vec<Seen>)>; 2] {
    let mut frames = [Vec::new(), Vec::new()];
    for frame in 1..200 {
        game.run(1);
        for (saw, frames) in [&mut game.shooter_saw, &mut game.watcher_saw].into_iter().zip(&mut frames) {
            frames.extend(Some((frame, seen(&std::mem::take(saw)))).filter(|(_, seen)| !seen.is_empty()));
        }
    }
    frames
}

/// A wall stands 30 m east.
fn range(keys: &str, habit: Habit, targets: &[Target<'static>]) -> Setup {
    let level = Blocks::walls(habit, &[(30.0, 31.0, "steel")]);
    Setup { level, record: Scene::still(targets), ..Setup::new(gun(&format!("{ROCKET}\n{keys}"))) }
}

#[test]
fn a_blast_comes_in_the_frame_that_ends_its_flight() {
    let bob = ball(BOB, [4.7, 0.0, 0.0]);
    let mut door = bob;
    door.material = Some(Material::named("steel"));
    let ends = [
        ("lifetime = 0.11", vec![], 7, vec![Blast(4)]),
        ("range = 4.2", vec![], 7, vec![Blast(4)]),
        ("", vec![bob], 7, vec![Impact(4), Blast(4)]),
        ("", vec![door], 7, vec![Impact(4), Blast(4)]),
        ("gravity_scale = 0.5", vec![], 45, vec![Impact(30), Blast(30)]),
    ];
    for (habit, route) in HABITS.into_iter().flat_map(|habit| ROUTES.map(|route| (habit, route))) {
        for (keys, targets, frame, expected) in &ends {
            let mut setup = range(keys, habit, targets);
            setup.settings.resolver.claims = (habit == HABITS[1]).then(ClaimSettings::default);
            let mut game = setup.start(route);
            game.fire(|_| {});
            let [hers, his] = frames(&mut game);
            let case = format!("{habit:?} {route:?} {keys}: {hers:?} {his:?}");
            assert!(matches!(&hers[..], [(at, seen)] if at.abs_diff(*frame) <= 1 && seen == expected), "{case}");
            assert!(matches!(&his[..], [(_, seen)] if seen == expected), "{case}");
        }
    }
}

#[test]
fn a_wrong_blast_is_retracted_and_the_true_one_is_shown() {
    let (bob, nobody) = (Scene::still(&[ball(BOB, [29.5, 0.0, 0.0])]), Scene::still(&[]));
    let mistakes = [
        ("", &nobody, &bob, vec![Impact(29), Blast(29), Retract(29), Impact(30), Blast(30)]),
        ("", &bob, &nobody, vec![Impact(30), Blast(30), Impact(29), Retract(30), Blast(29)]),
        ("range = 29.9", &bob, &nobody, vec![Blast(30), Impact(29), Retract(30), Blast(29)]),
    ];
    for (route, (keys, record, screen, expected)) in ROUTES.into_iter().flat_map(|at| mistakes.clone().map(|m| (at, m)))
    {
        let mut setup = range(keys, Habit::BackFaces, &[]);
        (setup.record, setup.screen, setup.view_lag) = (record.clone(), Some(screen.clone()), 0.0);
        let mut game = setup.start(route);
        game.fire(|_| {});
        game.run(200);
        assert_eq!(seen(&game.shooter_saw), expected, "{route:?} {keys}");
        assert_eq!(seen(&game.watcher_saw).len(), 2, "{route:?} {keys}");
    }
}

#[test]
fn a_refused_shot_takes_its_blast_back() {
    for (keys, expected) in [("range = 2", vec![Blast(2), Retract(2)]), ("", vec![Impact(3), Blast(3), Retract(3)])] {
        let mut rig = Rig::new(&format!("{ROCKET}\n{keys}"));
        rig.level = Blocks::walls(Habit::BackFaces, &[(3.0, 4.0, "steel")]);
        rig.server.give(ANN, &[]).unwrap();
        rig.fire(|_| {});
        rig.run(60);
        assert_eq!(seen(&rig.player(ANN).effects), expected);
    }
}

/// What a watcher whose body is 0.3 s ahead sees of a rocket, if each ending comes twice and so many frames late.
fn watch_ahead(targets: &[Target], mut delay: impl FnMut() -> u32) -> Vec<Seen> {
    let weapons = gun(&format!("{ROCKET}\nlead = 1"));
    let mut level = Blocks::walls(Habit::BackFaces, &[(30.0, 31.0, "steel")]);
    let mut resolver = Resolver::new(weapons.clone(), ResolverSettings::default()).unwrap();
    let mut pool = TracerPool::new(weapons.clone(), Environment::default(), PoolSettings::default()).unwrap();
    let shot = shot(&weapons, ANN, &Fire::new(GUN, 0.0, [0.0; 3], EAST));
    resolver.fire(&shot, &Terms::default()).and_then(|()| pool.show(&shot)).unwrap();
    let (mut endings, mut all) = (Vec::new(), Vec::new());
    for tick in 0..150 {
        let now = f64::from(tick) / 60.0;
        resolver.record(now, targets).unwrap();
        resolver.step(&mut level);
        endings.extend(resolver.endings().iter().flat_map(|&ending| [0; 2].map(|_| (tick + delay(), ending))));
        endings.iter().filter(|news| news.0 == tick).for_each(|(_, ending)| pool.end(ending));
        let mut frame = Frame::new(now, &[]);
        frame.body_time = now + 0.3;
        pool.settle(now - 0.5).and_then(|()| pool.trace(now, &mut level)).and_then(|()| pool.update(&frame)).unwrap();
        all.extend(seen(pool.effects()));
        assert!(!pool.tracers().is_empty() || all.iter().any(|seen| matches!(seen, Blast(_))), "it has vanished");
    }
    all
}

#[test]
fn a_rocket_that_is_drawn_ahead_bursts_as_it_lands_however_late_its_news() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..40 {
        assert_eq!(watch_ahead(&[], || random.u32(..25)), [Impact(30), Blast(30)]);
        let mut corrected = watch_ahead(&[ball(BOB, [25.5, 0.0, 0.0])], || random.u32(..25));
        assert!(corrected.contains(&Impact(25)), "{corrected:?}");
        corrected.retain(|&seen| seen != Impact(25));
        assert_eq!(corrected, [Impact(30), Blast(30), Retract(30), Blast(25)]);
    }
}
