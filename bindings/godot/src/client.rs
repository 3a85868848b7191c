//! The client node.

use godot::global::Error as Code;
use godot::prelude::*;
use tracerline::{Client, ClientSettings, Error, Frame, TracerHandle, Warning, Weapon, WeaponId, Weapons};

use crate::convert::{bounds, narrowed, vector};
use crate::event::{Describer, TracerlineEvent};
use crate::failure::{Failure, Fallible};
use crate::fire::{TracerlineFire, ballistics, read_fire};
use crate::half::{Half, Running, State, code, emit, weapon_id};
use crate::level::Space;
use crate::poses::place_of;
use crate::streaks;

/// One player's view of all shots: it fires and predicts its own, and draws everyone's. The host has one too.
///
/// Call `trace` and `send` in each `_physics_process`, and `update` in each `_process`. It starts at its first call,
/// and reads its settings then; `collision_mask`, `listener` and `body_lead` may change at any time.
#[derive(GodotClass)]
#[class(init, base = Node)]
pub struct TracerlineClient {
    /// The same on every machine.
    #[export(file = "*.toml")]
    weapons_file: GString,
    /// The layers that are cover: the same as the server's.
    #[export(flags_3d_physics)]
    #[init(val = 1)]
    collision_mask: u32,
    /// Where near misses are heard from.
    #[export]
    listener: Option<Gd<Node3D>>,
    /// Tracers that are drawn at once.
    #[export]
    #[init(val = ClientSettings::default().pool.capacity as i64)]
    capacity: i64,
    /// Pellets that are followed at once: those in flight, drawn or not, and those that have lately landed.
    #[export]
    #[init(val = ClientSettings::default().pool.max_pellets as i64)]
    max_pellets: i64,
    /// 256 to 8,192.
    #[export]
    #[init(val = ClientSettings::default().link.max_packet_bytes as i64)]
    max_packet_bytes: i64,
    /// A late tracer has reached its true place this many seconds after it is first drawn; 0 jumps.
    #[export]
    #[init(val = ClientSettings::default().pool.catch_up)]
    catch_up: f64,
    /// A tracer's tail is where its head was this many seconds ago.
    #[export]
    #[init(val = ClientSettings::default().pool.streak)]
    streak: f64,
    /// A pellet that passes this near to the listener is a near miss.
    #[export]
    #[init(val = ClientSettings::default().pool.near_miss)]
    near_miss_distance: f64,
    /// How many seconds this player's own predicted body is ahead of the view time, for weapons with a `lead`.
    #[var]
    body_lead: f64,
    /// Why the last failed call failed.
    #[var(no_set)]
    last_error: GString,
    state: State<Client>,
    base: Base<Node>,
}

impl Half for TracerlineClient {
    type Core = Client;

    fn make(&self, weapons: Weapons) -> Fallible<Client> {
        let mut settings = ClientSettings::default();
        settings.pool.capacity = narrowed("capacity", self.capacity)?;
        settings.pool.max_pellets = narrowed("max_pellets", self.max_pellets)?;
        settings.pool.catch_up = self.catch_up;
        settings.pool.streak = self.streak;
        settings.pool.near_miss = self.near_miss_distance;
        settings.link.max_packet_bytes = narrowed("max_packet_bytes", self.max_packet_bytes)?;
        Ok(Client::new(weapons, settings)?)
    }

    fn fields(&mut self) -> (&GString, &mut State<Client>, &mut GString) {
        (&self.weapons_file, &mut self.state, &mut self.last_error)
    }

    fn warnings(client: &Client) -> impl Iterator<Item = Warning> {
        client.warnings()
    }

    fn table(client: &Client) -> &Weapons {
        client.weapons()
    }

    fn add_weapon(client: &mut Client, weapon: Weapon) -> Result<WeaponId, Error> {
        client.add_weapon(weapon)
    }
}

fn handle(slot: i64, generation: i64) -> Fallible<TracerHandle> {
    Ok(TracerHandle { slot: narrowed("the slot", slot)?, generation: narrowed("the generation", generation)? })
}

