//! Tells a server that has started anew from stragglers of an earlier connection.
//!
//! Both bring a welcome that seems out of date. But stragglers are few, and come among the current connection's packets.

use crate::net::messages::downlink::DownHeader;
use crate::net::protocol::precedes;

/// So many such welcomes running are believed.
const CONVINCING: u32 = 16;

#[derive(Debug, Default)]
pub(crate) struct RestartWatch {
    /// The epoch and the newest sequence of the welcomes that have been ignored since a packet was last taken.
    newest: Option<(u8, u32)>,
    count: u32,
}

impl RestartWatch {
    /// Notes a packet that seems out of date. Returns whether it begins a connection all the same.
    pub fn is_convinced_by(&mut self, header: &DownHeader) -> bool {
        if header.welcome.is_none() {
            return false;
        }
        match self.newest {
            Some((epoch, sequence)) if epoch == header.epoch && !precedes(sequence, header.sequence) => return false,
            Some((epoch, _)) if epoch == header.epoch => self.count = self.count.saturating_add(1),
            _ => self.count = 1,
        }
        self.newest = Some((header.epoch, header.sequence));
        self.count >= CONVINCING
    }
}
