extends Node
## Follows the level's physics bodies, so that shots meet each where it is when they arrive.
##
## A moving body of simple shapes becomes a mover, which is rewound like a player. Any other stays in the
## level, and the flights that cross it are traced again when it moves, comes or goes.

signal level_changed(region: AABB)

const Scene := preload("scene.gd")
const Solids := preload("solids.gd")

const MATERIAL: StringName = &"tracerline_material"
const MOVER_NAME: StringName = &"TracerlineMover"
const EVERYWHERE: AABB = AABB(Vector3.ONE * -9e5, Vector3.ONE * 18e5)
## The most hitboxes that a target may have.
const MOST_SHAPES: int = 256
## A smaller move is not worth tracing again for, in metres.
const STILL: float = 0.02

var _mask: int = 0
var _is_running: bool = false
var _followed: Array[Follower] = []
## Those of them that stay in the level.
var _traced: Array[Follower] = []
var _turn: int = 0
## They may have been freed since.
var _added: Array = []
## The physics space has a change only from the next tick on, so each is announced in two.
var _changes: Array[AABB] = []
var _last_changes: Array[AABB] = []


class Follower:
	var body: PhysicsBody3D
	## Its layers, shapes and materials when it was last looked at.
	var make: Array = []
	var mover: TracerlineTarget
	## For one that stays in the level: a box round it in its own space, and the last two places announced.
	var extent: AABB
	var announced: Transform3D
	var earlier: Transform3D
	var was_moving: bool = false


func start(mask: int) -> void:
	_mask = mask
	_is_running = true
	get_tree().node_added.connect(_on_node_added)
	get_tree().node_removed.connect(_on_node_removed)
	for body: Node in get_tree().root.find_children("*", "PhysicsBody3D", true, false):
		if _moves(body):
			_added.append(body)


func stop() -> void:
	if not _is_running:
		return
	_is_running = false
	var tree: SceneTree = Engine.get_main_loop()
	tree.node_added.disconnect(_on_node_added)
	tree.node_removed.disconnect(_on_node_removed)
	for follower: Follower in _followed:
		_release(follower)
	_followed.clear()
	_added.clear()
	_changes.clear()


func tick() -> void:
	while not _added.is_empty():
		_take(_added.pop_back())
	# One body in each tick is looked over for changes to its shapes and layers.
	if not _followed.is_empty():
		_turn = (_turn + 1) % _followed.size()
		_review(_followed[_turn])
	if not _changes.is_empty() or not _last_changes.is_empty():
		_announce()


## Each body that has moved costs a look through all flights, so the session asks only as often as it sends.
func watch_traced() -> void:
	for follower: Follower in _traced:
		_watch(follower)


func _announce() -> void:
	for region: AABB in _last_changes:
		level_changed.emit(region)
	for region: AABB in _changes:
		level_changed.emit(region)
	_last_changes.assign(_changes)
	_changes.clear()


func _moves(node: Node) -> bool:
	return node is RigidBody3D or node is AnimatableBody3D or node is CharacterBody3D


func _is_fixed_cover(node: Node) -> bool:
	var is_cover: bool = node is StaticBody3D or (node is CSGShape3D and node.use_collision) or node is GridMap
	return is_cover and not _moves(node) and node.collision_layer & _mask != 0 and Scene.share_world(self, node)


func _on_node_added(node: Node) -> void:
	if node is PhysicsBody3D or node is CSGShape3D or node is GridMap:
		_added.append(node)
	elif node is TracerlineTarget and not node.name.begins_with(MOVER_NAME):
		_added.append(node)


func _on_node_removed(node: Node) -> void:
	if _moves(node):
		_drop(node)
	elif is_inside_tree() and _is_fixed_cover(node):
		_note(_region_of(node))


func _take(node: Variant) -> void:
	if not is_instance_valid(node) or not node.is_inside_tree() or not Scene.share_world(self, node):
		return
	if node is TracerlineTarget:
		_drop(node.get_own_body())
	elif _is_fixed_cover(node):
		_note(_region_of(node))
	elif _moves(node) and not _has_target(node) and _follower_of(node) == null:
		var follower: Follower = Follower.new()
		follower.body = node
		_followed.append(follower)
		_review(follower)


func _has_target(body: Node) -> bool:
	var stands_for_it: Callable = func(target: TracerlineTarget) -> bool:
		return target.get_own_body() == body and not target.name.begins_with(MOVER_NAME)
	return body.find_children("*", "TracerlineTarget", true, false).any(stands_for_it)


func _follower_of(body: Node) -> Follower:
	for follower: Follower in _followed:
		if follower.body == body:
			return follower
	return null


