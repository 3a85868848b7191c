//! The code of docs/guide.md.

use std::collections::{BTreeMap, VecDeque};

use glam::DVec3;
use tracerline::*;

pub fn weapons() -> Result<Weapons, FileError> {
    Weapons::from_toml(
        r#"
        [weapon.rifle]
        speed = 900
        damage = 10
        rate = 600
        zones = { head = 2 }
        impacts = { default = "dust", target = "blood" }
        "#,
    )
}

/// Flat ground at y = 0, and a wall at x = 40.
pub struct Yard;

impl Level for Yard {
    fn cast(&mut self, rays: &[Ray], hits: &mut [Option<RayHit>]) {
        for (ray, nearest) in rays.iter().zip(hits) {
            for (axis, place, material) in [(1, 0.0, "earth"), (0, 40.0, "concrete")] {
                let distance = (place - ray.origin[axis]) / ray.direction[axis];
                let reach = nearest.map_or(ray.length, |hit| hit.distance);
                if (0.0..=reach).contains(&distance) {
                    *nearest = Some(RayHit::new(distance, DVec3::AXES[axis].into(), Material::named(material), 0));
                }
            }
        }
    }
}

/// What the game replicates of a player.
#[derive(Clone, Copy)]
pub struct Player {
    pub id: ActorId,
    pub feet: DVec3,
    /// One more at each respawn.
    pub life: u32,
}

const HITBOXES: &[Hitbox] = &[
    Hitbox::sphere(Zone::named("head"), [0.0, 1.65, 0.0], 0.15),
    Hitbox::capsule(Zone::named("body"), [0.0, 0.3, 0.0], [0.0, 1.2, 0.0], 0.3),
];

impl Player {
    pub fn target(&self) -> Target<'static> {
        let mut target = Target::new(self.id, self.feet.into(), HITBOXES);
        target.eye = (self.feet + DVec3::Y * 1.65).into();
        target.life = self.life;
        target
    }
}

/// The rounds that each player has left.
#[derive(Default)]
pub struct Ammunition(pub BTreeMap<ActorId, u32>);

impl Rules for Ammunition {
    fn judge(&mut self, request: &mut Request) {
        match self.0.get_mut(&request.shot().id().shooter) {
            Some(rounds @ 1..) => *rounds -= 1,
            _ => request.refuse(),
        }
    }
}

pub struct GameServer {
    pub server: Server,
    pub ammunition: Ammunition,
    pub damage_taken: BTreeMap<ActorId, f64>,
}

impl GameServer {
    pub fn tick(&mut self, now: f64, players: &[Player], send: impl FnMut(ActorId, &[u8])) -> Result<(), Error> {
        let targets: Vec<Target> = players.iter().map(Player::target).collect();
        self.server.record(now, &targets)?;
        self.server.step_with(now, &mut Yard, &mut self.ammunition)?;
        for event in self.server.events() {
            // A late shot can hit a player who has respawned since.
            if let Event::Hit(hit) = event
                && players.iter().any(|player| player.id == hit.target && player.life == hit.life)
            {
                *self.damage_taken.entry(hit.target).or_default() += hit.damage;
            }
        }
        self.server.send(send);
        Ok(())
    }
}

/// How far the screen stays behind the snapshots as they arrive, so that it has one on each side.
const INTERPOLATION_DELAY: f64 = 0.1;

pub struct Snapshots {
    clock: ViewClock,
    /// Each with its server time, oldest first.
    received: VecDeque<(f64, Vec<Player>)>,
}

impl Snapshots {
    pub fn new() -> Result<Self, Error> {
        Ok(Self { clock: ViewClock::new(INTERPOLATION_DELAY)?, received: VecDeque::new() })
    }

    pub fn receive(&mut self, local_time: f64, server_time: f64, players: Vec<Player>) -> Result<(), Error> {
        if self.received.back().is_none_or(|(newest, _)| server_time > *newest) {
            self.received.push_back((server_time, players));
        }
        self.clock.observe(local_time, server_time)
    }

