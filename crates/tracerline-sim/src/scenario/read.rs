//! Reads a scenario's settings, weapons, cover and trigger pulls.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use glam::DVec3;
use tracerline::text::excerpt_ends;
use tracerline::toml_reader::{self, Memory, Node, hint};
use tracerline::{ActorId, Bounds, ClaimSettings, Environment, FileError, Hitbox, WeaponId, Weapons, Zone};
use tracerline_level::Mesh;

use super::forgery::Forgery;
use super::script::{Aim, Heading, LevelChange, Mover, Presence, Pull};
use super::{Expectation, Names, Scenario, Settings, read_change, read_player};
use crate::SimError;

/// The latest time in a scenario, in seconds.
pub(super) const MAX_SECONDS: f64 = 86_400.0;
const MAX_COORDINATE: f64 = 1e6;
const MAX_PLAYERS: usize = 1024;
const MAX_BLOCK_SPEED: f64 = 10_000.0;

#[rustfmt::skip]
const KEYS: &[&str] = &[
    "duration", "tick_rate", "interpolation", "start", "seed", "gravity", "wind", "air_density", "pool", "catch_up",
    "friendly_fire", "trade_window", "relevance", "weapons", "level", "weapon", "material", "block", "player", "fire",
    "expect", "claims", "change",
];
const FIRE_KEYS: &[&str] = &[
    "by",
    "weapon",
    "time",
    "toward",
    "direction",
    "hold",
    "from",
    "forged",
    "claim",
    "speed",
    "spread_scale",
    "lock",
    "fuse",
];
/// The lists that have no limit but the file's size.
const LONG_LISTS: &[&str] = &["block", "fire", "change", "expect", "path"];

pub(super) fn scenario(bytes: &[u8], path: &Path) -> Result<Scenario, SimError> {
    let memory = Memory::default();
    let read = toml_reader::read(bytes, LONG_LISTS, &memory, |root| read_root(root, path, &memory));
    read.map_err(|error| SimError::file(path, error))
}

fn read_root(root: &Node<'_>, path: &Path, memory: &Memory) -> Result<Scenario, FileError> {
    root.allow(KEYS)?;
    let folder = path.parent().unwrap_or(Path::new(""));
    let read_level = |node: &Node<'_>| Mesh::read(folder.join(node.text()?)).map_err(|error| unreadable(node, error));
    let settings = read_settings(root)?;
    let (weapons, warnings) = read_weapons(root, folder, memory)?;
    let mut scenario = Scenario {
        path: path.into(),
        settings,
        weapons,
        warnings,
        mesh: root.optional("level", read_level)?.unwrap_or_default(),
        changes: Vec::new(),
        movers: Vec::new(),
        players: Vec::new(),
        pulls: Vec::new(),
        flight_changes: Vec::new(),
        expectations: Vec::new(),
        names: Names::default(),
        recorder: None,
    };
    if let Some(level) = root.optional("level", Node::text)? {
        scenario.warnings.extend(scenario.mesh.warnings().map(|warning| format!("{}: {warning}", excerpt_ends(level))));
    }
    let players = list(root, "player")?;
    if !(1..=MAX_PLAYERS).contains(&players.len()) {
        return Err(root.error_at(&["player".into()], format!("must list from 1 to {MAX_PLAYERS} players")));
    }
    scenario.players = read_player::players(&players, &mut scenario.names)?;
    list(root, "block")?.iter().try_for_each(|block| read_block(block, &mut scenario))?;
    scenario.changes.sort_by(|a, b| a.time.total_cmp(&b.time));
    scenario.pulls = list(root, "fire")?.iter().map(|pull| read_pull(pull, &scenario)).collect::<Result<_, _>>()?;
    scenario.flight_changes =
        list(root, "change")?.iter().map(|change| read_change::change(change, &scenario)).collect::<Result<_, _>>()?;
    scenario.flight_changes.sort_by(|a, b| a.time.total_cmp(&b.time));
    let expectations = list(root, "expect")?;
    scenario.expectations =
        expectations.iter().map(|node| Expectation::read(node, &scenario)).collect::<Result<_, _>>()?;

    let movers = scenario.movers.iter().map(|mover| mover.material.as_str());
    scenario.mesh.materials().chain(movers).for_each(|material| scenario.names.learn(material));
    for (_, weapon) in scenario.weapons.iter() {
        let cues = weapon.styles.values().chain([&weapon.impacts]).flat_map(BTreeMap::values);
        cues.for_each(|cue| scenario.names.learn(cue));
    }
    Ok(scenario)
}

