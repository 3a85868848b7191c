//! Works out the packets that each server gets. None of it is timed.

use std::mem;

use tracerline::{Client, ClientSettings, Frame};

use super::Battle;
use super::links::{Arrivals, Links};
use crate::battle::network::Lag;
use crate::rivals::rewinding::Request;
use crate::workload::time_of;

/// The server does the same again on the same packets, so their acknowledgements stay true.
pub(super) fn our_packets(battle: &Battle) -> anyhow::Result<Arrivals> {
    let (script, mut links, mut server) = (&battle.script, Links::new(battle.players), battle.server()?);
    // A small pool leaves out most of the others' shots, which changes nothing that a client sends.
    let mut settings = ClientSettings::default();
    (settings.pool.capacity, settings.pool.max_pellets) = (128, 128);
    let client = |_| Client::new(script.stage.weapons.clone(), settings);
    let mut clients = (0..battle.players).map(client).collect::<Result<Vec<_>, _>>()?;
    let targets = Vec::from_iter(battle.ticks().map(|tick| battle.targets(tick)));
    let (mut up, mut down) = (vec![Vec::new(); targets.len()], vec![Vec::new(); targets.len()]);
    for tick in battle.ticks() {
        let send = |player, packet: &[u8]| links.send(&mut down, tick + links.delays(player)[1], player, packet);
        battle.serve(&mut server, tick, (&up[tick], &targets[tick]), send)?;
        mem::take(&mut down[tick]).iter().try_for_each(|(player, packet)| clients[*player].receive(packet))?;
        for (player, client) in clients.iter_mut().enumerate() {
            let view = links.view(player, tick);
            if let Some(fire) = &script.triggers[view][player] {
                client.trigger(true, fire)?;
            }
            client.trace(time_of(view), &mut &script.stage.level)?;
            client.update(&Frame::new(time_of(view), &targets[view]))?;
            if Lag::BATTLE.client_sends(tick, player) {
                client.send(|packet| links.send(&mut up, tick + links.delays(player)[0], player, packet));
            }
        }
    }
    Ok(up)
}

/// The rival's transport is reliable, and loses no time by that.
pub(super) fn their_packets(battle: &Battle) -> anyhow::Result<Arrivals> {
    let (links, mut up) = (Links::new(battle.players), vec![Vec::new(); battle.ticks().end]);
    let mut unsent = vec![Vec::new(); battle.players];
    for tick in battle.ticks() {
        for (player, unsent) in unsent.iter_mut().enumerate() {
            let view = links.view(player, tick);
            for &cue in battle.script.shots.cues[view].iter().filter(|cue| usize::from(cue.shooter) == player) {
                *unsent = postcard::to_extend(&Request { tick: view as u32, cue }, mem::take(unsent))?;
            }
            let sends = Lag::BATTLE.client_sends(tick, player) && !unsent.is_empty();
            if let Some(arrived) = up.get_mut(tick + links.delays(player)[0]).filter(|_| sends) {
                arrived.push((player, mem::take(unsent)));
            }
        }
    }
    Ok(up)
}
