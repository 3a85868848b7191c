//! A moving bullet against moving hitboxes, on the one timeline.

use glam::DVec3;

use super::History;
use super::history::Record;
use super::pose::{Body, Motion};
use super::solid::{self, Solid};
use crate::flight::Chord;
use crate::{ActorId, Material, Team, Zone};

/// Times this close are one moment: more than the rounding of any time, and than the flight of an instant shot.
pub(crate) const SIMULTANEOUS: f64 = 2e-6;
/// A turning or deforming hitbox is tested in steps that stay about this near to its true motion.
const STEP_ERROR: f64 = 0.0005;
const MAX_STEPS: f64 = 32.0;

/// A stretch of a pellet's flight.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sweep {
    /// The shot's time.
    pub launch: f64,
    pub chord: Chord,
    pub radius: f64,
}

/// Who a shot passes by.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Viewpoint {
    pub shooter: ActorId,
    /// `None` under friendly fire.
    pub team: Option<Team>,
    pub rides: Option<ActorId>,
}

impl Viewpoint {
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
    share: f64,
    share_span: f64,
}

impl Window {
    fn point(&self, part: f64) -> DVec3 {
        self.from + self.span * part
    }

    fn share(&self, part: f64) -> f64 {
        self.share + self.share_span * part
    }
}

impl History {
    /// The first hitbox on the way, among the bodies that `meets` accepts. It is given the time of their record.
    /// Ties go to the lowest id, then to the first hitbox.
    pub(crate) fn sweep(&self, sweep: &Sweep, meets: impl Fn(&Body, f64) -> bool) -> Option<Touch> {
        let mut start = sweep.chord.start;
        for index in self.index_at(sweep.launch + start)..self.records.len() {
            let (record, next) = (&self.records[index], self.records.get(index + 1));
            let handover = next.map_or(f64::INFINITY, |next| next.time - sweep.launch - SIMULTANEOUS);
            let chord = sweep.chord.between(start, handover);
            if let Some(touch) = self.sweep_record(record, next, &Sweep { chord, ..*sweep }, &meets) {
                return Some(touch);
            }
            if handover > sweep.chord.end {
                break;
            }
            start = chord.end;
        }
        None
    }

