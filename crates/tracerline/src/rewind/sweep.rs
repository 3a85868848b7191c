//! A moving bullet against moving hitboxes, on the one timeline.

use glam::DVec3;

use crate::base::id::{ActorId, Team};
use crate::base::limits::{self, MAX_HITBOXES};
use crate::base::name::{Material, Zone};
use crate::base::prefetch::prefetch;
use crate::base::time::SIMULTANEOUS;
use crate::flight::chord::Chord;
use crate::flight::curve::Curve;
use crate::geometry::extent::{Extent, FatSegment};
use crate::geometry::grid::Grid;
use crate::geometry::segment::pass_sphere;
use crate::geometry::solid::{Solid, angle_bound};
use crate::rewind::history::{History, Record};
use crate::rewind::pose::{Body, Motion};

/// A turning or deforming hitbox is tested in steps that stay about this near to its true motion.
const STEP_ERROR: f64 = 0.0005;
const MAX_STEPS: u32 = 32;

/// A stretch of a pellet's flight, between two ages of one arc.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sweep<'a> {
    /// The shot's time.
    pub launch: f64,
    pub curve: &'a Curve,
    pub start: f64,
    pub end: f64,
    pub radius: f64,
    /// Speeds up the record that it was built for, and changes no result.
    pub grid: Option<&'a Grid>,
}

/// Who a shot passes by.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FriendFilter {
    pub shooter: ActorId,
    /// `None` under friendly fire.
    pub team: Option<Team>,
    pub rides: Option<ActorId>,
}

impl FriendFilter {
    pub fn of(shooter: ActorId, time: f64, history: &History, friendly_fire: bool) -> Self {
        let body = history.body_near(shooter, time);
        let team = body.and_then(|body| body.team).filter(|_| !friendly_fire);
        Self { shooter, team, rides: body.and_then(|body| body.rides) }
    }

    /// Whether the body is a team-mate, or is what the shooter rides.
    pub fn spares(&self, body: &Body) -> bool {
        (self.team.is_some() && body.team == self.team) || Some(body.id) == self.rides
    }
}

/// A pellet meeting a recorded target.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Touch {
    pub age: f64,
    pub at: DVec3,
    pub target: ActorId,
    pub life: u32,
    pub zone: Zone,
    /// Given if the target is a mover.
    pub cover: Option<CoverTouch>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct CoverTouch {
    pub material: Material,
    pub normal: DVec3,
    pub velocity: DVec3,
    /// The path inside the hitbox.
    pub depth: f64,
}

/// The part of a sweep between two records, with how far from one to the other its ends lie.
#[derive(Clone, Copy, Debug)]
struct Window {
    from: DVec3,
    span: DVec3,
    /// Half the acceleration, times the square of the window's seconds. It bends the line into the curve.
    bow: DVec3,
    fraction: f64,
    fraction_span: f64,
}

impl Window {
    fn point(&self, part: f64) -> DVec3 {
        self.from + (self.span - self.bow * (1.0 - part)) * part
    }

    fn fraction(&self, part: f64) -> f64 {
        self.fraction + self.fraction_span * part
    }
}

impl History {
    /// The first hitbox on the way, among the bodies that `meets` accepts. It is given the time of their record.
    /// Ties go to the lowest id, then to the first hitbox.
    #[inline]
    pub(crate) fn sweep(&self, sweep: &Sweep<'_>, meets: impl Fn(&Body, f64) -> bool) -> Option<Touch> {
        let mut start = sweep.start;
        for index in self.index_at(sweep.launch + start)..self.records.len() {
            // Just where a step that ends at that record stops, so that no hit depends on when steps are taken.
            let next =
                self.records.get(index + 1).map_or(f64::INFINITY, |next| next.time - sweep.launch + SIMULTANEOUS);
            let ends_here = sweep.end <= next;
            let end = if ends_here { sweep.end } else { next.max(start) };
            for chord in sweep.curve.chords(start, end) {
                let seconds = chord.end - chord.start;
                let bow = sweep.curve.acceleration(chord.start + 0.5 * seconds) * (0.5 * seconds * seconds);
                if let Some(touch) =
                    self.sweep_record(index, sweep.launch, (&chord, bow), sweep.radius, sweep.grid, &meets)
                {
                    return Some(touch);
                }
            }
            if ends_here {
                break;
            }
            start = end;
        }
        None
    }