#[godot_api]
impl TracerlineClient {
    /// Carry these bytes to the server's `receive`. The way may lose, repeat and reorder them.
    #[signal]
    fn packet(bytes: PackedByteArray);
    /// A shot leaves its gun: `position`, `direction`.
    #[signal]
    fn muzzle(event: Gd<TracerlineEvent>);
    /// A slot starts to show a pellet: `slot`, `generation`.
    #[signal]
    fn activate(event: Gd<TracerlineEvent>);
    /// A slot is free again: `slot`, `generation`, `cause`.
    #[signal]
    fn release(event: Gd<TracerlineEvent>);
    /// A pellet meets something: `cue`, `position`, `normal`, `material`, `outcome`, `predicted`, and `collider` or
    /// `target`.
    #[signal]
    fn impact(event: Gd<TracerlineEvent>);
    /// An impact or a blast that was shown did not happen: `position`. Remove its decal.
    #[signal]
    fn retract(event: Gd<TracerlineEvent>);
    /// A pellet with splash bursts: `position`.
    #[signal]
    fn blast(event: Gd<TracerlineEvent>);
    /// Another player's pellet passes the listener: `position`.
    #[signal]
    fn near_miss(event: Gd<TracerlineEvent>);
    /// The server found that this player's pellet did damage: `target`, `zone`, `damage`, `splash`, but no `weapon`.
    #[signal]
    fn confirm(event: Gd<TracerlineEvent>);
    /// The server refused this player's shot: `reason`, but no `weapon`.
    #[signal]
    fn refuse(event: Gd<TracerlineEvent>);
    /// A shot cannot be drawn, because this machine lacks its weapon.
    #[signal]
    fn missing_weapon(event: Gd<TracerlineEvent>);

    /// Starts afresh with the present settings, for a new match.
    #[func]
    fn start(&mut self) -> Code {
        self.restart()
    }

    /// Appends the weapons in the text of a weapons file. Shots in flight keep their old definitions.
    #[func]
    fn load_weapons(&mut self, text: GString) -> Code {
        self.append_weapons(&text)
    }

    /// Checks that this machine has every weapon that the server has told of so far.
    #[func]
    fn check_weapons(&mut self) -> Code {
        self.run(|running| Ok(running.core.check_weapons()?))
    }

    /// This player's id; -1 until the server has been heard from. Until then it cannot fire.
    #[func]
    fn actor_id(&mut self) -> i64 {
        self.ask(|running| Ok(running.core.id())).ok().flatten().map_or(-1, |id| id.0.into())
    }

    /// The time of the newest record that the server has resolved; `NAN` until it has been heard from.
    #[func]
    fn server_time(&mut self) -> f64 {
        self.ask(|running| Ok(running.core.server_time())).ok().flatten().unwrap_or(f64::NAN)
    }

    /// Takes one packet from the server. A bad one gives `ERR_INVALID_DATA`, and prints nothing.
    #[func]
    fn receive(&mut self, bytes: PackedByteArray) -> Code {
        self.run(|running| running.core.receive(bytes.as_slice()).map_err(Failure::of_packet))
    }

    /// Pulls the trigger once. Gives 1, or 0 if it came too early or failed.
    #[func]
    fn fire(&mut self, aim: Option<Gd<TracerlineFire>>) -> i64 {
        let fired = self.ask(|Running { core, names, .. }| {
            Ok(core.fire(&read_fire(aim, core.weapons(), names.get_mut())?)?.is_some().into())
        });
        fired.unwrap_or(0)
    }

    /// Automatic fire, exact at any frame rate. Call it every frame with the trigger's state; it gives the number of
    /// shots.
    #[func]
    fn trigger(&mut self, down: bool, aim: Option<Gd<TracerlineFire>>) -> i64 {
        let fired = self.ask(|Running { core, names, .. }| {
            Ok(core.trigger(down, &read_fire(aim, core.weapons(), names.get_mut())?)?.len() as i64)
        });
        fired.unwrap_or(0)
    }

    /// The earliest view time at which the weapon fires again.
    #[func]
    fn ready_at(&mut self, weapon: StringName) -> f64 {
        self.ask(|Running { core, .. }| Ok(core.ready_at(weapon_id(core.weapons(), weapon)?))).unwrap_or(f64::INFINITY)
    }

    /// Traces every flight a little beyond `view_time`. Call it from `_physics_process`.
    #[func]
    fn trace(&mut self, view_time: f64) -> Code {
        let space = Space::of(&self.base(), self.collision_mask);
        self.run(|Running { core, names, poses, physics, .. }| {
            Ok(core.trace(view_time, &mut physics.level(space?, &poses.bodies, names))?)
        })
    }

