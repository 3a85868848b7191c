//! What is kept of a pellet whose flight has been changed, or may be. Other pellets pay nothing for it.

use glam::DVec3;

use crate::base::quantise::Point;
use crate::client::pool::frame::Frame;
use crate::client::pool::pellet::Place;
use crate::flight::guidance::Guidance;
use crate::geometry::rotation::unit_rotation;
use crate::geometry::solid::Solid;
use crate::geometry::transform::Transform;
use crate::model::anchor::Anchor;
use crate::model::course::Course;

/// A tracer whose path has changed under it takes so many seconds to reach the new one.
const EASING: f64 = 0.2;
/// One that is further from it than this, in metres, jumps there.
const LONGEST_EASED: f64 = 30.0;
/// The points of so many looks are remembered, which is more than a round trip's.
pub(crate) const REMEMBERED_LOOKS: usize = 8;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Altered {
    /// At the playhead, and on the leg that is being traced.
    pub course: Course,
    pub traced_course: Course,
    /// Given while the playhead is stuck to a target or a mover.
    pub anchor: Option<Anchor>,
    /// That one, and where it was in the last frame that had its carrier.
    carried: Option<(Anchor, DVec3)>,
    /// Where it was drawn, and at what age, when its path changed. The next frame starts to ease from there.
    pub jumped_from: Option<(Place, f64)>,
    /// How far off its path it was drawn, and at what age. That shrinks to nothing.
    offset: DVec3,
    offset_age: f64,
    /// Of this player's own homing pellet.
    pub steering: Steering,
}

/// What a shooter's prediction of homing goes by.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Steering {
    pub guidance: Guidance,
    /// The locked target, as the last frame had it.
    pub sighting: Option<Sighting>,
    /// The point that the game gave last.
    pub point: Option<Point>,
    /// The server has been told of so many looks, and these are the last ones' points, each at its number's remainder.
    pub told: u32,
    pub points: [Option<Point>; REMEMBERED_LOOKS],
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Sighting {
    pub point: DVec3,
    pub velocity: DVec3,
    pub time: f64,
}

impl Altered {
    pub fn new(course: Course) -> Self {
        Self {
            course,
            traced_course: course,
            anchor: None,
            carried: None,
            jumped_from: None,
            offset: DVec3::ZERO,
            offset_age: 0.0,
            steering: Steering::default(),
        }
    }

    /// Whether it is drawn just where its arc has it.
    pub fn is_on_its_arc(&self) -> bool {
        self.anchor.is_none() && self.jumped_from.is_none() && self.offset == DVec3::ZERO
    }

    /// Where an anchor was last seen, if that is the one which carries it.
    pub fn carried_at(&self, anchor: Anchor) -> Option<DVec3> {
        self.carried.filter(|&(carried, _)| carried == anchor).map(|(_, at)| at)
    }

    /// Finds its anchor on a frame's targets. It stays where it was if they lack the carrier.
    pub fn follow_carrier(&mut self, frame: &Frame<'_>) {
        if let Some(anchor) = self.anchor
            && let Some(at) = find_anchor(&anchor, frame)
        {
            self.carried = Some((anchor, at));
        }
    }

    /// Moves the place of a pellet in flight from its arc to where it is drawn.
    pub fn adjust(&mut self, place: &mut Place, age: f64, frame: &Frame<'_>) {
        let before = self.carried;
        if self.anchor != before.map(|(anchor, _)| anchor) {
            // The carrier is seldom drawn just where the server had it.
            let position = before.map_or(place.position, |(_, at)| at);
            self.jumped_from.get_or_insert((Place { position, velocity: DVec3::ZERO, ..*place }, age));
            self.carried = self.anchor.map(|anchor| (anchor, place.position));
            self.follow_carrier(frame);
        }
        place.position = self.carried.map_or(place.position, |(_, at)| at);
        if let Some((from, drawn_age)) = self.jumped_from.take() {
            let offset = from.position + from.velocity * (age - drawn_age) - place.position;
            (self.offset, self.offset_age) = (if offset.length() < LONGEST_EASED { offset } else { DVec3::ZERO }, age);
        }
        let left = (1.0 - (age - self.offset_age) / EASING).min(1.0);
        if left <= 0.0 {
            self.offset = DVec3::ZERO;
        }
        place.position += self.offset * left;
    }
}

/// A screen may draw the carrier with fewer hitboxes than the server records. Its position then stands in.
fn find_anchor(anchor: &Anchor, frame: &Frame<'_>) -> Option<DVec3> {
    let carrier = frame.targets.iter().find(|target| target.id == anchor.carrier)?;
    let transform = Transform { position: carrier.position.into(), rotation: unit_rotation(carrier.rotation) };
    let local = carrier.hitboxes.get(usize::from(anchor.hitbox)).map_or(DVec3::ZERO, |hitbox| {
        let (center, solid) = Solid::of(&hitbox.shape);
        center + anchor.on(&solid).0
    });
    Some(transform.to_world(local)).filter(|at| at.is_finite())
}
