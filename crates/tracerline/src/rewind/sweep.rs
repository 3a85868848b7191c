//! Sweeps a pellet through the records that its flight spans, and finds the first target that it touches.

use glam::DVec3;

use crate::base::id::{ActorId, Team};
use crate::base::name::Material;
use crate::base::name::Zone;
use crate::base::time::SIMULTANEOUS;
use crate::flight::chord::Chord;
use crate::flight::curve::Curve;
use crate::flight::curve::Dynamics;
use crate::geometry::extent::FatSegment;
use crate::geometry::grid::Grid;
use crate::model::weapon::abilities::Affects;
use crate::rewind::body::Body;
use crate::rewind::history::History;
use crate::rewind::narrowphase::{CoverTouch, FirstTouch, PathPiece, enter_body, sag, touch_cover, touched_point};
use crate::rewind::pose_record::{Interval, Record};

/// A stretch of a pellet's flight, between two ages of one arc.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sweep<'a> {
    /// The shot's time.
    pub launch: f64,
    pub curve: &'a Curve,
    /// Ages, in seconds since `launch`.
    pub start: f64,
    pub end: f64,
    /// The pellet's. It counts against targets, but not against movers, which are cover.
    pub radius: f64,
    /// Speeds up the record that it was built for, and changes no result.
    pub grid: Option<&'a Grid>,
}

/// Who a shot passes by.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FriendFilter {
    pub shooter: ActorId,
    /// The shooter's.
    pub team: Option<Team>,
    pub rides: Option<ActorId>,
    /// With friendly fire, a weapon that affects enemies has no friends. `None` stands for that.
    pub affects: Option<Affects>,
}

impl FriendFilter {
    /// By the shooter's team and mount at `time`. It passes by no team until it is given a weapon.
    pub fn of(shooter: ActorId, time: f64, history: &History) -> Self {
        let body = history.body_near(shooter, time);
        Self { shooter, team: body.and_then(|body| body.team), rides: body.and_then(|body| body.rides), affects: None }
    }

    #[inline]
    pub fn for_weapon(self, dynamics: Dynamics<'_>) -> Self {
        let affects = dynamics.entry.weapon.affects;
        let has_no_friends = affects == Affects::Enemies && dynamics.environment.friendly_fire;
        Self { affects: (!has_no_friends).then_some(affects), ..self }
    }

    /// Whether the body is a field, a target that the weapon does not affect, a team's own mover, or what the shooter rides.
    #[inline]
    pub fn spares(&self, body: &Body) -> bool {
        let is_friend = self.team.is_some() && body.team == self.team;
        let is_spared = match (body.material, self.affects) {
            (Some(Material::FIELD), _) => true,
            (_, None) | (None, Some(Affects::All)) => false,
            (None, Some(Affects::Allies)) => !is_friend,
            (Some(_), _) | (None, Some(Affects::Enemies)) => is_friend,
        };
        is_spared || Some(body.id) == self.rides
    }
}

/// A pellet meeting a recorded target.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Touch {
    pub age: f64,
    /// The pellet's centre.
    pub at: DVec3,
    /// The place on the hitbox, which is `at` unless the pellet is wide and outside it.
    pub point: DVec3,
    pub target: ActorId,
    pub life: u32,
    pub zone: Zone,
    /// Given if the target is a mover.
    pub cover: Option<CoverTouch>,
}

/// The part of a sweep that is tested at once: one chord, between two records.
#[derive(Clone, Copy)]
pub(crate) struct ChordSweep<'a> {
    /// The time at which the chord's ages are 0.
    pub launch: f64,
    pub chord: &'a Chord,
    /// As [`PathPiece::bow`].
    pub bow: DVec3,
    pub radius: f64,
    pub grid: Option<&'a Grid>,
}

