//! Healing, barriers, fields, and what stops a rocket.

use glam::DVec3;
use tracerline::*;

use crate::checks::{assert_at, assert_near};
use crate::recipes::{self, Barrier, Deflect, Field, Fields, mover};
use crate::stage::{ANN, BLUE, BOB, EAST, EYE, RED, Stage, TICK, WES, ally, enemy, weapon};

const PANE: ActorId = ActorId(10);

/// It stands across Ann's line of fire, and is 0.2 m thick.
fn pane(team: Team, x: f64) -> Target<'static> {
    const SHAPE: [Hitbox; 1] = [Hitbox::cuboid(Zone::named("pane"), [0.0; 3], [0.1, 1.5, 2.0], [0.0, 0.0, 0.0, 1.0])];
    let mut pane = mover(PANE, [x, EYE, 0.0], &SHAPE);
    pane.team = Some(team);
    pane
}

pub fn healing(seed: u64) -> Result<(), Error> {
    let friend = ActorId(4);
    let mut stage = Stage::new(seed, move |_| vec![enemy(BOB, 4.0, 0.0), pane(RED, 6.0), ally(friend, 20.0, 0.0)])?;
    stage.fire("orb", EAST)?;
    stage.check_screens()?;
    stage.check_foreseen();
    assert_eq!(stage.damage(), [(friend, 50.0)]);
    Ok(())
}

/// Seven pellets of 30 reach a barrier of 90 in one step.
pub fn barrier(seed: u64) -> Result<(), Error> {
    let mut stage = Stage::new(seed, |_| vec![pane(BLUE, 10.0), enemy(BOB, 12.0, 0.0)])?;
    let mut barrier = Barrier { id: PANE, health: 90.0 };
    stage.fire("shotgun", EAST)?;
    stage.rule_to(1.0, &mut barrier)?;
    stage.check_screens()?;
    assert_eq!((barrier.health, stage.strikes().len()), (0.0, 3));
    assert_eq!(stage.damage(), [(BOB, 30.0); 4]);
    Ok(())
}

/// A rocket strikes the floor 1.5 m before it. Bob is within the blast's reach, but behind it.
pub fn barrier_in_a_blast(seed: u64) -> Result<(), Error> {
    let mut stage = Stage::new(seed, |_| vec![pane(BLUE, 11.6), enemy(BOB, 12.4, 0.0)])?;
    let mut barrier = Barrier { id: PANE, health: 90.0 };
    stage.fire("rocket", [10.0, -EYE, 0.0])?;
    stage.rule_to(1.5, &mut barrier)?;
    stage.check_screens()?;
    stage.check_foreseen();
    assert_near(barrier.health, 60.0, 0.5);
    assert_eq!(stage.damage(), []);
    Ok(())
}

pub fn deflect(seed: u64) -> Result<(), Error> {
    let mut stage = Stage::new(seed, |_| vec![enemy(WES, 20.0, 0.0)])?;
    stage.fire("rocket", EAST)?;
    stage.rule_to(2.0, &mut Deflect { by: WES, during: 0.5..1.5 })?;
    stage.check_screens()?;
    assert_eq!((stage.damage(), stage.blasts().len()), (vec![(ANN, 100.0)], 1));
    assert_eq!((stage.wes.screen.confirms.len(), stage.ann.screen.confirms.len()), (1, 0));
    Ok(())
}

/// The field begins 30 m out, which takes the bolt half a second. Bob's surface is 9 m further.
pub fn fields(seed: u64) -> Result<(), Error> {
    for (kind, hit) in [(Field::Eats, None), (Field::Slows, Some((0.8, 40.0))), (Field::Boosts, Some((0.65, 80.0)))] {
        let mut field = pane(BLUE, 30.1);
        field.material = Some(Material::FIELD);
        let mut stage = Stage::new(seed, move |_| vec![field, enemy(BOB, 39.5, 0.0)])?;
        stage.fire("fire_bolt", EAST)?;
        stage.rule_to(1.5, &mut Fields([(PANE, kind)].into()))?;
        stage.check_screens()?;
        assert_eq!(stage.damage(), Vec::from_iter(hit.map(|(_, damage)| (BOB, damage))));
        match hit {
            Some((time, _)) => assert_near(stage.hits()[0].time, time, 0.002),
            None => assert_at(stage.changes(ChangeOutcome::Ended)[0].at, [30.0, EYE, 0.0], 0.01),
        }
    }
    Ok(())
}

/// Wes fires at the rocket where his screen has it, or 2 m over it.
pub fn shot_down(seed: u64) -> Result<(), Error> {
    for (too_high, damage) in [(0.0, vec![]), (2.0, vec![(BOB, 100.0)])] {
        let mut stage = Stage::new(seed, |_| vec![enemy(BOB, 50.0, 0.0)])?;
        let rocket = stage.fire("rocket", EAST)?;
        stage.run_to(1.0)?;
        let eye = DVec3::new(0.0, EYE, 30.0);
        let aim = DVec3::from(stage.wes.screen.head(rocket)) + DVec3::Y * too_high - eye;
        stage.wes.client.fire(&Fire::new(weapon("laser"), 1.0 - TICK, eye.into(), aim.into()))?;
        stage.play_to(2.0, |stage| {
            for event in stage.server.events().to_vec() {
                if let Event::Shot { shot, .. } = event
                    && shot.weapon() == weapon("laser")
                {
                    recipes::shoot_down(&mut stage.server, &mut stage.level, &shot)?;
                }
            }
            Ok(())
        })?;
        stage.check_screens()?;
        assert_eq!(stage.damage(), damage);
    }
    Ok(())
}

/// Ann's turret stands behind her, and fires through her for just under a second.
pub fn turret(seed: u64) -> Result<(), Error> {
    let mut stage = Stage::new(seed, |_| vec![enemy(BOB, 15.0, 0.0)])?;
    let mut gun = Shooter::new(ActorId(100));
    stage.play_to(0.9, |stage| {
        let now = stage.now();
        recipes::run_turret(&mut stage.server, &mut gun, ANN, [-2.0, EYE, 0.0], now)
    })?;
    stage.check_screens()?;
    assert_eq!(stage.damage(), [(BOB, 8.0); 5]);
    assert_eq!(stage.ann.screen.confirms.len(), 5);
    Ok(())
}
