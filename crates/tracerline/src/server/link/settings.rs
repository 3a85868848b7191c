//! The server link's bounds and tolerances, and its counts for each client.

use crate::base::error::Error;
use crate::base::limits;
use crate::model::verdict::Reason;
use crate::net::messages::news::MAX_NEWS;
use crate::net::protocol::{DEFAULT_PACKET_BYTES, MAX_OPEN_REQUESTS, MAX_OPEN_VERDICTS, check_packet_size};

/// The bounds of a [`ServerLink`](crate::ServerLink), and how strictly it checks requests.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ServerLinkSettings {
    /// Up to 4,096. Default 256.
    pub max_clients: usize,
    /// 256 to 8,192. Default 900.
    pub max_packet_bytes: usize,
    /// The most packets to one client in one send. The rest wait. Default 16.
    pub max_packets_out: usize,
    /// The most packets from one client between two steps. The rest are dropped unread. Default 32.
    pub max_packets_in: usize,
    /// The most requests of one client that one step judges. The rest are repeated by the client. Default 128.
    pub max_requests: usize,
    /// Shots and endings kept for sending and resending, for all clients together. Up to 65,536. Default 8,192.
    pub max_news: usize,
    /// Confirmations and refusals that may wait for one client before it is dropped. While a client answers, its
    /// confirmations are summed or left out instead. Default 4,096.
    pub max_backlog: usize,
    /// How far from the path of the shooter's eye a shot may start, in metres. Default 1.
    pub origin_tolerance: f64,
    /// How far the velocity in a request may exceed the shooter's recorded speed, in metres a second. Default 5.
    pub velocity_tolerance: f64,
    /// How far a shot's time may lie ahead of the server's. Default 0.02.
    pub future_tolerance: f64,
    /// The longest interpolation delay that a rewind may be explained by. Default 0.25.
    pub max_interpolation: f64,
    /// A shot older than this on arrival is refused. Default 2.
    pub stale_after: f64,
    /// A shot from before its shooter's death counts if it arrives within this long of the death. Default 0.2.
    pub trade_window: f64,
    /// The least spread scale that a client gets, unless the rules allow less for a shot. Default 1.
    pub least_spread_scale: f64,
}

impl Default for ServerLinkSettings {
    fn default() -> Self {
        Self {
            max_clients: 256,
            max_packet_bytes: DEFAULT_PACKET_BYTES,
            max_packets_out: 16,
            max_packets_in: 32,
            max_requests: 128,
            max_news: 8192,
            max_backlog: 4096,
            origin_tolerance: 1.0,
            velocity_tolerance: 5.0,
            future_tolerance: 0.02,
            max_interpolation: 0.25,
            stale_after: 2.0,
            trade_window: 0.2,
            least_spread_scale: 1.0,
        }
    }
}

impl ServerLinkSettings {
    pub(crate) fn check(&self) -> Result<(), Error> {
        check_packet_size(self.max_packet_bytes)?;
        limits::count("max_clients", self.max_clients, 1, 4096)?;
        limits::count("max_packets_out", self.max_packets_out, 1, 64)?;
        limits::capacity("max_packets_in", self.max_packets_in)?;
        limits::count("max_requests", self.max_requests, 1, MAX_OPEN_REQUESTS)?;
        limits::count("max_news", self.max_news, 1, MAX_NEWS)?;
        limits::count("max_backlog", self.max_backlog, 1, MAX_OPEN_VERDICTS)?;
        limits::within("origin_tolerance", self.origin_tolerance, 0.0, limits::MAX_COORDINATE)?;
        limits::within("velocity_tolerance", self.velocity_tolerance, 0.0, limits::MAX_BODY_SPEED)?;
        let durations = [
            ("future_tolerance", self.future_tolerance),
            ("max_interpolation", self.max_interpolation),
            ("stale_after", self.stale_after),
            ("trade_window", self.trade_window),
        ];
        durations.into_iter().try_for_each(|(what, seconds)| limits::within(what, seconds, 0.0, 60.0).map(drop))?;
        limits::within("least_spread_scale", self.least_spread_scale, 0.0, 1e6).map(drop)
    }
}

/// What one client has done since it joined, so that a game can kick it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ClientCounts {
    /// Shots that were accepted.
    pub accepted: u64,
    /// Of those, the ones whose time was clamped.
    pub clamped: u64,
    /// Packets that were malformed or of another version.
    pub bad_packets: u64,
    /// Packets beyond `max_packets_in`.
    pub flood_packets: u64,
    /// Shots and endings that were given up on before it acknowledged them.
    pub news_lost: u64,
    /// The measured round trip, in seconds. It rises at once and falls slowly.
    pub round_trip: f64,
    pub(crate) refused: [u64; Reason::ALL.len()],
}

impl ClientCounts {
    /// Shots that were refused for this reason.
    pub fn refused(&self, reason: Reason) -> u64 {
        self.refused[reason as usize]
    }

    /// Shots that were refused for any reason.
    pub fn refused_in_all(&self) -> u64 {
        self.refused.iter().sum()
    }
}
