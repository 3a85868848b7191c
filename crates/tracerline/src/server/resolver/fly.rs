//! Flies one pellet through a step, from one thing that it meets to the next.

use crate::flight::curve::Curve;
use crate::geometry::level::Level;
use crate::server::resolver::appointments::Kept;
use crate::server::resolver::claims::consult::{Consulted, consult};
use crate::server::resolver::level_trace::TraceRequest;
use crate::server::resolver::pellet::{Pellet, TraceEnd};
use crate::server::resolver::pellet_step::{PelletStep, Then};

/// What is known of the targets along the part of a flight that was traced before this step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Targets {
    Unchecked,
    /// The broadphase found none near to it.
    RuledOut,
    /// The pellet has waited, and remembers if that was at one of them.
    Awaited,
}

/// Flies on from the age `swept` until the pellet has caught up or ended, or else asks for the level to be traced.
pub(crate) fn fly(
    step: &mut PelletStep<'_>,
    curve: &mut Curve,
    mut swept: f64,
    mut targets: Targets,
    level: &mut dyn Level,
) -> Option<TraceRequest> {
    let step_end = step.pellets.all[step.slot].age_at(step.newest);
    loop {
        if step_end < swept {
            step.sleep(curve, swept);
            return None;
        }
        let has_controls = step.pellets.extras(step.slot).controls.is_some();
        let mut appointment = f64::INFINITY;
        if has_controls {
            match step.keep_appointment(curve, &mut swept, level) {
                Kept::Nothing => appointment = step.next_appointment(swept),
                Kept::Changed(Then::FliesOn) => {
                    targets = Targets::Unchecked;
                    continue;
                }
                Kept::Changed(Then::Ends) => break,
                Kept::Waits => {
                    step.pause(swept);
                    return None;
                }
            }
        }
        let mut goal = step_end.min(appointment);
        let Pellet { traced, trace_end, .. } = step.pellets.all[step.slot];
        if traced <= goal && traced < curve.end && !matches!(trace_end, TraceEnd::Contact(_)) {
            let extras = step.pellets.extras(step.slot);
            return Some(TraceRequest { wear: extras.wear(), leg_path: extras.leg_path, traced, swept, goal });
        }
        let mut interruption = None;
        if has_controls || step.has_fields {
            interruption = step.find_interruption(curve, swept.min(traced), goal.min(traced), level);
            goal = interruption.map_or(goal, |interruption| interruption.age());
        }
        let touch = match targets {
            Targets::Unchecked => step.sweep(curve, swept.min(traced), goal.min(traced), level),
            Targets::RuledOut => None,
            Targets::Awaited => step
                .open_mut()
                .and_then(|open| open.waits_at.take().filter(|touch| touch.age <= goal))
                .or_else(|| step.sweep(curve, swept.min(traced), goal.min(traced), level)),
        };
        // Whatever comes next lies beyond what the broadphase looked at.
        targets = Targets::Unchecked;
        if step.claims.is_some()
            && let Some(index) = step.pellets.extras(step.slot).open
        {
            match consult(step, index, touch.as_ref(), goal, curve, &mut swept, level) {
                Consulted::Proceeds => {}
                Consulted::LooksAgain => continue,
                Consulted::Waits => return None,
                Consulted::Ends => break,
            }
        }
        let then = match touch {
            Some(touch) => step.touch(&touch, curve, &mut swept, level),
            None if goal < traced => {
                step.flown(curve, swept, goal);
                swept = goal;
                match interruption {
                    Some(interruption) => step.interrupt(interruption, curve, &mut swept, level),
                    None if appointment <= step_end => Then::FliesOn,
                    None => {
                        step.sleep(curve, goal);
                        return None;
                    }
                }
            }
            None => step.finish_arc(curve, &mut swept),
        };
        if then == Then::Ends {
            break;
        }
    }
    step.finish();
    None
}
