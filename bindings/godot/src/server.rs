//! The server node.

use std::collections::HashMap;

use godot::global::Error as Code;
use godot::prelude::*;
use tracerline::{ActorId, ClaimSettings, Environment, Error, Fire, Server, ServerSettings, Shooter, Shot};
use tracerline::{Tolerance, Trajectory, Warning, Weapon, WeaponId, Weapons};

use crate::actor::Side;
use crate::batch::TracerlineBatch;
use crate::convert::{actor, array, bounds, narrowed, vector};
use crate::event::TracerlineEvent;
use crate::facts::{Facts, event_signal};
use crate::failure::{Failure, Fallible};
use crate::fire::{TracerlineFire, ballistics, read_fire, read_terms};
use crate::half::{Half, Running, State, batched, code, emit};
use crate::level::Space;
use crate::post::post_events;
use crate::recorder::{TracerlineRecorder, read_recorder};

use crate::rules::ScriptRules;

/// The authority on shots: it checks clients' requests, finds all damage, and tells every viewer.
///
/// In each `_physics_process` call `record`, `step` and `send`. It starts at its first call, and reads its settings
/// then; `collision_mask`, `level_bounds`, `judge`, `shows` and `meet` may change at any time.
#[derive(GodotClass)]
#[class(init, base = Node)]
pub struct TracerlineServer {
    /// The same on every machine.
    #[export(file = "*.toml")]
    weapons_file: GString,
    /// The layers that are cover.
    #[export(flags_3d_physics)]
    #[init(val = 1)]
    collision_mask: u32,
    /// A box that holds all cover, so that no ray need be cast outside it. With no size, cover may be anywhere.
    #[export]
    level_bounds: Aabb,

    /// Metres a second squared.
    #[export_group(name = "Environment")]
    #[export]
    #[init(val = vector(Environment::default().gravity))]
    gravity: Vector3,
    /// It moves only bullets that have drag.
    #[export]
    wind: Vector3,
    /// Kilograms a cubic metre.
    #[export]
    #[init(val = Environment::default().air_density)]
    air_density: f64,
    /// With a shot's shooter and number, this decides its spread.
    #[export]
    #[init(val = Environment::default().seed as i64)]
    match_seed: i64,
    /// Whether shots hit their shooter's team.
    #[export]
    friendly_fire: bool,

    /// The most pellets in flight. A shot that does not fit is refused.
    #[export_group(name = "Limits")]
    #[export]
    #[init(val = ServerSettings::default().resolver.max_pellets as i64)]
    max_pellets: i64,
    /// Up to 4,096.
    #[export]
    #[init(val = ServerSettings::default().link.max_clients as i64)]
    max_clients: i64,
    /// 256 to 8,192.
    #[export]
    #[init(val = ServerSettings::default().link.max_packet_bytes as i64)]
    max_packet_bytes: i64,
    /// A viewer gets a shot only if its flight comes this near to the viewer's eye. With 0 it gets them all.
    #[export]
    relevance: f64,
    /// How far from the path of the shooter's eye a shot may start.
    #[export]
    #[init(val = ServerSettings::default().link.origin_tolerance)]
    origin_tolerance: f64,
    /// The longest interpolation delay that a rewind may be explained by.
    #[export]
    #[init(val = ServerSettings::default().link.max_interpolation)]
    max_interpolation: f64,
    /// A shot from before its shooter's death counts if it arrives within this long of the death.
    #[export]
    #[init(val = ServerSettings::default().link.trade_window)]
    trade_window: f64,

    /// Lets each shooter say what its screen showed, and grants that if the record nearly agrees.
    #[export_group(name = "Claims")]
    #[export]
    claims: bool,
    /// How far a claimed hit may lie from the recorded hitbox, beyond the weapon's radius.
    #[export]
    #[init(val = Tolerance::default().slack)]
    claim_slack: f64,
    /// How many seconds, either way, the recorded pose may be taken from the hit's time.
    #[export]
    #[init(val = Tolerance::default().window)]
    claim_window: f64,

