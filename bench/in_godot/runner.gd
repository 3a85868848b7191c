extends CharacterBody3D
## A figure that the server makes dodge, and that a client draws in one of three common ways.

const Figure := preload("res://addons/tracerline/demo/figure.gd")

const SPEED: float = 5.0
const LERP_RATE: float = 15.0
const INTERPOLATION_DELAY: float = 0.1
const SNAPSHOTS_A_SECOND: float = 30.0

var figure: Skeleton3D = Figure.new()
var actor: TracerlineActor = TracerlineActor.new()
## The server's time, place and facing.
var snapshot: Array = []:
	set(value):
		snapshot = value
		_snapshots.append(value)

var _drawing: String
var _random: RandomNumberGenerator = RandomNumberGenerator.new()
var _home: Vector3
var _wish: Vector3
var _time: float = 0.0
var _snapshots: Array[Array] = []
var _shown_time: float = NAN


func _init(index: int, drawing: String, is_server: bool) -> void:
	name = "Runner%d" % index
	collision_layer = 0
	_drawing = drawing
	_random.seed = index + (0 if is_server else 1000)
	_home = Vector3.FORWARD.rotated(Vector3.UP, 0.4 * (index - 3.5)) * (10.0 + 3.0 * index)
	position = _home
	figure.pace = 1.0
	add_child(figure)
	add_child(actor)
	var synchronizer: MultiplayerSynchronizer = MultiplayerSynchronizer.new()
	synchronizer.name = "Synchronizer"
	synchronizer.replication_config = SceneReplicationConfig.new()
	for property: NodePath in [^".:position", ^".:rotation"] if drawing == "synchronizer" else [^".:snapshot"]:
		synchronizer.replication_config.add_property(property)
	add_child(synchronizer)


func _ready() -> void:
	# Each machine has its own phase of the stride.
	figure.tree.advance(0.0)
	figure.tree.advance(_random.randf())


func _physics_process(delta: float) -> void:
	if multiplayer.is_server():
		_dodge(delta)
	elif _drawing == "lerp" and not snapshot.is_empty():
		position = position.lerp(snapshot[1], LERP_RATE * delta)
		rotation.y = lerp_angle(rotation.y, snapshot[2], LERP_RATE * delta)


func _process(delta: float) -> void:
	if multiplayer.is_server() or _drawing != "interpolation" or snapshot.is_empty():
		return
	var wanted: float = snapshot[0] - INTERPOLATION_DELAY
	_shown_time = wanted if is_nan(_shown_time) else lerpf(_shown_time + delta, wanted, 0.02)
	while _snapshots.size() > 2 and _snapshots[1][0] <= _shown_time:
		_snapshots.pop_front()
	if _snapshots.size() > 1 and _snapshots[1][0] > _snapshots[0][0]:
		var share: float = clampf(inverse_lerp(_snapshots[0][0], _snapshots[1][0], _shown_time), 0.0, 1.0)
		position = _snapshots[0][1].lerp(_snapshots[1][1], share)
		rotation.y = lerp_angle(_snapshots[0][2], _snapshots[1][2], share)


func _dodge(delta: float) -> void:
	_time += delta
	if _wish == Vector3.ZERO or _random.randf() < 1.5 * delta:
		_wish = (Vector3.RIGHT.rotated(Vector3.UP, _random.randf() * TAU) + (_home - position) * 0.25).normalized()
	velocity = velocity.move_toward(_wish * SPEED, 30.0 * delta)
	position += velocity * delta
	rotation.y = rotate_toward(rotation.y, atan2(-_wish.x, -_wish.z), 6.0 * delta)
	if snapshot.is_empty() or _time - snapshot[0] > 0.99 / SNAPSHOTS_A_SECOND:
		snapshot = [_time, position, rotation.y]
