//! Stands in for the game's level and rules, with the answers that they gave.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use glam::DVec3;
use tracerline::Encounter;
use tracerline::playback::{Cast, Entry, Meeting, Ruling, ray_checksum};
use tracerline::{ActorId, Bounds, Level, Ray, RayHit, Request, Rules, Shot, ShotId, Terms};

use crate::patch::Patch;
use crate::source::Source;

/// For a ray that was not recorded, the level is a disc of this radius at each recorded hit, in metres.
const PATCH_RADIUS: f64 = 0.03;
/// Another release may trace a flight this much sooner or later, in seconds.
const PATCH_SECONDS: f64 = 3.0;

pub(super) struct RecordedLevel {
    pub unrecorded: u64,
    path: PathBuf,
    now: f64,
    bounds: Option<Bounds>,
    /// This step's, each as its checksum and its answer.
    rays: Vec<(u32, Option<RayHit>)>,
    /// How many of them have been asked for in their order. The same release asks for all of them so.
    in_order: usize,
    by_ray: HashMap<u32, Option<RayHit>>,
    /// The whole file's, read when they are first needed.
    patches: Option<Vec<Patch>>,
}

impl RecordedLevel {
    pub fn new(path: &Path) -> Self {
        let (rays, by_ray) = Default::default();
        Self { unrecorded: 0, path: path.into(), now: 0.0, bounds: None, rays, in_order: 0, by_ray, patches: None }
    }

    pub fn begin_step(&mut self, now: f64, bounds: Option<Bounds>) {
        (self.now, self.bounds, self.in_order) = (now, bounds, 0);
        self.rays.clear();
        self.by_ray.clear();
    }

    pub fn add(&mut self, casts: &[Cast]) {
        self.rays.extend(casts.iter().map(Cast::answer));
    }

    fn answer(&mut self, ray: &Ray) -> Option<RayHit> {
        let checksum = ray_checksum(ray);
        if let Some(&(_, hit)) = self.rays.get(self.in_order).filter(|(next, _)| *next == checksum) {
            self.in_order += 1;
            return hit;
        }
        if self.by_ray.is_empty() {
            self.by_ray.extend(self.rays.iter().copied());
        }
        self.by_ray.get(&checksum).copied().unwrap_or_else(|| self.estimate(ray))
    }

    fn estimate(&mut self, ray: &Ray) -> Option<RayHit> {
        self.unrecorded += 1;
        let patches = self.patches.get_or_insert_with(|| read_patches(&self.path));
        let first = patches.partition_point(|patch| patch.clock < self.now - PATCH_SECONDS);
        let recent = patches[first..].iter().take_while(|patch| patch.clock <= self.now + PATCH_SECONDS);
        let (origin, direction) = (DVec3::from(ray.origin), DVec3::from(ray.direction));
        // Only a ray from the same side stands in, since engines differ on back faces.
        let hits = recent.filter(|patch| patch.heading.dot(direction) > 0.99).filter_map(|patch| {
            let distance = (patch.at - origin).dot(patch.normal()) / direction.dot(patch.normal());
            let near = (origin + direction * distance).distance(patch.at) <= PATCH_RADIUS;
            (near && (0.0..=ray.length).contains(&distance)).then_some(RayHit::new(
                distance,
                patch.hit.normal,
                patch.hit.material,
                patch.hit.surface,
            ))
        });
        hits.min_by(|a, b| a.distance.total_cmp(&b.distance))
    }
}

impl Level for RecordedLevel {
    fn cast(&mut self, rays: &[Ray], hits: &mut [Option<RayHit>]) {
        rays.iter().zip(hits).for_each(|(ray, hit)| *hit = self.answer(ray));
    }

    fn bounds(&self) -> Option<Bounds> {
        self.bounds
    }
}

/// The replay itself meets, and tells of, any fault in the file.
fn read_patches(path: &Path) -> Vec<Patch> {
    let (mut patches, mut clock) = (Vec::new(), 0.0);
    let Ok(mut source) = Source::open(path) else { return patches };
    while let Ok(Some(entry)) = source.next() {
        match entry {
            Entry::Step(now, _) => clock = now,
            Entry::Rays(rays) => patches.extend(Patch::all(clock, &rays)),
            _ => {}
        }
    }
    patches
}

/// One step's. A request that the game was never asked about is let through.
#[derive(Default)]
pub(super) struct RecordedRules {
    rulings: HashMap<ShotId, Ruling>,
    /// The requests in the order in which they were judged.
    order: Vec<ShotId>,
    hidden: HashSet<(ShotId, ActorId)>,
    /// By pellet, those that have not been repeated yet.
    meetings: HashMap<(ShotId, u16), Vec<Meeting>>,
}

impl RecordedRules {
    pub fn add(&mut self, ruling: Ruling) {
        self.rulings.insert(ruling.requested.id(), ruling);
        self.order.push(ruling.requested.id());
    }

    /// Each request's terms, in the order in which they were judged.
    pub fn terms(&self) -> impl Iterator<Item = (ShotId, &Terms)> {
        self.order.iter().map(|&shot| (shot, &self.rulings[&shot].terms))
    }

    pub fn add_meeting(&mut self, meeting: Meeting) {
        self.meetings.entry(meeting.pellet()).or_default().push(meeting);
    }

    pub fn hide(&mut self, shot: ShotId, viewer: ActorId) {
        self.hidden.insert((shot, viewer));
    }
}

impl Rules for RecordedRules {
    fn judge(&mut self, request: &mut Request) {
        let Some(ruling) = self.rulings.get(&request.claimed().id()) else { return };
        (request.terms, request.style, request.least_spread_scale) =
            (ruling.terms, ruling.style, ruling.least_spread_scale);
        if ruling.refused {
            request.refuse();
        }
    }

    fn meet(&mut self, encounter: &mut Encounter<'_>) {
        let Some(meetings) = self.meetings.get_mut(&(encounter.source.shot, encounter.source.pellet)) else { return };
        if let Some(position) = meetings.iter().position(|meeting| meeting.repeat(encounter)) {
            meetings.remove(position);
        }
    }

    fn shows(&mut self, shot: &Shot, viewer: ActorId) -> bool {
        !self.hidden.contains(&(shot.id(), viewer))
    }
}
