//! The server's calls about the past and about pellets in flight.

use godot::global::Error as Code;
use godot::prelude::*;
use tracerline::{Projectile, Projectiles, ShotId};

use crate::change::{TracerlineChange, read_change};
use crate::convert::{actor, array, bounds, narrowed};
use crate::event::TracerlineEvent;
use crate::facts::Facts;
use crate::failure::Fallible;
use crate::half::{Half, Running};
use crate::rewind;
use crate::server::TracerlineServer;

fn shot_id(shooter: i64, shot: i64) -> Fallible<ShotId> {
    Ok(ShotId { shooter: actor(shooter)?, number: narrowed("a shot's number", shot)? })
}

#[godot_api(secondary)]
impl TracerlineServer {
    /// Changes one pellet of a shot in flight, or with -1 all of them. The step that reaches `time` does it, and emits
    /// `changed`. A shot that has ended gives `ERR_UNAVAILABLE`, and prints nothing.
    #[func]
    fn change(
        &mut self,
        shooter: i64,
        shot: i64,
        pellet: i64,
        time: f64,
        change: Option<Gd<TracerlineChange>>,
    ) -> Code {
        self.run(|Running { core, names, .. }| {
            let change = read_change(change.as_ref(), core.server.weapons(), names.get_mut())?;
            let pellet = (pellet != -1).then(|| narrowed("the pellet", pellet)).transpose()?;
            Ok(core.server.change(shot_id(shooter, shot)?, pellet, time, change)?)
        })
    }

    /// Every pellet in flight at `time`: `position`, `velocity`, `age`, `team`, and as `target` what it is stuck to.
    #[func]
    fn projectiles(&mut self, time: f64) -> Array<Gd<TracerlineEvent>> {
        self.find(time, |flying| Ok(flying.all().collect()))
    }

    /// Those of one shot.
    #[func]
    fn projectiles_of(&mut self, shooter: i64, shot: i64, time: f64) -> Array<Gd<TracerlineEvent>> {
        self.find(time, |flying| Ok(flying.of(shot_id(shooter, shot)?).collect()))
    }

    /// Those in a sphere.
    #[func]
    fn projectiles_near(&mut self, center: Vector3, radius: f64, time: f64) -> Array<Gd<TracerlineEvent>> {
        self.find(time, |flying| Ok(flying.near(array(center), radius)?.collect()))
    }

    /// Those in a box.
    #[func]
    fn projectiles_within(&mut self, region: Aabb, time: f64) -> Array<Gd<TracerlineEvent>> {
        self.find(time, |flying| Ok(flying.within(bounds(region))?.collect()))
    }

    /// A target's hitboxes as they were recorded at `time`. Each has a `zone`, a world `transform`, a `size`, and
    /// `is_box`; the others are capsules along Y.
    #[func]
    fn hitboxes_at(&mut self, target: i64, time: f64) -> Array<VarDictionary> {
        let found = self.ask(|Running { core, names, .. }| {
            let pose = core.server.history().pose_at(actor(target)?, time)?;
            Ok(pose.map(|pose| rewind::hitboxes(pose, names.get_mut())))
        });
        found.ok().flatten().unwrap_or_default()
    }
}

impl TracerlineServer {
    fn find(
        &mut self,
        time: f64,
        choose: impl FnOnce(Projectiles<'_>) -> Fallible<Vec<Projectile>>,
    ) -> Array<Gd<TracerlineEvent>> {
        let found = self.ask(|Running { core, names, poses, .. }| {
            let chosen = choose(core.server.projectiles_at(time)?)?;
            let facts = chosen.iter().map(|projectile| Facts::of_projectile(projectile, time, poses));
            Ok(facts.map(|facts| TracerlineEvent::object(&facts, names.get_mut())).collect())
        });
        found.unwrap_or_default()
    }
}
