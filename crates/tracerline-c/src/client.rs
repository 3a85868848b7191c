//! The client: the tracer pool and the link.

use tracerline::{ActorId, Client};

use crate::abi::{self, Out, plain};
use crate::actor::TL_NO_ACTOR;
use crate::context::{TlContext, TlHandle, create, list, on_handle};
use crate::part::Part;
use crate::server::TlPacket;
use crate::settings::TlClientSettings;
use crate::status::TlStatus;

/// What a client knows of its connection.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TlConnection {
    /// `sizeof(TlConnection)`.
    pub size: u32,
    /// This player's id; `TL_NO_ACTOR` until the server has been heard from. Until then it cannot fire.
    pub id: u32,
    /// The time of the newest record that the server has resolved, for `tl_clock_observe`; 0 until then.
    pub server_time: f64,
    /// Packets that were dropped as malformed or of another version.
    pub bad_packets: u64,
    /// This player's shots that the server has neither accepted nor refused yet.
    pub unanswered: u64,
}
plain!(TlConnection, unanswered: u64);

/// One player's view of all shots; the host has one too. `settings` may be null.
/// Each frame: receive, `tl_fire` or `tl_trigger`, `tl_trace`, `tl_update`, `tl_effects`, `tl_tracers`, send.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_client_create(
    context: *mut TlContext,
    settings: *const TlClientSettings,
    client: *mut TlHandle,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        create(context, client, |shared| {
            let settings = TlClientSettings::read(settings, &shared.space)?;
            Ok(Part::Client(Box::new(Client::new(shared.weapons.clone(), settings)?)))
        })
    }
}

/// Takes one packet from the server. A bad one is dropped whole and counted; a repeated one is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_client_receive(
    context: *mut TlContext,
    client: TlHandle,
    packet: *const u8,
    length: usize,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        on_handle(context, client, |call| {
            Ok(call.part.client()?.receive(abi::numbers(packet, length, "the packet")?)?)
        })
    }
}

/// Makes at least one packet, once the server has been heard from. Call it at the game's send rate.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_client_send(
    context: *mut TlContext,
    client: TlHandle,
    stride: usize,
    packets: *mut *const TlPacket,
    count: *mut usize,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        list(context, client, (stride, packets, count), |call, out| {
            let client = call.part.client()?;
            let id = client.id().unwrap_or(ActorId(TL_NO_ACTOR));
            TlPacket::collect(out, &mut call.buffers.packets, |keep| client.send(|packet| keep(id, packet)));
            Ok(())
        })
    }
}

/// What a client knows of its connection.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_client_connection(
    context: *mut TlContext,
    client: TlHandle,
    connection: *mut TlConnection,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        on_handle(context, client, |call| {
            let client = call.part.client()?;
            let known = TlConnection {
                size: 0,
                id: client.id().map_or(TL_NO_ACTOR, |id| id.0),
                server_time: client.server_time().unwrap_or(0.0),
                bad_packets: client.bad_packets(),
                unanswered: client.unanswered() as u64,
            };
            abi::write(connection, known)
        })
    }
}

/// Checks that this machine has every weapon that the server has told of so far.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_client_check_weapons(context: *mut TlContext, client: TlHandle) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe { on_handle(context, client, |call| Ok(call.part.client()?.check_weapons()?)) }
}

/// Makes a pool that shows again, from the view time `from`, the shots that the setting `kill_cam` has kept. They end as
/// the server has said so far. Trace and update it like any pool, and then destroy it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_client_kill_cam(
    context: *mut TlContext,
    client: TlHandle,
    from: f64,
    pool: *mut TlHandle,
) -> TlStatus {
    // SAFETY: the header's terms. The closure runs only if the context is alive.
    unsafe {
        Out::optional(pool).set(0);
        on_handle(context, client, |call| {
            let pool = Out::required(pool, "the handle's place")?;
            let made = call.part.client()?.kill_cam(from)?;
            let environment = call.part.environment()?;
            pool.set((*context).adopt(Part::Pool(Box::new(made), environment)));
            Ok(())
        })
    }
}
