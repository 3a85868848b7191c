use std::collections::VecDeque;
use std::time::Duration;

use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::prelude::*;
use bevy::state::app::StatesPlugin;
use bevy::time::TimeUpdateStrategy;
use bevy_replicon::bytes::Bytes;
use bevy_replicon::prelude::*;
use bevy_replicon::test_app::{ServerTestAppExt, TestClientEntity};
use bevy_tracerline::*;
use serde::{Deserialize, Serialize};

pub const WEAPONS: &str = r#"
weapon.rifle = { speed = 100, damage = 10, rate = 600, range = 100, zones = { head = 3 } }
weapon.rail = { speed = "instant", damage = 50, range = 100 }
weapon.orb = { speed = 10, damage = 20, range = 30 }
"#;
pub const FRAME: f64 = 1.0 / 64.0;

/// A ball of half a metre, with a head on a bone two metres above it.
#[derive(Component, Clone, Copy, Serialize, Deserialize)]
pub struct Dummy;

#[derive(Resource)]
struct Seen<M>(Vec<M>);

pub fn keep<M: Message + Clone>(app: &mut App, schedule: impl bevy::ecs::schedule::ScheduleLabel) {
    app.insert_resource(Seen::<M>(Vec::new()))
        .add_systems(schedule, |mut messages: MessageReader<M>, mut seen: ResMut<Seen<M>>| {
            seen.0.extend(messages.read().cloned())
        });
}

pub fn bare(frame: f64) -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, StatesPlugin, TransformPlugin))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(frame)));
    app
}

/// The game's code: the same for every kind of app.
pub fn game(app: &mut App) {
    app.world_mut().resource_mut::<WeaponTable>().add_toml(WEAPONS).unwrap();
    app.add_observer(|new: On<Add, Dummy>, mut commands: Commands| {
        let head = children![(Hitbox::sphere("head", 0.25), Transform::from_xyz(0.0, 2.0, 0.0))];
        commands.entity(new.entity).insert((
            Gun::new("rifle"),
            Hitbox::sphere("body", 0.5),
            children![(SentBone, head)],
        ));
    });
    keep::<Problem>(app, First);
    if app.is_plugin_added::<TracerlineServerPlugin>() {
        keep::<Hit>(app, Last);
        keep::<Strike>(app, Last);
        keep::<Blast>(app, Last);
        keep::<FlightChanged>(app, Last);
        keep::<ShotFired>(app, Last);
        keep::<ShotRefused>(app, Last);
    }
    if app.is_plugin_added::<TracerlineClientPlugin>() {
        keep::<ShotEffect>(app, Last);
    }
}

pub fn ready(mut app: App) -> App {
    app.finish();
    app.cleanup();
    // On a busy machine, handing each system to another thread takes far longer than running it.
    for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
        schedule.set_executor(SingleThreadedExecutor::new());
    }
    app.update();
    app
}

/// Single player, with no Replicon.
pub fn solo(frame: f64, more: impl FnOnce(&mut App)) -> App {
    let mut app = bare(frame);
    app.add_plugins((AssetPlugin::default(), TracerlinePlugins, game));
    more(&mut app);
    ready(app)
}

pub fn networked(plugins: impl PluginGroup, auth_method: AuthMethod) -> App {
    let mut app = bare(FRAME);
    app.add_plugins((AssetPlugin::default(), RepliconPlugins.set(RepliconSharedPlugin { auth_method }), plugins, game))
        .replicate::<Dummy>();
    ready(app)
}

pub fn any_app() -> App {
    networked(TracerlinePlugins, AuthMethod::ProtocolCheck)
}

pub trait Play {
    fn app(&mut self) -> &mut App;

    fn frames(&mut self, count: usize) {
        (0..count).for_each(|_| self.app().update());
    }

    fn seen<M: Message + Clone>(&mut self) -> Vec<M> {
        self.app().world().resource::<Seen<M>>().0.clone()
    }

    fn dummy(&mut self, at: [f32; 3], more: impl Bundle) -> Entity {
        self.app().world_mut().spawn((Dummy, Actor::default(), Transform::from_translation(at.into()), more)).id()
    }

    fn part<C: Component<Mutability = bevy::ecs::component::Mutable>>(&mut self, entity: Entity) -> Mut<'_, C> {
        self.app().world_mut().get_mut(entity).unwrap()
    }

    fn player(&mut self) -> Entity {
        let world = self.app().world_mut();
        world.query_filtered::<Entity, With<LocalPlayer>>().single(world).unwrap()
    }

    fn gun(&mut self) -> Mut<'_, Gun> {
        let player = self.player();
        self.part(player)
    }

    /// The local player fires once, along -Z unless its gun says otherwise.
    fn shoot(&mut self, weapon: &'static str) {
        let mut gun = self.gun();
        gun.weapon = weapon.into();
        gun.pull();
    }

    fn damage(&mut self) -> Vec<f32> {
        self.seen::<Hit>().iter().map(|hit| hit.damage).collect()
    }

    fn impacts(&mut self) -> Vec<Impact> {
        let effects = self.seen::<ShotEffect>().into_iter();
        effects.filter_map(|effect| if let ShotEffect::Impact(impact) = effect { Some(impact) } else { None }).collect()
    }

    fn count(&mut self, which: fn(&ShotEffect) -> bool) -> usize {
        self.seen::<ShotEffect>().into_iter().filter(which).count()
    }

    fn muzzles(&mut self) -> usize {
        self.count(|effect| matches!(effect, ShotEffect::Muzzle { .. }))
    }

    fn problems(&mut self) -> Vec<String> {
        self.seen::<Problem>().iter().map(Problem::to_string).collect()
    }
}

