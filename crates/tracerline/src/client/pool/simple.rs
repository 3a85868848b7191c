//! Most pellets are simple: another player's, on one parabola, that stop at the first thing they meet.
//!
//! Such a pellet has one event, its end, and needs no path. Whatever else happens to it makes it complex, with a path
//! that says the same. So being simple changes nothing that is shown; it only spares memory and time.

use glam::DVec3;

use crate::base::name::Material;
use crate::base::slab::Slab;
use crate::client::effect::Struck;
use crate::client::pool::path_event::{FoundBy, PathEvent, PathEventKind};
use crate::client::pool::pellet::{Place, PoolPellet, Route};
use crate::client::pool::shot::StoredShot;
use crate::model::contact::Outcome;
use crate::model::ending::{Ending, EndingKind};
use crate::model::environment::Environment;
use crate::model::weapon::abilities::OnCover;
use crate::model::weapon::entry::WeaponEntry;

/// Where a simple pellet meets the level.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Wall {
    pub at: DVec3,
    pub normal: DVec3,
    pub material: Material,
    pub surface: u64,
}

/// Whether other players' pellets of this weapon start out simple.
pub(crate) fn suits(entry: &WeaponEntry) -> bool {
    let weapon = &entry.weapon;
    let flies_a_parabola = !entry.is_powered && weapon.drag.is_none();
    flies_a_parabola && weapon.ricochet.is_none() && weapon.penetration == 0.0 && weapon.on_cover == OnCover::Stop
}

/// Where it is at an age before its end.
#[inline(always)]
pub(crate) fn in_flight(pellet: &PoolPellet, shot: &StoredShot, environment: &Environment, age: f64) -> Place {
    let gravity = DVec3::from(environment.gravity) * shot.gravity_scale;
    Place {
        position: shot.shot.origin.position() + (pellet.launch_velocity + gravity * 0.5 * age) * age,
        velocity: pellet.launch_velocity + gravity * age,
        streak_from: 0.0,
        first_event: if pellet.is_traced_to_end() { pellet.end } else { f64::INFINITY },
    }
}

/// Where it was last drawn.
#[inline(always)]
pub(crate) fn place(pellet: &PoolPellet, shot: &StoredShot, environment: &Environment, walls: &Slab<Wall>) -> Place {
    let mut place = in_flight(pellet, shot, environment, pellet.tracer_age());
    if let Route::Wall(wall) = pellet.route
        && !pellet.is_flying()
    {
        // The ray's point is on the surface, and the curve's may be just off it.
        place.position = walls[wall].at;
    }
    place
}

/// The event that ends it, if that is known.
#[inline(always)]
pub(crate) fn end_event(pellet: &PoolPellet, walls: &Slab<Wall>) -> Option<PathEvent> {
    debug_assert!(!matches!(pellet.route, Route::Complex(_)));
    match pellet.route {
        Route::Wall(wall) => {
            let Wall { at, normal, material, surface } = walls[wall];
            let kind = PathEventKind::Impact(Struck::Level { material, surface }, Outcome::Stopped);
            Some(PathEvent { normal: Some(normal), ..PathEvent::new(pellet.end, kind, Some(at), FoundBy::LevelTrace) })
        }
        Route::Target(target) => {
            let kind = PathEventKind::Impact(Struck::Target(target), Outcome::Stopped);
            Some(PathEvent::new(pellet.end, kind, None, FoundBy::Server))
        }
        Route::Open if pellet.is_traced_to_end() => Some(PathEvent::expiry(pellet.end)),
        Route::Open | Route::Complex(_) => None,
    }
}

/// Takes the server's word if that leaves the pellet simple, and returns whether it did.
///
/// Only a hit does, which stops the pellet sooner than it would have ended. It then needs no more rays.
#[inline]
pub(crate) fn take_ending(
    pellet: &mut PoolPellet,
    ending: &Ending,
    entry: &WeaponEntry,
    walls: &mut Slab<Wall>,
) -> bool {
    let EndingKind::Hit { target, stops: true, at: None } = ending.kind else { return false };
    let age = ending.age(entry);
    match pellet.route {
        Route::Complex(_) => return false,
        // A repeat changes nothing, and a second hit needs a path.
        Route::Target(known) => return known == target && pellet.end == age,
        Route::Open | Route::Wall(_) if !pellet.is_flying() || age >= pellet.end => return false,
        Route::Wall(wall) => walls.remove(wall),
        Route::Open => {}
    }
    pellet.route = Route::Target(target);
    pellet.end = age;
    pellet.finish_tracing();
    true
}
