//! Offers each shot to the viewers that its flight comes near.
//!
//! A way is offered when it has been traced. Viewers turn, respawn and join, so the pellets then take turns to be
//! offered again.

use crate::base::id::ActorId;
use crate::model::shot::Shot;
use crate::net::sender::client_set::ClientSet;
use crate::server::link::ServerLink;
use crate::server::relevance::audiences::Audiences;
use crate::server::relevance::eyes::Eyes;
use crate::server::resolver::Resolver;
use crate::server::resolver::step_output::EXPECTED;
use crate::server::resolver::stretch::Stretch;

/// Every pellet has a turn in so many seconds, with twice as much of its way.
const ROUND: f64 = 0.4;
/// So many have one in every step, however short it is.
const LEAST_TURNS: usize = 64;

/// A reason to offer a shot.
#[derive(Clone, Copy, Debug)]
struct Occasion {
    /// Orders the shots as they were accepted.
    rank: u32,
    /// The shot's, among the audiences.
    slot: u32,
    /// Its index. `None` for a shot that has not been announced, which goes out even if it is near to nobody.
    stretch: Option<u32>,
}

#[derive(Debug)]
pub(crate) struct Nearness {
    distance: f32,
    eyes: Eyes,
    /// The pellet whose turn is next, and the time of the last turns.
    next_slot: u32,
    last_turns: f64,
    /// Room to work in.
    stretches: Vec<Stretch>,
    occasions: Vec<Occasion>,
    near: ClientSet,
}

impl Nearness {
    pub fn new(distance: f64, max_clients: usize) -> Self {
        Self {
            // Beyond the whole world, but with a square that is finite.
            distance: distance.min(1e9) as f32,
            eyes: Eyes::new(max_clients),
            next_slot: 0,
            last_turns: f64::NEG_INFINITY,
            stretches: Vec::with_capacity(EXPECTED),
            occasions: Vec::with_capacity(EXPECTED),
            near: ClientSet::with_capacity(max_clients),
        }
    }

    /// `fresh` holds the slots of the shots that have not been announced.
    pub fn offer(
        &mut self,
        fresh: &[u32],
        now: f64,
        (audiences, resolver, link): (&mut Audiences, &Resolver, &mut ServerLink),
        mut shows: impl FnMut(&Shot, ActorId) -> bool,
    ) {
        self.eyes.follow(link.clients(), resolver.history(), now);
        self.list_occasions(fresh, now, audiences, resolver);
        for occasions in self.occasions.chunk_by(|a, b| a.slot == b.slot) {
            let slot = occasions[0].slot;
            let mut shooter = None;
            self.near.clone_from(&self.eyes.everywhere);
            for occasion in occasions {
                match occasion.stretch {
                    Some(index) => self.eyes.add_near(&self.stretches[index as usize], self.distance, &mut self.near),
                    None => shooter = Some(audiences.id(slot).shooter),
                }
            }
            // A shooter always counts as told, so that it gets the endings.
            self.near.extend(shooter.and_then(|shooter| link.clients().slot_of(shooter)));
            audiences.offer(slot, now, resolver, link, Some(&self.near), |shot, viewer| {
                Some(viewer) == shooter || shows(shot, viewer)
            });
        }
    }

    fn list_occasions(&mut self, fresh: &[u32], now: f64, audiences: &Audiences, resolver: &Resolver) {
        let share = ((now - std::mem::replace(&mut self.last_turns, now)) / ROUND).min(1.0);
        let turns = LEAST_TURNS.max((resolver.in_flight() as f64 * share) as usize + 1);
        self.stretches.clear();
        self.stretches.extend_from_slice(resolver.new_stretches());
        resolver.stretches_ahead(&mut self.next_slot, turns, 2.0 * ROUND, |stretch| self.stretches.push(stretch));

        self.occasions.clear();
        self.occasions.extend(fresh.iter().map(|&slot| Occasion { rank: audiences.rank(slot), slot, stretch: None }));
        for (index, stretch) in (0..).zip(&self.stretches) {
            if let Some(slot) = audiences.slot(stretch.shot) {
                self.occasions.push(Occasion { rank: audiences.rank(slot), slot, stretch: Some(index) });
            }
        }
        self.occasions.sort_unstable_by_key(|occasion| occasion.rank);
    }
}
