//! The recent cues and endings, kept once for all clients.

use crate::store::{Map, reserved_map};
use crate::wire::precedes;
use crate::{ActorId, Ending, Shot, ShotId};

/// Longer than any flight, in seconds.
const SHOOTER_MEMORY: f64 = 660.0;
/// How many of a shooter's cues are searched for an ending's.
const SEARCH_DEPTH: usize = 48;

#[derive(Clone, Copy, Debug)]
pub(super) enum News {
    Cue { shot: Shot, in_air: bool },
    Ending(Ending),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Item {
    pub time: f64,
    /// For a cue, its shooter's previous one. For an ending, its own.
    pub cue: Option<u64>,
    pub news: News,
}

#[derive(Clone, Copy, Debug)]
struct Latest {
    index: u64,
    /// The highest so far.
    number: u32,
    time: f64,
}

/// A ring of items, each with a bit for every client that is to get it.
#[derive(Debug)]
pub(super) struct Journal {
    items: Vec<Item>,
    audiences: Vec<u64>,
    /// Beside `items`, so that a search for a baseline reads none of those.
    distances: Vec<u32>,
    words: usize,
    mask: u64,
    head: u64,
    latest: Map<ActorId, Latest>,
    purge_at: usize,
}

impl Journal {
    pub fn new(capacity: usize, max_clients: usize) -> Self {
        let (capacity, words) = (capacity.next_power_of_two(), max_clients.div_ceil(64));
        Self {
            items: Vec::with_capacity(capacity),
            audiences: vec![0; capacity * words],
            distances: vec![0; capacity],
            words,
            mask: capacity as u64 - 1,
            head: 0,
            latest: reserved_map(2 * max_clients),
            purge_at: 2 * max_clients,
        }
    }

    pub fn capacity(&self) -> usize {
        self.mask as usize + 1
    }

    /// The index of the next item.
    pub fn head(&self) -> u64 {
        self.head
    }

    pub fn oldest(&self) -> u64 {
        self.head - self.items.len() as u64
    }

    #[inline]
    pub fn position(&self, index: u64) -> usize {
        (index & self.mask) as usize
    }

    /// `None` if it has been overwritten.
    #[inline]
    pub fn get(&self, index: u64) -> Option<&Item> {
        (index >= self.oldest()).then(|| &self.items[self.position(index)])
    }

    #[inline]
    pub fn is_for(&self, index: u64, seat: usize) -> bool {
        self.audiences[self.position(index) * self.words + seat / 64] >> (seat % 64) & 1 == 1
    }

    /// The first number that a new holder of this id may use, so that it shares none with a shot still in the air.
    pub fn next_number(&self, shooter: ActorId) -> u32 {
        self.latest.get(&shooter).map_or(0, |latest| latest.number.wrapping_add(1))
    }

    /// `fresh` is false for a shot that has been in the journal before.
    pub fn add_cue(&mut self, shot: &Shot, in_air: bool, fresh: bool, now: f64, audience: &[u64]) {
        let mut cue = None;
        if fresh {
            if self.latest.len() >= self.purge_at {
                self.latest.retain(|_, latest| latest.time > now - SHOOTER_MEMORY);
                self.purge_at = self.purge_at.max(2 * self.latest.len());
            }
            let previous = self.latest.get(&shot.id.shooter).copied();
            // One step's shots come in the order of their times, which need not be that of their numbers.
            let later = previous.map(|previous| previous.number).filter(|&number| precedes(shot.id.number, number));
            let number = later.unwrap_or(shot.id.number);
            self.latest.insert(shot.id.shooter, Latest { index: self.head, number, time: now });
            cue = previous.map(|previous| previous.index);
        }
        self.add(Item { time: now, cue, news: News::Cue { shot: *shot, in_air } }, audience);
    }

    pub fn add_ending(&mut self, ending: &Ending, now: f64, audience: &[u64]) {
        self.add(Item { time: now, cue: self.find_cue(ending.shot), news: News::Ending(*ending) }, audience);
    }

    /// How many items before this one its [`Item::cue`] lies; 0 if it has none.
    #[inline]
    pub fn distance_to_cue(&self, index: u64) -> u64 {
        self.distances[self.position(index)].into()
    }

    /// The cue at `index`, and the earlier ones of its shooter.
    fn cues_from(&self, mut index: Option<u64>) -> impl Iterator<Item = (u64, &Shot)> {
        std::iter::from_fn(move || {
            let (at, item) = (index?, self.get(index?)?);
            index = item.cue;
            if let News::Cue { shot, .. } = &item.news { Some((at, shot)) } else { None }
        })
    }

    fn find_cue(&self, id: ShotId) -> Option<u64> {
        let newest = self.latest.get(&id.shooter).map(|latest| latest.index);
        self.cues_from(newest).take(SEARCH_DEPTH).find(|(_, shot)| shot.id == id).map(|(index, _)| index)
    }

    fn add(&mut self, item: Item, audience: &[u64]) {
        let position = self.position(self.head);
        match self.items.get_mut(position) {
            Some(oldest) => *oldest = item,
            None => self.items.push(item),
        }
        self.audiences[position * self.words..][..self.words].copy_from_slice(audience);
        self.distances[position] = item.cue.and_then(|cue| (self.head - cue).try_into().ok()).unwrap_or(0);
        self.head += 1;
    }
}
