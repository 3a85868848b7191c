//! The ways to build projectiles, by name.

use clap::ValueEnum;
use clap::builder::PossibleValue;

/// The schemes with an entity for each bullet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Design {
    /// A bullet's launch is sent once; with `streamed`, its position follows in every packet.
    Replicated {
        streamed: bool,
    },
    Pooled,
    Cued,
    /// Only for the missiles: the server steers it, and sends its position in every packet.
    #[cfg(feature = "entities")]
    Homing,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scheme {
    Ours,
    Entities(Design),
    ByHand,
    Rewinding,
}

impl Scheme {
    pub const REPLICATED: Self = Self::Entities(Design::Replicated { streamed: false });
    pub const STREAMED: Self = Self::Entities(Design::Replicated { streamed: true });
    pub const ALL: [Self; 7] = [
        Self::Ours,
        Self::REPLICATED,
        Self::Entities(Design::Pooled),
        Self::Entities(Design::Cued),
        Self::ByHand,
        Self::Rewinding,
        Self::STREAMED,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Ours => "ours",
            Self::Entities(Design::Replicated { streamed: false }) => "replicated",
            Self::Entities(Design::Replicated { streamed: true }) => "streamed",
            Self::Entities(Design::Pooled) => "pooled",
            Self::Entities(Design::Cued) => "cued",
            #[cfg(feature = "entities")]
            Self::Entities(Design::Homing) => "homing",
            Self::ByHand => "by_hand",
            Self::Rewinding => "rewinding",
        }
    }
}

impl ValueEnum for Scheme {
    fn value_variants<'a>() -> &'a [Self] {
        &Self::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(self.name().into())
    }
}
