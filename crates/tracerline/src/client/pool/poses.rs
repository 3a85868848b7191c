//! The poses on screen that this player's own shots are tested against.
//!
//! Copying every hitbox in every frame would be a third of a client's time. So of most targets only the place is kept,
//! and the hitboxes are read of those that are near to a shot, or lately were.

use glam::DVec3;

use crate::flight::nearest_on_segment;
use crate::store::{find_by_id, sort_by_id};
use crate::{ActorId, Error, History, Target, limits};

/// Enough frames of poses to reach back to a shot that was fired between two.
const SECONDS: f64 = 0.01;
/// A target that was near to a shot is read for this long, since the next shot will come its way too.
const ATTENTION: f64 = 0.5;
/// With more corridors than this, testing each costs more than reading every target.
const MAX_CORRIDORS: usize = 32;

/// Where one of this player's pellets may be in this frame and the next.
#[derive(Clone, Copy, Debug)]
pub(super) struct Corridor {
    pub shooter: ActorId,
    pub from: DVec3,
    pub to: DVec3,
    pub width: f64,
}

/// What is kept of every target.
#[derive(Clone, Copy, Debug)]
struct Place {
    id: ActorId,
    life: u32,
    position: DVec3,
    rotation: [f32; 4],
    hitboxes: u32,
    /// How far they reached from its position, when that was last measured.
    reach: f32,
    read_until: f64,
}

#[derive(Debug)]
pub(super) struct Poses {
    pub history: History,
    corridors: Vec<Corridor>,
    /// The last frame's, by id.
    places: Vec<Place>,
    next_places: Vec<Place>,
    /// The indices of this frame's targets that are read.
    near: Vec<u32>,
    frames: usize,
}

impl Poses {
    pub fn new() -> Result<Self, Error> {
        let places = || Vec::with_capacity(256);
        let (history, corridors) = (History::new(SECONDS)?, Vec::with_capacity(MAX_CORRIDORS + 1));
        Ok(Self {
            history,
            corridors,
            places: places(),
            next_places: places(),
            near: Vec::with_capacity(256),
            frames: 0,
        })
    }

    pub fn clear(&mut self) {
        self.history.clear();
        self.places.clear();
    }

    /// The poses of a frame whose view time stands still are only checked.
    pub fn take(
        &mut self,
        time: f64,
        targets: &[Target<'_>],
        corridors: impl Iterator<Item = Corridor>,
    ) -> Result<(), Error> {
        self.corridors.clear();
        self.corridors.extend(corridors.take(MAX_CORRIDORS + 1));
        self.choose(time, targets)?;
        let near = self.near.iter().map(|&index| &targets[index as usize]);
        self.history.stage(time, near.clone(), targets)?;
        if self.history.newest_time().is_none_or(|newest| time > newest) {
            self.history.forget_before(time - SECONDS);
            for (index, target) in self.near.iter().zip(near) {
                if let Some(&Place { life, position, rotation, .. }) = find(&self.places, *index as usize, target.id) {
                    self.history.fill_in(&Target { life, position: position.into(), rotation, ..*target });
                }
            }
            self.history.commit();
            std::mem::swap(&mut self.places, &mut self.next_places);
            self.frames += 1;
        }
        Ok(())
    }

    fn choose(&mut self, time: f64, targets: &[Target<'_>]) -> Result<(), Error> {
        self.near.clear();
        self.next_places.clear();
        for (index, target) in targets.iter().enumerate() {
            let position = limits::position("a target's position", target.position)?;
            let (before, hitboxes) = (find(&self.places, index, target.id), target.hitboxes.len() as u32);
            // Each is measured again in its turn, and the margin below allows for what it does in between.
            let measured =
                before.filter(|before| before.hitboxes == hitboxes && !(index + self.frames).is_multiple_of(32));
            let reach = measured.map_or_else(|| target.reach(), |before| Ok(before.reach))?;
            let mut read_until = before.map_or(f64::NEG_INFINITY, |before| before.read_until);
            if !self.corridors.is_empty() {
                let moved = before.map_or(0.0, |before| (before.position - position).abs().element_sum());
                let margin = 1.25 * f64::from(reach) + 0.5 + 2.0 * moved;
                let passes = |corridor: &Corridor| {
                    let gap = nearest_on_segment(position, corridor.from, corridor.to).distance_squared(position);
                    gap <= (margin + corridor.width) * (margin + corridor.width) || corridor.shooter == target.id
                };
                if self.corridors.len() > MAX_CORRIDORS
                    || target.material.is_some()
                    || self.corridors.iter().any(passes)
                {
                    read_until = time + ATTENTION;
                }
            }
            if time <= read_until {
                self.near.push(index as u32);
            }
            let (id, life, rotation) = (target.id, target.life, target.rotation);
            self.next_places.push(Place { id, life, position, rotation, hitboxes, reach, read_until });
        }
        sort_by_id(&mut self.next_places, |place| place.id)
    }
}

#[inline]
fn find(places: &[Place], guess: usize, id: ActorId) -> Option<&Place> {
    find_by_id(places, id, guess, |place| place.id)
}
