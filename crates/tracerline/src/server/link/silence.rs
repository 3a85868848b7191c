//! How long the server has lately had to wait for a client's packets.

/// How long a wait for a packet explains the lateness of the requests that follow it, in seconds.
const MEMORY: f64 = 1.0;

#[derive(Debug)]
pub(crate) struct Silence {
    /// A packet has come since the last step.
    broken: bool,
    /// The last step before which one came, or else the connection's first.
    began: Option<f64>,
    longest: f64,
    longest_ended: f64,
}

impl Silence {
    pub fn new() -> Self {
        Self { broken: false, began: None, longest: 0.0, longest_ended: f64::NEG_INFINITY }
    }

    pub fn packet_came(&mut self) {
        self.broken = true;
    }

    /// The longest recent wait, counting the one that a packet has just ended.
    pub fn longest_by(&self, now: f64) -> f64 {
        self.longest.max(now - self.began.unwrap_or(now))
    }

    /// Call it once a step. Gives the longest recent wait for a packet.
    pub fn step(&mut self, now: f64) -> f64 {
        let wait = now - *self.began.get_or_insert(now);
        if self.broken {
            if wait >= self.longest || now > self.longest_ended + MEMORY {
                self.longest = wait;
                self.longest_ended = now;
            }
            self.broken = false;
            self.began = Some(now);
        }
        self.longest
    }
}
