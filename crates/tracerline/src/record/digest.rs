//! A hash of a server's events.

use crate::model::shot::{Shot, Source};
use crate::record::layout::Choice;
use crate::server::event::Event;

const FNV_OFFSET_BASIS: u64 = 0xcbf2_9ce4_8422_2325;
const FNV_PRIME: u64 = 0x0000_0100_0000_01b3;

/// A 64-bit FNV-1a hash of a server's events, to the bit.
///
/// Games keep digests to compare, so the fields that it takes, and their order, must stay as they are.
#[derive(Clone, Copy, Debug)]
pub struct Digest(u64);

impl Default for Digest {
    fn default() -> Self {
        Self(FNV_OFFSET_BASIS)
    }
}

impl Digest {
    /// Sixteen hexadecimal digits.
    pub fn hex(self) -> String {
        format!("{:016x}", self.0)
    }

    /// Takes the next event: a number for its kind, and then its fields.
    pub fn add(&mut self, event: &Event) {
        match *event {
            Event::Shot { shot, clamped, .. } => {
                self.shot(1, &shot);
                self.words(&[clamped.into()]);
            }
            Event::Refused { shot, reason, .. } => {
                self.shot(2, &shot);
                self.words(&[reason.code().into()]);
            }
            Event::Hit(hit) => {
                self.pellet(3, hit.source, hit.time, hit.at);
                self.numbers(&[hit.damage]);
                // They share a word, so that a match without claims has the digest that it had before there were any.
                let flags = u64::from(hit.splash) | u64::from(hit.claimed) << 1;
                self.words(&[hit.target.0.into(), hit.zone.0.into(), flags]);
            }
            Event::Strike(strike) => {
                self.pellet(4, strike.source, strike.time, strike.at);
                self.words(&[strike.material.0.into(), strike.surface, strike.outcome.code().into()]);
            }
            Event::Blast(blast) => self.pellet(5, blast.source, blast.time, blast.at),
            Event::Dropped { .. } => self.words(&[0]),
            Event::Changed(changed) => {
                self.pellet(6, changed.source, changed.time, changed.at);
                self.numbers(&changed.velocity);
                self.words(&[
                    changed.kind.code().into(),
                    changed.source.owner.0.into(),
                    changed.source.weapon.0.into(),
                ]);
            }
        }
    }

    fn shot(&mut self, kind: u64, shot: &Shot) {
        self.words(&[kind, shot.id().shooter.0.into(), shot.id().number.into(), shot.weapon().0.into()]);
        self.numbers(&[shot.time()]);
        self.numbers(&shot.origin());
        self.numbers(&shot.direction());
    }

    fn pellet(&mut self, kind: u64, source: Source, time: f64, at: [f64; 3]) {
        self.words(&[kind, source.shot.shooter.0.into(), source.shot.number.into(), source.pellet.into()]);
        self.numbers(&[time]);
        self.numbers(&at);
    }

    fn numbers(&mut self, numbers: &[f64]) {
        for number in numbers {
            self.words(&[number.to_bits()]);
        }
    }

    fn words(&mut self, words: &[u64]) {
        for byte in words.iter().flat_map(|word| word.to_le_bytes()) {
            self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(FNV_PRIME);
        }
    }
}
