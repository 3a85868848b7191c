//! The keys that make the network worse or show the workings, and the corner panel of figures.

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use bevy_tracerline::tracerline::PoolSettings;
use bevy_tracerline::{EffectPools, LocalPlayer, Overlay, PooledBullet, ShotEffect, TracerlineClient, Traffic};

use super::drawing::Drawing;
use super::hud::{BACKING, FREE, pinned, text};
use crate::game::protocol::{Fighter, Wish};
use crate::net::lag::Lag;
use crate::options::Options;

/// In milliseconds and in percent.
const PINGS: [u16; 5] = [0, 50, 100, 200, 300];
const LOSSES: [u8; 4] = [0, 5, 15, 30];
/// Seconds. A tracer that takes this long to catch up has landed well before.
const NO_CATCH_UP: f64 = 60.0;
const REFRESH_SECONDS: f32 = 0.5;

#[derive(Resource, Default)]
struct Switches {
    ping: usize,
    loss: usize,
    no_rewind: bool,
    no_fast_forward: bool,
    claims: bool,
}

#[derive(Component)]
struct Figures;

#[derive(Component)]
struct Panel;

pub fn plugin(app: &mut App) {
    app.init_resource::<Switches>()
        .add_systems(Startup, spawn)
        .add_observer(greet)
        .add_systems(Update, (switch, write, fold).chain());
}

fn spawn(mut commands: Commands) {
    let corner = pinned(UiRect { left: px(12), top: px(12), ..FREE }, AlignItems::Start);
    let node = Node { padding: UiRect::all(px(9)), border_radius: BorderRadius::all(px(4)), ..corner };
    commands.spawn((
        Panel,
        node,
        BackgroundColor(BACKING),
        children![(Figures, text(13.0), TextColor(Color::srgb(0.8, 0.86, 0.95)))],
    ));
    let foot = pinned(UiRect { left: px(0), right: px(0), bottom: px(3), ..FREE }, AlignItems::Center);
    let help = "WASD move   Space jump   R reload   1-6 guns   X detonate   E barrier   V view   Tab panel   Esc frees the mouse";
    commands.spawn(foot).with_children(|foot| _ = foot.spawn(text(12.0)).insert(Text::new(help)));
}

/// The server has made this player's fighter, and so can be told of its wishes.
fn greet(
    _: On<Add, LocalPlayer>,
    (options, switches, overlay): (Res<Options>, Res<Switches>, Res<Overlay>),
    mut wishes: MessageWriter<Wish>,
) {
    wishes.write_batch([
        Wish::Name(options.name.clone()),
        Wish::Rewind(!switches.no_rewind),
        Wish::Overlay(overlay.enabled),
        Wish::Claims(switches.claims),
    ]);
}

fn switch(
    keys: Res<ButtonInput<KeyCode>>,
    (mut switches, mut drawing): (ResMut<Switches>, ResMut<Drawing>),
    (mut lag, mut overlay, mut client): (ResMut<Lag>, ResMut<Overlay>, ResMut<TracerlineClient>),
    mut wishes: MessageWriter<Wish>,
) -> Result {
    for key in keys.get_just_pressed() {
        match key {
            KeyCode::KeyP => switches.ping = (switches.ping + 1) % PINGS.len(),
            KeyCode::KeyL => switches.loss = (switches.loss + 1) % LOSSES.len(),
            KeyCode::KeyK => {
                switches.no_rewind ^= true;
                wishes.write(Wish::Rewind(!switches.no_rewind));
            }
            KeyCode::KeyF => {
                switches.no_fast_forward ^= true;
                client.set_catch_up(if switches.no_fast_forward {
                    NO_CATCH_UP
                } else {
                    PoolSettings::default().catch_up
                })?;
            }
            KeyCode::KeyO => {
                overlay.enabled ^= true;
                wishes.write(Wish::Overlay(overlay.enabled));
            }
            KeyCode::KeyC => {
                switches.claims ^= true;
                wishes.write(Wish::Claims(switches.claims));
            }
            KeyCode::KeyG => *drawing = drawing.next(),
            KeyCode::KeyB => _ = wishes.write(Wish::ToggleFirefight),
            _ => {}
        }
    }
    (lag.ping, lag.loss) = (f64::from(PINGS[switches.ping]) / 1000.0, f32::from(LOSSES[switches.loss]) / 100.0);
    Ok(())
}

fn fold(keys: Res<ButtonInput<KeyCode>>, mut panel: Single<&mut Visibility, With<Panel>>) {
    if keys.just_pressed(KeyCode::Tab) {
        panel.toggle_inherited_hidden();
    }
}

/// The counts when the panel was last written, and what has happened since.
#[derive(Default)]
struct Window {
    seconds: f32,
    frames: u32,
    bytes: [u64; 4],
    refused: usize,
}

fn write(
    mut figures: Single<&mut Text, With<Figures>>,
    (client, pools, traffic, lag): (Res<TracerlineClient>, Res<EffectPools>, Res<Traffic>, Res<Lag>),
    (switches, overlay, drawing, time): (Res<Switches>, Res<Overlay>, Res<Drawing>, Res<Time<Real>>),
    (models, fighters): (Query<&PooledBullet>, Query<(), (With<Fighter>, With<Remote>)>),
    mut effects: MessageReader<ShotEffect>,
    mut since: Local<Window>,
) {
    since.refused += effects.read().filter(|effect| matches!(effect, ShotEffect::Refuse { .. })).count();
    (since.seconds, since.frames) = (since.seconds + time.delta_secs(), since.frames + 1);
    let Some(pool) = client.core().map(|core| core.pool_counts()).filter(|_| since.seconds >= REFRESH_SECONDS) else {
        return;
    };
    let bytes = [traffic.received, traffic.sent, lag.received, lag.sent];
    let [shots_in, shots_out, all_in, all_out] =
        std::array::from_fn(|index| ((bytes[index] - since.bytes[index]) as f32 / since.seconds) as u32);
    let pair = |(used, all): (usize, usize)| format!("{used}/{all}");
    let on = |on: bool| if on { "on" } else { "off" };
    let lines = [
        format!("frame      {:.1} ms", 1000.0 * since.seconds / since.frames as f32),
        format!("tracers    {}/{}, peak {}", client.tracers().len(), pool.capacity, pool.peak),
        format!("particles  {}", pair(pools.particles())),
        format!("decals     {}", pair(pools.decals())),
        format!("models     {}", pair((models.iter().filter_map(PooledBullet::tracer).count(), models.count()))),
        format!("shots B/s  {shots_in} in, {shots_out} out"),
        format!("all B/s    {all_in} in, {all_out} out"),
        format!("refused    {}\n", since.refused),
        format!("P ping          +{} ms", PINGS[switches.ping]),
        format!("L loss          {} %", LOSSES[switches.loss]),
        format!("K rewind        {}", on(!switches.no_rewind)),
        format!("C claims        {}", on(switches.claims)),
        format!("G drawing       {}", drawing.name()),
        format!("F fast-forward  {}", on(!switches.no_fast_forward)),
        format!("O overlay       {}", on(overlay.enabled)),
        format!("B firefight     {} fighters", fighters.count()),
    ];
    figures.0 = lines.join("\n");
    *since = Window { bytes, refused: since.refused, ..default() };
}
