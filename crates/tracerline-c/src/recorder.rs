//! Recordings for the hit report. The library does no I/O, so the game takes the bytes and writes them.

use std::ffi::c_char;

use crate::abi;
use crate::actor::actor_id;
use crate::context::{TlContext, TlHandle, create, give_bytes, on_handle};
use crate::part::Part;
use crate::recording::Recording;
use crate::space::TlVec3;
use crate::status::TlStatus;

/// A recording for `tracerline report` and `tracerline replay`. Each tick, append what `tl_recorder_take` gives to a
/// file. If that fails, destroy the recorder: the match goes on, and the file opens up to its last whole chunk.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_recorder_create(context: *mut TlContext, recorder: *mut TlHandle) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe { create(context, recorder, |_| Ok(Part::Recorder(Recording::new()))) }
}

/// Makes a server or a client write to a recorder from now on. A recorder holds one server and any number of clients.
///
/// A recording that starts after the server's first call gives a report, but cannot be replayed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_set_recorder(context: *mut TlContext, handle: TlHandle, recorder: TlHandle) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        on_handle(context, handle, |call| {
            let mut found = None;
            on_handle(context, recorder, |call| call.part.recorder().map(|part| found = Some(part.recorder.clone())));
            let found = found.ok_or_else(|| TlStatus::Handle.because("the second handle is not a recorder"))?;
            if let Part::Server(server, _) = call.part {
                return Ok(server.set_recorder(&found)?);
            }
            let Part::Client(client) = call.part else { return Err(call.part.is_not("server or a client")) };
            client.set_recorder(&found);
            Ok(())
        })
    }
}

/// Says what the report calls an actor from now on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_recorder_name_actor(
    context: *mut TlContext,
    recorder: TlHandle,
    actor: u32,
    name: *const c_char,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        on_handle(context, recorder, |call| {
            call.part.recorder()?.recorder.name_actor(actor_id(actor)?, abi::name(name)?);
            Ok(())
        })
    }
}

/// Tells the report the name of a zone or a material, whose ids are only hashes. It knows those that weapons name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_recorder_add_name(
    context: *mut TlContext,
    recorder: TlHandle,
    name: *const c_char,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        on_handle(context, recorder, |call| {
            call.part.recorder()?.recorder.add_name(abi::name(name)?);
            Ok(())
        })
    }
}

/// Gives the report triangles to draw as the level, as `count` corners, three for each. They replace those that were
/// given for the same `part`. With none at all, the report draws the places where rays met the level.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_recorder_set_level(
    context: *mut TlContext,
    recorder: TlHandle,
    part: u32,
    corners: *const TlVec3,
    count: usize,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        on_handle(context, recorder, |call| {
            let (triangles, []) = abi::numbers(corners, count, "the list of corners")?.as_chunks::<3>() else {
                return Err(TlStatus::Invalid.because(format!("{count} corners do not make whole triangles")));
            };
            let triangles = triangles.iter().map(|corners| corners.map(|corner| call.space.vector_in(corner)));
            call.part.recorder()?.recorder.set_level(part, &triangles.collect::<Vec<_>>());
            Ok(())
        })
    }
}

/// Ends a recording. One more `tl_recorder_take` gives its last bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_recorder_finish(context: *mut TlContext, recorder: TlHandle) -> TlStatus {
    // SAFETY: the header's terms. The next take tells of any failure.
    unsafe { on_handle(context, recorder, |call| call.part.recorder().map(|part| _ = part.recorder.finish())) }
}

/// The recording's next bytes; often none. If over 256 MiB wait, the recording stops, and once those have been taken
/// this gives `TL_STATUS_FULL`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_recorder_take(
    context: *mut TlContext,
    recorder: TlHandle,
    bytes: *mut *const u8,
    length: *mut usize,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        give_bytes(context, recorder, (bytes, length), |call| {
            let taken = call.part.recorder()?.take();
            let taken = taken.map_err(|error| TlStatus::Full.because(format!("the recording has stopped: {error}")))?;
            Ok(taken)
        })
    }
}
