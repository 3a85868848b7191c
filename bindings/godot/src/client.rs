//! The client node.

use godot::global::Error as Code;
use godot::prelude::*;
use tracerline::{Client, ClientSettings, Error, ShotId, TracerHandle, Warning, Weapon, WeaponId, Weapons};

use crate::actor::place_of;
use crate::batch::TracerlineBatch;
use crate::convert::{array, bounds, narrowed, vector};
use crate::event::TracerlineEvent;
use crate::failure::{Failure, Fallible};
use crate::fire::{TracerlineFire, ballistics, read_fire};
use crate::half::{Half, Running, State, emit};
use crate::level::Space;
use crate::recorder::{TracerlineRecorder, read_recorder};
use crate::streaks;
use crate::view::View;

/// One player's view of all shots: it fires and predicts its own, and draws everyone's. The host has one too.
///
/// Call `update` in each `_process`, and `send` at the game's send rate. It starts at its first call, and reads its
/// settings then; `collision_mask`, `level_bounds`, `listener` and `body_lead` may change at any time.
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
    /// A box that holds all cover, so that no ray need be cast outside it. With no size, cover may be anywhere.
    #[export]
    level_bounds: Aabb,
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
    state: State<View>,
    base: Base<Node>,
}

impl Half for TracerlineClient {
    type Core = View;

    fn make(&self, weapons: Weapons) -> Fallible<View> {
        let mut settings = ClientSettings::default();
        settings.pool.capacity = narrowed("capacity", self.capacity)?;
        settings.pool.max_pellets = narrowed("max_pellets", self.max_pellets)?;
        settings.pool.catch_up = self.catch_up;
        settings.pool.streak = self.streak;
        settings.pool.near_miss = self.near_miss_distance;
        settings.link.max_packet_bytes = narrowed("max_packet_bytes", self.max_packet_bytes)?;
        View::new(Client::new(weapons, settings)?)
    }

    fn fields(&mut self) -> (&GString, &mut State<View>, &mut GString) {
        (&self.weapons_file, &mut self.state, &mut self.last_error)
    }

    fn table(view: &View) -> &Weapons {
        view.client.weapons()
    }

    fn warnings(view: &View) -> impl Iterator<Item = Warning> {
        view.client.warnings()
    }

    fn add_weapon(view: &mut View, weapon: Weapon) -> Result<WeaponId, Error> {
        view.client.add_weapon(weapon)
    }
}

