//! The netcode of a game that carries shots, claims and endings in its own reliable messages.

use tracerline::*;

use crate::game::netcode::{Drawn, Netcode, Verdict};
use crate::rig::*;

/// The last byte of a message says what it holds.
const SHOT: u8 = 0;
const CLAIMS: u8 = 1;
const ENDING: u8 = 2;
const REFUSAL: u8 = 3;
const SETTLED: u8 = 4;

pub struct Unlinked {
    /// All that the server has made.
    pub endings: Vec<Ending>,
    weapons: Weapons,
    checks: Checks,
    resolver: Resolver,
    has_claims: bool,
    has_left: bool,
    requests: Vec<Shot>,
    to_players: Vec<Vec<u8>>,
    to_server: Vec<Vec<u8>>,
    shooter: Shooter,
    /// `ANN`'s and `CAT`'s.
    pools: [TracerPool; 2],
}

fn message(kind: u8, write: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut bytes = Vec::new();
    write(&mut bytes);
    bytes.push(kind);
    bytes
}

impl Unlinked {
    pub fn new(weapons: &Weapons, settings: ServerSettings, now: f64) -> Self {
        let mut checks = Checks::new(weapons.clone(), settings).unwrap();
        checks.join(ANN, now).and_then(|()| checks.set_round_trip(ANN, 0.1)).unwrap();
        let mut pool = PoolSettings::default();
        pool.claims = settings.resolver.claims;
        Self {
            weapons: weapons.clone(),
            endings: Vec::new(),
            checks,
            resolver: Resolver::new(weapons.clone(), settings.resolver).unwrap(),
            has_claims: pool.claims.is_some(),
            has_left: false,
            requests: Vec::new(),
            to_players: Vec::new(),
            to_server: Vec::new(),
            shooter: Shooter::new(ANN),
            pools: [(); 2].map(|()| TracerPool::new(weapons.clone(), settings.resolver.environment, pool).unwrap()),
        }
    }

    fn shot_message(&self, kind: u8, shot: &Shot) -> Vec<u8> {
        message(kind, |bytes| shot.to_bytes(&self.weapons, bytes).unwrap())
    }

    fn launch(&mut self, shot: &Shot) {
        self.pools[0].predict(shot, 0).unwrap();
        self.to_server.push(self.shot_message(SHOT, shot));
    }
}

impl Netcode for Unlinked {
    fn give(&mut self, weapons: &[WeaponId]) {
        self.checks.give(ANN, weapons).unwrap();
    }

    fn limit_rewind(&mut self, seconds: f64) {
        self.checks.limit_rewind(ANN, Some(seconds)).unwrap();
    }

    fn level_changed(&mut self, bounds: Bounds) {
        self.resolver.level_changed(bounds).unwrap();
        self.pools.iter_mut().for_each(|pool| pool.level_changed(bounds).unwrap());
    }

    fn leave(&mut self) {
        self.checks.leave(ANN).unwrap();
        self.resolver.shooter_left(ANN);
        self.has_left = true;
    }

    fn in_flight(&self) -> usize {
        self.resolver.in_flight()
    }

    fn claim_counts(&self) -> ClaimCounts {
        *self.resolver.claim_counts(ANN).unwrap()
    }

    fn server_receives(&mut self, player: ActorId, bytes: &[u8]) {
        match bytes.split_last().unwrap() {
            _ if self.has_left => {}
            (&SHOT, bytes) => self.requests.push(Shot::from_bytes(&self.weapons, bytes).unwrap()),
            (_, bytes) => self.resolver.receive_claims(player, bytes).unwrap(),
        }
    }

    fn step(
        &mut self,
        now: f64,
        poses: Option<&[Target]>,
        level: &mut dyn Level,
        rules: &mut dyn FnMut(&mut Request),
    ) -> (Vec<Verdict>, Vec<Event>) {
        poses.into_iter().for_each(|poses| self.resolver.record(now, poses).unwrap());
        let mut verdicts = Vec::new();
        for shot in std::mem::take(&mut self.requests) {
            let mut request = self.checks.check(ANN, &shot, now, self.resolver.history(), level).unwrap();
            if request.refusal().is_none() {
                rules(&mut request);
            }
            if request.refusal().is_none() {
                self.resolver.fire(&request.shot(), &request.terms).unwrap();
            }
            let kind = if request.refusal().is_none() { SHOT } else { REFUSAL };
            self.to_players.push(self.shot_message(kind, &request.shot()));
            verdicts.push(Verdict { shot: request.shot(), refusal: request.refusal(), at: now });
        }
        self.resolver.step(level);
        self.endings.extend_from_slice(self.resolver.endings());
        let endings = self.resolver.endings().iter();
        self.to_players.extend(endings.map(|ending| message(ENDING, |bytes| ending.to_bytes(bytes))));
        self.to_players.push(message(SETTLED, |bytes| bytes.extend(now.to_le_bytes())));
        (verdicts, self.resolver.events().to_vec())
    }

    fn server_sends(&mut self) -> Vec<(ActorId, Vec<u8>)> {
        self.to_players.drain(..).flat_map(|bytes| [(ANN, bytes.clone()), (CAT, bytes)]).collect()
    }

    fn fire(&mut self, fire: &Fire) -> Option<Shot> {
        self.shooter.fire(&self.weapons, fire).unwrap().inspect(|shot| self.launch(shot))
    }

    fn hold_trigger(&mut self, fire: &Fire) -> Vec<Shot> {
        let mut shots = Vec::new();
        self.shooter.trigger(&self.weapons, true, fire, |shot| shots.push(shot)).unwrap();
        shots.iter().for_each(|shot| self.launch(shot));
        shots
    }

    fn jump_to(&mut self, view_time: f64) {
        self.pools[0].jump_to(view_time).unwrap();
    }

    fn player_receives(&mut self, player: ActorId, bytes: &[u8]) {
        let pool = &mut self.pools[usize::from(player != ANN)];
        match bytes.split_last().unwrap() {
            (&SHOT, bytes) => pool.show(&Shot::from_bytes(&self.weapons, bytes).unwrap()).unwrap(),
            (&REFUSAL, bytes) => pool.cancel(Shot::from_bytes(&self.weapons, bytes).unwrap().id()),
            (&ENDING, bytes) => pool.end(&Ending::from_bytes(bytes).unwrap()),
            (_, bytes) => pool.settle(f64::from_le_bytes(bytes.try_into().unwrap())).unwrap(),
        }
    }

    fn draw(&mut self, player: ActorId, frame: &Frame, level: &mut dyn Level) -> Drawn {
        let pool = &mut self.pools[usize::from(player != ANN)];
        pool.trace(frame.view_time, level).and_then(|()| pool.update(frame)).unwrap();
        if player == ANN && self.has_claims {
            self.to_server.push(message(CLAIMS, |bytes| pool.take_claims(bytes).unwrap()));
        }
        let messages = if player == ANN { std::mem::take(&mut self.to_server) } else { Vec::new() };
        Drawn { effects: pool.effects().to_vec(), tracers: pool.tracers().to_vec(), messages }
    }
}
