//! Flights that bounce, stick and wait.

use tracerline::*;

use crate::checks::{assert_at, assert_near};
use crate::recipes::{self, mover};
use crate::stage::{ANN, BOB, EAST, EYE, Stage, WES, enemy};

const MOVER: ActorId = ActorId(10);
const UPRIGHT: [f32; 4] = [0.0, 0.0, 0.0, 1.0];

pub fn cooked(seed: u64) -> Result<(), Error> {
    let mut stage = Stage::new(seed, |_| vec![enemy(BOB, 6.0, 0.0)])?;
    let fire = stage.aim("grenade", [1.0, 0.12, 0.0]);
    recipes::throw_cooked(&mut stage.ann.client, fire, -1.0)?;
    stage.run_to(2.0)?;
    stage.check_screens()?;
    stage.check_foreseen();
    let (strike, blast) = (stage.strikes()[0], stage.blasts()[0]);
    assert_eq!((strike.mover, strike.outcome), (Some(BOB), Outcome::Bounced));
    assert_near(blast.time, 2.0, 0.001);
    assert!(blast.at[0] < 5.5 && stage.hits().iter().all(|hit| hit.splash), "it fell back from him");
    Ok(())
}

/// The lift's top starts to rise from 0.2 m at 2 s, at 1 m/s.
pub fn on_a_lift(seed: u64) -> Result<(), Error> {
    const DECK: [Hitbox; 1] = [Hitbox::cuboid(Zone::named("deck"), [0.0; 3], [4.0, 0.1, 4.0], UPRIGHT)];
    let mut stage = Stage::new(seed, |time| vec![mover(MOVER, [0.0, 0.1 + (time - 2.0).max(0.0), 0.0], &DECK)])?;
    let grenade = stage.fire("grenade", [0.1, -1.0, 0.0])?;
    stage.run_to(2.8)?;
    for screen in [&stage.ann.screen, &stage.wes.screen] {
        assert_near(screen.head(grenade)[1], 1.0, 0.05);
    }
    stage.check_screens()?;
    stage.check_foreseen();
    assert_near(stage.blasts()[0].at[1], 1.2, 0.03);
    Ok(())
}

/// One bomb is lobbed over the sliding door to the wall, and one sticks to the door.
pub fn on_cover(seed: u64) -> Result<(), Error> {
    const DOOR: [Hitbox; 1] = [Hitbox::cuboid(Zone::named("door"), [0.0; 3], [0.1, 1.5, 2.0], UPRIGHT)];
    let mut stage = Stage::new(seed, |time| vec![mover(MOVER, [10.1, EYE, time], &DOOR)])?;
    stage.fire("sticky", [1.0, 0.3, 0.0])?;
    stage.run_to(0.5)?;
    stage.fire("sticky", EAST)?;
    stage.run_to(3.5)?;
    stage.check_screens()?;
    stage.check_foreseen();
    let blasts = stage.blasts();
    assert_near(blasts[0].at[0], 60.0, 0.03);
    assert_near(blasts[0].time, 3.0, 0.001);
    // It fell for a quarter of a second, and rode for the other 2.75.
    assert_at(blasts[1].at, [10.0, EYE - 0.307, 2.75], 0.03);
    Ok(())
}

/// It sticks to Bob's hand, which he then raises by a metre.
pub fn on_a_limb(seed: u64) -> Result<(), Error> {
    const fn with_hand_at(height: f32) -> [Hitbox; 2] {
        [
            Hitbox::sphere(Zone::named("body"), [0.0; 3], 0.5),
            Hitbox::sphere(Zone::named("hand"), [0.0, height, -1.0], 0.2),
        ]
    }
    static POSES: [[Hitbox; 2]; 3] = [with_hand_at(0.0), with_hand_at(0.5), with_hand_at(1.0)];
    let mut stage = Stage::new(seed, |time| {
        let mut bob = enemy(BOB, 4.0, 1.0);
        bob.hitboxes = &POSES[(time as usize).min(2)];
        vec![bob]
    })?;
    let bomb = stage.fire("sticky", EAST)?;
    stage.run_to(2.5)?;
    let raised = [3.8, EYE + 0.956, 0.0];
    for screen in [&stage.ann.screen, &stage.wes.screen] {
        assert_at(screen.head(bomb), raised, 0.05);
    }
    stage.check_screens()?;
    stage.check_foreseen();
    assert_eq!(stage.hits()[0].zone, Zone::named("hand"));
    assert_at(stage.blasts()[0].at, raised, 0.05);
    Ok(())
}

/// The carrier runs 3 m with it. Wes then dies, and Bob leaves.
pub fn dropped(seed: u64) -> Result<(), Error> {
    for carrier in [WES, BOB] {
        let mut stage = Stage::new(seed, move |time| {
            let is_there = carrier == WES || time < 1.8;
            Vec::from_iter(is_there.then(|| enemy(carrier, 4.0, (3.0 * (time - 0.5)).clamp(0.0, 3.0))))
        })?;
        stage.fire("sticky", EAST)?;
        stage.run_to(1.6)?;
        if carrier == WES {
            stage.server.died(WES, 1.8)?;
        }
        stage.run_to(3.0)?;
        stage.check_screens()?;
        stage.check_foreseen();
        assert_near(stage.changes(ChangeOutcome::Dropped)[0].time, 1.8, 0.02);
        assert_at(stage.blasts()[0].at, [3.5, 0.0, 3.0], 0.05);
    }
    Ok(())
}

/// Ann sets it off in the air, as it passes Bob on her screen. The server's is 10 m further when it hears of that.
pub fn remote(seed: u64) -> Result<(), Error> {
    let mut stage = Stage::new(seed, |_| vec![enemy(BOB, 16.0, 1.5)])?;
    let mut bombs = vec![stage.fire("sticky", [1.0, 0.049, 0.0])?];
    stage.run_to(0.4)?;
    let view_time = stage.view_time();
    recipes::detonate_all(&mut stage.ann.client, &mut bombs, view_time)?;
    stage.check_screens()?;
    stage.check_foreseen();
    assert_at(stage.blasts()[0].at, [16.0, EYE, 0.0], 0.03);
    assert_eq!(stage.damage(), [(BOB, 67.0)]);
    Ok(())
}

/// Ann drops it 1.5 m under her own eye, and Bob walks up.
pub fn mine(seed: u64) -> Result<(), Error> {
    let mut stage = Stage::new(seed, |time| vec![enemy(BOB, (10.0 - 4.0 * time).max(1.5), 0.0)])?;
    stage.fire("mine", [0.0, -1.0, 0.0])?;
    stage.run_to(2.0)?;
    stage.check_screens()?;
    // His surface is 2 m from it when he is at x = 2.
    assert_near(stage.blasts()[0].time, 2.0, 0.01);
    let hit = stage.hits().into_iter().find(|hit| hit.target == BOB).expect("a hit on Bob");
    assert_near(hit.damage, 40.0, 0.5);
    Ok(())
}

/// It lands 11.06 m out, beside Bob.
pub fn cluster(seed: u64) -> Result<(), Error> {
    let mut stage = Stage::new(seed, |_| vec![enemy(BOB, 11.0, 1.8)])?;
    stage.fire("cluster", EAST)?;
    stage.run_to(2.0)?;
    stage.check_screens()?;
    assert_at(stage.shots()[1].origin(), [11.06, 0.0, 0.0], 0.05);
    assert_eq!(stage.blasts().len(), 5);
    let hits = stage.hits();
    assert!(!hits.is_empty() && hits.iter().all(|hit| (hit.target, hit.source.owner) == (BOB, ANN)));
    Ok(())
}
