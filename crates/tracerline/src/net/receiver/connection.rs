//! A client's connection to the server. It turns each checked packet into deliveries, and none comes twice.

use crate::base::id::ShotId;
use crate::base::quantise;
use crate::model::ending::EndingKind;
use crate::model::shot::Shot;
use crate::model::state::{RepairNotice, Telling};
use crate::model::verdict::Verdict;
use crate::model::weapon::table::Weapons;
use crate::net::messages::downlink::{DownHeader, Welcome};
use crate::net::messages::uplink::UpHeader;
use crate::net::receiver::baselines::{Baselines, ServerWeapon};
use crate::net::receiver::contents::{Contents, ReceivedShot};
use crate::net::receiver::dedup::{ItemDedup, VerdictDedup};
use crate::net::receiver::delivery::Delivery;
use crate::net::receiver::open_requests::OpenRequests;
use crate::net::receiver::received_packets::ReceivedPackets;

/// What the server has said about claims.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ClaimStatus {
    /// `None` if it takes none.
    pub horizon: Option<f64>,
    /// It has every claim before this one.
    pub next_claim: u16,
    /// Every verdict on a claim up to this time has come.
    pub judged_until: f64,
}

#[derive(Debug)]
pub(crate) struct ServerConnection {
    pub packets: ReceivedPackets,
    pub baselines: Baselines,
    pub requests: OpenRequests,
    pub claims: ClaimStatus,
    lap: u32,
    /// The last that has come.
    notice: Option<RepairNotice>,
    items: ItemDedup,
    verdicts: VerdictDedup,
}

impl ServerConnection {
    pub fn new(header: &DownHeader, welcome: &Welcome) -> Self {
        Self {
            packets: ReceivedPackets::new(header),
            baselines: Baselines::new(),
            requests: OpenRequests::new(welcome.first_shot),
            claims: ClaimStatus { horizon: welcome.claim_horizon, next_claim: 0, judged_until: f64::NEG_INFINITY },
            lap: welcome.lap,
            notice: None,
            items: ItemDedup::new(header.head),
            verdicts: VerdictDedup::new(),
        }
    }

    /// Whether the packet is of this connection, and not of an earlier or a later one.
    pub fn owns(&self, header: &DownHeader) -> bool {
        header.epoch == self.packets.newest.epoch && header.welcome.is_none_or(|welcome| welcome.lap == self.lap)
    }

    /// The header of the first packet of a send at this view time.
    pub fn header(&self, timestamp: i64) -> UpHeader {
        UpHeader {
            epoch: self.packets.newest.epoch,
            newest_received: self.packets.newest.sequence,
            earlier_received: self.packets.earlier,
            timestamp,
            oldest_request: self.requests.first_unjudged(),
            offset: 0,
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
        debug_assert!(self.owns(header));
        let is_newest = self.packets.insert(header);
        for &fingerprint in &contents.fingerprints {
            self.baselines.add_weapon(fingerprint, local);
        }
        for (number, verdict) in &contents.verdicts {
            if self.verdicts.insert(*number) {
                self.deliver_verdict(verdict, deliver);
            }
        }
        let notice = contents.notice.filter(|&notice| is_newest && self.notice != Some(notice));
        if let Some(notice) = notice
            && self.notice.replace(notice).is_none_or(|last| last.round != notice.round)
        {
            let first_later = ShotId { number: notice.first_later, ..self.requests.next_shot() };
            deliver(Delivery::RepairBegun { first_later });
        }
        self.items.reach(header.head);
        self.deliver_shots(contents, deliver);
        self.deliver_endings(contents, deliver);
        if notice.is_some_and(|notice| notice.is_done) {
            deliver(Delivery::RepairDone);
        }
        if is_newest {
            self.deliver_watermarks(header, contents, deliver);
        }
    }

    fn deliver_verdict(&mut self, verdict: &Verdict, deliver: &mut impl FnMut(Delivery)) {
        match *verdict {
            Verdict::Refused(shot, reason) => {
                self.requests.refuse(shot);
                deliver(Delivery::Refused(shot, reason));
            }
            Verdict::Amended(shot) => {
                let server_weapon = self.baselines.weapons.get(usize::from(shot.weapon.0));
                if let Some(weapon) = server_weapon.and_then(|weapon| weapon.local) {
                    deliver(Delivery::Amended(Shot { weapon, ..shot }));
                }
            }
            Verdict::Confirmed(confirm, ..) => {
                if let Some(ending) = verdict.ending() {
                    deliver(Delivery::Ending(ending));
                }
                deliver(Delivery::Confirmed(confirm));
            }
            Verdict::Credited(confirm) => deliver(Delivery::Confirmed(confirm)),
        }
    }

    #[inline]
    fn deliver_shots(&mut self, contents: &Contents, deliver: &mut impl FnMut(Delivery)) {
        let mut untaken = &contents.early_endings[..];
        for &ReceivedShot { index, shot, telling, early_endings } in &contents.shots {
            let early_endings = untaken.split_off(..usize::from(early_endings)).unwrap_or_default();
            self.baselines.add_shot(index, &shot);
            let is_new = self.items.insert(index);
            if !is_new || self.requests.has_fired(shot.id) {
                continue;
            }
            let ServerWeapon { fingerprint, local } = self.baselines.weapons[usize::from(shot.weapon.0)];
            match (local.map(|weapon| Shot { weapon, ..shot }), telling) {
                (Some(shot), Telling::Again) => deliver(Delivery::StillFlying(shot)),
                (Some(shot), _) => deliver(Delivery::Shot { shot, in_air: telling == Telling::InAir }),
                (None, Telling::Again) => {}
                (None, _) => deliver(Delivery::MissingWeapon { shot: shot.id, fingerprint: fingerprint.hash }),
            }
            for ending in early_endings {
                deliver(Delivery::Ending(ending.ending(shot.id)));
            }
        }
    }

    #[inline]
    fn deliver_endings(&mut self, contents: &Contents, deliver: &mut impl FnMut(Delivery)) {
        for (index, ending) in &contents.endings {
            let is_new = self.items.insert(*index);
            // A shooter learns of its hits from their confirmations.
            let is_own_hit = matches!(ending.kind, EndingKind::Hit { .. }) && self.requests.has_fired(ending.shot);
            if is_new && !is_own_hit {
                deliver(Delivery::Ending(*ending));
            }
        }
    }

    /// Works out from the newest packet what can no longer be on its way.
    fn deliver_watermarks(&mut self, header: &DownHeader, contents: &Contents, deliver: &mut impl FnMut(Delivery)) {
        let time = quantise::time_of(header.timestamp);
        self.requests.judged_before(header.next_request);
        if let Some(receipt) = header.receipt {
            self.claims.next_claim = receipt.next_claim;
        }
        if self.verdicts.first_missing() == header.next_verdict {
            if let Some(receipt) = header.receipt {
                self.claims.judged_until = quantise::time_of(receipt.vouched);
            }
            self.requests.close_judged(|shot| deliver(Delivery::Accepted(shot)));
            deliver(Delivery::VerdictsUntil(time));
        }
        if contents.repairs {
            self.packets.note_repair();
        }
        if contents.last && !self.packets.may_lack_endings() {
            deliver(Delivery::EndingsUntil(time));
        }
    }
}
