//! The bounds and tolerances of both halves.

use tracerline::{ClientSettings, Environment, ServerSettings};

use crate::abi::{self, plain};
use crate::claim::TlClaimSettings;
use crate::context::{TlContext, on_context};
use crate::space::Space;
use crate::status::{Fallible, TlStatus};

/// Start from `tl_server_defaults`. A resolver reads only `max_pellets`, `history` and `claims`. Times are in seconds.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TlServerSettings {
    /// `sizeof(TlServerSettings)`.
    pub size: u32,
    /// The most pellets in flight. A shot that does not fit is refused.
    pub max_pellets: u32,
    /// Up to 4,096.
    pub max_clients: u32,
    /// 256 to 8,192.
    pub max_packet_bytes: u32,
    /// The most packets to one client in one send. The rest wait.
    pub max_packets_out: u32,
    /// The most packets from one client between two steps. The rest are dropped unread.
    pub max_packets_in: u32,
    /// The most requests of one client that one step judges. The rest are repeated by the client.
    pub max_requests: u32,
    /// Shots and endings kept for sending and resending, for all clients together.
    pub max_news: u32,
    /// Confirmations and refusals that may wait for one client before it is dropped.
    pub max_backlog: u32,
    /// Leave it 0.
    pub reserved: u32,
    /// How long poses are kept.
    pub history: f64,
    /// A viewer gets a shot only if its flight comes this near to the viewer's eye. With 0 it gets them all.
    pub relevance: f64,
    /// How far from the path of the shooter's eye a shot may start.
    pub origin_tolerance: f64,
    /// How far a claimed velocity may exceed the shooter's recorded speed.
    pub velocity_tolerance: f64,
    /// How far a shot's time may lie ahead of the server's.
    pub future_tolerance: f64,
    /// The longest interpolation delay that a rewind may be explained by.
    pub max_interpolation: f64,
    /// A shot older than this on arrival is refused.
    pub stale_after: f64,
    /// A shot from before its shooter's death counts if it arrives within this long of the death.
    pub trade_window: f64,
    /// The least `extra_spread` that a client gets, unless the rules allow less for a shot.
    pub least_extra_spread: f64,
    /// Off by default. The rules can change the tolerance for a shot.
    pub claims: TlClaimSettings,
}
plain!(TlServerSettings, least_extra_spread: f64);

impl TlServerSettings {
    fn defaults(space: &Space) -> Self {
        let ServerSettings { resolver, link, relevance, .. } = ServerSettings::default();
        Self {
            size: 0,
            max_pellets: resolver.max_pellets as u32,
            max_clients: link.max_clients as u32,
            max_packet_bytes: link.max_packet_bytes as u32,
            max_packets_out: link.max_packets_out as u32,
            max_packets_in: link.max_packets_in as u32,
            max_requests: link.max_requests as u32,
            max_news: link.max_news as u32,
            max_backlog: link.max_backlog as u32,
            reserved: 0,
            history: resolver.history,
            relevance: space.length_out(relevance.unwrap_or(0.0)),
            origin_tolerance: space.length_out(link.origin_tolerance),
            velocity_tolerance: space.length_out(link.velocity_tolerance),
            future_tolerance: link.future_tolerance,
            max_interpolation: link.max_interpolation,
            stale_after: link.stale_after,
            trade_window: link.trade_window,
            least_extra_spread: link.least_spread_scale - 1.0,
            claims: TlClaimSettings::defaults(space),
        }
    }

