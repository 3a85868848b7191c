//! The bits of relaunches, of states, of anchors, and of the commands by which a shooter asks for a change.

use crate::base::error::Error;
use crate::base::id::{ActorId, ShotId};
use crate::base::quantise::Heading;
use crate::base::zigzag::{unzigzag, zigzag};
use crate::model::anchor::Anchor;
use crate::model::command::{Command, CommandKind};
use crate::model::course::CourseChange;
use crate::model::leg::Wear;
use crate::model::relaunched::{ENERGY_STEPS, Offset, Relaunched};
use crate::model::state::FlightState;
use crate::model::weapon::validate::{MAX_LIFETIME, MAX_SPEED};
use crate::net::bits::{BitReader, BitWriter};
use crate::net::messages::shot::check_timestamp;
use crate::net::protocol::require;

/// In bytes.
pub(crate) const LONGEST_COMMAND: usize = 32;
/// In centimetres a second.
const MAX_VELOCITY: i32 = 100 * MAX_SPEED as i32;
const HEADING_BITS: u32 = 11;

impl BitWriter {
    pub fn relaunched(&mut self, relaunched: &Relaunched) {
        self.vector(relaunched.offset.0);
        self.vector(relaunched.velocity);
        self.option(Some(relaunched.path).filter(|&path| path > 0), |writer, path| writer.small(path.into(), 7));
        self.option(Some(relaunched.wear).filter(|&wear| wear != Wear::NONE), |writer, wear| {
            writer.small(wear.bounces.into(), 1);
            writer.small(wear.penetrations.into(), 0);
            writer.small(((1.0 - wear.energy) * ENERGY_STEPS).round() as u64, 0);
            writer.flag(wear.resting);
        });
        self.course_change(relaunched.course);
    }

    pub fn state(&mut self, state: &FlightState) {
        self.option(state.arc, Self::leg);
        self.course_change(state.course);
        for age in [state.turned_at, state.rearmed_at] {
            self.option(Some(age.to_bits()).filter(|_| age > 0.0), Self::word);
        }
        self.flag(state.server_traced);
    }

    fn course_change(&mut self, course: CourseChange) {
        self.option(course.heading, |writer, heading| {
            heading.0.iter().for_each(|&steps| writer.bits(zigzag(steps.into()), HEADING_BITS));
        });
        self.option(course.owner, Self::actor);
        self.option(course.weapon, Self::word);
    }

    pub fn anchor(&mut self, anchor: &Anchor) {
        self.actor(anchor.carrier);
        self.small(anchor.hitbox.into(), 2);
        self.bits(anchor.along.cast_unsigned().into(), 8);
        self.vector(anchor.offset);
    }

    pub fn command(&mut self, command: &Command, packet_timestamp: i64) {
        self.sized(command.shot.number.into());
        self.small(zigzag(packet_timestamp - command.timestamp), 7);
        self.flag(command.kind == CommandKind::Detonate);
        if let CommandKind::Steer(point) = command.kind {
            self.option(point, |writer, point| writer.vector(point.0));
        }
    }
}

impl BitReader<'_> {
    pub fn relaunched(&mut self) -> Result<Relaunched, Error> {
        Ok(Relaunched {
            offset: self.offset()?,
            velocity: self.vector([0; 3], MAX_VELOCITY)?,
            path: self.option(|reader| reader.small(7))?.unwrap_or(0),
            wear: self.option(Self::wear)?.unwrap_or(Wear::NONE),
            course: self.course_change()?,
        })
    }

    pub fn state(&mut self) -> Result<FlightState, Error> {
        let (arc, course) = (self.option(Self::leg)?, self.course_change()?);
        let ages @ [turned_at, rearmed_at] =
            [(); 2].map(|()| if self.flag() { f32::from_bits(self.word()) } else { 0.0 });
        require(ages.iter().all(|&age| (0.0..=MAX_LIFETIME).contains(&age.into())), "an age is out of range")?;
        Ok(FlightState { arc, turned_at, course, rearmed_at, server_traced: self.flag() })
    }

    fn course_change(&mut self) -> Result<CourseChange, Error> {
        Ok(CourseChange {
            heading: self.option(Self::heading)?,
            owner: self.option(Self::actor)?,
            weapon: self.flag().then(|| self.word()),
        })
    }

    pub fn offset(&mut self) -> Result<Offset, Error> {
        self.vector([0; 3], Offset::MAX).map(Offset)
    }

    pub fn anchor(&mut self) -> Result<Anchor, Error> {
        Ok(Anchor {
            carrier: self.actor()?,
            hitbox: self.small(2)?,
            along: (self.bits(8) as u8).cast_signed(),
            offset: self.vector([0; 3], Anchor::MAX_OFFSET)?,
        })
    }

    pub fn command(&mut self, shooter: ActorId, packet_timestamp: i64) -> Result<Command, Error> {
        let shot = ShotId { shooter, number: self.sized()? };
        let timestamp = check_timestamp(packet_timestamp - unzigzag(self.small(7)?))?;
        let kind = if self.flag() { CommandKind::Detonate } else { CommandKind::Steer(self.option(Self::point)?) };
        Ok(Command { shot, timestamp, kind })
    }

    fn wear(&mut self) -> Result<Wear, Error> {
        let (bounces, penetrations) = (self.small(1)?, self.small(0)?);
        let energy = (ENERGY_STEPS - f64::from(self.small::<u16>(0)?)) / ENERGY_STEPS;
        require(energy > 0.0, "a relaunched flight has no energy")?;
        Ok(Wear { energy, bounces, penetrations, resting: self.flag(), ..Wear::NONE })
    }

    fn heading(&mut self) -> Result<Heading, Error> {
        let steps = [(); 2].map(|()| unzigzag(self.bits(HEADING_BITS)) as i16);
        require(steps.iter().all(|steps| steps.abs() <= Heading::MAX), "a heading is out of range")?;
        Ok(Heading(steps))
    }
}
