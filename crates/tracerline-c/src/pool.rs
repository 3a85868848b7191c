//! The tracer pool alone, for a game that skips the link.

use tracerline::{ActorId, Ending, ShotId, TracerPool};

use crate::abi;
use crate::context::{TlContext, TlHandle, create, give_bytes, on_handle};
use crate::environment::TlEnvironment;
use crate::part::Part;
use crate::settings::TlClientSettings;
use crate::shot;
use crate::status::TlStatus;

/// Room for the longest run of claims, so that a busier frame does not allocate.
const CLAIM_BYTES: usize = 4096;

/// The part of a client that draws, for a game that carries shots its own way. The environment must be the resolver's.
/// `environment` and `settings` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_pool_create(
    context: *mut TlContext,
    environment: *const TlEnvironment,
    settings: *const TlClientSettings,
    pool: *mut TlHandle,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        create(context, pool, |shared| {
            let environment = TlEnvironment::read(environment, &shared.space)?;
            let settings = TlClientSettings::read(settings, &shared.space)?;
            Ok(Part::Pool(Box::new(TracerPool::new(shared.weapons.clone(), environment, settings.pool)?), environment))
        })
    }
}

/// Shows this player's own shot in the next frame, and predicts its hits. `tag` comes back on its effects.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_pool_predict(
    context: *mut TlContext,
    pool: TlHandle,
    shot: *const u8,
    length: usize,
    tag: u64,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        on_handle(context, pool, |call| {
            Ok(call.part.pool()?.predict(&shot::decode(shot, length, call.weapons)?, tag)?)
        })
    }
}

/// Shows a shot that the server accepted. An early one waits, a late one is fast-forwarded, and none is shown twice.
///
/// `in_air` is for a shot that was fired before this viewer came: it gets no flash.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_pool_show(
    context: *mut TlContext,
    pool: TlHandle,
    shot: *const u8,
    length: usize,
    in_air: bool,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        on_handle(context, pool, |call| {
            let (pool, shot) = (call.part.pool()?, shot::decode(shot, length, call.weapons)?);
            Ok(if in_air { pool.show_in_air(&shot) } else { pool.show(&shot) }?)
        })
    }
}

/// Takes an ending. It may come before its shot, and more than once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_pool_end(
    context: *mut TlContext,
    pool: TlHandle,
    ending: *const u8,
    length: usize,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        on_handle(context, pool, |call| {
            call.part.pool()?.end(&Ending::from_bytes(abi::numbers(ending, length, "the ending")?)?);
            Ok(())
        })
    }
}

/// Withdraws a shot that the server refused: its tracers are released and its impacts retracted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_pool_cancel(
    context: *mut TlContext,
    pool: TlHandle,
    shooter: u32,
    number: u32,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        on_handle(context, pool, |call| {
            call.part.pool().map(|pool| pool.cancel(ShotId { shooter: ActorId(shooter), number }))
        })
    }
}

/// Says that every shot and ending up to this server time has been passed in.
///
/// Predicted hits that no ending has matched by then are retracted, and other players' impacts on the level wait for
/// it. If it is never called, a prediction is retracted only when an ending contradicts it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_pool_settle(context: *mut TlContext, pool: TlHandle, time: f64) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe { on_handle(context, pool, |call| Ok(call.part.pool()?.settle(time)?)) }
}

/// This player's word: the hits that its screen has shown since the last call, and that it showed no others.
///
/// Call it after each `tl_update` that follows a shot, and at the game's send rate while any is in flight. Send the
/// bytes reliably and in order, for `tl_resolver_receive_claims`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_pool_take_claims(
    context: *mut TlContext,
    pool: TlHandle,
    bytes: *mut *const u8,
    length: *mut usize,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        give_bytes(context, pool, (bytes, length), |call| {
            let (pool, taken) = (call.part.pool()?, &mut call.buffers.bytes);
            taken.clear();
            taken.reserve(CLAIM_BYTES);
            pool.take_claims(taken)?;
            Ok(taken)
        })
    }
}
