//! What the game's rules decide at a touch.

use tracerline::*;

use super::{OnMeeting, Range, blasts, changes, damages, mover};
use crate::rig::{ANN, BOB, CAT, Rig, assert_near, gun, hits, is_confirm, strikes};

const STEEL: Material = Material::named("steel");

fn back_as(owner: ActorId, encounter: &Encounter<'_>) -> Change {
    let mut relaunch = Relaunch::new(encounter.velocity.map(|speed| -speed));
    relaunch.owner = Some(owner);
    Change::Relaunch(relaunch)
}

#[test]
fn a_barrier_stops_blocking_at_the_hit_that_breaks_it() {
    let mut range = Range::new("speed = 900\ndamage = 30\npellets = 7");
    range.poses.push(mover(5, 10.0, STEEL));
    range.run(1);
    range.fire(|_| {});
    let mut health = 90.0;
    range.run_with(10, |encounter| match encounter.material {
        Some(_) if health > 0.0 => health -= encounter.damage,
        Some(_) => encounter.pass(),
        None => {}
    });
    assert_eq!((health, strikes(&range.events).len(), damages(&range.events)), (0.0, 3, vec![(BOB, 30.0); 4]));
}

#[test]
fn a_barrier_takes_splash_and_shields_until_it_breaks() {
    // Each blast is 0.9 m before the barrier, and 2.5 m from Bob.
    let mut range = Range::new("speed = 170\ndamage = 0\nlifetime = 0.1\nsplash = { radius = 5, damage = 100 }");
    range.poses.push(mover(5, 18.0, STEEL));
    let mut taken = Vec::new();
    for _ in 0..3 {
        range.fire(|_| {});
        range.run_with(10, |encounter| match encounter.material {
            Some(_) if taken.len() < 2 => taken.push(encounter.damage.round()),
            Some(_) => encounter.pass(),
            None => {}
        });
    }
    assert_eq!((taken, damages(&range.events)), (vec![82.0; 2], vec![(BOB, 50.0)]));
}

#[test]
fn fields_eat_slow_and_boost_but_shield_nothing() {
    for (what, damage, time) in [
        ("eat", None, 0.0),
        ("slow", Some(10.0), 0.495 + 0.96),
        ("boost", Some(25.0), 0.975),
        ("nothing", Some(10.0), 0.975),
    ] {
        let mut range = Range::new("speed = 20\ndamage = 10");
        range.poses.push(mover(5, 10.0, Material::FIELD));
        range.fire(|_| {});
        let mut entries = 0;
        range.run_with(120, |encounter| {
            if encounter.material == Some(Material::FIELD) {
                entries += 1;
                match what {
                    "eat" => encounter.change(Change::End).unwrap(),
                    "slow" => encounter
                        .change(Change::Relaunch(Relaunch::new(encounter.velocity.map(|speed| speed / 2.0))))
                        .unwrap(),
                    "boost" => encounter.scale_damage(2.5).unwrap(),
                    _ => {}
                }
            }
        });
        assert_eq!((entries, strikes(&range.events).len()), (1, 0), "{what}");
        assert_eq!(damages(&range.events), Vec::from_iter(damage.map(|damage| (BOB, damage))), "{what}");
        hits(&range.events).iter().for_each(|hit| assert_near(hit.time, time, 1e-3));
    }
    let mut range = Range::new("speed = 170\ndamage = 0\nlifetime = 0.1\nsplash = { radius = 5, damage = 100 }");
    range.poses.push(mover(5, 18.0, Material::FIELD));
    range.fire(|_| {});
    range.run(10);
    assert_eq!(damages(&range.events), [(BOB, 50.0)]);
}

