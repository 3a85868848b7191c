//! What each way of drawing costs in a match, and the figures that say so.

use tracerline::Weapons;
use tracerline_sim::{Animation, BATTLE_WEAPONS, Figures, Match, Smoothing};

const RAIL: &str = "weapon.rail = { speed = 'instant', damage = 10, rate = 600 }";

/// A match on a clean link with 0.1 s of ping, in which no honest shot is refused.
fn play(weapons: &str, change: impl FnOnce(&mut Match)) -> Figures {
    let mut game = Match::default();
    (game.players, game.seconds, game.weapons) = (16, 5.0, Some(Weapons::from_toml(weapons).unwrap()));
    (game.link.jitter, game.link.loss) = (0.0, 0.0);
    change(&mut game);
    let figures = game.play(|_| {}).unwrap();
    assert_eq!((figures.shots_accepted, figures.duplicate_effects), (figures.shots_fired, 0), "{figures:#?}");
    assert!(figures.hit_counts.seen > 100, "{figures:#?}");
    figures
}

#[test]
fn a_screen_that_draws_the_record_keeps_every_hit() {
    let figures = play(RAIL, |_| {});
    assert_eq!((figures.kept, figures.heads_kept, figures.unseen), (Some(1.0), Some(1.0), Some(0.0)));
    assert_eq!((figures.hit_counts.seen, figures.hit_counts.found), (figures.hits, figures.hits));
    assert_eq!(figures.damage_per_bot["rail"], 10.0 * figures.hits as f64 / 16.0);
}

#[test]
fn every_other_screen_loses_hits_and_gains_unseen_ones() {
    let changes: [fn(&mut Match); 6] = [
        |game| game.smoothing = Smoothing::Exponential,
        |game| game.smoothing = Smoothing::Newest,
        |game| game.smoothing = Smoothing::Extrapolated,
        |game| game.animation = Animation::Local,
        |game| game.animation = Animation::Still,
        |game| game.view_error = 0.02,
    ];
    for change in changes {
        let figures = play(BATTLE_WEAPONS, change);
        assert!((0.4..0.98).contains(&figures.kept.unwrap()) && figures.unseen.unwrap() > 0.01, "{figures:#?}");
    }
}

#[test]
fn a_screen_that_is_half_a_metre_late_keeps_few_hits() {
    let figures = play(RAIL, |game| game.view_error = 0.08);
    assert!(figures.kept.unwrap() < 0.5 && figures.unseen.unwrap() > 0.3, "{figures:#?}");
}

/// The round trip and the interpolation, and up to three ticks of waiting for a frame, a send and a step.
#[test]
fn an_instant_hit_is_reported_once_its_shot_has_reached_the_server() {
    let same = play(RAIL, |_| {}).hit_delay_ms;
    assert_eq!((same.p50, same.p99, same.hits), (same.instant.p50, same.instant.p99, same.instant.hits));
    assert!(same.p50.unwrap() >= 200.0 && same.p99.unwrap() <= 251.0, "{same:?}");

    let spread = play(RAIL, |game| game.ping_spread = 0.2).hit_delay_ms;
    assert!((270.0..370.0).contains(&spread.p50.unwrap()), "{spread:?}");
    assert!((400.0..451.0).contains(&spread.p99.unwrap()), "{spread:?}");
}

#[test]
fn slow_weapons_stay_out_of_the_instant_delay() {
    let delay = play(&format!("{RAIL}\nweapon.dart = {{ speed = 40, damage = 1, rate = 600 }}"), |_| {}).hit_delay_ms;
    assert!(delay.instant.hits < delay.hits && delay.instant.p50.unwrap() >= 200.0, "{delay:?}");
    let none = play(BATTLE_WEAPONS, |_| {}).hit_delay_ms.instant;
    assert_eq!((none.p50, none.p99, none.hits), (None, None, 0));
}

#[test]
fn relevance_saves_bytes_and_changes_no_hit() {
    let (all, near) = (play(RAIL, |_| {}), play(RAIL, |game| game.relevance = Some(5.0)));
    assert_eq!((&near.digest, near.kept), (&all.digest, Some(1.0)));
    assert!(near.shown.unwrap() < 0.8 && near.bytes_per_shot < all.bytes_per_shot, "{near:#?}");
}
