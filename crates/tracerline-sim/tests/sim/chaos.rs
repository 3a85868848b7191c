//! Random loss, repeats, reordering, stalls, clock jumps, joins and leaves. Odd seeds have claims, with screens that
//! differ from the record and some forged claims. Half of either kind have abilities, with random changes, decisions
//! and commands. `TRACERLINE_SEEDS=0..10000` plays more.

#[path = "../meddler/mod.rs"]
mod meddler;

use std::collections::{HashMap, HashSet};

use fastrand::Rng;
use tracerline::*;
use tracerline_level::{Mesh, Part, TriangleLevel};
use tracerline_sim::{BUILT_IN_WEAPONS, LinkQuality, Pipe};

use crate::audit::{Audit, Damage};
use crate::decals::Decals;
use meddler::{ABILITIES, Meddler, assert_taken_or_refused, count_changes, props};

const SEATS: u32 = 4;
const DOOR: ActorId = ActorId(100);
const STORM_TICKS: u32 = 240;
const CALM_TICKS: u32 = 600;
/// A relaunch can keep a pellet up for its whole lifetime, and children follow it.
const CALM_TICKS_WITH_ABILITIES: u32 = 840;
const BODY: [Hitbox; 1] = [Hitbox::capsule(Zone::named("body"), [0.0; 3], [0.0, -1.0, 0.0], 0.5)];
const PANEL: [Hitbox; 1] = [Hitbox::cuboid(Zone::named("door"), [0.0; 3], [0.05, 1.5, 1.5], [0.0, 0.0, 0.0, 1.0])];

struct Player {
    id: ActorId,
    client: Client,
    audit: Audit,
    level: TriangleLevel,
    pane_solid: bool,
    up: Pipe<Vec<u8>>,
    down: Pipe<Vec<u8>>,
    delay: f64,
    stalled_until: f64,
    /// Its screen draws the others this long before its view time, and this far above the record.
    sees_late: f64,
    sees_high: f64,
    held: Option<WeaponId>,
    fired: HashMap<ShotId, f64>,
    in_order: Vec<ShotId>,
    /// What the server decided about this connection's shots: whether each was accepted, and its hits.
    judged: HashMap<ShotId, bool>,
    damage: HashSet<Damage>,
}

struct Chaos {
    random: Rng,
    start: f64,
    has_claims: bool,
    /// Every link has this ping and no other fault, and the level stands. Then no decal may lie behind a victim.
    steady_ping: Option<f64>,
    decals: Decals,
    claimed_hits: usize,
    /// Given if the match has abilities.
    meddler: Option<Meddler>,
    flight_changes: [usize; 7],
    /// The hits of children and of pellets that changed hands, with their owners.
    credited: HashSet<(ActorId, Damage)>,
    weapons: Weapons,
    server: Server,
    level: TriangleLevel,
    pane: Part,
    /// The times at which the pane broke or was mended.
    changes: Vec<f64>,
    players: Vec<Option<Player>>,
    accepted: HashSet<ShotId>,
    ended: HashSet<(ShotId, u16)>,
    bounces: HashSet<(ShotId, u16, ActorId)>,
    damage: HashSet<Damage>,
}

fn eye(id: u32, time: f64) -> [f64; 3] {
    let angle = 1.57 * f64::from(id) + 0.3 * time.rem_euclid(200.0 * std::f64::consts::PI);
    [9.0 * angle.cos(), 1.6, 9.0 * angle.sin()]
}

fn poses(time: f64, has_props: bool) -> Vec<Target<'static>> {
    let mut door = Target::new(DOOR, [3.0, 1.5, 3.0 * time.sin()], &PANEL);
    door.material = Some(Material::named("wood"));
    (0..SEATS)
        .map(|id| Target::new(ActorId(id), eye(id, time), &BODY))
        .chain([door])
        .chain(props(time).filter(|_| has_props))
        .collect()
}

