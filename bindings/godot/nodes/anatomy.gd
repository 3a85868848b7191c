@tool
extends RefCounted
## Makes limbs for a skeleton: from its physical bones, or from a humanoid's proportions.

## What Godot's humanoid profile, Mixamo, Rigify and Unreal call each bone, without its side or any punctuation.
const NAMES: Dictionary = {
	&"head": ["head", "spine006"],
	&"upper_arm": ["upperarm", "arm"],
	&"forearm": ["lowerarm", "forearm"],
	&"hand": ["hand", "wrist"],
	&"thigh": ["upperleg", "upleg", "thigh"],
	&"shin": ["lowerleg", "leg", "shin", "calf"],
	&"foot": ["foot", "ankle"],
}
## Each runs from one bone to the next, with a radius as a share of the figure's height.
const SEGMENTS: Array[Array] = [
	[&"upper_arm", &"forearm", 0.034, &"arm"],
	[&"forearm", &"hand", 0.029, &"arm"],
	[&"thigh", &"shin", 0.05, &"leg"],
	[&"shin", &"foot", 0.039, &"leg"],
]
## The trunk is three capsules that lie across it, this far from the hips to the shoulders.
const TRUNK: Array[float] = [0.1, 0.48, 0.84]
const SIDES: Array[String] = ["l", "r"]


static func from_physical_bones(skeleton: Skeleton3D) -> Array[TracerlineLimb]:
	var limbs: Array[TracerlineLimb] = []
	for body: PhysicalBone3D in skeleton.find_children("*", "PhysicalBone3D", true, false):
		for collision: CollisionShape3D in body.find_children("*", "CollisionShape3D", false, false):
			if collision.shape != null and not collision.disabled:
				var limb: TracerlineLimb = TracerlineLimb.new()
				limb.bone = body.get(&"bone_name")
				limb.shape = collision.shape
				limb.offset = body.body_offset * collision.transform
				limb.zone = body.get_meta(&"tracerline_zone", _zone_of(limb.bone))
				limbs.append(limb)
	return limbs


## Twelve limbs, or none if a bone is missing.
static func for_humanoid(skeleton: Skeleton3D) -> Array[TracerlineLimb]:
	var limbs: Array[TracerlineLimb] = []
	var bones: Dictionary = find_bones(skeleton)
	if not missing_bones(skeleton).is_empty():
		return limbs
	var at: Dictionary = {}
	for part: String in bones:
		at[part] = skeleton.get_bone_global_rest(bones[part]).origin
	var hips: Vector3 = at["thigh.l"].lerp(at["thigh.r"], 0.5)
	var shoulders: Vector3 = at["upper_arm.l"].lerp(at["upper_arm.r"], 0.5)
	var up: Vector3 = hips.direction_to(at["head"])
	# The head's bone starts at the top of the neck, and the foot's at the ankle.
	var height: float = (at["head"] - at["foot.l"]).dot(up) / 0.84

	var crown: Vector3 = at["head"] + up * 0.055 * height
	limbs.append(_limb(skeleton, bones["head"], [crown, crown], 0.07 * height, &"head"))
	var across: Vector3 = at["upper_arm.l"].direction_to(at["upper_arm.r"]) * 0.035 * height
	for share: float in TRUNK:
		var middle: Vector3 = hips.lerp(shoulders, share)
		var bone: int = _spine_bone_under(skeleton, bones["head"], middle, up)
		limbs.append(_limb(skeleton, bone, [middle - across, middle + across], 0.075 * height, &"body"))
	for side: String in SIDES:
		for segment: Array in SEGMENTS:
			var from: String = "%s.%s" % [segment[0], side]
			var ends: Array[Vector3] = [at[from], at["%s.%s" % [segment[1], side]]]
			limbs.append(_limb(skeleton, bones[from], ends, segment[2] * height, segment[3]))
	return limbs


## The index of each bone that is recognised, by names such as `head` and `thigh.l`.
static func find_bones(skeleton: Skeleton3D) -> Dictionary:
	var bones: Dictionary = {}
	for bone: int in skeleton.get_bone_count():
		var part: String = _part_of(skeleton.get_bone_name(bone))
		if part != "" and not bones.has(part):
			bones[part] = bone
	return bones


static func missing_bones(skeleton: Skeleton3D) -> PackedStringArray:
	var bones: Dictionary = find_bones(skeleton)
	var missing: PackedStringArray = []
	for part: String in NAMES:
		for side: String in [""] if part == "head" else [".l", ".r"]:
			if not bones.has(part + side):
				missing.append(part + side)
	return missing


static func _part_of(bone_name: String) -> String:
	var plain: String = RegEx.create_from_string(r"^(.*:|mixamorig\d*_|def[-_]|bip\d+[ _])").sub(
		bone_name.to_lower(), ""
	)
	var sided: RegEx = RegEx.create_from_string(r"^(left|right|[lr](?=[._ ]))|[._ ](left|right|[lr])$")
	var side: RegExMatch = sided.search(plain)
	plain = RegEx.create_from_string("[^a-z0-9]").sub(sided.sub(plain, ""), "", true)
	for part: String in NAMES:
		if plain in NAMES[part]:
			return part if side == null else "%s.%s" % [part, (side.get_string(1) + side.get_string(2))[0]]
	return ""


static func _zone_of(bone_name: String) -> StringName:
	match _part_of(bone_name).get_slice(".", 0):
		"head":
			return &"head"
		"upper_arm", "forearm", "hand":
			return &"arm"
		"thigh", "shin", "foot":
			return &"leg"
	return &"body"


## The highest of the head's ancestors that starts below a point, or else the one that is nearest to it.
static func _spine_bone_under(skeleton: Skeleton3D, head: int, point: Vector3, up: Vector3) -> int:
	var bone: int = head
	while skeleton.get_bone_parent(bone) >= 0:
		var own: Vector3 = skeleton.get_bone_global_rest(bone).origin - point
		var next: Vector3 = skeleton.get_bone_global_rest(skeleton.get_bone_parent(bone)).origin - point
		# A root bone on the ground is no part of the spine.
		if own.dot(up) <= 0.0 or next.length() > 3.0 * own.length() + point.length() * 0.2:
			break
		bone = skeleton.get_bone_parent(bone)
	return bone


static func _limb(skeleton: Skeleton3D, bone: int, ends: Array, radius: float, zone: StringName) -> TracerlineLimb:
	var limb: TracerlineLimb = TracerlineLimb.new()
	var span: Vector3 = ends[1] - ends[0]
	var turn: Basis = Basis.IDENTITY
	if span.is_zero_approx():
		limb.shape = SphereShape3D.new()
	else:
		limb.shape = CapsuleShape3D.new()
		limb.shape.height = span.length() + 2.0 * radius
		turn = Basis(Quaternion(Vector3.UP, span.normalized() * (1.0 if span.y >= 0.0 else -1.0)))
	limb.shape.radius = radius
	limb.bone = skeleton.get_bone_name(bone)
	limb.offset = skeleton.get_bone_global_rest(bone).affine_inverse() * Transform3D(turn, ends[0] + span / 2.0)
	limb.zone = zone
	limb.resource_name = "%s: %s" % [zone, limb.bone]
	return limb
