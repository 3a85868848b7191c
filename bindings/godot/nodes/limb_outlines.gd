@tool
extends Node3D
## Draws an actor's limbs in the editor, and with Debug > Visible Collision Shapes.

const Scene := preload("scene.gd")

const COLOR: Color = Color(1.0, 0.0, 1.0, 0.25)
const HEAD_COLOR: Color = Color(1.0, 0.2, 0.0, 0.35)

var _skeleton: Skeleton3D
var _limbs: Array[TracerlineLimb] = []


func follow(skeleton: Skeleton3D, limbs: Array[TracerlineLimb]) -> void:
	_skeleton = skeleton
	_limbs = limbs
	for old: Node in get_children():
		old.free()
	for limb: TracerlineLimb in limbs:
		add_child(Scene.outline(limb.shape, HEAD_COLOR if limb.zone == &"head" else COLOR))


func _process(_delta: float) -> void:
	if not is_instance_valid(_skeleton) or not _skeleton.is_inside_tree():
		return
	global_transform = _skeleton.global_transform
	for index: int in _limbs.size():
		# A limb may be edited at any moment.
		var limb: TracerlineLimb = _limbs[index]
		var drawn: MeshInstance3D = get_child(index)
		drawn.visible = limb.fault(_skeleton) == ""
		if drawn.visible:
			drawn.mesh = limb.shape.get_debug_mesh()
			drawn.transform = _skeleton.get_bone_global_pose(_skeleton.find_bone(limb.bone)) * limb.offset
