//! Small scripted matches on the real server and clients, with expectations. `docs/scenarios.md` has the format.

mod expect;
mod footprint;
mod forgery;
mod log;
mod play;
mod read;
mod read_change;
mod read_player;
mod script;
mod viewer;

use std::path::{Path, PathBuf};

use tracerline::{ClaimSettings, Environment, Recorder, Weapons};
use tracerline_level::Mesh;

use crate::SimError;
use expect::Expectation;
pub use expect::Verdict;
pub use footprint::check_level_memory;
pub use log::LogEvent;
use log::Names;
use script::{FlightChange, LevelChange, Mover, Player, Pull};

/// A small scripted match, read from TOML.
///
/// ```
/// let text = r#"
///     weapon.rifle = { speed = 900, damage = 25 }
///     player = [{ name = "A", at = [0, 0, 0], ping = 0.1 }, { name = "B", at = [20, 0, 0] }]
///     fire = [{ by = "A", weapon = "rifle", time = 0.5, toward = [20, 0, 0] }]
///     expect = [{ event = "hit", target = "B", at = [19.5, 0, 0] }]
/// "#;
/// let scenario = tracerline_sim::Scenario::from_toml(text, "duel.toml")?;
/// let mut hits = Vec::new();
/// let verdicts = scenario.run(|event| {
///     if event.text("event") == Some("hit") {
///         hits.push((event.number("damage"), event.flag("splash")));
///     }
/// })?;
/// assert!(verdicts[0].held);
/// assert_eq!(hits, [(Some(25.0), Some(false))]);
/// # Ok::<(), tracerline_sim::SimError>(())
/// ```
#[derive(Debug)]
pub struct Scenario {
    path: PathBuf,
    settings: Settings,
    weapons: Weapons,
    /// What reading its files found.
    warnings: Vec<String>,
    mesh: Mesh,
    /// By time.
    changes: Vec<LevelChange>,
    movers: Vec<Mover>,
    players: Vec<Player>,
    pulls: Vec<Pull>,
    /// By time.
    flight_changes: Vec<FlightChange>,
    expectations: Vec<Expectation>,
    names: Names,
    recorder: Option<Recorder>,
}

#[derive(Clone, Copy, Debug)]
struct Settings {
    duration: f64,
    tick_rate: f64,
    interpolation: f64,
    start: f64,
    environment: Environment,
    pool: usize,
    catch_up: f64,
    trade_window: f64,
    relevance: Option<f64>,
    claims: Option<ClaimSettings>,
}

impl Scenario {
    /// Reads a scenario, with the weapons and the level that it names.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, SimError> {
        Self::from_toml(crate::files::read_bounded(path.as_ref())?, path)
    }

    /// Reads a scenario from memory. Errors name `path`, and the files that it names are found beside that.
    pub fn from_toml(file: impl AsRef<[u8]>, path: impl AsRef<Path>) -> Result<Self, SimError> {
        read::scenario(file.as_ref(), path.as_ref())
    }

    /// The warnings of its weapons and its level, and one for each material that its weapons name and its cover lacks.
    pub fn warnings(&self) -> Vec<String> {
        let movers = self.movers.iter().map(|mover| mover.material.as_str());
        [self.warnings.clone(), crate::absent_materials(&self.weapons, self.mesh.materials().chain(movers))].concat()
    }

    /// Records its run, with every player's screen. A recording holds one run, so give a new recorder before another.
    pub fn set_recorder(&mut self, recorder: &Recorder) {
        self.recorder = Some(recorder.clone());
    }

    /// Plays it, and gives each event to `log` as it happens. Returns a verdict on each expectation.
    pub fn run(&self, mut log: impl FnMut(&LogEvent)) -> Result<Vec<Verdict>, SimError> {
        footprint::check(self)?;
        let mut searches: Vec<expect::Search<'_>> = self.expectations.iter().map(Expectation::search).collect();
        play::play(self, &mut |event| {
            searches.iter_mut().for_each(|search| search.consider(&event));
            log(&event);
        })
        .map_err(|error| match error {
            SimError::Library(error) => SimError::file(&self.path, format!("cannot be played: {error}")),
            other => other,
        })?;
        Ok(searches.into_iter().map(expect::Search::verdict).collect())
    }
}
