//! A smooth view time for games that have none.

use tracerline::ViewClock;

use crate::abi::Out;
use crate::context::{TlContext, TlHandle, create, on_handle};
use crate::part::Part;
use crate::status::TlStatus;

/// Turns the time stamps of incoming packets into a smooth view time that stays `delay` seconds behind them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_clock_create(context: *mut TlContext, delay: f64, clock: *mut TlHandle) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe { create(context, clock, |_| Ok(Part::Clock(ViewClock::new(delay)?))) }
}

/// Takes the server time of a packet or a snapshot that arrived at `local_time`. Any order will do.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_clock_observe(
    context: *mut TlContext,
    clock: TlHandle,
    local_time: f64,
    server_time: f64,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe { on_handle(context, clock, |call| Ok(call.part.clock()?.observe(local_time, server_time)?)) }
}

/// The view time for a frame at `local_time`; `TL_STATUS_NOT_CONNECTED` until the first stamp. It never goes back.
///
/// `jumped` may be null. It gets 1 if the time leapt ahead: pass the time to `tl_jump_to` then.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_clock_advance(
    context: *mut TlContext,
    clock: TlHandle,
    local_time: f64,
    view_time: *mut f64,
    jumped: *mut u32,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        on_handle(context, clock, |call| {
            let view_time = Out::required(view_time, "the view time's place")?;
            let now = call.part.clock()?.advance(local_time)?;
            let now = now.ok_or_else(|| TlStatus::NotConnected.because("the clock has seen no time stamp yet"))?;
            view_time.set(now.time);
            Out::optional(jumped).set(now.jumped.into());
            Ok(())
        })
    }
}
