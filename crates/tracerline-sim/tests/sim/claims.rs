//! What claims bring in a match, and what cheats make of them.

use tracerline::{ClaimSettings, Tolerance, Weapons};
use tracerline_sim::{Animation, BATTLE_WEAPONS, Figures, Match, Smoothing};

const RAIL: &str = "weapon.rail = { speed = 'instant', damage = 10, rate = 600 }";

/// A match with claims on a bad link.
fn play(weapons: &str, change: impl FnOnce(&mut Match)) -> Figures {
    let mut game = Match::default();
    (game.players, game.seconds, game.weapons) = (16, 6.0, Some(Weapons::from_toml(weapons).unwrap()));
    (game.link.ping, game.link.jitter, game.link.loss) = (0.15, 0.03, 0.05);
    game.claims = Some(ClaimSettings::default());
    change(&mut game);
    let figures = game.play(|_| {}).unwrap();
    assert_eq!((figures.shots_accepted, figures.duplicate_effects), (figures.shots_fired, 0), "{figures:#?}");
    assert!(figures.hit_counts.seen > 100, "{figures:#?}");
    figures
}

fn draw_roughly(game: &mut Match) {
    (game.smoothing, game.animation, game.view_error) = (Smoothing::Extrapolated, Animation::Still, 0.08);
}

#[test]
fn claims_keep_the_hits_that_the_roughest_screen_loses() {
    let with = play(BATTLE_WEAPONS, draw_roughly);
    assert!(with.kept.unwrap() >= 0.98 && with.cheats.is_none(), "{with:#?}");
    let without = play(BATTLE_WEAPONS, |game| {
        draw_roughly(game);
        game.claims = None;
    });
    assert!(without.kept.unwrap() < 0.5 && without.claims.made == 0, "{without:#?}");
}

#[test]
fn cheats_are_suspected_and_honest_bots_are_not() {
    for draw in [|_: &mut Match| {}, draw_roughly] {
        let figures = play(BATTLE_WEAPONS, |game| {
            draw(game);
            // The first two carry the rifle and the smg, and so fire over 100 shots.
            (game.seconds, game.cheats) = (20.0, 2);
        });
        let cheats = figures.cheats.unwrap();
        assert_eq!((cheats.suspected, cheats.suspected_within_100_shots, figures.claims.suspected), (2, 2, 0));
    }
}

#[test]
fn a_cheat_has_its_claims_granted_and_is_left_out_of_the_other_figures() {
    let figures = play(BATTLE_WEAPONS, |game| game.cheats = 8);
    let cheats = figures.cheats.unwrap();
    assert!(cheats.made > 200 && cheats.refused * 50 <= cheats.made, "{cheats:#?}");
    assert!(cheats.damage_ratio.unwrap() > 1.5, "{cheats:#?}");
    assert!(cheats.head_share.unwrap() > 1.5 * cheats.honest_head_share.unwrap(), "{cheats:#?}");
    assert!(figures.unseen.unwrap() < 0.02 && figures.hits == figures.hit_counts.found, "{figures:#?}");
    assert!((0.99..=1.0).contains(&figures.shown.unwrap()), "{figures:#?}");
}

/// So it aims no better than the rest, and all of its gain is the tolerance.
#[test]
fn with_no_tolerance_a_cheat_gains_nothing() {
    let figures = play(RAIL, |game| {
        game.cheats = 8;
        game.claims.as_mut().unwrap().tolerance = Tolerance::new(0.0, 0.0);
    });
    assert!((0.85..1.15).contains(&figures.cheats.unwrap().damage_ratio.unwrap()), "{figures:#?}");
}
