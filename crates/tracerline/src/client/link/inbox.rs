//! Deliveries that wait to be taken, and the memory that makes each come once.

use std::collections::VecDeque;

use super::Delivery;
use crate::store::{Index, Slab, mix};
use crate::{Error, ShotId};

/// Longer than the server resends for plus the age at which a packet is ignored, in seconds.
const MEMORY: f64 = 3.5;

#[derive(Debug)]
pub(super) struct Inbox {
    deliveries: VecDeque<Delivery>,
    /// Hashes of the cues and endings that have come.
    seen: Index<u64>,
    /// Each one's time and slot, oldest first.
    seen_in_order: VecDeque<(f64, u32)>,
    slots: Slab<()>,
    capacity: usize,
}

impl Inbox {
    pub fn new(capacity: usize) -> Self {
        Self {
            deliveries: VecDeque::with_capacity(capacity),
            seen: Index::with_capacity(capacity),
            slots: Slab::with_capacity(capacity),
            seen_in_order: VecDeque::with_capacity(capacity),
            capacity,
        }
    }

    pub fn restart(&mut self) {
        while self.forget_oldest(f64::INFINITY) {}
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

    /// `key` tells the deliveries about one shot apart.
    #[inline]
    pub fn push_once(&mut self, shot: ShotId, key: u64, now: f64, delivery: impl FnOnce() -> Delivery) {
        while self.forget_oldest(if self.seen_in_order.len() == self.capacity { f64::INFINITY } else { now - MEMORY }) {
        }
        let key = mix(u64::from(shot.shooter.0) << 32 | u64::from(shot.number)) ^ key;
        if self.seen.get(key).is_none() {
            let slot = self.slots.insert(());
            self.seen.insert(key, slot);
            self.seen_in_order.push_back((now, slot));
            self.push(delivery());
        }
    }

    #[inline]
    fn forget_oldest(&mut self, before: f64) -> bool {
        let Some((_, slot)) = self.seen_in_order.pop_front_if(|(time, _)| *time < before) else { return false };
        self.seen.remove(slot);
        self.slots.remove(slot);
        true
    }

    #[inline]
    pub fn pop(&mut self) -> Option<Delivery> {
        let delivery = self.deliveries.pop_front();
        if delivery.is_none() {
            // Starts the ring at its beginning again, which keeps the memory in use small.
            self.deliveries.clear();
        }
        delivery
    }
}
