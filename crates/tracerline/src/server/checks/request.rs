//! A client's shot while it is being judged.

use crate::base::name::Style;
use crate::base::quantise;
use crate::model::shot::Shot;
use crate::model::verdict::Reason;
use crate::server::link::settings::ServerLinkSettings;
use crate::server::terms::Terms;

/// A client's shot that awaits the game's word.
#[derive(Clone, Copy, Debug)]
pub struct Request {
    /// Its damage scale, its tag, and what it ignores.
    pub terms: Terms,
    /// Starts as the client fired it. A game whose styles matter should set it.
    pub style: Option<Style>,
    /// The least spread scale that the game allows for this shot. A tighter shot is widened to it. NaN counts as 1.
    pub least_spread_scale: f64,
    pub(crate) claimed: Shot,
    /// Clamped, and held to the weapon's speed and the shooter's velocity.
    pub(crate) held: Shot,
    /// In degrees, without the heat and with it.
    pub(crate) weapon_spread: f64,
    pub(crate) heated_spread: f64,
    pub(crate) refusal: Option<Reason>,
}

impl Request {
    pub(crate) fn new(shot: &Shot, settings: &ServerLinkSettings) -> Self {
        Self {
            terms: Terms::default(),
            style: shot.style(),
            least_spread_scale: settings.least_spread_scale,
            claimed: *shot,
            held: *shot,
            weapon_spread: 0.0,
            heated_spread: 0.0,
            refusal: None,
        }
    }

    /// The shot as it will be flown, if it is not refused.
    pub fn shot(&self) -> Shot {
        let mut shot = self.held;
        let least = self.heated_spread * if self.least_spread_scale.is_nan() { 1.0 } else { self.least_spread_scale };
        // A thousandth of a degree is the rounding of an honest spread.
        if shot.spread().unwrap_or(self.weapon_spread) < least - 0.001 {
            shot.options.spread = quantise::spread_steps(least, self.weapon_spread);
        }
        shot.options.style = self.style;
        shot
    }

    /// The shot as the client fired it.
    pub fn claimed(&self) -> &Shot {
        &self.claimed
    }

    /// Whether its time was moved up, because it lay too far in the past.
    pub fn is_clamped(&self) -> bool {
        self.held.timestamp != self.claimed.timestamp
    }

    /// Refuses it, with [`Reason::Game`].
    pub fn refuse(&mut self) {
        self.refuse_for(Reason::Game);
    }

    /// Why it is refused, if it is.
    pub fn refusal(&self) -> Option<Reason> {
        self.refusal
    }

    pub(crate) fn refuse_for(&mut self, reason: Reason) {
        self.refusal.get_or_insert(reason);
    }
}
