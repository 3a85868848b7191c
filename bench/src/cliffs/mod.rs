//! Ordinary situations, each against the same work without it.

mod bounces;
mod field;
mod flights;
mod relevance;
mod shotguns;

use serde_json::{Value, json};

use self::flights::{Changes, Disturbance};
use crate::report::{Headline, Section, Table, number};
use crate::timing::{Spread, median_ticks};

/// A situation, and the seconds of each tick without it and with it.
struct Cliff {
    keys: [&'static str; 2],
    what: &'static str,
    seconds: [Vec<f64>; 2],
}

/// Its keys are those of the median tick and of the worst.
macro_rules! cliff {
    ($key:literal, $what:literal, $replay:expr) => {{
        let replay = $replay;
        let seconds = median_ticks(|side| replay(side == 1))?;
        Cliff { keys: [concat!("cliff_", $key), concat!("cliff_", $key, "_worst")], what: $what, seconds }
    }};
}

pub fn measure() -> anyhow::Result<Section> {
    let packets = [relevance::rehearse(false)?, relevance::rehearse(true)?];
    let shots = &flights::shots()?;
    let server = |disturbance| move |on: bool| flights::server(shots, on.then_some(disturbance));
    let client = |changes| move |on: bool| flights::client(shots, on.then_some(changes));
    let cliffs = [
        cliff!("relevance", "server: relevance of 30 m", |on| relevance::replay(on, &packets[usize::from(on)])),
        cliff!("parked_target", "server: a target parked 20 km away", server(Disturbance::ParkedTarget)),
        cliff!("rising_target", "server: a target that flies off", server(Disturbance::RisingTarget)),
        cliff!("two_records", "server: two records in a step", server(Disturbance::TwoRecords)),
        cliff!("far_changes", "server: 50 changes, far away", server(Disturbance::Level(Changes::Far))),
        cliff!("near_changes", "server: 50 changes, among the pellets", server(Disturbance::Level(Changes::Near))),
        cliff!("client_far_changes", "client: 50 changes, far away", client(Changes::Far)),
        cliff!("client_near_changes", "client: 50 changes, among the pellets", client(Changes::Near)),
        cliff!("bounces", "client: 90 bounces, against 9", |on| bounces::replay(if on { 90 } else { 9 })),
        cliff!("drag", "client: shotguns with drag", shotguns::replay),
    ];

    let mut table =
        Table::new(["situation", "median tick, µs", "without it", "ratio", "worst tick, µs", "without it", "ratio"]);
    let mut section = Section::new("cliffs", String::new());
    section.details = Value::Object(Default::default());
    for Cliff { keys, what, seconds } in cliffs {
        let medians = seconds.each_ref().map(|seconds| Spread::of(seconds.iter().copied()).median * 1e6);
        let worst = seconds.each_ref().map(|seconds| seconds.iter().copied().fold(0.0, f64::max) * 1e6);
        let [medians, worst] = [medians, worst].map(|[without, with]| [with, without, with / without]);
        table.row(what, medians.into_iter().chain(worst).map(number));
        section.limits.push(Headline::exact(keys[0], what, medians[2]));
        section.limits.push(Headline::exact(keys[1], "the same, in the worst tick", worst[2]));
        section.details[keys[0]] = json!({ "with_us": medians[0], "without_us": medians[1], "worst_with_us": worst[0], "worst_without_us": worst[1] });
    }
    section.table = table.to_string();
    Ok(section)
}
