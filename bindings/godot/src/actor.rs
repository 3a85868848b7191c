//! One target node, as a server or a client last read it.

use glam::Vec3A;
use godot::prelude::*;
use tracerline::{ActorId, Hitbox, Material, Target, Zone};

use crate::convert::{actor, alive, array, narrowed, team, wide};
use crate::engine::Locator;
use crate::failure::{Failure, Fallible};
use crate::form::{ball, distance};
use crate::hitbox::TracerlineHitbox;
use crate::names::Names;
use crate::place::{Between, Place, Trail};
use crate::target::TracerlineTarget;

/// The core's limit on a coordinate.
const WORLD: f32 = 1e6;

pub struct Actor {
    pub node: Gd<TracerlineTarget>,
    /// `None` while it is at fault. Its hitboxes are kept apart.
    target: Option<Target<'static>>,
    hitboxes: Vec<Hitbox>,
    hittable: bool,
    /// Its hitboxes are measured from its skeleton, or else from itself. This is that node's global transform.
    anchor: Transform3D,
    place: Place,
    drawn: Place,
    trail: Trail,
    has_skeleton: bool,
    muzzle_node: Option<InstanceId>,
    /// From its place.
    muzzle_offset: Option<Vec3A>,
    pub body: Option<InstanceId>,
    /// How far its hitboxes reached from its place, when that was last measured.
    pub reach: f32,
    /// A client reads its hitboxes in every frame up to this view time.
    pub read_until: f64,
    /// Its hitboxes have been read since its place was.
    pub is_fresh: bool,
    parts: Vec<Gd<TracerlineHitbox>>,
    /// The node's, when `parts` was made.
    revision: Option<u32>,
    teleports: u32,
    /// Its id and its count of teleports in the last poses that the core took.
    taken: Option<(ActorId, u32)>,
}

pub fn place_of(node: &Option<Gd<Node3D>>) -> Option<Vector3> {
    let node = node.as_ref().filter(|node| node.is_instance_valid() && node.is_inside_tree())?;
    Some(node.get_global_position())
}

impl Actor {
    pub fn new(node: Gd<TracerlineTarget>) -> Self {
        Self {
            node,
            target: None,
            hitboxes: Vec::new(),
            hittable: false,
            anchor: Transform3D::IDENTITY,
            place: Place::default(),
            drawn: Place::default(),
            trail: Trail::default(),
            has_skeleton: false,
            muzzle_node: None,
            muzzle_offset: None,
            body: None,
            reach: 0.0,
            read_until: f64::NEG_INFINITY,
            is_fresh: false,
            parts: Vec::new(),
            revision: None,
            teleports: 0,
            taken: None,
        }
    }

    pub fn id(&self) -> Option<ActorId> {
        self.target.as_ref().map(|target| target.id)
    }

    pub fn position(&self) -> Vec3A {
        self.drawn.position
    }

    pub fn muzzle(&self) -> Option<[f64; 3]> {
        let at = self.drawn.to_world(self.muzzle_offset?);
        at.abs().cmple(Vec3A::splat(WORLD)).all().then(|| wide(at))
    }

    pub fn is_mover(&self) -> bool {
        self.target.as_ref().is_some_and(|target| target.material.is_some())
    }

