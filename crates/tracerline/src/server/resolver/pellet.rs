//! The pellets in flight, as they are kept between the steps that need them.

use std::num::NonZeroU32;

use glam::DVec3;

use crate::base::chains::{Chain, Chains};
use crate::base::id::{ActorId, ShotId, Team, WeaponId};
use crate::base::name::Style;
use crate::base::quantise::{self, Point};
use crate::base::slab::Slab;
use crate::base::time::SIMULTANEOUS;
use crate::flight::curve::{Curve, Dynamics};
use crate::flight::interior::Interior;
use crate::model::contact::Contact;
use crate::model::leg::{Leg, Wear};
use crate::model::shot::{Shot, Source};
use crate::rewind::body::Body;
use crate::rewind::sweep::FriendFilter;
use crate::server::resolver::support::Support;
use crate::server::terms::Terms;

/// Room for extras and contacts is reserved for up to so many pellets. Beyond that it grows with use.
pub(crate) const RESERVED: usize = 4096;

/// A pellet that is stepped in this step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Due {
    pub slot: u32,
    pub wake: Wake,
}

/// Why a pellet is stepped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Wake {
    /// It is new, and flies from its launch.
    Fired,
    /// The broadphase found it near a target, or could not tell.
    Unchecked,
    /// Its timer expired, and the broadphase has ruled out every target as far as it was traced.
    InTheClear,
    /// It has waited for its shooter's word, and flies on from where it stopped.
    Resumed,
}

/// What lies at the age up to which the level has been traced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TraceEnd {
    /// Nothing so far.
    Open,
    /// The flight runs out there, and nothing comes of that.
    Fizzles,
    /// Cover, with the slot of its contact.
    Contact(u32),
}

/// All that most pellets need on their first arc.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pellet {
    pub shot: ShotId,
    pub weapon: WeaponId,
    pub index: u16,
    /// Its shot's.
    pub timestamp: i64,
    /// The age up to which the level has been traced. That is within its arc, and is its contact's if it has one.
    /// Inside cover it is the end of its way there.
    pub traced: f64,
    pub trace_end: TraceEnd,
    team: Option<Team>,
    origin: Point,
    velocity: DVec3,
    /// One more than the slot of its extras, so that the option takes no room.
    extras: Option<NonZeroU32>,
}

// A step's speed depends on how many fit in the cache.
const _: () = assert!(size_of::<Pellet>() <= 80);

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
    /// Those that it has flown past on this leg, on its shooter's word.
    pub passed: Chain,
    /// Its index in the book of claims, while it takes any.
    pub open: Option<u32>,
    /// The age at which it last stopped to wait.
    pub paused_at: f64,
    /// Viewers are told of each of its strikes.
    pub server_traced: bool,
    /// Viewers know its path only if they have all of its earlier endings.
    pub turned: bool,
    /// The start of its arc, if that is not the first.
    pub arc: Option<Leg>,
    /// Metres flown at the start of its leg.
    pub leg_path: f64,
    /// Given while it is inside the cover of its contact. `arc` is then how it entered.
    pub inside: Option<Interior>,
    /// Given while it rests on the level, and would fall without that.
    pub support: Option<Support>,
}

impl PelletExtras {
    pub const NONE: Self = Self {
        terms: Terms::DEFAULT,
        style: None,
        rides: None,
        shooter_left: f64::INFINITY,
        struck: Chain::EMPTY,
        passed: Chain::EMPTY,
        open: None,
        paused_at: 0.0,
        server_traced: false,
        turned: false,
        arc: None,
        leg_path: 0.0,
        inside: None,
        support: None,
    };

    #[inline]
    pub fn wear(&self) -> Wear {
        self.arc.map_or(Wear::NONE, |arc| arc.wear)
    }

    /// Inside cover only its centre meets targets, since no engine's rays can be trusted to see out.
    #[inline]
    pub fn radius(&self, dynamics: Dynamics<'_>) -> f64 {
        if self.inside.is_some() { 0.0 } else { dynamics.entry.weapon.radius }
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
        Self {
            shot: shot.id,
            weapon: shot.weapon,
            index,
            timestamp: shot.timestamp,
            traced: 0.0,
            trace_end: TraceEnd::Open,
            team,
            origin: shot.origin,
            velocity: Leg::launch(shot, index, dynamics).velocity,
            extras: None,
        }
    }

    #[inline]
    pub fn launch(&self) -> f64 {
        quantise::time_of(self.timestamp)
    }

    #[inline(always)]
    pub fn first_leg(&self) -> Leg {
        Leg::new(self.origin.position(), self.velocity)
    }

    #[inline(always)]
    pub fn curve(&self, extras: &PelletExtras, dynamics: Dynamics<'_>) -> Curve {
        match &extras.arc {
            Some(arc) => extras.inside.map_or_else(|| Curve::new(arc, dynamics), |interior| interior.curve(arc)),
            None => Curve::new(&self.first_leg(), dynamics),
        }
    }

