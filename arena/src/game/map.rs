//! The map: boxes that stop both feet and bullets. One team's half is the other's, turned round.

use bevy::prelude::*;
use bevy_tracerline::{Cover, Hitbox};

use super::movement::Solid;
use super::protocol::{Barrier, Door, Pane};

/// Half the floor's width and length.
pub const REACH: Vec2 = Vec2::new(20.0, 26.0);
pub const POWER_UP_AT: Vec3 = Vec3::new(0.0, 2.2, 0.0);
pub const GLASS: Cover = Cover::new("glass");
pub const DOOR_SIZE: Vec3 = Vec3::new(4.0, 3.2, 0.25);
/// Where each door is when it is shut.
pub const DOORS: [Vec3; 2] = [Vec3::new(-11.0, 1.6, 12.5), Vec3::new(11.0, 1.6, -12.5)];

/// What a block is, which decides how it looks.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Block {
    Floor,
    Wall,
    Pillar,
    Deck,
    Crate,
}

/// Each with its lowest and its highest corner.
#[rustfmt::skip]
const HALF: &[(Block, [f32; 3], [f32; 3])] = &[
    (Block::Floor, [-21.0, -1.0, 0.0], [21.0, 0.0, 27.0]),
    (Block::Wall, [-21.0, 0.0, 26.0], [21.0, 5.0, 27.0]),
    (Block::Wall, [20.0, 0.0, -26.0], [21.0, 5.0, 26.0]),
    // The dais in the middle, with its steps and its gate.
    (Block::Deck, [-4.0, 0.0, 0.0], [4.0, 1.2, 4.0]),
    (Block::Deck, [-2.0, 0.0, 4.0], [2.0, 0.8, 4.8]),
    (Block::Deck, [-2.0, 0.0, 4.8], [2.0, 0.4, 5.6]),
    (Block::Pillar, [3.2, 1.2, 3.2], [4.0, 6.4, 4.0]),
    (Block::Pillar, [-4.0, 1.2, 3.2], [-3.2, 6.4, 4.0]),
    (Block::Wall, [-4.0, 6.4, 3.2], [4.0, 7.0, 4.0]),
    (Block::Wall, [3.2, 6.4, -3.2], [4.0, 7.0, 3.2]),
    // The wall with the door.
    (Block::Wall, [-20.0, 0.0, 11.7], [-13.0, 3.2, 12.3]),
    (Block::Wall, [-9.0, 0.0, 11.7], [-7.0, 3.2, 12.3]),
    (Block::Wall, [-20.0, 3.2, 11.7], [-7.0, 4.0, 12.3]),
    // The frame of the windows.
    (Block::Deck, [6.0, 0.0, 11.8], [15.0, 0.7, 12.2]),
    (Block::Wall, [5.6, 3.3, 11.7], [15.4, 3.8, 12.3]),
    (Block::Pillar, [5.6, 0.0, 11.7], [6.0, 3.3, 12.3]),
    (Block::Pillar, [15.0, 0.0, 11.7], [15.4, 3.3, 12.3]),
    // A gallery along the side.
    (Block::Deck, [16.0, 0.0, -5.0], [20.0, 1.6, 3.0]),
    (Block::Deck, [17.0, 0.0, 3.0], [20.0, 1.2, 3.8]),
    (Block::Deck, [17.0, 0.0, 3.8], [20.0, 0.8, 4.6]),
    (Block::Deck, [17.0, 0.0, 4.6], [20.0, 0.4, 5.4]),
    (Block::Crate, [9.0, 0.0, 3.0], [10.6, 1.1, 4.6]),
    (Block::Crate, [-12.0, 0.0, 5.0], [-10.0, 2.0, 7.0]),
    (Block::Crate, [-10.0, 0.0, 5.6], [-9.0, 1.0, 6.6]),
    (Block::Crate, [-3.6, 0.0, 14.0], [-1.2, 1.1, 15.0]),
    (Block::Crate, [10.0, 0.0, 18.0], [12.0, 2.0, 20.0]),
    (Block::Crate, [-15.0, 0.0, 18.0], [-13.6, 1.1, 19.4]),
    (Block::Pillar, [19.2, 0.0, 8.0], [20.0, 6.0, 9.0]),
    (Block::Pillar, [19.2, 0.0, 18.0], [20.0, 6.0, 19.0]),
    (Block::Pillar, [-20.0, 0.0, 8.0], [-19.2, 6.0, 9.0]),
    (Block::Pillar, [-20.0, 0.0, 18.0], [-19.2, 6.0, 19.0]),
    (Block::Pillar, [-9.0, 0.0, 25.2], [-8.0, 6.0, 26.0]),
    (Block::Pillar, [8.0, 0.0, 25.2], [9.0, 6.0, 26.0]),
];

