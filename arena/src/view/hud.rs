//! The crosshair, the hit marker, health, ammunition, the score and the kill feed.

use std::collections::VecDeque;

use bevy::prelude::*;
use bevy::text::FontSize;
use bevy::window::CursorOptions;
use bevy_tracerline::{Gun, Life, LocalPlayer, Lock, ShotEffect, Zone};

use super::controls::Intent;
use super::{OVERCHARGE_COLOR, TEAM_COLORS};
use crate::game::TEAM_NAMES;
use crate::game::protocol::{Fighter, Health, Kill, Loadout, Score};
use crate::game::weapons::GUNS;
use crate::options::Options;

pub const BACKING: Color = Color::srgba(0.02, 0.02, 0.06, 0.7);
const DIM: Color = Color::srgb(0.55, 0.57, 0.68);
const FEED_ROWS: usize = 5;
const FEED_SECONDS: f32 = 6.0;

#[derive(Component, Clone, Copy)]
enum Label {
    Health,
    Ammunition,
    Slot(usize),
    Score(usize),
    Notice,
    /// The row, and the killer, the weapon or the victim.
    Feed(usize, usize),
}

#[derive(Component)]
struct HealthBar;

#[derive(Component)]
struct HitMarker;

#[derive(Component)]
struct Wound;

/// Newest first, each with when it came.
#[derive(Resource, Default)]
struct Feed(VecDeque<(f32, Kill)>);

pub fn plugin(app: &mut App) {
    app.init_resource::<Feed>()
        .add_systems(Startup, spawn)
        .add_systems(Update, (scale, (read_kills, write_labels).chain(), mark_hits, show_health));
}

pub fn text(size: f32) -> impl Bundle {
    (Text::default(), TextFont { font_size: FontSize::Px(size), ..default() })
}

/// A column that is pinned by these margins from the window's edges.
pub fn pinned(edges: UiRect, align_items: AlignItems) -> Node {
    let UiRect { left, right, top, bottom } = edges;
    let (position_type, flex_direction) = (PositionType::Absolute, FlexDirection::Column);
    Node { position_type, flex_direction, align_items, left, right, top, bottom, row_gap: px(4), ..default() }
}

pub const FREE: UiRect = UiRect::all(Val::Auto);

fn plate() -> impl Bundle {
    let (padding, border_radius) = (UiRect::axes(px(12), px(5)), BorderRadius::all(px(4)));
    (Node { padding, border_radius, column_gap: px(16), ..default() }, BackgroundColor(BACKING))
}

fn spawn(mut commands: Commands) {
    commands.spawn((Wound, pinned(UiRect::all(px(0)), AlignItems::Center), BackgroundColor(Color::NONE)));
    let centre = UiRect { left: percent(50), top: percent(50), ..FREE };
    for quarter in 0..4 {
        let bar = |degrees: f32, gap: f32, length: f32| {
            let rotation = Rot2::degrees(degrees + 90.0 * quarter as f32);
            let at = rotation * Vec2::X * (gap + 0.5 * length) - Vec2::new(0.5 * length, 1.0);
            let node = Node { width: px(length), height: px(2), ..pinned(centre, AlignItems::Center) };
            (node, UiTransform { translation: Val2::px(at.x, at.y), rotation, ..default() })
        };
        commands.spawn((bar(0.0, 4.0, 7.0), BackgroundColor(Color::WHITE)));
        commands.spawn((bar(45.0, 10.0, 11.0), BackgroundColor(Color::NONE), HitMarker));
    }
    let across = |top: Val| pinned(UiRect { left: px(0), right: px(0), top, ..FREE }, AlignItems::Center);
    commands.spawn((
        across(px(12)),
        children![(plate(), children![(Label::Score(0), text(22.0)), (Label::Score(1), text(22.0))])],
    ));
    commands.spawn((across(percent(62)), children![(Label::Notice, text(20.0), TextShadow::default())]));
    commands.spawn((
        pinned(UiRect { left: px(20), bottom: px(20), ..FREE }, AlignItems::Start),
        children![
            (Label::Health, text(38.0)),
            (
                Node { width: px(240), height: px(12), padding: UiRect::all(px(2)), ..default() },
                BackgroundColor(BACKING),
                children![(HealthBar, Node::default(), BackgroundColor(Color::WHITE))],
            ),
        ],
    ));
    commands.spawn(pinned(UiRect { right: px(20), bottom: px(20), ..FREE }, AlignItems::End)).with_children(|corner| {
        corner.spawn((Label::Ammunition, text(38.0)));
        corner
            .spawn(plate())
            .with_children(|row| (0..GUNS.len()).for_each(|gun| _ = row.spawn((Label::Slot(gun), text(14.0)))));
    });
    commands.spawn(pinned(UiRect { right: px(12), top: px(12), ..FREE }, AlignItems::End)).with_children(|feed| {
        for row in 0..FEED_ROWS {
            feed.spawn((Node::default(), BackgroundColor(BACKING)))
                .with_children(|line| (0..3).for_each(|part| _ = line.spawn((Label::Feed(row, part), text(15.0)))));
        }
    });
}

