//! What many targets' poses, and a server for many clients, take from the heap.

use serde_json::json;
use tracerline::{ActorId, History, ResolverSettings, Server, ServerSettings};

use crate::heap;
use crate::report::{Headline, Section, Table, number};
use crate::workload::{Crowd, Stage, targets, time_of};

const TARGETS: usize = 2560;
const CLIENTS: usize = 1024;
/// Three times what the history keeps.
const TICKS: usize = 360;

pub fn measure(stage: &Stage) -> anyhow::Result<Section> {
    let (moving, still, server) = (poses(stage, 1)?, poses(stage, 0)?, server(stage)?);
    let mut table = Table::new(["what", "MB"]);
    table.row("2 s of 2,560 targets at 60 Hz, which run, jump and crouch", [number(moving)]);
    table.row("the same, with limbs that hold still", [number(still)]);
    table.row("a server that 1,024 clients have joined", [number(server)]);
    let mut section = Section::new("memory", table.to_string());
    section.limits = vec![
        Headline::exact("poses_mb", "memory: the poses of 2,560 targets, MB", moving),
        Headline::exact("server_mb", "memory: a server with 1,024 clients, MB", server),
    ];
    section.details = json!({ "poses_mb": moving, "still_poses_mb": still, "server_mb": server });
    Ok(section)
}

/// The crowd takes so many steps between two records.
fn poses(stage: &Stage, steps: usize) -> anyhow::Result<f64> {
    let (mut crowd, mut history) = (Crowd::new(stage, TARGETS)?, History::new(ResolverSettings::default().history)?);
    for tick in 0..TICKS {
        crowd.advance(steps);
        history.record(time_of(tick), &targets(&crowd.poses()))?;
    }
    Ok(heap::freed_by(history) as f64 / 1e6)
}

fn server(stage: &Stage) -> anyhow::Result<f64> {
    let mut settings = ServerSettings::default();
    settings.link.max_clients = CLIENTS;
    let mut server = Server::new(stage.weapons.clone(), settings)?;
    (0..CLIENTS as u32).try_for_each(|client| server.join(ActorId(client)))?;
    Ok(heap::freed_by(server) as f64 / 1e6)
}