pub const PANES: usize = 6;
pub const PANE_SIZE: Vec3 = Vec3::new(2.96, 2.6, 0.04);

/// A place in team 0's half, as it is in this team's.
pub fn for_team(team: usize, at: Vec3) -> Vec3 {
    if team == 0 { at } else { at * Vec3::new(-1.0, 1.0, -1.0) }
}

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, build).add_observer(fit_pane).add_observer(fit_door).add_observer(fit_barrier);
}

fn build(mut commands: Commands, mut meshes: ResMut<Assets<Mesh>>) {
    for (team, &(block, min, max)) in (0..2).flat_map(|team| HALF.iter().map(move |block| (team, block))) {
        let (min, max) = (Vec3::from(min), Vec3::from(max));
        commands.spawn((
            block,
            Transform::from_translation(for_team(team, min.midpoint(max))),
            Mesh3d(meshes.add(tiled_box(max - min))),
            Cover::default(),
            Solid(max - min),
        ));
    }
}

/// A box whose texture repeats every two metres.
pub fn tiled_box(size: Vec3) -> Mesh {
    let mesh = Mesh::from(Cuboid::from_size(size));
    let [corners, normals] =
        [Mesh::ATTRIBUTE_POSITION, Mesh::ATTRIBUTE_NORMAL].map(|it| mesh.attribute(it).and_then(|it| it.as_float3()));
    let uvs = corners.unwrap_or_default().iter().zip(normals.unwrap_or_default()).map(|(&corner, normal)| {
        let at = (Vec3::from(corner) + 0.5 * size) / 2.0;
        if normal[0] != 0.0 {
            at.zy()
        } else if normal[1] != 0.0 {
            at.xz()
        } else {
            at.xy()
        }
    });
    let uvs: Vec<Vec2> = uvs.collect();
    mesh.with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, uvs)
}

fn fit_pane(new: On<Add, Pane>, mut commands: Commands, panes: Query<&Pane>, mut meshes: ResMut<Assets<Mesh>>) {
    let Ok(&Pane(index)) = panes.get(new.entity) else { return };
    let at = for_team(index % 2, Vec3::new(7.5 + 3.0 * (index / 2) as f32, 2.0, 12.0));
    let mesh = Mesh3d(meshes.add(Cuboid::from_size(PANE_SIZE)));
    commands.entity(new.entity).insert((Transform::from_translation(at), mesh, Solid(PANE_SIZE)));
}

fn fit_door(new: On<Add, Door>, mut commands: Commands) {
    commands.entity(new.entity).insert((Hitbox::cuboid("door", DOOR_SIZE), Solid(DOOR_SIZE)));
}

fn fit_barrier(new: On<Add, Barrier>, mut commands: Commands, barriers: Query<&Barrier>) {
    let Ok(&Barrier { center, yaw, .. }) = barriers.get(new.entity) else { return };
    let place = Transform::from_translation(center).with_rotation(Quat::from_rotation_y(yaw));
    commands.entity(new.entity).insert((place, Hitbox::cuboid("barrier", Barrier::SIZE)));
}
