//! A player's window with no screen, and its server, played at 60 frames a second in virtual time.

use bevy::input::ButtonState;
use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::input::mouse::MouseButtonInput;
use bevy::render::RenderPlugin;
use bevy::render::settings::WgpuSettings;
use bevy::time::TimeUpdateStrategy;
use bevy_tracerline::{EffectPools, LocalPlayer, RemotePlayer};
use clap::Parser;

use super::controls::Intent;
use super::*;
use crate::game::body::{CHEST, EYE, angles};
use crate::game::movement::Body;
use crate::game::protocol::{Barrier, Fighter, Health, SlowMotion};
use crate::server::{self, Tally};

#[derive(Component)]
struct Runner;

struct Game {
    server: App,
    window: App,
}

impl Game {
    /// The player has 200 ms of ping, and has clicked into the window.
    fn new() -> Self {
        let options = Options::parse_from(["arena", "--bots", "0"]);
        let no_gpu = RenderPlugin { render_creation: WgpuSettings { backends: None, ..default() }.into(), ..default() };
        let bevy = DefaultPlugins.set(no_gpu).disable::<bevy::winit::WinitPlugin>().disable::<bevy::log::LogPlugin>();
        let (mut game, (near, far)) = (Self { server: App::new(), window: app(&options, bevy) }, net::pipe::pair());
        server::build(&mut game.server, &options);
        net::pipe::serve(&mut game.server, far);
        net::pipe::join(&mut game.window, near);
        for app in [&mut game.server, &mut game.window] {
            app.insert_resource(TimeUpdateStrategy::FixedTimesteps(1)).finish();
            app.cleanup();
        }
        (0..3).for_each(|_| game.tap(KeyCode::KeyP));
        game.click();
        game.play(90);
        game
    }

    fn play(&mut self, frames: usize) {
        for _ in 0..frames {
            self.server.update();
            self.window.update();
        }
    }

    fn key(&mut self, key_code: KeyCode, state: ButtonState) {
        let (logical_key, window) = (Key::Dead(None), Entity::PLACEHOLDER);
        let input = KeyboardInput { key_code, logical_key, state, text: None, repeat: false, window };
        self.window.world_mut().write_message(input);
        self.play(1);
    }

    fn tap(&mut self, key: KeyCode) {
        [ButtonState::Pressed, ButtonState::Released].into_iter().for_each(|state| self.key(key, state));
    }

    fn trigger(&mut self, state: ButtonState) {
        let input = MouseButtonInput { button: MouseButton::Left, state, window: Entity::PLACEHOLDER };
        self.window.world_mut().write_message(input);
        self.play(1);
    }

    /// As the window draws them, and as the server has them.
    fn feet(&mut self) -> [Vec3; 2] {
        [one::<Body, LocalPlayer>(&mut self.window).feet, one::<Body, RemotePlayer>(&mut self.server).feet]
    }

    /// Stands the player on open floor, facing -Z.
    fn stand(&mut self) {
        *one::<Body, RemotePlayer>(&mut self.server) = Body { feet: Vec3::new(0.0, 0.0, 24.0), ..default() };
        self.window.world_mut().resource_mut::<Intent>().input.yaw = 0.0;
        self.play(60);
    }

    fn click(&mut self) {
        [ButtonState::Pressed, ButtonState::Released].into_iter().for_each(|state| self.trigger(state));
    }

    fn enemy(&mut self, feet: Vec3) {
        self.server.world_mut().spawn((server::fighter("runner".into(), 1), Runner)).insert(Body { feet, ..default() });
    }

    fn shows(&mut self, words: &str) -> bool {
        let world = self.window.world_mut();
        world.query::<&Text>().iter(world).any(|text| text.contains(words))
    }
}

fn one<C: Component<Mutability = bevy::ecs::component::Mutable>, Mark: Component>(app: &mut App) -> Mut<'_, C> {
    let world = app.world_mut();
    world.query_filtered::<&mut C, With<Mark>>().single_mut(world).unwrap()
}

#[test]
fn movement_is_predicted_and_the_server_agrees() {
    let mut game = Game::new();
    game.stand();
    game.key(KeyCode::KeyW, ButtonState::Pressed);
    game.play(4);
    let [drawn, known] = game.feet();
    assert!(drawn.z < 23.95 && known.z == 24.0, "{drawn} {known}");
    game.play(25);
    game.key(KeyCode::KeyW, ButtonState::Released);
    game.play(10);
    let [stopped, _] = game.feet();
    game.play(30);
    assert!(stopped.z < 21.0 && game.feet().iter().all(|feet| feet.distance(stopped) < 0.001), "{:?}", game.feet());
}