    /// `func(shot: TracerlineEvent, verdict: TracerlineVerdict)`, called for each client's shot that has passed the
    /// checks. Spend ammunition here.
    #[var]
    #[init(val = Callable::invalid())]
    judge: Callable,
    /// `func(shot: TracerlineEvent, viewer: int) -> bool`: whether that viewer may be told of the shot.
    #[var]
    #[init(val = Callable::invalid())]
    shows: Callable,
    /// `func(encounter: TracerlineEvent, ruling: TracerlineRuling)`, called before any damage when a pellet or its splash
    /// reaches a target, a mover or a field: `time`, `position`, `velocity`, `team`, `target`, `target_node`, `life`,
    /// `zone`, `material`, `damage`, `splash`.
    #[var]
    #[init(val = Callable::invalid())]
    meet: Callable,
    /// Why the last failed call failed.
    #[var(no_set)]
    last_error: GString,
    state: State<Authority>,
    base: Base<Node>,
}

pub struct Authority {
    pub server: Server,
    /// A copy of its table, for the rules to read while it steps.
    weapons: Weapons,
    environment: Environment,
    /// The game's own: bots and turrets.
    shooters: HashMap<ActorId, Shooter>,
    /// The shots of one pull.
    pulled: Vec<Shot>,
    /// The time of the last record, if that skipped a target.
    partial_record: Option<f64>,
}

impl Half for TracerlineServer {
    type Core = Authority;

    fn make(&self, weapons: Weapons) -> Fallible<Authority> {
        let mut settings = ServerSettings::default();
        let environment = &mut settings.resolver.environment;
        // The default is kept to the bit, which a trip through 32 bits would not do.
        if self.gravity != vector(environment.gravity) {
            environment.gravity = array(self.gravity);
        }
        environment.wind = array(self.wind);
        environment.air_density = self.air_density;
        environment.seed = self.match_seed as u64;
        environment.friendly_fire = self.friendly_fire;
        settings.resolver.max_pellets = narrowed("max_pellets", self.max_pellets)?;
        settings.relevance = (self.relevance != 0.0).then_some(self.relevance);
        settings.link.max_clients = narrowed("max_clients", self.max_clients)?;
        settings.link.max_packet_bytes = narrowed("max_packet_bytes", self.max_packet_bytes)?;
        settings.link.origin_tolerance = self.origin_tolerance;
        settings.link.max_interpolation = self.max_interpolation;
        settings.link.trade_window = self.trade_window;
        let mut claims = ClaimSettings::default();
        claims.tolerance = Tolerance::new(self.claim_slack, self.claim_window);
        settings.resolver.claims = self.claims.then_some(claims);
        let environment = settings.resolver.environment;
        Ok(Authority {
            server: Server::new(weapons.clone(), settings)?,
            weapons,
            environment,
            shooters: HashMap::new(),
            pulled: Vec::new(),
            partial_record: None,
        })
    }

    fn fields(&mut self) -> (&GString, &mut State<Authority>, &mut GString) {
        (&self.weapons_file, &mut self.state, &mut self.last_error)
    }

    fn warnings(core: &Authority) -> impl Iterator<Item = Warning> {
        core.server.warnings()
    }

    fn table(core: &Authority) -> &Weapons {
        core.server.weapons()
    }

    fn add_weapon(core: &mut Authority, weapon: Weapon) -> Result<WeaponId, Error> {
        core.weapons.add(weapon.clone())?;
        core.server.add_weapon(weapon)
    }
}

#[godot_api]
impl TracerlineServer {
    /// Carry these bytes to that client's `receive`. The way may lose, repeat and reorder them.
    #[signal]
    fn packet(client: i64, bytes: PackedByteArray);
    /// A shot was accepted: `time`, `position`, `direction`, `clamped`, `fuse`, `lock`, `steered`.
    #[signal]
    fn shot(event: Gd<TracerlineEvent>);
    /// A client's shot was refused: `time`, `position`, `direction`, `reason`.
    #[signal]
    fn refused(event: Gd<TracerlineEvent>);
    /// A pellet did damage: `time`, `position`, `direction`, `target`, `target_node`, `life`, `zone`, `damage`,
    /// `splash`, `claimed`.
    #[signal]
    fn hit(event: Gd<TracerlineEvent>);
    /// A pellet met cover: `time`, `position`, `normal`, `material`, `outcome`, `damage`, and `collider` or `target`.
    #[signal]
    fn strike(event: Gd<TracerlineEvent>);
    /// A pellet with splash ended its flight: `time`, `position`. Its hits are signals of their own.
    #[signal]
    fn blast(event: Gd<TracerlineEvent>);
    /// A flight was changed: `time`, `position`, `velocity`, `cause`, and as `target` what it has stuck to.
    #[signal]
    fn changed(event: Gd<TracerlineEvent>);
    /// A client has stopped answering, and has now left.
    #[signal]
    fn dropped(client: i64);

