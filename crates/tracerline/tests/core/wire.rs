//! Quantising, damaged bytes, and the bytes of each version.

use std::fmt::Write;

use fastrand::Rng;
use glam::DVec3;
use tracerline::*;

use crate::mock_level::{Blocks, Habit};
use crate::rig::*;

#[test]
fn quantising_stays_within_its_bounds_far_out_and_after_weeks() {
    let (weapons, mut random) = (gun(RIFLE), Rng::with_seed(1));
    for _ in 0..50_000 {
        let time = 8.0 * 7.0 * 86_400.0 * random.f64();
        let [origin, direction] = [32_000.0, 1.0].map(|size| [(); 3].map(|()| size * (2.0 * random.f64() - 1.0)));
        let (fired, mut bytes) =
            (shot(&weapons, ActorId(random.u32(..)), &Fire::new(GUN, time, origin, direction)), vec![]);
        fired.to_bytes(&weapons, &mut bytes).unwrap();
        assert_eq!(Shot::from_bytes(&weapons, &bytes), Ok(fired));
        let down_range = |from, along| (DVec3::from(from) + DVec3::from(along).normalize() * 1000.0).into();
        assert!(distance(fired.origin(), origin) < 0.005 && (fired.time() - time).abs() < 0.00025);
        assert!(distance(down_range(fired.origin(), fired.direction()), down_range(origin, direction)) < 0.01);
    }
}

/// A short match with every kind of message. The link has no delay, so that nothing is repeated for long.
fn every_message() -> Rig {
    let mut settings = ServerSettings::default();
    settings.resolver.environment.wind = [1.0, 0.0, 0.0];
    settings.resolver.claims = Some(ClaimSettings::default());
    let keys = "speed = 100\nmin_speed = 50\ndamage = 25\nspread = 0.1\ninherit_velocity = 1\npenetration = 1
        splash = { radius = 2, damage = 5 }\n[material.wood]\nresistance = 1";
    let mut rig = Rig::with(gun(keys), settings);
    rig.delay = 0;
    rig.level = Blocks::walls(Habit::BackFaces, &[(10.0, 10.1, "wood")]);
    rig.run(5);
    // The welcome, and what follows from here.
    rig.packets.drain(1..);
    rig.fire(|_| {});
    rig.run(6);
    rig.fire(|fire| {
        (fire.style, fire.spread_scale, fire.speed, fire.velocity) = (Some(Style(7)), 0.5, Some(60.0), [1.0, 0.0, 0.0]);
    });
    rig.fire(|fire| fire.ignore_rate = true);
    rig.server.level_changed(rig.level.blocks[0].0).unwrap();
    rig.run(20);
    // A miss that the server has to wait for.
    rig.fire(|fire| (fire.direction, fire.speed) = ([20.0, 0.0, 0.6], Some(50.0)));
    rig.level.blocks.extend(Blocks::walls(Habit::BackFaces, &[(22.0, 30.0, "steel")]).blocks);
    rig.run(45);
    rig
}

#[test]
fn the_bytes_of_this_version_are_pinned() {
    let rig = every_message();
    let (mut shot, mut text) = (Vec::new(), String::new());
    rig.accepted()[1].to_bytes(rig.server.weapons(), &mut shot).unwrap();
    let packets = rig.packets.iter().filter(|(id, up, _)| *id == ANN || (*id == BOB && !up));
    let lines = packets.map(|(id, up, bytes)| (format!("{} {}", if *up { "from" } else { "to" }, id.0), bytes));
    for (label, bytes) in lines.chain([("shot".into(), &shot)]) {
        writeln!(text, "{label} {}", bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>()).unwrap();
    }
    let path = format!("{}/tests/golden/protocol-{PROTOCOL_VERSION}.txt", env!("CARGO_MANIFEST_DIR"));
    let golden = std::fs::read_to_string(&path).unwrap_or_default();
    assert!(golden.lines().eq(text.lines()), "a change of format needs a new version. {path} differs from:\n{text}");
}

