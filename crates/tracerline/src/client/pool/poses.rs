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
const HISTORY_SECONDS: f64 = 0.01;
/// A target that was near to a shot is read for this long, since the next shot will come its way too.
const KEEP_READING: f64 = 0.5;
/// With more corridors than this, testing each costs more than reading every target.
const MAX_CORRIDORS: usize = 32;
/// Each target's reach is measured again in its turn, once in so many frames.
const MEASURE_EVERY: usize = 32;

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
        let from = from.as_vec3a();
        let span = span.as_vec3a();
        // The extra width covers the rounding to 32 bits.
        let width = width as f32 + 1e-6 * (from.abs() + span.abs()).max_element();
        Self { shooter, from, span, along: span / (span.length_squared() + 1e-12), width }
    }

    /// It runs for every target in every frame, so it is `nearest_fraction` in vector lanes, with no division.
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
    /// How many it had. `None` if it was not there, and then only its id means anything.
    hitboxes: Option<u16>,
    /// How far they reached from its position, when that was last measured.
    reach: f32,
    /// Its hitboxes are read in every frame up to this view time.
    read_until: f64,
}

impl TargetPlace {
    fn unseen(id: ActorId) -> Self {
        let read_until = f64::NEG_INFINITY;
        Self { id, life: 0, position: DVec3::ZERO, rotation: [0.0; 4], hitboxes: None, reach: 0.0, read_until }
    }
}

/// A target of this frame whose hitboxes are read or measured.
#[derive(Clone, Copy, Debug)]
struct Reading {
    /// Among the frame's targets.
    index: usize,
    reach: f32,
    read_until: f64,
}

#[derive(Debug)]
pub(crate) struct ScreenPoses {
    /// The last few frames of the targets that are read.
    pub history: History,
    /// This frame's. One more than [`MAX_CORRIDORS`] stands for any number.
    corridors: Vec<Corridor>,
    /// In the order of the frame's targets.
    places: Vec<TargetPlace>,
    /// Room for putting them in another order.
    spare_places: Vec<TargetPlace>,
    readings: Vec<Reading>,
    /// How many have been kept. It says whose turn it is to be measured.
    frames: usize,
}

impl ScreenPoses {
    pub fn new() -> Result<Self, Error> {
        Ok(Self {
            history: History::new(HISTORY_SECONDS)?,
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

    /// Where the last frame had the target that now stands at `index`, in this life.
    pub fn last_position(&self, target: &Target<'_>, index: usize) -> Option<DVec3> {
        let is_it = |place: &&TargetPlace| place.id == target.id;
        let place = self.places.get(index).filter(is_it).or_else(|| self.places.iter().find(is_it))?;
        (place.hitboxes.is_some() && place.life == target.life && !target.teleported).then_some(place.position)
    }

    /// Checks and keeps a frame's poses. Those of a frame whose view time stands still are only checked.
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
        self.choose_readings(time, targets)?;
        let near = self.readings.iter().filter(|reading| time <= reading.read_until).map(|reading| reading.index);
        self.history.stage(time, near.clone().map(|index| &targets[index]), targets)?;
        if self.history.newest_time().is_some_and(|newest| time <= newest) {
            return Ok(());
        }
        self.history.forget_before(time - HISTORY_SECONDS);
        // A target that was not read in the last frame is filled in there, with this frame's limbs at its old place.
        for index in near.filter(|&index| self.places[index].hitboxes.is_some()) {
            let TargetPlace { life, position, rotation, .. } = self.places[index];
            self.history.fill_in(&Target { life, position: position.into(), rotation, ..targets[index] });
        }
        self.history.commit();
        self.keep_places(targets);
        self.frames += 1;
        Ok(())
    }

    #[inline]
    fn keep_places(&mut self, targets: &[Target<'_>]) {
        for (place, target) in self.places.iter_mut().zip(targets) {
            place.life = target.life;
            place.position = target.position.into();
            place.rotation = target.rotation;
        }
        for reading in &self.readings {
            let place = &mut self.places[reading.index];
            // Measuring has checked the count.
            place.hitboxes = Some(targets[reading.index].hitboxes.len() as u16);
            place.reach = reading.reach;
            place.read_until = reading.read_until;
        }
    }

    /// Puts the places in the targets' order, after some have come, gone or moved in the list.
    #[inline(never)]
    fn rearrange(&mut self, targets: &[Target<'_>]) -> Result<(), Error> {
        let by_id = &mut self.spare_places;
        by_id.clear();
        by_id.extend(targets.iter().map(|target| TargetPlace::unseen(target.id)));
        sort_by_id(by_id, |place| place.id)?;
        for known in &self.places {
            if let Ok(index) = by_id.binary_search_by_key(&known.id, |place| place.id) {
                by_id[index] = *known;
            }
        }
        self.places.clear();
        for (index, target) in targets.iter().enumerate() {
            if let Some(place) = find_by_id(by_id, target.id, index, |place| place.id) {
                self.places.push(*place);
            }
        }
        debug_assert!(self.places.len() == targets.len());
        Ok(())
    }

    /// Lists the targets whose hitboxes are read or measured in this frame.
    #[inline]
    fn choose_readings(&mut self, time: f64, targets: &[Target<'_>]) -> Result<(), Error> {
        self.readings.clear();
        for (index, (target, before)) in targets.iter().zip(&self.places).enumerate() {
            let position = limits::position("a target's position", target.position)?;
            let reshaped = before.hitboxes.map(usize::from) != Some(target.hitboxes.len());
            let measures = reshaped || (index + self.frames).is_multiple_of(MEASURE_EVERY);
            let reach = if measures { target.reach()? } else { before.reach };
            let mut read_until = before.read_until;
            if !self.corridors.is_empty() {
                let moved = if before.hitboxes.is_some() { before.position - position } else { DVec3::ZERO };
                // This allows for what its limbs do between two measurements.
                let margin = 1.25 * reach + 0.5 + 2.0 * moved.abs().element_sum() as f32;
                if self.matters(target, position.as_vec3a(), margin) {
                    read_until = time + KEEP_READING;
                }
            }
            if measures || time <= read_until {
                self.readings.push(Reading { index, reach, read_until });
            }
        }
        Ok(())
    }

    /// Whether a pellet may meet the target. Movers always count, and so does the shooter, for its team and vehicle.
    #[inline(always)]
    fn matters(&self, target: &Target<'_>, position: Vec3A, margin: f32) -> bool {
        self.corridors.len() > MAX_CORRIDORS
            || target.material.is_some()
            || self.corridors.iter().any(|corridor| corridor.passes(position, margin) || corridor.shooter == target.id)
    }
}
