//! Goes through all flights for each client that has joined or has lost news, a part in each step.

use std::collections::VecDeque;

use crate::base::id::ActorId;
use crate::model::shot::Shot;
use crate::server::link::ServerLink;
use crate::server::relevance::audiences::{Audiences, Survey};
use crate::server::resolver::Resolver;

#[derive(Debug)]
pub(crate) struct Surveys {
    /// At most one for each client. They take turns to go first.
    open: VecDeque<Survey>,
}

impl Surveys {
    pub fn new(max_clients: usize) -> Self {
        Self { open: VecDeque::with_capacity(max_clients) }
    }

    pub fn introduce(&mut self, client_slot: usize, before: u32) {
        self.open.push_back(Survey { client_slot, before, introduces: true, repairs: false, next_slot: 0 });
    }

    /// Returns the client's survey, if it had one.
    pub fn cancel(&mut self, client_slot: usize) -> Option<Survey> {
        self.open.remove(self.open.iter().position(|survey| survey.client_slot == client_slot)?)
    }

    /// Begins the repairs that are due, and takes each survey as far as the link has room.
    #[inline]
    pub fn advance(
        &mut self,
        audiences: &mut Audiences,
        resolver: &Resolver,
        link: &mut ServerLink,
        mut shows: impl FnMut(&Shot, ActorId) -> bool,
    ) {
        link.begin_repairs(|client_slot| {
            let introduces = self.cancel(client_slot).is_some_and(|survey| survey.introduces);
            let before = audiences.next_serial();
            self.open.push_back(Survey { client_slot, before, introduces, repairs: true, next_slot: 0 });
        });
        self.open.retain_mut(|survey| {
            while survey.next_slot < audiences.slots() {
                if !link.has_room_for_states(survey.client_slot) {
                    return true;
                }
                audiences.survey(survey.next_slot, survey, resolver, link, &mut shows);
                survey.next_slot += 1;
            }
            if survey.repairs {
                link.end_restating(survey.client_slot);
            }
            false
        });
        self.open.rotate_left(self.open.len().min(1));
    }
}
