//! 1,000 homing missiles among the battle's players, who all watch: ours, against a replicated entity for each.

use std::hint::black_box;
use std::sync::Arc;

use anyhow::{Context, ensure};
use bevy::prelude::{App, Entity};
use bevy_replicon::prelude::{ClientMessages, ServerMessages};
use bevy_replicon::test_app::{ServerTestAppExt, TestClientEntity};
use fastrand::Rng;
use serde_json::json;
use tracerline::*;

use super::network::{Lag, Outbox, Post};
use super::script::Script;
use super::with_bevy::Packet;
use super::{PLAYERS, ROUND, ROUNDS};
use crate::report::{Headline, Section, Table, number};
use crate::rivals::ecs::{self, Tally, missile};
use crate::rivals::{Design, narrow};
use crate::timing::{Meter, Spread, turns};
use crate::workload::{POSE_EVERY, Stage, TICK_RATE, eye, targets, time_of};

const WEAPON: &str =
    "weapon.missile = { speed = 30, damage = 60, rate = 60000, lifetime = 6, homing = { turn = 180 } }";
const IN_THE_AIR: usize = 1000;
/// So that they do not fly in one volley.
const MOST_IN_A_TICK: usize = 5;
/// A missile starts so far from its target, in metres.
const DISTANCE: f64 = 120.0;
/// The first missiles have landed by then.
const WARM_UP: usize = 360;
const LAG: Lag = Lag::BATTLE;

/// Where a missile starts, the way that it faces, and the player that it is after.
struct Salvo {
    origin: [f64; 3],
    direction: [f64; 3],
    target: usize,
}

impl Salvo {
    /// From 30° to 80° above its target, and facing up to 50° away from it.
    fn next(rng: &mut Rng, script: &Script, tick: usize) -> Self {
        let target = rng.usize(..PLAYERS);
        let (bearing, height) = (std::f64::consts::TAU * rng.f64(), (30.0 + 50.0 * rng.f64()).to_radians());
        let up = [bearing.cos() * height.cos(), height.sin(), bearing.sin() * height.cos()];
        let eye = eye(&script.poses(tick)[target]);
        Self {
            origin: [0, 1, 2].map(|axis| eye[axis] + up[axis] * DISTANCE),
            direction: up.map(|part| 0.9 * (rng.f64() - 0.5) - part),
            target,
        }
    }
}

/// Totals since the start.
#[derive(Clone, Copy, Default)]
struct Totals {
    fired: usize,
    hits: usize,
    bytes: u64,
}

trait Side {
    /// Fires the salvos, and plays one tick of the server and of every client. Only the server's is timed.
    fn tick(&mut self, tick: usize, salvos: &[Salvo], meter: &mut Meter) -> anyhow::Result<()>;

    fn in_the_air(&mut self) -> usize;

    fn totals(&self) -> Totals;
}

struct Ours<'a> {
    script: &'a Script<'a>,
    server: Server,
    launcher: Shooter,
    /// They acknowledge what they get, and draw nothing.
    clients: Vec<ClientLink>,
    outbox: Outbox,
    up: Post<Vec<u8>>,
    down: Post<Vec<u8>>,
    totals: Totals,
}

impl<'a> Ours<'a> {
    fn new(script: &'a Script) -> anyhow::Result<Self> {
        let weapons = &script.stage.weapons;
        let mut server = Server::new(weapons.clone(), ServerSettings::default())?;
        let mut clients = Vec::new();
        for player in 0..PLAYERS as u32 {
            server.join(ActorId(player))?;
            clients.push(ClientLink::new(weapons.clone(), ClientLinkSettings::default())?);
        }
        let (launcher, up, down) = (Shooter::new(ActorId(PLAYERS as u32)), Post::new(LAG), Post::new(LAG));
        Ok(Self { script, server, launcher, clients, outbox: Outbox::default(), up, down, totals: Totals::default() })
    }
}

