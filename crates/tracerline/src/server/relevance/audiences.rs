//! Who has been told of each shot, and what a viewer that hears of it late must be told too.

use std::collections::VecDeque;

use crate::base::chains::{Chain, Chains};
use crate::base::id::{ActorId, ShotId};
use crate::base::slab::Slab;
use crate::base::slot_index::SlotIndex;
use crate::model::ending::{Ending, EndingKind};
use crate::model::shot::Shot;
use crate::model::state::{FlightState, Telling};
use crate::net::protocol::precedes;
use crate::net::sender::client_set::{ClientSet, ClientSetTable};
use crate::net::sender::news_log::IfLost;
use crate::server::link::ServerLink;
use crate::server::resolver::Resolver;

/// A finished shot is kept this long, since a change to the level can still bring it an ending.
const LINGER: f64 = 1.0;
/// A viewer that hears of a shot this long after the others gets no flash, and its state in place of its history.
const FLASH_WINDOW: f64 = 0.3;
/// A shot with more endings than this keeps none of them, once they would no longer be told.
const LONGEST_HISTORY: usize = 8;
/// A shot is kept back for at most this long, in seconds.
const LONGEST_POSTPONEMENT: f64 = 0.15;

#[derive(Clone, Copy, Debug)]
struct LiveShot {
    shot: Shot,
    accepted_at: f64,
    /// Counts all shots, and wraps.
    serial: u32,
    /// For those who are yet to be told.
    endings: Chain,
    /// Those are all that it has had.
    has_history: bool,
    /// How many of its pellets have not ended.
    flying: u32,
    announcement: Announcement,
}

impl LiveShot {
    #[inline]
    fn is_old(&self, now: f64) -> bool {
        self.announcement == Announcement::Made && now > self.accepted_at + FLASH_WINDOW
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Announcement {
    /// It goes out when it is next offered.
    Due,
    /// Offers only note who is to be told.
    Postponed,
    /// It is in the link's log, if only for nobody.
    Made,
}

/// One client's pass through all the shots.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Survey {
    pub client_slot: usize,
    pub next_slot: u32,
    /// It leaves out the shots from this serial on, which the client hears of as they are fired.
    pub before: u32,
    /// It offers the shots that the client has not been told of.
    pub introduces: bool,
    /// It tells the client again of the others.
    pub repairs: bool,
}

#[derive(Debug)]
pub(crate) struct Audiences {
    shots: Slab<LiveShot>,
    slot_of: SlotIndex<ShotId>,
    /// By the shots' slots, the clients that have been told.
    told: ClientSetTable,
    endings: Chains<Ending>,
    /// The finished shots' slots, each with the time at which it finished.
    lingering: VecDeque<(f64, u32)>,
    next_serial: u32,
    /// Room to work in.
    kept_endings: Vec<Ending>,
    already_told: ClientSet,
    untold: ClientSet,
    newly_told: ClientSet,
}

impl Audiences {
    pub fn new(shots: usize, max_clients: usize) -> Self {
        // As many may linger as may fly.
        Self {
            shots: Slab::with_capacity(2 * shots),
            slot_of: SlotIndex::with_capacity(2 * shots),
            told: ClientSetTable::new(2 * shots, max_clients),
            endings: Chains::with_capacity(shots),
            lingering: VecDeque::with_capacity(shots),
            next_serial: 0,
            kept_endings: Vec::with_capacity(256),
            already_told: ClientSet::with_capacity(max_clients),
            untold: ClientSet::with_capacity(max_clients),
            newly_told: ClientSet::with_capacity(max_clients),
        }
    }

    pub fn add(&mut self, shot: &Shot, pellets: u32, now: f64) -> u32 {
        let slot = self.shots.insert(LiveShot {
            shot: *shot,
            accepted_at: now,
            serial: self.next_serial,
            endings: Chain::EMPTY,
            has_history: true,
            flying: pellets,
            announcement: Announcement::Due,
        });
        self.already_told.clear();
        self.told.store(slot as usize, &self.already_told);
        self.slot_of.insert(shot.id, slot);
        self.next_serial = self.next_serial.wrapping_add(1);
        slot
    }

