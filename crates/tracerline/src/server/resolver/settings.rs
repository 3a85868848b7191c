//! A resolver's settings.

use crate::model::claim::ClaimSettings;
use crate::model::environment::Environment;

/// The environment and the size of a [`Resolver`](crate::Resolver), and whether it takes claims.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ResolverSettings {
    /// Gravity, air, the seed and friendly fire.
    pub environment: Environment,
    /// The most pellets in flight. A shot that does not fit is refused. Default 16,384.
    pub max_pellets: usize,
    /// Seconds of poses that are kept. An older shot meets the oldest. Default 2.
    pub history: f64,
    /// Turns claims on. Off by default.
    pub claims: Option<ClaimSettings>,
}

impl Default for ResolverSettings {
    fn default() -> Self {
        Self { environment: Environment::default(), max_pellets: 16_384, history: 2.0, claims: None }
    }
}
