//! The poses on screen that this player's own shots are tested against.
//!
//! Copying every hitbox in every frame would be a third of a client's time. So of most targets only the place is kept,
//! and the hitboxes are read of those that are near to a shot, or lately were.

use glam::{DVec3, Vec3A};

use crate::base::by_id::{find_by_id, sort_by_id};
use crate::base::error::Error;
use crate::base::id::ActorId;
use crate::base::limits;
use crate::base::prefetch::prefetch;
use crate::model::target::Target;
use crate::rewind::history::History;

/// Enough frames of poses to reach back to a shot that was fired between two.
const SECONDS: f64 = 0.01;
/// A target that was near to a shot is read for this long, since the next shot will come its way too.
const ATTENTION: f64 = 0.5;
/// With more corridors than this, testing each costs more than reading every target.
const MAX_CORRIDORS: usize = 32;
/// Each target's reach is measured again in its turn, once in so many frames.
const MEASURE_EVERY: usize = 32;
const UNSEEN: u32 = u32::MAX;

/// Where one of this player's pellets may be in this frame and the next. It is loose, so 32 bits will do.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Corridor {
    shooter: ActorId,
    from: Vec3A,
    span: Vec3A,
    /// The span over its squared length.
    along: Vec3A,
    width: f32,
}

impl Corridor {
    #[inline]
    pub fn new(shooter: ActorId, from: DVec3, span: DVec3, width: f64) -> Self {
        let (from, span) = (from.as_vec3a(), span.as_vec3a());
        let width = width as f32 + 1e-6 * (from.abs() + span.abs()).max_element();
        Self { shooter, from, span, along: span / (span.length_squared() + 1e-12), width }
    }

    #[inline]
    fn passes(&self, position: Vec3A, margin: f32) -> bool {
        let offset = position - self.from;
        let fraction = offset.dot_into_vec(self.along).max(Vec3A::ZERO).min(Vec3A::ONE);
        (offset - self.span * fraction).length_squared() <= (margin + self.width) * (margin + self.width)
    }
}

/// What is kept of every target, as it was in the last frame.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct TargetPlace {
    id: ActorId,
    life: u32,
    position: DVec3,
    rotation: [f32; 4],
    /// How many it had, or `UNSEEN` if it was not there.
    hitboxes: u32,
    /// How far they reached from its position, when that was last measured.
    reach: f32,
    read_until: f64,
}

/// A target of this frame whose hitboxes are read or measured.
#[derive(Clone, Copy, Debug)]
struct Reading {
    index: usize,
    reach: f32,
    read_until: f64,
}

#[derive(Debug)]
pub(crate) struct Poses {
    pub history: History,
    corridors: Vec<Corridor>,
    /// In the order of the frame's targets.
    places: Vec<TargetPlace>,
    spare_places: Vec<TargetPlace>,
    readings: Vec<Reading>,
    frames: usize,
}

impl Poses {
    pub fn new() -> Result<Self, Error> {
        Ok(Self {
            history: History::new(SECONDS)?,
            corridors: Vec::with_capacity(MAX_CORRIDORS + 1),
            places: Vec::with_capacity(256),
            spare_places: Vec::with_capacity(256),
            readings: Vec::with_capacity(256),
            frames: 0,
        })
    }

    pub fn clear(&mut self) {
        self.history.clear();
        self.places.clear();
    }

    pub fn prefetch(&self) {
        prefetch(&self.places);
        prefetch(&self.corridors);
        prefetch(&self.readings);
        self.history.prefetch();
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
        if !self.places.iter().map(|place| place.id).eq(targets.iter().map(|target| target.id)) {
            self.rearrange(targets)?;
        }
        self.choose(time, targets)?;
        let near = self.readings.iter().filter(|reading| time <= reading.read_until).map(|reading| reading.index);
        self.history.stage(time, near.clone().map(|index| &targets[index]), targets)?;
        if self.history.newest_time().is_some_and(|newest| time <= newest) {
            return Ok(());
        }
        self.history.forget_before(time - SECONDS);
        for index in near.filter(|&index| self.places[index].hitboxes != UNSEEN) {
            let TargetPlace { life, position, rotation, .. } = self.places[index];
            self.history.fill_in(&Target { life, position: position.into(), rotation, ..targets[index] });
        }
        self.history.commit();
        for (place, target) in self.places.iter_mut().zip(targets) {
            (place.life, place.position, place.rotation) = (target.life, target.position.into(), target.rotation);
        }
        for &Reading { index, reach, read_until } in &self.readings {
            let place = &mut self.places[index];
            (place.hitboxes, place.reach, place.read_until) = (targets[index].hitboxes.len() as u32, reach, read_until);
        }
        self.frames += 1;
        Ok(())
    }

    /// Puts the places in the targets' order, after some have come, gone or moved in the list.
    #[inline(never)]
    fn rearrange(&mut self, targets: &[Target<'_>]) -> Result<(), Error> {
        let (position, rotation, read_until) = (DVec3::ZERO, [0.0; 4], f64::NEG_INFINITY);
        let unseen =
            |id: ActorId| TargetPlace { id, life: 0, position, rotation, hitboxes: UNSEEN, reach: 0.0, read_until };
        let by_id = &mut self.spare_places;
        by_id.clear();
        by_id.extend(targets.iter().map(|target| unseen(target.id)));
        sort_by_id(by_id, |place| place.id)?;
        for known in &self.places {
            if let Ok(index) = by_id.binary_search_by_key(&known.id, |place| place.id) {
                by_id[index] = *known;
            }
        }
        self.places.clear();
        let find = |(index, target): (usize, &Target<'_>)| find_by_id(by_id, target.id, index, |place| place.id);
        self.places.extend(targets.iter().enumerate().filter_map(find));
        Ok(())
    }

    #[inline]
    fn choose(&mut self, time: f64, targets: &[Target<'_>]) -> Result<(), Error> {
        self.readings.clear();
        for (index, (target, before)) in targets.iter().zip(&self.places).enumerate() {
            let position = limits::position("a target's position", target.position)?;
            let measures =
                before.hitboxes != target.hitboxes.len() as u32 || (index + self.frames).is_multiple_of(MEASURE_EVERY);
            let reach = if measures { target.reach()? } else { before.reach };
            let mut read_until = before.read_until;
            if !self.corridors.is_empty() {
                let moved = if before.hitboxes == UNSEEN { DVec3::ZERO } else { before.position - position };
                // This allows for what its limbs do between two measurements.
                let margin = 1.25 * reach + 0.5 + 2.0 * moved.abs().element_sum() as f32;
                let position = position.as_vec3a();
                let passes = |corridor: &Corridor| corridor.passes(position, margin) || corridor.shooter == target.id;
                if self.corridors.len() > MAX_CORRIDORS
                    || target.material.is_some()
                    || self.corridors.iter().any(passes)
                {
                    read_until = time + ATTENTION;
                }
            }
            if measures || time <= read_until {
                self.readings.push(Reading { index, reach, read_until });
            }
        }
        Ok(())
    }
}