impl ChordSweep<'_> {
    /// Most chords come near to nobody, so this is worked out only when it is needed.
    #[inline]
    fn piece(&self, interval: Interval<'_>) -> PathPiece {
        let Chord { start, end, from, to } = *self.chord;
        let launch = self.launch - interval.record.time;
        let fraction = interval.fraction_after(launch + start);
        let fraction_span = interval.fraction_after(launch + end) - fraction;
        PathPiece { from, span: to - from, bow: self.bow, fraction, fraction_span }
    }
}

impl History {
    /// The first hitbox on the way, among the bodies that `meets` accepts. It is given the time of their record.
    /// Ties go to the lowest id, then to the first hitbox.
    #[inline]
    pub(crate) fn sweep(&self, sweep: &Sweep<'_>, meets: impl Fn(&Body, f64) -> bool) -> Option<Touch> {
        let Sweep { launch, curve, radius, grid, .. } = *sweep;
        let mut start = sweep.start;
        let mut index = self.index_at(launch + start);
        loop {
            let interval = self.interval(index)?;
            // Just where a step that ends at that record stops, so that no hit depends on when steps are taken.
            let age_at_next = interval.next.map_or(f64::INFINITY, |next| next.time - launch + SIMULTANEOUS);
            let ends_here = sweep.end <= age_at_next;
            let end = if ends_here { sweep.end } else { age_at_next.max(start) };
            for chord in curve.chords(start, end) {
                let seconds = chord.end - chord.start;
                let bow = curve.acceleration(chord.start + 0.5 * seconds) * (0.5 * seconds * seconds);
                let chord_sweep = ChordSweep { launch, chord: &chord, bow, radius, grid };
                if let Some(touch) = self.sweep_chord(interval, chord_sweep, &meets) {
                    return Some(touch);
                }
            }
            if ends_here {
                return None;
            }
            start = end;
            index += 1;
        }
    }

    /// The broadphase: visits each target that a segment may touch between a record and the next, in no set order.
    #[inline]
    pub(crate) fn visit_candidates(
        &self,
        record: &Record,
        grid: Option<&Grid>,
        segment: &FatSegment,
        visit: impl FnMut(usize),
    ) {
        if let Some(grid) = grid.filter(|grid| grid.serves(record.time, segment)) {
            grid.visit(segment, visit);
        } else {
            record.boxes.visit(self.instructions, segment, visit);
        }
    }

    /// As [`Self::sweep`], for one chord.
    #[inline]
    pub(crate) fn sweep_chord(
        &self,
        interval: Interval<'_>,
        sweep: ChordSweep<'_>,
        meets: &impl Fn(&Body, f64) -> bool,
    ) -> Option<Touch> {
        let Chord { start, end, from, to } = *sweep.chord;
        let record = interval.record;
        let mut first: Option<(FirstTouch, &Body)> = None;
        self.visit_candidates(record, sweep.grid, &FatSegment::new(from, to, sweep.radius + sag(sweep.bow)), |index| {
            let body = &record.bodies[index];
            let radius = if body.material.is_some() { 0.0 } else { sweep.radius };
            if meets(body, record.time)
                && let Some(touch) = enter_body(&interval.motion(body), &sweep.piece(interval), radius)
                && first.is_none_or(|(earliest, other)| (touch.along, body.id) < (earliest.along, other.id))
            {
                first = Some((touch, body));
            }
        });
        let (touch, body) = first?;
        let piece = sweep.piece(interval);
        let motion = interval.motion(body);
        // After the newest record nothing moves, so any length of time gives a mover no velocity.
        let seconds = interval.next.map_or(1.0, |next| next.time - record.time);
        let at = piece.point(touch.along);
        let is_wide = sweep.radius > 0.0 && body.material.is_none();
        Some(Touch {
            age: start + (end - start) * touch.along,
            at,
            point: if is_wide { touched_point(&motion, &piece, touch) } else { at },
            target: body.id,
            life: body.life,
            zone: motion.hitboxes.zone(touch.hitbox),
            cover: body.material.map(|material| touch_cover(&motion, &piece, touch, material, seconds)),
        })
    }
}
