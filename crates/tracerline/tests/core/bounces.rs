//! A pool puts a pellet's old bounces aside, and still shows each of them once.

use fastrand::Rng;
use tracerline::*;

use crate::mock_level::{Blocks, Habit};
use crate::rig::*;

const BALL_GUN: &str = "speed = 30\ndamage = 1\nlifetime = 6\nricochet = { angle = 90, count = 200, restitution = 1 }";

#[test]
fn ninety_bounces_are_each_shown_once_however_late_the_servers_word_of_them_comes() {
    for seed in 0..12 {
        let (mut random, drag) = (Rng::with_seed(seed), ["", "drag = { model = 'G7', bc = 1 }"][seed as usize % 2]);
        let weapons = gun(&format!("{BALL_GUN}\n{drag}"));
        let mut level = Blocks::walls(Habit::FrontFaces, &[(-2.0, -1.0, "steel"), (1.0, 2.0, "steel")]);
        let mut resolver = Resolver::new(weapons.clone(), ResolverSettings::default()).unwrap();
        let mut pool = TracerPool::new(weapons.clone(), Environment::default(), PoolSettings::default()).unwrap();
        let fired = shot(&weapons, ANN, &Fire::new(GUN, 0.0, [0.0; 3], [1.0, 0.0, 0.1]));
        resolver.record(0.0, &[]).and_then(|()| resolver.fire(&fired, &Terms::default())).unwrap();
        pool.show(&fired).unwrap();
        let (mut struck, mut shown, mut endings) = (Vec::new(), Vec::new(), Vec::new());
        for tick in 1..400 {
            let now = f64::from(tick) / 60.0;
            // From then on the server tells of each strike.
            if tick == 100 {
                let corridor = Bounds { min: [-1.0, -1.0, 0.0], max: [1.0, 1.0, 30.0] };
                resolver.level_changed(corridor).and_then(|()| pool.level_changed(corridor)).unwrap();
            }
            resolver.record(now, &[]).unwrap();
            resolver.step(&mut level);
            struck.extend(strikes(resolver.events()).iter().map(|strike| strike.at));
            endings.extend(
                resolver.endings().iter().flat_map(|&ending| [5, 40].map(|late| (tick + random.u32(..late), ending))),
            );
            endings.iter().filter(|(due, _)| *due == tick).for_each(|(_, ending)| pool.end(ending));
            pool.trace(now - 0.1, &mut level).and_then(|()| pool.update(&Frame::new(now - 0.1, &[]))).unwrap();
            for effect in pool.effects() {
                match effect {
                    Effect::Impact(impact) => shown.push(impact.at),
                    Effect::Retract { .. } => panic!("a retraction in tick {tick} of seed {seed}"),
                    _ => {}
                }
            }
        }
        assert!(struck.len() > 80 && endings.len() > 100, "{} strikes, {} endings", struck.len(), endings.len());
        assert_eq!(shown.len(), struck.len(), "seed {seed}");
        assert!(shown.iter().zip(&struck).all(|(&shown, &struck)| distance(shown, struck) < 0.02), "seed {seed}");
    }
}
