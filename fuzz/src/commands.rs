//! A pool and a resolver with no link, and the fuzzer between `take_commands` and `receive_commands`.

use tracerline::*;

use crate::duel::{ABILITIES, Damage, MAX_PELLETS, poses};
use crate::turn::Turn;

const SHOOTER: ActorId = ActorId(0);
/// Longer than any flight, its waiting changes and its children, in seconds.
const CALM: u32 = 8;

/// Nothing may panic, no damage may be dealt twice, and no bytes may keep a pellet in the air.
pub fn play_commands(input: &[u8]) {
    let (weapons, mut level) = ABILITIES.clone();
    let (mut ours, mut theirs) = (ResolverSettings::default(), PoolSettings::default());
    (ours.max_pellets, theirs.max_pellets, theirs.capacity) = (MAX_PELLETS, MAX_PELLETS, 8);
    let mut pool = TracerPool::new(weapons.clone(), ours.environment, theirs).unwrap();
    let mut resolver = Resolver::new(weapons.clone(), ours).unwrap();
    let (mut shooter, mut damage, mut last_shot) = (Shooter::new(SHOOTER), Damage::default(), None);
    let mut now = 0.0;
    resolver.record(now, &poses(0.0)).unwrap();
    for mut turn in Turn::all(input) {
        now += turn.seconds();
        let view_time = now - 0.03;
        let mut fire = Fire::new(turn.weapon(), view_time, [0.0; 3], [1.0, 0.0, 0.0]);
        turn.aim(&mut fire);
        if let Ok(Some(shot)) = shooter.fire(&weapons, &fire) {
            pool.predict(&shot, 0).and_then(|()| resolver.fire(&shot, &Terms::default())).unwrap();
            last_shot = Some(shot.id());
        }
        match (last_shot, turn.command()) {
            (Some(shot), Some(point)) => _ = pool.steer(shot, point),
            (Some(shot), None) => _ = pool.detonate(shot, view_time),
            (None, _) => {}
        }
        pool.trace(view_time, &mut level).and_then(|()| pool.update(&Frame::new(view_time, &turn.drawn()))).unwrap();
        let mut honest = Vec::new();
        pool.take_commands(&mut honest);
        let bytes = turn.tamper(&honest);
        assert!(bytes.is_empty() || resolver.receive_commands(SHOOTER, &bytes).is_ok() || bytes != honest);
        if let Some((shot, pellet, time, change)) = turn.game_change(resolver.projectiles_at(now).unwrap(), now) {
            assert!(matches!(resolver.change(shot, pellet, time, change), Ok(()) | Err(Error::Full { .. })));
        }
        resolver.record(now, &poses(0.0)).unwrap();
        resolver.step_with(&mut level, &mut turn);
        resolver.endings().iter().for_each(|ending| pool.end(ending));
        for event in resolver.events() {
            if let Event::Hit(hit) = event {
                damage.deal(hit);
            }
        }
    }
    for second in 1..=CALM {
        resolver.record(now + f64::from(second), &poses(0.0)).unwrap();
        resolver.step(&mut level);
    }
    assert_eq!(resolver.in_flight(), 0);
}
