//! A running client's frame: reading the screen's poses, drawing, and what comes of it.

use glam::DVec3;
use godot::classes::object::ConnectFlags;
use godot::prelude::*;
use tracerline::{Client, Frame, History, Material, Ray, TargetPose};

use crate::actor::Side;
use crate::batch::TracerlineBatch;
use crate::convert::{array, vector};
use crate::engine::Interpolation;
use crate::event::TracerlineEvent;
use crate::facts::{Screen, effect_signal};
use crate::failure::Fallible;
use crate::half::{Running, batched};
use crate::level::{Space, tree_of};
use crate::own_shots::{Corridor, OwnShots};
use crate::place::Between;
use crate::streaks::Streaks;

pub struct View {
    pub client: Client,
    pub own: OwnShots,
    pub streaks: Streaks,
    /// The view time of the last trace, until there may be more to trace.
    pub traced_at: Option<f64>,
    interpolation: Option<Interpolation>,
    follows_ticks: bool,
    /// By slot, while anyone listens to `release`.
    last_heads: Vec<[f32; 3]>,
    /// The poses that `pick` last tested.
    picked: History,
}

impl View {
    pub fn new(client: Client) -> Fallible<Self> {
        Ok(Self {
            client,
            own: OwnShots::new(),
            streaks: Streaks::new(),
            traced_at: None,
            interpolation: Interpolation::find(),
            follows_ticks: false,
            last_heads: Vec::new(),
            picked: History::new(0.0)?,
        })
    }

    fn side(&mut self, node: &Gd<Node>) -> Fallible<Side> {
        let mut tree = tree_of(node)?;
        let between = Between::now(&tree, self.interpolation);
        if between.is_some() && !std::mem::replace(&mut self.follows_ticks, true) {
            let end_tick = node.callable("_end_tick");
            if !tree.is_connected("physics_frame", &end_tick) {
                // Deferred, it comes after every node's `_physics_process`.
                tree.connect_flags("physics_frame", &end_tick, ConnectFlags::DEFERRED);
            }
        }
        Ok(Side::Client { between, player: self.client.id() })
    }
}

impl Running<View> {
    pub fn trace(&mut self, view_time: f64, space: Space) -> Fallible {
        self.core.client.trace(view_time, &mut self.physics.level(space, &self.poses.bodies, &self.names))?;
        self.core.traced_at = Some(view_time);
        Ok(())
    }

    pub fn read_for_frame(&mut self, node: &Gd<Node>, view_time: f64) -> Fallible {
        let side = self.core.side(node)?;
        let View { client, own, .. } = &mut self.core;
        own.begin_frame(client, view_time);
        self.poses.read(node, side, self.names.get_mut(), |actor| own.matters(actor))
    }

    /// Draws the poses that were read, and makes an object for each effect that someone listens to.
    pub fn update(&mut self, node: &Gd<Node>, view_time: f64, body_time: f64, listener: Option<[f64; 3]>) -> Fallible {
        let Self { core: View { client, own, last_heads, traced_at, .. }, names, poses, listeners, outbox, .. } = self;
        let names = names.get_mut();
        listeners.forget();
        if listeners.any(node, "release", names) {
            last_heads.resize(client.pool_counts().capacity, [0.0; 3]);
            client.tracers().iter().for_each(|tracer| last_heads[tracer.handle.slot as usize] = tracer.head);
        }
        *traced_at = None;
        poses.lend(|targets, muzzles| {
            let mut frame = Frame::new(view_time, targets);
            (frame.body_time, frame.muzzles, frame.listener) = (body_time, muzzles, listener);
            client.update(&frame)
        })?;
        poses.mark_taken();
        own.end_frame(client);

        let mut screen = Screen { client, own, last_heads, poses, names };
        for effect in client.effects() {
            if let Some(signal) = effect_signal(effect).filter(|signal| listeners.any(node, signal, screen.names)) {
                let event = TracerlineEvent::of(&screen.facts(effect), screen.names);
                outbox.push(node.instance_id(), screen.names.word(signal), [event]);
            }
        }
        poses.fault()
    }

    pub fn batch(&mut self, signal: &StringName) -> Fallible<Gd<TracerlineBatch>> {
        let Self { core: View { client, own, last_heads, .. }, names, poses, batcher, .. } = self;
        let names = names.get_mut();
        let signal = batched(&["muzzle", "impact", "retract", "blast", "near_miss", "confirm"], signal, names)?;
        let mut screen = Screen { client, own, last_heads, poses, names };
        let effects = client.effects().iter().filter(|effect| effect_signal(effect) == Some(signal));
        batcher.gather(effects.map(|effect| screen.facts(effect)));
        Ok(batcher.batch(names))
    }

    pub fn pick(
        &mut self,
        node: &Gd<Node>,
        space: Option<Space>,
        ends: [Vector3; 2],
        shooter: i64,
    ) -> Fallible<Vector3> {
        let [from, to] = ends.map(|end| DVec3::from(array(end)));
        let (direction, length) = (to - from).normalize_and_length();
        let mut ray = Ray::new(from.into(), direction.into(), length);
        let corridor = Corridor { from: from.as_vec3a(), span: (to - from).as_vec3a(), width: 0.0 };
        let side = self.core.side(node)?;
        self.poses.read(node, side, self.names.get_mut(), |actor| corridor.passes(actor))?;

        let history = &mut self.core.picked;
        let time = history.newest_time().map_or(0.0, |newest| newest + 1.0);
        self.poses.lend(|targets, _| history.record(time, targets))?;
        let is_solid =
            |pose: &TargetPose<'_>| i64::from(pose.id().0) != shooter && pose.material() != Some(Material::FIELD);
        if let Some(hit) = history.cast_ray(ray, 0.0, time, is_solid)? {
            ray.length = hit.distance;
        }
        let mut level = space.map(|space| self.physics.level(space, &self.poses.bodies, &self.names));
        let distance = level.as_mut().and_then(|level| level.nearest(&ray)).map_or(ray.length, |hit| hit.distance);
        Ok(vector((from + direction * distance).into()))
    }
}