    pub fn next_serial(&self) -> u32 {
        self.next_serial
    }

    pub fn slot(&self, id: ShotId) -> Option<u32> {
        self.slot_of.get(id)
    }

    /// The last shot with this id, if it flies or lingers.
    pub fn shot(&self, id: ShotId) -> Option<&Shot> {
        self.slot(id).map(|slot| &self.shots[slot].shot)
    }

    pub fn id(&self, slot: u32) -> ShotId {
        self.shots[slot].shot.id
    }

    /// It is greater for a shot that was accepted later.
    pub fn rank(&self, slot: u32) -> u32 {
        self.shots[slot].serial.wrapping_sub(self.next_serial)
    }

    pub fn slots(&self) -> u32 {
        self.shots.slots().len() as u32
    }

    /// Tells each viewer that has not been told, that is `near` if that is given, and that `shows` accepts.
    #[inline]
    pub fn offer(
        &mut self,
        slot: u32,
        now: f64,
        resolver: &Resolver,
        link: &mut ServerLink,
        near: Option<&ClientSet>,
        mut shows: impl FnMut(&Shot, ActorId) -> bool,
    ) {
        let live = &mut self.shots[slot];
        if live.flying == 0 {
            return;
        }
        self.told.load(slot as usize, &mut self.already_told);
        self.untold.clone_from(link.clients().taken());
        self.untold.difference_with(&self.already_told);
        if let Some(near) = near {
            self.untold.intersect_with(near);
        }
        link.clients().choose(&self.untold, &mut self.newly_told, |id| shows(&live.shot, id));
        if live.announcement == Announcement::Made && self.newly_told.is_clear() {
            return;
        }
        if live.is_old(now) {
            // Those with no room are offered it again in its next turn.
            self.untold.clone_from(&self.newly_told);
            for client_slot in self.untold.ones() {
                self.newly_told.set(client_slot, link.has_room_for_states(client_slot));
            }
            if !self.newly_told.is_clear() {
                self.restate(slot, Telling::InAir, resolver, link);
            }
            return;
        }
        self.already_told.union_with(&self.newly_told);
        self.told.store(slot as usize, &self.already_told);
        let (first_time, audience) = match live.announcement {
            Announcement::Postponed => return,
            Announcement::Due => (true, &self.already_told),
            Announcement::Made => (false, &self.newly_told),
        };
        link.shot_to(&live.shot, first_time, audience);
        live.announcement = Announcement::Made;
        for ending in self.endings.iter(live.endings) {
            link.ending_to(ending, IfLost::TracerFliesOn, audience);
        }
    }

    /// Tells a survey's client how one shot stands, if it is owed that.
    pub fn survey(
        &mut self,
        slot: u32,
        survey: &Survey,
        resolver: &Resolver,
        link: &mut ServerLink,
        shows: impl FnOnce(&Shot, ActorId) -> bool,
    ) {
        let (live, viewer) = (&self.shots[slot], link.clients().id(survey.client_slot));
        if live.flying == 0 || !precedes(live.serial, survey.before) {
            return;
        }
        let is_announced = live.announcement == Announcement::Made;
        let (telling, is_owed) = if self.told.contains(slot as usize, survey.client_slot) {
            (Telling::Again, survey.repairs && (is_announced || viewer == live.shot.id.shooter))
        } else {
            (Telling::InAir, survey.introduces && is_announced && shows(&live.shot, viewer))
        };
        if is_owed {
            self.newly_told.clear();
            self.newly_told.insert(survey.client_slot);
            self.restate(slot, telling, resolver, link);
        }
    }

    /// Tells `newly_told` of a shot, and how its pellets stand.
    #[inline(never)]
    fn restate(&mut self, slot: u32, telling: Telling, resolver: &Resolver, link: &mut ServerLink) {
        let (live, states) = (&self.shots[slot], &mut self.kept_endings);
        let history = self.endings.iter(live.endings);
        if resolver.states_of(&live.shot, states) {
            states.extend(history.filter(|ending| ending.kind == EndingKind::Held));
        } else if live.has_history && telling == Telling::InAir {
            // It has ended in the step that brought it near, so it has no state, but its end is yet to be seen.
            states.iter_mut().for_each(|state| state.kind = EndingKind::State(FlightState::AS_LAUNCHED));
            states.extend(history);
        } else {
            return;
        }
        link.restate(&live.shot, telling, states, &self.newly_told);
        self.told.load(slot as usize, &mut self.already_told);
        self.already_told.union_with(&self.newly_told);
        self.told.store(slot as usize, &self.already_told);
    }

