extends "scheme.gd"
## What the rivals share: the hitboxes as areas, and the ray that meets them and the level.
##
## They have no network, rewind nothing, check no shot, and read their shots from arrays that are made beforehand. Their
## areas are the physics server's own, with no nodes, and monitor nothing.

var space: PhysicsDirectSpaceState3D
var query: PhysicsRayQueryParameters3D = PhysicsRayQueryParameters3D.new()
var step_length: float
var ticks_to_live: int
var mesh: BoxMesh = BoxMesh.new()

var _areas: Array[RID] = []
var _bones: PackedInt32Array = []
## Each area's index, by its id.
var _index_of: Dictionary = {}


func _ready() -> void:
	space = get_world_3d().direct_space_state
	query.collision_mask = LEVEL | HITBOXES
	query.collide_with_areas = true
	step_length = battle.speed * Battle.TICK
	ticks_to_live = roundi(battle.lifetime / Battle.TICK)
	for limb: TracerlineLimb in battle.limbs:
		_bones.append(battle.figures[0].find_bone(limb.bone))
	for figure: Skeleton3D in battle.figures:
		for limb: TracerlineLimb in battle.limbs:
			var index: int = _index_of.size()
			_index_of[add_hitbox(figure, limb)] = index


func _exit_tree() -> void:
	for area: RID in _areas:
		PhysicsServer3D.free_rid(area)


func add_hitbox(_figure: Skeleton3D, limb: TracerlineLimb) -> RID:
	var area: RID = PhysicsServer3D.area_create()
	PhysicsServer3D.area_add_shape(area, limb.shape.get_rid(), limb.offset)
	PhysicsServer3D.area_set_collision_layer(area, HITBOXES)
	PhysicsServer3D.area_set_collision_mask(area, 0)
	PhysicsServer3D.area_set_space(area, get_world_3d().space)
	_areas.append(area)
	return area


func pose_hitboxes() -> void:
	var index: int = 0
	for figure: Skeleton3D in battle.figures:
		var place: Transform3D = figure.global_transform
		for bone: int in _bones:
			PhysicsServer3D.area_set_transform(_areas[index], place * figure.get_bone_global_pose(bone))
			index += 1


func land(shot: int, hit: Dictionary) -> void:
	var index: int = _index_of.get(hit["rid"], -1)
	if index < 0:
		return
	@warning_ignore("integer_division")
	var player: int = index / _bones.size()
	hits += 1
	battle.health[player] -= Battle.DAMAGE
	if found != null:
		found[shot] = [player, battle.limbs[index % _bones.size()].zone]
