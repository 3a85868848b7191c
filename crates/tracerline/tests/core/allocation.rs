//! After warm-up, neither half allocates.

use tracerline::*;

use crate::mock_level::{Blocks, Habit};
use crate::rig::BALL;

const WEAPONS: &str = "
    weapon.rifle = { speed = 900, damage = 25, gravity_scale = 1, drag = { model = 'G7', bc = 0.2 }, penetration = 1, range = 99 }
    weapon.shotgun = { speed = 400, damage = 9, pellets = 8, spread = 3, pierce = 1, range = 80 }
    weapon.rail = { speed = 'instant', damage = 90 }
    weapon.grenade = { speed = 20, damage = 9, lifetime = 2, gravity_scale = 1, splash = { radius = 9, damage = 9 }, ricochet = { angle = 90, count = 9, restitution = 0.5 } }
    material.wood = { resistance = 1 }";
const PLAYERS: u32 = 8;

#[test]
fn a_lossy_match_with_every_kind_of_weapon_allocates_nothing() {
    assert_steady(None, 0.0);
}

#[test]
fn nor_does_one_with_claims_that_are_granted_and_refused() {
    let counts = assert_steady(Some(ClaimSettings::default()), 1.2);
    let (made, refused) = counts.iter().fold((0, 0), |sum, counts| (sum.0 + counts.made, sum.1 + counts.refused));
    assert!(refused > 20 && made > refused + 200, "{refused} of {made} refused");
}

/// Screens draw the others `drawn_late` seconds before their view time.
fn assert_steady(claims: Option<ClaimSettings>, drawn_late: f64) -> Vec<ClaimCounts> {
    let weapons = Weapons::from_toml(WEAPONS).unwrap();
    let mut settings = ServerSettings::default();
    settings.resolver.claims = claims;
    settings.relevance = Some(8.0);
    let mut server = Server::new(weapons.clone(), settings).unwrap();
    let mut clients = Vec::from_iter((0..PLAYERS).map(|id| {
        server.join(ActorId(id)).and_then(|()| server.give(ActorId(id), &[WeaponId(id as u16 % 4)])).unwrap();
        Client::new(weapons.clone(), ClientSettings::default()).unwrap()
    }));
    let level =
        &mut Blocks::walls(Habit::FrontFaces, &[(0.0, 0.1, "wood"), (15.0, 16.0, "steel"), (-16.0, -15.0, "steel")]);
    let eye = |id: u32, time: f64| {
        [20.0 * f64::from(id / 4) - 10.0, 0.0, 2.0 * f64::from(id % 4) + (time + f64::from(id)).sin()]
    };
    let poses =
        |time: f64| std::array::from_fn::<_, 8, _>(|id| Target::new(ActorId(id as u32), eye(id as u32, time), &BALL));
    let mut random = fastrand::Rng::with_seed(1);
    let (mut events, mut effects) = (0, 0);
    let mut play = |ticks: std::ops::Range<u32>| {
        for tick in ticks {
            let (now, view_time) = (f64::from(tick) / 60.0, f64::from(tick) / 60.0 - 0.1);
            if tick % 100 == 0 {
                server.level_changed(level.blocks[0].0).unwrap();
            }
            server.record(now, &poses(now)).and_then(|()| server.step(now, level)).unwrap();
            events += server.events().len() + server.warnings().count();
            server.send(|to, packet| {
                if random.u8(..10) > 0 {
                    clients[to.0 as usize].receive(packet).unwrap()
                }
            });
            for (client, id) in clients.iter_mut().zip(0..).filter(|(client, _)| client.id().is_some()) {
                let (from, to) = (eye(id, view_time), eye((id + 4) % PLAYERS, view_time - drawn_late));
                let fire =
                    Fire::new(WeaponId(id as u16 % 4), view_time, from, [0, 1, 2].map(|axis| to[axis] - from[axis]));
                client.trigger(true, &fire).unwrap();
                client
                    .trace(view_time, level)
                    .and_then(|()| client.update(&Frame::new(view_time, &poses(view_time - drawn_late))))
                    .unwrap();
                effects += client.effects().len() + client.warnings().count();
                client.send(|packet| {
                    if random.u8(..10) > 0 {
                        server.receive(ActorId(id), packet).unwrap()
                    }
                });
            }
        }
    };
    assert!(allocation_counter::measure(|| play(0..180)).count_total > 0, "the counter counts");
    assert_eq!(allocation_counter::measure(|| play(180..1800)).count_total, 0);
    assert!(events > 10_000 && effects > 100_000, "{events} events, {effects} effects");
    (0..PLAYERS).filter_map(|id| server.claim_counts(ActorId(id)).copied()).collect()
}
