//! Claims as bytes in a game's own messages: repeated, damaged, and without allocation.

use fastrand::Rng;
use tracerline::*;

use crate::claims::duel::*;
use crate::game::*;
use crate::rig::*;

const SHOTGUN: &str = "speed = 100\ndamage = 9\nrange = 40\npellets = 8\nspread = 1.5\npierce = 1";

/// A pool and a resolver with nothing between them.
struct Parts {
    pool: TracerPool,
    resolver: Resolver,
    shooter: Shooter,
    word: Vec<u8>,
    tick: u32,
}

impl Parts {
    fn new(keys: &str, claims: Option<ClaimSettings>) -> Self {
        let (mut pool, mut resolver) = (PoolSettings::default(), ResolverSettings::default());
        (pool.claims, resolver.claims) = (claims, claims);
        Self {
            pool: TracerPool::new(gun(keys), Environment::default(), pool).unwrap(),
            resolver: Resolver::new(gun(keys), resolver).unwrap(),
            shooter: Shooter::new(ANN),
            word: Vec::with_capacity(8192),
            tick: 0,
        }
    }

    /// Fires if the weapon is ready, and gives the step's claimed hits.
    fn tick(&mut self, fires: bool, mut send: impl FnMut(&mut Resolver, &[u8])) -> usize {
        self.tick += 1;
        let now = f64::from(self.tick) * TICK;
        let mut terms = Terms::default();
        terms.claims = Some(claim_settings().tolerance);
        self.resolver.record(now, &[bob(0.3)]).unwrap();
        if fires
            && let Some(shot) = self.shooter.fire(self.pool.weapons(), &Fire::new(GUN, now, [0.0; 3], EAST)).unwrap()
        {
            self.pool.predict(&shot, 0).and_then(|()| self.resolver.fire(&shot, &terms)).unwrap();
        }
        self.pool.trace(now, &mut NoLevel).and_then(|()| self.pool.update(&Frame::new(now, &[bob(0.2)]))).unwrap();
        self.word.clear();
        self.pool.take_claims(&mut self.word).unwrap();
        send(&mut self.resolver, &self.word);
        self.resolver.step(&mut NoLevel);
        self.resolver.endings().iter().for_each(|ending| self.pool.end(ending));
        self.resolver.events().iter().filter(|event| matches!(event, Event::Hit(Hit { claimed: true, .. }))).count()
    }
}

fn once(resolver: &mut Resolver, word: &[u8]) {
    resolver.receive_claims(ANN, word).unwrap();
}

#[test]
fn with_claims_off_both_ends_say_so() {
    let mut parts = Parts::new(RAIL, None);
    assert_eq!(parts.pool.take_claims(&mut parts.word), Err(Error::ClaimsOff));
    assert_eq!(parts.resolver.receive_claims(ANN, &[]), Err(Error::ClaimsOff));
    assert_eq!((parts.resolver.claim_counts(ANN), parts.word.len()), (None, 0));
}

#[test]
fn old_words_that_come_again_or_from_another_player_change_nothing() {
    let [mut plain, mut noisy] = [(); 2].map(|()| Parts::new(SHOTGUN, Some(claim_settings())));
    let (mut words, mut random, mut claimed) = (Vec::new(), Rng::with_seed(1), 0);
    for _ in 0..300 {
        claimed += plain.tick(true, once);
        noisy.tick(true, |resolver, word| {
            words.push(word.to_vec());
            resolver.receive_claims(CAT, word).and_then(|()| resolver.receive_claims(ANN, word)).unwrap();
            resolver.receive_claims(ANN, random.choice(&words).unwrap()).unwrap();
        });
        assert_eq!(noisy.resolver.events(), plain.resolver.events());
    }
    assert!(claimed > 100);
    assert_eq!(noisy.resolver.claim_counts(ANN), plain.resolver.claim_counts(ANN));
}

#[test]
fn damaged_words_never_panic_hit_twice_or_leave_a_pellet_waiting() {
    for seed in 0..8 {
        let (mut parts, mut random) = (Parts::new(SHOTGUN, Some(claim_settings())), Rng::with_seed(seed));
        let (mut errors, mut struck) = (0, std::collections::HashSet::new());
        for tick in 0..600 {
            parts.tick(tick < 400, |resolver, word| {
                for _ in 0..20 {
                    let mut damaged = word.to_vec();
                    let place = random.usize(..damaged.len());
                    match random.u8(..4) {
                        0 => damaged.truncate(place),
                        1 => damaged.insert(place, random.u8(..)),
                        2 => damaged[place..].fill_with(|| random.u8(..)),
                        _ => damaged[place] ^= 1 << random.u8(..8),
                    }
                    errors += usize::from(resolver.receive_claims(ANN, &damaged).is_err());
                }
            });
            assert!(
                hits(parts.resolver.events()).iter().all(|hit| struck.insert((hit.source.shot, hit.source.pellet)))
            );
        }
        assert!(errors > 1000 && !struck.is_empty());
        assert_eq!(parts.resolver.in_flight(), 0);
    }
}

#[test]
fn more_claims_than_one_word_holds_all_arrive() {
    let keys = "speed = 'instant'\ndamage = 1\npellets = 200\nspread = 0.3";
    let mut parts = Parts::new(keys, Some(claim_settings()));
    assert_eq!((0..30).map(|tick| parts.tick(tick == 0, once)).sum::<usize>(), 200);
    // The link carries about half a packet of them in each round trip.
    for game in play(&still_duel(&keys.replace("200", "80"), &[bob(0.0)], &[bob(0.1)])) {
        assert_eq!((game.hits().len(), game.made_and_refused()), (80, (80, 0)));
    }
}

#[test]
fn claim_numbers_wrap() {
    let mut parts = Parts::new("speed = 'instant'\ndamage = 1\npellets = 100\nrate = 3600", Some(claim_settings()));
    assert_eq!((0..710).map(|tick| parts.tick(tick < 700, once)).sum::<usize>(), 70_000);
}

#[test]
fn steady_claims_without_the_link_allocate_nothing() {
    let mut parts = Parts::new(SHOTGUN, Some(claim_settings()));
    let mut run = |ticks: u32| (0..ticks).map(|_| parts.tick(true, once)).sum::<usize>();
    run(300);
    assert_eq!(allocation_counter::measure(|| assert!(run(900) > 500)).count_total, 0);
}
