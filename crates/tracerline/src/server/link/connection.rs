//! The server's end of one client's connection.

use crate::base::error::Error;
use crate::base::id::{ActorId, ShotId, WeaponId};
use crate::base::inline_vec::InlineVec;
use crate::base::quantise;
use crate::model::claim::{ClaimBatch, ClaimReceipt};
use crate::model::command::{Command, MAX_COMMANDS};
use crate::model::shot::Shot;
use crate::model::verdict::Verdict;
use crate::model::weapon::table::Weapons;
use crate::net::bits::{BitWriter, open_packet};
use crate::net::messages::downlink::{DownHeader, Fingerprint, Welcome};
use crate::net::messages::uplink::{UpHeader, UpMessage};
use crate::net::protocol::{MAX_MESSAGES, MAX_OPEN_REQUESTS, precedes, require};
use crate::net::sender::news_log::NewsLog;
use crate::net::sender::reliable_queue::ReliableQueue;
use crate::net::sender::sections::{OpenPacket, Sections};
use crate::net::sender::send_window::{MAX_RUNS, Repeat, SendWindow};
use crate::net::sender::sent_packets::SentPackets;
use crate::server::checks::shooter_state::{Arrival, QueuedRequest, ShooterState};
use crate::server::link::repair::Repair;
use crate::server::link::settings::{ClientCounts, ServerLinkSettings};
use crate::server::link::silence::Silence;

/// Packets and items are numbered from just short of the wrap, so that every match soon shows that wrapping works.
const FIRST_NUMBER: u32 = u32::MAX - 40;
/// Each lap of the epochs starts its sequences so much further on, which keeps them far from those of any other.
const LAP_STRIDE: u32 = 0x9e37_79b9;
/// A client is silent if it has acknowledged nothing that was sent in so many seconds, or in two round trips.
const SILENT_AFTER: f64 = 0.5;
/// How long after a loss every packet repeats all that may have been lost, in seconds.
const LOSSY_FOR: f64 = 0.5;
/// The most that one client has taken in a step. It repeats the rest.
const MAX_COMMANDS_IN_A_STEP: usize = 2 * MAX_COMMANDS;
/// Room is reserved for so many requests in a step. Only a client that catches up has more, and it then grows.
const RESERVED_REQUESTS: usize = 32;
/// The most in one packet.
const MAX_FINGERPRINTS: usize = 256;
/// With its fingerprints and verdicts, so many shots and endings keep a packet within the client's bound.
const MAX_NEWS_IN_PACKET: usize = MAX_MESSAGES / 2;

/// The game's time at the last step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Clock {
    pub now: f64,
    /// False in a pause, when no number trip can be measured.
    pub running: bool,
}

/// What one send has in common for all clients.
pub(crate) struct SendContext<'a> {
    pub log: &'a NewsLog,
    pub weapons: &'a Weapons,
    pub settings: &'a ServerLinkSettings,
    pub now: f64,
    /// Every flight has been resolved up to this time.
    pub timestamp: i64,
    /// Counts the sends.
    pub number: u32,
}

/// What one client's packets are written with, and the next one's.
#[derive(Debug)]
pub(crate) struct PacketBuilder {
    pub sections: Sections,
    writer: BitWriter,
    repeats: Vec<Repeat>,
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

/// The messages of the packet that was read last.
#[derive(Debug)]
pub(crate) struct Decoded {
    shots: Vec<Shot>,
    pub commands: Vec<Command>,
    batch: ClaimBatch,
    has_claims: bool,
}

impl Decoded {
    pub fn new() -> Self {
        Self {
            shots: Vec::with_capacity(MAX_OPEN_REQUESTS),
            commands: Vec::with_capacity(MAX_COMMANDS),
            batch: ClaimBatch::reserved(),
            has_claims: false,
        }
    }

