//! The three-player case on the Rust API. Every binding plays it too, and must write the same transcript.
//!
//! C1 (id 1) shoots the host S (id 3) while C2 (id 2) watches. Two seconds later C1 shoots a glass wall, so that the
//! answers to rays matter as well. Lengths are written in centimetres, and the server's times in tenths of a millisecond.
//! Run with `UPDATE_TRANSCRIPT=1` to rewrite `bindings/case/transcript.txt`.

use std::fmt::Write;

use tracerline::*;

const CASE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../bindings/case");
const EYES: [[f64; 3]; 3] = [[0.0, 0.0, 0.0], [10.0, 0.0, 10.0], [30.0, 0.0, 0.0]];
/// Ticks that a packet takes each way, and that the view is behind the server.
const DELAY: [i32; 3] = [3, 2, 0];
const BEHIND: [i32; 3] = [9, 8, 0];
/// C1's frames of firing, and its aims.
const SHOTS: [(i32, [f64; 3]); 2] = [(30, [30.0, 0.0, 0.0]), (150, [3.0, 2.0, -20.0])];

/// The plane z = -20.
struct Wall;

impl Level for Wall {
    fn cast(&mut self, rays: &[Ray], hits: &mut [Option<RayHit>]) {
        for (ray, hit) in rays.iter().zip(hits) {
            let distance = (-20.0 - ray.origin[2]) / ray.direction[2];
            let found = RayHit::new(distance, [0.0, 0.0, 1.0], Material::named("glass"), 7);
            *hit = (0.0..=ray.length).contains(&distance).then_some(found);
        }
    }
}

fn centimetres(vector: [f64; 3]) -> String {
    vector.map(|metres| ((metres * 100.0).round() as i64).to_string()).join(",")
}

fn name(id: u32) -> &'static str {
    ["default", "shatter", "glass", "target", "body"].into_iter().find(|name| Cue::named(name).0 == id).unwrap()
}

fn event_line(event: &Event) -> String {
    let when = |time: f64| (time * 1e4).round();
    match event {
        Event::Shot { shot, .. } => format!("shot time={} shooter={}", when(shot.time()), shot.id().shooter.0),
        Event::Hit(Hit { time, source, target, zone, damage, at, .. }) => format!(
            "hit time={} shooter={} target={} zone={} damage={damage} at={}",
            when(*time),
            source.shot.shooter.0,
            target.0,
            name(zone.0),
            centimetres(*at)
        ),
        Event::Strike(Strike { time, material, at, normal, .. }) => format!(
            "strike time={} material={} at={} normal={}",
            when(*time),
            name(material.0),
            centimetres(*at),
            centimetres(*normal)
        ),
        other => panic!("{other:?}"),
    }
}

fn effect_line(effect: &Effect) -> String {
    match effect {
        Effect::Muzzle { source, at, .. } => format!("muzzle tag={} at={}", source.tag, centimetres(*at)),
        Effect::Activate { handle, .. } => format!("activate slot={} generation={}", handle.slot, handle.generation),
        Effect::Release { handle, cause: ReleaseCause::Impact, .. } => format!("release slot={}", handle.slot),
        Effect::Impact(Impact { cue, struck, at, normal, predicted, .. }) => format!(
            "impact cue={} material={} at={} normal={} predicted={}",
            name(cue.0),
            name(struck.material().0),
            centimetres(*at),
            centimetres(*normal),
            u8::from(*predicted)
        ),
        Effect::Confirm { hit, tag, .. } => format!("confirm tag={tag} target={} damage={}", hit.target.0, hit.damage),
        other => panic!("{other:?}"),
    }
}

