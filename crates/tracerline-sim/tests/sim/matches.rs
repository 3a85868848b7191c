//! The figures of matches between bots.

use tracerline::Weapons;
use tracerline_sim::{BATTLE_WEAPONS, Figures, Grounds, Match, Smoothing, Walker};

fn battle(ping: f64, jitter: f64, loss: f64) -> Match {
    let mut game = Match::default();
    (game.players, game.seconds, game.weapons) = (24, 6.0, Some(Weapons::from_toml(BATTLE_WEAPONS).unwrap()));
    (game.link.ping, game.link.jitter, game.link.loss) = (ping, jitter, loss);
    game
}

/// Plays it, and checks what holds of every honest match.
fn play(game: &Match) -> Figures {
    let figures = game.play(|_| {}).unwrap();
    assert_eq!((figures.shots_accepted, figures.shots_rejected), (figures.shots_fired, 0), "{figures:#?}");
    assert_eq!((figures.duplicate_effects, figures.pool.live_at_end), (0, 0), "{figures:#?}");
    assert!(figures.shots_fired as f64 >= 4.0 * game.players as f64 * game.seconds, "{figures:#?}");
    figures
}

#[test]
fn on_a_clean_link_what_the_shooter_sees_hit_hits() {
    let figures = play(&battle(0.15, 0.0, 0.0));
    assert!(figures.agreement.unwrap() >= 0.999 && figures.shown == Some(1.0), "{figures:#?}");
    assert!((0.2..0.4).contains(&(figures.hits as f64 / figures.pellets as f64)), "{figures:#?}");
    assert!(figures.bytes_per_shot.unwrap() <= 24.0, "{figures:#?}");
}

#[test]
fn without_rewind_agreement_falls() {
    let mut game = battle(0.15, 0.0, 0.0);
    game.max_rewind = Some(0.0);
    let figures = play(&game);
    assert!(figures.agreement.unwrap() < 0.9 && figures.false_impacts > 0, "{figures:#?}");
}

#[test]
fn the_pool_changes_no_hit_but_the_seed_does() {
    let mut game = battle(0.1, 0.01, 0.01);
    (game.players, game.seconds) = (8, 2.0);
    let roomy = play(&game);
    game.pool = 8;
    let cramped = play(&game);
    game.seed = 2;
    assert_eq!((&cramped.digest, cramped.pool.peak, roomy.pool.evicted), (&roomy.digest, 8, 0));
    assert!(cramped.pool.evicted > 0 && play(&game).digest != roomy.digest);
}

#[test]
fn bad_links_lose_no_honest_shot() {
    for (game, least) in [(battle(0.15, 0.03, 0.05), 0.99), (battle(0.25, 0.05, 0.15), 0.97)] {
        let figures = play(&game);
        assert!(figures.agreement.unwrap() >= least && figures.shown.unwrap() >= least, "{figures:#?}");
    }
}

#[test]
fn the_built_in_weapons_agree_too() {
    let mut game = Match::default();
    (game.players, game.seconds) = (24, 6.0);
    let figures = play(&game);
    assert!(figures.agreement.unwrap() >= 0.99, "{figures:#?}");
    game.smoothing = Smoothing::Exponential;
    assert!(play(&game).agreement < figures.agreement);
}

#[test]
fn a_dead_link_ends_the_match_with_nothing() {
    let mut game = battle(0.1, 0.0, 1.0);
    game.players = 2;
    let figures = game.play(|_| {}).unwrap();
    assert_eq!((figures.shots_fired, figures.agreement, figures.shown), (0, None, None));
    assert_eq!([figures.kept, figures.heads_kept, figures.unseen, figures.hit_delay_ms.p50], [None; 4]);
}

#[test]
fn bots_run_jump_and_crouch_inside_the_arena() {
    let grounds = Grounds::new(&tracerline_level::arena(), 64, 1).unwrap();
    for number in 0..16 {
        let mut walker = Walker::new(&grounds, number);
        let (mut metres, mut jumped, mut crouched) = (0.0, false, false);
        for _ in 0..60 * 60 {
            walker.step(&grounds);
            let ([x, y, z], pose) = (walker.velocity(), walker.pose());
            (metres, jumped, crouched) =
                (metres + x.hypot(z) / 60.0, jumped || y > 3.0, crouched || pose.crouch == 1.0);
            assert!(pose.feet[0].abs() < 75.0 && pose.feet[2].abs() < 75.0 && pose.feet[1] > -0.01, "{pose:?}");
        }
        assert!(metres > 150.0 && jumped && crouched, "bot {number} ran {metres} m");
    }
}

#[test]
fn bad_settings_are_named() {
    let refusal = |change: fn(&mut Match)| {
        let mut game = Match::default();
        change(&mut game);
        game.play(|_| {}).unwrap_err().to_string()
    };
    assert_eq!(refusal(|game| game.players = 0), "players is 0, but must be from 1 to 1024");
    assert_eq!(refusal(|game| game.link.loss = f64::NAN), "loss is NaN, but must be from 0 to 1");
    assert_eq!(refusal(|game| game.weapons = Some(Weapons::new())), "a match needs a weapon");
    assert!(refusal(|game| game.level = Some(tracerline_level::Mesh::new())).contains("no floor"));
}
