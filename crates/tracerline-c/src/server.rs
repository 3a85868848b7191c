//! The server: the resolver and the link.

use tracerline::{ActorId, Error, Reason, Server};

use crate::abi::{self, Array, ArrayOut, Out, Parcels, plain};
use crate::actor::actor_id;
use crate::context::{TlContext, TlHandle, create, list, on_handle};
use crate::environment::TlEnvironment;
use crate::event::TlReason;
use crate::level::{GameLevel, TlLevel};
use crate::part::Part;
use crate::rules::{GameRules, TlRules};
use crate::settings::TlServerSettings;
use crate::status::TlStatus;
use crate::weapons::weapon_ids;

/// Bytes for the game's transport, which may lose, repeat and reorder them.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TlPacket {
    /// The client that it goes to, or comes from.
    pub client: u32,
    /// Always 0.
    pub reserved: u32,
    /// At most `max_packet_bytes`.
    pub bytes: *const u8,
    /// The length of `bytes`.
    pub length: usize,
}
plain!(TlPacket, length: usize);

impl TlPacket {
    /// Gives the caller the packets that `send` makes.
    pub(crate) fn collect(
        out: ArrayOut<Self>,
        (parcels, array): &mut (Parcels<ActorId>, Array),
        send: impl FnOnce(&mut dyn FnMut(ActorId, &[u8])),
    ) {
        parcels.clear();
        send(&mut |client, packet| parcels.push(client, |bytes| bytes.extend_from_slice(packet)));
        let packets = parcels.iter().map(|(client, bytes)| Self {
            client: client.0,
            reserved: 0,
            bytes: bytes.as_ptr(),
            length: bytes.len(),
        });
        out.give(array, packets);
    }
}

/// What one client has done since it joined, so that a game can kick it.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TlClientCounts {
    /// `sizeof(TlClientCounts)`.
    pub size: u32,
    /// Always 0.
    pub reserved: u32,
    /// The measured round trip, in seconds. It rises at once and falls slowly.
    pub round_trip: f64,
    /// Shots that were accepted.
    pub accepted: u64,
    /// Of those, the ones whose time was clamped.
    pub clamped: u64,
    /// Shots that were refused. Each was also an event, with its reason.
    pub refused: u64,
    /// Of those, the ones that came too fast.
    pub refused_for_rate: u64,
    /// Of those, the ones that started from a false place.
    pub refused_for_origin: u64,
    /// Packets that were malformed or of another version.
    pub bad_packets: u64,
    /// Packets beyond `max_packets_in`.
    pub flood_packets: u64,
    /// Shots and endings that were given up on before it acknowledged them.
    pub news_lost: u64,
}
plain!(TlClientCounts, news_lost: u64);

/// The authority on shots. Each tick: receive, `tl_record`, step, `tl_events`, send.
/// `environment` and `settings` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_server_create(
    context: *mut TlContext,
    environment: *const TlEnvironment,
    settings: *const TlServerSettings,
    server: *mut TlHandle,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        create(context, server, |shared| {
            let environment = TlEnvironment::read(environment, &shared.space)?;
            let settings = TlServerSettings::read(settings, environment, &shared.space)?;
            Ok(Part::Server(Box::new(Server::new(shared.weapons.clone(), settings)?), environment))
        })
    }
}

/// Starts a connection for the actor with this id. It holds no weapon yet.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_server_join(context: *mut TlContext, server: TlHandle, client: u32) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe { on_handle(context, server, |call| Ok(call.part.server()?.join(actor_id(client)?)?)) }
}

/// Ends a connection. Its shots in flight keep their credit and team.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_server_leave(context: *mut TlContext, server: TlHandle, client: u32) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe { on_handle(context, server, |call| Ok(call.part.server()?.leave(ActorId(client))?)) }
}

/// Sets the weapons that a client may fire.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_server_give(
    context: *mut TlContext,
    server: TlHandle,
    client: u32,
    weapons: *const u32,
    count: usize,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        on_handle(context, server, |call| {
            Ok(call.part.server()?.give(ActorId(client), &weapon_ids(weapons, count)?)?)
        })
    }
}

