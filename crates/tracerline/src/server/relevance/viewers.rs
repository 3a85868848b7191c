//! Decides who is told of each shot and when: everyone at once, or each viewer as the flight comes near.

use crate::base::id::{ActorId, ShotId};
use crate::model::shot::Shot;
use crate::server::relevance::nearness::Nearness;
use crate::server::relevance::surveys::Surveys;

use crate::server::event::Event;
use crate::server::link::ServerLink;
use crate::server::relevance::audiences::Audiences;
use crate::server::resolver::Resolver;

#[derive(Debug)]
pub(crate) struct Viewers {
    pub audiences: Audiences,
    /// Given under relevance.
    nearness: Option<Box<Nearness>>,
    /// This step's shots and the postponed ones, by their slots in `audiences`.
    fresh: Vec<u32>,
    surveys: Surveys,
}

impl Viewers {
    pub fn new(shots: usize, max_clients: usize, relevance: Option<f64>) -> Self {
        Self {
            audiences: Audiences::new(shots, max_clients),
            nearness: relevance.map(|distance| Box::new(Nearness::new(distance, max_clients))),
            fresh: Vec::with_capacity(1024),
            surveys: Surveys::new(max_clients),
        }
    }

    pub fn join(&mut self, client_slot: usize) {
        // Under relevance every flight is soon offered again anyway.
        if self.nearness.is_none() {
            self.surveys.introduce(client_slot, self.audiences.next_serial());
        }
    }

    pub fn leave(&mut self, client_slot: usize) {
        self.surveys.cancel(client_slot);
        self.audiences.vacate(client_slot);
    }

    /// The last step's shots, and those that are still postponed.
    pub fn fresh_shots(&self) -> impl Iterator<Item = ShotId> {
        self.fresh.iter().map(|&slot| self.audiences.id(slot))
    }

    /// Passes on the shots among `judged`, and what the resolver has just found. `shows` is the game's say.
    pub fn tell(
        &mut self,
        now: f64,
        judged: &[Event],
        resolver: &Resolver,
        link: &mut ServerLink,
        mut shows: impl FnMut(&Shot, ActorId) -> bool,
    ) {
        let audiences = &mut self.audiences;
        audiences.forget_before(now);
        self.fresh.retain(|&slot| audiences.end_postponement(slot));
        // The resolver's are children.
        for event in judged.iter().chain(resolver.events()) {
            if let Event::Shot { shot, .. } = event {
                self.fresh.push(audiences.add(shot, resolver.weapons().known(shot.weapon).weapon.pellets, now));
            }
        }
        resolver.briefly_waiting().for_each(|id| audiences.postpone(id, now));
        // A fresh shot's endings are held until its shot goes out, and then follow it in the fewest bits.
        resolver.endings().iter().for_each(|ending| audiences.end(ending, link));
        if let Some(nearness) = &mut self.nearness {
            nearness.offer(&self.fresh, now, (audiences, resolver, link), &mut shows);
        } else {
            // A shooter always counts as told, so that it gets the endings.
            let mut shows = |shot: &Shot, viewer: ActorId| viewer == shot.id.shooter || shows(shot, viewer);
            self.fresh.iter().for_each(|&slot| audiences.offer(slot, now, resolver, link, None, &mut shows));
        }
        resolver.finished().iter().for_each(|&id| self.audiences.finish(id, now));
        self.surveys.advance(&mut self.audiences, resolver, link, shows);
        for event in resolver.events() {
            if let Event::Hit(hit) = event {
                link.send_hit(hit);
            }
        }
    }
}
