//! What came of each of a shot's claims. The recording has the server's findings, and the rest were never heard.

use tracerline::playback::{ClaimedHit, Finding, takes_claims};
use tracerline::{ActorId, ChangeOutcome, Zone};

use super::pellet::{Pellet, TOLERANCE};
use super::scene::Subject;

pub(crate) struct Claim {
    pub pellet: u16,
    pub target: ActorId,
    pub zone: Zone,
    pub age: f64,
    pub fate: Fate,
    /// The pellet hit that target and zone, by this claim or not.
    pub came_true: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum Fate {
    Heard(Finding),
    Unheard(Unheard),
    /// The recording ends before the server need have heard it.
    Open,
}

/// Why a claim was refused without a hearing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unheard {
    ShotRefused,
    Clamped,
    /// Its weapon takes no claims.
    Weapon,
    /// The game's rules took none for this shot.
    Rules,
    Horizon,
    Relaunched,
    Late,
    /// The pellet had had all its hearings.
    SecondGuess,
    /// The flight ended before the claim's age.
    FlightOver,
    /// The server had stopped waiting.
    Decided,
}

impl Claim {
    pub fn is_refused(&self) -> bool {
        match self.fate {
            Fate::Heard(finding) => finding.denial.is_some(),
            Fate::Unheard(_) => true,
            Fate::Open => false,
        }
    }
}

pub(super) fn follow(subject: &Subject<'_>, pellets: &[Pellet<'_>]) -> Vec<Claim> {
    let Subject { case, scene, .. } = *subject;
    let steps_per_second = scene.claim_steps.get(&case.shot().weapon()).copied().unwrap_or(f64::MAX);
    let mut findings = case.findings.clone();
    let mut claims = Vec::new();
    for &(came, ClaimedHit { pellet, target, zone, progress, .. }) in &case.claims {
        let Some(flown) = pellets.get(usize::from(pellet)) else { continue };
        let age = progress as f64 / steps_per_second;
        let came_true = case.direct_hits(pellet).any(|hit| (hit.target, hit.zone) == (target, zone));
        let heard =
            findings.iter().position(|found| (found.pellet, found.target, found.zone) == (pellet, target, zone));
        let fate = match heard {
            Some(index) => Fate::Heard(without_idle_offset(subject, findings.remove(index), age)),
            None => why_unheard(flown, age, came).map_or(Fate::Open, Fate::Unheard),
        };
        claims.push(Claim { pellet, target, zone, age, fate, came_true });
    }
    claims
}

/// Of poses that fit equally well the server takes any, so the offset counts only if the zone moved meanwhile.
fn without_idle_offset(Subject { case, scene, .. }: &Subject<'_>, finding: Finding, age: f64) -> Finding {
    let center = |offset: f64| {
        let (path, fraction) = scene.server.path_at(finding.target, case.shot().time() + age + offset)?;
        let hitbox = path.zones().position(|zone| zone == finding.zone)?;
        Some(path.to_world(path.hitbox_sphere(hitbox, fraction).0, fraction))
    };
    let stood_still = center(0.0).zip(center(finding.offset)).is_some_and(|(a, b)| a.distance(b) < TOLERANCE);
    Finding { offset: if stood_still { 0.0 } else { finding.offset }, ..finding }
}

/// `None` if it may yet be heard.
fn why_unheard(pellet: &Pellet<'_>, age: f64, came: f64) -> Option<Unheard> {
    let (subject @ Subject { case, scene, weapon }, flight) = (pellet.subject, &pellet.flight);
    let settings = scene.claims?;
    let hearings = case.findings.iter().filter(|finding| finding.pellet == pellet.number).count();
    let mut earlier_changes = flight.changes.iter().filter(|(changed, _)| *changed < age);
    Some(match case.judged? {
        Err(_) => Unheard::ShotRefused,
        Ok(_) if subject.clamp() > 0.0 => Unheard::Clamped,
        Ok(shot) if !takes_claims(scene.weapons, shot.weapon()) => Unheard::Weapon,
        Ok(_) if case.terms.claims.is_none() => Unheard::Rules,
        Ok(_) if age > settings.horizon => Unheard::Horizon,
        Ok(_) if earlier_changes.any(|(_, change)| change.kind == ChangeOutcome::Relaunched) => Unheard::Relaunched,
        Ok(_) if came >= case.arrived + age + settings.deadline => Unheard::Late,
        Ok(_) if hearings > weapon.pierce as usize => Unheard::SecondGuess,
        Ok(_) if flight.is_unfinished() && age > subject.resolved_age() => return None,
        Ok(_) if flight.last().age < age => Unheard::FlightOver,
        Ok(_) => Unheard::Decided,
    })
}
