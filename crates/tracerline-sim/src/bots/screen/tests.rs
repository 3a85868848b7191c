//! Each way of drawing, against a runner whose place is known at every time.

use tracerline::Shape;

use super::*;
use crate::Pose;

const SPEED: f64 = 6.0;
const FRAME: f64 = 1.0 / 60.0;

/// One frame: the view time that was reported, and the runner as it was drawn.
struct Seen {
    time: f64,
    figure: Figure,
}

impl Seen {
    fn x(&self) -> f64 {
        self.figure.target(ActorId(0)).position[0]
    }

    /// How long before the reported time the runner was where it is drawn.
    fn lag(&self) -> f64 {
        self.time - self.x() / SPEED
    }

    /// The middle of the head, and the left ankle.
    fn joints(&self) -> ([f32; 3], [f32; 3]) {
        let hitboxes = self.figure.target(ActorId(0)).hitboxes;
        let (Shape::Sphere { center, .. }, Shape::Capsule { b, .. }) = (hitboxes[0].shape, hitboxes[11].shape) else {
            panic!("{hitboxes:?}")
        };
        (center, b)
    }
}

/// Frames 120 to 239. A snapshot comes in every other frame, three frames old, until `stops`, when the runner does.
fn watch(drawing: Drawing, seed: u64, stops: f64) -> Vec<Seen> {
    let (mut screen, mut seen) = (Screen::new(drawing, seed).unwrap(), Vec::new());
    for frame in 0..240 {
        let (now, sent) = (f64::from(frame) * FRAME, f64::from(frame - 3) * FRAME);
        if frame % 2 == 1 {
            let pose = Pose { feet: [(SPEED * sent.min(stops)) as f32, 0.0, 0.0], ..Pose::default() };
            let velocity = DVec3::X * if sent < stops { SPEED } else { 0.0 };
            let snapshot = Snapshot::new(sent, vec![(ActorId(0), pose)], vec![velocity]);
            screen.receive(Rc::new(snapshot), now - 1e-6, now).unwrap();
        }
        if let Some(view) = screen.draw(now, sent - 0.1).unwrap().filter(|_| frame >= 120) {
            seen.push(Seen { time: view.time, figure: screen.drawn()[0].1 });
        }
    }
    assert_eq!(seen.len(), 120);
    seen
}

fn runner(smoothing: Smoothing, view_error: f64) -> Vec<Seen> {
    watch(Drawing { smoothing, view_error, ..Drawing::default() }, 1, f64::INFINITY)
}

#[track_caller]
fn near(value: f64, expected: f64) {
    assert!((value - expected).abs() < 1e-3, "{value} is not {expected}");
}

#[test]
fn the_newest_snapshot_stands_for_two_frames_while_the_clock_runs_on() {
    let seen = runner(Smoothing::Newest, 0.0);
    for (frame, seen) in (120..).zip(&seen) {
        near(seen.x(), SPEED * FRAME * f64::from((frame - 3) / 2 * 2));
        assert!((-2.0 * FRAME..1e-6).contains(&seen.lag()), "{}", seen.lag());
    }
    assert!(seen.windows(2).all(|pair| pair[1].time > pair[0].time));
}

#[test]
fn an_extrapolated_runner_does_not_trail_but_an_eased_one_does() {
    let (carried, eased) = (runner(Smoothing::Extrapolated, 0.0), runner(Smoothing::Exponential, 0.0));
    for (frame, (carried, eased)) in (120..).zip(carried.iter().zip(&eased)) {
        near(carried.x(), SPEED * FRAME * f64::from(frame - 2));
        near(carried.lag(), 0.0);
        assert!((0.65..0.75).contains(&(carried.x() - eased.x())));
    }
}

#[test]
fn an_extrapolated_runner_overshoots_a_stop_and_is_eased_back() {
    // It stops just after the snapshot of frame 120, and the screen learns of that in frame 125.
    let seen = watch(Drawing { smoothing: Smoothing::Extrapolated, ..Drawing::default() }, 1, 2.0 + 1e-6);
    near(seen[4].x(), 12.2);
    for frames in 1..30 {
        near(seen[4 + frames].x(), 12.0 + 0.2 * (5.0_f64 / 6.0).powi(frames as i32));
    }
}

#[test]
fn a_view_error_makes_the_picture_late_and_leaves_the_view_time() {
    for smoothing in [Smoothing::Interpolated, Smoothing::Exponential, Smoothing::Newest, Smoothing::Extrapolated] {
        for (exact, late) in runner(smoothing, 0.0).iter().zip(runner(smoothing, 0.1)) {
            assert_eq!(late.time, exact.time);
            near(late.lag() - exact.lag(), 0.1);
        }
    }
}

#[test]
fn each_screen_animates_at_its_own_phase() {
    let joints = |animation, seed| -> Vec<_> {
        watch(Drawing { animation, ..Drawing::default() }, seed, f64::INFINITY).iter().map(Seen::joints).collect()
    };
    let local = joints(Animation::Local, 1);
    let most = |of: fn(&([f32; 3], [f32; 3])) -> f32| f64::from(local.iter().map(of).fold(0.0, f32::max));
    near(most(|(_, ankle)| ankle[2]), 0.3);
    near(most(|(head, _)| head[0]), 0.04);
    near(most(|(head, _)| head[1] - 1.67), 0.03);
    assert!(local == joints(Animation::Still, 1) && local != joints(Animation::Local, 2));
    assert!(joints(Animation::Shared, 1).iter().all(|(head, ankle)| head[0] == 0.0 && ankle[2] == 0.0));
}
