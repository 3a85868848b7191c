//! A server and two clients in one process. Ann shoots Bob; both see it, and only the server deals damage.
use tracerline::*;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let weapons = Weapons::from_toml("weapon.rifle = { speed = 900, damage = 25, rate = 600 }")?;
    let rifle = weapons.id("rifle").ok_or("no rifle")?;
    let (ann, bob) = (ActorId(1), ActorId(2));
    let body = [Hitbox::capsule(Zone::named("body"), [0.0, 0.0, 0.0], [0.0, -1.3, 0.0], 0.3)];
    let poses = [Target::new(ann, [0.0, 1.6, 0.0], &body), Target::new(bob, [30.0, 1.6, 0.0], &body)];
    let level = &mut NoLevel; // Yours implements `Level`: one method that answers a batch of rays.

    let mut server = Server::new(weapons.clone(), ServerSettings::default())?;
    let mut clients = Vec::new();
    for id in [ann, bob] {
        server.join(id)?;
        server.give(id, &[rifle])?;
        clients.push((id, Client::new(weapons.clone(), ClientSettings::default())?));
    }

    let (mut health, mut impacts_seen) = (100.0, 0);
    for tick in 0..60 {
        let now = f64::from(tick) / 60.0;

        // The server's tick.
        server.record(now, &poses)?;
        server.step(now, level)?;
        for event in server.events() {
            if let Event::Hit(hit) = event {
                health -= hit.damage;
                println!("{:.3} s: {:?} is hit, and has {health} left", hit.time, hit.target);
            }
        }
        let mut packets = Vec::new(); // Your transport goes here. It may lose, repeat and reorder.
        server.send(|to, packet| packets.push((to, packet.to_vec())));

        // Each client's frame. It draws the world a little in the past.
        let view_time = now - 0.1;
        for (id, client) in &mut clients {
            for (_, packet) in packets.iter().filter(|(to, _)| to == id) {
                client.receive(packet)?;
            }
            let trigger_down = *id == ann && (0.0..0.35).contains(&view_time);
            client.trigger(trigger_down, &Fire::new(rifle, view_time, poses[0].eye, [1.0, 0.0, 0.0]))?;
            client.trace(view_time, level)?;
            client.update(&Frame::new(view_time, &poses))?;

            for tracer in client.tracers() {
                let _streak = (tracer.tail, tracer.head); // Draw it.
            }
            impacts_seen += client.effects().iter().filter(|effect| matches!(effect, Effect::Impact(_))).count();
            client.send(|packet| server.receive(*id, packet).expect("our own packet"));
        }
    }
    assert_eq!((health, impacts_seen), (0.0, 8)); // Four hits, each seen once on both screens.
    Ok(())
}
