//! What a client knows of one connection: which packets, cues and verdicts it has, and which requests are open.

use std::collections::VecDeque;

use super::inbox::Inbox;
use super::{Delivery, seen};
use crate::shot::{Verdict, quantise};
use crate::wire::{self, CUE_MEMORY, CUE_REACH, DownHeader, MAX_OPEN_REQUESTS, MAX_OPEN_VERDICTS, Message, UpHeader};
use crate::{Shot, ShotId, WeaponId, Weapons};

/// A packet that is older than the newest by more than this is ignored, in seconds.
const OUTDATED: f64 = 2.0;

#[derive(Debug)]
pub(super) struct Session {
    pub newest: DownHeader,
    /// A bit for each of the 64 packets before the newest.
    received: u64,
    /// The last packet that repeated every ending that may have been lost.
    covered: u32,
    /// By the server's index: its fingerprint, and this machine's weapon with the same.
    pub weapons: Vec<(u32, Option<WeaponId>)>,
    cues: Vec<Option<(u16, Shot)>>,
    next_cue: u16,
    /// Every verdict before this one has come. The ring has a bit for each one after it.
    next_verdict: u16,
    later_verdicts: Vec<u64>,
    /// Shots not yet answered, with the server's weapon index, and whether each was refused.
    pub requests: VecDeque<(Shot, bool)>,
    /// How many of them the server has judged, and so need no repeating.
    pub judged: usize,
    first_request: ShotId,
}

impl Session {
    pub fn new(header: &DownHeader, first_shot: ShotId) -> Self {
        Self {
            newest: *header,
            received: 0,
            covered: header.sequence,
            weapons: Vec::with_capacity(64),
            cues: vec![None; CUE_MEMORY],
            next_cue: header.first_cue,
            next_verdict: 0,
            later_verdicts: vec![0; MAX_OPEN_VERDICTS / 64],
            requests: VecDeque::with_capacity(MAX_OPEN_REQUESTS),
            judged: 0,
            first_request: first_shot,
        }
    }

    pub fn owns(&self, header: &DownHeader) -> bool {
        header.epoch == self.newest.epoch
    }

    /// Whether the packet is new, and recent enough to be read and acknowledged.
    pub fn wants(&self, header: &DownHeader) -> bool {
        if wire::precedes(self.newest.sequence, header.sequence) {
            return header.tick >= self.newest.tick;
        }
        let cues_since = usize::from(self.next_cue.wrapping_sub(header.first_cue));
        self.newest.sequence.wrapping_sub(header.sequence) < wire::MAX_PACKETS_ACKED
            && !self.header(0).acknowledges(header.sequence)
            && cues_since <= CUE_MEMORY - CUE_REACH as usize
            && quantise::time_of(self.newest.tick - header.tick) <= OUTDATED
    }

    pub fn header(&self, tick: i64) -> UpHeader {
        UpHeader {
            epoch: self.newest.epoch,
            newest_received: self.newest.sequence,
            earlier_received: self.received,
            tick,
            oldest_request: self.first_request.number.wrapping_add(self.judged as u32),
            offset: 0,
        }
    }

    pub fn next_shot(&self) -> ShotId {
        ShotId { number: self.first_request.number.wrapping_add(self.requests.len() as u32), ..self.first_request }
    }

    /// Fetches the cues that the next packet is likely to refer to, and the places of its own.
    pub fn prefetch_cues(&self) {
        let next = usize::from(self.next_cue) % CUE_MEMORY;
        crate::store::prefetch(&self.cues[next.saturating_sub(128)..CUE_MEMORY.min(next + 24)]);
    }

    pub fn cue(&self, index: u16) -> Option<Shot> {
        self.cues[usize::from(index) % CUE_MEMORY].filter(|&(stored, _)| stored == index).map(|(_, shot)| shot)
    }

    pub fn server_weapon(&self, local: WeaponId) -> Option<WeaponId> {
        self.weapons.iter().position(|&(_, id)| id == Some(local)).map(|index| WeaponId(index as u16))
    }

    pub fn match_weapons(&mut self, local: &Weapons) {
        for (fingerprint, id) in self.weapons.iter_mut().filter(|(_, id)| id.is_none()) {
            *id = local.with_fingerprint(*fingerprint);
        }
    }

