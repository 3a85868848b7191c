//! The settings of a whole server.

use crate::server::link::settings::ServerLinkSettings;
use crate::server::resolver::settings::ResolverSettings;

/// The settings of a [`Server`](crate::Server).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ServerSettings {
    /// The environment, and the room for flights and poses.
    pub resolver: ResolverSettings,
    /// The bounds on clients, and the checks on their requests.
    pub link: ServerLinkSettings,
    /// A viewer gets a shot only if some part of its flight comes this near to its eye. By default it gets them all.
    pub relevance: Option<f64>,
}
