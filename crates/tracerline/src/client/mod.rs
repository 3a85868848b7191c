//! The client half: the tracer pool, the view clock and the link. It never imports the server half.

pub(crate) mod clock;
pub(crate) mod effect;
pub(crate) mod kill_cam;
pub(crate) mod link;
pub(crate) mod pool;
