//! Gathers what happens in a match, and makes its figures.

use tracerline::{ActorId, Error, Event};

use super::agreement::share;
use super::ledger::Ledger;
use super::score::{Score, damage_per_bot, hit_delay};
use super::{Agreement, ClaimFigures, Figures, Host, PoolFigures, Setup, Timings};
use crate::bots::{Bot, weapon_of};

pub(super) struct Tally {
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
            ledger: Ledger::default(),
            agreement: Agreement::default(),
            scores: scores.collect::<Result<_, _>>()?,
            server_ticks: Timings::default(),
            client_frames: Timings::default(),
        })
    }

    /// Takes an event of the server's step at `now`.
    pub fn server_event(&mut self, event: &Event, now: f64) {
        self.ledger.found(event);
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

    /// The figures that judge hits take only the shots of the bots that are `counted`.
    pub fn figures(&self, host: &Host, bots: &[&Bot], counted: impl Fn(ActorId) -> bool) -> Figures {
        let (ledger, hits) = (&self.ledger, self.agreement.counts(&counted));
        let scores: Vec<&Score> =
            bots.iter().filter(|bot| counted(bot.id)).map(|bot| &self.scores[bot.id.0 as usize]).collect();
        let mut claims = ClaimFigures::default();
        for counts in bots.iter().filter(|bot| counted(bot.id)).filter_map(|bot| host.server.claim_counts(bot.id)) {
            claims.made += counts.made;
            claims.refused += counts.refused;
            claims.suspected += u64::from(counts.suspected);
        }
        let counts = &host.counts;
        let pairs = counts.accepted * bots.len() as u64;
        Figures {
            shots_fired: bots.iter().map(|bot| bot.shots_fired).sum(),
            shots_accepted: counts.accepted,
            shots_rejected: counts.rejected,
            shots_clamped: counts.clamped,
            pellets: counts.pellets,
            hits: counts.hits,
            agreement: self.agreement.share(&counted),
            kept: share(hits.kept, hits.seen),
            heads_kept: share(hits.heads_kept, hits.heads_seen),
            unseen: share(hits.unseen, hits.found),
            hit_counts: hits,
            hit_delay_ms: hit_delay(&scores),
            claims,
            damage_per_bot: damage_per_bot(&scores),
            shown: share(ledger.muzzles(), pairs),
            duplicate_effects: ledger.duplicates,
            impacts: ledger.impacts(true) + ledger.impacts(false),
            false_impacts: ledger.impacts(false),
            bytes_per_shot: share(counts.bytes, pairs),
            server_tick_us: self.server_ticks.summary(),
            client_frame_us: self.client_frames.summary(),
            pool: bots.iter().map(|bot| bot.client.pool_counts()).fold(PoolFigures::default(), PoolFigures::worst),
            digest: counts.digest.hex(),
        }
    }
}
