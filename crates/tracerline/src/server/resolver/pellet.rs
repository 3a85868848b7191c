//! The pellets in flight, as they are kept between the steps that need them.

use glam::DVec3;

use crate::base::chains::{Chain, Chains};
use crate::base::id::{ActorId, ShotId, Team, WeaponId};
use crate::base::name::Style;
use crate::base::quantise::{self, Point};
use crate::base::slab::Slab;
use crate::base::time::SIMULTANEOUS;
use crate::flight::curve::{Curve, Dynamics};
use crate::model::contact::Contact;
use crate::model::leg::{Leg, Wear};
use crate::model::shot::{Shot, Source};
use crate::rewind::pose::Body;
use crate::rewind::sweep::FriendFilter;
use crate::server::terms::Terms;

const NONE: u32 = u32::MAX;
/// In place of a contact: the flight runs out where it has been traced to, and nothing comes of that.
const FIZZLES: u32 = NONE - 1;
/// Room for extras and contacts is reserved for up to so many pellets. Beyond that it grows with use.
pub(crate) const RESERVED: usize = 4096;

/// All that a plain pellet needs on its first arc.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pellet {
    pub shot: ShotId,
    pub weapon: WeaponId,
    pub index: u16,
    pub timestamp: i64,
    /// The age up to which the level has been traced. That is within its arc, and is its contact's if it has one.
    pub traced: f64,
    team: Option<Team>,
    origin: Point,
    velocity: DVec3,
    extras: u32,
    contact: u32,
}

/// What few pellets have.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PelletExtras {
    pub terms: Terms,
    pub style: Option<Style>,
    pub rides: Option<ActorId>,
    /// After this time the shooter's id belongs to someone else.
    pub shooter_left: f64,
    /// The targets that it has hit.
    pub struck: Chain,
    /// Viewers are told of each of its strikes.
    pub server_traced: bool,
    /// Viewers know its path only if they have all of its earlier endings.
    pub turned: bool,
    /// The start of its arc, if that is not the first.
    pub arc: Option<Leg>,
    /// Metres flown at the start of its leg.
    pub leg_path: f64,
}

impl PelletExtras {
    pub const PLAIN: Self = Self {
        terms: Terms::PLAIN,
        style: None,
        rides: None,
        shooter_left: f64::INFINITY,
        struck: Chain::EMPTY,
        server_traced: false,
        turned: false,
        arc: None,
        leg_path: 0.0,
    };

    #[inline]
    pub fn wear(&self) -> Wear {
        self.arc.map_or(Wear::NONE, |arc| arc.wear)
    }
}

/// Whom a pellet and its splash can reach.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TargetFilter {
    pub friends: FriendFilter,
    pub ignore: [Option<ActorId>; 4],
    pub shooter_left: f64,
}

impl TargetFilter {
    #[inline]
    pub fn meets(&self, body: &Body, time: f64) -> bool {
        let is_shooter = body.id == self.friends.shooter && time <= self.shooter_left;
        !is_shooter && !self.friends.spares(body) && !self.ignore.contains(&Some(body.id))
    }
}

impl Pellet {
    #[inline]
    pub fn new(shot: &Shot, index: u16, team: Option<Team>, dynamics: Dynamics<'_>) -> Self {
        let (weapon, timestamp, origin) = (shot.weapon, shot.timestamp, shot.origin);
        let velocity = Leg::launch(shot, index, dynamics).velocity;
        Self {
            shot: shot.id,
            weapon,
            index,
            timestamp,
            traced: 0.0,
            team,
            origin,
            velocity,
            extras: NONE,
            contact: NONE,
        }
    }

    #[inline]
    pub fn launch(&self) -> f64 {
        quantise::time_of(self.timestamp)
    }

    #[inline(always)]
    pub fn curve(&self, extras: &PelletExtras, dynamics: Dynamics<'_>) -> Curve {
        match &extras.arc {
            Some(arc) => Curve::new(arc, dynamics),
            None => Curve::new(&Leg::new(self.origin.position(), self.velocity), dynamics),
        }
    }

    #[inline]
    pub fn reach(&self, extras: &PelletExtras) -> TargetFilter {
        let friends = FriendFilter { shooter: self.shot.shooter, team: self.team, rides: extras.rides };
        TargetFilter { friends, ignore: extras.terms.ignore, shooter_left: extras.shooter_left }
    }

    #[inline]
    pub fn source(&self, extras: &PelletExtras) -> Source {
        Source { shot: self.shot, pellet: self.index, weapon: self.weapon, style: extras.style, tag: extras.terms.tag }
    }

    #[inline]
    pub fn has_contact(&self) -> bool {
        self.contact < FIZZLES
    }

    #[inline]
    pub fn fizzles(&self) -> bool {
        self.contact == FIZZLES
    }

    /// Takes the level as clear up to an age.
    #[inline]
    pub fn set_traced(&mut self, age: f64, fizzles: bool) {
        (self.traced, self.contact) = (age, if fizzles { FIZZLES } else { NONE });
    }

    /// Its age when a step ends at the record of `time`.
    #[inline]
    pub fn horizon(&self, time: f64) -> f64 {
        time - self.launch() + SIMULTANEOUS
    }
}

#[derive(Debug)]
pub(crate) struct Pellets {
    pub all: Slab<Pellet>,
    pub struck: Chains<ActorId>,
    extras: Slab<PelletExtras>,
    contacts: Slab<Contact>,
}

impl Pellets {
    pub fn with_capacity(capacity: usize) -> Self {
        let some = capacity.min(RESERVED);
        Self {
            all: Slab::with_capacity(capacity),
            struck: Chains::with_capacity(some),
            extras: Slab::with_capacity(some),
            contacts: Slab::with_capacity(some),
        }
    }

    /// Starts to fetch the pellets that come a little later in a list, and the contacts of those fetched earlier.
    #[inline]
    pub fn prefetch(&self, coming: &[u32]) {
        if let Some(&slot) = coming.get(24) {
            self.all.prefetch_slot(slot);
            self.contacts.prefetch_slot(self.all[coming[6]].contact);
        }
    }

    #[inline]
    pub fn extras(&self, slot: u32) -> &PelletExtras {
        self.extras.slots().get(self.all[slot].extras as usize).unwrap_or(&PelletExtras::PLAIN)
    }

    pub fn extras_mut(&mut self, slot: u32) -> &mut PelletExtras {
        let pellet = &mut self.all[slot];
        if pellet.extras == NONE {
            pellet.extras = self.extras.insert(PelletExtras::PLAIN);
        }
        &mut self.extras[pellet.extras]
    }

    pub fn note_hit(&mut self, slot: u32, target: ActorId) {
        let mut struck = self.extras(slot).struck;
        self.struck.push_front(&mut struck, target);
        self.extras_mut(slot).struck = struck;
    }

    #[inline]
    pub fn set_contact(&mut self, slot: u32, contact: &Contact) {
        (self.all[slot].traced, self.all[slot].contact) = (contact.age, self.contacts.insert(*contact));
    }

    #[inline]
    pub fn take_contact(&mut self, slot: u32) -> Option<Contact> {
        let index = std::mem::replace(&mut self.all[slot].contact, NONE);
        let contact = *self.contacts.slots().get(index as usize)?;
        self.contacts.remove(index);
        Some(contact)
    }

    #[inline]
    pub fn remove(&mut self, slot: u32) {
        self.take_contact(slot);
        let extras = std::mem::replace(&mut self.all[slot].extras, NONE);
        if extras != NONE {
            self.struck.clear(&mut self.extras[extras].struck);
            self.extras.remove(extras);
        }
        self.all.remove(slot);
    }
}
