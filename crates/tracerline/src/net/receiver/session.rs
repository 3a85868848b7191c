//! What a client knows of one connection: which packets, shots and verdicts it has, and which requests are open.

use std::collections::VecDeque;

use crate::base::id::{ShotId, WeaponId};
use crate::base::prefetch::prefetch;
use crate::base::quantise;
use crate::model::ending::EndingKind;
use crate::model::shot::Shot;
use crate::model::verdict::Verdict;
use crate::model::weapon::table::Weapons;
use crate::net::messages::downlink::{DownHeader, Fingerprint};
use crate::net::messages::news::SHOT_MEMORY;
use crate::net::messages::uplink::{MAX_PACKETS_ACKED, UpHeader};
use crate::net::protocol::{MAX_OPEN_REQUESTS, MAX_OPEN_VERDICTS, precedes};
use crate::net::receiver::contents::{Contents, ReceivedShot};
use crate::net::receiver::dedup::Dedup;
use crate::net::receiver::delivery::Delivery;

/// A packet that is older than the newest by more than this is ignored, in seconds.
const OUTDATED: f64 = 2.0;

#[derive(Debug)]
pub(crate) struct Session {
    pub newest: DownHeader,
    /// A bit for each of the 64 packets before the newest.
    received: u64,
    /// The last packet that repeated every ending that may have been lost.
    covered: u32,
    /// By the server's index: its fingerprint, and this machine's weapon with the same.
    pub weapons: Vec<(Fingerprint, Option<WeaponId>)>,
    /// A ring, by their numbers among the server's items.
    shots: Vec<Option<(u32, Shot)>>,
    seen: Dedup,
    /// Every verdict before this one has come. The ring has a bit for each one after it.
    next_verdict: u16,
    later_verdicts: Vec<u64>,
    /// Shots not yet answered, with the server's weapon index, and whether each was refused.
    pub requests: VecDeque<(Shot, bool)>,
    /// How many of them the server has judged, and so need no repeating.
    pub judged: usize,
    first_request: ShotId,
    /// The number of this connection's first shot.
    first_number: u32,
}

impl Session {
    pub fn new(header: &DownHeader, first_shot: ShotId) -> Self {
        Self {
            newest: *header,
            received: 0,
            covered: header.sequence,
            weapons: Vec::with_capacity(64),
            shots: vec![None; SHOT_MEMORY],
            seen: Dedup::new(header.head),
            next_verdict: 0,
            later_verdicts: vec![0; MAX_OPEN_VERDICTS / 64],
            requests: VecDeque::with_capacity(MAX_OPEN_REQUESTS),
            judged: 0,
            first_request: first_shot,
            first_number: first_shot.number,
        }
    }

    pub fn owns(&self, header: &DownHeader) -> bool {
        header.epoch == self.newest.epoch
    }

    /// Whether the packet is new, and recent enough to be read and acknowledged.
    pub fn wants(&self, header: &DownHeader) -> bool {
        if precedes(self.newest.sequence, header.sequence) {
            return header.timestamp >= self.newest.timestamp;
        }
        self.newest.sequence.wrapping_sub(header.sequence) < MAX_PACKETS_ACKED
            && !self.header(0).acknowledges(header.sequence)
            && quantise::time_of(self.newest.timestamp - header.timestamp) <= OUTDATED
    }

    pub fn header(&self, timestamp: i64) -> UpHeader {
        UpHeader {
            epoch: self.newest.epoch,
            newest_received: self.newest.sequence,
            earlier_received: self.received,
            timestamp,
            oldest_request: self.first_request.number.wrapping_add(self.judged as u32),
            offset: 0,
        }
    }

    pub fn next_shot(&self) -> ShotId {
        ShotId { number: self.first_request.number.wrapping_add(self.requests.len() as u32), ..self.first_request }
    }

    /// Fetches the shots that the next packet is likely to refer to, and the places of its own.
    pub fn prefetch_shots(&self) {
        let next = self.newest.head as usize % SHOT_MEMORY;
        prefetch(&self.shots[next.saturating_sub(128)..SHOT_MEMORY.min(next + 24)]);
    }

    #[inline]
    pub fn shot_message(&self, index: u32) -> Option<&Shot> {
        self.shots[index as usize % SHOT_MEMORY].as_ref().filter(|(stored, _)| *stored == index).map(|(_, shot)| shot)
    }

    pub fn server_weapon(&self, local: WeaponId) -> Option<WeaponId> {
        self.weapons.iter().position(|&(_, id)| id == Some(local)).map(|index| WeaponId(index as u16))
    }

    pub fn match_weapons(&mut self, local: &Weapons) {
        for (fingerprint, id) in self.weapons.iter_mut().filter(|(_, id)| id.is_none()) {
            *id = local.with_fingerprint(fingerprint.hash);
        }
    }

