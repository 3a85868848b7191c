//! Sets of clients, with a bit for each client slot.

use fixedbitset::{Block, FixedBitSet};

/// All of one server's sets have the same length: its `max_clients`.
pub(crate) type ClientSet = FixedBitSet;

/// Many sets in one block of memory, so that a table of thousands needs one allocation.
#[derive(Debug)]
pub(crate) struct ClientSetTable {
    bits: FixedBitSet,
    blocks_in_row: usize,
}

impl ClientSetTable {
    pub fn new(rows: usize, max_clients: usize) -> Self {
        let blocks_in_row = ClientSet::with_capacity(max_clients).as_slice().len();
        Self { bits: FixedBitSet::with_capacity(rows * blocks_in_row * Block::BITS as usize), blocks_in_row }
    }

    #[inline]
    pub fn contains(&self, row: usize, client_slot: usize) -> bool {
        self.bits.contains(row * self.row_bits() + client_slot)
    }

    #[inline]
    pub fn holds(&self, row: usize, set: &ClientSet) -> bool {
        self.row(row) == set.as_slice()
    }

    #[inline]
    pub fn load(&self, row: usize, set: &mut ClientSet) {
        set.as_mut_slice().copy_from_slice(self.row(row));
    }

    /// The table grows if the row lies beyond it.
    #[inline]
    pub fn store(&mut self, row: usize, set: &ClientSet) {
        if (row + 1) * self.row_bits() > self.bits.len() {
            self.bits.grow(2 * (row + 1) * self.row_bits());
        }
        self.bits.as_mut_slice()[row * self.blocks_in_row..][..self.blocks_in_row].copy_from_slice(set.as_slice());
    }

    /// Takes a client out of every set.
    pub fn remove_client(&mut self, client_slot: usize) {
        for bit in (client_slot..self.bits.len()).step_by(self.row_bits()) {
            self.bits.remove(bit);
        }
    }

    #[inline]
    fn row(&self, row: usize) -> &[Block] {
        &self.bits.as_slice()[row * self.blocks_in_row..][..self.blocks_in_row]
    }

    #[inline]
    fn row_bits(&self) -> usize {
        self.blocks_in_row * Block::BITS as usize
    }
}
