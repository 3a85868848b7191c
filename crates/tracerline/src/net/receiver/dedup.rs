//! The memory that makes each shot, ending and verdict come once.

use crate::net::messages::news::MAX_NEWS;
use crate::net::protocol::{MAX_OPEN_VERDICTS, precedes};

/// A section starts up to `MAX_NEWS` behind its packet's head, and the packet may have been overtaken.
const WINDOW: u32 = 2 * MAX_NEWS as u32;

/// Which of the server's recent items have come. Some never will, so the window follows the server's head.
#[derive(Debug)]
pub(crate) struct ItemDedup {
    /// A ring, with a bit for each of the [`WINDOW`] items before `end`.
    words: Vec<u64>,
    /// Always at the edge of a word.
    end: u32,
}

impl ItemDedup {
    pub fn new(head: u32) -> Self {
        Self { words: vec![0; WINDOW as usize / 64], end: head & !63 }
    }

    /// Moves the window on, until it takes in every item before `head`.
    #[inline]
    pub fn reach(&mut self, head: u32) {
        // After a long gap, clearing the ring once is enough.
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
        let word = &mut self.words[(index % WINDOW / 64) as usize];
        let bit = 1 << (index % 64);
        let in_window = (1..=WINDOW).contains(&self.end.wrapping_sub(index));
        let is_new = in_window && *word & bit == 0;
        *word |= if is_new { bit } else { 0 };
        is_new
    }
}

/// Which verdicts have come. Every one will, so the window starts at the first that has not.
#[derive(Debug)]
pub(crate) struct VerdictDedup {
    first_missing: u16,
    /// A ring, with a bit for each of the [`MAX_OPEN_VERDICTS`] from there on. Its own is clear.
    words: Vec<u64>,
}

impl VerdictDedup {
    pub fn new() -> Self {
        Self { first_missing: 0, words: vec![0; MAX_OPEN_VERDICTS / 64] }
    }

    pub fn first_missing(&self) -> u16 {
        self.first_missing
    }

    /// Returns whether it is new.
    pub fn insert(&mut self, number: u16) -> bool {
        let in_window = usize::from(number.wrapping_sub(self.first_missing)) < MAX_OPEN_VERDICTS;
        if !in_window || self.is_set(number) {
            return false;
        }
        self.flip(number);
        while self.is_set(self.first_missing) {
            self.flip(self.first_missing);
            self.first_missing = self.first_missing.wrapping_add(1);
        }
        true
    }

    fn is_set(&self, number: u16) -> bool {
        self.words[usize::from(number) % MAX_OPEN_VERDICTS / 64] & 1 << (number % 64) != 0
    }

    fn flip(&mut self, number: u16) {
        self.words[usize::from(number) % MAX_OPEN_VERDICTS / 64] ^= 1 << (number % 64);
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn it_agrees_with_a_set_across_jumps_and_the_wrap() {
        let (mut head, mut random) = (u64::from(u32::MAX - 500_000), fastrand::Rng::with_seed(1));
        let (mut seen, mut set) = (ItemDedup::new(head as u32), HashSet::new());
        for _ in 0..20_000 {
            head += if random.u32(..500) == 0 { random.u64(..400_000) } else { random.u64(..4) };
            seen.reach(head as u32);
            let index = head - 1 - (random.u64(..MAX_NEWS as u64) >> random.u32(..16));
            assert_eq!(seen.insert(index as u32), set.insert(index));
        }
        assert!(head > u32::MAX.into() && set.len() < 19_000);
    }
}