    /// Applies a packet that has been checked whole.
    pub fn take(&mut self, header: &DownHeader, messages: &[Message], local: &Weapons, inbox: &mut Inbox) {
        let is_newest = self.note_arrival(header);
        let (now, mut cue) = (quantise::time_of(self.newest.tick), header.first_cue);
        for message in messages {
            match *message {
                Message::Fingerprint { index, fingerprint } if usize::from(index) == self.weapons.len() => {
                    self.weapons.push((fingerprint, local.with_fingerprint(fingerprint)));
                }
                Message::Fingerprint { .. } => {}
                Message::Cue { shot, in_air } => {
                    self.cues[usize::from(cue) % CUE_MEMORY] = Some((cue, shot));
                    cue = cue.wrapping_add(1);
                    if inbox.seen.insert(seen::key(shot.id, 0), now) {
                        inbox.push(match self.weapons[usize::from(shot.weapon.0)] {
                            (_, Some(weapon)) => Delivery::Shot { shot: Shot { weapon, ..shot }, in_air },
                            (fingerprint, None) => Delivery::MissingWeapon { shot: shot.id, fingerprint },
                        });
                    }
                }
                Message::Ending(ending) => {
                    if inbox.seen.insert(seen::key(ending.shot, ending.key()), now) {
                        inbox.push(Delivery::Ending(ending));
                    }
                }
                Message::Verdict { back, verdict } => {
                    if self.note_verdict(header.next_verdict.wrapping_sub(back).wrapping_sub(1)) {
                        self.deliver_verdict(&verdict, inbox);
                    }
                }
                Message::End { covers, last } if is_newest => {
                    self.next_cue = cue;
                    self.settle(header, covers, last, inbox);
                }
                Message::End { .. } => {}
            }
        }
    }

    /// Returns whether it is the newest so far.
    fn note_arrival(&mut self, header: &DownHeader) -> bool {
        if wire::precedes(header.sequence, self.newest.sequence) {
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

    fn deliver_verdict(&mut self, verdict: &Verdict, inbox: &mut Inbox) {
        match *verdict {
            Verdict::Refused(shot, reason) => {
                if let Some((_, refused)) =
                    self.requests.get_mut(shot.number.wrapping_sub(self.first_request.number) as usize)
                {
                    *refused = true;
                }
                inbox.push(Delivery::Refused(shot, reason));
            }
            Verdict::Amended(shot) => {
                if let Some(&(_, Some(weapon))) = self.weapons.get(usize::from(shot.weapon.0)) {
                    inbox.push(Delivery::Amended(Shot { weapon, ..shot }));
                }
            }
            Verdict::Confirmed(confirm, ..) => {
                verdict.ending().into_iter().for_each(|ending| inbox.push(Delivery::Ending(ending)));
                inbox.push(Delivery::Confirmed(confirm));
            }
        }
    }

    /// Works out what can no longer be on its way.
    fn settle(&mut self, header: &DownHeader, covers: bool, last: bool, inbox: &mut Inbox) {
        let time = quantise::time_of(header.tick);
        let judged = usize::from(header.next_request.wrapping_sub(self.first_request.number as u16));
        if judged <= self.requests.len() {
            self.judged = self.judged.max(judged);
        }
        if header.next_verdict == self.next_verdict {
            for (shot, refused) in self.requests.drain(..std::mem::take(&mut self.judged)) {
                self.first_request.number = shot.id.number.wrapping_add(1);
                if !refused {
                    inbox.push(Delivery::Accepted(shot.id));
                }
            }
            inbox.push(Delivery::VerdictsUntil(time));
        }
        // An ending goes out in two sends running, so only two losses running can hide one.
        self.covered = if covers { header.sequence } else { self.covered };
        let since_covered = header.sequence.wrapping_sub(self.covered);
        let missing = !self.received & u64::MAX.checked_shl(since_covered).map_or(u64::MAX, |older| !older);
        if last && missing & missing >> 1 == 0 {
            inbox.push(Delivery::EndingsUntil(time));
        }
    }
}
