//! Before anything is timed: every scheme must find our hits, and show every bullet to every player.

use anyhow::ensure;
use tracerline::WeaponId;

use super::PLAYERS;
use super::network::Lag;
use super::script::Script;
use crate::rivals::Scheme;
use crate::timing::Meter;
use crate::workload::{Agreement, Hits, Stage};

/// Longer than a shot's way from screen to screen. It is odd, so that a game ends on a tick whose poses are recorded.
const SETTLE: usize = 21;

/// Each scheme's agreement with ours at no lag. Those that rewind play with the battle's lag.
pub fn same_hits(stage: &Stage, loadout: &[WeaponId], ticks: usize) -> anyhow::Result<Vec<(Scheme, Agreement)>> {
    let script = Script::new(stage, loadout, ticks, ticks + SETTLE)?;
    let ours = play(Scheme::Ours, &script, Lag::NONE)?;
    let check = |scheme: Scheme| {
        let theirs = play(
            scheme,
            &script,
            if matches!(scheme, Scheme::Ours | Scheme::Rewinding) { Lag::BATTLE } else { Lag::NONE },
        )?;
        Ok((scheme, Agreement::check(scheme.name(), &ours, &theirs)?))
    };
    Scheme::ALL.into_iter().map(check).collect()
}

fn play(scheme: Scheme, script: &Script, lag: Lag) -> anyhow::Result<Hits> {
    let mut game = scheme.start(script, lag)?;
    game.play(0..script.triggers.len(), &mut Meter::stopped())?;
    let (shown, due) = (game.counts().shown, (script.shots.spreads.len() * PLAYERS) as u64);
    ensure!(shown == due, "{}: the players saw {shown} bullets, not {due}", scheme.name());
    Ok(game.hits().clone())
}

#[cfg(test)]
mod tests {
    use tracerline_level::VectorWidth;

    use super::*;

    #[test]
    fn every_scheme_finds_the_same_hits() {
        let stage = Stage::new(VectorWidth::available()[0]).unwrap();
        let agreements = same_hits(&stage, &stage.weapon_ids(), 100).unwrap();
        assert_eq!(agreements[0].1.share, 1.0, "lag changed our hits");
    }

    #[test]
    fn under_lag_every_rival_shows_each_bullet_once() {
        let stage = Stage::new(VectorWidth::available()[0]).unwrap();
        let script = Script::new(&stage, &stage.weapon_ids(), 44, 44 + SETTLE).unwrap();
        for scheme in Scheme::ALL {
            play(scheme, &script, Lag::BATTLE).unwrap();
        }
    }
}
