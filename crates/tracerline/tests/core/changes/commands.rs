//! What a shooter asks of its own flights.

use tracerline::*;

use super::{Range, blasts, changes};
use crate::rig::{ANN, BOB, EAST, GUN, Rig, assert_near, gun, shot};

const REMOTE: &str = "speed = 10\ndamage = 1\nremote = true\nsplash = { radius = 1, damage = 1 }";

/// What a pool with these keys asks for when it detonates its first shot at `time`.
fn detonation(keys: &str, time: f64) -> Vec<u8> {
    let shot = shot(&gun(keys), ANN, &Fire::new(GUN, 0.0, [0.0; 3], EAST));
    let mut pool = TracerPool::new(gun(keys), Environment::default(), PoolSettings::default()).unwrap();
    pool.predict(&shot, 0).unwrap();
    pool.detonate(shot.id(), time).unwrap();
    let mut bytes = Vec::new();
    pool.take_commands(&mut bytes);
    let length = bytes.len();
    pool.take_commands(&mut bytes);
    assert_eq!(bytes.len(), length);
    bytes
}

#[test]
fn without_the_link_a_command_counts_only_as_far_as_it_may() {
    let not_remote = REMOTE.replace("true", "false");
    // The server is at 1 s, and rewinds at most 0.5 s.
    for (keys, sender, time, bursts_at) in [
        (REMOTE, ANN, 0.8, Some(8.0)),
        (REMOTE, ANN, 0.1, Some(5.0 + 1.0 / 6.0)),
        (REMOTE, BOB, 0.8, None),
        (&not_remote, ANN, 0.8, None),
    ] {
        let mut range = Range::new(keys);
        range.fire(|_| {});
        range.run(60);
        for _ in 0..3 {
            range.resolver.receive_commands(sender, &detonation(REMOTE, time)).unwrap();
        }
        range.run(10);
        let found = blasts(&range.events);
        assert_eq!(found.len(), usize::from(bursts_at.is_some()));
        found.iter().zip(bursts_at).for_each(|(blast, x)| assert_near(blast.at[0], x, 1e-6));
    }
}

#[test]
fn damaged_commands_are_refused_or_harmless() {
    let (bytes, mut random) = (detonation(REMOTE, 0.5), fastrand::Rng::with_seed(1));
    let mut range = Range::new(REMOTE);
    range.fire(|_| {});
    let refused = (0..2000).filter(|_| {
        let mut damaged = bytes.clone();
        damaged.resize_with(random.usize(..40), || random.u8(..));
        damaged.iter_mut().skip(1).take(random.usize(..3)).for_each(|byte| *byte ^= random.u8(..));
        range.resolver.receive_commands(ANN, &damaged).is_err()
    });
    assert!(refused.count() > 1000);
    range.run(200);
    assert_eq!(blasts(&range.events).len(), 1);
}

#[test]
fn a_client_is_told_what_it_cannot_ask() {
    let mut rig = Rig::new("speed = 10\ndamage = 1");
    let shot = rig.fire(|_| {}).id();
    rig.run(30);
    let now = rig.view_time();
    assert!(
        matches!(rig.player(ANN).client.detonate(shot, now), Err(Error::NotAllowed(why)) if why.contains("remote"))
    );
    assert!(matches!(rig.player(ANN).client.steer(shot, EAST), Err(Error::NotAllowed(why)) if why.contains("homing")));
    assert!(matches!(rig.player(BOB).client.detonate(shot, now), Err(Error::NotAllowed(why)) if why.contains("own")));
    rig.run(150);
    assert_eq!(rig.player(ANN).client.detonate(shot, now), Err(Error::NotInFlight(shot)));
}

#[test]
fn a_detonation_outlasts_lost_packets_but_not_its_shooter() {
    for dies in [false, true] {
        let mut rig = Rig::new(REMOTE);
        let shot = rig.fire(|fire| fire.direction = [0.0, 1.0, 0.0]).id();
        rig.run(30);
        if dies {
            rig.server.died(ANN, rig.now - 0.3).unwrap();
        }
        let now = rig.view_time();
        rig.player(ANN).client.detonate(shot, now).unwrap();
        rig.player(ANN).is_heard = false;
        rig.run(12);
        rig.player(ANN).is_heard = true;
        rig.run(150);
        assert_eq!(
            changes(&rig.events).iter().map(|changed| (changed.time - now).abs() < 1e-3).collect::<Vec<_>>(),
            vec![true; usize::from(!dies)]
        );
        // A blast that the server never made is taken back, and the rocket flies on.
        assert_eq!(rig.seen(ANN, |effect| matches!(effect, Effect::Retract { .. })), usize::from(dies));
        assert_eq!(rig.player(ANN).client.tracers().len(), usize::from(dies));
    }
}

#[test]
fn a_fuse_is_held_to_the_weapons_lifetime() {
    for (fuse, ends) in [(0.4, 0.4), (0.0, 1.0 / 3000.0), (99.0, 1.5)] {
        let mut range = Range::new(&format!("{REMOTE}\nlifetime = 1.5"));
        range.fire(|fire| fire.fuse = Some(fuse));
        range.run(120);
        assert_near(blasts(&range.events)[0].time, ends, 1e-9);
    }
}
