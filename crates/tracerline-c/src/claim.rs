//! How far shooters' claims are believed, and what each shooter has claimed.

use tracerline::{ClaimCounts, ClaimSettings, Tolerance};

use crate::abi::plain;
use crate::space::Space;

/// Lets each shooter say what its screen showed, and has the server grant that if its own record nearly agrees.
///
/// The default settings hold every number, so it is enough to set `enabled`. docs/claims.md says when to.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TlClaimSettings {
    /// Not 0 turns claims on.
    pub enabled: u32,
    /// Leave it 0.
    pub reserved: u32,
    /// How far a claimed hit may lie from the recorded hitbox, beyond the weapon's radius. Up to 10 m.
    pub slack: f64,
    /// How many seconds, either way, the recorded pose may be taken from the hit's time. Up to 1.
    pub window: f64,
    /// A pellet waits for its shooter's word until that is this many seconds overdue. Up to 1.
    pub deadline: f64,
    /// What a pellet meets after this many seconds is the server's alone, and never waits. Up to 60.
    pub horizon: f64,
}

impl TlClaimSettings {
    pub(crate) fn defaults(space: &Space) -> Self {
        let ClaimSettings { tolerance, deadline, horizon, .. } = ClaimSettings::default();
        let slack = space.length_out(tolerance.slack);
        Self { enabled: 0, reserved: 0, slack, window: tolerance.window, deadline, horizon }
    }

    pub(crate) fn to_core(self, space: &Space) -> Option<ClaimSettings> {
        let mut settings = ClaimSettings::default();
        settings.tolerance = Tolerance::new(space.length_in(self.slack), self.window);
        settings.deadline = self.deadline;
        settings.horizon = self.horizon;
        (self.enabled != 0).then_some(settings)
    }
}

/// How far the claims for one shot are believed. It has no effect in a match without claims, nor on a clamped shot.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TlTolerance {
    /// With 0 the shot is left to the server alone.
    pub enabled: u32,
    /// Leave it 0.
    pub reserved: u32,
    /// As in `TlClaimSettings`: a length.
    pub slack: f64,
    /// As in `TlClaimSettings`: seconds.
    pub window: f64,
}

impl TlTolerance {
    pub(crate) fn of(Tolerance { slack, window, .. }: Tolerance, space: &Space) -> Self {
        Self { enabled: 1, reserved: 0, slack: space.length_out(slack), window }
    }

    pub(crate) fn to_core(self, space: &Space) -> Option<Tolerance> {
        (self.enabled != 0).then(|| Tolerance::new(space.length_in(self.slack), self.window))
    }
}

/// What one shooter has claimed since it joined, and whether it seems to cheat.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TlClaimCounts {
    /// `sizeof(TlClaimCounts)`.
    pub size: u32,
    /// 1 if its suspicion has reached 1 at some time.
    pub suspected: u32,
    /// Hits that it has claimed.
    pub made: u64,
    /// Of those, the ones that the server did not grant, or that came after the deadline.
    pub refused: u64,
    /// How many seconds its screen is behind the view time that it reports, as its claims show.
    pub lag: f64,
    /// How far its recent claims lay from the record at that lag, on average, as a fraction of the slack up to 1.
    pub lean: f64,
    /// The evidence that it leans on the tolerance. It stays near 0 for honest play.
    pub suspicion: f64,
}
plain!(TlClaimCounts, suspicion: f64);

impl From<ClaimCounts> for TlClaimCounts {
    fn from(ClaimCounts { made, refused, lag, lean, suspicion, suspected, .. }: ClaimCounts) -> Self {
        Self { size: 0, suspected: suspected.into(), made, refused, lag, lean, suspicion }
    }
}
