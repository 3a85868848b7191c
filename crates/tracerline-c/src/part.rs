//! What a handle can stand for.

use tracerline::{ActorId, Checks, Client, Environment, Error, Resolver, Server, Shooter, Shot, ShotId, TracerPool};
use tracerline::{History, ViewClock, Weapon};

use crate::abi::{Array, Parcels};
use crate::poses::PoseBuffers;
use crate::recording::Recording;
use crate::status::{Fallible, Fault, TlStatus};
use crate::warning_kind::TlWarningKind;

pub(crate) enum Part {
    Server(Box<Server>, Environment),
    Resolver(Box<Resolver>, Environment),
    Checks(Box<Checks>),
    Client(Box<Client>),
    Pool(Box<TracerPool>, Environment),
    Shooter(Shooter),
    Clock(ViewClock),
    Recorder(Recording),
    History(Box<History>),
}

/// A handle's memory for what goes in and out. It grows to the busiest frame, and is then reused.
#[derive(Default)]
pub(crate) struct Buffers {
    pub poses: PoseBuffers,
    pub rays: RayBuffers,
    pub events: Array,
    pub tracers: Array,
    pub one_tracer: Array,
    pub effects: Array,
    pub packets: (Parcels<ActorId>, Array),
    pub shots: (Parcels<Shot>, Array),
    pub endings: (Parcels<ShotId>, Array),
    /// A pool's claims, or the shot that the checks last passed.
    pub bytes: Vec<u8>,
    pub commands: Vec<u8>,
    pub children: (Parcels<Shot>, Array),
    pub projectiles: ProjectileBuffers,
    pub bad_decisions: BadDecisions,
    pub arc: (Vec<tracerline::ArcPoint>, Array),
    pub rewound_poses: Array,
    pub rewound_hitboxes: Array,
    pub near_targets: Array,
    /// Each message with its kind and count.
    pub warnings: (Parcels<(TlWarningKind, u32)>, Array),
}

/// One for each call, since an array stays valid until the same call is made again.
#[derive(Default)]
pub(crate) struct ProjectileBuffers {
    pub all: Array,
    pub of_shot: Array,
    pub near: Array,
    pub within: Array,
}

/// What `meet` has decided that could not be done. The step has gone on, so this is a warning and no failure.
#[derive(Default)]
pub(crate) struct BadDecisions {
    pub count: u32,
    pub last_cause: String,
}

/// The rays of one call to the game's level, and its answers.
#[derive(Default)]
pub(crate) struct RayBuffers {
    pub rays: Array,
    pub hits: Array,
}

/// Runs the same code on whichever of two kinds a part is.
macro_rules! either {
    ($part:expr, $first:ident | $second:ident, |$name:ident| $work:expr) => {
        match $part {
            $crate::part::Part::$first($name, ..) => $work,
            $crate::part::Part::$second($name, ..) => $work,
            other => {
                return Err(other.is_not(&concat!(stringify!($first), " or a ", stringify!($second)).to_lowercase()))
            }
        }
    };
}
pub(crate) use either;

macro_rules! only {
    ($name:ident, $kind:ident, $type:ty) => {
        only!($name, $kind, $type, stringify!($name));
    };
    ($name:ident, $kind:ident, $type:ty, $called:expr) => {
        pub fn $name(&mut self) -> Fallible<&mut $type> {
            match self {
                Self::$kind(part, ..) => Ok(part),
                other => Err(other.is_not($called)),
            }
        }
    };
}

impl Part {
    only!(server, Server, Server);
    only!(resolver, Resolver, Resolver);
    only!(checks, Checks, Checks, "set of checks");
    only!(client, Client, Client);
    only!(pool, Pool, TracerPool);
    only!(shooter, Shooter, Shooter);
    only!(clock, Clock, ViewClock);
    only!(recorder, Recorder, Recording);

    pub fn is_not(&self, wanted: &str) -> Fault {
        let kind = match self {
            Self::Server(..) => "server",
            Self::Resolver(..) => "resolver",
            Self::Checks(_) => "set of checks",
            Self::Client(_) => "client",
            Self::Pool(..) => "pool",
            Self::Shooter(_) => "shooter",
            Self::Clock(_) => "clock",
            Self::Recorder(_) => "recorder",
            Self::History(_) => "history",
        };
        TlStatus::Handle.because(format!("the handle is a {kind}, but the call takes a {wanted}"))
    }

    pub fn is_not_flying(&self) -> Fault {
        self.is_not("server, a resolver, a client or a pool")
    }

    pub fn history(&self) -> Fallible<&History> {
        match self {
            Self::Server(server, _) => Ok(server.history()),
            Self::Resolver(resolver, _) => Ok(resolver.history()),
            Self::History(history) => Ok(history),
            other => Err(other.is_not_recording()),
        }
    }

    pub fn is_not_recording(&self) -> Fault {
        self.is_not("server, a resolver or a history")
    }

    pub fn environment(&self) -> Fallible<Environment> {
        match self {
            Self::Server(_, environment) | Self::Resolver(_, environment) | Self::Pool(_, environment) => {
                Ok(*environment)
            }
            Self::Client(client) => Ok(*client.environment().ok_or(Error::NotConnected)?),
            other => Err(other.is_not_flying()),
        }
    }

    /// Every table gets the same definitions in the same order, so a weapon has one id in the whole context.
    pub fn add_weapon(&mut self, weapon: Weapon) -> Fallible {
        match self {
            Self::Server(server, _) => server.add_weapon(weapon)?,
            Self::Resolver(resolver, _) => resolver.add_weapon(weapon)?,
            Self::Checks(checks) => checks.add_weapon(weapon)?,
            Self::Client(client) => client.add_weapon(weapon)?,
            Self::Pool(pool, _) => pool.add_weapon(weapon)?,
            Self::Shooter(_) | Self::Clock(_) | Self::Recorder(_) | Self::History(_) => return Ok(()),
        };
        Ok(())
    }
}
