//! The calls that a server and a resolver have in common.

use tracerline::{ActorId, Error, Terms};

use crate::abi::{self, plain};
use crate::claim::TlClaimCounts;
use crate::context::{TlContext, TlHandle, list, on_handle};
use crate::event::TlEvent;
use crate::part::{Part, either};
use crate::poses::TlPoses;
use crate::rules::TlTerms;
use crate::shot;
use crate::status::TlStatus;

/// How much work a server or a resolver has.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TlFlightCounts {
    /// `sizeof(TlFlightCounts)`.
    pub size: u32,
    /// Pellets in flight.
    pub in_flight: u32,
    /// Rays that the level has been asked for so far.
    pub rays_cast: u64,
}
plain!(TlFlightCounts, rays_cast: u64);

/// Gives a server, a resolver or a history every target's pose at `time`, which must be later than the last record's.
///
/// Record just the poses that the game replicates, shooters among them. Flights are resolved up to the newest record.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_record(
    context: *mut TlContext,
    handle: TlHandle,
    time: f64,
    poses: *const TlPoses,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        on_handle(context, handle, |call| {
            call.buffers.poses.lend(poses, call.space, |targets, _| {
                Ok(match call.part {
                    Part::Server(server, _) => server.record(time, targets),
                    Part::Resolver(resolver, _) => resolver.record(time, targets),
                    Part::History(history) => history.record(time, targets),
                    other => return Err(other.is_not_recording()),
                }?)
            })
        })
    }
}

/// Starts a shot's flights on a server or a resolver. The shot is trusted. `terms` may be null.
///
/// On a server this is for the game's own shooters, and every client sees the shot. A player's shot that comes without
/// the link goes to `tl_checks_fire` instead.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_fire_shot(
    context: *mut TlContext,
    handle: TlHandle,
    shot: *const u8,
    length: usize,
    terms: *const TlTerms,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        on_handle(context, handle, |call| {
            let shot = shot::decode(shot, length, call.weapons)?;
            let terms = abi::read_or(terms, TlTerms::default())?.laid_over(Terms::default(), call.space)?;
            Ok(either!(call.part, Server | Resolver, |part| part.fire(&shot, &terms))?)
        })
    }
}

/// What the last step of a server or a resolver found: shots and refusals, then all else by time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_events(
    context: *mut TlContext,
    handle: TlHandle,
    stride: usize,
    events: *mut *const TlEvent,
    count: *mut usize,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        list(context, handle, (stride, events, count), |call, out| {
            let found = either!(call.part, Server | Resolver, |part| part.events());
            let found = found.iter().filter_map(|event| TlEvent::of(event, call.space));
            out.give(&mut call.buffers.events, found);
            Ok(())
        })
    }
}

/// How much work a server or a resolver has.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_flight_counts(
    context: *mut TlContext,
    handle: TlHandle,
    counts: *mut TlFlightCounts,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        on_handle(context, handle, |call| {
            let (in_flight, rays_cast) =
                either!(call.part, Server | Resolver, |part| (part.in_flight(), part.rays_cast()));
            abi::write(counts, TlFlightCounts { size: 0, in_flight: in_flight as u32, rays_cast })
        })
    }
}

/// What a server's client or a resolver's shooter has claimed. All zeros if it has claimed nothing, or claims are off.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_claim_counts(
    context: *mut TlContext,
    handle: TlHandle,
    shooter: u32,
    counts: *mut TlClaimCounts,
) -> TlStatus {
    let shooter = ActorId(shooter);
    // SAFETY: the header's terms.
    unsafe {
        on_handle(context, handle, |call| {
            if let Part::Server(server, _) = call.part {
                server.client_counts(shooter).ok_or(Error::UnknownClient(shooter))?;
            }
            let found = either!(call.part, Server | Resolver, |part| part.claim_counts(shooter));
            abi::write(counts, found.copied().unwrap_or_default().into())
        })
    }
}
