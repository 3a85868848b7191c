//! `tracerline match` with the battle's weapons. Its links lose packets, so its bytes include resends.

use anyhow::Context;
use serde_json::json;
use tracerline_sim::Match;

use crate::report::{Headline, Section};
use crate::workload::Stage;

pub fn measure(stage: &Stage) -> anyhow::Result<Section> {
    let mut game = Match::default();
    game.weapons = Some(stage.weapons.clone());
    let figures = game.play(|_| {})?;
    let bytes = figures.bytes_per_shot.context("no shot was accepted")?;
    let text = format!(
        "Match: {} shots of {} bots in {} s, with {} % of packets lost.\n",
        figures.shots_accepted,
        game.players,
        game.seconds,
        game.link.loss * 100.0,
    );
    let mut section = Section::new("match", text);
    section.limits = vec![Headline::exact("bytes_per_shot", "match: bytes a shot to a client", bytes)];
    section.details = json!(figures);
    Ok(section)
}
