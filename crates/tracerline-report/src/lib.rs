//! Reads what a [`Recorder`](tracerline::Recorder) wrote.
//!
//! | type | what it is |
//! |---|---|
//! | [`Report`] | why each shot hit or missed, from the stored events, and the page that shows it |
//! | [`Replay`] | the server's work done again, with any events that differ |
//!
//! ```
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("match.tlr");
//! use tracerline_report::{Replay, Report};
//!
//! let recorder = tracerline::Recorder::new(std::fs::File::create(&path)?);
//! let mut game = tracerline_sim::Match::default();
//! (game.players, game.seconds, game.recorder) = (4, 1.0, Some(recorder.clone()));
//! let figures = game.play(|_| {})?;
//! recorder.finish()?;
//!
//! assert_eq!(Replay::run(&path, |_| {})?.digest, figures.digest);
//! for shot in Report::read(&[path], |_| {})?.shots {
//!     println!("{} {}", shot.shooter, shot.verdict);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod names;
mod page;
mod patch;
mod replay;
mod report;
mod source;
mod study;
mod verdict;

pub use replay::Replay;
pub use report::{Figures, Report, ShotSummary};
pub use source::RecordingError;
pub use verdict::ShotOutcome;