    pub fn claims(&self) -> Option<&ClaimBatch> {
        self.has_claims.then_some(&self.batch)
    }
}

/// What every packet and step reads comes first, so that it takes fewer cache lines.
#[derive(Debug)]
#[repr(C)]
pub(crate) struct Connection {
    pub id: ActorId,
    /// The numbers of its first shot, of the next to be judged and of the next to be taken, which are in that order.
    first_request: u32,
    next_unjudged: u32,
    next_request: u32,
    epoch: u8,
    commands_this_step: u16,
    packets_this_step: usize,
    /// How many fingerprints the client has acknowledged.
    known_weapons: usize,
    /// Dropped once the client has acknowledged a packet.
    welcome: Option<Box<Welcome>>,
    lossy_until: f64,
    /// When the newest packet that it has acknowledged was sent.
    acknowledged_until: f64,
    silence: Silence,
    /// How much of its word has come, and how much had at the last step. Only that much has been acted on.
    pub receipt: Option<ClaimReceipt>,
    stepped_receipt: Option<ClaimReceipt>,
    pub checks: ShooterState,
    pub counts: ClientCounts,
    pub verdicts: ReliableQueue,
    pub requests: InlineVec<QueuedRequest, 2>,
    pub repair: Repair,
    pub news: SendWindow,
    sent: SentPackets,
}

impl Connection {
    pub fn new(welcome: Welcome, epoch: u8, client_slot: usize, log: &NewsLog, settings: &ServerLinkSettings) -> Self {
        let ShotId { shooter: id, number } = welcome.first_shot;
        Self {
            id,
            counts: ClientCounts::default(),
            checks: ShooterState::new(),
            requests: InlineVec::with_capacity(settings.max_requests.min(RESERVED_REQUESTS), QueuedRequest::UNUSED),
            verdicts: ReliableQueue::new(settings.max_backlog),
            news: SendWindow::new(client_slot, log),
            repair: Repair::NONE,
            receipt: None,
            stepped_receipt: None,
            epoch,
            welcome: Some(Box::new(welcome)),
            sent: SentPackets::new(first_sequence(&welcome)),
            known_weapons: 0,
            first_request: number,
            next_request: number,
            next_unjudged: number,
            packets_this_step: 0,
            commands_this_step: 0,
            silence: Silence::new(),
            lossy_until: f64::NEG_INFINITY,
            acknowledged_until: f64::NEG_INFINITY,
        }
    }

    /// Whether this connection fired the shot, and not an earlier holder of its id.
    pub fn fired(&self, shot: ShotId) -> bool {
        shot.is_between(self.first_request, ShotId { shooter: self.id, number: self.next_request })
    }

    pub fn is_silent(&self, now: f64) -> bool {
        now - self.acknowledged_until > SILENT_AFTER.max(2.0 * self.counts.round_trip)
    }

    /// Begins a repair if it has lost news and can be reached again. Returns whether it did.
    pub fn begin_repair(&mut self, now: f64) -> bool {
        let begins = self.repair.is_due(&self.news) && !self.is_silent(now);
        if begins {
            self.repair.begin(&self.news, self.next_unjudged);
        }
        begins
    }

    /// However many hits there are, only a silent client's can overflow its verdicts.
    pub fn confirm(&mut self, verdict: Verdict, now: f64) {
        if self.is_silent(now) { self.verdicts.push(verdict) } else { self.verdicts.push_or_sum(verdict) }
    }

    pub fn receive(
        &mut self,
        bytes: &[u8],
        clock: Clock,
        decoded: &mut Decoded,
        settings: &ServerLinkSettings,
    ) -> Result<(), Error> {
        self.packets_this_step += 1;
        if self.packets_this_step > settings.max_packets_in {
            self.counts.flood_packets += 1;
            return Err(Error::Full { limit: "max_packets_in", capacity: settings.max_packets_in });
        }
        let header = self.decode(bytes, decoded).inspect_err(|_| self.counts.bad_packets += 1)?;
        if self.owns(&header) {
            self.silence.packet_came();
            self.checks.note_view_time(quantise::time_of(header.timestamp), clock.now);
            self.take_acknowledgements(&header, clock);
            self.take_requests(&header, &decoded.shots, settings);
            if !decoded.commands.is_empty() {
                self.check_commands(&mut decoded.commands, clock.now, settings);
            }
        } else {
            decoded.commands.clear();
            decoded.has_claims = false;
        }
        Ok(())
    }

