//! For each sleeping pellet, the timestamp at which it must next be stepped.
//!
//! A timer keeps only the low 32 bits of its timestamp, so that sixteen are compared at once.

use fearless_simd::prelude::*;
use fearless_simd::{Level as Instructions, dispatch, i32x16};

use crate::base::quantise;

const LANES: usize = 16;
/// In place of a timestamp: the slot is empty, or its pellet is awake.
const UNSET: i32 = i32::MIN;

/// A timer may be set at most this many time units ahead, or its low bits would seem to lie in the past.
pub(crate) const FURTHEST: i64 = 1 << 29;

/// The low bits of a timestamp that is not before `time`.
pub(crate) fn timer_reading(time: f64) -> i32 {
    (quantise::timestamp_of(time) + 1) as i32
}

#[derive(Debug)]
pub(crate) struct WakeTimers {
    /// By the pellets' slots.
    timers: Vec<[i32; LANES]>,
    instructions: Instructions,
}

impl WakeTimers {
    pub fn with_capacity(pellets: usize) -> Self {
        Self { timers: Vec::with_capacity(pellets.div_ceil(LANES)), instructions: Instructions::new() }
    }

    /// Returns the timestamp that it is set to, which is one earlier if the given one would read as unset.
    #[inline]
    pub fn set(&mut self, slot: u32, timestamp: i32) -> i32 {
        let timestamp = if timestamp == UNSET { i32::MAX } else { timestamp };
        if slot as usize >= self.timers.len() * LANES {
            self.timers.resize(slot as usize / LANES + 1, [UNSET; LANES]);
        }
        self.timers.as_flattened_mut()[slot as usize] = timestamp;
        timestamp
    }

    #[inline]
    pub fn unset(&mut self, slot: u32) {
        let timer = &mut self.timers.as_flattened_mut()[slot as usize];
        debug_assert_ne!(*timer, UNSET, "only a sleeping pellet can be woken");
        *timer = UNSET;
    }

    pub fn sleeping(&self) -> impl Iterator<Item = u32> {
        (0..).zip(self.timers.as_flattened()).filter(|(_, timer)| **timer != UNSET).map(|(slot, _)| slot)
    }

    pub fn is_set(&self, slot: u32) -> bool {
        self.timers.as_flattened().get(slot as usize).is_some_and(|&timer| timer != UNSET)
    }

    /// Unsets the timers that are due by `now`, and gives their pellets.
    pub fn expire(&mut self, now: i32, mut wake: impl FnMut(u32)) {
        dispatch!(self.instructions, simd => expire(simd, &mut self.timers, now, &mut wake));
    }

    /// Unsets every timer, and gives their pellets.
    pub fn expire_all(&mut self, mut wake: impl FnMut(u32)) {
        for (slot, timer) in (0..).zip(self.timers.as_flattened_mut()) {
            if std::mem::replace(timer, UNSET) != UNSET {
                wake(slot);
            }
        }
    }
}

#[inline(always)]
fn expire<S: Simd>(simd: S, timers: &mut [[i32; LANES]], now: i32, wake: &mut impl FnMut(u32)) {
    // Few are due, so 64 share one mask and one branch.
    for (group, blocks) in timers.chunks_mut(64 / LANES).enumerate() {
        let mut due = 0;
        for (index, block) in blocks.iter().enumerate() {
            let timers = i32x16::load_array_ref(simd, block);
            due |= ((timers - now).simd_le(0) & timers.simd_gt(UNSET)).to_bitmask() << (index * LANES);
        }
        while due != 0 {
            let lane = due.trailing_zeros();
            blocks.as_flattened_mut()[lane as usize] = UNSET;
            wake(group as u32 * 64 + lane);
            due &= due - 1;
        }
    }
}
