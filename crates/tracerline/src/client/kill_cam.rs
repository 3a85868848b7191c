//! The last seconds' shots and endings, kept to be shown again.

use crate::base::error::Error;
use crate::base::hash::Map;
use crate::base::id::ShotId;
use crate::base::limits;
use crate::client::pool::TracerPool;
use crate::client::pool::frame::Frame;
use crate::client::pool::settings::PoolSettings;
use crate::model::ending::Ending;
use crate::model::shot::Shot;
use crate::net::receiver::delivery::Delivery;

/// Seconds between two looks for what can be forgotten.
const SWEEP_INTERVAL: f64 = 0.5;

#[derive(Clone, Copy, Debug)]
struct KeptShot {
    /// `None` if only endings of it have come, or it was refused.
    shot: Option<Shot>,
    /// Counts the shots in the order that they were first heard of.
    arrival: u64,
    /// The view time at which the live pool was found to have forgotten it.
    gone_at: Option<f64>,
}

/// A shot is kept with all of its endings, or not at all.
#[derive(Debug)]
pub(crate) struct KillCam {
    seconds: f64,
    settings: PoolSettings,
    /// At most `max_pellets` of each.
    shots: Map<ShotId, KeptShot>,
    endings: Vec<Ending>,
    arrivals: u64,
    swept_at: f64,
}

impl KillCam {
    pub fn new(seconds: f64, settings: PoolSettings) -> Self {
        Self {
            seconds,
            settings,
            // With room to spare, a map tidies itself in place.
            shots: Map::with_capacity_and_hasher(2 * settings.max_pellets + 2, Default::default()),
            endings: Vec::with_capacity(settings.max_pellets),
            arrivals: 0,
            swept_at: f64::NEG_INFINITY,
        }
    }

    #[inline(never)]
    pub fn note(&mut self, delivery: &Delivery) {
        match delivery {
            Delivery::Welcome { .. } => {
                self.shots.clear();
                self.endings.clear();
            }
            Delivery::Shot { shot, .. } | Delivery::Amended(shot) => self.keep(shot),
            Delivery::Refused(shot, _) => self.entry(*shot).shot = None,
            Delivery::Ending(ending) => {
                self.entry(ending.shot);
                self.endings.push(*ending);
            }
            _ => {}
        }
    }

    pub fn keep(&mut self, shot: &Shot) {
        self.entry(shot.id).shot = Some(*shot);
    }

    /// Forgets the shots that have been over for long enough.
    pub fn sweep(&mut self, view_time: f64, live: &TracerPool) {
        if (view_time - self.swept_at).abs() < SWEEP_INTERVAL {
            return;
        }
        self.swept_at = view_time;
        let seconds = self.seconds;
        self.retain(|id, kept| live.knows(id) || (view_time - *kept.gone_at.get_or_insert(view_time)).abs() <= seconds);
    }

    /// A new pool that stands at `from`, and has been given all that is kept.
    pub fn play(&self, from: f64, live: &TracerPool) -> Result<TracerPool, Error> {
        let mut shots: Vec<Shot> = self.shots.values().filter_map(|kept| kept.shot).collect();
        shots.sort_unstable_by_key(|shot| (shot.timestamp, shot.id));
        // It gets at once what the live pool got over seconds.
        let pellets: usize = shots.iter().map(|shot| live.weapons().known(shot.weapon).weapon.pellets as usize).sum();
        let max_pellets = pellets.clamp(self.settings.max_pellets, limits::MAX_CAPACITY);
        let settings = PoolSettings { max_pellets, claims: None, ..self.settings };

        let mut pool = TracerPool::new(live.weapons().clone(), *live.environment(), settings)?;
        pool.update(&Frame::new(from, &[]))?;
        for shot in &shots {
            // The only error is a lack of room, which the pool counts.
            _ = if shot.time() < from { pool.show_in_air(shot) } else { pool.show(shot) };
        }
        for ending in &self.endings {
            if pool.knows(ending.shot) {
                pool.end(ending);
            }
        }
        Ok(pool)
    }

    /// Leaves room for one more ending.
    fn entry(&mut self, id: ShotId) -> &mut KeptShot {
        while self.shots.len().max(self.endings.len()) >= self.settings.max_pellets {
            let oldest = self.shots.values().map(|kept| kept.arrival).min().unwrap_or(self.arrivals);
            let middle = oldest.midpoint(self.arrivals);
            self.retain(|_, kept| kept.arrival > middle);
        }
        self.shots.entry(id).or_insert_with(|| {
            self.arrivals += 1;
            KeptShot { shot: None, arrival: self.arrivals, gone_at: None }
        })
    }

    fn retain(&mut self, mut stays: impl FnMut(ShotId, &mut KeptShot) -> bool) {
        self.shots.retain(|&id, kept| stays(id, kept));
        self.endings.retain(|ending| self.shots.contains_key(&ending.shot));
    }
}
