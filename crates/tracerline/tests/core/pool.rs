//! Tracers, handles and effects, with no link.

use tracerline::*;

use crate::mock_level::{Blocks, Habit};
use crate::rig::*;

struct Screen {
    pool: TracerPool,
    level: Blocks,
    effects: Vec<Effect>,
}

impl Screen {
    /// A wall stands 100 m east.
    fn new(speed: &str, capacity: usize) -> Self {
        let mut settings = PoolSettings::default();
        settings.capacity = capacity;
        let pool = TracerPool::new(gun(&format!("speed = {speed}\ndamage = 1")), Environment::default(), settings);
        Self {
            pool: pool.unwrap(),
            level: Blocks::walls(Habit::BackFaces, &[(100.0, 101.0, "steel")]),
            effects: vec![],
        }
    }

    fn shot(&self, shooter: u32, time: f64) -> Shot {
        shot(self.pool.weapons(), ActorId(shooter), &Fire::new(GUN, time, [0.0; 3], EAST))
    }

    fn show(&mut self, shooter: u32, time: f64) {
        self.pool.show(&self.shot(shooter, time)).unwrap();
    }

    fn draw_frame(&mut self, frame: &Frame) -> &[Tracer] {
        self.pool.trace(frame.view_time, &mut self.level).unwrap();
        self.pool.update(frame).unwrap();
        self.effects.extend_from_slice(self.pool.effects());
        self.pool.tracers()
    }

    fn draw(&mut self, time: f64) -> &[Tracer] {
        self.draw_frame(&Frame::new(time, &[]))
    }

    fn play(&mut self, from: f64, seconds: f64) {
        (0..=(seconds * 60.0) as u32).for_each(|frame| _ = self.draw(from + f64::from(frame) / 60.0));
    }

    fn count(&self, is: fn(&Effect) -> bool) -> usize {
        self.effects.iter().filter(|effect| is(effect)).count()
    }
}

#[test]
fn a_tracer_gives_what_a_renderer_needs_about_the_frames_origin() {
    let mut screen = Screen::new("50", 8);
    let mut fire = Fire::new(GUN, 0.0, [30_000.0, 0.0, 0.0], EAST);
    fire.style = Some(Style::named("gold"));
    screen.draw(0.0);
    screen.pool.show(&shot(screen.pool.weapons(), BOB, &fire)).unwrap();
    let mut frame = Frame::new(0.5, &[]);
    frame.origin = [30_020.0, 0.0, 0.0];
    let tracer = screen.draw_frame(&frame)[0];
    assert_eq!((tracer.head, tracer.tail, tracer.velocity), ([5.0, 0.0, 0.0], [3.75, 0.0, 0.0], [50.0, 0.0, 0.0]));
    assert_eq!((tracer.age, tracer.source.weapon, tracer.source.style, tracer.own), (0.5, GUN, fire.style, false));
}

#[test]
fn a_stale_handle_is_harmless_and_a_reused_slot_starts_afresh() {
    let mut screen = Screen::new("50", 1);
    screen.show(1, 0.0);
    let stale = screen.draw(0.0)[0].handle;
    screen.pool.release(stale);
    screen.show(2, 0.3);
    let fresh = screen.draw(0.3)[0];
    assert_eq!((fresh.handle.slot, fresh.age, fresh.head, fresh.tail), (stale.slot, 0.0, [0.0; 3], [0.0; 3]));
    for handle in [stale, TracerHandle { slot: u32::MAX, generation: 0 }] {
        assert_eq!(screen.pool.tracer(handle), None);
        screen.pool.release(handle);
    }
    assert_eq!(screen.draw(0.4)[0].handle, fresh.handle);
    screen.play(0.4, 2.5);
    assert_eq!((screen.count(is_impact), screen.pool.counts().free), (2, 1));
}

