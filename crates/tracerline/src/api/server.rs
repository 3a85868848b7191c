//! The resolver and the link, joined.

use crate::base::error::Error;
use crate::base::hash::Map;
use crate::base::id::{ActorId, ShotId, WeaponId};
use crate::base::limits;
use crate::geometry::level::{Bounds, Level};
use crate::model::change::Change;
use crate::model::ending::Ending;
use crate::model::shot::Shot;
use crate::model::target::Target;
use crate::model::verdict::Reason;
use crate::model::warning::{Warning, Warnings};
use crate::model::weapon::definition::Weapon;
use crate::model::weapon::table::Weapons;
#[cfg(feature = "record")]
use crate::record::chunk::Tag;
#[cfg(feature = "record")]
use crate::record::recorder::Recorder;
#[cfg(feature = "record")]
use crate::record::server_hook::{RecordingLevel, RecordingRules, ServerHook};
use crate::rewind::history::History;
use crate::server::checks::request::Request;
use crate::server::event::Event;
use crate::server::link::ServerLink;
use crate::server::link::settings::ClientCounts;
use crate::server::mistakes::ReadMark;
use crate::server::relevance::viewers::Viewers;
use crate::server::resolver::Resolver;
use crate::server::resolver::claims::conduct::ClaimCounts;
use crate::server::resolver::query::Projectiles;
use crate::server::rules::Rules;
use crate::server::settings::ServerSettings;
use crate::server::terms::Terms;

/// The authority on shots: it checks clients' requests, finds all damage, and tells every viewer.
///
/// Each tick: [`receive`](Self::receive) the clients' packets, [`record`](Self::record) the poses that the game
/// replicates, [`step`](Self::step), read the [`events`](Self::events), and [`send`](Self::send).
/// The crate's front page has a whole example.
#[derive(Debug)]
pub struct Server {
    resolver: Resolver,
    link: ServerLink,
    viewers: Viewers,
    events: Vec<Event>,
    events_read: ReadMark,
    warnings: Warnings,
    /// The game's own shots since the last step, with their tags and owners.
    fired: Vec<(Shot, u64, ActorId)>,
    /// For each id among them, the place of its last.
    fired_ids: Map<ShotId, usize>,
    #[cfg(feature = "record")]
    hook: ServerHook,
}

impl Server {
    /// A server with no clients, poses or shots.
    pub fn new(weapons: Weapons, settings: ServerSettings) -> Result<Self, Error> {
        let mut link = ServerLink::new(weapons.clone(), settings.resolver.environment, settings.link)?;
        link.set_claims(settings.resolver.claims);
        let mut resolver = Resolver::new(weapons, settings.resolver)?;
        if let Some(distance) = settings.relevance {
            limits::within("relevance", distance, 0.0, f64::MAX)?;
            resolver.keep_stretches();
        }
        Ok(Self {
            resolver,
            link,
            viewers: Viewers::new(settings.resolver.max_pellets, settings.link.max_clients, settings.relevance),
            events: Vec::with_capacity(2048),
            events_read: ReadMark::default(),
            warnings: Warnings::default(),
            fired: Vec::with_capacity(1024),
            fired_ids: Map::with_capacity_and_hasher(1024, Default::default()),
            #[cfg(feature = "record")]
            hook: ServerHook::new(settings),
        })
    }

    /// Writes everything that this server is given and finds from now on to a recording, which holds one server.
    ///
    /// A recording that starts after the server's first call gives a report, but cannot be replayed.
    #[cfg(feature = "record")]
    pub fn set_recorder(&mut self, recorder: &Recorder) -> Result<(), Error> {
        self.resolver.keep_findings();
        self.hook.start(recorder, self.resolver.weapons())
    }

    /// The weapon table.
    pub fn weapons(&self) -> &Weapons {
        self.resolver.weapons()
    }

    /// Appends a weapon in mid-match. Clients must add the same definition to see or fire it.
    pub fn add_weapon(&mut self, weapon: Weapon) -> Result<WeaponId, Error> {
        self.link.add_weapon(weapon.clone())?;
        let id = self.resolver.add_weapon(weapon)?;
        #[cfg(feature = "record")]
        self.hook.weapon(self.resolver.weapons(), id);
        Ok(id)
    }

    /// Starts a connection for the actor with this id. It sees what is still in the air, and holds no weapon yet.
    pub fn join(&mut self, client: ActorId) -> Result<(), Error> {
        #[cfg(feature = "record")]
        self.hook.call(Tag::Join, &client);
        if self.fired.iter().any(|(shot, ..)| shot.id.shooter == client) {
            return Err(Error::IdInUse(client));
        }
        self.link.join_after(client, self.viewers.fresh_shots())?;
        self.resolver.shooter_left(client);
        self.resolver.expect_claims(client)?;
        if let Some(client_slot) = self.link.clients().slot_of(client) {
            self.viewers.join(client_slot);
        }
        Ok(())
    }

    /// Ends a connection. Its shots in flight keep their credit and team; whoever takes its id inherits nothing.
    pub fn leave(&mut self, client: ActorId) -> Result<(), Error> {
        #[cfg(feature = "record")]
        self.hook.call(Tag::Leave, &client);
        self.disconnect(client)
    }

