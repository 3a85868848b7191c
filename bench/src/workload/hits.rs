//! Whether two schemes found the same hits.

use std::collections::HashMap;

use anyhow::ensure;
use serde::Serialize;

const LEAST_AGREEMENT: f64 = 0.99;
/// With fewer hits, a share says little.
const LEAST_HITS: usize = 200;

/// Each pellet that hit, by its number in the [`ShotList`](super::ShotList), and whom.
pub type Hits = Vec<(u32, u16)>;

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Agreement {
    /// Pellets for which either scheme found a hit.
    pub hits: usize,
    /// Of those, the share for which both name the same target.
    pub share: f64,
}

impl Agreement {
    fn of(ours: &Hits, theirs: &Hits) -> Self {
        let mut unmatched: HashMap<u32, u16> = ours.iter().copied().collect();
        let (mut same, mut hits) = (0_u32, ours.len());
        for (pellet, target) in theirs {
            match unmatched.remove(pellet) {
                Some(our_target) => same += u32::from(our_target == *target),
                None => hits += 1,
            }
        }
        Self { hits, share: f64::from(same) / hits as f64 }
    }

    pub fn check(name: &str, ours: &Hits, theirs: &Hits) -> anyhow::Result<Self> {
        Self::at_least(LEAST_AGREEMENT, name, ours, theirs)
    }

    /// For bullets that pierce targets: only each one's first is compared.
    pub fn of_first_hits(least: f64, name: &str, ours: &Hits, theirs: &Hits) -> anyhow::Result<Self> {
        let first = |hits: &Hits| Vec::from_iter(HashMap::<u32, u16>::from_iter(hits.iter().rev().copied()));
        Self::at_least(least, name, &first(ours), &first(theirs))
    }

    fn at_least(least: f64, name: &str, ours: &Hits, theirs: &Hits) -> anyhow::Result<Self> {
        let Self { hits, share } = Self::of(ours, theirs);
        ensure!(hits >= LEAST_HITS, "{name}: {hits} hits are too few to compare");
        ensure!(share >= least, "{name}: only {:.2} % of {hits} hits are the same as ours", share * 100.0);
        Ok(Self { hits, share })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn missing_extra_repeated_and_misplaced_hits_all_count() {
        let ours: Hits = (0..1000).map(|pellet| (pellet, 1)).collect();
        let share = |theirs: Hits| Agreement::check("rival", &ours, &theirs).map(|found| found.share).ok();
        assert_eq!(share(ours[10..].to_vec()), Some(0.99));
        assert_eq!(share(ours[11..].to_vec()), None);
        assert_eq!(share((0..1011).map(|pellet| (pellet, 1)).collect()), None);
        assert_eq!(share([&ours[..], &ours[..11]].concat()), None);
        assert_eq!(share((0..1000).map(|pellet| (pellet, u16::from(pellet > 10))).collect()), None);
        assert!(Agreement::check("rival", &Hits::new(), &Hits::new()).is_err());
    }
}
