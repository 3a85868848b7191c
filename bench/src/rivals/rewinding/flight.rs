//! A bullet that flies through the ring, a tick at a time, on its shooter's timeline.

use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::math::Vector;
use parry3d::query::Ray;
use parry3d::shape::{CompositeShapeRef, TriMesh};
use tracerline::{Speed, Splash};

use super::gun::Gun;
use super::ring::Ring;
use crate::rivals::bullet::{Findings, Launch, TICK};

/// How far from a surface a flight goes on, in metres.
const CLEARANCE: f32 = 0.002;
/// A bounce that leaves less speed than this ends at rest.
const RESTING_SPEED: f32 = 0.5;
/// The most surfaces and targets that it meets in one tick.
const MAX_MEETINGS: usize = 12;
const CHEST: Vector = Vector::new(0.0, 1.1, 0.0);

/// What bullets fly through, and what they leave behind.
pub struct Field<'a> {
    pub level: &'a TriMesh,
    pub ring: &'a Ring,
    pub findings: &'a mut Findings,
    /// For each, its shooter, its pellet, its target and its damage.
    pub confirms: &'a mut Vec<(u16, u32, u16, f32)>,
}

#[derive(Clone, Copy)]
pub struct Bullet {
    /// The tick that it has been flown up to.
    pub tick: usize,
    pub weapon: u8,
    position: Vector,
    velocity: Vector,
    ticks_left: f32,
    path: f32,
    energy: f32,
    pellet: u32,
    shooter: u16,
    /// The last target that it went through, and how many it has.
    pierced: u16,
    pierces: u8,
    bounces: u8,
}

impl Bullet {
    pub fn new(launch: &Launch, gun: &Gun, tick: usize) -> Self {
        let Launch { pellet, shooter, weapon, origin, velocity } = *launch;
        let (position, velocity, ticks_left) = (origin.into(), velocity.into(), gun.ticks);
        let (path, energy, pierced) = (0.0, 1.0, shooter);
        Self {
            tick,
            weapon,
            position,
            velocity,
            ticks_left,
            path,
            energy,
            pellet,
            shooter,
            pierced,
            pierces: 0,
            bounces: 0,
        }
    }

    /// Flies for one tick, and returns whether it is still in the air.
    #[inline]
    pub fn fly(&mut self, gun: &Gun, field: &mut Field) -> bool {
        let flies_on = (self.velocity == Vector::ZERO || self.advance(gun, field)) && self.ticks_left > 1.0;
        if let Some(splash) = gun.splash.filter(|_| !flies_on) {
            self.burst(splash, field);
        }
        self.ticks_left -= 1.0;
        self.tick += 1;
        flies_on
    }

    #[inline]
    fn advance(&mut self, gun: &Gun, field: &mut Field) -> bool {
        let mut seconds = TICK * self.ticks_left.min(1.0);
        for _ in 0..MAX_MEETINGS {
            let midway = self.velocity + gun.acceleration(self.velocity) * (0.5 * seconds);
            let ray = Ray::new(self.position, midway * seconds);
            let length = ray.dir.length();
            let in_range = ((gun.weapon.range as f32 - self.path) / length).min(1.0);
            let strike = cast_level(&ray, in_range, field);
            let limit = strike.map_or(in_range, |(_, share)| share);
            let spares = |target: u16| target == self.shooter || target == self.pierced;
            let touch = field.ring.cast(self.tick, &ray, gun.weapon.radius as f32, limit, spares);

            let share = touch.map_or(limit, |touch| touch.share);
            self.position = ray.point_at(share);
            self.velocity += gun.acceleration(midway) * (seconds * share);
            self.path += length * share;
            seconds *= 1.0 - share;
            let flies_on = match (touch, strike) {
                (Some(touch), _) if touch.is_cover => false,
                (Some(touch), _) => {
                    field.findings.hits.push((self.pellet, touch.target));
                    let damage = gun.damage(self.path, touch.zone) * self.energy;
                    field.confirms.push((self.shooter, self.pellet, touch.target, damage));
                    (self.pierced, self.pierces) = (touch.target, self.pierces + 1);
                    u32::from(self.pierces) <= gun.weapon.pierce
                }
                (None, Some((triangle, _))) => self.meet_level(triangle, ray.dir / length, gun, field),
                (None, None) => return in_range == 1.0,
            };
            if !flies_on || self.velocity == Vector::ZERO || seconds < 1e-6 {
                return flies_on;
            }
        }
        true
    }

    /// Bounces, or goes through. Returns whether it did either.
    fn meet_level(&mut self, triangle: u32, heading: Vector, gun: &Gun, field: &mut Field) -> bool {
        let resistance = gun.resistances.get(triangle as usize).copied().flatten();
        if gun.ricochet.is_none() && resistance.is_none() {
            self.position -= heading * CLEARANCE;
            return false;
        }
        let normal = field.level.triangle(triangle).normal().unwrap_or(-heading);
        let steepness = heading.dot(normal).abs();
        let bounce =
            gun.ricochet.filter(|(ricochet, sine)| steepness <= *sine && u32::from(self.bounces) < ricochet.count);
        if let Some((ricochet, _)) = bounce {
            self.position -= heading * CLEARANCE;
            self.velocity = self.velocity.reflect(normal) * ricochet.restitution as f32;
            self.bounces += 1;
            if self.velocity.length() < RESTING_SPEED {
                self.velocity = Vector::ZERO;
            }
            return true;
        }
        let Some(material) = resistance else { return false };
        let deepest = self.energy * (gun.weapon.penetration / material.resistance) as f32;
        let (depth, resume) = match material.thickness {
            Some(thickness) => (thickness as f32 / steepness, 0.0),
            None => {
                let inside = Ray::new(self.position + heading * CLEARANCE, heading);
                let Some((_, depth)) = cast_level(&inside, deepest, field) else { return false };
                (depth, depth + CLEARANCE)
            }
        };
        let left = 1.0 - depth / deepest;
        self.position += heading * (resume + CLEARANCE);
        self.energy *= left;
        if gun.weapon.speed != Speed::Instant {
            self.velocity *= left.max(0.0).sqrt();
        }
        left > 0.0
    }

    /// One ray to the chest of each target in reach.
    fn burst(&self, splash: Splash, field: &mut Field) {
        let ring = field.ring;
        for (target, root) in (0..).zip(ring.roots(self.tick)).filter(|(_, root)| !root.is_cover) {
            let way = root.position + CHEST - self.position;
            let reach = splash.radius as f32;
            if way.length_squared() < reach * reach && cast_level(&Ray::new(self.position, way), 1.0, field).is_none() {
                let damage = splash.damage as f32 * (1.0 - way.length() / reach);
                field.confirms.push((self.shooter, self.pellet, target, damage));
            }
        }
    }
}

#[inline]
fn cast_level(ray: &Ray, limit: f32, field: &mut Field) -> Option<(u32, f32)> {
    let end = ray.point_at(limit);
    if !Aabb::new(ray.origin.min(end), ray.origin.max(end)).intersects(&field.level.local_aabb()) {
        return None;
    }
    field.findings.level_rays += 1;
    CompositeShapeRef(field.level).cast_local_ray(ray, limit, false)
}