    /// Starts a new match with the present settings, and no clients or shots.
    #[func]
    fn start(&mut self) -> Code {
        self.restart()
    }

    /// Appends the weapons in the text of a weapons file. Shots in flight keep their old definitions.
    /// Call `give` again for a weapon that has changed.
    #[func]
    fn load_weapons(&mut self, text: GString) -> Code {
        self.append_weapons(&text)
    }

    /// Every weapon's name, in the order that they were loaded.
    #[func]
    fn weapon_names(&mut self) -> PackedStringArray {
        self.names_of_weapons()
    }

    /// What is wrong with the text of a weapons file; empty if nothing is.
    #[func]
    fn weapons_fault(text: GString) -> GString {
        Weapons::from_toml(text.to_string()).err().map(|error| GString::from(&error.to_string())).unwrap_or_default()
    }

    /// Starts a connection for the actor with this id. It holds no weapon yet.
    #[func]
    fn join(&mut self, client: i64) -> Code {
        self.for_client(client, Server::join)
    }

    /// Ends a connection. Its shots in flight keep their credit and team.
    #[func]
    fn leave(&mut self, client: i64) -> Code {
        self.for_client(client, Server::leave)
    }

    /// Sets the weapons that a client may fire.
    #[func]
    fn give(&mut self, client: i64, weapons: PackedStringArray) -> Code {
        self.run(|Running { core, names, .. }| {
            let names = names.get_mut();
            let ids = weapons.as_slice().iter().map(|name| names.weapon_id(core.server.weapons(), &name.into()));
            Ok(core.server.give(actor(client)?, &ids.collect::<Fallible<Vec<_>>>()?)?)
        })
    }

    /// Says that a client's player died at `time`. Its shots in flight live on; later ones are refused.
    #[func]
    fn died(&mut self, client: i64, time: f64) -> Code {
        self.for_client(client, |server, client| server.died(client, time))
    }

    /// Says that a dead client's player is alive again from `time`.
    #[func]
    fn respawned(&mut self, client: i64, time: f64) -> Code {
        self.for_client(client, |server, client| server.respawned(client, time))
    }

    /// Caps a client's rewind below its weapons' `max_rewind`. `INF` lifts the cap.
    #[func]
    fn limit_rewind(&mut self, client: i64, seconds: f64) -> Code {
        self.for_client(client, |server, client| {
            server.limit_rewind(client, Some(seconds).filter(|&s| s != f64::INFINITY))
        })
    }

    /// Takes one packet from a client. A bad one gives `ERR_INVALID_DATA`, and prints nothing.
    #[func]
    fn receive(&mut self, client: i64, bytes: PackedByteArray) -> Code {
        self.run(|Running { core, .. }| {
            core.server.receive(actor(client)?, bytes.as_slice()).map_err(Failure::of_packet)
        })
    }

    /// Reads the pose of every `TracerlineTarget`, as its pose at `time`. Call it whenever the game replicates them.
    ///
    /// A target or a hitbox that is at fault is skipped, and the rest are recorded. The result then names the fault.
    #[func]
    fn record(&mut self, time: f64) -> Code {
        let node = self.base().clone();
        self.run(|Running { core, names, poses, .. }| {
            poses.read(&node, Side::Server, names.get_mut(), |_| true)?;
            let recorded = poses.lend(|targets, _| core.server.record(time, targets));
            let fault = poses.fault();
            if recorded.is_ok() {
                poses.mark_taken();
                core.partial_record = fault.is_err().then_some(time);
            }
            // A game may mend the fault and try the same time again. The first record stands.
            fault.and(if core.partial_record == Some(time) { Ok(()) } else { recorded })
        })
    }

