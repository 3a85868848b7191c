//! What every flight of a match has in common.

use tracerline::Environment;

use crate::abi::{self, plain};
use crate::context::{TlContext, TlHandle, on_context, on_handle};
use crate::space::{Space, TlVec3};
use crate::status::{Fallible, TlStatus};

/// What every flight of a match has in common. Start from `tl_environment_defaults`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TlEnvironment {
    /// `sizeof(TlEnvironment)`.
    pub size: u32,
    /// Not 0 if shots hit their shooter's team. Default 0.
    pub friendly_fire: u32,
    /// Default 9.81 m/s^2, down.
    pub gravity: TlVec3,
    /// It moves only bullets that have drag.
    pub wind: TlVec3,
    /// Always in kilograms a cubic metre. Default 1.225.
    pub air_density: f64,
    /// Default 340.294 m/s.
    pub speed_of_sound: f64,
    /// With a shot's shooter and number, this decides its spread.
    pub seed: u64,
}
plain!(TlEnvironment, seed: u64);

impl TlEnvironment {
    fn of(environment: &Environment, space: &Space) -> Self {
        Self {
            size: 0,
            friendly_fire: environment.friendly_fire.into(),
            gravity: space.vector_out(environment.gravity),
            wind: space.vector_out(environment.wind),
            air_density: environment.air_density,
            speed_of_sound: space.length_out(environment.speed_of_sound),
            seed: environment.seed,
        }
    }

    pub(crate) unsafe fn read(given: *const Self, space: &Space) -> Fallible<Environment> {
        let mut environment = Environment::default();
        let defaults = Self::of(&environment, space);
        // SAFETY: the header's terms.
        let given = unsafe { abi::read_or(given, defaults) }?;
        // A default is kept to the bit, which a trip through other units would not promise.
        if given.gravity != defaults.gravity {
            environment.gravity = space.vector_in(given.gravity);
        }
        if given.speed_of_sound != defaults.speed_of_sound {
            environment.speed_of_sound = space.length_in(given.speed_of_sound);
        }
        environment.wind = space.vector_in(given.wind);
        environment.air_density = given.air_density;
        environment.seed = given.seed;
        environment.friendly_fire = given.friendly_fire != 0;
        Ok(environment)
    }
}

/// Fills in the default environment, in the game's units.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_environment_defaults(context: *mut TlContext, environment: *mut TlEnvironment) -> TlStatus {
    let defaults = |context: &TlContext| TlEnvironment::of(&Environment::default(), &context.shared().space);
    // SAFETY: the header's terms.
    unsafe { on_context(context, |context| abi::write(environment, defaults(context))) }
}

/// The environment of a server, resolver, client or pool. A client has the server's, from its first packet on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_environment(
    context: *mut TlContext,
    handle: TlHandle,
    environment: *mut TlEnvironment,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        on_handle(context, handle, |call| {
            abi::write(environment, TlEnvironment::of(&call.part.environment()?, call.space))
        })
    }
}
