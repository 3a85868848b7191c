//! This player's shots, from when they are fired until the server's answer is known.
//!
//! The server sends no word for a shot that it accepts. That is known once it has judged the shot, and every verdict
//! that it had issued by then has come with no refusal among them.

use std::collections::VecDeque;

use crate::base::id::ShotId;
use crate::model::shot::Shot;
use crate::net::protocol::MAX_OPEN_REQUESTS;

#[derive(Debug)]
struct OpenRequest {
    /// With the server's index for its weapon.
    shot: Shot,
    refused: bool,
}

#[derive(Debug)]
pub(crate) struct OpenRequests {
    /// At most [`MAX_OPEN_REQUESTS`], with consecutive numbers from `oldest`.
    requests: VecDeque<OpenRequest>,
    /// How many of them the server has judged, and so need no repeating. At most all.
    judged: usize,
    oldest: ShotId,
    /// The number of this connection's first shot.
    first_number: u32,
}

impl OpenRequests {
    pub fn new(first_shot: ShotId) -> Self {
        let requests = VecDeque::with_capacity(MAX_OPEN_REQUESTS);
        Self { requests, judged: 0, oldest: first_shot, first_number: first_shot.number }
    }

    pub fn room(&self) -> usize {
        MAX_OPEN_REQUESTS - self.requests.len()
    }

    #[inline]
    pub fn next_shot(&self) -> ShotId {
        ShotId { number: self.oldest.number.wrapping_add(self.requests.len() as u32), ..self.oldest }
    }

    /// Whether this connection fired the shot, and not an earlier holder of its id.
    #[inline]
    pub fn has_fired(&self, shot: ShotId) -> bool {
        shot.is_between(self.first_number, self.next_shot())
    }

    /// How many are known to be neither accepted nor refused.
    pub fn unanswered(&self) -> usize {
        self.requests.iter().filter(|request| !request.refused).count()
    }

    pub fn first_unjudged(&self) -> u32 {
        self.oldest.number.wrapping_add(self.judged as u32)
    }

    pub fn unjudged(&self) -> impl Iterator<Item = &Shot> {
        self.requests.range(self.judged..).map(|request| &request.shot)
    }

    pub fn push(&mut self, shot: Shot) {
        debug_assert!(self.room() > 0 && shot.id == self.next_shot());
        self.requests.push_back(OpenRequest { shot, refused: false });
    }

    pub fn refuse(&mut self, shot: ShotId) {
        if let Some(request) = self.requests.get_mut(shot.number.wrapping_sub(self.oldest.number) as usize) {
            request.refused = true;
        }
    }

    /// Takes the low bits of the number of the next request that the server will judge.
    pub fn judged_before(&mut self, next_request: u16) {
        let judged = usize::from(next_request.wrapping_sub(self.oldest.number as u16));
        if judged <= self.requests.len() {
            self.judged = self.judged.max(judged);
        }
    }

    /// Closes the judged requests, and gives those that were accepted. No verdict may be on its way.
    pub fn close_judged(&mut self, mut accepted: impl FnMut(ShotId)) {
        self.oldest.number = self.first_unjudged();
        for request in self.requests.drain(..self.judged) {
            if !request.refused {
                accepted(request.shot.id);
            }
        }
        self.judged = 0;
    }
}
