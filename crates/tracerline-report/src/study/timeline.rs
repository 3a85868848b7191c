//! Recent poses: those that the server recorded, or those that one client drew.

use std::collections::VecDeque;

use glam::{DQuat, DVec3};
use tracerline::playback::{Pose, SIMULTANEOUS, find_by_id, slerp, unit_rotation};
use tracerline::{ActorId, Material, Shape, Team};

use super::Solid;

/// A drawn pose with none after it holds for this long, which covers the rounding of a shot's time.
const DRAWN_HOLD: f64 = 1e-3;

#[derive(Debug)]
pub(crate) struct Body {
    pub id: ActorId,
    pub life: u32,
    pub team: Option<Team>,
    pub material: Option<Material>,
    pub teleported: bool,
    pub position: DVec3,
    pub rotation: DQuat,
    pub solids: Vec<Solid>,
    /// Which of them are boxes. As on the server, none moves between two records that differ in this.
    cuboids: Vec<usize>,
    /// A sphere that holds it.
    pub center: DVec3,
    pub radius: f64,
}

impl Body {
    pub fn new(Pose { bare, hitboxes }: &Pose) -> Self {
        let solids: Vec<Solid> = hitboxes.iter().map(Solid::of).collect();
        let cuboids = (0..hitboxes.len()).filter(|&index| matches!(hitboxes[index].shape, Shape::Cuboid { .. }));
        let (position, rotation) = (DVec3::from(bare.position), unit_rotation(bare.rotation));
        let middle = solids.iter().map(|solid| solid.center).sum::<DVec3>() / solids.len().max(1) as f64;
        let radius = solids.iter().map(|solid| solid.center.distance(middle) + solid.form.reach()).fold(0.0, f64::max);
        let (id, life, team, material, teleported) = (bare.id, bare.life, bare.team, bare.material, bare.teleported);
        Self {
            id,
            life,
            team,
            material,
            teleported,
            position,
            rotation,
            solids,
            cuboids: cuboids.collect(),
            center: position + rotation * middle,
            radius,
        }
    }
}

#[derive(Debug)]
pub(crate) struct Record {
    pub time: f64,
    /// Counts a client's frames. Those in which it drew nothing near its pellets are missing.
    pub frame: Option<u64>,
    /// By rising id.
    pub bodies: Vec<Body>,
}

impl Record {
    /// `guess` is where it stood in another record.
    fn body(&self, id: ActorId, guess: usize) -> Option<&Body> {
        find_by_id(&self.bodies, id, guess, |body| body.id)
    }
}

#[derive(Debug)]
pub(crate) struct Timeline {
    pub records: VecDeque<Record>,
    /// How far the recording is known to go.
    pub newest_frame: f64,
}

impl Default for Timeline {
    fn default() -> Self {
        Self { records: VecDeque::new(), newest_frame: f64::MIN }
    }
}

/// The time from one record to the next, in seconds after a given moment.
pub(super) struct Span<'a> {
    pub start: f64,
    pub end: f64,
    time: f64,
    record: &'a Record,
    next: Option<&'a Record>,
}

/// A target during a [`Span`]. A share of 0 is its start.
#[derive(Clone, Copy)]
pub(crate) struct Motion<'a> {
    pub from: &'a Body,
    pub to: &'a Body,
}

impl Timeline {
    pub fn add(&mut self, time: f64, frame: Option<u64>, poses: &[Pose]) {
        // A client's view time may jump back, and the later frames then give way.
        while self.records.pop_back_if(|last| last.time > time).is_some() {}
        let mut bodies = self
            .records
            .pop_back_if(|last| last.frame == frame && last.time == time)
            .map_or_else(Vec::new, |same| same.bodies);
        bodies.extend(poses.iter().map(Body::new));
        bodies.sort_by_key(|body| body.id);
        self.records.push_back(Record { time, frame, bodies });
        self.newest_frame = self.newest_frame.max(time);
    }

    pub fn forget_before(&mut self, time: f64) {
        while self.records.get(1).is_some_and(|next| next.time < time) {
            self.records.pop_front();
        }
    }

    pub fn body_at(&self, id: ActorId, time: f64) -> Option<&Body> {
        self.motion_at(id, time).map(|(motion, _)| motion.from)
    }

    pub fn motion_at(&self, id: ActorId, time: f64) -> Option<(Motion<'_>, f64)> {
        self.spans(time, [0.0; 2])
            .find_map(|span| Some((span.motions().find(|motion| motion.from.id == id)?, span.share(0.0))))
    }

