//! The `tracerline` command, as a user runs it.

mod commands;
mod folder;
#[cfg(unix)]
mod udp;