    /// Draws a frame, and emits its effects. Every `TracerlineTarget` must be where it is drawn at `view_time`.
    ///
    /// The view time may stand still, but goes back only through `jump_to`.
    #[func(gd_self)]
    fn update(mut this: Gd<Self>, view_time: f64) -> Code {
        let node = this.clone().upcast::<Node>();
        let mut client = this.bind_mut();
        let listener = place_of(&client.listener);
        let body_time = view_time + client.body_lead;
        let shown = client.ask(|Running { core, names, poses, .. }| {
            poses.read(&node, names.get_mut(), |targets, muzzles| {
                let mut frame = Frame::new(view_time, targets);
                (frame.body_time, frame.muzzles, frame.listener) = (body_time, muzzles, listener);
                Ok(core.update(&frame)?)
            })?;
            let describer = Describer { names: names.get_mut(), poses, weapons: core.weapons() };
            Ok(core.effects().iter().filter_map(|effect| describer.effect(effect)).collect::<Vec<_>>())
        });
        drop(client);
        code(shown.map(|shown| shown.into_iter().for_each(|(signal, event)| emit(&this, signal, &[event]))))
    }

    /// Emits `packet`, once the server has been heard from. Call it at the game's send rate.
    #[func(gd_self)]
    fn send(mut this: Gd<Self>) -> Code {
        let mut packets = Vec::new();
        let sent = this.bind_mut().run(|running| {
            running.core.send(|bytes| packets.push([PackedByteArray::from(bytes).to_variant()]));
            Ok(())
        });
        packets.iter().for_each(|arguments| emit(&this, "packet", arguments));
        sent
    }

    /// Makes a `MultiMesh` show the last frame's tracers. Its mesh should be centred, and 1 m long along Z.
    #[func]
    fn draw(&mut self, multimesh: Option<Gd<Resource>>) -> Code {
        self.run(|running| streaks::draw(running.core.tracers(), multimesh))
    }

    /// The last frame's tracers as a `MultiMesh` buffer, with 16 numbers each: a world transform, then custom data
    /// (age, slot, the weapon's place in the file, and 1 for this player's own).
    #[func]
    fn tracer_buffer(&mut self) -> PackedFloat32Array {
        let tracers =
            |running: &mut Running<Client>| Ok(streaks::buffer(running.core.tracers(), running.core.tracers().len()));
        self.ask(tracers).unwrap_or_default()
    }

    /// For a model in a slot: the bullet's place, with -Z along its flight. The identity if the slot has been released.
    #[func]
    fn tracer_transform(&mut self, slot: i64, generation: i64) -> Transform3D {
        let found = self.ask(|running| Ok(running.core.tracer(handle(slot, generation)?).map(streaks::bullet)));
        found.ok().flatten().unwrap_or(Transform3D::IDENTITY)
    }

    /// Stops drawing a tracer. Its impacts still come.
    #[func]
    fn release_tracer(&mut self, slot: i64, generation: i64) -> Code {
        self.run(|running| handle(slot, generation).map(|handle| running.core.release(handle)))
    }

    /// The whole flight of `aim` through the level, for a throw indicator. Call it from `_physics_process`.
    #[func]
    fn arc(&mut self, aim: Option<Gd<TracerlineFire>>) -> PackedVector3Array {
        let space = Space::of(&self.base(), self.collision_mask);
        let points = self.ask(|Running { core, names, poses, physics, .. }| {
            let (fire, mut points) = (read_fire(aim, core.weapons(), names.get_mut())?, Vec::new());
            let ballistics = ballistics(&fire, core.weapons(), *core.environment().ok_or(Error::NotConnected)?)?;
            ballistics.arc(
                fire.origin,
                fire.direction,
                &mut physics.level(space?, &poses.bodies, names),
                &mut points,
            )?;
            Ok(points.iter().map(|point| vector(point.position)).collect())
        });
        points.unwrap_or_default()
    }

    /// Says that the view time has jumped, either way. Tracers ease to their new places.
    #[func]
    fn jump_to(&mut self, view_time: f64) -> Code {
        self.run(|running| Ok(running.core.jump_to(view_time)?))
    }

    /// Says that this machine's level has changed inside a box.
    #[func]
    fn level_changed(&mut self, region: Aabb) -> Code {
        self.run(|running| Ok(running.core.level_changed(bounds(region))?))
    }

    /// How full the pool is, and has been: `capacity`, `free`, `peak`, `evicted` and `shots_dropped`.
    #[func]
    fn pool_counts(&mut self) -> VarDictionary {
        let Ok(counts) = self.ask(|running| Ok(running.core.pool_counts())) else { return VarDictionary::new() };
        vdict! {
            "capacity" => counts.capacity as i64,
            "free" => counts.free as i64,
            "peak" => counts.peak as i64,
            "evicted" => counts.evicted as i64,
            "shots_dropped" => counts.shots_dropped as i64,
        }
    }
}