    /// Judges the requests that have arrived by `now`, flies every shot up to the newest record, and emits what it
    /// finds. Call it from `_physics_process`.
    #[func(gd_self)]
    fn step(mut this: Gd<Self>, now: f64) -> Code {
        let found = Self::step_unbound(&mut this, now);
        if !this.is_instance_valid() {
            return Code::ERR_DOES_NOT_EXIST;
        }
        let stepped = code(this.bind_mut().report(found));
        emit(&mut this);
        stepped
    }

    /// The last step's events of one signal as arrays, which spares an object for each: `shot`, `hit`, `strike` or `blast`.
    #[func]
    fn batch(&mut self, signal: StringName) -> Option<Gd<TracerlineBatch>> {
        let batch = self.ask(|Running { core, names, poses, batcher, .. }| {
            let signal = batched(&["shot", "hit", "strike", "blast"], &signal, names.get_mut())?;
            let events = core.server.events().iter().filter(|event| event_signal(event) == Some(signal));
            batcher.gather(events.map(|event| Facts::of_event(event, poses)));
            Ok(batcher.batch(names.get_mut()))
        });
        batch.ok()
    }

    /// Writes the match to a recording from now on. Set it before the first `join` or `record`, or it cannot be replayed.
    #[func]
    fn set_recorder(&mut self, recorder: Option<Gd<TracerlineRecorder>>) -> Code {
        self.run(|Running { core, names, .. }| {
            let recorder = read_recorder(recorder)?;
            core.server.set_recorder(&recorder)?;
            names.get_mut().set_recorder(recorder);
            Ok(())
        })
    }

    /// Emits `packet` at least once for each client. Call it at the game's send rate, after a step.
    #[func(gd_self)]
    fn send(mut this: Gd<Self>) -> Code {
        let node = this.instance_id();
        let sent = this.bind_mut().run(|Running { core, names, outbox, .. }| {
            let signal = names.get_mut().word("packet");
            core.server.send(|to, bytes| {
                outbox.push(node, signal, [to.0.to_variant(), PackedByteArray::from(bytes).to_variant()]);
            });
            Ok(())
        });
        emit(&mut this);
        sent
    }

    /// Pulls the trigger once for an actor that is no client, such as a bot. Gives 1, or 0 if it came too early.
    #[func]
    fn fire(&mut self, shooter: i64, aim: Option<Gd<TracerlineFire>>) -> i64 {
        self.pull(shooter, aim, |shooter, weapons, fire, shots| {
            shooter.fire(weapons, fire).map(|shot| shots.extend(shot))
        })
    }

    /// Automatic fire for an actor that is no client. Call it in each step; it gives the number of shots.
    #[func]
    fn trigger(&mut self, shooter: i64, down: bool, aim: Option<Gd<TracerlineFire>>) -> i64 {
        self.pull(shooter, aim, |shooter, weapons, fire, shots| {
            shooter.trigger(weapons, down, fire, |shot| shots.push(shot)).map(drop)
        })
    }

    /// The direction in which `aim` reaches a target that is now at `position` and keeps its `velocity`, through open
    /// air; zero if it is out of reach. `lob` chooses the high arc of the two.
    #[func]
    fn aim(&mut self, aim: Option<Gd<TracerlineFire>>, position: Vector3, velocity: Vector3, lob: bool) -> Vector3 {
        let found = self.ask(|Running { core, names, .. }| {
            let fire = read_fire(aim, core.server.weapons(), names.get_mut())?;
            let ballistics = ballistics(&fire, core.server.weapons(), core.environment)?;
            let trajectory = if lob { Trajectory::High } else { Trajectory::Flat };
            Ok(ballistics.aim(fire.origin, array(position), array(velocity), trajectory)?)
        });
        found.ok().flatten().map_or(Vector3::ZERO, |solution| vector(solution.direction))
    }

