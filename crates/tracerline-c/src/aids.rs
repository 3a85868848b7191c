//! Questions about a flight that games and their bots ask before they fire.

use tracerline::{ArcPoint, Ballistics, Fire, Trajectory};

use crate::abi::{self, plain};
use crate::context::{Call, TlContext, TlHandle, list, on_handle};
use crate::event::TlOutcome;
use crate::level::{GameLevel, TlLevel};
use crate::shooter::TlFire;
use crate::space::{Space, TlVec3};
use crate::status::{Fallible, Fault, TlStatus};

/// A point on a predicted flight.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TlArcPoint {
    /// `sizeof(TlArcPoint)`.
    pub size: u32,
    /// What the pellet does there, if it meets cover.
    pub outcome: TlOutcome,
    /// Seconds of flight.
    pub time: f64,
    /// Where the pellet is.
    pub position: TlVec3,
    /// Its velocity as it arrives there.
    pub velocity: TlVec3,
    /// The length flown.
    pub path: f64,
    /// Its damage after that length, before zones, cover and ricochets.
    pub damage: f64,
}
plain!(TlArcPoint, damage: f64);

/// How to aim.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TlSolution {
    /// `sizeof(TlSolution)`.
    pub size: u32,
    /// Always 0.
    pub reserved: u32,
    /// The unit vector to fire along.
    pub direction: TlVec3,
    /// Seconds until the bullet arrives.
    pub time: f64,
}
plain!(TlSolution, time: f64);

struct Question<'a> {
    ballistics: Ballistics<'a>,
    fire: Fire,
    weapon: Option<&'a tracerline::Weapon>,
    space: &'a Space,
}

impl<'a> Question<'a> {
    unsafe fn read(call: &Call<'a>, fire: *const TlFire) -> Fallible<Self> {
        // SAFETY: the header's terms.
        let fire = unsafe { TlFire::read(fire, call.space) }?;
        let ballistics = Ballistics::new(call.weapons, fire.weapon, call.part.environment()?)?;
        let ballistics = fire.speed.map_or(Ok(ballistics), |speed| ballistics.with_speed(speed))?;
        let ballistics = ballistics.with_velocity(fire.velocity)?;
        Ok(Self { ballistics, fire, weapon: call.weapons.get(fire.weapon), space: call.space })
    }

    fn point(&self, point: &ArcPoint, size: usize) -> TlArcPoint {
        TlArcPoint {
            size: size as u32,
            outcome: point.outcome.map_or(TlOutcome::None, TlOutcome::from),
            time: point.time,
            position: self.space.vector_out(point.position),
            velocity: self.space.vector_out(point.velocity),
            path: self.space.length_out(point.path),
            damage: self.weapon.map_or(0.0, |weapon| weapon.damage_at(point.path)),
        }
    }
}

fn out_of_reach() -> Fault {
    TlStatus::OutOfReach.because("no flight gets there within the weapon's range and lifetime")
}

/// The whole flight of `fire` through the level, with no spread, for a throw indicator. Lines between the points stay
/// within 1 cm of the curve.
///
/// It uses the environment of a server, resolver, client or pool, and fires nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_arc(
    context: *mut TlContext,
    handle: TlHandle,
    fire: *const TlFire,
    level: *const TlLevel,
    stride: usize,
    points: *mut *const TlArcPoint,
    count: *mut usize,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        list(context, handle, (stride, points, count), |call, out| {
            let question = Question::read(&call, fire)?;
            let mut level = GameLevel::read(level, call.space, &mut call.buffers.rays)?;
            let (arc, array) = &mut call.buffers.arc;
            question.ballistics.arc(question.fire.origin, question.fire.direction, &mut level, arc)?;
            out.give(array, arc.iter().map(|point| question.point(point, stride)));
            Ok(())
        })
    }
}

/// Where `fire` is in open air when it has come `distance` along the line of the barrel, for range tables and sights.
///
/// The handle is as for `tl_arc`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_down_range(
    context: *mut TlContext,
    handle: TlHandle,
    fire: *const TlFire,
    distance: f64,
    point: *mut TlArcPoint,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        on_handle(context, handle, |call| {
            let question = Question::read(&call, fire)?;
            let Fire { origin, direction, .. } = question.fire;
            let found = question.ballistics.down_range(origin, direction, call.space.length_in(distance))?;
            abi::write(point, question.point(&found.ok_or_else(out_of_reach)?, 0))
        })
    }
}

/// The direction in which `fire` reaches a target that is now at `target` and keeps its `velocity`, through open air.
///
/// `lob` chooses the high arc of the two. The direction in `fire` is not read. The handle is as for `tl_arc`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_aim(
    context: *mut TlContext,
    handle: TlHandle,
    fire: *const TlFire,
    target: TlVec3,
    velocity: TlVec3,
    lob: bool,
    solution: *mut TlSolution,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        on_handle(context, handle, |call| {
            let (question, space) = (Question::read(&call, fire)?, call.space);
            let (target, velocity) = (space.vector_in(target), space.vector_in(velocity));
            let trajectory = if lob { Trajectory::High } else { Trajectory::Flat };
            let found = question
                .ballistics
                .aim(question.fire.origin, target, velocity, trajectory)?
                .ok_or_else(out_of_reach)?;
            let direction = space.direction_out(found.direction);
            abi::write(solution, TlSolution { size: 0, reserved: 0, direction, time: found.time })
        })
    }
}
