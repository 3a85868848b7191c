//! Copies a client's own shots to a recording, with the poses that it drew near them.

use std::ops::Range;

use glam::{DVec3, Vec3};

use crate::base::id::ActorId;
use crate::base::quantise::Point;
use crate::client::effect::{Effect, Impact, Struck};
use crate::client::pool::TracerPool;
use crate::client::pool::frame::Frame;
use crate::geometry::segment::nearest_on_segment;
use crate::geometry::shape::{Hitbox, Shape};
use crate::model::contact::Outcome;
use crate::model::shot::Shot;
use crate::model::target::Target;
use crate::record::chunk::Tag;
use crate::record::poses::Precision;
use crate::record::recorder::Recorder;

/// A target is recorded while one of this player's pellets is this near to its hitboxes, in metres.
const NEAR: f64 = 1.5;
/// Or this near to the line on which one would have gone on through cover, for this many metres.
const BEHIND_COVER: f64 = 10.0;

/// A client's side of a recording.
#[derive(Debug)]
pub(crate) struct ClientHook {
    recorder: Recorder,
    /// The number of `last`. Frames count from 1.
    frame_number: u64,
    /// A pellet passes a target between two frames, so the frame before is kept in case it is needed.
    last: KeptFrame,
    /// The shots that no frame has drawn yet. It never grows: a shot with no room is followed from its tracer alone.
    fired: Vec<Shot>,
    /// What this player's pellets have flown since the last frame, each from one point to another.
    segments: Vec<(DVec3, DVec3)>,
    /// The targets near those segments.
    near: Vec<ActorId>,
    /// The same for the frame before. They are written once more, so that a pass has a pose on either side.
    was_near: Vec<ActorId>,
}

/// A copy of a frame's targets.
#[derive(Debug, Default)]
struct KeptFrame {
    time: f64,
    /// Each without its hitboxes, and with their place in `hitboxes`.
    targets: Vec<(Target<'static>, Range<usize>)>,
    hitboxes: Vec<Hitbox>,
    /// Those that are in the recording already.
    written: Vec<ActorId>,
}

impl ClientHook {
    pub fn new(recorder: &Recorder) -> Self {
        Self {
            recorder: recorder.clone(),
            frame_number: 0,
            last: KeptFrame { written: Vec::with_capacity(256), ..KeptFrame::default() },
            fired: Vec::with_capacity(64),
            segments: Vec::with_capacity(256),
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
        self.segments.clear();
        self.follow_tracers(frame, pool);
        self.follow_impacts(viewer, pool);
        self.find_near(viewer, frame);
        self.complete_last_frame(viewer);
        self.write_frame(viewer, frame);
        self.recorder.flush_if_due(frame.view_time);
    }

    /// Adds the segments that this player's tracers have flown since the last frame.
    fn follow_tracers(&mut self, frame: &Frame<'_>, pool: &TracerPool) {
        let elapsed = (frame.view_time - self.last.time) as f32;
        let origin = DVec3::from(frame.origin);
        for tracer in pool.tracers().iter().filter(|tracer| tracer.own) {
            let head = Vec3::from(tracer.head);
            let from = match self.fired.iter().find(|shot| shot.id() == tracer.source.shot) {
                Some(just_fired) => just_fired.origin().into(),
                None => origin + (head - Vec3::from(tracer.velocity) * tracer.age.min(elapsed)).as_dvec3(),
            };
            self.segments.push((from, origin + head.as_dvec3()));
        }
        self.fired.clear();
    }

    /// Adds a segment for each impact of this player's pellets, and writes down the hits and stops that were predicted.
    fn follow_impacts(&mut self, viewer: ActorId, pool: &TracerPool) {
        for effect in pool.effects() {
            let Effect::Impact(Impact { source, at, struck, outcome, predicted, .. }) = *effect else { continue };
            if source.shot.shooter != viewer {
                continue;
            }
            let at = DVec3::from(at);
            if let Struck::Target(target) = struck {
                self.segments.push((at, at));
                if predicted {
                    self.recorder.write(Tag::PredictedHit, &(source.shot, source.pellet, target));
                }
            } else {
                if predicted && outcome != Outcome::Pierced {
                    let mover = if let Struck::Mover { id, .. } = struck { Some(id) } else { None };
                    let place = (source.shot, source.pellet, Point::nearest(at));
                    self.recorder.write(Tag::PredictedStop, &(place, struck.material(), mover));
                }
                // Whoever stood behind the cover is what the player asks about.
                let tracer = pool.tracers().iter().find(|tracer| tracer.source == source);
                let heading = tracer.map_or(Vec3::ZERO, |tracer| Vec3::from(tracer.velocity).normalize_or_zero());
                self.segments.push((at, at + heading.as_dvec3() * BEHIND_COVER));
            }
        }
    }

    fn find_near(&mut self, viewer: ActorId, frame: &Frame<'_>) {
        std::mem::swap(&mut self.near, &mut self.was_near);
        self.near.clear();
        if !self.segments.is_empty() {
            let passed = frame.targets.iter().filter(|target| target.id != viewer && is_near(target, &self.segments));
            self.near.extend(passed.map(|target| target.id));
        }
    }

    /// Writes the last frame's poses of the targets that a pellet has only now come near.
    fn complete_last_frame(&self, viewer: ActorId) {
        let last = &self.last;
        let missing = (last.targets.iter())
            .filter(|(target, _)| self.near.contains(&target.id) && !last.written.contains(&target.id))
            .map(|(target, hitboxes)| Target { hitboxes: &last.hitboxes[hitboxes.clone()], ..*target });
        if missing.clone().next().is_some() {
            self.recorder.write_poses(Tag::Drawn, Precision::Drawn, &(viewer, self.frame_number, last.time), missing);
        }
    }

    fn write_frame(&mut self, viewer: ActorId, frame: &Frame<'_>) {
        self.frame_number += 1;
        let wanted = (frame.targets.iter().copied())
            .filter(|target| self.near.contains(&target.id) || self.was_near.contains(&target.id));
        self.last.keep(frame, wanted.clone());
        if !self.last.written.is_empty() {
            let head = (viewer, self.frame_number, frame.view_time);
            self.recorder.write_poses(Tag::Drawn, Precision::Drawn, &head, wanted);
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

/// Whether a segment comes within `NEAR` of a sphere that holds all the target's hitboxes.
fn is_near(target: &Target<'_>, segments: &[(DVec3, DVec3)]) -> bool {
    let position = DVec3::from(target.position);
    let reach = f64::from(target.hitboxes.iter().map(reach_of).fold(0.0, f32::max)) + NEAR;
    segments
        .iter()
        .any(|&(from, to)| nearest_on_segment(position, from, to).distance_squared(position) <= reach * reach)
}

/// No part of the hitbox is further than this from its target's position.
fn reach_of(hitbox: &Hitbox) -> f32 {
    let length = |vector: [f32; 3]| Vec3::from(vector).length();
    match hitbox.shape {
        Shape::Sphere { center, radius } => length(center) + radius,
        Shape::Capsule { a, b, radius } => length(a).max(length(b)) + radius,
        Shape::Cuboid { center, half, .. } => length(center) + length(half),
    }
}
