//! A pool and a resolver with no link, and the fuzzer between `take_claims` and `receive_claims`.

use tracerline::*;

use crate::duel::{CONTENT, Damage, MAX_PELLETS, WALL, poses};
use crate::turn::Turn;

const SHOOTER: ActorId = ActorId(0);
/// Longer than any flight and its wait, in seconds.
const CALM: u32 = 8;

/// Nothing may panic, no damage may be dealt twice, and no bytes may keep a pellet waiting.
pub fn play_claims(input: &[u8]) {
    let (weapons, mut level) = CONTENT.clone();
    let claims = ClaimSettings::default();
    let (mut ours, mut theirs, mut terms) = (ResolverSettings::default(), PoolSettings::default(), Terms::default());
    (ours.max_pellets, ours.claims, terms.claims) = (MAX_PELLETS, Some(claims), Some(claims.tolerance));
    (theirs.capacity, theirs.max_pellets, theirs.claims) = (8, MAX_PELLETS, Some(claims));
    let mut pool = TracerPool::new(weapons.clone(), ours.environment, theirs).unwrap();
    let mut resolver = Resolver::new(weapons.clone(), ours).unwrap();
    let (mut shooter, mut damage) = (Shooter::new(SHOOTER), Damage::default());
    let mut step = |resolver: &mut Resolver, level: &mut dyn Level, now: f64| {
        resolver.record(now, &poses(0.0)).unwrap();
        resolver.step(level);
        for event in resolver.events() {
            if let Event::Hit(hit) = event {
                damage.deal(hit);
            }
        }
    };
    let mut now = 0.0;
    step(&mut resolver, &mut level, now);
    for turn in Turn::all(input) {
        now += turn.seconds();
        let view_time = now - 0.03;
        if turn.order & 8 != 0 {
            resolver.level_changed(WALL).unwrap();
        }
        if let Ok(Some(shot)) = shooter.fire(&weapons, &Fire::new(turn.weapon(), view_time, [0.0; 3], [1.0, 0.0, 0.0]))
        {
            pool.predict(&shot, 0).and_then(|()| resolver.fire(&shot, &terms)).unwrap();
        }
        pool.trace(view_time, &mut level).and_then(|()| pool.update(&Frame::new(view_time, &turn.drawn()))).unwrap();
        let mut honest = Vec::new();
        pool.take_claims(&mut honest).unwrap();
        let bytes = turn.tamper(&honest);
        assert!(resolver.receive_claims(SHOOTER, &bytes).is_ok() || bytes != honest);
        step(&mut resolver, &mut level, now);
    }
    for second in 1..=CALM {
        step(&mut resolver, &mut level, now + f64::from(second));
    }
    assert_eq!(resolver.in_flight(), 0);
}