#[test]
fn the_servers_slow_motion_reaches_the_window() {
    let mut game = Game::new();
    one::<SlowMotion, SlowMotion>(&mut game.server).0 = 4;
    game.play(20);
    for app in [&game.server, &game.window] {
        assert_eq!(app.world().resource::<Time<Virtual>>().relative_speed(), 0.25);
    }
}

#[test]
fn a_runner_is_killed_where_it_is_drawn_unless_rewind_is_off() {
    for rewind in [true, false] {
        let mut game = Game::new();
        game.stand();
        if !rewind {
            game.tap(KeyCode::KeyK);
        }
        game.server.add_systems(FixedUpdate, |mut runner: Single<&mut Body, With<Runner>>| runner.feet.x += 0.1);
        game.enemy(Vec3::new(-7.0, 0.0, 19.0));
        let aim = |mut intent: ResMut<Intent>, others: Query<&Transform, (With<Fighter>, Without<LocalPlayer>)>| {
            for other in others {
                let look = angles(other.translation + CHEST + Vec3::X * 0.25 - (EYE + Vec3::Z * 24.0));
                (intent.input.yaw, intent.input.pitch) = look.into();
            }
        };
        game.window.add_systems(Update, aim.before(Frame::Place));
        game.play(50);
        game.trigger(ButtonState::Pressed);
        game.play(56);
        game.trigger(ButtonState::Released);
        game.play(30);

        let &Tally { shots, refused, .. } = &*one::<Tally, RemotePlayer>(&mut game.server);
        assert_eq!((shots, refused), (10, 0));
        assert_eq!(one::<Health, Runner>(&mut game.server).0, if rewind { 0 } else { 100 });
        assert_eq!([game.shows("30/40"), game.shows("[rifle"), game.shows(" runner ")], [true, rewind, rewind]);
        let (decals, _) = game.window.world().resource::<EffectPools>().decals();
        assert_eq!(decals > 0, !rewind, "only shots that go by leave marks");
    }
}

#[test]
fn a_missile_finds_an_enemy_off_the_crosshair_and_a_bomb_sticks_until_it_is_detonated() {
    let mut game = Game::new();
    game.stand();
    game.enemy(Vec3::new(4.0, 0.0, 10.0));
    game.tap(KeyCode::Digit5);
    game.tap(KeyCode::KeyE);
    game.play(60);
    assert!(game.shows("LOCKED runner"));
    assert_eq!(one::<Barrier, Barrier>(&mut game.window).center, Vec3::new(0.0, 1.2, 21.0));
    game.click();
    game.play(100);
    let wounded = one::<Health, Runner>(&mut game.server).0;
    assert!(wounded <= 60 && wounded > 5, "{wounded}");

    one::<Body, Runner>(&mut game.server).feet = Vec3::new(0.0, 0.0, 18.0);
    game.tap(KeyCode::Digit6);
    game.play(60);
    game.click();
    game.play(60);
    assert_eq!(one::<Health, Runner>(&mut game.server).0, wounded - 5);
    one::<Body, Runner>(&mut game.server).feet.x = 7.0;
    game.play(30);
    game.tap(KeyCode::KeyX);
    game.play(40);
    assert!(one::<Health, Runner>(&mut game.server).0 == 0 && game.shows("[sticky"));
}

#[test]
fn a_runner_that_is_drawn_another_way_is_hit_only_with_claims() {
    let mut game = Game::new();
    game.stand();
    game.tap(KeyCode::Digit3);
    game.enemy(Vec3::new(0.0, 0.0, 19.0));
    game.server.add_systems(FixedUpdate, |mut runner: Single<&mut Body, With<Runner>>| runner.feet.x += 0.1);
    let aim = |mut intent: ResMut<Intent>, other: Single<&Transform, (With<Fighter>, Without<LocalPlayer>)>| {
        let look = angles(other.translation + CHEST + Vec3::X * 0.35 - (EYE + Vec3::Z * 24.0));
        (intent.input.yaw, intent.input.pitch) = look.into();
    };
    game.window.add_systems(Update, aim.before(Frame::Place));
    for (key, health) in [(KeyCode::KeyG, 100), (KeyCode::KeyC, 30), (KeyCode::KeyG, 30), (KeyCode::KeyC, 100)] {
        game.tap(key);
        one::<Body, Runner>(&mut game.server).feet.x = -4.0;
        one::<Health, Runner>(&mut game.server).0 = 100;
        game.play(55);
        game.click();
        game.play(25);
        assert_eq!(one::<Health, Runner>(&mut game.server).0, health, "{key:?}");
    }
    assert!(game.shows("extrapolated") && one::<Tally, RemotePlayer>(&mut game.server).shots == 4);
}
