//! The bit-packed messages, and their delivery over a lossy link. `docs/protocol.md` describes every bit.

pub(crate) mod bits;
pub(crate) mod messages;
pub(crate) mod protocol;
#[cfg(feature = "client")]
pub(crate) mod receiver;
#[cfg(feature = "server")]
pub(crate) mod sender;
