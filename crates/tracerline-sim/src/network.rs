//! A network in virtual time.

use std::collections::BTreeMap;

/// Forgives the rounding in sums of times, so that what is due at a tick arrives in it.
pub(crate) const SAME_MOMENT: f64 = 1e-9;

/// How bad a connection is. The default is perfect.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct LinkQuality {
    /// The round trip, in seconds.
    pub ping: f64,
    /// Each packet's delay varies by up to this much either way.
    pub jitter: f64,
    /// The share of packets that are lost.
    pub loss: f64,
    /// The share of packets that arrive twice.
    pub duplicate: f64,
    /// Packets that are sent between these two times are lost.
    pub outage: Option<[f64; 2]>,
}

/// One direction of a connection. It delays, loses, repeats and reorders, the same way for the same seed.
///
/// ```
/// use tracerline_sim::{LinkQuality, Pipe};
///
/// let mut quality = LinkQuality::default();
/// quality.ping = 0.1;
/// let mut pipe = Pipe::new(quality, 1);
/// pipe.send(2.0, "hello");
/// assert_eq!((pipe.receive(2.04), pipe.receive(2.05)), (None, Some("hello")));
/// ```
#[derive(Clone, Debug)]
pub struct Pipe<T> {
    /// It may be changed at any time. Packets on their way keep their delays.
    pub quality: LinkQuality,
    random: fastrand::Rng,
    /// By the nanosecond of arrival, then in the order sent.
    on_the_way: BTreeMap<(i64, u64), T>,
    sent: u64,
}

impl<T: Clone> Pipe<T> {
    /// An empty pipe.
    pub fn new(quality: LinkQuality, seed: u64) -> Self {
        Self { quality, random: fastrand::Rng::with_seed(seed), on_the_way: BTreeMap::new(), sent: 0 }
    }

    /// Puts a packet in at `now`.
    pub fn send(&mut self, now: f64, packet: T) {
        let cut = self.quality.outage.is_some_and(|[from, to]| (from..to).contains(&(now + SAME_MOMENT)));
        if self.random.f64() < self.quality.loss || cut {
            return;
        }
        if self.random.f64() < self.quality.duplicate {
            self.carry(now, packet.clone());
        }
        self.carry(now, packet);
    }

    /// Takes out the next packet that has arrived by `now`.
    pub fn receive(&mut self, now: f64) -> Option<T> {
        self.receive_timed(now).map(|(_, packet)| packet)
    }

    /// As [`Self::receive`], with the time at which the packet arrived.
    pub(crate) fn receive_timed(&mut self, now: f64) -> Option<(f64, T)> {
        let first = self.on_the_way.first_entry()?;
        let arrival = first.key().0;
        (arrival <= nanoseconds(now + SAME_MOMENT)).then(|| (arrival as f64 / 1e9, first.remove()))
    }

    fn carry(&mut self, now: f64, packet: T) {
        let delay = 0.5 * self.quality.ping + self.quality.jitter * (2.0 * self.random.f64() - 1.0);
        self.on_the_way.insert((nanoseconds(now + delay.max(0.0)), self.sent), packet);
        self.sent += 1;
    }
}

fn nanoseconds(seconds: f64) -> i64 {
    (seconds * 1e9).round() as i64
}

/// A seed of its own for each user of one match's seed.
pub(crate) fn seed_for(seed: u64, index: u32, purpose: u8) -> u64 {
    let first = fastrand::Rng::with_seed(seed).u64(..);
    fastrand::Rng::with_seed(first ^ (u64::from(index) << 8 | u64::from(purpose))).u64(..)
}