impl Side for Ours<'_> {
    fn tick(&mut self, tick: usize, salvos: &[Salvo], meter: &mut Meter) -> anyhow::Result<()> {
        let (arrived, targets, now) = (self.up.deliver(tick), targets(self.script.poses(tick)), time_of(tick));
        meter.server(|| {
            for (player, packets) in (0..).zip(&arrived) {
                packets.iter().try_for_each(|packet| self.server.receive(ActorId(player), packet))?;
            }
            for salvo in salvos {
                let mut fire = Fire::new(WeaponId(0), now, salvo.origin, salvo.direction);
                (fire.lock, fire.ignore_rate) = (Some(Lock::Target(ActorId(salvo.target as u32))), true);
                let shot = self.launcher.fire(self.server.weapons(), &fire)?.context("the launcher did not fire")?;
                self.server.fire(&shot, &Terms::default())?;
            }
            if tick.is_multiple_of(POSE_EVERY) {
                self.server.record(now, &targets)?;
            }
            self.server.step(now, &mut &self.script.stage.level)?;
            black_box(self.server.events());
            if LAG.server_sends(tick) {
                self.server.send(|to, packet| self.outbox.push(to.0 as usize, packet));
            }
            anyhow::Ok(())
        })?;
        self.totals.fired += salvos.len();
        self.totals.hits += self.server.events().iter().filter(|event| matches!(event, Event::Hit(_))).count();
        self.totals.bytes += self.outbox.flush(tick, &mut self.down);

        for (player, (client, packets)) in self.clients.iter_mut().zip(self.down.deliver(tick)).enumerate() {
            packets.iter().try_for_each(|packet| client.receive(packet))?;
            while client.next_delivery().is_some() {}
            if LAG.client_sends(tick, player) {
                client.send(time_of(LAG.view(tick)), |packet| self.outbox.push(player, packet))?;
            }
        }
        self.outbox.flush(tick, &mut self.up);
        Ok(())
    }

    fn in_the_air(&mut self) -> usize {
        self.server.in_flight()
    }

    fn totals(&self) -> Totals {
        self.totals
    }
}

/// No client can work out where a homing entity is, so its position is in every packet.
struct Entities<'a> {
    script: &'a Script<'a>,
    server: App,
    clients: Vec<App>,
    /// Each player's entity on the server.
    connections: Vec<Entity>,
    up: Post<Packet>,
    down: Post<Packet>,
    totals: Totals,
}

impl<'a> Entities<'a> {
    fn new(script: &'a Script) -> Self {
        let app = |player| ecs::app(Design::Homing, player, script.stage.rules.clone(), script.shots.spreads.clone());
        let mut server = app(None);
        let mut clients: Vec<_> = (0..PLAYERS as u16).map(|player| app(Some(player))).collect();
        clients.iter_mut().for_each(|client| server.connect_client(client));
        let connections = clients.iter().map(|app| **app.world().resource::<TestClientEntity>()).collect();
        Self {
            script,
            server,
            clients,
            connections,
            up: Post::new(LAG),
            down: Post::new(LAG),
            totals: Totals::default(),
        }
    }
}

impl Side for Entities<'_> {
    fn tick(&mut self, tick: usize, salvos: &[Salvo], meter: &mut Meter) -> anyhow::Result<()> {
        let world = self.server.world_mut();
        let mut messages = world.resource_mut::<ServerMessages>();
        for (&connection, packets) in self.connections.iter().zip(self.up.deliver(tick)) {
            packets.into_iter().for_each(|(channel, bytes)| messages.insert_received(connection, channel, bytes));
        }
        let mut game = world.resource_mut::<ecs::Game>();
        (game.hitboxes, game.sending) = (Arc::new(self.script.hitboxes(tick)), LAG.server_sends(tick));
        world.insert_resource(missile::Quarries::new(
            self.script.poses(tick.saturating_sub(1)),
            self.script.poses(tick),
        ));
        meter.server(|| {
            for salvo in salvos {
                let bundle =
                    missile::bundle(self.server.world(), narrow(salvo.origin), narrow(salvo.direction), salvo.target);
                self.server.world_mut().spawn(bundle);
            }
            self.server.update();
        });
        self.totals.fired += salvos.len();
        self.totals.hits = self.server.world().resource::<Tally>().findings.hits.len();
        for (connection, channel, bytes) in self.server.world_mut().resource_mut::<ServerMessages>().drain_sent() {
            self.totals.bytes += bytes.len() as u64;
            let player = self.connections.iter().position(|&known| known == connection).context("an unknown client")?;
            self.down.send(tick, player, (channel, bytes));
        }

        for (player, (client, packets)) in self.clients.iter_mut().zip(self.down.deliver(tick)).enumerate() {
            let mut messages = client.world_mut().resource_mut::<ClientMessages>();
            packets.into_iter().for_each(|(channel, bytes)| messages.insert_received(channel, bytes));
            client.update();
            for packet in client.world_mut().resource_mut::<ClientMessages>().drain_sent() {
                self.up.send(tick, player, packet);
            }
        }
        Ok(())
    }

    fn in_the_air(&mut self) -> usize {
        missile::count(self.server.world_mut())
    }

    fn totals(&self) -> Totals {
        self.totals
    }
}

