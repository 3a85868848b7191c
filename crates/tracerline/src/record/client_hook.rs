//! Copies a client's own shots to a recording, with the poses that it drew near them.

use std::ops::Range;

use glam::{DVec3, Vec3};

use crate::base::id::ActorId;
use crate::client::effect::{Effect, Impact, Struck};
use crate::client::pool::TracerPool;
use crate::client::pool::frame::Frame;
use crate::geometry::segment::nearest_on_segment;
use crate::geometry::shape::{Hitbox, Shape};
use crate::model::shot::Shot;
use crate::model::target::Target;
use crate::record::chunk::Tag;
use crate::record::poses::Precision;
use crate::record::recorder::Recorder;

/// A target is recorded while one of this player's pellets is this near to its hitboxes, in metres.
const NEAR: f64 = 1.5;
/// Or this near to the line on which one would have gone on through cover, for this many metres.
const BEHIND_COVER: f64 = 10.0;

#[derive(Debug)]
pub(crate) struct ClientHook {
    recorder: Recorder,
    frames: u64,
    /// A pellet passes a target between two frames, so the frame before is kept in case it is needed.
    last: KeptFrame,
    /// The shots that no frame has drawn yet.
    fired: Vec<Shot>,
    stretches: Vec<(DVec3, DVec3)>,
    near: Vec<ActorId>,
    was_near: Vec<ActorId>,
}

#[derive(Debug, Default)]
struct KeptFrame {
    time: f64,
    targets: Vec<(Target<'static>, Range<usize>)>,
    hitboxes: Vec<Hitbox>,
    written: Vec<ActorId>,
}

impl ClientHook {
    pub fn new(recorder: &Recorder) -> Self {
        Self {
            recorder: recorder.clone(),
            frames: 0,
            last: KeptFrame { written: Vec::with_capacity(256), ..KeptFrame::default() },
            fired: Vec::with_capacity(64),
            stretches: Vec::with_capacity(256),
            near: Vec::with_capacity(256),
            was_near: Vec::with_capacity(256),
        }
    }

    pub fn is_running(&self) -> bool {
        self.recorder.is_running()
    }

    pub fn fired(&mut self, shot: &Shot, pool: &TracerPool) {
        self.recorder.write(Tag::Fired, &(shot, pool.weapons().known(shot.weapon()).fingerprint));
        if self.fired.len() < self.fired.capacity() {
            self.fired.push(*shot);
        }
    }

    pub fn drew(&mut self, viewer: ActorId, frame: &Frame<'_>, pool: &TracerPool) {
        self.follow_pellets(viewer, frame, pool);
        std::mem::swap(&mut self.near, &mut self.was_near);
        self.near.clear();
        if !self.stretches.is_empty() {
            let passed = frame.targets.iter().filter(|target| target.id != viewer && is_near(target, &self.stretches));
            self.near.extend(passed.map(|target| target.id));
        }

        let last = &mut self.last;
        let before = (last.targets.iter())
            .filter(|(target, _)| self.near.contains(&target.id) && !last.written.contains(&target.id))
            .map(|(target, hitboxes)| Target { hitboxes: &last.hitboxes[hitboxes.clone()], ..*target });
        if before.clone().next().is_some() {
            self.recorder.write_poses(Tag::Drawn, Precision::Drawn, &(viewer, self.frames, last.time), before);
        }
        self.frames += 1;
        let wanted = |target: &Target<'_>| self.near.contains(&target.id) || self.was_near.contains(&target.id);
        let now = frame.targets.iter().copied().filter(wanted);
        last.keep(frame, now.clone());
        if !last.written.is_empty() {
            self.recorder.write_poses(Tag::Drawn, Precision::Drawn, &(viewer, self.frames, frame.view_time), now);
        }
        self.recorder.flush_if_due(frame.view_time);
    }

    /// Finds the stretches that this player's pellets have flown since the last frame.
    fn follow_pellets(&mut self, viewer: ActorId, frame: &Frame<'_>, pool: &TracerPool) {
        self.stretches.clear();
        let (elapsed, world) = (frame.view_time - self.last.time, |at: Vec3| at.as_dvec3() + DVec3::from(frame.origin));
        for tracer in pool.tracers().iter().filter(|tracer| tracer.own) {
            let head = Vec3::from(tracer.head);
            let behind = head - Vec3::from(tracer.velocity) * tracer.age.min(elapsed as f32);
            let fresh = self.fired.iter().find(|shot| shot.id() == tracer.source.shot);
            self.stretches.push((fresh.map_or(world(behind), |shot| shot.origin().into()), world(head)));
        }
        self.fired.clear();
        for effect in pool.effects() {
            if let Effect::Impact(Impact { source, at, struck, predicted, .. }) = *effect
                && source.shot.shooter == viewer
            {
                // Whoever stood behind the cover is what the player asks about.
                let tracer = pool.tracers().iter().find(|tracer| tracer.source == source);
                let blocked = tracer.filter(|_| !matches!(struck, Struck::Target(_)));
                let heading = blocked.map_or(Vec3::ZERO, |tracer| Vec3::from(tracer.velocity).normalize_or_zero());
                self.stretches.push((at.into(), DVec3::from(at) + heading.as_dvec3() * BEHIND_COVER));
                if let (Struck::Target(target), true) = (struck, predicted) {
                    self.recorder.write(Tag::PredictedHit, &(source.shot, source.pellet, target));
                }
            }
        }
    }
}

impl KeptFrame {
    fn keep<'a>(&mut self, frame: &Frame<'_>, written: impl Iterator<Item = Target<'a>>) {
        self.time = frame.view_time;
        self.written.clear();
        self.written.extend(written.map(|target| target.id));
        self.targets.clear();
        self.hitboxes.clear();
        for target in frame.targets {
            let Target { id, position, rotation, eye, life, team, teleported, material, rides, hitboxes } = *target;
            let bare = Target { id, position, rotation, eye, life, team, teleported, material, rides, hitboxes: &[] };
            self.targets.push((bare, self.hitboxes.len()..self.hitboxes.len() + hitboxes.len()));
            self.hitboxes.extend_from_slice(hitboxes);
        }
    }
}

fn is_near(target: &Target<'_>, stretches: &[(DVec3, DVec3)]) -> bool {
    let length = |vector: [f32; 3]| Vec3::from(vector).length();
    let arms = target.hitboxes.iter().map(|hitbox| match hitbox.shape {
        Shape::Sphere { center, radius } => length(center) + radius,
        Shape::Capsule { a, b, radius } => length(a).max(length(b)) + radius,
        Shape::Cuboid { center, half, .. } => length(center) + length(half),
    });
    let (position, reach) = (DVec3::from(target.position), f64::from(arms.fold(0.0, f32::max)) + NEAR);
    stretches
        .iter()
        .any(|&(from, to)| nearest_on_segment(position, from, to).distance_squared(position) <= reach * reach)
}
