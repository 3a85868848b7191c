//! Gizmos that set what the server did beside what this client drew.

use std::collections::VecDeque;

use bevy::color::palettes::css;
use bevy::prelude::*;

use crate::evidence::{Evidence, Mark, aimed_at};
use crate::hitbox::Form;
use crate::plugin::SharedPlugin;
use crate::{ActorNumber, ShotEffect, TracerlineClient, TracerlineSystems};

/// The most marks of each side. Beyond this, the oldest go.
const MOST_MARKS: usize = 512;

/// Draws the [`Overlay`]. It does nothing in an app that has no gizmos.
#[derive(Clone, Copy, Debug, Default)]
pub struct TracerlineOverlayPlugin;

/// For this player's shots: the server's rays and rewound hitboxes in red, and in green the tracers and hitboxes that
/// this client drew. A remote server sends its side only for a player that it has marked as `Inspected`.
#[derive(Resource, Clone, Debug)]
pub struct Overlay {
    /// Off by default.
    pub enabled: bool,
    /// How long a mark stays, in virtual seconds. Default 2.
    pub seconds: f64,
    /// The server's and the client's, each with when it came.
    marks: [VecDeque<(f64, Mark)>; 2],
}

impl Default for Overlay {
    fn default() -> Self {
        Self { enabled: false, seconds: 2.0, marks: default() }
    }
}

/// The overlay's gizmo group, for its line width and depth bias.
#[derive(Clone, Copy, Debug, Default, Reflect, GizmoConfigGroup)]
#[reflect(no_auto_register)]
pub struct OverlayGizmos;

impl Plugin for TracerlineOverlayPlugin {
    fn build(&self, app: &mut App) {
        SharedPlugin::add_to(app);
        app.init_resource::<Overlay>();
    }

    fn finish(&self, app: &mut App) {
        if app.world().contains_resource::<GizmoConfigStore>() && app.world().contains_resource::<TracerlineClient>() {
            app.insert_gizmo_config(OverlayGizmos, GizmoConfig { depth_bias: -0.02, ..default() })
                .add_systems(PostUpdate, (collect, draw).chain().in_set(TracerlineSystems::Draw));
            #[cfg(feature = "server")]
            app.add_systems(Update, inspect_host);
        }
    }
}

#[cfg(feature = "server")]
fn inspect_host(
    mut commands: Commands,
    overlay: Res<Overlay>,
    players: Query<(Entity, Has<crate::Inspected>), With<crate::LocalPlayer>>,
) {
    for (player, inspected) in &players {
        match (overlay.enabled, inspected) {
            (true, false) => _ = commands.entity(player).try_insert(crate::Inspected),
            (false, true) => _ = commands.entity(player).try_remove::<crate::Inspected>(),
            _ => {}
        }
    }
}

fn collect(
    mut overlay: ResMut<Overlay>,
    client: Res<TracerlineClient>,
    time: Res<Time>,
    mut evidence: MessageReader<Evidence>,
    mut effects: MessageReader<ShotEffect>,
    numbers: Query<&ActorNumber>,
) {
    let (now, Overlay { enabled, seconds, marks: [server, drawn] }) = (time.elapsed_secs_f64(), &mut *overlay);
    for marks in [&mut *server, &mut *drawn] {
        marks.retain(|&(came, _)| *enabled && now < came + *seconds);
    }
    let Some(own) = client.core().and_then(|core| core.id()).filter(|_| *enabled) else {
        evidence.clear();
        return effects.clear();
    };
    server.extend(evidence.read().flat_map(|evidence| &evidence.0).map(|&mark| (now, mark)));
    let tracers = client.tracers().iter().filter(|tracer| tracer.own);
    drawn.extend(tracers.map(|tracer| (now, Mark::Ray(tracer.tail.into(), tracer.head.into()))));
    for effect in effects.read() {
        let target = match *effect {
            ShotEffect::Muzzle { source, direction, .. } if source.shot.shooter == own => {
                client.poses.get(own).and_then(|pose| aimed_at(&client.poses, own, pose.eye, direction))
            }
            ShotEffect::Impact(impact) if impact.source.shot.shooter == own => {
                let number = impact.struck.and_then(|struck| numbers.get(struck).ok());
                number.and_then(|number| client.poses.get(number.id()))
            }
            _ => None,
        };
        drawn
            .extend(target.into_iter().flat_map(|pose| client.poses.forms(pose)).map(|form| (now, Mark::Hitbox(form))));
    }
    for marks in [server, drawn] {
        marks.drain(..marks.len().saturating_sub(MOST_MARKS));
    }
}

fn draw(overlay: Res<Overlay>, time: Res<Time>, mut gizmos: Gizmos<OverlayGizmos>) {
    // The server's are a little larger, so that both are seen where they agree.
    for (marks, (color, margin)) in overlay.marks.iter().zip([(css::RED, 0.015), (css::LIME, 0.0)]) {
        for &(came, mark) in marks {
            let color = color.with_alpha(1.0 - ((time.elapsed_secs_f64() - came) / overlay.seconds) as f32);
            match mark {
                Mark::Ray(from, to) => gizmos.line(from, to, color),
                Mark::Hitbox(Form::Capsule { a, b, radius }) => {
                    let along = Quat::from_rotation_arc(Vec3::Y, (b - a).normalize_or(Vec3::Y));
                    let capsule = Capsule3d::new(radius + margin, a.distance(b));
                    gizmos.primitive_3d(&capsule, Isometry3d::new(a.midpoint(b), along), color).resolution(4);
                }
                Mark::Hitbox(Form::Cuboid { center, half, rotation }) => {
                    gizmos.cube(Transform { translation: center, rotation, scale: 2.0 * (half + margin) }, color);
                }
            }
        }
    }
}