    fn disconnect(&mut self, client: ActorId) -> Result<(), Error> {
        self.viewers.leave(self.link.clients().slot_of(client).ok_or(Error::UnknownClient(client))?);
        self.resolver.shooter_left(client);
        #[cfg(feature = "record")]
        self.hook.disconnected(client);
        self.link.leave(client)
    }

    /// Sets all the weapons that a client may fire. It replaces the last list, and does not add to it.
    pub fn give(&mut self, client: ActorId, weapons: &[WeaponId]) -> Result<(), Error> {
        #[cfg(feature = "record")]
        self.hook.call(Tag::Give, &(client, weapons));
        self.link.give(client, weapons)
    }

    /// Says that a client's player died at `time`. Its shots in flight live on, later ones are refused, and what
    /// is stuck to it drops.
    pub fn died(&mut self, client: ActorId, time: f64) -> Result<(), Error> {
        #[cfg(feature = "record")]
        self.hook.call(Tag::Died, &(client, time));
        self.link.died(client, time)?;
        self.resolver.died(client, time)
    }

    /// Says that a dead client's player is alive again from `time`.
    pub fn respawned(&mut self, client: ActorId, time: f64) -> Result<(), Error> {
        #[cfg(feature = "record")]
        self.hook.call(Tag::Respawned, &(client, time));
        self.link.respawned(client, time)
    }

    /// Caps a client's rewind below its weapons' `max_rewind`, or lifts the cap.
    pub fn limit_rewind(&mut self, client: ActorId, seconds: Option<f64>) -> Result<(), Error> {
        #[cfg(feature = "record")]
        self.hook.call(Tag::LimitRewind, &(client, seconds));
        self.link.limit_rewind(client, seconds)
    }

    /// What a client has done since it joined.
    pub fn client_counts(&self, client: ActorId) -> Option<&ClientCounts> {
        self.link.client_counts(client)
    }

    /// What a client has claimed since it joined, and whether it seems to cheat. `None` if claims are off.
    pub fn claim_counts(&self, client: ActorId) -> Option<&ClaimCounts> {
        self.resolver.claim_counts(client)
    }

    /// Takes one packet from a client. A bad one is dropped whole and counted.
    pub fn receive(&mut self, client: ActorId, packet: &[u8]) -> Result<(), Error> {
        #[cfg(feature = "record")]
        self.hook.receive(client, packet);
        self.link.receive(client, packet)?;
        if let commands @ [_, ..] = self.link.commands() {
            self.resolver.take_commands(commands)?;
            #[cfg(feature = "record")]
            self.hook.call(Tag::Commands, &commands);
        }
        self.link.pass_claims(client, |batch| {
            let receipt = self.resolver.take_claims(client, batch)?;
            #[cfg(feature = "record")]
            self.hook.word(client, batch, receipt);
            Ok(receipt)
        })
    }

    /// Adds every target's pose at `time`: just those that the game replicates, at the precision that it sends them.
    ///
    /// Shooters must be among them. Flights are resolved up to the newest record. This is the history for rewinding,
    /// and has nothing to do with a `Recorder`.
    pub fn record(&mut self, time: f64, targets: &[Target<'_>]) -> Result<(), Error> {
        self.resolver.record(time, targets)?;
        #[cfg(feature = "record")]
        self.hook.poses(time, targets);
        Ok(())
    }

    /// The recorded poses, for the game's own rewound queries: melee, chain lightning, debug drawing.
    pub fn history(&self) -> &History {
        self.resolver.history()
    }

    /// Fires a shot of the game's own, such as a bot's or a turret's. A [`Shooter`](crate::Shooter) makes it.
    ///
    /// It is trusted. Only a repeat is refused, until a second after its flight has ended. A shot that comes from a
    /// player by another way than the link should pass [`Checks`](crate::Checks) first.
    pub fn fire(&mut self, shot: &Shot, terms: &Terms) -> Result<(), Error> {
        if self.link.clients().slot_of(shot.id.shooter).is_some() {
            return Err(Error::IdInUse(shot.id.shooter));
        }
        let in_this_step = self.fired_ids.get(&shot.id).map(|&index| &self.fired[index].0);
        if in_this_step.or_else(|| self.viewers.audiences.shot(shot.id)) == Some(shot) {
            return Err(Error::FiredAlready(shot.id));
        }
        // Nobody could send claims for it.
        let terms = Terms { claims: None, ..*terms };
        self.resolver.fire(shot, &terms)?;
        #[cfg(feature = "record")]
        self.hook.call(Tag::Fire, &(shot, terms));
        self.fired_ids.insert(shot.id, self.fired.len());
        self.fired.push((*shot, terms.tag, terms.owner.unwrap_or(shot.id.shooter)));
        Ok(())
    }

    /// Changes one pellet of a shot in flight, or with `None` all of them. The step that reaches `time` does it.
    ///
    /// A time that has passed is rewound to, but never past a hit. A pellet that ends before `time` is not changed.
    pub fn change(&mut self, shot: ShotId, pellet: Option<u16>, time: f64, change: Change) -> Result<(), Error> {
        self.resolver.change(shot, pellet, time, change)?;
        #[cfg(feature = "record")]
        self.hook.call(Tag::Change, &(shot, pellet, time, change));
        Ok(())
    }

    /// The pellets in flight, as they are at `time`.
    pub fn projectiles_at(&self, time: f64) -> Result<Projectiles<'_>, Error> {
        self.resolver.projectiles_at(time)
    }

