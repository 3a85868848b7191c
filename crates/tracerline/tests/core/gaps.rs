//! A viewer that joins, comes near or has lost news is brought to what an unbroken screen shows.

use tracerline::*;

use crate::rig::*;

const LATE: ActorId = ActorId(3);
const NORTH: [f64; 3] = [0.0, 0.0, -1.0];
const MINE: &str = "speed = 20\ndamage = 0\ngravity_scale = 1\nlifetime = 60\non_cover = 'stick'\non_target = 'stick'
    splash = { radius = 1, damage = 1 }";
const GRENADE: &str = "speed = 12\ndamage = 0\ngravity_scale = 1\nlifetime = 20
    ricochet = { angle = 90, count = 20, restitution = 0.7 }";

fn with_floor(mut rig: Rig) -> Rig {
    rig.level.blocks.push((Bounds { min: [-200.0, -3.0, -200.0], max: [200.0, -2.0, 200.0] }, Material::DEFAULT));
    rig
}

fn join_late(rig: &mut Rig) {
    rig.join(LATE, rig.server.weapons().clone());
}

fn fire_turret(rig: &mut Rig, turret: u32, from: [f64; 3], direction: [f64; 3]) {
    let fired = shot(rig.server.weapons(), ActorId(100 + turret), &Fire::new(GUN, rig.now, from, direction));
    rig.server.fire(&fired, &Terms::default()).unwrap();
}

fn drawn(rig: &mut Rig, viewer: ActorId) -> Vec<Tracer> {
    let mut tracers = rig.player(viewer).client.tracers().to_vec();
    tracers.sort_by_key(|tracer| (tracer.source.shot, tracer.source.pellet));
    tracers
}

/// `BOB` has missed nothing. Returns how many tracers they have.
#[track_caller]
fn assert_as_unbroken(rig: &mut Rig, viewer: ActorId) -> usize {
    let (found, expected) = (drawn(rig, viewer), drawn(rig, BOB));
    assert_eq!(found.len(), expected.len(), "{viewer:?}");
    for (found, expected) in found.iter().zip(&expected) {
        let apart = distance(found.head.map(f64::from), expected.head.map(f64::from));
        assert!(found.source == expected.source && apart < 1e-3, "{viewer:?} has {found:?} for {expected:?}");
    }
    found.len()
}

fn is_activate(effect: &Effect) -> bool {
    matches!(effect, Effect::Activate { .. })
}

#[test]
fn after_an_outage_the_mines_are_those_that_the_server_has() {
    for (ticks, is_heard) in [(78, true), (78, false), (600, true), (600, false)] {
        let mut rig = with_floor(Rig::new(MINE));
        let lay = |rig: &mut Rig, x: f64| {
            let id = rig.fire(|fire| fire.direction = [x, 0.0, -1.0]).id();
            rig.run(10);
            id
        };
        let (kept, burst) = (lay(&mut rig, 0.0), lay(&mut rig, 0.5));
        rig.run(60);
        let handle = drawn(&mut rig, CAT)[0].handle;
        rig.player(ANN).hears = false;
        (rig.player(CAT).hears, rig.player(CAT).is_heard) = (false, is_heard);
        rig.server.change(burst, None, rig.now, Change::Burst).unwrap();
        let unheard = lay(&mut rig, -0.5);
        rig.run(ticks - 10);
        rig.players.iter_mut().for_each(|player| (player.hears, player.is_heard) = (true, true));
        rig.run(12);
        let during_repair = lay(&mut rig, 1.0);
        rig.run(30);
        for viewer in [ANN, CAT] {
            assert_as_unbroken(&mut rig, viewer);
            let shots = Vec::from_iter(drawn(&mut rig, viewer).iter().map(|tracer| tracer.source.shot));
            assert_eq!((shots, rig.seen(viewer, is_activate)), (vec![kept, unheard, during_repair], 4));
            assert_eq!(rig.seen(viewer, |effect| matches!(effect, Effect::Blast { .. } | Effect::Retract { .. })), 0);
        }
        assert_eq!(drawn(&mut rig, CAT)[0].handle, handle);
        let size =
            |rig: &Rig, to| rig.packets.iter().rfind(|packet| (packet.0, packet.1) == (to, false)).unwrap().2.len();
        assert_eq!(size(&rig, CAT), size(&rig, BOB), "the repair is over");
    }
}

