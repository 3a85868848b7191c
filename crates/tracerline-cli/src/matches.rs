//! `tracerline match`.

use tracerline::Tolerance;
use tracerline_level::arena;
use tracerline_sim::{
    CheatFigures, ClaimFigures, Figures, Match, SimError, Timing, absent_materials, check_level_memory,
};

use crate::arguments::{Animation, Content, MatchArguments, Smoothing};
use crate::files::{read_level, read_weapons};
use crate::output::{Failure, Output, ratio, row, tell, with_progress};
use crate::recording::Recording;

pub fn play(arguments: &MatchArguments, output: &mut Output) -> Result<(), Failure> {
    let mut game = load(&arguments.content, arguments.record.is_some())?;
    (game.players, game.seconds, game.seed) = (arguments.players, arguments.seconds, arguments.seed);
    (game.link.ping, game.link.jitter, game.link.loss) = (arguments.ping, arguments.jitter, arguments.loss);
    (game.max_rewind, game.pool) = (arguments.max_rewind, arguments.pool);
    game.smoothing = match arguments.smoothing {
        Smoothing::Interpolated => tracerline_sim::Smoothing::Interpolated,
        Smoothing::Exponential => tracerline_sim::Smoothing::Exponential,
        Smoothing::Newest => tracerline_sim::Smoothing::Newest,
        Smoothing::Extrapolated => tracerline_sim::Smoothing::Extrapolated,
    };
    game.animation = match arguments.animation {
        Animation::Shared => tracerline_sim::Animation::Shared,
        Animation::Local => tracerline_sim::Animation::Local,
        Animation::Still => tracerline_sim::Animation::Still,
    };
    (game.ping_spread, game.view_error) = (arguments.ping_spread, arguments.view_error);
    game.relevance = arguments.relevance;
    (game.claims, game.cheats) = (arguments.claims.settings(), arguments.cheats);
    let recording = Recording::open(arguments.record.as_deref(), arguments.content.files())?;
    game.recorder = recording.recorder();
    let figures = with_progress("playing", |progress| game.play(progress))?;
    recording.finish();
    Ok(output.report(&figures, || table(&game, &figures))?)
}

/// A match with the level and the weapons that the command line names.
pub fn load(content: &Content, is_recorded: bool) -> Result<Match, SimError> {
    let mut game = Match::default();
    game.weapons = content.weapons.as_deref().map(read_weapons).transpose()?;
    if let Some(path) = &content.level {
        check_level_memory(game.level.insert(read_level(path)?), path, is_recorded)?;
    }
    if let Some(weapons) = &game.weapons {
        let warnings = absent_materials(weapons, game.level.get_or_insert_with(arena).materials());
        warnings.iter().for_each(|warning| tell("warning", warning));
    }
    Ok(game)
}

pub fn timing(timing: Timing) -> String {
    format!("{:.0} µs median, {:.0} µs p99, {:.0} µs max", timing.p50, timing.p99, timing.max)
}

fn delay(p50: Option<f64>, p99: Option<f64>) -> String {
    p50.zip(p99).map_or("n/a".into(), |(p50, p99)| format!("{p50:.0} ms median, {p99:.0} ms p99"))
}

fn table(game: &Match, figures: &Figures) -> Vec<Vec<String>> {
    let Figures { shots_fired, shots_accepted, shots_rejected, shots_clamped, pellets, hits, pool, .. } = figures;
    let (ping, jitter, loss) = (1000.0 * game.link.ping, 1000.0 * game.link.jitter, 100.0 * game.link.loss);
    let pings = match 1000.0 * game.ping_spread {
        0.0 => format!("{ping:.0}"),
        spread => format!("{ping:.0} to {:.0}", ping + spread),
    };
    let (counts, all, instant) = (figures.hit_counts, figures.hit_delay_ms, figures.hit_delay_ms.instant);
    let share = |share: Option<f64>, part: u64, whole: u64| format!("{}: {part} of {whole}", ratio(share, 4));
    let mut rows = vec![
        row("match", format!("{} players for {} s", game.players, game.seconds)),
        row("network", format!("{pings} ms ping, {jitter:.0} ms jitter, {loss:.1} % loss")),
        row(
            "shots",
            format!(
                "{shots_fired} fired, {shots_accepted} accepted ({shots_clamped} clamped), {shots_rejected} rejected"
            ),
        ),
        row("hits", format!("{hits} from {pellets} pellets")),
        row("agreement", format!("{} of hits are the same on screen and on the server", ratio(figures.agreement, 4))),
        row("kept", share(figures.kept, counts.kept, counts.seen) + " hits on screen got the same target and zone"),
        row("heads kept", share(figures.heads_kept, counts.heads_kept, counts.heads_seen) + " headshots on screen"),
        row("unseen", share(figures.unseen, counts.unseen, counts.found) + " hits on the server missed on screen"),
        row("hit delay", format!("{}; instant weapons {}", delay(all.p50, all.p99), delay(instant.p50, instant.p99))),
    ];
    rows.extend(game.claims.map(|settings| claims_row(settings.tolerance, figures.claims)));
    rows.extend(figures.cheats.into_iter().flat_map(cheat_rows));
    rows.extend([
        row("shown", format!("{} of shots reach each viewer", ratio(figures.shown, 4))),
        row(
            "effects",
            format!(
                "{} doubled; {} of {} impacts false",
                figures.duplicate_effects, figures.false_impacts, figures.impacts
            ),
        ),
        row("bytes", format!("{} for each shot and viewer", ratio(figures.bytes_per_shot, 1))),
        row("server tick", timing(figures.server_tick_us)),
        row("client frame", timing(figures.client_frame_us)),
        row(
            "pool",
            format!(
                "{} of {} at the peak, {} evicted, {} live at the end",
                pool.peak, pool.capacity, pool.evicted, pool.live_at_end
            ),
        ),
        row("digest", &figures.digest),
    ]);
    rows
}

fn claims_row(Tolerance { slack, window, .. }: Tolerance, claims: ClaimFigures) -> Vec<String> {
    let ClaimFigures { made, refused, suspected, .. } = claims;
    row(
        "claims",
        format!("{made} made, {refused} refused, {suspected} honest bots suspected; within {slack} m and {window} s"),
    )
}

fn cheat_rows(cheats: CheatFigures) -> [Vec<String>; 3] {
    let CheatFigures { bots, made, refused, suspected, suspected_within_100_shots: early, .. } = cheats;
    let [damage, heads, honest_heads] =
        [cheats.damage_ratio, cheats.head_share, cheats.honest_head_share].map(|value| ratio(value, 2));
    [
        row("cheats", format!("{suspected} of {bots} suspected, {early} within 100 shots")),
        row("cheats' claims", format!("{made} made, {refused} refused")),
        row(
            "cheats' gain",
            format!("{damage} times the damage; {heads} of their hits on heads, against {honest_heads}"),
        ),
    ]
}
