//! Recording a match for the hit report.

use bevy::prelude::*;
use tracerline::Recorder;

use crate::ActorNumber;

/// Insert it to record this app's server and client, for `tracerline report`. An actor's [`Name`] goes in too.
///
/// It holds one match, so insert another when the [`Role`](crate::Role) changes. Only a recording that is there from the
/// match's first tick can be replayed. It is finished when the app exits.
#[derive(Resource, Clone, Debug, Deref)]
pub struct Recording(pub Recorder);

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Last, (name_actors, finish_at_exit).chain().run_if(resource_exists::<Recording>));
}

fn name_actors(recording: Res<Recording>, actors: Query<(Ref<ActorNumber>, Ref<Name>)>) {
    for (number, name) in &actors {
        if recording.is_changed() || number.is_changed() || name.is_changed() {
            recording.name_actor(number.id(), &name);
        }
    }
}

fn finish_at_exit(recording: Res<Recording>, exits: MessageReader<AppExit>) {
    if !exits.is_empty()
        && let Err(error) = recording.finish()
    {
        error!("the recording is not complete: {error}");
    }
}