/// Says that a client's player died at `time`. Its shots in flight live on, later ones are refused, and what is stuck
/// to it drops.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_server_died(context: *mut TlContext, server: TlHandle, client: u32, time: f64) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe { on_handle(context, server, |call| Ok(call.part.server()?.died(ActorId(client), time)?)) }
}

/// Says that a dead client's player is alive again from `time`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_server_respawned(
    context: *mut TlContext,
    server: TlHandle,
    client: u32,
    time: f64,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe { on_handle(context, server, |call| Ok(call.part.server()?.respawned(ActorId(client), time)?)) }
}

/// Caps a client's rewind, in seconds, below its weapons' `max_rewind`. Infinity lifts the cap.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_server_limit_rewind(
    context: *mut TlContext,
    server: TlHandle,
    client: u32,
    seconds: f64,
) -> TlStatus {
    let cap = (seconds != f64::INFINITY).then_some(seconds);
    // SAFETY: the header's terms.
    unsafe { on_handle(context, server, |call| Ok(call.part.server()?.limit_rewind(ActorId(client), cap)?)) }
}

/// Takes one packet from a client. A bad one is dropped whole and counted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_server_receive(
    context: *mut TlContext,
    server: TlHandle,
    client: u32,
    packet: *const u8,
    length: usize,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        on_handle(context, server, |call| {
            Ok(call.part.server()?.receive(ActorId(client), abi::numbers(packet, length, "the packet")?)?)
        })
    }
}

/// Judges the requests that have arrived by `now`, and flies every shot up to the newest record. `rules` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_server_step(
    context: *mut TlContext,
    server: TlHandle,
    now: f64,
    level: *const TlLevel,
    rules: *const TlRules,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        on_handle(context, server, |call| {
            let mut level = GameLevel::read(level, call.space, &mut call.buffers.rays)?;
            let given = abi::read_or(rules, TlRules::default())?;
            let bad_decisions = &mut call.buffers.bad_decisions;
            let mut rules = GameRules { given, space: call.space, weapons: call.weapons, bad_decisions };
            Ok(call.part.server()?.step_with(now, &mut level, &mut rules)?)
        })
    }
}

/// Makes at least one packet for each client. Call it at the game's send rate, after a step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_server_send(
    context: *mut TlContext,
    server: TlHandle,
    stride: usize,
    packets: *mut *const TlPacket,
    count: *mut usize,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        list(context, server, (stride, packets, count), |call, out| {
            let server = call.part.server()?;
            TlPacket::collect(out, &mut call.buffers.packets, |keep| server.send(keep));
            Ok(())
        })
    }
}

/// What a client has done since it joined.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_server_client_counts(
    context: *mut TlContext,
    server: TlHandle,
    client: u32,
    counts: *mut TlClientCounts,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        on_handle(context, server, |call| {
            let client = ActorId(client);
            let found = call.part.server()?.client_counts(client).ok_or(Error::UnknownClient(client))?;
            let found = TlClientCounts {
                size: 0,
                reserved: 0,
                round_trip: found.round_trip,
                accepted: found.accepted,
                clamped: found.clamped,
                refused: found.refused_in_all(),
                refused_for_rate: found.refused(Reason::Rate),
                refused_for_origin: found.refused(Reason::Origin),
                bad_packets: found.bad_packets,
                flood_packets: found.flood_packets,
                news_lost: found.news_lost,
            };
            abi::write(counts, found)
        })
    }
}

/// How many of a client's shots have been refused for one `TlReason` since it joined.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_server_refusals(
    context: *mut TlContext,
    server: TlHandle,
    client: u32,
    reason: u32,
    count: *mut u64,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        on_handle(context, server, |call| {
            let (count, client) = (Out::required(count, "count")?, ActorId(client));
            let counts = call.part.server()?.client_counts(client).ok_or(Error::UnknownClient(client))?;
            let known = Reason::ALL.iter().find(|&&known| TlReason::from(known) as u32 == reason);
            let unknown =
                || TlStatus::Invalid.because(format!("the reason is {reason}, which is no refusal's TlReason"));
            count.set(counts.refused(*known.ok_or_else(unknown)?));
            Ok(())
        })
    }
}
