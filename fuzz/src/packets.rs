//! A real server and two clients, with the fuzzer on the wire of the first.

use std::collections::HashSet;

use tracerline::*;
use tracerline_level::TriangleLevel;

use crate::duel::{ABILITIES, CONTENT, Damage, MAX_PELLETS, WALL, poses};
use crate::turn::Turn;

/// Whose decoder gets the fuzzer's bytes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Direction {
    ToServer,
    ToClient,
}

/// Nothing may panic, a bad packet must be counted, and the server may judge no shot twice.
///
/// The input's first byte turns claims on, unless it is a multiple of 4. From 128 on, it also brings abilities
/// and changes.
pub fn play(direction: Direction, input: &[u8]) {
    let Some((mode, input)) = input.split_first() else { return };
    let has_abilities = *mode >= 128;
    let (weapons, mut level) = if has_abilities { ABILITIES.clone() } else { CONTENT.clone() };
    let (mut server, mut clients) = connect(&weapons, (mode % 4 != 0).then(ClaimSettings::default));
    let (poses, mut damage) = (poses(0.0), Damage::default());
    let (mut judged, mut bad) = (HashSet::new(), 0);
    let mut count = |result: Result<(), Error>| {
        bad += u64::from(matches!(result, Err(Error::Malformed(_) | Error::Version { .. })));
    };
    let mut now = 0.0;
    let mut last_shots = [None; 2];
    for mut turn in Turn::all(input) {
        now += turn.seconds();
        if turn.order & 8 != 0 {
            server.level_changed(WALL).and_then(|()| clients[0].level_changed(WALL)).unwrap();
        }
        server.record(now, &poses).unwrap();
        if has_abilities {
            if let Some((shot, pellet, time, change)) = turn.game_change(server.projectiles_at(now).unwrap(), now) {
                assert!(matches!(server.change(shot, pellet, time, change), Ok(()) | Err(Error::Full { .. })));
            }
            server.step_with(now, &mut level, &mut turn).unwrap();
        } else {
            server.step(now, &mut level).unwrap();
        }
        assert!(server.in_flight() <= 2 * MAX_PELLETS);
        for event in server.events() {
            match event {
                Event::Shot { shot, .. } | Event::Refused { shot, .. } => assert!(judged.insert(shot.id())),
                Event::Hit(hit) => damage.deal(hit),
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
            let mut fire = Fire::new(turn.weapon(), now - 0.05, eye, [3.0 - eye[0], 0.0, 0.0]);
            if has_abilities {
                turn.aim(&mut fire);
            }
            let last_shot = &mut last_shots[id.0 as usize];
            if let Ok([.., shot]) = client.trigger(true, &fire) {
                *last_shot = Some(shot.id());
            }
            match (*last_shot, turn.command()) {
                (Some(shot), Some(point)) => _ = client.steer(shot, point),
                (Some(shot), None) => _ = client.detonate(shot, fire.time),
                (None, _) => {}
            }
            draw(client, &mut level, &Frame::new(now - 0.05, &turn.drawn()));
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

fn connect(weapons: &Weapons, claims: Option<ClaimSettings>) -> (Server, [Client; 2]) {
    let (mut ours, mut theirs) = (ServerSettings::default(), ClientSettings::default());
    (ours.resolver.max_pellets, ours.link.max_clients) = (MAX_PELLETS, 2);
    ours.resolver.claims = claims;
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
