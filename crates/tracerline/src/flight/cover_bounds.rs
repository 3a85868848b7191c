//! The part of the world in which a flight needs rays.

use crate::geometry::level::{Bounds, Level};

/// The most that a chord's ray reaches beyond the chord, in metres.
pub(crate) const LONGEST_OVERLAP: f64 = 0.05;

/// A box outside which no ray of a flight can meet the level.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CoverBounds(pub Bounds);

impl CoverBounds {
    pub fn of(level: &dyn Level) -> Self {
        let everywhere = Bounds { min: [f64::NEG_INFINITY; 3], max: [f64::INFINITY; 3] };
        Self(level.bounds().map_or(everywhere, |bounds| bounds.grown(2.0 * LONGEST_OVERLAP)))
    }
}
