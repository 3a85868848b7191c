//! The ways of drawing other fighters. The server can rebuild only the first, so the others need claims.

use bevy::prelude::*;
use bevy_tracerline::{Life, LocalPlayer, OwnSmoothing, SentPoses, ViewTime};

use super::Frame;
use crate::game::protocol::Fighter;

/// How fast a smoothed fighter closes on its newest pose, as a rate of decay.
const SMOOTHING: f32 = 30.0;
/// An extrapolated fighter is drawn so many seconds after the view time, and at most that far beyond its newest pose.
const LOOK_AHEAD: f64 = 0.1;
/// A fighter that is further than this from its goal has respawned, in metres.
const JUMP: f32 = 4.0;

#[derive(Resource, Clone, Copy, Default, PartialEq, Eq)]
pub enum Drawing {
    #[default]
    Interpolated,
    Smoothed,
    Extrapolated,
}

impl Drawing {
    pub fn next(self) -> Self {
        match self {
            Self::Interpolated => Self::Smoothed,
            Self::Smoothed => Self::Extrapolated,
            Self::Extrapolated => Self::Interpolated,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Interpolated => "interpolated",
            Self::Smoothed => "smoothed",
            Self::Extrapolated => "extrapolated",
        }
    }
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Drawing>().add_systems(Update, (mark, place).chain().before(Frame::Place));
}

fn mark(mut commands: Commands, drawing: Res<Drawing>, fighters: Query<(Entity, Has<OwnSmoothing>), With<Fighter>>) {
    for (fighter, marked) in &fighters {
        match (marked, *drawing) {
            (true, Drawing::Interpolated) => _ = commands.entity(fighter).try_remove::<OwnSmoothing>(),
            (false, Drawing::Smoothed | Drawing::Extrapolated) => _ = commands.entity(fighter).try_insert(OwnSmoothing),
            _ => {}
        }
    }
}

fn place(
    mut fighters: Query<(&mut Transform, &SentPoses, &Life), (With<OwnSmoothing>, Without<LocalPlayer>)>,
    (drawing, view, time): (Res<Drawing>, Res<ViewTime>, Res<Time>),
) {
    for (mut transform, sent, life) in &mut fighters {
        let mut poses = sent.iter().rev().filter(|pose| pose.life == *life);
        let Some(newest) = poses.next() else { continue };
        if *drawing == Drawing::Smoothed && transform.translation.distance(newest.translation) < JUMP {
            transform.translation.smooth_nudge(&newest.translation, SMOOTHING, time.delta_secs());
            transform.rotation.smooth_nudge(&newest.rotation, SMOOTHING, time.delta_secs());
            continue;
        }
        let velocity = poses.next().map_or(Vec3::ZERO, |before| {
            (newest.translation - before.translation) / (newest.time - before.time) as f32
        });
        let beyond = view.get().map_or(0.0, |now| (now + LOOK_AHEAD - newest.time).min(LOOK_AHEAD));
        (transform.translation, transform.rotation) = (newest.translation + velocity * beyond as f32, newest.rotation);
    }
}
