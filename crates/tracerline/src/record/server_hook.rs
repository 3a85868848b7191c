//! Copies what a server is given, and what it finds, to a recording.

use crate::base::error::Error;
use crate::base::hash::{ByActor, reserved_map};
use crate::base::id::{ActorId, WeaponId};
use crate::geometry::level::{Bounds, Level, Ray, RayHit};
use crate::model::claim::{ClaimBatch, ClaimReceipt};
use crate::model::shot::Shot;
use crate::model::target::Target;
use crate::model::weapon::table::Weapons;
use crate::net::protocol::PROTOCOL_VERSION;
use crate::record::cast::Cast;
use crate::record::changes::Meeting;
use crate::record::chunk::Tag;
use crate::record::entry::Ruling;
use crate::record::field::Put;
use crate::record::poses::Precision;
use crate::record::recorder::Recorder;
use crate::record::word::NewWord;
use crate::server::checks::request::Request;
use crate::server::encounter::Encounter;
use crate::server::event::Event;
use crate::server::resolver::claims::finding::Finding;
use crate::server::rules::Rules;
use crate::server::settings::ServerSettings;

/// Longer than any packet, so that what is cut to this is still refused.
const LONGEST_PACKET: usize = 16_384;

/// A server's side of a recording.
#[derive(Debug)]
pub(crate) struct ServerHook {
    /// As the server was made with, for a recording that starts later.
    settings: ServerSettings,
    /// The server has had a call that a recording which starts now would lack.
    mid_match: bool,
    /// `None` before a recording starts, and from the first step after it has stopped.
    recorder: Option<Recorder>,
    /// Of connected clients only.
    heard: ByActor<Heard>,
}

/// How much of a client's word is in the recording.
#[derive(Debug, Default)]
struct Heard {
    next_claim: Option<u16>,
    /// Its last word, if that only vouched.
    last: Option<NewWord<'static>>,
}

impl ServerHook {
    pub fn new(settings: ServerSettings) -> Self {
        Self { settings, mid_match: false, recorder: None, heard: ByActor::default() }
    }

    pub fn start(&mut self, recorder: &Recorder, weapons: &Weapons) -> Result<(), Error> {
        if !recorder.attach_server() {
            return Err(Error::Full { limit: "servers in a recording", capacity: 1 });
        }
        recorder.write(Tag::Server, &(env!("CARGO_PKG_VERSION"), PROTOCOL_VERSION, self.mid_match, self.settings));
        self.recorder = Some(recorder.clone());
        for (id, _) in weapons.iter() {
            self.weapon(weapons, id);
        }
        if self.settings.resolver.claims.is_some() {
            self.heard = reserved_map(self.settings.link.max_clients);
        }
        Ok(())
    }

    /// Writes down a call. [`Entry`](crate::record::entry::Entry) says which arguments each tag takes.
    #[inline]
    pub fn call(&mut self, tag: Tag, arguments: &dyn Put) {
        if let Some(recorder) = self.note_call() {
            recorder.write(tag, arguments);
        }
    }

    /// A recording that starts later has the whole table, so this does not begin the match.
    pub fn weapon(&self, weapons: &Weapons, id: WeaponId) {
        let Some(recorder) = &self.recorder else { return };
        let entry = weapons.known(id);
        recorder.write(Tag::Weapon, &entry.weapon);
        if self.settings.resolver.claims.is_some() {
            recorder.write(Tag::ClaimSteps, &(id, entry.steps_per_second()));
        }
    }

    #[inline]
    pub fn receive(&mut self, client: ActorId, packet: &[u8]) {
        self.call(Tag::Receive, &(client, &packet[..packet.len().min(LONGEST_PACKET)]));
    }

    /// Writes down what is new in a batch that the resolver has taken. With claims off there is no receipt.
    #[inline]
    pub fn word(&mut self, client: ActorId, batch: &ClaimBatch, receipt: Option<ClaimReceipt>) {
        let (Some(recorder), Some(receipt)) = (&self.recorder, receipt) else { return };
        let heard = self.heard.entry(client).or_default();
        let word = NewWord::of(client, batch, heard.next_claim);
        if heard.last != Some(word) {
            recorder.write(Tag::Word, &word);
        }
        *heard = Heard { next_claim: Some(receipt.next_claim), last: word.without_claims() };
    }

    /// Whoever takes a client's id numbers its claims afresh.
    pub fn disconnected(&mut self, client: ActorId) {
        self.heard.remove(&client);
    }

    #[inline]
    pub fn poses(&mut self, time: f64, targets: &[Target<'_>]) {
        if let Some(recorder) = self.note_call() {
            recorder.write_poses(Tag::Poses, Precision::Exact, &time, targets.iter().copied());
        }
    }

    /// The recorder, if the coming step is to be recorded.
    #[inline]
    pub fn for_step(&mut self) -> Option<Recorder> {
        self.recorder.take_if(|recorder| !recorder.is_running());
        self.note_call().cloned()
    }

    /// Notes that the match has begun, and gives the recorder, if there is one.
    #[inline]
    fn note_call(&mut self) -> Option<&Recorder> {
        self.mid_match = true;
        self.recorder.as_ref()
    }
}

/// The game's level, with its answers written down.
pub(crate) struct RecordingLevel<'a> {
    level: &'a mut dyn Level,
    /// Asked for once, so that the whole step sees what was written down.
    bounds: Option<Bounds>,
    recorder: &'a Recorder,
}

impl<'a> RecordingLevel<'a> {
    pub fn begin_step(recorder: &'a Recorder, now: f64, level: &'a mut dyn Level) -> Self {
        let bounds = level.bounds();
        recorder.write(Tag::Step, &(now, bounds));
        Self { level, bounds, recorder }
    }

    pub fn end_step(self, now: f64, findings: &[Finding], events: &[Event]) {
        if !findings.is_empty() {
            self.recorder.write(Tag::Findings, &findings);
        }
        self.recorder.write(Tag::Events, &events);
        self.recorder.flush_if_due(now);
    }
}

impl Level for RecordingLevel<'_> {
    fn cast(&mut self, rays: &[Ray], hits: &mut [Option<RayHit>]) {
        self.level.cast(rays, hits);
        self.recorder.write_with(Tag::Rays, |out| {
            rays.len().put(out);
            for (ray, hit) in rays.iter().zip(hits) {
                Cast::new(ray, *hit).put(out);
            }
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
        let Self(rules, recorder) = self;
        rules.judge(request);
        let Request { terms, style, least_spread_scale, .. } = *request;
        let refused = request.refusal().is_some();
        recorder
            .write(Tag::Ruling, &Ruling { requested: *request.claimed(), terms, style, least_spread_scale, refused });
    }

    fn meet(&mut self, encounter: &mut Encounter<'_>) {
        let Self(rules, recorder) = self;
        let asked = Meeting::asked(encounter);
        rules.meet(encounter);
        if let Some(meeting) = Meeting::decided(asked, encounter) {
            recorder.write(Tag::Meeting, &meeting);
        }
    }

    fn shows(&mut self, shot: &Shot, viewer: ActorId) -> bool {
        let Self(rules, recorder) = self;
        let shows = rules.shows(shot, viewer);
        if !shows {
            recorder.write(Tag::Hidden, &(shot.id(), viewer));
        }
        shows
    }
}
