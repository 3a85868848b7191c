//! Brings the ages of recorded claims to this release's steps, which another protocol may have counted otherwise.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use tracerline::playback::{Entry, Word};
use tracerline::{Event, ShotId, WeaponId};

use crate::source::Source;

/// For each id, the time and the weapon of every accepted shot that had it. A client that joins again counts from 0.
type ShotsById = HashMap<ShotId, Vec<(f64, WeaponId)>>;

pub(super) struct ClaimAges {
    path: PathBuf,
    /// This release's steps in one of the recording's, for the weapons where that is not 1.
    factors: HashMap<WeaponId, f64>,
    /// A claim may come before its shot, so these are the whole file's. They are read when they are first needed.
    shots: Option<ShotsById>,
}

impl ClaimAges {
    pub fn new(path: &Path) -> Self {
        Self { path: path.into(), factors: HashMap::new(), shots: None }
    }

    /// Takes a weapon's steps in a second, as they were and as they are.
    pub fn add_weapon(&mut self, weapon: WeaponId, recorded: f64, current: f64) {
        if recorded != current {
            self.factors.insert(weapon, current / recorded);
        }
    }

    /// `now` is when the word came.
    pub fn convert(&mut self, word: &mut Word, now: f64) {
        if self.factors.is_empty() {
            return;
        }
        let shots = self.shots.get_or_insert_with(|| read_shots(&self.path));
        word.scale_ages(|id| {
            let with_that_id = shots.get(&id).into_iter().flatten();
            let nearest = with_that_id.min_by(|(a, _), (b, _)| (a - now).abs().total_cmp(&(b - now).abs()));
            nearest.and_then(|(_, weapon)| self.factors.get(weapon)).copied().unwrap_or(1.0)
        });
    }
}

/// The replay itself meets, and tells of, any fault in the file.
fn read_shots(path: &Path) -> ShotsById {
    let mut shots = ShotsById::new();
    let Ok(mut source) = Source::open(path) else { return shots };
    while let Ok(Some(entry)) = source.next() {
        let Entry::Events(events) = entry else { continue };
        for event in events {
            if let Event::Shot { shot, .. } = event {
                shots.entry(shot.id()).or_default().push((shot.time(), shot.weapon()));
            }
        }
    }
    shots
}
