//! A pellet's flight: its stored events, joined by curves.

use std::borrow::Cow;

use glam::DVec3;
use tracerline::playback::{Knot, nearest_fraction};
use tracerline::{Changed, Strike};

use super::course::Courses;

/// What ended a flight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum End {
    /// The server refused it, or never judged it.
    NotFlown,
    Target,
    Cover,
    Range,
    Lifetime,
    /// The game, its shooter or its proximity fuse.
    Ended,
    /// It stuck to a target or a mover, and goes where that does.
    Carried,
    /// The recording ended while it was in the air.
    Flying,
    /// The recording ended while it lay still, or was carried, and had yet to burst.
    Waiting,
}

/// What a pellet did at cover.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Manner {
    Pierced,
    Bounced,
    /// It hopped down a slope that was too steep to rest on.
    Slid,
    Stopped,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Contact {
    pub age: f64,
    pub strike: Strike,
    pub manner: Manner,
}

pub(crate) struct Flight<'a> {
    /// Never empty.
    pub knots: Vec<Knot>,
    pub courses: Courses<'a>,
    pub contacts: Vec<Contact>,
    /// Each with its age.
    pub changes: Vec<(f64, Changed)>,
    pub end: End,
    /// How it would have gone on from its obstacle, or from the end of its range. If it was not flown, its aim.
    pub beyond: Vec<Knot>,
    /// How it would have gone on through the target that stopped it.
    pub(super) through: Vec<Knot>,
}

impl Flight<'_> {
    pub fn last(&self) -> Knot {
        self.knots[self.knots.len() - 1]
    }

    /// The first cover that stopped or turned it.
    pub fn obstacle(&self) -> Option<&Contact> {
        self.contacts.iter().find(|contact| contact.manner != Manner::Pierced)
    }

    pub fn is_unfinished(&self) -> bool {
        matches!(self.end, End::Flying | End::Waiting)
    }

    pub(super) fn through_its_target(&self) -> Cow<'_, [Knot]> {
        if self.through.is_empty() {
            Cow::Borrowed(&self.knots)
        } else {
            [&self.knots[..], &self.through].concat().into()
        }
    }

    /// The age at which it first comes `within` so many metres of a place.
    pub(super) fn age_near(&self, place: DVec3, within: f64) -> Option<f64> {
        self.knots.windows(2).find_map(|pair| {
            let (from, to) = (DVec3::from(pair[0].position), DVec3::from(pair[1].position));
            let along = nearest_fraction(place - from, to - from);
            (from.lerp(to, along).distance(place) <= within).then(|| pair[0].age + (pair[1].age - pair[0].age) * along)
        })
    }

    /// Where it is at an age, or at its end.
    pub fn place_at(&self, age: f64) -> DVec3 {
        let next = self.knots.partition_point(|knot| knot.age <= age);
        let (Some(from), Some(to)) = (self.knots[..next].last(), self.knots.get(next)) else {
            return self.knots[next.saturating_sub(1)].position.into();
        };
        DVec3::from(from.position).lerp(to.position.into(), (age - from.age) / (to.age - from.age))
    }
}
