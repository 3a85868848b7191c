//! A script's say in each shot.

use std::cell::RefCell;

use godot::prelude::*;
use tracerline::{ActorId, Request, Rules, Shot, Weapons};

use crate::convert::actor;
use crate::event::{Describer, TracerlineEvent};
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
}

pub struct ScriptRules<'a> {
    pub judge: Callable,
    pub shows: Callable,
    /// The level learns names during the same step.
    pub names: &'a RefCell<Names>,
    pub poses: &'a Poses,
    pub weapons: &'a Weapons,
}

impl ScriptRules<'_> {
    fn describe(&self, shot: &Shot) -> TracerlineEvent {
        Describer { names: &self.names.borrow(), poses: self.poses, weapons: self.weapons }.of_shot(shot, 0)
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
        request.terms.damage_scale = verdict.damage_scale;
        request.terms.tag = verdict.tag as u64;
        request.least_spread_scale = verdict.least_spread_scale;
        // A style that this machine cannot name reads as empty, and is dropped.
        request.style = self.names.borrow_mut().style_id(&verdict.style);
        Ok(())
    }
}

impl Rules for ScriptRules<'_> {
    fn judge(&mut self, request: &mut Request) {
        if self.judge.is_null() {
            return;
        }
        let verdict = Gd::from_object(TracerlineVerdict {
            // A judge whose object is gone must not let every shot through.
            refuse: !self.judge.is_valid(),
            damage_scale: request.terms.damage_scale,
            style: self.names.borrow().style_text(request.style),
            least_spread_scale: request.least_spread_scale,
            tag: 0,
            ignore: PackedInt64Array::new(),
        });
        self.judge.callv(&varray![&Gd::from_object(self.describe(&request.shot())), &verdict]);
        let verdict = verdict.bind();
        if verdict.refuse || self.apply(&verdict, request).inspect_err(Failure::print).is_err() {
            request.refuse();
        }
    }

    fn shows(&mut self, shot: &Shot, viewer: ActorId) -> bool {
        self.shows.is_null() || self.shows.callv(&varray![&Gd::from_object(self.describe(shot)), viewer.0]).booleanize()
    }
}
