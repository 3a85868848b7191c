//! Flights that change.

mod commands;
mod homing;
mod kill_cam;
mod orders;
mod rules;
mod sticking;

use tracerline::*;

use crate::mock_level::Blocks;
use crate::rig::{ANN, BALL, BOB, EAST, GUN, gun};

/// A resolver alone. `ANN` stands at the origin, and `BOB` 20 m east of her.
struct Range {
    resolver: Resolver,
    level: Blocks,
    poses: Vec<Target<'static>>,
    tick: u32,
    shooter: Shooter,
    events: Vec<Event>,
    endings: Vec<Ending>,
}

/// Rules that only decide touches.
struct OnMeeting<F>(F);

impl<F: FnMut(&mut Encounter<'_>)> Rules for OnMeeting<F> {
    fn meet(&mut self, encounter: &mut Encounter<'_>) {
        self.0(encounter);
    }
}

impl Range {
    fn new(keys: &str) -> Self {
        let mut range = Self {
            resolver: Resolver::new(gun(keys), ResolverSettings::default()).unwrap(),
            level: Blocks::default(),
            poses: vec![Target::new(ANN, [0.0; 3], &BALL), Target::new(BOB, [20.0, 0.0, 0.0], &BALL)],
            tick: 0,
            shooter: Shooter::new(ANN),
            events: Vec::new(),
            endings: Vec::new(),
        };
        range.resolver.record(0.0, &range.poses).unwrap();
        range
    }

    fn add_floor(&mut self, height: f64) {
        self.level
            .blocks
            .push((Bounds { min: [-99.0, height - 1.0, -99.0], max: [99.0, height, 99.0] }, Material::DEFAULT));
    }

    fn now(&self) -> f64 {
        f64::from(self.tick) / 60.0
    }

    fn fire(&mut self, edit: impl FnOnce(&mut Fire)) -> ShotId {
        let mut fire = Fire::new(GUN, self.now(), [0.0; 3], EAST);
        fire.ignore_rate = true;
        edit(&mut fire);
        let shot = self.shooter.fire(self.resolver.weapons(), &fire).unwrap().unwrap();
        self.resolver.fire(&shot, &Terms::default()).unwrap();
        shot.id()
    }

    fn run(&mut self, ticks: u32) {
        self.run_with(ticks, |_| {});
    }

    fn run_with(&mut self, ticks: u32, meet: impl FnMut(&mut Encounter<'_>)) {
        let rules = &mut OnMeeting(meet);
        for _ in 0..ticks {
            self.tick += 1;
            self.resolver.record(self.now(), &self.poses).unwrap();
            self.resolver.step_with(&mut self.level, rules);
            self.events.extend_from_slice(self.resolver.events());
            self.endings.extend_from_slice(self.resolver.endings());
        }
    }

    fn only(&self, shot: ShotId) -> Projectile {
        let found: Vec<_> = self.resolver.projectiles_at(self.now()).unwrap().of(shot).collect();
        assert_eq!(found.len(), 1);
        found[0]
    }
}

fn changes(events: &[Event]) -> Vec<Changed> {
    events.iter().filter_map(|event| if let Event::Changed(changed) = event { Some(*changed) } else { None }).collect()
}

fn blasts(events: &[Event]) -> Vec<Blast> {
    events.iter().filter_map(|event| if let Event::Blast(blast) = event { Some(*blast) } else { None }).collect()
}

fn damages(events: &[Event]) -> Vec<(ActorId, f64)> {
    crate::rig::hits(events).iter().map(|hit| (hit.target, (hit.damage * 100.0).round() / 100.0)).collect()
}

fn mover(id: u32, x: f64, material: Material) -> Target<'static> {
    const PLATE: [Hitbox; 1] = [Hitbox::cuboid(Zone::named("body"), [0.0; 3], [0.1, 3.0, 3.0], [0.0, 0.0, 0.0, 1.0])];
    let mut mover = Target::new(ActorId(id), [x, 0.0, 0.0], &PLATE);
    mover.material = Some(material);
    mover
}
