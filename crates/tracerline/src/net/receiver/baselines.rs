//! What the server's packets may refer to, because earlier ones brought it: its weapons, and its recent shots.

use crate::base::id::WeaponId;
use crate::base::prefetch::prefetch;
use crate::model::shot::Shot;
use crate::model::weapon::table::Weapons;
use crate::net::messages::downlink::Fingerprint;
use crate::net::messages::news::SHOT_MEMORY;
use crate::net::protocol::precedes;

#[derive(Clone, Copy, Debug)]
pub(crate) struct ServerWeapon {
    pub fingerprint: Fingerprint,
    /// This machine's weapon with the same fingerprint, if it has one.
    pub local: Option<WeaponId>,
}

#[derive(Debug)]
pub(crate) struct Baselines {
    /// By the server's index. It has the weapon of every shot in `shots`.
    pub weapons: Vec<ServerWeapon>,
    /// A ring of [`SHOT_MEMORY`] places, by their numbers among the server's items. The newest wins a place.
    shots: Vec<Option<(u32, Shot)>>,
}

impl Baselines {
    pub fn new() -> Self {
        Self { weapons: Vec::with_capacity(64), shots: vec![None; SHOT_MEMORY] }
    }

    /// Fetches the shots that the packet after this head is likely to refer to, and the places of its own.
    pub fn prefetch(&self, head: u32) {
        let next = head as usize % SHOT_MEMORY;
        prefetch(&self.shots[next.saturating_sub(128)..SHOT_MEMORY.min(next + 24)]);
    }

    #[inline]
    pub fn shot(&self, index: u32) -> Option<&Shot> {
        match &self.shots[index as usize % SHOT_MEMORY] {
            Some((stored, shot)) if *stored == index => Some(shot),
            _ => None,
        }
    }

    /// A shot from an overtaken packet does not push out a newer one.
    #[inline]
    pub fn add_shot(&mut self, index: u32, shot: &Shot) {
        debug_assert!(usize::from(shot.weapon.0) < self.weapons.len());
        let place = &mut self.shots[index as usize % SHOT_MEMORY];
        let has_newer = place.as_ref().is_some_and(|&(stored, _)| precedes(index, stored));
        if !has_newer {
            *place = Some((index, *shot));
        }
    }

    pub fn add_weapon(&mut self, fingerprint: Fingerprint, local: &Weapons) {
        self.weapons.push(ServerWeapon { fingerprint, local: local.with_fingerprint(fingerprint.hash) });
    }

    /// Looks again for the weapons that this machine lacked.
    pub fn match_weapons(&mut self, local: &Weapons) {
        for weapon in self.weapons.iter_mut().filter(|weapon| weapon.local.is_none()) {
            weapon.local = local.with_fingerprint(weapon.fingerprint.hash);
        }
    }

    /// The server's index for one of this machine's weapons.
    pub fn server_weapon(&self, local: WeaponId) -> Option<WeaponId> {
        self.weapons.iter().position(|weapon| weapon.local == Some(local)).map(|index| WeaponId(index as u16))
    }
}
