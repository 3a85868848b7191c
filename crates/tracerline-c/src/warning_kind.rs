//! The kinds of warning.

use tracerline::WarningKind;

/// What a warning is about.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TlWarningKind {
    /// One that has no value of its own.
    Other = 0,
    /// A shot was refused because no pose was recorded for its shooter.
    NoPose = 1,
    /// A shot was refused because it started far from its shooter's recorded eye, or beyond cover.
    Origin = 2,
    /// A shot's spread was under the least that the server allows.
    Spread = 3,
    /// A weapon names a zone that no hitbox had when it was first fired.
    Zone = 4,
    /// A step replaced hits that `tl_events` had not given.
    EventsUnread = 5,
    /// The level answered a ray with a NaN or a negative distance.
    RayAnswer = 6,
    /// Frames are drawn, but `tl_trace` is not called.
    NotTraced = 7,
    /// `tl_trigger` seems to be called only while the button is down.
    TriggerGap = 8,
    /// The rules' `meet` decided something that is out of range or not allowed, which was left out.
    Decision = 9,
}

impl From<WarningKind> for TlWarningKind {
    fn from(kind: WarningKind) -> Self {
        match kind {
            WarningKind::NoPose => Self::NoPose,
            WarningKind::Origin => Self::Origin,
            WarningKind::Spread => Self::Spread,
            WarningKind::Zone => Self::Zone,
            WarningKind::EventsUnread => Self::EventsUnread,
            WarningKind::RayAnswer => Self::RayAnswer,
            WarningKind::NotTraced => Self::NotTraced,
            WarningKind::TriggerGap => Self::TriggerGap,
            _ => Self::Other,
        }
    }
}
