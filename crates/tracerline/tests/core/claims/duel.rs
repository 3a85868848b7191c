//! Short ways to set up and play one shot with claims.

use tracerline::*;

use crate::game::*;
use crate::mock_level::{Blocks, Habit};
use crate::rig::*;

pub const SLACK: f64 = 0.15;
pub const WINDOW: f64 = 0.1;
pub const DAN: ActorId = ActorId(3);
pub const DOOR: ActorId = ActorId(4);
pub const HEAD: Zone = Zone::named("head");
pub const BODY: Zone = Zone::named("body");
pub const MAN: [Hitbox; 2] =
    [Hitbox::sphere(HEAD, [0.0; 3], 0.12), Hitbox::capsule(BODY, [0.0, -0.4, 0.0], [0.0, -1.3, 0.0], 0.25)];
/// 2 cm thick, and 2 m each way across the line of fire.
const SHEET: [Hitbox; 1] = [Hitbox::cuboid(BODY, [0.0; 3], [0.01, 1.0, 1.0], [0.0, 0.0, 0.0, 1.0])];

pub const RAIL: &str = "speed = 'instant'\ndamage = 25\nrange = 60\nzones = { head = 2 }";
pub const BULLET: &str = "speed = 900\ndamage = 25\nrange = 60\nzones = { head = 2 }";
/// It reaches `BOB` after the server has taken its shot.
pub const BOLT: &str = "speed = 40\ndamage = 25\nrange = 60\nzones = { head = 2 }";
pub const ARROW: &str =
    "speed = 60\ndamage = 25\nlifetime = 3\nzones = { head = 2 }\ndrag = { model = 'linear', per_second = 1.5 }";
pub const GUNS: [&str; 4] = [RAIL, BULLET, BOLT, ARROW];

/// `BOB` stands 20 m east, and so far south of the line of fire.
pub fn bob(aside: f64) -> Target<'static> {
    ball(BOB, [20.0, 0.0, aside])
}

pub fn door(position: [f64; 3]) -> Target<'static> {
    let mut door = Target::new(DOOR, position, &SHEET);
    door.material = Some(Material::named("steel"));
    door
}

pub fn wall_at(x: f64) -> Blocks {
    Blocks::walls(Habit::FrontFaces, &[(x, x + 0.02, "steel")])
}

pub fn claim_settings() -> ClaimSettings {
    let mut claims = ClaimSettings::default();
    (claims.tolerance, claims.deadline, claims.horizon) = (Tolerance::new(SLACK, WINDOW), 0.25, 1.5);
    claims
}

pub fn duel(keys: &str, record: Scene, screen: Scene) -> Setup {
    let mut setup = Setup { record, screen: Some(screen), ..Setup::new(gun(keys)) };
    setup.settings.resolver.claims = Some(claim_settings());
    setup
}

pub fn still_duel(keys: &str, record: &[Target<'static>], screen: &[Target<'static>]) -> Setup {
    duel(keys, Scene::still(record), Scene::still(screen))
}

/// The record has `BOB` just off the line of fire, and the screen has him just on it.
pub fn seen_hit(keys: &str) -> Setup {
    Setup { level: wall_at(24.0), ..still_duel(keys, &[bob(0.58)], &[bob(0.46)]) }
}

/// The other way round.
pub fn seen_miss(keys: &str) -> Setup {
    Setup { level: wall_at(24.0), ..still_duel(keys, &[bob(0.46)], &[bob(0.58)]) }
}

pub fn without_claims(setup: &Setup) -> Setup {
    let mut setup = setup.clone();
    setup.settings.resolver.claims = None;
    setup
}

/// When a shot to the east has flown so far.
pub fn time_to(keys: &str, x: f64) -> f64 {
    strikes(&fly(&gun(keys), &Fire::new(GUN, 0.0, [0.0; 3], EAST), &mut wall_at(x), 60.0, |_| vec![]))[0].time
}

/// Plays one shot to the east by each route. `play` runs the game on from the shot, for as long as it likes.
pub fn play_with(setup: &Setup, play: impl Fn(&mut Game, &Shot)) -> [Game; 2] {
    ROUTES.map(|route| play_by(route, setup, &play))
}

pub fn play_by(route: Route, setup: &Setup, play: impl FnOnce(&mut Game, &Shot)) -> Game {
    let mut game = setup.start(route);
    let shot = game.fire(|_| {});
    play(&mut game, &shot);
    game.run(240);
    assert_eq!((game.refusals(), game.netcode.in_flight()), (vec![], 0));
    game
}

pub fn play(setup: &Setup) -> [Game; 2] {
    play_with(setup, |_, _| {})
}

impl Game {
    /// Each direct hit's target, and whether it was claimed.
    pub fn victims(&self) -> Vec<(ActorId, bool)> {
        self.hits().iter().filter(|hit| !hit.splash).map(|hit| (hit.target, hit.claimed)).collect()
    }

    pub fn made_and_refused(&self) -> (u64, u64) {
        let counts = self.netcode.claim_counts();
        (counts.made, counts.refused)
    }

    /// Names the route and the weapon in a failure.
    pub fn case(&self) -> String {
        let weapon = self.setup.weapons.get(GUN).unwrap();
        format!("{:?}, {:?}, {:?}", self.route, weapon.speed, weapon.drag)
    }

    #[track_caller]
    pub fn assert_victims(&self, expected: &[(ActorId, bool)]) {
        assert_eq!(self.victims(), expected, "{}", self.case());
    }
}

/// `ANN`'s packets stop after the one with her shot, for so many ticks.
pub fn fall_silent(game: &mut Game, ticks: u32) {
    game.run(4);
    game.uplink = Uplink::Holding;
    game.run(ticks);
    game.uplink = Uplink::Open;
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shown {
    Blood,
    Decal,
    Retraction,
}

pub fn shown(effects: &[Effect]) -> Vec<Shown> {
    let name = |effect: &Effect| match effect {
        Effect::Impact(Impact { struck: Struck::Target(_), .. }) => Some(Shown::Blood),
        Effect::Impact(_) => Some(Shown::Decal),
        Effect::Retract { .. } => Some(Shown::Retraction),
        _ => None,
    };
    effects.iter().filter_map(name).collect()
}