    /// Says that the level has changed inside a box. Only flights that cross it are traced again.
    pub fn level_changed(&mut self, bounds: Bounds) -> Result<(), Error> {
        self.resolver.level_changed(bounds)?;
        #[cfg(feature = "record")]
        self.hook.call(Tag::LevelChanged, &bounds);
        // They go out at once, but for those of a shot that viewers will only hear of in the next step.
        let is_announced = |ending: &mut Ending| !self.fired_ids.contains_key(&ending.shot);
        for ending in self.resolver.endings_between_steps().extract_if(.., is_announced) {
            self.viewers.audiences.end(&ending, &mut self.link);
        }
        Ok(())
    }

    /// Judges the requests that have arrived by `now`, and flies every shot up to the newest record.
    pub fn step(&mut self, now: f64, level: &mut dyn Level) -> Result<(), Error> {
        self.step_with(now, level, &mut |_: &mut Request| {})
    }

    /// As [`Self::step`], with the game's own rules.
    pub fn step_with(&mut self, now: f64, level: &mut dyn Level, rules: &mut impl Rules) -> Result<(), Error> {
        #[cfg(feature = "record")]
        if let Some(recorder) = self.hook.for_step() {
            let mut level = RecordingLevel::begin_step(&recorder, now, level);
            self.advance(now, &mut level, &mut RecordingRules(rules, &recorder))?;
            level.end_step(now, self.resolver.findings(), &self.events);
            return Ok(());
        }
        self.advance(now, level, rules)
    }

    fn advance(&mut self, now: f64, level: &mut dyn Level, rules: &mut impl Rules) -> Result<(), Error> {
        self.judge(now, level, rules)?;
        self.resolver.step_with(level, rules);
        self.viewers.tell(now, &self.events, &self.resolver, &mut self.link, |shot, viewer| rules.shows(shot, viewer));
        self.events.extend_from_slice(self.resolver.events());
        while let Some((client, reason)) = self.link.failed_client() {
            self.disconnect(client)?;
            self.events.push(Event::Dropped { client, reason });
        }
        Ok(())
    }

    /// What the last step found. The next step replaces it, so read it after every one.
    pub fn events(&self) -> &[Event] {
        self.events_read.set();
        &self.events
    }

    /// The likely mistakes that it has seen so far, one of each kind. Log each kind once.
    pub fn warnings(&self) -> impl Iterator<Item = Warning> + use<> {
        self.warnings.clone().and(self.resolver.warnings()).and(self.link.warnings()).into_each()
    }

    /// Gives at least one packet for each client. Call it at the game's send rate, after a step.
    pub fn send(&mut self, send: impl FnMut(ActorId, &[u8])) {
        #[cfg(feature = "record")]
        self.hook.call(Tag::Send, &[0_u8; 0]);
        self.link.send(send);
    }

    /// How many pellets are in flight.
    pub fn in_flight(&self) -> usize {
        self.resolver.in_flight()
    }

    /// How many rays the level has been asked for so far.
    pub fn rays_cast(&self) -> u64 {
        self.resolver.rays_cast() + self.link.rays_cast()
    }

    fn judge(&mut self, now: f64, level: &mut dyn Level, rules: &mut impl Rules) -> Result<(), Error> {
        let requests = self.link.check(now, self.resolver.history(), level)?;
        self.events_read.replace(&self.events, &mut self.warnings);
        self.events.clear();
        self.fired_ids.clear();
        self.events.extend(self.fired.drain(..).map(|(shot, tag, owner)| Event::Shot {
            shot,
            clamped: false,
            tag,
            owner,
        }));
        for request in requests {
            if request.refusal().is_none() {
                rules.judge(request);
            }
            if request.refusal().is_none()
                && let Err(error) = self.resolver.fire(&request.shot(), &request.terms)
            {
                request.refuse_for(if matches!(error, Error::Full { .. }) { Reason::Overload } else { Reason::Game });
            }
            self.events.push(match request.refusal() {
                Some(reason) => Event::Refused { shot: *request.claimed(), reason },
                None => Event::Shot {
                    shot: request.shot(),
                    clamped: request.is_clamped(),
                    tag: request.terms.tag,
                    owner: request.terms.owner.unwrap_or(request.claimed().id.shooter),
                },
            });
        }
        self.link.answer();
        self.events.sort_unstable_by_key(|event| match event {
            Event::Shot { shot, .. } | Event::Refused { shot, .. } => Some((shot.timestamp, shot.id)),
            _ => None,
        });
        Ok(())
    }
}
