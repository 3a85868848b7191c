//! Turns shots into pellets: those that the game gives, and the children of pellets that have ended.

use crate::base::chains::Chain;
use crate::base::error::Error;
use crate::base::id::{ActorId, ShotId};
use crate::base::limits;
use crate::base::quantise::{self, Aim};
use crate::flight::curve::Dynamics;
use crate::geometry::level::Level;
use crate::model::claim::Tolerance;
use crate::model::ending::{Ending, EndingKind};
use crate::model::shot::{Lock, Shot, ShotOptions, Source};
use crate::rewind::sweep::FriendFilter;
use crate::server::event::Event;
use crate::server::resolver::claims::open_pellet::OpenPellet;
use crate::server::resolver::controls::{PastLeg, Pilot, Quarry};
use crate::server::resolver::flights::Flights;
use crate::server::resolver::grid_point::{CLEAR_OF_ROUNDING, grid_point_in_sight};
use crate::server::resolver::pellet::{Pellet, PelletExtras};
use crate::server::resolver::step_output::Birth;
use crate::server::terms::{MAX_DAMAGE_SCALE, Terms};

impl Flights {
    pub fn fire(&mut self, shot: &Shot, terms: &Terms) -> Result<(), Error> {
        let entry = self.weapons.entry(shot.weapon)?;
        limits::within("the damage scale", terms.damage_scale, 0.0, MAX_DAMAGE_SCALE)?;
        limits::within("the body's lead", terms.body_lead, 0.0, 60.0)?;
        terms.claims.iter().try_for_each(Tolerance::check)?;
        let weapon = &entry.weapon;
        if self.pellets.all.len() + weapon.pellets as usize > self.settings.max_pellets {
            return Err(Error::Full { limit: "max_pellets", capacity: self.settings.max_pellets });
        }
        let dynamics = Dynamics::new(entry, &self.settings.environment);
        let testimony = match &mut self.claims {
            Some(book) if terms.takes_claims() && entry.takes_claims() => Some(book.enrol(shot.id.shooter)?),
            _ => None,
        };
        let owner = terms.owner.filter(|&owner| owner != shot.id.shooter);
        let friends = FriendFilter::of(shot.id.shooter, shot.time(), &self.history);
        let owners_team = owner.and_then(|owner| FriendFilter::of(owner, shot.time(), &self.history).team);
        let team = terms.team.or(owners_team).or(friends.team);
        // What has been used up or will not be read is cleared, so that most pellets need no extras.
        let body_lead = if weapon.splash.is_some() || weapon.children.is_some() { terms.body_lead } else { 0.0 };
        let kept = Terms { team: None, body_lead, claims: None, owner, rewind_left: f64::INFINITY, ..*terms };
        let (style, rides) = (shot.style(), friends.rides);
        let needs_extras = kept != Terms::DEFAULT || style.is_some() || rides.is_some();
        let has_abilities =
            weapon.remote || weapon.homing.is_some() || weapon.proximity.is_some() || shot.options.fuse.is_some();
        let first = self.fired.len();
        for index in 0..weapon.pellets as u16 {
            let slot = self.pellets.insert(Pellet::new(shot, index, team, dynamics));
            if needs_extras {
                *self.pellets.extras_mut(slot) = PelletExtras { terms: kept, style, rides, ..PelletExtras::NONE };
            }
            self.fired.push(slot);
            self.pellets.all.prefetch_vacant(8);
        }
        if has_abilities {
            self.give_controls(first, shot, terms);
        }
        if let Some(owner) = owner {
            self.credit(first, shot.id, owner);
        }
        if let Some(testimony) = testimony {
            self.open_pellets(shot, testimony, terms);
        }
        Ok(())
    }

