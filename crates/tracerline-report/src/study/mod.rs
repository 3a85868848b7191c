//! Works out what happened to one shot, from its stored events and the poses around it.

mod case;
mod claims;
mod cover;
mod flight;
mod passes;
mod pellet;
mod scene;
mod search;
mod timeline;
mod units;
mod verdict;

use glam::DVec3;
use tracerline::Blast;
use tracerline::playback::{Knot, OpenFlight};

pub(crate) use case::Case;
use passes::{Pass, Search};
use pellet::{FAR, Pellet};
pub(crate) use scene::{Scene, Subject};
pub(crate) use timeline::{Origin, Timeline};
pub use verdict::ShotOutcome;
pub(crate) use verdict::Verdict;

/// A shot, worked out.
pub(crate) struct Study<'a> {
    pub subject: Subject<'a>,
    /// Never empty.
    pub pellets: Vec<Pellet>,
}

impl<'a> Study<'a> {
    /// `None` if the recording lacks its weapon.
    pub fn new(case: &'a Case, scene: Scene<'a>) -> Option<Self> {
        let weapon = scene.weapons.get(case.requested.weapon())?;
        let open_air = OpenFlight::new(scene.weapons, case.requested.weapon(), scene.environment).ok()?;
        let subject = Subject { case, scene, weapon };
        let pellets = (0..weapon.pellets as u16).map(|number| Pellet::follow(&subject, number, &open_air)).collect();
        Some(Self { subject, pellets })
    }

    /// The pellet that says most about the shot: one that the two sides disagree on, a hit, or the nearest miss.
    pub fn focus(&self) -> &Pellet {
        let rank = |pellet: &Pellet| (!pellet.disagrees(), pellet.hit.is_none());
        let gap = |pellet: &Pellet| pellet.pass.map_or(f64::MAX, |pass| pass.gap);
        let best = self.pellets.iter().min_by(|a, b| rank(a).cmp(&rank(b)).then(gap(a).total_cmp(&gap(b))));
        best.unwrap_or(&self.pellets[0])
    }

    /// How far from the server's place for it the shooter drew the hitbox of a pass, in metres.
    fn drawn_offset(&self, pass: &Pass) -> Option<f64> {
        let Subject { case, scene, .. } = self.subject;
        let recorded = hitbox_center(scene.server, pass, case.shot().time())?;
        let drawn = hitbox_center(scene.screen?, pass, case.requested.time())?;
        Some(recorded.distance(drawn))
    }

    /// The target that is nearest to a blast, of those that its splash may hurt.
    fn nearest_to(&self, blast: &Blast) -> Option<Pass> {
        let Subject { scene, weapon, .. } = self.subject;
        // A blast is a flight that goes nowhere.
        let knot = Knot { age: 0.0, position: blast.at, velocity: [0.0; 3], path: 0.0 };
        let max_gap = weapon.splash?.radius + FAR;
        let search = Search { timeline: scene.server, fired: blast.time, radius: 0.0, max_gap };
        search.nearest(&[knot, knot], |pose| self.subject.may_hit(pose))
    }
}

/// Where a timeline has the hitbox of a pass, for a shot that was fired at `fired`.
fn hitbox_center(timeline: &Timeline, pass: &Pass, fired: f64) -> Option<DVec3> {
    let (path, fraction) = pass.path_in(timeline, fired)?;
    let (center, _) = path.hitbox_sphere(pass.hitbox, fraction);
    Some(path.to_world(center, fraction))
}
