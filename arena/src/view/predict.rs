//! Moves the player's own fighter at once, and replays its inputs when the server corrects it.

use std::collections::VecDeque;

use bevy::prelude::*;
use bevy_tracerline::{Life, LocalPlayer, TracerlineSystems};

use super::Frame;
use super::controls::{Intent, ReadControls};
use crate::game::body::animate;
use crate::game::movement::{Body, Input, Obstacles, STEEPEST_PITCH};
use crate::game::protocol::{Correction, Inputs, MOST_INPUTS};

/// How fast the picture catches up with a correction, as the rate of a decay.
const EASING: f32 = 12.0;

#[derive(Resource, Default)]
struct Prediction {
    /// The newest from the server.
    correction: Option<Correction>,
    /// The inputs that the server has not used yet, and the number of the last.
    pending: VecDeque<Input>,
    newest: u32,
    body: Body,
    previous_feet: Vec3,
    /// How far the picture is from the prediction.
    error: Vec3,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Prediction>()
        .add_systems(PreUpdate, reconcile.after(TracerlineSystems::Interpolate).after(ReadControls))
        .add_systems(FixedUpdate, step)
        .add_systems(Update, (send, place, animate).chain().in_set(Frame::Place));
}

fn reconcile(
    mut prediction: ResMut<Prediction>,
    mut corrections: MessageReader<Correction>,
    mut intent: ResMut<Intent>,
    life: Single<&Life, With<LocalPlayer>>,
    obstacles: Res<Obstacles>,
) {
    let known = prediction.correction;
    let fresh = corrections.read().filter(|new| known.is_none_or(|known| new.serial > known.serial));
    let Some(&correction) = fresh.max_by_key(|new| new.serial) else { return };
    let Prediction { pending, newest, body, previous_feet, error, .. } = &mut *prediction;
    pending.drain(..pending.len().saturating_sub(newest.saturating_sub(correction.used) as usize));
    let predicted = std::mem::replace(body, correction.body).feet;
    pending.iter().filter(|_| life.is_alive()).for_each(|input| body.step(input, &obstacles));
    if known.is_some_and(|known| known.life == correction.life) {
        *previous_feet += body.feet - predicted;
        *error += predicted - body.feet;
    } else {
        (*previous_feet, *error) = (body.feet, Vec3::ZERO);
        (intent.input.yaw, intent.input.pitch) = (crate::game::body::angles(-body.feet).x, 0.0);
    }
    prediction.correction = Some(correction);
}

fn step(
    mut prediction: ResMut<Prediction>,
    mut intent: ResMut<Intent>,
    life: Single<&Life, With<LocalPlayer>>,
    obstacles: Res<Obstacles>,
) {
    if prediction.correction.is_none() {
        return;
    }
    let input = intent.input;
    (intent.input.jump, intent.input.reload) = (false, false);
    prediction.previous_feet = prediction.body.feet;
    if life.is_alive() {
        prediction.body.step(&input, &obstacles);
    }
    if prediction.pending.len() == MOST_INPUTS {
        prediction.pending.pop_front();
    }
    prediction.pending.push_back(input);
    prediction.newest += 1;
}

fn send(prediction: Res<Prediction>, mut out: MessageWriter<Inputs>, mut sent: Local<u32>) {
    // Every second tick, as the server sends.
    if prediction.newest >= *sent + 2 {
        *sent = prediction.newest;
        out.write(Inputs { newest: prediction.newest, inputs: prediction.pending.iter().copied().collect() });
    }
}

fn place(
    mut commands: Commands,
    mut prediction: ResMut<Prediction>,
    intent: Res<Intent>,
    player: Single<Entity, With<LocalPlayer>>,
    (time, fixed): (Res<Time>, Res<Time<Fixed>>),
) {
    if prediction.correction.is_some() {
        prediction.error.smooth_nudge(&Vec3::ZERO, EASING, time.delta_secs());
        let feet = prediction.previous_feet.lerp(prediction.body.feet, fixed.overstep_fraction()) + prediction.error;
        let pitch = (intent.input.pitch + intent.recoil).min(STEEPEST_PITCH);
        commands.entity(*player).try_insert(Body { feet, yaw: intent.input.yaw, pitch, ..prediction.body });
    }
}
