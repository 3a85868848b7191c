//! The memory that makes each cue and ending come once.

use crate::ShotId;
use crate::store::{mix, prefetch};

/// Longer than the server resends for plus the age at which a packet is ignored, in seconds.
const MEMORY: u16 = 5;

/// One cache line of marks, newest first. A mark is 48 bits of a hash, and 16 of the second in which it came.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
struct Bucket([u64; 8]);

#[derive(Debug)]
pub(super) struct Seen {
    buckets: Vec<Bucket>,
}

/// `part` tells the things that are said about one shot apart.
#[inline]
pub(super) fn key(shot: ShotId, part: u64) -> u64 {
    mix(u64::from(shot.shooter.0) << 32 | u64::from(shot.number)) ^ part
}

impl Seen {
    pub fn with_capacity(keys: usize) -> Self {
        Self { buckets: vec![Bucket::default(); (keys / 4).next_power_of_two()] }
    }

    pub fn clear(&mut self) {
        self.buckets.fill(Bucket::default());
    }

    #[inline]
    pub fn expect(&self, key: u64) {
        prefetch(&self.buckets[self.bucket(key)..][..1]);
    }

    /// Returns whether it is new.
    #[inline]
    pub fn insert(&mut self, key: u64, now: f64) -> bool {
        let (index, second) = (self.bucket(key), now as i64 as u16);
        let marks = &mut self.buckets[index].0;
        let new = marks.iter().all(|&mark| mark >> 16 != key >> 16 || second.wrapping_sub(mark as u16) > MEMORY);
        if new {
            marks.copy_within(..7, 1);
            marks[0] = key >> 16 << 16 | u64::from(second);
        }
        new
    }

    #[inline]
    fn bucket(&self, key: u64) -> usize {
        key as usize & (self.buckets.len() - 1)
    }
}
