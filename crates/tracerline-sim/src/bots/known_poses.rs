//! The server's record as far as a cheat can rebuild it, from the snapshots that it has received.

use std::collections::VecDeque;
use std::rc::Rc;

use tracerline::{Error, History, Target, Zone};

use super::Snapshot;

#[derive(Debug)]
pub(super) struct KnownPoses {
    /// How long they are kept for.
    seconds: f64,
    /// By time.
    snapshots: VecDeque<Rc<Snapshot>>,
    /// A cast finds only the first hitbox, so each zone has a history of its own.
    pub zones: Vec<(Zone, History)>,
}

impl KnownPoses {
    pub fn new(zones: &[Zone], seconds: f64) -> Result<Self, Error> {
        let zones = zones.iter().map(|&zone| Ok((zone, History::new(seconds)?))).collect::<Result<_, Error>>()?;
        Ok(Self { seconds, snapshots: VecDeque::new(), zones })
    }

    pub fn newest_time(&self) -> Option<f64> {
        self.snapshots.back().map(|snapshot| snapshot.time)
    }

    pub fn receive(&mut self, snapshot: Rc<Snapshot>) -> Result<(), Error> {
        let Err(place) = self.snapshots.binary_search_by(|kept| kept.time.total_cmp(&snapshot.time)) else {
            return Ok(());
        };
        // A history only grows at its end, so one that was overtaken means starting again.
        let was_overtaken = place < self.snapshots.len();
        let oldest_wanted = snapshot.time - self.seconds;
        self.snapshots.insert(place, snapshot);
        for (zone, history) in &mut self.zones {
            if was_overtaken {
                *history = History::new(self.seconds)?;
            }
            for snapshot in self.snapshots.range(if was_overtaken { 0 } else { place }..) {
                let targets: Vec<Target<'_>> =
                    snapshot.figures.iter().map(|(id, figure)| figure.zone_target(*id, *zone)).collect();
                history.record(snapshot.time, &targets)?;
            }
        }
        self.snapshots.retain(|snapshot| snapshot.time >= oldest_wanted);
        Ok(())
    }
}
