//! What a shooter asks for its own shots in flight.

use crate::abi;
use crate::actor::actor_id;
use crate::context::{TlContext, TlHandle, give_bytes, on_handle};
use crate::part::either;
use crate::shot::shot_id;
use crate::space::TlVec3;
use crate::status::TlStatus;

/// Room for the longest run of commands, so that a busier frame does not allocate.
const COMMAND_BYTES: usize = 4096;

/// On a client or a pool: bursts this player's own shot of a `remote` weapon where this screen has it at `view_time`,
/// and asks the server to. The blast is retracted if the server's pellet has hit something in the meantime.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_detonate(
    context: *mut TlContext,
    handle: TlHandle,
    shooter: u32,
    number: u32,
    view_time: f64,
) -> TlStatus {
    let shot = shot_id(shooter, number);
    // SAFETY: the header's terms.
    unsafe {
        on_handle(context, handle, |call| Ok(either!(call.part, Client | Pool, |part| part.detonate(shot, view_time))?))
    }
}

/// On a client or a pool: gives the point that this player's own shot with `TL_LOCK_STEERED` turns to. Call it in each
/// frame, before `tl_trace`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_steer(
    context: *mut TlContext,
    handle: TlHandle,
    shooter: u32,
    number: u32,
    point: TlVec3,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        on_handle(context, handle, |call| {
            let (shot, point) = (shot_id(shooter, number), call.space.vector_in(point));
            Ok(either!(call.part, Client | Pool, |part| part.steer(shot, point))?)
        })
    }
}

/// What this player has asked of its flights since the last call; `length` gets 0 if that is nothing.
///
/// Call it after each `tl_update`. Send the bytes reliably and after their shots, for `tl_resolver_receive_commands`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_pool_take_commands(
    context: *mut TlContext,
    pool: TlHandle,
    bytes: *mut *const u8,
    length: *mut usize,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        give_bytes(context, pool, (bytes, length), |call| {
            let (pool, taken) = (call.part.pool()?, &mut call.buffers.commands);
            taken.clear();
            taken.reserve(COMMAND_BYTES);
            pool.take_commands(taken);
            Ok(taken)
        })
    }
}

/// Takes the bytes of `tl_pool_take_commands` from a shooter's machine. A command counts only for that shooter's own
/// shots, as far as their weapons allow it. No bytes, or a repeat, change nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_resolver_receive_commands(
    context: *mut TlContext,
    resolver: TlHandle,
    shooter: u32,
    commands: *const u8,
    length: usize,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        on_handle(context, resolver, |call| {
            let (resolver, shooter) = (call.part.resolver()?, actor_id(shooter)?);
            match abi::numbers(commands, length, "the commands")? {
                [] => Ok(()),
                commands => Ok(resolver.receive_commands(shooter, commands)?),
            }
        })
    }
}
