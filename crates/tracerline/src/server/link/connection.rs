//! The server's end of one client's connection.

use std::ops::Range;

use crate::base::error::Error;
use crate::base::id::{ActorId, ShotId, WeaponId};
use crate::base::inline_vec::InlineVec;
use crate::base::quantise;
use crate::model::shot::Shot;
use crate::model::weapon::table::Weapons;
use crate::net::bits::{BitWriter, open_packet};
use crate::net::messages::downlink::{DownHeader, Fingerprint, Welcome};
use crate::net::messages::uplink::UpHeader;
use crate::net::protocol::{MAX_MESSAGES, MAX_OPEN_REQUESTS, precedes, require};
use crate::net::sender::news_log::NewsLog;
use crate::net::sender::reliable_queue::ReliableQueue;
use crate::net::sender::sections::{Page, Sections};
use crate::net::sender::send_window::{MAX_RUNS, SendWindow};
use crate::net::sender::sent_packets::{Content, Fate, SentPackets};
use crate::server::checks::shooter_state::{Arrival, Checks, QueuedRequest};
use crate::server::link::settings::{ClientCounts, ServerLinkSettings};

/// Packets and items are numbered from just short of the wrap, so that every match soon shows that wrapping works.
const FIRST_NUMBER: u32 = u32::MAX - 40;
/// How long after a loss every packet repeats all that may have been lost, in seconds.
const LOSSY_FOR: f64 = 0.5;
/// How long a wait for a packet explains the lateness of the requests that follow it.
const SILENCE_MEMORY: f64 = 1.0;
/// The most in one packet.
const MAX_FINGERPRINTS: usize = 256;
/// With its fingerprints and verdicts, so many shots and endings keep a packet within the client's bound.
const MAX_NEWS_IN_PACKET: usize = MAX_MESSAGES / 2;

/// The game's time at the last step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Clock {
    pub now: f64,
    /// False in a pause, when no round trip can be measured.
    pub running: bool,
}

/// What one send has in common for all clients.
pub(crate) struct Dispatch<'a> {
    pub log: &'a NewsLog,
    pub weapons: &'a Weapons,
    pub settings: &'a ServerLinkSettings,
    pub now: f64,
    /// Every flight has been resolved up to this time.
    pub timestamp: i64,
    pub round: u32,
}

/// What one client's packets are written with, and the next one's.
#[derive(Debug)]
pub(crate) struct PacketBuilder {
    pub sections: Sections,
    writer: BitWriter,
    repeats: Vec<Range<u64>>,
}

impl PacketBuilder {
    pub fn new(max_packet_bytes: usize) -> Self {
        Self {
            sections: Sections::new(),
            writer: BitWriter::new(max_packet_bytes),
            repeats: Vec::with_capacity(MAX_RUNS),
        }
    }
}

#[derive(Debug)]
pub(crate) struct Connection {
    pub id: ActorId,
    pub counts: ClientCounts,
    pub checks: Checks,
    pub claims: InlineVec<QueuedRequest, 2>,
    pub backlog: ReliableQueue,
    pub window: SendWindow,
    epoch: u8,
    /// Dropped once the client has acknowledged a packet.
    welcome: Option<Box<Welcome>>,
    sent: SentPackets,
    known_weapons: usize,
    first_request: u32,
    next_request: u32,
    next_unjudged: u32,
    packets_this_step: usize,
    heard: bool,
    heard_at: Option<f64>,
    /// The longest recent wait for a packet, and when it ended.
    silence: (f64, f64),
    lossy_until: f64,
}

impl Connection {
    pub fn new(welcome: Welcome, epoch: u8, seat: usize, log: &NewsLog, settings: &ServerLinkSettings) -> Self {
        let ShotId { shooter: id, number } = welcome.first_shot;
        Self {
            id,
            counts: ClientCounts::default(),
            checks: Checks::new(),
            claims: InlineVec::with_capacity(settings.max_requests, QueuedRequest::UNUSED),
            backlog: ReliableQueue::new(settings.max_backlog),
            window: SendWindow::new(seat, log),
            epoch,
            welcome: Some(Box::new(welcome)),
            sent: SentPackets::new(FIRST_NUMBER),
            known_weapons: 0,
            first_request: number,
            next_request: number,
            next_unjudged: number,
            packets_this_step: 0,
            heard: false,
            heard_at: None,
            silence: (0.0, f64::NEG_INFINITY),
            lossy_until: f64::NEG_INFINITY,
        }
    }

    /// Whether this connection fired the shot, and not an earlier holder of its id.
    pub fn fired(&self, shot: ShotId) -> bool {
        shot.is_between(self.first_request, ShotId { shooter: self.id, number: self.next_request })
    }

    pub fn receive(
        &mut self,
        bytes: &[u8],
        clock: Clock,
        shots: &mut Vec<Shot>,
        settings: &ServerLinkSettings,
    ) -> Result<(), Error> {
        self.packets_this_step += 1;
        if self.packets_this_step > settings.max_packets_in {
            self.counts.flood_packets += 1;
            return Err(Error::Full { limit: "max_packets_in", capacity: settings.max_packets_in });
        }
        let header = self.decode(bytes, shots).inspect_err(|_| self.counts.bad_packets += 1)?;
        if header.epoch == self.epoch {
            self.heard = true;
            self.take_acknowledgements(&header, clock);
            self.take_requests(&header, shots, settings);
        }
        Ok(())
    }

    /// Starts a step, in which every waiting claim is judged.
    pub fn begin_step(&mut self, now: f64) -> Arrival {
        (self.packets_this_step, self.next_unjudged) = (0, self.next_request);
        let wait = now - *self.heard_at.get_or_insert(now);
        if std::mem::take(&mut self.heard) {
            if wait >= self.silence.0 || now > self.silence.1 + SILENCE_MEMORY {
                self.silence = (wait, now);
            }
            self.heard_at = Some(now);
        }
        Arrival { now, round_trip: self.counts.round_trip, silence: self.silence.0 }
    }

