//! The shooter's say in its own flights: it detonates and steers them, and foresees how they home.

use crate::base::limits::MAX_BODY_SPEED;
use crate::base::quantise::{self, Point};
use crate::client::pool::altered::{REMEMBERED_LOOKS, Sighting};
use crate::client::pool::frame::Frame;
use crate::client::pool::path::Path;
use crate::client::pool::path_event::{FoundBy, PathEvent, PathEventKind};
use crate::client::pool::poses::ScreenPoses;
use crate::client::pool::shot::ShotStage;
use crate::client::pool::store::ShotStore;
use crate::client::pool::watermarks::Watermarks;
use crate::flight::guidance::{Goal, LOOK_INTERVAL, aim_point};
use crate::geometry::rotation::unit_rotation;
use crate::model::command::{Command, CommandKind, MAX_COMMANDS};
use crate::model::course::CourseChange;
use crate::model::relaunched::{Offset, Relaunched};
use crate::model::shot::Lock;

/// The link repeats a point in so many sends. A later one makes up for it.
const STEERING_SENDS: u8 = 5;
/// It repeats a detonation for so many seconds.
const DETONATION_SECONDS: f64 = 1.0;

#[derive(Debug)]
pub(crate) struct Pilot {
    /// This player's own pellets that have a lock.
    pub homing: Vec<u32>,
    /// Those that the server may lack, oldest first, each with how often it has been sent.
    commands: Vec<(Command, u8)>,
}

impl Pilot {
    pub fn new() -> Self {
        Self { homing: Vec::with_capacity(MAX_COMMANDS), commands: Vec::with_capacity(MAX_COMMANDS) }
    }

    pub fn clear(&mut self) {
        self.homing.clear();
        self.commands.clear();
    }

    pub fn commands(&self) -> impl Iterator<Item = &Command> + Clone {
        self.commands.iter().map(|(command, _)| command)
    }

    /// Says that the link has sent them once more.
    pub fn note_send(&mut self, view_time: f64) {
        self.commands.retain_mut(|(command, sends)| {
            *sends = sends.saturating_add(1);
            let is_recent = (view_time - quantise::time_of(command.timestamp)).abs() < DETONATION_SECONDS;
            *sends < STEERING_SENDS || (command.kind == CommandKind::Detonate && is_recent && *sends < u8::MAX)
        });
    }

    /// Says that the game has taken them, to send them reliably.
    pub fn forget_commands(&mut self) {
        self.commands.clear();
    }

    /// With no room, it takes the place of the one that has been sent most. Returns false if none has been yet.
    pub fn ask(&mut self, command: Command) -> bool {
        let is_same = |known: &Command| {
            *known == command
                || (known.shot == command.shot && known.kind == CommandKind::Detonate && command.kind == known.kind)
        };
        if self.commands().any(is_same) {
            return true;
        }
        if self.commands.len() == MAX_COMMANDS {
            let sent = (0..MAX_COMMANDS).filter(|&place| self.commands[place].1 > 0);
            let Some(most_sent) = sent.max_by_key(|&place| self.commands[place].1) else { return false };
            self.commands.remove(most_sent);
        }
        self.commands.push((command, 0));
        true
    }

    /// Notes where a frame has each locked target. `poses` does not have that frame yet.
    pub fn sight_locks(&self, store: &mut ShotStore, frame: &Frame<'_>, frame_time: f64, poses: &ScreenPoses) {
        for &index in &self.homing {
            let Some(Lock::Target(id)) = store.shots[store.pellets[index].shot].shot.lock() else { continue };
            let found = frame.targets.iter().enumerate().find(|(_, target)| target.id == id);
            let sighting = found.and_then(|(place, target)| {
                let position = glam::DVec3::from(target.position);
                let point = position
                    + unit_rotation(target.rotation) * aim_point(target.hitboxes.iter().map(|hitbox| hitbox.shape))?;
                let before = poses.last_position(target, place).filter(|_| frame_time > 0.0);
                let velocity = before.map(|before| ((position - before) / frame_time).clamp_length_max(MAX_BODY_SPEED));
                Some(Sighting { point, velocity: velocity.unwrap_or_default(), time: frame.view_time })
            });
            let sighting = sighting.filter(|sighting| sighting.point.is_finite() && sighting.velocity.is_finite());
            store.edit_path(index, |path| path.altered_mut().steering.sighting = sighting);
        }
    }