/// A claim on anybody, at any moment of the time in which the weapon crosses the yard.
fn forge(random: &mut Rng, client: &mut Client, shot: &Shot) {
    let weapon = client.weapons().get(shot.weapon()).unwrap();
    let age = match weapon.speed {
        Speed::Finite(speed) => (20.0 / speed).min(weapon.lifetime) * random.f64(),
        _ => 0.0,
    };
    let (pellet, target) = (random.u16(..weapon.pellets as u16), random.u32(..=SEATS));
    let target = if target == SEATS { DOOR } else { ActorId(target) };
    let (life, zone) = (u32::from(random.u8(..8) == 0), if random.u8(..8) == 0 { &PANEL } else { &BODY }[0].zone);
    client.forge_claim(shot, pellet, age, (target, life), zone).unwrap();
}

fn yard() -> (TriangleLevel, Part) {
    let mut mesh = Mesh::new();
    let mut add = |material, min, max| mesh.add_box(material, Bounds { min, max }).unwrap();
    add("ground", [-40.0, -1.0, -40.0], [40.0, 0.0, 40.0]);
    add("concrete", [14.0, 0.0, -20.0], [15.0, 6.0, 20.0]);
    add("wood", [-2.0, 0.0, 3.0], [1.0, 3.0, 3.05]);
    let pane = add("wood", [-3.05, 0.0, -3.0], [-3.0, 3.0, 3.0]);
    (TriangleLevel::new(&mesh), pane)
}

impl Chaos {
    fn new(seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let has_abilities = seed % 4 >= 2;
        let weapons =
            Weapons::from_toml([BUILT_IN_WEAPONS, if has_abilities { ABILITIES } else { "" }].concat()).unwrap();
        let mut settings = ServerSettings::default();
        (settings.resolver.max_pellets, settings.link.max_clients) = (1024, SEATS as usize);
        (settings.link.max_packet_bytes, settings.link.max_news) = (random.usize(256..=900), 64 << random.u32(0..6));
        settings.relevance = (random.u8(..4) == 0).then_some(5.0);
        let has_claims = seed % 2 == 1;
        settings.resolver.claims = has_claims.then(ClaimSettings::default);
        let (level, pane) = yard();
        Self {
            has_claims,
            steady_ping: (seed % 8 == 1).then(|| 0.3 * random.f64()),
            decals: Decals::default(),
            claimed_hits: 0,
            meddler: has_abilities.then(|| Meddler::new(seed, &weapons, SEATS)),
            flight_changes: [0; 7],
            credited: HashSet::new(),
            start: [0.0, -3.0, 2_000_000.0][random.usize(..3)],
            server: Server::new(weapons.clone(), settings).unwrap(),
            players: (0..SEATS).map(|_| None).collect(),
            changes: Vec::new(),
            accepted: HashSet::new(),
            ended: HashSet::new(),
            bounces: HashSet::new(),
            damage: HashSet::new(),
            random,
            weapons,
            level,
            pane,
        }
    }

    fn any_link(&mut self) -> LinkQuality {
        let mut link = LinkQuality::default();
        if let Some(ping) = self.steady_ping {
            link.ping = ping;
            return link;
        }
        (link.ping, link.jitter) = (0.3 * self.random.f64(), 0.12 * self.random.f64());
        (link.loss, link.duplicate) = ([0.0, 0.05, 0.2, 0.5, 1.0][self.random.usize(..5)], 0.3 * self.random.f64());
        link
    }

