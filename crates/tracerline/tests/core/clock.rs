//! The view time for games that have none.

use fastrand::Rng;
use tracerline::*;

use crate::rig::assert_near;

#[test]
fn jitter_and_loss_leave_the_view_time_smooth() {
    let (mut clock, mut random, mut shown) = (ViewClock::new(0.15).unwrap(), Rng::with_seed(1), None);
    for frame in 0..3600 {
        // The two clocks also drift apart, by one part in a thousand.
        let (local, server) = (f64::from(frame) / 60.0, 5000.0 + f64::from(frame) * 1.001 / 60.0);
        if frame % 2 == 0 && (frame == 0 || random.f64() > 0.1) {
            clock.observe(local, server - 0.05 - 0.04 * random.f64()).unwrap();
        }
        let view = clock.advance(local).unwrap().unwrap();
        if let Some(before) = shown.replace(view.time) {
            assert_near((view.time - before) * 60.0, 1.0, 0.1001);
        }
        assert_near(server - view.time, 0.22, 0.025);
        assert!(!view.jumped);
    }
}

#[test]
fn it_waits_through_an_outage_then_jumps_and_says_so() {
    let mut clock = ViewClock::new(0.1).unwrap();
    assert_eq!(clock.advance(0.0), Ok(None));
    clock.observe(0.0, 100.0).unwrap();
    let mut advance = |local: f64| clock.advance(local).unwrap().map(|view| (view.time, view.jumped));
    assert_eq!(
        [advance(0.0), advance(4.0), advance(5.0)].map(Option::unwrap),
        [(99.9, false), (100.0, false), (100.0, false)]
    );
    clock.observe(5.0, 105.0).unwrap();
    assert!(matches!(clock.advance(5.0), Ok(Some(ViewTime { time: 104.9, jumped: true, .. }))));
    assert!(matches!(clock.advance(4.0), Err(Error::OutOfOrder { .. })));
}

/// A minute of frames, none of which goes back or leaps unannounced. A stamp is due once in `every` frames.
/// `stamp` gives it for a local time, unless it is lost.
fn watch(delay: f64, every: u32, mut stamp: impl FnMut(f64) -> Option<f64>) -> Vec<ViewTime> {
    let mut clock = ViewClock::new(delay).unwrap();
    let mut views: Vec<ViewTime> = Vec::new();
    for frame in 0..3600 {
        let local = f64::from(frame) / 60.0;
        if frame % every == 0
            && let Some(stamp) = stamp(local)
        {
            clock.observe(local, stamp).unwrap();
        }
        let view = clock.advance(local).unwrap().unwrap();
        if let Some(before) = views.last() {
            let frames = (view.time - before.time) * 60.0;
            assert!(frames >= 0.0 && (frames <= 1.1001 || view.jumped), "{frames} frames passed in frame {frame}");
        }
        views.push(view);
    }
    views
}

fn jumps(views: &[ViewTime]) -> usize {
    views.iter().filter(|view| view.jumped).count()
}

#[test]
fn ordinary_jitter_and_loss_make_no_jump_at_any_send_rate() {
    for (delay, every, jitter) in [(0.1, 1, 0.06), (0.1, 2, 0.03), (0.15, 3, 0.03), (0.25, 2, 0.1), (0.35, 6, 0.06)] {
        let mut random = Rng::with_seed(2);
        let mut lost_in_a_row = 2;
        let views = watch(delay, every, |local| {
            lost_in_a_row = if lost_in_a_row < 2 && random.f64() < 0.1 { lost_in_a_row + 1 } else { 0 };
            (lost_in_a_row == 0).then(|| local - jitter * random.f64())
        });
        assert_eq!(jumps(&views), 0, "with a delay of {delay}, and a stamp every {every} frames");
    }
}

#[test]
fn after_a_pause_or_on_a_slower_route_it_falls_back_with_no_jump() {
    for lost in [0.05, 0.11, 0.2, 0.45, 3.0] {
        let mut random = Rng::with_seed(3);
        let views = watch(0.1, 2, |local| {
            let server = local - (local - 10.0).clamp(0.0, lost);
            (local <= 10.0 || local >= 10.0 + lost).then(|| server - 0.02 * random.f64())
        });
        assert_eq!(jumps(&views), 0, "after {lost} s");
        assert_near(16.0 - lost - views[16 * 60].time, 0.11, 0.015);
    }
}

#[test]
fn time_that_the_local_clock_has_missed_is_made_up_at_once() {
    for missed in [0.15, 0.45, 2.0] {
        let views = watch(0.1, 1, |local| Some(if local < 10.0 { local } else { local + missed }));
        assert!(views[600].jumped && jumps(&views) == 1);
        assert_near(views[600].time, 9.9 + missed, 1e-9);
    }
}
