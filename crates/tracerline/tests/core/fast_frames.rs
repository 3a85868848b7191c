//! Prediction on a screen that keeps several frames of poses.

use tracerline::*;

use crate::rig::*;

#[test]
fn a_back_dated_shot_names_the_right_target_when_one_with_a_lower_id_is_first_read() {
    let weapons = gun("speed = 'instant'\ndamage = 1");
    let mut pool = TracerPool::new(weapons.clone(), Environment::default(), PoolSettings::default()).unwrap();
    let poses = [Target::new(BOB, [0.0, 0.0, 20.0], &BALL), Target::new(CAT, [20.0, 0.0, 0.0], &BALL)];
    let mut struck = Vec::new();
    for frame in 0..20 {
        let time = f64::from(frame) / 400.0;
        // `CAT` is read from the first shot on, and `BOB` only in the frame of one that lies two frames back.
        let shots: &[_] = match frame {
            0 => &[(7, time, EAST)],
            10 => &[(8, time, [0.0, 0.0, 1.0]), (9, time - 0.004, EAST)],
            _ => &[],
        };
        for &(shooter, time, direction) in shots {
            pool.predict(&shot(&weapons, ActorId(shooter), &Fire::new(GUN, time, [0.0; 3], direction)), 0).unwrap();
        }
        pool.trace(time, &mut NoLevel).and_then(|()| pool.update(&Frame::new(time, &poses))).unwrap();
        for effect in pool.effects() {
            if let Effect::Impact(impact) = effect {
                struck.push((impact.source.shot.shooter.0, impact.struck));
            }
        }
    }
    struck.sort_by_key(|&(shooter, _)| shooter);
    assert_eq!(struck, [(7, Struck::Target(CAT)), (8, Struck::Target(BOB)), (9, Struck::Target(CAT))]);
}