    /// Says that the level has changed inside a box. Only flights that cross it are traced again.
    #[func]
    fn level_changed(&mut self, region: Aabb) -> Code {
        self.run(|Running { core, physics, .. }| {
            physics.materials.forget();
            Ok(core.server.level_changed(bounds(region))?)
        })
    }

    /// What a client has done since it joined: `accepted`, `clamped`, `refused`, `bad_packets`, `flood_packets` and
    /// `round_trip`.
    #[func]
    fn client_counts(&mut self, client: i64) -> VarDictionary {
        let counts = self.ask(|Running { core, .. }| {
            let client = actor(client)?;
            let counts = core.server.client_counts(client).ok_or(Error::UnknownClient(client))?;
            Ok(vdict! {
                "accepted" => counts.accepted as i64,
                "clamped" => counts.clamped as i64,
                "refused" => counts.refused_in_all() as i64,
                "bad_packets" => counts.bad_packets as i64,
                "flood_packets" => counts.flood_packets as i64,
                "round_trip" => counts.round_trip,
            })
        });
        counts.unwrap_or_default()
    }

    /// What a client has claimed since it joined, and whether it seems to cheat: `made`, `refused`, `lag`, `lean`,
    /// `suspicion` and `suspected`.
    #[func]
    fn claim_counts(&mut self, client: i64) -> VarDictionary {
        let counts = self.ask(|Running { core, .. }| {
            let client = actor(client)?;
            core.server.client_counts(client).ok_or(Error::UnknownClient(client))?;
            let counts = core.server.claim_counts(client).copied().unwrap_or_default();
            Ok(vdict! {
                "made" => counts.made as i64,
                "refused" => counts.refused as i64,
                "lag" => counts.lag,
                "lean" => counts.lean,
                "suspicion" => counts.suspicion,
                "suspected" => counts.suspected,
            })
        });
        counts.unwrap_or_default()
    }
}

impl TracerlineServer {
    fn for_client(&mut self, client: i64, work: impl FnOnce(&mut Server, ActorId) -> Result<(), Error>) -> Code {
        self.run(|Running { core, .. }| Ok(work(&mut core.server, actor(client)?)?))
    }

    fn pull(
        &mut self,
        shooter: i64,
        aim: Option<Gd<TracerlineFire>>,
        pull: impl FnOnce(&mut Shooter, &Weapons, &Fire, &mut Vec<Shot>) -> Result<(), Error>,
    ) -> i64 {
        let fired = self.ask(|Running { core: Authority { server, shooters, pulled, .. }, names, .. }| {
            let terms = read_terms(aim.as_ref())?;
            let (id, fire) = (actor(shooter)?, read_fire(aim, server.weapons(), names.get_mut())?);
            pulled.clear();
            pull(shooters.entry(id).or_insert_with(|| Shooter::new(id)), server.weapons(), &fire, pulled)?;

            pulled.iter().try_for_each(|shot| server.fire(shot, &terms))?;
            Ok(pulled.len() as i64)
        });
        fired.unwrap_or(0)
    }

    /// The rules run scripts, which may read this node or free it, so the core is taken out of it meanwhile.
    fn step_unbound(this: &mut Gd<Self>, now: f64) -> Fallible {
        let mut node = this.bind_mut();
        let space = Space::of(&node.base(), node.collision_mask, node.level_bounds)?;
        let [judge, shows, meet] = [&node.judge, &node.shows, &node.meet].map(Callable::clone);
        let mut running = node.lend()?;
        drop(node);

        let Running { core: Authority { server, weapons, .. }, names, poses, physics, .. } = &mut *running;
        let mut rules = ScriptRules { judge, shows, meet, poses, weapons, names, shown: None };
        let stepped = server.step_with(now, &mut physics.level(space, &poses.bodies, names), &mut rules);
        if stepped.is_ok() && this.is_instance_valid() {
            post_events(&mut running, |core| core.server.events(), &this.clone().upcast());
        }
        Self::print_warnings(&mut running);
        if this.is_instance_valid() {
            this.bind_mut().state = State::Running(running);
        }
        Ok(stepped?)
    }
}