fn read_settings(root: &Node<'_>) -> Result<Settings, FileError> {
    let mut environment = Environment::default();
    environment.seed = root.optional("seed", Node::whole)?.unwrap_or(1);
    environment.gravity = [0.0, -number(root, "gravity", -1000.0, 1000.0)?.unwrap_or(9.81), 0.0];
    environment.wind = root.optional("wind", |wind| vector(wind, 10_000.0))?.unwrap_or_default().into();
    environment.air_density = number(root, "air_density", 0.0, 100.0)?.unwrap_or(environment.air_density);
    environment.friendly_fire = flag(root, "friendly_fire")?;
    let pool = root.optional("pool", |pool| pool.number_in(1.0, 1_048_576.0).and_then(|_| pool.whole()))?;
    Ok(Settings {
        duration: number(root, "duration", 0.0, MAX_SECONDS)?.unwrap_or(2.0),
        tick_rate: number(root, "tick_rate", 1.0, 1000.0)?.unwrap_or(60.0),
        interpolation: number(root, "interpolation", 0.0, 10.0)?.unwrap_or(0.1),
        start: number(root, "start", -3.9e9, 3.9e9)?.unwrap_or(0.0),
        environment,
        pool: pool.unwrap_or(4096) as usize,
        catch_up: number(root, "catch_up", 0.0, 60.0)?.unwrap_or(0.1),
        trade_window: number(root, "trade_window", 0.0, 60.0)?.unwrap_or(0.2),
        relevance: number(root, "relevance", 0.0, MAX_COORDINATE)?,
        claims: root.optional("claims", read_claims)?.flatten(),
    })
}

fn read_claims(node: &Node<'_>) -> Result<Option<ClaimSettings>, FileError> {
    let mut claims = ClaimSettings::default();
    if !node.is_table() {
        return node.flag().map(|on| on.then_some(claims)).map_err(|_| node.expected("true, false or a table"));
    }
    node.allow(&["slack", "window", "deadline", "horizon"])?;
    claims.tolerance.slack = number(node, "slack", 0.0, 10.0)?.unwrap_or(claims.tolerance.slack);
    claims.tolerance.window = number(node, "window", 0.0, 1.0)?.unwrap_or(claims.tolerance.window);
    claims.deadline = number(node, "deadline", 0.0, 1.0)?.unwrap_or(claims.deadline);
    claims.horizon = number(node, "horizon", 0.0, 60.0)?.unwrap_or(claims.horizon);
    Ok(Some(claims))
}

/// With their warnings. The scenario's own materials replace those of its weapons file, for that file's weapons too.
fn read_weapons(root: &Node<'_>, folder: &Path, memory: &Memory) -> Result<(Weapons, Vec<String>), FileError> {
    let (mut weapons, mut materials) = (Weapons::new(), tracerline::Materials::default());
    let mut warnings = Vec::new();
    Weapons::read_materials(root, &mut materials)?;
    if let Some(node) = root.get("weapons") {
        let name = node.text()?;
        let path = folder.join(name);
        let bytes = crate::files::read_bounded(&path).map_err(|error| unreadable(&node, error))?;
        let read = toml_reader::read(&bytes, &[], memory, |file| {
            Weapons::check_top_keys(file)?;
            Weapons::read_materials(file, &mut materials)?;
            Weapons::read_materials(root, &mut materials)?;
            weapons.read_weapons(file, &materials)
        });
        read.map_err(|error| unreadable(&node, SimError::file(&path, error)))?;
        warnings.extend(weapons.warnings().map(|warning| format!("{}: {warning}", excerpt_ends(name))));
    }
    weapons.read_weapons(root, &materials)?;
    warnings.extend(weapons.warnings().skip(warnings.len()).map(ToString::to_string));
    Ok((weapons, warnings))
}

fn read_block(node: &Node<'_>, scenario: &mut Scenario) -> Result<(), FileError> {
    node.allow(&["min", "max", "material", "appears", "vanishes", "velocity"])?;
    let (min, max) = (position(&node.require("min")?)?, position(&node.require("max")?)?);
    if min.cmpgt(max).any() {
        return Err(node.require("max")?.error("must be at least `min` on every axis"));
    }
    let material = node.optional("material", Node::text)?.unwrap_or("default");
    let (appears, vanishes) = (time(node, "appears")?, time(node, "vanishes")?);
    if let Some(velocity) = node.optional("velocity", |velocity| vector(velocity, MAX_BLOCK_SPEED))? {
        let half = ((max - min) * 0.5).as_vec3();
        if half.max_element() > 10_000.0 {
            return Err(node.require("max")?.error("makes a mover more than 20 km long"));
        }
        scenario.movers.push(Mover {
            id: ActorId((scenario.players.len() + scenario.movers.len()) as u32),
            material: material.into(),
            center: (min + max) * 0.5,
            velocity,
            hitbox: [Hitbox::cuboid(Zone::named("body"), [0.0; 3], half.into(), [0.0, 0.0, 0.0, 1.0])],
            present: presence(node, "appears", "vanishes")?,
        });
        return Ok(());
    }
    let bounds = Bounds { min: min.into(), max: max.into() };
    let part = scenario.mesh.add_box(material, bounds).map_err(|error| node.error(format!("is not valid: {error}")))?;
    // A block that vanishes before it appears is there at the start, and comes back.
    let absent_at_first = appears.is_some_and(|appears| vanishes.is_none_or(|vanishes| appears <= vanishes));
    let changes = [(absent_at_first.then_some(f64::NEG_INFINITY), false), (appears, true), (vanishes, false)];
    let changes = changes.into_iter().filter_map(|(time, solid)| Some(LevelChange { time: time?, part, solid }));
    scenario.changes.extend(changes);
    Ok(())
}

