//! Plays for the player, by what its own screen shows.

use bevy::prelude::*;
use bevy_tracerline::{LevelRays, Life, LocalPlayer, TracerlineSystems};

use super::controls::{Intent, ReadControls};
use crate::game::body::{CHEST, EYE, angles};
use crate::game::map::for_team;
use crate::game::movement::Body;
use crate::game::protocol::Fighter;
use crate::options::Options;

/// Where it makes its stand, in its own half.
const POST: Vec3 = Vec3::new(1.5, 0.0, 12.0);

pub fn plugin(app: &mut App) {
    if app.world().resource::<Options>().autopilot {
        app.add_systems(PreUpdate, play.after(ReadControls).after(TracerlineSystems::Interpolate));
    }
}

fn play(
    mut intent: ResMut<Intent>,
    player: Single<(&Body, &Fighter), With<LocalPlayer>>,
    others: Query<(&Transform, &Fighter, &Life)>,
    level: LevelRays,
) {
    let (body, own) = *player;
    let eye = body.feet + EYE;
    let enemies = others.iter().filter(|(_, other, life)| other.team != own.team && life.is_alive());
    let seen = enemies.map(|(enemy, ..)| enemy.translation + CHEST - eye).filter(|&offset| {
        Dir3::new_and_length(offset).is_ok_and(|(direction, length)| level.ray(eye, direction, length).is_none())
    });
    // The nearest, but for a liking for what lies towards the middle.
    let effort = |offset: &Vec3| offset.length() * (0.2 + offset.xz().angle_to(-eye.xz()).abs());
    let target = seen.min_by(|a, b| effort(a).total_cmp(&effort(b)));
    let look = angles(target.unwrap_or(-eye.with_y(0.0)));
    let way = Quat::from_rotation_y(-look.x) * (for_team(own.team, POST) - body.feet).with_y(0.0);
    (intent.input.yaw, intent.input.pitch, intent.trigger_held) = (look.x, look.y, target.is_some());
    intent.input.walk = if way.length() > 3.0 { [(way.x * 3.0) as i8, (way.z * -3.0) as i8] } else { [0, 0] };
}
