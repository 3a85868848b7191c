//! A game with physics and rules of its own, which makes every call that a server has.

use tracerline::*;

/// A wooden wall from x = 10 to 10.1, whose answers never repeat, as a real engine's need not.
pub struct Wall(pub fastrand::Rng);

impl Level for Wall {
    fn cast(&mut self, rays: &[Ray], hits: &mut [Option<RayHit>]) {
        for (ray, hit) in rays.iter().zip(hits) {
            let (face, side) = if ray.direction[0] > 0.0 { (10.0, -1.0) } else { (10.1, 1.0) };
            let distance = (face - ray.origin[0]) / ray.direction[0] + 1e-5 * self.0.f64();
            let found = RayHit::new(distance, [side, 0.0, 0.0], Material::named("wood"), 7);
            *hit = (0.0..=ray.length).contains(&distance).then_some(found);
        }
    }

    fn bounds(&self) -> Option<Bounds> {
        Some(Bounds { min: [10.0, -50.0, -50.0], max: [10.1, 50.0, 50.0] })
    }
}

struct Referee;

impl Rules for Referee {
    fn judge(&mut self, request: &mut Request) {
        match request.claimed().id().number % 5 {
            1 => request.refuse(),
            2 => (request.terms.damage_scale, request.terms.tag, request.style) = (2.0, 99, Some(Style::named("gold"))),
            3 => request.terms.ignore[0] = Some(ActorId(2)),
            _ => request.least_spread_scale = 1.5,
        }
    }

    fn shows(&mut self, shot: &Shot, _: ActorId) -> bool {
        shot.id().number.is_multiple_of(2)
    }
}

pub struct Game {
    pub server: Server,
    pub client: Client,
    pub events: Vec<Event>,
    wall: Wall,
    turret: Shooter,
    packets: Vec<Vec<u8>>,
}

impl Game {
    pub fn new() -> Self {
        let file = "weapon.rifle = { speed = 300, damage = 25, range = 60, spread = 0.01, penetration = 0.3, gravity_scale = 1 }
                    material.wood = { resistance = 1 }";
        let weapons = Weapons::from_toml(file).unwrap();
        Self {
            server: Server::new(weapons.clone(), ServerSettings::default()).unwrap(),
            client: Client::new(weapons, ClientSettings::default()).unwrap(),
            events: Vec::with_capacity(4096),
            wall: Wall(fastrand::Rng::with_seed(1)),
            turret: Shooter::new(ActorId(9)),
            packets: Vec::new(),
        }
    }

    pub fn play(&mut self, ticks: std::ops::Range<u32>) {
        ticks.for_each(|tick| _ = self.tick(tick));
    }

    /// Gives the allocations of the server's and the client's main calls.
    pub fn tick(&mut self, tick: u32) -> u64 {
        let (now, ann, Self { server, client, wall, packets, turret, .. }) =
            (f64::from(tick) / 60.0, ActorId(1), &mut *self);
        match tick {
            0 => [ann, ActorId(2)]
                .into_iter()
                .try_for_each(|id| server.join(id))
                .and_then(|()| server.give(ann, &[WeaponId(0)])),
            40 => server.limit_rewind(ann, Some(0.05)),
            50 => server.limit_rewind(ann, None),
            60 => server.died(ann, now),
            80 => server.respawned(ann, now),
            90 => server.level_changed(wall.bounds().unwrap()),
            95 => server.receive(ann, &[0xff; 20_000]).or(server.step(f64::NAN, wall)).or(server.leave(ActorId(2))),
            100 => server.add_weapon(Weapon::new("laser", Speed::Instant, 5.0)).and_then(|laser| {
                let shot = turret.fire(server.weapons(), &Fire::new(laser, now, [30.0, 0.0, 0.0], [-1.0, 0.0, 0.0]))?;
                server.fire(&shot.unwrap(), &Terms::default())
            }),
            _ => Ok(()),
        }
        .unwrap();
        let body = [
            Hitbox::sphere(Zone::named("body"), [0.0; 3], 0.5),
            Hitbox::capsule(Zone::named("leg"), [0.0, -0.6, 0.0], [0.1 * now.sin() as f32, -1.2, 0.0], 0.1),
            Hitbox::cuboid(Zone::named("pack"), [0.7, 0.0, 0.0], [0.1; 3], [0.0, 1.0, 0.0, 2.0]),
        ];
        let poses = [Target::new(ann, [0.0; 3], &body), Target::new(ActorId(2), [20.0, 0.0, 0.0], &body)];
        let serving = allocation_counter::measure(|| {
            server.record(now, &poses).unwrap();
            server.step_with(now, wall, &mut Referee).unwrap();
        });
        server.send(|to, packet| packets.extend((to == ann).then(|| packet.to_vec())));
        packets.drain(..).for_each(|packet| client.receive(&packet).unwrap());
        let drawing = allocation_counter::measure(|| {
            client.trigger(tick >= 12, &Fire::new(WeaponId(0), now - 0.1, [0.0; 3], [1.0, 0.0, 0.0])).unwrap();
            client.trace(now - 0.1, wall).unwrap();
            client.update(&Frame::new(now - 0.1, &poses)).unwrap();
            client.send(|packet| server.receive(ann, packet).unwrap());
        });
        self.events.extend(self.server.events());
        serving.count_total + drawing.count_total
    }
}