impl Play for App {
    fn app(&mut self) -> &mut App {
        self
    }
}

pub fn arsenal() -> Arsenal {
    Arsenal::new(["rifle", "rail", "orb"])
}

/// A local player at the origin that is ready to fire.
pub fn armed(app: &mut App) -> Entity {
    let player = app.dummy([0.0; 3], (LocalPlayer, arsenal()));
    while app.world().resource::<TracerlineClient>().core().and_then(|core| core.id()).is_none() {
        app.update();
    }
    app.frames(2);
    player
}

type Line = VecDeque<(usize, usize, Bytes)>;

/// A dedicated server and two clients. The first stands at the origin, and the second ten metres before it.
pub struct Match {
    pub server: App,
    pub clients: [App; 2],
    /// On the server.
    pub players: [Entity; 2],
    /// Frames, each way.
    pub latency: usize,
    /// Says which of the server's messages are lost, by frame and channel.
    pub loses: fn(usize, usize) -> bool,
    frame: usize,
    /// The clients are in the middle of a long frame.
    hitching: bool,
    lines: [[Line; 2]; 2],
}

impl Match {
    pub fn new(latency: usize) -> Self {
        Self::with_clients(latency, any_app)
    }

    pub fn with_clients(latency: usize, client: fn() -> App) -> Self {
        let dedicated = TracerlinePlugins.build().disable::<TracerlineClientPlugin>();
        Self::on(networked(dedicated, AuthMethod::ProtocolCheck), latency, client)
    }

    pub fn on(mut server: App, latency: usize, client: fn() -> App) -> Self {
        let mut clients = [client(), client()];
        let players = [0, 1].map(|index| {
            server.connect_client(&mut clients[index]);
            let remote = RemotePlayer::new(connection(&clients[index]));
            server.dummy([0.0, 0.0, -10.0 * index as f32], (Replicated, remote, arsenal()))
        });
        let mut game = Self {
            server,
            clients,
            players,
            latency,
            loses: |_, _| false,
            frame: 0,
            hitching: false,
            lines: default(),
        };
        game.play(64);
        // A client moves its own player.
        let second = game.clients[1].player();
        game.clients[1].part::<Transform>(second).translation.z = -10.0;
        game
    }

    pub fn play(&mut self, frames: usize) {
        for _ in 0..frames {
            self.frame += 1;
            self.server.update();
            let (now, due) = (self.frame, self.frame + self.latency);
            let mut server = self.server.world_mut().resource_mut::<ServerMessages>();
            let sent: Vec<_> = server.drain_sent().collect();
            for (client, [up, down]) in self.clients.iter_mut().zip(&mut self.lines) {
                let Some(&own) = client.world().get_resource::<TestClientEntity>() else {
                    client.update();
                    continue;
                };
                let kept = sent.iter().filter(|&&(to, channel, _)| to == *own && !(self.loses)(now, channel));
                down.extend(kept.map(|(_, channel, message)| (due, *channel, message.clone())));
                while let Some((_, channel, message)) = down.pop_front_if(|(due, ..)| *due <= now) {
                    client.world_mut().resource_mut::<ClientMessages>().insert_received(channel, message);
                }
                if !self.hitching {
                    client.update();
                }
                let mut messages = client.world_mut().resource_mut::<ClientMessages>();
                up.extend(messages.drain_sent().map(|(channel, message)| (due, channel, message)));
                while let Some((_, channel, message)) = up.pop_front_if(|(due, ..)| *due <= now) {
                    server.insert_received(*own, channel, message);
                }
            }
        }
    }

    /// The clients take one frame, while the server takes so many.
    pub fn hitch(&mut self, frames: usize) {
        self.hitching = true;
        self.play(frames - 1);
        self.hitching = false;
        self.set_client_frame(frames as f64 * FRAME);
        self.play(1);
        self.set_client_frame(FRAME);
    }

    fn set_client_frame(&mut self, seconds: f64) {
        for client in &mut self.clients {
            client.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(seconds)));
        }
    }

    /// A client's entity for one of the server's actors.
    pub fn mirror(&self, client: usize, actor: Entity) -> Entity {
        let number = self.server.world().get::<ActorNumber>(actor).unwrap();
        self.clients[client].world().resource::<Actors>().entity(number.id()).unwrap()
    }

    pub fn drawn_at(&mut self, client: usize, actor: Entity) -> Vec3 {
        let mirror = self.mirror(client, actor);
        self.clients[client].part::<Transform>(mirror).translation
    }
}

pub fn connection(client: &App) -> Entity {
    **client.world().resource::<TestClientEntity>()
}
