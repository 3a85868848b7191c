@tool
class_name TracerlineActor
extends TracerlineTarget
## A character that can shoot and be hit, with hitboxes from its skeleton. Put it under the character's body.
##
## Left at 0, [member TracerlineTarget.actor_id] becomes the number that the character's node is named by, or else the
## client that has authority over a part of it, or else an id that follows from its path, which makes it a bot.
## Take health in [signal TracerlineTarget.was_hit].

const Anatomy := preload("anatomy.gd")
const LimbOutlines := preload("limb_outlines.gd")
const Scene := preload("scene.gd")

## `PROPERTY_HINT_TOOL_BUTTON`, which Godot 4.3 lacks.
const BUTTON: int = 39
const BUTTONS: Dictionary = {&"_fit_humanoid": "Fit a humanoid", &"_copy_physical_bones": "Copy the physical bones"}

## By default, the character's own.
@export var skeleton: Skeleton3D:
	set(value):
		skeleton = value
		_rebuild_if_ready()
## With none, and no [TracerlineHitbox] under it, it takes the skeleton's physical bones, or else fits a humanoid.
@export var limbs: Array[TracerlineLimb] = []:
	set(value):
		limbs = value
		_rebuild_if_ready()
## While it is off, the actor cannot be hit and cannot fire. Replicate it with the character's other properties.
@export var alive: bool = true:
	set(value):
		if value != alive:
			alive = value
			hittable = value
			Scene.review_guns(self)

var _skeleton_in_use: Skeleton3D
var _outlines: LimbOutlines


func _notification(what: int) -> void:
	if what != NOTIFICATION_READY:
		return
	if actor_id == 0 and not Engine.is_editor_hint():
		actor_id = _guess_id()
		# A game often hands out authority in the character's own `_ready`, which comes later.
		_guess_again.call_deferred(actor_id)
	rebuild()


func _get_property_list() -> Array[Dictionary]:
	var list: Array[Dictionary] = []
	if Engine.is_editor_hint() and Engine.get_version_info().hex >= 0x040400:
		for button: StringName in BUTTONS:
			var property: Dictionary = {"name": "%s_button" % button, "type": TYPE_CALLABLE, "hint": BUTTON}
			list.append(property.merged({"hint_string": BUTTONS[button], "usage": PROPERTY_USAGE_EDITOR}))
	return list


func _get(property: StringName) -> Variant:
	var button: StringName = property.trim_suffix("_button")
	return Callable(self, button) if button != property and BUTTONS.has(button) else null


func _get_configuration_warnings() -> PackedStringArray:
	var faults: PackedStringArray = []
	_choose_limbs(_find_skeleton(), faults)
	return faults


## Reads [member limbs] again, after a change to one of them.
func rebuild() -> void:
	var found: Skeleton3D = _find_skeleton()
	var faults: PackedStringArray = []
	var chosen: Array[TracerlineLimb] = _choose_limbs(found, faults)
	if Engine.is_editor_hint() or get_tree().debug_collisions_hint:
		if _outlines == null:
			_outlines = LimbOutlines.new()
			add_child(_outlines, false, INTERNAL_MODE_BACK)
		_outlines.follow(found, chosen)
	if Engine.is_editor_hint():
		update_configuration_warnings()
		return
	for fault: String in faults:
		Scene.complain(self, fault)
	_use(found)
	for limb: TracerlineLimb in chosen:
		add_bone_hitbox(found.find_bone(limb.bone), limb.shape, limb.offset, limb.zone)
	_watch_modifiers()
	if eye == null and found != null:
		_make_eye(found)


func _rebuild_if_ready() -> void:
	if is_node_ready() and is_inside_tree():
		rebuild()


func _find_skeleton() -> Skeleton3D:
	return skeleton if is_instance_valid(skeleton) else Scene.find_near(self, "Skeleton3D")