    /// Takes the looks that are due by `view_time`, as the server will. It comes before tracing, so that no tracer waits.
    pub fn foresee(&mut self, store: &mut ShotStore, view_time: f64, watermarks: &Watermarks) {
        for place in 0..self.homing.len() {
            let index = self.homing[place];
            let shot = &store.shots[store.pellets[index].shot];
            if shot.stage == ShotStage::Cancelled || !store.pellets[index].is_flying() {
                continue;
            }
            let (age, confirmed) = (view_time - shot.time, watermarks.confirmed_until(shot));
            store.edit_path(index, |path| {
                // After a stall the older ones would be of no use to anyone.
                let oldest = age - quantise::time_of(LOOK_INTERVAL) * (REMEMBERED_LOOKS - 1) as f64;
                path.altered_mut().steering.guidance.skip_to(oldest);
                while path.altered_mut().steering.guidance.next_look() <= age && self.look(path, confirmed) {
                    path.altered_mut().steering.guidance.pass_look();
                }
            });
        }
    }

    /// Returns false if it must be tried again after the next frame.
    fn look(&mut self, path: &mut Path<'_>, confirmed: f64) -> bool {
        let (shot, time) = (path.shot.shot, path.shot.time);
        let steering = &mut path.altered_mut().steering;
        let (number, age) = (steering.guidance.looks, steering.guidance.next_look());
        let goal = if shot.lock() == Some(Lock::Steered) {
            let point = &mut steering.points[number as usize % REMEMBERED_LOOKS];
            if number >= steering.told {
                (*point, steering.told) = (steering.point, number + 1);
                let timestamp = shot.timestamp + i64::from(number) * LOOK_INTERVAL;
                self.ask(Command { shot: shot.id, timestamp, kind: CommandKind::Steer(*point) });
            }
            point.map(|point| Goal::Point(point.position()))
        } else {
            let Some(Sighting { point, velocity, time: seen }) = steering.sighting else { return path.pellet.moved };
            Some(Goal::Target { point: point + velocity * (time + age - seen), velocity })
        };
        if let Some(goal) = goal.filter(|_| age > confirmed) {
            turn(path, age, goal);
        }
        true
    }
}

/// Relaunches a pellet at a look, if the server would.
fn turn(path: &mut Path<'_>, age: f64, goal: Goal) {
    let (course, dynamics) = (path.course_at(age), path.dynamics_at(age));
    let is_told = path.events.iter().any(|event| event.found_by == FoundBy::Server && event.age >= age);
    let Some(homing) = dynamics.entry.weapon.homing.filter(|_| course.owner == path.shot.owner && !is_told) else {
        return;
    };
    let Some(leg) = path.leg_at(age).filter(|leg| !leg.wear.resting) else { return };
    let guidance = &mut path.altered_mut().steering.guidance;
    let Some(heading) = guidance.steer(leg.position, leg.velocity, dynamics.heading, homing.turn, goal) else { return };
    let (origin, entry) = (path.shot.shot.origin, path.dynamics.entry);
    let relaunched = Relaunched::nearest(&leg, Offset::between(origin, Point::nearest(leg.position)), entry);
    let age = Relaunched::progress(age, entry.steps_per_second()) as f64 / entry.steps_per_second();
    if !path.is_full() {
        path.ease_from(age);
        path.insert(PathEvent::relaunch(
            relaunched.leg(age, origin, entry),
            CourseChange::steering(heading),
            FoundBy::Prediction,
        ));
        path.trace_again(age);
    }
}

/// Ends a pellet on this screen as its shooter has asked, unless it is known to have ended or hit someone by then or later.
pub(crate) fn detonate(path: &mut Path<'_>, age: f64) {
    let is_settled = path.events.iter().filter(|event| !event.invalidated).any(|event| {
        let is_final = event.found_by == FoundBy::Server || matches!(event.kind, PathEventKind::Ended { .. });
        is_final && (event.ends_flight() || (event.target().is_some() && event.age > age))
    });
    if !is_settled && !path.is_full() {
        path.altered_mut();
        path.insert(PathEvent::new(age, PathEventKind::Ended { bursts: true }, None, FoundBy::Prediction));
    }
}
