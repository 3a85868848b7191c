//! The rules of claims: what becomes of a pellet, given what the server has found and what its shooter has said.

use std::ops::Range;

use glam::DVec3;

use crate::base::id::ActorId;
use crate::base::name::Zone;
use crate::flight::curve::{Curve, Dynamics};
use crate::geometry::level::Level;
use crate::model::claim::Claim;
use crate::model::contact::Outcome;
use crate::rewind::body::Body;
use crate::rewind::history::History;
use crate::rewind::mover::is_met_inside_cover;
use crate::rewind::sweep::Touch;
use crate::rewind::wide::is_behind_launch;
use crate::rewind::window::{Fit, Passage, PoseTrack, Vicinity};
use crate::server::resolver::claims::book::ClaimBook;
use crate::server::resolver::claims::finding::{Denial, Finding};
use crate::server::resolver::claims::open_pellet::{OpenPellet, Passed, Stage};
use crate::server::resolver::claims::testimony::Testimony;
use crate::server::resolver::pellets::Pellets;

/// A screen and the record may differ by this much on where a pellet meets a target, in metres and at most in seconds.
const PASS_METRES: f64 = 2.0;
/// So a pellet waits for the word on up to this much of its flight beyond a target.
pub const PASS_SECONDS: f64 = 0.1;
/// A claim is fitted to this much of the flight on each side of its age, beyond the slack, and at most for so long.
const FIT_METRES: f64 = 0.5;
const FIT_SECONDS: f64 = 0.02;
/// A line of sight starts this far before what lies ahead, since an arc may end just inside its wall. In metres.
const STAND_OFF: f64 = 0.05;
/// A claim that fits within this fraction of the slack at its shooter's steady lag needs no search of the window.
const GOOD_FIT: f64 = 0.2;
/// A wait for a word up to this age is so short that viewers get the shot after it.
pub(crate) const SHORT_WAIT: f64 = 0.12;

/// The next thing on a pellet's way, as the server finds it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Ahead<'a> {
    Target(&'a Touch),
    /// Cover that it passes through or bounces off.
    Turn,
    /// Cover that stops it, or the end of its range or lifetime.
    Stop,
    /// The end of an arc, or of the step.
    OpenAir {
        step_ends: bool,
    },
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Decision {
    /// What the server has found stands.
    Proceed,
    /// A claim is granted. It lies at or before what the server has found.
    Hit(Touch),
    /// The pellet flies on past this target.
    Pass(ActorId),
    /// It waits for the word up to the age `needs`. If it `holds`, viewers are to draw it no further meanwhile.
    Wait { needs: f64, holds: bool },
    /// A claim is refused, but the pellet pierces, and may have others. It flies again from the age `again`, if given.
    Overrule { again: Option<f64> },
    /// The server decides alone from now on. First it flies again from the age `again`, if one is given.
    Close { again: Option<f64> },
}

/// One open pellet, at the point of its flight where something may come of it.
pub(crate) struct Hearing<'a> {
    pub book: &'a mut ClaimBook,
    pub index: u32,
    pub pellets: &'a Pellets,
    /// The arc that it is on.
    pub curve: &'a Curve,
    pub dynamics: Dynamics<'a>,
    pub history: &'a History,
    pub level: &'a mut dyn Level,
    pub newest: f64,
}