    /// Requests of the seat's last connection may still be on their way, and reach the server after the new one began.
    fn join(&mut self, id: ActorId) {
        let up = self.players[id.0 as usize].take().map(|old| {
            self.server.leave(id).unwrap();
            old.up
        });
        self.server.join(id).unwrap();
        self.server.give(id, &self.weapons.iter().map(|(id, _)| id).collect::<Vec<_>>()).unwrap();
        let mut settings = ClientSettings::default();
        (settings.pool.capacity, settings.pool.max_pellets) = (1 << self.random.u32(0..8), 1024);
        (settings.link.max_packet_bytes, settings.link.max_deliveries) = (256, 4096);
        let (link, seed) = (self.any_link(), self.random.u64(..));
        let [sees_late, sees_high] =
            [0.2, 0.3].map(|most| if self.has_claims { most * self.random.f64().powi(2) } else { 0.0 });
        self.players[id.0 as usize] = Some(Player {
            id,
            client: Client::new(self.weapons.clone(), settings).unwrap(),
            audit: Audit::default(),
            level: yard().0,
            pane_solid: true,
            up: up.unwrap_or(Pipe::new(link, seed)),
            down: Pipe::new(link, !seed),
            delay: 0.1 + 0.5 * link.ping,
            stalled_until: f64::NEG_INFINITY,
            sees_late,
            sees_high,
            held: None,
            fired: HashMap::new(),
            in_order: Vec::new(),
            judged: HashMap::new(),
            damage: HashSet::new(),
        });
    }

    fn disturb(&mut self, now: f64) {
        let (id, link) = (ActorId(self.random.u32(..SEATS)), self.any_link());
        match (self.random.u32(..200), &mut self.players[id.0 as usize]) {
            (0..40, None) | (0, Some(_)) => self.join(id),
            (1, seat @ Some(_)) => {
                *seat = None;
                self.server.leave(id).unwrap();
            }
            (2..8, Some(player)) => player.up.quality = link,
            (8..14, Some(player)) => player.down.quality = link,
            (14..20, _) if self.steady_ping.is_some() => {}
            (14..16, Some(player)) => player.stalled_until = now + 2.5 * self.random.f64().powi(2),
            (16..18, Some(player)) => {
                player.delay = 0.05 + 0.4 * self.random.f64();
                player.client.jump_to(now - player.delay).unwrap();
            }
            (18..20, _) => {
                self.changes.push(now);
                let bounds = self.level.set_solid(self.pane, self.changes.len().is_multiple_of(2)).unwrap();
                self.server.level_changed(bounds).unwrap();
            }
            (20..60, Some(player)) => {
                let count = self.weapons.len() as u16;
                player.held = Some(WeaponId(self.random.u16(..count + 2))).filter(|weapon| weapon.0 < count);
            }
            _ => {}
        }
        if let Some(meddler) = &mut self.meddler
            && let Some((shot, pellet, time, change)) = meddler.order(self.server.projectiles_at(now).unwrap(), now)
        {
            self.server.change(shot, pellet, time, change).unwrap();
        }
    }

