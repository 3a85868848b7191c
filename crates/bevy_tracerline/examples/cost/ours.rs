//! The plugin, as a game would add it, with claims on. Server and client are joined by UDP on loopback.
//!
//! The client is player 0: it predicts that player's shots, claims their hits, and is checked and rewound. The server
//! fires the other 63 players' shots, and sends them to it.

use std::net::{Ipv4Addr, UdpSocket};

use bevy::prelude::*;
use bevy_tracerline::tracerline::ClaimSettings;
use bevy_tracerline::*;

use crate::battle::{Battle, Crate, EYE, Movement, PLAYERS, seconds};
use crate::figure::Figure;
use crate::scheme::{Counts, Scheme};
use crate::script::Script;

const MUZZLE: Vec3 = Vec3::new(0.17, 1.3, -0.8);
const LONGEST_PACKET: usize = 2048;

#[derive(Resource)]
struct Link {
    socket: UdpSocket,
    /// On the server, once the client has said hello.
    connection: Option<Entity>,
}

fn open_socket() -> Result<UdpSocket> {
    let socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))?;
    socket.set_nonblocking(true)?;
    Ok(socket)
}

/// Gives its port.
pub fn add_server(app: &mut App, scheme: Scheme) -> Result<u16> {
    let socket = open_socket()?;
    let port = socket.local_addr()?.port();
    let mut server = TracerlineServerPlugin::default();
    server.settings.resolver.claims = Some(ClaimSettings::default());
    app.add_plugins(server)
        .insert_resource(Link { socket, connection: None })
        .add_systems(PreUpdate, receive_from_client.in_set(TracerlineSystems::Receive))
        .add_systems(FixedUpdate, aim_bots.after(Movement))
        .add_systems(Update, take_damage)
        .add_systems(PostUpdate, send_to_client.in_set(TracerlineSystems::Send));
    equip(app, scheme)?;
    Ok(port)
}

pub fn add_client(app: &mut App, scheme: Scheme, port: u16) -> Result {
    let socket = open_socket()?;
    socket.connect((Ipv4Addr::LOCALHOST, port))?;
    socket.send(&[])?;
    let mut client = TracerlineClientPlugin::default();
    client.settings.pool.capacity = 16384;
    client.settings.pool.max_pellets = 32768;
    app.add_plugins(client)
        .insert_resource(Role::Remote)
        .insert_resource(Link { socket, connection: None })
        .add_systems(PreUpdate, receive_from_server.in_set(TracerlineSystems::Receive))
        .add_systems(PreUpdate, follow_view.after(TracerlineSystems::Interpolate))
        .add_systems(Update, play)
        .add_systems(PostUpdate, send_to_server.in_set(TracerlineSystems::Send));
    equip(app, scheme)
}

fn equip(app: &mut App, scheme: Scheme) -> Result {
    app.add_systems(First, stop_at_a_problem);
    let world = app.world_mut();
    let weapons = world.resource::<Script>().weapons.clone();
    world.resource_mut::<WeaponTable>().add_toml(&weapons)?;
    let mut figures = world.query::<(Entity, &Figure)>();
    let figures: Vec<_> =
        figures.iter(world).map(|(root, figure)| (root, figure.player, figure.limbs.clone())).collect();
    for (root, player, limbs) in figures {
        world.entity_mut(root).insert((Gun::new("gun"), ActorNumber(player as u32)));
        world.spawn((ChildOf(root), Eye, Transform::from_translation(EYE)));
        world.spawn((ChildOf(root), Muzzle, Transform::from_translation(MUZZLE)));
        for (bone, limb) in limbs {
            world.entity_mut(bone).insert(Hitbox::capsule(limb.zone, limb.radius, limb.length).at(limb.center));
        }
    }
    let mut crates = world.query::<(Entity, &Crate)>();
    let crates: Vec<_> = crates.iter(world).map(|(body, &Crate(index))| (body, index)).collect();
    for (body, index) in crates {
        world.entity_mut(body).insert(Cover::default());
        if scheme == Scheme::OursWithCrates {
            world.entity_mut(body).insert(ActorNumber((PLAYERS + index) as u32));
        }
    }
    Ok(())
}