    /// Those that overlap the stretch between two ages of a shot that was fired at `time`.
    pub(super) fn spans(&self, time: f64, [from, to]: [f64; 2]) -> impl Iterator<Item = Span<'_>> {
        let first = self.records.partition_point(|record| record.time - time <= from + SIMULTANEOUS).saturating_sub(1);
        let spans = (first..self.records.len()).map(move |index| {
            let record = &self.records[index];
            let next = self
                .records
                .get(index + 1)
                .filter(|next| next.frame == record.frame.map(|frame| frame.wrapping_add(1)));
            let start = record.time - time;
            let held = if record.frame.is_some() { start + DRAWN_HOLD } else { f64::MAX };
            let end = next.map_or(held, |next| next.time - time - SIMULTANEOUS);
            // The server's oldest record stands in for all time before it.
            let early = if record.frame.is_none() && index == 0 { f64::MIN } else { start - SIMULTANEOUS };
            Span { start: early, end, time: start, record, next }
        });
        spans.take_while(move |span| span.start <= to).filter(move |span| span.end >= from)
    }
}

impl<'a> Span<'a> {
    pub fn share(&self, age: f64) -> f64 {
        if self.next.is_some() { ((age - self.time) / (self.end - self.time).max(1e-9)).clamp(0.0, 1.0) } else { 0.0 }
    }

    pub fn motions(&self) -> impl Iterator<Item = Motion<'a>> + use<'a> {
        let (next, drawn) = (self.next, self.record.frame.is_some());
        self.record.bodies.iter().enumerate().filter_map(move |(index, from)| {
            let later = next.and_then(|next| next.body(from.id, index));
            let to = later.filter(|to| !to.teleported && to.life == from.life).unwrap_or(from);
            // A client went on drawing one that its next frame leaves out, but the recording does not say where.
            (!drawn || next.is_none() || later.is_some()).then_some(Motion { from, to })
        })
    }
}

impl Motion<'_> {
    pub fn solid(&self, index: usize, share: f64) -> Option<Solid> {
        let (from, to) = (self.from, self.to);
        let morphs = from.solids.len() == to.solids.len() && from.cuboids == to.cuboids;
        from.solids.get(index).map(|solid| if morphs { solid.blend(&to.solids[index], share) } else { *solid })
    }

    pub fn frame(&self, share: f64) -> (DVec3, DQuat) {
        (self.from.position.lerp(self.to.position, share), slerp(self.from.rotation, self.to.rotation, share))
    }

    pub fn to_world(self, point: DVec3, share: f64) -> DVec3 {
        let (position, rotation) = self.frame(share);
        position + rotation * point
    }

    /// As [`Solid::gap`], in the world.
    pub fn gap(&self, index: usize, share: f64, point: DVec3) -> (f64, DVec3) {
        let Some(solid) = self.solid(index, share) else { return (f64::MAX, point) };
        let (position, rotation) = self.frame(share);
        let (gap, nearest) = solid.gap(rotation.conjugate() * (point - position));
        (gap, position + rotation * nearest)
    }

    /// The hitbox that is nearest to a point, and the gap to it.
    pub fn nearest(&self, share: f64, point: DVec3) -> Option<(usize, f64)> {
        let gaps = (0..self.from.solids.len()).map(|index| (index, self.gap(index, share, point).0));
        gaps.min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// The most that a turn takes a point at this distance off its straight line.
    pub fn swing(&self, arm: f64) -> f64 {
        let cosine = self.from.rotation.dot(self.to.rotation).abs().min(1.0);
        arm * (1.0 - cosine) + 0.02 * (1.0 - cosine * cosine).sqrt() + 1e-3
    }
}

#[cfg(test)]
mod tests {
    use tracerline::{Hitbox, Target, Zone};

    use super::*;

    #[test]
    fn a_change_in_the_kind_of_one_hitbox_holds_all_of_them_still() {
        let ball = |x: f32| Hitbox::sphere(Zone(0), [x, 0.0, 0.0], 0.1);
        let rod = Hitbox::capsule(Zone(0), [0.0; 3], [1.0; 3], 0.1);
        let shield = Hitbox::cuboid(Zone(0), [0.0; 3], [1.0; 3], [0.0, 0.0, 0.0, 1.0]);
        let body = |hitboxes| Body::new(&Pose { bare: Target::new(ActorId(1), [0.0; 3], &[]), hitboxes });
        let from = body(vec![ball(0.0), ball(0.0)]);
        for (second, halfway) in [(rod, 1.0), (shield, 0.0)] {
            let motion = Motion { from: &from, to: &body(vec![ball(2.0), second]) };
            assert_eq!(motion.solid(0, 0.5).unwrap().center.x, halfway);
        }
    }
}
