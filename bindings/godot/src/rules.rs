//! A script's say in each shot.

use std::cell::RefCell;

use godot::prelude::*;
use tracerline::{ActorId, Encounter, Request, Rules, Shot, ShotId, Weapons};

use crate::change::{TracerlineChange, read_change};
use crate::convert::{actor, optional_actor, team};
use crate::event::TracerlineEvent;
use crate::facts::Facts;
use crate::failure::{Failure, Fallible};
use crate::names::Names;
use crate::poses::Poses;

/// The game's word on a client's shot. It starts as an acceptance of the shot as it was claimed.
#[derive(GodotClass)]
#[class(no_init)]
pub struct TracerlineVerdict {
    /// Set it to refuse the shot.
    #[var]
    refuse: bool,
    /// Multiplies its damage, splash included.
    #[var]
    damage_scale: f64,
    /// A game whose styles matter should set it.
    #[var]
    style: StringName,
    /// A tighter shot is widened to this `spread_scale`.
    #[var]
    least_spread_scale: f64,
    /// The game's own value. It comes back on the server's events for the shot.
    #[var]
    tag: i64,
    /// The ids of up to four targets that it passes through.
    #[var]
    ignore: PackedInt64Array,
    /// The team that it passes by; 0 leaves that of the shooter's target.
    #[var]
    team: i64,
    /// Who has the credit; -1 leaves it with the shooter.
    #[var]
    owner: i64,
}

/// The game's word on what a pellet has met. Left as it is, the weapon decides.
#[derive(GodotClass)]
#[class(no_init)]
pub struct TracerlineRuling {
    /// Set it to let the pellet through, with no damage and no impact.
    #[var]
    passes: bool,
    /// Multiplies its damage from here on; for splash, that of this one hit.
    #[var]
    damage_scale: f64,
    /// A change to make here, in place of the hit.
    #[var]
    change: Option<Gd<TracerlineChange>>,
}

pub struct ScriptRules<'a> {
    pub judge: Callable,
    pub shows: Callable,
    pub meet: Callable,
    pub poses: &'a Poses,
    pub weapons: &'a Weapons,
    /// The level learns names during the same step.
    pub names: &'a RefCell<Names>,
    /// The shot that `shows` was last asked about, which is asked again for each viewer.
    pub shown: Option<(ShotId, Variant)>,
}

impl ScriptRules<'_> {
    fn describe(&self, shot: &Shot) -> Variant {
        TracerlineEvent::of(&Facts::of_shot(shot), &mut self.names.borrow_mut())
    }

    fn apply(&self, verdict: &TracerlineVerdict, request: &mut Request) -> Fallible {
        let (ignored, most) = (verdict.ignore.as_slice(), request.terms.ignore.len());
        if ignored.len() > most {
            return Err(Failure::invalid(format!(
                "a verdict ignores {} targets, but the most is {most}",
                ignored.len()
            )));
        }
        for (place, &id) in request.terms.ignore.iter_mut().zip(ignored) {
            *place = Some(actor(id)?);
        }
        request.terms.team = team(verdict.team)?.or(request.terms.team);
        request.terms.owner = optional_actor(verdict.owner)?;
        request.terms.damage_scale = verdict.damage_scale;
        request.terms.tag = verdict.tag as u64;
        request.least_spread_scale = verdict.least_spread_scale;
        // A style that this machine cannot name reads as empty, and is dropped.
        request.style = self.names.borrow_mut().style_id(&verdict.style);
        Ok(())
    }

    fn carry_out(&self, ruling: &TracerlineRuling, encounter: &mut Encounter<'_>) -> Fallible {
        if ruling.passes {
            encounter.pass();
        }
        encounter.scale_damage(ruling.damage_scale)?;
        if ruling.change.is_some() {
            encounter.change(read_change(ruling.change.as_ref(), self.weapons, &self.names.borrow())?)?;
        }
        Ok(())
    }
}

impl Rules for ScriptRules<'_> {
    fn meet(&mut self, encounter: &mut Encounter<'_>) {
        if self.meet.is_null() {
            return;
        }
        let event = TracerlineEvent::of(&Facts::of_encounter(encounter, self.poses), &mut self.names.borrow_mut());
        let ruling = Gd::from_object(TracerlineRuling { passes: false, damage_scale: 1.0, change: None });
        self.meet.call(&[event, ruling.to_variant()]);
        _ = self.carry_out(&ruling.bind(), encounter).inspect_err(Failure::print);
    }

    fn judge(&mut self, request: &mut Request) {
        if self.judge.is_null() {
            return;
        }
        let verdict = Gd::from_object(TracerlineVerdict {
            // A judge whose object is gone must not let every shot through.
            refuse: !self.judge.is_valid(),
            damage_scale: request.terms.damage_scale,
            style: self.names.borrow().style(request.style).clone(),
            least_spread_scale: request.least_spread_scale,
            tag: 0,
            ignore: PackedInt64Array::new(),
            team: 0,
            owner: -1,
        });
        self.judge.call(&[self.describe(&request.shot()), verdict.to_variant()]);
        let verdict = verdict.bind();
        if verdict.refuse || self.apply(&verdict, request).inspect_err(Failure::print).is_err() {
            request.refuse();
        }
    }

    fn shows(&mut self, shot: &Shot, viewer: ActorId) -> bool {
        if self.shows.is_null() {
            return true;
        }
        let known = self.shown.take().filter(|(id, _)| *id == shot.id());
        let arguments = [known.map_or_else(|| self.describe(shot), |(_, event)| event), viewer.0.to_variant()];
        let shows = self.shows.call(&arguments).booleanize();
        let [event, _] = arguments;
        self.shown = Some((shot.id(), event));
        shows
    }
}
