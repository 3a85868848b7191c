//! The bits of each message and packet.

pub(crate) mod change;
pub(crate) mod claims;
pub(crate) mod downlink;
pub(crate) mod ending;
pub(crate) mod news;
pub(crate) mod shot;
pub(crate) mod standalone;
pub(crate) mod uplink;
