//! By hand: a `Vec` of bullets, and no engine.

use super::bullet::{Bullet, Findings};
use super::{Cue, Hitboxes, Rules};
use crate::workload::Spreads;

/// One machine's bullets.
#[derive(Default)]
pub struct Bullets {
    pub live: Vec<Bullet>,
    pub findings: Findings,
    pub launched: u64,
}

impl Bullets {
    pub fn fire(&mut self, cue: &Cue, rules: &Rules, spreads: &Spreads) {
        let before = self.live.len();
        self.live.extend(rules.launches(cue, spreads).map(|launch| Bullet::new(&launch, rules)));
        self.launched += (self.live.len() - before) as u64;
    }

    pub fn fly(&mut self, rules: &Rules, hitboxes: &Hitboxes) {
        let mut index = 0;
        while let Some(bullet) = self.live.get_mut(index) {
            if bullet.fly(rules, hitboxes, &mut self.findings) {
                index += 1;
            } else {
                self.live.swap_remove(index);
            }
        }
    }
}
