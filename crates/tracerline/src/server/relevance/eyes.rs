//! Where the viewers are, in vector lanes by their client slots.

use fearless_simd::prelude::*;
use fearless_simd::{Level as Instructions, dispatch, f32x16};
use fixedbitset::Block;

use crate::base::id::ActorId;
use crate::geometry::boxes::LANES;
use crate::net::sender::client_set::ClientSet;
use crate::rewind::history::History;
use crate::server::link::client_slots::ClientSlots;
use crate::server::resolver::stretch::Stretch;

/// A viewer that moves is told of what it can walk into, from at most this much further away: a share of the distance.
const FURTHEST_WALK: f32 = 0.5;

#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
struct EyeLanes {
    position: [[f32; LANES]; 3],
    speed: [f32; LANES],
}

#[derive(Debug)]
pub(crate) struct Eyes {
    /// Up to the last slot that has been taken. The lanes of slots with no pose are stale.
    blocks: Vec<EyeLanes>,
    /// A viewer with no pose, such as a spectator, is near to everything.
    pub everywhere: ClientSet,
    instructions: Instructions,
}

impl Eyes {
    pub fn new(max_clients: usize) -> Self {
        let blocks = Vec::with_capacity(max_clients.div_ceil(LANES));
        Self { blocks, everywhere: ClientSet::with_capacity(max_clients), instructions: Instructions::new() }
    }

    pub fn follow(&mut self, clients: &ClientSlots, history: &History, now: f64) {
        self.everywhere.clear();
        for (slot, id) in clients.ids() {
            if slot / LANES >= self.blocks.len() {
                self.blocks.resize(slot / LANES + 1, EyeLanes::default());
            }
            let Some(body) = history.body_near(id, now) else {
                self.everywhere.insert(slot);
                continue;
            };
            let (block, lane) = (&mut self.blocks[slot / LANES], slot % LANES);
            for axis in 0..3 {
                block.position[axis][lane] = body.eye[axis] as f32;
            }
            block.speed[lane] = speed_of(id, history).unwrap_or(0.0);
        }
    }

    /// Adds to `near` those that are within `distance` of a stretch, or can be by the time that it is flown. It may add
    /// slots that are not taken.
    #[inline]
    pub fn add_near(&self, stretch: &Stretch, distance: f32, near: &mut ClientSet) {
        dispatch!(self.instructions, simd => add_near(simd, &self.blocks, stretch, distance, near.as_mut_slice()));
    }
}

/// That of its eye between the last two records, unless it has jumped there.
fn speed_of(id: ActorId, history: &History) -> Option<f32> {
    let [.., previous, newest] = &history.records[..] else { return None };
    let (before, now) = (previous.body(id)?, newest.body(id)?);
    let speed = before.eye.distance(now.eye) / (newest.time - previous.time);
    (!now.teleported && now.life == before.life).then_some(speed as f32)
}

#[inline(always)]
fn add_near<S: Simd>(simd: S, blocks: &[EyeLanes], stretch: &Stretch, distance: f32, near: &mut [Block]) {
    let (from, span) = (stretch.from.to_array(), (stretch.to - stretch.from).to_array());
    let per_squared_length = 1.0 / (span[0] * span[0] + span[1] * span[1] + span[2] * span[2] + 1e-12);
    let [due, last_due] = stretch.due;
    for (word, blocks) in near.iter_mut().zip(blocks.chunks(Block::BITS as usize / LANES)) {
        for (index, block) in blocks.iter().enumerate() {
            let x = f32x16::load_array_ref(simd, &block.position[0]) - from[0];
            let y = f32x16::load_array_ref(simd, &block.position[1]) - from[1];
            let z = f32x16::load_array_ref(simd, &block.position[2]) - from[2];
            let fraction = ((x * span[0] + y * span[1] + z * span[2]) * per_squared_length).max(0.0).min(1.0);
            let (x, y, z) = (x - fraction * span[0], y - fraction * span[1], z - fraction * span[2]);
            let walk = f32x16::load_array_ref(simd, &block.speed) * (fraction * (last_due - due) + due);
            let reach = walk.min(FURTHEST_WALK * distance) + distance;
            *word |= ((x * x + y * y + z * z).simd_le(reach * reach).to_bitmask() as Block) << (index * LANES);
        }
    }
}
