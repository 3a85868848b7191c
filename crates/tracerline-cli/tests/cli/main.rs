//! The `tracerline` command, as a user runs it.

mod commands;
mod folder;
mod recordings;
#[cfg(unix)]
mod udp;