#[test]
fn a_joiner_does_not_fly_an_old_grenade_through_todays_level() {
    for ticks in [100, 170, 600] {
        let mut rig = with_floor(Rig::new(GRENADE));
        rig.fire(|fire| fire.direction = NORTH);
        rig.run(ticks);
        rig.level.blocks.push((Bounds { min: [-5.0, -2.0, -4.0], max: [5.0, 5.0, -3.0] }, Material::DEFAULT));
        join_late(&mut rig);
        rig.run(12);
        for _ in 0..60 {
            assert_eq!(assert_as_unbroken(&mut rig, LATE), 1);
            rig.run(3);
        }
        assert_eq!((rig.seen(LATE, is_activate), rig.seen(LATE, is_muzzle)), (1, 0));
    }
}

#[test]
fn old_pellets_with_drag_cost_a_joiner_no_rays_for_their_past() {
    let keys = "speed = 60\ndamage = 1\npellets = 100\nspread = 3\ngravity_scale = 0.02\nlifetime = 60\nrange = 5000
        drag = { model = 'linear', per_second = 0.1 }";
    for ticks in [90, 1200] {
        let mut rig = Rig::new(keys);
        rig.fire(|fire| fire.direction = NORTH);
        rig.run(ticks);
        join_late(&mut rig);
        rig.run(20);
        assert_eq!(assert_as_unbroken(&mut rig, LATE), 100);
        let rays = rig.player(LATE).client.pool_counts().rays_cast;
        assert!((100..600).contains(&rays), "{rays}");
    }
}

#[test]
fn all_of_15_000_flights_reach_a_joiner_and_cost_the_others_no_news() {
    let mut rig = Rig::new("speed = 1\ndamage = 1\nlifetime = 60");
    [ANN, BOB].into_iter().for_each(|id| rig.server.leave(id).unwrap());
    rig.players.retain(|player| player.id == CAT);
    // `CAT` only listens, which keeps the test quick.
    let mut settings = ClientSettings::default();
    (settings.pool.capacity, settings.pool.max_pellets) = (1, 1);
    rig.player(CAT).client = Client::new(rig.server.weapons().clone(), settings).unwrap();
    rig.server.leave(CAT).and_then(|()| rig.server.join(CAT)).unwrap();
    for turret in 0..15_000 {
        fire_turret(&mut rig, turret, [f64::from(turret % 100), 10.0, f64::from(turret / 100)], [0.0, 1.0, 0.0]);
        rig.run(u32::from(turret % 300 == 299));
    }
    join_late(&mut rig);
    (settings.pool.capacity, settings.pool.max_pellets) = (15_000, 15_000);
    rig.player(LATE).client = Client::new(rig.server.weapons().clone(), settings).unwrap();
    for tick in 0..250 {
        rig.player(LATE).hears = tick % 20 != 7;
        rig.run(1);
    }
    assert_eq!((drawn(&mut rig, LATE).len(), rig.seen(LATE, is_activate)), (15_000, 15_000));
    assert_eq!([CAT, LATE].map(|id| rig.server.client_counts(id).unwrap().news_lost), [0, 0]);
}

#[test]
fn a_state_has_the_owner_the_weapon_its_lifetime_and_only_the_live_pellets() {
    let mut rig = Rig::new(
        "speed = 5\ndamage = 1\npellets = 3\nspread = 9\nlifetime = 30
        [weapon.spark]\nspeed = 5\ndamage = 1\nlifetime = 4.005",
    );
    let shot = rig.fire(|fire| fire.direction = NORTH).id();
    rig.run(30);
    rig.player(CAT).hears = false;
    let mut deflect = Relaunch::new([0.0, 5.0, 0.0]);
    (deflect.owner, deflect.weapon) = (Some(BOB), Some(WeaponId(1)));
    for (pellet, after, change) in [
        (0, 0.0, Change::End),
        (1, 0.0, Change::Relaunch(deflect)),
        (1, 0.2, Change::Relaunch(Relaunch::new([-5.0, 0.0, 0.0]))),
    ] {
        rig.server.change(shot, Some(pellet), rig.now + after, change).unwrap();
    }
    rig.run(100);
    rig.player(CAT).hears = true;
    join_late(&mut rig);
    rig.run(40);
    for tick in 0..130 {
        let count = assert_as_unbroken(&mut rig, CAT).min(assert_as_unbroken(&mut rig, LATE));
        assert!(count == if tick < 100 { 2 } else { 1 } || (100..120).contains(&tick), "{count} in tick {tick}");
        rig.run(1);
    }
    assert_eq!(rig.seen(LATE, is_activate), 2);
}

