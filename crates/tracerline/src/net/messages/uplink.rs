//! A client's packet: its acknowledgements, then its messages.

use crate::base::error::Error;
use crate::model::command::Command;
use crate::model::shot::Shot;
use crate::net::bits::{BitReader, BitWriter};

/// The newest packet that was received, and a bit for each of the 64 before it.
pub(crate) const MAX_PACKETS_ACKED: u32 = 65;

/// What comes next in a client's packet. The numbers are the format, and their code has room for any number of kinds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum UpMessage {
    End = 0,
    /// A shot, against the request before it. Their numbers are consecutive.
    Request = 1,
    Claims = 2,
    Command = 3,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct UpHeader {
    pub epoch: u8,
    pub newest_received: u32,
    pub earlier_received: u64,
    /// The client's view time as it sends.
    pub timestamp: i64,
    /// The oldest request that the server has not acknowledged.
    pub oldest_request: u32,
    /// How many requests after that one this packet starts.
    pub offset: u16,
}

impl UpHeader {
    pub fn write(&self, writer: &mut BitWriter) {
        writer.start();
        writer.bits(self.epoch.into(), 8);
        writer.word(self.newest_received);
        writer.option(Some(self.earlier_received).filter(|&bits| bits != u64::MAX), BitWriter::long);
        writer.timestamp(self.timestamp);
        writer.sized(self.oldest_request.into());
        writer.small(self.offset.into(), 0);
    }

    pub fn read(reader: &mut BitReader<'_>) -> Result<Self, Error> {
        Ok(Self {
            epoch: reader.bits(8) as u8,
            newest_received: reader.word(),
            earlier_received: if reader.flag() { reader.long() } else { u64::MAX },
            timestamp: reader.timestamp()?,
            oldest_request: reader.sized()?,
            offset: reader.small(0)?,
        })
    }

    pub fn acknowledges(&self, sequence: u32) -> bool {
        match self.newest_received.wrapping_sub(sequence) {
            0 => true,
            back @ 1..MAX_PACKETS_ACKED => self.earlier_received >> (back - 1) & 1 == 1,
            _ => false,
        }
    }
}

impl BitWriter {
    pub fn up_message(&mut self, kind: UpMessage) {
        self.small(kind as u64, 0);
    }

    pub fn command_message(&mut self, command: &Command, packet_timestamp: i64) {
        self.up_message(UpMessage::Command);
        self.command(command, packet_timestamp);
    }

    pub fn request(&mut self, shot: &Shot, previous: Option<&Shot>, packet_timestamp: i64) {
        self.up_message(UpMessage::Request);
        self.shot(shot, previous, packet_timestamp);
    }
}

impl BitReader<'_> {
    #[inline]
    pub fn up_message(&mut self) -> Result<UpMessage, Error> {
        match self.small::<u64>(0)? {
            0 => Ok(UpMessage::End),
            1 => Ok(UpMessage::Request),
            2 => Ok(UpMessage::Claims),
            3 => Ok(UpMessage::Command),
            _ => Err(Error::Malformed("a message is of no known kind")),
        }
    }
}
