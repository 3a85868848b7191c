//! A smooth view time for games that have none.

use godot::global::Error as Code;
use godot::prelude::*;
use tracerline::{Error, ViewClock};

use crate::failure::Failure;

/// Turns the time stamps of incoming snapshots into a smooth view time that never goes back.
#[derive(GodotClass)]
#[class(no_init)]
pub struct TracerlineViewClock {
    /// The last `advance` leapt ahead, to correct a large error. Pass its time to the client's `jump_to`.
    #[var(no_set)]
    jumped: bool,
    clock: ViewClock,
}

fn reported<T>(result: Result<T, Error>) -> Result<T, Failure> {
    result.map_err(Failure::from).inspect_err(Failure::print)
}

#[godot_api]
impl TracerlineViewClock {
    /// A clock that stays `delay` seconds behind the stamps as they typically arrive; null if that is not 0 to 60.
    #[func]
    fn create(delay: f64) -> Option<Gd<Self>> {
        reported(ViewClock::new(delay)).ok().map(|clock| Gd::from_object(Self { jumped: false, clock }))
    }

    /// Takes the server time of a snapshot that arrived at `local_time`. Any order will do.
    #[func]
    fn observe(&mut self, local_time: f64, server_time: f64) -> Code {
        reported(self.clock.observe(local_time, server_time)).map_or_else(|failure| failure.code, |()| Code::OK)
    }

    /// The view time for a frame at `local_time`; `NAN` until the first stamp.
    #[func]
    fn advance(&mut self, local_time: f64) -> f64 {
        let now = reported(self.clock.advance(local_time)).ok().flatten();
        self.jumped = now.is_some_and(|now| now.jumped);
        now.map_or(f64::NAN, |now| now.time)
    }
}
