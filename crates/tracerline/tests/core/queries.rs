//! A game's rewound queries, against a plain calculation.

use fastrand::Rng;
use glam::{DQuat, DVec3};
use tracerline::*;

use crate::dancers::*;
use crate::rig::*;

/// The poses are recorded in 32 bits, and small turns are blended in a straight line.
const ERROR: f64 = 1e-4;
/// Odd seeds play out here, where a 32-bit number is good to 6 cm.
const FAR_AWAY: DVec3 = DVec3::new(900_000.0, -700_000.0, 0.0);

/// Dancers with the ids 0, 3, 6 and so on, and a moment between two of their records.
struct Dance {
    dancers: Vec<Vec<Pose>>,
    history: History,
    time: f64,
    home: DVec3,
}

impl Dance {
    fn new(seed: u64, random: &mut Rng) -> Self {
        let home = FAR_AWAY * (seed % 2) as f64;
        let mut dancers: Vec<_> = (0..random.usize(1..20)).map(|_| dance(random, 4)).collect();
        dancers.iter_mut().flatten().for_each(|pose| pose.position += home);
        let mut history = History::new(2.0).unwrap();
        for record in 0..4 {
            let targets = dancers.iter().enumerate().rev().map(|(index, poses)| {
                let pose = &poses[record];
                let mut target = Target::new(ActorId(3 * index as u32), pose.position.into(), &pose.hitboxes);
                target.rotation = quaternion(pose.rotation);
                target
            });
            history.record(record as f64 / RATE, &Vec::from_iter(targets)).unwrap();
        }
        Self { dancers, history, time: 2.99 * random.f64() / RATE, home }
    }

    fn point(&self, random: &mut Rng, size: f64) -> DVec3 {
        self.home + DVec3::X * 6.0 + vector(random, size)
    }

    fn gap(&self, target: ActorId, hitbox: usize, point: DVec3) -> f64 {
        gap(&self.dancers[target.0 as usize / 3], hitbox, self.time, point)
    }

    fn least_gap(&self, target: ActorId, point: DVec3) -> f64 {
        (0..3).map(|hitbox| self.gap(target, hitbox, point)).fold(f64::MAX, f64::min)
    }

    fn ids(&self) -> impl Iterator<Item = ActorId> + use<> {
        (0..self.dancers.len() as u32).map(|index| ActorId(3 * index))
    }
}