    /// Starts a step, in which every queued request is judged.
    pub fn begin_step(&mut self, now: f64) -> Arrival {
        self.checks.note_presence(now);
        self.packets_this_step = 0;
        self.commands_this_step = 0;
        self.next_unjudged = self.next_request;
        self.stepped_receipt = self.receipt;
        Arrival { now, round_trip: self.counts.round_trip, silence: self.silence.step(now) }
    }

    pub fn send(&mut self, context: &SendContext<'_>, builder: &mut PacketBuilder, mut send: impl FnMut(&[u8])) {
        let &SendContext { log, weapons, settings, now, timestamp, number } = context;
        let PacketBuilder { sections, writer, repeats } = builder;
        let lossy = now < self.lossy_until;
        self.sent.make_room(settings.max_packets_out, &mut self.news, &mut self.verdicts);
        let covers = self.news.begin_send(log, lossy, repeats);
        self.repair.finish_if_whole(&self.news, self.sent.next_sequence);
        let mut verdict_position = 0;
        for _ in 0..settings.max_packets_out {
            self.header(timestamp, log).write(writer);
            if let Some(notice) = self.repair.notice() {
                writer.repair_message(notice);
            }
            let known_weapons = self.write_fingerprints(context, writer);
            let verdicts_fit = self.write_verdicts(&mut verdict_position, lossy, timestamp, writer);
            writer.end_messages();
            let mut packet = OpenPacket {
                log,
                weapons,
                writer,
                client_slot: self.news.client_slot,
                sequence: self.sent.next_sequence,
                timestamp,
                known_weapons,
                messages: MAX_NEWS_IN_PACKET,
            };
            let last = verdicts_fit && self.news.write(repeats, sections, &mut packet);
            writer.end_packet(covers && last, last);
            self.sent.close(now, number, known_weapons);
            send(writer.finish());
            // More packets would only repeat the same fingerprints.
            if last || known_weapons < weapons.len() {
                break;
            }
        }
        self.counts.news_lost = self.news.given_up;
    }

    /// Writes the verdicts that are due, from a position in the queue on. Returns whether all of them fitted.
    #[inline]
    fn write_verdicts(&mut self, position: &mut usize, lossy: bool, timestamp: i64, writer: &mut BitWriter) -> bool {
        self.verdicts.write_due(position, lossy, |number, back, verdict| {
            let fits = self.sent.has_room() && writer.fit(|writer| writer.verdict_message(back, verdict, timestamp));
            if fits {
                self.sent.add_verdict(number);
            }
            fits
        })
    }

    fn header(&self, timestamp: i64, log: &NewsLog) -> DownHeader {
        DownHeader {
            epoch: self.epoch,
            sequence: self.sent.next_sequence,
            timestamp,
            next_request: self.next_unjudged as u16,
            next_verdict: self.verdicts.next_number() as u16,
            head: (log.head() as u32).wrapping_add(FIRST_NUMBER),
            receipt: self.stepped_receipt,
            welcome: self.welcome.as_deref().copied(),
        }
    }

    /// They take at most half of the packet. Returns how many the client knows once it has it.
    fn write_fingerprints(&self, context: &SendContext<'_>, writer: &mut BitWriter) -> usize {
        let mut known = self.known_weapons;
        while known < context.weapons.len()
            && writer.len() < context.settings.max_packet_bytes / 2
            && known < self.known_weapons + MAX_FINGERPRINTS
        {
            let entry = context.weapons.known(WeaponId(known as u16));
            writer.fingerprint_message(
                known,
                Fingerprint { hash: entry.fingerprint, fire_interval: entry.fire_interval },
            );
            known += 1;
        }
        known
    }