#[test]
fn a_damaged_packet_is_dropped_whole_and_counted() {
    let mut rig = Rig::new(RIFLE);
    (rig.player(ANN).is_heard, rig.player(BOB).hears) = (false, false);
    rig.fire(|_| {});
    let turret = shot(rig.server.weapons(), ActorId(9), &rig.aim());
    rig.server.fire(&turret, &Terms::default()).unwrap();
    rig.run(1);
    let last = |who, up| rig.packets.iter().rfind(|packet| (packet.0, packet.1) == (who, up)).unwrap().2.clone();
    let damaged = |packet: Vec<u8>| {
        let cut = (0..packet.len()).map(|length| packet[..length].to_vec());
        cut.chain([[&packet[..], &[0]].concat(), vec![PROTOCOL_VERSION; 9000]]).collect::<Vec<_>>()
    };
    let (requests, shots) = (damaged(last(ANN, true)), damaged(last(BOB, false)));
    for bytes in &requests {
        assert!(matches!(rig.server.receive(ANN, bytes), Err(Error::Malformed(_))));
        rig.server.step(rig.now, &mut NoLevel).unwrap();
        assert_eq!(rig.server.events(), []);
    }
    for bytes in &shots {
        assert!(matches!(rig.player(BOB).client.receive(bytes), Err(Error::Malformed(_))));
    }
    rig.run(20);
    assert_eq!(rig.server.client_counts(ANN).unwrap().bad_packets, requests.len() as u64);
    assert_eq!((rig.player(BOB).client.bad_packets(), rig.seen(BOB, |_| true)), (shots.len() as u64, 0));
}

#[test]
fn flipped_bits_never_panic() {
    let (packets, mut random) = (every_message().packets, Rng::with_seed(2));
    let (mut taken, mut dropped) = (0, 0);
    for _ in 0..40 {
        let mut rig = every_message();
        for (id, up, bytes) in &packets {
            let mut bytes = bytes.clone();
            (0..random.usize(1..4)).for_each(|_| *random.choice(&mut bytes[1..]).unwrap() ^= 1 << random.u32(..8));
            let result = if *up { rig.server.receive(*id, &bytes) } else { rig.player(*id).client.receive(&bytes) };
            *(if result.is_ok() { &mut taken } else { &mut dropped }) += 1;
            rig.now += 0.01;
            rig.server.record(rig.now, &rig.poses).and_then(|()| rig.server.step(rig.now, &mut NoLevel)).unwrap();
            let (time, client) = (rig.view_time(), &mut rig.player(*id).client);
            client.trace(time, &mut NoLevel).and_then(|()| client.update(&Frame::new(time, &[]))).unwrap();
        }
    }
    assert!(taken > 1000 && dropped > 1000, "{taken} taken, {dropped} dropped");
}

#[test]
fn another_version_or_another_weapon_is_named() {
    let mut rig = Rig::new(RIFLE);
    let (other, error) =
        ([PROTOCOL_VERSION + 1, 0, 0], Error::Version { ours: PROTOCOL_VERSION, theirs: PROTOCOL_VERSION + 1 });
    assert_eq!(rig.server.receive(ANN, &other), Err(error.clone()));
    assert_eq!(rig.player(ANN).client.receive(&other), Err(error.clone()));
    assert_eq!(Ending::from_bytes(&other), Err(error.clone()));
    assert_eq!(Shot::from_bytes(&gun(RIFLE), &other), Err(error));

    let mut bytes = Vec::new();
    rig.fire(|_| {}).to_bytes(&gun(RIFLE), &mut bytes).unwrap();
    let missing = Error::MissingWeapon(gun(RIFLE).fingerprint(GUN).unwrap());
    assert_eq!(Shot::from_bytes(&gun("speed = 900\ndamage = 26"), &bytes), Err(missing));
}

#[test]
fn a_sequence_half_a_turn_away_is_ignored() {
    let mut rig = Rig::new(RIFLE);
    rig.delay = 0;
    rig.run(5);
    let mut packet = rig.packets.iter().rfind(|(id, up, _)| *id == BOB && !up).unwrap().2.clone();
    packet[5] ^= 0x80;
    rig.player(BOB).client.receive(&packet).unwrap();
    rig.fire(|_| {});
    rig.run(30);
    assert_eq!(rig.seen(BOB, is_impact), 1);
}