#[test]
fn a_full_pool_evicts_other_players_oldest_first_and_counts_it() {
    let mut screen = Screen::new("50", 3);
    screen.pool.predict(&screen.shot(0, 0.0), 0).unwrap();
    for shooter in 1..5 {
        screen.show(shooter, 0.1 * f64::from(shooter));
    }
    screen.play(0.0, 0.5);
    assert!(screen.pool.tracers().iter().map(|tracer| tracer.source.shot.shooter.0).eq([0, 3, 4]));
    screen.play(0.5, 3.0);
    assert_eq!((screen.pool.counts().evicted, screen.pool.counts().peak, screen.count(is_impact)), (2, 3, 5));
}

#[test]
fn an_instant_shot_and_a_landed_one_are_still_drawn() {
    for (speed, age) in [("'instant'", 0.0), ("'instant'", 0.4), ("1000", 0.4)] {
        let mut screen = Screen::new(speed, 8);
        screen.draw(age);
        screen.show(1, 0.0);
        assert_eq!(screen.draw(age).len(), 1);
        screen.play(age, 0.5);
        assert_eq!((screen.count(is_muzzle), screen.count(is_impact), screen.pool.tracers()), (1, 1, &[][..]));
    }
}

#[test]
fn a_near_miss_comes_once_and_only_when_near() {
    for (beside, expected) in [(2.9, vec![[40.0, 0.0, 0.0]]), (3.1, vec![])] {
        let mut screen = Screen::new("900", 8);
        screen.show(1, 0.0);
        for index in 0..30 {
            let mut frame = Frame::new(f64::from(index) / 60.0, &[]);
            frame.listener = Some([40.0, beside, 0.0]);
            screen.draw_frame(&frame);
        }
        let place =
            |effect: &Effect| if let Effect::NearMiss { at, .. } = effect { Some(at.map(f64::round)) } else { None };
        assert_eq!(screen.effects.iter().filter_map(place).collect::<Vec<_>>(), expected);
    }
}

#[test]
fn a_jump_of_the_view_time_either_way_loses_no_shot() {
    for jump in [-0.4, 0.4] {
        let mut screen = Screen::new("100", 8);
        (0..3).for_each(|shooter| screen.show(shooter, 0.3 * f64::from(shooter)));
        screen.play(0.0, 0.35);
        assert!(
            jump > 0.0 || matches!(screen.pool.update(&Frame::new(0.35 + jump, &[])), Err(Error::OutOfOrder { .. }))
        );
        screen.pool.jump_to(0.35 + jump).unwrap();
        screen.play(0.35 + jump, 2.5);
        assert_eq!((screen.count(is_muzzle), screen.count(is_impact)), (3, 3));
    }
}

#[test]
fn after_a_stall_finished_shots_are_dropped_quietly_and_flying_ones_go_on() {
    let mut screen = Screen::new("100", 64);
    screen.draw(0.0);
    (0..20).for_each(|shooter| screen.show(shooter, 0.1 * f64::from(shooter)));
    screen.show(20, 4.5);
    assert!(screen.draw(5.0).iter().map(|tracer| tracer.head[0].round()).eq([50.0]));
    screen.play(5.0, 1.0);
    assert_eq!((screen.count(is_muzzle), screen.count(is_impact)), (0, 1));
}

#[test]
fn an_unchanged_level_is_traced_once_for_a_straight_shot() {
    let mut screen = Screen::new("50", 8);
    screen.show(1, 0.0);
    screen.play(0.0, 3.0);
    assert_eq!((screen.level.rays, screen.count(is_impact)), (1, 1));
}