#[test]
fn a_stuck_bomb_is_on_its_carrier_and_drops_from_there() {
    let mut rig = with_floor(Rig::new(MINE));
    rig.player(CAT).hears = false;
    rig.fire(|fire| fire.direction = [1.0, 0.26, 0.0]);
    rig.run(170);
    rig.player(CAT).hears = true;
    join_late(&mut rig);
    for _ in 0..60 {
        rig.poses[1].position[2] += 0.1;
        rig.run(1);
    }
    assert!(distance(drawn(&mut rig, BOB)[0].head.map(f64::from), rig.poses[1].position) < 0.6);
    assert_eq!([CAT, LATE].map(|viewer| assert_as_unbroken(&mut rig, viewer)), [1, 1]);
    rig.server.died(BOB, rig.now).unwrap();
    rig.run(90);
    assert_eq!([CAT, LATE].map(|viewer| assert_as_unbroken(&mut rig, viewer)), [1, 1]);
}

#[test]
fn a_long_homing_flight_costs_a_joiner_no_more_than_a_short_one() {
    let bytes = [60, 1200].map(|ticks| {
        let mut rig = Rig::new("speed = 30\ndamage = 1\nhoming = { turn = 90 }\nlifetime = 30\nrange = 5000");
        let shot = rig.fire(|fire| fire.direction = NORTH).id();
        for tick in 0..ticks / 20 {
            let angle = f64::from(tick);
            rig.run(20);
            rig.server
                .change(shot, None, rig.now, Change::Steer([500.0 * angle.cos(), 99.0, 500.0 * angle.sin()]))
                .unwrap();
        }
        join_late(&mut rig);
        rig.run(1);
        let first = rig.packets.iter().filter(|(to, up, _)| *to == LATE && !up).map(|(.., bytes)| bytes.len()).sum();
        rig.run(40);
        assert_eq!(assert_as_unbroken(&mut rig, LATE), 1);
        first
    });
    assert!(bytes.iter().all(|bytes: &usize| *bytes < 170), "{bytes:?}");
}

#[test]
fn a_viewer_that_comes_near_finds_a_grenade_where_it_lies() {
    let mut settings = ServerSettings::default();
    settings.relevance = Some(25.0);
    let mut rig = with_floor(Rig::with(gun(GRENADE), settings));
    rig.fire(|fire| fire.direction = NORTH);
    rig.run(600);
    assert_eq!(rig.seen(CAT, |_| true), 0);
    rig.level.blocks.push((Bounds { min: [-5.0, -2.0, -4.0], max: [5.0, 5.0, -3.0] }, Material::DEFAULT));
    rig.poses[2] = Target::new(CAT, drawn(&mut rig, BOB)[0].head.map(f64::from), &BALL);
    rig.run(20);
    assert_eq!(assert_as_unbroken(&mut rig, CAT), 1);
}

#[test]
fn screens_agree_again_after_any_outages_in_a_fight() {
    for seed in 0..6 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut rig = with_floor(Rig::new([GRENADE, MINE][seed as usize % 2]));
        for turret in 0..60 {
            fire_turret(&mut rig, turret, [0.0, 0.0, -20.0], [random.f64() - 0.5, random.f64(), -1.0]);
            rig.run(random.u32(1..20));
            let flips = random.u8(..8) == 0;
            rig.player(CAT).hears = !(30..45).contains(&turret) && rig.player(CAT).hears != flips;
            let live = Vec::from_iter(rig.server.projectiles_at(rig.now).unwrap().all());
            let change = [Change::End, Change::Relaunch(Relaunch::new([1.0, 9.0, -1.0]))][random.usize(..2)];
            rig.server.change(random.choice(live).unwrap().source.shot, None, rig.now, change).unwrap();
        }
        rig.player(CAT).hears = true;
        rig.run(60);
        assert!(assert_as_unbroken(&mut rig, CAT) > 10, "seed {seed}");
        assert!(rig.server.client_counts(CAT).unwrap().news_lost > 0, "seed {seed}");
    }
}

#[test]
fn a_pellet_whose_state_is_lost_is_not_drawn_until_that_comes() {
    for lost in 0..4 {
        let mut settings = ServerSettings::default();
        (settings.link.max_packet_bytes, settings.link.max_packets_out) = (256, 1);
        let mut rig = with_floor(Rig::with(gun(&format!("pellets = 8\nspread = 9\n{GRENADE}")), settings));
        rig.fire(|fire| fire.direction = NORTH);
        rig.run(600);
        rig.level.blocks.push((Bounds { min: [-5.0, -2.0, -4.0], max: [5.0, 5.0, -3.0] }, Material::DEFAULT));
        join_late(&mut rig);
        for tick in 0..30 {
            rig.player(LATE).hears = tick != lost;
            rig.run(1);
            assert!(drawn(&mut rig, LATE).iter().all(|tracer| tracer.head[2] < -4.0));
        }
        assert_eq!(assert_as_unbroken(&mut rig, LATE), 8);
    }
}