    pub fn target(&self) -> Option<Target<'_>> {
        let mut target: Target<'_> = self.target?;
        target.hitboxes = if self.hittable { &self.hitboxes } else { &[] };
        Some(target)
    }

    /// Whether its node is still in the tree, with the same parts.
    pub fn is_as_read(&self) -> bool {
        self.node.is_instance_valid() && self.node.is_inside_tree() && self.revision == Some(self.node.bind().revision)
    }

    pub fn skip(&mut self) {
        self.target = None;
    }

    pub fn mark_taken(&mut self) {
        self.taken = self.id().map(|id| (id, self.teleports));
    }

    /// Reads all but its hitboxes, and says whether those have been added to or taken from. A server wants its eye, and
    /// a client its muzzle.
    pub fn read_place(&mut self, reading: Reading<'_>, names: &mut Names, bodies: &mut Vec<Rid>) -> Fallible<bool> {
        let Reading { side, locator, is_muzzle_due } = reading;
        let given = self.node.bind();
        bodies.extend(given.body.map(|(_, rid)| rid));
        bodies.extend(&given.more_bodies);
        self.body = given.body.map(|(body, _)| body);
        self.target = None;
        self.is_fresh = false;
        self.hittable = given.hittable;
        let id = actor(given.actor_id)?;

        let skeleton = given.skeleton().and_then(|skeleton| Some((skeleton, locator.transform(skeleton)?)));
        self.has_skeleton = skeleton.is_some();
        self.anchor = skeleton.map(|(_, at)| at).or_else(|| locator.transform(&self.node)).unwrap_or(self.anchor);
        self.place = Place::of(self.anchor);
        self.drawn = self.place;
        if self.teleports != given.teleports {
            self.teleports = given.teleports;
            self.trail = Trail::default();
        } else if let Side::Client { between: Some(between), .. } = side {
            let anchor = skeleton.map_or_else(|| self.node.clone().upcast(), |(skeleton, _)| skeleton.clone());
            self.drawn = self.trail.drawn(&anchor, self.anchor, between);
        }

        let mut target = Target::new(id, wide(self.drawn.position), &[]);
        target.rotation = self.drawn.rotation.into();
        target.life = narrowed("life", given.life)?;
        target.team = team(given.team)?;
        target.teleported = self.taken != Some((id, given.teleports));
        target.material = (!given.cover_material.is_empty()).then(|| Material(names.id(&given.cover_material)));
        target.rides = (given.rides >= 0).then(|| actor(given.rides)).transpose()?;
        match side {
            Side::Server => {
                let eye = given.eye.as_ref().and_then(|eye| locator.transform(eye));
                target.eye = array(eye.or_else(|| locator.transform(&self.node)).unwrap_or(self.anchor).origin);
            }
            Side::Client { player, .. } => {
                let node = given.muzzle.as_ref().map(Gd::instance_id_unchecked);
                if is_muzzle_due || player == Some(id) || node != self.muzzle_node {
                    let muzzle = given.muzzle.as_ref().and_then(|muzzle| locator.transform(muzzle));
                    self.muzzle_offset = muzzle.map(|at| self.place.to_local(at.origin.to_array().into()));
                    self.muzzle_node = node;
                }
            }
        }
        self.target = Some(target);

        let is_revised = self.revision.replace(given.revision) != Some(given.revision);
        if is_revised {
            self.parts.clear();
            self.parts.extend(given.parts.iter().filter_map(|&part| alive(Some(part))));
            given.limbs.iter().flat_map(|limbs| &limbs.zone_names).for_each(|zone| _ = names.id(zone));
        }
        Ok(is_revised)
    }

    /// A hitbox that is at fault is left out, and the others are kept.
    pub fn read_hitboxes(&mut self, names: &mut Names) -> Result<(), (InstanceId, Failure)> {
        self.is_fresh = true;
        self.hitboxes.clear();
        if let Some(limbs) = self.node.bind().limbs.as_ref().filter(|_| self.has_skeleton) {
            limbs.read(self.place.relative(self.anchor), &mut self.hitboxes);
        }
        let mut outcome = Ok(());
        for part in &mut self.parts {
            let read = part.bind_mut().read(self.place, names);
            match read {
                Ok(hitbox) => self.hitboxes.extend(hitbox),
                Err(failure) => outcome = Err((part.instance_id(), failure.within(part.get_path()))),
            }
        }
        outcome
    }

    pub fn measure(&mut self) {
        self.reach =
            self.hitboxes.iter().map(ball).map(|(center, radius)| center.length() + radius).fold(0.0, f32::max);
    }

    pub fn end_tick(&mut self, locator: &Locator) {
        if let Some(own) = locator.transform(&self.node) {
            let skeleton = self.node.bind().skeleton().and_then(|skeleton| locator.transform(skeleton));
            self.trail.end_tick(skeleton.unwrap_or(own));
        }
    }

    /// The zone of the hitbox that is nearest to a point in the world.
    pub fn zone_at(&self, point: [f64; 3]) -> Option<Zone> {
        let point = self.drawn.to_local(point.map(|number| number as f32).into());
        let distances = self.hitboxes.iter().map(|hitbox| (distance(hitbox, point), hitbox.zone));
        distances.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, zone)| zone)
    }

    /// The middle of a zone's first hitbox in the world, or else its own place.
    pub fn middle_of(&self, zone: Zone) -> [f64; 3] {
        let middle = self.hitboxes.iter().find(|hitbox| hitbox.zone == zone).map(|hitbox| ball(hitbox).0);
        wide(self.drawn.to_world(middle.unwrap_or_default()))
    }
}

/// Who reads a target.
#[derive(Clone, Copy)]
pub enum Side {
    Server,
    Client { between: Option<Between>, player: Option<ActorId> },
}

/// How one target is read this time.
#[derive(Clone, Copy)]
pub struct Reading<'a> {
    pub side: Side,
    pub locator: &'a Locator,
    pub is_muzzle_due: bool,
}
