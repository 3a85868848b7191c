//! Dresses the map: a sky at dusk, a skyline, panels, and strips of light in each team's colour.

use bevy::asset::RenderAssetUsages;
use bevy::image::{ImageAddressMode, ImageSampler, ImageSamplerDescriptor};
use bevy::light::{CascadeShadowConfigBuilder, NotShadowCaster};
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};

use super::TEAM_COLORS;
use super::models::{Paints, Sketch, grey};
use crate::game::map::{Block, REACH, for_team};
use crate::game::movement::Solid;
use crate::options::Options;

pub const HAZE: LinearRgba = LinearRgba::rgb(0.16, 0.07, 0.2);
const TOWARDS_SUN: Vec3 = Vec3::new(-0.78, 0.5, -0.36);

pub fn plugin(app: &mut App) {
    app.insert_resource(GlobalAmbientLight {
        color: Color::linear_rgb(0.6, 0.62, 1.0),
        brightness: 800.0,
        ..default()
    })
    .insert_resource(ClearColor(HAZE.into()))
    .init_resource::<Paints>()
    .add_systems(Startup, (light, sky, skyline))
    .add_systems(PostStartup, dress_blocks);
}

fn light(mut commands: Commands, options: Res<Options>) {
    let color = Color::linear_rgb(1.0, 0.62, 0.42);
    commands.spawn((
        DirectionalLight { color, illuminance: 4200.0, shadow_maps_enabled: !options.low, ..default() },
        CascadeShadowConfigBuilder { num_cascades: 1, maximum_distance: 55.0, ..default() }.build(),
        Transform::from_translation(TOWARDS_SUN).looking_at(Vec3::ZERO, Vec3::Y),
    ));
}

fn sky(mut commands: Commands, mut meshes: ResMut<Assets<Mesh>>, mut materials: ResMut<Assets<StandardMaterial>>) {
    let dome = Sphere::new(400.0).mesh().uv(32, 48);
    let corners = dome.attribute(Mesh::ATTRIBUTE_POSITION).and_then(|it| it.as_float3()).unwrap_or_default();
    let colors = corners.iter().map(|&corner| {
        let way = Vec3::from(corner).normalize();
        let sunward = (0.5 + 0.5 * way.xz().dot(TOWARDS_SUN.xz().normalize())).powi(2);
        let horizon = LinearRgba::rgb(0.5, 0.12, 0.35).mix(&LinearRgba::rgb(1.8, 0.55, 0.2), sunward);
        LinearRgba::rgb(0.015, 0.025, 0.13).mix(&horizon, (1.0 - way.y.max(0.0)).powi(4)).to_f32_array()
    });
    let colors: Vec<_> = colors.collect();
    commands.spawn((
        Mesh3d(meshes.add(dome.with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colors))),
        MeshMaterial3d(materials.add(StandardMaterial {
            unlit: true,
            fog_enabled: false,
            cull_mode: None,
            ..default()
        })),
        NotShadowCaster,
    ));
}

fn skyline(mut commands: Commands, mut meshes: ResMut<Assets<Mesh>>, paints: Res<Paints>) {
    let (mut random, mut city) = (fastrand::Rng::with_seed(4), Sketch::default());
    for tower in 0..44 {
        let at = Vec2::from_angle(tower as f32 / 44.0 * std::f32::consts::TAU) * (85.0 + 60.0 * random.f32());
        let (width, height) = (7.0 + 7.0 * random.f32(), 18.0 + 38.0 * random.f32().powi(2));
        city.light([at.x, 0.5 * height, at.y], [width, height, width], LinearRgba::rgb(0.008, 0.01, 0.035));
        let color = [TEAM_COLORS[usize::from(at.y < 0.0)], LinearRgba::rgb(1.0, 0.7, 0.4)][random.usize(..2)];
        for _ in 0..7 {
            let (level, part) = (10.0 + (height - 11.0) * random.f32(), width * (0.15 + 0.4 * random.f32()));
            let aside = (width - part) * (random.f32() - 0.5) * 0.9;
            city.light([at.x + aside, level, at.y], [part, 0.35, width + 0.2], color * 1.6);
            city.light([at.x, level, at.y + aside], [width + 0.2, 0.35, part], color * 1.6);
        }
    }
    let root = commands.spawn(Transform::default()).id();
    city.finish(&mut meshes).spawn(&mut commands, &paints, root);
}

