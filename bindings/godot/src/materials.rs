//! What the level's shapes are made of.

use std::collections::HashMap;

use godot::prelude::*;
use tracerline::Material;

use crate::convert::alive;
use crate::names::Names;

/// A game may change a material and not say so, so all are looked up again after so many steps or frames.
const KEPT_FOR: u32 = 30;

/// Looking one up costs more than the ray did, so those that were lately struck are remembered.
pub struct Materials {
    /// By a collider's instance id and the index of its shape.
    known: HashMap<(i64, i64), Material>,
    age: u32,
    shape_find_owner: StringName,
    shape_owner_get_owner: StringName,
    meta: StringName,
}

impl Materials {
    pub fn new() -> Self {
        Self {
            known: HashMap::new(),
            age: 0,
            shape_find_owner: "shape_find_owner".into(),
            shape_owner_get_owner: "shape_owner_get_owner".into(),
            meta: "tracerline_material".into(),
        }
    }

    pub fn forget(&mut self) {
        self.known.clear();
        self.age = 0;
    }

    pub fn count_frame(&mut self) {
        self.age += 1;
        if self.age == KEPT_FOR {
            self.forget();
        }
    }

    pub fn of(&mut self, collider: i64, shape: i64, names: &mut Names) -> Material {
        if let Some(&material) = self.known.get(&(collider, shape)) {
            return material;
        }
        let name = alive(InstanceId::try_from_i64(collider)).and_then(|collider| self.name(collider, shape));
        let material = name.map_or(Material::DEFAULT, |name| Material(names.id(&name)));
        self.known.insert((collider, shape), material);
        material
    }

    /// That of the shape's own node, or else that of its body.
    fn name(&self, mut collider: Gd<Object>, shape: i64) -> Option<StringName> {
        let named = |node: &Gd<Object>| {
            let name = node.has_meta(&self.meta).then(|| node.get_meta(&self.meta))?;
            Some(name.try_to().unwrap_or_else(|_| StringName::from(&name.stringify())))
        };
        let shape_node = Some(shape).filter(|_| collider.has_method(&self.shape_find_owner)).and_then(|shape| {
            let owner = collider.call(&self.shape_find_owner, &[shape.to_variant()]);
            collider.call(&self.shape_owner_get_owner, &[owner]).try_to::<Gd<Object>>().ok()
        });
        shape_node.as_ref().and_then(named).or_else(|| named(&collider))
    }
}