    pub fn send(&mut self, dispatch: &Dispatch<'_>, builder: &mut PacketBuilder, mut send: impl FnMut(&[u8])) {
        let (&Dispatch { log, weapons, settings, now, timestamp, round }, writer) = (dispatch, &mut builder.writer);
        let lossy = now < self.lossy_until;
        let packets = settings.max_packets_out;
        self.sent.make_room(packets, |content, fate| settle(&mut self.window, &mut self.backlog, content, fate));
        let (covers, mut verdict) = (self.window.begin_send(log, lossy, &mut builder.repeats), 0);
        for _ in 0..packets {
            self.header(timestamp, log).write(writer);
            let known_weapons = self.write_fingerprints(dispatch, writer);
            let verdicts_fit = self.backlog.write_due(&mut verdict, lossy, |number, back, verdict| {
                let fitted =
                    self.sent.has_room() && writer.fit(|writer| writer.verdict_message(back, verdict, timestamp));
                fitted.then(|| self.sent.add_verdict(number)).is_some()
            });
            writer.end_messages();
            let (seat, sequence) = (self.window.seat, self.sent.next_sequence);
            let mut page =
                Page { log, weapons, writer, seat, sequence, timestamp, known_weapons, messages: MAX_NEWS_IN_PACKET };
            let last = verdicts_fit && self.window.write(&mut builder.repeats, &mut builder.sections, &mut page);
            writer.end_packet(covers && last, last);
            self.sent.close(now, round, known_weapons);
            send(writer.finish());
            // More packets would only repeat the same fingerprints.
            if last || known_weapons < weapons.len() {
                break;
            }
        }
        self.counts.news_lost = self.window.given_up;
    }

    fn header(&self, timestamp: i64, log: &NewsLog) -> DownHeader {
        DownHeader {
            epoch: self.epoch,
            sequence: self.sent.next_sequence,
            timestamp,
            next_request: self.next_unjudged as u16,
            next_verdict: self.backlog.next_number() as u16,
            head: (log.head() as u32).wrapping_add(FIRST_NUMBER),
            welcome: self.welcome.as_deref().copied(),
        }
    }

    /// They take at most half of the packet. Returns how many the client knows once it has it.
    fn write_fingerprints(&self, dispatch: &Dispatch<'_>, writer: &mut BitWriter) -> usize {
        let mut known = self.known_weapons;
        while known < dispatch.weapons.len()
            && writer.len() < dispatch.settings.max_packet_bytes / 2
            && known < self.known_weapons + MAX_FINGERPRINTS
        {
            let entry = dispatch.weapons.known(WeaponId(known as u16));
            writer.fingerprint_message(
                known,
                Fingerprint { hash: entry.fingerprint, fire_interval: entry.fire_interval },
            );
            known += 1;
        }
        known
    }

    fn decode(&self, bytes: &[u8], shots: &mut Vec<Shot>) -> Result<UpHeader, Error> {
        let mut reader = open_packet(bytes)?;
        let header = UpHeader::read(&mut reader)?;
        let first = header.oldest_request.wrapping_add(header.offset.into());
        shots.clear();
        while reader.flag() {
            require(usize::from(header.offset) + shots.len() < MAX_OPEN_REQUESTS, "there are too many requests")?;
            let id = ShotId { shooter: self.id, number: first.wrapping_add(shots.len() as u32) };
            shots.push(reader.shot(id, shots.last(), header.timestamp)?);
        }
        reader.finish()?;
        let plausible = header.epoch != self.epoch || self.sent.was_sent(header.newest_received);
        require(plausible, "they acknowledge a packet that was never sent").map(|()| header)
    }

    fn take_acknowledgements(&mut self, header: &UpHeader, Clock { now, running }: Clock) {
        let (window, backlog) = (&mut self.window, &mut self.backlog);
        let (newest, lost) = self.sent.acknowledge(header, |content, fate| settle(window, backlog, content, fate));
        if lost {
            self.lossy_until = now + LOSSY_FOR;
        }
        if let Some(packet) = newest {
            (self.welcome, self.known_weapons) = (None, self.known_weapons.max(packet.weapons.into()));
            let (sample, round_trip) = (now - packet.time, &mut self.counts.round_trip);
            if running {
                *round_trip = sample.max(*round_trip + 0.05 * (sample - *round_trip));
            }
        }
    }

    /// Every send repeats all unacknowledged requests, oldest first, so they are taken strictly in spec.
    fn take_requests(&mut self, header: &UpHeader, shots: &[Shot], settings: &ServerLinkSettings) {
        let skips = header.offset == 0 && precedes(self.next_request, header.oldest_request);
        for (index, &shot) in shots.iter().enumerate() {
            let skipped = shot.id.number.wrapping_sub(self.next_request);
            if (skipped == 0 || (skips && index == 0)) && self.claims.len() < settings.max_requests {
                self.claims.push(QueuedRequest { shot, skipped, sent_at: quantise::time_of(header.timestamp) });
                self.next_request = shot.id.number.wrapping_add(1);
            }
        }
    }
}

#[inline]
fn settle(window: &mut SendWindow, backlog: &mut ReliableQueue, content: Content, fate: Fate) {
    match (content, fate) {
        (Content::News(packet), Fate::Arrived) => window.arrived(packet),
        (Content::News(packet), Fate::Lost) => window.lose(packet),
        (Content::Verdict(number), Fate::Arrived) => backlog.acknowledge(number),
        (Content::Verdict(number), Fate::Lost) => backlog.lose(number),
    }
}
