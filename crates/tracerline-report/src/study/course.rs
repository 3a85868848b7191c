//! The weapon and the owner that a pellet flies by, which a relaunch may change, and so whom it may hit.

use tracerline::{ActorId, Affects, Changed, Material, TargetPose, Team, Weapon, WeaponId};

use super::scene::Subject;

/// Holds from the launch or a relaunch until the next.
#[derive(Clone, Copy)]
pub(crate) struct Course<'a> {
    since: f64,
    pub weapon_id: WeaponId,
    pub weapon: &'a Weapon,
    pub owner: ActorId,
    team: Option<Team>,
    rides: Option<ActorId>,
}

/// Why a pellet passes through a target or a mover.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Spared {
    /// It is its shooter or its owner, or what that rides.
    Own,
    /// By the shot's terms.
    Ignored,
    Teammate,
    /// Its weapon affects only allies.
    NoAlly,
}

/// One pellet's, by rising age. Never empty.
pub(crate) struct Courses<'a>(Vec<Course<'a>>);

impl<'a> Courses<'a> {
    pub(super) fn new(Subject { case, scene, weapon }: &Subject<'a>) -> Self {
        let shot = case.shot();
        let [owner, shooter] = [case.owner(), shot.id().shooter].map(|id| scene.server.bare_pose(id, shot.time()));
        let team = case.terms.team.or(owner.and_then(|pose| pose.team)).or(shooter.and_then(|pose| pose.team));
        let rides = shooter.and_then(|pose| pose.rides);
        Self(vec![Course { since: 0.0, weapon_id: shot.weapon(), weapon, owner: case.owner(), team, rides }])
    }

    pub(super) fn relaunch(&mut self, Subject { scene, .. }: &Subject<'a>, age: f64, change: &Changed) {
        let mut course = Course { since: age, ..*self.last() };
        if let Some(weapon) = scene.weapons.get(change.source.weapon) {
            (course.weapon_id, course.weapon) = (change.source.weapon, weapon);
        }
        if change.source.owner != course.owner {
            let pose = scene.server.bare_pose(change.source.owner, change.time);
            course.owner = change.source.owner;
            course.team = pose.and_then(|pose| pose.team);
            course.rides = pose.and_then(|pose| pose.rides);
        }
        self.0.push(course);
    }

    pub fn at(&self, age: f64) -> &Course<'a> {
        self.0.iter().rfind(|course| course.since <= age).unwrap_or(&self.0[0])
    }

    pub fn last(&self) -> &Course<'a> {
        &self.0[self.0.len() - 1]
    }
}

impl Course<'_> {
    pub fn radius_at(&self, age: f64) -> f64 {
        self.weapon.radius + self.weapon.radius_growth * age
    }

    pub(super) fn may_hit(&self, subject: &Subject<'_>, pose: &TargetPose<'_>) -> bool {
        pose.material().is_none() && self.spares(subject, pose).is_none()
    }

    /// Whether it is a mover that the pellet meets, and cannot pass through.
    pub(super) fn cannot_pierce(&self, subject: &Subject<'_>, pose: &TargetPose<'_>) -> bool {
        let Some(material) = pose.material().filter(|&material| material != Material::FIELD) else { return false };
        let can_enter = self.weapon.materials.keys().any(|name| Material::named(name) == material);
        self.spares(subject, pose).is_none() && !(can_enter && self.weapon.penetration > 0.0)
    }

    pub(super) fn spares(&self, Subject { case, scene, .. }: &Subject<'_>, pose: &TargetPose<'_>) -> Option<Spared> {
        let id = pose.id();
        let is_credited_shooter = id == case.requested.id().shooter && id != case.owner();
        if id == self.owner || is_credited_shooter || Some(id) == self.rides {
            return Some(Spared::Own);
        }
        if case.terms.ignore.contains(&Some(id)) {
            return Some(Spared::Ignored);
        }
        let is_friend = self.team.is_some() && pose.team() == self.team;
        match (self.weapon.affects, pose.material()) {
            (Affects::Enemies, _) if scene.environment.friendly_fire => None,
            (Affects::All, None) => None,
            (Affects::Allies, None) => (!is_friend).then_some(Spared::NoAlly),
            _ => is_friend.then_some(Spared::Teammate),
        }
    }
}
