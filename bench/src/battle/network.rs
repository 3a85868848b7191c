//! The delay between the machines. None of it is timed.

use std::collections::VecDeque;

use super::PLAYERS;

/// In ticks.
#[derive(Clone, Copy, Debug)]
pub struct Lag {
    /// Each way.
    pub delay: usize,
    interpolation: usize,
    send_every: usize,
}

impl Lag {
    /// A ping of 100 ms, packets at 30 Hz, and clients that draw 100 ms behind the newest pose.
    pub const BATTLE: Self = Self { delay: 3, interpolation: 6, send_every: 2 };
    /// The rivals start a shot when it arrives, so only without lag can their hits be just ours.
    pub const NONE: Self = Self { delay: 0, interpolation: 0, send_every: 1 };

    /// The tick whose poses the clients draw.
    pub fn view(self, tick: usize) -> usize {
        tick.saturating_sub(self.delay + self.interpolation)
    }

    /// The tick whose poses a rival's server sweeps against. All pings are equal, so this is lag compensation for free.
    /// Without it their bullets would miss more than ours, and fly for longer.
    pub fn rewound(self, tick: usize) -> usize {
        tick.saturating_sub((2 * self.delay + self.interpolation).saturating_sub(1))
    }

    pub fn server_sends(self, tick: usize) -> bool {
        tick.is_multiple_of(self.send_every)
    }

    pub fn client_sends(self, tick: usize, player: usize) -> bool {
        (tick + player).is_multiple_of(self.send_every)
    }
}

/// Packets on their way to, or from, each player.
pub struct Post<T> {
    queue: VecDeque<(usize, usize, T)>,
    delay: usize,
}

impl<T> Post<T> {
    pub fn new(lag: Lag) -> Self {
        Self { queue: VecDeque::new(), delay: lag.delay }
    }

    pub fn send(&mut self, tick: usize, player: usize, packet: T) {
        self.queue.push_back((tick + self.delay, player, packet));
    }

    /// What has arrived, by player.
    pub fn deliver(&mut self, tick: usize) -> Vec<Vec<T>> {
        let mut arrived: Vec<_> = (0..PLAYERS).map(|_| Vec::new()).collect();
        while let Some((_, player, packet)) = self.queue.pop_front_if(|(due, ..)| *due <= tick) {
            arrived[player].push(packet);
        }
        arrived
    }
}

/// Stands in for a socket's buffer. Copying a packet into it is timed.
#[derive(Default)]
pub struct Outbox {
    bytes: Vec<u8>,
    lengths: Vec<(usize, usize)>,
}

impl Outbox {
    pub fn push(&mut self, player: usize, packet: &[u8]) {
        self.bytes.extend_from_slice(packet);
        self.lengths.push((player, packet.len()));
    }

    /// Drops everything, and returns how many bytes that was.
    pub fn discard(&mut self) -> usize {
        self.lengths.clear();
        self.bytes.drain(..).len()
    }

    /// Sends everything, and returns how many bytes that was.
    pub fn flush(&mut self, tick: usize, post: &mut Post<Vec<u8>>) -> u64 {
        let mut sent = 0;
        for (player, length) in self.lengths.drain(..) {
            post.send(tick, player, self.bytes[sent..sent + length].to_vec());
            sent += length;
        }
        self.bytes.clear();
        sent as u64
    }
}
