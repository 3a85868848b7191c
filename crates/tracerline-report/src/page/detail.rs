//! What the page needs to draw one shot.

use glam::DVec3;
use serde::Serialize;
use tracerline::Outcome;
use tracerline::playback::Knot;

use super::point;
use super::rows::Rows;
use crate::names::Names;
use crate::study::{Study, Verdict};

/// The page gets the shooter's frames for this long on either side of the moment that matters, in seconds. They are
/// most of its bytes, so it gets fewer where they only repeat the server's poses.
const DRAWN_SECONDS: f64 = 0.12;
const SAME_DRAWN_SECONDS: f64 = 0.04;

/// Ages are in microseconds.
#[derive(Serialize)]
pub(super) struct Detail {
    time: f64,
    arrived: f64,
    clamp: i64,
    shooter: u32,
    radius: f64,
    /// For each pellet, its knots: an age and a place, each as its change from the knot before.
    flights: Vec<Vec<i64>>,
    /// The focus's flight as it would have gone on.
    beyond: Vec<i64>,
    focus: Focus,
    /// A pellet, an age, a place, what happened there, and a few words.
    marks: Vec<(u16, i64, [i64; 3], &'static str, String)>,
    splash: f64,
    /// An age, a frame's number, and its poses.
    drawn: Vec<(i64, u64, Vec<Vec<i64>>)>,
    offset: Option<String>,
}

/// The moment that the verdict is about.
#[derive(Serialize)]
struct Focus {
    pellet: u16,
    age: i64,
    at: [i64; 3],
    /// The target, its hitbox, and that one's nearest point.
    pass: Option<(u32, usize, [i64; 3])>,
}

impl Detail {
    pub fn new(study: &Study<'_>, verdict: &Verdict, names: &Names, rows: &mut Rows) -> Self {
        let (case, pellet, time) = (study.case, study.focus(), study.case.shot().time());
        let last = pellet.flight.last();
        let (age, at) = pellet.pass.map_or((last.age, last.position.into()), |pass| (pass.age, pass.at));
        let pass = pellet.pass.map(|pass| (pass.target.0, pass.hitbox, point(pass.surface)));

        let targets = [pellet.pass.map(|pass| pass.target), pellet.on_screen.flatten()];
        let same = !pellet.disagrees() && verdict.drawn_offset.as_ref().is_none_or(|(metres, _)| *metres < 0.01);
        let seconds = if same { SAME_DRAWN_SECONDS } else { DRAWN_SECONDS };
        let frames = study.scene.screen.filter(|_| case.seen).into_iter().flat_map(|screen| {
            let earliest = case.claimed.time() + age - seconds;
            let first = screen.records.partition_point(|record| record.time < earliest);
            screen.records.range(first..).take_while(move |record| record.time <= earliest + 2.0 * seconds)
        });
        let drawn = frames.filter_map(|record| {
            let shown = record.bodies.iter().filter(|body| body.material.is_some() || targets.contains(&Some(body.id)));
            let poses: Vec<Vec<i64>> = shown.map(|body| rows.changes(0, body)).collect();
            (!poses.is_empty()).then_some((microseconds(record.time - case.claimed.time()), record.frame?, poses))
        });
        Self {
            time,
            arrived: case.arrived,
            clamp: microseconds(time - case.claimed.time()),
            shooter: case.claimed.id().shooter.0,
            radius: study.weapon.radius,
            flights: study.pellets.iter().map(|pellet| thin(&pellet.flight.knots, at)).collect(),
            beyond: if pellet.cut_short { thin(&pellet.flight.beyond, at) } else { Vec::new() },
            focus: Focus { pellet: pellet.number, age: microseconds(age), at: point(at), pass },
            marks: marks(study, names),
            splash: study.weapon.splash.map_or(0.0, |splash| splash.radius),
            drawn: drawn.collect(),
            offset: verdict.drawn_offset.clone().map(|(_, words)| words),
        }
    }
}

fn marks(study: &Study<'_>, names: &Names) -> Vec<(u16, i64, [i64; 3], &'static str, String)> {
    let case = study.case;
    let strikes = case.strikes.iter().map(|strike| {
        let kind = match strike.outcome {
            Outcome::Stopped => "stopped",
            Outcome::Pierced => "pierced",
            Outcome::Bounced => "bounced",
        };
        (strike.source, strike.time, strike.at, kind, names.material(strike.material))
    });
    let hits = case.hits.iter().map(|hit| {
        let words =
            format!("{}'s {}, {:.1} damage", names.actor(hit.target, case.arrived), names.zone(hit.zone), hit.damage);
        (hit.source, hit.time, hit.at, if hit.splash { "splash" } else { "hit" }, words)
    });
    let blasts = case.blasts.iter().map(|blast| (blast.source, blast.time, blast.at, "blast", String::new()));
    let mut events: Vec<_> = strikes.chain(blasts).chain(hits).collect();
    events.sort_by(|a, b| a.1.total_cmp(&b.1));
    let age = |time: f64| microseconds(time - case.shot().time());
    events
        .into_iter()
        .map(|(source, time, at, kind, words)| (source.pellet, age(time), point(at), kind, words))
        .collect()
}

fn microseconds(seconds: f64) -> i64 {
    (1e6 * seconds).clamp(-1e16, 1e16).round() as i64
}

/// Leaves out the knots that no view needs: the further from the focus, the more.
fn thin(knots: &[Knot], focus: DVec3) -> Vec<i64> {
    let (mut kept, mut stretches) = (vec![0], vec![(0, knots.len() - 1)]);
    while let Some((first, last)) = stretches.pop() {
        let (from, to) = (&knots[first], &knots[last]);
        let excess = |index: usize| {
            let (at, share) =
                (DVec3::from(knots[index].position), (knots[index].age - from.age) / (to.age - from.age).max(1e-300));
            let near = [index - 1, index, index + 1].map(|index| focus.distance(knots[index].position.into()));
            let allowed = 0.002 + 0.002 * near.into_iter().fold(f64::MAX, f64::min);
            at.distance(DVec3::from(from.position).lerp(to.position.into(), share)) / allowed
        };
        match (first + 1..last).map(|index| (excess(index), index)).max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((excess, index)) if excess > 1.0 => stretches.extend([(index, last), (first, index)]),
            _ => kept.push(last),
        }
    }
    let mut before = [0; 4];
    let changes = kept.into_iter().flat_map(|index| {
        let [x, y, z] = point(knots[index].position);
        let earlier = std::mem::replace(&mut before, [microseconds(knots[index].age), x, y, z]);
        [0, 1, 2, 3].map(|part| before[part] - earlier[part])
    });
    changes.collect()
}
