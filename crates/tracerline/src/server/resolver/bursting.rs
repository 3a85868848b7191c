//! What a pellet sets off where its flight ends: its blast, and its children.

use glam::DVec3;

use crate::flight::curve::Curve;
use crate::flight::response::CLEARANCE;
use crate::model::weapon::table::MAX_GENERATIONS;
use crate::server::event::{Blast, Event};
use crate::server::resolver::pellet_step::{PelletStep, StoppedBy};
use crate::server::resolver::splash::{Burst, DirectHit};
use crate::server::resolver::step_output::Birth;
use crate::server::terms::Terms;

impl PelletStep<'_> {
    #[inline(never)]
    pub fn burst(&mut self, age: f64, at: DVec3, stopped_by: StoppedBy<'_>, curve: &Curve) {
        let heading = curve.velocity(age).try_normalize();
        let (open_air, direct) = match stopped_by {
            StoppedBy::Nothing => (at, None),
            // It may be just on a mover, whose touch the rules have made a burst of.
            StoppedBy::Change => (at - heading.unwrap_or_default() * CLEARANCE, None),
            StoppedBy::Cover(contact) => {
                let direct =
                    contact.mover.map(|target| DirectHit { target, damage: self.strike_damage(contact, curve) });
                (self.approach(curve, age).stand_off(contact), direct)
            }
            StoppedBy::Target(direct) => (at, Some(direct)),
        };
        let (source, time) = (self.source(), self.time(age));
        let (team, extras) = (self.pellets.all[self.slot].team, *self.pellets.extras(self.slot));
        if let Some(splash) = self.dynamics.entry.weapon.splash {
            let blast = Blast { source, time, at: at.into() };
            self.output.report(source, time, Event::Blast(blast));
            let Terms { damage_scale, body_lead, .. } = extras.terms;
            let filter = self.splash_filter();
            let burst =
                Burst { blast, open_air, splash, filter, direct, damage_scale, body_lead, let_through: [None; 4] };
            self.splashes.add(burst, self.history);
        }
        let Some(weapon) = self.weapons.children_of(source.weapon).filter(|_| extras.generation < MAX_GENERATIONS)
        else {
            return;
        };
        let normal = match stopped_by {
            StoppedBy::Cover(contact) => Some(contact.normal),
            _ if heading.is_none() => extras.normal.as_dvec3().try_normalize(),
            _ => None,
        };
        self.output.births.push(Birth {
            parent: source,
            weapon,
            time,
            open_air,
            normal,
            heading: heading.unwrap_or(DVec3::Y),
            terms: Terms { owner: Some(source.owner), team, ..extras.terms },
            owner_left: extras.shooter_left,
            generation: extras.generation + 1,
        });
    }
}
