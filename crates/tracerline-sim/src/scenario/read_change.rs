//! Reads a scenario's changes to flights.

use tracerline::toml_reader::{Node, hint};
use tracerline::{Change, FileError, Relaunch, ShotId};

use super::Scenario;
use super::read::{MAX_SECONDS, flag, player_named, position, vector, weapon_named};
use super::script::FlightChange;

const MAX_SPEED: f64 = 100_000.0;
const COMMON_KEYS: &[&str] = &["shooter", "shot", "time", "to", "asked"];

pub(super) fn change(node: &Node<'_>, scenario: &Scenario) -> Result<FlightChange, FileError> {
    let to = node.require("to")?;
    let allow = |keys: &[&str]| node.allow(&[COMMON_KEYS, keys].concat());
    let change = match to.text()?.to_ascii_lowercase().as_str() {
        "end" => allow(&[]).map(|()| Change::End)?,
        "burst" => allow(&[]).map(|()| Change::Burst)?,
        "lock" => {
            allow(&["target"]).and_then(|()| player_named(&node.require("target")?, scenario)).map(Change::Lock)?
        }
        "steer" => Change::Steer(allow(&["toward"]).and_then(|()| position(&node.require("toward")?))?.into()),
        "relaunch" => {
            allow(&["velocity", "owner", "weapon"])?;
            let mut relaunch = Relaunch::new(vector(&node.require("velocity")?, MAX_SPEED)?.into());
            relaunch.owner = node.optional("owner", |owner| player_named(owner, scenario))?;
            relaunch.weapon = node.optional("weapon", |weapon| weapon_named(weapon, scenario))?;
            Change::Relaunch(relaunch)
        }
        other => {
            return Err(
                to.error(format!("is not a change; {}", hint(other, ["end", "burst", "relaunch", "lock", "steer"])))
            );
        }
    };
    let number = node.optional("shot", |shot| shot.whole()?.try_into().map_err(|_| shot.expected("far smaller")))?;
    Ok(FlightChange {
        shot: ShotId { shooter: player_named(&node.require("shooter")?, scenario)?, number: number.unwrap_or(0) },
        time: node.require("time")?.number_in(-MAX_SECONDS, MAX_SECONDS)?,
        change,
        asked: flag(node, "asked")?,
        place: node.error(""),
    })
}
