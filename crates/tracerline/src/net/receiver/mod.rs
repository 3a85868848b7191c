//! The client's side of delivery: each message once, and what can no longer be on its way.

pub(crate) mod contents;
pub(crate) mod dedup;
pub(crate) mod delivery;
pub(crate) mod session;
