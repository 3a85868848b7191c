//! Queues the states of flights, no faster than the log and each client's packets can take them.

use crate::model::ending::Ending;
use crate::model::shot::Shot;
use crate::model::state::Telling;
use crate::net::sender::client_set::ClientSet;
use crate::net::sender::news_log::IfLost;
use crate::server::link::ServerLink;

/// About the bytes of an item of a state, and as many again for other news.
const BYTES_FOR_AN_ITEM: usize = 64;
/// A step earns the allowance of at least so many seconds, even in a pause, and that of at most so many is saved up.
const LEAST_STEP: f64 = 1.0 / 240.0;
const MOST_SAVED: f64 = 0.125;

impl ServerLink {
    /// States take a second to fill the log, so that what is lost is still there to be sent again.
    pub(super) fn allow_states(&mut self, seconds: f64) {
        let per_second = self.settings.max_news as f64;
        self.allowance = (self.allowance + per_second * seconds.max(LEAST_STEP)).min(per_second * MOST_SAVED);
    }

    /// Begins the repairs that are due, and gives each one's client slot.
    #[inline]
    pub(crate) fn begin_repairs(&mut self, mut begun: impl FnMut(usize)) {
        if !std::mem::take(&mut self.has_gaps) {
            return;
        }
        let now = self.now();
        for connection in self.clients.iter_mut() {
            if connection.begin_repair(now) {
                begun(connection.news.client_slot);
            }
        }
    }

    /// Says that every flight of a client's repair has been queued.
    pub(crate) fn end_restating(&mut self, client_slot: usize) {
        if let Some(connection) = self.clients.in_slot(client_slot) {
            connection.repair.end_restating();
        }
    }

    pub(crate) fn has_room_for_states(&mut self, client_slot: usize) -> bool {
        let (now, in_a_send) = (self.now(), self.settings.max_packet_bytes * self.settings.max_packets_out);
        self.allowance > 0.0
            && self.clients.in_slot(client_slot).is_some_and(|connection| {
                let is_silent = connection.is_silent(now);
                connection.repair.waiting(&connection.news, is_silent) < in_a_send / BYTES_FOR_AN_ITEM
            })
    }

    /// Queues a shot that others have had before, with the endings that say how its pellets stand.
    pub(crate) fn restate(&mut self, shot: &Shot, telling: Telling, states: &[Ending], clients: &ClientSet) {
        self.audience.clone_from(clients);
        self.log_shot(shot, telling, false);
        states.iter().for_each(|state| self.ending_to(state, IfLost::NothingWrong, clients));
        let items = 1 + states.len();
        self.allowance -= items as f64;
        for client_slot in clients.ones() {
            if let Some(connection) = self.clients.in_slot(client_slot) {
                connection.repair.note_states(items, self.log.head());
            }
        }
    }
}