    fn serve(&mut self, now: f64, sends: bool) {
        for player in self.players.iter_mut().flatten() {
            while let Some(packet) = player.up.receive(now) {
                assert!(matches!(self.server.receive(player.id, &packet), Ok(()) | Err(Error::Full { .. })));
            }
        }
        if sends {
            self.server.record(now, &poses(now, self.meddler.is_some())).unwrap();
        }
        match &mut self.meddler {
            Some(meddler) => self.server.step_with(now, &mut self.level, meddler).unwrap(),
            None => self.server.step(now, &mut self.level).unwrap(),
        }
        count_changes(self.server.events(), &mut self.flight_changes);
        for event in self.server.events() {
            self.decals.server_event(event);
            match *event {
                Event::Shot { shot, .. } if shot.id().shooter == ActorId::CHILDREN => {
                    assert!(self.accepted.insert(shot.id()), "{shot:?} is fired twice");
                }
                Event::Changed(Changed { source, kind: ChangeOutcome::Ended | ChangeOutcome::Burst, .. }) => {
                    assert!(self.ended.insert((source.shot, source.pellet)), "{event:?} is a second ending");
                }
                Event::Shot { shot, .. } | Event::Refused { shot, .. } => {
                    let accepted = matches!(event, Event::Shot { .. });
                    assert!(!accepted || self.accepted.insert(shot.id()), "{shot:?} is accepted twice");
                    let player = self.players[shot.id().shooter.0 as usize].as_mut().unwrap();
                    assert!(player.fired.contains_key(&shot.id()), "{shot:?} is from another connection");
                    assert_eq!(player.judged.insert(shot.id(), accepted), None, "{shot:?} is judged twice");
                    let wait = now - player.fired[&shot.id()];
                    // An honest shot is refused only if it is itself late, and could not have been fired any later.
                    if let Event::Refused { reason, .. } = event {
                        let is_for_lateness = matches!(reason, Reason::Stale | Reason::Rate | Reason::Origin);
                        assert!(is_for_lateness && wait > 0.4, "{event:?} at {now}");
                    }
                }
                Event::Hit(hit) => {
                    let damage = (hit.source.shot, hit.source.pellet, hit.target, hit.splash);
                    assert!(self.damage.insert(damage), "{hit:?} is dealt twice");
                    self.claimed_hits += usize::from(hit.claimed);
                    if hit.source.owner != hit.source.shot.shooter {
                        self.credited.insert((hit.source.owner, damage));
                        continue;
                    }
                    let player = self.players[hit.source.shot.shooter.0 as usize].as_mut();
                    if let Some(player) = player.filter(|player| player.judged.get(&hit.source.shot) == Some(&true)) {
                        player.damage.insert(damage);
                    } else if self.meddler.is_some() {
                        // A relaunch may have given it to whoever has its shooter's id now.
                        self.credited.insert((hit.source.owner, damage));
                    }
                }
                Event::Strike(Strike { source, mover: Some(body), outcome: Outcome::Bounced, .. }) => {
                    self.bounces.insert((source.shot, source.pellet, body));
                }
                Event::Dropped { .. } => panic!("{event:?}"),
                _ => {}
            }
        }
        if sends {
            self.server
                .send(|to, packet| self.players[to.0 as usize].as_mut().unwrap().down.send(now, packet.to_vec()));
        }
    }

    fn draw(&mut self, now: f64, sends: bool) {
        for player in self.players.iter_mut().flatten().filter(|player| player.stalled_until <= now) {
            let (client, view_time) = (&mut player.client, now - player.delay);
            while let Some(packet) = player.down.receive(now) {
                client.receive(&packet).unwrap();
            }
            let solid = self.changes.iter().filter(|&&time| time <= view_time).count().is_multiple_of(2);
            if std::mem::replace(&mut player.pane_solid, solid) != solid {
                client.level_changed(player.level.set_solid(self.pane, solid).unwrap()).unwrap();
            }
            if let Some(weapon) = player.held.filter(|_| client.id().is_some()) {
                let (from, to) = (eye(player.id.0, view_time), eye(player.id.0 + self.random.u32(1..SEATS), view_time));
                let direction = [0, 1, 2].map(|axis| to[axis] - from[axis] + 1.5 * (self.random.f64() - 0.6));
                let mut fire = Fire::new(weapon, view_time, from, direction);
                self.meddler.iter_mut().for_each(|meddler| meddler.aim(&mut fire));
                let shots = client.trigger(true, &fire).unwrap().to_vec();
                for shot in shots {
                    player.fired.insert(shot.id(), shot.time());
                    player.in_order.push(shot.id());
                    while self.has_claims && self.random.u8(..5) == 0 {
                        forge(&mut self.random, client, &shot);
                    }
                }
            }
            match self.meddler.as_mut().and_then(|meddler| meddler.command(&player.in_order)) {
                Some((shot, Some(point))) => assert_taken_or_refused(client.steer(shot, point)),
                Some((shot, None)) => assert_taken_or_refused(client.detonate(shot, view_time)),
                None => {}
            }
            client.trace(view_time, &mut player.level).unwrap();
            let mut poses = poses(view_time - player.sees_late, self.meddler.is_some());
            poses.iter_mut().for_each(|pose| pose.position[1] += player.sees_high);
            let mut frame = Frame::new(view_time, &poses);
            frame.body_time = now + 0.5 * player.up.quality.ping;
            client.update(&frame).unwrap();
            player.audit.frame(client);
            self.decals.frame(client);
            if sends {
                client.send(|packet| player.up.send(now, packet.to_vec()));
            }
        }
    }

