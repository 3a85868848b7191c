//! For each waiting pellet, the tick at which it next needs a step's attention.

use fearless_simd::prelude::*;
use fearless_simd::{Level as Instructions, dispatch, i32x16};

const LANES: usize = 16;
const UNSET: i32 = i32::MIN;

/// Ticks are kept by their low bits, so an alarm may lie at most this far ahead.
pub(super) const FURTHEST: i64 = 1 << 29;

#[derive(Debug)]
pub(super) struct Alarms {
    ticks: Vec<[i32; LANES]>,
    instructions: Instructions,
}

impl Alarms {
    pub fn with_capacity(pellets: usize) -> Self {
        Self { ticks: Vec::with_capacity(pellets.div_ceil(LANES)), instructions: Instructions::new() }
    }

    /// Returns the tick that it is set to, which may be one earlier.
    #[inline]
    pub fn set(&mut self, slot: u32, tick: i32) -> i32 {
        let tick = if tick == UNSET { i32::MAX } else { tick };
        if slot as usize >= self.ticks.len() * LANES {
            self.ticks.resize(slot as usize / LANES + 1, [UNSET; LANES]);
        }
        self.ticks.as_flattened_mut()[slot as usize] = tick;
        tick
    }

    #[inline]
    pub fn unset(&mut self, slot: u32) {
        self.ticks.as_flattened_mut()[slot as usize] = UNSET;
    }

    pub fn waiting(&self) -> impl Iterator<Item = u32> {
        (0..).zip(self.ticks.as_flattened()).filter(|(_, tick)| **tick != UNSET).map(|(slot, _)| slot)
    }

    pub fn is_due(&self, slot: u32, now: i32) -> bool {
        self.ticks.as_flattened()[slot as usize].wrapping_sub(now) <= 0
    }

    /// Unsets the alarms that are due by `now`, or all with `None`, and lists their pellets.
    pub fn ring(&mut self, now: Option<i32>, due: &mut Vec<u32>) {
        dispatch!(self.instructions, simd => ring(simd, &mut self.ticks, now, due));
    }
}

#[inline(always)]
fn ring<S: Simd>(simd: S, blocks: &mut [[i32; LANES]], now: Option<i32>, due: &mut Vec<u32>) {
    let (now, within) = now.map_or((0, i32::MAX), |now| (now, 0));
    for (group, blocks) in blocks.chunks_mut(64 / LANES).enumerate() {
        let mut ringing = 0;
        for (index, block) in blocks.iter().enumerate() {
            let ticks = i32x16::load_array_ref(simd, block);
            ringing |= ((ticks - now).simd_le(within) & ticks.simd_gt(UNSET)).to_bitmask() << (index * LANES);
        }
        while ringing != 0 {
            blocks.as_flattened_mut()[ringing.trailing_zeros() as usize] = UNSET;
            due.push(group as u32 * 64 + ringing.trailing_zeros());
            ringing &= ringing - 1;
        }
    }
}
