//! Patterns, cadences, beams and the kill cam.

use std::collections::HashMap;

use tracerline::*;

use crate::checks::{assert_at, assert_near};
use crate::recipes;
use crate::screen::Screen;
use crate::stage::{ANN, BOB, EAST, EYE, Stage, TICK, WES, ally, enemy, weapon};

pub fn pattern(seed: u64) -> Result<(), Error> {
    // At 50 m a degree is 0.87 m. Only the first pellet and the one to its right meet anyone.
    let other = ActorId(4);
    let mut stage = Stage::new(seed, move |_| vec![enemy(BOB, 50.0, 0.0), enemy(other, 52.0, 0.91)])?;
    stage.fire("shotgun", EAST)?;
    stage.check_screens()?;
    stage.check_foreseen();
    assert_eq!(stage.damage(), [(BOB, 30.0), (other, 30.0)]);
    assert_eq!(Vec::from_iter(stage.hits().iter().map(|hit| hit.source.pellet)), [0, 1]);
    Ok(())
}

/// The button comes up just after the second burst has begun.
pub fn burst(seed: u64) -> Result<(), Error> {
    let mut stage = Stage::new(seed, |_| vec![enemy(BOB, 30.0, 0.0)])?;
    stage.play_to(2.0, |stage| {
        let fire = stage.aim("burst_rifle", EAST);
        stage.ann.client.trigger(fire.time < 0.75, &fire).map(drop)
    })?;
    stage.check_screens()?;
    stage.check_foreseen();
    assert_eq!(stage.damage(), [(BOB, 20.0); 6]);
    for (shot, time) in stage.shots().iter().zip([0.0, 0.1, 0.2, 0.7, 0.8, 0.9]) {
        assert_near(shot.time(), time, 0.001);
    }
    Ok(())
}

/// Ann casts a fire bolt, is upgraded, and tries both her spells in every frame.
pub fn cooldown(seed: u64) -> Result<(), Error> {
    let mut stage = Stage::new(seed, |_| vec![enemy(BOB, 30.0, 0.0)])?;
    stage.fire("fire_bolt", EAST)?;
    stage.run_to(0.3)?;
    let upgrade = recipes::upgraded(stage.server.weapons().get(weapon("fire_bolt")).expect("the spell"));
    stage.ann.client.add_weapon(upgrade.clone())?;
    stage.wes.client.add_weapon(upgrade.clone())?;
    let spells = [stage.server.add_weapon(upgrade)?, weapon("ice_bolt")];
    stage.server.give(ANN, &[weapon("fire_bolt"), spells[0], spells[1]])?;
    stage.run_to(0.7)?;
    stage.play_to(1.5, |stage| {
        let mut fire = stage.aim("ice_bolt", EAST);
        spells.into_iter().try_for_each(|spell| {
            fire.weapon = spell;
            stage.ann.client.fire(&fire).map(drop)
        })
    })?;
    stage.check_screens()?;
    stage.check_foreseen();
    assert_eq!(stage.damage(), [(BOB, 40.0), (BOB, 60.0)]);
    assert_near(stage.shots()[1].time(), 1.0, 0.001);
    Ok(())
}

/// Its radius is 1 m after 10 m, and 3 m after 30 m.
pub fn wave(seed: u64) -> Result<(), Error> {
    let mut stage = Stage::new(seed, |_| vec![enemy(ActorId(4), 10.0, 2.0), enemy(BOB, 30.0, 3.0)])?;
    stage.fire("wave", EAST)?;
    stage.run_to(2.0)?;
    stage.check_screens()?;
    stage.check_foreseen();
    assert_eq!(stage.damage(), [(BOB, 10.0)]);
    Ok(())
}