fn play() -> Result<String, Box<dyn std::error::Error>> {
    let weapons = Weapons::from_toml(std::fs::read(format!("{CASE}/weapons.toml"))?)?;
    let rifle = weapons.id("rifle").unwrap();
    let ids = [1, 2, 3].map(ActorId);
    let body = [Hitbox::sphere(Zone::named("body"), [0.0; 3], 0.5)];
    let poses = [0, 1, 2].map(|player| Target::new(ids[player], EYES[player], &body));
    let mut server = Server::new(weapons.clone(), ServerSettings::default())?;
    let mut clients = Vec::new();
    for id in ids {
        server.join(id)?;
        server.give(id, &[rifle])?;
        clients.push(Client::new(weapons.clone(), ClientSettings::default())?);
    }

    let mut log = String::new();
    let (mut up, mut down) = (Vec::<(i32, usize, Vec<u8>)>::new(), Vec::new());
    for tick in -60..=180 {
        let now = f64::from(tick) / 60.0;
        for (_, player, packet) in up.extract_if(.., |(due, ..)| *due <= tick) {
            server.receive(ids[player], &packet)?;
        }
        server.record(now, &poses)?;
        server.step(now, &mut Wall)?;
        server.events().iter().try_for_each(|event| writeln!(log, "server {}", event_line(event)))?;
        server.send(|to, packet| down.push((tick + DELAY[to.0 as usize - 1], to, packet.to_vec())));

        for (player, client) in clients.iter_mut().enumerate() {
            for (.., packet) in down.extract_if(.., |(due, to, _)| *due <= tick && *to == ids[player]) {
                client.receive(&packet)?;
            }
            let frame = tick - BEHIND[player];
            let (view_time, viewer) = (f64::from(frame) / 60.0, format!("viewer={} frame={frame}", player + 1));
            for (_, aim) in SHOTS.iter().filter(|(at, _)| player == 0 && *at == frame) {
                let mut fire = Fire::new(rifle, view_time, EYES[0], *aim);
                fire.tag = frame as u64;
                client.fire(&fire)?;
            }
            client.trace(view_time, &mut Wall)?;
            client.update(&Frame::new(view_time, &poses))?;
            client.effects().iter().try_for_each(|effect| writeln!(log, "{viewer} {}", effect_line(effect)))?;
            for tracer in client.tracers() {
                writeln!(log, "{viewer} tracer head={}", centimetres(tracer.head.map(f64::from)))?;
            }
            if tick == 130 || tick == 180 {
                let PoolCounts { capacity, free, peak, evicted, .. } = client.pool_counts();
                writeln!(log, "{viewer} pool capacity={capacity} free={free} peak={peak} evicted={evicted}")?;
            }
            client.send(|packet| up.push((tick + DELAY[player], player, packet.to_vec())));
        }
    }
    Ok(log)
}

#[test]
fn damage_is_dealt_once_and_everyone_sees_one_flash_one_tracer_and_one_impact() {
    let log = play().unwrap();
    let (first, second) = log.split_at(log.find("viewer=1 frame=150").unwrap());
    let count = |part: &str, words: &[&str]| {
        part.lines().filter(|line| words.iter().all(|word| line.split(' ').any(|found| found == *word))).count()
    };
    assert_eq!(count(&log, &["hit"]), 1);
    assert_eq!(count(first, &["hit", "time=5295", "shooter=1", "target=3", "damage=25", "at=2950,0,0"]), 1);
    assert_eq!(count(first, &["viewer=1", "frame=30", "muzzle"]), 1);
    assert_eq!(count(first, &["viewer=1", "frame=32", "impact"]), 1);
    assert_eq!(count(&log, &["confirm"]), 1);
    assert_eq!(count(first, &["viewer=1", "confirm", "target=3"]), 1);
    assert_eq!(count(second, &["strike", "material=glass", "at=300,200,-2000"]), 1);
    for viewer in ["viewer=1", "viewer=2", "viewer=3"] {
        for part in [first, second] {
            for effect in ["muzzle", "activate", "release", "impact"] {
                assert_eq!(count(part, &[viewer, effect]), 1, "{viewer} {effect}");
            }
            assert_eq!(count(part, &[viewer, "pool", "capacity=4096", "free=4096", "peak=1", "evicted=0"]), 1);
        }
        assert_eq!(count(first, &[viewer, "impact", "material=target", "at=2950,0,0"]), 1);
        assert_eq!(count(second, &[viewer, "impact", "cue=shatter", "at=300,200,-2000"]), 1);
    }
}

#[test]
fn the_transcript_that_the_bindings_are_compared_with_is_current() {
    let (path, log) = (format!("{CASE}/transcript.txt"), play().unwrap());
    if std::env::var_os("UPDATE_TRANSCRIPT").is_some() {
        std::fs::write(&path, &log).unwrap();
    }
    assert_eq!(std::fs::read_to_string(path).unwrap().replace("\r\n", "\n"), log);
}
