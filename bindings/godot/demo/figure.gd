@tool
extends Skeleton3D
## An animated humanoid that builds itself, in place of an imported model. It faces -Z and holds a gun.

## A bone's name, its parent, where it starts, where its flesh ends, and how thick that is. The left is mirrored.
const TRUNK: Array[Array] = [
	["Hips", "", Vector3(0, 0.95, 0), Vector3(0, 1.02, 0), 0.16],
	["Spine", "Hips", Vector3(0, 1.08, 0), Vector3(0, 1.2, 0), 0.145],
	["Chest", "Spine", Vector3(0, 1.27, 0), Vector3(0, 1.35, 0), 0.17],
	["Head", "Chest", Vector3(0, 1.58, 0), Vector3(0, 1.68, 0), 0.12],
]
const SIDE: Array[Array] = [
	["UpperArm", "Chest", Vector3(0.21, 1.44, 0), Vector3(0.23, 1.16, 0), 0.06],
	["LowerArm", "UpperArm", Vector3(0.23, 1.16, 0), Vector3(0.23, 0.9, 0), 0.05],
	["Hand", "LowerArm", Vector3(0.23, 0.9, 0), Vector3(0.23, 0.87, 0), 0.045],
	["UpperLeg", "Hips", Vector3(0.1, 0.93, 0), Vector3(0.11, 0.51, 0), 0.088],
	["LowerLeg", "UpperLeg", Vector3(0.11, 0.51, 0), Vector3(0.11, 0.08, 0), 0.068],
	["Foot", "LowerLeg", Vector3(0.11, 0.08, 0), Vector3(0.11, 0.06, -0.14), 0.055],
]
const STRIDE_SECONDS: float = 0.7
const KEYS: int = 12

var color: Color = Color.STEEL_BLUE:
	set(value):
		color = value
		_paint.albedo_color = value
## From 0, standing, to 1, running.
var pace: float = 0.0:
	set(value):
		pace = value
		tree.set(&"parameters/blend_position", value)

var tree: AnimationTree = AnimationTree.new()

var _paint: StandardMaterial3D = StandardMaterial3D.new()


func _init() -> void:
	var surface: SurfaceTool = SurfaceTool.new()
	surface.begin(Mesh.PRIMITIVE_TRIANGLES)
	for part: Array in TRUNK:
		_add_part(surface, part[0], part[1], part[2], part[3], part[4])
	for side: String in ["Left", "Right"]:
		var mirror: Vector3 = Vector3(-1 if side == "Left" else 1, 1, 1)
		for part: Array in SIDE:
			var parent: String = part[1] if find_bone(part[1]) >= 0 else side + part[1]
			_add_part(surface, side + part[0], parent, part[2] * mirror, part[3] * mirror, part[4])
	reset_bone_poses()

	var flesh: MeshInstance3D = MeshInstance3D.new()
	flesh.mesh = surface.commit()
	flesh.material_override = _paint
	flesh.skeleton = ^".."
	_paint.albedo_color = color
	add_child(flesh, false, INTERNAL_MODE_BACK)

	var library: AnimationLibrary = AnimationLibrary.new()
	var gaits: AnimationNodeBlendSpace1D = AnimationNodeBlendSpace1D.new()
	for effort: float in [0.0, 1.0]:
		var gait: AnimationNodeAnimation = AnimationNodeAnimation.new()
		gait.animation = &"run" if effort > 0.0 else &"stand"
		library.add_animation(gait.animation, _animate(effort))
		gaits.add_blend_point(gait, effort)
	tree.add_animation_library(&"", library)
	tree.tree_root = gaits
	add_child(tree, false, INTERNAL_MODE_BACK)


func _add_part(
	surface: SurfaceTool, bone_name: String, parent: String, from: Vector3, to: Vector3, radius: float
) -> void:
	var bone: int = add_bone(bone_name)
	var above: Vector3 = Vector3.ZERO
	if parent != "":
		set_bone_parent(bone, find_bone(parent))
		above = get_bone_global_rest(find_bone(parent)).origin
	set_bone_rest(bone, Transform3D(Basis.IDENTITY, from - above))

	var capsule: CapsuleMesh = CapsuleMesh.new()
	var start: Vector3 = to if bone_name == "Head" else from
	capsule.radius = radius
	capsule.height = start.distance_to(to) + 2.0 * radius
	capsule.radial_segments = 10
	capsule.rings = 3
	var place: Transform3D = Transform3D(Quaternion(Vector3.UP, to.direction_to(from)), start.lerp(to, 0.5))
	var arrays: Array = capsule.get_mesh_arrays()
	for index: int in arrays[Mesh.ARRAY_INDEX]:
		surface.set_bones([bone, 0, 0, 0])
		surface.set_weights([1.0, 0.0, 0.0, 0.0])
		surface.set_normal(place.basis * arrays[Mesh.ARRAY_NORMAL][index])
		surface.add_vertex(place * arrays[Mesh.ARRAY_VERTEX][index])


func _animate(effort: float) -> Animation:
	var animation: Animation = Animation.new()
	animation.length = STRIDE_SECONDS
	animation.loop_mode = Animation.LOOP_LINEAR
	var bob: int = animation.add_track(Animation.TYPE_POSITION_3D)
	animation.track_set_path(bob, ^".:Hips")
	for key: int in KEYS:
		var phase: float = TAU * key / KEYS
		var time: float = STRIDE_SECONDS * key / KEYS
		animation.position_track_insert_key(bob, time, TRUNK[0][2] + Vector3.UP * 0.03 * effort * cos(2.0 * phase))
		var turns: Dictionary = _pose(phase, effort)
		for bone: String in turns:
			var track: int = animation.find_track(".:" + bone, Animation.TYPE_ROTATION_3D)
			if track < 0:
				track = animation.add_track(Animation.TYPE_ROTATION_3D)
				animation.track_set_path(track, ".:" + bone)
			animation.rotation_track_insert_key(track, time, Quaternion.from_euler(turns[bone]))
	return animation


## Each bone's turn at one phase of a stride.
func _pose(phase: float, effort: float) -> Dictionary:
	var swing: float = effort * sin(phase)
	return {
		"Spine": Vector3(-0.12 * effort, 0.1 * swing, 0.05 * swing),
		"Chest": Vector3(0.015 * sin(phase), -0.1 * swing, 0),
		"LeftUpperLeg": Vector3(0.6 * swing + 0.15 * effort, 0, 0),
		"RightUpperLeg": Vector3(-0.6 * swing + 0.15 * effort, 0, 0),
		"LeftLowerLeg": Vector3(-0.5 * effort * (1.0 + cos(phase)), 0, 0),
		"RightLowerLeg": Vector3(-0.5 * effort * (1.0 - cos(phase)), 0, 0),
		"LeftUpperArm": Vector3(1.1, -0.7, 0),
		"LeftLowerArm": Vector3(0.5, 0, 0),
		"RightUpperArm": Vector3(0.3, 0.15, 0),
		"RightLowerArm": Vector3(1.6, 0, 0),
	}
