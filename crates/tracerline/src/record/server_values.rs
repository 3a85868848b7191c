//! The layout of the server's types. The order of fields and the numbers of cases are the format.

use crate::model::claim::{ClaimSettings, Tolerance};
use crate::model::shot::Shot;
use crate::record::layout::{choice, record, variants};
use crate::server::event::{Blast, ChangeOutcome, Changed, DropReason, Event, Hit, Strike};
use crate::server::link::settings::ServerLinkSettings;
use crate::server::resolver::claims::finding::{Denial, Finding};
use crate::server::resolver::settings::ResolverSettings;
use crate::server::settings::ServerSettings;
use crate::server::terms::Terms;

record!(ServerSettings { resolver, link, relevance });
record!(ResolverSettings { environment, max_pellets, history, claims = None });
record!(ClaimSettings { tolerance, deadline, horizon });
record!(Tolerance { slack, window });
record! {
    ServerLinkSettings {
        max_clients, max_packet_bytes, max_packets_out, max_packets_in, max_requests, max_news, max_backlog,
        origin_tolerance, velocity_tolerance, future_tolerance, max_interpolation, stale_after, trade_window,
        least_spread_scale
    }
}
record!(Terms { damage_scale, tag, ignore, team, body_lead, claims = None, rewind_left = f64::INFINITY, owner = None });

// A hit's `ending` is only for the wire, and counts in the wire's steps.
record!(Hit { source, time, target, life, zone, damage, at, direction, splash, claimed = false } unstored { ending, owner_has_left });
record!(Strike { source, time, at, normal, material, surface, mover, outcome, damage });
record!(Blast { source, time, at });
record!(Changed { source, time, at, velocity, kind, carrier });
choice!(ChangeOutcome { Ended = 0, Burst = 1, Relaunched = 2, Steered = 3, Attached = 4, Dropped = 5 });
variants! {
    Event {
        0 => Shot { shot: Shot, clamped, tag, owner = shot.id.shooter },
        1 => Refused { shot, reason },
        5 => Dropped { client, reason },
    }
    holding a record {
        2 => Hit,
        3 => Strike,
        4 => Blast,
        6 => Changed,
    }
}

record!(Finding { shot, pellet, target, zone, denial, gap, offset, lag, suspicion });
choice!(Denial { Late = 0, Absent = 1, Spared = 2, Stopped = 3, TooFar = 4, Hidden = 5 });
choice!(DropReason { Backlog = 0 });
