//! `tracerline range`.

use serde::Serialize;
use tracerline::{Ballistics, Environment, Speed, Weapon};
use tracerline_sim::{SimError, find_weapon};

use crate::arguments::RangeArguments;
use crate::files::read_weapons;
use crate::output::{Failure, Output, cannot_write, refuse_to_overwrite, tell};

/// Standard gravity, as published range tables use it.
const GRAVITY: f64 = 9.80665;
const MAX_ROWS: f64 = 10_000.0;
const PLOTTED_POINTS: f64 = 200.0;

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Row {
    pub range: f64,
    pub time: f64,
    /// `None` for an instant weapon.
    pub speed: Option<f64>,
    pub drop: f64,
    pub drift: f64,
    pub damage: f64,
}

pub fn range(arguments: &RangeArguments, output: &mut Output) -> Result<(), Failure> {
    let RangeArguments { name, step, to, .. } = arguments;
    check_steps(*step, *to)?;
    let weapons = read_weapons(&arguments.weapons)?;
    let (id, weapon) = find_weapon(&weapons, name, &arguments.weapons)?;
    let mut environment = Environment::default();
    // Drift is measured downwind, whichever side the wind comes from.
    (environment.gravity, environment.wind) = ([0.0, -GRAVITY, 0.0], [0.0, 0.0, arguments.crosswind.abs()]);
    environment.air_density = arguments.air_density;
    let ballistics = Ballistics::new(&weapons, id, environment).map_err(SimError::from)?;

    let rows = fly(&ballistics, weapon, *step, *to)?;
    let reached = rows.last().map_or(0.0, |row| row.range);
    if reached + step <= to + 1e-9 {
        let (range, lifetime) = (weapon.range, weapon.lifetime);
        tell("note", format!("the table ends at {reached} m: `{name}` flies at most {range} m or {lifetime} s"));
    }
    if let Some(path) = &arguments.plot {
        let furthest = to.min(reached + step).max(1e-3);
        let picture = crate::plot::draw(name, &fly(&ballistics, weapon, furthest / PLOTTED_POINTS, furthest)?);
        refuse_to_overwrite(path, [&arguments.weapons])?;
        std::fs::write(path, picture).map_err(|error| cannot_write(path, &error))?;
    }
    Ok(output.report(&rows, || table(&rows))?)
}

fn check_steps(step: f64, to: f64) -> Result<(), Failure> {
    if !(step > 0.0 && step.is_finite()) {
        Err(Failure::setting(format!("--step is {step}, but must be more than 0")))
    } else if !(0.0..=1e6).contains(&to) {
        Err(Failure::setting(format!("--to is {to}, but must be from 0 to 1000000")))
    } else if to / step > MAX_ROWS {
        Err(Failure::setting(format!("--step {step} gives more than {MAX_ROWS} rows up to {to} m")))
    } else {
        Ok(())
    }
}

fn fly(ballistics: &Ballistics<'_>, weapon: &Weapon, step: f64, to: f64) -> Result<Vec<Row>, SimError> {
    let (mut rows, instant) = (Vec::new(), weapon.speed == Speed::Instant);
    for index in 0..=(to / step + 1e-9) as u32 {
        let range = (f64::from(index) * step * 1e9).round() / 1e9;
        let Some(point) = ballistics.down_range([0.0; 3], [1.0, 0.0, 0.0], range)? else { break };
        rows.push(Row {
            range,
            time: if instant { 0.0 } else { point.time },
            speed: (!instant).then(|| point.velocity.iter().map(|part| part * part).sum::<f64>().sqrt()),
            drop: 0.0 - point.position[1],
            drift: point.position[2],
            damage: weapon.damage_at(point.path),
        });
    }
    Ok(rows)
}

fn table(rows: &[Row]) -> Vec<Vec<String>> {
    let heading = ["range m", "time s", "speed m/s", "drop m", "drift m", "damage"].map(String::from);
    let cells = rows.iter().map(|Row { range, time, speed, drop, drift, damage }| {
        let speed = speed.map_or("instant".into(), |speed| format!("{speed:.1}"));
        [
            range.to_string(),
            format!("{time:.4}"),
            speed,
            format!("{drop:.3}"),
            format!("{drift:.3}"),
            format!("{damage:.1}"),
        ]
    });
    [heading].into_iter().chain(cells).map(|row| row.iter().map(|cell| format!("{cell:>9}")).collect()).collect()
}
