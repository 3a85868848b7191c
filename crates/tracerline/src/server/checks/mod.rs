//! The checks on a client's request to fire.

pub(crate) mod origin;
pub(crate) mod rate;
pub(crate) mod request;
pub(crate) mod shooter_state;
pub(crate) mod standalone;
