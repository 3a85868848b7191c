//! Bad arguments give a typed error and change nothing.

use tracerline::*;

use crate::rig::*;

const BAD_NUMBERS: [f64; 4] = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, -1e300];

#[track_caller]
fn out_of_range<T: std::fmt::Debug>(result: Result<T, Error>) {
    assert!(matches!(result, Err(Error::OutOfRange { .. })), "{result:?}");
}

fn changed<T>(mut value: T, change: impl FnOnce(&mut T)) -> T {
    change(&mut value);
    value
}

fn abuse_the_server(server: &mut Server, now: f64, bad: f64) {
    let (good, next, small) = (Target::new(CAT, [0.0; 3], &BALL), now + 0.001, bad as f32);
    let upright = [0.0, 0.0, 0.0, 1.0];
    out_of_range(server.record(bad, &[good]));
    out_of_range(server.step(bad, &mut NoLevel));
    let hitboxes = [
        [Hitbox::sphere(Zone(0), [0.0; 3], small)],
        [Hitbox::sphere(Zone(0), [0.0; 3], -1.0)],
        [Hitbox::capsule(Zone(0), [0.0; 3], [0.0, small, 0.0], 1.0)],
        [Hitbox::cuboid(Zone(0), [0.0; 3], [1.0, 1.0, small], upright)],
        [Hitbox::cuboid(Zone(0), [0.0; 3], [1.0; 3], [small; 4])],
    ];
    let bob = Target::new(BOB, [0.0; 3], &BALL);
    let targets = [
        changed(bob, |bob| bob.position[1] = bad),
        changed(bob, |bob| bob.eye[2] = bad),
        changed(bob, |bob| bob.rotation[0] = small),
    ];
    for target in targets.into_iter().chain(hitboxes.iter().map(|hitboxes| Target::new(BOB, [0.0; 3], hitboxes))) {
        out_of_range(server.record(next, &[good, target]));
    }
    assert!(matches!(server.record(next, &[changed(good, |cat| cat.rotation = [0.0; 4])]), Err(Error::ZeroLength(_))));
    assert_eq!(server.record(next, &[good, bob, good]), Err(Error::IdInUse(CAT)));
    for result in [server.record(now, &[]), server.record(now - 1.0, &[]), server.step(now - 0.01, &mut NoLevel)] {
        assert!(matches!(result, Err(Error::OutOfOrder { .. })));
    }

    out_of_range(server.died(ANN, bad));
    out_of_range(server.respawned(ANN, bad));
    out_of_range(server.limit_rewind(ANN, Some(bad)));
    out_of_range(server.level_changed(Bounds { min: [bad; 3], max: [1.0; 3] }));
    out_of_range(server.level_changed(Bounds { min: [1.0; 3], max: [0.0; 3] }));
    let (nobody, fire) = (ActorId(99), Fire::new(GUN, now, [0.0; 3], EAST));
    let turret = shot(server.weapons(), nobody, &fire);
    out_of_range(server.fire(&turret, &changed(Terms::default(), |terms| terms.damage_scale = bad)));
    out_of_range(server.fire(&turret, &changed(Terms::default(), |terms| terms.body_lead = bad)));
    assert_eq!(server.fire(&shot(server.weapons(), ANN, &fire), &Terms::default()), Err(Error::IdInUse(ANN)));
    assert_eq!(server.join(ANN), Err(Error::IdInUse(ANN)));
    assert_eq!(server.give(ANN, &[WeaponId(9)]), Err(Error::UnknownWeapon(WeaponId(9))));
    for result in
        [server.leave(nobody), server.give(nobody, &[]), server.died(nobody, now), server.receive(nobody, &[1])]
    {
        assert_eq!(result, Err(Error::UnknownClient(nobody)));
    }
    assert!(matches!(server.add_weapon(Weapon::new("odd", Speed::Finite(bad), 1.0)), Err(Error::InvalidWeapon { .. })));
}

