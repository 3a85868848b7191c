//! The game's own messages, beside the library's packets.

use std::time::Duration;

use renet::{ChannelConfig, ConnectionConfig, SendType};
use serde::{Deserialize, Serialize};
use tracerline::ActorId;

use crate::Pose;
use crate::bots::Snapshot;

/// The library's packets. It does its own repeating.
pub(super) const PACKETS: u8 = 0;
/// From the server only, as are the notices.
pub(super) const POSES: u8 = 1;
pub(super) const NOTICES: u8 = 2;

pub(super) fn channels() -> ConnectionConfig {
    let channel =
        |channel_id: u8, send_type: SendType| ChannelConfig { channel_id, max_memory_usage_bytes: 1 << 20, send_type };
    let reliable = SendType::ReliableOrdered { resend_time: Duration::from_millis(100) };
    ConnectionConfig {
        available_bytes_per_tick: 60_000,
        server_channels_config: vec![
            channel(NOTICES, reliable),
            channel(PACKETS, SendType::Unreliable),
            channel(POSES, SendType::Unreliable),
        ],
        client_channels_config: vec![channel(PACKETS, SendType::Unreliable)],
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) enum Notice {
    Hello(Hello),
    /// Stop firing, and leave once the last flight is over.
    Over,
}

/// What a bot needs to predict its own body.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Hello {
    pub id: u32,
    pub born: u32,
    pub seed: u64,
    pub players: u16,
    pub level: (usize, u64),
    pub weapons: usize,
}

impl Notice {
    pub fn to_bytes(self) -> Vec<u8> {
        serde_json::to_vec(&self).unwrap_or_default()
    }
}

pub(super) fn write_snapshot(snapshot: &Snapshot) -> Vec<u8> {
    let words = snapshot.poses.iter().flat_map(|(id, Pose { feet: [x, y, z], yaw, crouch, stride })| {
        [id.0].into_iter().chain([*x, *y, *z, *yaw, *crouch, *stride].map(f32::to_bits))
    });
    snapshot.time.to_le_bytes().into_iter().chain(words.flat_map(u32::to_le_bytes)).collect()
}

pub(super) fn read_snapshot(bytes: &[u8]) -> Option<Snapshot> {
    let (time, rest) = bytes.split_first_chunk()?;
    let (words, []) = rest.as_chunks::<4>() else { return None };
    let (poses, []) = words.as_chunks::<7>() else { return None };
    let read_pose = |[id, numbers @ ..]: &[[u8; 4]; 7]| {
        let [x, y, z, yaw, crouch, stride] = numbers.map(f32::from_le_bytes);
        (ActorId(u32::from_le_bytes(*id)), Pose { feet: [x, y, z], yaw, crouch, stride })
    };
    Some(Snapshot::new(f64::from_le_bytes(*time), poses.iter().map(read_pose).collect(), Vec::new()))
}
