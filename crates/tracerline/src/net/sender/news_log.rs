//! The recent shots and endings, kept and numbered once for all clients.

use std::ops::Range;

use crate::base::hash::ByActor;
use crate::base::id::{ActorId, ShotId};
use crate::model::ending::Ending;
use crate::model::shot::Shot;
use crate::model::state::Telling;
use crate::net::messages::news::EarlyEnding;
use crate::net::protocol::precedes;
use crate::net::sender::client_set::{ClientSet, ClientSetTable};
use crate::net::sender::readers::Readers;

/// News that is older than this is not sent, in seconds.
const FRESH_FOR: f64 = 1.0;
/// Longer than any flight, in seconds.
const SHOOTER_MEMORY: f64 = 660.0;
/// How many of a shooter's shots are searched for an ending's.
const SEARCH_DEPTH: usize = 48;
/// So many still leave a shot short enough for the smallest packet.
const MAX_EARLY_ENDINGS: usize = 8;

/// Who is to get an item.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Audience<'a> {
    Everyone,
    Only(&'a ClientSet),
}

/// One item of the log.
#[derive(Clone, Copy, Debug)]
pub(crate) enum News {
    /// With the hits and holds that were found before it was first sent.
    Shot { shot: Shot, telling: Telling, endings: [EarlyEnding; MAX_EARLY_ENDINGS], ending_count: u8 },
    /// It goes without its shot.
    Ending(Ending),
}

/// What a viewer shows while an ending is lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum IfLost {
    /// So it is repeated unasked.
    TracerFliesOn,
    /// So it goes in two sends running, and after that only when it is known to be lost.
    TracerStrays,
    /// So it is sent again only when it is known to be lost, as a shot is.
    NothingWrong,
}

/// Kept apart from the news, so that searches read little.
#[derive(Clone, Copy, Debug)]
struct Label {
    time: f64,
    shot: ShotId,
    /// How many items back its shot lies; for a shot, its shooter's previous one. 0 for none.
    to_shot: u32,
    public: bool,
    if_lost: IfLost,
    is_fired: bool,
    messages: u8,
    /// How many private items came before it. The count wraps.
    private_before: u32,
}

/// A shooter's newest shot in the log.
#[derive(Clone, Copy, Debug)]
struct Latest {
    index: u64,
    /// The highest so far.
    number: u32,
    time: f64,
}

/// A ring of items. Only those from [`Self::oldest`] on may be asked about.
#[derive(Debug)]
pub(crate) struct NewsLog {
    news: Vec<News>,
    labels: Vec<Label>,
    /// Only the private items' are filled in.
    audiences: ClientSetTable,
    /// The same, by client.
    pub readers: Readers,
    /// The capacity is a power of two, and this is one less.
    mask: u64,
    head: u64,
    /// How many private items there have been. The count wraps.
    private: u32,
    /// The oldest item that is still worth sending.
    fresh: u64,
    /// No item from this one on has been sent yet.
    unsent: u64,
    /// It grows to its peak, since a reserved table would scatter a few shooters over much memory.
    latest: ByActor<Latest>,
    /// With so many shooters in `latest`, those that have long been silent are forgotten.
    purge_at: usize,
}

impl NewsLog {
    pub fn new(capacity: usize, max_clients: usize) -> Self {
        let capacity = capacity.next_power_of_two();
        Self {
            news: Vec::with_capacity(capacity),
            labels: Vec::with_capacity(capacity),
            audiences: ClientSetTable::new(capacity, max_clients),
            readers: Readers::new(capacity, max_clients),
            mask: capacity as u64 - 1,
            head: 0,
            private: 0,
            fresh: 0,
            unsent: 0,
            latest: ByActor::default(),
            purge_at: 2 * max_clients,
        }
    }

    /// The index of the next item.
    pub fn head(&self) -> u64 {
        self.head
    }

    pub fn oldest(&self) -> u64 {
        self.head - self.labels.len() as u64
    }

    /// The oldest item that this send may hold.
    pub fn fresh(&self) -> u64 {
        self.fresh
    }

    pub fn begin_send(&mut self, now: f64) {
        self.fresh = self.fresh.max(self.oldest());
        self.unsent = self.head;
        while self.fresh < self.head && self.label(self.fresh).time < now - FRESH_FOR {
            self.fresh += 1;
        }
    }

    #[inline]
    pub fn news(&self, index: u64) -> &News {
        &self.news[self.position(index)]
    }

    #[inline]
    pub fn if_lost(&self, index: u64) -> IfLost {
        self.label(index).if_lost
    }

    #[inline]
    pub fn is_public(&self, items: &Range<u64>) -> bool {
        let before = |index: u64| if index == self.head { self.private } else { self.label(index).private_before };
        before(items.start) == before(items.end)
    }

    /// How many shots and endings a client has among these items. Each item that is gone counts as one.
    pub fn count_for(&self, items: Range<u64>, client_slot: usize) -> u64 {
        let kept = items.start.max(self.oldest()).min(items.end);
        let count = |index: u64| self.messages(index) as u64;
        kept - items.start + self.readers.items_for(kept..items.end, Some(client_slot)).map(count).sum::<u64>()
    }

