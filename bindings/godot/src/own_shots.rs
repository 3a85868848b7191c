//! What a client remembers of its own shots: where they may be, and what the server's word on them refers to.

use std::collections::VecDeque;

use glam::Vec3A;
use tracerline::{ActorId, Client, Confirm, Effect, ReleaseCause, Shot, ShotId, Speed, Struck, Weapon};
use tracerline::{OnTarget, WeaponId};

use crate::actor::Actor;
use crate::form::segment_distance;

/// With more corridors than this, testing each costs more than reading every target.
const MAX_CORRIDORS: usize = 256;
/// A pool that is no larger may have had no slot for a pellet.
const SMALL_POOL: usize = 32;
/// A corridor reaches this many frames ahead, and this many seconds at least.
const FRAMES_AHEAD: f64 = 3.0;
const SECONDS_AHEAD: f64 = 0.05;
/// Metres. It covers a tracer's distance from its ray, a target's step, and what its limbs do between two measurements.
const MARGIN: f32 = 2.0;
/// A target that was near to a new shot is read for this long, which is longer than the core looks at it: the next may
/// reach it in the frame that fires it. A tracer's corridor gives warning enough.
const KEEP_READING: f64 = 0.6;
const SHOTS_KEPT: usize = 1024;
const IMPACTS_KEPT: usize = 256;

/// Where a pellet may be in the next frames.
pub struct Corridor {
    pub from: Vec3A,
    pub span: Vec3A,
    pub width: f32,
}

impl Corridor {
    fn of(weapon: &Weapon, from: Vec3A, span: Vec3A, spread: f64) -> Self {
        // One that may bounce may go any way.
        let flare = if weapon.ricochet.is_some() { 2.0 } else { spread.to_radians().min(2.0) as f32 };
        let radius = weapon.radius + weapon.radius_growth * weapon.lifetime;
        // One that homes looks at its target from afar.
        let width = if weapon.homing.is_some() { f32::INFINITY } else { radius as f32 + flare * span.length() };
        Self { from, span, width }
    }

    fn of_shot(shot: &Shot, weapon: &Weapon, seconds: f64) -> Self {
        let length = match weapon.speed {
            Speed::Finite(speed) => (speed * seconds).min(weapon.range),
            _ => weapon.range,
        };
        let [from, direction] = [shot.origin(), shot.direction()].map(|v| Vec3A::from(v.map(|number| number as f32)));
        let pattern = weapon.pattern.iter().map(|[right, up]| right.hypot(*up)).fold(0.0, f64::max);
        Self::of(weapon, from, direction * length as f32, shot.spread().unwrap_or(weapon.spread) + pattern)
    }

    pub fn passes(&self, actor: &Actor) -> bool {
        let width = self.width + 1.25 * actor.reach + MARGIN;
        // This runs for every target and every tracer, and the box rules nearly all of them out.
        let offset = actor.position() - self.from;
        let is_in_box = offset.abs().cmple(self.span.abs() + width).all();
        is_in_box && segment_distance(actor.position(), self.from, self.span) <= width
    }
}

pub struct OwnShots {
    /// The newest last.
    shots: VecDeque<Shot>,
    fired_since_frame: usize,
    /// The hits that the screen has shown, newest last.
    impacts: VecDeque<(ShotId, u16, ActorId, [f64; 3])>,
    /// Those of the new shots come first.
    corridors: Vec<Corridor>,
    new_shots: usize,
    /// Every target is read up to this view time, since a pellet flies with no tracer to say where.
    pub blind_until: f64,
    view_time: f64,
}

impl OwnShots {
    pub fn new() -> Self {
        Self {
            shots: VecDeque::with_capacity(SHOTS_KEPT),
            fired_since_frame: 0,
            impacts: VecDeque::with_capacity(IMPACTS_KEPT),
            corridors: Vec::with_capacity(MAX_CORRIDORS + 1),
            new_shots: 0,
            blind_until: f64::NEG_INFINITY,
            view_time: f64::INFINITY,
        }
    }

    pub fn add(&mut self, shot: Shot) {
        if self.shots.len() == SHOTS_KEPT {
            self.shots.pop_front();
        }
        self.shots.push_back(shot);
        self.fired_since_frame += 1;
    }

    pub fn shot(&self, id: ShotId) -> Option<&Shot> {
        self.shots.iter().rfind(|shot| shot.id() == id)
    }

