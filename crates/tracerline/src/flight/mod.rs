//! A pellet's flight through air and cover: a pure function of its shot, shared by server and client.

mod aids;
mod batch;
mod chord;
mod curve;
mod drag;
mod environment;
mod launch;
mod probe;
mod response;
mod stretch;
mod tracing;

pub use aids::{ArcPoint, Ballistics, Solution, Trajectory};
pub(crate) use batch::RayBatch;
pub(crate) use chord::{Chord, nearest_on_segment};
pub(crate) use curve::{Curve, Dynamics};
pub use environment::Environment;
pub(crate) use launch::{Leg, Wear};
pub(crate) use response::{Approach, Contact};
pub(crate) use stretch::{CoverBounds, Stretch};
pub(crate) use tracing::{Flight, Next};
