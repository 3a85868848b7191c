//! The match's rules, played in virtual time.

use bevy::time::TimeUpdateStrategy;
use bevy_tracerline::{Cover, Gun, Life};
use clap::Parser;

use super::combat::fighter;
use super::report::Tally;
use super::*;
use crate::game::map::POWER_UP_AT;
use crate::game::movement::Body;
use crate::game::protocol::{Barrier, Fighter, Health, Loadout, Pane, Score};

struct Match(App);

impl Match {
    fn new(arguments: &[&str]) -> Self {
        let mut app = App::new();
        build(&mut app, &Options::parse_from(["arena"].iter().chain(arguments)));
        app.insert_resource(TimeUpdateStrategy::FixedTimesteps(1)).finish();
        Self(app)
    }

    fn play(&mut self, seconds: f64) {
        (0..(seconds * TICK_RATE) as usize).for_each(|_| self.0.update());
    }

    /// It faces -Z.
    fn stand(&mut self, team: usize, feet: [f32; 3]) -> Entity {
        self.0.world_mut().spawn(fighter("dummy".into(), team)).insert(Body { feet: feet.into(), ..default() }).id()
    }

    fn hold_trigger(&mut self, fighter: Entity, seconds: f64) {
        for (held, seconds) in [(true, seconds), (false, 0.2)] {
            self.0.world_mut().get_mut::<Gun>(fighter).unwrap().held = held;
            self.play(seconds);
        }
    }

    fn get<C: Component>(&self, entity: Entity) -> &C {
        self.0.world().get(entity).unwrap()
    }

    fn count<F: bevy::ecs::query::QueryFilter>(&mut self) -> usize {
        self.0.world_mut().query_filtered::<(), F>().iter(self.0.world()).count()
    }
}

#[test]
fn an_empty_magazine_refuses_shots_until_it_is_reloaded() {
    let mut game = Match::new(&["--bots", "0"]);
    let shooter = game.stand(0, [0.0, 0.0, 20.0]);
    game.hold_trigger(shooter, 4.5);
    let &Tally { shots, refused, .. } = game.get(shooter);
    assert!(shots == 40 && refused >= 4 && game.get::<Loadout>(shooter).reloading, "{shots} {refused}");
    game.play(1.0);
    assert_eq!(*game.get::<Loadout>(shooter), Loadout::default());
}

#[test]
fn a_kill_scores_and_its_victim_respawns_whole() {
    let mut game = Match::new(&["--bots", "0"]);
    let (shooter, victim) = (game.stand(0, [0.0, 0.0, 22.0]), game.stand(1, [0.0, 0.0, 19.0]));
    game.hold_trigger(shooter, 1.0);
    assert_eq!((game.get::<Health>(victim).0, game.get::<Life>(victim).is_alive()), (0, false));
    assert_eq!((game.get::<Tally>(shooter).damage, game.get::<Tally>(shooter).kills), (100, 1));
    assert_eq!(game.0.world_mut().query::<&Score>().single(game.0.world()).unwrap().0, [1, 0]);
    game.play(2.5);
    assert_eq!((game.get::<Health>(victim).0, game.get::<Life>(victim).is_alive()), (100, true));
    assert!(game.get::<Body>(victim).feet.z < -16.0);
}

#[test]
fn the_power_up_adds_half_to_the_damage() {
    let mut game = Match::new(&["--bots", "0"]);
    let (shooter, victim) = (game.stand(0, [0.0, POWER_UP_AT.y - 1.0, 0.0]), game.stand(1, [0.0, 1.2, -3.0]));
    game.play(0.2);
    game.hold_trigger(shooter, 0.05);
    assert_eq!(game.get::<Health>(victim).0, 100 - 14 * 2 * 3 / 2, "in the head");
}

#[test]
fn glass_lets_bullets_through_breaks_and_comes_back() {
    let mut game = Match::new(&["--bots", "0"]);
    let (shooter, victim) = (game.stand(0, [7.5, 0.0, 14.0]), game.stand(1, [7.5, 0.0, 10.0]));
    game.hold_trigger(shooter, 0.15);
    assert!(game.get::<Health>(victim).0 < 100 && game.count::<(With<Pane>, With<Cover>)>() == 6);
    game.hold_trigger(shooter, 0.4);
    assert_eq!(game.count::<(With<Pane>, With<Cover>)>(), 5);
    game.play(15.5);
    assert_eq!(game.count::<(With<Pane>, With<Cover>)>(), 6);
}

#[test]
fn the_firefight_brings_its_bots_and_takes_them_away() {
    let mut game = Match::new(&["--firefight"]);
    game.play(3.0);
    assert_eq!(game.count::<With<Fighter>>(), 64);
    assert!(game.0.world_mut().query::<&Tally>().iter(game.0.world()).any(|tally| tally.damage > 0));
    game.0.insert_resource(bots::Roster { firefight: false });
    game.play(0.1);
    assert_eq!(game.count::<With<Fighter>>(), 7);
}

#[test]
fn a_barrier_stops_the_other_team_until_it_breaks_and_is_not_raised_twice() {
    let mut game = Match::new(&["--bots", "0"]);
    let (shooter, victim) = (game.stand(0, [0.0, 0.0, 24.0]), game.stand(1, [0.0, 0.0, 18.0]));
    game.0.world_mut().get_mut::<Body>(victim).unwrap().yaw = std::f32::consts::PI;
    for _ in 0..2 {
        game.0.world_mut().trigger(barriers::Raise(victim));
        game.play(0.1);
    }
    assert_eq!(game.count::<With<Barrier>>(), 1);
    game.hold_trigger(victim, 0.05);
    assert!(game.get::<Health>(shooter).0 < 100, "its own team fires through it");
    // The eighteenth round of 14 breaks it.
    game.hold_trigger(shooter, 1.75);
    assert_eq!((game.get::<Tally>(shooter).shots, game.get::<Health>(victim).0), (18, 100));
    assert_eq!(game.count::<With<Barrier>>(), 0);
    game.hold_trigger(shooter, 0.25);
    assert!(game.get::<Health>(victim).0 < 100);
}