/// Plays some ticks, and keeps the air full. Gives how many were in it on average.
fn play(
    side: &mut dyn Side,
    rng: &mut Rng,
    script: &Script,
    ticks: std::ops::Range<usize>,
    meter: &mut Meter,
) -> anyhow::Result<f64> {
    let mut sum = 0;
    for tick in ticks.clone() {
        let live = side.in_the_air();
        let salvos: Vec<_> =
            (0..IN_THE_AIR.saturating_sub(live).min(MOST_IN_A_TICK)).map(|_| Salvo::next(rng, script, tick)).collect();
        side.tick(tick, &salvos, meter)?;
        sum += live;
    }
    Ok(sum as f64 / ticks.len() as f64)
}

pub fn measure(stage: &Stage) -> anyhow::Result<Section> {
    let stage = &stage.with_weapons(WEAPON)?;
    let script = &Script::new(stage, &[], 0, WARM_UP + ROUNDS * ROUND)?;
    let mut sides: [(Box<dyn Side>, Rng); 2] =
        [(Box::new(Ours::new(script)?), Rng::with_seed(1)), (Box::new(Entities::new(script)), Rng::with_seed(1))];
    for (side, rng) in &mut sides {
        play(&mut **side, rng, script, 0..WARM_UP, &mut Meter::stopped())?;
    }
    let before = sides.each_ref().map(|(side, _)| side.totals());
    let mut microseconds = [Vec::new(), Vec::new()];
    for round in 0..ROUNDS {
        for index in turns(sides.len(), round) {
            let ((side, rng), mut meter) = (&mut sides[index], Meter::running());
            let start = WARM_UP + round * ROUND;
            let live = play(&mut **side, rng, script, start..start + ROUND, &mut meter)?;
            ensure!(live > 0.97 * IN_THE_AIR as f64, "{live:.0} missiles in the air, not {IN_THE_AIR}");
            microseconds[index].push(meter.server.seconds * 1e6 / ROUND as f64);
        }
    }

    let missile_seconds = (IN_THE_AIR * PLAYERS * ROUNDS * ROUND) as f64 / TICK_RATE;
    let mut table =
        Table::new(["scheme", "server, µs a tick", "bytes a second, for a missile and a viewer", "% that hit"]);
    let (mut details, mut figures) = (json!({}), Vec::new());
    for (index, name) in ["ours", "replicated"].into_iter().enumerate() {
        let (totals, tick) = (sides[index].0.totals(), Spread::of(microseconds[index].iter().copied()));
        let bytes = (totals.bytes - before[index].bytes) as f64 / missile_seconds;
        let hit_share = (totals.hits - before[index].hits) as f64 / (totals.fired - before[index].fired) as f64;
        table.row(name, [tick.to_string(), number(bytes), number(100.0 * hit_share)]);
        details[name] = json!({ "tick_us": tick, "bytes_per_second": bytes, "hit_share": hit_share });
        figures.push((bytes, hit_share));
    }
    // Each has its own steering, so their hits differ. But neither may be cheap for being blind.
    let (ours, theirs) = (figures[0].1, figures[1].1);
    ensure!(ours > 0.5 * theirs && theirs > 0.5 * ours, "{ours:.2} of ours hit, and {theirs:.2} of theirs");

    let ratio = Spread::of(microseconds[1].iter().zip(&microseconds[0]).map(|(theirs, ours)| theirs / ours));
    let mut section = Section::new("missiles", format!("Missiles: median (quartiles) of {ROUNDS} rounds.\n\n{table}"));
    section.ratios =
        vec![Headline::new("missiles_vs_replicated", "missiles: server time, replicated over ours", ratio)];
    section.limits = vec![Headline::exact("bytes_per_missile", "missiles: our bytes a second for each", figures[0].0)];
    section.details = details;
    Ok(section)
}
