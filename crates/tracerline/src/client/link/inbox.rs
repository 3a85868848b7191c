//! Deliveries that wait to be taken, and the memory that makes each come once.

use std::collections::VecDeque;

use super::Delivery;
use crate::store::{Set, reserved_set};
use crate::{Error, ShotId};

/// Longer than the server resends for plus the age at which a packet is ignored, in seconds.
const MEMORY: f64 = 3.5;

#[derive(Debug)]
pub(super) struct Inbox {
    deliveries: VecDeque<Delivery>,
    seen: Set<(ShotId, u64)>,
    seen_in_order: VecDeque<(f64, (ShotId, u64))>,
    capacity: usize,
}

impl Inbox {
    pub fn new(capacity: usize) -> Self {
        Self {
            deliveries: VecDeque::with_capacity(capacity),
            seen: reserved_set(capacity),
            seen_in_order: VecDeque::with_capacity(capacity),
            capacity,
        }
    }

    pub fn restart(&mut self) {
        self.seen.clear();
        self.seen_in_order.clear();
    }

    pub fn check_room(&self, wanted: usize) -> Result<(), Error> {
        if self.deliveries.len() + wanted <= self.capacity {
            return Ok(());
        }
        Err(Error::Full { limit: "max_deliveries", capacity: self.capacity })
    }

    pub fn push(&mut self, delivery: Delivery) {
        self.deliveries.push_back(delivery);
    }

    pub fn push_once(&mut self, key: (ShotId, u64), now: f64, delivery: Delivery) {
        while self.seen_in_order.len() == self.capacity
            || self.seen_in_order.front().is_some_and(|seen| seen.0 < now - MEMORY)
        {
            self.seen_in_order.pop_front().inspect(|(_, old)| _ = self.seen.remove(old));
        }
        if self.seen.insert(key) {
            self.seen_in_order.push_back((now, key));
            self.push(delivery);
        }
    }

    pub fn pop(&mut self) -> Option<Delivery> {
        let delivery = self.deliveries.pop_front();
        if delivery.is_none() {
            // Starts the ring at its beginning again, which keeps the memory in use small.
            self.deliveries.clear();
        }
        delivery
    }
}
