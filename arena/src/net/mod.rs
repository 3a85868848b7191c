//! How the server and its players reach each other.

#[cfg(feature = "window")]
pub mod lag;
pub mod pipe;
pub mod udp;
