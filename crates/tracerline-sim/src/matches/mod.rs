//! A match between bots, and its figures.

mod agreement;
mod cheats;
mod figures;
mod host;
mod ledger;
mod play;
mod score;
mod stopwatch;
mod tally;

use std::borrow::Cow;
use std::rc::Rc;

use tracerline::{ClaimSettings, Environment, Recorder, Speed, Weapon, Weapons};
use tracerline_level::Mesh;

pub(crate) use agreement::Agreement;
pub(crate) use cheats::Cheats;
pub use figures::{CheatFigures, ClaimFigures, Figures, HitCounts, HitDelay, Percentiles, PoolFigures};
pub(crate) use host::Host;
pub use stopwatch::Timing;
pub(crate) use stopwatch::{Stopwatch, Timings};

use crate::bots::Drawing;
use crate::error::check_setting;
use crate::{Animation, BUILT_IN_WEAPONS, Grounds, LinkQuality, SimError, Smoothing};

/// The settings of a match between bots.
///
/// ```
/// let mut game = tracerline_sim::Match::default();
/// (game.players, game.seconds) = (4, 1.0);
/// let figures = game.play(|_share_done| {})?;
/// assert_eq!(figures.shots_accepted, figures.shots_fired);
/// # Ok::<(), tracerline_sim::SimError>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Match {
    /// From 1 to 1,024. Default 64.
    pub players: usize,
    /// How long they fire for. Default 10.
    pub seconds: f64,
    /// Every player's connection. Default 0.1 s of ping, 0.01 s of jitter and 1 % loss.
    pub link: LinkQuality,
    /// Pings are spread evenly from the link's to this much more. Default 0.
    pub ping_spread: f64,
    /// The same seed and settings give the same match. Default 1.
    pub seed: u64,
    /// By default the built-in arena.
    pub level: Option<Mesh>,
    /// By default [`BUILT_IN_WEAPONS`].
    pub weapons: Option<Weapons>,
    /// Replaces every weapon's own.
    pub max_rewind: Option<f64>,
    /// Tracers for each viewer. Default 4,096.
    pub pool: usize,
    /// How the bots draw each other.
    pub smoothing: Smoothing,
    /// Who moves their limbs.
    pub animation: Animation,
    /// Screens draw this long before the view time that they report. From 0, the default, to 1.
    pub view_error: f64,
    /// The server's relevance radius. By default every viewer gets every shot.
    pub relevance: Option<f64>,
    /// Turns claims on. Off by default.
    pub claims: Option<ClaimSettings>,
    /// So many of the bots aim like the rest, and claim the best hit that the server would grant. It needs `claims`.
    pub cheats: usize,
    /// Takes the server's side of the match, and the screens of the bots in this process. By default there is none.
    pub recorder: Option<Recorder>,
}

impl Default for Match {
    fn default() -> Self {
        Self {
            players: 64,
            seconds: 10.0,
            link: LinkQuality { ping: 0.1, jitter: 0.01, loss: 0.01, ..LinkQuality::default() },
            ping_spread: 0.0,
            seed: 1,
            level: None,
            weapons: None,
            max_rewind: None,
            pool: 4096,
            smoothing: Smoothing::default(),
            animation: Animation::default(),
            view_error: 0.0,
            relevance: None,
            claims: None,
            cheats: 0,
            recorder: None,
        }
    }
}

impl Match {
    /// Plays it on a virtual network. `progress` is given the share that is done, from 0 to 1.
    pub fn play(&self, progress: impl FnMut(f64)) -> Result<Figures, SimError> {
        play::play(self, &self.prepare()?, progress)
    }