fn read_pull(node: &Node<'_>, scenario: &Scenario) -> Result<Pull, FileError> {
    node.allow(FIRE_KEYS)?;
    let heading = match (node.get("toward"), node.get("direction")) {
        (Some(toward), None) => Heading::Toward(position(&toward)?),
        (None, Some(direction)) => Heading::Along(vector(&direction, f64::MAX)?),
        _ => return Err(node.error("needs either `toward` or `direction`, and not both")),
    };
    Ok(Pull {
        by: player_named(&node.require("by")?, scenario)?,
        weapon: weapon_named(&node.require("weapon")?, scenario)?,
        time: node.require("time")?.number_in(-MAX_SECONDS, MAX_SECONDS)?,
        hold: number(node, "hold", 0.0, MAX_SECONDS)?.filter(|&hold| hold > 0.0),
        heading,
        from: node.optional("from", position)?,
        forged: flag(node, "forged")?,
        claim: node.optional("claim", |claim| read_forgery(claim, scenario))?,
        speed: node.optional("speed", Node::number)?,
        fuse: number(node, "fuse", 0.0, MAX_SECONDS)?,
        lock: node.optional("lock", |lock| {
            if lock.is_text() { player_named(lock, scenario).map(Aim::Player) } else { position(lock).map(Aim::Point) }
        })?,
        spread_scale: number(node, "spread_scale", 0.0, 1e6)?.unwrap_or(1.0),
        place: node.error(""),
    })
}

fn read_forgery(node: &Node<'_>, scenario: &Scenario) -> Result<Forgery, FileError> {
    if scenario.settings.claims.is_none() {
        return Err(node.error("needs `claims` to be on, at the top of the file"));
    }
    node.allow(&["target", "zone"])?;
    let (target, zone) = (player_named(&node.require("target")?, scenario)?, node.require("zone")?);
    let (name, hitboxes) = (zone.text()?, &scenario.players[target.0 as usize].hitboxes);
    if hitboxes.iter().all(|hitbox| hitbox.zone != Zone::named(name)) {
        let known = hitboxes.iter().filter_map(|hitbox| scenario.names.of(hitbox.zone.0)).map(String::as_str);
        return Err(zone.error(format!("names no zone of that player; {}", hint(name, known.collect::<BTreeSet<_>>()))));
    }
    Ok(Forgery { target, zone: Zone::named(name) })
}

pub(super) fn player_named(node: &Node<'_>, scenario: &Scenario) -> Result<ActorId, FileError> {
    let name = node.text()?;
    let names = scenario.players.iter().map(|player| player.name.as_str());
    let player = scenario.players.iter().find(|player| player.name == name);
    player.map(|player| player.id).ok_or_else(|| node.error(format!("names no player; {}", hint(name, names))))
}

pub(super) fn weapon_named(node: &Node<'_>, scenario: &Scenario) -> Result<WeaponId, FileError> {
    let name = node.text()?;
    let names = scenario.weapons.iter().map(|(_, weapon)| weapon.name.as_str());
    scenario.weapons.id(name).ok_or_else(|| node.error(format!("names no weapon; {}", hint(name, names))))
}

pub(super) fn presence(node: &Node<'_>, starts: &str, ends: &str) -> Result<Presence, FileError> {
    let from = time(node, starts)?.unwrap_or(f64::NEG_INFINITY);
    match time(node, ends)?.unwrap_or(f64::INFINITY) {
        until if until < from => Err(node.require(ends)?.error(format!("comes before `{starts}`"))),
        until => Ok(Presence { from, until }),
    }
}

pub(super) fn list<'a>(node: &Node<'a>, key: &str) -> Result<Vec<Node<'a>>, FileError> {
    Ok(node.optional(key, Node::items)?.unwrap_or_default())
}

pub(super) fn number(node: &Node<'_>, key: &str, min: f64, max: f64) -> Result<Option<f64>, FileError> {
    node.optional(key, |value| value.number_in(min, max))
}

pub(super) fn time(node: &Node<'_>, key: &str) -> Result<Option<f64>, FileError> {
    number(node, key, -MAX_SECONDS, MAX_SECONDS)
}

pub(super) fn flag(node: &Node<'_>, key: &str) -> Result<bool, FileError> {
    Ok(node.optional(key, Node::flag)?.unwrap_or(false))
}

pub(super) fn position(node: &Node<'_>) -> Result<DVec3, FileError> {
    vector(node, MAX_COORDINATE)
}

pub(super) fn vector(node: &Node<'_>, largest: f64) -> Result<DVec3, FileError> {
    let vector = node.numbers()?;
    node.items()?.iter().try_for_each(|item| item.number_in(-largest, largest).map(drop)).map(|()| vector.into())
}

fn unreadable(node: &Node<'_>, error: impl std::fmt::Display) -> FileError {
    node.error(format!("names a file that cannot be used: {error}"))
}