    /// Whether it is a shot that is told as it is fired.
    #[inline]
    pub fn is_fired(&self, index: u64) -> bool {
        self.label(index).is_fired
    }

    /// How many shots and endings an item is.
    #[inline]
    pub fn messages(&self, index: u64) -> usize {
        self.label(index).messages.into()
    }

    /// An ending's own shot, or a shot's predecessor from the same shooter, if that is still kept.
    #[inline]
    pub fn shot_before(&self, index: u64) -> Option<u64> {
        let shot = index - u64::from(self.label(index).to_shot);
        (self.oldest()..index).contains(&shot).then_some(shot)
    }

    /// The first number that a new holder of this id may use, so that it shares none with a shot still in the air.
    pub fn next_number(&self, shooter: ActorId) -> u32 {
        self.latest.get(&shooter).map_or(0, |latest| latest.number.wrapping_add(1))
    }

    /// `first_time` is false for a shot that has been in the log before, for other clients.
    pub fn add_shot(&mut self, shot: &Shot, telling: Telling, first_time: bool, now: f64, audience: Audience<'_>) {
        let predecessor = if first_time { self.replace_latest(shot.id, now) } else { None };
        let news =
            News::Shot { shot: *shot, telling, endings: [EarlyEnding::UNUSED; MAX_EARLY_ENDINGS], ending_count: 0 };
        self.add(news, IfLost::NothingWrong, shot.id, predecessor, now, audience);
    }

    /// A hit or a hold goes as a part of its shot, if that has not been sent yet.
    pub fn add_ending(&mut self, ending: &Ending, if_lost: IfLost, now: f64, audience: Audience<'_>) {
        let shot = self.find_shot(ending.shot);
        let unsent_shot = shot.filter(|&shot| shot >= self.unsent && self.has_audience(shot, audience));
        if let Some(position) = unsent_shot.map(|shot| self.position(shot))
            && let Some(early) = EarlyEnding::of(ending)
            && let News::Shot { endings, ending_count, .. } = &mut self.news[position]
            && let Some(place) = endings.get_mut(usize::from(*ending_count))
        {
            *place = early;
            *ending_count += 1;
            self.labels[position].messages += 1;
            return;
        }
        self.add(News::Ending(*ending), if_lost, ending.shot, shot, now, audience);
    }

    /// Makes the next item its shooter's latest shot, and gives the index of the one before.
    fn replace_latest(&mut self, shot: ShotId, now: f64) -> Option<u64> {
        if self.latest.len() >= self.purge_at {
            self.latest.retain(|_, latest| latest.time > now - SHOOTER_MEMORY);
            self.purge_at = self.purge_at.max(2 * self.latest.len());
        }
        let previous = self.latest.get(&shot.shooter).copied();
        // One step's shots come in the order of their times, which need not be that of their numbers.
        let number = match previous {
            Some(previous) if precedes(shot.number, previous.number) => previous.number,
            _ => shot.number,
        };
        self.latest.insert(shot.shooter, Latest { index: self.head, number, time: now });
        previous.map(|previous| previous.index)
    }

    fn find_shot(&self, id: ShotId) -> Option<u64> {
        let newest = self.latest.get(&id.shooter).map(|latest| latest.index).filter(|&index| index >= self.oldest());
        let shots = std::iter::successors(newest, |&index| self.shot_before(index));
        shots.take(SEARCH_DEPTH).find(|&index| self.label(index).shot == id)
    }

    #[inline]
    fn add(
        &mut self,
        news: News,
        if_lost: IfLost,
        shot: ShotId,
        earlier_shot: Option<u64>,
        time: f64,
        audience: Audience<'_>,
    ) {
        let label = Label {
            time,
            shot,
            to_shot: earlier_shot.and_then(|index| (self.head - index).try_into().ok()).unwrap_or(0),
            public: matches!(audience, Audience::Everyone),
            if_lost,
            is_fired: matches!(news, News::Shot { telling: Telling::Fired, .. }),
            messages: 1,
            private_before: self.private,
        };
        let position = self.position(self.head);
        if position == self.labels.len() {
            self.news.push(news);
            self.labels.push(label);
        } else {
            self.news[position] = news;
            self.labels[position] = label;
        }
        if let Audience::Only(clients) = audience {
            self.audiences.store(position, clients);
            self.readers.add(self.head, Some(clients));
            self.private = self.private.wrapping_add(1);
        } else {
            self.readers.add(self.head, None);
        }
        self.head += 1;
    }

    fn has_audience(&self, index: u64, audience: Audience<'_>) -> bool {
        match audience {
            Audience::Everyone => self.label(index).public,
            Audience::Only(clients) => !self.label(index).public && self.audiences.holds(self.position(index), clients),
        }
    }

    #[inline]
    fn label(&self, index: u64) -> &Label {
        debug_assert!((self.oldest()..self.head).contains(&index), "the item is not in the ring");
        &self.labels[self.position(index)]
    }

    #[inline]
    fn position(&self, index: u64) -> usize {
        (index & self.mask) as usize
    }
}