func _choose_limbs(found: Skeleton3D, faults: PackedStringArray) -> Array[TracerlineLimb]:
	var has_nodes: bool = not find_children("*", "TracerlineHitbox", true, false).is_empty()
	var chosen: Array[TracerlineLimb] = []
	if found == null:
		if not has_nodes or not limbs.is_empty():
			faults.append("it has no skeleton to hang hitboxes from: choose one, or add TracerlineHitbox nodes")
		return chosen
	var wanted: Array[TracerlineLimb] = limbs
	if wanted.is_empty() and not has_nodes:
		wanted = Anatomy.from_physical_bones(found)
		if wanted.is_empty():
			wanted = Anatomy.for_humanoid(found)
		if wanted.is_empty():
			var missing: String = ", ".join(Anatomy.missing_bones(found))
			faults.append("it has no hitboxes: add `limbs`, or physical bones. As a humanoid it lacks %s" % missing)
	for limb: TracerlineLimb in wanted:
		var fault: String = "one of its limbs is empty" if limb == null else limb.fault(found)
		if fault == "":
			chosen.append(limb)
		else:
			faults.append(fault)
	return chosen


func _use(found: Skeleton3D) -> void:
	if is_instance_valid(_skeleton_in_use):
		_skeleton_in_use.child_order_changed.disconnect(_watch_modifiers)
		if _skeleton_in_use.skeleton_updated.is_connected(capture_bones):
			_skeleton_in_use.skeleton_updated.disconnect(capture_bones)
	_skeleton_in_use = found
	use_skeleton(found)
	if found != null:
		found.child_order_changed.connect(_watch_modifiers)
		for bone: PhysicalBone3D in found.find_children("*", "PhysicalBone3D", true, false):
			add_own_body(bone.get_rid())


## A modifier's work is undone as soon as it has been drawn, so it must be copied in every frame.
func _watch_modifiers() -> void:
	if _skeleton_in_use == null or _skeleton_in_use.skeleton_updated.is_connected(capture_bones):
		return
	for child: Node in _skeleton_in_use.get_children():
		if child is SkeletonModifier3D or child is PhysicalBone3D:
			_skeleton_in_use.skeleton_updated.connect(capture_bones)
			return


## At the height of the head, on the character's axis, so that it does not lean through walls.
func _make_eye(found: Skeleton3D) -> void:
	var head: int = Anatomy.find_bones(found).get("head", -1)
	if head >= 0 and found.is_inside_tree():
		eye = Marker3D.new()
		eye.position.y = to_local(found.global_transform * found.get_bone_global_rest(head).origin).y
		add_child(eye, false, INTERNAL_MODE_BACK)


func _guess_id() -> int:
	var character: Node = Scene.character_of(self)
	for named: Node in [self, character, character.owner]:
		if named != null and named.name.is_valid_int() and named.name.to_int() > 0:
			return named.name.to_int()
	for part: Node in [character] + character.find_children("*", "", true, false):
		if part.get_multiplayer_authority() != 1:
			return part.get_multiplayer_authority()
	return Scene.id_from_path(self)


func _guess_again(guessed: int) -> void:
	if actor_id == guessed and is_inside_tree():
		actor_id = _guess_id()
	Scene.review_guns(self)


func _fit_humanoid() -> void:
	_replace_limbs(Anatomy.for_humanoid, BUTTONS[&"_fit_humanoid"])


func _copy_physical_bones() -> void:
	_replace_limbs(Anatomy.from_physical_bones, BUTTONS[&"_copy_physical_bones"])


func _replace_limbs(make: Callable, action: String) -> void:
	var found: Skeleton3D = _find_skeleton()
	var made: Array[TracerlineLimb] = []
	if found != null:
		made = make.call(found)
	if made.is_empty():
		push_warning("Tracerline: %s: there is no skeleton with the bones for that" % action)
		return
	var history: Object = Engine.get_singleton(&"EditorInterface").get_editor_undo_redo()
	history.create_action(action)
	history.add_do_property(self, &"limbs", made)
	history.add_undo_property(self, &"limbs", limbs)
	history.commit_action()
