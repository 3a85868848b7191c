//! The game code of docs/cookbook.md, which says what each piece is for.

use std::collections::HashMap;
use std::ops::Range;

use glam::DVec3;
use tracerline::*;

use crate::stage::weapon;

pub fn fire_locked(client: &mut Client, mut fire: Fire, target: ActorId) -> Result<Option<Shot>, Error> {
    fire.lock = Some(Lock::Target(target));
    client.fire(&fire)
}

pub fn fire_guided(client: &mut Client, mut fire: Fire) -> Result<Option<Shot>, Error> {
    fire.lock = Some(Lock::Steered);
    client.fire(&fire)
}

pub fn guide(client: &mut Client, missile: ShotId, crosshair: [f64; 3]) -> Result<(), Error> {
    match client.steer(missile, crosshair) {
        Err(Error::NotInFlight(_)) => Ok(()),
        other => other,
    }
}

pub fn turn_and_catch_boomerangs(server: &mut Server, now: f64) -> Result<(), Error> {
    let (out, back) = (weapon("boomerang"), weapon("boomerang_back"));
    let flying: Vec<Projectile> = server.projectiles_at(now)?.all().collect();
    for Projectile { source, age, position, .. } in flying {
        let Some(thrower) = server.history().pose_at(source.owner, now)? else { continue };
        let home = DVec3::from(thrower.position()) - DVec3::from(position);
        if source.weapon == out && age >= 0.8 {
            let mut relaunch = Relaunch::new((home.normalize_or_zero() * 20.0).into());
            relaunch.weapon = Some(back);
            server.change(source.shot, None, now, Change::Relaunch(relaunch))?;
            server.change(source.shot, None, now, Change::Lock(source.owner))?;
        } else if source.weapon == back && home.length() < 1.0 {
            server.change(source.shot, None, now, Change::End)?;
        }
    }
    Ok(())
}

pub fn throw_cooked(client: &mut Client, mut fire: Fire, pin_pulled_at: f64) -> Result<Option<Shot>, Error> {
    fire.fuse = Some((3.0 - (fire.time - pin_pulled_at)).max(0.0));
    client.fire(&fire)
}

pub fn mover(id: ActorId, position: [f64; 3], shape: &[Hitbox]) -> Target<'_> {
    let mut mover = Target::new(id, position, shape);
    mover.material = Some(Material::named("steel"));
    mover
}

pub fn detonate_all(client: &mut Client, bombs: &mut Vec<ShotId>, view_time: f64) -> Result<(), Error> {
    bombs.drain(..).try_for_each(|bomb| match client.detonate(bomb, view_time) {
        Err(Error::NotInFlight(_)) => Ok(()),
        other => other,
    })
}

pub fn upgraded(spell: &Weapon) -> Weapon {
    let mut upgrade = spell.clone();
    upgrade.name += "+";
    upgrade.damage *= 1.5;
    upgrade
}

pub struct Beam {
    pub end: [f32; 3],
    shot: u32,
    seen_at: f64,
}

pub fn follow_beams(beams: &mut HashMap<ActorId, Beam>, client: &Client, view_time: f64) {
    for tracer in client.tracers().iter().filter(|tracer| tracer.source.weapon == weapon("beam")) {
        let ShotId { shooter, number } = tracer.source.shot;
        // A shot that was lost comes after later ones.
        if beams.get(&shooter).is_none_or(|beam| beam.shot <= number) {
            beams.insert(shooter, Beam { end: tracer.head, shot: number, seen_at: view_time });
        }
    }
    beams.retain(|_, beam| view_time - beam.seen_at < 0.15);
}