impl Hearing<'_> {
    /// `age` is that of what lies ahead.
    pub fn decide(&mut self, ahead: Ahead<'_>, age: f64) -> Decision {
        // A claim's age is rounded down, and may have been found on another machine's copy of the flight.
        let rounding = 2.0 / self.open().steps_per_second;
        // A wide pellet may hit someone just as it comes out of cover, and that claim belongs to the next leg.
        let comes_out = matches!(ahead, Ahead::Turn)
            && self.dynamics.entry.weapon.radius > 0.0
            && self.pellets.contact(self.open().slot).is_some_and(|contact| contact.outcome == Outcome::Pierced);
        let heard_until = if comes_out { age - rounding } else { age + rounding };
        while let Some((place, claim, claimed_age)) = self.next_claim().filter(|&(_, _, at)| at <= heard_until) {
            self.testimony_mut().remove(place);
            // The server has dealt that hit already.
            if self.pellets.has_struck(self.pellets.extras(self.open().slot), claim.target) {
                continue;
            }
            return self.judge(&claim, claimed_age, ahead, age);
        }
        let is_deferred = self.open().is_deferred();
        let has_later_claim = self.next_claim().is_some();
        match ahead {
            Ahead::OpenAir { step_ends } => self.in_open_air(age, step_ends),
            // The claim lies beyond something that the pellet does not get past.
            _ if is_deferred => self.refuse(),
            Ahead::Stop if has_later_claim => self.refuse(),
            Ahead::Target(_) if age <= self.open().overruled_until => Decision::Proceed,
            Ahead::Target(touch) if age <= self.book.settings.horizon => self.meet(touch),
            Ahead::Target(_) | Ahead::Turn | Ahead::Stop => self.await_passes(age, true),
        }
    }

    /// The server's own sweep has met a target or a mover, and no claim comes before it.
    fn meet(&mut self, touch: &Touch) -> Decision {
        let passed_by = touch.age + self.pass_time(touch.age);
        let next_claim = self.next_claim();
        if touch.cover.is_some() {
            let mut claims = self.testimony().claims_of(self.index);
            let was_seen = claims.any(|(_, claim, _)| claim.zone.is_none() && claim.target == touch.target);
            drop(claims);
            if was_seen || self.surely_meets(touch) {
                return self.await_passes(touch.age, true);
            }
        } else if next_claim.is_some_and(|(_, claim, age)| claim.target == touch.target && age <= passed_by) {
            let since = self.open().passed.since().unwrap_or(touch.age);
            self.book.open[self.index].passed = Passed::Deferred { since };
            return Decision::Pass(touch.target);
        }
        if next_claim.is_none() && self.vouched() < passed_by {
            return self.wait(passed_by, true);
        }
        if touch.cover.is_none() && self.surely_meets(touch) {
            return Decision::Proceed;
        }
        let since = self.open().passed.since().unwrap_or(touch.age);
        self.book.open[self.index].passed = Passed::Missed { since };
        Decision::Pass(touch.target)
    }

    /// A new pellet waits if it has soon passed near to somebody, so that a claimed hit can go out with its shot.
    fn in_open_air(&mut self, age: f64, step_ends: bool) -> Decision {
        if !step_ends {
            return Decision::Proceed;
        }
        if self.open().stage == Stage::New {
            self.book.open[self.index].stage = Stage::Flying;
            return self.await_passes(age.min(SHORT_WAIT), false);
        }
        let horizon = self.book.settings.horizon;
        let is_over = self.vouched() >= horizon || self.open().is_overdue(horizon, self.newest);
        if is_over && self.next_claim().is_none() { Decision::Close { again: None } } else { Decision::Proceed }
    }

    /// Waits if the pellet has passed near to a target before `age`, and its shooter has not said what came of that.
    fn await_passes(&mut self, age: f64, holds: bool) -> Decision {
        let end = age.min(self.book.settings.horizon);
        let open = self.open();
        // A later claim vouches for all that comes before it.
        if self.vouched() >= end || open.leg.wear.resting || self.next_claim().is_some() {
            return Decision::Proceed;
        }
        let start = self.vouched().max(open.settled).max(open.clear_until);
        let Some(pass) = self.find_pass(start, end) else {
            self.book.open[self.index].clear_until = end;
            return Decision::Proceed;
        };
        // Any later pass is found when this wait is over.
        self.wait((pass + self.pass_time(pass)).min(end), holds)
    }

    fn find_pass(&self, start: f64, end: f64) -> Option<f64> {
        if start >= end {
            return None;
        }
        let open = self.open();
        let mut curve = self.curve_at(start);
        loop {
            let vicinity = Vicinity {
                launch: self.pellets.all[open.slot].launch(),
                curve: &curve,
                start: start.max(curve.start),
                end: end.min(curve.end).max(start),
                distance: self.dynamics.entry.weapon.radius_at(end) + open.tolerance.slack,
                window: open.window,
            };
            let pass = self.history.find_pass(&vicinity, |body, time| self.can_hit(body, time));
            if pass.is_some() || curve.end >= end || curve.last {
                return pass;
            }
            curve.advance_to(curve.end, self.dynamics);
        }
    }

    fn wait(&self, needs: f64, holds: bool) -> Decision {
        if self.vouched() >= needs {
            Decision::Proceed
        } else if self.open().is_overdue(needs, self.newest) {
            Decision::Close { again: None }
        } else {
            Decision::Wait { needs, holds }
        }
    }

    /// The server's own findings stand, with those that it has passed over. The claims that are left count as refused.
    fn refuse(&self) -> Decision {
        Decision::Close { again: self.open().passed.since() }
    }

    fn judge(&mut self, claim: &Claim, claimed_age: f64, ahead: Ahead<'_>, age: f64) -> Decision {
        // The fit may reach into the target that the server has found, but past nothing else.
        let clear_until = match ahead {
            Ahead::Target(touch) if touch.target == claim.target => self.pellets.all[self.open().slot].traced,
            _ => age,
        };
        let is_in_time = !self.open().is_overdue(claimed_age, self.newest);
        let mut fit = None;
        let granted = match claim.zone {
            Some(zone) if is_in_time => self.grant(claim, zone, claimed_age, clear_until, &mut fit),
            _ => Err(Denial::Late),
        };
        self.note_finding(claim, claimed_age, fit, granted.err());
        let passed_by = claimed_age + self.pass_time(claimed_age);
        let open = &mut self.book.open[self.index];
        open.claims_left = open.claims_left.saturating_sub(1);
        if let Ok(touch) = granted {
            return Decision::Hit(touch);
        }
        self.testimony_mut().conduct.counts.refused += 1;
        if self.open().claims_left == 0 || !is_in_time {
            return self.refuse();
        }
        let open = &mut self.book.open[self.index];
        open.overruled_until = passed_by;
        Decision::Overrule { again: std::mem::replace(&mut open.passed, Passed::Nothing).since() }
    }

    fn note_finding(&mut self, claim: &Claim, age: f64, fit: Option<Fit>, denial: Option<Denial>) {
        let counts = self.testimony().conduct.counts;
        let time = self.pellets.all[self.open().slot].launch() + age;
        let (Some(findings), Some(zone)) = (&mut self.book.findings, claim.zone) else { return };
        let (gap, offset) = fit.map_or((0.0, 0.0), |fit| (fit.gap, fit.time - time));
        let Claim { shot, pellet, target, .. } = *claim;
        let (lag, suspicion) = (counts.lag, counts.suspicion);
        findings.push(Finding { shot, pellet, target, zone, denial, gap, offset, lag, suspicion });
    }

    /// The hit that a claim comes to, if the record allows it. `measured` is given its fit, once it has one.
    fn grant(
        &mut self,
        claim: &Claim,
        zone: Zone,
        age: f64,
        clear_until: f64,
        measured: &mut Option<Fit>,
    ) -> Result<Touch, Denial> {
        let open = *self.open();
        let time = self.pellets.all[open.slot].launch() + age;
        let track = PoseTrack::new(self.history, claim.target, time);
        let track = track.filter(|track| track.body.life == claim.life).ok_or(Denial::Absent)?;
        if !self.can_hit(track.body, time) {
            return Err(Denial::Spared);
        }
        let curve = self.curve_at(age);
        let reach = ((open.tolerance.slack + FIT_METRES) / curve.velocity(age).length()).min(FIT_SECONDS);
        let (start, end) = ((age - reach).max(open.settled), (age + reach).min(clear_until));
        if start > end || open.leg.wear.resting {
            return Err(Denial::Stopped);
        }
        let radius = self.pellets.extras(open.slot).radius(self.dynamics, age);
        let passage_from = |start: f64| {
            let from = curve.position(start);
            Passage { from, span: curve.position(end) - from, radius }
        };
        let fit = *measured.insert(self.fit(&track, &passage_from(start), zone, time).ok_or(Denial::Absent)?);
        if fit.gap > open.tolerance.slack {
            return Err(Denial::TooFar);
        }
        let touch = self.touch_in_sight(claim, zone, &fit, start..end, clear_until);
        if touch.is_some() || radius == 0.0 {
            return touch.ok_or(Denial::Hidden);
        }
        // A wide pellet may have overlapped the target before it came in sight. The claim's age was rounded down.
        let start = (age + 2.0 / open.steps_per_second).clamp(start, end);
        let fit = track.fit_at(&passage_from(start), zone, fit.time - time);
        let fit = fit.filter(|fit| fit.gap <= open.tolerance.slack).ok_or(Denial::Hidden)?;
        self.touch_in_sight(claim, zone, &fit, start..end, clear_until).ok_or(Denial::Hidden)
    }

    /// The touch that a fit to the passage between two `ages` comes to, unless cover is in the way.
    fn touch_in_sight(
        &mut self,
        claim: &Claim,
        zone: Zone,
        fit: &Fit,
        ages: Range<f64>,
        clear_until: f64,
    ) -> Option<Touch> {
        let open = self.open();
        let mut age = ages.start + (ages.end - ages.start) * fit.along;
        let curve = self.curve_at(age);
        if self.pellets.extras(open.slot).inside.is_some() {
            age = age_along(&curve, ages, fit.along);
        }
        let (launch, radius) = (self.pellets.all[open.slot].first_leg(), self.dynamics.entry.weapon.radius_at(age));
        if radius > 0.0 && is_behind_launch(&launch, curve.path_at(age), radius, fit.point) {
            return None;
        }
        let short_of_cover = clear_until - STAND_OFF / curve.velocity(age).length();
        let seen_from = curve.position(age.min(short_of_cover).max(open.settled));
        self.is_in_sight(seen_from, fit).then_some(Touch {
            age,
            at: curve.position(age),
            point: fit.point,
            target: claim.target,
            life: claim.life,
            zone,
            cover: None,
        })
    }

    /// Fits a claim to the record, and notes how it bears on its shooter's conduct.
    fn fit(&mut self, track: &PoseTrack<'_>, passage: &Passage, zone: Zone, time: f64) -> Option<Fit> {
        let OpenPellet { tolerance, window, .. } = *self.open();
        let weight = 1.0 / f64::from(self.dynamics.entry.weapon.pellets).sqrt();
        let conduct = &mut self.testimony_mut().conduct;
        let steady = track.fit_at(passage, zone, (-conduct.counts.lag).clamp(-window.back, window.ahead))?;
        // A millimetre keeps a slack of 0 from dividing.
        conduct.weigh(steady.gap / tolerance.slack.max(0.001), weight);
        if steady.gap <= GOOD_FIT * tolerance.slack {
            return Some(steady);
        }
        let best = track.best_fit(passage, zone, window, tolerance.slack);
        if let Some(best) = best.filter(|best| best.gap <= 0.5 * steady.gap) {
            conduct.learn_lag(time - best.time);
        }
        [best, Some(steady)].into_iter().flatten().min_by(|a, b| a.gap.total_cmp(&b.gap))
    }

    /// The slack must not reach through the level or a mover.
    fn is_in_sight(&mut self, at: DVec3, fit: &Fit) -> bool {
        let pellet = &self.pellets.all[self.open().slot];
        let extras = self.pellets.extras(self.open().slot);
        let (filter, is_inside) = (pellet.target_filter(extras, self.dynamics), extras.inside.is_some());
        let blocks = |body: &Body, time: f64| {
            filter.meets(body, time)
                && !self.pellets.is_ignored(extras, body.id)
                && (!is_inside || is_met_inside_cover(body, self.dynamics))
        };
        if self.history.mover_between(at, fit.point, fit.time, blocks).is_some() {
            return false;
        }
        if !is_inside {
            return self.book.batch.sees(self.level, at, fit.point);
        }
        // Some engines answer any ray from inside cover at once. A point beyond that cover shows on the way back.
        let mut is_clear = true;
        self.book.batch.push_between(0, at, fit.point);
        self.book.batch.push_between(0, fit.point, at);
        self.book.batch.cast(self.level, |_, hit| is_clear &= hit.is_none_or(|hit| hit.distance == 0.0));
        is_clear
    }

    /// Whether no screen within the tolerance could have shown a miss.
    fn surely_meets(&self, touch: &Touch) -> bool {
        let open = self.open();
        let time = self.pellets.all[open.slot].launch() + touch.age;
        let direction = self.curve.velocity(touch.age).normalize_or(DVec3::Y);
        let radius =
            if touch.cover.is_some() { 0.0 } else { self.pellets.extras(open.slot).radius(self.dynamics, touch.age) };
        PoseTrack::new(self.history, touch.target, time)
            .is_none_or(|track| track.surely_meets(touch.at, direction, radius, open.window, open.tolerance.slack))
    }

    fn can_hit(&self, body: &Body, time: f64) -> bool {
        let (pellet, extras) = (&self.pellets.all[self.open().slot], self.pellets.extras(self.open().slot));
        body.material.is_none()
            && pellet.target_filter(extras, self.dynamics).meets(body, time)
            && !self.pellets.has_struck(extras, body.id)
            && !self.pellets.is_ignored(extras, body.id)
    }

    /// The pellet's first claim of a hit, with its place among the pending ones and its age.
    fn next_claim(&self) -> Option<(usize, Claim, f64)> {
        self.testimony().next_claim(self.index).map(|(place, claim, age)| (place, *claim, age))
    }

    fn pass_time(&self, age: f64) -> f64 {
        (PASS_METRES / self.curve.velocity(age.max(self.curve.start)).length()).min(PASS_SECONDS)
    }

    fn curve_at(&self, age: f64) -> Curve {
        self.open().curve_at(age, self.curve, self.dynamics)
    }

    fn vouched(&self) -> f64 {
        self.testimony().vouched_age(self.open().shot, self.open().timestamp)
    }

    fn open(&self) -> &OpenPellet {
        &self.book.open[self.index]
    }

    fn testimony(&self) -> &Testimony {
        &self.book.testimonies[self.open().shooter]
    }

    fn testimony_mut(&mut self) -> &mut Testimony {
        let shooter = self.open().shooter;
        &mut self.book.testimonies[shooter]
    }
}

/// The age at which a pellet that slows steadily has come a share of its way between two ages.
fn age_along(curve: &Curve, ages: Range<f64>, along: f64) -> f64 {
    let [first, last] = [ages.start, ages.end].map(|age| curve.velocity(age).length());
    // The square of its speed falls in step with the way.
    let there = (first * first + (last * last - first * first) * along).max(0.0).sqrt();
    let share = if first > 0.0 { along * (first + last) / (first + there) } else { 0.0 };
    ages.start + (ages.end - ages.start) * share
}
