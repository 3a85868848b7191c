//! A fixed pool of flat marks.

use std::collections::VecDeque;

use bevy::ecs::system::SystemParam;
use bevy::math::Affine3A;
use bevy::prelude::*;
use tracerline::Source;

use super::atlas::Cell;
use super::batch::Batch;
use super::{Decal, DecalShape};
use crate::space::Places;
use crate::{Cover, Impact, Life, LocalPlayer, TracerlineClient};

/// How far a decal stands off its surface, in metres.
const LIFT: f32 = 0.012;
/// The furthest from an actor's hitboxes that it gets a decal, in metres.
const REACH: f32 = 0.15;
/// It fades over its last moments, in seconds.
const FADE: f32 = 1.0;

#[derive(SystemParam)]
pub(super) struct Anchors<'w, 's> {
    places: Places<'w, 's>,
    states: Query<'w, 's, (Option<&'static Life>, Has<Cover>)>,
    players: Query<'w, 's, (), With<LocalPlayer>>,
    client: Res<'w, TracerlineClient>,
}

/// A decal goes when this changes: whether its anchor is in the same life, alive, and still cover.
type State = (Option<(u32, bool)>, bool);

impl Anchors<'_, '_> {
    /// An actor may have moved on since the impact, or died, and its decal would hang in the air.
    fn has_left(&self, entity: Entity, at: Vec3) -> bool {
        let poses = &self.client.poses;
        let pose = poses.actors.iter().find(|pose| pose.entity == entity);
        pose.is_some_and(|pose| poses.forms(pose).all(|form| form.distance(at) > REACH))
    }

    fn state(&self, entity: Entity) -> Option<State> {
        let (life, cover) = self.states.get(entity).ok()?;
        Some((life.map(|life| (life.number(), life.is_alive())), cover))
    }
}

#[derive(Debug)]
struct Mark {
    look: Decal,
    anchor: Entity,
    state: State,
    /// Relative to its anchor.
    place: Affine3A,
    age: f32,
    source: Source,
    impact: Vec3,
}

#[derive(Debug)]
pub(super) struct Decals {
    live: VecDeque<Mark>,
    capacity: usize,
}

impl Decals {
    pub fn new(capacity: usize) -> Self {
        let capacity = capacity.min(1 << 20);
        Self { live: VecDeque::with_capacity(capacity), capacity }
    }

    pub fn usage(&self) -> (usize, usize) {
        (self.live.len(), self.capacity)
    }

    pub fn age(&mut self, seconds: f32, anchors: &Anchors) {
        self.live.retain_mut(|mark| {
            mark.age += seconds;
            mark.age < mark.look.life && anchors.state(mark.anchor) == Some(mark.state)
        });
    }

    pub fn add(&mut self, look: &Decal, impact: &Impact, anchors: &Anchors) {
        // One on this player's own body would hang before its camera.
        let Some(anchor) = impact.struck.filter(|&struck| !anchors.players.contains(struck)) else { return };
        let Some((state, above)) = anchors.state(anchor).zip(anchors.places.of(anchor)) else { return };
        if self.capacity == 0 || anchors.has_left(anchor, impact.at) {
            return;
        }
        if self.live.len() == self.capacity {
            self.live.pop_front();
        }
        let spin = Quat::from_rotation_z(100.0 * impact.at.element_sum().fract());
        let facing = Quat::from_rotation_arc(Vec3::Z, impact.normal.normalize_or(Vec3::Y)) * spin;
        let place = above.inverse() * Affine3A::from_rotation_translation(facing, impact.at + impact.normal * LIFT);
        self.live.push_back(Mark {
            look: *look,
            anchor,
            state,
            place,
            age: 0.0,
            source: impact.source,
            impact: impact.at,
        });
    }

    pub fn retract(&mut self, source: &Source, at: Vec3) {
        self.live
            .retain(|mark| (mark.source.shot, mark.source.pellet, mark.impact) != (source.shot, source.pellet, at));
    }

    pub fn draw(&self, anchors: &Anchors, batch: &mut Batch) {
        for Mark { look, anchor, place, age, .. } in &self.live {
            let Some(place) = anchors.places.of(*anchor).map(|above| above * *place) else { continue };
            let cell = match look.shape {
                DecalShape::Hole => Cell::Hole,
                DecalShape::Crack => Cell::Crack,
                DecalShape::Splat => Cell::Splat,
            };
            let half = |axis: Vec3| place.transform_vector3(axis * 0.5 * look.size);
            let color = look.color.with_alpha(look.color.alpha * ((look.life - age) / FADE).min(1.0));
            batch.quad(place.translation.into(), half(Vec3::X), half(Vec3::Y), cell, color);
        }
    }
}
