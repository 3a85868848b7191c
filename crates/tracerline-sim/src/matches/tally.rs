//! Gathers what happens in a match, and makes its figures.

use std::collections::BTreeSet;

use tracerline::{ActorId, Error, Event, Server};

use super::agreement::share;
use super::ledger::Ledger;
use super::score::{Score, damage_per_bot, damage_ratio, head_share, hit_delay};
use super::{Agreement, CheatFigures, Cheats, ClaimFigures, Figures, Host, PoolFigures, Setup, Timings};
use crate::bots::{Bot, weapon_of};

/// A cheat counts as suspected early up to this many of its shots.
const EARLY_SHOTS: u64 = 100;

pub(super) struct Tally {
    pub cheats: Cheats,
    suspected_early: BTreeSet<ActorId>,
    ledger: Ledger,
    agreement: Agreement,
    /// By bot.
    scores: Vec<Score>,
    pub server_ticks: Timings,
    pub client_frames: Timings,
}

impl Tally {
    pub fn new(setup: &Setup) -> Result<Self, Error> {
        let scores = (0..setup.players as u32).map(|number| {
            let weapon = weapon_of(&setup.weapons, ActorId(number));
            setup.weapons.get(weapon).map(Score::new).ok_or(Error::UnknownWeapon(weapon))
        });
        Ok(Self {
            cheats: setup.cheats,
            suspected_early: BTreeSet::new(),
            ledger: Ledger::new(setup.cheats, setup.weapons.clone()),
            agreement: Agreement::default(),
            scores: scores.collect::<Result<_, _>>()?,
            server_ticks: Timings::default(),
            client_frames: Timings::default(),
        })
    }

    /// Takes the server's step at `now`.
    pub fn server_step(&mut self, server: &Server, now: f64) {
        for (id, score) in (0..).map(ActorId).zip(&self.scores).filter(|(id, _)| self.cheats.has(*id)) {
            if score.shots < EARLY_SHOTS && server.claim_counts(id).is_some_and(|counts| counts.suspected) {
                self.suspected_early.insert(id);
            }
        }
        server.events().iter().for_each(|event| self.server_event(event, now));
    }

    fn server_event(&mut self, event: &Event, now: f64) {
        self.ledger.found(event);
        if let Event::Shot { shot, .. } = event {
            self.scores[shot.id().shooter.0 as usize].shots += 1;
        }
        if let Event::Hit(hit) = event {
            self.scores[hit.source.shot.shooter.0 as usize].add(hit, now);
            if !hit.splash {
                self.agreement.server_found(hit.source.shot, hit.source.pellet, hit.target, hit.zone);
            }
        }
    }

    /// Takes the frame that a bot has just drawn.
    pub fn frame(&mut self, bot: &Bot) {
        bot.client.effects().iter().for_each(|effect| self.ledger.shown(bot.id, effect));
        bot.seen_hits().for_each(|hit| self.agreement.screen_saw(hit));
    }

    pub fn figures(&self, host: &Host, bots: &[&Bot]) -> Figures {
        let is_honest = |id: ActorId| !self.cheats.has(id);
        let (cheats, honest): (Vec<&Bot>, Vec<&Bot>) = bots.iter().partition(|bot| self.cheats.has(bot.id));
        let (ledger, hits, scores) = (&self.ledger, self.agreement.counts(is_honest), self.scores_of(&honest));
        let counts = &host.counts;
        let all_accepted: u64 = self.scores.iter().map(|score| score.shots).sum();
        Figures {
            shots_fired: honest.iter().map(|bot| bot.shots_fired).sum(),
            shots_accepted: counts.accepted,
            shots_rejected: counts.rejected,
            shots_clamped: counts.clamped,
            pellets: counts.pellets,
            hits: counts.hits,
            agreement: self.agreement.share(is_honest),
            kept: share(hits.kept, hits.seen),
            heads_kept: share(hits.heads_kept, hits.heads_seen),
            unseen: share(hits.unseen, hits.found),
            hit_counts: hits,
            hit_delay_ms: hit_delay(&scores),
            claims: claim_figures(&host.server, &honest),
            cheats: (!cheats.is_empty()).then(|| self.cheat_figures(&host.server, &cheats, &scores)),
            damage_per_bot: damage_per_bot(&scores),
            shown: share(ledger.muzzles(), counts.accepted * honest.len() as u64),
            duplicate_effects: ledger.duplicates,
            impacts: ledger.impacts(true) + ledger.impacts(false),
            false_impacts: ledger.impacts(false),
            bytes_per_shot: share(counts.bytes, all_accepted * bots.len() as u64),
            server_tick_us: self.server_ticks.summary(),
            client_frame_us: self.client_frames.summary(),
            pool: honest.iter().map(|bot| bot.client.pool_counts()).fold(PoolFigures::default(), PoolFigures::worst),
            digest: counts.digest.hex(),
        }
    }

    fn cheat_figures(&self, server: &Server, cheats: &[&Bot], honest: &[&Score]) -> CheatFigures {
        let ClaimFigures { made, refused, suspected } = claim_figures(server, cheats);
        let scores = self.scores_of(cheats);
        CheatFigures {
            bots: cheats.len() as u64,
            damage_ratio: damage_ratio(&scores, honest),
            head_share: head_share(&scores),
            honest_head_share: head_share(honest),
            made,
            refused,
            suspected,
            suspected_within_100_shots: self.suspected_early.len() as u64,
        }
    }

    fn scores_of(&self, bots: &[&Bot]) -> Vec<&Score> {
        bots.iter().map(|bot| &self.scores[bot.id.0 as usize]).collect()
    }
}

fn claim_figures(server: &Server, bots: &[&Bot]) -> ClaimFigures {
    let mut claims = ClaimFigures::default();
    for counts in bots.iter().filter_map(|bot| server.claim_counts(bot.id)) {
        claims.made += counts.made;
        claims.refused += counts.refused;
        claims.suspected += u64::from(counts.suspected);
    }
    claims
}
