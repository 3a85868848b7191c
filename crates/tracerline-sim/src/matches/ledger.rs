//! Checks what every viewer showed against what the server found.

use std::collections::HashMap;

use glam::DVec3;
use tracerline::{ActorId, Effect, Event, ShotId, Source, Struck, Weapons};

use super::Cheats;

/// How far apart two machines may find the strike of a pellet that shares its drag with others, in metres.
const SHARED_DRAG_ERROR: f64 = 0.1;

/// Something of one shot that a viewer should show once.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Sight {
    Muzzle,
    Hit(u16, ActorId),
    Strike(u16, Place),
    Blast(u16),
    Confirm(u16, ActorId, bool),
    Refusal,
}

/// The level never changes, so for most weapons every machine finds the same point to the bit.
#[derive(Clone, Copy, Debug)]
struct Place {
    at: DVec3,
    tolerance: f64,
}

impl PartialEq for Place {
    fn eq(&self, other: &Self) -> bool {
        self.at.distance(other.at) <= self.tolerance
    }
}

#[derive(Debug)]
struct Entry {
    sight: Sight,
    found: bool,
    /// A bit for each viewer that has shown it.
    viewers: Vec<u64>,
}

#[derive(Debug)]
pub(super) struct Ledger {
    /// Their shots and their screens are left out.
    cheats: Cheats,
    weapons: Weapons,
    shots: HashMap<ShotId, Vec<Entry>>,
    pub duplicates: u64,
}

impl Ledger {
    pub fn new(cheats: Cheats, weapons: Weapons) -> Self {
        Self { cheats, weapons, shots: HashMap::new(), duplicates: 0 }
    }

    pub fn found(&mut self, event: &Event) {
        let (shot, sight) = match *event {
            Event::Shot { shot, .. } => (shot.id(), Sight::Muzzle),
            Event::Hit(hit) if !hit.splash => (hit.source.shot, Sight::Hit(hit.source.pellet, hit.target)),
            Event::Strike(strike) => (strike.source.shot, self.strike(strike.source, strike.at)),
            _ => return,
        };
        self.entry(shot, sight).found = true;
    }

    pub fn shown(&mut self, viewer: ActorId, effect: &Effect) {
        let (shot, sight) = match *effect {
            Effect::Muzzle { source, .. } => (source.shot, Sight::Muzzle),
            Effect::Impact(impact) => match impact.struck {
                Struck::Target(target) => (impact.source.shot, Sight::Hit(impact.source.pellet, target)),
                _ => (impact.source.shot, self.strike(impact.source, impact.at)),
            },
            Effect::Blast { source, .. } => (source.shot, Sight::Blast(source.pellet)),
            Effect::Confirm { hit, .. } => (hit.shot, Sight::Confirm(hit.pellet, hit.target, hit.splash)),
            Effect::Refuse { shot, .. } => (shot, Sight::Refusal),
            Effect::Retract { source, .. } => return self.allow_blast(viewer, source.shot, source.pellet),
            _ => return,
        };
        if self.cheats.has(viewer) || self.cheats.has(shot.shooter) {
            return;
        }
        let (word, bit) = (viewer.0 as usize / 64, 1 << (viewer.0 % 64));
        let viewers = &mut self.entry(shot, sight).viewers;
        viewers.resize(viewers.len().max(word + 1), 0);
        let again = viewers[word] & bit != 0;
        viewers[word] |= bit;
        self.duplicates += u64::from(again);
    }

    fn strike(&self, source: Source, at: [f64; 3]) -> Sight {
        let shares_drag = self.weapons.get(source.weapon).is_some_and(|weapon| {
            weapon.drag.is_some() && weapon.pellets > 1 && weapon.ricochet.is_none() && weapon.penetration == 0.0
        });
        Sight::Strike(
            source.pellet,
            Place { at: at.into(), tolerance: if shares_drag { SHARED_DRAG_ERROR } else { 0.0 } },
        )
    }

    /// After a retraction, the pellet's true blast is no repeat.
    fn allow_blast(&mut self, viewer: ActorId, shot: ShotId, pellet: u16) {
        let mut entries = self.shots.get_mut(&shot).into_iter().flatten();
        let blast = entries.find(|entry| entry.sight == Sight::Blast(pellet));
        if let Some(word) = blast.and_then(|blast| blast.viewers.get_mut(viewer.0 as usize / 64)) {
            *word &= !(1 << (viewer.0 % 64));
        }
    }

    /// The muzzle effects of accepted shots.
    pub fn muzzles(&self) -> u64 {
        self.showings(|entry| entry.sight == Sight::Muzzle && entry.found)
    }

    /// The impacts that the server did find, or did not.
    pub fn impacts(&self, found: bool) -> u64 {
        self.showings(|entry| matches!(entry.sight, Sight::Hit(..) | Sight::Strike(..)) && entry.found == found)
    }

    fn showings(&self, counts: impl Fn(&Entry) -> bool) -> u64 {
        let entries = self.shots.values().flatten().filter(|entry| counts(entry));
        entries.flat_map(|entry| &entry.viewers).map(|word| u64::from(word.count_ones())).sum()
    }

    fn entry(&mut self, shot: ShotId, sight: Sight) -> &mut Entry {
        let entries = self.shots.entry(shot).or_default();
        let index = entries.iter().position(|entry| entry.sight == sight).unwrap_or_else(|| {
            entries.push(Entry { sight, found: false, viewers: Vec::new() });
            entries.len() - 1
        });
        &mut entries[index]
    }
}
