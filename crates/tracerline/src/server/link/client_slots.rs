//! The connections, each in a slot. A client's slot is its bit in a set of clients.

use fixedbitset::Block;

use crate::base::error::Error;
use crate::base::hash::ByActor;
use crate::base::id::ActorId;
use crate::net::sender::client_set::ClientSet;
use crate::server::link::connection::Connection;

#[derive(Debug)]
pub(crate) struct ClientSlots {
    /// Up to the last slot that has been used.
    connections: Vec<Option<Connection>>,
    /// Every packet looks here. It grows as clients join, since a reserved table would scatter them over more memory.
    slot_of: ByActor<u32>,
    /// The slots that have a connection.
    taken: ClientSet,
    /// Each taken slot's client. A connection is large, so choosing an audience reads this instead.
    ids: Vec<ActorId>,
}

impl ClientSlots {
    pub fn new(capacity: usize) -> Self {
        Self {
            connections: Vec::with_capacity(capacity),
            slot_of: ByActor::default(),
            taken: ClientSet::with_capacity(capacity),
            ids: vec![ActorId(0); capacity],
        }
    }

    /// Puts a new connection into the lowest free slot, which `connect` is given.
    pub fn take(&mut self, id: ActorId, connect: impl FnOnce(usize) -> Connection) -> Result<(), Error> {
        if self.slot_of(id).is_some() {
            return Err(Error::IdInUse(id));
        }
        let slot = self.taken.zeroes().next().ok_or(Error::Full { limit: "max_clients", capacity: self.ids.len() })?;
        if slot == self.connections.len() {
            self.connections.push(None);
        }
        self.connections[slot] = Some(connect(slot));
        self.ids[slot] = id;
        self.slot_of.insert(id, slot as u32);
        self.taken.insert(slot);
        Ok(())
    }

    pub fn vacate(&mut self, id: ActorId) -> Result<(), Error> {
        let slot = self.slot_of.remove(&id).ok_or(Error::UnknownClient(id))? as usize;
        self.connections[slot] = None;
        self.taken.remove(slot);
        Ok(())
    }

    #[inline]
    pub fn slot_of(&self, id: ActorId) -> Option<usize> {
        self.slot_of.get(&id).map(|&slot| slot as usize)
    }

    #[inline]
    pub fn taken(&self) -> &ClientSet {
        &self.taken
    }

    /// The client of a taken slot.
    pub fn id(&self, slot: usize) -> ActorId {
        self.ids[slot]
    }

    /// Each taken slot, with its client.
    pub fn ids(&self) -> impl Iterator<Item = (usize, ActorId)> {
        self.taken.ones().map(|slot| (slot, self.ids[slot]))
    }

    /// Sets `chosen` to those of the `candidates` that `keep` accepts.
    #[inline]
    pub fn choose(&self, candidates: &ClientSet, chosen: &mut ClientSet, mut keep: impl FnMut(ActorId) -> bool) {
        debug_assert!(candidates.is_subset(&self.taken));
        chosen.clone_from(candidates);
        // Written with no check of an index, so that nothing is left of it where a game keeps all.
        for (word, ids) in chosen.as_mut_slice().iter_mut().zip(self.ids.chunks(Block::BITS as usize)) {
            if *word == 0 {
                continue;
            }
            for (bit, &id) in ids.iter().enumerate() {
                if *word >> bit & 1 == 1 && !keep(id) {
                    *word ^= 1 << bit;
                }
            }
        }
    }

    #[inline]
    pub fn get(&self, id: ActorId) -> Option<&Connection> {
        self.connections[self.slot_of(id)?].as_ref()
    }

    #[inline]
    pub fn get_mut(&mut self, id: ActorId) -> Option<&mut Connection> {
        let slot = self.slot_of(id)?;
        self.connections[slot].as_mut()
    }

    pub fn in_slot(&mut self, slot: usize) -> Option<&mut Connection> {
        self.connections.get_mut(slot)?.as_mut()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Connection> {
        self.connections.iter().flatten()
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Connection> {
        self.connections.iter_mut().flatten()
    }
}
