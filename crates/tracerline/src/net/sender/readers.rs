//! Whom each item of the log is for, with a bit for each item. A client's items are found without a look at others.

use std::ops::Range;

use crate::net::sender::client_set::ClientSet;

/// So many items share a word.
const PAGE: u64 = 64;

#[derive(Clone, Copy, Debug, Default)]
struct Page {
    public: u64,
    /// Until it has one, its clients' words are stale.
    has_private: bool,
}

#[derive(Debug)]
pub(crate) struct Readers {
    /// A ring whose length is a power of two. It holds more than the log, so a new page displaces no item of that.
    pages: Vec<Page>,
    /// By page and then by client slot, the private items.
    private: Vec<u64>,
    max_clients: usize,
}

impl Readers {
    /// The log's `capacity` is a power of two.
    pub fn new(capacity: usize, max_clients: usize) -> Self {
        let pages = 2 * capacity.div_ceil(PAGE as usize);
        Self { pages: vec![Page::default(); pages], private: vec![0; pages * max_clients], max_clients }
    }

    /// Items come in order. One with no `clients` is for all.
    #[inline]
    pub fn add(&mut self, index: u64, clients: Option<&ClientSet>) {
        let (place, bit) = (self.place(index), 1 << (index % PAGE));
        let page = &mut self.pages[place];
        if index.is_multiple_of(PAGE) {
            *page = Page::default();
        }
        let Some(clients) = clients else { return page.public |= bit };
        let words = &mut self.private[place * self.max_clients..][..self.max_clients];
        if !std::mem::replace(&mut page.has_private, true) {
            words.fill(0);
        }
        clients.ones().for_each(|client_slot| words[client_slot] |= bit);
    }

    /// With no client: whether it is for all.
    #[inline]
    pub fn is_for(&self, index: u64, client_slot: Option<usize>) -> bool {
        self.word(index, client_slot) >> (index % PAGE) & 1 == 1
    }

    /// Those of the items that are for a client, or with none for all.
    #[inline]
    pub fn items_for(&self, items: Range<u64>, client_slot: Option<usize>) -> impl Iterator<Item = u64> {
        let mut page_start = items.start - items.start % PAGE;
        let mut left = self.word(page_start, client_slot) & u64::MAX << (items.start % PAGE);
        std::iter::from_fn(move || {
            while left == 0 {
                page_start += PAGE;
                if page_start >= items.end {
                    return None;
                }
                left = self.word(page_start, client_slot);
            }
            let index = page_start + u64::from(left.trailing_zeros());
            left &= left - 1;
            (index < items.end).then_some(index)
        })
    }

    #[inline]
    fn word(&self, index: u64, client_slot: Option<usize>) -> u64 {
        let place = self.place(index);
        let Page { public, has_private } = self.pages[place];
        match client_slot {
            Some(client_slot) if has_private => public | self.private[place * self.max_clients + client_slot],
            _ => public,
        }
    }

    #[inline]
    fn place(&self, index: u64) -> usize {
        (index / PAGE) as usize & (self.pages.len() - 1)
    }
}
