//! The memory that makes each shot and ending come once: a bit for each of the server's recent items.

use crate::net::messages::news::MAX_NEWS;
use crate::net::protocol::precedes;

/// A section starts up to `MAX_NEWS` behind its packet's head, and the packet may have been overtaken.
const WINDOW: u32 = 2 * MAX_NEWS as u32;

#[derive(Debug)]
pub(crate) struct Dedup {
    words: Vec<u64>,
    /// The window ends here, at the edge of a word.
    end: u32,
}

impl Dedup {
    pub fn new(head: u32) -> Self {
        Self { words: vec![0; WINDOW as usize / 64], end: head & !63 }
    }

    /// Moves the window on, until it takes in every item before `head`.
    #[inline]
    pub fn reach(&mut self, head: u32) {
        if precedes(self.end.wrapping_add(WINDOW), head) {
            self.end = head.wrapping_sub(WINDOW) & !63;
        }
        while precedes(self.end, head) {
            self.words[(self.end % WINDOW / 64) as usize] = 0;
            self.end = self.end.wrapping_add(64);
        }
    }

    /// Returns whether it is new. One that has left the window is not.
    #[inline]
    pub fn insert(&mut self, index: u32) -> bool {
        let (word, bit) = (&mut self.words[(index % WINDOW / 64) as usize], 1 << (index % 64));
        let new = (1..=WINDOW).contains(&self.end.wrapping_sub(index)) && *word & bit == 0;
        *word |= if new { bit } else { 0 };
        new
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn it_agrees_with_a_set_across_jumps_and_the_wrap() {
        let (mut head, mut random) = (u64::from(u32::MAX - 500_000), fastrand::Rng::with_seed(1));
        let (mut seen, mut set) = (Dedup::new(head as u32), HashSet::new());
        for _ in 0..20_000 {
            head += if random.u32(..500) == 0 { random.u64(..400_000) } else { random.u64(..4) };
            seen.reach(head as u32);
            let index = head - 1 - (random.u64(..MAX_NEWS as u64) >> random.u32(..16));
            assert_eq!(seen.insert(index as u32), set.insert(index));
        }
        assert!(head > u32::MAX.into() && set.len() < 19_000);
    }
}
