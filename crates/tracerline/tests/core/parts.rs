//! The three parts, each with no help from the others.

use tracerline::*;

use crate::mock_level::{Blocks, Habit};
use crate::rig::*;

fn poses() -> [Target<'static>; 2] {
    [Target::new(ANN, [0.0; 3], &BALL), Target::new(BOB, [20.0, 0.0, 0.0], &BALL)]
}

#[test]
fn a_games_own_messages_carry_shots_and_endings_in_any_order_and_any_number_of_times() {
    let weapons = gun("speed = 100\ndamage = 25\nsplash = { radius = 2, damage = 5 }");
    let level = &mut Blocks::walls(Habit::FrontFaces, &[(25.0, 26.0, "steel")]);
    let fired = shot(&weapons, ANN, &Fire::new(GUN, 0.0, [0.0; 3], EAST));
    let (mut message, mut endings) = (Vec::new(), Vec::new());
    fired.to_bytes(&weapons, &mut message).unwrap();

    let mut resolver = Resolver::new(weapons.clone(), ResolverSettings::default()).unwrap();
    resolver.fire(&Shot::from_bytes(&weapons, &message).unwrap(), &Terms::default()).unwrap();
    for time in [0.0, 1.0] {
        resolver.record(time, &poses()).unwrap();
    }
    resolver.step(level);
    assert_eq!(hits(resolver.events()).len(), 1);
    for ending in resolver.endings() {
        endings.push(Vec::new());
        ending.to_bytes(endings.last_mut().unwrap());
    }

    for (own, endings_first) in [(false, false), (false, true), (true, false), (true, true)] {
        let mut pool = TracerPool::new(weapons.clone(), Environment::default(), PoolSettings::default()).unwrap();
        let mut effects = Vec::new();
        if own {
            pool.predict(&fired, 42).unwrap();
        }
        for frame in 0..120 {
            if frame % 4 == usize::from(endings_first) {
                pool.show(&Shot::from_bytes(&weapons, &message).unwrap()).unwrap();
            } else if frame % 4 < 2 {
                endings.iter().rev().for_each(|bytes| pool.end(&Ending::from_bytes(bytes).unwrap()));
            }
            pool.trace(frame as f64 / 60.0, level).unwrap();
            pool.update(&Frame::new(frame as f64 / 60.0, &poses())).unwrap();
            effects.extend_from_slice(pool.effects());
        }
        let [
            Effect::Muzzle { .. },
            Effect::Activate { .. },
            Effect::Impact(impact),
            Effect::Blast { .. },
            Effect::Release { .. },
        ] = effects[..]
        else {
            panic!("{effects:#?}");
        };
        assert_eq!((impact.struck, impact.source.tag), (Struck::Target(BOB), if own { 42 } else { 0 }));
        assert!(distance(impact.at, [19.5, 0.0, 0.0]) < 0.01);
    }
}

#[test]
fn the_link_alone_checks_requests_and_delivers_each_thing_once() {
    let weapons = gun(RIFLE);
    let mut server = ServerLink::new(weapons.clone(), Environment::default(), ServerLinkSettings::default()).unwrap();
    let mut clients = [ANN, BOB].map(|id| {
        server.join(id).and_then(|()| server.give(id, &[GUN])).unwrap();
        (id, ClientLink::new(weapons.clone(), ClientLinkSettings::default()).unwrap(), Vec::new())
    });
    let (mut history, mut shooter, mut fired) = (History::new(1.0).unwrap(), Shooter::new(ANN), Vec::new());
    for tick in 0..30 {
        let now = f64::from(tick) / 30.0;
        history.record(now, &poses()).unwrap();
        let requests = server.check(now, &history, &mut NoLevel).unwrap();
        let passed: Vec<_> = requests.iter().filter(|request| request.refusal().is_none()).map(Request::shot).collect();
        passed.iter().for_each(|shot| server.send_shot(shot, |_| true).unwrap());
        server.send(|to, packet| (0..2).for_each(|_| clients[to.0 as usize].1.receive(packet).unwrap()));
        if let Some(origin) = [(5, [0.0; 3]), (15, [9.0; 3])].iter().find(|shot| shot.0 == tick).map(|shot| shot.1) {
            fired.push(shooter.fire(&weapons, &Fire::new(GUN, now, origin, EAST)).unwrap().unwrap());
            clients[0].1.request(fired.last().unwrap()).unwrap();
        }
        for (id, link, heard) in &mut clients {
            let news = std::iter::from_fn(|| link.next_delivery());
            heard.extend(news.filter(|news| !matches!(news, Delivery::EndingsUntil(_) | Delivery::VerdictsUntil(_))));
            link.send(now, |packet| (0..2).for_each(|_| server.receive(*id, packet).unwrap())).unwrap();
        }
    }
    assert_eq!(
        clients[0].2[1..],
        [Delivery::Accepted(fired[0].id()), Delivery::Refused(fired[1].id(), Reason::Origin)]
    );
    assert!(matches!(clients[1].2[..], [Delivery::Welcome { .. }, Delivery::Shot { shot, .. }] if shot == fired[0]));
}

#[test]
fn events_come_in_the_same_order_however_shots_and_targets_were_given() {
    let weapons = gun("speed = 300\ndamage = 1\npellets = 6\nspread = 2");
    let play = |reversed: bool| {
        let mut resolver = Resolver::new(weapons.clone(), ResolverSettings::default()).unwrap();
        let (mut targets, mut shooters) = (poses(), [5, 6, 7, 8]);
        if reversed {
            targets.reverse();
            shooters.reverse();
        }
        for id in shooters {
            let fire = Fire::new(GUN, 0.0, [2.0, 0.0, 0.0], EAST);
            resolver.fire(&shot(&weapons, ActorId(id), &fire), &Terms::default()).unwrap();
        }
        resolver.record(1.0, &targets).unwrap();
        resolver.step(&mut Blocks::walls(Habit::BackFaces, &[(25.0, 26.0, "steel")]));
        resolver.events().to_vec()
    };
    let events = play(false);
    assert!(events.len() == 24 && hits(&events).is_sorted_by_key(|hit| hit.time));
    assert_eq!(events, play(true));
}