fn scale(window: Single<&Window>, mut scale: ResMut<UiScale>) {
    let wanted = (window.height() / 720.0).max(0.75);
    if scale.0 != wanted {
        scale.0 = wanted;
    }
}

fn read_kills(mut feed: ResMut<Feed>, mut kills: MessageReader<Kill>, time: Res<Time>) {
    kills.read().for_each(|kill| feed.0.push_front((time.elapsed_secs(), kill.clone())));
    feed.0.truncate(FEED_ROWS);
    feed.0.retain(|(came, _)| time.elapsed_secs() < came + FEED_SECONDS);
}

fn write_labels(
    mut labels: Query<(&Label, &mut Text, &mut TextColor)>,
    player: Option<Single<(&Health, &Loadout, &Life), With<LocalPlayer>>>,
    score: Option<Single<&Score>>,
    cursor: Single<&CursorOptions>,
    (guns, fighters): (Query<&Gun, With<LocalPlayer>>, Query<&Fighter>),
    (intent, feed, options): (Res<Intent>, Res<Feed>, Res<Options>),
) {
    let (gun, player) = (usize::from(intent.input.gun), player.map(|player| *player));
    let team_color = |team: usize| Color::from(TEAM_COLORS[team % 2].mix(&LinearRgba::WHITE, 0.12));
    let locked = guns.iter().find_map(|gun| match gun.lock {
        Some(Lock::Actor(enemy)) => fighters.get(enemy).ok(),
        _ => None,
    });
    for (&label, mut text, mut color) in &mut labels {
        let (words, tint) = match (label, player) {
            (Label::Notice, None) => ("Connecting".into(), Color::WHITE),
            (Label::Notice, Some((.., life))) if !life.is_alive() => ("Down. Respawning".into(), Color::WHITE),
            (Label::Notice, _) if cursor.visible && !options.autopilot => ("Click to play".into(), Color::WHITE),
            (Label::Notice, _) if let Some(enemy) = locked => {
                (format!("LOCKED {}", enemy.name), team_color(enemy.team))
            }
            (Label::Notice, Some((_, loadout, _))) if loadout.overcharged => {
                ("OVERCHARGE".into(), OVERCHARGE_COLOR.into())
            }
            (Label::Health, Some((health, ..))) => (health.0.to_string(), Color::WHITE),
            (Label::Ammunition, Some((_, loadout, _))) if loadout.reloading => ("reloading".into(), DIM),
            (Label::Ammunition, Some((_, loadout, _))) => {
                (format!("{}/{}", loadout.rounds[gun], GUNS[gun].magazine), Color::WHITE)
            }
            (Label::Slot(slot), _) => {
                (format!("{} {}", slot + 1, GUNS[slot].name), if slot == gun { Color::WHITE } else { DIM })
            }
            (Label::Score(team), _) => {
                (format!("{} {}", TEAM_NAMES[team], score.as_ref().map_or(0, |score| score.0[team])), team_color(team))
            }
            (Label::Feed(row, part), _) => match (feed.0.get(row).map(|(_, kill)| kill), part) {
                (Some(Kill { killer: Some(who), .. }), 0) | (Some(Kill { victim: who, .. }), 2) => {
                    (format!(" {} ", who.name), team_color(who.team))
                }
                (Some(kill), 1) => {
                    (format!("[{}{}]", kill.weapon, if kill.headshot { ", head" } else { "" }), Color::WHITE)
                }
                _ => default(),
            },
            _ => default(),
        };
        text.set_if_neq(Text(words));
        color.set_if_neq(TextColor(tint));
    }
}

/// Only the server's word lights the marker, never a predicted impact.
fn mark_hits(
    mut bars: Query<&mut BackgroundColor, With<HitMarker>>,
    mut effects: MessageReader<ShotEffect>,
    time: Res<Time>,
) {
    let confirmed = effects.read().filter_map(|effect| match effect {
        ShotEffect::Confirm { zone, .. } => Some(*zone == Zone::named("head")),
        _ => None,
    });
    let fresh = confirmed.max().map(|head| if head { Color::srgb(1.0, 0.2, 0.15) } else { Color::WHITE });
    for mut bar in &mut bars {
        bar.0 = fresh.unwrap_or(bar.0.with_alpha((bar.0.alpha() - 4.0 * time.delta_secs()).max(0.0)));
    }
}

fn show_health(
    health: Single<&Health, With<LocalPlayer>>,
    mut bar: Single<&mut Node, With<HealthBar>>,
    mut wound: Single<&mut BackgroundColor, With<Wound>>,
    time: Res<Time>,
    mut before: Local<u8>,
) {
    let lost = std::mem::replace(&mut *before, health.0).saturating_sub(health.0);
    let alpha = (wound.0.alpha() - 0.2 * time.delta_secs()).max(0.0) + f32::from(lost) * 0.002;
    wound.0 = Color::srgba(0.9, 0.05, 0.05, alpha.min(0.06));
    bar.reborrow().map_unchanged(|bar| &mut bar.width).set_if_neq(percent(health.0));
}
