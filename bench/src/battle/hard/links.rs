//! Pings that are spread evenly from 20 to 250 ms, and that lose 2 % of packets.

use fastrand::Rng;

use crate::workload::TICK_RATE;

const PINGS: [f64; 2] = [0.02, 0.25];
const LOSS: f64 = 0.02;
/// Clients draw so many ticks behind the newest pose.
const INTERPOLATION: usize = 6;

/// By the tick at which they arrive: packets, each with its player.
pub type Arrivals = Vec<Vec<(usize, Vec<u8>)>>;

pub struct Links {
    players: usize,
    rng: Rng,
}

impl Links {
    pub fn new(players: usize) -> Self {
        Self { players, rng: Rng::with_seed(1) }
    }

    /// In ticks: to the server, and back.
    pub fn delays(&self, player: usize) -> [usize; 2] {
        let ping = PINGS[0] + (PINGS[1] - PINGS[0]) * player as f64 / (self.players - 1) as f64;
        let ticks = (ping * TICK_RATE).round() as usize;
        [ticks.div_ceil(2), ticks / 2]
    }

    /// The tick whose poses a client draws.
    pub fn view(&self, player: usize, tick: usize) -> usize {
        tick.saturating_sub(self.delays(player)[1] + INTERPOLATION)
    }

    pub fn send(&mut self, arrivals: &mut Arrivals, due: usize, player: usize, packet: &[u8]) {
        if let Some(arrived) = arrivals.get_mut(due).filter(|_| self.rng.f64() >= LOSS) {
            arrived.push((player, packet.to_vec()));
        }
    }
}
