//! Reads a scenario's players.

use glam::{DVec3, Quat};
use tracerline::toml_reader::Node;
use tracerline::{ActorId, FileError, Hitbox, Style, Team, Zone};

use super::Names;
use super::read::{MAX_SECONDS, flag, number, position, presence, time, vector};
use super::script::{Player, Waypoint};
use crate::LinkQuality;

const MAX_HITBOXES: usize = 256;
const MAX_REACH: f64 = 10_000.0;

#[rustfmt::skip]
const KEYS: &[&str] = &[
    "name", "at", "path", "radius", "hitboxes", "host", "ping", "jitter", "loss", "duplicate", "outage", "frame_rate",
    "muzzle", "team", "style", "ammo", "joins", "leaves", "dies", "sees_late", "sees_off",
];

pub(super) fn players(nodes: &[Node<'_>], names: &mut Names) -> Result<Vec<Player>, FileError> {
    let (mut players, mut teams): (Vec<Player>, Vec<&str>) = (Vec::new(), Vec::new());
    for node in nodes {
        node.allow(KEYS)?;
        let name = node.require("name")?.text()?;
        if players.iter().any(|player| player.name == name) {
            return Err(node.require("name")?.error("is the name of an earlier player"));
        }
        let team = node.optional("team", Node::text)?.map(|team| {
            teams.push(team);
            Team(teams.iter().take_while(|&&earlier| earlier != team).count() as u16)
        });
        let (host, link) = (flag(node, "host")?, read_link(node)?);
        if host && link != LinkQuality::default() {
            return Err(node.require("host")?.error("has no network, so no ping, jitter, loss, duplicate or outage"));
        }
        players.push(Player {
            id: ActorId(players.len() as u32),
            name: name.into(),
            path: read_path(node)?,
            hitboxes: read_hitboxes(node, names)?,
            host,
            link,
            frame_rate: number(node, "frame_rate", 1.0, 10_000.0)?.unwrap_or(60.0),
            sees_late: number(node, "sees_late", 0.0, 60.0)?.unwrap_or(0.0),
            sees_off: node.optional("sees_off", |offset| vector(offset, MAX_REACH))?.unwrap_or(DVec3::ZERO),
            muzzle: node.optional("muzzle", |muzzle| vector(muzzle, 5.0))?.unwrap_or(DVec3::ZERO),
            team,
            style: node.optional("style", Node::text)?.map(Style::named),
            ammo: node.optional("ammo", Node::whole)?.unwrap_or(u64::MAX),
            connected: presence(node, "joins", "leaves")?,
            dies: time(node, "dies")?.unwrap_or(f64::INFINITY),
        });
    }
    Ok(players)
}

fn read_link(node: &Node<'_>) -> Result<LinkQuality, FileError> {
    let read_outage = |outage: &Node<'_>| match outage.numbers()? {
        [from, to] if from <= to => Ok([from, to]),
        _ => Err(outage.error("ends before it starts")),
    };
    Ok(LinkQuality {
        ping: number(node, "ping", 0.0, 60.0)?.unwrap_or(0.0),
        jitter: number(node, "jitter", 0.0, 60.0)?.unwrap_or(0.0),
        loss: number(node, "loss", 0.0, 1.0)?.unwrap_or(0.0),
        duplicate: number(node, "duplicate", 0.0, 1.0)?.unwrap_or(0.0),
        outage: node.optional("outage", read_outage)?,
    })
}

fn read_path(node: &Node<'_>) -> Result<Vec<Waypoint>, FileError> {
    let points = match (node.get("at"), node.get("path")) {
        (Some(at), None) => return Ok(vec![Waypoint { time: 0.0, at: position(&at)?, teleport: false }]),
        (None, Some(points)) => points,
        _ => return Err(node.error("needs either `at` or `path`, and not both")),
    };
    let mut path: Vec<Waypoint> = Vec::new();
    for point in points.items()? {
        point.allow(&["time", "at", "teleport"])?;
        let time = point.require("time")?.number_in(-MAX_SECONDS, MAX_SECONDS)?;
        let teleport = flag(&point, "teleport")?;
        if path.last().is_some_and(|last| time < last.time || (time == last.time && !teleport)) {
            return Err(point.require("time")?.error("must be later than that of the point before it"));
        }
        path.push(Waypoint { time, at: position(&point.require("at")?)?, teleport });
    }
    if path.is_empty() { Err(points.error("has no points")) } else { Ok(path) }
}

fn read_hitboxes(node: &Node<'_>, names: &mut Names) -> Result<Vec<Hitbox>, FileError> {
    let radius = number(node, "radius", 0.0, MAX_REACH)?;
    let Some(hitboxes) = node.get("hitboxes") else {
        return Ok(vec![Hitbox::sphere(Zone::named("body"), [0.0; 3], radius.unwrap_or(0.5) as f32)]);
    };
    if radius.is_some() {
        return Err(node.error("needs either `radius` or `hitboxes`, and not both"));
    }
    let items = hitboxes.items()?;
    if items.len() > MAX_HITBOXES {
        return Err(hitboxes.error(format!("has {} entries, but the limit is {MAX_HITBOXES}", items.len())));
    }
    items.iter().map(|hitbox| read_hitbox(hitbox, names)).collect()
}

fn read_hitbox(node: &Node<'_>, names: &mut Names) -> Result<Hitbox, FileError> {
    node.allow(&["zone", "center", "radius", "a", "b", "half", "yaw"])?;
    let name = node.optional("zone", Node::text)?.unwrap_or("body");
    names.learn(name);
    let zone = Zone::named(name);
    let point = |key: &str| vector(&node.require(key)?, MAX_REACH).map(|point| point.as_vec3().to_array());
    let center = || if node.get("center").is_some() { point("center") } else { Ok([0.0; 3]) };
    let radius = || node.require("radius")?.number_in(0.0, MAX_REACH).map(|radius| radius as f32);
    if let Some(half) = node.get("half") {
        node.allow(&["zone", "center", "half", "yaw"])?;
        half.items()?.iter().try_for_each(|size| size.number_in(0.0, MAX_REACH).map(drop))?;
        let yaw = node.optional("yaw", Node::number)?.unwrap_or(0.0) % 360.0;
        let (sine, cosine) = libm::sincos(0.5 * yaw.to_radians());
        let rotation = Quat::from_xyzw(0.0, sine as f32, 0.0, cosine as f32);
        Ok(Hitbox::cuboid(zone, center()?, point("half")?, rotation.into()))
    } else if node.get("a").or(node.get("b")).is_some() {
        node.allow(&["zone", "a", "b", "radius"])?;
        Ok(Hitbox::capsule(zone, point("a")?, point("b")?, radius()?))
    } else {
        node.allow(&["zone", "center", "radius"])?;
        Ok(Hitbox::sphere(zone, center()?, radius()?))
    }
}