func _drop(body: Node) -> void:
	var follower: Follower = _follower_of(body)
	if follower != null:
		_release(follower)
		_followed.erase(follower)


func _release(follower: Follower) -> void:
	if is_instance_valid(follower.mover):
		# Its parent may be too busy to give it up now. Until it goes, it must not share its id.
		follower.mover.hittable = false
		follower.mover.actor_id = Scene.NO_PLAYER | (follower.mover.get_instance_id() & 0xffffff)
		follower.mover.queue_free()
		follower.mover = null
	elif _traced.has(follower):
		_traced.erase(follower)
		_note(follower.announced * follower.extent)


func _review(follower: Follower) -> void:
	var body: PhysicsBody3D = follower.body
	var make: Array = []
	if body.collision_layer & _mask != 0:
		for owner_id: int in body.get_shape_owners():
			if body.is_shape_owner_disabled(owner_id):
				continue
			var material: StringName = body.get_meta(MATERIAL, &"default")
			if body.shape_owner_get_owner(owner_id) != null:
				material = body.shape_owner_get_owner(owner_id).get_meta(MATERIAL, material)
			for index: int in body.shape_owner_get_shape_count(owner_id):
				make.append(
					[body.shape_owner_get_shape(owner_id, index), body.shape_owner_get_transform(owner_id), material]
				)
	if make == follower.make:
		return
	_release(follower)
	follower.make = make
	if make.is_empty():
		return
	var solids: Array = _solids_of(make)
	if not solids.is_empty():
		_add_mover(follower, solids)
	else:
		follower.extent = _extent_of(body)
		follower.announced = body.global_transform
		follower.earlier = body.global_transform
		_traced.append(follower)
	_note(body.global_transform * _extent_of(body))


## None unless all of the body suits one mover.
func _solids_of(make: Array) -> Array:
	var solids: Array = []
	for part: Array in make:
		var own: Array = Solids.of(part[0], part[1])
		if own.is_empty() or part[2] != make[0][2]:
			return []
		solids.append_array(own)
	return solids if solids.size() <= MOST_SHAPES else []


func _add_mover(follower: Follower, solids: Array) -> void:
	follower.mover = TracerlineTarget.new()
	follower.mover.name = "%s%d" % [MOVER_NAME, follower.mover.get_instance_id()]
	follower.mover.actor_id = Scene.id_from_path(follower.body)
	follower.mover.cover_material = follower.make[0][2]
	for part: Array in solids:
		var hitbox: TracerlineHitbox = TracerlineHitbox.new()
		hitbox.shape = part[0]
		hitbox.transform = part[1]
		follower.mover.add_child(hitbox)
	follower.body.add_child(follower.mover, false, INTERNAL_MODE_BACK)


func _watch(follower: Follower) -> void:
	var at: Transform3D = follower.body.global_transform
	var before: Transform3D = follower.announced
	var turn: float = maxf(at.basis.x.distance_to(before.basis.x), at.basis.y.distance_to(before.basis.y))
	var has_moved: bool = at.origin.distance_to(before.origin) + turn * follower.extent.size.length() > STILL
	if has_moved or follower.was_moving:
		# The physics space may be a tick behind, so this covers two.
		var region: AABB = (follower.earlier * follower.extent).merge(before * follower.extent)
		level_changed.emit(region.merge(at * follower.extent).grow(STILL))
		follower.earlier = before
		follower.announced = at
	follower.was_moving = has_moved


func _note(region: AABB) -> void:
	if _changes.size() < 64:
		_changes.append(region.grow(STILL))
	else:
		_changes[-1] = _changes[-1].merge(region.grow(STILL))


func _region_of(cover: Node3D) -> AABB:
	if cover is CSGShape3D or cover is GridMap:
		return EVERYWHERE
	for owner_id: int in cover.get_shape_owners():
		for index: int in cover.shape_owner_get_shape_count(owner_id):
			var shape: Shape3D = cover.shape_owner_get_shape(owner_id, index)
			# Measuring a whole terrain would take longer than tracing every flight again.
			if shape is ConcavePolygonShape3D or shape is HeightMapShape3D or shape is WorldBoundaryShape3D:
				return EVERYWHERE
	return cover.global_transform * _extent_of(cover)


func _extent_of(body: PhysicsBody3D) -> AABB:
	var extent: AABB = AABB()
	for owner_id: int in body.get_shape_owners():
		for index: int in body.shape_owner_get_shape_count(owner_id):
			var own: AABB = body.shape_owner_get_shape(owner_id, index).get_debug_mesh().get_aabb()
			extent = extent.merge(body.shape_owner_get_transform(owner_id) * own)
	return extent