    /// The fraction of a line of sight at which it first meets a mover that `meets` accepts.
    pub(crate) fn mover_between(
        &self,
        from: DVec3,
        to: DVec3,
        time: f64,
        meets: impl Fn(&Body, f64) -> bool,
    ) -> Option<f64> {
        const INSTANT: f64 = 1e-9;
        let index = self.index_at(time);
        self.records.get(index).filter(|record| record.has_movers)?;
        let meets = |body: &Body, time: f64| body.material.is_some() && meets(body, time);
        let touch = self.sweep_record(
            index,
            time,
            (&Chord { start: 0.0, end: INSTANT, from, to }, DVec3::ZERO),
            0.0,
            None,
            &meets,
        )?;
        Some(touch.age / INSTANT)
    }

    /// Visits each target that a segment may touch between a record and the next, in no set order.
    #[inline]
    pub(crate) fn near(&self, record: &Record, grid: Option<&Grid>, segment: &FatSegment, visit: impl FnMut(usize)) {
        if let Some(grid) = grid.filter(|grid| grid.serves(record.time, segment)) {
            grid.visit(segment, visit);
        } else {
            record.boxes.visit(self.instructions, segment, visit);
        }
    }

    /// Visits each hitbox within `radius` of `point` at `time`, with its nearest point.
    pub(crate) fn around(&self, point: DVec3, radius: f64, time: f64, mut visit: impl FnMut(&Body, Zone, DVec3)) {
        let index = self.index_at(time);
        let (Some(record), next) = (self.records.get(index), self.records.get(index + 1)) else { return };
        let fraction = fraction_of(record, next, time - record.time);
        record.boxes.visit(self.instructions, &FatSegment::new(point, point, radius), |body| {
            let motion = record.motion(&record.bodies[body], next);
            let frame = motion.frame(fraction);
            let local = frame.to_local(point);
            for (index, hitbox) in motion.hitboxes.iter().enumerate() {
                let (center, solid) = motion.hitbox(index, fraction);
                let nearest = center + solid.nearest(local - center);
                if nearest.distance(local) < radius {
                    visit(motion.body, hitbox.zone, frame.to_world(nearest));
                }
            }
        });
    }

    #[inline]
    fn sweep_record(
        &self,
        index: usize,
        launch: f64,
        (chord, bow): (&Chord, DVec3),
        radius: f64,
        grid: Option<&Grid>,
        meets: &impl Fn(&Body, f64) -> bool,
    ) -> Option<Touch> {
        let (Chord { start, end, from, to }, record, next) =
            (*chord, &self.records[index], self.records.get(index + 1));
        let window = || {
            let [fraction, last_fraction] =
                [start, end].map(|age| fraction_of(record, next, (launch - record.time) + age));
            Window { from, span: to - from, bow, fraction, fraction_span: last_fraction - fraction }
        };
        let mut first: Option<(f64, usize, &Body)> = None;
        self.near(record, grid, &FatSegment::new(from, to, radius + sag(bow)), |index| {
            let body = &record.bodies[index];
            let radius = if body.material.is_some() { 0.0 } else { radius };
            if meets(body, record.time)
                && let Some((part, hitbox)) = enter_body(&record.motion(body, next), &window(), radius)
                && first.is_none_or(|(earliest, _, other)| (part, body.id) < (earliest, other.id))
            {
                first = Some((part, hitbox, body));
            }
        });
        let ((part, hitbox, body), window) = (first?, window());
        let (motion, seconds) = (record.motion(body, next), next.map_or(1.0, |next| next.time - record.time));
        Some(Touch {
            age: start + (end - start) * part,
            at: window.point(part),
            target: body.id,
            life: body.life,
            zone: motion.hitboxes[hitbox].zone,
            cover: body.material.map(|material| touch_cover(&motion, hitbox, &window, part, material, seconds)),
        })
    }
}

fn fraction_of(record: &Record, next: Option<&Record>, elapsed: f64) -> f64 {
    next.map_or(0.0, |next| (elapsed / (next.time - record.time)).clamp(0.0, 1.0))
}

/// At least how far a curve with this bow lies from its chord.
#[inline]
fn sag(bow: DVec3) -> f64 {
    0.25 * bow.abs().element_sum()
}

#[inline]
fn steps(needed: f64) -> f64 {
    ((needed as u32).min(MAX_STEPS - 1) + 1).into()
}