    /// Keeps back a new shot whose outcome is about to be known, since a hit costs far fewer bytes as a part of it.
    pub fn postpone(&mut self, id: ShotId, now: f64) {
        let Some(slot) = self.slot(id) else { return };
        let live = &mut self.shots[slot];
        if live.announcement == Announcement::Due && now < live.accepted_at + LONGEST_POSTPONEMENT {
            live.announcement = Announcement::Postponed;
        }
    }

    /// Makes a postponed shot due again. Returns whether it was postponed.
    pub fn end_postponement(&mut self, slot: u32) -> bool {
        let announcement = &mut self.shots[slot].announcement;
        let was_postponed = *announcement == Announcement::Postponed;
        if was_postponed {
            *announcement = Announcement::Due;
        }
        was_postponed
    }

    /// Passes an ending on to those who have been told of its shot, and keeps it for those who are yet to be.
    pub fn end(&mut self, ending: &Ending, link: &mut ServerLink) {
        let Some(slot) = self.slot(ending.shot) else { return };
        let live = &mut self.shots[slot];
        let ends_a_hold = self.endings.iter(live.endings).any(|kept| ending.releases(kept));
        if live.announcement == Announcement::Made {
            let if_lost = match ending.kind {
                _ if ends_a_hold => IfLost::NothingWrong,
                EndingKind::Relaunched(relaunched) if relaunched.course.only_steers() => IfLost::TracerStrays,
                _ => IfLost::TracerFliesOn,
            };
            self.told.load(slot as usize, &mut self.already_told);
            link.ending_to(ending, if_lost, &self.already_told);
        }
        if live.flying == 0 {
            return;
        }
        // Those who are told later need hear neither of a hold that is over, nor of its end.
        if ends_a_hold {
            self.endings.take(&mut live.endings, &mut self.kept_endings);
            self.kept_endings.retain(|kept| !ending.releases(kept));
            live.endings = self.endings.put(&self.kept_endings);
        }
        if live.is_old(link.now()) && (!live.has_history || self.endings.iter(live.endings).count() >= LONGEST_HISTORY)
        {
            // A hold is no part of a state, and must be kept until it is undone.
            self.endings.take(&mut live.endings, &mut self.kept_endings);
            self.kept_endings.push(*ending);
            self.kept_endings.retain(|kept| kept.kind == EndingKind::Held);
            (live.endings, live.has_history) = (self.endings.put(&self.kept_endings), false);
        } else if ending.kind != EndingKind::Released {
            self.endings.push_front(&mut live.endings, *ending);
        }
    }

    /// One of the shot's pellets has ended.
    pub fn finish(&mut self, id: ShotId, now: f64) {
        let Some(slot) = self.slot(id).filter(|&slot| self.shots[slot].flying > 0) else { return };
        self.shots[slot].flying -= 1;
        if self.shots[slot].flying > 0 {
            return;
        }
        self.endings.clear(&mut self.shots[slot].endings);
        if self.lingering.len() == self.lingering.capacity() {
            self.forget_oldest();
        }
        self.lingering.push_back((now, slot));
    }

    pub fn forget_before(&mut self, now: f64) {
        while self.lingering.front().is_some_and(|&(finished, _)| finished < now - LINGER) {
            self.forget_oldest();
        }
    }

    /// Whoever takes the client slot next has been told nothing.
    pub fn vacate(&mut self, client_slot: usize) {
        self.told.remove_client(client_slot);
    }

    fn forget_oldest(&mut self) {
        if let Some((_, slot)) = self.lingering.pop_front() {
            self.slot_of.remove(slot);
            self.shots.remove(slot);
        }
    }
}
