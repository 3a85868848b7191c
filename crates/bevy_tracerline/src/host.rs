//! Joins the two halves in one app: the host is an ordinary client whose packets never leave the process.

use bevy::prelude::*;

use crate::client::HearHost;
use crate::problem::Problems;
use crate::{Role, TracerlineClient, TracerlineServer, TracerlineSystems};

pub(crate) fn install(app: &mut App) {
    if app.world().contains_resource::<TracerlineServer>() && app.world().contains_resource::<TracerlineClient>() {
        app.add_systems(PostUpdate, receive.in_set(HearHost).in_set(TracerlineSystems::Predict))
            .add_systems(PostUpdate, send.run_if(resource_equals(Role::Authority)).in_set(TracerlineSystems::Send));
    }
}

fn receive(server: Res<TracerlineServer>, mut client: ResMut<TracerlineClient>, mut problems: ResMut<Problems>) {
    for (_, packet) in server.outbox.iter().filter(|(to, _)| to.is_none()) {
        problems.check(client.receive(packet));
    }
}

fn send(mut server: ResMut<TracerlineServer>, client: Res<TracerlineClient>, mut problems: ResMut<Problems>) {
    for packet in client.packets() {
        problems.check(server.receive_from(None, packet));
    }
}
