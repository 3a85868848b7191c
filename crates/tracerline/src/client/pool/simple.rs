//! Most pellets are simple: another player's, with no thrust or homing, that stop at the first thing they meet.
//!
//! Such a pellet has one event, its end, and needs no path. Whatever else happens to it makes it complex, with a path
//! that says the same. So being simple only spares memory and time. It changes nothing that is shown, but for the
//! centimetres by which a [`DragProfile`] may be off.

use glam::DVec3;

use crate::base::name::Material;
use crate::base::slab::Slab;
use crate::client::effect::Struck;
use crate::client::pool::age::earlier;
use crate::client::pool::drag_profile::DragProfile;
use crate::client::pool::path_event::{FoundBy, PathEvent, PathEventKind};
use crate::client::pool::pellet::{Place, PoolPellet, Route};
use crate::client::pool::shot::StoredShot;
use crate::geometry::extent::FatSegment;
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
    // A lone pellet has nobody to share a drag profile with, and so keeps its exact arcs.
    let shares_its_drag = !entry.is_powered && weapon.pellets > 1;
    (entry.flies_a_parabola() || shares_its_drag)
        && weapon.ricochet.is_none()
        && weapon.penetration == 0.0
        && weapon.on_cover == OnCover::Stop
}

/// Where it is at an age before its end.
#[inline(always)]
pub(crate) fn in_flight(
    pellet: &PoolPellet,
    shot: &StoredShot,
    environment: &Environment,
    profiles: &Slab<DragProfile>,
    age: f64,
) -> Place {
    let gravity = DVec3::from(environment.gravity) * shot.gravity_scale;
    let [flown, velocity] = match pellet.profile.get() {
        Some(profile) => profiles[profile].motion(pellet.launch_velocity, gravity, environment, age),
        None => [(pellet.launch_velocity + gravity * 0.5 * age) * age, pellet.launch_velocity + gravity * age],
    };
    Place {
        position: shot.shot.origin.position() + flown,
        velocity,
        streak_from: 0.0,
        first_event: if pellet.is_traced_to_end() { pellet.end } else { f64::INFINITY },
    }
}

/// Holds what has been traced of its flight and is yet to be drawn.
#[inline(always)]
pub(crate) fn way_ahead(
    pellet: &PoolPellet,
    shot: &StoredShot,
    environment: &Environment,
    profiles: &Slab<DragProfile>,
) -> FatSegment {
    let ages = [pellet.age, earlier(pellet.traced, pellet.end)];
    let [from, to] = ages.map(|age| in_flight(pellet, shot, environment, profiles, age).position);
    let sideways = match pellet.profile.get() {
        Some(profile) => profiles[profile].sideways,
        None => (DVec3::from(environment.gravity) * shot.gravity_scale).abs().element_sum(),
    };
    FatSegment::new(from, to, 0.125 * sideways * (ages[1] - ages[0]) * (ages[1] - ages[0]))
}

/// Where it was last drawn.
#[inline(always)]
pub(crate) fn place(
    pellet: &PoolPellet,
    shot: &StoredShot,
    environment: &Environment,
    profiles: &Slab<DragProfile>,
    walls: &Slab<Wall>,
) -> Place {
    let mut place = in_flight(pellet, shot, environment, profiles, pellet.tracer_age());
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
pub(crate) fn take_ending(pellet: &mut PoolPellet, ending: &Ending, age: f64, walls: &mut Slab<Wall>) -> bool {
    let EndingKind::Hit { target, stops: true, at: None } = ending.kind else { return false };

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
