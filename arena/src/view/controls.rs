//! Mouse and keyboard, and the trigger.

use bevy::input::InputSystems;
use bevy::input::mouse::{AccumulatedMouseMotion, AccumulatedMouseScroll};
use bevy::prelude::*;
use bevy::window::{CursorGrabMode, CursorOptions};
use bevy_tracerline::{Gun, LocalPlayer};

use super::Frame;
use crate::game::movement::{Input, STEEPEST_PITCH};
use crate::game::protocol::Loadout;
use crate::game::weapons::{GUNS, OVERCHARGE, SWITCH_SECONDS};

/// Radians for each count of the mouse.
const SENSITIVITY: f32 = 0.0022;

/// What the player wants. A tap stays set until it has been used, so none is lost between ticks.
#[derive(Resource, Default)]
pub struct Intent {
    pub input: Input,
    pub trigger_held: bool,
    pub trigger_tapped: bool,
    pub third_person: bool,
    /// Radians of pitch that recoil has added, and will give back.
    pub recoil: f32,
}

/// Reads the devices, before the frame's fixed ticks.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ReadControls;

pub fn plugin(app: &mut App) {
    app.init_resource::<Intent>()
        .add_systems(PreUpdate, (mouse, keys).after(InputSystems).in_set(ReadControls))
        .add_systems(Update, pull_trigger.in_set(Frame::Aim));
}

fn mouse(
    mut intent: ResMut<Intent>,
    (window, mut cursor): (Single<&Window>, Single<&mut CursorOptions>),
    (buttons, keys): (Res<ButtonInput<MouseButton>>, Res<ButtonInput<KeyCode>>),
    (motion, scroll): (Res<AccumulatedMouseMotion>, Res<AccumulatedMouseScroll>),
) {
    let (clicked, captured) = (buttons.just_pressed(MouseButton::Left), !cursor.visible);
    if captured && (keys.just_pressed(KeyCode::Escape) || !window.focused) {
        (cursor.grab_mode, cursor.visible) = (CursorGrabMode::None, true);
    } else if clicked && !captured {
        (cursor.grab_mode, cursor.visible) = (CursorGrabMode::Locked, false);
    }
    intent.trigger_held = captured && buttons.pressed(MouseButton::Left);
    intent.trigger_tapped |= captured && clicked;
    if captured {
        let input = &mut intent.input;
        input.yaw = (input.yaw - motion.delta.x * SENSITIVITY) % std::f32::consts::TAU;
        input.pitch = (input.pitch - motion.delta.y * SENSITIVITY).clamp(-STEEPEST_PITCH, STEEPEST_PITCH);
        if scroll.delta.y != 0.0 {
            input.gun = (input.gun + if scroll.delta.y < 0.0 { 1 } else { GUNS.len() as u8 - 1 }) % GUNS.len() as u8;
        }
    }
}

fn keys(mut intent: ResMut<Intent>, keys: Res<ButtonInput<KeyCode>>) {
    let axis = |plus: KeyCode, minus: KeyCode| i8::from(keys.pressed(plus)) - i8::from(keys.pressed(minus));
    intent.input.walk = [axis(KeyCode::KeyD, KeyCode::KeyA), axis(KeyCode::KeyW, KeyCode::KeyS)];
    intent.input.jump |= keys.just_pressed(KeyCode::Space) || keys.pressed(KeyCode::Space);
    intent.input.reload |= keys.just_pressed(KeyCode::KeyR);
    intent.third_person ^= keys.just_pressed(KeyCode::KeyV);
    let digits = [KeyCode::Digit1, KeyCode::Digit2, KeyCode::Digit3, KeyCode::Digit4, KeyCode::Digit5, KeyCode::Digit6];
    if let Some(gun) = digits.into_iter().position(|digit| keys.just_pressed(digit)) {
        intent.input.gun = gun as u8;
    }
}

/// All that a game does to fire: the plugin keeps the rate, predicts the shot and asks the server.
fn pull_trigger(
    mut intent: ResMut<Intent>,
    player: Single<(&mut Gun, &Loadout), With<LocalPlayer>>,
    time: Res<Time>,
    mut switching: Local<f32>,
) {
    let ((mut gun, loadout), index) = (player.into_inner(), usize::from(intent.input.gun));
    *switching -= time.delta_secs();
    if gun.weapon != GUNS[index].name {
        (gun.weapon, *switching) = (GUNS[index].name.into(), SWITCH_SECONDS);
    }
    let ready = *switching <= 0.0 && loadout.can_fire(index);
    gun.style = loadout.overcharged.then_some(OVERCHARGE);
    gun.held = ready && intent.trigger_held;
    if std::mem::take(&mut intent.trigger_tapped) && ready {
        gun.pull();
    }
}