#[test]
fn a_shot_between_two_frames_is_predicted_against_targets_that_nothing_was_near_before() {
    const TRAIN: [Hitbox; 1] = [Hitbox::capsule(Zone(0), [0.0; 3], [0.0, 0.0, -80.0], 0.5)];
    // The ball has run clear of the line of fire by the second frame. The train's own place is far from that line.
    for (hitboxes, z, speed) in [(&BALL, -1.0, 120.0), (&TRAIN, 70.0, 0.0)] {
        let mut screen = Screen::new("1000", 8);
        for frame in 0..3 {
            let time = f64::from(frame) / 60.0;
            if frame == 1 {
                screen.pool.predict(&screen.shot(0, 0.005), 0).unwrap();
            }
            screen.draw_frame(&Frame::new(time, &[Target::new(BOB, [4.0, 0.0, z + speed * time], hitboxes)]));
        }
        let on_bob = |effect: &Effect| matches!(effect, Effect::Impact(Impact { struck: Struck::Target(BOB), at, .. }) if (at[0] - 3.5).abs() < 0.001);
        assert_eq!(screen.count(on_bob), 1);
    }
}

#[test]
fn other_players_shots_give_way_to_this_players_own() {
    let weapons = gun("speed = 1\ndamage = 1\npellets = 3\nrate = 600\nlifetime = 30");
    let mut rig = Rig::with(weapons.clone(), ServerSettings::default());
    let mut settings = ClientSettings::default();
    settings.pool.max_pellets = 13;
    rig.join(CAT, weapons.clone());
    rig.player(CAT).client = Client::new(weapons, settings).unwrap();
    for _ in 0..6 {
        rig.run(20);
        rig.fire(|_| {});
    }
    rig.run(20);
    assert_eq!((rig.player(CAT).client.tracers().len(), rig.player(CAT).client.pool_counts().shots_dropped), (12, 2));
    let mut fired = 0;
    while fired < 4 {
        let fire = Fire::new(GUN, rig.view_time(), [0.0, 0.0, 50.0], EAST);
        fired += rig.player(CAT).client.trigger(true, &fire).unwrap().len();
        rig.run(1);
        let client = &rig.player(CAT).client;
        let own = client.tracers().iter().filter(|tracer| tracer.own).count();
        assert_eq!(
            (own, client.tracers().len(), client.pool_counts().shots_dropped),
            (3 * fired, 12, 2 + fired as u64)
        );
    }
    assert_eq!(rig.seen(CAT, |effect| matches!(effect, Effect::Release { cause: ReleaseCause::Evicted, .. })), 12);
}

#[test]
fn a_tracer_at_a_near_wall_is_never_beyond_it_and_never_goes_back() {
    let mut random = fastrand::Rng::with_seed(1);
    for case in 0..400 {
        let speed = ["'instant'", "900", "40", "4\ngravity_scale = 0.1", "1"][case % 5];
        let (wall, (sine, cosine)) = (0.05 + 1.5 * random.f64(), (1.2 * random.f64()).sin_cos());
        let mut screen = Screen::new(speed, 8);
        screen.level = Blocks::walls(crate::mock_level::HABITS[case % 4], &[(wall, wall + 0.1, "steel")]);
        let shot = shot(screen.pool.weapons(), ANN, &Fire::new(GUN, 0.0, [0.0; 3], [cosine, 0.0, sine]));
        if random.bool() { screen.pool.predict(&shot, 0) } else { screen.pool.show(&shot) }.unwrap();
        let aside = 0.6 * random.f64() - 0.3;
        let muzzles = [(ANN, [0.9 * cosine + aside * sine, -0.2, 0.9 * sine - aside * cosine])];
        let mut reached = 0.0;
        for index in 0..700 {
            let mut frame = Frame::new(f64::from(index) / 144.0, &[]);
            frame.muzzles = &muzzles;
            for tracer in screen.draw_frame(&frame) {
                let along = f64::from(tracer.head[0]) * cosine + f64::from(tracer.head[2]) * sine;
                let furthest = f64::from(tracer.head[0].max(tracer.tail[0]));
                assert!(furthest < wall + 1e-4 && along > reached - 1e-4, "case {case}, wall at {wall}: {tracer:?}");
                reached = along;
            }
        }
        assert_eq!(screen.count(is_impact), 1);
    }
}
