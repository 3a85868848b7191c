//! Whom a pellet's blast hurt, and whom it might have.

use glam::DVec3;
use tracerline::Hit;
use tracerline::playback::Knot;

use super::passes::{Pass, Search};
use super::pellet::{FAR, Pellet, TOLERANCE};
use super::scene::Subject;

/// A blast. Its passes are measured from its centre.
pub(crate) struct Burst {
    pub age: f64,
    pub at: DVec3,
    pub radius: f64,
    /// All but its owner, the worst hurt first.
    hurt: Vec<Pass>,
    /// In reach, but behind cover. These and the next come nearest first.
    pub shielded: Vec<Pass>,
    /// In reach, but the game's rules said no.
    pub spared: Vec<Pass>,
    /// Its owner, if that was hurt.
    owner: Option<Pass>,
    /// The nearest of those out of its reach.
    pub short_of: Option<Pass>,
}

impl Burst {
    /// Everyone in its reach, but for the target that the pellet itself hit.
    pub fn reached(&self) -> impl Iterator<Item = &Pass> {
        self.hurt.iter().chain(&self.shielded).chain(&self.spared).chain(&self.owner)
    }

    /// The one that it is most about.
    pub fn chief(&self) -> Option<Pass> {
        self.reached().next().copied().or(self.short_of)
    }
}

impl Pellet<'_> {
    pub(super) fn find_burst(&self) -> Option<Burst> {
        let Subject { case, scene, .. } = self.subject;
        let blast = case.blast(self.number)?;
        let radius = scene.weapons.get(blast.source.weapon)?.splash?.radius;
        let (fired, at) = (case.shot().time(), DVec3::from(blast.at));
        let age = blast.time - fired;

        let mut hits: Vec<&Hit> = case.hits().filter(|hit| hit.source.pellet == self.number).collect();
        hits.sort_by(|a, b| b.damage.total_cmp(&a.damage));
        let splashed = hits.iter().filter(|hit| hit.splash);
        let passes =
            splashed.map(|hit| Pass { gap: at.distance(hit.at.into()), at, ..Pass::of_hit(hit, fired, scene.server) });
        let (owner, hurt): (Vec<_>, Vec<_>) = passes.partition(|pass| pass.target == blast.source.owner);

        // A blast is a flight that goes nowhere.
        let knot = Knot { age: age.max(self.flight.last().age), position: blast.at, velocity: [0.0; 3], path: 0.0 };
        let search = Search { from_rim: false, max_gap: radius + FAR, ..self.on_server() };
        let mut unhurt = search.all(&[knot, knot], |pose, course| {
            self.may_hit(pose, course) && hits.iter().all(|hit| hit.target != pose.id())
        });
        unhurt.sort_by(|a, b| a.gap.total_cmp(&b.gap));
        unhurt.dedup_by_key(|pass| pass.target);
        let (in_reach, beyond) = unhurt.split_at(unhurt.partition_point(|pass| pass.gap < radius - TOLERANCE));
        let (spared, shielded) = in_reach.iter().partition(|pass| case.rules_spared(self.number, pass.target, true));
        Some(Burst {
            age,
            at,
            radius,
            hurt,
            shielded,
            spared,
            owner: owner.first().copied(),
            short_of: beyond.first().copied(),
        })
    }
}
