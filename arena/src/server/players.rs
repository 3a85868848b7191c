//! Gives each connection a fighter, and moves it by its inputs.

use std::collections::VecDeque;

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use bevy_tracerline::{Arsenal, Inspected, Life, RemotePlayer, ShotRequest, TracerlineServer};

use super::Tick;
use super::barriers::Raise;
use super::bots::Roster;
use super::combat::{Hands, fighter};
use crate::game::movement::{Body, Input, Obstacles};
use crate::game::protocol::{Correction, Fighter, Inputs, MOST_INPUTS, Wish};
use crate::game::weapons::GUNS;

const LONGEST_NAME: usize = 16;

/// On a connection.
#[derive(Component)]
struct Controls(Entity);

/// On a player's fighter.
#[derive(Component, Default)]
struct Inbox {
    waiting: VecDeque<(u32, Input)>,
    used: u32,
    /// The ticks that it has not yet used an input for. Inputs may come in clumps, but no faster than the clock.
    credit: usize,
    corrections: u32,
}

/// On a player's fighter: its claims count.
#[derive(Component)]
struct Believed;

pub fn plugin(app: &mut App) {
    app.add_observer(join)
        .add_observer(doubt)
        .add_observer(leave)
        .add_systems(PreUpdate, (receive, grant).after(ServerSystems::Receive))
        .add_systems(FixedUpdate, walk.in_set(Tick::Move))
        .add_systems(FixedLast, correct);
}

fn join(new: On<Add, AuthorizedClient>, mut commands: Commands, players: Query<&Fighter, With<RemotePlayer>>) {
    let team = usize::from(2 * players.iter().filter(|fighter| fighter.team == 0).count() > players.count());
    let arsenal = Arsenal::new(GUNS.map(|gun| gun.name));
    let player =
        commands.spawn((fighter("player".into(), team), RemotePlayer::new(new.entity), arsenal, Inbox::default())).id();
    commands.entity(new.entity).insert(Controls(player));
}

fn leave(gone: On<Remove, Controls>, mut commands: Commands, connections: Query<&Controls>) {
    if let Ok(&Controls(player)) = connections.get(gone.entity) {
        commands.entity(player).try_despawn();
    }
}

fn doubt(mut request: On<ShotRequest>, believed: Query<(), With<Believed>>) {
    if !believed.contains(request.shooter) {
        request.claims = None;
    }
}

fn player_of(connections: &Query<&Controls>, client: ClientId) -> Option<Entity> {
    connections.get(client.entity()?).ok().map(|controls| controls.0)
}

fn receive(
    mut messages: MessageReader<FromClient<Inputs>>,
    connections: Query<&Controls>,
    mut inboxes: Query<&mut Inbox>,
) {
    for FromClient { client_id, message } in messages.read() {
        let Some(mut inbox) = player_of(&connections, *client_id).and_then(|it| inboxes.get_mut(it).ok()) else {
            continue;
        };
        for (back, &input) in message.inputs.iter().rev().take(MOST_INPUTS).enumerate().rev() {
            let number = message.newest.saturating_sub(back as u32);
            if number > inbox.waiting.back().map_or(inbox.used, |&(newest, _)| newest) {
                inbox.waiting.push_back((number, input));
            }
        }
        let excess = inbox.waiting.len().saturating_sub(MOST_INPUTS);
        inbox.waiting.drain(..excess);
    }
}

fn grant(
    mut commands: Commands,
    mut wishes: MessageReader<FromClient<Wish>>,
    connections: Query<&Controls>,
    mut players: Query<(&mut Fighter, &mut RemotePlayer)>,
    mut roster: ResMut<Roster>,
) {
    for FromClient { client_id, message } in wishes.read() {
        let Some(player) = player_of(&connections, *client_id) else { continue };
        let Ok((mut fighter, mut remote)) = players.get_mut(player) else { continue };
        match message {
            Wish::Name(name) => fighter.name = name.chars().filter(|it| !it.is_control()).take(LONGEST_NAME).collect(),
            Wish::Rewind(on) => remote.max_rewind = (!on).then_some(0.0),
            Wish::Overlay(true) => _ = commands.entity(player).try_insert(Inspected),
            Wish::Overlay(false) => _ = commands.entity(player).try_remove::<Inspected>(),
            Wish::Claims(true) => _ = commands.entity(player).try_insert(Believed),
            Wish::Claims(false) => _ = commands.entity(player).try_remove::<Believed>(),
            Wish::RaiseBarrier => commands.trigger(Raise(player)),
            Wish::ToggleFirefight => roster.firefight = !roster.firefight,
        }
    }
}

fn walk(mut players: Query<(&mut Inbox, &mut Body, &mut Hands, &Life)>, obstacles: Res<Obstacles>) {
    for (mut inbox, mut body, mut hands, life) in &mut players {
        inbox.credit = (inbox.credit + 1).min(MOST_INPUTS);
        while inbox.credit > 0
            && let Some((number, input)) = inbox.waiting.pop_front()
        {
            (inbox.used, inbox.credit) = (number, inbox.credit - 1);
            if life.is_alive() {
                body.step(&input, &obstacles);
                hands.obey(&input);
            }
        }
    }
}

fn correct(
    server: Res<TracerlineServer>,
    mut players: Query<(&RemotePlayer, &mut Inbox, &Body, &Life)>,
    mut out: MessageWriter<ToClients<Correction>>,
) {
    for (remote, mut inbox, &body, life) in players.iter_mut().filter(|_| server.recorded_at().is_some()) {
        inbox.corrections += 1;
        let message = Correction { serial: inbox.corrections, used: inbox.used, life: life.number(), body };
        out.write(ToClients { targets: SendTargets::Single(remote.connection.into()), message });
    }
}
