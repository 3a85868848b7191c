//! Copies what a server is given, and what it finds, to a recording.

use crate::base::error::Error;
use crate::base::id::ActorId;
use crate::geometry::level::{Bounds, Level, Ray, RayHit};
use crate::model::shot::Shot;
use crate::model::target::Target;
use crate::model::weapon::definition::Weapon;
use crate::model::weapon::table::Weapons;
use crate::net::protocol::PROTOCOL_VERSION;
use crate::record::chunk::Tag;
use crate::record::field::{Get, Put, choice, fields};
use crate::record::poses::Grain;
use crate::record::recorder::Recorder;
use crate::server::checks::request::Request;
use crate::server::event::{Blast, DropReason, Event, Hit, Strike};
use crate::server::link::settings::ServerLinkSettings;
use crate::server::resolver::ResolverSettings;
use crate::server::rules::Rules;
use crate::server::settings::ServerSettings;
use crate::server::terms::Terms;

/// Longer than any packet, so that what is cut to this is still refused.
const LONGEST_PACKET: usize = 16_384;

#[derive(Debug)]
pub(crate) struct ServerHook {
    settings: ServerSettings,
    /// The server has had a call that a recording which starts now would lack.
    used: bool,
    recorder: Option<Recorder>,
}

impl ServerHook {
    pub fn new(settings: ServerSettings) -> Self {
        Self { settings, used: false, recorder: None }
    }

    pub fn start(&mut self, recorder: &Recorder, weapons: &Weapons) -> Result<(), Error> {
        if !recorder.claim_for_server() {
            return Err(Error::Full { limit: "servers in a recording", capacity: 1 });
        }
        recorder.write(Tag::Server, &(env!("CARGO_PKG_VERSION"), PROTOCOL_VERSION, self.used, self.settings));
        weapons.iter().for_each(|(_, weapon)| recorder.write(Tag::Weapon, weapon));
        self.recorder = Some(recorder.clone());
        Ok(())
    }

    #[inline]
    pub fn call(&mut self, tag: Tag, arguments: &dyn Put) {
        if let Some(recorder) = self.recorder() {
            recorder.write(tag, arguments);
        }
    }

    /// A recording that starts later has the whole table, so this does not count as use.
    pub fn weapon(&self, weapon: &Weapon) {
        self.recorder.iter().for_each(|recorder| recorder.write(Tag::Weapon, weapon));
    }

    #[inline]
    pub fn receive(&mut self, client: ActorId, packet: &[u8]) {
        self.call(Tag::Receive, &(client, &packet[..packet.len().min(LONGEST_PACKET)]));
    }

    #[inline]
    pub fn poses(&mut self, time: f64, targets: &[Target<'_>]) {
        if let Some(recorder) = self.recorder() {
            recorder.write_poses((Tag::Poses, Grain::Exact), &time, targets.iter().copied());
        }
    }

    /// The recorder, if the coming step is to be recorded.
    #[inline]
    pub fn for_step(&mut self) -> Option<Recorder> {
        self.recorder.take_if(|recorder| !recorder.is_running());
        self.recorder().cloned()
    }

    #[inline]
    fn recorder(&mut self) -> Option<&Recorder> {
        self.used = true;
        self.recorder.as_ref()
    }
}

/// The game's level, with its answers written down.
pub(crate) struct RecordingLevel<'a> {
    level: &'a mut dyn Level,
    bounds: Option<Bounds>,
    recorder: &'a Recorder,
}

impl<'a> RecordingLevel<'a> {
    pub fn begin_step(recorder: &'a Recorder, now: f64, level: &'a mut dyn Level) -> Self {
        let bounds = level.bounds();
        recorder.write(Tag::Step, &(now, bounds));
        Self { level, bounds, recorder }
    }

    pub fn end_step(self, now: f64, events: &[Event]) {
        self.recorder.write(Tag::Events, &events);
        self.recorder.flush_if_due(now);
    }
}

impl Level for RecordingLevel<'_> {
    fn cast(&mut self, rays: &[Ray], hits: &mut [Option<RayHit>]) {
        self.level.cast(rays, hits);
        self.recorder.write_with(Tag::Rays, |out| {
            rays.len().put(out);
            rays.iter().zip(hits).for_each(|(ray, hit)| (ray, *hit).put(out));
        });
    }

    fn bounds(&self) -> Option<Bounds> {
        self.bounds
    }
}

/// The game's rules, with their answers written down.
pub(crate) struct RecordingRules<'a, R>(pub &'a mut R, pub &'a Recorder);

impl<R: Rules> Rules for RecordingRules<'_, R> {
    fn judge(&mut self, request: &mut Request) {
        self.0.judge(request);
        let Request { terms, style, least_spread_scale, .. } = *request;
        self.1.write(Tag::Ruling, &(request.claimed(), terms, style, least_spread_scale, request.refusal().is_some()));
    }

    fn shows(&mut self, shot: &Shot, viewer: ActorId) -> bool {
        let shows = self.0.shows(shot, viewer);
        if !shows {
            self.1.write(Tag::Hidden, &(shot.id(), viewer));
        }
        shows
    }
}

fields!(ServerSettings { resolver, link, relevance });
fields!(ResolverSettings { environment, max_pellets, history });
fields! {
    ServerLinkSettings {
        max_clients, max_packet_bytes, max_packets_out, max_packets_in, max_requests, max_news, max_backlog,
        origin_tolerance, velocity_tolerance, future_tolerance, max_interpolation, stale_after, trade_window,
        least_spread_scale
    }
}
fields!(Terms { damage_scale, tag, ignore, team, body_lead });
fields!(Strike { source, time, at, normal, material, surface, mover, outcome, damage });
fields!(Blast { source, time, at });
choice!(DropReason { Backlog = 0 });

impl Put for Event {
    fn put(&self, out: &mut Vec<u8>) {
        match *self {
            Self::Shot { shot, clamped, tag } => (0_u8, shot, clamped, tag).put(out),
            Self::Refused { shot, reason } => (1_u8, shot, reason).put(out),
            Self::Hit(Hit { source, time, target, life, zone, damage, at, direction, splash, .. }) => {
                (2_u8, (source, time, target, life, zone), (damage, at, direction, splash)).put(out);
            }
            Self::Strike(strike) => (3_u8, strike).put(out),
            Self::Blast(blast) => (4_u8, blast).put(out),
            Self::Dropped { client, reason } => (5_u8, client, reason).put(out),
        }
    }
}

impl Get for Event {
    fn get(input: &mut &[u8]) -> Option<Self> {
        match u8::get(input)? {
            0 => Get::get(input).map(|(shot, clamped, tag)| Self::Shot { shot, clamped, tag }),
            1 => Get::get(input).map(|(shot, reason)| Self::Refused { shot, reason }),
            2 => {
                let ((source, time, target, life, zone), (damage, at, direction, splash)) = Get::get(input)?;
                let ending = Default::default();
                Some(Self::Hit(Hit { source, time, target, life, zone, damage, at, direction, splash, ending }))
            }
            3 => Get::get(input).map(Self::Strike),
            4 => Get::get(input).map(Self::Blast),
            5 => Get::get(input).map(|(client, reason)| Self::Dropped { client, reason }),
            _ => None,
        }
    }
}
