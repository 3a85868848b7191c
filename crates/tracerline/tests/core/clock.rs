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
