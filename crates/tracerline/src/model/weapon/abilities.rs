//! The parts of a weapon's definition that make an ability of it.

/// A motor that speeds a projectile up along its path.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Thrust {
    /// Metres a second squared.
    pub acceleration: f64,
    /// The motor adds nothing at or above this speed.
    pub max_speed: f64,
}

impl Thrust {
    /// A motor that pushes until `max_speed`.
    pub const fn new(acceleration: f64, max_speed: f64) -> Self {
        Self { acceleration, max_speed }
    }
}

/// Steering towards the shot's lock.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Homing {
    /// The fastest turn, in degrees a second.
    pub turn: f64,
}

impl Homing {
    /// Steering of up to `turn` degrees a second.
    pub const fn new(turn: f64) -> Self {
        Self { turn }
    }
}

/// A fuse that a target sets off by coming near.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Proximity {
    /// From the pellet to the target's surface.
    pub radius: f64,
    /// The age from which it works.
    pub arming: f64,
}

impl Proximity {
    /// A fuse that works from the age `arming`.
    pub const fn new(radius: f64, arming: f64) -> Self {
        Self { radius, arming }
    }
}

/// Fire in groups of shots, with a pause after each group.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Burst {
    /// The shots in a burst, which come at the weapon's `rate`.
    pub count: u32,
    /// Seconds from a burst's last shot to the next one's first. At least the weapon's interval.
    pub pause: f64,
}

impl Burst {
    /// Bursts of `count` shots.
    pub const fn new(count: u32, pause: f64) -> Self {
        Self { count, pause }
    }
}

/// The targets that a pellet, its splash and its proximity fuse act on. It passes the others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Affects {
    /// All but its owner's team, and that too under friendly fire.
    #[default]
    Enemies,
    /// Only its owner's team.
    Allies,
    /// Every target.
    All,
}

/// What a pellet does at a target.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum OnTarget {
    /// It does its damage and ends, unless it pierces.
    #[default]
    Stop,
    /// It does its damage, and the hitbox carries it until its lifetime ends.
    Stick,
    /// It does no damage, and bounces as its `ricochet` says.
    Bounce,
}

/// What a pellet does at cover that it neither bounces off nor passes through.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum OnCover {
    /// It ends.
    #[default]
    Stop,
    /// It stays there until its lifetime ends.
    Stick,
}