    /// Applies a packet that has been checked whole.
    pub fn take(
        &mut self,
        header: &DownHeader,
        contents: &Contents,
        local: &Weapons,
        deliver: &mut impl FnMut(Delivery),
    ) {
        let is_newest = self.note_arrival(header);
        self.weapons.extend(contents.fingerprints.iter().map(|&new| (new, local.with_fingerprint(new.hash))));
        for (back, verdict) in &contents.verdicts {
            if self.note_verdict(header.next_verdict.wrapping_sub(*back).wrapping_sub(1)) {
                self.deliver_verdict(verdict, deliver);
            }
        }
        self.seen.reach(header.head);
        let mut hits = &contents.hits[..];
        for &ReceivedShot { index, shot, in_air, hits: count } in &contents.shots {
            let early_hits = hits.split_off(..usize::from(count)).unwrap_or_default();
            let place = &mut self.shots[index as usize % SHOT_MEMORY];
            if place.as_ref().is_none_or(|&(stored, _)| !precedes(index, stored)) {
                *place = Some((index, shot));
            }
            if self.seen.insert(index) && !self.fired(shot.id) {
                deliver(match self.weapons[usize::from(shot.weapon.0)] {
                    (_, Some(weapon)) => Delivery::Shot { shot: Shot { weapon, ..shot }, in_air },
                    (fingerprint, None) => Delivery::MissingWeapon { shot: shot.id, fingerprint: fingerprint.hash },
                });
                early_hits.iter().for_each(|hit| deliver(Delivery::Ending(hit.ending(shot.id))));
            }
        }
        for (index, ending) in &contents.endings {
            // A shooter learns of its hits from their confirmations.
            let confirmed = matches!(ending.kind, EndingKind::Hit { .. }) && self.fired(ending.shot);
            if self.seen.insert(*index) && !confirmed {
                deliver(Delivery::Ending(*ending));
            }
        }
        if is_newest {
            self.settle(header, contents.covers, contents.last, deliver);
        }
    }

    /// Whether this connection fired the shot, and not an earlier holder of its id.
    #[inline]
    fn fired(&self, shot: ShotId) -> bool {
        shot.is_between(self.first_number, self.next_shot())
    }

    /// Returns whether it is the newest so far.
    fn note_arrival(&mut self, header: &DownHeader) -> bool {
        if precedes(header.sequence, self.newest.sequence) {
            self.received |= 1 << (self.newest.sequence.wrapping_sub(header.sequence) - 1);
            return false;
        }
        if let Some(skipped) = header.sequence.wrapping_sub(self.newest.sequence).checked_sub(1) {
            self.received = (self.received << 1 | 1).checked_shl(skipped).unwrap_or(0);
        }
        self.newest = *header;
        true
    }

    /// Returns whether it is new.
    fn note_verdict(&mut self, number: u16) -> bool {
        let place = |number: u16| (usize::from(number) % MAX_OPEN_VERDICTS / 64, 1 << (number % 64));
        let (word, bit) = place(number);
        if usize::from(number.wrapping_sub(self.next_verdict)) >= MAX_OPEN_VERDICTS
            || self.later_verdicts[word] & bit != 0
        {
            return false;
        }
        self.later_verdicts[word] |= bit;
        loop {
            let (word, bit) = place(self.next_verdict);
            if self.later_verdicts[word] & bit == 0 {
                return true;
            }
            self.later_verdicts[word] &= !bit;
            self.next_verdict = self.next_verdict.wrapping_add(1);
        }
    }

    fn deliver_verdict(&mut self, verdict: &Verdict, deliver: &mut impl FnMut(Delivery)) {
        match *verdict {
            Verdict::Refused(shot, reason) => {
                if let Some((_, refused)) =
                    self.requests.get_mut(shot.number.wrapping_sub(self.first_request.number) as usize)
                {
                    *refused = true;
                }
                deliver(Delivery::Refused(shot, reason));
            }
            Verdict::Amended(shot) => {
                if let Some(&(_, Some(weapon))) = self.weapons.get(usize::from(shot.weapon.0)) {
                    deliver(Delivery::Amended(Shot { weapon, ..shot }));
                }
            }
            Verdict::Confirmed(confirm, ..) => {
                verdict.ending().into_iter().for_each(|ending| deliver(Delivery::Ending(ending)));
                deliver(Delivery::Confirmed(confirm));
            }
        }
    }

    /// Works out what can no longer be on its way.
    fn settle(&mut self, header: &DownHeader, covers: bool, last: bool, deliver: &mut impl FnMut(Delivery)) {
        let time = quantise::time_of(header.timestamp);
        let judged = usize::from(header.next_request.wrapping_sub(self.first_request.number as u16));
        if judged <= self.requests.len() {
            self.judged = self.judged.max(judged);
        }
        if header.next_verdict == self.next_verdict {
            for (shot, refused) in self.requests.drain(..std::mem::take(&mut self.judged)) {
                self.first_request.number = shot.id.number.wrapping_add(1);
                if !refused {
                    deliver(Delivery::Accepted(shot.id));
                }
            }
            deliver(Delivery::VerdictsUntil(time));
        }
        // An ending goes out in two sends running, so only two losses running can hide one.
        self.covered = if covers { header.sequence } else { self.covered };
        let since_covered = header.sequence.wrapping_sub(self.covered);
        let missing = !self.received & u64::MAX.checked_shl(since_covered).map_or(u64::MAX, |older| !older);
        if last && missing & missing >> 1 == 0 {
            deliver(Delivery::EndingsUntil(time));
        }
    }
}
