//! The client half: the tracer pool, the link, and the type that joins them. It never imports the server half.

mod clock;
mod effect;
mod joined;
mod link;
mod pool;
#[cfg(feature = "record")]
mod tap;

pub use clock::{ViewClock, ViewTime};
pub use effect::{Effect, Impact, ReleaseCause, Struck, Tracer, TracerHandle};
pub use joined::{Client, ClientSettings};
pub use link::{ClientLink, ClientLinkSettings, Delivery};
pub use pool::{Frame, PoolCounts, PoolSettings, TracerPool};