    /// Fires the children of the pellets that have ended, as far as `room` pellets go, and takes those from it.
    #[inline(never)]
    pub fn fire_children(&mut self, room: &mut usize, level: &mut dyn Level) {
        let mut births = std::mem::take(&mut self.output.births);
        let parent = |birth: &Birth| (birth.parent.shot, birth.parent.pellet);
        births.sort_unstable_by(|a, b| a.time.total_cmp(&b.time).then(parent(a).cmp(&parent(b))));
        for birth in births.drain(..) {
            let Some(left) = room.checked_sub(self.weapons.known(birth.weapon).weapon.pellets as usize) else {
                continue;
            };
            let shot = self.child(&birth, level);
            let first = self.fired.len();
            if self.fire(&shot, &birth.terms).is_err() {
                continue;
            }
            *room = left;
            self.next_child = self.next_child.wrapping_add(1);
            for &slot in &self.fired[first..] {
                let extras = self.pellets.extras_mut(slot);
                (extras.generation, extras.shooter_left) = (birth.generation, birth.owner_left);
            }
            let Source { tag, owner, .. } = birth.parent;
            self.output.report(
                Source::of(&shot, 0, tag),
                shot.time(),
                Event::Shot { shot, clamped: false, tag, owner },
            );
        }
        self.output.births = births;
        self.output.endings.append(&mut self.output.between_steps);
    }

    fn child(&mut self, birth: &Birth, level: &mut dyn Level) -> Shot {
        let wanted = birth.open_air + birth.normal.unwrap_or_default() * CLEAR_OF_ROUNDING;
        // Rounded up, so that it follows its parent's end.
        let timestamp = (birth.time * quantise::TIME_UNITS_PER_SECOND - 0.01).ceil() as i64;
        Shot {
            id: ShotId { shooter: ActorId::CHILDREN, number: self.next_child },
            weapon: birth.weapon,
            timestamp: timestamp.min(quantise::MAX_TIMESTAMP),
            origin: grid_point_in_sight(birth.open_air, wanted, &mut self.sight_lines, level),
            aim: Aim::nearest(birth.normal.unwrap_or(birth.heading)),
            options: ShotOptions { style: birth.parent.style, ..ShotOptions::default() },
        }
    }

    /// For the pellets from `first` on among those that have been fired.
    #[inline(never)]
    fn give_controls(&mut self, first: usize, shot: &Shot, terms: &Terms) {
        let weapon = &self.weapons.known(shot.weapon).weapon;
        let quarry = shot.lock().filter(|_| weapon.homing.is_some()).map(|lock| match lock {
            Lock::Target(id) => Quarry::Target { id, life: None },
            Lock::Steered => Quarry::Point(None),
        });
        let pilot = match quarry {
            Some(Quarry::Point(_)) => Pilot::Steering { heard: f64::NEG_INFINITY, awaited: terms.is_a_players() },
            _ => Pilot::Watching,
        };
        for &slot in &self.fired[first..] {
            let mut trail = Chain::EMPTY;
            if weapon.remote {
                let leg = self.pellets.all[slot].first_leg();
                self.pellets.trails.push_front(&mut trail, PastLeg { leg, heading: None });
            }
            let controls = self.pellets.controls_mut(slot, &self.weapons);
            (controls.lifetime, controls.quarry, controls.pilot, controls.trail) =
                (shot.lifetime(weapon), quarry, pilot, trail);
        }
    }

    /// Tells viewers whose the pellets from `first` on are, and has those spare their shooter as they do their owner.
    #[inline(never)]
    fn credit(&mut self, first: usize, shot: ShotId, owner: ActorId) {
        for &slot in &self.fired[first..] {
            self.pellets.ignore(slot, shot.shooter);
        }
        self.output.between_steps.push(Ending { shot, pellet: 0, progress: 0, kind: EndingKind::OwnedBy(owner) });
    }

    /// Has the pellets of the shot that has just been fired take claims.
    #[inline(never)]
    fn open_pellets(&mut self, shot: &Shot, testimony: u32, terms: &Terms) {
        let Some(book) = &mut self.claims else { return };
        let entry = self.weapons.known(shot.weapon);
        let template = book.template(shot, testimony, terms, entry, self.history.newest_time());
        for &slot in &self.fired[self.fired.len() - entry.weapon.pellets as usize..] {
            let pellet = &self.pellets.all[slot];
            let index = book.open(pellet.index, OpenPellet { slot, leg: pellet.first_leg(), ..template });
            self.pellets.extras_mut(slot).open = Some(index);
        }
    }
}