#[test]
fn a_boost_reaches_the_confirmation_of_a_claimed_hit() {
    let mut settings = ServerSettings::default();
    settings.resolver.claims = Some(ClaimSettings::default());
    let mut rig = Rig::with(gun("speed = 300\ndamage = 10"), settings);
    rig.poses.push(mover(5, 10.0, Material::FIELD));
    rig.run(20);
    rig.fire(|_| {});
    let boost = |encounter: &mut Encounter<'_>| {
        encounter.scale_damage(if encounter.material.is_some() { 2.0 } else { 1.0 }).unwrap()
    };
    rig.run_with(60, &mut OnMeeting(boost));
    assert!(matches!(hits(&rig.events)[..], [hit] if hit.claimed && hit.damage == 20.0));
    assert_eq!(rig.seen(ANN, |effect| matches!(effect, Effect::Confirm { hit, .. } if hit.damage == 20.0)), 1);
    assert_eq!(rig.seen(ANN, |effect| matches!(effect, Effect::Retract { .. })), 0);
}

#[test]
fn a_deflect_sends_a_shot_back_unexploded_with_the_credit() {
    for (speed, claims) in [("20", false), ("20", true), ("'instant'", false), ("'instant'", true)] {
        let mut settings = ServerSettings::default();
        settings.resolver.claims = claims.then(ClaimSettings::default);
        let mut rig =
            Rig::with(gun(&format!("speed = {speed}\ndamage = 40\nsplash = {{ radius = 3, damage = 9 }}")), settings);
        rig.fire(|_| {});
        let deflect = |encounter: &mut Encounter<'_>| {
            if encounter.target == BOB {
                encounter.change(back_as(BOB, encounter)).unwrap();
            }
        };
        rig.run_with(240, &mut OnMeeting(deflect));
        assert!(
            matches!(hits(&rig.events)[..], [hit] if (hit.target, hit.source.owner) == (ANN, BOB)),
            "{speed} {claims}"
        );
        assert_eq!(blasts(&rig.events).len(), 1);
        assert_eq!([ANN, BOB].map(|viewer| rig.seen(viewer, is_confirm)), [0, 1]);
        for viewer in [ANN, BOB, CAT] {
            let on_ann =
                |effect: &Effect| matches!(effect, Effect::Impact(impact) if impact.struck == Struck::Target(ANN));
            assert_eq!(rig.seen(viewer, on_ann), 1, "{speed} {claims} {viewer:?}");
        }
        assert_eq!(rig.seen(CAT, |effect| matches!(effect, Effect::Activate { .. })), 1, "{speed} {claims}");
    }
}

#[test]
fn two_who_deflect_for_ever_cannot_stall_a_step() {
    let mut range = Range::new("speed = 'instant'\ndamage = 1\nrange = 100000");
    range.fire(|_| {});
    range.run_with(1, |encounter| encounter.change(back_as(encounter.target, encounter)).unwrap());
    let changes = changes(&range.events);
    assert_eq!((changes.len(), changes[256].kind, range.resolver.in_flight()), (257, ChangeOutcome::Ended, 0));
}

#[test]
fn an_orb_passes_enemies_and_its_own_teams_barrier_even_under_friendly_fire() {
    for (friendly_fire, barrier_team, healed) in [(false, 1, true), (true, 1, true), (false, 2, false)] {
        let mut settings = ServerSettings::default();
        settings.resolver.environment.friendly_fire = friendly_fire;
        let mut rig = Rig::with(gun("speed = 100\ndamage = 30\naffects = 'allies'"), settings);
        rig.poses[2].position = [5.0, 0.0, 0.0];
        rig.poses.push(mover(5, 10.0, STEEL));
        rig.poses.iter_mut().zip([1, 1, 2, barrier_team]).for_each(|(pose, team)| pose.team = Some(Team(team)));
        rig.run(30);
        rig.fire(|_| {});
        rig.run(120);
        assert_eq!(damages(&rig.events), Vec::from_iter(healed.then_some((BOB, 30.0))));
        assert_eq!(rig.seen(ANN, |effect| matches!(effect, Effect::Retract { .. })), 0);
    }
}
