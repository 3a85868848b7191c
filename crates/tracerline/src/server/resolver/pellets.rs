//! The store of all pellets in flight.

use crate::base::chains::{Chain, Chains};
use crate::base::id::{ActorId, ShotId};
use crate::base::slab::Slab;
use crate::base::slot_index::SlotIndex;
use crate::flight::curve::{Curve, Dynamics};
use crate::model::contact::Contact;
use crate::model::environment::Environment;
use crate::model::leg::Wear;
use crate::model::weapon::table::Weapons;
use crate::rewind::history::History;
use crate::rewind::surface::Perch;
use crate::server::resolver::controls::{Controls, Order, PastLeg};
use crate::server::resolver::pellet::{Due, Pellet, PelletExtras, RESERVED, RESERVED_FOR_ABILITIES, TraceEnd};
use std::num::NonZeroU32;
use std::sync::OnceLock;

/// The pellets, and the side lists for what only some of them have.
#[derive(Debug)]
pub(crate) struct Pellets {
    pub all: Slab<Pellet>,
    /// The lists of those that pellets have hit or passed.
    pub targets: Chains<ActorId>,
    extras: Slab<PelletExtras>,
    contacts: Slab<Contact>,
    pub controls: Slab<Controls>,
    pub orders: Chains<Order>,
    pub trails: Chains<PastLeg>,
    /// Their slots by their shots. It is made when it is first needed, since many games never name a flight.
    pub directory: OnceLock<SlotIndex<ShotId>>,
}

impl Pellets {
    pub fn with_capacity(capacity: usize) -> Self {
        let some = capacity.min(RESERVED);
        Self {
            all: Slab::with_capacity(capacity),
            targets: Chains::with_capacity(some),
            extras: Slab::with_capacity(some),
            contacts: Slab::with_capacity(some),
            controls: Slab::with_capacity(capacity.min(RESERVED_FOR_ABILITIES)),
            orders: Chains::with_capacity(capacity.min(RESERVED_FOR_ABILITIES)),
            trails: Chains::with_capacity(capacity.min(RESERVED_FOR_ABILITIES)),
            directory: OnceLock::new(),
        }
    }

    #[inline]
    pub fn insert(&mut self, pellet: Pellet) -> u32 {
        let slot = self.all.insert(pellet);
        if let Some(directory) = self.directory.get_mut() {
            directory.insert(pellet.shot, slot);
        }
        slot
    }

    #[inline]
    pub fn controls(&self, slot: u32) -> Option<&Controls> {
        self.extras(slot).controls.map(|controls| &self.controls[controls])
    }

    /// Gives a pellet controls unless it has them.
    pub fn controls_mut(&mut self, slot: u32, weapons: &Weapons) -> &mut Controls {
        let controls = self.extras(slot).controls.unwrap_or_else(|| {
            let pellet = &mut self.all[slot];
            if pellet.trace_end == TraceEnd::Fizzles {
                pellet.trace_end = TraceEnd::Open;
            }
            let entry = weapons.known(pellet.weapon);
            self.controls.insert(Controls::new(entry.weapon.lifetime, entry.steps_per_second()))
        });
        self.extras_mut(slot).controls = Some(controls);
        &mut self.controls[controls]
    }

    #[inline(always)]
    pub fn dynamics<'a>(&self, slot: u32, weapons: &'a Weapons, environment: &'a Environment) -> Dynamics<'a> {
        let plain = Dynamics::new(weapons.known(self.all[slot].weapon), environment);
        self.controls(slot).map_or(plain, |&Controls { lifetime, heading, .. }| Dynamics { lifetime, heading, ..plain })
    }

    /// The arc that holds an age, and that age. If it lies back beyond what is remembered or can be undone, it is the
    /// earliest that does not.
    pub fn arc_at(&self, slot: u32, age: f64, dynamics: Dynamics<'_>) -> (Curve, f64) {
        let (pellet, extras) = (&self.all[slot], self.extras(slot));
        let current = pellet.curve(extras, dynamics);
        let age = age.max(extras.settled);
        let trail = self.trails.iter(self.controls(slot).map_or(Chain::EMPTY, |controls| controls.trail));
        let past = trail.copied().reduce(|newer, older| if newer.leg.age <= age { newer } else { older });
        let first = (extras.leg_age == 0.0
            && extras.wear() == Wear::NONE
            && dynamics.heading.is_none()
            && extras.settled == 0.0)
            .then(|| PastLeg { leg: pellet.first_leg(), heading: None });
        let Some(PastLeg { leg, heading }) = past.or(first).filter(|_| age < current.start && extras.inside.is_none())
        else {
            return (current, age.max(current.start));
        };
        let dynamics = Dynamics { heading, ..dynamics };
        let mut curve = Curve::new(&leg, dynamics);
        curve.advance_to(age, dynamics);
        (curve, age.clamp(curve.start, curve.end))
    }

    /// Where its carrier has it at an age. `None` if it is loose then, or the carrier is gone.
    pub fn perch(&self, slot: u32, age: f64, history: &History) -> Option<Perch> {
        let (anchor, life) = self.controls(slot)?.anchor.filter(|_| age >= self.extras(slot).leg_age)?;
        history.perch(&anchor, self.all[slot].launch() + age).filter(|perch| perch.life == life)
    }

    /// Whether it has hit the target, or has been let past it on this leg or for good.
    #[inline]
    pub fn is_done_with(&self, extras: &PelletExtras, target: ActorId) -> bool {
        [extras.struck, extras.passed, extras.ignored]
            .into_iter()
            .any(|list| self.targets.iter(list).any(|&id| id == target))
    }

    pub fn ignore(&mut self, slot: u32, target: ActorId) {
        let mut ignored = self.extras(slot).ignored;
        self.targets.push_front(&mut ignored, target);
        self.extras_mut(slot).ignored = ignored;
    }

    /// Lets it meet every target anew.
    pub fn forget_targets(&mut self, slot: u32) {
        let extras = self.extras_mut(slot);
        for mut list in [&mut extras.struck, &mut extras.ignored].map(|list| std::mem::replace(list, Chain::EMPTY)) {
            self.targets.clear(&mut list);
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
    pub fn is_ignored(&self, extras: &PelletExtras, target: ActorId) -> bool {
        self.targets.iter(extras.ignored).any(|&ignored| ignored == target)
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
            self.targets.clear(&mut self.extras[index].ignored);
            if let Some(controls) = self.extras[index].controls {
                self.orders.clear(&mut self.controls[controls].orders);
                self.trails.clear(&mut self.controls[controls].trail);
                self.controls.remove(controls);
            }
            self.extras.remove(index);
        }
        if let Some(directory) = self.directory.get_mut() {
            directory.remove(slot);
        }
        self.all.remove(slot);
    }
}
