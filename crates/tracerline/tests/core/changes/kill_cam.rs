//! Shots that are shown again.

use tracerline::*;

use crate::rig::{ANN, BOB, CAT, RIFLE, Rig, gun};

/// `ANN` and `CAT` keep two seconds.
fn rig(keys: &str, max_pellets: usize) -> Rig {
    let mut rig = Rig::new(keys);
    let mut settings = ClientSettings::default();
    (settings.kill_cam, settings.pool.max_pellets) = (2.0, max_pellets);
    for id in [ANN, CAT] {
        rig.join(id, gun(keys));
        rig.player(id).client = Client::new(gun(keys), settings).unwrap();
    }
    rig.run(60);
    rig
}

/// The flashes, and the impacts on `BOB`, from then to now. No target is on that screen.
fn shown_again(rig: &mut Rig, viewer: ActorId, from: f64) -> (usize, usize) {
    let mut pool = rig.player(viewer).client.kill_cam(from).unwrap();
    let (mut time, mut effects) = (from, Vec::new());
    while time < rig.now {
        pool.trace(time, &mut NoLevel).unwrap();
        pool.update(&Frame::new(time, &[])).unwrap();
        effects.extend_from_slice(pool.effects());
        time += 1.0 / 60.0;
    }
    let hits_bob = |effect: &&Effect| matches!(effect, Effect::Impact(impact) if impact.struck == Struck::Target(BOB));
    let flashes = effects.iter().filter(|effect| matches!(effect, Effect::Muzzle { .. })).count();
    (flashes, effects.iter().filter(hits_bob).count())
}

#[test]
fn own_shots_and_others_are_shown_again_until_they_are_forgotten() {
    let mut rig = rig(RIFLE, 1024);
    let from = rig.view_time() - 0.1;
    rig.fire(|_| {});
    rig.run(30);
    rig.fire(|fire| fire.origin = [10.0, 0.0, 0.0]);
    rig.run(60);
    assert_eq!(rig.seen(ANN, |effect| matches!(effect, Effect::Refuse { .. })), 1);
    for viewer in [ANN, CAT] {
        assert_eq!(shown_again(&mut rig, viewer, from), (1, 1));
        assert_eq!(shown_again(&mut rig, viewer, from + 0.3), (0, 0));
    }
    rig.run(360);
    assert_eq!([ANN, CAT].map(|viewer| shown_again(&mut rig, viewer, from)), [(0, 0); 2]);
    assert!(matches!(rig.player(BOB).client.kill_cam(from), Err(Error::NotAllowed(why)) if why.contains("kill_cam")));
}

#[test]
fn a_shot_that_is_older_than_the_kept_seconds_stays_while_it_flies() {
    let mut rig = rig("speed = 2\ndamage = 1\nlifetime = 20", 1024);
    rig.fire(|_| {});
    rig.run(630);
    let from = rig.view_time() - 2.0;
    assert_eq!([ANN, CAT].map(|viewer| shown_again(&mut rig, viewer, from)), [(0, 1); 2]);
}

#[test]
fn with_no_room_the_oldest_shots_go_with_their_endings() {
    let mut rig = rig(RIFLE, 8);
    let from = rig.view_time() - 0.1;
    for _ in 0..12 {
        rig.fire(|_| {});
        rig.run(12);
    }
    rig.run(20);
    let (flashes, hits) = shown_again(&mut rig, CAT, from);
    assert!((3..=8).contains(&flashes) && hits == flashes, "{flashes} flashes and {hits} hits");
}
