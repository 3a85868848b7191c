//! Deliveries that wait to be taken.

use std::collections::VecDeque;

use super::Delivery;
use super::seen::Seen;
use crate::Error;

#[derive(Debug)]
pub(super) struct Inbox {
    pub seen: Seen,
    deliveries: VecDeque<Delivery>,
    capacity: usize,
}

impl Inbox {
    pub fn new(capacity: usize) -> Self {
        Self { seen: Seen::with_capacity(capacity), deliveries: VecDeque::with_capacity(capacity), capacity }
    }

    pub fn check_room(&self, wanted: usize) -> Result<(), Error> {
        if self.deliveries.len() + wanted <= self.capacity {
            return Ok(());
        }
        Err(Error::Full { limit: "max_deliveries", capacity: self.capacity })
    }

    #[inline]
    pub fn push(&mut self, delivery: Delivery) {
        self.deliveries.push_back(delivery);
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
