//! The server half: the resolver, the link, and the type that joins them. It never imports the client half.

mod audience;
mod event;
mod joined;
mod link;
mod resolver;
#[cfg(feature = "record")]
mod tap;
mod viewers;

pub use event::{Blast, DropReason, Event, Hit, Strike};
pub use joined::{Rules, Server, ServerSettings};
pub use link::{ClientCounts, Request, ServerLink, ServerLinkSettings};
pub use resolver::{Resolver, ResolverSettings, Terms};
