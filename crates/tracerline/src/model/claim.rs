//! What a shooter says that its screen showed, and how far the server believes it.

use crate::base::error::Error;
use crate::base::id::{ActorId, ShotId};
use crate::base::limits;
use crate::base::name::Zone;

/// The most claims of one shooter that wait on either side.
pub(crate) const MAX_OPEN_CLAIMS: usize = 512;
pub(crate) const MAX_HORIZON: f64 = 60.0;

/// How far a shooter's screen may differ from the server's record. It is also all that a cheat gains.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tolerance {
    /// How far a claimed hit may lie from the recorded hitbox, beyond the weapon's radius. Up to 10 m; default 0.15.
    pub slack: f64,
    /// How far, either way, the recorded pose may be taken from the hit's time. Up to 1 s; default 0.12.
    pub window: f64,
}

impl Tolerance {
    /// In metres and seconds.
    pub const fn new(slack: f64, window: f64) -> Self {
        Self { slack, window }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        limits::within("the claims' slack", self.slack, 0.0, 10.0)?;
        limits::within("the claims' window", self.window, 0.0, 1.0).map(drop)
    }
}

impl Default for Tolerance {
    fn default() -> Self {
        Self::new(0.15, 0.12)
    }
}

/// Lets each shooter say what its screen showed, and has the server grant that if its own record nearly agrees.
///
/// Use claims if other players are smoothed, extrapolated or animated on each screen, so that the server cannot rebuild
/// what a shooter saw. A claim only chooses: the server still flies the pellet and works out the damage.
///
/// ```
/// # #[cfg(feature = "server")] {
/// use tracerline::*;
///
/// let mut weapons = Weapons::new();
/// let sniper = weapons.add(Weapon::new("sniper", Speed::Instant, 90.0))?;
/// let mut settings = ServerSettings::default();
/// settings.resolver.claims = Some(ClaimSettings::default());
/// let mut server = Server::new(weapons, settings)?;
///
/// // A cheat gains most from a weapon that kills at once, so that gets less slack.
/// let mut rules = |request: &mut Request| {
///     if request.shot().weapon() == sniper
///         && let Some(tolerance) = &mut request.terms.claims
///     {
///         tolerance.slack = 0.05;
///     }
/// };
/// server.step_with(0.0, &mut NoLevel, &mut rules)?;
/// # }
/// # Ok::<(), tracerline::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ClaimSettings {
    /// The match's. The game's rules can change it for a shot, and so for a weapon or a client.
    pub tolerance: Tolerance,
    /// A pellet waits for its shooter's word until that is this overdue, in seconds. Up to 1; default 0.25.
    pub deadline: f64,
    /// What a pellet meets after this age is the server's alone, and never waits. Up to 60 s; default 1.5.
    pub horizon: f64,
}

impl ClaimSettings {
    pub(crate) fn check(&self) -> Result<(), Error> {
        self.tolerance.check()?;
        limits::within("the claims' deadline", self.deadline, 0.0, 1.0)?;
        limits::within("the claims' horizon", self.horizon, 0.0, MAX_HORIZON).map(drop)
    }
}

impl Default for ClaimSettings {
    fn default() -> Self {
        Self { tolerance: Tolerance::default(), deadline: 0.25, horizon: 1.5 }
    }
}

/// One thing that a pellet met on its shooter's screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Claim {
    pub shot: ShotId,
    pub pellet: u16,
    /// The pellet's age, in its weapon's steps.
    pub progress: u64,
    pub target: ActorId,
    pub life: u32,
    /// `None` for a mover. That claims nothing, but says that the mover was not missed.
    pub zone: Option<Zone>,
}

impl Claim {
    /// Fills places that are never read.
    pub const UNUSED: Self = Self {
        shot: ShotId { shooter: ActorId(0), number: 0 },
        pellet: 0,
        progress: 0,
        target: ActorId(0),
        life: 0,
        zone: None,
    };
}

/// A shooter's word: its claims, and that its screen showed nothing else up to a time.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct ClaimBatch {
    /// It speaks for the shots before the one with this number.
    pub next_shot: u32,
    /// The timestamp up to which every claim is in this batch or an earlier one.
    pub vouched: i64,
    /// The number of the first claim. A shooter's are consecutive, and wrap.
    pub first_claim: u16,
    /// Each pellet's come by rising age.
    pub claims: Vec<Claim>,
}

impl ClaimBatch {
    pub fn reserved() -> Self {
        Self { claims: Vec::with_capacity(MAX_OPEN_CLAIMS), ..Self::default() }
    }
}

/// How much of a shooter's word the server has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ClaimReceipt {
    pub next_claim: u16,
    pub vouched: i64,
}
