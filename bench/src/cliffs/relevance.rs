//! A whole server for the field's players, with relevance and without. It sends in every tick, at a ping of 100 ms.

use std::hint::black_box;
use std::mem;

use anyhow::ensure;
use fastrand::Rng;
use tracerline::{ActorId, ClientLink, ClientLinkSettings, NoLevel, Server, ServerSettings, Shooter, Target, WeaponId};

use super::field::{self, PLAYERS, TICKS, WARM_UP};
use crate::timing::seconds_of;
use crate::workload::{targets, time_of};

const RELEVANCE: f64 = 30.0;
/// Each way, in ticks.
const DELAY: usize = 3;

/// By the tick at which they arrive.
type Packets = Vec<Vec<(ActorId, Vec<u8>)>>;

/// Plays with every client's link, and gives the packets that the server got.
pub fn rehearse(relevance: bool) -> anyhow::Result<Packets> {
    let (weapons, mut server, mut rng) = (field::weapons()?, server(relevance)?, Rng::with_seed(1));
    let client = |id| Ok((ClientLink::new(weapons.clone(), ClientLinkSettings::default())?, Shooter::new(ActorId(id))));
    let mut clients = (0..PLAYERS as u32).map(client).collect::<anyhow::Result<Vec<_>>>()?;
    let (mut up, mut down): (Packets, Packets) = (vec![Vec::new(); TICKS + DELAY], vec![Vec::new(); TICKS + DELAY]);
    for tick in 0..TICKS {
        let poses = field::poses(tick as f64);
        serve(&mut server, tick, &up[tick], &targets(&poses), |to, packet| {
            down[tick + DELAY].push((to, packet.to_vec()))
        })?;
        for (to, packet) in mem::take(&mut down[tick]) {
            let link = &mut clients[to.0 as usize].0;
            link.receive(&packet)?;
            while link.next_delivery().is_some() {}
        }
        for (player, (link, shooter)) in clients.iter_mut().enumerate().filter(|_| tick >= DELAY) {
            if let Some(fire) = field::fire(player, tick, &poses[player], &mut rng) {
                shooter.fire(&weapons, &fire)?.iter().try_for_each(|shot| link.request(shot))?;
            }
            link.send(time_of(tick), |packet| up[tick + DELAY].push((ActorId(player as u32), packet.to_vec())))?;
        }
    }
    let lost = (0..PLAYERS as u32).filter_map(|id| server.client_counts(ActorId(id))).map(|counts| counts.news_lost);
    ensure!(lost.sum::<u64>() == 0 && server.in_flight() > 15_000, "the server did not take the whole workload");
    Ok(up)
}

pub fn replay(relevance: bool, packets: &Packets) -> anyhow::Result<Vec<f64>> {
    let (mut server, mut seconds, mut sent) = (server(relevance)?, Vec::new(), Vec::new());
    for (tick, packets) in packets.iter().enumerate().take(TICKS) {
        let poses = field::poses(tick as f64);
        let targets = targets(&poses);
        sent.clear();
        seconds.push(seconds_of(|| {
            serve(&mut server, tick, packets, &targets, |_, packet| sent.extend_from_slice(packet))
        })?);
    }
    Ok(seconds.split_off(WARM_UP))
}

fn server(relevance: bool) -> anyhow::Result<Server> {
    let mut settings = ServerSettings::default();
    settings.relevance = relevance.then_some(RELEVANCE);
    (settings.link.max_clients, settings.link.max_news, settings.resolver.max_pellets) = (PLAYERS, 1 << 15, 24_000);
    let mut server = Server::new(field::weapons()?, settings)?;
    for player in (0..PLAYERS as u32).map(ActorId) {
        server.join(player)?;
        server.give(player, &[WeaponId(0)])?;
    }
    Ok(server)
}

fn serve(
    server: &mut Server,
    tick: usize,
    packets: &[(ActorId, Vec<u8>)],
    targets: &[Target],
    send: impl FnMut(ActorId, &[u8]),
) -> anyhow::Result<()> {
    packets.iter().try_for_each(|(from, packet)| server.receive(*from, packet))?;
    server.record(time_of(tick), targets)?;
    server.step(time_of(tick), &mut NoLevel)?;
    black_box(server.events());
    server.send(send);
    Ok(())
}