fn own_shot(client: &Client, number: i64) -> Fallible<ShotId> {
    Ok(ShotId { shooter: client.id().ok_or(Error::NotConnected)?, number: narrowed("a shot's number", number)? })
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
    /// A slot starts to show a pellet: `slot`, `generation`, `position`.
    #[signal]
    fn activate(event: Gd<TracerlineEvent>);
    /// A slot is free again: `slot`, `generation`, `cause`, and the `position` at which it was last drawn.
    #[signal]
    fn release(event: Gd<TracerlineEvent>);
    /// A pellet meets something: `cue`, `position`, `direction`, `normal`, `material`, `outcome`, `predicted`, and
    /// `collider`, or `target` and `zone`.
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
    /// The server found that this player's pellet did damage: `target`, `zone`, `damage`, `splash`, and as
    /// `position` where this screen showed the hit, or else the middle of the zone.
    #[signal]
    fn confirm(event: Gd<TracerlineEvent>);
    /// The server refused this player's shot: `reason`.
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
        self.run(|running| Ok(running.core.client.check_weapons()?))
    }

    /// This player's id; -1 until the server has been heard from. Until then it cannot fire.
    #[func]
    fn actor_id(&mut self) -> i64 {
        self.ask(|running| Ok(running.core.client.id())).ok().flatten().map_or(-1, |id| id.0.into())
    }

    /// The time of the newest record that the server has resolved; `NAN` until it has been heard from.
    #[func]
    fn server_time(&mut self) -> f64 {
        self.ask(|running| Ok(running.core.client.server_time())).ok().flatten().unwrap_or(f64::NAN)
    }

    /// Takes one packet from the server. A bad one gives `ERR_INVALID_DATA`, and prints nothing.
    #[func]
    fn receive(&mut self, bytes: PackedByteArray) -> Code {
        self.run(|running| {
            running.core.traced_at = None;
            running.core.client.receive(bytes.as_slice()).map_err(Failure::of_packet)
        })
    }

    /// Pulls the trigger once. Gives 1, or 0 if it came too early or failed.
    #[func]
    fn fire(&mut self, aim: Option<Gd<TracerlineFire>>) -> i64 {
        let fired = self.ask(|Running { core, names, .. }| {
            let shot = core.client.fire(&read_fire(aim, core.client.weapons(), names.get_mut())?)?;
            core.traced_at = None;
            Ok(shot.inspect(|&shot| core.own.add(shot)).is_some().into())
        });
        fired.unwrap_or(0)
    }

    /// Automatic fire, exact at any frame rate. Call it every frame with the trigger's state; it gives the number of
    /// shots.
    #[func]
    fn trigger(&mut self, down: bool, aim: Option<Gd<TracerlineFire>>) -> i64 {
        let fired = self.ask(|Running { core, names, .. }| {
            let shots = core.client.trigger(down, &read_fire(aim, core.client.weapons(), names.get_mut())?)?;
            core.traced_at = None;
            Ok(shots.iter().inspect(|&&shot| core.own.add(shot)).count() as i64)
        });
        fired.unwrap_or(0)
    }

    /// The numbers of this player's shots of a weapon that are in flight, oldest first.
    #[func]
    fn own_shots(&mut self, weapon: StringName) -> PackedInt64Array {
        let found = self.ask(|Running { core, names, .. }| {
            let weapon = names.get_mut().weapon_id(core.client.weapons(), &weapon)?;
            Ok(core.own.in_flight(&core.client, weapon).into_iter().map(i64::from).collect())
        });
        found.unwrap_or_default()
    }

    /// Bursts this player's own shot of a `remote` weapon at once, and asks the server to. A shot that has ended gives
    /// `ERR_UNAVAILABLE`, and prints nothing.
    #[func]
    fn detonate(&mut self, shot: i64, view_time: f64) -> Code {
        self.run(|Running { core, .. }| Ok(core.client.detonate(own_shot(&core.client, shot)?, view_time)?))
    }

    /// Gives the point that this player's own `steered` shot turns to. Call it in each frame, before `update`.
    #[func]
    fn steer(&mut self, shot: i64, point: Vector3) -> Code {
        self.run(|Running { core, .. }| Ok(core.client.steer(own_shot(&core.client, shot)?, array(point))?))
    }

    /// The earliest view time at which the weapon fires again.
    #[func]
    fn ready_at(&mut self, weapon: StringName) -> f64 {
        let ready = self.ask(|Running { core, names, .. }| {
            Ok(core.client.ready_at(names.get_mut().weapon_id(core.client.weapons(), &weapon)?))
        });
        ready.unwrap_or(f64::INFINITY)
    }

    /// Traces every flight a little beyond `view_time`. `update` does so itself, unless physics has a thread of its own:
    /// then call this from `_physics_process`.
    #[func]
    fn trace(&mut self, view_time: f64) -> Code {
        let space = self.space();
        self.run(|running| running.trace(view_time, space?))
    }

    /// Draws a frame, and emits its effects. Every `TracerlineTarget` must be where it is drawn at `view_time`. One
    /// that is at fault is skipped, and the result then names the fault.
    ///
    /// The view time may stand still, but goes back only through `jump_to`.
    #[func(gd_self)]
    fn update(mut this: Gd<Self>, view_time: f64) -> Code {
        let node = this.clone().upcast::<Node>();
        let mut client = this.bind_mut();
        let listener = place_of(&client.listener).map(array);
        let (body_time, mask, level_bounds) =
            (view_time + client.body_lead, client.collision_mask, client.level_bounds);
        let updated = client.run(|running| {
            running.read_for_frame(&node, view_time)?;
            if running.core.traced_at != Some(view_time) && running.physics.answers_now() {
                running.trace(view_time, Space::of(&node, mask, level_bounds)?)?;
            }
            let updated = running.update(&node, view_time, body_time, listener);
            Self::print_warnings(running);
            updated
        });
        drop(client);
        emit(&mut this);
        updated
    }

    /// The last frame's effects of one signal as arrays, which spares an object for each: `muzzle`, `impact`,
    /// `retract`, `blast`, `near_miss` or `confirm`.
    #[func]
    fn batch(&mut self, signal: StringName) -> Option<Gd<TracerlineBatch>> {
        self.ask(|running| running.batch(&signal)).ok()
    }

    /// The first point of a ray that lies on cover or on a drawn hitbox of anyone but `shooter`, or else its end. A
    /// third-person gun fires from the eye to what the camera's ray picks.
    #[func]
    fn pick(&mut self, from: Vector3, to: Vector3, shooter: i64) -> Vector3 {
        let (node, mask, level_bounds) = (self.base().clone(), self.collision_mask, self.level_bounds);
        let picked = self.ask(|running| {
            let space = running.physics.answers_now().then(|| Space::of(&node, mask, level_bounds)).transpose()?;
            running.pick(&node, space, [from, to], shooter)
        });
        picked.unwrap_or(to)
    }

    /// Writes this player's shots to a recording from now on, with the poses that it draws near them.
    #[func]
    fn set_recorder(&mut self, recorder: Option<Gd<TracerlineRecorder>>) -> Code {
        self.run(|Running { core, names, .. }| {
            let recorder = read_recorder(recorder)?;
            core.client.set_recorder(&recorder);
            core.own.blind_until = f64::INFINITY;
            names.get_mut().set_recorder(recorder);
            Ok(())
        })
    }

    /// Emits `packet`, once the server has been heard from. Call it at the game's send rate.
    #[func(gd_self)]
    fn send(mut this: Gd<Self>) -> Code {
        let node = this.instance_id();
        let sent = this.bind_mut().run(|Running { core, names, outbox, .. }| {
            let signal = names.get_mut().word("packet");
            core.client.send(|bytes| outbox.push(node, signal, [PackedByteArray::from(bytes).to_variant()]));
            Ok(())
        });
        emit(&mut this);
        sent
    }

    /// Makes a `MultiMesh` show the last frame's tracers, with no physics interpolation. Its mesh should be centred,
    /// and 1 m long along Z.
    #[func]
    fn draw(&mut self, multimesh: Option<Gd<Resource>>) -> Code {
        self.run(|Running { core, .. }| core.streaks.draw(core.client.tracers(), multimesh))
    }

    /// Every weapon's name, at its place in the tracers' custom data.
    #[func]
    fn weapon_names(&mut self) -> PackedStringArray {
        self.names_of_weapons()
    }

    /// The last frame's tracers as a `MultiMesh` buffer, with 16 numbers each: a world transform, then custom data
    /// (age, slot, the weapon's place in the file, and 1 for this player's own).
    #[func]
    fn tracer_buffer(&mut self) -> PackedFloat32Array {
        self.ask(|running| Ok(streaks::buffer(running.core.client.tracers()))).unwrap_or_default()
    }

    /// For a model in a slot: the bullet's place, with -Z along its flight. The identity if the slot has been released.
    #[func]
    fn tracer_transform(&mut self, slot: i64, generation: i64) -> Transform3D {
        let found = self.ask(|running| Ok(running.core.client.tracer(handle(slot, generation)?).map(streaks::bullet)));
        found.ok().flatten().unwrap_or(Transform3D::IDENTITY)
    }

    /// Stops drawing a tracer. Its impacts still come.
    #[func]
    fn release_tracer(&mut self, slot: i64, generation: i64) -> Code {
        self.run(|running| handle(slot, generation).map(|handle| running.core.client.release(handle)))
    }

    /// The whole flight of `aim` through the level, for a throw indicator. Call it from `_physics_process`.
    #[func]
    fn arc(&mut self, aim: Option<Gd<TracerlineFire>>) -> PackedVector3Array {
        let space = self.space();
        let points = self.ask(|Running { core, names, poses, physics, .. }| {
            let (fire, mut points) = (read_fire(aim, core.client.weapons(), names.get_mut())?, Vec::new());
            let ballistics =
                ballistics(&fire, core.client.weapons(), *core.client.environment().ok_or(Error::NotConnected)?)?;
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
        self.run(|running| Ok(running.core.client.jump_to(view_time)?))
    }

    /// Says that this machine's level has changed inside a box.
    #[func]
    fn level_changed(&mut self, region: Aabb) -> Code {
        self.run(|Running { core, physics, .. }| {
            physics.materials.forget();
            Ok(core.client.level_changed(bounds(region))?)
        })
    }

    /// How full the pool is, and has been: `capacity`, `free`, `peak`, `evicted` and `shots_dropped`.
    #[func]
    fn pool_counts(&mut self) -> VarDictionary {
        let Ok(counts) = self.ask(|running| Ok(running.core.client.pool_counts())) else { return VarDictionary::new() };
        vdict! {
            "capacity" => counts.capacity as i64,
            "free" => counts.free as i64,
            "peak" => counts.peak as i64,
            "evicted" => counts.evicted as i64,
            "shots_dropped" => counts.shots_dropped as i64,
        }
    }

    #[func(rename = _end_tick)]
    fn end_tick(&mut self) {
        if let State::Running(running) = &mut self.state {
            running.poses.end_tick();
        }
    }
}

impl TracerlineClient {
    fn space(&self) -> Fallible<Space> {
        Space::of(&self.base(), self.collision_mask, self.level_bounds)
    }
}
