//! Carries out what the rules of claims decide for a pellet.

use crate::flight::curve::Curve;
use crate::geometry::level::Level;
use crate::model::ending::{EndingKind, HOLD_STEPS};
use crate::rewind::sweep::Touch;
use crate::server::resolver::claims::hearing::{Ahead, Decision, Hearing};
use crate::server::resolver::claims::open_pellet::OpenPellet;
use crate::server::resolver::pellet_step::{PelletStep, Then};

/// A sweep that is taken up again starts this far before a touch, so that rounding cannot lose it. In metres.
const RUN_UP: f64 = 0.05;

/// What comes of consulting the shooter's word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Consulted {
    /// What the server has found stands.
    Proceeds,
    /// What lies ahead has changed, and must be found again.
    LooksAgain,
    Waits,
    Ends,
}

/// Has the rules of claims decide on what lies ahead, up to the age `goal`, and carries that out.
#[inline(never)]
pub(crate) fn consult(
    step: &mut PelletStep<'_>,
    index: u32,
    touch: Option<&Touch>,
    goal: f64,
    curve: &mut Curve,
    swept: &mut f64,
    level: &mut dyn Level,
) -> Consulted {
    let (ahead, age) = find_ahead(step, touch, goal, curve);
    let Some(book) = step.claims.as_deref_mut() else { return Consulted::Proceeds };
    let PelletStep { dynamics, history, newest, .. } = *step;
    let decision =
        Hearing { book, index, pellets: step.pellets, curve, dynamics, history, level, newest }.decide(ahead, age);
    let open = &book.open[index];
    match decision {
        Decision::Proceed => {
            if !open.is_deferred() {
                step.release();
            }
            Consulted::Proceeds
        }
        Decision::Hit(touch) => {
            let arc = open.curve_at(touch.age, curve, dynamics);
            match step.touch_as_claimed(&touch, &arc, curve, swept, level) {
                Then::FliesOn => Consulted::LooksAgain,
                Then::Ends => Consulted::Ends,
            }
        }
        Decision::Pass(target) => {
            if !open.is_deferred() {
                step.release();
            }
            step.pellets.note_pass(step.slot, target);
            Consulted::LooksAgain
        }
        Decision::Wait { needs, holds } => {
            book.open[index].waits_at = touch.copied();
            book.wait(index, needs);
            step.flown(curve, *swept, age);
            step.pellets.extras_mut(step.slot).paused_at = run_up(curve, age).max(*swept);
            if holds {
                hold(step, age);
            }
            Consulted::Waits
        }
        Decision::Overrule { again } | Decision::Close { again } => {
            if let Some(age) = again {
                let open = *open;
                fly_again(step, &open, age, curve, swept);
            }
            if matches!(decision, Decision::Close { .. }) {
                step.close();
            }
            Consulted::LooksAgain
        }
    }
}

/// What the pellet comes to next, and at what age.
fn find_ahead<'t>(step: &PelletStep<'_>, touch: Option<&'t Touch>, goal: f64, curve: &Curve) -> (Ahead<'t>, f64) {
    let pellet = &step.pellets.all[step.slot];
    let step_ends = goal >= pellet.age_at(step.newest);
    let is_inside = step.pellets.extras(step.slot).inside.is_some();
    match (touch, step.pellets.contact(step.slot)) {
        (Some(touch), _) => (Ahead::Target(touch), touch.age),
        _ if goal < pellet.traced => (Ahead::OpenAir { step_ends }, goal),
        (_, Some(contact)) if contact.next.is_some() || (contact.sinks_for > 0.0 && !is_inside) => {
            (Ahead::Turn, pellet.traced)
        }
        (_, Some(_)) => (Ahead::Stop, pellet.traced),
        _ if curve.last => (Ahead::Stop, curve.end),
        _ => (Ahead::OpenAir { step_ends: false }, curve.end),
    }
}

/// Goes back to just before an age of this leg, to meet the targets that it has passed since.
fn fly_again(step: &mut PelletStep<'_>, open: &OpenPellet, age: f64, curve: &mut Curve, swept: &mut f64) {
    step.pellets.forget_passes(step.slot);
    if age < curve.start {
        *curve = open.curve_at(age, curve, step.dynamics);
        let wear = if curve.start == open.leg.age { open.leg.wear } else { step.pellets.extras(step.slot).wear() };
        step.pellets.extras_mut(step.slot).arc = Some(curve.leg_at(curve.start, wear));
        step.pellets.forget_trace(step.slot, age);
    }
    *swept = run_up(curve, age);
}

/// Tells viewers to hold the pellet, unless they do already.
fn hold(step: &mut PelletStep<'_>, age: f64) {
    let mut ending = step.ending(age, EndingKind::Held);
    ending.progress -= ending.progress % HOLD_STEPS;
    if let Some(open) = step.open_mut().filter(|open| open.held.is_none()) {
        open.held = Some(ending.progress);
        step.output.endings.push(ending);
    }
}

/// An age of the arc that lies a little before another.
fn run_up(curve: &Curve, age: f64) -> f64 {
    (age - RUN_UP / curve.velocity(age).length()).max(curve.start)
}
