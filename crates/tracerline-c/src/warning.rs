//! Likely mistakes of the game's, which no call can refuse.

use std::ffi::c_char;
use std::io::Write;

use crate::encounter::BadDecisions;
use tracerline::{Warning, WarningKind};

use crate::abi::{Parcels, plain};
use crate::context::{TlContext, TlHandle, list};
use crate::part::Part;
use crate::status::TlStatus;

/// What a warning is about.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TlWarningKind {
    /// One that has no value of its own.
    Other = 0,
    /// A shot was refused because no pose was recorded for its shooter.
    NoPose = 1,
    /// A shot was refused because it started far from its shooter's recorded eye, or beyond cover.
    Origin = 2,
    /// A shot's spread was under the least that the server allows.
    Spread = 3,
    /// A weapon names a zone that no hitbox had when it was first fired.
    Zone = 4,
    /// A step replaced hits that `tl_events` had not given.
    EventsUnread = 5,
    /// The level answered a ray with a NaN or a negative distance.
    RayAnswer = 6,
    /// Frames are drawn, but `tl_trace` is not called.
    NotTraced = 7,
    /// `tl_trigger` seems to be called only while the button is down.
    TriggerGap = 8,
    /// The rules' `meet` decided something that is out of range or not allowed, which was left out.
    Decision = 9,
}

impl From<WarningKind> for TlWarningKind {
    fn from(kind: WarningKind) -> Self {
        match kind {
            WarningKind::NoPose => Self::NoPose,
            WarningKind::Origin => Self::Origin,
            WarningKind::Spread => Self::Spread,
            WarningKind::Zone => Self::Zone,
            WarningKind::EventsUnread => Self::EventsUnread,
            WarningKind::RayAnswer => Self::RayAnswer,
            WarningKind::NotTraced => Self::NotTraced,
            WarningKind::TriggerGap => Self::TriggerGap,
            _ => Self::Other,
        }
    }
}

/// A likely mistake in how the game uses the library.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TlWarning {
    /// What it is about.
    pub kind: TlWarningKind,
    /// How often it has happened. It stops at the largest value.
    pub count: u32,
    /// The cause and the cure in UTF-8, with the figures of the last time. Lengths are in metres.
    pub message: *const c_char,
    /// The bytes of `message`, without the zero that ends it.
    pub length: usize,
}
plain!(TlWarning, length: usize);

fn write_messages(messages: &mut Parcels<(TlWarningKind, u32)>, warnings: impl Iterator<Item = Warning>) {
    messages.clear();
    for warning in warnings {
        let label = (warning.kind().into(), u32::try_from(warning.count()).unwrap_or(u32::MAX));
        // Writing to memory cannot fail.
        _ = messages.push(label, |bytes| write!(bytes, "{warning}\0"));
    }
}

/// The likely mistakes that a server, a resolver, a set of checks, a client or a pool has seen so far, one of each kind.
/// Log each kind once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_warnings(
    context: *mut TlContext,
    handle: TlHandle,
    stride: usize,
    warnings: *mut *const TlWarning,
    count: *mut usize,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        list(context, handle, (stride, warnings, count), |call, out| {
            let (messages, array) = &mut call.buffers.warnings;
            match call.part {
                Part::Server(server, _) => write_messages(messages, server.warnings()),
                Part::Resolver(resolver, _) => write_messages(messages, resolver.warnings()),
                Part::Checks(checks) => write_messages(messages, checks.warnings()),
                Part::Client(client) => write_messages(messages, client.warnings()),
                Part::Pool(pool, _) => write_messages(messages, pool.warnings()),
                other => return Err(other.is_not("server, a resolver, a set of checks, a client or a pool")),
            }
            if let BadDecisions { count: count @ 1.., last_cause } = &call.buffers.bad_decisions {
                let label = (TlWarningKind::Decision, *count);
                _ = messages
                    .push(label, |bytes| write!(bytes, "part of what `meet` decided was left out: {last_cause}\0"));
            }
            let found = messages.iter().map(|(&(kind, count), text)| TlWarning {
                kind,
                count,
                message: text.as_ptr().cast(),
                length: text.len() - 1,
            });
            out.give(array, found);
            Ok(())
        })
    }
}
