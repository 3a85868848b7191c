//! Plays one shot with the same cover built in each way that a game can, and holds the screens to the server.

use glam::DVec3;
use tracerline::*;

use crate::mock_level::{Blocks, HABITS, Habit};
use crate::rig::*;

pub const MATERIALS: &str = "\n[material.hedge]\nresistance = 0.1\n[material.wood]\nresistance = 1";
/// A watcher that stands far off.
const DAN: ActorId = ActorId(3);

/// Its lowest corner, its highest, and its material.
pub type Block = ([f64; 3], [f64; 3], &'static str);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Built {
    Level(Habit),
    Movers,
}

pub fn every_build() -> impl Iterator<Item = Built> {
    HABITS.into_iter().map(Built::Level).chain([Built::Movers])
}

pub fn wall(from: f64, to: f64, material: &'static str) -> Block {
    ([from, -20.0, -20.0], [to, 20.0, 20.0], material)
}

pub fn ball(id: ActorId, at: [f64; 3]) -> Target<'static> {
    Target::new(id, at, &BALL)
}

pub fn level(habit: Habit, blocks: &[Block]) -> Blocks {
    let blocks = blocks.iter().map(|&(min, max, material)| (Bounds { min, max }, Material::named(material)));
    Blocks { habit, blocks: blocks.collect(), rays: 0 }
}

fn mover(id: u32, &(min, max, material): &Block) -> Target<'static> {
    let (min, max) = (DVec3::from(min), DVec3::from(max));
    let hitbox = Hitbox::cuboid(Zone(0), [0.0; 3], ((max - min) * 0.5).as_vec3().into(), [0.0, 0.0, 0.0, 1.0]);
    let mut mover = Target::new(ActorId(id), min.midpoint(max).into(), vec![hitbox].leak());
    mover.material = Some(Material::named(material));
    mover
}

/// The hits of a shot east from the origin. With and without claims they must be the same, and be what the shooter
/// predicts and a watcher shows.
#[track_caller]
pub fn play(keys: &str, built: Built, blocks: &[Block], targets: &[Target<'static>]) -> Vec<Hit> {
    let [plain, claimed] = [None, Some(ClaimSettings::default())].map(|claims| {
        let mut settings = ServerSettings::default();
        settings.resolver.claims = claims;
        let mut rig = Rig::with(gun(&format!("{keys}{MATERIALS}")), settings);
        rig.join(DAN, rig.server.weapons().clone());
        rig.poses = [&[ball(ANN, [0.0; 3]), ball(DAN, [0.0, 0.0, 50.0])], targets].concat();
        match built {
            Built::Level(habit) => rig.level = level(habit, blocks),
            Built::Movers => rig.poses.extend((10..).zip(blocks).map(|(id, block)| mover(id, block))),
        }
        rig.run(30);
        rig.fire(|_| {});
        rig.run(120);
        assert_screens_agree(&mut rig, &format!("{keys}, {built:?}, claims {}", claims.is_some()));
        hits(&rig.events)
    });
    assert_eq!(plain.len(), claimed.len(), "{keys}, {built:?}: {plain:?} {claimed:?}");
    for (plain, claimed) in plain.iter().zip(&claimed) {
        assert_eq!(plain.target, claimed.target);
        assert_near(claimed.damage, plain.damage, 0.5);
    }
    plain
}

#[track_caller]
fn assert_screens_agree(rig: &mut Rig, what: &str) {
    assert_eq!(rig.refusals(), [], "{what}");
    assert_eq!(rig.server.claim_counts(ANN).map_or(0, |counts| counts.refused), 0, "{what}");
    let direct: Vec<Hit> = hits(&rig.events).into_iter().filter(|hit| !hit.splash).collect();
    let strikes = strikes(&rig.events).len();
    for viewer in [ANN, DAN] {
        let what = format!("{what}, {viewer:?}: {:?}", rig.player(viewer).effects);
        assert_eq!(rig.seen(viewer, |effect| matches!(effect, Effect::Retract { .. })), 0, "{what}");
        assert_eq!(rig.seen(viewer, is_impact), direct.len() + strikes, "{what}");
        for hit in &direct {
            let is_predicted = viewer == ANN && hit.time - rig.accepted()[0].time() < 0.05;
            let shows = |effect: &Effect| {
                matches!(effect, Effect::Impact(impact) if impact.struck == Struck::Target(hit.target)
                    && distance(impact.at, hit.at) < 0.1
                    && (impact.predicted || !is_predicted))
            };
            assert_eq!(rig.seen(viewer, shows), 1, "{hit:?}, {what}");
        }
    }
}

#[track_caller]
pub fn assert_damage(found: &[Hit], expected: &[(ActorId, f64)], built: Built) {
    let is_right =
        |(hit, &(target, damage)): (&Hit, &(ActorId, f64))| hit.target == target && (hit.damage - damage).abs() < 0.3;
    assert!(found.len() == expected.len() && found.iter().zip(expected).all(is_right), "{built:?}: {found:?}");
}
