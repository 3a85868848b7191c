//! A real server and two clients, with the fuzzer on the wire of the first.

use std::collections::HashSet;
use std::sync::LazyLock;

use tracerline::*;
use tracerline_level::{Mesh, TriangleLevel};

const MAX_TICKS: usize = 48;
const MAX_PELLETS: usize = 256;
const BODY: [Hitbox; 1] = [Hitbox::sphere(Zone(0), [0.0; 3], 1.0)];
const WEAPONS: &str = "
    weapon.rifle = { speed = 300, damage = 1, range = 60, rate = 1800, penetration = 1, pierce = 1, heat = { per_shot = 1, max = 3, cooling = 9 } }
    weapon.rail = { speed = 'instant', damage = 1, rate = 1800, pellets = 3, spread = 9, ricochet = { angle = 90, count = 2, restitution = 1 } }
    weapon.bomb = { speed = 90, min_speed = 9, damage = 1, rate = 1800, lifetime = 0.3, gravity_scale = 1, inherit_velocity = 1, lead = 1, drag = { model = 'G1', bc = 0.1 }, splash = { radius = 9, damage = 1 } }
    material.wood = { resistance = 1 }";
const WALL: Bounds = Bounds { min: [3.0, -9.0, -9.0], max: [3.1, 9.0, 9.0] };

static CONTENT: LazyLock<(Weapons, TriangleLevel)> = LazyLock::new(|| {
    let mut mesh = Mesh::new();
    mesh.add_box("wood", WALL).unwrap();
    (Weapons::from_toml(WEAPONS).unwrap(), TriangleLevel::new(&mesh))
});

/// Whose decoder gets the fuzzer's bytes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Direction {
    ToServer,
    ToClient,
}

/// Each tick takes an order, an offset, a length and that many bytes from the input.
struct Turn<'a> {
    order: u8,
    offset: usize,
    bytes: &'a [u8],
}

impl<'a> Turn<'a> {
    fn take(input: &mut &'a [u8]) -> Option<Self> {
        let (&[order, offset, length], rest) = input.split_first_chunk()?;
        let (bytes, rest) = rest.split_at(usize::from(length).min(rest.len()));
        *input = rest;
        Some(Self { order, offset: offset.into(), bytes })
    }

    /// Random bytes seldom get past a header, so most orders start from the honest packet.
    fn tamper(&self, honest: &[u8]) -> Vec<u8> {
        let (mut packet, offset) = (honest.to_vec(), self.offset.min(honest.len()));
        match self.order & 3 {
            0 => {}
            1 => packet[offset..].iter_mut().zip(self.bytes).for_each(|(byte, mask)| *byte ^= mask),
            2 => drop(packet.splice(offset.., self.bytes.iter().copied())),
            _ => drop(packet.splice(offset..offset, self.bytes.iter().copied())),
        }
        packet
    }
}

/// Nothing may panic, a bad packet must be counted, and the server may judge no shot twice.
pub fn play(direction: Direction, mut input: &[u8]) {
    let (weapons, mut level) = CONTENT.clone();
    let (mut server, mut clients) = connect(&weapons);
    let poses = [0, 1].map(|id| Target::new(ActorId(id), [6.0 * f64::from(id), 0.0, 0.0], &BODY));
    let (mut judged, mut bad) = (HashSet::new(), 0);
    let mut count = |result: Result<(), Error>| {
        bad += u64::from(matches!(result, Err(Error::Malformed(_) | Error::Version { .. })));
    };
    let mut now = 0.0;
    for turn in std::iter::from_fn(|| Turn::take(&mut input)).take(MAX_TICKS) {
        now += if turn.order & 4 == 0 { 0.04 } else { 0.7 };
        if turn.order & 8 != 0 {
            server.level_changed(WALL).and_then(|()| clients[0].level_changed(WALL)).unwrap();
        }
        server.record(now, &poses).and_then(|()| server.step(now, &mut level)).unwrap();
        assert!(server.in_flight() <= 2 * MAX_PELLETS);
        for event in server.events() {
            match event {
                Event::Shot { shot, .. } | Event::Refused { shot, .. } => assert!(judged.insert(shot.id())),
                Event::Hit(hit) => assert!(hit.damage <= 1.0 && hit.at.iter().all(|part| part.is_finite())),
                _ => {}
            }
        }
        server.send(|to, packet| match (direction, to.0) {
            (Direction::ToClient, 0) => count(clients[0].receive(&turn.tamper(packet))),
            // Whatever one client sends, the other gets sound packets.
            (_, 1) => clients[1].receive(packet).unwrap(),
            _ => _ = clients[0].receive(packet),
        });
        for (client, Target { id, eye, .. }) in clients.iter_mut().zip(poses) {
            let weapon = WeaponId(u16::from(turn.order >> 4 & 3));
            _ = client.trigger(true, &Fire::new(weapon, now - 0.05, eye, [3.0 - eye[0], 0.0, 0.0]));
            draw(client, &mut level, &Frame::new(now - 0.05, &poses));
            client.send(|packet| match (direction, id.0) {
                (Direction::ToServer, 0) => count(server.receive(id, &turn.tamper(packet))),
                _ => _ = server.receive(id, packet),
            });
        }
    }
    match (direction, server.client_counts(ActorId(0))) {
        (Direction::ToServer, Some(record)) => assert_eq!(record.bad_packets, bad),
        (Direction::ToServer, None) => {}
        (Direction::ToClient, _) => assert_eq!(clients[0].bad_packets(), bad),
    }
}

fn connect(weapons: &Weapons) -> (Server, [Client; 2]) {
    let (mut ours, mut theirs) = (ServerSettings::default(), ClientSettings::default());
    (ours.resolver.max_pellets, ours.link.max_clients) = (MAX_PELLETS, 2);
    (ours.link.max_news, ours.link.max_backlog, ours.link.max_packet_bytes) = (64, 64, 256);
    (theirs.pool.capacity, theirs.pool.max_pellets, theirs.link.max_deliveries) = (8, MAX_PELLETS, 4096);
    let mut server = Server::new(weapons.clone(), ours).unwrap();
    let clients = [0, 1].map(ActorId).map(|id| {
        server.join(id).and_then(|()| server.give(id, &[0, 1, 2].map(WeaponId))).unwrap();
        Client::new(weapons.clone(), theirs).unwrap()
    });
    (server, clients)
}

fn draw(client: &mut Client, level: &mut TriangleLevel, frame: &Frame<'_>) {
    client.trace(frame.view_time, level).and_then(|()| client.update(frame)).unwrap();
    let counts = client.pool_counts();
    assert_eq!(client.tracers().len() + counts.free, counts.capacity);
    assert!(
        client.tracers().iter().flat_map(|tracer| tracer.head.iter().chain(&tracer.tail)).all(|part| part.is_finite())
    );
}