fn dress_blocks(
    mut commands: Commands,
    blocks: Query<(Entity, &Block, &Transform, &Solid)>,
    paints: Res<Paints>,
    mut images: ResMut<Assets<Image>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut meshes: ResMut<Assets<Mesh>>,
) {
    let panels = images.add(panel_texture());
    let colors = [grey(0.11), grey(0.26), grey(0.06), grey(0.34), LinearRgba::rgb(0.62, 0.4, 0.08)];
    let paint = colors.map(|color| {
        let base_color_texture = Some(panels.clone());
        materials.add(StandardMaterial {
            base_color: color.into(),
            base_color_texture,
            perceptual_roughness: 0.55,
            ..default()
        })
    });
    let mut trim = Sketch::default();
    for (entity, &block, transform, &Solid(size)) in &blocks {
        commands.entity(entity).insert(MeshMaterial3d(paint[block as usize].clone()));
        let at = transform.translation;
        let color =
            if at.z.abs() < 5.5 { LinearRgba::rgb(0.75, 0.45, 1.0) } else { TEAM_COLORS[usize::from(at.z < 0.0)] };
        let band = |trim: &mut Sketch, below_top: f32, height: f32, color: LinearRgba| {
            trim.light(at + Vec3::Y * (0.5 * size.y - below_top), (size + 0.02).with_y(height), color);
        };
        match block {
            Block::Floor => {}
            Block::Wall => band(&mut trim, 0.3, 0.09, color * 5.0),
            Block::Deck => band(&mut trim, 0.1, 0.04, color * 3.5),
            Block::Crate => band(&mut trim, 0.5 * size.y, 0.16, grey(0.015)),
            Block::Pillar => {
                trim.light(at, [size.x + 0.02, 0.75 * size.y, 0.09], color * 6.0);
                trim.light(at, [0.09, 0.75 * size.y, size.z + 0.02], color * 6.0);
            }
        }
    }
    for (team, color) in TEAM_COLORS.into_iter().enumerate() {
        let mut line = |at: [f32; 3], size: [f32; 3]| _ = trim.light(for_team(team, at.into()), size, color * 2.5);
        line([0.0, 0.0, 9.0], [2.0 * REACH.x, 0.01, 0.08]);
        line([0.0, 2.8, REACH.y], [9.0, 1.1, 0.04]);
        for side in [-1.0, 1.0] {
            line([2.0 * side, 0.0, 7.3], [0.08, 0.01, 3.4]);
            line([5.0 * side, 0.0, 17.5], [0.08, 0.01, 17.0]);
        }
    }
    let root = commands.spawn(Transform::default()).id();
    trim.finish(&mut meshes).spawn(&mut commands, &paints, root);
}

/// A plate with seams and rivets, and every smaller size of it so that far floors do not shimmer.
fn panel_texture() -> Image {
    const SIZE: usize = 128;
    let mut random = fastrand::Rng::with_seed(2);
    let mut level: Vec<f32> = (0..SIZE * SIZE)
        .map(|index| {
            let [x, y] = [index % SIZE, index / SIZE].map(|at| at.min(SIZE - 1 - at));
            let shade = match x.min(y) {
                0 => 0.35,
                1 | 2 => 1.0,
                _ if x.abs_diff(10) < 2 && y.abs_diff(10) < 2 => 0.55,
                inset if inset > 20 => 0.8,
                _ => 0.87,
            };
            shade - 0.04 * random.f32()
        })
        .collect();
    let (mut data, mut size) = (Vec::new(), SIZE);
    while size > 0 {
        data.extend(level.iter().flat_map(|shade| [shade, shade, shade, &1.0].map(|part| (part * 255.0) as u8)));
        size /= 2;
        let four = |index: usize| {
            [0, 1, 2 * size, 2 * size + 1].map(|step| level[index / size * 4 * size + index % size * 2 + step])
        };
        level = (0..size * size).map(|index| four(index).iter().sum::<f32>() / 4.0).collect();
    }
    let extent = Extent3d { width: SIZE as u32, height: SIZE as u32, depth_or_array_layers: 1 };
    let mut image =
        Image::new_uninit(extent, TextureDimension::D2, TextureFormat::Rgba8UnormSrgb, RenderAssetUsages::default());
    let mut sampler = ImageSamplerDescriptor::linear();
    sampler.set_address_mode(ImageAddressMode::Repeat);
    (image.data, image.sampler) = (Some(data), ImageSampler::Descriptor(sampler));
    image.texture_descriptor.mip_level_count = SIZE.ilog2() + 1;
    image
}
