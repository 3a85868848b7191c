//! Walks along one arc in chords, and turns each into a ray and the ray's answer into a place on the flight.

use glam::DVec3;

use crate::flight::chord::{CHORD_ERROR, Chord};
use crate::flight::cover_bounds::{CoverBounds, LONGEST_OVERLAP};
use crate::flight::curve::{Curve, Dynamics};
use crate::flight::response::CLEARANCE;
use crate::geometry::level::{Ray, RayHit};

/// Where a flight meets the level.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SurfacePoint {
    pub age: f64,
    pub at: DVec3,
    /// Faces the pellet.
    pub normal: DVec3,
    /// The ray met a back face.
    pub from_behind: bool,
}

/// The current chord of an arc. Every call must be given that same arc.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ChordWalker {
    pub chord: Chord,
    /// The chord's unit direction. One with no length keeps that of the chord before.
    pub heading: DVec3,
    /// The chord's.
    length: f64,
    /// The arc is cut into so many chords of this many seconds, the same on every machine.
    chords: u32,
    step: f64,
    /// The cut at which this chord was planned to end.
    index: u32,
    /// The chord has been aimed again, at where the curve itself meets a surface.
    pub reaimed: bool,
}

impl ChordWalker {
    /// The chord that starts at `age`.
    #[inline(always)]
    pub fn new(curve: &Curve, age: f64) -> Self {
        let from = curve.position(age);
        let chord = Chord { start: age, end: age, from, to: from };
        let mut walker = Self { chord, heading: DVec3::X, length: 0.0, chords: 1, step: 0.0, index: 0, reaimed: false };
        walker.start_arc(curve);
        walker.advance(curve);
        walker
    }

    /// Takes up the next arc, and plans its cuts.
    #[inline(always)]
    pub fn start_arc(&mut self, curve: &Curve) {
        let seconds = curve.end - curve.start;
        self.chords = curve.chords_in(seconds);
        self.step = seconds / f64::from(self.chords);
        self.index = 0;
    }

    /// Goes on to the next chord.
    #[inline(always)]
    pub fn advance(&mut self, curve: &Curve) {
        self.chord.start = self.chord.end;
        self.chord.from = self.chord.to;
        self.reaimed = false;
        // A chord that was resumed or aimed again starts between two cuts, and goes to the next one.
        if self.chord.start != self.age_of_cut(curve, self.index) {
            self.index = ((self.chord.start - curve.start) / self.step + 1e-6) as u32;
        }
        self.index += 1;
        self.aim(curve, if self.index < self.chords { self.age_of_cut(curve, self.index) } else { curve.end });
    }

    /// Whether it is long enough to need a ray.
    #[inline]
    pub fn has_length(&self) -> bool {
        self.length > 1e-9
    }

    /// Whether it lies outside all cover. If the rest of the arc does too, the chord takes that in.
    #[inline(always)]
    pub fn passes_outside(&mut self, curve: &Curve, CoverBounds(bounds): &CoverBounds) -> bool {
        let Chord { start, from, to, .. } = self.chord;
        let (min, max) = (DVec3::from(bounds.min), DVec3::from(bounds.max));
        let outside = ((from.cmpgt(max) & to.cmpgt(max)) | (from.cmplt(min) & to.cmplt(min))).any();
        if outside && curve.misses(start, curve.end, bounds) {
            self.chord.end = curve.end;
            self.chord.to = curve.position(curve.end);
        }
        outside
    }

    /// It overlaps the next chord's ray, so that rounding opens no gap for a surface to hide in.
    #[inline]
    pub fn ray(&self, curve: &Curve) -> Ray {
        let expires = curve.last && self.chord.end >= curve.end;
        let overlap = if expires { 0.0 } else { (0.02 * self.length).clamp(0.5 * CLEARANCE, LONGEST_OVERLAP) };
        Ray::new(self.chord.from.into(), self.heading.into(), self.length + overlap)
    }

    /// Takes its ray's hit. `None` if the chord has been aimed again, and needs another ray.
    #[inline]
    pub fn meet(&mut self, hit: &RayHit, curve: &Curve, dynamics: Dynamics<'_>) -> Option<SurfacePoint> {
        let Chord { start, end, from, .. } = self.chord;
        let from_behind = DVec3::from(hit.normal).dot(self.heading) > 0.0;
        let normal = DVec3::from(hit.normal) * if from_behind { -1.0 } else { 1.0 };
        let at = from + self.heading * hit.distance;
        let mut age = start + (end - start) * (hit.distance / self.length).min(1.0);
        if curve.max_acceleration > 0.0
            && let Some(exact) = curve.crossing(at, normal, start, end)
        {
            // At a shallow angle a chord's small error moves the point far along the surface, and bounces add errors up.
            let allowed = if dynamics.entry.weapon.ricochet.is_some() { 0.002 } else { CHORD_ERROR };
            if !self.reaimed && curve.position(exact).distance_squared(at) > allowed * allowed {
                self.reaimed = true;
                self.aim(curve, exact);
                return None;
            }
            age = exact;
        }
        Some(SurfacePoint { age, at, normal, from_behind })
    }

    #[inline(always)]
    fn age_of_cut(&self, curve: &Curve, index: u32) -> f64 {
        curve.start + self.step * f64::from(index)
    }

    /// Ends the chord on the curve, at the age `end`.
    #[inline(always)]
    fn aim(&mut self, curve: &Curve, end: f64) {
        self.chord.end = end;
        self.chord.to = curve.position(end);
        let span = self.chord.to - self.chord.from;
        self.length = span.length();
        if self.has_length() {
            self.heading = span * self.length.recip();
        }
    }
}
