//! Solves for the launch that meets a moving target.
//!
//! An *aim* here is the launch direction times the time of flight, so that three numbers hold all that is unknown.

use glam::{DMat3, DVec3};

use crate::flight::curve::{Curve, Dynamics};
use crate::model::leg::Leg;

/// An aim that misses by less than this is good, in metres.
const GOOD_ENOUGH: f64 = 1e-4;
/// The search in a vacuum tries times of flight that are each so many times the one before.
const SEARCH_RATIO: f64 = 1.03;
/// A nearer target is taken to be this many metres away, since the search starts from a time that must not be 0.
pub(crate) const NEAREST: f64 = 1e-9;
/// The most arcs that one solution may fly, in all its trials.
const MAX_ARCS: u32 = 250_000;

/// Which of the two arcs that reach a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trajectory {
    /// The quick one, as a rifle is aimed.
    Flat,
    /// The lob, as a mortar is aimed.
    High,
}

/// A weapon, and a target that keeps its velocity.
pub(crate) struct Intercept<'a> {
    pub dynamics: Dynamics<'a>,
    /// At the muzzle.
    pub speed: f64,
    /// The part of the shooter's velocity that is added at launch.
    pub inherited: DVec3,
    /// From the shooter to the target, at the launch. It is at least [`NEAREST`] long.
    pub offset: DVec3,
    /// The target's.
    pub velocity: DVec3,
}

impl Intercept<'_> {
    /// `None` if no flight reaches the target within the weapon's range and lifetime, or none is found in [`MAX_ARCS`].
    pub fn solve(&self, trajectory: Trajectory) -> Option<DVec3> {
        let guess = self.solve_in_vacuum(trajectory)?;
        self.refine(guess).filter(|&aim| self.lasts(aim))
    }

    /// As the time of flight grows, the target comes into reach on the flat arc, and leaves it again on the lob.
    fn solve_in_vacuum(&self, trajectory: Trajectory) -> Option<DVec3> {
        let closing_speed = self.speed + (self.velocity - self.inherited).length();
        let mut time = 0.5 * self.offset.length() / closing_speed;
        let mut flat = None;
        while time < self.longest_flight() {
            let later = time * SEARCH_RATIO;
            let was_in_reach = self.is_in_reach(time);
            if was_in_reach != self.is_in_reach(later) {
                let aim = self.barrel_line(self.edge_of_reach(time, later)) / self.speed;
                if trajectory == Trajectory::Flat || was_in_reach {
                    return Some(aim);
                }
                flat = Some(aim);
            }
            time = later;
        }
        // With no gravity there is only one arc.
        flat.filter(|_| self.dynamics.gravity() == DVec3::ZERO)
    }

    /// What the muzzle velocity alone must cover, in a vacuum, to meet the target after `time`.
    fn barrel_line(&self, time: f64) -> DVec3 {
        self.offset + (self.velocity - self.inherited) * time - self.dynamics.gravity() * (0.5 * time * time)
    }

    fn is_in_reach(&self, time: f64) -> bool {
        self.barrel_line(time).length() <= self.speed * time
    }

    /// The time between these two at which [`Self::is_in_reach`] changes, by bisection.
    fn edge_of_reach(&self, mut before: f64, mut after: f64) -> f64 {
        let at_first = self.is_in_reach(before);
        for _ in 0..30 {
            let middle = 0.5 * (before + after);
            if self.is_in_reach(middle) == at_first {
                before = middle;
            } else {
                after = middle;
            }
        }
        after
    }

    /// Newton's method. Drag moves the answer far from the vacuum's, so steps are halved until they help.
    fn refine(&self, mut aim: DVec3) -> Option<DVec3> {
        let arcs_left = &mut { MAX_ARCS };
        let mut miss = self.miss(aim, arcs_left)?;
        for _ in 0..40 {
            if miss.length() < GOOD_ENOUGH {
                return Some(aim);
            }
            let nudge = 1e-5 * aim.length();
            let [x, y, z] = DVec3::AXES.map(|axis| Some((self.miss(aim + axis * nudge, arcs_left)? - miss) / nudge));
            let jacobian = DMat3::from_cols(x?, y?, z?);
            if !jacobian.determinant().is_normal() {
                return None;
            }
            let step = (jacobian.inverse() * miss).clamp_length_max(0.5 * aim.length());
            let tries = (0..12).map(|halvings| aim - step / f64::from(1 << halvings));
            let mut trials = tries.map_while(|next| Some((next, self.miss(next, arcs_left)?)));
            (aim, miss) = trials.find(|(_, next_miss)| next_miss.length() < miss.length())?;
        }
        None
    }

    /// From the target to the pellet, when the aim's time is up.
    fn miss(&self, aim: DVec3, arcs_left: &mut u32) -> Option<DVec3> {
        let time = aim.length().min(self.longest_flight());
        let launch = self.launch(aim.normalize_or(DVec3::X));
        Some(Curve::position_beyond(&launch, time, self.dynamics, arcs_left)? - self.offset - self.velocity * time)
    }

    /// Whether the weapon's range and lifetime allow the whole flight.
    fn lasts(&self, aim: DVec3) -> bool {
        let mut curve = Curve::new(&self.launch(aim.normalize()), self.dynamics);
        curve.advance_to(aim.length(), self.dynamics);
        curve.end >= aim.length()
    }

    /// Drag stretches a flat flight and shortens a lob, so the search runs past the lifetime.
    fn longest_flight(&self) -> f64 {
        4.0 * self.dynamics.entry.weapon.lifetime
    }

    fn launch(&self, direction: DVec3) -> Leg {
        Leg::new(DVec3::ZERO, direction * self.speed + self.inherited)
    }
}