    pub(crate) fn prepare(&self) -> Result<Setup, SimError> {
        check_setting("players", self.players as f64, 1.0, 1024.0)?;
        check_setting("seconds", self.seconds, 0.0, 86_400.0)?;
        check_setting("ping", self.link.ping, 0.0, 10.0)?;
        check_setting("ping-spread", self.ping_spread, 0.0, 10.0)?;
        check_setting("jitter", self.link.jitter, 0.0, 10.0)?;
        check_setting("loss", self.link.loss, 0.0, 1.0)?;
        check_setting("duplicate", self.link.duplicate, 0.0, 1.0)?;
        check_setting("max-rewind", self.max_rewind.unwrap_or(0.0), 0.0, 10.0)?;
        check_setting("pool", self.pool as f64, 1.0, 1_048_576.0)?;
        check_setting("view-error", self.view_error, 0.0, 1.0)?;
        check_setting("relevance", self.relevance.unwrap_or(0.0), 0.0, 1e6)?;
        check_setting("cheats", self.cheats as f64, 0.0, self.players as f64)?;
        if self.cheats > 0 && self.claims.is_none() {
            return Err(SimError::Setting("cheats forge claims, so --cheats needs --claims".into()));
        }
        let weapons = self.armoury()?;
        let mut environment = Environment::default();
        environment.seed = self.seed;
        let level = self.level.as_ref().map_or_else(|| Cow::Owned(tracerline_level::arena()), Cow::Borrowed);
        let per_player =
            weapons.iter().map(|(_, weapon)| pellets_in_the_air(weapon)).sum::<f64>() / weapons.len() as f64;
        Ok(Setup {
            grounds: Rc::new(Grounds::new(&level, self.players, self.seed)?),
            recording: self.recorder.clone().map(|recorder| (recorder, level.as_ref().clone())),
            #[cfg(feature = "udp")]
            level_mark: (level.triangle_count(), level.area().to_bits()),
            max_pellets: ((per_player * self.players as f64) as usize).clamp(4096, 1 << 20),
            longest_flight: weapons.iter().map(|(_, weapon)| weapon.lifetime).fold(0.0, f64::max),
            weapons,
            environment,
            players: self.players,
            pool: self.pool,
            drawing: Drawing { smoothing: self.smoothing, animation: self.animation, view_error: self.view_error },
            relevance: self.relevance,
            claims: self.claims,
            cheats: Cheats(self.cheats),
        })
    }

    fn armoury(&self) -> Result<Weapons, SimError> {
        let built_in = || Weapons::from_toml(BUILT_IN_WEAPONS).map_err(|error| SimError::Setting(error.to_string()));
        let mut weapons = Weapons::new();
        for (_, weapon) in self.weapons.clone().map_or_else(built_in, Ok)?.iter() {
            let mut weapon = weapon.clone();
            weapon.max_rewind = self.max_rewind.unwrap_or(weapon.max_rewind);
            weapons.add(weapon)?;
        }
        if weapons.is_empty() { Err(SimError::Setting("a match needs a weapon".into())) } else { Ok(weapons) }
    }
}

/// What the server and the bots of one match have in common.
pub(crate) struct Setup {
    pub grounds: Rc<Grounds>,
    /// Enough to tell one level from another: its triangles and its area.
    #[cfg(feature = "udp")]
    pub level_mark: (usize, u64),
    /// With the level that the report is to draw.
    pub recording: Option<(Recorder, Mesh)>,
    pub weapons: Weapons,
    pub environment: Environment,
    pub players: usize,
    pub pool: usize,
    pub max_pellets: usize,
    pub longest_flight: f64,
    pub drawing: Drawing,
    pub relevance: Option<f64>,
    pub claims: Option<ClaimSettings>,
    pub cheats: Cheats,
}

/// How many of one held trigger's pellets a machine may follow at once, with those that it only remembers.
fn pellets_in_the_air(weapon: &Weapon) -> f64 {
    const REMEMBERED: f64 = 3.0;
    let flight = match weapon.speed {
        Speed::Finite(speed) => weapon.lifetime.min(2.0 * weapon.range / speed),
        Speed::Instant => 0.0,
    };
    f64::from(weapon.pellets) * (1.0 + (flight + REMEMBERED) / weapon.interval())
}