fn abuse_the_client(client: &mut Client, aim: Fire, bad: f64) {
    for fire in [
        changed(aim, |fire| fire.time = bad),
        changed(aim, |fire| fire.origin[0] = bad),
        changed(aim, |fire| fire.direction[1] = bad * 1e10),
        changed(aim, |fire| fire.velocity[2] = bad),
        changed(aim, |fire| fire.spread_scale = bad),
        changed(aim, |fire| fire.speed = Some(bad)),
    ] {
        out_of_range(client.fire(&fire));
        out_of_range(client.trigger(true, &fire));
    }
    assert_eq!(
        client.fire(&changed(aim, |fire| fire.direction = [0.0; 3])),
        Err(Error::ZeroLength("the shot's direction"))
    );
    assert_eq!(client.fire(&changed(aim, |fire| fire.weapon = WeaponId(9))), Err(Error::UnknownWeapon(WeaponId(9))));

    let (muzzles, targets) = ([(BOB, [bad; 3])], [Target::new(BOB, [bad; 3], &BALL)]);
    for time in [aim.time, aim.time + 0.001] {
        let frame = Frame::new(time, &[]);
        for frame in [
            Frame::new(bad, &[]),
            Frame::new(time, &targets),
            changed(frame, |frame| frame.body_time = bad),
            changed(frame, |frame| frame.origin[0] = bad),
            changed(frame, |frame| frame.listener = Some([bad; 3])),
            changed(frame, |frame| frame.muzzles = &muzzles),
        ] {
            out_of_range(client.update(&frame));
        }
    }
    out_of_range(client.trace(bad, &mut NoLevel));
    out_of_range(client.jump_to(bad));
    out_of_range(client.set_catch_up(bad));
    out_of_range(client.level_changed(Bounds { min: [0.0; 3], max: [bad; 3] }));
}

#[test]
fn a_match_full_of_bad_calls_plays_as_one_with_none() {
    let play = |abused: bool| {
        let mut rig = Rig::new("speed = 100\ndamage = 25");
        for tick in 0..60 {
            let aim = rig.aim();
            if abused {
                abuse_the_server(&mut rig.server, rig.now, BAD_NUMBERS[tick % 4]);
                abuse_the_client(&mut rig.player(ANN).client, aim, BAD_NUMBERS[tick % 4]);
            }
            rig.player(ANN).client.trigger(tick < 30, &aim).unwrap();
            rig.run(1);
        }
        (rig.player(ANN).effects.clone(), rig.events, rig.packets)
    };
    let calm = play(false);
    assert!(hits(&calm.1).len() == 5 && calm == play(true));
}

#[test]
fn bad_settings_are_refused() {
    let server =
        |change: &dyn Fn(&mut ServerSettings)| Server::new(gun(RIFLE), changed(Default::default(), change)).map(drop);
    let client =
        |change: &dyn Fn(&mut ClientSettings)| Client::new(gun(RIFLE), changed(Default::default(), change)).map(drop);
    for bad in BAD_NUMBERS {
        out_of_range(server(&|settings| settings.resolver.environment.gravity[1] = bad));
        out_of_range(server(&|settings| settings.resolver.environment.air_density = bad));
        out_of_range(server(&|settings| settings.resolver.history = bad));
        out_of_range(server(&|settings| settings.link.origin_tolerance = bad));
        out_of_range(server(&|settings| settings.relevance = Some(bad)));
        out_of_range(client(&|settings| settings.pool.catch_up = bad));
        out_of_range(ViewClock::new(bad));
    }
    for bad in [0, usize::MAX] {
        out_of_range(server(&|settings| settings.resolver.max_pellets = bad));
        out_of_range(server(&|settings| settings.link.max_clients = bad));
        out_of_range(server(&|settings| settings.link.max_packet_bytes = bad));
        out_of_range(client(&|settings| settings.pool.capacity = bad));
        out_of_range(client(&|settings| settings.link.max_deliveries = bad));
    }
}

#[test]
fn a_client_cannot_fire_before_it_is_welcomed() {
    let mut client = Client::new(gun(RIFLE), ClientSettings::default()).unwrap();
    assert_eq!((client.id(), client.fire(&Fire::new(GUN, 0.0, [0.0; 3], EAST))), (None, Err(Error::NotConnected)));
}
