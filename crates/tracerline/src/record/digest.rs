//! A hash of a server's events.

use crate::model::shot::{Shot, Source};
use crate::server::event::Event;

/// A 64-bit FNV-1a hash of a server's events, to the bit.
#[derive(Clone, Copy, Debug)]
pub struct Digest(u64);

impl Default for Digest {
    fn default() -> Self {
        Self(0xcbf2_9ce4_8422_2325)
    }
}

impl Digest {
    /// Sixteen hexadecimal digits.
    pub fn hex(self) -> String {
        format!("{:016x}", self.0)
    }

    /// Takes the next event.
    pub fn add(&mut self, event: &Event) {
        match *event {
            Event::Shot { shot, clamped, .. } => self.shot(1, &shot).words(&[clamped.into()]),
            Event::Refused { shot, reason, .. } => self.shot(2, &shot).words(&[reason as u64]),
            Event::Hit(hit) => (self.pellet(3, hit.source, hit.time, hit.at).numbers(&[hit.damage])).words(&[
                hit.target.0.into(),
                hit.zone.0.into(),
                hit.splash.into(),
            ]),
            Event::Strike(strike) => (self.pellet(4, strike.source, strike.time, strike.at)).words(&[
                strike.material.0.into(),
                strike.surface,
                strike.outcome as u64,
            ]),
            Event::Blast(blast) => self.pellet(5, blast.source, blast.time, blast.at),
            _ => self.words(&[0]),
        };
    }

    fn shot(&mut self, kind: u64, shot: &Shot) -> &mut Self {
        self.words(&[kind, shot.id().shooter.0.into(), shot.id().number.into(), shot.weapon().0.into()]);
        self.numbers(&[shot.time()]).numbers(&shot.origin()).numbers(&shot.direction())
    }

    fn pellet(&mut self, kind: u64, source: Source, time: f64, at: [f64; 3]) -> &mut Self {
        self.words(&[kind, source.shot.shooter.0.into(), source.shot.number.into(), source.pellet.into()]);
        self.numbers(&[time]).numbers(&at)
    }

    fn numbers(&mut self, numbers: &[f64]) -> &mut Self {
        numbers.iter().fold(self, |digest, number| digest.words(&[number.to_bits()]))
    }

    fn words(&mut self, words: &[u64]) -> &mut Self {
        let bytes = words.iter().flat_map(|word| word.to_le_bytes());
        self.0 = bytes.fold(self.0, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0000_0100_0000_01b3));
        self
    }
}
