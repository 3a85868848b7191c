//! For each waiting pellet, the timestamp at which it next needs a step's attention.

use fearless_simd::prelude::*;
use fearless_simd::{Level as Instructions, dispatch, i32x16};

const LANES: usize = 16;
const UNSET: i32 = i32::MIN;

/// Time units are kept by their low bits, so an alarm may lie at most this far ahead.
pub(crate) const FURTHEST: i64 = 1 << 29;

#[derive(Debug)]
pub(crate) struct WakeTimers {
    time_units: Vec<[i32; LANES]>,
    instructions: Instructions,
}

impl WakeTimers {
    pub fn with_capacity(pellets: usize) -> Self {
        Self { time_units: Vec::with_capacity(pellets.div_ceil(LANES)), instructions: Instructions::new() }
    }

    /// Returns the timestamp that it is set to, which may be one earlier.
    #[inline]
    pub fn set(&mut self, slot: u32, timestamp: i32) -> i32 {
        let timestamp = if timestamp == UNSET { i32::MAX } else { timestamp };
        if slot as usize >= self.time_units.len() * LANES {
            self.time_units.resize(slot as usize / LANES + 1, [UNSET; LANES]);
        }
        self.time_units.as_flattened_mut()[slot as usize] = timestamp;
        timestamp
    }

    #[inline]
    pub fn unset(&mut self, slot: u32) {
        self.time_units.as_flattened_mut()[slot as usize] = UNSET;
    }

    pub fn waiting(&self) -> impl Iterator<Item = u32> {
        (0..).zip(self.time_units.as_flattened()).filter(|(_, timestamp)| **timestamp != UNSET).map(|(slot, _)| slot)
    }

    pub fn is_due(&self, slot: u32, now: i32) -> bool {
        self.time_units.as_flattened()[slot as usize].wrapping_sub(now) <= 0
    }

    /// Unsets the timers that are due by `now`, or all with `None`, and lists their pellets.
    pub fn ring(&mut self, now: Option<i32>, due: &mut Vec<u32>) {
        dispatch!(self.instructions, simd => ring(simd, &mut self.time_units, now, due));
    }
}

#[inline(always)]
fn ring<S: Simd>(simd: S, blocks: &mut [[i32; LANES]], now: Option<i32>, due: &mut Vec<u32>) {
    let (now, within) = now.map_or((0, i32::MAX), |now| (now, 0));
    for (group, blocks) in blocks.chunks_mut(64 / LANES).enumerate() {
        let mut ringing = 0;
        for (index, block) in blocks.iter().enumerate() {
            let time_units = i32x16::load_array_ref(simd, block);
            ringing |= ((time_units - now).simd_le(within) & time_units.simd_gt(UNSET)).to_bitmask() << (index * LANES);
        }
        while ringing != 0 {
            blocks.as_flattened_mut()[ringing.trailing_zeros() as usize] = UNSET;
            due.push(group as u32 * 64 + ringing.trailing_zeros());
            ringing &= ringing - 1;
        }
    }
}