    /// Returns how many hits there were, how many of them were claimed, and the count of each kind of change.
    fn play(mut self) -> (usize, usize, [usize; 7]) {
        let calm_ticks = if self.meddler.is_some() { CALM_TICKS_WITH_ABILITIES } else { CALM_TICKS };
        let calm_loss = if self.steady_ping.is_some() { 0.0 } else { 0.02 };
        for tick in 0..STORM_TICKS + calm_ticks {
            let now = self.start + f64::from(tick) / 60.0;
            if tick < STORM_TICKS {
                self.disturb(now);
            } else {
                for player in self.players.iter_mut().flatten() {
                    (player.held, player.up.quality.loss, player.down.quality.loss) = (None, calm_loss, calm_loss);
                }
            }
            self.serve(now, tick % 2 == 0);
            self.draw(now, tick % 2 == 0);
        }
        assert_eq!(self.server.in_flight(), 0, "no pellet flies or waits");
        if self.steady_ping.is_some() {
            assert_eq!(self.decals.behind_victims(), [] as [&Impact; 0]);
        }
        for Player { id, client, audit, fired, judged, damage, .. } in self.players.iter().flatten() {
            assert_eq!((fired.len(), client.unanswered(), client.tracers()), (judged.len(), 0, &[][..]));
            assert_eq!(damage.difference(&audit.confirmed).next(), None, "each hit is confirmed");
            for other in audit.confirmed.difference(damage) {
                assert!(self.credited.contains(&(*id, *other)), "{other:?} is confirmed to one who does not own it");
            }
            assert_eq!(
                audit.refused,
                judged.iter().filter(|(_, accepted)| !**accepted).map(|(shot, _)| *shot).collect()
            );
            for impact in audit.impacts.values().flatten() {
                let Source { shot, pellet, .. } = impact.source;
                assert!(!audit.refused.contains(&shot), "{impact:?} of a refused shot is left");
                if let (Struck::Target(target), Outcome::Bounced) = (impact.struck, impact.outcome) {
                    assert!(self.bounces.contains(&(shot, pellet, target)), "{impact:?} is false, and is left");
                } else if let Struck::Target(target) = impact.struck {
                    assert!(self.damage.contains(&(shot, pellet, target, false)), "{impact:?} is false, and is left");
                }
            }
        }
        (self.damage.len(), self.claimed_hits, self.flight_changes)
    }
}

#[test]
fn the_invariants_hold_in_chaos() {
    // In these a repair tells again of a shot that has since ended on the screen.
    const LATE_REPAIRS: [u64; 4] = [218, 251, 342, 470];
    let chosen = std::env::var("TRACERLINE_SEEDS").ok();
    let seeds = chosen.as_deref().unwrap_or("0..150");
    let (first, end) = seeds.split_once("..").expect("TRACERLINE_SEEDS is a range such as 0..10000");
    let [first, end] = [first, end].map(|seed| seed.parse::<u64>().unwrap());
    let (mut hits, mut claimed, mut failed) = (0, 0, Vec::new());
    let mut changes = [0; 7];
    for seed in (first..end).chain(LATE_REPAIRS.into_iter().filter(|_| chosen.is_none())) {
        match std::panic::catch_unwind(|| Chaos::new(seed).play()) {
            Ok(found) => {
                (hits, claimed) = (hits + found.0, claimed + found.1);
                changes = std::array::from_fn(|kind| changes[kind] + found.2[kind]);
            }
            Err(_) => {
                eprintln!("seed {seed} failed; TRACERLINE_SEEDS={seed}..{} plays it alone", seed + 1);
                failed.push(seed);
            }
        }
    }
    assert!(failed.is_empty(), "seeds {failed:?} failed");
    // One seed alone may have no claims.
    assert!(hits > 0 && (claimed > 0 || end - first < 8), "{claimed} of {hits} hits were claimed");
    assert!(!changes.contains(&0) || end - first < 50, "a kind of change never came: {changes:?}");
}
