//! Likely mistakes of the game's, which no call can refuse.

use std::ffi::c_char;
use std::io::Write;

use tracerline::Warning;

use crate::abi::{Parcels, plain};
use crate::context::{TlContext, TlHandle, list};
use crate::part::{BadDecisions, Part};
use crate::status::TlStatus;
use crate::warning_kind::TlWarningKind;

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
