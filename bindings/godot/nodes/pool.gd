@tool
class_name TracerlinePool
extends Node3D
## Copies of one scene, shown again and again for one kind of effect. Put it under the [TracerlineSession].
##
## Each use restarts the copy's particles, sounds and autoplayed animations, and calls its root's
## `play(event: TracerlineEvent)` if there is one.

enum Kind {
	FLASH,  ## At the muzzle, with -Z along the shot.
	IMPACT,  ## Where a pellet meets something, with +Y along the normal.
	DECAL,  ## The same, but not on actors. It moves with what it is on, and goes if its impact is retracted.
	BLAST,  ## Where a pellet bursts.
	MODEL,  ## The projectile itself, such as a rocket, with -Z along its flight.
}

@export var kind: Kind = Kind.IMPACT
## For an impact or a decal, a cue or else a material. For the others, a weapon. Empty serves all that have no pool.
@export var cue: StringName = &""
## Its root must be a [Node3D].
@export var scene: PackedScene:
	set(value):
		scene = value
		update_configuration_warnings()
## When all copies are in use the oldest is taken. A pool of models grows instead.
@export_range(1, 256, 1, "or_greater") var size: int = 32
## How long a copy is shown. A model is shown while it flies.
@export_range(0.01, 60, 0.01, "or_greater", "suffix:s") var lifetime: float = 1.0

var _free: Array[Copy] = []
## Oldest first.
var _shown: Array[Copy] = []
var _time: float = 0.0


class Copy:
	var root: Node3D
	var players: Array[Node] = []
	var until: float
	## What it shows.
	var event: TracerlineEvent
	## A body that it rides on, and its place there.
	var carrier: Node3D
	var offset: Transform3D


func _init() -> void:
	top_level = true
	physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF


func _get_configuration_warnings() -> PackedStringArray:
	var ancestor: Node = get_parent()
	while ancestor != null and ancestor is not TracerlineSession:
		ancestor = ancestor.get_parent()
	if ancestor == null:
		return ["it counts only under a TracerlineSession"]
	return [] if fault() == "" else [fault()]


## Why it cannot be used; empty if it can.
func fault() -> String:
	if scene == null:
		return "it has no `scene`"
	var root: Node = scene.instantiate()
	var is_spatial: bool = root is Node3D
	root.free()
	return "" if is_spatial else "the root of its `scene` must be a Node3D"


## Makes its copies, and hides them all.
func fill() -> void:
	while not _shown.is_empty():
		_hide(_shown.size() - 1)
	while _free.size() < size:
		_free.append(_make_copy())


func show_at(place: Transform3D, event: TracerlineEvent) -> void:
	if _free.is_empty() and (kind == Kind.MODEL or _shown.is_empty()):
		_free.append(_make_copy())
	var copy: Copy = _shown.pop_front() if _free.is_empty() else _free.pop_back()
	_shown.append(copy)
	copy.until = INF if kind == Kind.MODEL else _time + lifetime
	copy.event = event
	copy.carrier = event.collider as Node3D if kind == Kind.DECAL else null
	if copy.carrier != null and copy.carrier.is_inside_tree():
		copy.offset = copy.carrier.global_transform.affine_inverse() * place
	copy.root.global_transform = place
	copy.root.process_mode = PROCESS_MODE_INHERIT
	copy.root.show()
	for player: Node in copy.players:
		if player is AnimationPlayer:
			player.stop()
			player.play(player.autoplay)
		elif player is AudioStreamPlayer3D:
			player.play()
		else:
			player.restart()
	if copy.root.has_method(&"play") and copy.root.get_script() != null:
		copy.root.play(event)


## Hides what a pellet shows: its model after a `release`, or its effect at the place of a `retract`.
func withdraw(event: TracerlineEvent) -> void:
	for index: int in range(_shown.size() - 1, -1, -1):
		var shown: TracerlineEvent = _shown[index].event
		if shown.shot == event.shot and shown.shooter == event.shooter and shown.pellet == event.pellet:
			if kind == Kind.MODEL or shown.position.is_equal_approx(event.position):
				_hide(index)


## Ages its copies, and moves those that fly or ride.
func advance(delta: float, client: TracerlineClient) -> void:
	_time += delta
	while not _shown.is_empty() and _shown[0].until <= _time:
		_hide(0)
	if kind == Kind.MODEL:
		for copy: Copy in _shown:
			var place: Transform3D = client.tracer_transform(copy.event.slot, copy.event.generation)
			# One that lies still has no heading, and keeps its last.
			if place.basis == Basis.IDENTITY:
				place.basis = copy.root.global_basis
			copy.root.global_transform = place
	elif kind == Kind.DECAL:
		for copy: Copy in _shown:
			if copy.event.target >= 0:
				_ride(copy)


func _ride(copy: Copy) -> void:
	if is_instance_valid(copy.carrier) and copy.carrier.is_inside_tree():
		copy.root.global_transform = copy.carrier.global_transform * copy.offset
	elif copy.event.target_node == null:
		copy.root.hide()


func _make_copy() -> Copy:
	var copy: Copy = Copy.new()
	copy.root = scene.instantiate()
	for node: Node in [copy.root] + copy.root.find_children("*", "", true, false):
		var is_animated: bool = node is AnimationPlayer and node.autoplay != ""
		if node is GPUParticles3D or node is CPUParticles3D or node is AudioStreamPlayer3D or is_animated:
			copy.players.append(node)
	copy.root.hide()
	copy.root.process_mode = PROCESS_MODE_DISABLED
	add_child(copy.root, false, INTERNAL_MODE_BACK)
	return copy


func _hide(index: int) -> void:
	var copy: Copy = _shown.pop_at(index)
	copy.event = null
	copy.root.hide()
	copy.root.process_mode = PROCESS_MODE_DISABLED
	_free.append(copy)
