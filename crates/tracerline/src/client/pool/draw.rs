//! Where a tracer's head and tail are drawn. It starts at the gun on screen, and joins the ray that the pellet flies.

use glam::{DVec3, Vec3};

use crate::base::id::ActorId;
use crate::base::name::Material;
use crate::client::effect::{Tracer, TracerHandle};
use crate::client::pool::age::{earlier, later};
use crate::client::pool::frame::Frame;
use crate::client::pool::pellet::{Place, PoolPellet};
use crate::client::pool::shot::StoredShot;
use crate::geometry::rotation::unit_rotation;
use crate::geometry::solid::Solid;
use crate::geometry::transform::Transform;
use crate::model::target::Target;
use crate::model::weapon::entry::WeaponEntry;

/// A muzzle further than this from the shot's origin belongs to a shooter that has since teleported.
const FURTHEST_MUZZLE: f64 = 10.0;
/// A tracer has left the muzzle's line for the ray after this many metres or seconds, or by its first impact.
const CONVERGE_METRES: f64 = 20.0;
pub(crate) const CONVERGE_SECONDS: f64 = 0.3;
/// A tracer that joins the ray within this many times its muzzle's distance from the eye may have to start further back.
const NEAR: f64 = 3.0;
/// It starts at most this fraction of the way to where it joins the ray, and to the cover there.
const FURTHEST_START: f64 = 0.9;

/// Makes a shot's tracers start at its shooter's gun, if the frame has that. Returns where that is.
#[inline]
pub(crate) fn start_at_muzzle(shot: &mut StoredShot, entry: &WeaponEntry, frame: &Frame<'_>) -> DVec3 {
    let origin = shot.shot.origin.position();
    let muzzle = frame.muzzle(shot.shot.id.shooter).filter(|at| at.distance(origin) < FURTHEST_MUZZLE);
    let at = muzzle.unwrap_or(origin);
    if at != origin {
        shot.converged = CONVERGE_SECONDS.min(CONVERGE_METRES / entry.speed) as f32;
        // Others are told of a strike on a mover with the shot. Its shooter finds that only on the way.
        let blocked = if shot.is_own() { mover_before_muzzle(shot.shot.id.shooter, origin, at, frame) } else { None };
        shot.muzzle_offset = ((at - origin) * blocked.map_or(1.0, |fraction| fraction * FURTHEST_START)).as_vec3();
    }
    at
}

/// The fraction of the way from a shooter's eye to its muzzle at which it enters a mover, other than its vehicle.
fn mover_before_muzzle(shooter: ActorId, eye: DVec3, muzzle: DVec3, frame: &Frame<'_>) -> Option<f64> {
    let vehicle = frame.targets.iter().find(|target| target.id == shooter).and_then(|target| target.rides);
    let is_cover = |target: &&Target<'_>| {
        target.material.is_some_and(|material| material != Material::FIELD)
            && target.id != shooter
            && Some(target.id) != vehicle
    };
    let entries = frame.targets.iter().filter(is_cover).flat_map(|mover| {
        let transform = Transform { position: mover.position.into(), rotation: unit_rotation(mover.rotation) };
        let (from, to) = (transform.to_local(eye), transform.to_local(muzzle));
        mover.hitboxes.iter().filter_map(move |hitbox| {
            let (center, solid) = Solid::of(&hitbox.shape);
            solid.enter(from - center, to - from, 0.0)
        })
    });
    entries.filter(|&fraction| fraction > 0.0 && fraction <= 1.0).reduce(f64::min)
}

/// A pellet's tracer, whose tail is where its head was up to `streak` seconds ago.
///
/// `normal` gives that of the cover at its first event, or zero.
#[inline(always)]
pub(crate) fn tracer(
    pellet: &PoolPellet,
    place: &Place,
    shot: &StoredShot,
    handle: TracerHandle,
    streak: f64,
    frame: &Frame<'_>,
    normal: impl FnOnce() -> Vec3,
) -> Tracer {
    let age = pellet.tracer_age();
    let since_turn = age - place.streak_from;
    let streak = if since_turn > streak { streak } else { later(since_turn, 0.0) };
    let mut head = place.position - DVec3::from(frame.origin);
    let mut tail = head - place.velocity * streak;
    let converged = earlier(place.first_event, shot.converged.into());
    if age - streak < converged {
        let mut offset = shot.muzzle_offset.as_dvec3();
        let near_squared = NEAR * NEAR * offset.length_squared();
        let run = pellet.launch_velocity * converged;
        if run.length_squared() < near_squared {
            offset = pull_back(offset, run);
            let to_cover = pellet.launch_velocity * place.first_event;
            if to_cover.length_squared() < near_squared {
                offset = keep_before(offset, to_cover, normal().as_dvec3());
            }
        }
        head += offset * (1.0 - age / converged).max(0.0);
        tail += offset * (1.0 - (age - streak) / converged);
    }
    let velocity = if shot.instant { place.velocity.normalize_or_zero() } else { place.velocity };
    Tracer {
        head: head.as_vec3().into(),
        tail: tail.as_vec3().into(),
        velocity: velocity.as_vec3().into(),
        age: age as f32,
        handle,
        source: shot.source(pellet),
        own: shot.is_own(),
    }
}

/// Shortens the way from the eye to the muzzle, so that a tracer flies forwards to join the ray at the end of `run`.
#[cold]
fn pull_back(offset: DVec3, run: DVec3) -> DVec3 {
    let ahead = offset.dot(run) / run.length_squared();
    if ahead > FURTHEST_START { offset - run * (ahead - FURTHEST_START) } else { offset }
}

/// Shortens it so that a tracer starts on this side of a surface. A drawn gun can reach through a wall.
#[cold]
fn keep_before(offset: DVec3, to_surface: DVec3, normal: DVec3) -> DVec3 {
    let (reach, room) = (-offset.dot(normal), (-to_surface.dot(normal) * FURTHEST_START).max(0.0));
    if reach > room { offset * (room / reach) } else { offset }
}
