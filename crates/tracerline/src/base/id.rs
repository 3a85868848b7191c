//! The ids of actors, teams, weapons and shots.

/// Anything that shoots or can be hit: a player, a bot, a turret, a door. The game chooses the number.
///
/// Small numbers cost fewer bits on the wire.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct ActorId(pub u32);

impl ActorId {
    /// The shooter of every shot that a weapon's `children` key fires. Such a shot's `owner` is its parent's.
    pub const CHILDREN: Self = Self(u32::MAX);
}

/// A side. Shots pass by their shooter's team, unless friendly fire is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct Team(pub u16);

/// A weapon's place in this machine's [`Weapons`](crate::Weapons) table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct WeaponId(pub u16);

/// One shot, the same on every machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ShotId {
    /// Who fired it.
    pub shooter: ActorId,
    /// Counts that shooter's shots, and wraps round.
    pub number: u32,
}

impl ShotId {
    /// Whether it is one of the shots of `next`'s shooter from the number `first` up to `next`.
    #[inline]
    pub(crate) fn is_between(self, first: u32, next: Self) -> bool {
        self.shooter == next.shooter && self.number.wrapping_sub(first) < next.number.wrapping_sub(first)
    }
}
