//! The client's side of delivery: each message once, and what can no longer be on its way.

pub(crate) mod baselines;
pub(crate) mod connection;
pub(crate) mod contents;
pub(crate) mod dedup;
pub(crate) mod delivery;
pub(crate) mod open_requests;
pub(crate) mod received_packets;
pub(crate) mod restart;
