//! What the plugins could not do, as log lines and messages.

use std::collections::VecDeque;
use std::time::Duration;

use bevy::prelude::*;
use tracerline::{Warning, WarningKind};

/// The same problem is told again only after this long.
const QUIET: Duration = Duration::from_secs(5);
/// The most problems that are told in that time.
const MOST: usize = 32;

/// Something that the plugins could not do. It is logged too. Whatever it does not name goes on working.
#[derive(Message, Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Problem {
    /// The core refused a call, such as one with a bad setting.
    #[error(transparent)]
    Core(#[from] tracerline::Error),
    /// An actor's pose or gun is not valid, so it was left out.
    #[error("actor {entity}: {cause}")]
    #[non_exhaustive]
    Actor {
        /// The actor.
        entity: Entity,
        /// What is wrong.
        cause: tracerline::Error,
    },
    /// A gun names a weapon that the table lacks.
    #[error("no weapon is named `{0}`; add it to the `WeaponTable`")]
    UnknownWeapon(String),
    /// The server refused a shot, because the player does not hold that weapon there.
    #[error("the server has not given this player that weapon; check its `Arsenal`, and that both load the same file")]
    NotGiven,
    /// A mesh cannot be part of the level.
    #[error("the mesh of {entity} cannot be cover: {cause}")]
    #[non_exhaustive]
    Mesh {
        /// What has the mesh.
        entity: Entity,
        /// What is wrong.
        cause: String,
    },
    /// An owner or a lock names an entity that is no actor, so that was left undone.
    #[error("{0} cannot own a shot or be homed on: it is not an `Actor`, or has been despawned")]
    NoActor(Entity),
}

#[derive(Resource, Default)]
pub(crate) struct Problems {
    fresh: Vec<Problem>,
    told: VecDeque<(Duration, String)>,
    warned: Vec<WarningKind>,
}

impl Problems {
    pub fn report(&mut self, problem: impl Into<Problem>) {
        let problem = problem.into();
        if self.fresh.len() < MOST && !self.fresh.contains(&problem) {
            self.fresh.push(problem);
        }
    }

    /// Logs each kind once.
    pub fn warn(&mut self, warnings: impl Iterator<Item = Warning>) {
        for warning in warnings {
            if !self.warned.contains(&warning.kind()) {
                self.warned.push(warning.kind());
                warn!("{warning}");
            }
        }
    }

    pub fn check<T>(&mut self, result: Result<T, impl Into<Problem>>) -> Option<T> {
        result.map_err(|problem| self.report(problem)).ok()
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Problems>().add_message::<Problem>().add_systems(Last, tell);
}

fn tell(mut problems: ResMut<Problems>, time: Res<Time<Real>>, mut messages: MessageWriter<Problem>) {
    let Problems { fresh, told, .. } = &mut *problems;
    told.retain(|(when, _)| time.elapsed() < *when + QUIET);
    for problem in fresh.drain(..) {
        // Compared as text, since a problem that holds a NaN does not equal itself.
        let text = problem.to_string();
        if told.len() < MOST && told.iter().all(|(_, earlier)| *earlier != text) {
            error!("{text}");
            told.push_back((time.elapsed(), text));
            messages.write(problem);
        }
    }
}