/// Ann holds it for two seconds on Bob, who backs away at 1 m/s.
pub fn beam(seed: u64) -> Result<(), Error> {
    let mut stage = Stage::new(seed, |time| vec![enemy(BOB, 10.0 + time, 0.0)])?;
    let (mut hers, mut his) = (HashMap::new(), HashMap::new());
    stage.play_to(3.0, |stage| {
        let drawn_at = stage.view_time() - TICK;
        // Wes is a round trip behind her, and more after a loss.
        for (beams, player, from, within) in [(&mut hers, &stage.ann, 0.0, 0.05), (&mut his, &stage.wes, 0.4, 0.4)] {
            recipes::follow_beams(beams, &player.client, drawn_at);
            if (from..2.0).contains(&drawn_at) {
                let beam = beams.get(&ANN).expect("a beam in every frame");
                assert_at(beam.end.map(f64::from), [9.5 + drawn_at, EYE, 0.0], within);
            }
        }
        let fire = stage.aim("beam", EAST);
        stage.ann.client.trigger(fire.time < 1.99, &fire).map(drop)
    })?;
    assert!(hers.is_empty() && his.is_empty(), "it goes out");
    stage.check_screens()?;
    stage.check_foreseen();
    assert_eq!(stage.damage(), [(BOB, 2.0); 60]);
    Ok(())
}

/// It leaps from Bob to two more enemies, but not to an ally, nor to an enemy who is too far.
pub fn lightning(seed: u64) -> Result<(), Error> {
    let [second, third, far, friend] = [4, 5, 6, 7].map(ActorId);
    let mut stage = Stage::new(seed, move |_| {
        let enemies = [(BOB, 0.0), (second, 5.0), (third, 11.0), (far, 25.0)].map(|(id, z)| enemy(id, 20.0, z));
        enemies.into_iter().chain([ally(friend, 20.0, -2.0)]).collect()
    })?;
    let mut sky = Shooter::new(ActorId(100));
    stage.fire("lightning", EAST)?;
    stage.play_to(1.0, |stage| {
        for event in stage.server.events().to_vec() {
            if let Event::Hit(hit) = event
                && hit.source.weapon == weapon("lightning")
            {
                recipes::chain(&mut stage.server, &mut sky, &hit)?;
            }
        }
        Ok(())
    })?;
    stage.check_screens()?;
    assert_eq!(stage.damage(), [(BOB, 40.0), (second, 20.0), (third, 20.0)]);
    assert_eq!(stage.ann.screen.confirms.len(), 3);
    Ok(())
}

/// Both players see a missile, a bomb and a volley again, on a screen that has no targets.
pub fn kill_cam(seed: u64) -> Result<(), Error> {
    let mut stage = Stage::new(seed, |_| vec![enemy(BOB, 20.0, 0.0)])?;
    let fire = stage.aim("missile", [1.0, 0.5, 0.0]);
    recipes::fire_locked(&mut stage.ann.client, fire, BOB)?;
    let mut bombs = vec![stage.fire("sticky", [1.0, 0.0, 1.0])?];
    stage.run_to(1.2)?;
    stage.fire("shotgun", EAST)?;
    let view_time = stage.view_time();
    recipes::detonate_all(&mut stage.ann.client, &mut bombs, view_time)?;
    stage.check_screens()?;
    assert_eq!((stage.hits().len(), stage.blasts().len()), (8, 1));

    // It starts with the missile in the air, and the bomb too.
    for (viewer, player) in [(ANN, &stage.ann), (WES, &stage.wes)] {
        let (mut pool, mut screen) = (player.client.kill_cam(0.25)?, Screen::default());
        for frame in 15..120 {
            let time = f64::from(frame) * TICK;
            recipes::draw_kill_cam(&mut pool, &mut stage.level, &Frame::new(time, &[]))?;
            screen.note(time, pool.tracers(), pool.effects());
        }
        stage.check_endings(viewer, &screen);
        assert_eq!((screen.tracks.len(), screen.retractions), (9, 0));
        assert_near(screen.blasts[0].0, 1.2, 1.5 * TICK);
    }
    Ok(())
}
