//! A pellet's flight through air and cover: a pure function of its shot, shared by server and client.

pub(crate) mod aids;
pub(crate) mod aiming;
pub(crate) mod chord;
pub(crate) mod chord_walker;
pub(crate) mod cover_bounds;
pub(crate) mod curve;
pub(crate) mod drag;
pub(crate) mod enclosure;
pub(crate) mod guidance;
pub(crate) mod integrator;
pub(crate) mod interior;
pub(crate) mod launch;
pub(crate) mod probe;
pub(crate) mod response;
pub(crate) mod slope;
pub(crate) mod tracing;
