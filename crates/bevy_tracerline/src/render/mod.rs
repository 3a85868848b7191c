//! Draws what the client flies. Tracers, flashes, sparks and decals are quads in three meshes, with no entity each.

mod atlas;
mod batch;
mod bullets;
mod decals;
mod looks;
mod overlay;
mod particles;

use bevy::asset::AssetEventSystems;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

pub use bullets::{BulletReset, PooledBullet};
pub use looks::{Burst, Decal, DecalShape, Looks, WeaponLook};
pub use overlay::{Overlay, OverlayGizmos, TracerlineOverlayPlugin};

use crate::plugin::SharedPlugin;
use crate::space::Places;
use crate::{ShotEffect, TracerlineClient, TracerlineSystems, Viewer, WeaponTable};
use batch::{Batches, Layer, Lens};
use decals::{Anchors, Decals};
use particles::Particles;

/// Draws tracers and their effects as [`Looks`] says, and lends out [`PooledBullet`]s.
///
/// It does nothing in an app that lacks meshes, images or 3D materials, such as a headless server.
#[derive(Clone, Copy, Debug)]
pub struct TracerlineRenderPlugin {
    /// Flashes, sparks and puffs that are drawn at once. Beyond this, the oldest make room. Default 4,096.
    pub particles: usize,
    /// The same for decals. Default 512.
    pub decals: usize,
    #[doc(hidden)]
    pub __non_exhaustive: (),
}

impl Default for TracerlineRenderPlugin {
    fn default() -> Self {
        Self { particles: 4096, decals: 512, __non_exhaustive: () }
    }
}

impl Plugin for TracerlineRenderPlugin {
    fn build(&self, app: &mut App) {
        SharedPlugin::add_to(app);
        app.init_resource::<Looks>().insert_resource(EffectPools {
            particles: Particles::new(self.particles),
            decals: Decals::new(self.decals),
        });
    }

    fn finish(&self, app: &mut App) {
        let world = app.world();
        if world.contains_resource::<Assets<StandardMaterial>>()
            && world.contains_resource::<Assets<Image>>()
            && world.contains_resource::<Assets<Mesh>>()
            && world.contains_resource::<TracerlineClient>()
        {
            // A mesh that changes after its asset events is drawn a frame late.
            app.init_resource::<Batches>().add_systems(
                PostUpdate,
                (bullets::lend, start_effects, draw).chain().before(AssetEventSystems).in_set(TracerlineSystems::Draw),
            );
        }
    }
}

/// The fixed pools of particles and decals.
#[derive(Resource, Debug)]
pub struct EffectPools {
    particles: Particles,
    decals: Decals,
}

impl EffectPools {
    /// Shows a burst of the game's own, such as the shards of a window. Its decal is not drawn.
    pub fn burst(&mut self, burst: &Burst, at: Vec3, normal: Vec3) {
        self.particles.burst(burst, at, normal, None);
    }

    /// How many particles are in use, and of how many.
    pub fn particles(&self) -> (usize, usize) {
        self.particles.usage()
    }

    /// How many decals are in use, and of how many.
    pub fn decals(&self) -> (usize, usize) {
        self.decals.usage()
    }
}

fn start_effects(
    mut effects: MessageReader<ShotEffect>,
    mut pools: ResMut<EffectPools>,
    (looks, table, time): (Res<Looks>, Res<WeaponTable>, Res<Time>),
    anchors: Anchors,
) {
    let EffectPools { particles, decals } = &mut *pools;
    // Aged first, so that whatever starts now is seen at least once, however long the frame.
    particles.age(time.delta_secs());
    decals.age(time.delta_secs(), &anchors);
    for effect in effects.read() {
        match *effect {
            ShotEffect::Muzzle { source, at, direction, .. } => {
                particles.flash(&looks.of(&table, &source), at, direction);
            }
            ShotEffect::Impact(impact) => {
                let burst = looks.impacts.get(&impact.cue).unwrap_or(&looks.default_impact);
                particles.burst(burst, impact.at, impact.normal, Some(impact.source));
                burst.decal.iter().for_each(|decal| decals.add(decal, &impact, &anchors));
            }
            ShotEffect::Blast { source, at, .. } => {
                particles.burst(&looks.of(&table, &source).blast, at, Vec3::ZERO, Some(source));
            }
            ShotEffect::Retract { source, at, .. } => {
                particles.retract(&source, at);
                decals.retract(&source, at);
            }
            _ => {}
        }
    }
}

#[derive(SystemParam)]
struct Cameras<'w, 's> {
    cameras: Query<'w, 's, (Entity, &'static Camera, Has<Viewer>), With<Camera3d>>,
    places: Places<'w, 's>,
}

fn draw(
    client: Res<TracerlineClient>,
    mut pools: ResMut<EffectPools>,
    (looks, table, time): (Res<Looks>, Res<WeaponTable>, Res<Time>),
    cameras: Cameras,
    anchors: Anchors,
    mut batches: ResMut<Batches>,
    mut meshes: ResMut<Assets<Mesh>>,
) {
    let camera = cameras.cameras.iter().filter(|(_, camera, _)| camera.is_active).min_by_key(|&(.., viewer)| !viewer);
    let lens = Lens::new(camera.and_then(|(entity, ..)| cameras.places.of(entity)).unwrap_or_default());
    pools.particles.draw(&lens, &mut batches);
    pools.decals.draw(&anchors, batches.layer(Layer::Decals));
    for tracer in client.tracers() {
        let look = looks.of(&table, &tracer.source);
        let head = Vec3::from(tracer.head);
        let tail = head.move_towards(tracer.tail.into(), look.length);
        batches.layer(Layer::Glow).streak(&lens, tail, head, look.width, look.color);
        if look.linger > 0.0 && time.delta_secs() > 0.0 {
            pools.particles.afterglow(&look, tail, head);
        }
    }
    batches.upload(&mut meshes);
}
