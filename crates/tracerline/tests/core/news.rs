//! Clients that share the bytes of a section each still get just their own news, to the bit.

use fastrand::Rng;
use tracerline::*;

use crate::rig::*;

const WEAPONS: &str = "
    weapon.smg = { speed = 400, damage = 1, rate = 1100 }
    weapon.shotgun = { speed = 'instant', damage = 1, rate = 300, pellets = 12, spread = 1 }
    weapon.rocket = { speed = 60, damage = 1, range = 30, splash = { radius = 1, damage = 1 } }";

struct Viewer {
    link: ClientLink,
    delay: u32,
    loss: f64,
    /// Each with the tick at which it arrives, and whether it goes to the server.
    packets: Vec<(u32, bool, Vec<u8>)>,
    owed: Vec<String>,
    heard: Vec<String>,
}

impl Viewer {
    fn post(&mut self, tick: u32, up: bool, packet: &[u8], random: &mut Rng) {
        let copies = if random.f64() < self.loss { 0 } else { 1 + usize::from(random.u8(..10) == 0) };
        (0..copies).for_each(|_| self.packets.push((tick + self.delay + random.u32(..3), up, packet.to_vec())));
    }
}

/// `hides` is the share of shots that the game hides from the first viewer.
fn play(seed: u64, shooters: u32, max_packet_bytes: usize, hides: f64) {
    let (weapons, mut random) = (Weapons::from_toml(WEAPONS).unwrap(), Rng::with_seed(seed));
    let mut settings = ServerLinkSettings::default();
    (settings.max_packet_bytes, settings.max_packets_out) = (max_packet_bytes, 32);
    let mut server = ServerLink::new(weapons.clone(), Environment::default(), settings).unwrap();
    let mut resolver = Resolver::new(weapons.clone(), ResolverSettings::default()).unwrap();
    let mut viewers = Vec::from_iter((0..6).map(|id| {
        server.join(ActorId(id)).unwrap();
        let link = ClientLink::new(weapons.clone(), ClientLinkSettings::default()).unwrap();
        Viewer { link, delay: id % 3, loss: 0.04 * f64::from(id / 2), packets: vec![], owed: vec![], heard: vec![] }
    }));
    let mut guns = Vec::from_iter((0..shooters).map(|id| Shooter::new(ActorId(100 + id))));
    let (poses, mut hidden) = ([Target::new(BOB, [20.0, 0.0, 0.0], &BALL)], Vec::new());
    for tick in 0..160 {
        let now = f64::from(tick) / 60.0;
        resolver.record(now, &poses).unwrap();
        server.check(now, resolver.history(), &mut NoLevel).unwrap();
        for (gun, id) in guns.iter_mut().zip(0..) {
            let fire = Fire::new(WeaponId(id % 3), now, [0.0, 0.0, random.f64()], [1.0, 0.03 * random.f64(), 0.0]);
            let tell = |shot: Shot| {
                resolver.fire(&shot, &Terms::default()).unwrap();
                hidden.extend((random.f64() < hides).then_some(shot.id()));
                let first = usize::from(hidden.contains(&shot.id()));
                server.send_shot(&shot, |viewer| viewer.0 as usize >= first).unwrap();
                viewers[first..].iter_mut().for_each(|viewer| viewer.owed.push(format!("{shot:?}")));
            };
            gun.trigger(&weapons, tick < 70 && (tick + u32::from(id)) % 40 > 5, &fire, tell).unwrap();
        }
        resolver.step(&mut NoLevel);
        for ending in resolver.endings() {
            let first = usize::from(hidden.contains(&ending.shot()));
            server.send_ending(ending, |viewer| viewer.0 as usize >= first);
            viewers[first..].iter_mut().for_each(|viewer| viewer.owed.push(format!("{ending:?}")));
        }
        server.send(|to, packet| {
            assert!(packet.len() <= max_packet_bytes);
            viewers[to.0 as usize].post(tick, false, packet, &mut random);
        });
        for (viewer, id) in viewers.iter_mut().zip(0..) {
            for (_, up, bytes) in viewer.packets.extract_if(.., |packet| packet.0 <= tick) {
                if up { server.receive(ActorId(id), &bytes) } else { viewer.link.receive(&bytes) }.unwrap();
            }
            while let Some(delivery) = viewer.link.next_delivery() {
                match delivery {
                    Delivery::Shot { shot, .. } => viewer.heard.push(format!("{shot:?}")),
                    Delivery::Ending(ending) => viewer.heard.push(format!("{ending:?}")),
                    _ => {}
                }
            }
            let mut acknowledgement = Vec::new();
            viewer.link.send(now, |packet| acknowledgement = packet.to_vec()).unwrap();
            if !acknowledgement.is_empty() {
                viewer.post(tick, true, &acknowledgement, &mut random);
            }
        }
    }
    for (id, Viewer { owed, heard, .. }) in viewers.iter_mut().enumerate() {
        owed.sort();
        heard.sort();
        assert!(owed.len() > 10 * shooters as usize);
        assert!(owed == heard, "viewer {id} of seed {seed} heard {} of {}", heard.len(), owed.len());
    }
}

#[test]
fn each_viewer_gets_its_news_once_and_unchanged_whatever_its_link() {
    for seed in 0..4 {
        play(seed, 9, 900, 0.0);
        play(seed, 30, 256, 0.1);
    }
}

#[test]
fn a_flood_that_outruns_the_baselines_arrives_too() {
    play(1, 400, 900, 0.0);
}