    fn decode(&self, bytes: &[u8], decoded: &mut Decoded) -> Result<UpHeader, Error> {
        let Decoded { shots, commands, batch, has_claims } = decoded;
        let mut reader = open_packet(bytes)?;
        let header = UpHeader::read(&mut reader)?;
        let first = header.oldest_request.wrapping_add(header.offset.into());
        shots.clear();
        commands.clear();
        *has_claims = false;
        loop {
            match reader.up_message()? {
                UpMessage::End => break,
                UpMessage::Request => {
                    require(
                        usize::from(header.offset) + shots.len() < MAX_OPEN_REQUESTS,
                        "there are too many requests",
                    )?;
                    let id = ShotId { shooter: self.id, number: first.wrapping_add(shots.len() as u32) };
                    shots.push(reader.shot(id, shots.last(), header.timestamp)?);
                }
                UpMessage::Command => {
                    require(commands.len() < MAX_COMMANDS, "there are too many commands")?;
                    commands.push(reader.command(self.id, header.timestamp)?);
                }
                UpMessage::Claims => {
                    require(!*has_claims, "there are two batches of claims")?;
                    reader.claims(self.id, header.timestamp, batch)?;
                    *has_claims = true;
                }
            }
        }
        reader.finish()?;
        let plausible = !self.owns(&header) || self.sent.was_sent(header.newest_received);
        require(plausible, "they acknowledge a packet that was never sent").map(|()| header)
    }

    /// Until it has had the welcome, a client may still be answering an earlier connection with the same epoch.
    fn owns(&self, header: &UpHeader) -> bool {
        let answers = |welcome: &Welcome| {
            let first = first_sequence(welcome);
            header.newest_received.wrapping_sub(first) < self.sent.next_sequence.wrapping_sub(first)
        };
        header.epoch == self.epoch && self.welcome.as_deref().is_none_or(answers)
    }

    fn take_acknowledgements(&mut self, header: &UpHeader, Clock { now, running }: Clock) {
        let acknowledged = self.sent.acknowledge(header, &mut self.news, &mut self.verdicts);
        if acknowledged.any_lost {
            self.lossy_until = now + LOSSY_FOR;
        }
        let Some(packet) = acknowledged.newest else { return };
        self.welcome = None;
        self.repair.acknowledge(header.newest_received);
        self.acknowledged_until = self.acknowledged_until.max(packet.time);
        self.known_weapons = self.known_weapons.max(packet.weapons.into());
        if running {
            // It rises at once and falls slowly, so that jitter clamps no honest shot.
            let sample = now - packet.time;
            let round_trip = &mut self.counts.round_trip;
            *round_trip = sample.max(*round_trip + 0.05 * (sample - *round_trip));
        }
    }

    /// Keeps the commands that are for this client's own shots and within its rate, and holds them to its rewind.
    #[inline(never)]
    fn check_commands(&mut self, commands: &mut Vec<Command>, now: f64, settings: &ServerLinkSettings) {
        let arrival = Arrival { now, round_trip: self.counts.round_trip, silence: self.silence.longest_by(now) };
        commands.retain_mut(|command| self.fired(command.shot) && self.checks.hold_command(command, arrival, settings));
        commands.truncate(MAX_COMMANDS_IN_A_STEP - usize::from(self.commands_this_step));
        self.commands_this_step += commands.len() as u16;
    }

    /// Every send repeats all unacknowledged requests, oldest first, so they are taken strictly in order.
    fn take_requests(&mut self, header: &UpHeader, shots: &[Shot], settings: &ServerLinkSettings) {
        let skips = header.offset == 0 && precedes(self.next_request, header.oldest_request);
        for (index, &shot) in shots.iter().enumerate() {
            let skipped = shot.id.number.wrapping_sub(self.next_request);
            if (skipped == 0 || (skips && index == 0)) && self.requests.len() < settings.max_requests {
                self.requests.push(QueuedRequest { shot, skipped, sent_at: quantise::time_of(header.timestamp) });
                self.next_request = shot.id.number.wrapping_add(1);
            }
        }
    }
}

fn first_sequence(welcome: &Welcome) -> u32 {
    FIRST_NUMBER.wrapping_add(welcome.lap.wrapping_mul(LAP_STRIDE))
}