    /// The players as they were at `view_time`. Draw these.
    fn players_at(&mut self, view_time: f64) -> Vec<Player> {
        while self.received.get(1).is_some_and(|(time, _)| *time <= view_time) {
            self.received.pop_front();
        }
        let Some((start, before)) = self.received.front() else { return Vec::new() };
        let Some((end, after)) = self.received.get(1) else { return before.clone() };
        let fraction = ((view_time - start) / (end - start)).max(0.0);
        let moved = |old: &Player| match after.iter().find(|new| (new.id, new.life) == (old.id, old.life)) {
            Some(new) => Player { feet: old.feet.lerp(new.feet, fraction), ..*old },
            None => *old,
        };
        before.iter().map(moved).collect()
    }
}

pub struct GameClient {
    pub client: Client,
    pub snapshots: Snapshots,
    pub weapon: WeaponId,
    /// The last frame's, if there was one on this connection.
    pub view_time: Option<f64>,
}

pub struct Input {
    pub trigger_down: bool,
    pub eye: [f64; 3],
    pub aim: [f64; 3],
}

impl GameClient {
    pub fn frame(&mut self, local_time: f64, input: &Input, send: impl FnMut(&[u8])) -> Result<(), Error> {
        // Until the server has been heard from, there is no time to draw and nobody to fire as.
        let (Some(view), Some(_)) = (self.snapshots.clock.advance(local_time)?, self.client.id()) else {
            return Ok(());
        };
        if view.jumped || self.view_time.is_none() {
            self.client.jump_to(view.time)?;
        }
        self.view_time = Some(view.time);
        let drawn: Vec<Target> = self.snapshots.players_at(view.time).iter().map(Player::target).collect();

        self.client.trigger(input.trigger_down, &Fire::new(self.weapon, view.time, input.eye, input.aim))?;
        self.client.trace(view.time, &mut Yard)?;
        self.client.update(&Frame::new(view.time, &drawn))?;
        self.client.send(send);
        Ok(())
    }
}

pub fn show(client: &Client, mut streak: impl FnMut([f32; 3], [f32; 3]), mut play: impl FnMut(&'static str)) {
    for tracer in client.tracers() {
        streak(tracer.tail, tracer.head);
    }
    for effect in client.effects() {
        match effect {
            Effect::Muzzle { .. } => play("flash"),
            Effect::Impact(impact) if impact.cue == Cue::named("blood") => play("blood"),
            Effect::Impact(_) => play("dust"),
            Effect::Confirm { .. } => play("hit marker"),
            Effect::Retract { .. } => play("remove the decal"),
            Effect::Refuse { .. } => play("dry click"),
            _ => {}
        }
    }
}

impl GameServer {
    pub fn new(weapons: Weapons, screens_are_exact: bool) -> Result<Self, Error> {
        let mut settings = ServerSettings::default();
        if !screens_are_exact {
            settings.resolver.claims = Some(ClaimSettings::default());
        }
        let server = Server::new(weapons, settings)?;
        Ok(Self { server, ammunition: Ammunition::default(), damage_taken: BTreeMap::new() })
    }
}

impl GameServer {
    pub fn connected(&mut self, id: ActorId, loadout: &[WeaponId]) -> Result<(), Error> {
        // The transport may not have noticed yet that the last connection is gone.
        if self.server.client_counts(id).is_some() {
            self.server.leave(id)?;
        }
        self.server.join(id)?;
        self.ammunition.0.entry(id).or_insert(30);
        self.server.give(id, loadout)
    }
}

impl GameClient {
    pub fn reconnected(&mut self) -> Result<(), Error> {
        // A restarted server's clock may have gone back, which a `ViewClock` never does.
        (self.snapshots, self.view_time) = (Snapshots::new()?, None);
        Ok(())
    }
}
