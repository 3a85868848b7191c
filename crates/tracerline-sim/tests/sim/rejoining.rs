//! An id that changes hands while its last holder's pellet waits for a claim.

use tracerline::*;
use tracerline_level::{Mesh, TriangleLevel};

#[test]
fn a_shot_that_viewers_have_not_been_told_of_keeps_its_number() {
    let weapons = Weapons::from_toml("weapon.bolt = { speed = 200, damage = 1 }").unwrap();
    let mut settings = ServerSettings::default();
    settings.resolver.claims = Some(ClaimSettings::default());
    let (mut server, mut level) = (Server::new(weapons.clone(), settings).unwrap(), TriangleLevel::new(&Mesh::new()));
    let (id, body) = (ActorId(0), [Hitbox::sphere(Zone::named("body"), [0.0; 3], 0.5)]);
    let poses = [Target::new(id, [0.0; 3], &body), Target::new(ActorId(1), [10.0, 0.0, 0.0], &body)];
    let mut step = |server: &mut Server, now| {
        server.record(now, &poses).and_then(|()| server.step(now, &mut level)).unwrap();
    };
    let join_and_fire = |server: &mut Server, time| {
        let mut client = Client::new(weapons.clone(), ClientSettings::default()).unwrap();
        server.join(id).and_then(|()| server.give(id, &[WeaponId(0)])).unwrap();
        server.send(|_, packet| client.receive(packet).unwrap());
        let shot = client.fire(&Fire::new(WeaponId(0), time, [0.0; 3], [1.0, 0.0, 0.0])).unwrap().unwrap();
        client.send(|packet| server.receive(id, packet).unwrap());
        shot.id().number
    };
    step(&mut server, 0.0);
    let first = join_and_fire(&mut server, 0.0);
    step(&mut server, 0.1);
    assert!(matches!(server.events(), [Event::Shot { .. }]), "its hit waits: {:?}", server.events());
    server.leave(id).unwrap();
    assert_eq!((first, join_and_fire(&mut server, 0.1)), (0, 1));
}
