//! The node for one part of an actor.

use glam::{DAffine3, DVec3};
use godot::classes::node::InternalMode;
use godot::classes::notify::Node3DNotification;
use godot::classes::{ClassDb, Engine};
use godot::prelude::*;
use tracerline::{Hitbox, Zone};

use crate::convert::{affine, alive, array};
use crate::failure::{Failure, Fallible};
use crate::names::Names;
use crate::target::{TracerlineTarget, hitboxes_group};

const NO_TARGET: &str = "a TracerlineHitbox counts only under a TracerlineTarget";
/// `BaseMaterial3D.SHADING_MODE_UNSHADED`.
const UNSHADED: i64 = 0;
/// `BaseMaterial3D.TRANSPARENCY_ALPHA`.
const ALPHA: i64 = 1;

/// A part of the nearest `TracerlineTarget` above it. It may hang from a `BoneAttachment3D`.
///
/// It is no physics object. It is drawn in the editor, and with Debug > Visible Collision Shapes.
#[derive(GodotClass)]
#[class(init, tool, base = Node3D)]
pub struct TracerlineHitbox {
    /// A `SphereShape3D`, a `CapsuleShape3D` or a `BoxShape3D`.
    #[export]
    #[var(set, hint = RESOURCE_TYPE, hint_string = "SphereShape3D,CapsuleShape3D,BoxShape3D")]
    shape: Option<Gd<Resource>>,
    /// Chooses the weapon's damage multiplier.
    #[export]
    #[init(val = "body".into())]
    zone: StringName,
    /// Nothing hits it while this is on.
    #[export]
    pub disabled: bool,
    form: Option<Form>,
    group: StringName,
    outline: Option<InstanceId>,
    base: Base<Node3D>,
}

/// The shape's sizes, kept so that a frame need not ask for them by name.
#[derive(Clone, Copy)]
enum Form {
    Sphere { radius: f64 },
    Capsule { radius: f64, height: f64 },
    Box { size: DVec3 },
}

impl Form {
    fn of(shape: &Gd<Resource>) -> Option<Self> {
        let number = |property: &str| shape.get(property).try_to::<f64>().ok();
        match shape.get_class().to_string().as_str() {
            "SphereShape3D" => Some(Self::Sphere { radius: number("radius")? }),
            "CapsuleShape3D" => Some(Self::Capsule { radius: number("radius")?, height: number("height")? }),
            "BoxShape3D" => Some(Self::Box { size: array(shape.get("size").try_to().ok()?).into() }),
            _ => None,
        }
    }
}

#[godot_api]
impl TracerlineHitbox {
    #[func]
    fn set_shape(&mut self, shape: Option<Gd<Resource>>) {
        let changed = self.base().callable("_read_shape");
        if let Some(old) = &mut self.shape {
            old.disconnect("changed", &changed);
        }
        self.shape = shape;
        if let Some(new) = &mut self.shape {
            new.connect("changed", &changed);
        }
        self.read_shape();
    }

    #[func(rename = _read_shape)]
    fn read_shape(&mut self) {
        self.form = self.shape.as_ref().and_then(Form::of);
        if let Some(mut outline) = alive::<Node>(self.outline) {
            let mesh = self.form.and(self.shape.as_mut()).map(|shape| shape.call("get_debug_mesh", &[]));
            outline.set("mesh", &mesh.unwrap_or_default());
        }
    }
}

impl TracerlineHitbox {
    /// `None` if it is scaled to nothing. A round shape under an uneven scale takes the largest.
    pub fn to_core(&self, world_to_target: DAffine3, names: &mut Names) -> Fallible<Option<Hitbox>> {
        let no_shape = || Failure::invalid("its shape must be a SphereShape3D, a CapsuleShape3D or a BoxShape3D");
        let form = self.form.ok_or_else(|| no_shape().within(self.base().get_path()))?;
        let place = world_to_target * affine(self.base().get_global_transform());
        if place.matrix3.determinant() == 0.0 {
            return Ok(None);
        }
        let (scale, rotation, center) = place.to_scale_rotation_translation();
        let (zone, scale) = (Zone(names.id(&self.zone)), scale.abs());
        let narrow = |vector: DVec3| vector.to_array().map(|number| number as f32);
        Ok(Some(match form {
            Form::Sphere { radius } => Hitbox::sphere(zone, narrow(center), (radius * scale.max_element()) as f32),
            Form::Capsule { radius, height } => {
                let half = place.matrix3.y_axis * (height / 2.0 - radius).max(0.0);
                let radius = (radius * scale.x.max(scale.z)) as f32;
                Hitbox::capsule(zone, narrow(center - half), narrow(center + half), radius)
            }
            Form::Box { size } => {
                let rotation = rotation.normalize().as_quat().to_array();
                Hitbox::cuboid(zone, narrow(center), narrow(size * scale / 2.0), rotation)
            }
        }))
    }

    fn target(&self) -> Option<Gd<Node>> {
        std::iter::successors(self.base().get_parent(), |node| node.get_parent())
            .find(|node| node.is_class(&TracerlineTarget::class_id().to_gstring()))
    }

    fn show_outline(&mut self) {
        let mut paint: Gd<Object> = ClassDb::singleton().instantiate("StandardMaterial3D").to();
        paint.set("albedo_color", &Color::MAGENTA.with_alpha(0.25).to_variant());
        paint.set("transparency", &ALPHA.to_variant());
        paint.set("shading_mode", &UNSHADED.to_variant());
        // The model usually covers its hitboxes.
        paint.set("no_depth_test", &true.to_variant());
        let mut outline: Gd<Node> = ClassDb::singleton().instantiate("MeshInstance3D").to();
        outline.set("material_override", &paint.to_variant());
        self.base_mut().add_child_ex(&outline).internal(InternalMode::BACK).done();
        self.outline = Some(outline.instance_id());
        self.read_shape();
    }
}

#[godot_api]
impl INode3D for TracerlineHitbox {
    fn on_notification(&mut self, what: Node3DNotification) {
        if what == Node3DNotification::ENTER_TREE {
            let in_editor = Engine::singleton().is_editor_hint();
            if self.outline.is_none() && (in_editor || self.base().get_tree().is_debugging_collisions_hint()) {
                self.show_outline();
            }
            if let Some(target) = self.target() {
                let group = hitboxes_group(target.instance_id());
                self.base_mut().add_to_group(&group);
                self.group = group;
            } else if !in_editor {
                godot_warn!("Tracerline: {}: {NO_TARGET}", self.base().get_path());
            }
        } else if what == Node3DNotification::EXIT_TREE && !self.group.is_empty() {
            let group = std::mem::take(&mut self.group);
            self.base_mut().remove_from_group(&group);
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.target().is_none().then(|| GString::from(NO_TARGET)).into_iter().collect()
    }
}
