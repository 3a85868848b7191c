//! Hitboxes that hang from a skeleton's bones, with no node for each.

use glam::Affine3A;
use godot::prelude::*;
use tracerline::{Hitbox, Zone};

use crate::convert::affine;
use crate::engine::Skeleton;
use crate::failure::{Failure, Fallible};
use crate::form::{Form, NO_FORM};

struct Limb {
    bone: i64,
    form: Form,
    offset: Affine3A,
    zone: Zone,
}

pub struct Limbs {
    pub skeleton: Skeleton,
    pub zone_names: Vec<StringName>,
    limbs: Vec<Limb>,
    /// Each limb's bone as modifiers left it. Empty unless it is captured.
    captured: Vec<Option<Transform3D>>,
}

impl Limbs {
    pub fn new(skeleton: Skeleton) -> Self {
        Self { skeleton, zone_names: Vec::new(), limbs: Vec::new(), captured: Vec::new() }
    }

    pub fn add(&mut self, bone: i64, shape: Option<Gd<Resource>>, offset: Transform3D, zone: StringName) -> Fallible {
        if self.skeleton.poses([bone].into_iter()).any(|pose| pose.is_none()) {
            return Err(Failure::invalid(format!("its skeleton has no bone {bone}")));
        }
        let form = shape.as_ref().and_then(Form::of).ok_or_else(|| Failure::invalid(NO_FORM))?;
        self.limbs.push(Limb { bone, form, offset: affine(offset), zone: Zone::named(&zone.to_string()) });
        self.zone_names.push(zone);
        self.captured.clear();
        Ok(())
    }

    pub fn capture(&mut self) {
        self.captured.clear();
        self.captured.extend(self.skeleton.poses(self.limbs.iter().map(|limb| limb.bone)));
    }

    /// `frame` takes the skeleton's space to the target's.
    pub fn read(&self, frame: Affine3A, hitboxes: &mut Vec<Hitbox>) {
        let placed = |(limb, pose): (&Limb, Option<Transform3D>)| {
            limb.form.placed(limb.zone, frame * affine(pose?) * limb.offset)
        };
        if self.captured.is_empty() {
            let poses = self.skeleton.poses(self.limbs.iter().map(|limb| limb.bone));
            hitboxes.extend(self.limbs.iter().zip(poses).filter_map(placed));
        } else {
            hitboxes.extend(self.limbs.iter().zip(self.captured.iter().copied()).filter_map(placed));
        }
    }
}
