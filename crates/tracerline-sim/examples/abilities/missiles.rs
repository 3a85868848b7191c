//! Flights that speed up or turn.

use tracerline::*;

use crate::checks::{assert_at, assert_near};
use crate::recipes;
use crate::stage::{ANN, BOB, EAST, EYE, Stage, ally, enemy};

pub fn accelerating(seed: u64) -> Result<(), Error> {
    let mut stage = Stage::new(seed, |_| vec![enemy(BOB, 50.0, 0.0)])?;
    stage.fire("rocket", EAST)?;
    stage.run_to(2.0)?;
    stage.check_screens()?;
    stage.check_foreseen();
    assert_eq!(stage.damage(), [(BOB, 100.0)]);
    // It takes a second and 20 m to reach 30 m/s.
    assert_near(stage.hits()[0].time, 1.0 + 29.5 / 30.0, 0.002);
    Ok(())
}

/// It is fired 27 degrees too high, at a runner.
pub fn homing(seed: u64) -> Result<(), Error> {
    let mut stage = Stage::new(seed, |time| vec![enemy(BOB, 40.0, 5.0 * time)])?;
    let fire = stage.aim("missile", [1.0, 0.5, 0.0]);
    recipes::fire_locked(&mut stage.ann.client, fire, BOB)?;
    stage.run_to(2.0)?;
    stage.check_screens()?;
    stage.check_foreseen();
    assert_eq!(stage.damage(), [(BOB, 60.0)]);
    Ok(())
}

/// Ann steers it out to one side, and then at Bob.
pub fn guided(seed: u64) -> Result<(), Error> {
    let mut stage = Stage::new(seed, |_| vec![enemy(BOB, 40.0, -8.0)])?;
    let fire = stage.aim("missile", EAST);
    let missile = recipes::fire_guided(&mut stage.ann.client, fire)?.expect("a shot").id();
    stage.play_to(0.6, |stage| recipes::guide(&mut stage.ann.client, missile, [40.0, EYE, 20.0]))?;
    assert!(stage.ann.screen.head(missile)[2] > 4.0, "it has turned on her screen");
    stage.play_to(2.5, |stage| recipes::guide(&mut stage.ann.client, missile, [40.0, EYE, -8.0]))?;
    stage.check_screens()?;
    stage.check_foreseen();
    assert_eq!(stage.damage(), [(BOB, 60.0)]);
    Ok(())
}

/// It passes through Bob both ways. Ann then steps aside, and still catches it.
pub fn boomerang(seed: u64) -> Result<(), Error> {
    let scene = |time: f64| vec![enemy(BOB, 13.0, 0.0), ally(ANN, 0.0, (5.0 * (time - 1.0)).clamp(0.0, 2.0))];
    let mut stage = Stage::new(seed, scene)?;
    stage.fire("boomerang", EAST)?;
    stage.play_to(2.0, |stage| {
        let now = stage.now();
        recipes::turn_and_catch_boomerangs(&mut stage.server, now)
    })?;
    stage.check_screens()?;
    stage.check_foreseen();
    assert_eq!(stage.damage(), [(BOB, 10.0), (BOB, 30.0)]);
    assert_at(stage.changes(ChangeOutcome::Ended)[0].at, [0.0, EYE, 2.0], 1.01);
    Ok(())
}
