//! The calls that a client and a pool have in common.

use tracerline::{Frame, TracerHandle};

use crate::abi::{self, plain};
use crate::context::{TlContext, TlHandle, list, on_handle};
use crate::effect::{TlEffect, TlTracer};
use crate::level::{GameLevel, TlLevel};
use crate::part::{Part, either};
use crate::poses::TlPoses;
use crate::space::TlVec3;
use crate::status::TlStatus;

/// The moment that is on screen.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TlFrame {
    /// `sizeof(TlFrame)`.
    pub size: u32,
    /// Not 0 if `listener` is set.
    pub has_listener: u32,
    /// The server time of the poses that are drawn. It may stand still, but goes back only through `tl_jump_to`.
    pub view_time: f64,
    /// How many seconds this player's own predicted body is ahead of that, for weapons with a `lead`.
    pub body_lead: f64,
    /// Where near misses are heard from.
    pub listener: TlVec3,
    /// Tracers are given relative to this, such as the camera in a large world.
    pub origin: TlVec3,
}
plain!(TlFrame, origin: TlVec3);

/// How full a pool is, and has been.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TlPoolCounts {
    /// `sizeof(TlPoolCounts)`.
    pub size: u32,
    /// All slots.
    pub capacity: u32,
    /// Slots that show nothing.
    pub free_slots: u32,
    /// The most tracers in one frame.
    pub peak: u32,
    /// Tracers that lost their slot to a newer one, or never got one.
    pub evicted: u64,
    /// Shots that were not shown at all, because `max_pellets` were in flight.
    pub shots_dropped: u64,
    /// Endings that came before their shots and were dropped for lack of room.
    pub endings_dropped: u64,
    /// Rays that the level has been asked for.
    pub rays_cast: u64,
}
plain!(TlPoolCounts, rays_cast: u64);

/// Traces the flights of a client or a pool a little beyond `view_time`. Call it before each frame, or in each
/// physics step. A tracer is never drawn further than it has been traced.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_trace(
    context: *mut TlContext,
    handle: TlHandle,
    view_time: f64,
    level: *const TlLevel,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        on_handle(context, handle, |call| {
            let mut level = GameLevel::read(level, call.space, &mut call.buffers.rays)?;
            Ok(either!(call.part, Client | Pool, |part| part.trace(view_time, &mut level))?)
        })
    }
}

/// Draws a frame of a client or a pool: replaces the tracers and the effects. It needs no level.
///
/// `poses` are as they are drawn, this player's too. Only its own shots are tested against them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_update(
    context: *mut TlContext,
    handle: TlHandle,
    frame: *const TlFrame,
    poses: *const TlPoses,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        on_handle(context, handle, |call| {
            let (given, space) = (abi::read(frame)?, call.space);
            call.buffers.poses.lend(poses, space, |targets, muzzles| {
                let mut frame = Frame::new(given.view_time, targets);
                frame.body_time = given.view_time + given.body_lead;
                frame.muzzles = muzzles;
                frame.listener = (given.has_listener != 0).then(|| space.vector_in(given.listener));
                frame.origin = space.vector_in(given.origin);
                Ok(either!(call.part, Client | Pool, |part| part.update(&frame))?)
            })
        })
    }
}

/// The last frame's tracers, densely packed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_tracers(
    context: *mut TlContext,
    handle: TlHandle,
    stride: usize,
    tracers: *mut *const TlTracer,
    count: *mut usize,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        list(context, handle, (stride, tracers, count), |call, out| {
            let drawn = either!(call.part, Client | Pool, |part| part.tracers());
            let drawn = drawn.iter().map(|tracer| TlTracer::of(tracer, call.space, call.weapons));
            out.give(&mut call.buffers.tracers, drawn);
            Ok(())
        })
    }
}

/// One of the last frame's tracers. `count` gets 1, or 0 if that generation of the slot is not drawn.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_tracer(
    context: *mut TlContext,
    handle: TlHandle,
    slot: u32,
    generation: u32,
    stride: usize,
    tracer: *mut *const TlTracer,
    count: *mut usize,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        list(context, handle, (stride, tracer, count), |call, out| {
            let drawn = either!(call.part, Client | Pool, |part| part.tracer(TracerHandle { slot, generation }));
            let drawn = drawn.map(|tracer| TlTracer::of(tracer, call.space, call.weapons));
            out.give(&mut call.buffers.one_tracer, drawn.into_iter());
            Ok(())
        })
    }
}

/// The last frame's effects, in the order that they must be applied.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_effects(
    context: *mut TlContext,
    handle: TlHandle,
    stride: usize,
    effects: *mut *const TlEffect,
    count: *mut usize,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        list(context, handle, (stride, effects, count), |call, out| {
            let shown = either!(call.part, Client | Pool, |part| part.effects());
            let shown = shown.iter().filter_map(|effect| TlEffect::of(effect, call.space));
            out.give(&mut call.buffers.effects, shown);
            Ok(())
        })
    }
}

/// Stops drawing a tracer. Its impacts still come. A generation that has passed does nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_release(context: *mut TlContext, handle: TlHandle, slot: u32, generation: u32) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        on_handle(context, handle, |call| {
            either!(call.part, Client | Pool, |part| part.release(TracerHandle { slot, generation }));
            Ok(())
        })
    }
}

/// Tells a client or a pool that the view time has jumped, either way. Tracers ease to their new places.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_jump_to(context: *mut TlContext, handle: TlHandle, view_time: f64) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe { on_handle(context, handle, |call| Ok(either!(call.part, Client | Pool, |part| part.jump_to(view_time))?)) }
}

/// Changes the `catch_up` of a client or a pool, for the tracers that start from now on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_set_catch_up(context: *mut TlContext, handle: TlHandle, seconds: f64) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        on_handle(context, handle, |call| Ok(either!(call.part, Client | Pool, |part| part.set_catch_up(seconds))?))
    }
}

/// How full the pool of a client, or a pool alone, is and has been.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_pool_counts(
    context: *mut TlContext,
    handle: TlHandle,
    counts: *mut TlPoolCounts,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        on_handle(context, handle, |call| {
            let found = match call.part {
                Part::Client(client) => client.pool_counts(),
                Part::Pool(pool, _) => pool.counts(),
                other => return Err(other.is_not("client or a pool")),
            };
            let found = TlPoolCounts {
                size: 0,
                capacity: found.capacity as u32,
                free_slots: found.free as u32,
                peak: found.peak as u32,
                evicted: found.evicted,
                shots_dropped: found.shots_dropped,
                endings_dropped: found.endings_dropped,
                rays_cast: found.rays_cast,
            };
            abi::write(counts, found)
        })
    }
}
