//! The node for one part of an actor.

use godot::classes::node::InternalMode;
use godot::classes::notify::Node3DNotification;
use godot::classes::{ClassDb, Engine};
use godot::prelude::*;
use tracerline::{Hitbox, Zone};

use crate::attachment::Attachment;
use crate::convert::alive;
use crate::failure::{Failure, Fallible};
use crate::form::{Form, NO_FORM};
use crate::names::Names;
use crate::place::Place;
use crate::target::TracerlineTarget;

/// Its attachment is looked up again after so many readings, since a game may change its bone or add a modifier.
const LOOK_UP_EVERY: u32 = 128;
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
    disabled: bool,
    form: Option<Form>,
    target: Option<InstanceId>,
    attachment: Option<Attachment>,
    readings: u32,
    outline: Option<InstanceId>,
    base: Base<Node3D>,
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
    /// As seen from its target's place; `None` if it is disabled, or scaled to nothing.
    pub fn read(&mut self, from: Place, names: &mut Names) -> Fallible<Option<Hitbox>> {
        if self.disabled {
            return Ok(None);
        }
        let form = self.form.ok_or_else(|| Failure::invalid(NO_FORM))?;
        if self.readings.is_multiple_of(LOOK_UP_EVERY) {
            let attachment = Attachment::above(&self.base());
            self.attachment = attachment;
        }
        self.readings = self.readings.wrapping_add(1);
        let node = self.base();
        let carried = self.attachment.as_ref().and_then(|attachment| attachment.carry(&node));
        let global = carried.unwrap_or_else(|| node.get_global_transform());
        Ok(form.placed(Zone(names.id(&self.zone)), from.relative(global)))
    }

    fn find_target(&self) -> Option<Gd<TracerlineTarget>> {
        std::iter::successors(self.base().get_parent(), |node| node.get_parent()).find_map(|node| node.try_cast().ok())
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
            self.readings = 0;
            if let Some(mut target) = self.find_target() {
                self.target = Some(target.instance_id());
                let mut target = target.bind_mut();
                target.parts.push(self.base().instance_id());
                target.revise();
            } else if !in_editor {
                godot_warn!("Tracerline: {}: {NO_TARGET}", self.base().get_path());
            }
        } else if what == Node3DNotification::EXIT_TREE
            && let Some(mut target) = alive::<TracerlineTarget>(self.target.take())
        {
            let (me, mut target) = (self.base().instance_id(), target.bind_mut());
            target.parts.retain(|&part| part != me);
            target.revise();
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let faults = [(self.find_target().is_none(), NO_TARGET), (self.form.is_none(), NO_FORM)];
        faults.into_iter().filter(|&(applies, _)| applies).map(|(_, text)| GString::from(text)).collect()
    }
}