    /// The numbers of the shots of a weapon that have a tracer, or have been fired since the last frame.
    pub fn in_flight(&self, client: &Client, weapon: WeaponId) -> Vec<u32> {
        let drawn = client.tracers().iter().filter(|tracer| tracer.own && tracer.source.weapon == weapon);
        let new = self.shots.iter().rev().take(self.fired_since_frame).filter(|shot| shot.weapon() == weapon);
        let ids = drawn.map(|tracer| tracer.source.shot).chain(new.map(Shot::id));
        let mut numbers: Vec<u32> = ids.filter(|id| Some(id.shooter) == client.id()).map(|id| id.number).collect();
        numbers.sort_unstable();
        numbers.dedup();
        numbers
    }

    /// Where the screen showed a hit that the server has now confirmed.
    pub fn shown_at(&self, hit: &Confirm) -> Option<[f64; 3]> {
        let same = |&&(shot, pellet, target, _): &&_| (shot, pellet, target) == (hit.shot, hit.pellet, hit.target);
        self.impacts.iter().rfind(same).map(|&(.., at)| at)
    }

    /// Works out the corridors for a frame, from the last frame's tracers and from the shots since.
    pub fn begin_frame(&mut self, client: &Client, view_time: f64) {
        let seconds = (FRAMES_AHEAD * (view_time - self.view_time)).max(SECONDS_AHEAD);
        let had_any = !self.corridors.is_empty();
        self.corridors.clear();
        let last_frame = self.view_time.min(view_time);
        let fresh = self.shots.iter().rev().take_while(|shot| shot.time() >= last_frame - SECONDS_AHEAD);
        let of_shots = fresh.filter_map(|shot| {
            let age = (view_time - shot.time()).max(0.0);
            Some(Corridor::of_shot(shot, client.weapons().get(shot.weapon())?, age + seconds))
        });
        let tracers = if had_any { client.tracers() } else { &[] };
        let of_tracers = tracers.iter().filter(|tracer| tracer.own).filter_map(|tracer| {
            let span = Vec3A::from(tracer.velocity) * seconds as f32;
            Some(Corridor::of(client.weapons().get(tracer.source.weapon)?, tracer.head.into(), span, 0.0))
        });
        self.corridors.extend(of_shots.take(MAX_CORRIDORS + 1));
        self.new_shots = self.corridors.len();
        self.corridors.extend(of_tracers.take(MAX_CORRIDORS + 1 - self.new_shots));
        // Anyone's pellet that sticks may be on any limb.
        let sticks = client.weapons().iter().any(|(_, weapon)| weapon.on_target == OnTarget::Stick);
        if sticks || client.pool_counts().capacity <= SMALL_POOL {
            self.blind_until = f64::INFINITY;
        }
        if view_time.is_finite() {
            self.view_time = view_time;
        }
    }

    /// Whether this frame needs a target's hitboxes.
    pub fn matters(&self, actor: &mut Actor) -> bool {
        let reads_all = self.corridors.len() > MAX_CORRIDORS || self.view_time <= self.blind_until;
        let (of_shots, of_tracers) = self.corridors.split_at(self.new_shots);
        if reads_all || of_shots.iter().any(|corridor| corridor.passes(actor)) {
            actor.read_until = self.view_time + KEEP_READING;
        }
        self.view_time <= actor.read_until || of_tracers.iter().any(|corridor| corridor.passes(actor))
    }

    pub fn end_frame(&mut self, client: &Client) {
        self.fired_since_frame = 0;
        let me = client.id();
        for effect in client.effects() {
            match *effect {
                Effect::Impact(impact) if Some(impact.source.shot.shooter) == me => {
                    let Struck::Target(target) = impact.struck else { continue };
                    if self.impacts.len() == IMPACTS_KEPT {
                        self.impacts.pop_front();
                    }
                    self.impacts.push_back((impact.source.shot, impact.source.pellet, target, impact.at));
                }
                Effect::Release { source, cause: ReleaseCause::Evicted | ReleaseCause::Cancelled, .. }
                    if Some(source.shot.shooter) == me =>
                {
                    let lifetime = client.weapons().get(source.weapon).map_or(0.0, |weapon| weapon.lifetime);
                    self.blind_until = self.blind_until.max(self.view_time + lifetime);
                }
                _ => {}
            }
        }
    }
}
