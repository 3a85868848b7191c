//! Decides who is told of each shot and when: everyone at once, or each viewer as the flight comes near.

use glam::DVec3;

use crate::base::id::{ActorId, ShotId};
use crate::geometry::segment::nearest_on_segment;
use crate::model::shot::Shot;
use crate::server::relevance::surveys::Surveys;

use crate::server::event::Event;
use crate::server::link::ServerLink;
use crate::server::relevance::audiences::Audiences;
use crate::server::resolver::Resolver;

#[derive(Debug)]
pub(crate) struct Viewers {
    pub audiences: Audiences,
    relevance: Option<f64>,
    /// This step's shots and the postponed ones, by their slots in `audiences`.
    fresh: Vec<u32>,
    surveys: Surveys,
    /// By client slot, and known only under relevance. A viewer with no pose, such as a spectator, is near to everything.
    eyes: Vec<Option<DVec3>>,
}

impl Viewers {
    pub fn new(shots: usize, max_clients: usize, relevance: Option<f64>) -> Self {
        Self {
            audiences: Audiences::new(shots, max_clients),
            relevance,
            fresh: Vec::with_capacity(1024),
            surveys: Surveys::new(max_clients),
            eyes: vec![None; max_clients],
        }
    }

    pub fn join(&mut self, client_slot: usize) {
        // Under relevance every flight is offered in every step anyway.
        if self.relevance.is_none() {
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
        match self.relevance {
            Some(distance) => self.offer_what_is_near(distance, now, resolver, link, &mut shows),
            None => self.offer_fresh(now, resolver, link, |shot, _, viewer| shows(shot, viewer)),
        }
        resolver.finished().iter().for_each(|&id| self.audiences.finish(id, now));
        self.surveys.advance(&mut self.audiences, resolver, link, shows);
        for event in resolver.events() {
            if let Event::Hit(hit) = event {
                link.send_hit(hit);
            }
        }
    }

    /// A shooter always counts as told, so that it gets the endings.
    #[inline]
    fn offer_fresh(
        &mut self,
        now: f64,
        resolver: &Resolver,
        link: &mut ServerLink,
        mut shows: impl FnMut(&Shot, Option<DVec3>, ActorId) -> bool,
    ) {
        for &slot in &self.fresh {
            self.audiences.offer(slot, now, resolver, link, |shot, client_slot, viewer| {
                viewer == shot.id.shooter || shows(shot, self.eyes.get(client_slot).copied().flatten(), viewer)
            });
        }
    }

    fn offer_what_is_near(
        &mut self,
        distance: f64,
        now: f64,
        resolver: &Resolver,
        link: &mut ServerLink,
        mut shows: impl FnMut(&Shot, ActorId) -> bool,
    ) {
        for (client_slot, id) in link.clients().ids() {
            self.eyes[client_slot] = resolver.history().body_near(id, now).map(|body| body.eye);
        }
        self.offer_fresh(now, resolver, link, |shot, eye, viewer| eye.is_none() && shows(shot, viewer));
        for (id, from, to) in resolver.stretches() {
            let Some(slot) = self.audiences.slot(id) else { continue };
            let near = |eye: DVec3| nearest_on_segment(eye, from, to).distance_squared(eye) <= distance * distance;
            self.audiences.offer(slot, now, resolver, link, |shot, client_slot, viewer| {
                self.eyes[client_slot].is_none_or(near) && shows(shot, viewer)
            });
        }
    }
}
