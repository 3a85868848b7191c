//! The clauses of a verdict that tell of its shooter's claims.

use tracerline::Hit;
use tracerline::playback::ClaimedHit;

use super::Study;
use super::flight::End;
use super::pellet::Pellet;
use super::scene::Subject;
use super::units::{duration, length};
use crate::names::Names;

/// What to add to the words for a shot's direct hits.
pub(super) fn granted(hits: &[&Hit]) -> String {
    match hits.iter().filter(|hit| hit.claimed).count() {
        0 => String::new(),
        count if count == hits.len() => ", as claimed".into(),
        count => format!(", {count} of the {} hits as claimed", hits.len()),
    }
}

pub(super) fn seen_miss(pellet: &Pellet, part: &str, pronoun: &str) -> String {
    // A client can leave a hit on the poses that it drew unclaimed. The clause about its screen then tells of that.
    if pellet.on_screen.target() == pellet.seen_to_miss.map(|pass| pass.target) {
        return format!("passed through {part} on the server, but its shooter claimed no such hit");
    }
    format!("passed through {part} on the server, but its shooter saw {pronoun} miss")
}

/// The pellets that their shooter's word took through a target, unless the verdict's first clause says it all.
pub(super) fn seen_misses(study: &Study<'_>, names: &Names) -> Option<String> {
    let Study { subject: Subject { case, .. }, pellets } = study;
    let missed: Vec<_> = pellets.iter().filter_map(|pellet| Some((pellet, pellet.seen_to_miss?))).collect();
    let &(pellet, first) = missed.first()?;
    let target = names.actor(first.target, case.arrived);
    if missed.len() > 1 {
        let whom = if missed.iter().all(|(_, pass)| pass.target == first.target) { &target } else { "targets" };
        return Some(format!("{} of its pellets {}", missed.len(), seen_miss(pellet, whom, "them")));
    }
    if pellets.iter().all(|pellet| pellet.hit.is_none()) && study.focus().is_explained_by_seen_miss() {
        return None;
    }
    let which = if pellets.len() > 1 { format!("pellet {}", pellet.number) } else { "it".into() };
    Some(format!("{which} {}", seen_miss(pellet, &format!("{target}'s {}", names.zone(first.zone)), "that")))
}

/// Names the first claim that did not come true. One that the server's own finding bore out has lost nothing.
pub(super) fn refused(study: &Study<'_>, names: &Names) -> Option<String> {
    let case = study.subject.case;
    case.flown()?;
    let is_refused = |claim: &&ClaimedHit| {
        let came_true = case.direct_hits(claim.pellet).any(|hit| (hit.target, hit.zone) == (claim.target, claim.zone));
        let pellet = study.pellets.get(usize::from(claim.pellet));
        // The recording ends before the server need have judged it.
        let may_be_open = pellet.is_some_and(|pellet| {
            pellet.flight.end == End::Unfinished && (pellet.hit.is_some() || pellet.is_undecided())
        });
        !came_true && !may_be_open
    };
    let mut refused = case.claims.iter().filter(is_refused);
    let first = refused.next()?;
    let part = format!("{}'s {}", names.actor(first.target, case.arrived), names.zone(first.zone));
    Some(match refused.count() {
        0 => format!("its claim of {part} was refused"),
        others => format!("its claim of {part} was refused, with {others} more"),
    })
}

/// `None` in a match without claims, or if the server did not fly the shot.
pub(super) fn tolerance(subject: &Subject<'_>) -> Option<String> {
    subject.scene.claims.and(subject.case.flown())?;
    Some(match subject.tolerance() {
        Some(tolerance) => format!("believed within {} and {}", length(tolerance.slack), duration(tolerance.window)),
        None => "none taken: the server judged it alone".into(),
    })
}
