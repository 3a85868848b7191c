//! What every flight of a match has in common.

use crate::base::error::Error;
use crate::base::limits;

/// What every flight of a match has in common. The server's link sends it to each client that joins.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Environment {
    /// Metres a second squared. Default `[0, -9.81, 0]`; any axis can be up.
    pub gravity: [f64; 3],
    /// Metres a second. It moves only bullets that have drag.
    pub wind: [f64; 3],
    /// Kilograms a cubic metre. Default 1.225, as at sea level.
    pub air_density: f64,
    /// Metres a second. Default 340.294, as at 15 °C.
    pub speed_of_sound: f64,
    /// With a shot's shooter and number, this decides its spread.
    pub seed: u64,
    /// Whether shots hit their shooter's team. Default false.
    pub friendly_fire: bool,
}

impl Default for Environment {
    fn default() -> Self {
        Self {
            gravity: [0.0, -9.81, 0.0],
            wind: [0.0; 3],
            air_density: 1.225,
            speed_of_sound: 340.294,
            seed: 1,
            friendly_fire: false,
        }
    }
}

impl Environment {
    pub(crate) fn check(&self) -> Result<Self, Error> {
        limits::vector("gravity", self.gravity, 1000.0)?;
        limits::vector("the wind", self.wind, limits::MAX_BODY_SPEED)?;
        limits::within("the air density", self.air_density, 0.0, 100.0)?;
        limits::within("the speed of sound", self.speed_of_sound, 10.0, 10_000.0)?;
        Ok(*self)
    }
}
