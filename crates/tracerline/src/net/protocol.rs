//! The protocol's version and bounds.

use crate::base::error::Error;
use crate::base::limits;

/// The version of the protocol: the first byte of every packet, shot and ending.
pub const PROTOCOL_VERSION: u8 = 2;

pub(crate) const DEFAULT_PACKET_BYTES: usize = 900;
/// Room for a header, a welcome and the longest message.
const MIN_PACKET_BYTES: usize = 256;
pub(crate) const MAX_PACKET_BYTES: usize = 8192;
/// The most fingerprints, verdicts, shots and endings in a server's packet.
pub(crate) const MAX_MESSAGES: usize = 1024;
/// The most requests that a client has unanswered. The server acknowledges them by their low 16 bits.
pub(crate) const MAX_OPEN_REQUESTS: usize = 1024;
/// The widest span of verdicts that may be on their way to one client.
pub(crate) const MAX_OPEN_VERDICTS: usize = 16_384;

pub(crate) fn check_packet_size(bytes: usize) -> Result<usize, Error> {
    limits::count("max_packet_bytes", bytes, MIN_PACKET_BYTES, MAX_PACKET_BYTES)
}

#[inline]
pub(crate) fn require(holds: bool, fault: &'static str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::Malformed(fault)) }
}

/// Whether `a` comes before `b`, for counters that wrap round. Of two that are half a turn apart, neither does.
pub(crate) fn precedes(a: u32, b: u32) -> bool {
    (b.wrapping_sub(a) as i32) > 0
}