fn gap_to(shape: WorldShape, point: DVec3) -> f64 {
    match shape {
        WorldShape::Sphere { center, radius } => point.distance(center.into()) - radius,
        WorldShape::Capsule { a, b, radius } => {
            let (a, b) = (DVec3::from(a), DVec3::from(b));
            point.distance(a.lerp(b, ((point - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0))) - radius
        }
        WorldShape::Cuboid { center, half, rotation } => {
            let local = DQuat::from_array(rotation).inverse() * (point - DVec3::from(center));
            let beyond = local.abs() - DVec3::from(half);
            beyond.max(DVec3::ZERO).length() + beyond.max_element().min(0.0)
        }
        _ => unreachable!(),
    }
}

#[test]
fn a_pose_lies_between_its_records() {
    for seed in 0..100 {
        let random = &mut Rng::with_seed(seed);
        let dance = Dance::new(seed, random);
        assert!(dance.history.poses_at(dance.time).unwrap().map(|pose| pose.id()).eq(dance.ids()));
        assert!(dance.history.pose_at(ActorId(1), dance.time).unwrap().is_none());
        let (record, fraction) = ((dance.time * RATE) as usize, (dance.time * RATE).fract());
        for (id, poses) in dance.ids().zip(&dance.dancers) {
            let pose = dance.history.pose_at(id, dance.time).unwrap().unwrap();
            let (from, to) = (&poses[record], &poses[record + 1]);
            assert_near(distance(pose.position(), from.position.lerp(to.position, fraction).into()), 0.0, 1e-8);
            let rotation = from.rotation.slerp(to.rotation, fraction);
            assert_near(DQuat::from_array(pose.rotation()).dot(rotation).abs(), 1.0, 1e-8);
            assert!(pose.hitboxes().map(|hitbox| hitbox.zone).eq([0, 1, 2].map(Zone)));
            for (index, hitbox) in pose.hitboxes().enumerate() {
                let point = from.position + vector(random, 1.0);
                assert_near(gap_to(hitbox.shape, point), dance.gap(id, index, point), ERROR);
            }
        }
    }
}

#[test]
fn a_ray_stops_where_a_walk_does() {
    let (mut hits, mut misses) = (0, 0);
    for seed in 0..400 {
        let random = &mut Rng::with_seed(seed);
        let dance = Dance::new(seed, random);
        let origin = dance.point(random, 4.0);
        let direction = dance.point(random, 2.0) - origin;
        let (length, radius) = (8.0 * random.f64(), [0.0, 0.3][random.usize(..2)]);
        let spared = ActorId(0);
        let ray = Ray::new(origin.into(), direction.into(), length);
        let hit = dance.history.cast_ray(ray, radius, dance.time, |pose| pose.id() != spared).unwrap();

        // Each stride is as long as the way is sure to be clear, or else 1 mm.
        let place = |distance: f64| origin + direction.normalize() * distance;
        let mut walked = 0.0;
        while walked < hit.map_or(length, |hit| hit.distance) {
            let gaps = dance.ids().filter(|&id| id != spared).map(|id| dance.least_gap(id, place(walked)));
            let clear = gaps.fold(f64::MAX, f64::min) - radius;
            assert!(clear > -ERROR, "seed {seed}: it passed through something at {walked} m");
            walked += clear.max(0.001);
        }
        let Some(hit) = hit else {
            misses += 1;
            continue;
        };
        assert!(hit.target != spared && hit.zone == Zone(hit.hitbox as u32) && hit.distance <= length);
        let gap = |point: DVec3| dance.gap(hit.target, hit.hitbox, point);
        if hit.distance == 0.0 {
            assert!(gap(origin) < radius + ERROR);
            continue;
        }
        hits += 1;
        let (at, normal) = (DVec3::from(hit.at), DVec3::from(hit.normal));
        assert_near(gap(at), 0.0, ERROR);
        assert_near(gap(at + normal), 1.0, ERROR);
        assert_near((at + normal * radius).distance(place(hit.distance)), 0.0, ERROR);
    }
    assert!(hits > 80 && misses > 80, "{hits} hits and {misses} misses");
}

#[test]
fn the_near_targets_are_those_that_a_look_at_each_finds() {
    let (mut found, mut inside) = (0, 0);
    for seed in 0..300 {
        let random = &mut Rng::with_seed(seed);
        let dance = Dance::new(seed, random);
        let (point, radius, spared) = (dance.point(random, 2.0), 2.0 * random.f64(), ActorId(3));
        let near = dance.history.targets_near(point.into(), radius, dance.time, |pose| pose.id() != spared).unwrap();
        let near = Vec::from_iter(near);
        let expected = dance.ids().filter(|&id| id != spared && dance.least_gap(id, point) <= radius);
        assert!(near.iter().map(|near| near.target).eq(expected), "seed {seed}");
        for near in near {
            assert_near(near.distance, dance.least_gap(near.target, point), ERROR);
            assert_near(near.distance, dance.gap(near.target, near.hitbox, point), ERROR);
            assert_near(point.distance(near.at.into()), near.distance.max(0.0), ERROR);
            assert!(dance.gap(near.target, near.hitbox, near.at.into()) < ERROR);
            assert_eq!(near.zone, Zone(near.hitbox as u32));
            found += 1;
            inside += usize::from(near.distance < 0.0);
        }
    }
    assert!(found > 300 && inside > 5, "{found} found, {inside} from inside");
}

/// Bob is at x = 10 at time 1. At time 2 he is at x = 20, as `change` leaves him.
fn two_records(change: impl FnOnce(&mut Target<'_>)) -> History {
    let mut history = History::new(2.0).unwrap();
    history.record(1.0, &[Target::new(BOB, [10.0, 0.0, 0.0], &BALL)]).unwrap();
    let mut later = Target::new(BOB, [20.0, 0.0, 0.0], &BALL);
    change(&mut later);
    history.record(2.0, &[later]).unwrap();
    history
}

/// Bob's x and his life, on which all three queries must agree.
fn find_bob(history: &History, time: f64) -> Option<(f64, u32)> {
    let is_bob = |pose: &TargetPose<'_>| pose.id() == BOB;
    let posed = history.pose_at(BOB, time).unwrap().map(|pose| (pose.position()[0], pose.life()));
    let hit = history.cast_ray(Ray::new([0.0; 3], EAST, 64.0), 0.0, time, is_bob).unwrap();
    let near = history.targets_near([0.0; 3], 64.0, time, is_bob).unwrap().next();
    assert_eq!(hit.map(|hit| (hit.distance + 0.5, hit.life)), posed);
    assert_eq!(near.map(|near| (near.distance + 0.5, near.life)), posed);
    posed
}

#[test]
fn the_first_and_last_records_stand_for_the_times_beyond_them() {
    let history = two_records(|_| {});
    assert_eq!((history.oldest_time(), history.newest_time()), (Some(1.0), Some(2.0)));
    let places = [-50.0, 1.0, 1.5, 2.0, 50.0].map(|time| find_bob(&history, time).unwrap().0);
    assert_eq!(places, [10.0, 10.0, 15.0, 20.0, 20.0]);
    assert_eq!(find_bob(&History::new(2.0).unwrap(), 0.0), None);
}

#[test]
fn a_target_holds_still_until_it_teleports_respawns_or_leaves() {
    let cases = [
        (two_records(|bob| bob.teleported = true), Some((20.0, 0))),
        (two_records(|bob| bob.life = 1), Some((20.0, 1))),
        (two_records(|bob| bob.id = CAT), None),
    ];
    for (history, afterwards) in cases {
        assert_eq!([1.999, 2.0].map(|time| find_bob(&history, time)), [Some((10.0, 0)), afterwards]);
    }
}

#[test]
fn a_target_with_no_hitboxes_moves_but_is_never_met() {
    let mut history = History::new(2.0).unwrap();
    for time in [0.0, 1.0] {
        history.record(time, &[Target::new(BOB, [4.0 * time, 0.0, 0.0], &[])]).unwrap();
    }
    assert_eq!(history.pose_at(BOB, 0.5).unwrap().unwrap().position(), [2.0, 0.0, 0.0]);
    assert_eq!(history.cast_ray(Ray::new([0.0; 3], EAST, 9.0), 9.0, 0.5, |_| true), Ok(None));
    assert_eq!(history.targets_near([0.0; 3], 4e6, 0.5, |_| true).unwrap().count(), 0);
}

#[test]
fn a_filter_sees_teams_and_movers_on_a_server_and_ties_go_to_the_lowest_id() {
    let mut targets = [ANN, BOB, CAT].map(|id| Target::new(id, [5.0, 0.0, 0.0], &BALL));
    targets[0].team = Some(Team(1));
    targets[1].material = Some(Material::named("steel"));
    let mut server = Server::new(gun(RIFLE), ServerSettings::default()).unwrap();
    server.record(0.0, &targets).unwrap();
    let first = |filter: fn(&TargetPose<'_>) -> bool| {
        server.history().cast_ray(Ray::new([0.0; 3], EAST, 9.0), 0.0, 0.0, filter).unwrap().unwrap().target
    };
    assert_eq!(first(|_| true), ANN);
    assert_eq!(first(|pose| pose.team() != Some(Team(1))), BOB);
    assert_eq!(first(|pose| pose.team().is_none() && pose.material().is_none()), CAT);
}

#[test]
fn a_bad_number_is_refused_by_name() {
    for history in [two_records(|_| {}), History::new(2.0).unwrap()] {
        let cast = |origin, direction, length, radius, time| {
            history.cast_ray(Ray::new(origin, direction, length), radius, time, |_| true).err()
        };
        let near = |point, radius, time| history.targets_near(point, radius, time, |_| true).err();
        let mut errors = vec![
            ("direction", cast(EAST, [0.0; 3], 1.0, 0.0, 0.0)),
            ("direction", cast(EAST, [f64::NAN; 3], 1.0, 0.0, 0.0)),
            ("length", cast(EAST, EAST, -1.0, 0.0, 0.0)),
            ("radius", cast(EAST, EAST, 1.0, -1.0, 0.0)),
            ("radius", near(EAST, -1.0, 0.0)),
        ];
        for bad in [f64::NAN, f64::INFINITY, 1e10, -1e10] {
            errors.extend([
                ("time", history.pose_at(BOB, bad).err()),
                ("time", history.poses_at(bad).err()),
                ("origin", cast([0.0, bad, 0.0], EAST, 1.0, 0.0, 0.0)),
                ("length", cast(EAST, EAST, bad, 0.0, 0.0)),
                ("radius", cast(EAST, EAST, 1.0, bad, 0.0)),
                ("time", cast(EAST, EAST, 1.0, 0.0, bad)),
                ("point", near([0.0, 0.0, bad], 1.0, 0.0)),
                ("radius", near(EAST, bad, 0.0)),
                ("time", near(EAST, 1.0, bad)),
            ]);
        }
        for (name, error) in errors {
            assert!(error.is_some_and(|error| error.to_string().contains(name)), "{name}");
        }
    }
}

#[test]
fn the_longest_ray_and_the_shortest_find_their_target() {
    let history = two_records(|_| {});
    let cast = |x: f64, length| history.cast_ray(Ray::new([x, 0.0, 0.0], EAST, length), 0.0, 1.0, |_| true).unwrap();
    assert_near(cast(-1e6, 4e6).unwrap().at[0], 9.5, 1e-6);
    assert_eq!(cast(10.25, 0.0).map(|hit| (hit.distance, hit.at)), Some((0.0, [10.25, 0.0, 0.0])));
}

#[test]
fn queries_allocate_nothing() {
    let history = two_records(|_| {});
    let counts = allocation_counter::measure(|| {
        assert_eq!(find_bob(&history, 1.5), Some((15.0, 0)));
        assert_eq!(history.poses_at(1.5).unwrap().flat_map(|pose| pose.hitboxes()).count(), 1);
    });
    assert_eq!(counts.count_total, 0);
}
