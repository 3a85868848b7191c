//! A homing missile on a watcher's screen, over a link that loses packets.

use glam::DVec3;
use tracerline_sim::{LogEvent, Scenario};

/// The host draws the newest record, so its tracer is the server's pellet. The target turns round twice a second.
const CHASE: &str = r#"
    duration = 3.5
    weapon.missile = { speed = 30, damage = 60, homing = { turn = 180 } }
    player = [
      { name = "Shooter", at = [0, 0, 0], ping = 0.05 },
      { name = "Host", at = [40, 0, 30], host = true },
      { name = "Watcher", at = [40, 0, -30], ping = 0.15, loss = 0.05 },
      { name = "Dodger", path = [
        { time = 0.5, at = [70, 0, 0] }, { time = 1, at = [70, 0, 3] }, { time = 1.5, at = [70, 0, 0] },
        { time = 2, at = [70, 0, 3] }, { time = 2.5, at = [70, 0, 0] }, { time = 3, at = [70, 0, 3] },
      ] },
    ]
    fire = [{ by = "Shooter", weapon = "missile", time = 0.5, direction = [1, 0.5, 0], lock = "Dodger" }]
"#;

#[test]
fn a_watcher_at_150_ms_and_5_percent_loss_draws_it_within_a_quarter_of_a_metre_in_199_frames_of_200() {
    let (mut frames, mut strays) = (0, Vec::new());
    for seed in 1..=40 {
        let (mut flown, mut watched, mut turns) = (Vec::new(), Vec::new(), 0);
        let log = |event: &LogEvent| {
            let place = || (event.number("time").unwrap(), DVec3::from(event.vector("at").unwrap()));
            match (event.text("event"), event.text("viewer")) {
                (Some("tracer"), Some("Host")) => flown.push(place()),
                (Some("tracer"), Some("Watcher")) => watched.push(place()),
                (Some("change"), _) => turns += 1,
                _ => {}
            }
        };
        Scenario::from_toml(format!("seed = {seed}\n{CHASE}"), "chase.toml").unwrap().run(log).unwrap();
        // Until then a tracer that started late is still catching up.
        watched.retain(|&(time, _)| time > 0.9);
        let errors = Vec::from_iter(watched.iter().filter_map(|&(time, at)| {
            flown.iter().find(|(then, _)| (then - time).abs() < 1e-6).map(|(_, there)| (seed, time, there.distance(at)))
        }));

        assert!(turns >= 5 && errors.len() > 100, "seed {seed}: {turns} turns, {} frames", errors.len());
        frames += errors.len();
        strays.extend(errors.into_iter().filter(|&(.., error)| error >= 0.25));
    }

    // A turn that is lost in both of its sends comes a round trip late.
    let holds = strays.len() * 200 < frames && strays.iter().all(|&(.., error)| error < 0.75);
    assert!(holds, "{} of {frames} frames, by seed and time: {strays:.2?}", strays.len());
}