    pub(crate) unsafe fn read(given: *const Self, environment: Environment, space: &Space) -> Fallible<ServerSettings> {
        // SAFETY: the header's terms.
        let given = unsafe { abi::read_or(given, Self::defaults(space)) }?;
        let mut settings = ServerSettings::default();
        settings.resolver.environment = environment;
        settings.resolver.max_pellets = given.max_pellets as usize;
        settings.resolver.history = given.history;
        settings.resolver.claims = given.claims.to_core(space);
        settings.relevance = (given.relevance != 0.0).then(|| space.length_in(given.relevance));
        let link = &mut settings.link;
        link.max_clients = given.max_clients as usize;
        link.max_packet_bytes = given.max_packet_bytes as usize;
        link.max_packets_out = given.max_packets_out as usize;
        link.max_packets_in = given.max_packets_in as usize;
        link.max_requests = given.max_requests as usize;
        link.max_news = given.max_news as usize;
        link.max_backlog = given.max_backlog as usize;
        link.origin_tolerance = space.length_in(given.origin_tolerance);
        link.velocity_tolerance = space.length_in(given.velocity_tolerance);
        link.future_tolerance = given.future_tolerance;
        link.max_interpolation = given.max_interpolation;
        link.stale_after = given.stale_after;
        link.trade_window = given.trade_window;
        link.least_spread_scale = 1.0 + given.least_extra_spread;
        Ok(settings)
    }
}

/// Start from `tl_client_defaults`. A pool reads all but `max_packet_bytes` and `max_deliveries`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TlClientSettings {
    /// `sizeof(TlClientSettings)`.
    pub size: u32,
    /// Tracers that are drawn at once. Every slot is under this.
    pub capacity: u32,
    /// Pellets that are followed at once: those in flight, drawn or not, and those that have lately landed.
    pub max_pellets: u32,
    /// 256 to 8,192.
    pub max_packet_bytes: u32,
    /// Shots and endings that are remembered, so as to show each once. At least 4,096.
    pub max_deliveries: u32,
    /// Leave it 0.
    pub reserved: u32,
    /// A late tracer has reached its true place this many seconds after it is first drawn; 0 jumps.
    pub catch_up: f64,
    /// A tracer's tail is where its head was this many seconds ago.
    pub streak: f64,
    /// A pellet that passes this near to the listener is a near miss.
    pub near_miss: f64,
    /// For a pool: the same as the resolver's. A client is told by its server.
    pub claims: TlClaimSettings,
    /// For a client: how many seconds a shot that is over is kept for `tl_client_kill_cam`, up to 600. 0 keeps none.
    pub kill_cam: f64,
}
plain!(TlClientSettings, near_miss: f64);

impl TlClientSettings {
    fn defaults(space: &Space) -> Self {
        let ClientSettings { pool, link, kill_cam, .. } = ClientSettings::default();
        Self {
            size: 0,
            capacity: pool.capacity as u32,
            max_pellets: pool.max_pellets as u32,
            max_packet_bytes: link.max_packet_bytes as u32,
            max_deliveries: link.max_deliveries as u32,
            reserved: 0,
            catch_up: pool.catch_up,
            streak: pool.streak,
            near_miss: space.length_out(pool.near_miss),
            kill_cam,
            claims: TlClaimSettings::defaults(space),
        }
    }

    pub(crate) unsafe fn read(given: *const Self, space: &Space) -> Fallible<ClientSettings> {
        // SAFETY: the header's terms.
        let given = unsafe { abi::read_or(given, Self::defaults(space)) }?;
        let mut settings = ClientSettings::default();
        settings.pool.capacity = given.capacity as usize;
        settings.pool.max_pellets = given.max_pellets as usize;
        settings.pool.catch_up = given.catch_up;
        settings.pool.streak = given.streak;
        settings.pool.near_miss = space.length_in(given.near_miss);
        settings.pool.claims = given.claims.to_core(space);
        settings.link.max_packet_bytes = given.max_packet_bytes as usize;
        settings.link.max_deliveries = given.max_deliveries as usize;
        settings.kill_cam = given.kill_cam;
        Ok(settings)
    }
}

/// Fills in the default settings of a server or a resolver, in the game's units.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_server_defaults(context: *mut TlContext, settings: *mut TlServerSettings) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe { on_context(context, |context| abi::write(settings, TlServerSettings::defaults(&context.shared().space))) }
}

/// Fills in the default settings of a client or a pool, in the game's units.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_client_defaults(context: *mut TlContext, settings: *mut TlClientSettings) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe { on_context(context, |context| abi::write(settings, TlClientSettings::defaults(&context.shared().space))) }
}