    /// Visits each hitbox within `radius` of `point` at `time`, with its nearest point.
    pub(crate) fn around(&self, point: DVec3, radius: f64, time: f64, mut visit: impl FnMut(&Body, Zone, DVec3)) {
        let index = self.index_at(time);
        let (Some(record), next) = (self.records.get(index), self.records.get(index + 1)) else { return };
        let share = share_of(record, next, time - record.time);
        record.boxes.visit(self.instructions, point, point, radius, |body| {
            let motion = record.motion(&record.bodies[body], next);
            let frame = motion.frame(share);
            let local = frame.to_local(point);
            for (index, hitbox) in motion.hitboxes.iter().enumerate() {
                let (center, solid) = motion.hitbox(index, share);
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
        record: &Record,
        next: Option<&Record>,
        sweep: &Sweep,
        meets: &impl Fn(&Body, f64) -> bool,
    ) -> Option<Touch> {
        let Chord { start, end, from, to } = sweep.chord;
        let [share, last_share] = [start, end].map(|age| share_of(record, next, (sweep.launch - record.time) + age));
        let window = Window { from, span: to - from, share, share_span: last_share - share };
        let mut first: Option<(f64, usize, &Body)> = None;
        record.boxes.visit(self.instructions, from, to, sweep.radius, |index| {
            let body = &record.bodies[index];
            let radius = if body.material.is_some() { 0.0 } else { sweep.radius };
            if meets(body, record.time)
                && let Some((part, hitbox)) = enter_body(&record.motion(body, next), &window, radius)
                && first.is_none_or(|(earliest, ..)| part < earliest)
            {
                first = Some((part, hitbox, body));
            }
        });
        let (part, hitbox, body) = first?;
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

fn share_of(record: &Record, next: Option<&Record>, elapsed: f64) -> f64 {
    next.map_or(0.0, |next| (elapsed / (next.time - record.time)).clamp(0.0, 1.0))
}

/// The part of the window after which the bullet first touches the body, and the hitbox that it touches.
fn enter_body(motion: &Motion<'_>, window: &Window, radius: f64) -> Option<(f64, usize)> {
    let sphere = motion.body.swept;
    let relative_span = window.span - sphere.span * window.share_span;
    let relative_start = window.from - sphere.from - sphere.span * window.share;
    let (enter, leave) = solid::pass_sphere(relative_start, relative_span, sphere.radius + radius)?;

    // In the body's own frame a turn bends the bullet's path, so that is followed in straight steps.
    let angle = solid::angle_bound(motion.body.rotation, motion.next.rotation) * window.share_span * (leave - enter);
    let length =
        (window.span - (motion.next.position - motion.body.position) * window.share_span).length() * (leave - enter);
    let arm = sphere.from.distance(motion.body.position) + sphere.radius + radius;
    let steps = (angle * (0.25 * length + 0.125 * arm * angle) / STEP_ERROR).sqrt().ceil().clamp(1.0, MAX_STEPS);
    let local = |part: f64| motion.frame(window.share(part)).to_local(window.point(part));

    let (step, mut from) = ((leave - enter) / steps, local(enter));
    for index in 0..steps as u32 {
        let start = enter + step * f64::from(index);
        let to = local(start + step);
        let local_window =
            Window { from, span: to - from, share: window.share(start), share_span: window.share_span * step };
        let mut first: Option<(f64, usize)> = None;
        for hitbox in 0..motion.hitboxes.len() {
            if let Some(part) = enter_hitbox(motion, hitbox, &local_window, radius)
                && first.is_none_or(|(earliest, _)| part < earliest)
            {
                first = Some((part, hitbox));
            }
        }
        if let Some((part, hitbox)) = first {
            return Some(((start + step * part).min(1.0), hitbox));
        }
        from = to;
    }
    None
}

/// The hitbox's centre moves exactly; its form is held still within each step.
#[inline]
fn enter_hitbox(motion: &Motion<'_>, index: usize, window: &Window, radius: f64) -> Option<f64> {
    let (center, solid) = Solid::of(&motion.hitboxes[index].shape);
    let (next_center, next_solid) = Solid::of(&motion.next_hitboxes[index].shape);
    let shift = next_center - center;
    let (from, span) = (window.from - center - shift * window.share, window.span - shift * window.share_span);
    let (enter, leave) = solid::pass_sphere(from, span, solid.reach().max(next_solid.reach()) + radius + 1e-6)?;
    let change = solid.change(&next_solid) * window.share_span * (leave - enter);
    let steps = (change / (2.0 * STEP_ERROR)).ceil().clamp(1.0, MAX_STEPS);
    let step = (leave - enter) / steps;
    (0..steps as u32).find_map(|index| {
        let start = enter + step * f64::from(index);
        let held = solid.blend(&next_solid, window.share(start + 0.5 * step));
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
    let share = window.share(part);
    let (frame, (center, solid)) = (motion.frame(share), motion.hitbox(hitbox, share));
    let point = frame.to_local(window.point(part)) - center;
    let through = frame.rotation.conjugate() * window.span.normalize_or_zero() * (2.0 * solid.reach() + 1.0);
    let far_side = solid.enter(point + through, -through, 0.0).unwrap_or(1.0);
    let carried = |share: f64| motion.frame(share).to_world(motion.hitbox(hitbox, share).0 + point);
    CoverTouch {
        material,
        normal: frame.rotation * solid.normal(point),
        velocity: ((carried(1.0) - carried(0.0)) / seconds).clamp_length_max(crate::limits::MAX_BODY_SPEED),
        depth: through.length() * (1.0 - far_side),
    }
}
