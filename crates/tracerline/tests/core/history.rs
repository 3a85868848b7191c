//! What is rewound: lives, teleports, stances, movers and rides.

use tracerline::*;

use crate::rig::*;

const PANEL: [Hitbox; 1] = [Hitbox::cuboid(Zone(0), [0.0; 3], [0.1, 2.0, 2.0], [0.0, 0.0, 0.0, 1.0])];

fn rail_at<'a>(time: f64, origin: [f64; 3], poses: impl Fn(f64) -> Vec<Target<'a>>) -> Vec<Event> {
    fly(&gun("speed = 'instant'\ndamage = 1"), &Fire::new(GUN, time, origin, EAST), &mut NoLevel, 1.0, poses)
}

#[test]
fn nothing_is_swept_across_a_teleport_or_a_respawn() {
    for (teleported, life, expected) in [(false, 0, 1), (true, 0, 0), (false, 1, 0)] {
        let poses = |time: f64| {
            let mut bob = Target::new(BOB, [20.0, 0.0, 20.0 * time - 10.0], &BALL);
            (bob.teleported, bob.life) = (teleported && time > 0.0, life * time as u32);
            vec![bob]
        };
        assert_eq!(hits(&rail_at(0.5, [0.0; 3], poses)).len(), expected);
    }
}

#[test]
fn a_hit_names_the_life_that_it_struck() {
    let poses = |time: f64| {
        let mut bob = Target::new(BOB, [20.0, 0.0, 0.0], &BALL);
        bob.life = 7 + time as u32;
        vec![bob]
    };
    assert_eq!([0.99, 1.0].map(|time| hits(&rail_at(time, [0.0; 3], poses))[0].life), [7, 8]);
}

#[test]
fn a_change_of_stance_is_rewound() {
    let [standing, crouching] =
        [1.0, 0.0].map(|top| [Hitbox::capsule(Zone(0), [0.0, -1.0, 0.0], [0.0, top, 0.0], 0.2)]);
    let poses = |time: f64| vec![Target::new(BOB, [20.0, 0.0, 0.0], if time < 1.0 { &standing } else { &crouching })];
    assert_eq!([0.45, 0.55].map(|time| hits(&rail_at(time, [0.0, 0.7, 0.0], poses)).len()), [1, 0]);
}

#[test]
fn a_shot_passes_what_its_shooter_rides_and_no_other_mover() {
    for (rides, expected) in [(Some(CAT), (1, None)), (None, (0, Some(CAT)))] {
        let poses = |_| {
            let (mut ann, mut truck) = (Target::new(ANN, [0.0; 3], &BALL), Target::new(CAT, [1.0, 0.0, 0.0], &PANEL));
            (ann.rides, truck.material) = (rides, Some(Material::named("steel")));
            vec![ann, truck, Target::new(BOB, [20.0, 0.0, 0.0], &BALL)]
        };
        let events = rail_at(0.5, [0.0; 3], poses);
        assert_eq!((hits(&events).len(), strikes(&events).first().and_then(|strike| strike.mover)), expected);
    }
}

#[test]
fn one_who_leaves_keeps_credit_and_team_and_the_next_inherits_nothing() {
    let mut rig = Rig::new("speed = 20\ndamage = 5");
    rig.poses[2] = Target::new(CAT, [15.0, 0.0, 0.0], &BALL);
    (rig.poses[0].team, rig.poses[2].team) = (Some(Team(1)), Some(Team(1)));
    rig.run(20);
    let first = rig.fire(|_| {});
    rig.run(10);
    rig.join(ANN, rig.server.weapons().clone());
    rig.poses[0].team = Some(Team(2));
    rig.run(90);
    let found = hits(&rig.events);
    assert_eq!(found.iter().map(|hit| (hit.source.shot, hit.target)).collect::<Vec<_>>(), [(first.id(), BOB)]);
    assert_eq!((rig.seen(ANN, is_confirm), rig.server.client_counts(ANN).unwrap().accepted), (0, 0));
    assert_ne!(rig.fire(|_| {}).id(), first.id());
}

#[test]
fn the_next_holder_of_an_id_repeats_no_number_even_if_the_last_shots_were_out_of_order() {
    let mut rig = Rig::new(&format!("{RIFLE}\n[weapon.second]\n{RIFLE}"));
    rig.server.give(ANN, &[GUN, WeaponId(1)]).unwrap();
    rig.fire(|_| {});
    rig.fire(|fire| (fire.weapon, fire.time) = (WeaponId(1), fire.time - 0.05));
    rig.run(10);
    rig.join(ANN, rig.server.weapons().clone());
    rig.run(10);
    assert_eq!((rig.accepted().len(), rig.fire(|_| {}).id().number), (2, 2));
}
