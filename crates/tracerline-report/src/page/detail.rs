//! What the page needs to draw one shot.

use serde::Serialize;

use super::numbers::{microseconds, point};
use super::polyline::polyline;
use super::rows::Rows;
use crate::study::{End, KeyMoment, Origin, Study};
use crate::verdict::{Kind, Mark, Verdict};

/// The page gets the shooter's frames for this long on either side of the moment that matters, in seconds. They are
/// most of its bytes, so it gets fewer where they only repeat the server's poses.
const DRAWN_SECONDS: f64 = 0.12;
const SAME_DRAWN_SECONDS: f64 = 0.04;
/// A target that is drawn this near to the server's pose only repeats it, in metres.
const SAME_POSE: f64 = 0.01;

/// Ages are in microseconds.
#[derive(Serialize)]
pub(super) struct Detail {
    time: f64,
    arrived: f64,
    /// How much later than its shooter said the server flew it.
    clamp: i64,
    shooter: u32,
    /// The focus's, at the key moment.
    radius: f64,
    /// For each pellet, its knots: an age and a place, each as its change from the knot before.
    flights: Vec<Vec<i64>>,
    /// The focus's flight as it would have gone on, or the aim of a shot that was not flown.
    beyond: Vec<i64>,
    focus: Focus,
    marks: Vec<Marker>,
    /// The radius of its splash.
    splash: f64,
    drawn: Vec<DrawnFrame>,
    /// In words, how far from the server's pose the shooter drew the target.
    offset: Option<String>,
    /// In words, in a match with claims.
    #[serde(skip_serializing_if = "Option::is_none")]
    tolerance: Option<String>,
}

/// An event on a flight: a pellet, an age, a place, what happened there, and a line of words.
type Marker = (u16, i64, [i64; 3], Kind, String);

/// An age, a frame's number, and its poses.
type DrawnFrame = (i64, u64, Vec<Vec<i64>>);

/// The moment that the verdict is about.
#[derive(Serialize)]
struct Focus {
    pellet: u16,
    age: i64,
    at: [i64; 3],
    /// The target, its hitbox, and that one's nearest point.
    pass: Option<(u32, usize, [i64; 3])>,
    /// The actors that the pictures must show.
    cast: Vec<u32>,
}

impl Detail {
    pub fn new(study: &Study<'_>, verdict: &Verdict, rows: &mut Rows) -> Self {
        let (case, pellet) = (study.subject.case, study.focus());
        let KeyMoment { age, at, pass, ref cast } = verdict.key_moment;
        let pass = pass.map(|pass| (pass.target.0, pass.hitbox, point(pass.surface)));
        let cast = cast.iter().map(|actor| actor.0).collect();
        let shows_beyond = (pellet.cut_short && !pellet.is_its_blast()) || pellet.flight.end == End::NotFlown;
        let marker = |mark: &Mark| (mark.pellet, microseconds(mark.age), point(mark.at), mark.kind, mark.words.clone());
        Self {
            time: case.shot().time(),
            arrived: case.arrived,
            clamp: microseconds(study.subject.clamp()),
            shooter: case.requested.id().shooter.0,
            radius: pellet.flight.courses.at(age).radius_at(age),
            flights: study.pellets.iter().map(|pellet| polyline(&pellet.flight.knots, at)).collect(),
            beyond: if shows_beyond { polyline(&pellet.flight.beyond, at) } else { Vec::new() },
            focus: Focus { pellet: pellet.number, age: microseconds(age), at: point(at), pass, cast },
            marks: verdict.marks.iter().map(marker).collect(),
            splash: study.pellets.iter().flat_map(|pellet| &pellet.burst).map(|burst| burst.radius).fold(0.0, f64::max),
            drawn: drawn_frames(study, verdict, age, rows),
            offset: verdict.drawn_offset.clone().map(|(_, words)| words),
            tolerance: verdict.tolerance.clone(),
        }
    }
}

/// The shooter's frames round the focus's `age`, with just the movers and the targets that the verdict is about.
fn drawn_frames(study: &Study<'_>, verdict: &Verdict, age: f64, rows: &mut Rows) -> Vec<DrawnFrame> {
    let Some(screen) = study.subject.screen() else { return Vec::new() };
    let pellet = study.focus();
    let targets = study.targets(&verdict.key_moment);
    let same = !pellet.disagrees() && verdict.drawn_offset.as_ref().is_none_or(|(metres, _)| *metres < SAME_POSE);
    let seconds = if same { SAME_DRAWN_SECONDS } else { DRAWN_SECONDS };
    let fired = study.subject.case.requested.time();
    let earliest = fired + age - seconds;
    let first = screen.snapshots.partition_point(|snapshot| snapshot.time < earliest);

    let mut frames = Vec::new();
    for snapshot in screen.snapshots.range(first..).take_while(|snapshot| snapshot.time <= earliest + 2.0 * seconds) {
        let Origin::Frame(number) = snapshot.origin else { continue };
        let shown =
            snapshot.poses.iter().filter(|pose| pose.bare.material.is_some() || targets.contains(&pose.bare.id));
        // All share one key, since each shot shows other targets.
        let poses: Vec<Vec<i64>> = shown.map(|pose| rows.changes(0, pose)).collect();
        if !poses.is_empty() {
            frames.push((microseconds(snapshot.time - fired), number, poses));
        }
    }
    frames
}
