//! Writes and reads recordings. `docs/hit-report.md` describes the file.
#![allow(missing_docs, reason = "what is public here is hidden, and shared only with this project's report")]

#[cfg(feature = "server")]
pub(crate) mod cast;
#[cfg(feature = "server")]
pub(crate) mod changes;
pub(crate) mod chunk;
#[cfg(feature = "client")]
pub(crate) mod client_hook;
#[cfg(feature = "server")]
pub(crate) mod digest;
#[cfg(feature = "server")]
pub(crate) mod entry;
pub(crate) mod field;
pub(crate) mod layout;
#[cfg(feature = "server")]
pub(crate) mod open_flight;
pub(crate) mod poses;
#[cfg(feature = "server")]
pub(crate) mod reader;
pub(crate) mod recorder;
#[cfg(feature = "server")]
pub(crate) mod server_hook;
#[cfg(feature = "server")]
pub(crate) mod server_values;
#[cfg(feature = "server")]
pub(crate) mod target_path;
pub(crate) mod values;
#[cfg(feature = "server")]
pub(crate) mod word;
