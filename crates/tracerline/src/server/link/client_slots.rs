//! Who sits where. A client's seat is its bit in an audience.

use crate::base::error::Error;
use crate::base::hash::{ByActor, reserved_map};
use crate::base::id::ActorId;
use crate::server::link::connection::Connection;

#[derive(Debug)]
pub(crate) struct ClientSlots {
    peers: Vec<Option<Connection>>,
    seat_of: ByActor<usize>,
    /// A bit for each seat that is taken, and who has it.
    taken: Vec<u64>,
    ids: Vec<[ActorId; 64]>,
    capacity: usize,
}

impl ClientSlots {
    pub(crate) fn new(capacity: usize) -> Self {
        let (peers, words) = (Vec::with_capacity(capacity), capacity.div_ceil(64));
        Self {
            peers,
            seat_of: reserved_map(capacity),
            taken: vec![0; words],
            ids: vec![[ActorId(0); 64]; words],
            capacity,
        }
    }

    pub(crate) fn take(&mut self, id: ActorId, peer: impl FnOnce(usize) -> Connection) -> Result<(), Error> {
        if self.of(id).is_some() {
            return Err(Error::IdInUse(id));
        }
        let seat = self.peers.iter().position(Option::is_none).unwrap_or(self.peers.len());
        if seat == self.capacity {
            return Err(Error::Full { limit: "max_clients", capacity: self.capacity });
        }
        self.peers.resize_with(self.peers.len().max(seat + 1), || None);
        (self.peers[seat], self.ids[seat / 64][seat % 64]) = (Some(peer(seat)), id);
        self.seat_of.insert(id, seat);
        set_bit(&mut self.taken, seat, true);
        Ok(())
    }

    pub(crate) fn vacate(&mut self, id: ActorId) -> Result<(), Error> {
        let seat = self.seat_of.remove(&id).ok_or(Error::UnknownClient(id))?;
        self.peers[seat] = None;
        set_bit(&mut self.taken, seat, false);
        Ok(())
    }

    #[inline]
    pub fn of(&self, id: ActorId) -> Option<usize> {
        self.seat_of.get(&id).copied()
    }

    #[inline]
    pub fn taken(&self) -> &[u64] {
        &self.taken
    }

    /// Each seat's client, up to the last seat that has been used.
    pub fn ids(&self) -> impl Iterator<Item = Option<ActorId>> {
        self.peers.iter().map(|peer| peer.as_ref().map(|peer| peer.id))
    }

    /// Clears the bit of each seat that `keep` turns down. It is given the seat and its client.
    #[inline]
    pub fn retain(&self, seats: &mut [u64], mut keep: impl FnMut(usize, ActorId) -> bool) {
        for (index, (word, ids)) in seats.iter_mut().zip(&self.ids).enumerate() {
            let mut rest = *word;
            while rest != 0 {
                let bit = rest.trailing_zeros() as usize % 64;
                *word &= !(u64::from(!keep(64 * index + bit, ids[bit])) << bit);
                rest &= rest - 1;
            }
        }
    }

    #[inline]
    pub(crate) fn peer(&self, id: ActorId) -> Option<&Connection> {
        self.peers[self.of(id)?].as_ref()
    }

    #[inline]
    pub(crate) fn peer_mut(&mut self, id: ActorId) -> Option<&mut Connection> {
        self.peers[*self.seat_of.get(&id)?].as_mut()
    }

    pub(crate) fn peers(&self) -> impl Iterator<Item = &Connection> {
        self.peers.iter().flatten()
    }

    pub(crate) fn peers_mut(&mut self) -> impl Iterator<Item = &mut Connection> {
        self.peers.iter_mut().flatten()
    }
}

#[inline]
pub(crate) fn set_bit(seats: &mut [u64], seat: usize, value: bool) {
    seats[seat / 64] = seats[seat / 64] & !(1 << (seat % 64)) | u64::from(value) << (seat % 64);
}
