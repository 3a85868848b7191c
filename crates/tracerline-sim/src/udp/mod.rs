//! The match over real UDP, on `renet` with `renet_netcode`. Shared with this project's command and arena; not part of
//! the public API.

mod access;
mod bots;
mod keys;
mod messages;
mod serve;

use std::time::{Duration, Instant};

pub use access::{Connect, Listen};
pub use bots::{BotsFigures, run_bots};
pub use keys::{write_key, write_tokens};
pub use serve::{Hosting, ServerFigures};

use crate::bots::TICK_RATE;

/// The other side is given up on after this long with no packet.
const TIMEOUT: Duration = Duration::from_secs(5);

/// Paces a loop at the tick rate. A loop that falls behind runs without a pause until it has caught up.
struct Metronome {
    start: Instant,
    last: Instant,
    ticks: i64,
}

impl Metronome {
    fn start() -> Self {
        Self { start: Instant::now(), last: Instant::now(), ticks: 0 }
    }

    /// Waits for the next tick. Gives its number, and the real time since the last.
    fn wait(&mut self) -> (i64, Duration) {
        self.ticks += 1;
        std::thread::sleep(Duration::from_secs_f64(self.ticks as f64 / TICK_RATE).saturating_sub(self.start.elapsed()));
        let before = std::mem::replace(&mut self.last, Instant::now());
        (self.ticks, self.last - before)
    }

    /// Forgets the ticks that it is behind by.
    fn skip_missed(&mut self) {
        self.ticks = self.ticks.max((self.seconds() * TICK_RATE) as i64);
    }

    fn seconds(&self) -> f64 {
        (self.last - self.start).as_secs_f64()
    }
}
