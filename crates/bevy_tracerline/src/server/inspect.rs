//! Shows a player what the server did with its shots.

use std::collections::VecDeque;

use bevy::prelude::*;
use tracerline::{ActorId, ArcPoint, Ballistics, Event, Shot, Source};

use super::{RemotePlayer, TracerlineServer};
use crate::evidence::{Evidence, Mark, aimed_at};
use crate::pose::Poses;
use crate::space::vec3;
use crate::{Actors, LevelRays};

/// The most marks for one player in one tick.
const MOST_MARKS: usize = 256;
/// A flight into the sky is drawn this far, in metres.
const LONGEST_RAY: f32 = 200.0;
/// Pellets whose last corner is remembered.
const MOST_CORNERS: usize = 256;

/// On the server: this player's overlay gets the server's rays and rewound hitboxes for its shots.
///
/// It tells the player where others were, so grant it with care. A listen server's own overlay inserts it.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Inspected;

/// Kept only while a player is inspected.
#[derive(Default)]
pub(super) struct Inspector {
    records: VecDeque<Poses>,
    shots: VecDeque<Shot>,
    corners: VecDeque<(Source, Vec3)>,
    arc: Vec<ArcPoint>,
}

pub(super) fn inspect(
    mut server: ResMut<TracerlineServer>,
    inspected: Query<(Entity, Option<&RemotePlayer>), With<Inspected>>,
    actors: Res<Actors>,
    mut level: LevelRays,
    mut local: MessageWriter<Evidence>,
    mut inspector: Local<Inspector>,
) {
    let TracerlineServer { core: Some(core), plugin, poses, recorded, evidence, .. } = &mut *server else { return };
    evidence.clear();
    if inspected.is_empty() {
        return inspector.records.clear();
    }
    if *recorded {
        inspector.records.retain(|record| record.time >= poses.time - plugin.settings.resolver.history);
        inspector.records.push_back(poses.clone());
    }
    for (entity, remote) in &inspected {
        let (its, mut marks) = (|shooter: ActorId| actors.entity(shooter) == Some(entity), Vec::new());
        for &event in core.events() {
            match event {
                Event::Shot { shot, .. } if its(shot.id().shooter) => {
                    let ballistics =
                        Ballistics::new(core.weapons(), shot.weapon(), plugin.settings.resolver.environment);
                    inspector.shot(shot, ballistics.ok(), &mut level, &mut marks);
                }
                Event::Hit(hit) if its(hit.source.shot.shooter) && !hit.splash => {
                    inspector.corner(hit.source, vec3(hit.at), core.weapons(), &mut marks);
                    inspector.rewind(hit.target, hit.time, &mut marks);
                }
                Event::Strike(strike) if its(strike.source.shot.shooter) => {
                    inspector.corner(strike.source, vec3(strike.at), core.weapons(), &mut marks);
                }
                _ => {}
            }
        }
        marks.truncate(MOST_MARKS);
        match remote {
            _ if marks.is_empty() => {}
            Some(remote) => evidence.push((remote.connection, Evidence(marks))),
            None => _ = local.write(Evidence(marks)),
        }
    }
}

impl Inspector {
    /// The flight at the centre of the spread, and the target that it was aimed at.
    fn shot(&mut self, shot: Shot, ballistics: Option<Ballistics<'_>>, level: &mut LevelRays, marks: &mut Vec<Mark>) {
        let ballistics = ballistics.and_then(|all| shot.speed().map_or(Some(all), |speed| all.with_speed(speed).ok()));
        if ballistics.is_some_and(|it| it.arc(shot.origin(), shot.direction(), level, &mut self.arc).is_ok()) {
            marks.extend(self.arc.windows(2).map(|pair| {
                let (from, to) = (vec3(pair[0].position), vec3(pair[1].position));
                Mark::Ray(from, from.move_towards(to, LONGEST_RAY))
            }));
        }
        let record = self.records.iter().rfind(|record| record.time <= shot.time());
        let aim = (vec3(shot.origin()), vec3(shot.direction()));
        if let Some(target) = record.and_then(|record| aimed_at(record, shot.id().shooter, aim.0, aim.1)) {
            self.rewind(target.id, shot.time(), marks);
        }
        self.shots.truncate(MOST_CORNERS);
        self.shots.push_front(shot);
    }

    /// A straight pellet's own ray, from its last corner to this one. A curved one's is its shot's arc.
    fn corner(&mut self, source: Source, at: Vec3, weapons: &tracerline::Weapons, marks: &mut Vec<Mark>) {
        let last = self.corners.iter().find(|(earlier, _)| *earlier == source).map(|&(_, at)| at);
        let origin = self.shots.iter().find(|shot| shot.id() == source.shot).map(|shot| vec3(shot.origin()));
        if weapons.get(source.weapon).is_some_and(|weapon| weapon.gravity_scale == 0.0) {
            marks.extend(last.or(origin).map(|from| Mark::Ray(from, at)));
        }
        self.corners.truncate(MOST_CORNERS);
        self.corners.push_front((source, at));
    }

    fn rewind(&self, target: ActorId, time: f64, marks: &mut Vec<Mark>) {
        let index = self.records.iter().rposition(|record| record.time <= time).unwrap_or(0);
        let at = |index: usize| self.records.get(index).and_then(|record| Some((record, record.get(target)?)));
        let Some((before, pose)) = at(index) else { return };
        let smooth = at(index + 1).filter(|(_, next)| next.life == pose.life);
        let (after, next) = smooth.unwrap_or((before, pose));
        let share = if smooth.is_some() { ((time - before.time) / (after.time - before.time)).max(0.0) } else { 0.0 };
        marks.extend(before.forms(pose).zip(after.forms(next)).map(|(a, b)| Mark::Hitbox(a.lerp(b, share as f32))));
    }
}