    #[inline]
    pub fn target_filter(&self, extras: &PelletExtras) -> TargetFilter {
        let friends = FriendFilter { shooter: self.shot.shooter, team: self.team, rides: extras.rides };
        TargetFilter { friends, ignore: extras.terms.ignore, shooter_left: extras.shooter_left }
    }

    #[inline]
    pub fn source(&self, extras: &PelletExtras) -> Source {
        Source { shot: self.shot, pellet: self.index, weapon: self.weapon, style: extras.style, tag: extras.terms.tag }
    }

    /// Its age when a step ends at the record of `time`.
    #[inline]
    pub fn age_at(&self, time: f64) -> f64 {
        time - self.launch() + SIMULTANEOUS
    }
}

/// The pellets, and the side lists for what only some of them have.
#[derive(Debug)]
pub(crate) struct Pellets {
    pub all: Slab<Pellet>,
    /// The lists of those that pellets have hit or passed.
    pub targets: Chains<ActorId>,
    extras: Slab<PelletExtras>,
    contacts: Slab<Contact>,
}

impl Pellets {
    pub fn with_capacity(capacity: usize) -> Self {
        let some = capacity.min(RESERVED);
        Self {
            all: Slab::with_capacity(capacity),
            targets: Chains::with_capacity(some),
            extras: Slab::with_capacity(some),
            contacts: Slab::with_capacity(some),
        }
    }

    /// Starts to fetch the pellets that come a little later in a list, and the contacts of those fetched earlier.
    #[inline]
    pub fn prefetch(&self, coming: &[Due]) {
        let Some(far) = coming.get(24) else { return };
        self.all.prefetch_slot(far.slot);
        if let TraceEnd::Contact(contact) = self.all[coming[6].slot].trace_end {
            self.contacts.prefetch_slot(contact);
        }
    }

    #[inline]
    pub fn extras(&self, slot: u32) -> &PelletExtras {
        match self.all[slot].extras {
            Some(extras) => &self.extras[extras.get() - 1],
            None => &PelletExtras::NONE,
        }
    }

    pub fn extras_mut(&mut self, slot: u32) -> &mut PelletExtras {
        let insert = || NonZeroU32::MIN.saturating_add(self.extras.insert(PelletExtras::NONE));
        let extras = *self.all[slot].extras.get_or_insert_with(insert);
        &mut self.extras[extras.get() - 1]
    }

    #[inline]
    pub fn has_struck(&self, extras: &PelletExtras, target: ActorId) -> bool {
        self.targets.iter(extras.struck).any(|&struck| struck == target)
    }

    #[inline]
    pub fn has_passed(&self, extras: &PelletExtras, target: ActorId) -> bool {
        self.targets.iter(extras.passed).any(|&passed| passed == target)
    }

    pub fn note_pass(&mut self, slot: u32, target: ActorId) {
        let mut passed = self.extras(slot).passed;
        self.targets.push_front(&mut passed, target);
        self.extras_mut(slot).passed = passed;
    }

    pub fn forget_passes(&mut self, slot: u32) {
        let mut passed = std::mem::replace(&mut self.extras_mut(slot).passed, Chain::EMPTY);
        self.targets.clear(&mut passed);
    }

    pub fn contact(&self, slot: u32) -> Option<&Contact> {
        match self.all[slot].trace_end {
            TraceEnd::Contact(contact) => Some(&self.contacts[contact]),
            TraceEnd::Open | TraceEnd::Fizzles => None,
        }
    }

    pub fn note_hit(&mut self, slot: u32, target: ActorId) {
        let mut struck = self.extras(slot).struck;
        self.targets.push_front(&mut struck, target);
        self.extras_mut(slot).struck = struck;
    }

    #[inline]
    pub fn set_contact(&mut self, slot: u32, contact: &Contact) {
        let pellet = &mut self.all[slot];
        debug_assert!(!matches!(pellet.trace_end, TraceEnd::Contact(_)), "a pellet is not traced beyond a contact");
        pellet.traced = contact.age;
        pellet.trace_end = TraceEnd::Contact(self.contacts.insert(*contact));
    }

    #[inline]
    pub fn take_contact(&mut self, slot: u32) -> Option<Contact> {
        let trace_end = std::mem::replace(&mut self.all[slot].trace_end, TraceEnd::Open);
        let TraceEnd::Contact(contact) = trace_end else { return None };
        self.contacts.remove(contact);
        Some(self.contacts[contact])
    }

    /// Has the level traced again from an age on.
    #[inline]
    pub fn forget_trace(&mut self, slot: u32, from: f64) {
        self.take_contact(slot);
        self.all[slot].traced = from;
    }

    #[inline]
    pub fn remove(&mut self, slot: u32) {
        self.take_contact(slot);
        if let Some(extras) = self.all[slot].extras.take() {
            let index = extras.get() - 1;
            debug_assert!(self.extras[index].open.is_none(), "a pellet is closed before it is removed");
            self.targets.clear(&mut self.extras[index].struck);
            self.targets.clear(&mut self.extras[index].passed);
            self.extras.remove(index);
        }
        self.all.remove(slot);
    }
}