/// The part of the window after which the bullet first touches the body, and the hitbox that it touches.
fn enter_body(motion: &Motion<'_>, window: &Window, radius: f64) -> Option<(f64, usize)> {
    let sphere = motion.sphere();
    let relative_span = window.span - sphere.span * window.fraction_span;
    let relative_start = window.from - sphere.from - sphere.span * window.fraction;
    let (enter, leave) = pass_sphere(relative_start, relative_span, sphere.radius + radius + sag(window.bow))?;
    prefetch(motion.hitboxes);
    prefetch(motion.next_hitboxes);

    // In the body's own frame a turn bends the bullet's path, so that is followed in straight steps.
    let angle = angle_bound(motion.from.rotation, motion.to.rotation) * window.fraction_span * (leave - enter);
    let length =
        (window.span - (motion.to.position - motion.from.position) * window.fraction_span).length() * (leave - enter);
    let arm = sphere.from.distance(motion.from.position) + sphere.radius + radius;
    let bent =
        angle * (0.25 * length + 0.125 * arm * angle) + 4.0 * sag(window.bow) * (leave - enter) * (leave - enter);
    let steps = steps((bent / STEP_ERROR).sqrt());
    let local = |part: f64| motion.frame(window.fraction(part)).to_local(window.point(part));

    let (step, mut from) = ((leave - enter) / steps, local(enter));
    let end = local(enter + step * f64::from(steps as u32 - 1) + step);
    let near = hitboxes_near(motion, &FatSegment::new(from, end, radius + if steps > 1.0 { 2.0 * bent } else { 0.0 }))?;
    for index in 0..steps as u32 {
        let start = enter + step * f64::from(index);
        let to = if index + 1 == steps as u32 { end } else { local(start + step) };
        let (fraction, fraction_span) = (window.fraction(start), window.fraction_span * step);
        let local_window = Window { from, span: to - from, bow: DVec3::ZERO, fraction, fraction_span };
        let mut first: Option<(f64, usize)> = None;
        for (word, mut bits) in near.into_iter().enumerate() {
            while bits != 0 {
                let hitbox = 64 * word + bits.trailing_zeros() as usize;
                if let Some(part) = enter_hitbox(motion, hitbox, &local_window, radius)
                    && first.is_none_or(|(earliest, _)| part < earliest)
                {
                    first = Some((part, hitbox));
                }
                bits &= bits - 1;
            }
        }
        if let Some((part, hitbox)) = first {
            return Some(((start + step * part).min(1.0), hitbox));
        }
        from = to;
    }
    None
}

/// A bit for each hitbox that a segment in the body's frame may touch, if there is any.
#[inline]
fn hitboxes_near(motion: &Motion<'_>, segment: &FatSegment) -> Option<[u64; MAX_HITBOXES / 64]> {
    if !segment.touches(&motion.local_extent()) {
        return None;
    }
    let mut near = [0; MAX_HITBOXES / 64];
    for (hitbox, (now, next)) in motion.hitboxes.iter().zip(motion.next_hitboxes).enumerate() {
        let touches = segment.touches(&Extent::of_hitbox(&now.shape, &next.shape));
        near[hitbox / 64 % near.len()] |= u64::from(touches) << (hitbox % 64);
    }
    near.iter().any(|&bits| bits != 0).then_some(near)
}

/// The hitbox's centre moves exactly; its form is held still within each step.
#[inline]
fn enter_hitbox(motion: &Motion<'_>, index: usize, window: &Window, radius: f64) -> Option<f64> {
    let (center, solid) = Solid::of(&motion.hitboxes[index].shape);
    let (next_center, next_solid) = Solid::of(&motion.next_hitboxes[index].shape);
    let shift = next_center - center;
    let (from, span) = (window.from - center - shift * window.fraction, window.span - shift * window.fraction_span);
    let (enter, leave) = pass_sphere(from, span, solid.reach().max(next_solid.reach()) + radius + 1e-6)?;
    let change = solid.change(&next_solid) * window.fraction_span * (leave - enter);
    let steps = steps(change / (2.0 * STEP_ERROR));
    let step = (leave - enter) / steps;
    (0..steps as u32).find_map(|index| {
        let start = enter + step * f64::from(index);
        let held = solid.blend(&next_solid, window.fraction(start + 0.5 * step));
        held.enter(from + span * start, span * step, radius).map(|part| start + step * part)
    })
}

fn touch_cover(
    motion: &Motion<'_>,
    hitbox: usize,
    window: &Window,
    part: f64,
    material: Material,
    seconds: f64,
) -> CoverTouch {
    let fraction = window.fraction(part);
    let (frame, (center, solid)) = (motion.frame(fraction), motion.hitbox(hitbox, fraction));
    let point = frame.to_local(window.point(part)) - center;
    let through = frame.rotation.conjugate() * window.span.normalize_or_zero() * (2.0 * solid.reach() + 1.0);
    let far_side = solid.enter(point + through, -through, 0.0).unwrap_or(1.0);
    let carried = |fraction: f64| motion.frame(fraction).to_world(motion.hitbox(hitbox, fraction).0 + point);
    CoverTouch {
        material,
        normal: frame.rotation * solid.normal(point),
        velocity: ((carried(1.0) - carried(0.0)) / seconds).clamp_length_max(limits::MAX_BODY_SPEED),
        depth: through.length() * (1.0 - far_side),
    }
}
