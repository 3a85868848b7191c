//! Where the pellets in flight are.

use tracerline::{Projectile, Projectiles};

use crate::abi::plain;
use crate::actor::TL_NO_ACTOR;
use crate::context::{TlContext, TlHandle, list};
use crate::level::TlBounds;
use crate::part::{Part, either};
use crate::poses::team_out;
use crate::shot::{TlSource, shot_id};
use crate::space::{Space, TlVec3};
use crate::status::{Fallible, TlStatus};

/// A pellet in flight, at one moment.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TlProjectile {
    /// Its shot, pellet and weapon.
    pub source: TlSource,
    /// Seconds since its shot.
    pub age: f64,
    /// Where it is.
    pub position: TlVec3,
    /// Zero while it rests or is stuck.
    pub velocity: TlVec3,
    /// Who has the credit.
    pub owner: u32,
    /// Its owner's team, or 0.
    pub team: u32,
    /// The target or the mover that it is stuck to, or `TL_NO_ACTOR`.
    pub carrier: u32,
    /// Always 0.
    pub reserved: u32,
}
plain!(TlProjectile, reserved: u32);

impl TlProjectile {
    fn of(projectile: Projectile, space: &Space) -> Self {
        Self {
            source: projectile.source.into(),
            age: projectile.age,
            position: space.vector_out(projectile.position),
            velocity: space.vector_out(projectile.velocity),
            owner: projectile.source.owner.0,
            team: team_out(projectile.team),
            carrier: projectile.carrier.map_or(TL_NO_ACTOR, |carrier| carrier.0),
            reserved: 0,
        }
    }
}

fn in_flight(part: &Part, time: f64) -> Fallible<Projectiles<'_>> {
    Ok(either!(part, Server | Resolver, |part| part.projectiles_at(time))?)
}

/// The pellets that a server or a resolver has in flight now, as they are at `time`.
///
/// An earlier time reaches back as far as a change would. A later one carries them on, but not past known cover.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_projectiles_at(
    context: *mut TlContext,
    handle: TlHandle,
    time: f64,
    stride: usize,
    projectiles: *mut *const TlProjectile,
    count: *mut usize,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        list(context, handle, (stride, projectiles, count), |call, out| {
            let found = in_flight(call.part, time)?.all();
            out.give(&mut call.buffers.projectiles.all, found.map(|one| TlProjectile::of(one, call.space)));
            Ok(())
        })
    }
}

/// As `tl_projectiles_at`, for one shot. It has none once it has ended.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_projectiles_of(
    context: *mut TlContext,
    handle: TlHandle,
    shooter: u32,
    number: u32,
    time: f64,
    stride: usize,
    projectiles: *mut *const TlProjectile,
    count: *mut usize,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        list(context, handle, (stride, projectiles, count), |call, out| {
            let found = in_flight(call.part, time)?.of(shot_id(shooter, number));
            out.give(&mut call.buffers.projectiles.of_shot, found.map(|one| TlProjectile::of(one, call.space)));
            Ok(())
        })
    }
}

/// As `tl_projectiles_at`, for those in a sphere.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_projectiles_near(
    context: *mut TlContext,
    handle: TlHandle,
    center: TlVec3,
    radius: f64,
    time: f64,
    stride: usize,
    projectiles: *mut *const TlProjectile,
    count: *mut usize,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        list(context, handle, (stride, projectiles, count), |call, out| {
            let found = in_flight(call.part, time)?.near(call.space.vector_in(center), call.space.length_in(radius))?;
            out.give(&mut call.buffers.projectiles.near, found.map(|one| TlProjectile::of(one, call.space)));
            Ok(())
        })
    }
}

/// As `tl_projectiles_at`, for those in a box.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_projectiles_within(
    context: *mut TlContext,
    handle: TlHandle,
    bounds: TlBounds,
    time: f64,
    stride: usize,
    projectiles: *mut *const TlProjectile,
    count: *mut usize,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        list(context, handle, (stride, projectiles, count), |call, out| {
            let found = in_flight(call.part, time)?.within(bounds.to_core(call.space)?)?;
            out.give(&mut call.buffers.projectiles.within, found.map(|one| TlProjectile::of(one, call.space)));
            Ok(())
        })
    }
}