pub fn chain(server: &mut Server, sky: &mut Shooter, hit: &Hit) -> Result<(), Error> {
    let team = server.history().pose_at(hit.source.owner, hit.time)?.and_then(|owner| owner.team());
    let (mut struck, mut from) = (vec![hit.target], hit.at);
    while struck.len() < 4 {
        let is_enemy = |pose: &TargetPose<'_>| pose.material().is_none() && pose.team() != team;
        let near = server.history().targets_near(from, 8.0, hit.time, is_enemy)?;
        let fresh = near.filter(|near| !struck.contains(&near.target));
        let Some(next) = fresh.min_by(|a, b| a.distance.total_cmp(&b.distance)) else { break };
        let mut fire = Fire::new(weapon("arc"), hit.time, from, (DVec3::from(next.at) - DVec3::from(from)).into());
        fire.ignore_rate = true;
        let mut terms = Terms::default();
        terms.owner = Some(hit.source.owner);
        terms.ignore = std::array::from_fn(|index| struck.get(index).copied());
        sky.fire(server.weapons(), &fire)?.map_or(Ok(()), |shot| server.fire(&shot, &terms))?;
        struck.push(next.target);
        from = next.at;
    }
    Ok(())
}

pub struct Barrier {
    pub id: ActorId,
    pub health: f64,
}

impl Rules for Barrier {
    fn meet(&mut self, encounter: &mut Encounter<'_>) {
        if encounter.target == self.id && self.health > 0.0 {
            self.health -= encounter.damage;
        } else if encounter.target == self.id {
            encounter.pass();
        }
    }
}

pub struct Deflect {
    pub by: ActorId,
    pub during: Range<f64>,
}

impl Rules for Deflect {
    fn meet(&mut self, encounter: &mut Encounter<'_>) {
        if encounter.target == self.by && self.during.contains(&encounter.time) && !encounter.splash {
            let mut back = Relaunch::new(encounter.velocity.map(|part| -part));
            back.owner = Some(self.by);
            encounter.change(Change::Relaunch(back)).expect("a pellet's own speed is allowed");
        }
    }
}

pub enum Field {
    Eats,
    Slows,
    Boosts,
}

pub struct Fields(pub HashMap<ActorId, Field>);

impl Rules for Fields {
    fn meet(&mut self, encounter: &mut Encounter<'_>) {
        let slower = Relaunch::new(encounter.velocity.map(|part| 0.5 * part));
        let done = match self.0.get(&encounter.target) {
            Some(Field::Eats) => encounter.change(Change::End),
            Some(Field::Slows) => encounter.change(Change::Relaunch(slower)),
            Some(Field::Boosts) => encounter.scale_damage(2.0),
            None => Ok(()),
        };
        done.expect("splash never meets a field");
    }
}

pub fn shoot_down(server: &mut Server, level: &mut dyn Level, laser: &Shot) -> Result<(), Error> {
    let (origin, direction) = (DVec3::from(laser.origin()), DVec3::from(laser.direction()));
    let mut cover = [None];
    level.cast(&[Ray::new(laser.origin(), laser.direction(), 100.0)], &mut cover);
    let reach = cover[0].map_or(100.0, |cover| cover.distance);
    let in_line = server.projectiles_at(laser.time())?.all().find(|rocket| {
        let offset = DVec3::from(rocket.position) - origin;
        let nearest = direction * offset.dot(direction).clamp(0.0, reach);
        rocket.source.weapon == weapon("rocket") && offset.distance(nearest) < 0.4
    });
    in_line.map_or(Ok(()), |rocket| server.change(rocket.source.shot, None, laser.time(), Change::End))
}

pub fn run_turret(server: &mut Server, gun: &mut Shooter, owner: ActorId, at: [f64; 3], now: f64) -> Result<(), Error> {
    let team = server.history().pose_at(owner, now)?.and_then(|owner| owner.team());
    let is_enemy = |pose: &TargetPose<'_>| pose.material().is_none() && pose.team() != team;
    let enemies = server.history().targets_near(at, 20.0, now, is_enemy)?;
    let Some(enemy) = enemies.min_by(|a, b| a.distance.total_cmp(&b.distance)) else { return Ok(()) };
    let fire = Fire::new(weapon("turret"), now, at, (DVec3::from(enemy.at) - DVec3::from(at)).into());
    let mut terms = Terms::default();
    terms.owner = Some(owner);
    gun.fire(server.weapons(), &fire)?.map_or(Ok(()), |shot| server.fire(&shot, &terms))
}

pub fn draw_kill_cam(pool: &mut TracerPool, level: &mut dyn Level, then: &Frame<'_>) -> Result<(), Error> {
    pool.trace(then.view_time, level)?;
    pool.update(then)
}