fn stop_at_a_problem(mut problems: MessageReader<Problem>) -> Result {
    problems.read().next().map_or(Ok(()), |problem| Err(problem.clone().into()))
}

fn hold(gun: &mut Gun, aim: Option<Vec3>) {
    (gun.held, gun.direction) = (aim.is_some(), aim);
}

fn aim_bots(mut guns: Query<(&Figure, &mut Gun)>, battle: Res<Battle>, script: Res<Script>) {
    for (figure, mut gun) in &mut guns {
        hold(&mut gun, script.aims[battle.tick][figure.player]);
    }
}

fn take_damage(
    mut hits: MessageReader<Hit>,
    mut shots: MessageReader<ShotFired>,
    mut figures: Query<&mut Figure>,
    mut counts: ResMut<Counts>,
    mut first_numbers: Local<std::collections::HashMap<u32, u32>>,
) {
    if counts.found.is_some() {
        for id in shots.read().map(|fired| fired.shot.id()) {
            first_numbers.entry(id.shooter.0).or_insert(id.number);
        }
    }
    for hit in hits.read() {
        let Ok(mut figure) = figures.get_mut(hit.target) else { continue };
        figure.health -= hit.damage;
        counts.hits += 1;
        if let Some(found) = &mut counts.found {
            let id = hit.source.shot;
            found.push(((id.shooter.0 as usize, id.number - first_numbers[&id.shooter.0]), figure.player, hit.zone.0));
        }
    }
}

/// The game's smoothing: this frame draws the battle as it was at the view time.
fn follow_view(view: Res<ViewTime>, mut battle: ResMut<Battle>) {
    if let Some(time) = view.get() {
        battle.tick = ((time / seconds(1)).round() as usize).saturating_sub(1);
    }
}

fn play(
    mut gun: Single<&mut Gun, With<LocalPlayer>>,
    mut effects: MessageReader<ShotEffect>,
    (battle, script): (Res<Battle>, Res<Script>),
    client: Res<TracerlineClient>,
    mut counts: ResMut<Counts>,
) {
    hold(&mut gun, script.aims[battle.tick][0]);
    counts.hits += effects.read().filter(|effect| matches!(effect, ShotEffect::Confirm { .. })).count();
    counts.in_flight = client.tracers().len();
}

fn receive_from_client(
    mut commands: Commands,
    mut link: ResMut<Link>,
    mut server: ResMut<TracerlineServer>,
    actors: Res<Actors>,
) -> Result {
    let mut packet = [0; LONGEST_PACKET];
    while let Ok((length, from)) = link.socket.recv_from(&mut packet) {
        if let Some(connection) = link.connection {
            server.receive(connection, &packet[..length])?;
            continue;
        }
        link.socket.connect(from)?;
        let connection = *link.connection.insert(commands.spawn_empty().id());
        let player = actors.entity(ActorNumber(0).id()).ok_or("there is no player 0")?;
        commands.entity(player).insert(RemotePlayer::new(connection));
    }
    Ok(())
}

fn receive_from_server(link: Res<Link>, mut client: ResMut<TracerlineClient>) -> Result {
    let mut packet = [0; LONGEST_PACKET];
    while let Ok(length) = link.socket.recv(&mut packet) {
        client.receive(&packet[..length])?;
    }
    Ok(())
}

fn send_to_client(link: Res<Link>, server: Res<TracerlineServer>) -> Result {
    Ok(server.packets().try_for_each(|(_, packet)| link.socket.send(packet).map(drop))?)
}

fn send_to_server(link: Res<Link>, client: Res<TracerlineClient>) -> Result {
    Ok(client.packets().try_for_each(|packet| link.socket.send(packet).map(drop))?)
}
