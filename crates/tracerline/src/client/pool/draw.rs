//! Where a tracer's head and tail are drawn. It starts at the gun on screen, and joins the ray that the pellet flies.

use glam::DVec3;

use crate::client::effect::{Tracer, TracerHandle};
use crate::client::pool::age::{earlier, later};
use crate::client::pool::frame::Frame;
use crate::client::pool::pellet::{Place, PoolPellet};
use crate::client::pool::shot::StoredShot;
use crate::model::weapon::entry::WeaponEntry;

/// A muzzle further than this from the shot's origin belongs to a shooter that has since teleported.
const FURTHEST_MUZZLE: f64 = 10.0;
/// A tracer has left the muzzle's line for the ray after this many metres or seconds, or by its first impact.
const CONVERGE_METRES: f64 = 20.0;
const CONVERGE_SECONDS: f64 = 0.3;

/// Makes a shot's tracers start at its shooter's gun, if the frame has that. Returns where they start.
#[inline]
pub(crate) fn start_at_muzzle(shot: &mut StoredShot, entry: &WeaponEntry, frame: &Frame<'_>) -> DVec3 {
    let origin = shot.shot.origin.position();
    let muzzle = frame.muzzle(shot.shot.id.shooter).filter(|at| at.distance(origin) < FURTHEST_MUZZLE);
    let at = muzzle.unwrap_or(origin);
    if at != origin {
        shot.converged = CONVERGE_SECONDS.min(CONVERGE_METRES / entry.speed) as f32;
        shot.muzzle_offset = (at - origin).as_vec3();
    }
    at
}

/// A pellet's tracer, whose tail is where its head was up to `streak` seconds ago.
#[inline(always)]
pub(crate) fn tracer(
    pellet: &PoolPellet,
    place: &Place,
    shot: &StoredShot,
    handle: TracerHandle,
    streak: f64,
    frame: &Frame<'_>,
) -> Tracer {
    let age = pellet.tracer_age();
    let since_turn = age - place.streak_from;
    let streak = if since_turn > streak { streak } else { later(since_turn, 0.0) };
    let mut head = place.position - DVec3::from(frame.origin);
    let mut tail = head - place.velocity * streak;
    let converged = earlier(place.first_event, shot.converged.into());
    if age - streak < converged {
        head += shot.muzzle_offset.as_dvec3() * (1.0 - age / converged).max(0.0);
        tail += shot.muzzle_offset.as_dvec3() * (1.0 - (age - streak) / converged);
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
